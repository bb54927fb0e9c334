// Solve and Count.

import assert from "node:assert/strict";

import { until } from "./harness.js";
import { scenario } from "./scenario.js";

const NO_TIME = ["--max-time", "1ns"];

scenario("Solve pages through every solution once", "#size=6&rule=classic", async (user) => {
  const seen = [];
  for (const number of [1, 2, 3, 4]) {
    await user.press(number === 1 ? "Solve" : "Next solution");
    await user.sees("#solve-status", number < 4 ? `Solution ${number}` : "Solution 4 of 4");
    seen.push(await user.cellsWith("found queen"));
  }
  const columns = seen.map((cells) => cells.replace(/\d,| /g, "")).sort();
  assert.deepEqual(columns, ["246135", "362514", "415263", "531642"]);
  assert.ok(await user.button("Next solution").isDisabled());
  await user.press("Previous solution");
  await user.finds("found queen", seen[2]);
});

scenario(
  "given queens differ from found ones, and the algebra shows both",
  "#size=4&given=2",
  async (user) => {
    await user.sees("#matrix", "0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n");
    await user.sees("#qubo", /x8/);
    const variables = new Set((await user.text("#qubo")).match(/x\d+/g));
    assert.deepEqual(variables, new Set(["x8", "x9", "x11", "x12", "x13", "x15", "x16"]));
    await user.press("Solve");
    await user.finds("found queen", "2,4 3,1 4,3");
    await user.sees("#matrix", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n");
    const fill = (name) =>
      user
        .cell(name)
        .locator("svg")
        .evaluate((piece) => getComputedStyle(piece).fill);
    assert.notEqual(await fill("1,2"), await fill("2,4"));
    await user.choose("Size", "12 × 12");
    await user.sees("#qubo", /x144/);
    await user.finds("queen", "");
    await user.choose("Size", "13 × 13");
    await user.sees("#qubo", /too large/);
  },
);

scenario(
  "with no completion, the nearest placement has its conflicts in red",
  "#size=4&given=1",
  async (user, { page }) => {
    await user.press("Solve");
    await user.sees("#solve-status", "No solution exists");
    await user.sees("#solve-detail", /has 1 conflict\./);
    const [one, other] = (await user.cellsWith("in conflict")).split(" ");
    await user.sees("#conflicts", new RegExp(`^${one} and ${other} `));
    const colour = await page
      .locator(".cell .fault")
      .first()
      .evaluate((piece) => getComputedStyle(piece).backgroundColor);
    assert.equal(colour, "rgb(208, 28, 44)");
  },
);

scenario(
  "running out of time is not taken for an answer",
  { hash: "#size=3", options: NO_TIME },
  async (user, { page }) => {
    await user.sees("#verdict", "unknown");
    await user.press("Solve");
    await user.sees("#solve-status", "Time ran out");
    assert.notEqual(await user.cellsWith("in conflict"), "");
    await user.choose("Size", "12 × 12");
    await user.sees("#title", "12 × 12");
    await user.press("Solve");
    await user.sees("#solve-detail", /Local search found it/);
    await page.getByRole("switch").check();
    await user.sees("#heat-status", "No heat map: time ran out.");
  },
);

scenario(
  "Count shows the count, the chosen device and the time",
  "#size=10&rule=classic",
  async (user, { page }) => {
    await user.tab("Count");
    const processor = await page.locator("#device option", { hasText: "(cpu," }).textContent();
    await user.choose("Device", processor);
    const [request] = await Promise.all([page.waitForRequest(/count/), user.press("Count")]);
    assert.match(request.postDataJSON().device, /^\d+$/);
    await user.sees("#count-result", "724");
    assert.ok((await user.text("#count-facts")).includes(`Device${processor}`));
    await user.sees("#count-facts", /Time[\d.,]+ m?s$/);
    await user.choose("Rule", "LinkedIn");
    await user.choose("Size", "24 × 24");
    await user.sees("#title", "24 × 24");
    await page.locator("#device").selectOption("auto");
    await user.press("Count");
    await user.sees("#count-result", /^83,\d{3}(,\d{3}){6}$/);
  },
);

scenario(
  "a long count leaves the page responsive, and can be cancelled",
  "#size=24&rule=classic",
  async (user, { page, jobs }) => {
    await user.choose("Time limit", "1 h");
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-pace", /nodes a second/);
    await user.example("A puzzle");
    await user.sees("#verdict", "unique");
    await user.sees("#count-facts", /24 × 24, classic rule/);
    await user.sees("#count-caveat", /^The board has changed/);
    await until(jobs, 1);
    await user.press("Cancel");
    await user.sees("#count-status", "Cancelled.");
    await until(jobs, 0);
    assert.ok(await page.getByRole("progressbar").isHidden());
  },
);

scenario(
  "a count ends at its time limit, or when its page goes",
  "#size=24&rule=classic",
  async (user, { page, jobs }) => {
    await user.choose("Time limit", "1 s");
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-result", /^at least [\d,]+$/);
    await user.choose("Time limit", "1 h");
    await user.press("Count");
    await user.sees("#count-pace", /%/);
    await page.close();
    await until(jobs, 0);
  },
);

scenario(
  "a count past the memory cap says so",
  { hash: "#size=20&rule=kings", options: ["--max-memory", "1KiB"] },
  async (user) => {
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-status", /^The count failed: .* of memory/);
  },
);
