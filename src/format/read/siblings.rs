//! A broken board may look like nothing at all. It is known by standing among right ones of its kind.

use std::borrow::Cow;

use super::readings::{ONE_LINE, TELLING_SIZE};
use super::syntax::Value;

/// A collection has no more kinds of board than this.
const MAX_KINDS: usize = 16;

#[derive(PartialEq)]
enum Kind<'a> {
    Object(Vec<Cow<'a, str>>),
    Rows,
    Line,
}

/// The items of one list, or the members of one object.
pub struct Siblings<'a, Tag> {
    /// How many of their first keys make two objects alike.
    keys: usize,
    kinds_with_boards: Vec<Kind<'a>>,
    with_boards: usize,
    without: Vec<(Kind<'a>, Value<'a>, Tag)>,
}

impl<'a, Tag> Siblings<'a, Tag> {
    pub fn alike_in(keys: usize) -> Self {
        Self { keys, kinds_with_boards: Vec::new(), with_boards: 0, without: Vec::new() }
    }

    pub fn add(&mut self, value: Value<'a>, has_boards: bool, tag: Tag) {
        let Some(kind) = self.kind(value) else { return };
        self.with_boards += usize::from(has_boards);
        if !has_boards {
            self.without.push((kind, value, tag));
        } else if self.kinds_with_boards.len() < MAX_KINDS && !self.kinds_with_boards.contains(&kind) {
            self.kinds_with_boards.push(kind);
        }
    }

    /// Those that hold no board, but should. A long string may be anything, so it takes two boards to tell.
    pub fn broken(self) -> impl Iterator<Item = (Value<'a>, Tag)> {
        let are_most = self.with_boards > self.without.len();
        let is_broken = move |kind: &Kind| {
            self.kinds_with_boards.iter().any(|other| other == kind) && (are_most || *kind != Kind::Line)
        };
        self.without.into_iter().filter(move |(kind, ..)| is_broken(kind)).map(|(_, value, tag)| (value, tag))
    }

    fn kind(&self, value: Value<'a>) -> Option<Kind<'a>> {
        if value.is_object() {
            return Some(Kind::Object(value.members().take(self.keys).map(|(key, _)| key).collect()));
        }
        let Some(text) = value.text() else {
            let first = value.items().next().filter(|first| !first.is_object())?;
            let is_row = match first.text() {
                Some(text) => {
                    text.len() >= TELLING_SIZE && text.as_bytes().windows(2).any(|two| two[0] == two[1])
                }
                None => first.items().nth(TELLING_SIZE - 1).is_some(),
            };
            return is_row.then_some(Kind::Rows);
        };
        (text.len() >= ONE_LINE - 1 && !text.contains(' ')).then_some(Kind::Line)
    }
}
