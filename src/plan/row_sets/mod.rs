//! The plan of `split`: the sets of rows whose queens stand on white squares.
//!
//! Queens on different colours never share a diagonal. With W[R,C] the placements on white squares that use the
//! rows R and the columns C, and B the same for black, the count is the sum of W[R,C] · B[~R,~C]. The idea is
//! from peterallenwebb/pnqueens, and the use of transposition from SergeyChere/colorsplit-nqueens.
//!
//! A set of rows or columns is kept as two halves: bit j of the odd half is line 2j + 1, and bit j of the even
//! half is line 2j. A *choice* is the odd half of C. A *block* is the row sets of one size that differ only in
//! their outer rows, and an item is a block with a range of choices. `walk` counts an item as [`Term`]s, one for
//! each row set, and `bulk` as [`Fan`]s, in which the row sets share their first rows.

mod block;
mod fan;
mod forecast;
mod halves;
mod room;
mod term;

pub use block::{Block, Weights};
pub use fan::{End, Fan, Tile};
pub use halves::{Choice, Halves};
pub use term::{ColourRows, Row, Term, Terms};

use std::sync::OnceLock;

use super::grid::RowMasks;
use super::symmetry::Turn;
use super::{Dealt, Grid, Symmetry};
use crate::bits;
use crate::board::Geometry;
use crate::error::{Error, Result, Work};
use crate::stop::Stop;
use forecast::PlacementForecast;
use room::RowDemands;

/// How row sets and choices are gathered into items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// The row sets of a block differ in so many rows at the top, and as many at the bottom. It is even.
    pub outer: usize,
    /// The most choices in an item.
    pub span: usize,
}

impl Grouping {
    /// Each row set is an item, with all its choices.
    pub const NONE: Self = Self { outer: 0, span: 1 << 16 };

    /// More outer rows share more work, but leave a coarser key, which costs symmetry. Where a row set has few
    /// placements there is nothing to share.
    pub fn choose(grid: &Grid) -> Self {
        // About those of the empty 26×26 board.
        const FEWEST_NODES_PER_CHOICE: f64 = 300_000.0;
        let is_roomy = || {
            RowSets::new(grid, Symmetry::of(grid), Self::NONE)
                .is_ok_and(|plan| plan.nodes_per_choice() >= FEWEST_NODES_PER_CHOICE)
        };
        match grid.size {
            ..24 => Self::NONE,
            _ if !grid.is_plain() && !is_roomy() => Self::NONE,
            24 | 25 => Self { outer: 6, span: 4 },
            _ => Self { outer: 8, span: 1 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RowSet {
    odd: u32,
    even: u32,
}

/// The items whose blocks share their odd halves, of which `odd` is the least. They take the first `blocks` of
/// the least even halves of that size, and each of those has `parts` items.
struct ItemRun {
    odd: u32,
    first_item: usize,
    blocks: usize,
    parts: usize,
}

pub struct RowSets {
    pub size: usize,
    pub halves: Halves,
    pub grouping: Grouping,
    open: RowMasks,
    room: RowDemands,
    symmetry: Symmetry,
    runs: Vec<ItemRun>,
    census: OnceLock<PlacementForecast>,
}

impl RowSets {
    pub fn new(grid: &Grid, symmetry: Symmetry, grouping: Grouping) -> Result<Self> {
        const MOST_OUTER_ROWS: usize = 8;
        let (size, is_even, Grouping { outer, span }) = (grid.size, grid.size.is_multiple_of(2), grouping);
        let leaves_a_key = outer == 0 || (outer.is_multiple_of(2) && outer < size / 2);
        let is_grouped_well = leaves_a_key && outer <= MOST_OUTER_ROWS && span > 0;
        if grid.geometry != Geometry::CLASSIC
            || grid.has_regions()
            || symmetry != Symmetry::of(grid)
            || !is_grouped_well
        {
            return Err(Error::input("the plan in the journal's header does not fit its board"));
        }
        let halves = Halves::new(size, outer, !is_even && symmetry.has(Turn::MIRROR));
        // Leave out whole stretches of items that others stand for. Any that remain get the weight 0.
        let skips_odd_halves = symmetry.has(if is_even { Turn::MIRROR } else { Turn::HALF_TURN });
        let skips_even_halves = is_even && symmetry.has(Turn::HALF_TURN);
        let skips_choices = symmetry.has(Turn::TRANSPOSE) && (skips_even_halves || !is_even);
        let mut odd_halves: Vec<u32> = (0..1 << (size / 2))
            .filter(|&odd| {
                halves.odd_lines.is_least(odd) && !(skips_odd_halves && halves.upright(odd) != odd)
            })
            .collect();
        odd_halves.sort_by_key(|odd| odd.count_ones());
        let (runs, mut items) = (Vec::with_capacity(odd_halves.len()), 0);
        let mut plan = Self {
            size,
            halves,
            grouping,
            open: grid.open,
            room: RowDemands::new(grid),
            symmetry,
            runs,
            census: OnceLock::new(),
        };
        for odd in odd_halves {
            let (halves, members) = (&plan.halves, odd.count_ones() as usize);
            let key_if = |skips: bool| if skips { halves.odd_key(odd) } else { 0 };
            let blocks = halves.evens_from(&halves.least_evens[members], key_if(skips_even_halves));
            let parts = halves.choices_from(members, key_if(skips_choices)).div_ceil(span);
            plan.runs.push(ItemRun { odd, first_item: items, blocks, parts });
            items += blocks * parts;
        }
        Ok(plan)
    }

    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first_item + run.blocks * run.parts)
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.runs[..]) + (20 << self.size.div_ceil(2))) as u64
    }

