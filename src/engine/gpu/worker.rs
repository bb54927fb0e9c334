//! One thread's dealings with a device's persistent lanes: it fills a batch, dispatches until every ticket is done,
//! and adds up. It believes only what is stamped.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};

use super::backtrack::PrefixPacker;
use super::batch::{Batch, BatchLimit, Packer};
use super::buffers::{Buffers, Contents, Dispatch, Readback, lost};
use super::handle::{Handle, Program};
use super::split::{self, RowSetPacker};
use super::tuning::Tuning;
use super::variant::{
    CONTROL, INPUTS, LOOKUP, LOOKUP_START, LOOKUP_START_WORDS, OUTPUT, SAVED, SEARCH, SIZES, SUM, TOTALS,
    Variant,
};
use crate::engine::{Effort, Feed, add_weighted};
use crate::error::{Result, Work};
use crate::plan::{Items, Plan};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BatchSizes {
    lanes: u32,
    tickets: u32,
    size: u32,
    slices: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Activity {
    stamps: u32,
    tickets: u32,
    rounds: u32,
    nodes: u32,
    placements: u32,
    leaves: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Total {
    pub limbs: [u32; 4],
    pub leaves: [u32; 2],
    pub entries: u32,
}

/// In the shader's `Control`: where the words that the host sets begin, and the activities.
const GRANTS_OFFSET: u64 = 4;
const ACTIVITIES_OFFSET: u64 = 16;
const ROUNDS_PER_GRANT: u64 = 32;
const STAMPS_PER_LANE: u32 = 2;

/// Both include the waits for the other workers. The first is far below any watchdog's patience.
pub const DISPATCH_TIME: Duration = Duration::from_millis(80);
const BATCH_TIME: Duration = Duration::from_millis(1000);

pub fn memory(plan: &Plan, variant: Variant, tuning: &Tuning) -> RangeInclusive<u64> {
    let least_batch = match &plan.items {
        Items::Prefixes(_) => 32 << 10,
        Items::RowSets(row_sets) => split::least_bytes(row_sets),
    };
    let least = 2 * least_batch.max(variant.saved_bytes() * u64::from(variant.workgroup));
    least..=least.max(tuning.batch_bytes + variant.saved_bytes() * u64::from(tuning.lanes))
}

pub fn packer<'a>(plan: &'a Plan, tuning: &Tuning) -> Box<dyn Packer + 'a> {
    match &plan.items {
        Items::Prefixes(prefixes) => Box::new(PrefixPacker::new(plan, prefixes)),
        Items::RowSets(row_sets) => {
            Box::new(RowSetPacker::new(plan, row_sets, split::ticket_digits(row_sets.size), tuning.slices))
        }
    }
}

pub struct LaneWorker<'a> {
    buffers: Buffers<'a>,
    variant: Variant,
    rounds: RangeInclusive<u32>,
    /// The board's.
    size: u32,
    lanes: u32,
    room: BatchLimit,
    /// What each dispatch may spend.
    grants: u32,
}

impl<'a> LaneWorker<'a> {
    pub fn new(
        handle: &'a Handle,
        program: &'a Program,
        variant: Variant,
        tuning: &Tuning,
        memory: u64,
    ) -> Self {
        let largest = Buffers::largest(handle);
        let affordable = (memory / 2).min(largest) / variant.saved_bytes();
        let groups = u64::from(tuning.lanes).min(affordable) as u32 / variant.workgroup;
        let lanes = groups.clamp(1, handle.limits.max_compute_workgroups_per_dimension) * variant.workgroup;
        let bytes = memory.saturating_sub(variant.saved_bytes() * u64::from(lanes)).clamp(1, largest / 8 * 7);
        Self {
            buffers: Buffers::new(handle, program),
            variant,
            rounds: tuning.rounds.clone(),
            size: 0,
            lanes,
            room: BatchLimit { tickets: 4 * lanes, bytes },
            grants: tuning.first_grants,
        }
    }

    /// Sends what all batches of a board of `size` rows share.
    pub fn begin_board(&mut self, size: usize, lookup: &[u32]) -> Result<()> {
        self.size = size as u32;
        let start: [u32; LOOKUP_START_WORDS] = std::array::from_fn(|at| lookup.get(at).copied().unwrap_or(0));
        self.buffers.load(&[(LOOKUP, Contents::Words(lookup)), (LOOKUP_START, Contents::Words(&start))])
    }

    pub fn work(mut self, packer: &mut dyn Packer, feed: &mut dyn Feed) -> Work<()> {
        let (mut batch, mut subtotal) = (Batch::default(), 0);
        loop {
            batch.clear();
            let started = Instant::now();
            packer.fill(&mut batch, self.room, feed)?;
            if batch.shares.is_empty() {
                return Ok(());
            }
            let totals = self.count(&batch, &mut |effort| {
                feed.spend(effort);
                feed.stop().check()
            })?;
            for (share, total) in batch.shares.iter().zip(totals) {
                subtotal = add_weighted(subtotal, total, 1)?;
                if share.ends_unit {
                    feed.finish(share.unit, std::mem::take(&mut subtotal));
                }
            }
            // Lanes idle at the end of a batch, so it should be long; but finished work waits for it.
            let tickets = rescaled(batch.tickets, started.elapsed(), BATCH_TIME);
            self.room.tickets = tickets.clamp(4 * self.lanes, 1 << 28);
        }
    }

