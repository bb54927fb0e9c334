//! Parses the literals of Python, JavaScript, C, Rust, MiniZinc and their kin. Commas are optional.

use std::borrow::Cow;

use crate::format::read::fault::{Fault, Place};
use crate::format::read::grid::cells::{is_colour, unquoted};
use crate::format::read::grid::records;
use crate::format::read::key::Key;
use crate::format::read::value::{Kind, MAX_VALUES, Value};

/// No list is longer: twice the most boards.
const MAX_ITEMS: usize = 1_000_000;

/// The brackets and strings up to the end of a statement.
pub struct Literals<'a> {
    pub values: Vec<Value<'a>>,
    /// A word follows the last of them, as in `[0] * n`.
    pub has_tail: bool,
    pub rest: &'a str,
}

pub struct Failure<'a> {
    /// `None` where the brackets hold statements of a program.
    pub fault: Option<Fault>,
    pub rest: &'a str,
}

/// Parses up to the first line break or semicolon outside all brackets.
pub fn parse(text: &str, place: Place, is_code: bool) -> Result<Literals<'_>, Failure<'_>> {
    let mut parser = Parser { rest: text, place, is_code, count: 0 };
    match parser.sequence("", 0) {
        Ok(mut all) => {
            let has_tail = all
                .values
                .get(all.words)
                .is_some_and(|word| !matches!(word.text(), Some("as" | "satisfies")));
            all.values.truncate(all.words);
            Ok(Literals { values: all.values, has_tail, rest: parser.rest })
        }
        Err(fault) => Err(Failure { fault, rest: parser.rest }),
    }
}

type Parsed<T> = Result<T, Option<Fault>>;

struct Parser<'a> {
    rest: &'a str,
    place: Place,
    is_code: bool,
    count: usize,
}

/// What stands within one pair of brackets.
#[derive(Default)]
struct Sequence<'a> {
    values: Vec<Value<'a>>,
    /// Each key with the index of its value.
    keys: Vec<(usize, Cow<'a, str>)>,
    /// Where the rows of a matrix such as `[1 2; 3 4]` end.
    row_ends: Vec<usize>,
    /// From these indices on, the values would only name a type if a bracket came next, or a brace:
    /// `vec!`, `new int[,]`.
    words: usize,
    types: usize,
}

impl<'a> Sequence<'a> {
    fn push(&mut self, value: Value<'a>, may_be_type: bool) {
        self.values.push(value);
        self.words = self.values.len();
        self.types = if may_be_type { self.types } else { self.words };
    }

    fn end_item(&mut self) {
        (self.words, self.types) = (self.values.len(), self.values.len());
    }

