//! The twin of `shaders/bulk.wgsl`: counts the placements of a colour dozens at a time.
//!
//! ```text
//! bucket[∅] = the nodes that fill the odd columns
//! for each row in even columns but the last two:
//!     for each set U of one more column:
//!         bucket[U] = for each x in U, the nodes of bucket[U − x] in which (row, x) is open, with a queen there
//! for each bucket U, and each two free columns x and y whose cells in the last two rows are not in line:
//!     tally[U + x + y] += the nodes of the bucket in which both cells are open
//! ```
//!
//! `buckets` has the first loop, and `pairs` the second. The searches of a fan share the buckets of the rows that
//! they have in common. An item's value is the dot product of its two colours' tallies.

mod buckets;
mod pairs;

use std::ops::RangeInclusive;

use fearless_simd::Level;

use crate::bits;
use crate::engine::{Effort, Feed, add_weighted};
use crate::error::{Error, Result, Work};
use crate::plan::Plan;
use crate::plan::row_sets::{End, Fan, Halves, Row, RowSets, Tile, Weights};
use crate::vectors::dispatch;
use buckets::{Buckets, Node};
use pairs::Pairs;

const FEWEST_NODES_PER_LEVEL: usize = 1 << 10;

/// What a worker's memory holds.
#[derive(Clone, Copy, PartialEq)]
struct Capacity {
    nodes_per_level: usize,
    slots: usize,
}

impl Capacity {
    const LEAST: Self = Self { nodes_per_level: FEWEST_NODES_PER_LEVEL, slots: 1 };

    /// Nearly every level fits, and a whole block does.
    fn ample(row_sets: &RowSets) -> Self {
        let nodes_per_level = (1 << row_sets.size.saturating_sub(8)).clamp(FEWEST_NODES_PER_LEVEL, 1 << 23);
        Self { nodes_per_level, slots: row_sets.halves.most_kin().pow(2) }
    }

    /// Halves whichever part is the larger until both fit.
    fn within(row_sets: &RowSets, memory: u64) -> Self {
        let mut capacity = Self::ample(row_sets);
        while capacity.bytes(row_sets) > memory.max(Self::LEAST.bytes(row_sets)) {
            let Self { nodes_per_level, slots } = capacity;
            let halved = [
                Self { nodes_per_level: (nodes_per_level / 2).max(FEWEST_NODES_PER_LEVEL), slots },
                Self { nodes_per_level, slots: slots.div_ceil(2) },
            ];
            capacity = std::cmp::min_by_key(halved[0], halved[1], |capacity| capacity.bytes(row_sets));
        }
        capacity
    }

    fn bytes(self, row_sets: &RowSets) -> u64 {
        let (halves, ends) = (&row_sets.halves, self.slots.min(row_sets.halves.most_kin()));
        let tallies = (self.slots + ends) * halves.widest() * size_of::<u32>();
        (Buckets::bytes(halves, self.nodes_per_level) + Pairs::bytes(halves, ends) + tallies) as u64
    }
}

pub fn memory(row_sets: &RowSets) -> RangeInclusive<u64> {
    Capacity::LEAST.bytes(row_sets)..=Capacity::ample(row_sets).bytes(row_sets)
}

/// A worker's large arrays. Nothing in them is read before it is written, so they can serve another worker.
pub struct Workspace {
    made_for: (usize, Capacity),
    buckets: Buckets,
    kept: Vec<u32>,
}

impl Workspace {
    /// The `spare` one if that has the right sizes, or else a new one.
    pub fn new(row_sets: &RowSets, memory: u64, spare: Option<Self>) -> Self {
        let (halves, capacity) = (&row_sets.halves, Capacity::within(row_sets, memory));
        let made_for = (row_sets.size, capacity);
        spare.filter(|spare| spare.made_for == made_for).unwrap_or_else(|| Self {
            made_for,
            buckets: Buckets::new(halves, capacity.nodes_per_level),
            kept: vec![0; capacity.slots * halves.widest()],
        })
    }
}

pub fn work(
    level: Level,
    plan: &Plan,
    row_sets: &RowSets,
    workspace: &mut Workspace,
    feed: &mut dyn Feed,
) -> Work<()> {
    let (halves, Workspace { made_for: (_, capacity), buckets, kept }) = (&row_sets.halves, workspace);
    // A worker that was stopped may have left some.
    buckets.close_roots();
    let mut counter = FanCounter {
        level,
        halves,
        buckets,
        pairs: Pairs::new(halves),
        tallies: Vec::new(),
        width: 0,
        effort: Effort::default(),
        feed,
    };
    while let Some(unit) = counter.feed.take() {
        let (mut items, mut subtotal) = (plan.items_of(unit), 0);
        while let Some(block) = row_sets.next_block(&mut items, counter.feed.stop())? {
            for tile in block.into_tiles(capacity.slots) {
                let weight = tile.weights.of_rows * tile.weights.choices[0].weight;
                subtotal = add_weighted(subtotal, counter.tile(&tile, kept)?, weight.into())?;
            }
        }
        counter.feed.finish(unit, subtotal);
    }
    counter.feed.spend(counter.effort);
    Ok(())
}

struct FanCounter<'a> {
    level: Level,
    halves: &'a Halves,
    buckets: &'a mut Buckets,
    pairs: Pairs<'a>,
    /// For each end of the fan in hand, a counter for each of the first `width` even halves.
    tallies: Vec<u32>,
    width: usize,
    effort: Effort,
    feed: &'a mut dyn Feed,
}

/// Some ends of a fan that agree in their first rows.
#[derive(Clone, Copy)]
struct Branch<'a> {
    fan: &'a Fan,
    /// The rows that they agree in. The buckets of that level hold their nodes.
    placed: usize,
    ends: &'a [End],
    /// Where `ends` start among the fan's.
    first_end: usize,
}

