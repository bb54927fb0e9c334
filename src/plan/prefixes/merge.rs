//! Merges equal prefixes under the LinkedIn rule, row by row.
//!
//! All that matters of a prefix is its columns and regions, which form its key, and its last column. A level
//! is a list of groups sorted by key. A queen in one column adds the same bits to every key, so each column
//! yields its children in order, and the next level is a merge of N sorted streams: nothing is sorted or hashed.

use super::Prefix;
use crate::bits;
use crate::board::MAX_SIZE;
use crate::error::{Error, Result, Work};
use crate::plan::{Budget, Grid, Symmetry, binomial};

/// The prefixes that share a key.
#[derive(Clone, Copy)]
pub struct KeyGroup {
    /// Regions in the high word, columns in the low one.
    pub key: u64,
    /// The last columns that occur. Their weights start at `first` in the level's list.
    pub lasts: u32,
    pub first: u32,
    /// A weight counts arrangements of at most 32 columns, and 32! < 2^128.
    pub total: u128,
}

impl KeyGroup {
    /// The place in the level's weights of the prefix that ends in `last`, a set of at most one column.
    #[inline]
    pub fn place(&self, last: u32) -> Option<usize> {
        (self.lasts & last != 0).then(|| (self.first + (self.lasts & (last - 1)).count_ones()) as usize)
    }
}

#[derive(Default)]
pub struct MergedLevel {
    pub groups: Vec<KeyGroup>,
    pub weights: Vec<u128>,
}

impl MergedLevel {
    pub fn root() -> Self {
        Self { groups: vec![KeyGroup { key: 0, lasts: 0, first: 0, total: 1 }], weights: Vec::new() }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.groups[..]) + size_of_val(&self.weights[..])) as u64
    }

    /// The level after a queen is placed in `row`. `held` is the memory already in use.
    pub fn next(
        &self,
        grid: &Grid,
        row: usize,
        held: u64,
        pace: &ShareCurve,
        budget: &mut Budget,
    ) -> Work<Self> {
        let outlook = Outlook::new(grid, row + 1);
        let stream = |column| Stream::new(self, key_bits(grid, row, column), outlook.due);
        let mut streams: Vec<Stream> = bits::members(grid.open[row]).map(stream).collect();
        let mut next = Self::default();
        for step in 0u64.. {
            if step.is_multiple_of(STRIDE as u64) {
                budget.stop.check()?;
                let passed: usize = streams.iter().map(|stream| stream.parent).sum();
                pace.report(
                    self,
                    row,
                    passed as f64 / (streams.len() * self.groups.len()).max(1) as f64,
                    budget,
                );
                budget.allow((held + next.bytes()) as f64)?;
                next.make_room(self.groups.len().min(STRIDE), held, budget)?;
            }
            let Some(key) = streams.iter().filter_map(|stream| stream.head).min() else { break };
            let viable = outlook.allows(key);
            let mut group = KeyGroup { key, lasts: 0, first: next.weights.len() as u32, total: 0 };
            for stream in streams.iter_mut().filter(|stream| stream.head == Some(key)) {
                let weight = if viable { self.weight_before(stream.parent, stream.bits as u32) } else { 0 };
                if weight != 0 {
                    group.lasts |= stream.bits as u32;
                    group.total += weight;
                    next.weights.push(weight);
                }
                stream.seek(self, stream.parent + 1);
            }
            if group.lasts != 0 {
                next.groups.push(group);
            }
        }
        next.groups.shrink_to_fit();
        next.weights.shrink_to_fit();
        Ok(next)
    }

    /// The weight of the prefixes in a group that do not touch `queen`.
    #[inline]
    fn weight_before(&self, group: usize, queen: u32) -> u128 {
        let group = &self.groups[group];
        let weight = |last| group.place(last).map_or(0, |place| self.weights[place]);
        group.total - weight(queen << 1) - weight(queen >> 1)
    }

    /// Grows by an eighth at a time, and fails instead of aborting when the system has no more.
    fn make_room(&mut self, groups: usize, held: u64, budget: &Budget) -> Result<()> {
        fn grow<T>(list: &mut Vec<T>, more: usize) -> bool {
            list.capacity() - list.len() >= more || list.try_reserve_exact(more + list.len() / 8).is_ok()
        }
        let countable = self.weights.len() + STRIDE * MAX_SIZE <= u32::MAX as usize;
        if countable && grow(&mut self.groups, groups) && grow(&mut self.weights, groups * MAX_SIZE) {
            return Ok(());
        }
        Err(Error::memory("the plan", (held + self.bytes()) as f64, budget.memory.min(held + self.bytes())))
    }
}

