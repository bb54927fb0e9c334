// Watching the search.

import assert from "node:assert/strict";

import { scenario } from "./scenario.js";

async function watch(user) {
  await user.tab("Watch");
  await user.sees("#step-number", /of [1-9]/);
}

scenario(
  "the search steps forward and back, and its tree grows",
  "#size=4&rule=classic",
  async (user, { page }) => {
    const forward = async (steps) => {
      await user.button("Step forward").click({ clickCount: steps });
      return user.text("#step-text");
    };
    const nodes = (kind = "") => page.locator(`#tree circle${kind}`).count();
    await watch(user);
    assert.equal(await forward(2), "Place a queen on 1,1");
    assert.equal(await nodes(), 2);
    assert.equal(await forward(3), "Reject 2,2: same diagonal as the queen on 1,1");
    assert.equal(await user.cellsMatching(".cursor"), "2,2");
    assert.equal(await user.cellsMatching(":not(.dimmed)"), "2,1 2,2 2,3 2,4");
    await user.hears("2,1", "2,1, reject 2,1: same column as the queen on 1,1");
    assert.equal(await forward(7), "Dead end: row 3 has no open cell");
    assert.deepEqual([await nodes(), await nodes(".dead-end")], [3, 1]);
    assert.equal(await forward(1), "Step back from 2,3");
    await user.finds("found queen", "1,1");
    await user.press("Step back");
    await user.finds("found queen", "1,1 2,3");
    await page.locator("#tree circle").nth(1).click();
    await user.sees("#step-text", "Place a queen on 1,1");
    assert.equal(await nodes(), 2);
  },
);

// The first solution of this board is days of playing away, so it cannot pause by itself.
scenario(
  "playing can be paused, also by a click on the tree",
  "#size=32&rule=classic",
  async (user, { page }) => {
    await watch(user);
    await user.press("Play");
    await user.sees("#step-number", /^Step [1-9]/);
    await user.press("Pause");
    await user.sees("#play", "Play");
    // Without frames the tree stands still for the pointer, though it is playing.
    await page.locator("#tree").scrollIntoViewIfNeeded();
    await page.evaluate(() => (window.requestAnimationFrame = () => 1));
    await user.button("Play").dispatchEvent("click");
    await user.sees("#play", "Pause");
    const root = await page.$eval("#tree", (tree) =>
      tree.querySelector("circle").getBoundingClientRect().toJSON(),
    );
    await page.mouse.move(root.x + root.width / 2, root.y + root.height / 2);
    await page.mouse.down();
    await user.sees("#step-number", /^Step 0 /);
    await user.sees("#play", "Play");
  },
);

scenario(
  "playing pauses at each solution, and ends with the search",
  "#size=4&rule=classic",
  async (user, { page }) => {
    await watch(user);
    await user.choose("Steps a second", "1000");
    for (const solution of ["1,2 2,4 3,1 4,3", "1,3 2,1 3,4 4,2"]) {
      await user.press("Play");
      await user.finds("found queen", solution);
      await user.sees("#step-text", "Solved");
    }
    await user.press("Play");
    await user.sees("#step-text", /The search is over/);
    assert.equal(await page.locator("#tree circle.solved").count(), 2);
    await user.choose("Fill next", "Tightest");
    await user.sees("#step-number", /^Step 0 of [1-9]/);
  },
);

scenario("a long search is fetched as it is needed", "#size=12&rule=classic", async (user, { page }) => {
  await watch(user);
  await page.getByRole("slider", { name: "Step" }).fill("2000");
  await user.sees("#step-number", "Step 2,000 of 4,000+");
  await user.sees("#tree-rest", /earlier nodes/);
  await user.choose("Rule", "Kings");
  await user.sees("#step-number", "Step 0 of 2,000+");
  await user.press("Step forward");
  await user.finds("found king", "1,1");
});

scenario(
  "breadth first shows the boards alive at each level",
  "#size=8&rule=classic",
  async (user, { page }) => {
    await user.tab("Watch");
    await user.pick("Breadth first");
    const alive = () => page.locator("#levels small:first-of-type").allTextContents();
    await user.until(
      alive,
      [8, 42, 140, 344, 568, 550, 312, 92].map((count) => `${count} alive`),
    );
    const last = page.locator("#levels li").last();
    const shown = await last.locator("canvas").count();
    assert.ok(shown > 4);
    await last.getByRole("radio").first().check();
    await user.finds("found queen", "1,1 2,5 3,8 4,6 5,3 6,7 7,2 8,4");
    await user.press("Next boards of row 8");
    await user.sees("#levels li:last-child span", `${shown + 1}–${2 * shown}`);
    assert.equal(await last.getByRole("radio", { checked: true }).count(), 0);
    await user.press("Previous boards of row 8");
    await user.until(() => last.getByRole("radio").first().isChecked(), true);
    await user.example("A puzzle");
    await user.sees("#levels li:last-child h3", "Region H1 alive");
    await user.choose("Time limit", "1 s");
    await user.choose("Size", "20 × 20");
    await user.sees("#levels li:last-child h3", /^Row 20at least/);
    await user.sees("#levels-status", /Time ran out after 1 s/);
    await page.route(
      "**/api/levels",
      (route) => route.request().postDataJSON().seconds < 1 && route.continue(),
    );
    await user.choose("Time limit", "1 h");
    await user.sees("#levels-status", /Still counting, for up to 1 h/);
  },
);
