//! The placements in the first rows of an empty board, counted by their tally and their last row.
//!
//! ```text
//! ways(tally, last) = the sum of ways(tally − last, before) over the patterns `before` that do not touch `last`
//! ```
//!
//! Only standard tallies ([`segments`](super::segments)) are kept, each made when it is first asked for.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use fearless_simd::{prelude::*, u64x8};
use foldhash::fast::FixedState;

use super::segments::Standard;
use super::tally::Tally;
use super::{Allowance, patterns, too_many_ways};
use crate::bits;
use crate::board::MAX_SIZE;
use crate::error::Work;
use crate::vectors::dispatch;

const LANES: usize = 8;
/// So many tables, each with its own lock, that threads seldom wait.
const TABLES: usize = 256;
/// What a table and the allocator take for each half.
const OVERHEAD: usize = 96;
/// Progress is told, and the memory forecast, each time that this many halves have been made.
const STRIDE: u64 = 1024;
/// Making a half takes about as long as this many joins.
const JOINS_IN_A_HALF: f64 = 20.0;
/// A count whose forecast is this many times the cap is refused before it gets there.
const SURE_EXCESS: f64 = 1.5;

/// What a count is expected to take.
pub struct Workload {
    pub halves: f64,
    pub joins: f64,
}

/// A vector's worth of last rows, and the placements that end in each. Spare lanes have no ways.
#[derive(Clone, Copy, Default)]
struct Endings {
    patterns: [u32; LANES],
    ways: [u64; LANES],
}

/// The placements that have one standard tally. All their ways together fit in 64 bits.
#[derive(Clone)]
struct Half(Arc<[Endings]>);

impl Half {
    fn new(endings: &[(u32, u64)]) -> Work<Self> {
        let total = endings.iter().try_fold(0u64, |total, &(_, ways)| total.checked_add(ways));
        total.ok_or_else(|| too_many_ways(u64::BITS))?;
        let packed = |chunk: &[(u32, u64)]| {
            let lane = |lane: usize| chunk.get(lane).copied().unwrap_or_default();
            Endings {
                patterns: std::array::from_fn(|index| lane(index).0),
                ways: std::array::from_fn(|index| lane(index).1),
            }
        };
        Ok(Self(endings.chunks(LANES).map(packed).collect()))
    }

    /// The placements whose last row has no star in `closed`.
    #[inline(always)]
    fn avoiding<S: Simd>(&self, simd: S, closed: u32) -> u64 {
        let (zero, closed) = (u64x8::splat(simd, 0), u64x8::splat(simd, closed.into()));
        let mut sums = zero;
        for Endings { patterns, ways } in self.0.iter() {
            let is_clear = (u64x8::from_fn(simd, |lane| patterns[lane].into()) & closed).simd_eq(zero);
            sums += is_clear.select(u64x8::from_slice(simd, ways), zero);
        }
        sums.reduce_sum()
    }
}

/// The stars that two neighbouring columns can have in the first `rows` rows of a solution. They take one in every
/// other row at most, both here and in the rows that follow.
pub fn pair_range(size: usize, stars: usize, rows: usize) -> RangeInclusive<usize> {
    (2 * stars).saturating_sub((size - rows).div_ceil(2))..=rows.div_ceil(2)
}

pub struct Halves<'a> {
    size: usize,
    stars: usize,
    allowance: &'a Allowance<'a>,
    tables: Vec<RwLock<HashMap<Tally, Half, FixedState>>>,
    expected: Workload,
    /// The share of the joins that is done.
    joined: Mutex<f64>,
    made: AtomicU64,
    bytes: AtomicU64,
}

impl<'a> Halves<'a> {
    pub fn new(size: usize, stars: usize, expected: Workload, allowance: &'a Allowance) -> Self {
        let tables = (0..TABLES).map(|_| RwLock::default()).collect();
        let (joined, made, bytes) = Default::default();
        Self { size, stars, allowance, tables, expected, joined, made, bytes }
    }

    /// Tells the progress, once a further share of the joins is done.
    pub fn tell(&self, share: f64) {
        let mut joined = self.joined.lock().expect("no thread panics");
        *joined += share;
        let Workload { halves, joins } = self.expected;
        let made = self.made.load(Ordering::Relaxed) as f64;
        // The halves are forecast only roughly, so some are taken to be due as long as joins are.
        let (made, due) = (JOINS_IN_A_HALF * made, JOINS_IN_A_HALF * halves * (1.0 - *joined));
        let share = (made + *joined * joins) / (made + due + joins);
        (self.allowance.progress)(share, self.expected_bytes());
    }