    fn into_value(mut self, opening: &str, is_call: bool, place: Place) -> Value<'a> {
        // `array([…], dtype=int)` is what it holds.
        let are_options = self.keys.iter().all(|(index, key)| *index > 0 && Key::of(key) == Key::Other);
        if is_call && opening == "(" && are_options && self.values.len() == self.keys.len() + 1 {
            return self.values.swap_remove(0);
        }
        if !self.keys.is_empty() {
            let mut keys = self.keys.into_iter().peekable();
            let key = |index| {
                std::iter::from_fn(|| keys.next_if(|key| key.0 <= index))
                    .last()
                    .map_or("".into(), |key| key.1)
            };
            return place.map((0..).map(key).zip(self.values));
        }
        let ends: Vec<usize> = [0].into_iter().chain(self.row_ends).chain([self.values.len()]).collect();
        let rows: Vec<_> = ends
            .windows(2)
            .filter_map(|ends| self.values.get(ends[0]..ends[1]))
            .filter(|row| !row.is_empty())
            .collect();
        match rows.len() > 1 && rows.len() < self.values.len() {
            true => place.list(rows.into_iter().map(|row| row[0].place.list(row.iter().cloned()))),
            false => place.list(self.values),
        }
    }
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.place = self.place.after(taken.as_bytes());
        taken
    }

    fn fault(&self, cause: impl Into<String>) -> Option<Fault> {
        Some(self.place.fault(cause))
    }

    /// Parses what follows the bracket `opening`, which is empty outside all brackets, and its partner.
    fn sequence(&mut self, opening: &str, depth: usize) -> Parsed<Sequence<'a>> {
        let (mut all, start, is_matrix) =
            (Sequence::default(), self.place, opening == "[" && self.rest.starts_with('|'));
        let closing =
            ["[]", "{}", "()"].iter().find(|pair| pair[..1] == *opening).map_or("", |pair| &pair[1..]);
        loop {
            let rest = self.rest;
            let line = || rest.find('\n').unwrap_or(rest.len());
            let skipped = match rest.as_bytes() {
                [] | [b'\n' | b';' | b']' | b'}' | b')', ..] if depth == 0 => return Ok(all),
                [] => {
                    return Err(Some(
                        start.fault(format!("this `{opening}` has no `{closing}`; is the file cut short?")),
                    ));
                }
                [b']' | b'}' | b')', ..] if rest.starts_with(closing) => {
                    self.take(1);
                    return Ok(all);
                }
                [b']' | b'}' | b')', ..] => {
                    return Err(self.fault(format!("expected `{closing}`, found `{}`", &rest[..1])));
                }
                [b' ' | b'\t' | b'\n', ..] => 1,
                [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |at| at + 2),
                [b'/', b'/', ..] => line(),
                [b'#', ..] if !is_colour(rest) => line(),
                [b'%', ..] if is_matrix || all.row_ends.last() == Some(&all.values.len()) => line(),
                [b'.', b'.', b'.', b'\n', ..]
                    if opening == "[" && all.values.len() == all.row_ends.last().copied().unwrap_or(0) =>
                {
                    3
                }
                [b';', ..] if self.is_code && opening != "[" => return Err(None),
                [sign @ (b',' | b';' | b'|'), ..] if *sign != b'|' || is_matrix => {
                    all.row_ends.extend((*sign != b',' && opening == "[").then_some(all.values.len()));
                    all.end_item();
                    1
                }
                [b':' | b'=', after @ ..] => {
                    if let Some(Value { kind: Kind::Text(key), .. }) =
                        all.values.pop_if(|last| last.text().is_some())
                    {
                        all.keys.push((all.values.len(), key));
                    } else if let Some([row, column]) =
                        all.values.last().and_then(records::pair).filter(|_| opening == "{")
                    {
                        // `{(0, 1): "red"}`
                        all.values.pop();
                        all.keys.push((all.values.len(), format!("{row},{column}").into()));
                    }
                    all.end_item();
                    1 + usize::from(after.starts_with(b">"))
                }
                _ => self.term(&mut all, is_matrix, depth).map(|()| 0)?,
            };
            self.take(skipped);
        }
    }

    /// Parses a word, a string or a pair of brackets.
    fn term(&mut self, all: &mut Sequence<'a>, is_matrix: bool, depth: usize) -> Parsed<()> {
        self.count += 1;
        self.place.require_room(self.count.max(all.values.len() * (MAX_VALUES / MAX_ITEMS)))?;
        let (place, is_end) =
            (self.place, |c: char| " \t\n,;:=[]{}()\"“".contains(c) || (is_matrix && c == '|'));
        let is_string = |rest: &str| rest.starts_with(['"', '\'', '`', '“']);
        let word = self.take(if is_string(self.rest) {
            0
        } else {
            self.rest.find(is_end).unwrap_or(self.rest.len())
        });
        if self.rest.starts_with(['[', '{', '(']) {
            let opening = self.take(1);
            all.values.truncate(if opening == "{" { all.types } else { all.words });
            let inner = self.sequence(opening, place.deeper(depth)?)?;
            let value = inner.into_value(opening, !word.is_empty(), place);
            let is_keyless = |(key, value): &&(Cow<str>, Value)| {
                key.is_empty() && value.text().is_none_or(|text| Key::of(text) != Key::Other)
            };
            if let Some((_, value)) =
                value.members().iter().find(is_keyless).filter(|_| opening == "{" && !self.is_code)
            {
                return Err(Some(value.place.fault("expected a key and a `:` here")));
            }
            // What follows a value, as `.split()` does, is no other value.
            if !word.starts_with('.') {
                let may_be_type = opening == "[" && value.items().len() < 2;
                all.push(value, may_be_type);
            }
        } else if is_string(self.rest) {
            let text = self.string()?;
            all.values.truncate(if depth == 0 { all.words } else { usize::MAX });
            all.push(place.text(text), false);
        } else if word.starts_with(|c: char| c.is_ascii_digit()) && depth > 0 {
            // A range, as in `array2d(1..8, 1..8, […])`, is no value.
            if !word.contains("..") {
                all.push(place.text(word), false);
            }
        } else {
            let is_null = matches!(word, "null" | "None" | "undefined" | "nan" | "NaN");
            all.values.push(place.text(if is_null { "" } else { word }));
        }
        Ok(())
    }

    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let quotes = [
            ("\"\"\"", "\"\"\""),
            ("'''", "'''"),
            ("`", "`"),
            ("\"\n", "\""),
            ("\"\\\n", "\""),
            ("\"", "\""),
            ("'", "'"),
            ("“", "”"),
        ];
        let (text, index) =
            (self.rest, quotes.iter().position(|(open, _)| self.rest.starts_with(open)).unwrap_or(0));
        let ((open, close), may_break) = (quotes[index], index < 5);
        let mut at = open.len();
        while let Some(&byte) = text.as_bytes().get(at).filter(|&&byte| byte != b'\n' || may_break) {
            if text.as_bytes()[at..].starts_with(close.as_bytes()) {
                return Ok(unquoted(self.take(at + close.len())));
            }
            at += 1 + usize::from(byte == b'\\');
        }
        self.rest = text.get(at..).unwrap_or("");
        Err(self.fault("a string here has no closing quote").filter(|_| !self.is_code))
    }
}
