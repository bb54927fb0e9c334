//! A board on its way to a solution.

use super::cells::{CellSet, NO_CELLS, cell_count, without};
use super::{BoardMasks, Groups};
use crate::bits;
use crate::board::{Board, Cell, Family, Group, MAX_SIZE};

/// Some pieces placed, and the cells left for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partial {
    /// The cells where the next piece may go.
    pub open: CellSet,
    pub pieces: CellSet,
    /// For each family, the groups that still lack a piece.
    unfilled: [u32; 3],
    /// For each family and group, how many it lacks.
    missing: [[u8; MAX_SIZE]; 3],
}

impl Partial {
    /// The board with its given pieces placed.
    pub fn new(board: &Board, masks: &BoardMasks) -> Self {
        let mut partial = Self {
            open: board.unblocked(),
            pieces: NO_CELLS,
            unfilled: [bits::first(masks.size); 3],
            missing: [[masks.per_group as u8; MAX_SIZE]; 3],
        };
        board.given().iter().for_each(|&piece| partial.place(masks, piece));
        partial
    }

    /// Stands a piece on an open cell.
    #[inline]
    pub fn place(&mut self, masks: &BoardMasks, piece: Cell) {
        self.open = without(self.open, &self.closed_by(masks, piece));
        self.pieces[piece.row] |= 1 << piece.column;
        for (family, index) in masks.groups_at(piece).into_iter().enumerate() {
            self.missing[family][index] -= 1;
            self.unfilled[family] &= !(u32::from(self.missing[family][index] == 0) << index);
        }
    }

    /// The cells that a piece on this one would close: its own, those that it attacks, and those of the
    /// groups that it fills. One open cell closes another just if that one closes it.
    #[inline]
    pub fn closed_by(&self, masks: &BoardMasks, piece: Cell) -> CellSet {
        let groups = masks.groups_at(piece);
        masks.closed_by(piece, |family| self.missing[family as usize][groups[family as usize]] == 1)
    }

    pub fn rule_out(&mut self, cell: Cell) {
        self.open[cell.row] &= !(1 << cell.column);
    }

    /// The pieces that `groups` lack in all.
    #[inline]
    pub fn missing(&self, groups: impl Into<Groups>) -> usize {
        groups.into().each().map(|group| usize::from(self.missing[group.family as usize][group.index])).sum()
    }

    pub fn unfilled(&self, family: Family) -> Groups {
        Groups { family, members: self.unfilled[family as usize] }
    }

    pub fn unfilled_groups(&self, families: &[Family]) -> impl Iterator<Item = Group> {
        families.iter().flat_map(|&family| self.unfilled(family).each())
    }

    pub fn pieces_left(&self) -> usize {
        self.missing(self.unfilled(Family::Row))
    }

    pub fn is_solved(&self) -> bool {
        self.unfilled[Family::Row as usize] == 0
    }

    /// How many open cells lie in `groups`.
    pub fn open_in(&self, masks: &BoardMasks, groups: impl Into<Groups>) -> usize {
        cell_count(&masks.within(groups, &self.open))
    }
}
