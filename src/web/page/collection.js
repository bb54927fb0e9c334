// The list of a file's boards. Each keeps its edits and its marks while another is on the page.

import { find, onChoice } from "./dom.js";
import { open } from "./history.js";
import { notify } from "./notice.js";
import { suits } from "./rules.js";
import { on, state } from "./store.js";

/** @import { Collection } from "./types.js" */

const list = find("collection", HTMLSelectElement);

/**
 * The boards that were under one rule, now under another, unless they would lose by it.
 * @param {Collection} file
 * @param {string} from
 * @param {string} rule
 * @returns {Collection}
 */
export function underRule({ entries, index }, from, rule) {
  const changed = entries.map(({ board, ...entry }) => ({
    ...entry,
    board: board?.rule === from && suits(board, rule) ? { ...board, rule } : board,
  }));
  return { entries: changed, index };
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

/** @param {number} wanted */
function turnTo(wanted) {
  if (!state.file) return;
  const { entries, index } = state.file;
  const left = { ...entries[index], board: state.board, marks: state.marks, notes: [] };
  openEntry({ entries: entries.with(index, left), index: wanted });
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
  onChoice("collection", (index) => turnTo(Number(index)));
}
