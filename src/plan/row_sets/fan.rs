//! A block as `bulk` counts it: the searches of one colour that begin with the same rows are one search.

use std::ops::Range;

use super::{Block, Row, Weights};
use crate::bits;

/// Some row sets of a block, with one choice. Each row set is a *slot*, which has a tally for each colour.
pub struct Tile<'a> {
    pub weights: Weights<'a>,
    pub slots: usize,
    /// White's and black's by turns.
    pub fans: Vec<Fan>,
}

/// The searches of one colour that have the same rows in odd columns, and differ in their other rows.
#[derive(Clone)]
pub struct Fan {
    pub is_white: bool,
    /// The rows in odd columns, from the centre outwards. Only the choice's columns are open.
    pub first_rows: Vec<Row>,
    /// All the rows that the colour could have in even columns, from the centre outwards.
    pub later_rows: Vec<Row>,
    /// Never empty. Those that begin with the same rows are neighbours.
    pub ends: Vec<End>,
}

/// The rows in even columns of one search of a fan.
#[derive(Clone, Copy)]
pub struct End {
    /// Bit i stands for `later_rows[i]`.
    pub rows: u32,
    pub slot: usize,
}

impl End {
    /// The rows that remain after the first `placed`.
    pub fn after(self, placed: usize) -> u32 {
        (0..placed).fold(self.rows, |rows, _| rows ^ bits::lowest(rows))
    }

    /// Parts `ends`, which agree in their first `placed` rows, by the index of their next one.
    pub fn by_next_row(ends: &[Self], placed: usize) -> impl Iterator<Item = (usize, &[Self])> {
        let next = move |end: &Self| end.after(placed).trailing_zeros() as usize;
        ends.chunk_by(move |one, other| next(one) == next(other)).map(move |ends| (next(&ends[0]), ends))
    }
}

impl<'a> Block<'a> {
    /// Cuts the item into tiles of at most `most_slots` row sets. The larger they are, the more work is shared.
    pub fn into_tiles(self, most_slots: usize) -> impl Iterator<Item = Tile<'a>> {
        let (odds, evens) = (self.odds.len(), self.evens.len());
        let even_share = |all: usize, most: usize| all.div_ceil(all.div_ceil(most.max(1)));
        let height = even_share(odds, most_slots.isqrt().max(most_slots / evens));
        let width = even_share(evens, most_slots / height);
        let (down, across) = (odds.div_ceil(height), evens.div_ceil(width));
        (0..self.weights.choices.len() * down * across).map(move |index| {
            let (top, left) = (index / across % down * height, index % across * width);
            let weights = self.weights.narrowed(index / (down * across), 1);
            self.tile(weights, top..odds.min(top + height), left..evens.min(left + width))
        })
    }

    fn tile(&self, weights: Weights<'a>, odds: Range<usize>, evens: Range<usize>) -> Tile<'a> {
        let (plan, columns) = (self.plan, weights.choices[0].columns);
        let [white_rows, black_rows] =
            [true, false].map(|is_white| plan.rows(is_white, false).collect::<Vec<_>>());
        let fan = |is_white: bool, half: u32, later_rows: &[Row]| {
            let usable = if is_white { columns } else { !columns };
            let own_rows = plan.rows(is_white, true).filter(|row| row.is_in(half) == is_white);
            let first_rows = own_rows.map(|row| Row { open: row.open & usable, ..row }).collect();
            Fan { is_white, first_rows, later_rows: later_rows.to_vec(), ends: Vec::new() }
        };
        let later = |is_white: bool, half: u32, rows: &[Row]| -> u32 {
            (0..rows.len()).filter(|&index| rows[index].is_in(half) == is_white).map(|index| 1 << index).sum()
        };
        // White's rows in odd columns are its odd rows, and black's are its even rows.
        let (odd_halves, even_halves) = (&self.odds[odds.clone()], &self.evens[evens.clone()]);
        let mut white: Vec<Fan> = odd_halves.iter().map(|&odd| fan(true, odd, &white_rows)).collect();
        let mut black: Vec<Fan> = even_halves.iter().map(|&even| fan(false, even, &black_rows)).collect();
        let white_ends: Vec<u32> = even_halves.iter().map(|&even| later(true, even, &white_rows)).collect();
        let mut slots = 0;
        for (white, odd) in white.iter_mut().zip(odds) {
            let black_end = later(false, self.odds[odd], &black_rows);
            for ((black, even), &white_end) in black.iter_mut().zip(evens.clone()).zip(&white_ends) {
                if self.row_set(odd * self.evens.len() + even).is_some() {
                    white.ends.push(End { rows: white_end, slot: slots });
                    black.ends.push(End { rows: black_end, slot: slots });
                    slots += 1;
                }
            }
        }
        Tile { weights, slots, fans: by_turns(white, black, (odd_halves[0] ^ columns << 16).into()) }
    }
}

/// Spreads the two colours evenly, and begins each anywhere. So the first moments of the work, which an estimate
/// times, run at the pace of the whole.
fn by_turns(mut white: Vec<Fan>, mut black: Vec<Fan>, seed: u64) -> Vec<Fan> {
    let (whites, blacks, mut random) = (white.len(), black.len(), fastrand::Rng::with_seed(seed));
    white.rotate_left(random.usize(..whites));
    black.rotate_left(random.usize(..blacks));
    let mut fans: Vec<(usize, Fan)> =
        (0..).step_by(blacks).zip(white).chain((0..).step_by(whites).zip(black)).collect();
    fans.retain(|(_, fan)| !fan.ends.is_empty());
    fans.sort_by_key(|(turn, _)| *turn);
    fans.iter_mut().for_each(|(_, fan)| fan.ends.sort_unstable_by_key(|end| end.rows.reverse_bits()));
    fans.into_iter().map(|(_, fan)| fan).collect()
}
