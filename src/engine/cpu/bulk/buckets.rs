//! The breadth-first search of `bulk`. A level has a bucket of nodes for each set of even columns.

use fearless_simd::prelude::*;

use crate::bits;
use crate::engine::Effort;
use crate::plan::row_sets::{Halves, Row};

const WIDEST_VECTOR: usize = 16;
/// The nodes that are transposed together. Zeros follow a bucket for as many, even where vectors are narrower.
pub const GROUP: usize = 8;

/// The diagonals of a colour that no queen has taken, in each direction. A node of zeros has no open square, so
/// it can fill up a vector and count for nothing.
#[derive(Clone, Copy)]
pub struct Node {
    rising: u32,
    falling: u32,
}

impl Node {
    pub const ROOT: Self = Self { rising: u32::MAX, falling: u32::MAX };

    pub fn open_in(self, row: &Row) -> u32 {
        let [_, rising, falling] = row.shifts();
        row.open & self.rising >> rising & self.falling >> falling
    }

    pub fn with_queen(self, row: &Row, column: usize) -> Self {
        let [_, rising, falling] = row.shifts();
        Self { rising: self.rising ^ 1 << column << rising, falling: self.falling ^ 1 << column << falling }
    }
}

/// The nodes of one level, with an array for each of their two words.
pub struct Nodes {
    pub rising: Vec<u32>,
    pub falling: Vec<u32>,
}

/// Where a bucket lies in its level. Zeros follow it to the end of a vector.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

pub struct Buckets {
    /// By the number of queens in even columns.
    levels: Vec<Nodes>,
    /// By the set of columns, whose size tells the level.
    spans: Vec<Span>,
    capacity: usize,
    roots: usize,
}

impl Buckets {
    /// A level holds `capacity` nodes, which is a power of two.
    pub fn new(halves: &Halves, capacity: usize) -> Self {
        let words = || vec![0; capacity + WIDEST_VECTOR];
        Self {
            levels: (0..levels(halves)).map(|_| Nodes { rising: words(), falling: words() }).collect(),
            spans: vec![Span::default(); 1 << halves.even_lines.count],
            capacity,
            roots: 0,
        }
    }

    pub fn bytes(halves: &Halves, capacity: usize) -> usize {
        levels(halves) * (capacity + WIDEST_VECTOR) * size_of::<Node>()
            + (size_of::<Span>() << halves.even_lines.count)
    }

    /// Adds a node to the bucket of the empty set, and says whether that is full.
    pub fn add_root(&mut self, node: Node) -> bool {
        (self.levels[0].rising[self.roots], self.levels[0].falling[self.roots]) = (node.rising, node.falling);
        self.roots += 1;
        self.roots == self.capacity
    }

    /// Makes a bucket of the roots that were added since the last call, and says whether there are any.
    pub fn close_roots(&mut self) -> bool {
        let roots = std::mem::take(&mut self.roots);
        self.levels[0].rising[roots..][..WIDEST_VECTOR].fill(0);
        self.spans[0] = Span { start: 0, len: roots as u32 };
        roots > 0
    }

    pub fn nodes_in(&self, set: u32) -> u64 {
        self.spans[set as usize].len.into()
    }

    /// Makes the level of `sets` by placing a queen in `row`. It fills the buckets from `first` on, as far as they
    /// fit, leaves the others empty, and returns where it stopped.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, row: &Row, sets: &[u32], first: usize) -> (usize, Effort) {
        let (mut start, mut effort, mut filled) = (0, Effort::default(), first);
        while let Some(&set) = sets.get(filled)
            && let Some(len) = self.gather(simd, row, set, start)
        {
            self.spans[set as usize] = Span { start: start as u32, len: len as u32 };
            start += len.next_multiple_of(S::u32s::LEN);
            effort.nodes += len as u64;
            filled += 1;
        }
        effort.lane_steps = (start + filled - first) as u64;
        sets[..first]
            .iter()
            .chain(&sets[filled..])
            .for_each(|&set| self.spans[set as usize] = Span::default());
        (filled, effort)
    }

    /// Makes one bucket, which the next call overwrites, and returns how many nodes it has.
    #[inline(always)]
    pub fn passing<S: Simd>(&mut self, simd: S, row: &Row, set: u32) -> (&Nodes, usize) {
        let len = self.gather(simd, row, set, 0).expect("a bucket is no larger than the level before it");
        (&self.levels[set.count_ones() as usize], len)
    }

    /// Writes the bucket of `set` from `start` on, unless it may not fit, and returns how many nodes it has.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, row: &Row, set: u32, start: usize) -> Option<usize> {
        let (lanes, splat) = (S::u32s::LEN, |word: u32| S::u32s::splat(simd, word));
        let [parents, children] = &mut self.levels[set.count_ones() as usize - 1..][..2] else { return None };
        let room = self.capacity + WIDEST_VECTOR;
        let (all_rising, all_falling) = (&mut children.rising[..room], &mut children.falling[..room]);
        let ([_, rising_shift, falling_shift], mut end) = (row.shifts(), start);
        for column in bits::members(set & row.open) {
            let span = self.spans[(set ^ 1 << column) as usize];
            let parent =
                span.start as usize..span.start as usize + (span.len as usize).next_multiple_of(lanes);
            if end + parent.len() > self.capacity {
                return None;
            }
            let (rising_bit, falling_bit) = (column as u32 + rising_shift, column as u32 + falling_shift);
            let (rising_queen, falling_queen) = (splat(1 << rising_bit), splat(1 << falling_bit));
            let vectors = parents.rising[parent.clone()].chunks_exact(lanes);
            for (rising, falling) in vectors.zip(parents.falling[parent].chunks_exact(lanes)) {
                let (rising, falling) =
                    (S::u32s::from_slice(simd, rising), S::u32s::from_slice(simd, falling));
                let (rising, falling) = (rising ^ rising_queen, falling ^ falling_queen);
                let open = ((rising & rising_queen) | (falling & falling_queen)).simd_eq(splat(0));
                let (rising, falling) = (rising.compress(open), falling.compress(open));
                rising.store_slice(&mut all_rising[end..end + lanes]);
                falling.store_slice(&mut all_falling[end..end + lanes]);
                end += open.to_bitmask().count_ones() as usize;
            }
        }
        // One word of zeros closes every square.
        all_rising[end..end + lanes.max(GROUP)].fill(0);
        Some(end - start)
    }
}

/// The last two rows need none, unless they are all that there are.
fn levels(halves: &Halves) -> usize {
    halves.even_lines.count.saturating_sub(1).max(3)
}
