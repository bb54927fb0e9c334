//! Decides whether a line opens a value in brackets, and reads the values that start on it.

use super::allowance::{Allowance, ONE_ATTEMPT};
use super::draft::Draft;
use super::facts::Key;
use super::fault::Place;
use super::marks::{Marking, Role};
use super::syntax::{Tree, Value};
use super::{MAX_BOARDS, nested, readings, values};
use crate::board::MAX_SIZE;

/// What the values that start on one line hold.
pub struct Bracketed<'a> {
    pub boards: Vec<Draft>,
    /// The one value as marks, if it may be that; with its role, if its name says so.
    pub marking: Option<(Option<Role>, Place, Marking)>,
    /// A reading too small or too bad to trust, for a file that holds nothing else.
    pub doubtful: Option<Draft>,
    /// The text after the last closing bracket.
    pub rest: &'a str,
}

/// Reads from `line`, with which `text` starts. `None` if its brackets only wrap a row, a title or a remark.
pub fn read<'a>(line: &'a str, text: &'a str) -> Option<Bracketed<'a>> {
    let (name, start) = opening(line)?;
    let key = name.map(Key::of);
    let is_expected = matches!(key, None | Some(Key::Regions | Key::Grid));
    // A line of JSON Lines that is cut short must not swallow those after it.
    let is_own_line = line.len() > 2
        && text[line.len()..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix('\n')
            .is_some_and(|next| line.starts_with('{') && next.starts_with('{'));
    let mut rest = if is_own_line { &line[start..] } else { &text[start..] };
    let mut found = Bracketed { boards: Vec::new(), marking: None, doubtful: None, rest };
    let mut allowance = Allowance::default();
    for count in 0.. {
        let tree = match Tree::parse(rest) {
            Ok(tree) => tree,
            Err((fault, unread)) => {
                found.boards.push(Err(fault).into());
                rest = &unread[unread.find("\n\n").unwrap_or(unread.len())..];
                break;
            }
        };
        if count == 0 && start + tree.length() <= line.len() && is_only_wrapping(tree.root(), key) {
            return None;
        }
        found.take(tree.root(), key, is_expected, &mut allowance);
        allowance.spend(tree.length().min(ONE_ATTEMPT));
        if let Err(cause) = allowance.check() {
            (found.boards, found.marking) = (vec![Err(Place::of(line).fault(cause)).into()], None);
            rest = &rest[rest.len()..];
            break;
        }
        rest = rest[tree.length()..].trim_start_matches([' ', '\t', ',', ';']);
        if !rest.starts_with(['[', '{']) || found.boards.len() > MAX_BOARDS {
            break;
        }
    }
    found.rest = if is_own_line { &text[line.len()..] } else { rest };
    Some(found)
}

impl Bracketed<'_> {
    fn take(&mut self, value: Value, key: Option<Key>, is_expected: bool, allowance: &mut Allowance) {
        if let Some(Key::Marks(role)) = key {
            self.marking = Some((Some(role), value.place(), values::marking(value)));
            return self.doubtful = Some(values::board(value).into());
        }
        let boards = nested::boards(value, is_expected, allowance);
        match boards.as_slice() {
            [] => self.doubtful = Some(values::board(value).into()),
            [only] if only.size().is_none() => {
                self.marking = Some((None, value.place(), values::marking(value)))
            }
            _ => self.marking = None,
        }
        if self.boards.is_empty() { self.boards = boards } else { self.boards.extend(boards) }
    }
}

/// The name that a line assigns to, and where the value's first bracket stands.
fn opening(line: &str) -> Option<(Option<&str>, usize)> {
    let first = line.find(['[', '{', '('])?;
    let assignment = line
        .find('=')
        .filter(|&at| !line[..at].contains(['{', '"', '\'', '(']))
        .or_else(|| line[..first].find(':'));
    let from = assignment.map_or(0, |at| at + 1);
    let opens = |&(at, bracket): &(usize, &str)| {
        let (before, after) = (&line[..from + at], line[from + at + 1..].trim_start());
        match bracket {
            "(" => {
                !before.ends_with(char::is_alphanumeric)
                    && (after.is_empty() || after.starts_with(['(', '[', '"', '\'']))
            }
            "[" => !after.starts_with(']') || before.trim().is_empty() && after.len() == 1,
            _ => true,
        }
    };
    let start = from + line[from..].match_indices(['[', '{', '(']).find(opens)?.0;
    let Some(assignment) = assignment else {
        let (before, after) = (line[..start].trim(), line[start + 1..].trim());
        let is_value = before.is_empty() || after.is_empty() || after.starts_with(['[', '{', '"', '\'']);
        return is_value.then_some(((!before.is_empty()).then_some(before), start));
    };
    let declared = line[..assignment].split(':').next().unwrap_or("");
    let name = declared
        .split([' ', '.'])
        .map(|word| word.split('[').next().unwrap_or(word))
        .rfind(|word| !word.is_empty());
    Some((name, start))
}

/// Whether a value on one line is less than a board: a row, a title, or the cells of one region.
fn is_only_wrapping(value: Value, key: Option<Key>) -> bool {
    if value.is_object() || matches!(key, Some(Key::Regions | Key::Grid | Key::Marks(_))) {
        return false;
    }
    if value.items().any(Value::has_brackets) {
        return value.items().all(|item| values::pair(item).is_some()) && value.items().count() != 2;
    }
    let words: Vec<_> = value.items().take(MAX_SIZE + 1).filter_map(Value::text).collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let are_rows = readings::are_rows(&words) && value.source().contains(['"', '\'']);
    !are_rows
        && words.len() <= MAX_SIZE
        && words.iter().all(|word| word.len() < 16 || readings::of_line(word).is_err())
}
