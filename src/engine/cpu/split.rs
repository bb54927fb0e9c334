//! The twin of `shaders/split.wgsl`: searches each colour in level batches of 16-bit lanes. Plainly:
//!
//! ```text
//! for each choice of white's odd columns:
//!     for each placement of the first colour that takes just its odd columns:
//!         table[the even columns that this leaves to white] += weight
//!     for each such placement of the second colour:
//!         total += table[the even columns that this leaves to white]
//! ```
//!
//! A node at level L has L rows to come after its own. It keeps the open squares of all those rows, so it dies
//! as soon as any of them has none, and the deep levels, which hold most nodes, have the fewest words. One more
//! word is its place in the table: its choice's number above the even columns that it has taken.
//!
//! There is one table. The first colour tallies into it, and the second adds up the counters that it lands on,
//! which is the dot product.

use std::ops::Range;

use fearless_simd::{Level, mask16x16, mask16x32, prelude::*, u16x16, u16x32};

use super::levels::{Levels, TRIES, Words, zeroed_words};
use crate::board::MAX_SIZE;
use crate::engine::{Feed, add_weighted};
use crate::error::{Error, Work};
use crate::plan::Plan;
use crate::plan::row_sets::{ColourRows, Row, RowSets, Term, Weights};
use crate::vectors::dispatch;

type Tally = [u32; 1 << 16];

/// Word 0 is the place, and word 1 + L holds the open squares of the row at level L.
const PLACE: usize = 0;

/// The choices that are searched together.
const MOST_CHOICES: usize = 32;

const fn first_word(level: usize) -> usize {
    level * (level + 3) / 2
}

pub fn bytes(row_sets: &RowSets) -> usize {
    first_word(row_sets.most_rows()) * size_of::<Words<u16>>() + size_of::<Tally>()
}

pub fn work(level: Level, plan: &Plan, row_sets: &RowSets, feed: &mut dyn Feed) -> Work<()> {
    let mut search = ColourCounter {
        level,
        even_columns: row_sets.size.div_ceil(2),
        heaviest_choice: row_sets
            .halves
            .choices
            .iter()
            .flatten()
            .map(|choice| choice.weight)
            .max()
            .unwrap_or(1),
        words: zeroed_words(first_word(row_sets.most_rows())),
        levels: Levels::new(),
        moves: vec![[QueenEffect::default(); MAX_SIZE]; row_sets.most_rows()],
        places: zeroed_words(1),
        table: vec![0; 1 << 16].try_into().expect("that is the length of a table"),
        is_tallying: true,
        found: 0,
        has_wrapped: false,
    };
    while let Some(unit) = feed.take() {
        let mut subtotal = 0;
        let mut terms = row_sets.terms(plan.items_of(unit));
        while let Some(term) = terms.next(feed.stop())? {
            let evens = &row_sets.halves.evens[term.weights.members];
            subtotal = add_weighted(subtotal, search.term(&term, evens, feed)?, term.weights.of_rows.into())?;
        }
        feed.finish(unit, subtotal);
    }
    search.levels.report(feed);
    Ok(())
}

/// What a queen in one row does to one word of its node: `queen × factor` and `queen >> shift` are the squares
/// that it attacks in a later row, and `queen × factor` is what it adds to the place.
#[derive(Clone, Copy, Default)]
struct QueenEffect {
    factor: u16,
    shift: u16,
}

impl QueenEffect {
    /// Odd columns are filled first, so a shift is at most 15. A factor of 2^16 is rightly 0.
    fn between(row: &Row, later: &Row) -> Self {
        let distance = row.index.abs_diff(later.index);
        let crossing = usize::from(row.in_odd_columns != later.in_odd_columns);
        let factor = 1u32 << ((distance + crossing) / 2) | u32::from(crossing == 0);
        Self { factor: factor as u16, shift: ((distance - crossing) / 2) as u16 }
    }
}

struct ColourCounter {
    level: Level,
    even_columns: usize,
    heaviest_choice: u32,
    words: Vec<Words<u16>>,
    levels: Levels,
    /// By level, then by the word of the child.
    moves: Vec<[QueenEffect; MAX_SIZE]>,
    /// The placements that a pass over level 0 has finished.
    places: Vec<Words<u16>>,
    table: Box<Tally>,
    is_tallying: bool,
    /// The placements that were tallied, or the sum of the counters that were landed on.
    found: u128,
    has_wrapped: bool,
}

