//! The search as a FizzBee action, with an assertion whose counterexample is a solution.

use super::{heading, table};
use crate::board::{Board, Rule};

const NEXT_QUEEN: &str = "    # The next queen goes into the first empty row.
    row = [r for r in range(1, N + 1) if r not in [p[0] for p in pieces]][0]
    column = oneof range(1, N + 1)
    require all([p[1] != column for p in pieces])
";
const NEXT_KING: &str = "    row = oneof range(1, N + 1)
    column = oneof range(1, N + 1)
    # Kings are added in reading order, so that each placement is reached once.
    require len(pieces) == len(GIVEN) or pieces[-1] < [row, column]
";
const OWN_REGION: &str = "    # One queen in a region.
    require all([REGION[p[0] - 1][p[1] - 1] != REGION[row - 1][column - 1] for p in pieces])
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
    let next = if board.rule() == Rule::Kings { NEXT_KING } else { NEXT_QUEEN };
    let apart = if board.rule() == Rule::Classic { OWN_DIAGONALS } else { NOT_TOUCHING };
    let (regions, own_region) = if board.has_regions() {
        let rows = table::region_rows(board).join("],\n    [");
        (format!("# {}\nREGION = [\n    [{rows}],\n]\n", table::REGION_NOTE), OWN_REGION)
    } else {
        Default::default()
    };
    format!(
        "---
deadlock_detection: false
---
{heading}
N = {size}
GIVEN = [{given}]
BLOCKED = [{blocked}]
{regions}
action Init:
    pieces = GIVEN

atomic action Place:
    require len(pieces) < N
{next}    require [row, column] not in BLOCKED
{own_region}{apart}    pieces = pieces + [[row, column]]

always assertion NoSolution:
    return len(pieces) != N
"
    )
}
