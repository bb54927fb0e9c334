//! What a rule means, as data. Code reads this, and never compares one rule with another.

use super::{Attack, Cell, Rule};

/// How far a piece attacks along its diagonals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Diagonals {
    /// Only the cells at its corners.
    Touching,
    /// To the edges of the board.
    Whole,
}

/// Where pieces may stand. A method names the geometries that it serves, and refuses the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Geometry {
    /// The pieces in each row, column and region. `None` where they may stand anywhere.
    pub per_group: Option<usize>,
    pub diagonals: Diagonals,
}

impl Geometry {
    pub const LINKEDIN: Self = Self { per_group: Some(1), diagonals: Diagonals::Touching };
    pub const CLASSIC: Self = Self { per_group: Some(1), diagonals: Diagonals::Whole };
    pub const KINGS: Self = Self { per_group: None, diagonals: Diagonals::Touching };

    pub fn of(rule: Rule) -> Self {
        match rule {
            Rule::Linkedin => Self::LINKEDIN,
            Rule::Classic => Self::CLASSIC,
            Rule::Kings => Self::KINGS,
        }
    }

    /// How pieces on two different cells attack each other, apart from sharing a group.
    pub fn attack(self, one: Cell, other: Cell) -> Option<Attack> {
        let (down, across) = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
        match self.diagonals {
            Diagonals::Touching => (down.max(across) == 1).then_some(Attack::Touching),
            Diagonals::Whole => (down == across).then_some(Attack::Diagonal),
        }
    }
}
