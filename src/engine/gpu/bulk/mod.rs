//! The host's side of `shaders/bulk.wgsl`. Units are cut into tiles, and their fans become `job`s. A `worker` writes
//! those into a `script` of steps, and runs it.

pub mod job;
pub mod script;
pub mod worker;

use std::ops::RangeInclusive;

use super::buffers::Buffers;
use super::handle::{Handle, Program};
use super::shader::{Access, Shader};
use super::tuning::Tuning;
use crate::bits;
use crate::engine::{Feed, add_weighted};
use crate::error::Work;
use crate::plan::row_sets::{RowSets, Tile};
use crate::plan::{Dealt, Plan};
use job::{COLUMNS, Job, TallyPlace};
use script::Action;
use worker::{BulkWorker, TileBatch, TileRecord};

/// The bindings.
const STEPS: usize = 0;
const STAMPS: usize = 1;
const COUNTERS: usize = 2;
const TOTALS: usize = 3;
const TALLIES: usize = 4;
const NODES: usize = 5;
const PLANES: usize = 6;
const LOOKUP: usize = 7;
const SCRIPT: usize = 8;

/// Its nodes and label in each of two levels, its planes, and a record of the script.
const BYTES_PER_PAGE: u64 = 2 * 520 + 512 + 16;
const FEWEST_PAGES: u64 = 256;
/// The tables of columns, and the longest lists of sets.
const LOOKUP_BYTES: u64 = 4 * (4 << COLUMNS);
const MOST_TILES: usize = 65_535;
/// A batch should take about a second: lanes idle at its end, but finished work waits for it.
const SUBMISSIONS_PER_BATCH: usize = 12;

pub fn shader() -> Shader {
    use Access::{Read, Settings, Write};
    Shader {
        files: vec![
            include_str!("../../../../shaders/limbs.wgsl"),
            include_str!("../../../../shaders/bulk.wgsl"),
        ],
        constants: Vec::new(),
        entry_points: Action::NAMES,
        buffers: &[Settings, Write, Write, Write, Write, Write, Write, Read, Read],
    }
}

/// What a worker's memory holds.
#[derive(Clone, Copy)]
pub struct Capacity {
    /// In one level.
    pub pages: u32,
    /// In one round.
    pub ends: usize,
    /// In one submission.
    pub rounds: usize,
    /// In one batch, for boards whose tallies are of the greatest length.
    pub slots: usize,
    pub lanes: u32,
}

/// The bytes of an end's counters and of a slot's tallies, at most.
fn sizes(row_sets: &RowSets) -> (u64, u64) {
    let (widest, sets) = (row_sets.halves.widest() as u64, row_sets.halves.even_ranks.len() as u64);
    (4 * (COLUMNS as u64 * widest.max(COLUMNS as u64) + 2 * sets), 8 * widest)
}

fn least_bytes(row_sets: &RowSets) -> u64 {
    let (end, slot) = sizes(row_sets);
    LOOKUP_BYTES + FEWEST_PAGES * BYTES_PER_PAGE + end + slot
}

pub fn memory(plan: &Plan, row_sets: &RowSets, tuning: &Tuning) -> RangeInclusive<u64> {
    // A small count has a page for every few nodes.
    const BYTES_PER_NODE: f64 = 200.0;
    const ELBOW_ROOM: u64 = 1 << 19;
    let least = least_bytes(row_sets) + ELBOW_ROOM;
    least..=least + tuning.bulk_bytes.min((plan.nodes * BYTES_PER_NODE) as u64)
}

impl Capacity {
    /// Beyond the least, the pages get five eighths of the memory, the tallies two and the counters one.
    pub fn new(row_sets: &RowSets, memory: u64, handle: &Handle, tuning: &Tuning) -> Self {
        let (eighth, largest_buffer) =
            (memory.saturating_sub(least_bytes(row_sets)) / 8, Buffers::largest(handle));
        let more = |eighths: u64, each: u64| ((eighths * eighth).min(largest_buffer / 2) / each) as usize;
        let (end, slot) = sizes(row_sets);
        let pages = (FEWEST_PAGES + (5 * eighth).min(largest_buffer) / BYTES_PER_PAGE) as u32;
        // With at most 64 pages a lane, its loops stay under the 65,535 turns that lavapipe allows.
        Self {
            pages,
            ends: 1 + more(1, end),
            rounds: 64,
            slots: 1 + more(2, slot),
            lanes: tuning.lanes.max(pages / 4),
        }
    }
}

