//! Reads boards from the bytes of a file, in whatever form people keep them.
//!
//! 1. `decode` turns the bytes into text.
//! 2. The text becomes `value`s: texts, lists and maps. A crate does that for each of the `formats` that has
//!    a specification. What people type, source code included, is walked line by line in `typed`.
//! 3. `find` looks for boards among the values. It asks `grid` whether one value is a board.
//! 4. Each board is a `draft` at first, which is told what the `key`s beside it say: its title, its stars,
//!    its `marks`. At the end it settles into an [`Entry`].
//!
//! A text is never taken for a board by its looks alone, but only if it is *right*: a square grid with as many
//! regions as rows, or a chessboard of marks. Looks decide only whether the rest is a title or a broken board.

mod decode;
mod draft;
mod fault;
mod find;
mod formats;
mod grid;
mod key;
mod marks;
mod typed;
mod value;

use crate::board::{Board, Cell, Rule};
use crate::error::Error;
pub(super) use formats::is_formula;

/// The largest file of boards has this many bytes: 64 MiB.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// One board of a file, or the reason why it does not read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its title in the file, else the file's name, with `:2`, `:3` for later boards.
    pub name: String,
    /// The board, or an error that names the file, the line and the cause.
    pub board: Result<Board, Error>,
    /// The solution that the file claims. Its pieces are not on `board`.
    pub claimed: Option<Vec<Cell>>,
    /// What the reader had to assume or leave out, for the user to see.
    pub notes: Vec<String>,
    /// The number of solutions that the file states.
    pub declared: Option<u64>,
    /// With [`BoardReader::marks_apart`], the pieces marked, even if they attack each other. Else empty.
    pub pieces: Vec<Cell>,
    /// With [`BoardReader::marks_apart`], the cells marked as blocked. Else empty.
    pub crosses: Vec<Cell>,
    /// Whether it was read from the pixels of a picture, so that the user should be shown the result.
    pub is_screenshot: bool,
}

/// Reads files that may state their own rule and stars.
///
/// ```
/// use queens::{BoardReader, Rule};
///
/// let mut reader = BoardReader::default();
/// let file = b"rule: classic\nsize: 8\n";
/// assert_eq!(reader.read("eight.txt", file)[0].board.as_ref().unwrap().rule(), Rule::Classic);
/// reader.rule = Some(Rule::Kings);
/// assert!(reader.read("eight.txt", file)[0].board.is_err());
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BoardReader {
    /// The rule wanted; a board that states another is bad. `None` takes the board's own, else the default.
    pub rule: Option<Rule>,
    /// The stars wanted; a board that states others is bad. `None` takes the board's own, else one.
    pub stars: Option<usize>,
    /// Leaves the boards bare, and puts a player's marks in [`Entry::pieces`] and [`Entry::crosses`].
    pub marks_apart: bool,
    /// `rule` holds even for a board that states another, which gets a note.
    overrules: bool,
}

/// Reads every board in `bytes`, which came from the file called `source`. The result is never empty.
///
/// ```
/// use queens::{Rule, read_boards};
///
/// let entries = read_boards("levels.txt", b"# first\nAABB\nAABB\nCCDD\nCCDD\n", Rule::Linkedin);
/// assert_eq!(entries[0].name, "first");
/// assert_eq!(entries[0].board.as_ref().unwrap().labels(), ["A", "B", "C", "D"]);
/// ```
pub fn read_boards(source: &str, bytes: &[u8], rule: Rule) -> Vec<Entry> {
    BoardReader { rule: Some(rule), overrules: true, ..BoardReader::default() }.read(source, bytes)
}

impl BoardReader {
    /// Reads every board in `bytes`, which came from the file called `source`. The result is never empty.
    pub fn read(&self, source: &str, bytes: &[u8]) -> Vec<Entry> {
        let bytes = super::embedded::text(bytes).unwrap_or(bytes);
        let refused = |cause| Entry::bad(source.to_owned(), format!("{source}: {cause}"));
        #[cfg(feature = "screenshots")]
        if let Some(entry) = super::screenshot::read(self, source, bytes) {
            return vec![entry.unwrap_or_else(refused)];
        }
        match decode::text(bytes).and_then(|text| find::boards(&text)) {
            Ok(drafts) => (0..).zip(drafts).map(|(index, draft)| draft.settle(self, source, index)).collect(),
            Err(cause) => vec![refused(cause)],
        }
    }
}

impl Entry {
    fn bad(name: String, message: String) -> Self {
        let (claimed, notes, declared, pieces, crosses, is_screenshot) = Default::default();
        Self {
            name,
            board: Err(Error::input(message)),
            claimed,
            notes,
            declared,
            pieces,
            crosses,
            is_screenshot,
        }
    }
}

/// Whether a grid with this first column could pass for a smaller one with row numbers.
pub(super) fn may_be_row_numbers(first_column: &[&str]) -> bool {
    first_column.len() > draft::TELLING_SIZE && grid::sheet::counts(&first_column[1..])
}
