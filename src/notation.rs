//! What the command line and the page write alike. It is part of the binary, not of the library.

use queens::solve::{Hint, Step, Verdict};
use queens::{Board, Cell, Conflict, Count, Distinct, Obstruction, Report, Shard};
use serde_json::{Value, json};

/// The cell's number, from 1, left to right and then down.
pub fn number(board: &Board, cell: Cell) -> usize {
    cell.row * board.size() + cell.column + 1
}

pub fn numbers(board: &Board, cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|&cell| number(board, cell)).collect()
}

/// One object with the keys of all these, in order.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let keys = |object| if let Value::Object(keys) = object { Some(keys) } else { None };
    objects.into_iter().filter_map(keys).flatten().collect()
}

/// A sum of solutions. Only the whole count of a board goes by the name `count`.
pub fn sum_keys(sum: &Count, is_complete: bool, is_part: bool) -> Value {
    let key = match (is_complete, is_part) {
        (false, _) => "at_least",
        (true, true) => "subtotal",
        (true, false) => "count",
    };
    json!({ key: sum.to_string(), "complete": is_complete })
}

/// What a count found, and how. `shard` is the one that was asked for.
pub fn count_keys(report: &Report, shard: Option<Shard>) -> Value {
    let is_part = shard.is_some() || report.whole_count().is_none();
    let sum = sum_keys(&report.at_least, report.count.is_some(), is_part);
    let shard = shard.map(|shard| json!({ "shard": shard.to_string() }));
    joined(shard.into_iter().chain([sum, json!({ "method": report.method.name() })]))
}

/// Marks a count up to rotation and reflection. The symmetric solutions are known once it is finished.
pub fn distinct_keys(distinct: Option<&Distinct>) -> Value {
    let symmetric = distinct.map(
        |it| json!({ "half_turn": it.half_turn.to_string(), "quarter_turn": it.quarter_turn.to_string() }),
    );
    joined([json!({ "distinct": true })].into_iter().chain(symmetric))
}

/// Counts are written as text, since they pass what JavaScript's numbers hold.
pub fn decimals(counts: &[Count]) -> Value {
    counts.iter().map(Count::to_string).collect()
}

/// A board that could not be read or counted.
pub fn failure_keys(name: &str, message: &str) -> Value {
    json!({ "name": name, "error": message })
}

pub fn hint_keys(hint: &Hint) -> Value {
    let board = &hint.position;
    json!({
        "technique": hint.technique.name(),
        "text": hint.text,
        "place": numbers(board, &hint.place),
        "rule_out": numbers(board, &hint.rule_out),
        "cells": numbers(board, &hint.reason),
        "groups": hint.groups.iter().map(|group| group.name(board)).collect::<Value>(),
    })
}

pub fn mistake_keys(board: &Board, text: &str, cells: &[Cell]) -> Value {
    json!({ "technique": "mistake", "text": text, "place": [], "rule_out": [], "cells": numbers(board, cells) })
}

pub const SOLVED: &str = "The board is solved.";

/// Stands in for a hint where no step is left.
pub fn solved_keys() -> Value {
    json!({ "technique": "solved", "text": SOLVED, "place": [], "rule_out": [] })
}

pub fn verdict_word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::None(_) => "none",
        Verdict::Unique(_) => "unique",
        Verdict::Several(_) => "several",
        Verdict::Unknown(_) => "unknown",
    }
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
