//! One thread's dealings with a device under `bulk`: it sends rounds until every job is done, and adds up.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};

use super::job::Job;
use super::script::{Action, PAGE, Script, Step, WORKGROUP};
use super::{COUNTERS, Capacity, LOOKUP, NODES, PLANES, SCRIPT, STAMPS, STEPS, TALLIES, TOTALS};
use crate::engine::Effort;
use crate::engine::gpu::batch::HeadStart;
use crate::engine::gpu::buffers::{Buffers, Contents, Dispatch, Readback, SETTING_BYTES, lost};
use crate::engine::gpu::handle::{Handle, Program};
use crate::engine::gpu::worker::{DISPATCH_TIME, Total, from_limbs, rescaled};
use crate::error::{Result, Work};

/// The most ends that share their last buckets. A round with fewer shares less.
const LARGEST_BRANCH: usize = 16;
/// How full a round should make the fullest of its levels. Blocks differ, and a round that overflows is wasted.
const FILL: f64 = 0.6;
/// What a lane of `sum` adds up.
const ENTRIES_PER_LANE: u32 = 256;

/// The shader's `Stamp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stamp {
    wanted: u32,
    done: u32,
    pages: u32,
    found: [u32; 2],
}

/// What the shader's `sum` reads of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileRecord {
    pub starts: [u32; 2],
    pub length: u32,
    pub sets: u32,
    pub weighted: u32,
    pub doubled: u32,
    pub unused: [u32; 2],
}

/// Tiles whose tallies are on the device together.
#[derive(Default)]
pub struct TileBatch {
    pub tiles: Vec<TileRecord>,
    pub jobs: VecDeque<Job>,
    pub tally_words: u32,
    pub head_start: Option<HeadStart>,
}

struct Round {
    jobs: Vec<Job>,
    steps: std::ops::Range<usize>,
}

pub struct BulkWorker<'a> {
    buffers: Buffers<'a>,
    capacity: Capacity,
    /// The ends that should fit in a round, and those that should take the time of one submission.
    ends_by_memory: usize,
    pub ends_by_time: usize,
}

impl<'a> BulkWorker<'a> {
    pub fn new(handle: &'a Handle, program: &'a Program, capacity: Capacity, lookup: &[u32]) -> Result<Self> {
        let (mut buffers, pages) = (Buffers::new(handle, program), u64::from(capacity.pages));
        buffers.reserve(NODES, 2 * pages * u64::from(PAGE + 1) * 8);
        buffers.reserve(PLANES, pages * u64::from(PAGE) * 8);
        buffers.load(&[(LOOKUP, Contents::Words(lookup))])?;
        Ok(Self { buffers, capacity, ends_by_memory: LARGEST_BRANCH, ends_by_time: LARGEST_BRANCH })
    }

    /// The checked dot product of each tile. `spend` hears of each submission, and may end the count.
    pub fn count(&mut self, batch: TileBatch, spend: &mut dyn FnMut(Effort) -> Work<()>) -> Work<Vec<u128>> {
        let TileBatch { tiles, mut jobs, tally_words, head_start } = batch;
        let (tallies, mut placements) = match &head_start {
            Some(head_start) => (Contents::Words(&head_start.words), head_start.leaves),
            None => (Contents::Zeros(4 * u64::from(tally_words)), 0),
        };
        self.buffers.load(&[(TALLIES, tallies)])?;
        while !jobs.is_empty() {
            let effort = self.submit(&mut jobs)?;
            placements = placements.wrapping_add(effort.placements);
            spend(effort)?;
        }
        let totals = self.sum(&tiles)?;
        if tiles.iter().zip(&totals).any(|(tile, total)| tile.length != total.entries) {
            return Err(lost("a piece of work has no stamp").into());
        }
        if totals.iter().map(|total| from_limbs(&total.leaves)).sum::<u128>() as u64 != placements {
            return Err(lost("the counters do not add up to what the lanes found").into());
        }
        Ok(totals.iter().map(|total| from_limbs(&total.limbs)).collect())
    }

    /// Runs some rounds. The jobs of those that do not fit go back into the queue.
    fn submit(&mut self, jobs: &mut VecDeque<Job>) -> Result<Effort> {
        let (started, (script, mut rounds)) = (Instant::now(), self.write_script(jobs)?);
        self.buffers.reserve(COUNTERS, 4 * u64::from(script.counters));
        let stamps: Vec<Stamp> = self.run(&script.steps, &script.records, 1, (STAMPS, script.steps.len()))?;
        let is_whole = |stamp: &&Stamp| stamp.wanted != 0 && stamp.wanted == stamp.done;
        let whole = stamps.iter().take_while(is_whole).count();
        let undone = rounds.split_off(rounds.partition_point(|round| round.steps.end <= whole));
        let mut effort = Effort::default();
        for ((action, _), stamp) in script.steps.iter().zip(&stamps[..whole]) {
            let found = from_limbs(&stamp.found) as u64;
            *if *action == Action::Fold { &mut effort.placements } else { &mut effort.nodes } += found;
            effort.lane_steps += if *action == Action::Allot { u64::from(stamp.pages * PAGE) } else { 0 };
        }
        let mut undone = undone.into_iter();
        match undone.next() {
            None => self.adapt(&rounds, &stamps, started.elapsed()),
            Some(overflowed) if stamps[whole].pages > self.capacity.pages => {
                undone.flat_map(|round| round.jobs).rev().for_each(|job| jobs.push_front(job));
                self.take_back(overflowed.jobs, jobs)?;
            }
            Some(_) => return Err(lost("a step has no stamp")),
        }
        Ok(effort)
    }

