//! A search by level batches: what both CPU kernels share.
//!
//! Each level of the tree keeps a list of nodes, one array for each word of a node. A pass takes a batch from
//! the end of a list, places one more queen in every node, a vector of nodes at a time, and packs the nodes that
//! have squares left back into the list and their living children into the next. So lanes stay full and no
//! branch depends on one node.

use std::ops::Range;

use crate::board::MAX_SIZE;
use crate::engine::{Effort, Feed};
use crate::error::Work;

/// The nodes in one pass. The busy levels' batches together should fit in the first cache.
pub const BATCH: usize = 384;
/// The queens that a pass tries in each node before it packs it back.
pub const TRIES: usize = 2;
const WIDEST_VECTOR: usize = 32;

/// One word of every node of a level. A level is passed over once it holds a batch, so it holds less than
/// one, plus the children of another. Packing writes a whole vector.
pub type Words<Word> = [Word; BATCH + TRIES * BATCH + WIDEST_VECTOR];

pub fn zeroed_words<Word: bytemuck::Pod + Default>(count: usize) -> Vec<Words<Word>> {
    vec![[Word::default(); _]; count]
}

/// How many nodes each level holds. Level 0 is the deepest.
pub struct Levels {
    lengths: [usize; MAX_SIZE + 1],
    /// The levels that hold a batch, and those that hold anything.
    full: u64,
    occupied: u64,
    pub effort: Effort,
}

impl Levels {
    pub fn new() -> Self {
        Self { lengths: [0; _], full: 0, occupied: 0, effort: Effort::default() }
    }

    #[inline(always)]
    pub fn len(&self, level: usize) -> usize {
        self.lengths[level]
    }

    #[inline(always)]
    pub fn set_len(&mut self, level: usize, len: usize) {
        self.lengths[level] = len;
        self.full = self.full & !(1 << level) | u64::from(len >= BATCH) << level;
        self.occupied = self.occupied & !(1 << level) | u64::from(len > 0) << level;
    }

    /// The next pass: the deepest full batch, or when `draining`, whatever is left nearest the root.
    #[inline(always)]
    pub fn next_pass(&self, draining: bool) -> Option<(usize, Range<usize>)> {
        let level = match self.full {
            0 if draining => self.occupied.checked_ilog2()?,
            0 => return None,
            full => full.trailing_zeros(),
        } as usize;
        Some((level, self.lengths[level].saturating_sub(BATCH)..self.lengths[level]))
    }

    /// Reports the effort and looks for a stop, every few milliseconds.
    #[inline(always)]
    pub fn pace(&mut self, feed: &mut dyn Feed) -> Work<()> {
        if self.effort.lane_steps < 1 << 22 {
            return Ok(());
        }
        self.report(feed);
        feed.stop().check()
    }

    pub fn report(&mut self, feed: &mut dyn Feed) {
        feed.spend(std::mem::take(&mut self.effort));
    }
}
