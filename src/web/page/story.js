// The steps of a search, kept so that any moment of it can be shown. A moment is a number of steps done.

/** @import { Mark, Scene, Step } from "./types.js" */

/**
 * A node of the search tree: the board after one more piece.
 * @typedef {object} Branch
 * @property {Branch} [parent]
 * @property {number} cell 0 at the root.
 * @property {number} depth
 * @property {number} born The moment at which it appears.
 * @property {{ moment: number, step: Step }[]} history The steps that end with this node on the board.
 */

export class Story {
  /** @type {Step[]} */
  steps = [];
  isComplete = false;
  /** @type {Branch[]} In the order of their birth. */
  branches = [{ cell: 0, depth: 0, born: 0, history: [] }];
  /** For each moment, the node that is on the board. */
  #current = [this.branches[0]];

  /** @param {Step} step */
  add(step) {
    let branch = this.#current[this.steps.length];
    const moment = this.steps.push(step);
    if (step.event === "place") {
      branch = { parent: branch, cell: step.cell ?? 0, depth: branch.depth + 1, born: moment, history: [] };
      this.branches.push(branch);
    } else if (step.event === "back") {
      branch = branch.parent ?? branch;
    }
    branch.history.push({ moment, step });
    this.#current.push(branch);
  }

  /**
   * The nodes from the one on the board up to the root.
   * @param {number} moment
   */
  path(moment) {
    return lineage(this.#current[moment]);
  }

  /**
   * @param {number} moment
   * @returns {Scene}
   */
  scene(moment) {
    const path = this.path(moment);
    const steps = stepsOf(path[0], moment);
    const latestFill = path
      .flatMap((branch) => stepsOf(branch, moment))
      .find(({ event }) => event === "fill");
    /** @type {Map<number, Mark>} */
    const marks = new Map();
    for (const { event, cell = 0, text } of steps) {
      if (event === "reject") marks.set(cell, { symbol: "rejected", text });
      if (event === "back") marks.set(cell, { symbol: "tried", text: "tried" });
    }
    return {
      pieces: path.slice(0, -1).map(({ cell }) => cell),
      spotlight: steps.at(-1)?.event === "solved" ? undefined : latestFill?.cells,
      marks,
      cursor: steps.at(-1)?.cell,
      attacker: steps.at(-1)?.by,
    };
  }
}

/**
 * @param {Branch} [branch]
 * @returns {Branch[]}
 */
export const lineage = (branch) => (branch ? [branch, ...lineage(branch.parent)] : []);

/**
 * What had happened at a node by a moment.
 * @param {Branch} branch
 * @param {number} moment
 */
export const stepsOf = (branch, moment) =>
  branch.history.filter((each) => each.moment <= moment).map(({ step }) => step);
