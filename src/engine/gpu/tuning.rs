//! The settings in which hardware and software adapters differ. None of them changes a count.

use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// Whether to spend registers and arithmetic to spare an indexed load.
    pub avoids_loads: bool,
    /// While one worker fills a batch or reads one back, the others keep the device busy.
    pub workers: usize,
    pub lanes: u32,
    /// The pool of a worker's first dispatch. Later ones are sized by the time that the last took.
    pub first_grants: u32,
    /// The bounds of the most rounds that one lane may make in a dispatch.
    pub rounds: RangeInclusive<u32>,
    /// The workgroups that share the dot product of each pair of colours.
    pub slices: u32,
    pub batch_bytes: u64,
    /// What a worker of `bulk` takes. A round has some thirty dispatches, so a fast card needs large ones. But
    /// all workers together must fit a card of 4 GiB.
    pub bulk_bytes: u64,
}

impl Tuning {
    pub fn hardware() -> Self {
        Self {
            avoids_loads: false,
            workers: 3,
            // Twice what the largest cards run at once. A lane that finds the pool empty costs almost nothing.
            lanes: 1 << 18,
            first_grants: 1 << 14,
            rounds: 64..=8192,
            slices: 8,
            batch_bytes: 768 << 20,
            bulk_bytes: 1 << 30,
        }
    }

    pub fn software() -> Self {
        let lanes = 256 * std::thread::available_parallelism().map_or(1, usize::from) as u32;
        Self {
            avoids_loads: true,
            workers: 2,
            lanes,
            first_grants: lanes,
            // These, with the loops that decode their tickets, stay under the 65,535 turns that lavapipe allows.
            rounds: 384..=384,
            slices: 1,
            batch_bytes: 32 << 20,
            bulk_bytes: 128 << 20,
        }
    }
}
