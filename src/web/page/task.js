// Work of which only the latest matters.

import { report } from "./notice.js";

export class Task {
  /** @type {AbortController | undefined} */
  #running;
  #onFailure;

  /** @param {(error: unknown) => void} onFailure Not called for work that was cancelled. */
  constructor(onFailure = report) {
    this.#onFailure = onFailure;
  }

  get isRunning() {
    return this.#running !== undefined;
  }

  /**
   * Cancels the work before, and does this.
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {number} delay In milliseconds. A burst of edits then costs the server one job.
   */
  async run(work, delay = 0) {
    this.cancel();
    const own = (this.#running = new AbortController());
    try {
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      own.signal.throwIfAborted();
      await work(own.signal);
    } catch (error) {
      if (!own.signal.aborted) this.#onFailure(error);
    } finally {
      if (this.#running === own) this.#running = undefined;
    }
  }

  cancel() {
    this.#running?.abort();
    this.#running = undefined;
  }
}
