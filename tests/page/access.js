// Keyboards, screen readers, phones and both themes.

import assert from "node:assert/strict";

import axe from "axe-core";

import { DESKTOP, PHONE, SIDEWAYS } from "./harness.js";
import { scenario } from "./scenario.js";

scenario("the keyboard alone edits and solves", "#size=4", async (user, { page }) => {
  const keys = async (line) => {
    for (const key of line.split(" ")) await page.keyboard.press(key);
  };
  await user.button("Clear").focus();
  await keys("Tab ArrowRight Space");
  await user.sees("#announcer", "1,2 queen placed");
  await keys("ArrowDown x");
  await user.finds("your cross", "2,2");
  await keys("Tab ArrowRight Tab ArrowRight Shift+Tab Shift+Tab Control+End Shift+ArrowUp");
  await user.finds("blocked", "3,4 4,4");
  await keys("Control+z");
  await user.finds("blocked", "");
  await keys("Control+Shift+z");
  await user.finds("blocked", "3,4 4,4");
  await user.sees("#verdict", "unique");
  await user.button("Solve").press("Enter");
  await user.finds("found queen", "1,2 2,4 3,1 4,3");
  await keys("Shift+Tab ArrowLeft");
  assert.ok(await page.getByRole("tabpanel", { name: "Open and save" }).isVisible());
});

scenario("a finger places queens and paints", { hash: "#size=4", screen: PHONE }, async (user, { page }) => {
  await user.cell("1,2").tap();
  await user.finds("your queen", "1,2");
  await user.edit("Paint");
  const screen = await page.context().newCDPSession(page);
  for (const [type, ...cells] of [
    ["touchStart", "1,1"],
    ["touchMove", "2,1"],
    ["touchMove", "4,1"],
    ["touchEnd"],
  ]) {
    const touchPoints = await Promise.all(cells.map((cell) => user.centre(cell)));
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await user.finds("region A", "1,1 2,1 3,1 4,1");
});

scenario(
  "the board is in sight with the brushes, a solution, the search, or a phone on its side",
  "#size=32",
  async (user, { page }) => {
    const isInSight = (selector) =>
      page.$eval(selector, (element) => {
        const { top, bottom, left, right } = element.getBoundingClientRect();
        return Math.min(top, left) >= 0 && bottom <= innerHeight && right <= innerWidth;
      });
    const sees = (...selectors) =>
      user.until(
        () => Promise.all(selectors.map(isInSight)),
        selectors.map(() => true),
      );
    await user.edit("Paint");
    await sees("#board", "#brushes", "#verdict");
    await user.example("A puzzle");
    await page.setViewportSize(SIDEWAYS.viewport);
    await sees("#board");
    await page.setViewportSize(PHONE.viewport);
    await user.press("Solve");
    await user.sees("#solve-status", /^Solution 1/);
    await sees("#board", "#solve-next");
    await user.drag("5,5", "8,8");
    await user.finds("region A", "1,1 1,2 2,2 5,5");
    await sees("#board", "#verdict");
    await user.press("Undo");
    await user.tab("Watch");
    await sees("#board", "#play", "#step-text");
  },
);

for (const [colorScheme, screen] of Object.entries({ light: DESKTOP, dark: PHONE })) {
  const name = `every panel passes axe and fits ${screen.viewport.width} pixels, in the ${colorScheme} theme`;
  scenario(name, { screen: { ...screen, colorScheme } }, async (user, { page }) => {
    const audit = async () => {
      const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.viewport.width);
    };
    await page.evaluate(axe.source);
    await user.press("Hint");
    await user.button("Do it").waitFor();
    await user.tab("New");
    await audit();
    await user.example("Impossible");
    await user.edit("Paint");
    await user.tab("Solve");
    await user.press("Solve");
    await user.sees("#solve-status", "No solution exists");
    await audit();
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-result", "0");
    await audit();
    await user.tab("Watch");
    await user.sees("#step-number", /of [1-9]/);
    await audit();
    await user.pick("Breadth first");
    await user.sees("#levels-status", /^Each level/);
    await audit();
    await user.tab("Open and save");
    await user.press("Read");
    await user.sees("[role=alert]", /^text: /);
    await audit();
    await user.choose("Size", "32 × 32");
    await user.sees("#title", "32 × 32");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.viewport.width);
  });
}
