// Messages: a box for all to see, and a line for screen readers.

import { part, write } from "./dom.js";
import { on } from "./store.js";
import { cause } from "./words.js";

/**
 * The box speaks of the user's last action, so the next one closes it.
 * @param {string} text Empty closes it now.
 * @param {boolean} isFailure
 */
export function notify(text, isFailure = false) {
  part("notice").hidden = !text;
  part("notice").classList.toggle("failure", isFailure);
  write("notice-text", text);
}

/** @param {unknown} error */
export const report = (error) => notify(cause(error), true);

/** @param {string} text */
export const announce = (text) => write("announcer", text);

export function start() {
  const close = () => notify("");
  on(["board", "marks", "isServerLost"], close);
  const isButton = (/** @type {Event} */ { target }) => target instanceof Element && target.closest("button");
  addEventListener("click", (event) => isButton(event) && close(), { capture: true });
  addEventListener("change", close, { capture: true });
  addEventListener("keydown", (event) => event.key === "Escape" && close());
}
