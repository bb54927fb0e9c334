//! The last two rows of `bulk`: how many nodes of a bucket leave both of two cells open.
//!
//! Eight nodes are a *group*. Transposed, a group has a byte for each diagonal, and so a byte for each cell, with
//! a bit for each node. One shuffle then counts, for one cell of the first row and all 16 of the second, the nodes
//! that leave both open: the first cell's byte picks a table of population counts, and the second row indexes it.

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16, u32x8, u64x4};

use super::buckets::{Buckets, GROUP, Nodes};
use super::final_sets;
use crate::bits;
use crate::engine::Effort;
use crate::plan::row_sets::{End, Fan, Halves, Row};

/// The groups whose counts fit in a byte.
const MOST_GROUPS: usize = 31;
const COLUMNS: usize = 16;
const TABLE_BYTES: u16 = 32;

/// For each byte, how many bits its low half shares with each of the numbers 0 to 15, and then its high half. It
/// is so long that no 16-bit offset needs a check.
#[repr(align(64))]
struct SharedBits([u8; (1 << 16) + TABLE_BYTES as usize]);

/// For a set V of even columns and each column y, the placements that have y in the last row and V above it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Counts([u32; COLUMNS]);

/// The open cells of one row in one group, in the forms that the first and the second row of a pair need.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct OpenCells {
    /// For each free column, the offset of its byte's table in `SharedBits`.
    tables: [u16; COLUMNS],
    /// For each column the low half of its byte, and then for each the high half.
    halves: [u8; 2 * COLUMNS],
}

/// A row that is one of the last two in some search of the branch.
struct LastRow {
    shifts: [usize; 2],
    /// All ones for each open column.
    open: [u8; COLUMNS],
    groups: [OpenCells; MOST_GROUPS],
}

struct RowPair {
    /// Indices into the last rows.
    rows: [usize; 2],
    /// All ones at 16 + y − x, unless the first row's column x and the second's y share a diagonal.
    apart: [u8; 2 * COLUMNS],
}

pub struct Pairs<'a> {
    halves: &'a Halves,
    shared_bits: Box<SharedBits>,
    /// For each group in hand and each direction, a byte for each diagonal.
    diagonals: [[[u8; 32]; 2]; MOST_GROUPS],
    rows: Vec<LastRow>,
    pairs: Vec<RowPair>,
    /// For each pair and each rank of V. They are zeros between branches. None can wrap: a node adds at most 1 to
    /// each, and a branch has fewer than 16 nodes for each of a level's 2^23.
    counts: Vec<Counts>,
    sets_per_pair: usize,
    /// For each final set and each of its columns, where a pair counts the placements that have that column last.
    places: Vec<u32>,
    /// Whether `places` are white's, and the columns in each of their sets.
    places_are_for: (bool, usize),
}

impl<'a> Pairs<'a> {
    pub fn new(halves: &'a Halves) -> Self {
        let mut shared_bits = Box::new(SharedBits([0; _]));
        for (byte, table) in (0..=u8::MAX).zip(shared_bits.0.chunks_mut(TABLE_BYTES.into())) {
            let halves =
                [byte & 15, byte >> 4].into_iter().flat_map(|half| (0..16).map(move |other| half & other));
            table.iter_mut().zip(halves).for_each(|(count, shared)| *count = shared.count_ones() as u8);
        }
        Self {
            halves,
            shared_bits,
            diagonals: [[[0; _]; _]; _],
            rows: Vec::new(),
            pairs: Vec::new(),
            counts: Vec::new(),
            sets_per_pair: 0,
            places: Vec::new(),
            places_are_for: (false, 0),
        }
    }

    /// For fans of at most so many ends.
    pub fn bytes(halves: &Halves, ends: usize) -> usize {
        // Eight outer rows leave six to choose the last two from, in 15 ways.
        const MOST_PAIRS: usize = 15;
        let counts = ends.min(MOST_PAIRS) * halves.widest() * size_of::<Counts>();
        let places = halves.widest() * halves.even_lines.count * size_of::<u32>();
        size_of::<SharedBits>() + COLUMNS * size_of::<LastRow>() + counts + places
    }

