//! One thread's dealings with a device: it fills a batch, dispatches until every ticket is done, and adds up.
//! It believes only what is stamped.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::backtrack::PrefixPacker;
use super::batch::{Batch, Packer, Room};
use super::handle::{BINDINGS, Handle, Pipelines};
use super::shader::Shader;
use super::split::{self, RowSetPacker};
use crate::engine::{Effort, Feed, add_weighted};
use crate::error::{Error, Result, Work};
use crate::plan::{Items, Plan};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dispatch {
    lanes: u32,
    pub tickets: u32,
    pub most_grants: u32,
    pub two: u32,
    pub size: u32,
    slices: u32,
    unused: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    stamps: u32,
    tickets: u32,
    rounds: u32,
    nodes: u32,
    leaves: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Total {
    limbs: [u32; 4],
    leaves: [u32; 2],
    entries: u32,
}

const DISPATCH: usize = 0;
const CONTROL: usize = 1;
const SAVED: usize = 2;
const TOTALS: usize = 3;
const OUTPUT: usize = 4;
const LOOKUP: usize = 5;
const INPUTS: usize = 6;

const GRANTS_OFFSET: u64 = 4;
const REPORTS_OFFSET: u64 = 8;
const STEPS_PER_ROUND: u64 = 32;
const ROUNDS_PER_GRANT: u64 = 32;
const STAMPS_PER_LANE: u32 = 2;

/// Twice what the largest cards run at once. A lane that finds the pool empty costs almost nothing.
const HARDWARE_LANES: u32 = 1 << 18;
const SOFTWARE_LANES_PER_CORE: u32 = 256;
/// These rounds, with the loops that decode their tickets, stay under the 65,535 turns that lavapipe allows.
const MOST_SOFTWARE_GRANTS: u32 = 12;
const MOST_BATCH_BYTES: u64 = 768 << 20;
const MOST_SOFTWARE_BATCH_BYTES: u64 = 32 << 20;

/// Both include the waits for the other workers. The first is far below any watchdog's patience.
const DISPATCH_TIME: Duration = Duration::from_millis(80);
const BATCH_TIME: Duration = Duration::from_millis(1000);

fn most_lanes(handle: &Handle) -> u32 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u32;
    if handle.is_software { SOFTWARE_LANES_PER_CORE * cores } else { HARDWARE_LANES }
}

pub fn memory(handle: &Handle, shader: Shader, plan: &Plan) -> RangeInclusive<u64> {
    let least_batch = match &plan.items {
        Items::Prefixes(_) => 32 << 10,
        Items::RowSets(row_sets) => split::least_bytes(row_sets),
    };
    let least = 2 * least_batch.max(shader.saved_bytes() * u64::from(shader.workgroup));
    let most_batch = if handle.is_software { MOST_SOFTWARE_BATCH_BYTES } else { MOST_BATCH_BYTES };
    least..=least.max(most_batch + shader.saved_bytes() * u64::from(most_lanes(handle)))
}

/// `slices` workgroups share the dot product of each pair of searches.
pub fn packer(plan: &Plan, shader: Shader, slices: u32) -> Box<dyn Packer + '_> {
    match &plan.items {
        Items::Prefixes(prefixes) => Box::new(PrefixPacker::new(plan, prefixes)),
        Items::RowSets(row_sets) => {
            Box::new(RowSetPacker::new(plan, row_sets, shader.ticket_digits(), slices))
        }
    }
}

pub struct Worker<'a> {
    handle: &'a Handle,
    pipelines: &'a Pipelines,
    packer: Box<dyn Packer + 'a>,
    size: u32,
    lanes: u32,
    room: Room,
    /// What each dispatch may spend.
    grants: u32,
    buffers: [wgpu::Buffer; BINDINGS],
    readable: wgpu::Buffer,
}

