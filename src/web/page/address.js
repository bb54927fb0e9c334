// Keeps the work in the page's address, and takes it from there. The examples are such addresses.

import { withLatestFile } from "./collection.js";
import { part } from "./dom.js";
import { NO_MARKS, hasMarks } from "./edits.js";
import { current, edit, show } from "./history.js";
import { decode, encode } from "./link.js";
import { report } from "./notice.js";
import { keep, recall } from "./session.js";
import { beginPlaying, on, state } from "./store.js";

// The address changes at once, or Back and a reload could miss an edit. But Safari allows only 100 changes
// in 10 seconds, so after a burst, as in a drag, they keep a pace of one in so many milliseconds.
const BURST = 30;
const PACE = 150;

const examples = [...part("examples").querySelectorAll("a")].map(({ hash }) => hash);

/** What the address should be. */
let due = "";
/** The time from which it may change again. */
let allowed = -Infinity;
let timer = 0;
let openings = 0;

/** Whether the puzzle is one of the examples, as it came. */
export const isExample = () => examples.includes(encode({ board: state.board, marks: NO_MARKS }));

function write() {
  clearTimeout(timer);
  if (location.hash === due) return;
  history.replaceState(null, "", due);
  allowed = Math.max(allowed, performance.now() - BURST * PACE) + PACE;
}

function update() {
  const hash = encode(current());
  if (openings !== state.openings && hash !== due) {
    write();
    history.pushState(null, "", hash);
  }
  [due, openings] = [hash, state.openings];
  clearTimeout(timer);
  const wait = allowed - performance.now();
  if (wait > 0) timer = setTimeout(write, wait);
  else write();
}

/**
 * Work that is remembered has its file too, which a link lacks.
 * @param {string} hash
 */
function visit(hash) {
  const remembered = [...state.future, ...state.past].findLast((work) => encode(work) === hash);
  if (remembered) return edit(withLatestFile(remembered));
  edit(decode(hash));
  if (hasMarks(state.marks)) beginPlaying();
}

/** @param {string} hash */
function follow(hash) {
  try {
    if (hash && hash !== due) visit(hash);
  } catch (error) {
    report(error);
  }
  write();
}

export function start() {
  const [hash, session] = [location.hash, recall()];
  on(["board", "marks"], update);
  // Unlike hashchange, this comes before a late write could undo the move.
  addEventListener("popstate", () => follow(location.hash));
  // A phone may discard a hidden page without a word.
  for (const leaving of ["pagehide", "visibilitychange"]) addEventListener(leaving, keep);
  if (session) {
    show(session.work, { past: session.past, future: session.future, tool: session.tool });
    return session.hash === hash ? write() : follow(hash);
  }
  try {
    show(decode(hash || examples[0]), {});
  } catch (error) {
    show(decode(examples[0]), {});
    report(error);
  }
}
