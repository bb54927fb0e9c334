//! Spends a board's symmetry: splits the count into narrower boards, each standing for several.

use crate::bits;
use crate::board::Cell;
use crate::plan::grid::RowMasks;
use crate::plan::symmetry::Turn;
use crate::plan::{Grid, Symmetry};

/// The board with fewer open cells. The count is the weighted sum of the cases' counts.
#[derive(Clone, Copy)]
pub struct Case {
    pub open: RowMasks,
    pub weight: u32,
}

/// The part of the grid's symmetry that a row-by-row search can use.
pub fn usable_symmetry(grid: &Grid) -> Symmetry {
    match Symmetry::of(grid) {
        Symmetry::FULL if grid.has_long_diagonals() && grid.size >= 4 => Symmetry::FULL,
        symmetry if symmetry.has(Turn::MIRROR) => Symmetry::MIRROR,
        _ => Symmetry::NONE,
    }
}

pub fn cases(grid: &Grid, symmetry: Symmetry) -> Vec<Case> {
    let (whole, size) = (Case { open: grid.open, weight: 1 }, grid.size);
    match symmetry {
        Symmetry::FULL if grid.is_plain_torus() => torus_cases(whole, grid),
        Symmetry::FULL => {
            (1..size.div_ceil(2)).flat_map(|column| border_cases(whole, grid, column)).collect()
        }
        Symmetry::MIRROR => {
            let centre = bits::first(size.div_ceil(2)) & !bits::first(size / 2);
            vec![whole.only(0, bits::first(size / 2)).weighing(2), whole.only(0, centre)]
        }
        _ => vec![whole],
    }
}

/// Shift a solution round until its top queen is in the corner. Then mirror it in that queen's column, if that
/// brings the second row's queen into the left half.
fn torus_cases(whole: Case, grid: &Grid) -> Vec<Case> {
    let (case, size) = (whole.with(Cell::new(0, 0), grid), grid.size);
    let (left_half, centre) = (bits::first(size.div_ceil(2)), u32::from(size % 2 == 0) << (size / 2));
    vec![case.only(1, left_half).weighing(2 * size as u32), case.only(1, centre).weighing(size as u32)]
}

/// Each edge holds one queen. Turn a solution so that the one furthest from a corner is on the top edge, in
/// `column` of the left half. The other three then lie as near to a corner or nearer, which closes the middle
/// of both side columns: under half the nodes that the mirror alone leaves.
///
/// Another edge's queen can be just as far only on the top queen's quarter turns; on its reflections it would
/// be attacked. So those three cells decide how many of the eight turns give the same picture.
fn border_cases(whole: Case, grid: &Grid, column: usize) -> Vec<Case> {
    let (last, far) = (grid.size - 1, grid.size - 1 - column);
    let mut case = whole.with(Cell::new(0, column), grid);
    if column == far {
        // The centre of an odd edge attacks the other three, and is its own mirror image.
        return vec![case.only(1, bits::first(column)).weighing(8)];
    }
    for middle in column + 1..far {
        case = case.without(&[Cell::new(middle, 0), Cell::new(middle, last), Cell::new(last, middle)]);
    }
    let [right, bottom, left] = [Cell::new(column, last), Cell::new(last, far), Cell::new(far, 0)];
    vec![
        case.without(&[right, bottom, left]).weighing(8),
        case.with(right, grid).without(&[left]).weighing(8),
        case.with(bottom, grid).without(&[right, left]).weighing(4),
        case.with(right, grid).with(bottom, grid).with(left, grid).weighing(2),
    ]
}

impl Case {
    fn weighing(self, weight: u32) -> Self {
        Self { weight, ..self }
    }

    fn only(mut self, row: usize, columns: u32) -> Self {
        self.open[row] &= columns;
        self
    }

    fn without(self, cells: &[Cell]) -> Self {
        cells.iter().fold(self, |case, cell| case.only(cell.row, !(1 << cell.column)))
    }

    /// With a queen on `queen`.
    fn with(self, queen: Cell, grid: &Grid) -> Self {
        let cells = (0..grid.size.pow(2)).map(|index| Cell::new(index / grid.size, index % grid.size));
        let is_attacked = |&cell: &Cell| {
            let is_in_line = cell.row == queen.row || cell.column == queen.column;
            cell != queen && (is_in_line || grid.geometry.attack(grid.size, queen, cell).is_some())
        };
        self.without(&cells.filter(is_attacked).collect::<Vec<_>>())
    }
}
