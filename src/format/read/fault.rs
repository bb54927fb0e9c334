//! What is wrong with a board, and where in the text.

/// A spot in the decoded text: the address of a slice of it. Lines are counted only for the spots reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(usize);

impl Place {
    pub fn of(slice: &str) -> Self {
        Self(slice.as_ptr().addr())
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { place: self, cause: cause.into() }
    }
}

/// An error, or the matter of a note.
#[derive(Clone, Debug)]
pub struct Fault {
    pub place: Place,
    pub cause: String,
}

pub type Reading<T> = Result<T, Fault>;

/// Finds the lines of places. It counts from the last one asked for, since they come nearly in order.
pub struct LineNumbers<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineNumbers<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn at(&mut self, place: Place) -> usize {
        let offset = place.0.saturating_sub(Place::of(self.text).0).min(self.text.len());
        let between = &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)];
        let lines = between.iter().filter(|&&byte| byte == b'\n').count();
        self.line = if offset < self.offset { self.line - lines } else { self.line + lines };
        self.offset = offset;
        self.line
    }
}

/// The user's text, cut to fit in a message of one line.
pub fn shown(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(40).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

/// `1 cell`, `2 cells`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
