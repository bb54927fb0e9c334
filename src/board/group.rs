//! The sets of cells that each hold the same number of pieces.

use super::{Attack, Board, Cell};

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

    /// What two pieces too many in one such group are guilty of.
    pub(crate) fn attack(self) -> Attack {
        match self {
            Self::Row => Attack::Row,
            Self::Column => Attack::Column,
            Self::Region => Attack::Region,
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
        board.cells().filter(move |&cell| self.holds(board, cell))
    }

    pub(crate) fn holds(self, board: &Board, cell: Cell) -> bool {
        match self.family {
            Family::Row => cell.row == self.index,
            Family::Column => cell.column == self.index,
            Family::Region => board.region(cell) == Some(self.index),
        }
    }

    /// How many of `pieces` stand in it.
    pub(crate) fn tally(self, board: &Board, pieces: &[Cell]) -> usize {
        pieces.iter().filter(|&&cell| self.holds(board, cell)).count()
    }

    pub(crate) fn label(self, board: &Board) -> String {
        match board.labels().get(self.index) {
            Some(label) if self.family == Family::Region => label.clone(),
            _ => self.index.saturating_add(1).to_string(),
        }
    }
}

impl Board {
    /// The rows, the columns and the regions, in that order. Kings have no groups.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        let of = |&family| (0..self.size).map(move |index| Group { family, index });
        self.families().iter().flat_map(of)
    }

    /// The groups that hold `cell`.
    pub(crate) fn groups_at(&self, cell: Cell) -> impl Iterator<Item = Group> {
        let indices = [Some(cell.row), Some(cell.column), self.region(cell)];
        self.families()
            .iter()
            .zip(indices)
            .filter_map(|(&family, index)| Some(Group { family, index: index? }))
    }

    pub(crate) fn families(&self) -> &'static [Family] {
        match (self.rule.has_groups(), self.has_regions()) {
            (false, _) => &[],
            (true, false) => &[Family::Row, Family::Column],
            (true, true) => &[Family::Row, Family::Column, Family::Region],
        }
    }
}
