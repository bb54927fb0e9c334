// The list of a file's boards. Each keeps its edits and its marks while another is on the page.

import { find, onChoice } from "./dom.js";
import { open } from "./history.js";
import { notify } from "./notice.js";
import { suits } from "./rules.js";
import { on, state } from "./store.js";

/** @import { Collection, Work } from "./types.js" */

const list = find("collection", HTMLSelectElement);

/**
 * The boards that were under one rule, now under another, unless they would lose by it.
 * @param {Collection} file
 * @param {string} from
 * @param {string} rule
 * @returns {Collection}
 */
export function underRule(file, from, rule) {
  const entries = file.entries.map(({ board, ...entry }) => ({
    ...entry,
    board: board?.rule === from && suits(board, rule) ? { ...board, rule } : board,
  }));
  return { ...file, entries };
}

/**
 * @param {Collection} file
 * @param {string[]} remarks On the whole file.
 */
export function openEntry(file, remarks = []) {
  const { board, marks, notes } = file.entries[file.index];
  if (board) open({ board, marks, file: file.entries.length > 1 ? file : null });
  notify([...notes, ...remarks].join("\n"));
}

/**
 * The open file with the work on the page put back into it, and turned to another board.
 * @param {Collection} file
 * @param {number} index
 * @returns {Collection}
 */
function turned(file, index) {
  const left = { ...file.entries[file.index], board: state.board, marks: state.marks, notes: [] };
  return { ...file, entries: file.entries.with(file.index, left), index };
}

/**
 * Going back to another board of the open file must take back no edit, of that board or of the rest.
 * @param {Work} work
 * @returns {Work}
 */
export function withLatestFile(work) {
  if (!state.file || state.file.opened !== work.file?.opened) return work;
  const file = turned(state.file, work.file.index);
  const { board = work.board, marks } = file.index === state.file.index ? work : file.entries[file.index];
  return { board, marks, file };
}

function show() {
  const { entries = [], index = 0 } = state.file ?? {};
  const options = entries.map(({ name, error }, place) =>
    Object.assign(new Option(error ?? name, String(place)), { disabled: Boolean(error) }),
  );
  list.replaceChildren(...options);
  list.value = String(index);
  list.hidden = !state.file;
}

export function start() {
  on(["file"], show);
  onChoice("collection", (index) => state.file && openEntry(turned(state.file, Number(index))));
}
