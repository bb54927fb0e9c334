//! The sets of cells that each hold exactly one queen.

use super::{Board, Cell};

/// A way to cut the board into groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// The rows, from the top.
    Row,
    /// The columns, from the left.
    Column,
    /// The regions, in the order of [`Board::labels`].
    Region,
}

impl Family {
    /// One word: `row`, `column` or `region`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Region => "region",
        }
    }
}

/// One row, column or region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    /// Which of the three it is.
    pub(crate) family: Family,
    /// Its place in the family, from 0.
    pub(crate) index: usize,
}

impl Group {
    /// What people call it on `board`: `row 3`, `region A`.
    pub fn name(self, board: &Board) -> String {
        format!("{} {}", self.family.name(), self.label(board))
    }

    /// Its cells on `board`, in reading order.
    pub fn cells(self, board: &Board) -> impl Iterator<Item = Cell> {
        board.cells().filter(move |&cell| match self.family {
            Family::Row => cell.row == self.index,
            Family::Column => cell.column == self.index,
            Family::Region => board.region(cell) == Some(self.index),
        })
    }

    pub(crate) fn label(self, board: &Board) -> String {
        match board.labels().get(self.index) {
            Some(label) if self.family == Family::Region => label.clone(),
            _ => self.index.saturating_add(1).to_string(),
        }
    }
}
