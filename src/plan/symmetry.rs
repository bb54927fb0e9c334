//! The eight ways to turn or reflect a square, and those that leave a board as it is.

use super::Grid;
use crate::board::Cell;

/// Bit 0 reverses the columns, bit 1 reverses the rows, and then bit 2 exchanges the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(u8);

impl Turn {
    pub const MIRROR: Self = Self(1);
    pub const FLIP: Self = Self(2);
    pub const HALF_TURN: Self = Self(3);
    pub const TRANSPOSE: Self = Self(4);

    pub fn apply(self, cell: Cell, size: usize) -> Cell {
        let reverse_if = |bit: u8, index: usize| if self.0 & bit == 0 { index } else { size - 1 - index };
        let (row, column) = (reverse_if(2, cell.row), reverse_if(1, cell.column));
        if self.0 & 4 == 0 { Cell::new(row, column) } else { Cell::new(column, row) }
    }
}

/// A group of turns: bit `t` stands for turn `t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(pub u8);

impl Symmetry {
    pub const NONE: Self = Self(0b1);
    pub const MIRROR: Self = Self(0b11);
    pub const FULL: Self = Self(0xff);

    /// The turns that leave `grid` as it is, whatever its regions are called.
    pub fn of(grid: &Grid) -> Self {
        Self((1..8).filter(|&turn| grid.turned(Turn(turn)) == *grid).fold(1, |group, turn| group | 1 << turn))
    }

    pub fn has(self, turn: Turn) -> bool {
        self.0 >> turn.0 & 1 == 1
    }

    pub fn order(self) -> u32 {
        self.0.count_ones()
    }

    /// The first cell, in reading order, of those that the group maps `cell` to.
    pub fn representative(self, cell: Cell, size: usize) -> Cell {
        (0..8)
            .map(Turn)
            .filter(|&turn| self.has(turn))
            .map(|turn| turn.apply(cell, size))
            .fold(cell, Cell::min)
    }
}

/// The edge of the board at which a row-by-row search begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["top", "bottom", "left", "right"][self as usize]
    }

    /// Maps a cell of the search to the board's.
    pub fn turn(self) -> Turn {
        Turn(2 * self as u8)
    }
}
