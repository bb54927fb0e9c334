//! Row sets that plainly have no solution.

use super::{RowSet, RowSets};
use crate::bits;
use crate::plan::Grid;

/// What the rows of each colour must offer. White comes first in each pair.
///
/// Measured from the centre, a queen at (x, y) is on the diagonals x + y and x − y, and the squares of those add
/// up to 2x² + 2y². Many queens need outer diagonals, and so need outer rows and columns.
pub struct RowDemands {
    size: usize,
    /// The rows in which the colour has no open square.
    closed: [RowSet; 2],
    /// By the number of queens, the least sum of `spread` over their rows.
    least_spread: [Vec<usize>; 2],
}

impl RowDemands {
    pub fn new(grid: &Grid) -> Self {
        const EVEN_COLUMNS: u32 = 0x5555_5555;
        let size = grid.size;
        let closed_rows = |parity: usize, columns: u32| {
            let is_closed = |row: &usize| grid.open[*row] & columns == 0;
            (parity..size).step_by(2).filter(is_closed).map(|row| 1 << (row / 2)).sum()
        };
        let closed = [EVEN_COLUMNS, !EVEN_COLUMNS]
            .map(|columns| RowSet { odd: closed_rows(1, !columns), even: closed_rows(0, columns) });
        let least_spread =
            [true, false].map(|white| (0..=size).map(|queens| least_spread(size, white, queens)).collect());
        Self { size, closed, least_spread }
    }

    pub fn admits(&self, white: RowSet) -> bool {
        let size = self.size;
        let black = RowSet {
            odd: white.odd ^ bits::first(size / 2),
            even: white.even ^ bits::first(size.div_ceil(2)),
        };
        [white, black].into_iter().enumerate().all(|(colour, RowSet { odd, even })| {
            let rows =
                bits::members(odd).map(|row| 2 * row + 1).chain(bits::members(even).map(|row| 2 * row));
            let needed = self.least_spread[colour][(odd.count_ones() + even.count_ones()) as usize];
            odd & self.closed[colour].odd | even & self.closed[colour].even == 0
                && rows.map(|row| spread(row, size)).sum::<usize>() >= needed
        })
    }
}

impl RowSets {
    /// No colour of any term has more rows.
    pub fn most_rows(&self) -> usize {
        let fits = |&queens: &usize| {
            self.room.least_spread.iter().any(|least| least[queens] <= widest_spread(self.size, queens))
        };
        (1..=self.size).rev().find(fits).unwrap_or(1)
    }
}

/// The square of twice a line's distance from the centre.
fn spread(line: usize, size: usize) -> usize {
    (2 * line).abs_diff(size - 1).pow(2)
}

fn widest_spread(size: usize, lines: usize) -> usize {
    (0..lines).map(|line| spread(line / 2, size)).sum()
}

fn least_spread(size: usize, white: bool, queens: usize) -> usize {
    // A colour's diagonals lie at 0, ±2, ±4 … from the centre, or at ±1, ±3 …
    let innermost = |through_centre: bool| -> usize {
        let distance = |index: usize| if through_centre { index.next_multiple_of(2) } else { index | 1 };
        (0..queens).map(|index| distance(index).pow(2)).sum()
    };
    let needed = innermost(white) + innermost(white == (size % 2 == 1));
    (2 * needed).saturating_sub(widest_spread(size, queens))
}
