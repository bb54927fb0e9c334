//! A board as the searches see it: bit masks, row by row.

use super::symmetry::{Edge, Turn};
use crate::bits;
use crate::board::{Board, Cell, Diagonals, Geometry, MAX_SIZE};

/// One mask for each row, and an empty one for the row past the last.
pub type RowMasks = [u32; MAX_SIZE + 1];

#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    pub size: usize,
    pub(crate) geometry: Geometry,
    pub open: RowMasks,
    /// Each cell's region, numbered by first appearance. Empty where regions add nothing to the rule.
    regions: Vec<u8>,
}

impl Grid {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let region = |row, column| board.region(Cell::new(row, column));
        let are_rows = board.cells().all(|cell| board.region(cell) == region(cell.row, 0));
        let are_columns = board.cells().all(|cell| board.region(cell) == region(0, cell.column));
        let regions = board.cells().filter_map(|cell| board.region(cell)).map(|region| region as u8);
        Self {
            size,
            geometry: board.geometry(),
            open: std::array::from_fn(|row| if row < size { board.open_columns(row) } else { 0 }),
            regions: if are_rows || are_columns { Vec::new() } else { regions.collect() },
        }
    }

    /// A grid with every cell open, and with these regions in reading order, if any.
    pub(crate) fn all_open(size: usize, geometry: Geometry, regions: Vec<u8>) -> Self {
        let open = std::array::from_fn(|row| if row < size { bits::first(size) } else { 0 });
        Self { size, geometry, open, regions }
    }

    /// Whether a queen's diagonals reach past the next row.
    pub fn has_long_diagonals(&self) -> bool {
        self.geometry.diagonals != Diagonals::Touching
    }

    /// Whether every cell is like every other, since the board can be shifted round.
    pub fn is_plain_torus(&self) -> bool {
        self.geometry.diagonals == Diagonals::Wrapping && self.is_plain()
    }

    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    /// Whether nothing but the rule limits the queens.
    pub fn is_plain(&self) -> bool {
        !self.has_regions() && self.open[..self.size].iter().all(|&open| open == bits::first(self.size))
    }

    /// The cell's region as a set of one, or the empty set without regions.
    pub fn region_bit(&self, row: usize, column: usize) -> u32 {
        self.regions.get(row * self.size + column).map_or(0, |region| 1 << region)
    }

    /// The regions that have an open cell in `row`.
    pub fn regions_in(&self, row: usize) -> u32 {
        bits::members(self.open[row]).fold(0, |regions, column| regions | self.region_bit(row, column))
    }

    /// For each row, the regions with no open cell from that row on: the rows above must have used them.
    pub fn regions_due(&self) -> RowMasks {
        let all = if self.has_regions() { bits::first(self.size) } else { 0 };
        self.due(all, |row| self.regions_in(row))
    }

    /// The same for columns.
    pub fn columns_due(&self) -> RowMasks {
        self.due(bits::first(self.size), |row| self.open[row])
    }

    fn due(&self, all: u32, present_in: impl Fn(usize) -> u32) -> RowMasks {
        let mut due = [all; MAX_SIZE + 1];
        for row in (0..self.size).rev() {
            due[row] = due[row + 1] & !present_in(row);
        }
        due
    }

    pub fn seen_from(&self, edge: Edge) -> Self {
        self.turned(edge.turn())
    }

    pub(super) fn turned(&self, turn: Turn) -> Self {
        let mut turned = Self { open: [0; MAX_SIZE + 1], regions: Vec::new(), ..*self };
        let (mut numbers, mut next_number) = ([None; MAX_SIZE], 0);
        for (row, column) in (0..self.size * self.size).map(|index| (index / self.size, index % self.size)) {
            let source = turn.apply(Cell::new(row, column), self.size);
            turned.open[row] |= (self.open[source.row] >> source.column & 1) << column;
            if let Some(&region) = self.regions.get(source.row * self.size + source.column) {
                turned.regions.push(*numbers[usize::from(region)].get_or_insert_with(|| {
                    next_number += 1;
                    next_number - 1
                }));
            }
        }
        turned
    }
}