    /// The memory that the halves are expected to take in the end.
    fn expected_bytes(&self) -> f64 {
        let [made, bytes] = [&self.made, &self.bytes].map(|sum| sum.load(Ordering::Relaxed) as f64);
        bytes * (self.expected.halves / made.max(1.0)).max(1.0)
    }

    /// The solutions whose first `rows` rows have the tally `above`, and whose other rows have `below`.
    pub fn join(&self, above: Tally, below: Tally, rows: usize) -> Work<u128> {
        let above = Standard::of(above);
        let top = self.half(above.tally, rows)?;
        if top.0.is_empty() {
            return Ok(0);
        }
        let below = Standard::of(below);
        let bottom = self.half(below.tally, self.size - rows)?;
        let mut shadows = [0; MAX_SIZE];
        bits::members(above.tally.places())
            .for_each(|column| shadows[column] = below.shadow(above.source(column)));
        Ok(dispatch!(self.allowance.vectors, simd => pairs(simd, &top, &bottom, &shadows)))
    }

    fn half(&self, tally: Tally, rows: usize) -> Work<Half> {
        // Another seed than the tables' own, or each would use a part of its slots.
        let table = &self.tables[FixedState::with_seed(1).hash_one(tally) as usize % TABLES];
        if let Some(half) = table.read().expect("no thread panics").get(&tally) {
            return Ok(half.clone());
        }
        self.allowance.stop.check()?;
        let half = self.make(tally, rows)?;
        if table.write().expect("no thread panics").insert(tally, half.clone()).is_none() {
            self.bytes.fetch_add((size_of_val(&*half.0) + OVERHEAD) as u64, Ordering::Relaxed);
            if self.made.fetch_add(1, Ordering::Relaxed) % STRIDE == STRIDE - 1 {
                self.tell(0.0);
                let (held, expected) = (self.bytes.load(Ordering::Relaxed) as f64, self.expected_bytes());
                self.allowance.allow(held.max(expected / SURE_EXCESS), expected)?;
            }
        }
        Ok(half)
    }

    fn make(&self, tally: Tally, rows: usize) -> Work<Half> {
        if rows == 0 {
            return Half::new(&[(0, 1)]);
        }
        let mut endings = Vec::new();
        for last in self.last_rows(tally, rows) {
            let before = Standard::of(tally - Tally::of(bits::members(last)));
            let closed = bits::members(last).fold(0, |closed, column| closed | before.shadow(column));
            let half = self.half(before.tally, rows - 1)?;
            let ways = dispatch!(self.allowance.vectors, simd => half.avoiding(simd, closed));
            endings.extend((ways != 0).then_some((last, ways)));
        }
        Half::new(&endings)
    }

    /// The patterns that leave each two neighbouring columns within the range of the row before.
    fn last_rows(&self, tally: Tally, rows: usize) -> Vec<u32> {
        let (range, places) = (pair_range(self.size, self.stars, rows - 1), tally.places());
        let (mut open, mut due) = (places, 0);
        for column in bits::members(places) {
            // An empty column may be the board's edge in another arrangement, so it sets no least number.
            let has_neighbour = places >> column & 2 != 0;
            let stars = tally.at(column) + if has_neighbour { tally.at(column + 1) } else { 0 };
            if stars > *range.end() {
                due |= 1 << column;
            } else if has_neighbour && stars <= *range.start() {
                open &= !(0b11 << column);
            }
        }
        let mut found = Vec::new();
        patterns::each(open, due, self.stars, &mut |pattern| found.push(pattern));
        found
    }
}

/// The pairs of placements whose last rows do not touch. `shadows` tells what each column of `top` closes in
/// `bottom`. It is at most the product of two 64-bit numbers.
#[inline(always)]
fn pairs<S: Simd>(simd: S, top: &Half, bottom: &Half, shadows: &[u32; MAX_SIZE]) -> u128 {
    let mut sum = 0;
    for Endings { patterns, ways } in top.0.iter() {
        for (&pattern, &ways) in patterns.iter().zip(ways).take_while(|&(_, &ways)| ways != 0) {
            let closed = bits::members(pattern).fold(0, |closed, column| closed | shadows[column]);
            sum += u128::from(ways) * u128::from(bottom.avoiding(simd, closed));
        }
    }
    sum
}
