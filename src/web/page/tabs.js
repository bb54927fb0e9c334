// Which panel is in sight.

import { onChoice, onPress, part } from "./dom.js";
import { on, set, state } from "./store.js";

const NAMES = ["solve", "count", "watch", "new", "files"];

const isPinned = () => getComputedStyle(part("tabs")).scrollMarginTop !== "0px";

function show() {
  for (const name of NAMES) {
    const isChosen = name === state.tab;
    part(name).hidden = !isChosen;
    part(`tab-${name}`).ariaSelected = String(isChosen);
    part(`tab-${name}`).tabIndex = isChosen ? 0 : -1;
  }
  document.body.dataset.tab = state.tab;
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
  for (const tab of NAMES) onPress(part(`tab-${tab}`), () => tab === state.tab || set({ tab }));
  // On a phone the board stays at the top while the search is watched, with its controls just below.
  onPress(part("tab-watch"), () => isPinned() && part("tabs").scrollIntoView());
  part("tabs").addEventListener("keydown", press);
  onChoice("view", (view) => set({ view, watchScene: {} }));
  show();
}
