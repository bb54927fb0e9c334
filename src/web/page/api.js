// Talks to the server, which alone knows the rules.

import { awaited, lost } from "./connection.js";

/** @import { Attack, Board, Counted, Hint, Level, News, ReadEntry, Settings } from "./types.js" */
/** @import { Shortfall, Solved, Step, Survey } from "./types.js" */

/**
 * What the JSON routes answer.
 * @typedef {object} Answers
 * @property {Settings} settings
 * @property {{ devices: string[], advice: string | null }} devices
 * @property {Survey} board
 * @property {{ attacked: Attack[] }} attacks
 * @property {{ verdict: string, reason: string }} verdict
 * @property {Solved} solve
 * @property {{ steps: Step[], complete: boolean }} trace
 * @property {{ levels: Level[] }} levels
 * @property {{ boards: number[][] }} level
 * @property {{ grade: string | null }} grade
 * @property {Hint | { verdict: string }} hint
 * @property {{ outcome: "found", board: Board } | { outcome: Shortfall }} generate
 * @property {{ outcome: "found" | Shortfall, recoloured?: { cell: number, label: string }[] }} repair
 */

/**
 * @param {string} route
 * @param {object} [body] A file, or what goes as JSON. Without one the request is a GET.
 * @param {AbortSignal} [signal] Hanging up is what ends a job.
 */
async function send(route, body, signal) {
  const post = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await awaited(fetch(`api/${route}`, { ...post, signal }), signal);
  if (!response.ok) throw new Error((await awaited(response.json(), signal)).error);
  return response;
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
async function answerTo(route, body, signal) {
  const answer = await awaited((await send(route, body, signal)).json(), signal);
  signal?.throwIfAborted();
  return answer;
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Route]>}
 */
export const ask = (route, body, signal) => answerTo(route, body, signal);

/**
 * @param {Blob} file
 * @param {string} rule For the boards that can take it.
 * @param {AbortSignal} signal
 * @returns {Promise<{ boards: ReadEntry[], total: number }>}
 */
export const read = (file, rule, signal) => answerTo(`read?prefer=${rule}`, file, signal);

/** @param {{ board: Board, format: string, part: number, pieces: number[], in_full: boolean }} body */
export async function save(body) {
  return awaited((await send("save", body)).blob());
}

/**
 * @param {{ board: Board, seconds: number, device?: string, per_cell?: boolean }} body
 * @param {AbortSignal} signal
 * @param {(news: News) => void} listener
 * @returns {Promise<Counted>}
 */
export async function count(body, signal, listener) {
  const response = await send("count", body, signal);
  const reader = (response.body ?? lost()).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value } = await awaited(reader.read(), signal);
    signal.throwIfAborted();
    const lines = (rest + (value ?? lost())).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const news = JSON.parse(line);
      if (news.event === "error") throw new Error(news.error);
      if (news.event === "done") return news;
      listener(news);
    }
  }
}
