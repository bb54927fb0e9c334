//! What the command line and the page write alike. It is part of the binary, not of the library.

use queens::solve::Step;
use queens::{Board, Cell, Conflict, Obstruction};
use serde_json::{Value, json};

/// The cell's number, from 1, left to right and then down.
pub fn number(board: &Board, cell: Cell) -> usize {
    cell.row * board.size() + cell.column + 1
}

pub fn numbers(board: &Board, cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|&cell| number(board, cell)).collect()
}

pub fn why_none(obstruction: Option<&Obstruction>) -> String {
    obstruction.map_or_else(|| "every branch of the search is a dead end".to_owned(), ToString::to_string)
}

pub fn conflict_keys(board: &Board, conflict: &Conflict) -> Value {
    json!({ "cells": numbers(board, &conflict.cells), "attack": conflict.attack.name() })
}

pub fn event_keys(board: &Board, event: &Step) -> Value {
    let number = |cell: &Cell| number(board, *cell);
    match event {
        Step::Focused { group, open, .. } => {
            json!({ "event": "fill", "group": group.name(board), "open": open })
        }
        Step::Blocked(cell) => json!({ "event": "reject", "cell": number(cell), "reason": "blocked" }),
        Step::Attacked { cell, by, attack, .. } => {
            json!({ "event": "reject", "cell": number(cell), "reason": attack.name(), "by": number(by) })
        }
        Step::Placed(cell) => json!({ "event": "place", "cell": number(cell) }),
        Step::DeadEnd(reason) => json!({ "event": "dead-end", "reason": reason.to_string() }),
        Step::SteppedBack(cell) => json!({ "event": "back", "cell": number(cell) }),
        Step::Solved(_) => json!({ "event": "solved" }),
        _ => json!({ "event": "other" }),
    }
}
