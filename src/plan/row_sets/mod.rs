//! The plan of `split`: the sets of rows whose queens stand on white squares.
//!
//! Queens on different colours never share a diagonal. With W[R,C] the placements on white squares that use the
//! rows R and the columns C, and B the same for black, the count is the sum of W[R,C] · B[~R,~C]. The idea is
//! from peterallenwebb/pnqueens, and the use of transposition from SergeyChere/colorsplit-nqueens.
//!
//! A set of rows or columns is kept as two halves: bit j of the odd half is line 2j + 1, and bit j of the even
//! half is line 2j.

mod halves;
mod term;

pub use halves::{Choice, Halves};
pub use term::{Colour, Row, Term};

use super::forecast::{Dice, level_sizes};
use super::grid::RowMasks;
use super::symmetry::Turn;
use super::{Dealt, Grid, Symmetry};
use crate::bits;
use crate::board::Geometry;
use crate::error::{Error, Result, Work};
use crate::stop::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RowSet {
    odd: u32,
    even: u32,
}

/// The items that share an odd half. Their even halves are the first `count` of that size.
struct Run {
    odd: u32,
    first_item: usize,
    count: usize,
}

pub struct RowSets {
    pub size: usize,
    pub halves: Halves,
    open: RowMasks,
    symmetry: Symmetry,
    runs: Vec<Run>,
}

impl RowSets {
    pub fn new(grid: &Grid, symmetry: Symmetry) -> Result<Self> {
        if grid.geometry != Geometry::CLASSIC || grid.has_regions() || symmetry != Symmetry::of(grid) {
            return Err(Error::input("the plan's layout does not fit the board"));
        }
        let (size, is_even) = (grid.size, grid.size.is_multiple_of(2));
        let halves = Halves::new(size, !is_even && symmetry.has(Turn::MIRROR));
        let mut plan = Self { size, halves, open: grid.open, symmetry, runs: Vec::new() };
        // Leave out whole stretches of row sets that others stand for. Any that remain get the weight 0.
        let skips_odd_halves = symmetry.has(if is_even { Turn::MIRROR } else { Turn::HALF_TURN });
        let skips_even_halves = is_even && symmetry.has(Turn::HALF_TURN);
        let mut odd_halves: Vec<u32> = (0..1 << (size / 2)).collect();
        odd_halves.sort_by_key(|odd| odd.count_ones());
        for odd in odd_halves {
            let key = plan.halves.odd_key(odd);
            if !skips_odd_halves || key == odd {
                let least_key = if skips_even_halves { key } else { 0 };
                let count = plan.halves.evens_from(odd.count_ones() as usize, least_key);
                plan.runs.push(Run { odd, first_item: plan.len(), count });
            }
        }
        Ok(plan)
    }

    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first_item + run.count)
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.runs[..]) + (16 << self.size.div_ceil(2))) as u64
    }

    /// What an engine must compute for `item`, or nothing where that is plainly 0.
    pub fn term(&self, item: usize) -> Option<Term<'_>> {
        let rows = self.row_set(item);
        Term::new(self, rows, self.weight(rows))
    }

    /// The next term among `items`. On a narrow board millions in a row may have none.
    pub fn next_term(&self, items: &mut Dealt, stop: &Stop) -> Work<Option<Term<'_>>> {
        for item in items {
            stop.check()?;
            if let Some(term) = self.term(item) {
                return Ok(Some(term));
            }
        }
        Ok(None)
    }

    fn row_set(&self, item: usize) -> RowSet {
        let run = &self.runs[self.runs.partition_point(|run| run.first_item <= item) - 1];
        RowSet { odd: run.odd, even: self.halves.evens[run.odd.count_ones() as usize][item - run.first_item] }
    }

    /// How many row sets this one stands for: all its images if it comes first among them, else none.
    fn weight(&self, rows: RowSet) -> u32 {
        let turns =
            [Turn::MIRROR, Turn::FLIP, Turn::HALF_TURN].into_iter().filter(|&turn| self.symmetry.has(turn));
        let order = |set: RowSet| (self.halves.odd_key(set.odd), set.odd.count_ones(), set.odd, set.even);
        let (mut group, mut fixing) = (1, 1);
        for image in turns.map(|turn| self.image(rows, turn)) {
            if order(image) < order(rows) {
                return 0;
            }
            group += 1;
            fixing += u32::from(image == rows);
        }
        group / fixing
    }

    /// The white rows of a solution after `turn`. On an even board a reflection exchanges the colours.
    fn image(&self, RowSet { odd, even }: RowSet, turn: Turn) -> RowSet {
        let half = self.size / 2;
        if self.size % 2 == 1 {
            let reversed = RowSet { odd: bits::reversed(odd, half), even: bits::reversed(even, half + 1) };
            return if turn == Turn::MIRROR { RowSet { odd, even } } else { reversed };
        }
        let (odd, even) = if turn == Turn::MIRROR {
            (odd, even)
        } else {
            (bits::reversed(even, half), bits::reversed(odd, half))
        };
        let exchange = if turn == Turn::HALF_TURN { 0 } else { bits::first(half) };
        RowSet { odd: odd ^ exchange, even: even ^ exchange }
    }

    pub(super) fn describe(&self, add: &mut impl FnMut(&[u32])) {
        add(&[self.len() as u32]);
        for run in self.runs.iter().filter(|run| run.count > 0) {
            let rows = self.row_set(run.first_item + run.count / 2);
            add(&[rows.odd, rows.even, self.weight(rows), run.count as u32]);
        }
    }

    pub(super) fn forecast(&self) -> f64 {
        let mut dice = Dice::new();
        let items: Vec<usize> = dice.spread(self.len()).collect();
        let terms: Vec<Term> = items.iter().filter_map(|&item| self.term(item)).collect();
        // A root for every choice of every term keeps the terms in proportion.
        let mut roots = Vec::new();
        for (term, colour) in
            terms.iter().flat_map(|term| term.colours.iter().map(move |colour| (term, colour)))
        {
            let thinned = term.choices.iter().skip(dice.below(self.stride())).step_by(self.stride());
            roots.extend(thinned.map(|choice| (colour, [colour.closed_by(choice), 0, 0])));
        }
        let sizes = level_sizes(&roots, self.size, |level, (colour, taken), next| {
            if let Some(row) = colour.rows.get(level) {
                next.extend(
                    bits::members(row.open_after(taken)).map(|half| (colour, row.place(taken, half))),
                );
            }
        });
        sizes.iter().sum::<f64>() * (self.stride() * self.len()) as f64 / items.len().max(1) as f64
    }

    /// The forecast follows one choice in so many.
    fn stride(&self) -> usize {
        (1usize << (self.size / 2)).div_ceil(128)
    }
}
