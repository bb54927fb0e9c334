//! The search as a FizzBee action, with an assertion whose counterexample is a solution.

use super::{heading, table};
use crate::board::{Board, Diagonals, Geometry};

const NEXT_QUEEN: &str = "    # The next queen goes into the first empty row.
    row = [r for r in range(1, N + 1) if r not in [p[0] for p in pieces]][0]
    column = oneof range(1, N + 1)
    require all([p[1] != column for p in pieces])
";
const NEXT_STAR: &str = "    # The next star goes into the first row that is not full.
    row = [r for r in range(1, N + 1) if len([p for p in pieces if p[0] == r]) < STARS][0]
    column = oneof range(1, N + 1)
    require len([p for p in pieces if p[1] == column]) < STARS
    # Stars are added in reading order, so that each placement is reached once.
    require len(pieces) == len(GIVEN) or pieces[-1] < [row, column]
";
const NEXT_KING: &str = "    row = oneof range(1, N + 1)
    column = oneof range(1, N + 1)
    # Kings are added in reading order, so that each placement is reached once.
    require len(pieces) == len(GIVEN) or pieces[-1] < [row, column]
";
const OWN_REGION: &str = "    # One queen in a region.
    require all([REGION[p[0] - 1][p[1] - 1] != REGION[row - 1][column - 1] for p in pieces])
";
const ROOM_IN_REGION: &str = "    # Its region is not full.
    require len([p for p in pieces if REGION[p[0] - 1][p[1] - 1] == REGION[row - 1][column - 1]]) < STARS
";
const OWN_WRAPPING_DIAGONALS: &str = "    # No two share a diagonal, and diagonals wrap round the edges.
    require all([abs(p[0] - row) not in [abs(p[1] - column), N - abs(p[1] - column)] for p in pieces])
";
const NO_KNIGHTS_MOVE: &str = "    # No two are a knight's move apart.
    require all([abs(p[0] - row) * abs(p[1] - column) != 2 for p in pieces])
";
const OWN_DIAGONALS: &str = "    # No two share a diagonal.
    require all([abs(p[0] - row) != abs(p[1] - column) for p in pieces])
";
const NOT_TOUCHING: &str = "    # No two touch.
    require all([abs(p[0] - row) > 1 or abs(p[1] - column) > 1 for p in pieces])
";

pub fn write(board: &Board, file: &str) -> String {
    let guide = format!(
        "A cell is [row, column], from 1, and the variable pieces lists the cells taken so far.
The assertion claims that there is no solution, so its counterexample ends with one.
A dead end is no fault here, which is why deadlock detection is off.

Find a solution, or pass if there is none:
  $ fizz {file}"
    );
    let (heading, size, list) = (heading::write(board, "#", &guide), board.size(), ("[", "]"));
    let (given, blocked) = (table::pairs(board.given(), list), table::pairs(&table::blocked(board), list));
    let (stars, pieces) = match board.stars() {
        1 => (String::new(), "N"),
        stars => (format!("STARS = {stars}\n"), "STARS * N"),
    };
    let regions = if board.has_regions() {
        let rows = table::region_rows(board).join("],\n    [");
        format!("# {}\nREGION = [\n    [{rows}],\n]\n", table::REGION_NOTE)
    } else {
        String::new()
    };
    let guards = guards(board);
    format!(
        "---
deadlock_detection: false
---
{heading}
N = {size}
GIVEN = [{given}]
BLOCKED = [{blocked}]
{stars}{regions}
action Init:
    pieces = GIVEN

atomic action Place:
    require len(pieces) < {pieces}
{guards}    pieces = pieces + [[row, column]]

always assertion NoSolution:
    return len(pieces) != {pieces}
"
    )
}

/// The lines that choose the next piece's cell, and those that may forbid it.
fn guards(board: &Board) -> String {
    let Geometry { per_group, diagonals, knight } = board.geometry();
    let (next, region) = match per_group {
        Some(1) => (NEXT_QUEEN, OWN_REGION),
        Some(_) => (NEXT_STAR, ROOM_IN_REGION),
        None => (NEXT_KING, ""),
    };
    let apart = match diagonals {
        Diagonals::Touching => NOT_TOUCHING,
        Diagonals::Whole => OWN_DIAGONALS,
        Diagonals::Wrapping => OWN_WRAPPING_DIAGONALS,
    };
    let (region, knight) =
        (if board.has_regions() { region } else { "" }, if knight { NO_KNIGHTS_MOVE } else { "" });
    format!("{next}    require [row, column] not in BLOCKED\n{region}{apart}{knight}")
}