impl ColourCounter {
    /// The table is zero before and after. `all_evens` are all the halves that a search can end with.
    fn term(&mut self, term: &Term, all_evens: &[u32], feed: &mut dyn Feed) -> Work<u128> {
        let choices_per_table = (1 << (16 - self.even_columns)).min(MOST_CHOICES);
        let mut sum = 0;
        for first in (0..term.weights.choices.len()).step_by(choices_per_table) {
            let choices = first..term.weights.choices.len().min(first + choices_per_table);
            (self.is_tallying, self.found) = (true, 0);
            self.search(term, &term.colours[0], choices.clone(), feed)?;
            if self.has_wrapped {
                return Err(Error::machine("a counter in the table of column sets has wrapped").into());
            }
            if self.found == 0 {
                continue;
            }
            self.weigh(&term.weights, choices.clone(), all_evens);
            (self.is_tallying, self.found) = (false, 0);
            self.search(term, &term.colours[1], choices.clone(), feed)?;
            sum = add_weighted(sum, self.found, 1)?;
            self.table[..choices.len() << self.even_columns].fill(0);
        }
        Ok(sum)
    }

    /// Multiplies each counter by its weight. Most have the greatest, which the tally has put in already.
    fn weigh(&mut self, weights: &Weights, choices: Range<usize>, all_evens: &[u32]) {
        for (row, index) in self.table.chunks_mut(1 << self.even_columns).zip(choices) {
            let (weight, doubled) = (weights.choices[index].weight, weights.doubled_with(index));
            let lighter = (self.heaviest_choice / weight).ilog2();
            if lighter > 0 {
                weights.evens[..doubled].iter().for_each(|&even| row[even as usize] >>= lighter);
            }
            weights.evens[doubled..].iter().for_each(|&even| row[even as usize] >>= lighter + 1);
            all_evens[weights.evens.len()..].iter().for_each(|&even| row[even as usize] = 0);
        }
    }

    fn search(
        &mut self,
        term: &Term,
        colour: &ColourRows,
        choices: Range<usize>,
        feed: &mut dyn Feed,
    ) -> Work<()> {
        let top = colour.rows.len() - 1;
        for (level, row) in colour.rows.iter().rev().enumerate() {
            self.moves[level][PLACE] = QueenEffect { factor: u16::from(!row.in_odd_columns), shift: 0 };
            for (deeper, later) in colour.rows.iter().rev().take(level).enumerate() {
                self.moves[level][1 + deeper] = QueenEffect::between(row, later);
            }
        }
        for (slot, choice) in term.weights.choices[choices.clone()].iter().enumerate() {
            let words = &mut self.words[first_word(top)..];
            words[PLACE][slot] = ((slot << self.even_columns) as u32 | colour.even_flip) as u16;
            for (level, row) in colour.rows.iter().rev().enumerate() {
                words[1 + level][slot] = row.open_after([colour.closed_by(choice), 0, 0]) as u16;
            }
        }
        self.levels.set_len(top, choices.len());
        dispatch!(self.level, simd => self.run(simd, feed))
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, feed: &mut dyn Feed) -> Work<()> {
        if const { S::u16s::LEN == 32 } {
            self.run_on::<S, u16x32<S>>(simd, feed)
        } else {
            self.run_on::<S, u16x16<S>>(simd, feed)
        }
    }

