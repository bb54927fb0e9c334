//! The CPU engine: the shaders' twins, on threads and vector instructions chosen at run time.

mod backtrack;
mod bulk;
mod levels;
mod split;

use std::ops::RangeInclusive;
use std::sync::{LazyLock, Mutex, PoisonError};

use fearless_simd::Level;

use super::{Device, DeviceKind, Engine, Feed};
use crate::error::{Error, Halt, Result, Work};
use crate::plan::{Items, Kernel, Plan};

/// Names a lesser instruction set than the best, to compare them.
const VECTORS_VARIABLE: &str = "QUEENS_VECTORS";

pub struct Cpu {
    device: Device,
    level: Level,
    threads: usize,
    /// What stopped workers have left. An estimate stops and starts many, and would otherwise time mostly the
    /// system's work of handing out fresh memory.
    spare: Mutex<Vec<bulk::Workspace>>,
}

impl Cpu {
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self::on(chosen_path()?, threads))
    }

    pub fn on((name, level): (&str, Level), threads: usize) -> Self {
        Self { device: describe(name), level, threads, spare: Mutex::default() }
    }
}

impl Engine for Cpu {
    fn device(&self) -> &Device {
        &self.device
    }

    /// AVX-512 doubles the pace of `walk`, and does little for `bulk`.
    fn preferred_kernel(&self, plan: &Plan) -> Kernel {
        super::bulk_from(if self.device.backend == "avx512" { 26 } else { 24 }, plan)
    }

    fn workers(&self, plan: &Plan) -> usize {
        // About what starting a thread costs.
        const NODES_PER_THREAD: f64 = 200_000.0;
        ((plan.nodes / NODES_PER_THREAD) as usize).clamp(1, self.threads)
    }

    fn memory(&self, plan: &Plan, kernel: Kernel) -> RangeInclusive<u64> {
        let bytes = match (&plan.items, kernel) {
            (Items::Prefixes(prefixes), _) => backtrack::bytes(prefixes),
            (Items::RowSets(row_sets), Kernel::Walk) => split::bytes(row_sets),
            (Items::RowSets(row_sets), Kernel::Bulk) => return bulk::memory(row_sets),
        };
        bytes as u64..=bytes as u64
    }

    fn work(&self, plan: &Plan, kernel: Kernel, memory: u64, feed: &mut dyn Feed) -> Work<()> {
        let spares = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spares().pop().filter(|_| kernel == Kernel::Bulk);
        match (&plan.items, kernel) {
            (Items::Prefixes(prefixes), _) => backtrack::work(self.level, plan, prefixes, feed),
            (Items::RowSets(row_sets), Kernel::Walk) => split::work(self.level, plan, row_sets, feed),
            (Items::RowSets(row_sets), Kernel::Bulk) => {
                let mut workspace = bulk::Workspace::new(row_sets, memory, spare);
                let outcome = bulk::work(self.level, plan, row_sets, &mut workspace, feed);
                spares().extend(matches!(outcome, Err(Halt::Stopped)).then_some(workspace));
                outcome
            }
        }
    }
}

/// The instruction set that was named, or else the best.
pub fn chosen_path() -> Result<(&'static str, Level)> {
    let (paths, wanted) = (vector_paths(), std::env::var(VECTORS_VARIABLE).unwrap_or_default());
    match paths.iter().find(|(name, _)| wanted.is_empty() || *name == wanted) {
        Some(&path) => Ok(path),
        None => {
            let names: Vec<&str> = paths.iter().map(|(name, _)| *name).collect();
            Err(Error::machine(format!(
                "{VECTORS_VARIABLE} is {wanted}, but this CPU has {}",
                names.join(", ")
            )))
        }
    }
}

/// The instruction sets that this machine has, the best first.
pub fn vector_paths() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let paths: Vec<(&str, Option<Level>)> = vec![
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        ("portable", Some(Level::fallback())),
    ];
    paths.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

pub fn describe(backend: &str) -> Device {
    static NAME: LazyLock<String> = LazyLock::new(|| processor_name().unwrap_or_else(|| "CPU".to_owned()));
    let driver = format!("queens {}", env!("CARGO_PKG_VERSION"));
    Device { name: NAME.clone(), kind: DeviceKind::Cpu, backend: backend.to_owned(), driver, address: None }
}

fn processor_name() -> Option<String> {
    use sysinfo::{CpuRefreshKind, RefreshKind, System};
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    Some(system.cpus().first()?.brand().trim().to_owned()).filter(|name| !name.is_empty())
}