    fn write_script(&mut self, jobs: &mut VecDeque<Job>) -> Result<(Script, Vec<Round>)> {
        let Capacity { pages, lanes, .. } = self.capacity;
        let (mut script, mut rounds, mut ends) = (Script::new(pages, lanes), Vec::new(), 0);
        while !jobs.is_empty()
            && ends < self.ends_by_time
            && rounds.len() < self.capacity.rounds
            && script.records.len() < pages as usize
        {
            let most = self.ends_by_memory.min(self.ends_by_time).min(self.capacity.ends);
            let (taken, first_step) = (take(jobs, most), script.steps.len());
            if script.add_round(&taken) {
                ends += most;
                rounds.push(Round { jobs: taken, steps: first_step..script.steps.len() });
            } else {
                self.take_back(taken, jobs)?;
            }
        }
        Ok((script, rounds))
    }

    /// Returns the jobs of a round that was too large, so that the next is half its size.
    fn take_back(&mut self, mut taken: Vec<Job>, jobs: &mut VecDeque<Job>) -> Result<()> {
        if count_ends(&taken) == 1 {
            let half = taken[0].halve().ok_or_else(|| lost("a single path has overflowed a level"))?;
            taken.push(half);
        }
        self.ends_by_memory = count_ends(&taken) / 2;
        taken.into_iter().rev().for_each(|job| jobs.push_front(job));
        Ok(())
    }

    fn adapt(&mut self, rounds: &[Round], stamps: &[Stamp], took: Duration) {
        let fitting = |round: &Round| {
            let fullest = stamps[round.steps.clone()].iter().map(|stamp| stamp.pages).max().unwrap_or(0);
            count_ends(&round.jobs) as f64 * FILL * f64::from(self.capacity.pages) / f64::from(fullest.max(1))
        };
        let fitting = rounds.iter().map(fitting).fold(4.0 * self.ends_by_memory as f64, f64::min);
        self.ends_by_memory = (fitting as usize).clamp(1, self.capacity.ends);
        let ends: usize = rounds.iter().map(|round| count_ends(&round.jobs)).sum();
        // The last submission of a batch may be short, which says nothing of a full one.
        if 2 * ends > self.ends_by_time || took > DISPATCH_TIME {
            self.ends_by_time = (rescaled(ends as u32, took, DISPATCH_TIME) as usize).max(LARGEST_BRANCH);
        }
    }

    fn sum(&mut self, tiles: &[TileRecord]) -> Result<Vec<Total>> {
        let Some(longest) = tiles.iter().map(|tile| tile.length).max() else { return Ok(Vec::new()) };
        let lanes = longest.div_ceil(ENTRIES_PER_LANE).next_multiple_of(WORKGROUP);
        let steps = [(Action::Sum, Step { lanes, ..Step::default() })];
        self.run(&steps, bytemuck::cast_slice(tiles), tiles.len() as u32, (TOTALS, tiles.len()))
    }

    /// Runs each step on `layers` times its lanes, and reads so many results from a buffer.
    fn run<T: Pod>(
        &mut self,
        steps: &[(Action, Step)],
        records: &[[u32; 4]],
        layers: u32,
        (binding, count): (usize, usize),
    ) -> Result<Vec<T>> {
        let mut settings = vec![[0u32; SETTING_BYTES as usize / 4]; steps.len()];
        let mut dispatches = Vec::with_capacity(steps.len());
        for ((action, step), words) in steps.iter().zip(&mut settings) {
            words[..size_of::<Step>() / 4].copy_from_slice(bytemuck::cast_slice(&[*step]));
            let groups = [step.lanes / WORKGROUP, layers];
            dispatches.push(Dispatch { entry_point: *action as usize, groups, setting: Some(step.stamp) });
        }
        self.buffers.load(&[
            (STEPS, Contents::Words(settings.as_flattened())),
            (SCRIPT, Contents::Words(records.as_flattened())),
        ])?;
        self.buffers.reserve(binding, (count * size_of::<T>()) as u64);
        self.buffers.run(&dispatches, Readback { binding, offset: 0, count })
    }
}

/// Takes jobs with at most so many ends from the front of the queue, and at least one end.
fn take(jobs: &mut VecDeque<Job>, most: usize) -> Vec<Job> {
    let (mut taken, mut room) = (Vec::new(), most);
    while let Some(mut job) = jobs.pop_front() {
        if job.ends.len() <= room {
            room -= job.ends.len();
            taken.push(job);
            continue;
        }
        match job.whole_branches(room) {
            0 if !taken.is_empty() => jobs.push_front(job),
            count => {
                jobs.push_front(job.split_off(if count == 0 { room } else { count }));
                taken.push(job);
            }
        }
        break;
    }
    taken
}

fn count_ends(jobs: &[Job]) -> usize {
    jobs.iter().map(|job| job.ends.len()).sum()
}