    #[inline(always)]
    fn run_on<S: Simd, V: Lanes<S>>(&mut self, simd: S, feed: &mut dyn Feed) -> Work<()> {
        while let Some((level, batch)) = self.levels.next_pass(true) {
            self.levels.effort.lane_steps += (batch.len().next_multiple_of(V::LEN) * TRIES) as u64;
            // A constant level keeps a node in registers.
            match level {
                0 => self.last_pass::<S, V>(simd, batch),
                1 => self.pass::<S, V, 3>(simd, 1, batch),
                2 => self.pass::<S, V, 4>(simd, 2, batch),
                3 => self.pass::<S, V, 5>(simd, 3, batch),
                4 => self.pass::<S, V, 6>(simd, 4, batch),
                5 => self.pass::<S, V, 7>(simd, 5, batch),
                6 => self.pass::<S, V, 8>(simd, 6, batch),
                7 => self.pass::<S, V, 9>(simd, 7, batch),
                8 => self.pass::<S, V, 10>(simd, 8, batch),
                _ => self.pass::<S, V, { MAX_SIZE + 1 }>(simd, level, batch),
            }
            self.levels.pace(feed)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn pass<S: Simd, V: Lanes<S>, const ROOM: usize>(&mut self, simd: S, level: usize, batch: Range<usize>) {
        let (zero, own_row) = (V::splat(simd, 0), 1 + level);
        let (children, nodes) = self.words[first_word(level - 1)..][..2 * own_row + 1].split_at_mut(own_row);
        let moves = &self.moves[level][..own_row];
        zero.store_slice(&mut nodes[own_row][batch.end..][..V::LEN]);
        let (mut kept, mut born, mut placed) = (batch.start, self.levels.len(level - 1), 0);
        let (mut node, mut child) = ([zero; ROOM], [zero; ROOM]);
        for start in batch.step_by(V::LEN) {
            for word in 0..own_row + 1 {
                node[word] = V::from_slice(simd, &nodes[word][start..][..V::LEN]);
            }
            for _ in 0..TRIES {
                let queen = node[own_row] & (zero - node[own_row]);
                node[own_row] ^= queen;
                let mut alive = queen.simd_ne(zero);
                placed += alive.to_bitmask().count_ones();
                child[PLACE] = node[PLACE] ^ (queen * V::splat(simd, moves[PLACE].factor));
                for word in 1..own_row {
                    let QueenEffect { factor, shift } = moves[word];
                    child[word] =
                        node[word] & !((queen * V::splat(simd, factor)) | queen.shifted_down(simd, shift));
                    alive &= child[word].simd_ne(zero);
                }
                born += V::pack(&child[..own_row], alive, children, born);
            }
            kept += V::pack(&node[..own_row + 1], node[own_row].simd_ne(zero), nodes, kept);
        }
        self.levels.set_len(level, kept);
        self.levels.set_len(level - 1, born);
        self.levels.effort.nodes += u64::from(placed);
    }

    /// Each open square of the last row finishes a placement.
    #[inline(always)]
    fn last_pass<S: Simd, V: Lanes<S>>(&mut self, simd: S, batch: Range<usize>) {
        let (zero, factor) = (V::splat(simd, 0), V::splat(simd, self.moves[0][PLACE].factor));
        let nodes = &mut self.words[..2];
        zero.store_slice(&mut nodes[1][batch.end..][..V::LEN]);
        let (mut kept, mut finished) = (batch.start, 0);
        for start in batch.step_by(V::LEN) {
            let place = V::from_slice(simd, &nodes[PLACE][start..][..V::LEN]);
            let mut open = V::from_slice(simd, &nodes[1][start..][..V::LEN]);
            for _ in 0..TRIES {
                let queen = open & (zero - open);
                open ^= queen;
                finished +=
                    V::pack(&[place ^ (queen * factor)], queen.simd_ne(zero), &mut self.places, finished);
            }
            kept += V::pack(&[place, open], open.simd_ne(zero), nodes, kept);
        }
        self.levels.set_len(0, kept);
        self.levels.effort.nodes += finished as u64;
        self.levels.effort.placements += finished as u64;
        let (places, table) = (&self.places[0][..finished], &mut *self.table);
        if self.is_tallying {
            self.has_wrapped |= tally(table, places, 2 * self.heaviest_choice);
            self.found += finished as u128;
        } else {
            self.found += u128::from(sum_at(table, places));
        }
    }
}

/// Adds `step` to the counter at each place, and says whether one wrapped.
#[inline(never)]
fn tally(table: &mut Tally, places: &[u16], step: u32) -> bool {
    let mut has_wrapped = false;
    for &place in places {
        match table[usize::from(place)].checked_add(step) {
            Some(counter) => table[usize::from(place)] = counter,
            None => has_wrapped = true,
        }
    }
    has_wrapped
}

#[inline(never)]
fn sum_at(table: &Tally, places: &[u16]) -> u64 {
    places.iter().map(|&place| u64::from(table[usize::from(place)])).sum()
}

/// The two steps whose fastest form depends on the width of the vector.
trait Lanes<S: Simd>: SimdInt<S, Element = u16> {
    /// Writes the chosen lanes of each vector to its array, from `at` on, and returns how many they are.
    fn pack(vectors: &[Self], chosen: Self::Mask, arrays: &mut [Words<u16>], at: usize) -> usize;

    fn shifted_down(self, simd: S, shift: u16) -> Self;
}

impl<S: Simd> Lanes<S> for u16x32<S> {
    #[inline(always)]
    fn pack(vectors: &[Self], chosen: mask16x32<S>, arrays: &mut [Words<u16>], at: usize) -> usize {
        for (word, vector) in vectors.iter().enumerate() {
            // Merging spares AMD's Zen 4 a false dependency that the zeroing form has.
            vector.compress_merge(chosen, *vector).store_slice(&mut arrays[word][at..][..32]);
        }
        chosen.to_bitmask().count_ones() as usize
    }

    #[inline(always)]
    fn shifted_down(self, simd: S, shift: u16) -> Self {
        self >> Self::splat(simd, shift)
    }
}

/// Before AVX-512, bytes can be shuffled only within 128 bits.
impl<S: Simd> Lanes<S> for u16x16<S> {
    #[inline(always)]
    fn pack(vectors: &[Self], chosen: mask16x16<S>, arrays: &mut [Words<u16>], at: usize) -> usize {
        let (low_chosen, high_chosen) = chosen.token().split_mask16x16(chosen);
        let low_count = low_chosen.to_bitmask().count_ones() as usize;
        for (word, vector) in vectors.iter().enumerate() {
            let (low, high) = vector.split();
            low.compress(low_chosen).store_slice(&mut arrays[word][at..][..8]);
            high.compress(high_chosen).store_slice(&mut arrays[word][at + low_count..][..8]);
        }
        low_count + high_chosen.to_bitmask().count_ones() as usize
    }

    #[inline(always)]
    fn shifted_down(self, _simd: S, shift: u16) -> Self {
        self >> u32::from(shift)
    }
}
