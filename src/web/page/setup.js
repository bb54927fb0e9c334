// The title, and the menus for the rule, the size, the stars and the time limit.

import { isExample } from "./address.js";
import { upTo } from "./cells.js";
import { underRule } from "./collection.js";
import { find, onChoice, onPress, part, write } from "./dom.js";
import { emptyBoard } from "./edits.js";
import { edit, open } from "./history.js";
import { notify } from "./notice.js";
import { PUZZLE_RULE, RULES, ruleText, withRule } from "./rules.js";
import { on, set, state } from "./store.js";
import { time } from "./words.js";

const SMALLEST = 4;
const MOST_STARS_OFFERED = 6;
const TIME_LIMITS = [1, 10, 60, 600, 3600];

/**
 * A file may hold a board that the menu would not offer, so the chosen value is always there.
 * @param {string} id
 * @param {number[]} values
 * @param {number} chosen
 * @param {(value: number) => string} name
 */
function offer(id, values, chosen, name = String) {
  const menu = find(id, HTMLSelectElement);
  const all = [...new Set([...values, chosen])].sort((one, other) => one - other).map(String);
  if (String(all) !== String([...menu.options].map(({ value }) => value))) {
    menu.replaceChildren(...all.map((value) => new Option(name(Number(value)), value)));
  }
  menu.value = String(chosen);
}

/**
 * @param {string} id
 * @param {number} chosen
 */
export function offerSizes(id, chosen) {
  offer(id, upTo(state.palette.length).slice(SMALLEST - 1), chosen, (size) => `${size} × ${size}`);
}

function show() {
  const { board } = state;
  find("rule", HTMLSelectElement).value = board.rule;
  offerSizes("size", board.size);
  offer("stars", upTo(MOST_STARS_OFFERED), board.stars);
  write("rule-text", ruleText(board));
  write("title", board.title || `${board.size} × ${board.size}`);
  document.title = board.title ? `${board.title} · Queens` : "Queens";
}

/** @param {string} rule */
function chooseRule(rule) {
  const { board, file } = state;
  if (isExample()) {
    open({ board: emptyBoard(board.size, rule) });
    return notify("The example was made for its own rule. Undo brings it back.");
  }
  edit({ board: withRule(board, rule), file: file && underRule(file, board.rule, rule) });
  const lostPart = state.board.regions.length < board.regions.length ? "regions" : "stars";
  if (lostPart === "regions" || state.board.stars < board.stars) {
    notify(`The ${RULES[rule].name} rule has no ${lostPart}. Undo brings them back.`);
  }
}

/** @param {number} stars */
function chooseStars(stars) {
  const { board } = state;
  edit({ board: { ...board, stars, rule: PUZZLE_RULE } });
  if (board.rule !== PUZZLE_RULE) notify(`Stars take the ${RULES[PUZZLE_RULE].name} rule.`);
}

/** @param {import("./types.js").Settings} settings */
export function start({ max_seconds: longest }) {
  part("rule").append(...Object.entries(RULES).map(([rule, { name }]) => new Option(name, rule)));
  set({ seconds: Math.min(state.seconds, longest) });
  offer("seconds", [...TIME_LIMITS.filter((seconds) => seconds < longest), longest], state.seconds, time);
  on(["board"], show);
  onChoice("rule", chooseRule);
  onChoice("size", (size) => {
    const { rule, stars } = state.board;
    open({ board: { ...emptyBoard(Number(size), rule), stars } });
  });
  onChoice("stars", (stars) => chooseStars(Number(stars)));
  onChoice("seconds", (seconds) => set({ seconds: Number(seconds) }));
  onPress(part("use-puzzle-rule"), () => chooseRule(PUZZLE_RULE));
}
