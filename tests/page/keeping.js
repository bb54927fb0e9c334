// No work is lost or changed.

import assert from "node:assert/strict";

import { scenario } from "./scenario.js";

const QUARTERS = "AABB\nAABB\nCCDD\nCCDD\n";

scenario("text keeps the rule, the stars and a finished game", "#size=5", async (user, { page }) => {
  await user.tab("Open and save");
  for (const hash of [
    "#size=6&rule=classic&given=2",
    "#size=4&rule=kings&given=1.3&blocked=16",
    "#size=8&rule=linkedin&stars=2",
    "#size=4&rule=classic&given=2.8.9.15",
    "#size=4&rule=classic&pieces=2.8.9.15",
    "#size=4&rule=linkedin&regions=4433443322112211",
    "#size=4&rule=linkedin&title=A+game&regions=1122112233443344&given=2&blocked=1&pieces=8.9.15",
  ]) {
    await user.hand("paste", `http://localhost:1/${hash}`);
    await user.isAt(hash);
    const text = await user.save("text");
    await user.hand("paste", "#size=5&rule=super");
    await user.sees("#title", "5 × 5");
    await user.hand("drop", text, "queens.txt");
    await user.isAt(hash);
  }
  await user.sees("#win", "You solved it!");
  await user.hand("paste", "#size=4&regions=4433443322112211");
  await user.finds("region D", "1,1 1,2 2,1 2,2");
  const png = [...(await user.save("png"))];
  const drawn = await page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    pen.drawImage(picture, 0, 0);
    const [red, green, blue] = pen.getImageData(picture.width * 0.4, picture.height * 0.4, 1, 1).data;
    return `rgb(${red}, ${green}, ${blue})`;
  }, png);
  assert.equal(drawn, await user.cell("2,2").evaluate((cell) => getComputedStyle(cell).backgroundColor));
});

scenario(
  "the boards of a file keep their edits, and share a rule",
  "#size=5&rule=classic",
  async (user, { page }) => {
    const listed = () => page.locator("#collection option:checked").textContent();
    await user.hand("drop", `# one\n${QUARTERS}\n# two\n${QUARTERS}`, "both");
    await user.sees("#title", "one");
    await user.choose("Rule", "LinkedIn");
    await user.cell("1,2").click();
    await user.edit("Block");
    await user.cell("4,4").click();
    await user.choose("Board in the file", "two");
    await user.finds("blocked", "");
    assert.equal(await page.locator("#rule").inputValue(), "linkedin");
    await user.press("Undo");
    await user.sees("#title", "one");
    assert.equal(await listed(), "one");
    await user.press("Redo");
    await user.reload();
    await user.sees("#title", "two");
    await user.choose("Board in the file", "one");
    await user.finds("blocked", "4,4");
    await user.isAt(/pieces=2$/);
    await user.choose("Board in the file", "two");
    await user.cell("3,3").click();
    await page.goBack();
    await user.until(listed, "one");
    await page.goForward();
    await user.finds("blocked", "3,3");
    await user.choose("Board in the file", "one");
    await user.cell("2,2").click();
    await page.goBack();
    await user.finds("blocked", "3,3");
    await page.goBack();
    await user.finds("blocked", "2,2 4,4");
    await user.pick("Play");
    await user.finds("your queen", "1,2");
    await user.choose("Board in the file", "two");
    await user.finds("blocked", "3,3");
  },
);

scenario("Back, or Undo after a reload, returns to a design", "#size=4", async (user, { page }) => {
  await user.edit("Paint");
  await user.drag("1,1", "1,3");
  await user.choose("Size", "6 × 6");
  await user.finds("region", "");
  await page.goBack();
  await user.finds("region A", "1,1 1,2 1,3");
  await user.hand("paste", QUARTERS);
  await user.finds("region D", "3,3 3,4 4,3 4,4");
  await user.reload();
  await user.press("Undo");
  await user.finds("region A", "1,1 1,2 1,3");

  await user.pick("B");
  const [start, end] = [await user.centre("2,1"), await user.centre("4,4")];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(1, start.y);
  await page.mouse.move(end.x, end.y);
  await page.mouse.up();
  await user.finds("region B", "2,1 4,4");
});

scenario("the address has an edit at once, and the last of a flood", "#size=4", async (user, { page }) => {
  const hashAfterClicks = (count) =>
    page.$$eval(
      ".cell",
      (cells, count) => (cells.slice(0, count).forEach((cell) => cell.click()), location.hash),
      count,
    );
  assert.match(await hashAfterClicks(1), /&pieces=1$/);
  await user.choose("Size", "6 × 6");
  await hashAfterClicks(36);
  await user.isAt(/\.35\.36$/);
});

scenario(
  "stopping a slow Next keeps the solutions so far",
  "#size=6&rule=classic",
  async (user, { page }) => {
    await page.route("**/api/solve", (route) => route.request().postDataJSON().skip < 2 && route.continue());
    await user.press("Solve");
    await user.press("Next solution");
    await user.sees("#solve-status", "Solution 2");
    const second = await user.cellsWith("found queen");
    await user.press("Next solution");
    await user.press("Stop");
    await user.sees("#solve-detail", "Stopped.");
    assert.equal(await user.cellsWith("found queen"), second);
    await user.press("Previous solution");
    await user.sees("#solve-status", "Solution 1");
    await user.press("Hide the solution");
    await user.until(() => user.cellsWith("found"), "");
  },
);
