//! Packs prefixes for `shaders/backtrack.wgsl`.

use super::batch::{Batch, BatchLimit, Packer};
use crate::board::MAX_SIZE;
use crate::engine::Feed;
use crate::error::Work;
use crate::plan::Plan;
use crate::plan::prefixes::{Prefix, PrefixStream, Prefixes, Tree};

/// The shader's `Prefix`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct WeightedPrefix {
    pub prefix: Prefix,
    pub total: u32,
    pub weight: [u32; 4],
}

const WORDS_PER_COUNT: u64 = 3;

pub struct PrefixPacker<'a> {
    plan: &'a Plan,
    prefixes: &'a Prefixes,
    /// The unit that the last batch ended in.
    unfinished: Option<(u32, PrefixStream<'a>)>,
}

impl<'a> PrefixPacker<'a> {
    pub fn new(plan: &'a Plan, prefixes: &'a Prefixes) -> Self {
        Self { plan, prefixes, unfinished: None }
    }
}

impl Packer for PrefixPacker<'_> {
    fn lookup(&self) -> Vec<u32> {
        lookup(&self.prefixes.tree)
    }

    fn fill(&mut self, batch: &mut Batch, room: BatchLimit, feed: &mut dyn Feed) -> Work<()> {
        let stop = feed.stop().clone();
        while !room.is_filled_by(batch) {
            stop.check()?;
            let fresh = |unit| (unit, self.prefixes.below(self.plan.items_of(unit)));
            let Some((unit, mut stream)) = self.unfinished.take().or_else(|| feed.take().map(fresh)) else {
                break;
            };
            let total = batch.begin_share(unit);
            while let Some((prefix, weight)) = stream.next(&stop)? {
                add_prefix(batch, prefix, weight, total);
                if room.is_filled_by(batch) {
                    self.unfinished = Some((unit, stream));
                    break;
                }
            }
            batch.shares[total as usize].ends_unit = self.unfinished.is_none();
        }
        batch.sum_groups = sum_groups(batch.tickets, 1 << 15);
        Ok(())
    }
}

pub fn lookup(tree: &Tree) -> Vec<u32> {
    let cell_regions =
        (0..MAX_SIZE * MAX_SIZE).map(|cell| tree.grid.region_bit(cell / MAX_SIZE, cell % MAX_SIZE));
    tree.regions_due
        .into_iter()
        .chain(cell_regions)
        .chain(tree.cases.iter().flat_map(|case| case.open))
        .collect()
}

/// Adds a ticket, whose count goes to the share numbered `total`.
#[inline]
pub fn add_prefix(batch: &mut Batch, prefix: Prefix, weight: u128, total: u32) {
    let weight = [0, 32, 64, 96].map(|shift| (weight >> shift) as u32);
    batch.inputs[0].extend_from_slice(bytemuck::cast_slice(&[WeightedPrefix { prefix, total, weight }]));
    batch.tickets += 1;
    batch.output_words += WORDS_PER_COUNT;
    batch.shares[total as usize].entries += 1;
}

/// A workgroup of `sum` for every 64 tickets, in slices of at most `longest`.
pub fn sum_groups(tickets: u32, longest: u32) -> [u32; 2] {
    let groups = tickets.div_ceil(64);
    let slices = groups.div_ceil(longest).max(1);
    [groups.div_ceil(slices), slices]
}
