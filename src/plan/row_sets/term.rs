//! One row set's part of the count: two searches, and the weights of their dot product.

use super::{Block, Choice, RowSet, RowSets, Weights};
use crate::bits;
use crate::error::Work;
use crate::plan::Dealt;
use crate::stop::Stop;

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

    /// Whether a half of this row's parity holds it.
    pub(super) fn is_in(&self, half: u32) -> bool {
        half >> (self.index / 2) & 1 == 1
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
pub struct ColourRows {
    /// First those in odd columns, then the others; each kind from the centre outwards. Never empty.
    pub rows: Vec<Row>,
    pub rows_in_odd_columns: usize,
    /// Turns white's odd half into this colour's.
    pub odd_flip: u32,
    /// Turns this colour's even half into white's, so that both colours tally in the same places.
    pub even_flip: u32,
}

impl ColourRows {
    /// The odd columns that `choice` leaves to the other colour.
    pub fn closed_by(&self, choice: &Choice) -> u32 {
        !(choice.columns ^ self.odd_flip) & 0xffff
    }

    fn new(plan: &RowSets, white_rows: RowSet, white: bool) -> Self {
        let (size, mut rows) = (plan.size, Vec::with_capacity(plan.size));
        rows.extend(plan.rows(white, true).chain(plan.rows(white, false)));
        rows.retain(|row| row.is_in([white_rows.even, white_rows.odd][row.index % 2]) == white);
        let (odd_flip, mut even_flip) =
            if white { (0, 0) } else { (bits::first(size / 2), bits::first(size.div_ceil(2))) };
        if rows.is_empty() {
            // The empty placement counts once. A row with one square, flipped away again, spares the kernels a case.
            rows.push(Row { index: 0, in_odd_columns: false, open: 1 });
            even_flip ^= 1;
        }
        let rows_in_odd_columns = rows.iter().filter(|row| row.in_odd_columns).count();
        Self { rows, rows_in_odd_columns, odd_flip, even_flip }
    }
}

/// One row set of an item.
pub struct Term<'a> {
    /// The colour with more rows comes first: it is the one that may have no placement.
    pub colours: [ColourRows; 2],
    pub weights: Weights<'a>,
}

impl<'a> Block<'a> {
    pub(super) fn term(&self, index: usize) -> Option<Term<'a>> {
        let rows = self.row_set(index)?;
        let mut colours = [true, false].map(|white| ColourRows::new(self.plan, rows, white));
        colours.sort_by_key(|colour| std::cmp::Reverse(colour.rows.len()));
        Some(Term { colours, weights: self.weights })
    }
}

/// The terms of some items, one after another.
pub struct Terms<'a> {
    plan: &'a RowSets,
    items: Dealt,
    /// The block in hand, and the index of its next row set.
    block: Option<(Block<'a>, usize)>,
}

impl<'a> Terms<'a> {
    pub fn next(&mut self, stop: &Stop) -> Work<Option<Term<'a>>> {
        loop {
            while let Some((block, index)) = self.block.as_mut().filter(|(block, index)| *index < block.len())
            {
                *index += 1;
                if let Some(term) = block.term(*index - 1) {
                    return Ok(Some(term));
                }
            }
            let Some(block) = self.plan.next_block(&mut self.items, stop)? else { return Ok(None) };
            self.block = Some((block, 0));
        }
    }
}

impl RowSets {
    pub fn terms(&self, items: Dealt) -> Terms<'_> {
        Terms { plan: self, items, block: None }
    }

    /// All the rows whose squares of one colour lie in odd columns, or in even ones, from the centre outwards.
    pub(super) fn rows(&self, white: bool, in_odd_columns: bool) -> impl Iterator<Item = Row> {
        let last = self.size - 1;
        // From each distance the upper row comes first.
        let outwards = (0..=last / 2).rev().flat_map(move |upper| [upper, last - upper]).skip(self.size % 2);
        outwards.filter(move |index| ((index % 2 == 1) == white) == in_odd_columns).map(move |index| Row {
            index,
            in_odd_columns,
            open: every_other(self.open[index] >> u32::from(in_odd_columns)),
        })
    }
}

/// Bits 0, 2, 4 … of `set`, moved together.
fn every_other(set: u32) -> u32 {
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0x0000_ffff)];
    steps.into_iter().fold(set & 0x5555_5555, |set, (shift, mask)| (set | set >> shift) & mask)
}
