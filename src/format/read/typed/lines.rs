//! Tells from its looks alone what a line is: a gap, a border, a comment, an assignment or source code.

use crate::format::read::fault::Place;
use crate::format::read::grid::cells::{self, Separator, is_colour, within_quotes};
use crate::format::read::grid::{self, ONE_LINE};
use crate::format::read::key::Key;
use crate::format::read::marks;
use crate::format::read::value::number;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub place: Place,
    pub text: &'a str,
}

/// The trimmed lines that are still to be read. A copy of it looks ahead.
#[derive(Clone)]
pub struct Lines<'a> {
    pub rest: &'a str,
    pub place: Place,
    /// The lines of a string all have its place, since its line breaks may be escapes.
    pub is_string: bool,
}

impl<'a> Lines<'a> {
    /// Goes on at `rest`, which is the end of what is left.
    pub fn skip_to(&mut self, rest: &'a str) {
        if !self.is_string {
            self.place = self.place.after(&self.rest.as_bytes()[..self.rest.len() - rest.len()]);
        }
        self.rest = rest;
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (text, rest) =
            self.rest.split_once('\n').or((!self.rest.is_empty()).then_some((self.rest, "")))?;
        let line = Line { place: self.place, text: text.trim_ascii() };
        (self.rest, self.place) = (rest, Place(self.place.0 + u32::from(!self.is_string)));
        Some(line)
    }
}

/// Empty, or an empty row of a spreadsheet.
pub fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| b" \t,;".contains(&byte))
        || (line.len() > 4 && line.split([',', ';', '\t']).all(|cell| cell == "\"\""))
}

/// A border, a code fence or a hint for a spreadsheet: something that says nothing.
pub fn is_decoration(line: &str) -> bool {
    let is_stroke = |c: char| "-=+|:~*_  \"'`".contains(c) || ('─'..='╿').contains(&c);
    (line.len() >= 3 && line.chars().all(is_stroke))
        || line.starts_with("```")
        || (line.len() <= 5 && line.starts_with("sep="))
}

pub fn is_comment(line: &str) -> bool {
    if line.starts_with('#') {
        return line.starts_with("# ") || !(constant(line).is_some() || starts_with_label(line));
    }
    ["//", "/*", "% ", "%%", "%YAML", "-- ", "--[[", "<!--"].iter().any(|start| line.starts_with(start))
        || (line.starts_with('%') && (line.contains(" = ") || line.contains('(') && line.ends_with('.')))
        || (line.starts_with("; ") && line.matches(';').count() == 1)
}

/// The name and the value of C's `#define N 8` or an answer-set program's `#const n=8.`
pub fn constant(line: &str) -> Option<(&str, &str)> {
    let defined = || line.strip_prefix("#define ")?.trim().split_once([' ', '\t']);
    let (name, value) = defined().or_else(|| line.strip_prefix("#const ")?.split_once('='))?;
    Some((name.trim(), value.split('.').next()?.trim()))
}

/// Whether a leading `#` is part of a row: of a colour, of a spreadsheet's `#REF!`, or of a board on one line.
fn starts_with_label(line: &str) -> bool {
    let is_sheet_error =
        |cell: &str| cell == "#N/A" || (cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase));
    match &cells::of(line)[..] {
        _ if Separator::of(line) == Separator::Nothing => is_board(line),
        [first, second, ..] => (is_colour(first) && is_colour(second)) || is_sheet_error(first),
        _ => false,
    }
}

/// A comment that cannot be a row in which `#` or `/` is a label.
pub fn is_worded_comment(line: &str) -> bool {
    (line.starts_with("# ") || line.starts_with("// "))
        && line[2..].split(' ').any(|word| word.len() > 1 && word.is_ascii())
}

/// Whether it is a whole board that cannot be one by chance.
pub fn is_board(text: &str) -> bool {
    (text.len() >= ONE_LINE || text.get(3..4) == Some("W"))
        && grid::of_line(Line { place: Place(0), text }).is_ok_and(|draft| draft.is_telling())
}

/// Whether it can hardly be anything but a line of a program.
pub fn is_code(line: &str) -> bool {
    const KEYWORDS: &str = "class const def export fn fun func function let namespace private pub public static struct use using val var void";
    let first = line.split(' ').next().unwrap_or("");
    (KEYWORDS.split(' ').any(|word| word == first)
        && (line.contains(['=', '{', ';'])
            || line.ends_with("):")
            || (first == "class" && line.ends_with(':') && line.matches(' ').count() == 1)))
        || (matches!(first, "import" | "package" | "#include" | "namespace") && line.contains(' '))
        || (first == "module" && line.ends_with(" where"))
        || (first == "from" && line.contains(" import "))
        || ["print(", "console.", "#!/", "<?php", "if __name__"].iter().any(|start| line.starts_with(start))
}

/// Whether it is `size 8` or `stars 2`, which states a fact without a sign.
pub fn is_stated(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(name, value)| {
        name.len() > 3 && matches!(Key::of(name), Key::Size | Key::Stars) && number(value).is_some()
    })
}

/// Whether the brace that ends it opens statements, and no value.
pub fn opens_block(line: &str) -> bool {
    const KEYWORDS: &str =
        "class do else enum fn for func function if impl interface loop match mod namespace object try while";
    let Some(before) = line.strip_suffix('{').map(str::trim_end) else { return false };
    before.ends_with([')', '>']) && !before.contains("new ")
        || before.split(' ').take(4).any(|word| KEYWORDS.split(' ').any(|own| own == word))
}

/// What stands before and after the `=` or `:` of an assignment.
pub fn assignment(line: &str) -> Option<(&str, &str)> {
    // In `let rows: Grid = …` the colon tells a type; in `name: a = b` it assigns.
    let is_declared =
        |name: &str| name.split_once(':').is_none_or(|(before, _)| Key::of(before) != Key::Title);
    let equals = line
        .split_once('=')
        .filter(|(name, _)| !name.contains(['{', '"', '\'', '(', '?']) && is_declared(name));
    let colon = || line.split_once(':').filter(|(name, _)| !name.contains(['[', '{', '(']));
    equals.or_else(colon).map(|(name, value)| (name.trim(), value.trim_start()))
}

/// The variable in a declaration such as `const int grid[6][6]` or `let self.board: Rows`.
pub fn variable(declaration: &str) -> &str {
    let words = declaration.split(':').next().unwrap_or("").split([' ', '.']);
    words
        .map(|word| word.split('[').next().unwrap_or(word))
        .rfind(|word| word.contains(char::is_alphanumeric))
        .unwrap_or("")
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
        let (before, after) = line.split_at(at);
        let is_worded = after.starts_with('#')
            && !is_colour(after)
            && after[1..].trim_start().starts_with(char::is_alphanumeric);
        before.ends_with([' ', '\t']) && (after.starts_with("//") || is_worded)
    };
    let line =
        line.match_indices(['#', '/']).map(|(at, _)| at).find(is_comment).map_or(line, |at| &line[..at]);
    // A drawing of boxes may have its ranks beside it.
    let boxes = line.trim_matches(|c: char| c == ' ' || c.is_ascii_digit());
    if boxes.starts_with("| ")
        && boxes.ends_with(" |")
        && boxes.split('|').all(|cell| marks::drawn(cell.trim()).is_some())
    {
        return boxes;
    }
    let is_item = |item: &&str| item.starts_with(['[', '"', '\'']) || !item.trim_end().contains(' ');
    unwrapped(line.strip_prefix("- ").filter(is_item).unwrap_or(line))
}
