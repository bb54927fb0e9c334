//! The GPU engine: WGSL kernels on any adapter that wgpu offers.

mod adapters;
mod backtrack;
mod batch;
mod handle;
mod shader;
mod split;
#[cfg(test)]
mod tests;
mod worker;

pub use adapters::{Adapter, Wanted, adapters, advice, no_driver_is_installed};

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::{Device, DeviceKind, Engine, Feed, scalar::Scalar, subtotals};
use crate::board::{Board, Rule};
use crate::error::{Error, Result, Work};
use crate::plan::{Budget, Items, Kernel, Plan, Request};
use crate::stop::Stop;
use handle::{Handle, Pipelines};
use shader::{Shader, Walk};
use worker::Worker;

const TRIAL_MEMORY: u64 = 1 << 20;

pub struct Gpu {
    device: Device,
    handle: Handle,
    walk: Walk,
    /// The kernels that have passed their trial.
    trusted: Mutex<HashMap<Shader, Arc<Pipelines>>>,
}

impl Gpu {
    pub fn open(adapter: &Adapter) -> Result<Self> {
        let is_software = adapter.device.kind == DeviceKind::Software;
        let walk = if is_software { Walk::OnPath } else { Walk::OnStack };
        Ok(Self {
            device: adapter.device.clone(),
            handle: Handle::open(adapter)?,
            walk,
            trusted: Mutex::default(),
        })
    }

    fn shader(&self, plan: &Plan) -> Shader {
        Shader::new(plan, self.walk, &self.handle.limits)
    }

    /// Compiles the plan's kernel once. Drivers miscompile, so it must first count a small problem right.
    fn pipelines(&self, plan: &Plan) -> Work<Arc<Pipelines>> {
        let shader = self.shader(plan);
        let mut trusted = self.trusted.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(pipelines) = trusted.get(&shader) {
            return Ok(pipelines.clone());
        }
        let pipelines = Arc::new(self.handle.compile(shader)?);
        let trial = trial_plan(plan)?;
        let units = 0..trial.layout.units;
        let counted = subtotals(units.clone(), |feed| {
            Worker::new(&self.handle, &pipelines, &trial, TRIAL_MEMORY)?.work(feed)
        })?;
        if counted != subtotals(units, |feed| Scalar::new(1).work(&trial, Kernel::Walk, TRIAL_MEMORY, feed))?
        {
            return Err(Error::machine("it miscounted a small trial, so its driver cannot be trusted").into());
        }
        trusted.insert(shader, pipelines.clone());
        Ok(pipelines)
    }
}

impl Engine for Gpu {
    fn device(&self) -> &Device {
        &self.device
    }

    /// While one worker fills a batch or reads one back, the others keep the device busy.
    fn workers(&self, plan: &Plan) -> usize {
        match self.device.kind {
            _ if plan.nodes < 1e8 => 1,
            DeviceKind::Gpu => 3,
            _ => 2,
        }
    }

    fn memory(&self, plan: &Plan, _kernel: Kernel) -> RangeInclusive<u64> {
        worker::memory(&self.handle, self.shader(plan), plan)
    }

    fn prepare(&self, plan: &Plan, _kernel: Kernel) -> Work<()> {
        self.pipelines(plan).map(drop)
    }

    fn work(&self, plan: &Plan, _kernel: Kernel, memory: u64, feed: &mut dyn Feed) -> Work<()> {
        Worker::new(&self.handle, &*self.pipelines(plan)?, plan, memory)?.work(feed)
    }
}

/// A small problem that the same compiled kernel can count.
fn trial_plan(plan: &Plan) -> Work<Plan> {
    const SIZE: usize = 9;
    let (board, request) = match &plan.items {
        Items::RowSets(row_sets) => (Board::new(row_sets.size.min(SIZE + 1), Rule::Classic)?, Request::Split),
        Items::Prefixes(prefixes) => {
            let grid = &prefixes.tree.grid;
            let rule = if grid.classic { Rule::Classic } else { Rule::Linkedin };
            let region = |row: usize, column: usize| ((row + column / 3) % SIZE).to_string();
            let regions: Vec<Vec<String>> =
                (0..SIZE).map(|row| (0..SIZE).map(|column| region(row, column)).collect()).collect();
            let board = if grid.has_regions() {
                Board::with_regions(&regions, rule)?
            } else {
                Board::new(SIZE, rule)?
            };
            let rows = (grid.size - prefixes.depth).min(SIZE - 2);
            (board, Request::Backtrack { depth: Some(SIZE - rows) })
        }
    };
    Plan::new(&board, request, &mut Budget { memory: u64::MAX, stop: &Stop::new(), progress: &mut |_, _| () })
}
