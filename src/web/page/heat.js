// The heat map: how many solutions pass through each cell.

import { count } from "./api.js";
import { find, part, write } from "./dom.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { cause, counted, digits } from "./words.js";

const DELAY = 80;
const LARGEST_WITH_FIGURES = 16;
/** From this many solutions on, a cell shows its share of them. */
const TOO_LONG = 10_000n;
/** From this level on, the ramp is too dark for dark text. */
const DEEP = 0.62;

const toggle = find("heat", HTMLInputElement);
const counting = new Task((error) => write("heat-status", `No heat map: ${cause(error)}.`));

/**
 * @param {bigint[]} counts
 * @param {bigint} total
 * @returns {import("./types.js").Heat[]}
 */
function heatOf(counts, total) {
  const loose = counts
    .filter((each) => each !== 0n && each !== total)
    .sort((one, other) => Number(one - other));
  const [least = 0n, most = 0n] = [loose.at(0), loose.at(-1)];
  return counts.map((each) => {
    const level = least === most ? 0.5 : Number(each - least) / Number(most - least);
    const kind = each === 0n ? "dead" : each === total ? "forced" : level >= DEEP ? "deep" : "shallow";
    const percent = (100 * Number(each)) / Number(total);
    const share = percent < 0.1 ? "<.1%" : `${percent.toFixed(percent < 9.95 ? 1 : 0)}%`;
    const isBare = each === 0n || state.board.size > LARGEST_WITH_FIGURES;
    const figure = isBare ? "" : most < TOO_LONG && each < TOO_LONG ? String(each) : share;
    return { kind, level, figure, text: `in ${digits(each)} of the solutions` };
  });
}

function refresh() {
  const { board, seconds, isReady, problem } = state;
  counting.cancel();
  set({ heat: [] });
  part("heat-key").hidden = !toggle.checked;
  write("heat-status", problem ? `No heat map: ${problem}.` : "Counting the solutions through each cell…");
  if (!toggle.checked || !isReady) return;
  counting.run(async (signal) => {
    const { count: total, per_cell } = await count({ board, seconds, per_cell: true }, signal, () => {});
    if (!total || !per_cell) throw new Error("time ran out");
    set({ heat: heatOf(per_cell.map(BigInt), BigInt(total)) });
    write("heat-status", `${counted(total, "solution")}. Each cell shows those that pass through it.`);
  }, DELAY);
}

export function start() {
  on(["isReady", "seconds"], refresh);
  on(["heat"], () => (part("heat-legend").hidden = state.heat.length === 0));
  toggle.addEventListener("change", refresh);
}
