//! The GPU engine: WGSL kernels on any adapter that wgpu offers.
//!
//! `adapters`, `drivers`, `handle`, `shader` and `buffers` serve any kernel, and `bulk` is one. The rest is for those that run on persistent
//! lanes: `variant` picks the shader, `backtrack` and `split` pack a `batch` for it, and `worker` runs that.

mod adapters;
mod backtrack;
mod batch;
mod buffers;
mod bulk;
mod drivers;
mod handle;
mod shader;
mod split;
#[cfg(test)]
mod tests;
mod trial;
mod tuning;
mod variant;
mod worker;

pub use adapters::{Adapter, Sought, adapters};
pub use drivers::{advice, no_driver_is_installed};

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::{Device, DeviceKind, Engine, Feed};
use crate::error::{Result, Work};
use crate::plan::row_sets::RowSets;
use crate::plan::{Items, Kernel, Plan};
use handle::{Handle, Program};
use shader::Shader;
use tuning::Tuning;
use variant::Variant;
use worker::LaneWorker;

pub struct Gpu {
    device: Device,
    handle: Handle,
    tuning: Tuning,
    /// The shaders that have passed their trial.
    trusted: Mutex<HashMap<Shader, Arc<Program>>>,
}

impl Gpu {
    pub fn open(adapter: &Adapter) -> Result<Self> {
        let is_software = adapter.device.kind == DeviceKind::Software;
        Ok(Self {
            device: adapter.device.clone(),
            handle: Handle::open(adapter)?,
            tuning: if is_software { Tuning::software() } else { Tuning::hardware() },
            trusted: Mutex::default(),
        })
    }

    fn variant(&self, plan: &Plan) -> Variant {
        Variant::new(plan, self.tuning.avoids_loads, &self.handle.limits)
    }

    fn shader(&self, plan: &Plan, kernel: Kernel) -> Shader {
        if in_bulk(plan, kernel).is_some() { bulk::shader() } else { self.variant(plan).shader() }
    }

    /// Counts the small problem that `seed` names, whose answer the host knows.
    fn try_out(&self, program: &Program, plan: &Plan, kernel: Kernel, seed: u64) -> Work<()> {
        match in_bulk(plan, kernel) {
            Some(_) => trial::bulk::run(&self.handle, program, seed),
            None => trial::run(&self.handle, program, self.variant(plan), seed),
        }
    }

    /// Compiles a shader once. Drivers miscompile, so it must first pass its trial.
    fn program(&self, plan: &Plan, kernel: Kernel) -> Work<Arc<Program>> {
        let shader = self.shader(plan, kernel);
        let mut trusted = self.trusted.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(program) = trusted.get(&shader) {
            return Ok(program.clone());
        }
        let program = Arc::new(self.handle.compile(&shader)?);
        self.try_out(&program, plan, kernel, 0)?;
        trusted.insert(shader, program.clone());
        Ok(program)
    }
}

impl Engine for Gpu {
    fn device(&self) -> &Device {
        &self.device
    }

    fn preferred_kernel(&self, plan: &Plan) -> Kernel {
        super::bulk_from(if self.device.kind == DeviceKind::Software { 26 } else { 24 }, plan)
    }

    fn workers(&self, plan: &Plan) -> usize {
        if plan.nodes < 1e8 { 1 } else { self.tuning.workers }
    }

    fn memory(&self, plan: &Plan, kernel: Kernel) -> RangeInclusive<u64> {
        match in_bulk(plan, kernel) {
            Some(row_sets) => bulk::memory(plan, row_sets, &self.tuning),
            None => worker::memory(plan, self.variant(plan), &self.tuning),
        }
    }

    fn prepare(&self, plan: &Plan, kernel: Kernel) -> Work<()> {
        self.program(plan, kernel).map(drop)
    }

    fn work(&self, plan: &Plan, kernel: Kernel, memory: u64, feed: &mut dyn Feed) -> Work<()> {
        let program = self.program(plan, kernel)?;
        if let Some(row_sets) = in_bulk(plan, kernel) {
            let capacity = bulk::Capacity::new(row_sets, memory, &self.handle, &self.tuning);
            return bulk::work(&self.handle, &program, capacity, plan, row_sets, feed);
        }
        let mut packer = worker::packer(plan, &self.tuning);
        let mut worker = LaneWorker::new(&self.handle, &program, self.variant(plan), &self.tuning, memory);
        worker.begin_board(plan.size(), &packer.lookup())?;
        worker.work(&mut *packer, feed)
    }
}

/// The plan's row sets, if `bulk` is to count them.
fn in_bulk(plan: &Plan, kernel: Kernel) -> Option<&RowSets> {
    match &plan.items {
        Items::RowSets(row_sets) if kernel == Kernel::Bulk => Some(row_sets),
        _ => None,
    }
}