/// The keys between two looks at the clock and the memory.
const STRIDE: usize = 1 << 14;

pub fn key_bits(grid: &Grid, row: usize, column: usize) -> u64 {
    key(1 << column, grid.region_bit(row, column))
}

fn key(columns: u32, regions: u32) -> u64 {
    u64::from(regions) << 32 | u64::from(columns)
}

/// The children that have their queen in one column, in the order of their keys.
struct Stream {
    bits: u64,
    due: u64,
    parent: usize,
    head: Option<u64>,
}

impl Stream {
    fn new(level: &MergedLevel, bits: u64, due: u64) -> Self {
        let mut stream = Self { bits, due: due & !bits, parent: 0, head: None };
        stream.seek(level, 0);
        stream
    }

    #[inline]
    fn seek(&mut self, level: &MergedLevel, from: usize) {
        let fits = |group: &KeyGroup| group.key & (self.bits | self.due) == self.due;
        self.parent =
            level.groups[from..].iter().position(fits).map_or(level.groups.len(), |step| from + step);
        self.head = level.groups.get(self.parent).map(|group| group.key | self.bits);
    }
}

/// What the rows that remain ask of a key.
struct Outlook {
    /// Columns and regions that no later row can fill.
    due: u64,
    /// Sets of columns or of regions that end within so many rows: no more of them may be unused.
    deadlines: Vec<(u64, u32)>,
    /// A region with the columns of its later cells: if it is unused, so must one of those be.
    reaches: Vec<u64>,
}

impl Outlook {
    fn new(grid: &Grid, placed: usize) -> Self {
        let (columns, regions) = (grid.columns_due(), grid.regions_due());
        let due = key(columns[placed], regions[placed]);
        let deadlines = (placed + 1..grid.size)
            .flat_map(|end| {
                [key(columns[end], 0), key(0, regions[end])].map(|set| (set, (end - placed) as u32))
            })
            .filter(|&(set, rows)| (set & !due).count_ones() > rows);
        let mut reaches = [0; MAX_SIZE];
        for row in (placed..grid.size).filter(|_| grid.has_regions()) {
            for column in bits::members(grid.open[row]) {
                reaches[grid.region_bit(row, column).trailing_zeros() as usize] |=
                    key_bits(grid, row, column);
            }
        }
        let can_run_out = |&reach: &u64| reach != 0 && (reach as u32).count_ones() as usize <= placed;
        Self {
            due,
            deadlines: deadlines.collect(),
            reaches: reaches.into_iter().filter(can_run_out).collect(),
        }
    }

    #[inline]
    fn allows(&self, key: u64) -> bool {
        let is_stranded = |reach: &u64| reach & !key == reach & !u64::from(u32::MAX);
        !self.reaches.iter().any(is_stranded)
            && self.deadlines.iter().all(|&(set, rows)| (set & !key).count_ones() <= rows)
    }
}

/// For each depth, at most how many merged prefixes there are.
pub fn level_bounds(grid: &Grid) -> Vec<f64> {
    let (columns_due, regions_due) = (grid.columns_due(), grid.regions_due());
    let (mut columns_seen, mut regions_seen) = (0, 0);
    let mut bounds = vec![1.0];
    for placed in 1..=grid.size {
        columns_seen |= grid.open[placed - 1];
        regions_seen |= grid.regions_in(placed - 1);
        let choices = |seen: u32, due: u32| {
            binomial((seen & !due).count_ones(), (placed as u32).saturating_sub(due.count_ones()))
        };
        let regions = if grid.has_regions() { choices(regions_seen, regions_due[placed]) } else { 1.0 };
        let lasts = f64::from(grid.open[placed - 1].count_ones()) * placed as f64 / grid.size as f64;
        bounds.push(choices(columns_seen, columns_due[placed]) * regions * lasts.max(1.0));
    }
    bounds
}

