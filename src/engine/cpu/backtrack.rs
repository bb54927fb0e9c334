//! The twin of `shaders/backtrack.wgsl`: finishes prefixes in level batches of 32-bit lanes. Plainly, with sets
//! of columns as words whose bit c is column c:
//!
//! ```text
//! count(row, columns, left, right):
//!     if row is past the last: return 1
//!     for each queen in open[row] & !(columns | left | right):
//!         add count(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1)
//! ```
//!
//! The shader tells how each rule changes that. A node's level is the number of rows that remain after its own.

use std::ops::Range;

use fearless_simd::{Level, prelude::*};

use super::levels::{Levels, TRIES, Words, zeroed_words};
use crate::board::Geometry;
use crate::engine::{Effort, Feed, add_weighted};
use crate::error::{Error, Work};
use crate::plan::Plan;
use crate::plan::prefixes::{Prefix, Prefixes, Tree};
use crate::vectors::dispatch;

const OPEN: usize = 0;
const COLUMNS: usize = 1;
/// With long diagonals only. Short ones end with the next row's open squares.
const LEFT: usize = 2;
const RIGHT: usize = 3;
/// With knight's moves only.
const LAST_QUEEN: usize = 4;
/// With short diagonals only, where prefixes merge and each has its own weight: the prefix that the node came from.
const OWNER: usize = 2;
const MOST_WORDS: usize = 6;

/// The merged prefixes that are searched together.
const MOST_OWNERS: usize = 4096;

pub fn bytes(prefixes: &Prefixes) -> usize {
    (prefixes.tree.grid.size - prefixes.depth) * MOST_WORDS * size_of::<Words<u32>>() + MOST_OWNERS * 24
}

pub fn work(level: Level, plan: &Plan, prefixes: &Prefixes, feed: &mut dyn Feed) -> Work<()> {
    let (tree, rows) = (&prefixes.tree, prefixes.tree.grid.size - prefixes.depth);
    let words = zeroed_words(rows * MOST_WORDS);
    let mut search = Backtracker {
        level,
        tree,
        rows,
        words,
        levels: Levels::new(),
        case: 0,
        weights: Vec::new(),
        counts: Vec::new(),
    };
    while let Some(unit) = feed.take() {
        let (mut stream, mut subtotal) = (prefixes.below(plan.items_of(unit)), 0);
        while let Some((prefix, weight)) = stream.next(feed.stop())? {
            if prefix.case != search.case || search.weights.len() == MOST_OWNERS {
                subtotal = search.drain(subtotal, feed)?;
            }
            search.add(prefix, weight, feed)?;
        }
        subtotal = search.drain(subtotal, feed)?;
        feed.finish(unit, subtotal);
    }
    search.levels.report(feed);
    Ok(())
}

struct Backtracker<'a> {
    level: Level,
    tree: &'a Tree,
    rows: usize,
    words: Vec<Words<u32>>,
    levels: Levels,
    /// Every node in the levels is of this case.
    case: u16,
    /// For each owner. With long diagonals the case is the one owner.
    weights: Vec<u128>,
    counts: Vec<u64>,
}

