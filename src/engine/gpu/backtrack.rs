//! Packs prefixes for `shaders/backtrack.wgsl`.

use super::batch::{Batch, Packer, Room};
use crate::board::MAX_SIZE;
use crate::engine::Feed;
use crate::error::Work;
use crate::plan::Plan;
use crate::plan::prefixes::{Prefix, Prefixes, Walk};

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
    unfinished: Option<(u32, Walk<'a>)>,
}

impl<'a> PrefixPacker<'a> {
    pub fn new(plan: &'a Plan, prefixes: &'a Prefixes) -> Self {
        Self { plan, prefixes, unfinished: None }
    }
}

impl Packer for PrefixPacker<'_> {
    fn lookup(&self) -> Vec<u32> {
        let tree = &self.prefixes.tree;
        let cell_regions =
            (0..MAX_SIZE * MAX_SIZE).map(|cell| tree.grid.region_bit(cell / MAX_SIZE, cell % MAX_SIZE));
        tree.regions_due
            .into_iter()
            .chain(cell_regions)
            .chain(tree.cases.iter().flat_map(|case| case.open))
            .collect()
    }

    fn fill(&mut self, batch: &mut Batch, room: Room, feed: &mut dyn Feed) -> Work<()> {
        let stop = feed.stop().clone();
        while !room.is_filled_by(batch) {
            stop.check()?;
            let fresh = |unit| (unit, self.prefixes.walk(self.plan.items_of(unit)));
            let Some((unit, mut walk)) = self.unfinished.take().or_else(|| feed.take().map(fresh)) else {
                break;
            };
            let (total, first_ticket) = (batch.begin_share(unit), batch.tickets);
            while let Some((prefix, weight)) = walk.next(&stop)? {
                let weight = [0, 32, 64, 96].map(|shift| (weight >> shift) as u32);
                batch.inputs[0].extend_from_slice(bytemuck::cast_slice(&[WeightedPrefix {
                    prefix,
                    total,
                    weight,
                }]));
                batch.tickets += 1;
                batch.output_words += WORDS_PER_COUNT;
                if room.is_filled_by(batch) {
                    self.unfinished = Some((unit, walk));
                    break;
                }
            }
            let share = &mut batch.shares[total as usize];
            (share.entries, share.ends_unit) = (batch.tickets - first_ticket, self.unfinished.is_none());
        }
        let groups = batch.tickets.div_ceil(64);
        let slices = groups.div_ceil(1 << 15).max(1);
        batch.sum_groups = [groups.div_ceil(slices), slices];
        Ok(())
    }
}
