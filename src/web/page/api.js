// Talks to the server, which alone knows the rules.

/** @import { Attack, Board, Counted, Entry, Level, News, Settings, Solved, Step, Survey } from "./types.js" */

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
 */

const LOST = "the server does not answer; is queens serve still running?";

/**
 * @param {string} route
 * @param {object} [body] A file, or what goes as JSON. Without one the request is a GET.
 * @param {AbortSignal} [signal] Hanging up is what ends a job.
 */
async function send(route, body, signal) {
  const post = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch(lost);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @returns {never} */
function lost() {
  throw new Error(LOST);
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Route]>}
 */
export async function ask(route, body, signal) {
  const answer = await (await send(route, body, signal)).json();
  signal?.throwIfAborted();
  return answer;
}

/**
 * @param {Blob} file
 * @param {string} rule
 * @returns {Promise<{ boards: Entry[], total: number }>}
 */
export async function read(file, rule) {
  return (await send(`read?rule=${rule}`, file)).json();
}

/** @param {{ board: Board, format: string, part: number, pieces?: number[] }} body */
export async function save(body) {
  return (await send("save", body)).blob();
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
    const { value } = await reader.read().catch(lost);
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
