// The rule, the size, the time limit, the tools and the brushes.

import { UNPAINTED, upTo } from "./cells.js";
import { enable, find, html, isTyping, onChoice, onPress, part, write } from "./dom.js";
import { emptyBoard } from "./edits.js";
import { edit, on, set, state, undo } from "./store.js";
import { time } from "./words.js";

const SMALLEST = 4;
const TIME_LIMITS = [1, 10, 60, 600, 3600];

/** What the sizes and the brushes were last made for. Making them again would take the focus away. */
let madeFor = "";

/** @param {import("./types.js").Board} board */
function makeChoices({ size, labels }) {
  // A file may hold a smaller board than the page offers.
  const sizes = upTo(state.colours.length).filter((each) => each >= SMALLEST || each === size);
  const options = sizes.map((each) => new Option(`${each} × ${each}`, String(each), false, each === size));
  part("size").replaceChildren(...options);
  if (state.brush > size) set({ brush: 1 });
  const brushes = [...upTo(size), 0].map((region) => {
    const input = html("input", { type: "radio", name: "brush", value: region });
    input.checked = region === state.brush;
    const swatch = html("span", {}, labels[region - 1] ?? "Erase");
    swatch.style.setProperty("--fill", state.colours[region - 1] ?? UNPAINTED);
    return html("label", {}, input, swatch);
  });
  part("brushes").replaceChildren(...brushes);
}

function showBoard() {
  const { board } = state;
  const rule = find("rule", HTMLSelectElement);
  rule.value = board.rule;
  write("rule-text", rule.selectedOptions[0].dataset.text ?? "");
  write("title", board.title || `${board.size} × ${board.size}`);
  document.title = board.title ? `${board.title} · Queens` : "Queens";
  if (madeFor !== JSON.stringify(board.labels)) makeChoices(board);
  madeFor = JSON.stringify(board.labels);
  enable(part("undo"), state.past.length > 0);
  enable(part("clear"), board.given.length + board.blocked.length > 0);
  enable(part("unpaint"), board.regions.length > 0);
}

function showTool() {
  const { tool, survey } = state;
  part("painting").hidden = tool !== "paint";
  const hint = {
    block: "Click or drag to block cells, and again to open them.",
    paint: "Choose a region, then drag over the board. Every cell needs one.",
  }[tool];
  write("hint", hint ?? `Click a cell to place a ${survey.piece}, and again to remove it.`);
}

/** @param {number} longest */
function offerTimeLimits(longest) {
  const limits = [...TIME_LIMITS.filter((seconds) => seconds < longest), longest];
  set({ seconds: Math.min(state.seconds, longest) });
  const options = limits.map((each) => new Option(time(each), String(each), false, each === state.seconds));
  part("seconds").replaceChildren(...options);
}

/** @param {import("./types.js").Settings} settings */
export function start(settings) {
  offerTimeLimits(settings.max_seconds);
  on(["board"], showBoard);
  on(["board", "tool"], showTool);
  onChoice("rule", (rule) => edit((board) => ({ ...board, rule })));
  onChoice("size", (size) => edit((board) => emptyBoard(Number(size), board.rule)));
  onChoice("seconds", (seconds) => set({ seconds: Number(seconds) }));
  onChoice("tool", (tool) => set({ tool }));
  onChoice("brushes", (brush) => set({ brush: Number(brush) }));
  onPress(part("clear"), () => edit((board) => ({ ...board, given: [], blocked: [] })));
  onPress(part("unpaint"), () => edit((board) => ({ ...board, regions: [] })));
  onPress(part("undo"), undo);
  addEventListener("keydown", (event) => {
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event)) undo();
  });
}
