// Which panel is in sight.

import { onChoice, onPress, part } from "./dom.js";
import { on, set, state } from "./store.js";

const NAMES = ["solve", "count", "watch", "new", "files"];

/** Whether the board stays at the top of the screen, as it can on an upright phone only. */
const isPinned = () => getComputedStyle(part("tabs")).scrollMarginTop !== "0px";

/** A search or a solution is of no use with the board out of sight. Their controls come just below it. */
function pin() {
  const isWanted = state.tab === "watch" || (state.tab === "solve" && state.overlay.pieces !== undefined);
  if (isWanted === document.body.classList.contains("pinned")) return;
  document.body.classList.toggle("pinned", isWanted);
  // The other parts have yet to hear of the change, and may move the tabs.
  if (isPinned()) queueMicrotask(() => part("tabs").scrollIntoView());
}

function show() {
  for (const name of NAMES) {
    const isChosen = name === state.tab;
    part(name).hidden = !isChosen;
    part(`tab-${name}`).ariaSelected = String(isChosen);
    part(`tab-${name}`).tabIndex = isChosen ? 0 : -1;
  }
  for (const view of ["depth", "breadth"]) part(view).hidden = view !== state.view;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const now = NAMES.indexOf(state.tab);
  const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  set({ tab: NAMES.at(next % NAMES.length) });
  part(`tab-${state.tab}`).focus();
}

export function start() {
  on(["tab", "view"], show);
  on(["tab", "overlay"], pin);
  for (const tab of NAMES) onPress(part(`tab-${tab}`), () => tab === state.tab || set({ tab }));
  part("tabs").addEventListener("keydown", press);
  onChoice("view", (view) => set({ view, watchScene: {} }));
  show();
}
