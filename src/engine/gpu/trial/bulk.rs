//! The trial of `shaders/bulk.wgsl`: fans on the widest board, with so few pages that rounds overflow.

use fastrand::Rng;

use super::{MOST_DISPATCHES, edgy_word, failed};
use crate::bits;
use crate::board::MAX_SIZE;
use crate::engine::Alone;
use crate::engine::gpu::batch::HeadStart;
use crate::engine::gpu::bulk::job::{COLUMNS, Job, TallyPlace};
use crate::engine::gpu::bulk::worker::{BulkWorker, TileBatch, TileRecord};
use crate::engine::gpu::bulk::{Capacity, script};
use crate::engine::gpu::handle::{Handle, Program};
use crate::engine::scalar::Recursion;
use crate::error::Work;
use crate::plan::row_sets::{End, Fan, Row};
use crate::stop::Stop;

/// For each tile: the rows in odd columns, those of each end, and the even columns that are open.
const SHAPES: [(usize, usize, usize); 4] = [(0, 2, 16), (6, 4, 6), (2, 5, 7), (4, 3, 10)];
/// A tile's ends take their rows from one more than they need.
const SLOTS: usize = 3;
const CAPACITY: Capacity = Capacity { pages: 100, ends: 16, rounds: 1, slots: 0, lanes: 128 };

pub fn run(handle: &Handle, program: &Program, seed: u64) -> Work<()> {
    let mut feed = Alone { units: 0..0, finished: Vec::new(), stop: Stop::new() };
    let (scalar, random) = (&mut Recursion { feed: &mut feed, nodes: 0 }, &mut Rng::with_seed(seed));
    let (mut lookup, mut batch, mut head_start) =
        (script::column_tables(), TileBatch::default(), HeadStart::default());
    let mut expected = Vec::new();
    for (first_rows, later_rows, open_columns) in SHAPES {
        let sets = script::subsets(open_columns, later_rows);
        let (length, mut starts, mut tallies) = (SLOTS as u32 * sets, [0; 2], Vec::new());
        for start in &mut starts {
            let (open, flip) = (some_of(COLUMNS, open_columns, random), random.u32(..1 << COLUMNS));
            let fan = fan(first_rows, later_rows, open, random);
            let own_sets = Vec::from_iter(
                (0..=open).filter(|set| set & !open == 0 && set.count_ones() == later_rows as u32),
            );
            // The tallies as they are to end, and so as they must begin.
            let last = Vec::from_iter((0..length).map(|_| edgy_word(random)));
            *start = head_start.words.len() as u32;
            let found = placements(&fan, &own_sets, scalar)?;
            for (&found, &last) in found.iter().zip(&last) {
                head_start.words.push(last.wrapping_sub(found));
                head_start.leaves = head_start.leaves.wrapping_add(last.into()).wrapping_sub(found.into());
            }
            batch.jobs.push_back(Job::new(
                fan,
                COLUMNS,
                TallyPlace { start: *start, first_set: lookup.len() as u32, sets, flip },
            ));
            // A lane that reads past the list finds a set that has placements.
            let fullest = own_sets.iter().zip(&found).max_by_key(|&(_, found)| found).map(|(set, _)| set);
            lookup.extend(own_sets.iter().chain(fullest).map(|set| set ^ flip));
            tallies.push(last);
        }
        let (weighted, doubled) = (sets - random.u32(..sets / 4), random.u32(1..sets / 2));
        batch.tiles.push(TileRecord { starts, length, sets, weighted, doubled, unused: [0; 2] });
        let weights = (0..sets).map(|rank| u128::from(rank < weighted) + u128::from(rank < doubled)).cycle();
        let products =
            tallies[0].iter().zip(&tallies[1]).map(|(&white, &black)| u128::from(white) * u128::from(black));
        expected.push(products.zip(weights).map(|(product, weight)| product * weight).sum::<u128>());
    }
    batch.head_start = Some(head_start);
    let mut submissions = 0;
    let totals = BulkWorker::new(handle, program, CAPACITY, &lookup)?.count(batch, &mut |_| {
        submissions += 1;
        if submissions < MOST_DISPATCHES { Ok(()) } else { Err(failed().into()) }
    })?;
    if totals == expected { Ok(()) } else { Err(failed().into()) }
}

fn some_of(all: usize, count: usize, random: &mut Rng) -> u32 {
    random.choose_multiple(0..all, count).into_iter().map(|member| 1 << member).sum()
}

fn fan(first_rows: usize, later_rows: usize, even_columns: u32, random: &mut Rng) -> Fan {
    let (is_white, odd_columns) = (random.bool(), some_of(COLUMNS, first_rows, random));
    let mut rows = |in_odd_columns: bool, count: usize, columns: u32| {
        let indices = (usize::from(in_odd_columns == is_white)..MAX_SIZE).step_by(2);
        let indices = random.choose_multiple(indices, count).into_iter();
        Vec::from_iter(indices.map(|index| Row {
            index,
            in_odd_columns,
            open: columns & !(1 << random.u32(..COLUMNS as u32)),
        }))
    };
    let (first_rows, all_later) =
        (rows(true, first_rows, odd_columns), rows(false, later_rows + 1, even_columns));
    // Two ends differ in their last row alone, and the third parts from them earlier.
    let left_out = [later_rows, later_rows - 1, later_rows.saturating_sub(3)];
    let ends = (0..SLOTS)
        .map(|slot| End { rows: bits::first(later_rows + 1) ^ 1 << left_out[slot], slot })
        .collect();
    Fan { is_white, first_rows, later_rows: all_later, ends }
}

/// For each slot and each of `sets`, which rise, the placements that have those even columns.
fn placements(fan: &Fan, sets: &[u32], scalar: &mut Recursion) -> Work<Vec<u32>> {
    let mut counts = vec![0; SLOTS * sets.len()];
    for end in &fan.ends {
        let later = bits::members(end.rows).map(|index| fan.later_rows[index]);
        let rows = Vec::from_iter(fan.first_rows.iter().copied().chain(later));
        scalar.placements(&rows, [0; 3], &mut |columns| {
            counts[end.slot * sets.len() + sets.partition_point(|&set| set < columns >> 16)] += 1;
        })?;
    }
    Ok(counts)
}
