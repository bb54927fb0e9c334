//! Cuts a line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::board::MAX_SIZE;
use crate::format::read::value::number;

/// A line is cut no further than this: a whole board on one line, and a little to show that it is too long.
pub const MAX_CELLS: usize = (MAX_SIZE + 2) * (MAX_SIZE + 2);

/// No row is longer, nor any board on one line.
pub const MAX_LINE_BYTES: usize = 1 << 15;

pub type Cells<'a> = Vec<Cow<'a, str>>;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// A tab, a semicolon, a pipe or a comma. Cells may be empty, or hold spaces.
    Sign(char),
    Spaces,
    /// Each character as a person sees it is a cell.
    Nothing,
}

impl Separator {
    /// Those that `line` holds outside quotes, the likeliest first.
    pub fn all_in(line: &str) -> impl Iterator<Item = Self> + use<> {
        const SIGNS: [u8; 5] = *b"\t;|, ";
        let (mut seen, mut is_quoted) = ([false; SIGNS.len()], false);
        for byte in line.bytes().filter(|byte| !byte.is_ascii_alphanumeric()) {
            is_quoted ^= byte == b'"';
            if let Some(index) = SIGNS.iter().position(|&sign| sign == byte) {
                seen[index] |= !is_quoted;
            }
        }
        seen[4] |= seen[0];
        let separator = |sign| if sign == b' ' { Self::Spaces } else { Self::Sign(char::from(sign)) };
        SIGNS.into_iter().zip(seen).filter(|&(_, seen)| seen).map(move |(sign, _)| separator(sign))
    }

    /// The likeliest one for `line`.
    pub fn of(line: &str) -> Self {
        Self::all_in(line).next().unwrap_or(Self::Nothing)
    }

    /// The cells, without quotes and padding, and without the empty ones that stand at either end.
    pub fn split(self, line: &str) -> Cells<'_> {
        let mut cells = Vec::with_capacity(line.len().min(MAX_SIZE));
        match self {
            Self::Nothing if line.is_ascii() => {
                cells.extend((0..line.len().min(MAX_CELLS)).map(|at| Cow::from(&line[at..=at])));
            }
            Self::Nothing => cells.extend(line.graphemes(true).take(MAX_CELLS).map(Cow::from)),
            Self::Spaces => self.split_into(line.trim_ascii(), &mut cells),
            Self::Sign(sign) => {
                self.split_into(line.trim_matches([sign, ' ']), &mut cells);
                cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
                cells.drain(..cells.iter().take_while(|cell| cell.is_empty()).count());
            }
        }
        cells
    }

    fn split_into<'a>(self, mut rest: &'a str, cells: &mut Cells<'a>) {
        while !rest.is_empty() && cells.len() < MAX_CELLS {
            let enclosed = self.enclosed_length(rest).unwrap_or(0);
            let end = rest.bytes().skip(enclosed).position(|byte| self.is(byte));
            let (cell, after) = rest.split_at(end.map_or(rest.len(), |end| enclosed + end));
            cells.push(unquoted(cell.trim_ascii_end()));
            rest = match self {
                Self::Sign('\t') => after.get(1..).unwrap_or("").trim_start_matches(' '),
                _ => after.get(1..).unwrap_or("").trim_ascii_start(),
            };
        }
    }

    /// The length of a leading `"quoted label"`, within which nothing separates.
    fn enclosed_length(self, rest: &str) -> Option<usize> {
        let quote = rest.bytes().next().filter(|quote| matches!(quote, b'"' | b'\''))?;
        let inner = rest.bytes().skip(1).position(|byte| byte == quote)?;
        // In `" A "` the quotes are labels themselves.
        (self != Self::Spaces || !rest[1..].starts_with(' ')).then_some(inner + 2)
    }

    fn is(self, byte: u8) -> bool {
        match self {
            Self::Sign(sign) => char::from(byte) == sign,
            _ => byte == b' ' || byte == b'\t',
        }
    }
}

/// The cells of a line, by its own likeliest separator.
pub fn of(line: &str) -> Cells<'_> {
    Separator::of(line).split(line)
}

/// What stands between the quotes, if there is one at each end of `text`.
pub fn within_quotes(text: &str) -> Option<&str> {
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let pairs =
        [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'"), ("`", "`"), ("‘", "’"), ("“", "”")];
    pairs.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// Text without its quotes, the padding within them and its escapes.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    match within_quotes(text).map(str::trim) {
        Some(inner) if inner.contains('\\') => unescaped(inner).into(),
        inner => inner.unwrap_or(text).into(),
    }
}

/// Resolves the escapes that JSON, JavaScript and Python share, and `\u{…}`. Others stay as they are.
fn unescaped(mut text: &str) -> String {
    let mut units: Vec<u16> = Vec::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (code, length) = escaped_code(escape).unwrap_or(('\\'.into(), 0));
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            // JSON writes an emoji as two halves.
            None => units.push(code as u16),
        }
        text = &escape[length..];
    }
    units.extend(text.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// The code that the text after a backslash stands for, and the bytes that say so.
fn escaped_code(escape: &str) -> Option<(u32, usize)> {
    let hex = |digits: std::ops::Range<usize>| u32::from_str_radix(escape.get(digits)?, 16).ok();
    match escape.as_bytes() {
        [b'u', b'{', digits @ ..] => {
            let end = 2 + digits.iter().take(7).position(|&byte| byte == b'}')?;
            Some((hex(2..end)?, end + 1))
        }
        [b'u', ..] => Some((hex(1..5)?, 5)),
        [b'x', ..] => Some((hex(1..3)?, 3)),
        [b'\n', ..] => Some(('\n'.into(), 1)),
        [b'U', ..] => Some((hex(1..9)?, 9)),
        [b'n', ..] => Some(('\n'.into(), 1)),
        [b'r', ..] => Some(('\r'.into(), 1)),
        [b't', ..] => Some(('\t'.into(), 1)),
        [sign @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some(((*sign).into(), 1)),
        _ => None,
    }
}

/// The numbers of a text that holds nothing else but separators and brackets.
pub fn numbers(list: &str) -> Option<Vec<usize>> {
    let words = list.split(|c| " \t\n,;|()[]{}".contains(c)).filter(|word| !word.is_empty());
    words.take(2 * MAX_CELLS).map(number).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

/// `#BBA3E2`, or that at the start of something longer.
pub fn is_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').map(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count());
    digits.is_some_and(|digits| {
        matches!(digits, 3 | 6 | 8) && !text[1 + digits..].starts_with(char::is_alphanumeric)
    })
}
