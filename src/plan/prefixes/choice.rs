//! Chooses the edge and the depths of a new plan, from the problem alone.

use super::cases::usable_symmetry;
use super::{Tree, merge};
use crate::plan::{Edge, Grid, Shape, Symmetry};

/// Merging is cheaper than searching at every row, so the engine gets only these.
const ROWS_AFTER_MERGING: usize = 4;
/// Larger subtrees leave lanes idle at the end of a batch.
const MOST_NODES_PER_PREFIX: f64 = 50_000.0;
/// Smaller ones keep a device waiting for the host.
const FEWEST_NODES_PER_PREFIX: f64 = 4096.0;
/// Enough to keep the lanes of a large card busy.
const ENOUGH_PREFIXES: f64 = 1_000_000.0;
/// The dealt prefixes are held in memory, by every shard.
const MOST_DEALT: f64 = 6_000_000.0;

pub fn choose(grid: &Grid, depth: Option<usize>) -> (Shape, Symmetry) {
    let edge = cheapest_edge(grid);
    let (grid, size) = (grid.seen_from(edge), grid.size);
    let symmetry = usable_symmetry(&grid);
    if !grid.has_long_diagonals() {
        let depth = depth.unwrap_or(size.saturating_sub(ROWS_AFTER_MERGING).max(size / 2));
        return (Shape::Prefixes { edge, dealt: depth, depth }, symmetry);
    }
    let sizes = level_sizes(grid);
    let suits = |&depth: &usize| {
        let nodes_per_prefix = sizes[depth..].iter().sum::<f64>() / sizes[depth].max(1.0);
        nodes_per_prefix <= FEWEST_NODES_PER_PREFIX
            || (nodes_per_prefix <= MOST_NODES_PER_PREFIX && sizes[depth] >= ENOUGH_PREFIXES)
    };
    let depth = depth.unwrap_or_else(|| (size / 4..size).find(suits).unwrap_or(size - 1));
    let dealt = (1..=depth).take_while(|&rows| sizes[rows] <= MOST_DEALT).last().unwrap_or(0);
    (Shape::Prefixes { edge, dealt, depth }, symmetry)
}

/// About how many nodes the search has, where diagonals are long.
pub fn forecast(grid: &Grid) -> f64 {
    level_sizes(grid.seen_from(cheapest_edge(grid))).iter().sum()
}

pub fn cheapest_edge(grid: &Grid) -> Edge {
    if grid.is_plain() {
        return Edge::Top;
    }
    let cost = |edge: Edge| -> f64 {
        let turned = grid.seen_from(edge);
        if grid.has_long_diagonals() { level_sizes(turned) } else { merge::level_bounds(&turned) }
            .iter()
            .sum()
    };
    let costs = Edge::ALL.map(|edge| (edge, cost(edge)));
    costs.into_iter().min_by(|one, other| one.1.total_cmp(&other.1)).map_or(Edge::Top, |(edge, _)| edge)
}

fn level_sizes(grid: Grid) -> Vec<f64> {
    let symmetry = usable_symmetry(&grid);
    let tree = Tree::new(grid, symmetry);
    tree.level_sizes(&tree.roots(), 0)
}
