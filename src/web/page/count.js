// The Count tab. A count goes on while the board is edited, and its result names the board it was for.

import { ask, count } from "./api.js";
import { enable, find, html, onPress, part, write } from "./dom.js";
import { on, state } from "./store.js";
import { Task } from "./task.js";
import { capital, cause, describe, digits, rough, time } from "./words.js";

/** @import { Board, News } from "./types.js" */

const device = find("device", HTMLSelectElement);
const bar = find("count-progress", HTMLProgressElement);
const counting = new Task((error) => write("count-status", `The count failed: ${cause(error)}.`));
const listing = new Task((error) => write("device-advice", `${capital(cause(error))}.`));

/** @type {Board | undefined} */
let countedBoard;
/** @type {Record<string, string>} */
let facts = {};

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
  const Board = describe(countedBoard) + (countedBoard === state.board ? "" : ", before your last edits");
  const rows = Object.entries({ Board, ...facts }).map(([name, fact]) => [
    html("dt", {}, name),
    html("dd", {}, fact),
  ]);
  part("count-facts").replaceChildren(...rows.flat());
}

/** @param {{ method: string, devices: string[] }} counters */
const showCounters = ({ method, devices }) => showFacts({ Device: devices.join("; "), Method: method });

function showControls() {
  // Only the CPU has a kernel for kings.
  device.disabled = state.survey.piece === "king";
  enable(part("count-start"), !counting.isRunning && !state.survey.problem);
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
  const result = await count(
    { board, seconds, device: device.disabled ? "auto" : device.value },
    signal,
    showNews,
  );
  write("count-result", result.count ? digits(result.count) : `at least ${digits(result.at_least ?? 0)}`);
  const noun = result.count === "1" ? "solution" : "solutions";
  write("count-status", result.count ? noun : "Time ran out. Choose a longer limit for the whole count.");
  showCounters(result);
  showFacts({ Time: time(result.seconds) });
}

export function start() {
  on(["board"], showControls);
  on(["board"], showFacts);
  // Listing the devices loads their drivers, so it waits until someone looks.
  on(["tab"], () => state.tab === "count" && device.length === 1 && listing.run(listDevices));
  onPress(part("count-start"), () => {
    counting.run(countBoard).then(showControls);
    showControls();
  });
  onPress(part("count-cancel"), () => {
    counting.cancel();
    write("count-status", "Cancelled.");
  });
}
