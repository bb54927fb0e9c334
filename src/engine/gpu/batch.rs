//! A batch: the tickets that a device works through before anything is added up.

use crate::engine::Feed;
use crate::error::Work;

#[derive(Default)]
pub struct Batch {
    /// The method's read-only buffers, in the order of their bindings after `lookup`.
    pub inputs: [Vec<u32>; 3],
    pub tickets: u32,
    /// The size of the buffer that the search writes to. It starts as zeros, but in a trial.
    pub output_words: u64,
    pub head_start: Option<HeadStart>,
    /// The workgroups of `sum`, in two dimensions.
    pub sum_groups: [u32; 2],
    /// One for each total that `sum` writes.
    pub shares: Vec<Share>,
}

/// What a trial puts in the output beforehand, so that a short search ends in large numbers.
#[derive(Default)]
pub struct HeadStart {
    pub words: Vec<u32>,
    /// The placements that those words stand for, modulo 2^64.
    pub leaves: u64,
}

/// The part of a unit that is in one batch.
pub struct Share {
    pub unit: u32,
    /// How many entries `sum` must have seen.
    pub entries: u32,
    pub ends_unit: bool,
}

impl Batch {
    pub fn clear(&mut self) {
        self.inputs.iter_mut().for_each(Vec::clear);
        self.shares.clear();
        (self.tickets, self.output_words) = (0, 0);
    }

    /// What it takes on the device, and for its inputs twice more on the way there.
    pub fn bytes(&self) -> u64 {
        let inputs: usize = self.inputs.iter().map(Vec::len).sum();
        4 * (3 * inputs as u64 + self.output_words) + 64 * self.shares.len() as u64
    }

    /// Begins a share of `unit`, and returns the number of its total.
    pub fn begin_share(&mut self, unit: u32) -> u32 {
        self.shares.push(Share { unit, entries: 0, ends_unit: false });
        self.shares.len() as u32 - 1
    }
}

/// When a batch is full. It may pass these by its last item.
#[derive(Clone, Copy)]
pub struct BatchLimit {
    pub tickets: u32,
    pub bytes: u64,
}

impl BatchLimit {
    pub fn is_filled_by(self, batch: &Batch) -> bool {
        batch.tickets >= self.tickets || batch.bytes() >= self.bytes
    }
}

/// The host's side of a method's shader.
pub trait Packer {
    /// The table that stays the same for the whole plan.
    fn lookup(&self) -> Vec<u32>;

    /// Fills an empty batch, going on from where the last one ended. It stays without shares when no work is left.
    fn fill(&mut self, batch: &mut Batch, room: BatchLimit, feed: &mut dyn Feed) -> Work<()>;
}
