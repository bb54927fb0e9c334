//! A first draft: a random solution, and regions grown around it.

use fastrand::Rng;

use super::colouring::beside;
use crate::board::{Board, Cell, Family};
use crate::error::Work;
use crate::logic::{BoardMasks, CellSet, Partial, Technique, cells_of};
use crate::stop::Stop;

/// A planting gives up after this many dead ends.
const MOST_DEAD_ENDS: usize = 200;
/// The fastest region grows this many times as fast as the slowest, so that they come in all sizes.
const SPEED_RANGE: f64 = 12.0;
/// How often the patches of a draft are drawn anew where they do not group into regions.
const MOST_GROUPINGS: usize = 100;

/// A random solution of `board`, if one turns up soon. A cell is tried early if `is_preferred` says so of it,
/// given the pieces so far.
pub fn solution(
    board: &Board,
    rng: &mut Rng,
    stop: &Stop,
    is_preferred: impl Fn(Cell, &CellSet) -> bool,
) -> Work<Option<CellSet>> {
    let masks = &BoardMasks::new(board);
    let (mut pending, mut dead_ends) = (vec![Partial::new(board, masks)], 0);
    while let Some(mut partial) = pending.pop().filter(|_| dead_ends < MOST_DEAD_ENDS) {
        if !partial.deduce_until(masks, Technique::Set, stop)? {
            dead_ends += 1;
            continue;
        }
        let rows = partial.unfilled(Family::Row).each();
        let Some(row) = rows.min_by_key(|&row| (partial.open_in(masks, row), rng.u8(..))) else {
            return Ok(Some(partial.pieces));
        };
        let cells = masks.within(row, &partial.open);
        let cell = cells_of(&cells).max_by_key(|&cell| (is_preferred(cell, &partial.pieces), rng.u32(..)));
        let Some(cell) = cell else { break };
        let with_piece = partial.with(masks, cell);
        partial.rule_out(cell);
        pending.extend([partial, with_piece]);
    }
    Ok(None)
}

/// Each cell's region, row by row: connected regions that each hold `stars` pieces of `solution`. A patch grows
/// round each piece, but for `dwarfs` of them, and neighbouring patches join.
pub fn regions(
    size: usize,
    stars: usize,
    solution: &CellSet,
    dwarfs: usize,
    rng: &mut Rng,
) -> Option<Vec<usize>> {
    (0..MOST_GROUPINGS).find_map(|_| {
        let mut pieces: Vec<Cell> = cells_of(solution).collect();
        rng.shuffle(&mut pieces);
        let patches = patches(size, &pieces, dwarfs, rng)?;
        let region_of = grouped(&neighbours(size, &patches, pieces.len()), stars)?;
        Some(patches.iter().map(|&patch| region_of[patch]).collect())
    })
}

/// Each cell's patch. The cell that joins next is the one whose turn, drawn when it came to border on a patch,
/// is the earliest.
fn patches(size: usize, pieces: &[Cell], dwarfs: usize, rng: &mut Rng) -> Option<Vec<usize>> {
    let pace: Vec<f64> = pieces.iter().map(|_| SPEED_RANGE.powf(rng.f64())).collect();
    let mut patch_of = vec![None; size * size];
    let mut waiting: Vec<(f64, Cell, usize)> =
        (0..).zip(pieces).map(|(patch, &piece)| (-1.0, piece, patch)).collect();
    while let Some(next) =
        (0..waiting.len()).min_by(|&one, &other| waiting[one].0.total_cmp(&waiting[other].0))
    {
        let (time, cell, patch) = waiting.swap_remove(next);
        if patch_of[cell.row * size + cell.column].is_some() {
            continue;
        }
        patch_of[cell.row * size + cell.column] = Some(patch);
        let mut around: Vec<Cell> = beside(size, cell).filter(|_| patch >= dwarfs).collect();
        rng.shuffle(&mut around);
        for (index, other) in around.into_iter().enumerate() {
            // Even the slowest patch gets a second cell.
            let turn =
                if time < 0.0 && index == 0 { 0.0 } else { time.max(0.0) + pace[patch] * (0.2 + rng.f64()) };
            waiting.push((turn, other, patch));
        }
    }
    patch_of.into_iter().collect()
}

/// For each patch, those that it borders on.
fn neighbours(size: usize, patches: &[usize], count: usize) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); count];
    for (index, &patch) in patches.iter().enumerate() {
        for other in beside(size, Cell::new(index / size, index % size))
            .map(|cell| patches[cell.row * size + cell.column])
        {
            if other != patch && !neighbours[patch].contains(&other) {
                neighbours[patch].push(other);
            }
        }
    }
    neighbours
}

/// Each patch's region, with `stars` patches to a region. Those with the fewest free neighbours go first.
fn grouped(neighbours: &[Vec<usize>], stars: usize) -> Option<Vec<usize>> {
    let mut region_of: Vec<Option<usize>> = vec![None; neighbours.len()];
    for turn in 0..neighbours.len() {
        let region = Some(turn / stars);
        let around = |patch: usize, wanted| {
            neighbours[patch].iter().filter(|&&other| region_of[other] == wanted).count()
        };
        let fits =
            |&patch: &usize| region_of[patch].is_none() && (turn % stars == 0 || around(patch, region) > 0);
        let patch = (0..neighbours.len()).filter(fits).min_by_key(|&patch| around(patch, None))?;
        region_of[patch] = region;
    }
    region_of.into_iter().collect()
}
