//! The exact search for queens, one to a group.
//!
//! A node deduces what it can, picks a cell of the tightest group, and splits in two: with a queen
//! there, and without. The pending nodes thus partition the solutions that are still to come.
//!
//! One bad early guess can cost hours, so a subtree that has failed often and given no solution yet is
//! begun again, with more patience each time. Nothing was reported from it, so nothing is repeated.
//! Later tries go first to the groups that failed most (dom/wdeg: Boussemart, Hemery, Lecoutre and
//! Sais, 2004), and let the relaxation prune nodes and choose cells.

use std::collections::VecDeque;

use super::endgame::{Columns, Endgame};
use super::relaxation::Relaxation;
use super::{Order, Stopped};
use crate::board::{Board, Cell, Family, Group, MAX_SIZE};
use crate::logic::{BoardMasks, Partial, Shortage, Technique, cells_of};
use crate::stop::Stop;

/// The dead ends allowed to a subtree's first try.
const FIRST_PATIENCE: u64 = 32;
/// The relaxation's sweeps at an ordinary node, and at the root of a new try.
const NODE_SWEEPS: usize = 12;
const ROOT_SWEEPS: usize = 1000;

#[derive(Debug)]
pub struct QueenSearch {
    masks: BoardMasks,
    /// The family to fill from first to last, if the order is fixed.
    fixed: Option<Family>,
    pending: Vec<Partial>,
    endgame: Endgame,
    found: VecDeque<Columns>,
    attempt: Option<Attempt>,
    /// How often each group was behind a dead end.
    failures: [[f32; MAX_SIZE]; 3],
    rng: fastrand::Rng,
}

/// The search of a subtree that has given no solution yet.
#[derive(Clone, Copy, Debug)]
struct Attempt {
    root: Partial,
    /// The pending nodes that lie outside the subtree.
    outside: usize,
    dead_ends: u64,
    patience: u64,
}

impl QueenSearch {
    pub fn new(board: &Board, order: Order) -> Self {
        let masks = BoardMasks::new(board);
        let fixed = order.family(&masks);
        Self {
            fixed,
            endgame: Endgame::new(fixed),
            pending: vec![Partial::new(board, &masks)],
            masks,
            found: VecDeque::new(),
            attempt: None,
            failures: [[0.0; MAX_SIZE]; 3],
            rng: fastrand::Rng::with_seed(0),
        }
    }

    #[inline]
    pub fn next(&mut self, stop: &Stop) -> Result<Option<Vec<Cell>>, Stopped> {
        while self.found.is_empty() {
            let Some(node) = self.pending.pop() else { return Ok(None) };
            if stop.is_requested() {
                return Err(Stopped);
            }
            self.visit(node);
        }
        let cell = |(row, &column): (usize, &u8)| Cell::new(row, column.into());
        Ok(self
            .found
            .pop_front()
            .map(|columns| columns[..self.masks.size].iter().enumerate().map(cell).collect()))
    }

    fn visit(&mut self, node: Partial) {
        let outside = self.pending.len();
        let fresh = Attempt { root: node, outside, dead_ends: 0, patience: FIRST_PATIENCE };
        let mut attempt = self.attempt.filter(|attempt| attempt.outside <= outside).unwrap_or(fresh);
        if !self.expand(node, attempt.patience > FIRST_PATIENCE) {
            attempt.dead_ends += 1;
        }
        let is_exhausted = self.pending.len() == attempt.outside;
        if attempt.dead_ends >= attempt.patience && !is_exhausted && self.fixed.is_none() {
            self.restart(&mut attempt);
        }
        self.attempt = (self.found.is_empty() && self.pending.len() > attempt.outside).then_some(attempt);
    }

    /// Splits `node`, or lists its solutions. Returns false at a dead end.
    fn expand(&mut self, mut node: Partial, is_hard: bool) -> bool {
        if self.endgame.complete(&self.masks, &node, &mut self.found) {
            return !self.found.is_empty();
        }
        if !self.deduce(&mut node) {
            return false;
        }
        match self.next_group(&node) {
            Some(group) => self.split(node, group, is_hard),
            None => self.endgame.complete(&self.masks, &node, &mut self.found),
        }
    }

    /// Returns false at a dead end.
    fn deduce(&mut self, node: &mut Partial) -> bool {
        let blame = |shortage: &Shortage| {
            let share = 1.0 / shortage.crowd.count() as f32;
            shortage
                .crowd
                .each()
                .for_each(|group| self.failures[group.family as usize][group.index] += share);
        };
        node.deduce(&self.masks, Technique::Set).inspect_err(blame).is_ok()
    }

    fn next_group(&self, node: &Partial) -> Option<Group> {
        if let Some(family) = self.fixed {
            return node.unfilled_groups(&[family]).next();
        }
        let slack = |group: Group| {
            node.open_in(&self.masks, group) as f32
                / (1.0 + self.failures[group.family as usize][group.index])
        };
        let groups = node.unfilled_groups(self.masks.families).map(|group| (slack(group), group));
        groups.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, group)| group)
    }

    fn split(&mut self, mut node: Partial, group: Group, is_hard: bool) -> bool {
        let choices = self.masks.within(group, &node.open);
        let cell = if is_hard {
            Relaxation::new(&self.masks, &node, NODE_SWEEPS)
                .and_then(|shares| shares.pick(&choices, &mut self.rng))
        } else {
            cells_of(&choices).next()
        };
        let Some(cell) = cell else { return false };
        let with_queen = node.with(&self.masks, cell);
        node.rule_out(cell);
        self.pending.extend([node, with_queen]);
        true
    }

    fn restart(&mut self, attempt: &mut Attempt) {
        self.pending.truncate(attempt.outside);
        attempt.dead_ends = 0;
        attempt.patience += attempt.patience / 4;
        self.failures.as_flattened_mut().iter_mut().for_each(|failures| *failures /= 2.0);
        if self.probe(&mut attempt.root) && Relaxation::new(&self.masks, &attempt.root, ROOT_SWEEPS).is_some()
        {
            self.pending.push(attempt.root);
        }
    }

    /// Rules out each cell where a queen leads straight to a dead end. Returns false if `node` is one.
    fn probe(&mut self, node: &mut Partial) -> bool {
        for cell in cells_of(&{ node.open }) {
            if !self.deduce(&mut node.with(&self.masks, cell)) {
                node.rule_out(cell);
            }
        }
        self.deduce(node)
    }
}
