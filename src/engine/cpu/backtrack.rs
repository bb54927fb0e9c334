//! The twin of `shaders/backtrack.wgsl`: finishes prefixes in level batches of 32-bit lanes.
//!
//! A node's level is the number of rows that remain after its own.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::levels::{Levels, TRIES, Words, zeroed_words};
use crate::engine::{Effort, Feed, add_weighted};
use crate::error::Work;
use crate::plan::Plan;
use crate::plan::prefixes::{Prefix, Prefixes, Tree};

const OPEN: usize = 0;
const COLUMNS: usize = 1;
/// Under the classic rule only. Under the LinkedIn rule a queen's reach ends with the next row's open squares.
const LEFT: usize = 2;
const RIGHT: usize = 3;
/// Under the LinkedIn rule only, where each prefix has its own weight: the prefix that the node came from.
const OWNER: usize = 2;
const MOST_WORDS: usize = 5;

/// The merged prefixes that are searched together.
const MOST_OWNERS: usize = 4096;

pub fn bytes(prefixes: &Prefixes) -> usize {
    (prefixes.tree.grid.size - prefixes.depth) * MOST_WORDS * size_of::<Words<u32>>() + MOST_OWNERS * 24
}

pub fn work(level: Level, plan: &Plan, prefixes: &Prefixes, feed: &mut dyn Feed) -> Work<()> {
    let (tree, rows) = (&prefixes.tree, prefixes.tree.grid.size - prefixes.depth);
    let words = zeroed_words(rows * MOST_WORDS);
    let mut search = Search {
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
        let (mut walk, mut subtotal) = (prefixes.walk(plan.items_of(unit)), 0);
        while let Some((prefix, weight)) = walk.next(feed.stop())? {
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

struct Search<'a> {
    level: Level,
    tree: &'a Tree,
    rows: usize,
    words: Vec<Words<u32>>,
    levels: Levels,
    /// Every node in the levels is of this case.
    case: u32,
    /// For each owner. Under the classic rule the case is the one owner.
    weights: Vec<u128>,
    counts: Vec<u64>,
}

impl Search<'_> {
    fn add(&mut self, prefix: Prefix, weight: u128, feed: &mut dyn Feed) -> Work<()> {
        let grid = &self.tree.grid;
        self.case = prefix.case;
        if !grid.classic || self.weights.is_empty() {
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
        let node: &[u32] = if grid.classic {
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
            match (self.tree.grid.classic, self.tree.grid.has_regions()) {
                (true, false) => {
                    dispatch!(self.level, simd => self.pass::<_, true, false, 4>(simd, level, batch))
                }
                (true, true) => {
                    dispatch!(self.level, simd => self.pass::<_, true, true, 5>(simd, level, batch))
                }
                (false, false) => {
                    dispatch!(self.level, simd => self.pass::<_, false, false, 3>(simd, level, batch))
                }
                (false, true) => {
                    dispatch!(self.level, simd => self.pass::<_, false, true, 4>(simd, level, batch))
                }
            }
            self.levels.pace(feed)?;
        }
        Ok(())
    }

    /// With regions, they are the last of a node's `WORDS` words.
    #[inline(always)]
    fn pass<S: Simd, const CLASSIC: bool, const REGIONS: bool, const WORDS: usize>(
        &mut self,
        simd: S,
        level: usize,
        batch: Range<usize>,
    ) {
        let (lanes, zero) = (S::u32s::LEN, S::u32s::splat(simd, 0));
        let (tree, next_row) = (self.tree, self.tree.grid.size - level);
        let open_in_next_row = S::u32s::splat(simd, tree.cases[self.case as usize].open[next_row]);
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
                let attacked = if CLASSIC {
                    child[LEFT] = (node[LEFT] | queen) << 1;
                    child[RIGHT] = (node[RIGHT] | queen) >> 1;
                    child[LEFT] | child[RIGHT]
                } else {
                    queen << 1 | queen >> 1
                };
                child[OPEN] = open_in_next_row & !(child[COLUMNS] | attacked);
                if REGIONS {
                    (child[WORDS - 1], child[OPEN]) =
                        with_regions(simd, tree, next_row, queen, node[WORDS - 1], child[OPEN]);
                }
                let moved = queen.simd_ne(zero);
                let alive = moved & child[OPEN].simd_ne(zero);
                placed += moved.to_bitmask().count_ones();
                if level > 1 || !CLASSIC {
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
        if CLASSIC {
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
