//! The header row and the row numbers that a spreadsheet or a printout puts around a grid.

use super::cells::{self, Separator};
use crate::format::read::typed::Line;
use crate::format::read::value::number;

/// A grid without its margins.
pub struct Body<'a> {
    pub lines: Vec<Line<'a>>,
    /// What was taken off, for notes and errors.
    pub margins: &'static str,
}

/// The ways in which `lines` may be a grid within margins, those that take off the most first.
pub fn bodies<'a>(lines: &[Line<'a>]) -> Vec<Body<'a>> {
    let mut bodies = Vec::new();
    if let Some(rest) = headless(lines) {
        bodies.extend(
            unnumbered(rest, true).map(|lines| Body { lines, margins: "a header row and row numbers" }),
        );
        bodies.push(Body { lines: rest.to_vec(), margins: "a header row" });
    }
    bodies.extend(unnumbered(lines, false).map(|lines| Body { lines, margins: "row numbers" }));
    bodies
}

/// The lines without their header. A drawn chessboard has it below its numbered rows, or on both sides.
fn headless<'a, 'b>(lines: &'b [Line<'a>]) -> Option<&'b [Line<'a>]> {
    let rest = match lines {
        [first, rest @ .., last] if first.text == last.text && is_header(first.text, rest) => rest,
        [first, rest @ ..] if is_header(first.text, rest) => rest,
        [rest @ .., last] if is_counting(last.text) && unnumbered(rest, false).is_some() => rest,
        _ => &[],
    };
    (rest.len() > 1).then_some(rest)
}

/// Whether the line numbers or letters the columns, perhaps after a corner cell.
pub fn is_counting(line: &str) -> bool {
    let separator = Separator::of(line);
    if separator == Separator::Nothing {
        return false;
    }
    let cells = separator.split(line);
    let cells: Vec<&str> = cells.iter().map(AsRef::as_ref).collect();
    cells.len() >= 2 && (rises(&cells) || (cells.len() > 2 && rises(&cells[1..])))
}

/// A line that counts the columns, or gives them names that are nowhere in the grid.
fn is_header(line: &str, rest: &[Line]) -> bool {
    let separator = Separator::of(line);
    if separator == Separator::Nothing {
        return false;
    }
    let names = separator.split(line);
    let are_names = || {
        let is_new = |(index, name)| !names[..index].contains(name);
        matches!(separator, Separator::Sign(_))
            && names.len() > 2
            && names.iter().enumerate().all(is_new)
            && names.iter().all(|name| name.contains(char::is_alphabetic))
            && rest.iter().flat_map(|row| cells::of(row.text)).all(|cell| !names.contains(&cell))
    };
    (rest.len()..=rest.len() + 1).contains(&names.len())
        && !line.starts_with("# ")
        && (is_counting(line) || are_names())
}

/// The lines without their first cells, if those count the rows. Under a header they may be letters.
fn unnumbered<'a>(lines: &[Line<'a>], has_header: bool) -> Option<Vec<Line<'a>>> {
    let split =
        |&line: &Line<'a>| split_number(line.text).map(|(number, text)| (number, Line { text, ..line }));
    let (numbers, rows): (Vec<&str>, Vec<Line>) = lines.iter().map(split).collect::<Option<_>>()?;
    let are_letters = numbers.iter().all(|number| !number.contains(|c: char| c.is_ascii_digit()));
    (numbers.len() >= 2 && counts(&numbers) && (has_header || !are_letters)).then_some(rows)
}

/// A line's row number and the rest: `3,A,B`, `Row 3: A B`, `| 3 | A | B |`.
fn split_number(line: &str) -> Option<(&str, &str)> {
    const GAP: [char; 6] = [' ', '\t', ',', ';', '|', ':'];
    let line = line.trim_start_matches(GAP);
    let word = ["row ", "Row ", "\"row ", "\"Row "]
        .iter()
        .find(|word| line.starts_with(*word))
        .map_or(0, |word| word.len());
    let (first, rest) = line.split_at(word + line[word..].find(GAP)?);
    let first = first.trim_matches(['"', '\'']).trim_end_matches(['.', ')']);
    ordinal(first).map(|_| (first, rest.trim_start_matches(GAP)))
}

/// Whether the cells count up from the start, or down to it as on a chessboard.
pub fn counts(cells: &[&str]) -> bool {
    rises(cells) || rises(&cells.iter().rev().copied().collect::<Vec<_>>())
}

fn rises(cells: &[&str]) -> bool {
    let Some((word, first)) = cells.first().and_then(|cell| ordinal(cell)) else { return false };
    first <= 1 && cells.iter().zip(first..).all(|(cell, expected)| ordinal(cell) == Some((word, expected)))
}

/// The place in a series that `3`, `col3` or `C` stands for, after the name of the series.
fn ordinal(cell: &str) -> Option<(&str, usize)> {
    let letter = |byte: &u8| usize::from(byte.to_ascii_lowercase() - b'a') + 1;
    match cell.as_bytes() {
        [only] if only.is_ascii_alphabetic() => Some(("letters", letter(only))),
        [b'A', second @ b'A'..=b'Z'] => Some(("letters", 26 + letter(second))),
        _ if cell.starts_with(|c: char| c.is_ascii_digit()) => Some(("", number(cell)?)),
        _ => {
            let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((word, number(&cell[word.len()..])?))
        }
    }
}
