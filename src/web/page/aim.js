// Shows what the piece under the pointer, or in focus, attacks.

import { ask } from "./api.js";
import { part } from "./dom.js";
import { cellOf, elementOf } from "./grid.js";
import { SIGHT, on, piecesInSight, set, state } from "./store.js";
import { Task } from "./task.js";

/** Lines that cannot be had are just not drawn. */
const asking = new Task(() => {});
let pointedAt = 0;

/** @param {number} cell 0 for none. */
function pointAt(cell) {
  const { board } = state;
  pointedAt = cell;
  asking.cancel();
  if (state.aim.length) set({ aim: [] });
  if (board.given.includes(cell) || piecesInSight().includes(cell)) {
    asking.run(async (signal) => set({ aim: (await ask("attacks", { board, cell }, signal)).attacked }));
  }
}

export function start() {
  const grid = part("board");
  // A finger leaves as soon as it lifts, so for touch the focus alone counts.
  grid.addEventListener("pointerover", (event) => event.pointerType === "touch" || pointAt(cellOf(event)));
  grid.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pointAt(0));
  grid.addEventListener("focusin", (event) => pointAt(cellOf(event)));
  grid.addEventListener("focusout", () => pointAt(0));
  on(SIGHT, () => {
    pointAt(elementOf(pointedAt)?.matches(":hover, :focus") ? pointedAt : 0);
  });
}
