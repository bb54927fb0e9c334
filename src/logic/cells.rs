//! Sets of cells, as a word for each row.

use crate::bits;
use crate::board::{Cell, MAX_SIZE};

/// For each row, a set of columns.
pub type CellSet = [u32; MAX_SIZE];

pub const NO_CELLS: CellSet = [0; MAX_SIZE];

/// The cells of a set, in reading order.
#[inline]
pub fn cells_of(set: &CellSet) -> impl Iterator<Item = Cell> {
    let cells = |(row, &columns)| bits::members(columns).map(move |column| Cell::new(row, column));
    set.iter().enumerate().flat_map(cells)
}

pub fn set_of(cells: impl IntoIterator<Item = Cell>) -> CellSet {
    let mut set = NO_CELLS;
    cells.into_iter().for_each(|cell| set[cell.row] |= 1 << cell.column);
    set
}

#[inline]
pub fn has_cell(set: &CellSet, cell: Cell) -> bool {
    set[cell.row] >> cell.column & 1 == 1
}

#[inline]
pub fn is_empty(set: &CellSet) -> bool {
    set.iter().fold(0, |any, columns| any | columns) == 0
}

#[inline]
pub fn cell_count(set: &CellSet) -> usize {
    set.iter().map(|columns| columns.count_ones()).sum::<u32>() as usize
}

/// The cells that are in both sets.
#[inline]
pub fn common(one: CellSet, other: &CellSet) -> CellSet {
    by_rows(one, other, |one, other| one & other)
}

/// The cells that are in either set.
#[inline]
pub fn joined(one: CellSet, other: &CellSet) -> CellSet {
    by_rows(one, other, |one, other| one | other)
}

/// The cells of `one` that are not in `other`.
#[inline]
pub fn without(one: CellSet, other: &CellSet) -> CellSet {
    by_rows(one, other, |one, other| one & !other)
}

#[inline]
fn by_rows(mut one: CellSet, other: &CellSet, combine: impl Fn(u32, u32) -> u32) -> CellSet {
    for row in 0..MAX_SIZE {
        one[row] = combine(one[row], other[row]);
    }
    one
}
