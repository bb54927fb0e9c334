//! Lays out lists and tables so that a model stays readable.

use crate::board::{Board, Cell};

/// Leaves room for what stands before a list on its first line.
const LIST_WIDTH: usize = 64;

/// What `region_rows` holds, as a comment for the table.
pub const REGION_NOTE: &str = "Each cell's region, numbered in the order of first appearance.";

/// A line for each row of the board, with the cells' entries aligned.
pub fn rows<Entry: ToString>(board: &Board, separator: &str, entry: impl Fn(Cell) -> Entry) -> Vec<String> {
    let entries: Vec<String> = board.cells().map(|cell| entry(cell).to_string()).collect();
    let width = entries.iter().map(String::len).max().unwrap_or(0);
    let aligned: Vec<String> = entries.iter().map(|entry| format!("{entry:>width$}")).collect();
    aligned.chunks(board.size()).map(|row| row.join(separator)).collect()
}

/// The rows of region numbers, from 1, separated by commas.
pub fn region_rows(board: &Board) -> Vec<String> {
    rows(board, ", ", |cell| board.region(cell).map_or(0, |region| region + 1))
}

/// The items with `separator` and a space between them, on as many lines as they need.
pub fn wrapped(items: impl IntoIterator<Item = String>, separator: &str, indent: &str) -> String {
    let (mut text, mut used) = (String::new(), 0);
    for item in items {
        if used > 0 && used + item.len() > LIST_WIDTH {
            text += &format!("{separator}\n{indent}");
            used = 0;
        } else if used > 0 {
            text += &format!("{separator} ");
        }
        text += &item;
        used += item.len() + separator.len() + 1;
    }
    text
}

/// Cells as pairs of row and column, from 1, each between `open` and `close`.
pub fn pairs(cells: &[Cell], (open, close): (&str, &str)) -> String {
    let pair = |cell: &Cell| format!("{open}{}, {}{close}", cell.row + 1, cell.column + 1);
    wrapped(cells.iter().map(pair), ",", "    ")
}

/// The blocked cells, in reading order.
pub fn blocked(board: &Board) -> Vec<Cell> {
    board.cells().filter(|&cell| board.is_blocked(cell)).collect()
}
