//! Tells from its looks what a line is: a gap, a comment, a row of a board, or some other text.

use std::borrow::Cow;

use super::cells::{self, Cells, Separator, is_colour, number, within_quotes};
use super::facts::{self, Key};
use super::readings::{self, ONE_LINE, TELLING_SIZE};
use super::{lists, marks, sheet};

/// So many cells of a line are enough to judge it by.
const SAMPLE: usize = 64;

/// No row is longer, nor any board on one line.
pub const MAX_LINE_BYTES: usize = 1 << 15;

/// The first line, trimmed, and the text after it.
pub fn first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find('\n').map_or(text.len(), |at| at + 1));
    (line.trim_ascii(), rest)
}

/// The trimmed lines of `text`.
pub fn of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim_ascii)
}

pub fn has_content(line: &str) -> bool {
    !is_blank(line) && !is_decoration(line) && !is_comment(line)
}

/// Empty, or an empty row of a spreadsheet.
pub fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| b" \t,;".contains(&byte))
        || (line.len() > 4 && line.split([',', ';', '\t']).all(|cell| cell == "\"\""))
}

/// A border, a code fence, TOML's `[[level]]` or a hint for a spreadsheet: something that says nothing.
pub fn is_decoration(line: &str) -> bool {
    let is_stroke = |c: char| "-=+|:~*_  \"'`".contains(c) || ('─'..='╿').contains(&c);
    (line.len() >= 3 && line.chars().all(is_stroke))
        || line.starts_with("```")
        || line.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")).is_some_and(is_table_name)
        || (line.len() <= 5 && line.starts_with("sep="))
}

fn is_table_name(name: &str) -> bool {
    name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._-".contains(&byte))
}

pub fn is_comment(line: &str) -> bool {
    if line.starts_with('#') {
        return line.starts_with("# ") || !starts_with_label(&Shape::of(line));
    }
    ["//", "/*", "% ", "-- ", "<!--"].iter().any(|start| line.starts_with(start))
        || (line.starts_with("; ") && line.matches(';').count() == 1)
}

/// Whether a leading `#` is part of a row: of a colour, of a spreadsheet's `#REF!`, or of a board on one line.
fn starts_with_label(line: &Shape) -> bool {
    let is_sheet_error =
        |cell: &str| cell == "#N/A" || (cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase));
    match &line.cells[..] {
        _ if line.separator == Separator::Nothing => line.text.len() <= MAX_LINE_BYTES && line.is_board(),
        [first, second, ..] => (is_colour(first) && is_colour(second)) || is_sheet_error(first),
        _ => false,
    }
}

/// A comment that cannot be a row in which `#` or `/` is a label.
pub fn is_worded_comment(line: &str) -> bool {
    (line.starts_with("# ") || line.starts_with("// "))
        && line[2..].split(' ').any(|word| word.len() > 1 && word.is_ascii())
}

/// Whether a line has brackets that are more likely syntax than labels.
pub fn is_wrapped(line: &str) -> bool {
    line.trim_end_matches([',', ';']).ends_with([']', '}', ')'])
        && line.contains(['[', '{', '('])
        && line.contains([',', ' ', '"', '\''])
}

/// A line without the padding that a spreadsheet gives it, and without its quotes or brackets.
pub fn unwrapped(line: &str) -> &str {
    let line = line.trim_matches([' ', '\t', ',', ';']);
    let encloses = |&(open, close): &(char, char)| {
        line.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains([open, close]))
    };
    let inner =
        [('[', ']'), ('{', '}'), ('(', ')'), ('|', '|')].iter().find_map(encloses).unwrap_or(line).trim();
    within_quotes(inner).filter(|text| !text.contains(['"', '\''])).unwrap_or(inner).trim()
}

/// The cells of a row alone: without a comment after them, a list's dash, quotes or brackets.
pub fn bare(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        line[..at].ends_with([' ', '\t'])
            && (line[at..].starts_with("//")
                || (line[at..].starts_with('#')
                    && !is_colour(&line[at..])
                    && line[at + 1..].trim_start().starts_with(char::is_alphanumeric)))
    };
    let line =
        line.match_indices(['#', '/']).map(|(at, _)| at).find(is_comment).map_or(line, |at| &line[..at]);
    let is_item = |item: &&str| item.starts_with(['[', '"', '\'']) || !item.trim_end().contains(' ');
    unwrapped(line.strip_prefix("- ").filter(is_item).unwrap_or(line))
}

/// A bare line, cut by its own likeliest separator.
pub struct Shape<'a> {
    pub text: &'a str,
    separator: Separator,
    cells: Cells<'a>,
}

