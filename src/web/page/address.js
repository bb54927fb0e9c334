// Keeps the work in the page's address, and takes it from there. The examples are such addresses.

import { withLatestFile } from "./collection.js";
import { part } from "./dom.js";
import { NO_MARKS } from "./edits.js";
import { current, edit, show } from "./history.js";
import { decode, encode } from "./link.js";
import { report } from "./notice.js";
import { keep, recall } from "./session.js";
import { on, state } from "./store.js";

/** Browsers limit how often an address may change, and a drag makes many edits. */
const DELAY = 100;

const examples = [...part("examples").querySelectorAll("a")].map(({ hash }) => hash);

/** What the address should be. It lags behind by `DELAY`. */
let due = "";
let timer = 0;
let openings = 0;

/** Whether the puzzle is one of the examples, as it came. */
export const isExample = () => examples.includes(encode({ board: state.board, marks: NO_MARKS }));

function write() {
  clearTimeout(timer);
  if (location.hash !== due) history.replaceState(null, "", due);
}

function update() {
  const hash = encode(current());
  if (openings !== state.openings && hash !== due) {
    write();
    history.pushState(null, "", hash);
  }
  [due, openings] = [hash, state.openings];
  clearTimeout(timer);
  timer = setTimeout(write, DELAY);
}

/** Work that is remembered has its file too, which a link lacks. */
function follow() {
  try {
    const remembered = [...state.future, ...state.past].findLast((work) => encode(work) === location.hash);
    if (location.hash && location.hash !== due)
      edit(remembered ? withLatestFile(remembered) : decode(location.hash));
  } catch (error) {
    report(error);
  }
  write();
}

export function start() {
  const [hash, session] = [location.hash, recall()];
  on(["board", "marks"], update);
  addEventListener("hashchange", follow);
  // A phone may discard a hidden page without a word.
  for (const leaving of ["pagehide", "visibilitychange"]) addEventListener(leaving, keep);
  if (session) {
    show(session.work, { past: session.past, future: session.future, tool: session.tool });
    return session.hash === hash ? write() : follow();
  }
  try {
    show(decode(hash || examples[0]), {});
  } catch (error) {
    show(decode(examples[0]), {});
    report(error);
  }
}
