//! The plan of `backtrack`: placements of the first rows, each with a weight.

mod cases;
mod choice;
pub mod merge;
mod tree;

pub use cases::Case;
pub use choice::{cheapest_edge, choose, forecast};
pub use tree::{Prefix, Tree};

use super::{Budget, Dealt, Grid, Symmetry};
use crate::bits;
use crate::board::Geometry;
use crate::error::{Error, Work};
use crate::stop::Stop;

/// Those that the plan and its kernels serve.
pub const GEOMETRIES: [Geometry; 4] =
    [Geometry::LINKEDIN, Geometry::CLASSIC, Geometry::TOROIDAL, Geometry::SUPER];

pub struct Prefixes {
    pub tree: Tree,
    /// The rows that every prefix handed to an engine has.
    pub depth: usize,
    pub peak_bytes: u64,
    dealt: usize,
    items: Vec<Prefix>,
    /// One for each item where prefixes merge. Elsewhere a prefix has the weight of its case.
    weights: Vec<u128>,
}

impl Prefixes {
    pub fn new(
        grid: Grid,
        symmetry: Symmetry,
        dealt: usize,
        depth: usize,
        budget: &mut Budget,
    ) -> Work<Self> {
        let fits = dealt <= depth && depth <= grid.size && (grid.has_long_diagonals() || dealt == depth);
        if !fits || !GEOMETRIES.contains(&grid.geometry) || symmetry != cases::usable_symmetry(&grid) {
            return Err(Error::input("the plan in the journal's header does not fit its board").into());
        }
        if grid.has_long_diagonals() {
            let tree = Tree::new(grid, symmetry);
            let items = tree.level(dealt, budget)?;
            let peak_bytes = size_of_val(&items[..]) as u64 / 8 * 9;
            return Ok(Self { tree, depth, peak_bytes, dealt, items, weights: Vec::new() });
        }
        let (items, weights, peak_bytes) = merge::prefixes(&grid, symmetry, depth, budget)?;
        Ok(Self { tree: Tree::new(grid, Symmetry::NONE), depth, peak_bytes, dealt, items, weights })
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.items[..]) + size_of_val(&self.weights[..])) as u64
    }

    /// The prefixes below `items`, made on demand.
    pub fn below(&self, items: Dealt) -> PrefixStream<'_> {
        PrefixStream { plan: self, items, weight: 0, path: Vec::new(), steps: 0 }
    }

    pub(super) fn forecast(&self) -> f64 {
        self.tree.level_sizes(&self.items, self.dealt)[self.depth - self.dealt..].iter().sum()
    }

    fn weight(&self, item: usize) -> u128 {
        self.weights.get(item).copied().unwrap_or_else(|| self.tree.case(self.items[item]).weight.into())
    }

    pub(super) fn describe(&self, add: &mut impl FnMut(&[u32])) {
        const SAMPLES: usize = 4096;
        add(&[self.len() as u32]);
        for item in (0..self.len()).step_by(self.len() / SAMPLES + 1) {
            let (prefix, weight) = (self.items[item], self.weight(item));
            let on_board = bits::first(self.tree.grid.size);
            add(&[prefix.columns, prefix.left & on_board, prefix.right, prefix.regions, prefix.case.into()]);
            add(&[0, 32, 64, 96].map(|shift| (weight >> shift) as u32));
        }
    }
}

pub struct PrefixStream<'a> {
    plan: &'a Prefixes,
    items: Dealt,
    weight: u128,
    /// The shorter prefixes on the way down from an item, each with the columns still to try.
    path: Vec<(Prefix, u32)>,
    steps: u32,
}

impl PrefixStream<'_> {
    /// The next prefix and its weight.
    #[inline]
    pub fn next(&mut self, stop: &Stop) -> Work<Option<(Prefix, u128)>> {
        let Prefixes { tree, dealt, depth, items, .. } = self.plan;
        loop {
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(1 << 16) {
                stop.check()?;
            }
            let row = dealt + self.path.len();
            let prefix = match self.path.last_mut() {
                None => {
                    let Some(item) = self.items.next() else { return Ok(None) };
                    self.weight = self.plan.weight(item);
                    items[item]
                }
                Some((_, 0)) => {
                    self.path.pop();
                    continue;
                }
                Some((parent, untried)) => {
                    let queen = bits::lowest(*untried);
                    *untried ^= queen;
                    tree.child(*parent, row - 1, queen)
                }
            };
            if row == *depth {
                return Ok(Some((prefix, self.weight)));
            }
            self.path.push((prefix, tree.open(prefix, row)));
        }
    }
}
