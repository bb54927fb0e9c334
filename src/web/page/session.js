// What a reload must not lose and the address cannot hold: Undo, Redo and the other boards of a file.

import { current } from "./history.js";
import { decode, encode } from "./link.js";
import { state } from "./store.js";

/** @import { Work } from "./types.js" */

const [HISTORY, FILE] = ["history", "file"];

/** @typedef {{ link: string, index?: number }} KeptWork `index` is its place in the open file. */

/**
 * @param {Work} work
 * @returns {KeptWork}
 */
const packed = (work) => ({
  link: encode(work),
  index: work.file?.opened === state.file?.opened ? work.file?.index : undefined,
});

export function keep() {
  const [past, future] = [state.past.map(packed), state.future.map(packed)];
  const kept = { hash: location.hash, work: packed(current()), past, future, tool: state.tool };
  try {
    sessionStorage.clear();
    sessionStorage.setItem(HISTORY, JSON.stringify(kept));
    sessionStorage.setItem(FILE, JSON.stringify(state.file));
  } catch {
    // The browser keeps nothing, or has no room for the file. The address still holds the board.
  }
}

/** @returns {{ hash: string, work: Work, past: Work[], future: Work[], tool: string } | undefined} */
export function recall() {
  try {
    const [kept, file] = [HISTORY, FILE].map((key) => JSON.parse(sessionStorage.getItem(key) ?? "null"));
    if (!kept) return;
    const unpacked = (/** @type {KeptWork} */ { link, index }) => ({
      ...decode(link),
      file: file && index !== undefined ? { ...file, index } : null,
    });
    return {
      ...kept,
      work: unpacked(kept.work),
      past: kept.past.map(unpacked),
      future: kept.future.map(unpacked),
    };
  } catch {
    return;
  }
}
