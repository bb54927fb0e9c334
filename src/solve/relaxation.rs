//! Fractional queens. The matching test sees two families at a time; this sees every rule at once.
//!
//! Each open cell holds a share of a queen. A sweep scales the shares of each row, column and region to
//! sum to 1, and those of each diagonal (or 2×2 block) to at most 1: Sinkhorn's iteration. Large shares
//! mark likely cells.
//!
//! It can also refute. A share is the product of the scales of the sets that hold its cell. A solution
//! meets each group once, and each other set, whose scale is at most 1, at most once. So the product of
//! its shares is at least the product of all scales. If the rows' best shares fall short, there is none.

use crate::board::{Cell, Diagonals, MAX_SIZE};
use crate::logic::{BoardMasks, CellSet, Partial, cells_of};

/// In logarithms; far above any rounding error.
const MARGIN: f64 = 1e-3;
/// Keeps shares from vanishing. Raising a share only weakens a refutation.
const LEAST_SHARE: f64 = 1e-100;
/// The most sets in one cut: the 2×2 blocks of the largest board, with those that overhang.
const MOST_SETS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;
const BLOCKS_ACROSS: usize = MAX_SIZE / 2 + 1;

pub struct Relaxation {
    /// In reading order.
    cells: Vec<Cell>,
    shares: Vec<f64>,
}

/// A partition of the open cells into sets that each hold one queen, or at most one.
struct Cut {
    is_exact: bool,
    set_of: Vec<u16>,
    /// The logarithm of the product of the scales, for an exact cut.
    exact_log: f64,
    /// Each set's scale, otherwise.
    scales: Vec<f64>,
}

impl Relaxation {
    /// The shares after some sweeps, or `None` if they prove that `partial` has no completion.
    /// Every unfilled group must have an open cell.
    pub fn new(masks: &BoardMasks, partial: &Partial, sweeps: usize) -> Option<Self> {
        let cells: Vec<Cell> = cells_of(&partial.open).collect();
        let mut cuts = cuts(masks, &cells);
        let mut relaxation = Self { shares: vec![1.0; cells.len()], cells };
        for sweep in 1..=sweeps {
            cuts.iter_mut().for_each(|cut| cut.rescale(&mut relaxation.shares));
            if sweep % 4 == 0 && relaxation.best_log() + MARGIN < cuts.iter().map(Cut::log).sum() {
                return None;
            }
        }
        Some(relaxation)
    }

    /// The likeliest of `choices`, give or take a little chance.
    pub fn pick(&self, choices: &CellSet, rng: &mut fastrand::Rng) -> Option<Cell> {
        let shares = self.cells.iter().zip(&self.shares);
        shares
            .filter(|(cell, _)| choices[cell.row] >> cell.column & 1 == 1)
            .map(|(&cell, share)| (cell, share * (1.0 + rng.f64())))
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(cell, _)| cell)
    }

    /// The logarithm of the product of each row's greatest share.
    fn best_log(&self) -> f64 {
        let mut best = [0.0f64; MAX_SIZE];
        for (cell, &share) in self.cells.iter().zip(&self.shares) {
            best[cell.row] = best[cell.row].max(share);
        }
        best.iter().filter(|&&share| share > 0.0).map(|share| share.ln()).sum()
    }
}

fn cuts(masks: &BoardMasks, cells: &[Cell]) -> Vec<Cut> {
    let cut = |is_exact, set_of: &dyn Fn(Cell) -> usize| {
        let set_of: Vec<u16> = cells.iter().map(|&cell| set_of(cell) as u16).collect();
        let sets = set_of.iter().max().map_or(0, |&last| usize::from(last) + 1);
        Cut { is_exact, set_of, exact_log: 0.0, scales: vec![1.0; sets] }
    };
    let diagonals = |period: usize| {
        vec![
            cut(false, &|cell| (cell.row + cell.column) % period),
            cut(false, &|cell| (cell.row + masks.size - cell.column) % period),
        ]
    };
    let blocks = |(down, across)| {
        cut(false, &|cell| (cell.row + down) / 2 * BLOCKS_ACROSS + (cell.column + across) / 2)
    };
    let mut cuts = match masks.geometry.diagonals {
        Diagonals::Whole => diagonals(2 * masks.size),
        Diagonals::Wrapping => diagonals(masks.size),
        Diagonals::Touching => [(0usize, 0usize), (0, 1), (1, 0), (1, 1)].map(blocks).into(),
    };
    cuts.extend(
        masks.families.iter().map(|&family| cut(true, &|cell| masks.groups_at(cell)[family as usize])),
    );
    cuts
}

impl Cut {
    fn rescale(&mut self, shares: &mut [f64]) {
        let mut factors = [0.0; MOST_SETS];
        for (&set, share) in self.set_of.iter().zip(&*shares) {
            factors[usize::from(set)] += share;
        }
        for (factor, scale) in factors.iter_mut().zip(&mut self.scales).filter(|(sum, _)| **sum > 0.0) {
            *factor = factor.recip();
            if self.is_exact {
                self.exact_log += factor.ln();
            } else {
                let rescaled = (*scale * *factor).clamp(LEAST_SHARE, 1.0);
                (*factor, *scale) = (rescaled / *scale, rescaled);
            }
        }
        for (&set, share) in self.set_of.iter().zip(shares) {
            *share = (*share * factors[usize::from(set)]).max(LEAST_SHARE);
        }
    }

    /// The logarithm of the product of this cut's scales.
    fn log(&self) -> f64 {
        self.exact_log + self.scales.iter().filter(|&&scale| scale < 1.0).map(|scale| scale.ln()).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::{Order, solutions};
    use crate::{Board, Rule, Stop};

    /// The search in a fixed order never uses the relaxation, so it can judge it.
    #[test]
    fn refutes_only_boards_without_a_solution() {
        let mut rng = fastrand::Rng::with_seed(2);
        let (mut refuted, mut solvable) = (0, 0);
        for rule in [Rule::Linkedin, Rule::Classic, Rule::Toroidal].repeat(400) {
            let size = rng.usize(4..=10);
            let mut board = Board::new(size, rule).unwrap();
            board.cells().filter(|_| rng.usize(..size) >= 3).for_each(|cell| board.block(cell).unwrap());
            let masks = BoardMasks::new(&board);
            let partial = Partial::new(&board, &masks);
            if partial.unfilled_groups(masks.families).all(|group| partial.open_in(&masks, group) > 0) {
                let is_refuted = Relaxation::new(&masks, &partial, 200).is_none();
                let is_solvable = solutions(&board, Order::Row, &Stop::new()).next().is_some();
                assert!(!(is_refuted && is_solvable), "{}", board.to_text(&[]));
                refuted += usize::from(is_refuted);
                solvable += usize::from(is_solvable);
            }
        }
        assert!(refuted > 100 && solvable > 100, "{refuted} refuted, {solvable} solvable");
    }
}
