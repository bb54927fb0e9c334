//! What several commands say alike.

use queens::{Board, Rule};
use serde_json::{Value, json};

use super::console::Console;
use super::problem::{Problem, ProblemArgs};
use crate::notation::joined;

/// The line that names the rule, the method and the device, unless no board is good.
pub fn announce(console: &Console, args: &ProblemArgs, problems: &[Problem], method: &str) {
    if let Some(rule) = rule(args, problems) {
        console.note(format_args!("{rule}, method {method}, device cpu"));
    }
}

/// Names the rule, with a hint where it may not be the one meant. Nothing if no board is good.
pub fn rule(args: &ProblemArgs, problems: &[Problem]) -> Option<String> {
    let boards = || problems.iter().filter_map(|problem| problem.board.as_ref().ok());
    let is_guess =
        args.rule.is_none() && boards().any(|board| board.is_empty() && board.rule() == Rule::default());
    Some(named_rule(boards().next()?, is_guess))
}

/// `is_guess` tells that the rule was left to default on an empty board.
pub fn named_rule(board: &Board, is_guess: bool) -> String {
    match (board.rule(), board.stars()) {
        (rule, 1) if is_guess => format!("rule {rule} (--rule classic gives chess queens)"),
        (rule, 1) => format!("rule {rule}"),
        (rule, stars) => format!("rule {rule} with {stars} stars"),
    }
}

/// A JSON object with the keys that name a board, then those of `rest`.
pub fn object(name: &str, board: &Board, rest: Value) -> Value {
    let stars = if board.stars() > 1 { json!({ "stars": board.stars() }) } else { json!({}) };
    joined([json!({ "name": name, "size": board.size(), "rule": board.rule().name() }), stars, rest])
}

/// `1 conflict`, `2 conflicts`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
