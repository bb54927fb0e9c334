// Playing, hints, new boards and repairs.

import assert from "node:assert/strict";

import { scenario } from "./scenario.js";

/** Its one solution is 1,2 2,4 3,1 4,3. */
const EASY = "#size=4&regions=2133223324434444";

scenario("a game has conflicts, a count, a win and redo", "#size=4&given=2&blocked=16", async (user) => {
  await user.sees("#score", "1 of 4 queens");
  await user.cell("2,3").click();
  await user.finds("in conflict", "1,2 2,3");
  await user.sees("#clash", "2,3: touches the queen on 1,2");
  await user.sees("#verdict", "unique");
  await user.cell("1,2").click({ force: true });
  await user.sees("#notice-text", /^1,2 holds a given queen/);
  await user.cell("4,1").click({ button: "right" });
  await user.pick("Cross");
  await user.drag("3,2", "3,4");
  await user.finds("your cross", "3,2 3,3 3,4 4,1");
  await user.press("Clear");
  await user.finds("your", "");
  assert.deepEqual([await user.cellsWith("given"), await user.cellsWith("blocked")], ["1,2", "4,4"]);
  await user.pick("Place");
  for (const cell of ["2,4", "3,1", "4,3"]) await user.cell(cell).click();
  await user.sees("[role=status] #win", "You solved it!");
  await user.press("Undo");
  await user.sees("#score", "3 of 4 queens");
  assert.equal(await user.text("#win"), "");
  await user.press("Redo");
  await user.sees("#win", "You solved it!");
  await user.pick("Edit");
  await user.finds("your", "");
});

scenario("hints find a mistake, and lead to the win", `${EASY}&pieces=1`, async (user) => {
  await user.sees("#grade", "easy");
  await user.press("Hint");
  await user.finds("is wrong", "1,1");
  await user.press("Take back");
  await user.press("Hint");
  await user.sees("#hint-text", "Region A has only one open cell, so its queen goes on (1,2).");
  await user.finds("a queen goes here", "1,2");
  assert.equal(await user.cellsMatching(":not(.dimmed)"), "1,2");
  for (const placed of [1, 2, 3, 4]) {
    await user.press("Do it");
    await user.sees("#score", `${placed} of 4 queens`);
    await user.press("Hint");
  }
  await user.sees("#hint-text", "The board is solved.");
  await user.sees("#win", "You solved it!");
  for (const [example, excuse] of [
    ["Eight queens", /more than one is still possible/],
    ["Six kings", /^Kings have no hints/],
  ]) {
    await user.example(example);
    await user.press("Hint");
    await user.sees("#hint-text", excuse);
  }
});

scenario("a new board is as wished, and a loose one is repaired", "#size=4", async (user, { page }) => {
  await user.choose("Time limit", "1 h");
  await page.evaluate(() => (Math.random = () => 0));
  await user.tab("New");
  await user.choose("Size of the new board", "6 × 6");
  await user.choose("Grade", "Hard");
  await user.press("New board");
  await user.sees("#grade", "hard");
  await user.sees("#score", "0 of 6 queens");
  await user.choose("Size of the new board", "9 × 9");
  await user.choose("Grade", "Medium or hard");
  await user.choose("Stars of the new board", "2");
  await user.press("New board");
  await user.sees("#score", "0 of 18 stars");
  await user.sees("#verdict", "unique");
  await user.hand("paste", "ddbb\nddbb\nccaa\nccaa");
  await user.press("Repair");
  await user.sees("#notice-text", /^Repair recoloured 1 cell/);
  await user.sees("#verdict", "unique");
  assert.match(await user.cellsMatching(":not(.dimmed)"), /^\d,\d$/);
  await user.press("Undo");
  await user.sees("#verdict", "several");
});

scenario("stars and every rule work in each tab", "#size=8&stars=2&pieces=1.3", async (user, { page }) => {
  await user.choose("Time limit", "1 h");
  await user.hears("1,8", "1,8, its row has 2 stars already");
  await user.cell("1,5").click();
  await user.finds("in conflict", "1,1 1,3 1,5");
  for (const [hash, piece, pieces, count] of [
    ["size=8&stars=2", "star", 16, "2"],
    ["size=5&rule=toroidal", "queen", 5, "10"],
    ["size=10&rule=super", "queen", 10, "4"],
    ["size=3&rule=kings", "king", 3, "8"],
  ]) {
    await user.hand("paste", `#${hash}`);
    await user.sees("#score", `0 of ${pieces} ${piece}s`);
    await user.tab("Solve");
    await user.press("Solve");
    await user.until(async () => (await user.cellsWith(`found ${piece}`)).split(" ").length, pieces);
    assert.equal(await page.locator(`#solve-legend use:not([href="#${piece}"])`).count(), 0);
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-result", count);
    await user.tab("Watch");
    await user.pick("Depth first");
    await user.sees("#step-number", /of [1-9]/);
    await user.pick("Breadth first");
    await user.sees("#levels li:last-child small", `${count} alive`);
  }
});

scenario("another rule is no dead end", "", async (user, { page }) => {
  await user.choose("Rule", "Classic");
  await user.sees("#verdict", "several");
  await user.sees("#rule-text", "One queen in each row and column. No two share a diagonal.");
  await page.goBack();
  await user.sees("#rule-text", /^One queen in each row, column and region/);
  await user.choose("Rule", "Kings");
  await user.sees("#verdict", "several");
  await user.choose("Rule", "Classic");
  await user.hand("paste", "BABBB\nBBBCB\nDBBBB\nBBBBB\nBBEBB");
  await user.sees("#reason", /these regions have one solution under the LinkedIn rule$/);
  await user.press("Use LinkedIn");
  await user.sees("#verdict", "unique");
  await user.choose("Rule", "Kings");
  await user.sees("#notice-text", "The Kings rule has no regions. Undo brings them back.");
  await user.sees("#verdict", "several");
});
