// The shapes of the page's data. Cells go by their numbers, from 1, left to right and then down.

/**
 * @typedef {object} Board
 * @property {number} size
 * @property {string} rule
 * @property {number[]} regions Each cell's region from 1, or 0 if unpainted. Empty without regions.
 * @property {string[]} labels One for each region that could be painted.
 * @property {number[]} given
 * @property {number[]} blocked
 * @property {string} title
 */

/** @typedef {{ cell: number, by: number, attack: string }} Attack */

/**
 * What the server says of a board.
 * @typedef {object} Survey
 * @property {string} piece `queen` or `king`.
 * @property {string | null} problem Why this is not yet a board that can be solved.
 * @property {Attack[]} attacked
 * @property {number[]} at_fault
 * @property {string | null} qubo
 */

/**
 * What a tab lays over the board.
 * @typedef {object} Scene
 * @property {number[]} [pieces]
 * @property {number[][]} [conflicts] Pairs of pieces that attack each other.
 * @property {number[]} [spotlight] The cells that are not dimmed.
 * @property {Map<number, Mark>} [marks]
 * @property {number} [cursor] The cell being tried.
 * @property {number} [attacker] The piece that rejects it.
 */

/** @typedef {{ symbol: "rejected" | "tried", text: string }} Mark */

/** @typedef {{ kind: string, level: number, figure: string, text: string }} Heat */

/**
 * @typedef {object} Settings
 * @property {number} max_bytes
 * @property {number} max_seconds
 * @property {number[][]} colours
 * @property {Format[]} formats
 */

/** @typedef {{ format: string, files: string[] }} Format */

/** @typedef {{ name: string, board?: Board, error?: string, notes: string[] }} Entry */

/**
 * @typedef {object} Solved
 * @property {"solved" | "chanced" | "none" | "stopped"} outcome
 * @property {number[]} [pieces]
 * @property {{ cells: number[], text: string }[]} [conflicts]
 * @property {string} [reason]
 */

/**
 * @typedef {object} Progress
 * @property {"progress"} event
 * @property {string} stage
 * @property {number} share
 * @property {number} nodes_per_second
 * @property {number | null} remaining
 */

/**
 * @typedef {object} Counted
 * @property {"done"} event
 * @property {string} [count] Absent if time ran out.
 * @property {string} [at_least]
 * @property {string[]} [per_cell]
 * @property {string} method
 * @property {string[]} devices
 * @property {number} seconds
 */

/**
 * @typedef {Progress | { event: "started", method: string, devices: string[] }
 *   | { event: "note", note: string }} News
 */

/** @typedef {{ event: string, text: string, cell?: number, by?: number, cells?: number[] }} Step */

/**
 * @typedef {object} Level
 * @property {string | null} group
 * @property {string} alive
 * @property {boolean} complete
 * @property {number[][]} boards
 */

export {};