    /// The checked total of each share. `spend` hears of each dispatch, and may end the count.
    pub fn count(&mut self, batch: &Batch, spend: &mut dyn FnMut(Effort) -> Work<()>) -> Work<Vec<u128>> {
        let lanes = self.lanes.min(batch.tickets.max(1).next_multiple_of(self.variant.workgroup));
        self.load(batch, lanes)?;
        let (mut tickets, mut leaves) =
            (0, batch.head_start.as_ref().map_or(0, |head_start| head_start.leaves));
        while tickets < u64::from(batch.tickets) {
            let activities = self.search(lanes)?;
            let sum =
                |field: fn(&Activity) -> u32| activities.iter().map(|it| u64::from(field(it))).sum::<u64>();
            let (rounds, placements) = (sum(|it| it.rounds), sum(|it| it.placements));
            if rounds == 0 {
                return Err(lost("a ticket was taken and never finished").into());
            }
            tickets += sum(|it| it.tickets);
            leaves = leaves.wrapping_add(sum(|it| it.leaves));
            spend(Effort {
                nodes: sum(|it| it.nodes) + placements,
                placements,
                lane_steps: self.variant.steps_per_round() * rounds,
            })?;
        }
        let totals: Vec<Total> = self.buffers.run(
            &[Dispatch { entry_point: SUM, groups: batch.sum_groups, setting: None }],
            Readback { binding: TOTALS, offset: 0, count: batch.shares.len() },
        )?;
        if tickets != u64::from(batch.tickets)
            || batch.shares.iter().zip(&totals).any(|(share, total)| share.entries != total.entries)
        {
            return Err(lost("a piece of work has no stamp").into());
        }
        if totals.iter().map(|total| from_limbs(&total.leaves)).sum::<u128>() as u64 != leaves {
            return Err(lost("the counters do not add up to what the lanes found").into());
        }
        Ok(totals.iter().map(|total| from_limbs(&total.limbs)).collect())
    }

    /// Puts the batch on the device, with everything that it writes cleared.
    fn load(&mut self, batch: &Batch, lanes: u32) -> Result<()> {
        let sizes =
            [BatchSizes { lanes, tickets: batch.tickets, size: self.size, slices: batch.sum_groups[1] }];
        let activities = size_of::<Activity>() as u64 * u64::from(lanes / self.variant.workgroup);
        let output = match &batch.head_start {
            Some(head_start) => Contents::Words(&head_start.words),
            None => Contents::Zeros(4 * batch.output_words),
        };
        let mut contents = vec![
            (SIZES, Contents::Words(bytemuck::cast_slice(&sizes))),
            (CONTROL, Contents::Zeros(ACTIVITIES_OFFSET + activities)),
            (SAVED, Contents::Zeros(self.variant.saved_bytes() * u64::from(lanes))),
            (TOTALS, Contents::Zeros((size_of::<Total>() * batch.shares.len()) as u64)),
            (OUTPUT, output),
        ];
        contents.extend((INPUTS..).zip(batch.inputs.iter().map(|words| Contents::Words(words))));
        self.buffers.load(&contents)
    }

    /// One bounded dispatch, whose time decides the next one's length.
    fn search(&mut self, lanes: u32) -> Result<Vec<Activity>> {
        let (groups, started) = (lanes / self.variant.workgroup, Instant::now());
        // The pool bounds the time while all lanes work, and this while only a few do.
        let most_rounds = (self.grants >> 9).clamp(*self.rounds.start(), *self.rounds.end());
        // Should this be lost, the lanes go by the last dispatch's words or by zeros, and do less work or none.
        self.buffers.set(CONTROL, GRANTS_OFFSET, &[self.grants, most_rounds, STAMPS_PER_LANE]);
        let activities: Vec<Activity> = self.buffers.run(
            &[Dispatch { entry_point: SEARCH, groups: [groups, 1], setting: None }],
            Readback { binding: CONTROL, offset: ACTIVITIES_OFFSET, count: groups as usize },
        )?;
        if activities.iter().any(|it| it.stamps != STAMPS_PER_LANE * self.variant.workgroup) {
            return Err(lost("a lane has no stamp"));
        }
        let spent = activities.iter().map(|it| u64::from(it.rounds)).sum::<u64>() / ROUNDS_PER_GRANT;
        if spent > u64::from(self.grants / 2) || started.elapsed() > DISPATCH_TIME {
            self.grants =
                rescaled(self.grants, started.elapsed(), DISPATCH_TIME).clamp(lanes.min(1024), 1 << 28);
        }
        Ok(activities)
    }
}

/// The amount that would have taken `target`, but no more than four times this one.
pub fn rescaled(amount: u32, took: Duration, target: Duration) -> u32 {
    (f64::from(amount) * target.div_duration_f64(took).min(4.0)) as u32
}

pub fn from_limbs(limbs: &[u32]) -> u128 {
    limbs.iter().rev().fold(0, |high, &limb| high << 32 | u128::from(limb))
}
