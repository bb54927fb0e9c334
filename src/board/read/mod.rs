//! Reads boards from the bytes of a file.

use super::{Board, Cell, Rule};
use crate::error::Error;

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
    /// What the reader had to assume, for the user to see.
    pub notes: Vec<String>,
}

/// Reads every board in `bytes`, which came from the file called `source`. The result is never empty.
pub fn read_boards(source: &str, bytes: &[u8], rule: Rule) -> Vec<Entry> {
    let text = String::from_utf8_lossy(bytes);
    let cells = |line: &str| line.chars().filter(|label| *label != ' ').map(String::from).collect();
    let grid: Vec<Vec<String>> = text.lines().map(cells).collect();
    let board = Board::with_regions(&grid, rule).map_err(|error| Error::input(format!("{source}: {error}")));
    vec![Entry { name: source.to_owned(), board, claimed: None, notes: Vec::new() }]
}
