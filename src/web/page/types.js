// The shapes of the page's data. Cells go by their numbers, from 1, left to right and then down.

/**
 * The puzzle.
 * @typedef {object} Board
 * @property {number} size
 * @property {string} rule
 * @property {number} stars The pieces in each row, column and region.
 * @property {number[]} regions Each cell's region from 1, or 0 if unpainted. Empty without regions.
 * @property {string[]} labels One for each region that could be painted.
 * @property {number[][]} colours Each region's red, green and blue, or empty for the page's own.
 * @property {number[]} given
 * @property {number[]} blocked
 * @property {string} title
 */

/** @typedef {{ pieces: number[], crosses: number[] }} Marks A player's, which are no part of the puzzle. */

/** @typedef {{ name: string, board?: Board, marks: Marks, error?: string, notes: string[] }} Entry */

/** @typedef {Omit<Entry, "marks"> & Partial<Marks>} ReadEntry An entry as the server sends it. */

/**
 * A file's boards.
 * @typedef {object} Collection
 * @property {number} opened When, which tells one file from another.
 * @property {Entry[]} entries
 * @property {number} index Of the one on the page.
 */

/** @typedef {{ board: Board, marks: Marks, file: Collection | null }} Work All that Undo brings back. */

/** @typedef {{ cell: number, by: number, attack: string }} Attack */

/** @typedef {{ attacked: Attack[], at_fault: number[] }} Threats */

/**
 * What the server says of a board. Its own threats are those of the given pieces.
 * @typedef {object} Findings
 * @property {string | null} problem Why this is not yet a board that can be solved.
 * @property {string | null} qubo
 * @property {Threats & { solved: boolean }} play With the player's pieces too.
 * @typedef {Threats & Findings} Survey
 */

/**
 * What is laid over the board.
 * @typedef {object} Scene
 * @property {number[]} [pieces]
 * @property {number[][]} [conflicts] Pairs of pieces that attack each other.
 * @property {number[]} [spotlight] The cells that are not dimmed.
 * @property {number[]} [reason] The cells on which a hint rests.
 * @property {number[]} [faults] Wrong marks.
 * @property {Map<number, Mark>} [marks]
 * @property {number} [cursor] The cell being tried.
 * @property {number} [attacker] The piece that rejects it.
 */

/** @typedef {{ symbol: "rejected" | "tried" | "hinted", text: string }} Mark */

/** @typedef {{ kind: string, level: number, figure: string, text: string }} Heat */

/**
 * @typedef {object} Settings
 * @property {number} max_bytes
 * @property {number} max_seconds
 * @property {number[][]} colours
 * @property {Format[]} formats
 */

/** @typedef {{ format: string, files: string[] }} Format */

/**
 * @typedef {object} Hint
 * @property {string} technique Or `mistake`, or `solved`.
 * @property {string} text
 * @property {number[]} place
 * @property {number[]} rule_out
 * @property {number[]} [cells] The reason, or the wrong marks.
 */

/** @typedef {"stopped" | "gave-up"} Shortfall */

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
