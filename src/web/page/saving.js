// Saves the board as text, a picture or a model. The server writes them.

import { save } from "./api.js";
import { regionColours } from "./cells.js";
import { enable, html, onPress, part, write } from "./dom.js";
import { hasMarks } from "./edits.js";
import { notify, report } from "./notice.js";
import { on, piecesInSight, showsMarks, state } from "./store.js";

/** The browser gets this long to take a file, in milliseconds. */
const KEEP = 60_000;

/** @param {import("./types.js").Format} format */
async function download({ format, files }) {
  const { marks, isWon, palette } = state;
  const board = { ...state.board, colours: regionColours(state.board, palette) };
  const request = { board, format, pieces: piecesInSight(), in_full: true };
  if (format === "text" && showsMarks() && !isWon && hasMarks(marks)) {
    notify("Text holds the puzzle, but no unfinished game. The page's address keeps your marks.");
  }
  for (const [index, name] of files.entries()) {
    const href = URL.createObjectURL(await save({ ...request, part: index }));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP);
  }
}

/** @param {import("./types.js").Settings} settings */
export function start({ formats }) {
  for (const format of formats) {
    const button = html("button", { title: format.files.join(" and ") }, format.format);
    onPress(button, () => download(format).catch(report));
    on(["isReady"], () => enable(button, state.isReady));
    part("formats").append(button);
  }
  on(["problem"], () => write("save-problem", state.problem && `It cannot be saved yet: ${state.problem}.`));
}
