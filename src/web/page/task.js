// Work of which only the latest matters.

export class Task {
  /** @type {AbortController | undefined} */
  #running;
  #onFailure;
  #onChange;

  /**
   * @param {(error: unknown) => void} onFailure Not called for work that was cancelled.
   * @param {() => void} onChange Called when work starts, ends or is cancelled.
   */
  constructor(onFailure, onChange = () => {}) {
    this.#onFailure = onFailure;
    this.#onChange = onChange;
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
    this.#onChange();
    try {
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      own.signal.throwIfAborted();
      await work(own.signal);
    } catch (error) {
      if (!own.signal.aborted) this.#onFailure(error);
    } finally {
      if (this.#running === own) this.#end();
    }
  }

  /**
   * For a button that starts the work, and stops it while it runs.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  toggle(work) {
    if (this.isRunning) this.cancel();
    else this.run(work);
  }

  cancel() {
    this.#running?.abort();
    this.#end();
  }

  #end() {
    this.#running = undefined;
    this.#onChange();
  }
}