impl FanCounter<'_> {
    /// A slot's first tally waits in `kept` for that of the other colour.
    fn tile(&mut self, tile: &Tile, kept: &mut [u32]) -> Work<u128> {
        let (mut sum, mut is_kept) = (0, vec![false; tile.slots]);
        self.width = tile.weights.evens.len();
        for fan in &tile.fans {
            self.tallies.clear();
            self.tallies.resize(fan.ends.len() * self.width, 0);
            self.fill_odd_columns(fan, 0, u32::MAX, Node::ROOT)?;
            self.leave_roots(fan)?;
            for (end, tally) in fan.ends.iter().zip(self.tallies.chunks(self.width)) {
                let kept = &mut kept[end.slot * self.width..][..self.width];
                if std::mem::replace(&mut is_kept[end.slot], true) {
                    sum += dot_product(tally, kept, &tile.weights);
                } else {
                    kept.copy_from_slice(tally);
                }
            }
        }
        Ok(sum)
    }

    /// A plain search: these nodes are a thousandth of all.
    fn fill_odd_columns(&mut self, fan: &Fan, placed: usize, columns: u32, node: Node) -> Work<()> {
        let Some(row) = fan.first_rows.get(placed) else {
            return if self.buckets.add_root(node) { self.leave_roots(fan) } else { Ok(()) };
        };
        self.spend(Effort { nodes: 1, placements: 0, lane_steps: 1 })?;
        bits::members(node.open_in(row) & columns).try_for_each(|column| {
            self.fill_odd_columns(fan, placed + 1, columns ^ 1 << column, node.with_queen(row, column))
        })
    }

    fn leave_roots(&mut self, fan: &Fan) -> Work<()> {
        if self.buckets.close_roots() {
            self.descend(Branch { fan, placed: 0, ends: &fan.ends, first_end: 0 })
        } else {
            Ok(())
        }
    }

    fn descend(&mut self, branch: Branch) -> Work<()> {
        let Branch { fan, placed, ends, mut first_end } = branch;
        let rows_left = ends[0].after(placed).count_ones();
        if rows_left == 0 {
            // The colour has too few rows in even columns for pairs, so each node is a placement.
            let sizes: Vec<u64> =
                final_sets(self.halves, fan).map(|set| self.buckets.nodes_in(set)).collect();
            return Ok(self.add_to_tally(first_end, &sizes)?);
        }
        for (row, ends) in End::by_next_row(ends, placed) {
            let (row, child) = (&fan.later_rows[row], Branch { fan, placed: placed + 1, ends, first_end });
            if rows_left == 3 { self.finish(row, child) } else { self.enter(row, child) }?;
            first_end += ends.len();
        }
        Ok(())
    }

    /// Makes the branch's level by placing a queen in `row`, and searches it: in parts, if it does not fit.
    fn enter(&mut self, row: &Row, branch: Branch) -> Work<()> {
        let (sets, mut filled) = (self.halves.evens_of_size(branch.placed), 0);
        while filled < sets.len() {
            let effort;
            (filled, effort) = dispatch!(self.level, simd => self.buckets.fill(simd, row, sets, filled));
            self.spend(effort)?;
            if effort.nodes > 0 {
                self.descend(branch)?;
            }
        }
        Ok(())
    }

    /// The same for a branch that has two rows left after `row`. Its level is never stored.
    fn finish(&mut self, row: &Row, Branch { fan, placed, ends, first_end }: Branch) -> Work<()> {
        let sets = self.halves.evens_of_size(placed);
        self.pairs.begin(fan, ends, placed);
        let effort = dispatch!(self.level, simd => self.pairs.count(simd, self.buckets, row, sets));
        for end in 0..ends.len() {
            let counts = self.pairs.take(end);
            self.add_to_tally(first_end + end, &counts)?;
        }
        self.spend(effort)
    }

    fn add_to_tally(&mut self, end: usize, counts: &[u64]) -> Result<()> {
        self.effort.placements += counts.iter().sum::<u64>();
        let mut greatest = 0;
        for (counter, count) in self.tallies[end * self.width..][..self.width].iter_mut().zip(counts) {
            let sum = u64::from(*counter) + count;
            (*counter, greatest) = (sum as u32, greatest | sum);
        }
        u32::try_from(greatest)
            .map(drop)
            .map_err(|_| Error::machine("a counter in the table of column sets has wrapped"))
    }

    /// Reports the effort and looks for a stop, every few milliseconds.
    fn spend(&mut self, effort: Effort) -> Work<()> {
        self.effort += effort;
        if self.effort.lane_steps < 1 << 19 {
            return Ok(());
        }
        self.feed.spend(std::mem::take(&mut self.effort));
        self.feed.stop().check()
    }
}

/// The sets of even columns that the fan's placements end with, in the order of white's.
fn final_sets<'a>(halves: &'a Halves, fan: &Fan) -> impl Iterator<Item = u32> + use<'a> {
    let flip = if fan.is_white { 0 } else { bits::first(halves.even_lines.count) };
    let whites = (bits::first(fan.ends[0].rows.count_ones() as usize) ^ flip).count_ones();
    halves.evens_of_size(whites as usize).iter().map(move |even| even ^ flip)
}

fn dot_product(one: &[u32], other: &[u32], weights: &Weights) -> u128 {
    let mut products = one.iter().zip(other).map(|(&one, &other)| u128::from(one) * u128::from(other));
    2 * products.by_ref().take(weights.doubled_with(0)).sum::<u128>() + products.sum::<u128>()
}
