// Editing the board.

import assert from "node:assert/strict";

import { scenario } from "./scenario.js";

scenario(
  "a click gives a queen and shades what it attacks, and a second removes it",
  "#size=4",
  async (user) => {
    await user.edit("Give");
    await user.cell("2,2").click();
    await user.finds("given queen", "2,2");
    await user.until(() => user.cellsMatching(".attacked"), "1,1 1,2 1,3 2,1 2,3 2,4 3,1 3,2 3,3 4,2");
    assert.equal(await user.cell("3,3").getAttribute("title"), "Touches the queen on 2,2");
    await user.cell("2,2").click();
    await user.finds("queen", "");
  },
);

scenario(
  "hovering over or focusing a queen shows its lines",
  "#size=4&rule=classic&given=1",
  async (user, { page }) => {
    const aimed = () => user.cellsMatching(".aimed");
    const lines = "1,2 1,3 1,4 2,1 2,2 3,1 3,3 4,1 4,4";
    await user.cell("1,1").hover();
    await user.until(aimed, lines);
    assert.match(await page.locator("#rays").getAttribute("d"), /L3\.5 3\.5/);
    await page.mouse.move(0, 0);
    await user.until(aimed, "");
    await user.cell("1,1").focus();
    await user.until(aimed, lines);
  },
);

scenario("the rule and the size can be chosen, and undone", "#size=8&given=1.19", async (user, { page }) => {
  await user.sees("#verdict", "several");
  await user.choose("Rule", "Classic");
  await user.sees("#reason", "the given queens on 1,1 and 3,3 share a diagonal");
  await user.finds("in conflict", "1,1 3,3");
  assert.ok(await user.button("Solve").isDisabled());
  await user.choose("Rule", "Kings");
  await user.finds("given king", "1,1 3,3");
  const sizes = await page.locator("#size option").allTextContents();
  assert.deepEqual([sizes[0], sizes.length], ["4 × 4", 29]);
  await user.choose("Size", "32 × 32");
  await user.until(() => page.locator(".cell").count(), 1024);
  await user.press("Undo");
  await user.finds("given king", "1,1 3,3");
  await user.pick("Edit");
  await user.press("Clear");
  await user.finds("king", "");
});

scenario("the verdict follows the blocked cells", "#size=4", async (user) => {
  await user.sees("#verdict", "several");
  await user.edit("Block");
  await user.cell("1,2").click();
  await user.sees("#verdict", "unique");
  await user.drag("1,1", "1,4");
  await user.sees("#reason", "row 1 has no open cell");
  await user.sees("#verdict", "none");
  await user.drag("1,4", "1,3");
  await user.finds("blocked", "1,1 1,2");
  await user.press("Undo");
  await user.finds("blocked", "1,1 1,2 1,3 1,4");
});

scenario("regions are painted by dragging", "#size=4", async (user) => {
  await user.edit("Paint");
  await user.drag("1,1", "1,4", "2,4", "2,1");
  await user.sees("#reason", "8 cells have no region yet");
  await user.pick("B");
  await user.drag("3,1", "3,4", "4,4", "4,1");
  await user.sees("#reason", "a 4×4 board needs 4 regions, not 2");
  for (const [label, row] of [
    ["C", 2],
    ["D", 4],
  ]) {
    await user.pick(label);
    await user.drag(`${row},1`, `${row},4`);
  }
  await user.sees("#verdict", "several");
  await user.finds("region C", "2,1 2,2 2,3 2,4");
  await user.pick("Erase");
  await user.cell("1,1").click();
  await user.sees("#reason", "1 cell has no region yet");
  await user.press("Remove regions");
  await user.finds("region", "");
});

scenario("each example is one click away", "", async (user) => {
  const verdicts = {
    Impossible: "none",
    "A draft": "several",
    "A puzzle": "unique",
    "Two stars": "unique",
    "Eight queens": "several",
  };
  for (const [name, verdict] of Object.entries({ ...verdicts, "Six kings": "several" })) {
    await user.example(name);
    await user.sees("#verdict", verdict);
  }
});

scenario("the address restores the board", "#size=4&rule=classic", async (user, { page }) => {
  await user.hand(
    "paste",
    "# a & b = ü%\nred red 10 10\nred red 10 10\nc c d d\nc c d d\n\n. Q . .\n. . . .\n. . . x\n. . . .",
  );
  await user.hears("1,2", "1,2, region red, given queen");
  await user.until(() => page.url(), /given=2/);
  await user.sees("#verdict", /none|unique/);
  const before = await page.locator(".stage [role=grid]").ariaSnapshot();
  await user.reload();
  await user.sees("#title", "a & b = ü%");
  await user.until(() => page.locator(".stage [role=grid]").ariaSnapshot(), before);
  assert.equal(await page.locator("#rule").inputValue(), "classic");
});

scenario("a broken link says so, and leaves a usable page", "#size=99", async (user, { page }) => {
  await user.sees("#notice-text", /its size cannot be read/);
  await user.sees("#verdict", "unique");
  for (const field of [
    "rule=rooks",
    "regions=12",
    "stars=17",
    "labels=[1]",
    "labels=[%22a",
    "colours=ff",
    "pieces=0",
    "given=17",
    "blocked=x",
  ]) {
    await page.keyboard.press("Escape");
    await page.evaluate((hash) => (location.hash = hash), `size=4&${field}`);
    await user.sees("#notice-text", new RegExp(`its ${field.split("=")[0]}`));
  }
});

scenario(
  "the heat map lies over the board and follows edits",
  "#size=8&rule=classic",
  async (user, { page }) => {
    await page.getByRole("switch", { name: "Heat map" }).check();
    await user.sees("#heat-status", /^92 solutions/);
    const firstRow = await page.locator("[role=row]:first-child .heat").allTextContents();
    assert.deepEqual(firstRow, ["4", "8", "16", "18", "18", "16", "8", "4"]);
    assert.equal(
      await user.cell("1,1").evaluate((cell) => getComputedStyle(cell).backgroundColor),
      "rgb(244, 234, 213)",
    );
    await user.edit("Give");
    await user.cell("1,1").click();
    await user.sees("#heat-status", /^4 solutions/);
    await user.hears("1,1", "1,1, given queen, in 4 of the solutions");
    await page.getByRole("switch").uncheck();
    await user.finds("solutions", "");
  },
);
