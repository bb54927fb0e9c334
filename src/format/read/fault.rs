//! What is wrong with a board, and where in the file.

/// A line of the file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(pub u32);

impl Place {
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { place: self, cause: cause.into() }
    }

    /// The place at the end of `text`, which starts here.
    pub fn after(self, text: &[u8]) -> Self {
        Self(self.0 + text.iter().filter(|&&byte| byte == b'\n').count() as u32)
    }
}

/// An error, or the matter of a note.
#[derive(Clone, Debug)]
pub struct Fault {
    pub place: Place,
    pub cause: String,
}

pub type Reading<T> = Result<T, Fault>;

/// The user's text in backquotes, cut to fit in a message of one line.
pub fn shown(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(40).collect();
    format!("`{start}{}`", if characters.next().is_some() { "…" } else { "" })
}

/// `1 cell`, `2 cells`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
