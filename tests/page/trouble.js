// What the page says when something goes wrong.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

import { scenario } from "./scenario.js";

scenario(
  "a server that stops during a count is not taken for a time limit",
  { hash: "#size=24&rule=classic", options: [], isOffline: true },
  async (user, { stop }) => {
    await user.choose("Time limit", "1 h");
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-pace", /nodes a second/);
    assert.doesNotMatch(await user.text("#count"), /--journal/);
    await stop();
    await user.sees("#count-status", /^The count failed: the server (was stopped|does not answer)/);
  },
);

scenario(
  "edits go on while the server is gone or stuck",
  { hash: "#size=8&rule=classic", isOffline: true },
  async (user, { page }) => {
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-result", "92");
    await user.cell("1,1").click();
    await user.sees("#count-caveat", /leaves out your marks/);
    await page.route("**/api/*", (route) => route.abort());
    await user.choose("Rule", "LinkedIn");
    await user.choose("Size", "6 × 6");
    await user.sees("#connection", /^The server does not answer/);
    await user.sees("#title", "6 × 6");
    await user.sees("#count-caveat", /^The board has changed/);
    await user.press("Hint");
    await user.tab("New");
    await user.press("New board");
    await user.sees("#make-status", "The server does not answer.");
    await page.unrouteAll();
    await user.sees("#verdict", "several");
    for (const place of ["#connection", "#hint-text", "#make-status"]) await user.sees(place, "");
    await user.tab("Count");
    await user.press("Count");
    await user.sees("#count-result", "90");
    assert.equal(await user.text("#count-caveat"), "");

    let release;
    const isReleased = new Promise((resolve) => (release = resolve));
    await page.route("**/api/*", (route) => isReleased.then(() => route.continue()));
    await user.cell("1,1").click();
    await user.finds("your queen", "1,1");
    await user.sees("#connection", /^Waiting for the server/);
    release();
    await user.sees("#connection", "");
    await user.hears("1,2", "1,2, same row as the queen on 1,1");
  },
);

scenario("a folder and a board that cannot be saved say why", "#size=4&given=1.2", async (user, { page }) => {
  await user.tab("Open and save");
  await user.sees("#save-problem", /^It cannot be saved yet: the given queens on 1,1 and 1,2 share a row/);
  assert.ok(await user.button("png").isDisabled());
  const [input, { x, y }] = [await page.context().newCDPSession(page), await user.centre("2,2")];
  const data = {
    items: [],
    files: [fileURLToPath(new URL("../boards", import.meta.url))],
    dragOperationsMask: 1,
  };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await input.send("Input.dispatchDragEvent", { type, x, y, data });
  await user.sees("#notice-text", /^boards cannot be read\. If it is a folder/);
  await user.tab("Count");
  await user.until(() => page.locator("#notice").isHidden(), true);
});
