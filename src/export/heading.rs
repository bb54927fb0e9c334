//! The comment that heads every model. Users' text enters a model here and nowhere else.
//!
//! It never starts a line, since model counters read a comment's first word as a command: `c p show`, `c ind`.

use super::{constraint, table};
use crate::board::{Board, Cell, Diagonals, Geometry};

/// What some tool acts on even inside a comment: the comment marks of C and TLA+, the rules and
/// options of PlusCal and FizzBee, C's trigraphs, Apalache's annotations, and the headers of DIMACS and of a QUBO.
const ACTIVE: [&str; 10] = ["/*", "*/", "(*", "*)", "--", "??", "@type", "p cnf", "vartype", "constant="];
const LONGEST_QUOTE: usize = 80;

/// The problem and then `guide`, with `prefix` before each line.
pub fn write(board: &Board, prefix: &str, guide: &str) -> String {
    let text = format!("{}\n{guide}", problem(board));
    text.lines().map(|line| format!("{prefix} {line}").trim_end().to_owned() + "\n").collect()
}

/// A file's name as one word of a command in a comment, or `FILE` if it cannot safely be one.
pub fn shell_word(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-+ ".contains(letter);
    match name {
        _ if name.is_empty() || !name.chars().all(is_plain) || harmless(name) != name => "FILE".to_owned(),
        _ if name.starts_with('-') || name.contains(' ') => format!("'./{name}'"),
        _ => name.to_owned(),
    }
}

fn problem(board: &Board) -> String {
    let (size, pieces, piece, rule) = (board.size(), board.pieces(), board.piece(), rule(board));
    let title = board.title().map_or_else(String::new, |title| quoted(title) + "\n");
    let plural = if pieces == 1 { "" } else { "s" };
    let mut text =
        format!("{title}Place {pieces} {piece}{plural} on a board of {size} by {size} cells.\n{rule}\n");
    if board.has_regions() {
        text += &regions(board);
    }
    for (what, cells) in [("Given", board.given()), ("Blocked", &table::blocked(board))] {
        if !cells.is_empty() {
            let list = table::wrapped(cells.iter().map(Cell::to_string), "", "  ");
            text += &format!("{what}, as row,column from 1: {list}\n");
        }
    }
    text
}

fn rule(board: &Board) -> String {
    let Geometry { per_group, diagonals, knight } = board.geometry();
    let groups = if board.has_regions() { "row, column and region" } else { "row and column" };
    let subject = match per_group {
        Some(_) => format!("{} in each {groups}; no two", constraint::quota(board)),
        None => "No two kings".to_owned(),
    };
    let attack = match diagonals {
        Diagonals::Touching => "touch, even at a corner",
        Diagonals::Whole => "share a diagonal",
        Diagonals::Wrapping => "share a diagonal, and diagonals wrap round the edges",
    };
    format!("{subject} {attack}{}.", if knight { " or are a knight's move apart" } else { "" })
}

fn regions(board: &Board) -> String {
    let marks = board.region_marks();
    let rows = table::rows(board, " ", |cell| board.region(cell).map_or("", |region| &marks[region]));
    let mut text = format!("The regions:\n  | {} |\n", rows.join(" |\n  | "));
    if !board.has_short_labels() {
        let keys =
            marks.iter().zip(board.labels()).map(|(mark, label)| format!("{mark} is {}", quoted(label)));
        text += &format!("where {}\n", table::wrapped(keys, ",", "  "));
    }
    text
}

/// The closing quote also keeps a backslash from joining the next line to this one.
fn quoted(text: &str) -> String {
    let mut letters = text.chars();
    let start: String = letters.by_ref().take(LONGEST_QUOTE).collect();
    format!("\"{}{}\"", harmless(&start), if letters.next().is_some() { "..." } else { "" })
}

/// The text on one line, with a space put into whatever a tool would act on.
fn harmless(text: &str) -> String {
    let mut text = text.replace(|letter: char| letter.is_control() || letter.is_whitespace(), " ");
    // Java reads `\u000a` as a line's end, and so may a parser made with its tools.
    for active in ACTIVE.into_iter().chain(["\\u"]) {
        while let Some(start) = text.find(active) {
            text.insert(start + 1, ' ');
        }
    }
    text
}