impl<'a> Worker<'a> {
    pub fn new(handle: &'a Handle, pipelines: &'a Pipelines, plan: &'a Plan, memory: u64) -> Result<Self> {
        let packer = packer(plan, pipelines.shader, if handle.is_software { 1 } else { 8 });
        let shader = pipelines.shader;
        let affordable = (memory / 2).min(handle.largest_buffer()) / shader.saved_bytes();
        let groups = u64::from(most_lanes(handle)).min(affordable) as u32 / shader.workgroup;
        let lanes = groups.clamp(1, handle.limits.max_compute_workgroups_per_dimension) * shader.workgroup;
        let bytes = memory
            .saturating_sub(shader.saved_bytes() * u64::from(lanes))
            .clamp(1, handle.largest_buffer() / 8 * 7);
        let usage = |binding| {
            if binding == DISPATCH {
                BufferUsages::UNIFORM
            } else {
                BufferUsages::STORAGE | BufferUsages::COPY_SRC
            }
        };
        let mut worker = Self {
            handle,
            pipelines,
            size: plan.size() as u32,
            lanes,
            room: Room { tickets: 4 * lanes, bytes },
            grants: if handle.is_software { lanes } else { 1 << 14 },
            buffers: std::array::from_fn(|binding| handle.buffer(256, usage(binding))),
            readable: handle.buffer(256, BufferUsages::MAP_READ),
            packer,
        };
        worker.upload(LOOKUP, &worker.packer.lookup());
        Ok(worker)
    }

    pub fn work(mut self, feed: &mut dyn Feed) -> Work<()> {
        let (mut batch, mut subtotal) = (Batch::default(), 0);
        loop {
            batch.clear();
            let started = Instant::now();
            self.packer.fill(&mut batch, self.room, feed)?;
            if batch.shares.is_empty() {
                return Ok(());
            }
            let totals = self.count(&batch, feed)?;
            for (share, total) in batch.shares.iter().zip(totals) {
                subtotal = add_weighted(subtotal, from_limbs(&total.limbs), 1)?;
                if share.ends_unit {
                    feed.finish(share.unit, std::mem::take(&mut subtotal));
                }
            }
            // Lanes idle at the end of a batch, so it should be long; but finished work waits for it.
            let tickets = rescaled(batch.tickets, started.elapsed(), BATCH_TIME);
            self.room.tickets = tickets.clamp(4 * self.lanes, 1 << 28);
        }
    }

    /// The checked total of each share.
    fn count(&mut self, batch: &Batch, feed: &mut dyn Feed) -> Work<Vec<Total>> {
        let lanes = self.lanes.min(batch.tickets.max(1).next_multiple_of(self.pipelines.shader.workgroup));
        let bindings = self.load(batch, lanes)?;
        let (mut tickets, mut leaves) = (0, 0);
        while tickets < u64::from(batch.tickets) {
            feed.stop().check()?;
            let reports = self.search(&bindings, batch, lanes)?;
            let sum = |field: fn(&Report) -> u32| {
                reports.iter().map(|report| u64::from(field(report))).sum::<u64>()
            };
            if sum(|report| report.rounds) == 0 {
                return Err(lost("a ticket was taken and never finished").into());
            }
            tickets += sum(|report| report.tickets);
            leaves += u128::from(sum(|report| report.leaves));
            feed.spend(Effort {
                nodes: sum(|report| report.nodes),
                placements: sum(|report| report.leaves),
                lane_steps: STEPS_PER_ROUND * sum(|report| report.rounds),
            });
        }
        let totals: Vec<Total> =
            self.run(&self.pipelines.sum, &bindings, batch.sum_groups, (TOTALS, 0), batch.shares.len())?;
        if tickets != u64::from(batch.tickets)
            || batch.shares.iter().zip(&totals).any(|(share, total)| share.entries != total.entries)
        {
            return Err(lost("a piece of work has no stamp").into());
        }
        if totals.iter().map(|total| from_limbs(&total.leaves)).sum::<u128>() != leaves {
            return Err(lost("the counters do not add up to what the lanes found").into());
        }
        Ok(totals)
    }

