// Says when the server is gone or keeps the page waiting, and notices when it is back.

import { part, write } from "./dom.js";
import { set, state } from "./store.js";

/** In milliseconds. */
const PATIENCE = 1500;
const LOST = "the server does not answer";

let isProbing = false;
let retry = 0;

/** @param {string} text */
function say(text) {
  write("connection", text);
  part("connection").classList.toggle("failure", state.isServerLost);
}

/** @param {boolean} isServerLost */
function settle(isServerLost) {
  if (isServerLost !== state.isServerLost) set({ isServerLost });
  say(isServerLost ? "The server does not answer. Is queens serve still running? Your board is kept." : "");
  clearTimeout(retry);
  if (isServerLost) retry = setTimeout(probe, PATIENCE);
}

/** A job may well take long. Only a question that needs no work tells whether the server hears at all. */
async function probe() {
  if (isProbing) return;
  isProbing = true;
  const waiting = "Waiting for the server. It is stuck, or other tabs hold all the connections to it.";
  const timer = setTimeout(() => state.isServerLost || say(waiting), PATIENCE);
  const isGone = await fetch("api/settings")
    .then((response) => response.json())
    .then(
      () => false,
      () => true,
    );
  clearTimeout(timer);
  isProbing = false;
  settle(isGone);
}

/** @returns {never} */
export function lost() {
  settle(true);
  throw new Error(LOST);
}

/**
 * Waits for something that comes from the server.
 * @template Result
 * @param {Promise<Result>} coming
 * @param {AbortSignal} [signal]
 */
export async function awaited(coming, signal) {
  const timer = setInterval(probe, PATIENCE);
  try {
    return await coming;
  } catch {
    signal?.throwIfAborted();
    return lost();
  } finally {
    clearInterval(timer);
  }
}
