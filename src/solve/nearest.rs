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
/// By how much each obstacle divides a cell's odds, round by round.
const STEEPNESS: [f64; 6] = [1e3, 1e5, 20.0, 100.0, 300.0, 1e4];

/// A solution, or the best miss that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// The pieces, none on a blocked cell. Fewer than a solution has only where too few cells are unblocked.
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
    let pieces = LocalSearch::new(board).best(usize::from(solvable.is_some()), &stop);
    let solvable = if board.flaw(&pieces).is_none() { Some(true) } else { solvable };
    Nearest { conflicts: board.conflicts(&pieces), pieces, solvable }
}

/// Cells go by their index in `cells`.
struct LocalSearch<'a> {
    board: &'a Board,
    /// The cells that are not blocked.
    cells: Vec<Cell>,
    attacks: Vec<Vec<u16>>,
    attackers: Vec<u8>,
    occupied: Vec<bool>,
    /// For each cell its groups, as indices into `held`. None where sharing a group is an attack already.
    groups: Vec<Vec<usize>>,
    /// The pieces in each group.
    held: [usize; 3 * MAX_SIZE],
    /// The given pieces come first.
    pieces: Vec<usize>,
    conflicts: usize,
    rng: fastrand::Rng,
}

impl<'a> LocalSearch<'a> {
    fn new(board: &'a Board) -> Self {
        let cells: Vec<Cell> = board.cells().filter(|&cell| !board.is_blocked(cell)).collect();
        let attacked = |&one: &Cell| {
            (0..)
                .zip(&cells)
                .filter_map(|(index, &other)| board.attack(one, other).and(Some(index)))
                .collect()
        };
        let groups = |&cell: &Cell| {
            let groups = board.groups_at(cell).filter(|_| board.stars() > 1);
            groups.map(|group| group.family as usize * MAX_SIZE + group.index).collect()
        };
        let mut search = Self {
            groups: cells.iter().map(groups).collect(),
            held: [0; 3 * MAX_SIZE],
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
            search.put(search.cells.partition_point(|cell| cell < given));
        }
        while search.pieces.len() < board.pieces().min(search.cells.len()) {
            search.drop_piece(&odds(STEEPNESS[0]));
        }
        search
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
        let mut index = self.rng.usize(movable.clone());
        for _ in movable.clone() {
            if self.is_in_conflict(self.pieces[index]) {
                break;
            }
            index = self.rng.usize(movable.clone());
        }
        let piece = self.pieces.swap_remove(index);
        self.occupied[piece] = false;
        self.groups[piece].iter().for_each(|&group| self.held[group] -= 1);
        self.conflicts -= self.cost(piece);
        self.attacks[piece].iter().for_each(|&cell| self.attackers[usize::from(cell)] -= 1);
    }

    fn drop_piece(&mut self, odds: &Odds) {
        let chance = self.rng.f64();
        let vacant = || (0..self.cells.len()).filter(|&cell| !self.occupied[cell]);
        let odds = |cell: usize| odds[self.obstacles(cell).min(MAX_SIZE)];
        let mut draw = chance * vacant().map(odds).sum::<f64>();
        let drawn = vacant().find(|&cell| {
            draw -= odds(cell);
            draw < 0.0
        });
        // Rounding can leave a sliver of the draw unspent.
        if let Some(cell) = drawn.or_else(|| vacant().next()) {
            self.put(cell);
        }
    }

    fn is_in_conflict(&self, piece: usize) -> bool {
        self.attackers[piece] > 0
            || self.groups[piece].iter().any(|&group| self.held[group] > self.board.stars())
    }

    /// The attackers of a vacant cell, and its groups that are full. Weighing those by their conflicts would
    /// bar every move of a star to another row.
    fn obstacles(&self, cell: usize) -> usize {
        let full = self.groups[cell].iter().filter(|&&group| self.held[group] >= self.board.stars());
        usize::from(self.attackers[cell]) + full.count()
    }

    /// The conflicts that a piece on a vacant cell would add. In a group with too many stars, every pair is one.
    fn cost(&self, cell: usize) -> usize {
        let pairs = |held: usize| if held > self.board.stars() { held * (held - 1) / 2 } else { 0 };
        let crowding =
            self.groups[cell].iter().map(|&group| pairs(self.held[group] + 1) - pairs(self.held[group]));
        usize::from(self.attackers[cell]) + crowding.sum::<usize>()
    }

    fn put(&mut self, piece: usize) {
        self.pieces.push(piece);
        self.occupied[piece] = true;
        self.conflicts += self.cost(piece);
        self.groups[piece].iter().for_each(|&group| self.held[group] += 1);
        self.attacks[piece].iter().for_each(|&cell| self.attackers[usize::from(cell)] += 1);
    }
}

/// A cell's odds by the number of its obstacles.
type Odds = [f64; MAX_SIZE + 1];

fn odds(steepness: f64) -> Odds {
    std::array::from_fn(|attackers| steepness.powi(-(attackers as i32)))
}
