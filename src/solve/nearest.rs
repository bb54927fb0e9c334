//! The placement with the fewest conflicts, by local search.
//!
//! A move lifts one piece and drops it on a cell drawn with odds that fall steeply with the number of
//! pieces attacking it (a heat bath). The odds steepen and slacken in cycles, so no valley holds it for long.

use std::time::Duration;

use super::{Order, Stopped, solutions};
use crate::board::{Board, Cell, Conflict, MAX_SIZE};
use crate::stop::Stop;

/// The moves at one steepness. The clock is read once a cycle.
const MOVES_PER_ROUND: usize = 512;
/// By how much each attacker divides a cell's odds, round by round.
const STEEPNESS: [f64; 6] = [1e3, 1e5, 20.0, 100.0, 300.0, 1e4];

/// A solution, or the best miss that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// The pieces, none on a blocked cell. Fewer than N only where fewer than N cells are unblocked.
    pub pieces: Vec<Cell>,
    /// The pairs that attack each other.
    pub conflicts: Vec<Conflict>,
    /// `Some(true)`: `pieces` is a solution. `Some(false)`: the board has none. `None`: time ran out first.
    pub solvable: Option<bool>,
}

/// Looks for a solution for half of `limit`, and failing that for the placement with the fewest
/// conflicts, with the given pieces fixed. It ends early when nothing can be better.
pub fn nearest(board: &Board, limit: Duration, stop: &Stop) -> Nearest {
    let stop = stop.or_after(limit);
    let solvable = match solutions(board, Order::Tightest, &stop.or_after(limit / 2)).next() {
        Some(Ok(pieces)) => return Nearest { pieces, conflicts: Vec::new(), solvable: Some(true) },
        Some(Err(Stopped)) => None,
        None => Some(false),
    };
    let pieces = Bath::new(board).best(usize::from(solvable.is_some()), &stop);
    let solvable = if board.flaw(&pieces).is_none() { Some(true) } else { solvable };
    Nearest { conflicts: board.conflicts(&pieces), pieces, solvable }
}

/// Cells go by their index in `cells`.
struct Bath<'a> {
    board: &'a Board,
    /// The cells that are not blocked.
    cells: Vec<Cell>,
    attacks: Vec<Vec<u16>>,
    attackers: Vec<u8>,
    occupied: Vec<bool>,
    /// The given pieces come first.
    pieces: Vec<usize>,
    conflicts: usize,
    rng: fastrand::Rng,
}

impl<'a> Bath<'a> {
    fn new(board: &'a Board) -> Self {
        let cells: Vec<Cell> = board.cells().filter(|&cell| !board.is_blocked(cell)).collect();
        let attacked = |&one: &Cell| {
            (0..)
                .zip(&cells)
                .filter_map(|(index, &other)| board.attack(one, other).and(Some(index)))
                .collect()
        };
        let mut bath = Self {
            board,
            attacks: cells.iter().map(attacked).collect(),
            attackers: vec![0; cells.len()],
            occupied: vec![false; cells.len()],
            cells,
            pieces: Vec::new(),
            conflicts: 0,
            rng: fastrand::Rng::with_seed(0),
        };
        for given in board.given() {
            bath.put(bath.cells.partition_point(|cell| cell < given));
        }
        while bath.pieces.len() < board.size().min(bath.cells.len()) {
            bath.drop_piece(&odds(STEEPNESS[0]));
        }
        bath
    }

    /// The best placement met until one has only `fewest` conflicts, or `stop`.
    fn best(mut self, fewest: usize, stop: &Stop) -> Vec<Cell> {
        let mut best = (self.score(), self.pieces.clone());
        let can_move = self.board.given().len() < self.pieces.len() && self.pieces.len() < self.cells.len();
        let mut is_done = !can_move;
        while !is_done {
            for odds in &STEEPNESS.map(odds) {
                for _ in 0..MOVES_PER_ROUND {
                    self.lift_piece();
                    self.drop_piece(odds);
                    if self.conflicts <= best.0.0 && self.score() < best.0 {
                        best = (self.score(), self.pieces.clone());
                    }
                }
            }
            is_done = best.0.0 <= fewest || stop.is_requested();
        }
        best.1.sort_unstable();
        best.1.iter().map(|&piece| self.cells[piece]).collect()
    }

    /// Among equals, a placement with a piece in every row is the easiest to read.
    fn score(&self) -> (usize, u32) {
        let rows = self.pieces.iter().fold(0u32, |rows, &piece| rows | 1 << self.cells[piece].row);
        (self.conflicts, rows.count_zeros())
    }

    /// Lifts a piece that is not given, most often one in conflict.
    fn lift_piece(&mut self) {
        let movable = self.board.given().len()..self.pieces.len();
        let mut draws = std::iter::repeat_with(|| self.rng.usize(movable.clone())).take(movable.len());
        let attacked = draws.find(|&index| self.attackers[self.pieces[index]] > 0);
        let piece = self.pieces.swap_remove(attacked.unwrap_or_else(|| self.rng.usize(movable)));
        self.occupied[piece] = false;
        self.conflicts -= usize::from(self.attackers[piece]);
        self.attacks[piece].iter().for_each(|&cell| self.attackers[usize::from(cell)] -= 1);
    }

    fn drop_piece(&mut self, odds: &Odds) {
        let vacant = || (0..self.cells.len()).filter(|&cell| !self.occupied[cell]);
        let odds = |cell: usize| odds[usize::from(self.attackers[cell])];
        let mut draw = self.rng.f64() * vacant().map(odds).sum::<f64>();
        let drawn = vacant().find(|&cell| {
            draw -= odds(cell);
            draw < 0.0
        });
        // Rounding can leave a sliver of the draw unspent.
        if let Some(cell) = drawn.or_else(|| vacant().next()) {
            self.put(cell);
        }
    }

    fn put(&mut self, piece: usize) {
        self.pieces.push(piece);
        self.occupied[piece] = true;
        self.conflicts += usize::from(self.attackers[piece]);
        self.attacks[piece].iter().for_each(|&cell| self.attackers[usize::from(cell)] += 1);
    }
}

/// A cell's odds by the number of its attackers.
type Odds = [f64; MAX_SIZE + 1];

fn odds(steepness: f64) -> Odds {
    std::array::from_fn(|attackers| steepness.powi(-(attackers as i32)))
}