    /// Puts the batch on the device, with everything that it writes cleared.
    fn load(&mut self, batch: &Batch, lanes: u32) -> Result<wgpu::BindGroup> {
        let shader = self.pipelines.shader;
        for (input, words) in batch.inputs.iter().enumerate() {
            self.upload(INPUTS + input, words);
        }
        let reports = (size_of::<Report>() as u32 * (lanes / shader.workgroup)).into();
        let totals = (size_of::<Total>() * batch.shares.len()) as u64;
        self.reserve(SAVED, shader.saved_bytes() * u64::from(lanes));
        if self.readable.size() < totals.max(reports) {
            self.readable = self.handle.buffer(2 * totals.max(reports), BufferUsages::MAP_READ);
        }
        let mut commands = self.handle.device.create_command_encoder(&Default::default());
        let written = [
            (CONTROL, REPORTS_OFFSET + reports),
            (TOTALS, totals),
            (OUTPUT, 4 * batch.output_words),
            (SAVED, 16 * u64::from(lanes)),
        ];
        for (binding, bytes) in written {
            self.reserve(binding, bytes);
            commands.clear_buffer(&self.buffers[binding], 0, Some(bytes));
        }
        self.handle.submit(commands)?;
        let entry = |binding: usize| wgpu::BindGroupEntry {
            binding: binding as u32,
            resource: self.buffers[binding].as_entire_binding(),
        };
        let entries: [_; BINDINGS] = std::array::from_fn(entry);
        Ok(self.handle.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.handle.layout,
            entries: &entries,
        }))
    }

    /// One bounded dispatch, whose time decides the next one's length.
    fn search(&mut self, bindings: &wgpu::BindGroup, batch: &Batch, lanes: u32) -> Result<Vec<Report>> {
        let (workgroup, started) = (self.pipelines.shader.workgroup, Instant::now());
        // The pool bounds the time while all lanes work, and this while only a few do.
        let most_grants =
            if self.handle.is_software { MOST_SOFTWARE_GRANTS } else { (self.grants >> 14).clamp(2, 256) };
        let dispatch = Dispatch {
            lanes,
            tickets: batch.tickets,
            most_grants,
            two: STAMPS_PER_LANE,
            size: self.size,
            unused: [0; 2],
            slices: batch.sum_groups[1],
        };
        #[cfg(test)]
        let dispatch = self.handle.sabotage.before_search(self.handle, dispatch);
        self.handle.queue.write_buffer(&self.buffers[DISPATCH], 0, bytemuck::bytes_of(&dispatch));
        self.handle.queue.write_buffer(
            &self.buffers[CONTROL],
            GRANTS_OFFSET,
            bytemuck::bytes_of(&self.grants),
        );
        let groups = lanes / workgroup;
        let reports: Vec<Report> = self.run(
            &self.pipelines.search,
            bindings,
            [groups, 1],
            (CONTROL, REPORTS_OFFSET),
            groups as usize,
        )?;
        if reports.iter().any(|report| report.stamps != STAMPS_PER_LANE * workgroup) {
            return Err(lost("a lane has no stamp"));
        }
        let spent = reports.iter().map(|report| u64::from(report.rounds)).sum::<u64>() / ROUNDS_PER_GRANT;
        if spent > u64::from(self.grants / 2) || started.elapsed() > DISPATCH_TIME {
            self.grants =
                rescaled(self.grants, started.elapsed(), DISPATCH_TIME).clamp(lanes.min(1024), 1 << 28);
        }
        Ok(reports)
    }

    /// Runs a pipeline that adds to `count` cleared records in a buffer, from an offset on, and reads them.
    fn run<T: Pod>(
        &self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: [u32; 2],
        (binding, offset): (usize, u64),
        count: usize,
    ) -> Result<Vec<T>> {
        let bytes = (count * size_of::<T>()) as u64;
        let mut commands = self.handle.device.create_command_encoder(&Default::default());
        // Should the copy be lost too, what is read is zeros, not the last dispatch's stamps.
        commands.clear_buffer(&self.readable, 0, Some(bytes));
        commands.clear_buffer(&self.buffers[binding], offset, Some(bytes));
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(groups[0], groups[1], 1);
        drop(pass);
        commands.copy_buffer_to_buffer(&self.buffers[binding], offset, &self.readable, 0, bytes);
        self.handle.finish(commands, &self.readable, bytes)
    }

    fn upload(&mut self, binding: usize, words: &[u32]) {
        self.reserve(binding, size_of_val(words) as u64);
        self.handle.queue.write_buffer(&self.buffers[binding], 0, bytemuck::cast_slice(words));
    }

    fn reserve(&mut self, binding: usize, bytes: u64) {
        if self.buffers[binding].size() < bytes {
            let roomy = (bytes + bytes / 8).next_multiple_of(16).min(self.handle.largest_buffer()).max(bytes);
            self.buffers[binding] = self.handle.buffer(roomy, self.buffers[binding].usage());
        }
    }
}

/// The amount that would have taken `target`, but no more than four times this one.
fn rescaled(amount: u32, took: Duration, target: Duration) -> u32 {
    (f64::from(amount) * target.div_duration_f64(took).min(4.0)) as u32
}

fn from_limbs(limbs: &[u32]) -> u128 {
    limbs.iter().rev().fold(0, |high, &limb| high << 32 | u128::from(limb))
}

fn lost(what: &str) -> Error {
    Error::machine(format!("the device lost work: {what}"))
}
