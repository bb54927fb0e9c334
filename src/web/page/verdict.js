// Says `none`, `unique` or `several` after each edit, with the grade or with what would help.

import { ask } from "./api.js";
import { part, write } from "./dom.js";
import { PUZZLE_RULE, RULES, hasGroups } from "./rules.js";
import { on, state } from "./store.js";
import { Task } from "./task.js";
import { cause } from "./words.js";

const DELAY = 80;
const REMEDIES = ["repair", "use-puzzle-rule", "drop-regions"];

const judging = new Task((error) => show("unknown", cause(error)));
/** What fails here only goes unsaid: the verdict stands without it. */
const adding = new Task(() => {});

/**
 * @param {string} verdict
 * @param {string} reason
 * @param {string[]} remedies The buttons to offer.
 */
function show(verdict, reason, remedies = []) {
  part("verdict").dataset.verdict = verdict;
  write("verdict", verdict);
  write("grade", "");
  write("reason", reason);
  for (const id of REMEDIES) part(id).hidden = !remedies.includes(id);
}

/** @param {AbortSignal} signal */
async function addGrade(signal) {
  const { grade } = await ask("grade", { board: state.board, seconds: state.seconds }, signal);
  write("grade", grade === "search" ? "needs search" : (grade ?? "time ran out for the grade"));
}

/** @param {AbortSignal} signal */
async function blameRule(signal) {
  const { board, seconds } = state;
  const { verdict } = await ask("verdict", { board: { ...board, rule: PUZZLE_RULE }, seconds }, signal);
  const found = { unique: "one solution", several: "several solutions" }[verdict];
  if (!found) return;
  const [own, other] = [board.rule, PUZZLE_RULE].map((rule) => RULES[rule].name);
  const reason = `under the ${own} rule; these regions have ${found} under the ${other} rule`;
  show("none", reason, ["use-puzzle-rule", "drop-regions"]);
}

/** @param {AbortSignal} signal */
async function judge(signal) {
  const { board, seconds } = state;
  const { verdict, reason } = await ask("verdict", { board, seconds }, signal);
  const isLoose = board.regions.length > 0 && ["none", "several"].includes(verdict);
  show(verdict, reason, isLoose ? ["repair"] : []);
  if (verdict === "unique" && hasGroups(board.rule)) adding.run(addGrade);
  if (verdict === "none" && isLoose && board.rule !== PUZZLE_RULE) adding.run(blameRule);
}

function refresh() {
  const { board, problem, isReady, isServerLost } = state;
  for (const task of [judging, adding]) task.cancel();
  if (problem && isServerLost) return show("unknown", problem);
  const isMisplaced = board.regions.length > 0 && !hasGroups(board.rule);
  if (problem) return show("not ready", problem, isMisplaced ? ["use-puzzle-rule", "drop-regions"] : []);
  show("checking", "");
  if (isReady) judging.run(judge, DELAY);
}

export function start() {
  on(["isReady", "seconds"], refresh);
}
