// The depth-first view: steps through the server's trace, or plays it.

import { ask } from "./api.js";
import { enable, find, html, onChoice, onPress, part, write } from "./dom.js";
import { report } from "./notice.js";
import { on, set, state } from "./store.js";
import { Story } from "./story.js";
import { Task } from "./task.js";
import { drawTree } from "./tree.js";
import { capital, digits } from "./words.js";

const MOST_STEPS = 200_000;
/** More steps are fetched when fewer than this are left. */
const LOOKAHEAD = 1000;
const LOG_LINES = 3;

const slider = find("step", HTMLInputElement);
const loading = new Task((error) => {
  play(false);
  report(error);
});

let story = new Story();
let moment = 0;
/** The request for the next frame, or 0 while paused. */
let frame = 0;

const isInSight = () => state.tab === "watch" && state.view === "depth";
const mayGrow = () => !story.isComplete && story.steps.length < MOST_STEPS && state.isReady;
const isAtEnd = () => moment === story.steps.length && !mayGrow();

/** @param {AbortSignal} signal */
async function loadMore(signal) {
  const [{ board, seconds }, order] = [state, find("order", HTMLSelectElement).value];
  const { steps, complete } = await ask("trace", { board, seconds, order, skip: story.steps.length }, signal);
  for (const step of steps) story.add(step);
  story.isComplete = complete;
  show();
}

function caption() {
  if (state.problem) return capital(state.problem);
  if (moment === 0) return "Play the search, or step through it";
  const ending = story.isComplete ? ". The search is over." : ". The page follows it no further.";
  return capital(story.steps[moment - 1].text) + (isAtEnd() && state.isReady ? ending : "");
}

function show() {
  if (!isInSight()) return;
  const { steps } = story;
  set({ watchScene: story.scene(moment) });
  drawTree(story, moment);
  slider.max = String(steps.length);
  slider.value = String(moment);
  write("step-number", `Step ${digits(moment)} of ${digits(steps.length)}${story.isComplete ? "" : "+"}`);
  write("step-text", caption());
  part("step-text").dataset.event = steps[moment - 1]?.event ?? "";
  const earlier = steps.slice(Math.max(0, moment - 1 - LOG_LINES), Math.max(0, moment - 1)).reverse();
  part("step-log").replaceChildren(...earlier.map(({ text }) => html("li", {}, capital(text))));
  enable(part("step-back"), moment > 0);
  enable(part("step-forward"), !isAtEnd());
  enable(part("play"), state.isReady);
}

/** @param {number} wanted */
function go(wanted) {
  moment = Math.max(0, Math.min(wanted, story.steps.length));
  const runsLow = story.steps.length - moment < LOOKAHEAD;
  if (isInSight() && runsLow && mayGrow() && !loading.isRunning) loading.run(loadMore);
  show();
}

/**
 * Plays on from the time `since`, and pauses at a solution.
 * @param {number} since
 */
function tick(since) {
  const speed = Number(find("speed", HTMLSelectElement).value);
  const now = performance.now();
  const due = Math.floor(((now - since) * speed) / 1000);
  // A hidden tab gets no frames, and should not make up for them.
  const count = Math.min(due, Math.ceil(speed / 4));
  const solved = story.steps.slice(moment, moment + count).findIndex(({ event }) => event === "solved");
  if (due) go(moment + (solved < 0 ? count : solved + 1));
  if (solved >= 0 || isAtEnd()) return play(false);
  frame = requestAnimationFrame(() => tick(since + (due * 1000) / speed));
}

/** @param {boolean} isPlaying */
function play(isPlaying) {
  cancelAnimationFrame(frame);
  frame = 0;
  write("play", isPlaying ? "Pause" : "Play");
  // A screen reader could not keep up.
  part("step-text").ariaLive = isPlaying ? "off" : "polite";
  if (!isPlaying) return;
  if (isAtEnd()) go(0);
  tick(performance.now());
}

/** @param {number} wanted */
function pauseAt(wanted) {
  play(false);
  go(wanted);
}

function reset() {
  loading.cancel();
  story = new Story();
  pauseAt(0);
}

export function start() {
  on(["board"], reset);
  on(["isReady", "tab", "view"], () => pauseAt(moment));
  onChoice("order", reset);
  onPress(part("play"), () => play(frame === 0));
  onPress(part("step-back"), () => pauseAt(moment - 1));
  onPress(part("step-forward"), () => pauseAt(moment + 1));
  slider.addEventListener("input", () => pauseAt(slider.valueAsNumber));
  // While it plays, a node is drawn anew before the button comes up, so a click would be lost.
  find("tree", SVGSVGElement).addEventListener("pointerdown", ({ target }) => {
    if (target instanceof SVGCircleElement) pauseAt(Number(target.dataset.moment));
  });
  addEventListener("resize", show);
}
