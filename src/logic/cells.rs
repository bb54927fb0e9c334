//! Sets of cells, as a word for each row.

use crate::board::{Cell, MAX_SIZE};

/// For each row, a set of columns.
pub type CellSet = [u32; MAX_SIZE];

pub const NO_CELLS: CellSet = [0; MAX_SIZE];

/// The cells of a set, in reading order.
#[inline]
pub fn cells_of(set: &CellSet) -> impl Iterator<Item = Cell> {
    let (mut row, mut columns) = (0, set[0]);
    std::iter::from_fn(move || {
        while columns == 0 {
            row += 1;
            columns = if row < MAX_SIZE { set[row] } else { return None };
        }
        let column = columns.trailing_zeros() as usize;
        columns &= columns - 1;
        Some(Cell::new(row, column))
    })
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
    *set == NO_CELLS
}

#[inline]
pub fn cell_count(set: &CellSet) -> usize {
    let mut count = 0u32;
    each_row(|row| count = count.wrapping_add(set[row].count_ones()));
    count as usize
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
    each_row(|row| one[row] = combine(one[row], other[row]));
    one
}

/// A plain loop, since in a debug build an iterator makes every deduction many times slower.
#[inline(always)]
pub fn each_row(mut work: impl FnMut(usize)) {
    let mut row = 0;
    while row < MAX_SIZE {
        work(row);
        row += 1;
    }
}