pub fn work(
    handle: &Handle,
    program: &Program,
    capacity: Capacity,
    plan: &Plan,
    row_sets: &RowSets,
    feed: &mut dyn Feed,
) -> Work<()> {
    let (mut lookup, mut set_lists) = (script::column_tables(), Vec::new());
    for evens in &row_sets.halves.evens {
        set_lists.push(lookup.len() as u32);
        lookup.extend(evens);
    }
    let mut worker = BulkWorker::new(handle, program, capacity, &lookup)?;
    let mut packer = TilePacker { plan, row_sets, set_lists, slots: capacity.slots, unit: None, tiles: None };
    let mut subtotal = 0;
    loop {
        let (batch, parts) = packer.fill(SUBMISSIONS_PER_BATCH * worker.ends_by_time, feed)?;
        if parts.is_empty() {
            return Ok(());
        }
        let products = worker.count(batch, &mut |effort| {
            feed.spend(effort);
            feed.stop().check()
        })?;
        for part in parts {
            match part {
                Part::Tile { index, weight } => {
                    subtotal = add_weighted(subtotal, products[index], weight.into())?
                }
                Part::EndOf(unit) => feed.finish(unit, std::mem::take(&mut subtotal)),
            }
        }
    }
}

/// What a batch means to the units, in order.
enum Part {
    Tile { index: usize, weight: u32 },
    EndOf(u32),
}

type Tiles<'a> = std::iter::Peekable<Box<dyn Iterator<Item = Tile<'a>> + 'a>>;

struct TilePacker<'a> {
    plan: &'a Plan,
    row_sets: &'a RowSets,
    /// Where each list of even halves starts in the lookup table.
    set_lists: Vec<u32>,
    slots: usize,
    /// The unit that the last batch ended in, and in it the rest of a block.
    unit: Option<(u32, Dealt)>,
    tiles: Option<Tiles<'a>>,
}

impl<'a> TilePacker<'a> {
    /// Fills a batch until it has so many ends, or no room. It has no parts when no work is left.
    fn fill(&mut self, most_ends: usize, feed: &mut dyn Feed) -> Work<(TileBatch, Vec<Part>)> {
        let (mut batch, mut parts, mut slots) = (TileBatch::default(), Vec::new(), 0);
        while 2 * slots < most_ends && parts.len() < MOST_TILES {
            feed.stop().check()?;
            if let Some(tiles) = &mut self.tiles
                && tiles.peek().is_some()
            {
                let Some(tile) = tiles.next_if(|tile| slots + tile.slots <= self.slots) else { break };
                if tile.slots > 0 {
                    slots += tile.slots;
                    parts.push(self.add(&mut batch, tile));
                }
                continue;
            }
            let fresh = |unit| (unit, self.plan.items_of(unit));
            let Some((unit, mut items)) = self.unit.take().or_else(|| feed.take().map(fresh)) else { break };
            match self.row_sets.next_block(&mut items, feed.stop())? {
                Some(block) => {
                    let tiles: Box<dyn Iterator<Item = Tile<'a>>> = Box::new(block.into_tiles(self.slots));
                    (self.unit, self.tiles) = (Some((unit, items)), Some(tiles.peekable()));
                }
                None => parts.push(Part::EndOf(unit)),
            }
        }
        Ok((batch, parts))
    }

    fn add(&self, batch: &mut TileBatch, Tile { weights, slots, fans }: Tile) -> Part {
        let (halves, first_set) = (&self.row_sets.halves, self.set_lists[weights.members]);
        let (sets, columns) = (halves.evens[weights.members].len() as u32, halves.even_lines.count);
        let length = slots as u32 * sets;
        let starts = [batch.tally_words, batch.tally_words + length];
        batch.tally_words += 2 * length;
        batch.jobs.extend(fans.into_iter().map(|fan| {
            let (start, flip) = if fan.is_white { (starts[0], 0) } else { (starts[1], bits::first(columns)) };
            Job::new(fan, columns, TallyPlace { start, first_set, sets, flip })
        }));
        let (weighted, doubled) = (weights.evens.len() as u32, weights.doubled_with(0) as u32);
        batch.tiles.push(TileRecord { starts, length, sets, weighted, doubled, unused: [0; 2] });
        Part::Tile { index: batch.tiles.len() - 1, weight: weights.of_rows * weights.choices[0].weight }
    }
}
