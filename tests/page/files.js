// Opening and saving.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { QUEENS, until } from "./harness.js";
import { scenario } from "./scenario.js";

const QUARTERS = "AABB\nAABB\nCCDD\nCCDD\n";

scenario("a board is pasted, dropped, typed or opened, in any form", "#size=5", async (user, { page }) => {
  await user.hand("paste", "[[1,1,2,2],[1,1,2,2],[3,3,4,4],[3,3,4,4]]");
  await user.finds("region 4", "3,3 3,4 4,3 4,4");
  await user.hand("drop", Buffer.from(`\ufeff${QUARTERS.replaceAll("D", "🟥")}`, "utf16le"), "wide.txt");
  await user.finds("region 🟥", "3,3 3,4 4,3 4,4");
  await user.tab("Open and save");
  await page.getByRole("textbox").fill(".Q..\n....\n....\n...x");
  await user.press("Read");
  await user.hears("4,4", "4,4, blocked");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.press("Open a file…")]);
  await chooser.setFiles(new URL("../boards/linkedin-9.txt", import.meta.url).pathname);
  await user.sees("#title", "9 × 9");
  await user.sees("#verdict", "unique");
});

scenario(
  "a screenshot and a puzz.link address open under their own rule",
  "#size=5&rule=kings",
  async (user) => {
    await user.hand(
      "paste",
      readFileSync(new URL("../screenshots/played-9.jpg", import.meta.url)),
      "shot.jpg",
    );
    await user.finds("your queen", "1,8 6,6 7,4");
    assert.equal((await user.cellsWith("your cross")).split(" ").length, 12);
    await user.sees("#verdict", "unique");
    await user.choose("Rule", "Classic");
    await user.hand("drop", "https://puzz.link/p?starbattle/4/4/1/94g1s0");
    await user.finds("region D", "3,3 3,4 4,3 4,4");
    await user.sees("#rule-text", /No two touch/);
  },
);

scenario("a bad file shows its error, and the board stays", "#size=5", async (user, { page }) => {
  await user.hand("drop", "AAB\nAB\nCCC\n", "bad.txt");
  await user.sees("[role=alert]", /^bad\.txt, line 2: /);
  await user.sees("#title", "5 × 5");
  await page
    .locator("#file")
    .setInputFiles({ name: "big", mimeType: "text/plain", buffer: Buffer.alloc(5 << 20) });
  await user.sees("[role=alert]", "big: the page reads at most 4 MiB");
  await user.press("Dismiss");
  assert.ok(await page.locator("#notice").isHidden());
});

scenario("a file of several boards offers each, and hides nothing", "#size=5", async (user) => {
  const claim = ".Q..\n...Q\nQ...\n..Q.\n";
  await user.hand(
    "drop",
    `# one\n${QUARTERS}\n# two\n${QUARTERS}\n${claim}\n# three\nAAAA\nAAAA\nBBBB\nBBBB\n`,
    "all",
  );
  await user.sees("#title", "one");
  await user.sees("[role=alert]", /three.*regions/);
  await user.choose("Board in the file", "two");
  await user.sees("#title", "two");
  await user.sees("[role=alert]", /claims is right/);
  await user.finds("your queen", "1,2 2,4 3,1 4,3");
});

scenario("labels and titles from a file stay text", "#size=5", async (user, { page }) => {
  const [title, label] = ["<img src=x> & <b>bold</b>", "<u>x</u>"];
  const regions = QUARTERS.trim()
    .split("\n")
    .map((row) => [...row].map((each) => (each === "A" ? label : each)));
  await user.hand("paste", `# ${title}\n${JSON.stringify(regions)}`);
  await user.sees("#title", title);
  assert.equal(await user.cell("1,1").textContent(), label);
  await user.tab("Watch");
  await user.sees("#step-number", /of [1-9]/);
  await user.press("Step forward");
  await user.sees("#step-text", `Fill region ${label}: 4 open cells`);
  await user.pick("Breadth first");
  await user.sees("#levels li:first-child h3", new RegExp(`^Region ${label}`));
  assert.equal(await page.locator("img, u, h2 b").count(), 0);
});

scenario(
  "the board is saved as the command line writes it",
  "#size=5&given=3&blocked=6",
  async (user, { page }) => {
    const saved = {};
    page.on("download", async (file) => (saved[file.suggestedFilename()] = readFileSync(await file.path())));
    await user.press("Solve");
    await user.sees("#solve-status", /^Solution 1/);
    await user.tab("Open and save");
    const exports = { cnf: "cnf", promela: "pml", tla: "tla", fizzbee: "fizz", qubo: "coo" };
    for (const format of ["text", "svg", "png", ...Object.keys(exports)]) await user.press(format);
    await until(() => Object.keys(saved).length, 9);
    assert.ok(
      `${saved["queens.txt"]}`.startsWith(
        `rule: linkedin\n. . Q . .\nx . . . .\n${". . . . .\n".repeat(3)}solution: ..Q../`,
      ),
    );
    assert.match(`${saved["queens.svg"]}`, /^<svg.*given.*placed/s);
    assert.equal(saved["queens.png"].toString("latin1", 1, 4), "PNG");
    assert.match(`${saved["queens.cfg"]}`, /INIT|SPECIFICATION/);
    for (const [format, extension] of Object.entries(exports)) {
      const written = execFileSync(QUEENS, ["export", "-q", "-", "--to", format], {
        input: saved["queens.txt"],
      });
      assert.equal(`${saved[`queens.${extension}`]}`.trimEnd(), `${written}`.trimEnd());
    }
  },
);
