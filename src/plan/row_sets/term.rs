//! One row set's part of the count: two searches, and the weights of their dot product.

use super::{Choice, RowSet, RowSets};
use crate::bits;
use crate::plan::symmetry::Turn;

/// The squares of one colour in one row. They all lie in odd columns, or all in even ones.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub index: usize,
    pub in_odd_columns: bool,
    /// The open squares, as a half.
    pub open: u32,
}

impl Row {
    /// Where this row's half lies in each of the three words of what is taken: the columns, with the odd half
    /// low and the even half high, and the colour's diagonals in each direction, of which there are at most 32.
    pub fn shifts(&self) -> [u32; 3] {
        let (row, odd) = (self.index as u32, u32::from(self.in_odd_columns));
        [16 * (1 - odd), (row + odd) / 2, (31 + odd - row) / 2]
    }

    pub fn open_after(&self, taken: [u32; 3]) -> u32 {
        taken.iter().zip(self.shifts()).fold(self.open, |open, (word, shift)| open & !(word >> shift))
    }

    pub fn place(&self, taken: [u32; 3], square: usize) -> [u32; 3] {
        let shifts = self.shifts();
        std::array::from_fn(|word| taken[word] | 1 << square << shifts[word])
    }
}

/// The search of one colour.
#[derive(Clone, Debug)]
pub struct Colour {
    /// First those in odd columns, then the others; each kind from the centre outwards. Never empty.
    pub rows: Vec<Row>,
    pub rows_in_odd_columns: usize,
    /// Turns white's odd half into this colour's.
    pub odd_flip: u32,
    /// Turns this colour's even half into white's, so that both colours tally in the same places.
    pub even_flip: u32,
}

impl Colour {
    /// The odd columns that `choice` leaves to the other colour.
    pub fn closed_by(&self, choice: &Choice) -> u32 {
        !(choice.columns ^ self.odd_flip) & 0xffff
    }

    fn new(plan: &RowSets, white_rows: RowSet, white: bool) -> Option<Self> {
        let size = plan.size;
        let is_white = |row: usize| [white_rows.even, white_rows.odd][row % 2] >> (row / 2) & 1 == 1;
        let row = |index: usize| {
            let in_odd_columns = (index % 2 == 1) == white;
            Row { index, in_odd_columns, open: every_other(plan.open[index] >> u32::from(in_odd_columns)) }
        };
        let mut rows: Vec<Row> = (0..size).filter(|&index| is_white(index) == white).map(row).collect();
        let spread = rows.iter().map(|row| spread(row.index, size)).sum();
        if rows.iter().any(|row| row.open == 0) || !has_room(size, white, rows.len(), spread) {
            return None;
        }
        rows.sort_by_key(|row| (!row.in_odd_columns, (2 * row.index).abs_diff(size - 1)));
        let (odd_flip, mut even_flip) =
            if white { (0, 0) } else { (bits::first(size / 2), bits::first(size.div_ceil(2))) };
        if rows.is_empty() {
            // The empty placement counts once. A row with one square, flipped away again, spares the kernels a case.
            rows.push(Row { index: 0, in_odd_columns: false, open: 1 });
            even_flip ^= 1;
        }
        let rows_in_odd_columns = rows.iter().filter(|row| row.in_odd_columns).count();
        Some(Self { rows, rows_in_odd_columns, odd_flip, even_flip })
    }
}

/// For each choice of odd columns, both colours are tallied by their even columns. The term is the sum of the
/// products of the two tallies, times the weights.
///
/// Transposition exchanges a solution's row set and column set. So a column set counts twice, once or not at
/// all as its key, the lesser of its halves' keys, is above, equal to or below the row set's.
pub struct Term<'a> {
    /// The colour with more rows comes first: it is the one that may have no placement.
    pub colours: [Colour; 2],
    pub weight: u32,
    /// The number of white odd lines, which indexes the lists of halves.
    pub members: usize,
    pub choices: &'a [Choice],
    pub evens: &'a [u32],
    /// A product counts twice where both its choice and its even half are among this many first ones.
    pub doubled_choices: usize,
    pub doubled_evens: usize,
}

impl<'a> Term<'a> {
    pub(super) fn new(plan: &'a RowSets, rows: RowSet, weight: u32) -> Option<Self> {
        if weight == 0 {
            return None;
        }
        let mut colours = [Colour::new(plan, rows, true)?, Colour::new(plan, rows, false)?];
        colours.sort_by_key(|colour| std::cmp::Reverse(colour.rows.len()));
        let (halves, members) = (&plan.halves, rows.odd.count_ones() as usize);
        let (choices, evens) = (&halves.choices[members][..], &halves.evens[members][..]);
        let mut term =
            Self { colours, weight, members, choices, evens, doubled_choices: 0, doubled_evens: 0 };
        if plan.symmetry.has(Turn::TRANSPOSE) {
            let key = halves.odd_key(rows.odd).min(halves.even_key(rows.even));
            term.choices = &choices[..halves.choices_from(members, key)];
            term.evens = &evens[..halves.evens_from(members, key)];
            term.doubled_choices = halves.choices_from(members, key + 1);
            term.doubled_evens = halves.evens_from(members, key + 1);
        }
        Some(term)
    }

    /// How many of the first even halves count twice with the choice at `index`.
    pub fn doubled_with(&self, index: usize) -> usize {
        if index < self.doubled_choices { self.doubled_evens } else { 0 }
    }
}

impl RowSets {
    /// No colour of any term has more rows.
    pub fn most_rows(&self) -> usize {
        let fits = |&queens: &usize| {
            [true, false]
                .into_iter()
                .any(|white| has_room(self.size, white, queens, widest_spread(self.size, queens)))
        };
        (1..=self.size).rev().find(fits).unwrap_or(1)
    }
}

/// Bits 0, 2, 4 … of `set`, moved together.
fn every_other(set: u32) -> u32 {
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0x0000_ffff)];
    steps.into_iter().fold(set & 0x5555_5555, |set, (shift, mask)| (set | set >> shift) & mask)
}

/// The square of twice a line's distance from the centre.
fn spread(line: usize, size: usize) -> usize {
    (2 * line).abs_diff(size - 1).pow(2)
}

fn widest_spread(size: usize, lines: usize) -> usize {
    (0..lines).map(|line| spread(line / 2, size)).sum()
}

/// Whether a colour has diagonals enough for `queens` in rows of this spread.
///
/// Measured from the centre, a queen at (x, y) is on the diagonals x + y and x − y, and the squares of those
/// add up to 2x² + 2y². Many queens need outer diagonals, and so need outer rows and columns.
fn has_room(size: usize, white: bool, queens: usize, row_spread: usize) -> bool {
    // A colour's diagonals lie at 0, ±2, ±4 … from the centre, or at ±1, ±3 …
    let innermost = |through_centre: bool| -> usize {
        let distance = |index: usize| if through_centre { index.next_multiple_of(2) } else { index | 1 };
        (0..queens).map(|index| distance(index).pow(2)).sum()
    };
    let needed = innermost(white) + innermost(white == (size % 2 == 1));
    2 * needed <= row_spread + widest_spread(size, queens)
}
