//! The problem that a compiled shader must count right before it is trusted.
//!
//! A small board would not do: its lanes are never saved, and its numbers fit one limb. So a trial is a made-up
//! batch, as wide and as deep as the shader can take, with few open squares to keep it quick. Lanes are saved after
//! every second round. Its weights are huge and its counters start high, so sums are compared modulo 2^128.

mod backtrack;
pub mod bulk;
mod split;

use fastrand::Rng;

use super::batch::Batch;
use super::handle::{Handle, Program};
use super::tuning::Tuning;
use super::variant::{Algorithm, Variant};
use super::worker::LaneWorker;
use crate::engine::Alone;
use crate::engine::scalar::Recursion;
use crate::error::{Error, Work};
use crate::stop::Stop;

/// Many times what a trial takes. A miscompiled lane may never finish.
const MOST_DISPATCHES: u32 = 400;

struct Trial {
    size: usize,
    lookup: Vec<u32>,
    batch: Batch,
    /// The right total of each share.
    totals: Vec<u128>,
}

pub fn run(handle: &Handle, program: &Program, variant: Variant, seed: u64) -> Work<()> {
    let mut feed = Alone { units: 0..0, finished: Vec::new(), stop: Stop::new() };
    let (scalar, random) = (&mut Recursion { feed: &mut feed, nodes: 0 }, &mut Rng::with_seed(seed));
    let trial = match variant.algorithm {
        Algorithm::Backtrack { geometry, regions } => {
            backtrack::trial(variant, geometry, regions, scalar, random)?
        }
        Algorithm::Split { digits, few_ranks, .. } => {
            split::trial(variant, digits, few_ranks, scalar, random)?
        }
    };
    // Several workgroups, in which each lane takes several tickets.
    let lanes = (trial.batch.tickets / 3).max(2 * variant.workgroup);
    let tuning = Tuning { lanes, first_grants: lanes, rounds: 2..=2, ..Tuning::software() };
    let mut worker = LaneWorker::new(handle, program, variant, &tuning, u64::MAX);
    worker.begin_board(trial.size, &trial.lookup)?;
    let mut dispatches = 0;
    let totals = worker.count(&trial.batch, &mut |_| {
        dispatches += 1;
        if dispatches < MOST_DISPATCHES { Ok(()) } else { Err(failed().into()) }
    })?;
    if totals == trial.totals { Ok(()) } else { Err(failed().into()) }
}

pub fn failed() -> Error {
    Error::machine("it miscounted a small trial, so its driver cannot be trusted")
}

/// A random word, most often one of those at which sums and products carry.
pub fn edgy_word(random: &mut Rng) -> u32 {
    const EDGES: [u32; 7] = [0, 1, 0x7fff_ffff, 0x8000_0001, u32::MAX - 1, u32::MAX, u32::MAX];
    EDGES.get(random.usize(..10)).copied().unwrap_or_else(|| random.u32(..))
}
