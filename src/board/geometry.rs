//! What a rule means, as data. Code reads this, and never compares one rule with another.

use super::{Attack, Cell, Rule};

/// How far a piece attacks along its diagonals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Diagonals {
    /// Only the cells at its corners. It attacks those at its sides too.
    Touching,
    /// To the edges of the board.
    Whole,
    /// Past an edge, and in again at the opposite one.
    Wrapping,
}

/// Where pieces may stand. A method names the geometries that it serves, and refuses the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Geometry {
    /// The pieces in each row, column and region. `None` where they may stand anywhere.
    pub per_group: Option<usize>,
    pub diagonals: Diagonals,
    /// Whether a piece attacks as a knight too.
    pub knight: bool,
}

impl Geometry {
    pub const LINKEDIN: Self = Self { per_group: Some(1), diagonals: Diagonals::Touching, knight: false };
    pub const CLASSIC: Self = Self { diagonals: Diagonals::Whole, ..Self::LINKEDIN };
    pub const KINGS: Self = Self { per_group: None, ..Self::LINKEDIN };
    pub const TOROIDAL: Self = Self { diagonals: Diagonals::Wrapping, ..Self::LINKEDIN };
    pub const SUPER: Self = Self { knight: true, ..Self::CLASSIC };

    pub fn of(rule: Rule) -> Self {
        match rule {
            Rule::Linkedin => Self::LINKEDIN,
            Rule::Classic => Self::CLASSIC,
            Rule::Kings => Self::KINGS,
            Rule::Toroidal => Self::TOROIDAL,
            Rule::Super => Self::SUPER,
        }
    }

    /// Whether it is the LinkedIn rule with several pieces in each group.
    pub fn is_star_battle(self) -> bool {
        self.per_group > Some(1) && Self { per_group: Some(1), ..self } == Self::LINKEDIN
    }

    /// How pieces on two different cells of a board of `size` rows attack each other, apart from sharing a group.
    pub fn attack(self, size: usize, one: Cell, other: Cell) -> Option<Attack> {
        let (down, across) = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
        match self.diagonals {
            Diagonals::Touching if down.max(across) == 1 => Some(Attack::Touching),
            Diagonals::Whole | Diagonals::Wrapping if down == across => Some(Attack::Diagonal),
            Diagonals::Wrapping if down.checked_add(across) == Some(size) => Some(Attack::Diagonal),
            _ => (self.knight && matches!((down, across), (1, 2) | (2, 1))).then_some(Attack::Knight),
        }
    }
}
