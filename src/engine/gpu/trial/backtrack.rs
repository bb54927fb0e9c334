//! The trial of `shaders/backtrack.wgsl`: prefixes on the widest board, each in a case of its own.

use fastrand::Rng;

use super::{Trial, edgy_word};
use crate::bits;
use crate::board::{Diagonals, Geometry, MAX_SIZE};
use crate::engine::gpu::backtrack::{add_prefix, lookup, sum_groups};
use crate::engine::gpu::batch::{Batch, HeadStart};
use crate::engine::gpu::variant::Variant;
use crate::engine::scalar::Recursion;
use crate::error::Work;
use crate::plan::prefixes::{Case, Prefix, Tree};
use crate::plan::{Grid, Symmetry};

/// Queens at (r, a × r + b) modulo a prime solve a board of that size under every rule, for nearly every a.
const PRIME: usize = 31;
const PREFIXES: usize = 96;
const MOST_NODES_PER_PREFIX: u64 = 200;
const SHARES: u32 = 7;

pub(super) fn trial(
    variant: Variant,
    geometry: Geometry,
    regions: bool,
    scalar: &mut Recursion,
    random: &mut Rng,
) -> Work<Trial> {
    let size = if geometry.diagonals == Diagonals::Wrapping { PRIME } else { MAX_SIZE };
    let regions = if regions { mixed_rows(size, random) } else { Vec::new() };
    let mut tree = Tree::new(Grid::all_open(size, geometry, regions), Symmetry::NONE);
    let mut prefixes = Vec::new();
    for index in 0..PREFIXES {
        // The first few leave no row, one row or two, which the shader treats apart.
        let rows = variant.most_rows().min(if index < 12 { index % 3 } else { PRIME });
        prefixes.push(add_case(&mut tree, size - rows, scalar, random)?);
    }
    let (mut batch, mut head_start) = (Batch::default(), HeadStart::default());
    let mut totals = Vec::from_iter((0..SHARES).map(|unit| batch.begin_share(unit)).map(|_| 0u128));
    let tickets = (4 * variant.workgroup).max(2 * PREFIXES as u32) + 5;
    for (ticket, &(prefix, solutions)) in (0..tickets).zip(prefixes.iter().cycle()) {
        let mut number = |words| (0..words).fold(0, |high, _| high << 32 | u128::from(edgy_word(random)));
        let (weight, count, share) = (number(4), number(2), ticket % SHARES);
        let start = (count as u64).wrapping_sub(solutions);
        head_start.words.extend([start as u32, (start >> 32) as u32, 0]);
        head_start.leaves = head_start.leaves.wrapping_add(start);
        add_prefix(&mut batch, prefix, weight, share);
        totals[share as usize] = totals[share as usize].wrapping_add(weight.wrapping_mul(count));
    }
    (batch.head_start, batch.sum_groups) = (Some(head_start), sum_groups(tickets, 2));
    Ok(Trial { size, lookup: lookup(&tree), batch, totals })
}

/// Regions that are the rows, but for some cells that the last four trade.
fn mixed_rows(size: usize, random: &mut Rng) -> Vec<u8> {
    let region =
        |row| if row + 4 >= size && random.u8(..3) == 0 { random.usize(size - 4..size) } else { row } as u8;
    (0..size * size).map(|cell| cell / size).map(region).collect()
}

/// Returns a prefix of `depth` rows with its number of solutions. Its case has one solution's squares open at first,
/// and then more and more, as long as the search stays small.
fn add_case(tree: &mut Tree, depth: usize, scalar: &mut Recursion, random: &mut Rng) -> Work<(Prefix, u64)> {
    let size = tree.grid.size;
    let (step, shift, margin) =
        (random.usize(2..PRIME - 1), random.usize(..PRIME), random.usize(..=size - PRIME));
    let queen = |row: usize| 1u32 << ((step * row + shift) % PRIME + margin);
    let above =
        (size - PRIME..depth).fold(Prefix::default(), |prefix, row| tree.child(prefix, row, queen(row)));
    let prefix = Prefix {
        columns: (depth..size).fold(bits::first(size), |columns, row| columns ^ queen(row)),
        // With all their diagonals, the queens above would leave no other solution.
        left: above.left & random.u32(..) & random.u32(..),
        right: above.right & random.u32(..) & random.u32(..),
        regions: if tree.grid.has_regions() { bits::first(depth) } else { 0 },
        case: tree.cases.len() as u16,
        ..above
    };
    let mut case = Case {
        open: std::array::from_fn(|row| if row < size { prefix.columns | queen(row) } else { 0 }),
        weight: 1,
    };
    tree.cases.push(case);
    let mut solutions = scalar.completions(tree, prefix, depth)?;
    for _ in 0..(size - depth).min(12) {
        let mut wider = case;
        for _ in 0..(size - depth).div_ceil(3) {
            let [one, other] = [(); 2].map(|()| random.usize(depth..size));
            wider.open[one] |= queen(other);
            wider.open[other] |= queen(one);
        }
        (tree.cases[usize::from(prefix.case)], scalar.nodes) = (wider, 0);
        let found = scalar.completions(tree, prefix, depth)?;
        if scalar.nodes > MOST_NODES_PER_PREFIX {
            break;
        }
        (case, solutions) = (wider, found);
    }
    tree.cases[usize::from(prefix.case)] = case;
    Ok((prefix, solutions as u64))
}