impl Backtracker<'_> {
    fn add(&mut self, prefix: Prefix, weight: u128, feed: &mut dyn Feed) -> Work<()> {
        let grid = &self.tree.grid;
        self.case = prefix.case;
        if !grid.has_long_diagonals() || self.weights.is_empty() {
            self.weights.push(weight);
            self.counts.push(0);
        }
        let (owner, open) = (self.weights.len() - 1, self.tree.open(prefix, grid.size - self.rows));
        if self.rows <= 1 {
            self.counts[owner] += u64::from(self.rows == 0 || open != 0);
            // The CPU stage did all the work, and the progress must still move.
            self.levels.effort += Effort { nodes: 1, placements: 0, lane_steps: 1 };
            if self.levels.effort.nodes >= 64 {
                self.levels.report(feed);
            }
            return Ok(());
        }
        let node: &[u32] = if grid.geometry.knight {
            &[open, prefix.columns, prefix.left, prefix.right, prefix.recent_queens()[0], prefix.regions]
        } else if grid.has_long_diagonals() {
            &[open, prefix.columns, prefix.left, prefix.right, prefix.regions]
        } else {
            &[open, prefix.columns, owner as u32, prefix.regions]
        };
        let (top, len) = (self.rows - 1, self.levels.len(self.rows - 1));
        self.words[top * MOST_WORDS..].iter_mut().zip(node).for_each(|(words, &word)| words[len] = word);
        self.levels.set_len(top, len + 1);
        if self.levels.next_pass(false).is_some() { self.run(false, feed) } else { Ok(()) }
    }

    /// Finishes every node, and adds the weighted counts to `sum`.
    fn drain(&mut self, sum: u128, feed: &mut dyn Feed) -> Work<u128> {
        self.run(true, feed)?;
        let mut owners = self.counts.drain(..).zip(self.weights.drain(..));
        owners.try_fold(sum, |sum, (count, weight)| add_weighted(sum, count.into(), weight))
    }

    fn run(&mut self, draining: bool, feed: &mut dyn Feed) -> Work<()> {
        while let Some((level, batch)) = self.levels.next_pass(draining) {
            macro_rules! pass {
                ($long_diagonals:literal, $wrap:literal, $knights:literal, $words:literal) => {
                    if self.tree.grid.has_regions() {
                        dispatch!(self.level, simd => {
                            self.pass::<_, $long_diagonals, $wrap, $knights, true, { $words + 1 }>(simd, level, batch)
                        })
                    } else {
                        dispatch!(self.level, simd => {
                            self.pass::<_, $long_diagonals, $wrap, $knights, false, $words>(simd, level, batch)
                        })
                    }
                };
            }
            match self.tree.grid.geometry {
                Geometry::LINKEDIN => pass!(false, false, false, 3),
                Geometry::CLASSIC => pass!(true, false, false, 4),
                Geometry::TOROIDAL => pass!(true, true, false, 4),
                Geometry::SUPER => pass!(true, false, true, 5),
                _ => return Err(Error::input("backtrack does not serve this rule").into()),
            }
            self.levels.pace(feed)?;
        }
        Ok(())
    }

    /// With regions, they are the last of a node's `WORDS` words.
    #[inline(always)]
    fn pass<
        S: Simd,
        const LONG_DIAGONALS: bool,
        const WRAP: bool,
        const KNIGHTS: bool,
        const REGIONS: bool,
        const WORDS: usize,
    >(
        &mut self,
        simd: S,
        level: usize,
        batch: Range<usize>,
    ) {
        let (lanes, zero) = (S::u32s::LEN, S::u32s::splat(simd, 0));
        let (tree, next_row) = (self.tree, self.tree.grid.size - level);
        let last_column = tree.grid.size as u32 - 1;
        let open_in_next_row = S::u32s::splat(simd, tree.cases[usize::from(self.case)].open[next_row]);
        let (children, nodes) =
            self.words[(level - 1) * MOST_WORDS..][..2 * MOST_WORDS].split_at_mut(MOST_WORDS);
        zero.store_slice(&mut nodes[OPEN][batch.end..][..lanes]);
        let (mut kept, mut born, mut placed) = (batch.start, self.levels.len(level - 1), 0);
        for start in batch.clone().step_by(lanes) {
            let mut node = [zero; WORDS];
            for word in 0..WORDS {
                node[word] = S::u32s::from_slice(simd, &nodes[word][start..][..lanes]);
            }
            for _ in 0..TRIES {
                let queen = node[OPEN] & (zero - node[OPEN]);
                node[OPEN] ^= queen;
                let mut child = node;
                child[COLUMNS] |= queen;
                let mut attacked = queen << 1 | queen >> 1;
                if LONG_DIAGONALS {
                    let (left, right) = (node[LEFT] | queen, node[RIGHT] | queen);
                    (child[LEFT], child[RIGHT]) = (left << 1, right >> 1);
                    if WRAP {
                        // What this leaves beyond the board repeats what is on it, so it needs no mask.
                        child[LEFT] |= left >> last_column;
                        child[RIGHT] |= right << last_column;
                    }
                    attacked = child[LEFT] | child[RIGHT];
                }
                if KNIGHTS {
                    attacked |= queen << 2 | queen >> 2 | node[LAST_QUEEN] << 1 | node[LAST_QUEEN] >> 1;
                    child[LAST_QUEEN] = queen;
                }
                child[OPEN] = open_in_next_row & !(child[COLUMNS] | attacked);
                if REGIONS {
                    (child[WORDS - 1], child[OPEN]) =
                        with_regions(simd, tree, next_row, queen, node[WORDS - 1], child[OPEN]);
                }
                let moved = queen.simd_ne(zero);
                let alive = moved & child[OPEN].simd_ne(zero);
                placed += moved.to_bitmask().count_ones();
                if level > 1 || !LONG_DIAGONALS {
                    for word in 0..WORDS {
                        child[word].compress(alive).store_slice(&mut children[word][born..][..lanes]);
                    }
                }
                born += alive.to_bitmask().count_ones() as usize;
            }
            let unfinished = node[OPEN].simd_ne(zero);
            for word in 0..WORDS {
                node[word].compress(unfinished).store_slice(&mut nodes[word][kept..][..lanes]);
            }
            kept += unfinished.to_bitmask().count_ones() as usize;
        }
        self.levels.set_len(level, kept);
        // The last row has one column left, so a living node there is a solution.
        let solutions = if level == 1 { born } else { 0 };
        self.levels.set_len(level - 1, born - solutions);
        if LONG_DIAGONALS {
            self.counts[0] += solutions as u64;
        } else {
            children[OWNER][..solutions].iter().for_each(|&owner| self.counts[owner as usize] += 1);
        }
        self.levels.effort.nodes += u64::from(placed) + solutions as u64;
        self.levels.effort.lane_steps += (batch.len().next_multiple_of(lanes) * TRIES + solutions) as u64;
    }
}

/// The regions used once `queen` stands in the row before `row`, and what they leave of `open` there.
#[inline(always)]
fn with_regions<S: Simd>(
    simd: S,
    tree: &Tree,
    row: usize,
    queen: S::u32s,
    mut regions: S::u32s,
    mut open: S::u32s,
) -> (S::u32s, S::u32s) {
    let zero = S::u32s::splat(simd, 0);
    for &(region, columns) in &tree.spans[row - 1] {
        regions = (queen & columns).simd_eq(zero).select(regions, regions | region);
    }
    for &(region, columns) in &tree.spans[row] {
        open = (regions & region).simd_eq(zero).select(open, open & !columns);
    }
    (regions, (!regions & tree.regions_due[row]).simd_eq(zero).select(open, zero))
}