    /// What an engine must compute for `item`, or nothing where that is plainly 0.
    pub fn block(&self, item: usize) -> Option<Block<'_>> {
        let (least, part) = self.name(item);
        Block::new(self, least, part)
    }

    /// The next block among `items`. On a narrow board millions in a row may have none.
    pub fn next_block(&self, items: &mut Dealt, stop: &Stop) -> Work<Option<Block<'_>>> {
        for item in items {
            stop.check()?;
            if let Some(block) = self.block(item) {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// The least row set of an item's block, and which range of the choices it has.
    fn name(&self, item: usize) -> (RowSet, usize) {
        let run = &self.runs[self.runs.partition_point(|run| run.first_item <= item) - 1];
        let (evens, within) =
            (&self.halves.least_evens[run.odd.count_ones() as usize], item - run.first_item);
        (RowSet { odd: run.odd, even: evens[within / run.parts] }, within % run.parts)
    }

    /// How many blocks that of `rows` stands for: all its images if it comes first among them, else none.
    fn weight(&self, rows: RowSet) -> u32 {
        let turns =
            [Turn::MIRROR, Turn::FLIP, Turn::HALF_TURN].into_iter().filter(|&turn| self.symmetry.has(turn));
        let halves = &self.halves;
        let order = |RowSet { odd, even }| {
            let central = (odd & halves.odd_lines.central, even & halves.even_lines.central);
            (halves.odd_key(odd), odd.count_ones(), central)
        };
        let (mut group, mut fixing) = (1, 1);
        for image in turns.map(|turn| self.image(rows, turn)) {
            if order(image) < order(rows) {
                return 0;
            }
            group += 1;
            fixing += u32::from(order(image) == order(rows));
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

    /// The words of the fingerprint in the plan's first revision.
    pub(super) fn describe_rows(&self, add: &mut impl FnMut(&[u32])) {
        add(&[self.len() as u32]);
        for run in self.runs.iter().filter(|run| run.blocks > 0) {
            let (rows, _) = self.name(run.first_item + run.blocks / 2 * run.parts);
            add(&[rows.odd, rows.even, self.weight(rows), run.blocks as u32]);
        }
    }

    /// The second revision adds what decides the weights of the columns.
    pub(super) fn describe_blocks(&self, add: &mut impl FnMut(&[u32])) {
        self.describe_rows(add);
        for run in self.runs.iter().filter(|run| run.blocks > 0) {
            let weights = Weights::new(self, self.name(run.first_item + run.blocks / 2 * run.parts).0);
            let Weights { choices, evens, doubled_choices, doubled_evens, .. } = weights;
            add(&[run.parts, choices.len(), doubled_choices, evens.len(), doubled_evens]
                .map(|word| word as u32));
        }
        let halves = &self.halves;
        for choice in halves.choices.iter().flatten() {
            add(&[choice.columns, choice.weight, halves.odd_key(choice.columns)]);
        }
        halves.evens.iter().flatten().for_each(|&even| add(&[even, halves.even_key(even)]));
    }
}