    /// Gets ready for `ends`, which agree in their first `placed` rows and have two more each.
    pub fn begin(&mut self, fan: &Fan, ends: &[End], placed: usize) {
        let all = ends.iter().fold(0, |all, end| all | end.after(placed));
        self.rows.truncate(all.count_ones() as usize);
        self.rows.resize_with(all.count_ones() as usize, || LastRow {
            shifts: [0; 2],
            open: [0; _],
            groups: Default::default(),
        });
        for (last_row, row) in
            self.rows.iter_mut().zip(bits::members(all).map(|index| &fan.later_rows[index]))
        {
            let [_, rising, falling] = row.shifts();
            last_row.shifts = [rising as usize % COLUMNS, falling as usize % COLUMNS];
            last_row.open =
                std::array::from_fn(|column| if row.open >> column & 1 == 1 { u8::MAX } else { 0 });
        }
        self.pairs.clear();
        for last_two in ends.iter().map(|end| end.after(placed)) {
            let first = bits::lowest(last_two);
            let rows = [first, last_two ^ first].map(|row| (all & (row - 1)).count_ones() as usize);
            let mut apart = [u8::MAX; _];
            for (one, other) in self.rows[rows[0]].shifts.into_iter().zip(self.rows[rows[1]].shifts) {
                apart[COLUMNS + one - other] = 0;
            }
            self.pairs.push(RowPair { rows, apart });
        }
        self.sets_per_pair = self.halves.evens_of_size(placed + 1).len();
        let needed = self.pairs.len() * self.sets_per_pair;
        self.counts.reserve_exact(needed.saturating_sub(self.counts.len()));
        self.counts.resize(needed.max(self.counts.len()), bytemuck::Zeroable::zeroed());
        let wanted = (fan.is_white, placed + 2);
        if std::mem::replace(&mut self.places_are_for, wanted) != wanted {
            self.places.clear();
            for set in final_sets(self.halves, fan) {
                let rank_without = |last: usize| self.halves.even_ranks[(set ^ 1 << last) as usize];
                self.places
                    .extend(bits::members(set).map(|last| rank_without(last) * COLUMNS as u32 + last as u32));
            }
        }
    }

    /// Makes the bucket of each of `sets` by placing a queen in `row`, and counts the pairs that finish its nodes.
    #[inline(always)]
    pub fn count<S: Simd>(&mut self, simd: S, buckets: &mut Buckets, row: &Row, sets: &[u32]) -> Effort {
        let mut effort = Effort { lane_steps: sets.len() as u64, ..Effort::default() };
        for &set in sets {
            let (nodes, len) = buckets.passing(simd, row, set);
            effort.nodes += len as u64;
            effort.lane_steps += len.next_multiple_of(GROUP) as u64;
            let free = bits::first(self.halves.even_lines.count) ^ set;
            for first in (0..len).step_by(MOST_GROUPS * GROUP) {
                let groups = (len - first).div_ceil(GROUP).min(MOST_GROUPS);
                self.transpose(simd, nodes, first, groups, free);
                // A constant width keeps the sums in registers.
                match free.count_ones() {
                    9 => self.multiply::<S, 9>(simd, groups, set, free),
                    10 => self.multiply::<S, 10>(simd, groups, set, free),
                    11 | 12 => self.multiply::<S, 6>(simd, groups, set, free),
                    _ => self.multiply::<S, 8>(simd, groups, set, free),
                }
            }
        }
        effort
    }

