// What a reload must not lose and the address cannot hold: Undo, Redo and the other boards of a file.

import { current } from "./history.js";
import { decode, encode } from "./link.js";
import { state } from "./store.js";

/** @import { Work } from "./types.js" */

const [HISTORY, FILE] = ["history", "file"];

export function keep() {
  const [past, future] = [state.past.map(encode), state.future.map(encode)];
  const kept = { hash: location.hash, work: encode(current()), past, future, tool: state.tool };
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
    const [past, future] = [kept.past.map(decode), kept.future.map(decode)];
    return { ...kept, work: { ...decode(kept.work), file }, past, future };
  } catch {
    return;
  }
}