impl<'a> Shape<'a> {
    pub fn of(text: &'a str) -> Self {
        let separator = Separator::of(text);
        Self { text, separator, cells: separator.split(text) }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn is_marks(&self) -> bool {
        self.cells.iter().all(|cell| marks::is_drawn(cell))
    }

    /// Whether both have one separator, and widths within `slack`.
    pub fn resembles(&self, other: &Self, slack: usize) -> bool {
        self.separator == other.separator && self.width().abs_diff(other.width()) <= slack
    }

    /// Regions make runs of one label, which words and sentences seldom have.
    fn has_runs(&self) -> bool {
        self.cells.windows(2).filter(|pair| pair[0] == pair[1]).count() * 4 > self.width()
    }

    fn has_short_cells(&self) -> bool {
        self.cells.iter().all(|cell| cell.chars().nth(1).is_none() || number(cell).is_some())
    }

    /// Whether it states a size or some other fact.
    pub fn is_setting(&self) -> bool {
        facts::dimensions(self.text).is_some()
            || !matches!(facts::setting(self.text).0, Key::Other | Key::Grid | Key::Regions)
                && (self.width() < 3
                    || self.text.contains([':', '='])
                    || self.separator == Separator::Nothing)
    }

    /// Whether it is a whole board.
    pub fn is_board(&self) -> bool {
        self.text.len() >= ONE_LINE
            && readings::of_line(self.text).is_ok_and(|draft| readings::is_telling(&draft))
    }

    /// Whether it belongs to a board, good or bad, whatever stands around it.
    pub fn is_row_by_itself(&self) -> bool {
        let has_rows = |sign| {
            let parts: Vec<&str> = self.text.split(sign).take(SAMPLE).collect();
            parts.len() >= TELLING_SIZE && readings::are_rows(&parts)
        };
        let is_separated = self.width() > 2 && self.separator != Separator::Nothing;
        self.is_marks()
            || (is_separated && (self.has_runs() || sheet::is_counting(self.text)))
            || (self.text.len() >= ONE_LINE && (self.has_runs() || ['/', '|', ','].into_iter().any(has_rows)))
            || (self.width() >= ONE_LINE && self.repeats_labels())
            || self.is_board()
    }

    /// Whether it belongs to a board together with a line close by.
    pub fn is_row_near(&self, other: &Self) -> bool {
        (self.resembles(other, 1) && self.width() > 1 && self.has_runs()) || self.lists_cells_like(other)
    }

    /// Whether it belongs to a board together with the line next to it.
    pub fn is_row_beside(&self, other: &Self) -> bool {
        let is_sheet =
            matches!(self.separator, Separator::Sign(_)) && self.width() > 2 && !self.text.contains(", ");
        let has_lower_case = |line: &Self| line.text.contains(char::is_lowercase);
        let are_symbols = self.has_short_cells()
            && other.has_short_cells()
            && !other.has_runs()
            && !has_lower_case(self)
            && !has_lower_case(other);
        (self.resembles(other, 0) && self.width() > 1 && (is_sheet || are_symbols))
            || self.row_number().zip(other.row_number()).is_some_and(|(one, two)| one.abs_diff(two) == 1)
    }

    /// Whether most of its cells are labels of the lines next to it, which come nearest first.
    pub fn shares_labels(&self, above: &[Self], below: &[Self]) -> bool {
        let known = |slack: usize| {
            let is_kin = |other: &&Self| self.resembles(other, slack);
            let kin = above.iter().take_while(is_kin).chain(below.iter().take_while(is_kin));
            self.sample()
                .filter(|&cell| kin.clone().any(|other| other.sample().any(|label| label == cell)))
                .count()
        };
        let width = self.sample().count();
        width > 1 && (known(self.width()) == width || (width >= TELLING_SIZE && known(1) * 2 > width))
    }

    /// Whether it is what is left of a board on one line, like `other`, rather than a title.
    pub fn is_stump_of(&self, other: &Self) -> bool {
        self.width() >= ONE_LINE / 2
            && self.has_runs()
            && !self.text.bytes().all(|byte| byte.is_ascii_digit())
            && self.sample().all(|cell| other.cells.contains(cell))
            && other.is_board()
    }

    /// Whether it has little in common with `rows`, as a title has. A row would bring one new label at most.
    pub fn is_foreign_to(&self, rows: &[&str]) -> bool {
        let labels: Cells = rows.iter().flat_map(|row| cells::of(row)).collect();
        let foreign: Vec<_> = self.sample().filter(|cell| !labels.contains(cell)).collect();
        foreign.len() * 2 > self.width() && foreign.iter().any(|cell| *cell != foreign[0])
    }

    /// Whether it is surely a region's cells, and no row: it has a name or pairs.
    pub fn names_cells(&self) -> bool {
        lists::region(self.text).is_some_and(|region| {
            self.text.contains('(')
                || region.name.is_some_and(|name| self.text.contains(':') && cells::number(&name).is_none())
        })
    }

    /// Whether both list cells in one style, as in `red: 1 2 5` or `(0,0) (0,1)`.
    pub fn lists_cells_like(&self, other: &Self) -> bool {
        let Some(one) = lists::region(self.text) else { return false };
        lists::region(other.text).is_some_and(|two| {
            let is_single = one.numbers.len() == 1;
            one.name.is_some() == two.name.is_some()
                && (two.numbers.len() > 1)
                && (!is_single || self.text.contains([':', '=']))
        })
    }

    fn sample(&self) -> impl Iterator<Item = &Cow<'a, str>> + Clone {
        self.cells.iter().take(SAMPLE)
    }

    /// Whether it has as few different cells as a whole board would.
    fn repeats_labels(&self) -> bool {
        let is_new = |&(index, cell): &(usize, &Cow<str>)| !self.cells[..index].contains(cell);
        self.sample().enumerate().filter(is_new).count() <= self.width().isqrt() + 2
    }

    fn row_number(&self) -> Option<usize> {
        let (first, rest) = sheet::split_number(self.text)?;
        let is_row = first.contains(|c: char| c.is_ascii_digit())
            && cells::of(rest).len() > 2
            && Self::of(rest).has_short_cells();
        sheet::ordinal(first).filter(|_| is_row).map(|(_, number)| number)
    }
}
