//! The tree that every form is turned into.

use std::borrow::Cow;
use std::rc::Rc;

use super::fault::{Place, Reading};
use super::key::Key;

pub const MAX_DEPTH: usize = 32;

/// One tree holds no more values than this, which take a gigabyte. The largest file of JSON has about as many.
pub const MAX_VALUES: usize = 32_000_000;

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub place: Place,
    pub kind: Kind<'a>,
}

#[derive(Clone, Debug)]
pub enum Kind<'a> {
    /// Any scalar as it is written, so that `0001` stays four labels. A null is empty.
    Text(Cow<'a, str>),
    List(Rc<[Value<'a>]>),
    Map(Rc<[Member<'a>]>),
}

pub type Member<'a> = (Cow<'a, str>, Value<'a>);

impl Place {
    pub fn text<'a>(self, text: impl Into<Cow<'a, str>>) -> Value<'a> {
        Value { place: self, kind: Kind::Text(text.into()) }
    }

    pub fn list<'a>(self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        Value { place: self, kind: Kind::List(items.into_iter().collect()) }
    }

    pub fn map<'a>(self, members: impl IntoIterator<Item = Member<'a>>) -> Value<'a> {
        Value { place: self, kind: Kind::Map(members.into_iter().collect()) }
    }

    /// The depth within a list or a map that starts here at `depth`.
    pub fn deeper(self, depth: usize) -> Reading<usize> {
        let too_deep = || self.fault(format!("values may nest at most {MAX_DEPTH} levels deep"));
        (depth < MAX_DEPTH).then_some(depth + 1).ok_or_else(too_deep)
    }

    /// Refuses a tree that has grown to `count` values here, if that is too many.
    pub fn require_room(self, count: usize) -> Reading<()> {
        let too_many = || self.fault(format!("one document may hold at most {MAX_VALUES} values; split it"));
        (count <= MAX_VALUES).then_some(()).ok_or_else(too_many)
    }
}

impl<'a> Value<'a> {
    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text.trim()) } else { None }
    }

    pub fn number(&self) -> Option<usize> {
        number(self.text()?)
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// Empty unless it is a map.
    pub fn members(&self) -> &[Member<'a>] {
        if let Kind::Map(members) = &self.kind { members } else { &[] }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    /// What a map only wraps, as in `{"colors": […]}` or `<row n="1">AAAB</row>`; else the value itself.
    pub fn content(&self) -> &Self {
        let mut inner =
            self.members().iter().take(16).filter(|(key, value)| value.text().is_none() || key.is_empty());
        match (inner.next(), inner.next()) {
            (Some((key, only)), None) if Key::of(key) == Key::Other => only.content(),
            _ => self,
        }
    }
}

/// The value of a run of digits. Anything too large for a board is as good as the largest number.
pub fn number(text: &str) -> Option<usize> {
    let digits = text.strip_suffix(".0").unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse::<u32>().unwrap_or(u32::MAX) as usize)
}

/// Gathers the values that have one key into a list, where a format repeats keys in place of having lists.
pub fn gathered<'a>(mut members: Vec<Member<'a>>) -> impl Iterator<Item = Member<'a>> {
    members.sort_by(|one, other| one.0.cmp(&other.0));
    let gather = |same: &[Member<'a>]| match same {
        [only] => only.clone(),
        _ => (same[0].0.clone(), same[0].1.place.list(same.iter().map(|(_, value)| value.clone()))),
    };
    let mut members: Vec<Member> = members.chunk_by(|one, other| one.0 == other.0).map(gather).collect();
    members.sort_by_key(|(_, value)| value.place.0);
    members.into_iter()
}