    /// Finds the open cells of each last row, for so many groups from the node `first` on.
    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S, nodes: &Nodes, first: usize, groups: usize, free: u32) {
        let columns = u8x16::from_fn(simd, |column| column as u8);
        let free_columns = columns.compress(SimdMask::from_bitmask(simd, free.into()));
        let to_halves = u32x8::load_array(simd, [0, 0, 0, 0, 4, 4, 4, 4]);
        let words = |words| <[u32]>::as_chunks::<GROUP>(words).0.iter();
        let range = first..first + groups * GROUP;
        for ((diagonals, rising), falling) in self
            .diagonals
            .iter_mut()
            .zip(words(&nodes.rising[range.clone()]))
            .zip(words(&nodes.falling[range]))
        {
            *diagonals = [transposed(simd, rising).to_array(), transposed(simd, falling).to_array()];
        }
        for row in &mut self.rows {
            let (open, shifts) = (u8x16::load_array(simd, row.open), row.shifts.map(|shift| shift % COLUMNS));
            for (cells, [rising, falling]) in row.groups.iter_mut().zip(&self.diagonals[..groups]) {
                let bytes = open
                    & u8x16::from_slice(simd, &rising[shifts[0]..][..COLUMNS])
                    & u8x16::from_slice(simd, &falling[shifts[1]..][..COLUMNS]);
                cells.tables =
                    (widened(bytes.swizzle_dyn_within_blocks(free_columns)) * TABLE_BYTES).to_array();
                let twice: u32x8<S> = bytes.combine(bytes).bitcast();
                cells.halves = ((twice >> to_halves) & 0x0f0f_0f0f).bitcast::<u8x32<S>>().to_array();
            }
        }
    }

    /// Counts each pair of cells over the groups, for `WIDTH` columns of the first row at a time.
    #[inline(always)]
    fn multiply<S: Simd, const WIDTH: usize>(&mut self, simd: S, groups: usize, set: u32, free: u32) {
        let (shared_bits, ranks) = (&self.shared_bits.0, &self.halves.even_ranks[..]);
        for (pair, counts) in self.pairs.iter().zip(self.counts.chunks_exact_mut(self.sets_per_pair)) {
            let (firsts, seconds) =
                (&self.rows[pair.rows[0]].groups[..groups], &self.rows[pair.rows[1]].groups[..groups]);
            let mut columns = bits::members(free);
            for done in (0..free.count_ones() as usize).step_by(WIDTH) {
                let mut sums = [u8x32::splat(simd, 0); WIDTH];
                for (first, second) in firsts.iter().zip(seconds) {
                    let (tables, halves) =
                        (&first.tables[done..][..WIDTH], u8x32::load_array(simd, second.halves));
                    for index in 0..WIDTH {
                        let table = u8x32::from_slice(simd, &shared_bits[tables[index].into()..][..32]);
                        sums[index] += table.swizzle_dyn_within_blocks(halves);
                    }
                }
                for sum in sums {
                    let Some(column) = columns.next() else { break };
                    let (low, high) = sum.split();
                    let apart = u8x16::from_slice(simd, &pair.apart[COLUMNS - column % COLUMNS..][..COLUMNS]);
                    let (left, right) = widened((low + high) & apart).widen();
                    let counts = &mut counts[ranks[(set | 1 << column) as usize] as usize].0;
                    (u32x8::from_slice(simd, &counts[..8]) + left).store_slice(&mut counts[..8]);
                    (u32x8::from_slice(simd, &counts[8..]) + right).store_slice(&mut counts[8..]);
                }
            }
        }
    }

    /// The placements of one pair that end with each of the fan's final sets. It clears the pair's counts.
    pub fn take(&mut self, pair: usize) -> Vec<u64> {
        let counts: &mut [u32] =
            bytemuck::cast_slice_mut(&mut self.counts[pair * self.sets_per_pair..][..self.sets_per_pair]);
        let sum = |places: &[u32]| places.iter().map(|&place| u64::from(counts[place as usize])).sum();
        let sums = self.places.chunks_exact(self.places_are_for.1).map(sum).collect();
        counts.fill(0);
        sums
    }
}

/// Bit n of byte d of the result is bit d of word n.
#[inline(always)]
fn transposed<S: Simd>(simd: S, words: &[u32; GROUP]) -> u8x32<S> {
    // First each 64 bits get one byte of every word, which makes four squares of 8 × 8 bits.
    let by_byte = u8x32::from_fn(simd, |place| (place % 8 * 4 + place / 8) as u8);
    let mut squares: u64x4<S> = u32x8::load_array_ref(simd, words).to_bytes().swizzle_dyn(by_byte).bitcast();
    // Then three exchanges across its diagonal turn each square over (Hacker's Delight, section 7-3).
    for (distance, moved) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differing = (squares ^ (squares >> distance as u32)) & u64x4::splat(simd, moved);
        squares = squares ^ differing ^ (differing << distance as u32);
    }
    squares.bitcast()
}

#[inline(always)]
fn widened<S: Simd>(bytes: u8x16<S>) -> u16x16<S> {
    bytes.combine(bytes).widen().0
}
