//! A board's groups and attacks, as sets of cells.

use std::sync::Arc;

use super::cells::{CellSet, NO_CELLS, common, joined};
use crate::bits;
use crate::board::{Board, Cell, Family, Geometry, Group, MAX_SIZE};

/// Some groups of one family, such as rows 2 and 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    pub family: Family,
    pub members: u32,
}

impl Groups {
    pub fn count(self) -> usize {
        self.members.count_ones() as usize
    }

    pub fn each(self) -> impl Iterator<Item = Group> {
        bits::members(self.members).map(move |index| Group { family: self.family, index })
    }
}

impl From<Group> for Groups {
    fn from(group: Group) -> Self {
        Self { family: group.family, members: 1 << group.index }
    }
}

/// What never changes while pieces are placed.
#[derive(Clone, Debug)]
pub struct BoardMasks {
    pub size: usize,
    pub geometry: Geometry,
    /// The pieces that each group takes.
    pub per_group: usize,
    /// Regions come last, on a board that has them. Kings have no family, so nothing is deduced of them.
    pub families: &'static [Family],
    /// A board without regions has its rows for regions, which adds nothing to the rule.
    region_of: [[u8; MAX_SIZE]; MAX_SIZE],
    regions: Vec<CellSet>,
    /// For each cell, itself and those that the geometry lets a piece there attack.
    attacks: Arc<[CellSet]>,
}

impl BoardMasks {
    pub fn new(board: &Board) -> Self {
        let (size, geometry) = (board.size(), board.geometry());
        let mut region_of = [[0; MAX_SIZE]; MAX_SIZE];
        let mut regions = vec![NO_CELLS; size];
        for cell in board.cells() {
            let region = board.region(cell).unwrap_or(cell.row);
            region_of[cell.row][cell.column] = region as u8;
            regions[region][cell.row] |= 1 << cell.column;
        }
        let attacks = attacks_by_cell(board);
        Self {
            size,
            geometry,
            per_group: board.stars(),
            families: board.families(),
            region_of,
            regions,
            attacks,
        }
    }

    /// The group of each family that holds `cell`.
    #[inline]
    pub fn groups_at(&self, cell: Cell) -> [usize; 3] {
        [cell.row, cell.column, self.region(cell)]
    }

    #[inline]
    pub fn region(&self, cell: Cell) -> usize {
        self.region_of[cell.row][cell.column].into()
    }

    pub fn region_cells(&self, region: usize) -> &CellSet {
        &self.regions[region]
    }

    /// Moves `cell` to another region.
    pub fn recolour(&mut self, cell: Cell, region: usize) {
        let old = std::mem::replace(&mut self.region_of[cell.row][cell.column], region as u8);
        self.regions[usize::from(old)][cell.row] &= !(1 << cell.column);
        self.regions[region][cell.row] |= 1 << cell.column;
    }

    /// `piece`'s own cell, those that it attacks whatever their groups, and some bits off the board.
    #[inline]
    pub fn attacks(&self, piece: Cell) -> &CellSet {
        &self.attacks[piece.row * self.size + piece.column]
    }

    /// What a piece closes if it fills the groups of those families that `fills` accepts.
    #[inline]
    pub fn closed_by(&self, piece: Cell, fills: impl Fn(Family) -> bool) -> CellSet {
        let region = if fills(Family::Region) { &self.regions[self.region(piece)] } else { &NO_CELLS };
        let column = u32::from(fills(Family::Column)) << piece.column;
        let mut closed = joined(joined([column; MAX_SIZE], region), self.attacks(piece));
        if fills(Family::Row) {
            closed[piece.row] = u32::MAX;
        }
        closed
    }

    /// The cells of `set` that lie in `groups`.
    #[inline]
    pub fn within(&self, groups: impl Into<Groups>, set: &CellSet) -> CellSet {
        let Groups { family, members } = groups.into();
        let mut cells = NO_CELLS;
        match family {
            Family::Row => bits::members(members).for_each(|row| cells[row] = u32::MAX),
            Family::Column => cells.fill(members),
            Family::Region => {
                bits::members(members).for_each(|index| cells = joined(cells, &self.regions[index]))
            }
        }
        common(cells, set)
    }

    /// Every cell of the board.
    pub fn all_cells(&self) -> CellSet {
        std::array::from_fn(|row| if row < self.size { bits::first(self.size) } else { 0 })
    }

    /// Each two families, in one direction.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [Family; 2]> {
        use Family::{Column, Region, Row};
        let pairs = [[Region, Row], [Region, Column], [Row, Column]];
        pairs.into_iter().filter(|[left, _]| self.families.contains(left))
    }
}

/// An attack depends only on how many rows and columns lie between two cells, so the attacks of the corner
/// give those of every cell.
fn attacks_by_cell(board: &Board) -> Arc<[CellSet]> {
    let (size, geometry, corner) = (board.size(), board.geometry(), Cell::new(0, 0));
    let is_attacked = |&cell: &Cell| cell == corner || geometry.attack(size, corner, cell).is_some();
    let rightwards = super::set_of(board.cells().filter(is_attacked));
    let leftwards = rightwards.map(u32::reverse_bits);
    let attacks = |piece: Cell| {
        let mut attacks = NO_CELLS;
        for (row, columns) in attacks.iter_mut().enumerate().take(size) {
            let down = row.abs_diff(piece.row);
            *columns = rightwards[down] << piece.column | leftwards[down] >> (31 - piece.column);
        }
        attacks
    };
    board.cells().map(attacks).collect()
}
