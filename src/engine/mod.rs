//! Counts units. One trait, with the GPU and the CPU behind it. Knows nothing of files, terminals or totals.

pub mod cpu;
mod device;
pub mod gpu;
pub mod scalar;
#[cfg(test)]
mod tests;

pub use device::{Device, DeviceKind};

use std::ops::{Range, RangeInclusive};

use crate::error::Work;
use crate::plan::{Items, Kernel, Plan};
use crate::stop::Stop;

pub trait Engine: Send + Sync {
    fn device(&self) -> &Device;

    /// The one of the plan's kernels that should be the faster here, where there is no time to try both.
    fn preferred_kernel(&self, plan: &Plan) -> Kernel {
        bulk_from(24, plan)
    }

    /// How many threads should call [`work`](Self::work) at once.
    fn workers(&self, plan: &Plan) -> usize;

    /// The least memory with which one worker can count `plan`, and the most that it would use.
    fn memory(&self, plan: &Plan, kernel: Kernel) -> RangeInclusive<u64>;

    /// Gets ready for `plan`, and proves on a small problem that it counts right.
    fn prepare(&self, _plan: &Plan, _kernel: Kernel) -> Work<()> {
        Ok(())
    }

    /// Counts units from `feed` until it has no more, within `memory` bytes.
    fn work(&self, plan: &Plan, kernel: Kernel, memory: u64, feed: &mut dyn Feed) -> Work<()>;
}

/// One worker's source of units. A unit that was taken and not finished goes to another worker.
pub trait Feed {
    fn take(&mut self) -> Option<u32>;

    fn finish(&mut self, unit: u32, subtotal: u128);

    /// Called many times a second, finished unit or not.
    fn spend(&mut self, effort: Effort);

    fn stop(&self) -> &Stop;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Queens placed.
    pub nodes: u64,
    /// Under `split`, the placements of one colour that were counted. The kernels differ only where a
    /// row set has none of one colour: `walk` on the CPU then skips the other.
    pub placements: u64,
    /// The steps of all lanes, with those that idled or stepped back.
    pub lane_steps: u64,
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, more: Self) {
        self.nodes += more.nodes;
        self.placements += more.placements;
        self.lane_steps += more.lane_steps;
    }
}

/// `bulk` gains with the size of the board, and only where blocks share their buckets.
fn bulk_from(size: usize, plan: &Plan) -> Kernel {
    match &plan.items {
        Items::RowSets(row_sets) if row_sets.grouping.outer > 0 && row_sets.size >= size => Kernel::Bulk,
        _ => Kernel::Walk,
    }
}

/// `sum + count × weight`. No board has 2^128 solutions, so only a wrong number can overflow.
fn add_weighted(sum: u128, count: u128, weight: u128) -> Work<u128> {
    let total = count.checked_mul(weight).and_then(|product| product.checked_add(sum));
    Ok(total.ok_or_else(|| crate::Error::machine("a subtotal is impossibly large"))?)
}

/// Runs one worker on the calling thread, and returns the units that it finishes with their subtotals.
#[cfg(test)]
fn subtotals(units: Range<u32>, work: impl FnOnce(&mut dyn Feed) -> Work<()>) -> Work<Vec<(u32, u128)>> {
    let mut feed = Alone { units, finished: Vec::new(), stop: Stop::new() };
    work(&mut feed)?;
    Ok(feed.finished)
}

struct Alone {
    units: Range<u32>,
    finished: Vec<(u32, u128)>,
    stop: Stop,
}

impl Feed for Alone {
    fn take(&mut self) -> Option<u32> {
        self.units.next()
    }

    fn finish(&mut self, unit: u32, subtotal: u128) {
        self.finished.push((unit, subtotal));
    }

    fn spend(&mut self, _effort: Effort) {}

    fn stop(&self) -> &Stop {
        &self.stop
    }
}
