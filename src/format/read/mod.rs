//! Reads boards from the bytes of a file, in whatever form people keep them.
//!
//! 1. Decode the bytes: `decode`. YAML and tables of boards become brackets: `records`.
//! 2. Split the text into boards: `split` walks the `lines`, and gathers each `block` of rows with its
//!    `preface` of `facts` into a `collection`. `brackets` go through `syntax`, `nested` and `siblings`.
//!    An `allowance` bounds the work.
//! 3. Find the cells: the `readings` of lines and of `values`, from `cells`, a `sheet`, `lists` or `marks`.
//! 4. Validate: `grid` and `draft`, which tell a `fault`.
//!
//! A form is never guessed from its looks alone: a reading counts only if it gives a square grid with as
//! many regions as rows. Looks decide whether the other lines are a title, a remark or a broken board.

mod allowance;
mod block;
mod brackets;
mod cells;
mod collection;
mod decode;
mod draft;
mod facts;
mod fault;
mod grid;
mod lines;
mod lists;
mod marks;
mod nested;
mod preface;
mod readings;
mod records;
mod sheet;
mod siblings;
mod split;
mod syntax;
mod values;

use crate::board::{Board, Cell, Rule};
use crate::error::Error;
use draft::Draft;
use fault::{LineNumbers, shown};

/// The largest file of boards has this many bytes: 64 MiB.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// A board takes far more memory than the few bytes that can ask for one.
const MAX_BOARDS: usize = 500_000;

/// One board of a file, or the reason why it does not read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its title in the file, else the file's name, with `:2`, `:3` for later boards.
    pub name: String,
    /// The board, or an error that names the file, the line and the cause.
    pub board: Result<Board, Error>,
    /// The solution that the file claims: N or more marked pieces, which are not on `board`.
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
        let refused = |cause: &str| {
            let board = Err(Error::input(format!("{source}: {cause}")));
            vec![Entry {
                name: source.to_owned(),
                board,
                claimed: None,
                notes: Vec::new(),
                declared: None,
                pieces: Vec::new(),
                crosses: Vec::new(),
                is_screenshot: false,
            }]
        };
        let bytes = super::embedded::text(bytes).unwrap_or(bytes);
        #[cfg(feature = "screenshots")]
        if let Some(entry) = super::screenshot::read(self, source, bytes) {
            return vec![entry.unwrap_or_else(|cause| refused(&cause).remove(0))];
        }
        let text = match decode::text(bytes) {
            Ok(text) => records::in_brackets(&text).map_or(text, Into::into),
            Err(cause) => return refused(&cause),
        };
        let drafts = match split::boards(&text) {
            Ok(drafts) => drafts,
            Err(cause) => return refused(&cause),
        };
        let mut lines = LineNumbers::new(&text);
        drafts
            .into_iter()
            .enumerate()
            .map(|(index, draft)| entry(source, index, draft, self, &mut lines))
            .collect()
    }
}

fn entry(
    source: &str,
    index: usize,
    mut draft: Draft,
    reader: &BoardReader,
    lines: &mut LineNumbers,
) -> Entry {
    draft.settle(reader);
    let board = draft.board.map_err(|fault| {
        let title = draft.title.as_ref().map(|title| format!(" ({})", shown(title))).unwrap_or_default();
        Error::input(format!("{source}, line {}{title}: {}", lines.at(fault.place), fault.cause))
    });
    let name = draft.title.unwrap_or_else(|| match index {
        0 => source.to_owned(),
        _ => format!("{source}:{}", index + 1),
    });
    let notes = draft
        .notes
        .iter()
        .map(|note| format!("{source}, line {}: {}", lines.at(note.place), note.cause))
        .collect();
    Entry {
        name,
        claimed: draft.claimed.filter(|_| board.is_ok()),
        board,
        notes,
        declared: draft.declared,
        pieces: draft.given,
        crosses: draft.blocked,
        is_screenshot: false,
    }
}

/// Whether a grid with this first column could pass for a smaller one with row numbers.
pub(super) fn may_be_row_numbers(first_column: &[&str]) -> bool {
    first_column.len() > readings::TELLING_SIZE && sheet::counts(&first_column[1..])
}

/// Whether a spreadsheet would run this cell, or it looks like one that is guarded by a `'` against that.
pub(super) fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@'])
}