/// Turns the place in a sweep into the share of it that is done.
pub struct ShareCurve {
    bounds: Vec<f64>,
}

impl ShareCurve {
    /// Refuses at once a sweep whose size is known to be too large. It holds `levels_held` levels at a time.
    pub fn new(grid: &Grid, depth: usize, levels_held: usize, budget: &Budget) -> Result<Self> {
        let mut bounds = level_bounds(grid);
        bounds.truncate(depth + 1);
        // Without regions, and with most cells open, nearly every set of columns occurs.
        let rows =
            || grid.open[..grid.size].iter().map(|open| open.count_ones() as usize).filter(|&open| open > 1);
        if !grid.has_regions() && 4 * rows().sum::<usize>() >= 3 * rows().count().pow(2) {
            let held = bounds.windows(levels_held.min(bounds.len())).map(|levels| levels.iter().sum::<f64>());
            budget.allow(held.fold(0.0, f64::max) * size_of::<u128>() as f64)?;
        }
        Ok(Self { bounds })
    }

    fn report(&self, level: &MergedLevel, row: usize, share_of_row: f64, budget: &mut Budget) {
        let done = self.bounds[..=row].iter().sum::<f64>() + share_of_row * self.bounds[row + 1];
        let growth = self.bounds[row..].iter().copied().fold(0.0, f64::max) / self.bounds[row].max(1.0);
        (budget.progress)(done / self.bounds.iter().sum::<f64>(), 2.0 * level.bytes() as f64 * growth);
    }
}

/// The merged prefixes of `depth` rows, by key and then by last column; their weights; and the peak memory.
pub fn prefixes(
    grid: &Grid,
    symmetry: Symmetry,
    depth: usize,
    budget: &mut Budget,
) -> Work<(Vec<Prefix>, Vec<u128>, u64)> {
    if depth == 0 {
        return Ok((vec![Prefix::default()], vec![1], 0));
    }
    let pace = ShareCurve::new(grid, depth, 2, budget)?;
    let (mut level, mut peak_bytes) = (MergedLevel::root(), 0);
    for row in 0..depth {
        let next = level.next(grid, row, level.bytes(), &pace, budget)?;
        peak_bytes = peak_bytes.max(level.bytes() + next.bytes());
        level = if row == 0 && symmetry == Symmetry::MIRROR { folded(&next, grid.size) } else { next };
    }
    let bytes = level.bytes() + (level.weights.len() * size_of::<Prefix>()) as u64;
    budget.allow(bytes as f64)?;
    let mut items = Vec::with_capacity(level.weights.len());
    for group in &level.groups {
        let (columns, regions) = (group.key as u32, (group.key >> 32) as u32);
        let ending_in = |queen: u32| Prefix {
            columns,
            left: queen << 1,
            right: queen >> 1,
            regions,
            ..Prefix::default()
        };
        items.extend(bits::members(group.lasts).map(|last| ending_in(1 << last)));
    }
    Ok((items, level.weights, peak_bytes.max(bytes)))
}

/// The first row's level, with each queen of the left half standing for its mirror image too.
fn folded(first_row: &MergedLevel, size: usize) -> MergedLevel {
    let mut folded = MergedLevel::default();
    for group in &first_row.groups {
        let total = match group.lasts.cmp(&bits::reversed(group.lasts, size)) {
            std::cmp::Ordering::Less => 2,
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => continue,
        };
        folded.groups.push(KeyGroup { first: folded.weights.len() as u32, total, ..*group });
        folded.weights.push(total);
    }
    folded
}
