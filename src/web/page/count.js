// The Count tab. A count goes on while the board is edited, and its result names the board it was for.

import { ask, count } from "./api.js";
import { enable, find, html, onPress, part, write } from "./dom.js";
import { hasMarks } from "./edits.js";
import { hasGroups } from "./rules.js";
import { on, state } from "./store.js";
import { Task } from "./task.js";
import { capital, cause, describe, digits, rough, sentence, time } from "./words.js";

/** @import { Board, News } from "./types.js" */

const device = find("device", HTMLSelectElement);
const bar = find("count-progress", HTMLProgressElement);
const counting = new Task(
  (error) => write("count-status", `The count failed: ${cause(error)}.`),
  showControls,
);
const listing = new Task((error) => write("device-advice", sentence(cause(error))));

/** @type {Board | undefined} */
let countedBoard;
/** @type {Record<string, string>} */
let facts = {};
let longestLimit = 0;

/** @param {AbortSignal} signal */
async function listDevices(signal) {
  const { devices, advice } = await ask("devices", undefined, signal);
  device.append(...devices.map((name, index) => new Option(name, String(index + 1))));
  if (devices.length > 1) device.append(new Option("Every hardware GPU and the CPU", "all"));
  write("device-advice", capital(advice ?? ""));
}

/** @param {Record<string, string>} more */
function showFacts(more = {}) {
  Object.assign(facts, more);
  if (!countedBoard) return;
  const rows = Object.entries({ Board: describe(countedBoard), ...facts }).map(([name, fact]) => [
    html("dt", {}, name),
    html("dd", {}, fact),
  ]);
  part("count-facts").replaceChildren(...rows.flat());
}

/** @param {{ method: string, devices: string[] }} counters */
const showCounters = ({ method, devices }) => showFacts({ Device: devices.join("; "), Method: method });

const isStale = () =>
  countedBoard !== undefined && JSON.stringify(countedBoard) !== JSON.stringify(state.board);

/** What the count on show is not. */
function caveat() {
  const { marks, problem } = state;
  if (isStale()) return "The board has changed. This count is of an earlier one.";
  if (problem) return `It cannot be counted yet: ${problem}.`;
  if (!hasMarks(marks)) return "";
  return "A count is of the whole puzzle, and leaves out your marks. To count with a piece, give it under Edit.";
}

function showControls() {
  device.disabled = !hasGroups(state.board.rule);
  write("device-reason", device.disabled ? "Kings are counted on the CPU." : "");
  write("count-caveat", caveat());
  part("count-outcome").classList.toggle("stale", isStale());
  enable(part("count-start"), !counting.isRunning && state.isReady);
  enable(part("count-cancel"), counting.isRunning);
  part("count-running").hidden = !counting.isRunning;
}

/** @param {News} news */
function showNews(news) {
  if (news.event === "started") return showCounters(news);
  if (news.event === "note") return showFacts({ Note: news.note });
  bar.value = news.share;
  const pace = [
    `${capital(news.stage)}, ${(100 * news.share).toFixed(1)}%`,
    news.nodes_per_second && `${rough(news.nodes_per_second)} nodes a second`,
    news.remaining && `about ${time(news.remaining)} left`,
  ];
  write("count-pace", pace.filter(Boolean).join(" · "));
}

/** @param {AbortSignal} signal */
async function countBoard(signal) {
  const { board, seconds } = state;
  [countedBoard, facts] = [board, {}];
  bar.removeAttribute("value");
  for (const id of ["count-result", "count-pace"]) write(id, "");
  write("count-status", "Counting…");
  showFacts();
  showControls();
  const result = await count(
    { board, seconds, device: device.disabled ? "auto" : device.value },
    signal,
    showNews,
  );
  write("count-result", result.count ? digits(result.count) : `at least ${digits(result.at_least ?? 0)}`);
  const noun = result.count === "1" ? "solution" : "solutions";
  const cure = seconds < longestLimit ? "Choose a longer limit" : "Use queens count, which has no limit,";
  write("count-status", result.count ? noun : `Time ran out. ${cure} for the whole count.`);
  showCounters(result);
  showFacts({ Time: time(result.seconds) });
}

/** @param {import("./types.js").Settings} settings */
export function start(settings) {
  longestLimit = settings.max_seconds;
  on(["isReady", "marks"], showControls);
  // Listing the devices loads their drivers, so it waits until someone looks.
  on(["tab"], () => state.tab === "count" && device.length === 1 && listing.run(listDevices));
  onPress(part("count-start"), () => counting.run(countBoard));
  onPress(part("count-cancel"), () => {
    counting.cancel();
    write("count-status", "Cancelled.");
  });
}
