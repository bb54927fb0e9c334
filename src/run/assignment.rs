//! Gets devices ready for a plan: each gets a kernel, and its share of the threads and the memory.

use std::sync::Arc;

use rayon::prelude::*;

use super::context::Context;
use super::devices::LazyEngine;
use super::ledger::Author;
use super::spot_check::SpotChecks;
use crate::engine::Device;
use crate::error::{Error, Result, unless_stopped};
use crate::number::Bytes;
use crate::plan::{Kernel, Plan};

/// What one CPU thread places while a hardware GPU starts.
const NODES_PER_START_UP: f64 = 5e8;

/// How one device is to count one plan.
#[derive(Clone)]
pub struct Assignment {
    pub engine: LazyEngine,
    pub kernel: Kernel,
    pub author: Arc<Author>,
    pub workers: usize,
    pub memory_per_worker: u64,
    /// The memory that the workers were fitted into.
    pub memory_cap: u64,
    pub spot_checks: Option<SpotChecks>,
}

impl Assignment {
    /// Opens the device, tries the kernel there, and fits its workers into `memory_cap`.
    pub fn new(engine: &LazyEngine, plan: &Plan, kernel: Kernel, memory_cap: u64) -> Result<Self> {
        let ready = unless_stopped(engine.ready(plan, kernel)).map_err(|error| engine.blame(&error))?;
        let ready = ready.expect("a trial has no token to stop it");
        let (least, most) = ready.memory(plan, kernel).into_inner();
        if least > memory_cap {
            return Err(Error::memory(&format!("a table on {}", engine.device), least as f64, memory_cap));
        }
        let workers = ready.workers(plan).min((memory_cap / least.max(1)).try_into().unwrap_or(usize::MAX));
        Ok(Self {
            engine: engine.clone(),
            kernel,
            author: Author::new(&engine.device, kernel),
            workers,
            memory_per_worker: most.min(memory_cap / workers as u64),
            memory_cap,
            spot_checks: None,
        })
    }

    /// The same with the kernel that the engine prefers, or else with the plan's other kernel and a note.
    fn preferred(engine: &LazyEngine, plan: &Plan, memory_cap: u64) -> Result<(Self, Option<String>)> {
        let opened = engine.open().map_err(|error| engine.blame(&error))?;
        let kernel = opened.preferred_kernel(plan);
        match (Self::new(engine, plan, kernel, memory_cap), other_kernel(plan, kernel)) {
            (Err(error), Some(other)) => {
                let note = format!("{error}; using the kernel {other}");
                Ok((Self::new(engine, plan, other, memory_cap)?, Some(note)))
            }
            (assignment, _) => {
                let (assignment, ample) = (assignment?, *opened.memory(plan, kernel).end());
                let is_cramped = kernel == Kernel::Bulk && assignment.memory_per_worker < ample / 8;
                let note = format!("the kernel bulk is faster with {} for each worker", Bytes(ample as f64));
                Ok((assignment, is_cramped.then_some(note)))
            }
        }
    }

    pub fn device(&self) -> &Device {
        &self.engine.device
    }

    pub fn memory(&self) -> u64 {
        self.workers as u64 * self.memory_per_worker
    }
}

pub fn other_kernel(plan: &Plan, kernel: Kernel) -> Option<Kernel> {
    plan.kernels().iter().copied().find(|&other| other != kernel)
}

/// The devices that the options give for so many units of `plan`. With no `kernel`, each takes its preferred one.
pub fn choose(
    context: &mut Context,
    plan: &Plan,
    kernel: Option<Kernel>,
    units: usize,
) -> Result<Vec<Assignment>> {
    let devices = context.devices;
    if !devices.is_auto() {
        return ready(context, &devices.chosen()?, plan, kernel);
    }
    let nodes = plan.nodes * units as f64 / f64::from(plan.layout.units);
    if nodes > NODES_PER_START_UP * devices.threads.min(units) as f64 {
        let on_hardware = |engine| ready(context, &[engine], plan, kernel);
        match devices.best_hardware().and_then(|best| best.map(on_hardware).transpose()) {
            Ok(Some(assignments)) => return Ok(assignments),
            Ok(None) => {}
            Err(error) => context.note(format!("{error}; counting on the CPU")),
        }
    }
    if let Some(advice) = devices.advice() {
        context.note(advice);
    }
    ready(context, &[devices.cpu()?], plan, kernel)
}

/// Readies these engines, all at once. It fails only if none can work.
pub fn ready(
    context: &mut Context,
    engines: &[LazyEngine],
    plan: &Plan,
    kernel: Option<Kernel>,
) -> Result<Vec<Assignment>> {
    let memory = context.memory_cap().saturating_sub(plan.bytes()) / engines.len() as u64;
    let assign = |engine: &LazyEngine| match kernel {
        Some(kernel) => Ok((Assignment::new(engine, plan, kernel, memory)?, None)),
        None => Assignment::preferred(engine, plan, memory),
    };
    let outcomes: Vec<Result<_>> =
        if let [engine] = engines { vec![assign(engine)] } else { engines.par_iter().map(assign).collect() };
    let can_work = outcomes.iter().any(Result::is_ok);
    let mut assignments = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok((assignment, note)) => {
                note.into_iter().for_each(|note| context.note(note));
                assignments.push(assignment);
            }
            Err(error) if can_work => context.note(format!("{error}; counting without it")),
            Err(error) => return Err(error),
        }
    }
    Ok(assignments)
}

pub fn devices(assignments: &[Assignment]) -> Vec<Device> {
    assignments.iter().map(|assignment| assignment.device().clone()).collect()
}
