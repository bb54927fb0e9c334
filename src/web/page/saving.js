// Saves the board as text, a picture or a model. The server writes them.

import { save } from "./api.js";
import { enable, html, onPress, part } from "./dom.js";
import { report } from "./notice.js";
import { on, scene, state } from "./store.js";

/** The browser gets this long to take a file, in milliseconds. */
const KEEP = 60_000;

/** @param {import("./types.js").Format} format */
async function download({ format, files }) {
  const request = { board: state.board, format, pieces: scene().pieces };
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
    on(["board"], () => enable(button, !state.survey.problem));
    part("formats").append(button);
  }
}
