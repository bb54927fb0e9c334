//! The plain recursive searches. They are slow and share no loop with the kernels, so they can audit them.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Device, Effort, Engine, Feed, add_weighted, cpu};
use crate::bits;
use crate::error::Work;
use crate::plan::prefixes::{Prefix, Tree};
use crate::plan::row_sets::{Row, Term};
use crate::plan::{Items, Kernel, Plan};

pub struct Scalar {
    device: Device,
    threads: usize,
}

impl Scalar {
    pub fn new(threads: usize) -> Self {
        Self { device: cpu::describe("scalar"), threads }
    }
}

impl Engine for Scalar {
    fn device(&self) -> &Device {
        &self.device
    }

    fn workers(&self, _plan: &Plan) -> usize {
        self.threads
    }

    fn memory(&self, _plan: &Plan, _kernel: Kernel) -> RangeInclusive<u64> {
        1 << 20..=1 << 20
    }

    fn work(&self, plan: &Plan, _kernel: Kernel, _memory: u64, feed: &mut dyn Feed) -> Work<()> {
        let mut search = Recursion { feed, nodes: 0 };
        while let Some(unit) = search.feed.take() {
            let mut subtotal = 0;
            match &plan.items {
                Items::Prefixes(prefixes) => {
                    let mut stream = prefixes.below(plan.items_of(unit));
                    while let Some((prefix, weight)) = stream.next(search.feed.stop())? {
                        let count = search.completions(&prefixes.tree, prefix, prefixes.depth)?;
                        subtotal = add_weighted(subtotal, count, weight)?;
                    }
                }
                Items::RowSets(row_sets) => {
                    let mut terms = row_sets.terms(plan.items_of(unit));
                    while let Some(term) = terms.next(search.feed.stop())? {
                        subtotal = add_weighted(subtotal, search.term(&term)?, term.weights.of_rows.into())?;
                    }
                }
            }
            search.feed.finish(unit, subtotal);
        }
        Ok(())
    }
}

pub(super) struct Recursion<'a> {
    pub feed: &'a mut dyn Feed,
    pub nodes: u64,
}

impl Recursion<'_> {
    fn visit(&mut self) -> Work<()> {
        const NODES_PER_REPORT: u64 = 1 << 18;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_REPORT) {
            self.feed.spend(Effort { nodes: NODES_PER_REPORT, placements: 0, lane_steps: NODES_PER_REPORT });
            self.feed.stop().check()?;
        }
        Ok(())
    }

    pub fn completions(&mut self, tree: &Tree, prefix: Prefix, row: usize) -> Work<u128> {
        self.visit()?;
        if row == tree.grid.size {
            return Ok(1);
        }
        tree.children(prefix, row).map(|child| self.completions(tree, child, row + 1)).sum()
    }

    fn term(&mut self, term: &Term) -> Work<u128> {
        let mut sum = 0;
        for (index, choice) in term.weights.choices.iter().enumerate() {
            let mut tallies = [HashMap::new(), HashMap::new()];
            for (colour, tally) in term.colours.iter().zip(&mut tallies) {
                let mut found =
                    |columns: u32| *tally.entry(columns >> 16 ^ colour.even_flip).or_insert(0u128) += 1;
                self.placements(&colour.rows, [colour.closed_by(choice), 0, 0], &mut found)?;
            }
            for (rank, even) in term.weights.evens.iter().enumerate() {
                let product: u128 = tallies.iter().map(|tally| tally.get(even).unwrap_or(&0)).product();
                let weight = choice.weight * if rank < term.weights.doubled_with(index) { 2 } else { 1 };
                sum = add_weighted(sum, product, weight.into())?;
            }
        }
        Ok(sum)
    }

    pub fn placements(&mut self, rows: &[Row], taken: [u32; 3], found: &mut impl FnMut(u32)) -> Work<()> {
        self.visit()?;
        let Some((row, later)) = rows.split_first() else {
            found(taken[0]);
            return Ok(());
        };
        bits::members(row.open_after(taken))
            .try_for_each(|square| self.placements(later, row.place(taken, square), found))
    }
}
