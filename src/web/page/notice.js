// Messages: a box for all to see, and a line for screen readers.

import { onPress, part, write } from "./dom.js";
import { cause } from "./words.js";

/**
 * @param {string} text Empty closes the box.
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
  onPress(part("dismiss"), () => notify(""));
  addEventListener("keydown", (event) => event.key === "Escape" && notify(""));
}
