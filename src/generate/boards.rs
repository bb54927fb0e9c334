//! New boards with one solution.
//!
//! Drawing boards at random until one is unique stalls near 12×12. So a try plants a solution, grows regions
//! round it, and moves their borders until deduction finishes the board.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use rayon::prelude::*;

use super::colouring::Colouring;
use super::shaping::{Looks, Shaper};
use super::{Pattern, Shortfall, planting};
use crate::board::{Board, MAX_SIZE, Rule};
use crate::error::{Error, Work};
use crate::logic::{CellSet, Grade, Technique};
use crate::stop::Stop;

const SMALLEST_SIZE: usize = 4;
/// The generator gives up after fruitless tries on boards of this many cells in all.
const MOST_CELLS_TRIED: usize = 30_000;
const LABELS: &[u8; MAX_SIZE] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef";

/// What kind of boards to make, under the LinkedIn rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wish {
    /// The number of rows, from 4 to 32.
    pub size: usize,
    /// The pieces in each row, column and region.
    pub stars: usize,
    /// `None` takes medium and hard boards as they come. No board of [`Grade::Search`] is made.
    pub grade: Option<Grade>,
    /// How many boards.
    pub number: usize,
    /// The same seed gives the same boards, whatever the threads, and a greater `number` adds to them.
    pub seed: u64,
}

impl Wish {
    /// One board with one queen in each group.
    pub fn new(size: usize, seed: u64) -> Self {
        Self { size, stars: 1, grade: None, number: 1, seed }
    }
}

/// The iterator of [`boards`].
#[derive(Debug)]
pub struct Boards {
    empty: Board,
    grade: Option<Grade>,
    wanted: usize,
    stop: Stop,
    rng: Rng,
    /// The outcomes of tries that were made ahead, in order.
    tried: VecDeque<Work<Option<Board>>>,
    made: HashSet<Pattern>,
}

/// Boards as wished, each proved unique by the solver, and no two of one [`Pattern`]. If there are fewer than
/// were wished for, the last item says why.
///
/// Regions are connected. From 7×7 on none has over a third of the board, and only an easy board has regions
/// of one cell. It fails for a size that is out of range, or too small for the stars.
pub fn boards(wish: &Wish, stop: &Stop) -> Result<Boards, Error> {
    if !(SMALLEST_SIZE..=MAX_SIZE).contains(&wish.size) {
        return Err(Error::input(format!(
            "a new board's size is from {SMALLEST_SIZE} to {MAX_SIZE}, not {}",
            wish.size
        )));
    }
    let mut empty = Board::new(wish.size, Rule::Linkedin)?;
    empty.set_stars(wish.stars)?;
    if let Some(reason) = empty.obstruction() {
        return Err(Error::input(reason.to_string()));
    }
    let (tried, made) = Default::default();
    Ok(Boards {
        empty,
        grade: wish.grade,
        wanted: wish.number,
        stop: stop.clone(),
        rng: Rng::with_seed(wish.seed),
        tried,
        made,
    })
}

impl Iterator for Boards {
    type Item = Result<Board, Shortfall>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = (self.wanted > 0).then(|| self.next_board())?;
        self.wanted = if found.is_ok() { self.wanted - 1 } else { 0 };
        Some(found)
    }
}

impl Boards {
    fn next_board(&mut self) -> Result<Board, Shortfall> {
        if self.grade == Some(Grade::Search) {
            return Err(Shortfall::BeyondDeduction);
        }
        let most_tries = MOST_CELLS_TRIED / self.empty.size().pow(2);
        for _ in 0..most_tries {
            if let Some(board) = self.next_try().or(Err(Shortfall::Stopped))?
                && self.made.insert(Pattern::of(&board))
            {
                return Ok(board);
            }
        }
        Err(Shortfall::GaveUp(most_tries))
    }

    /// Each try has a seed of its own, so it does not matter how many are made at once.
    fn next_try(&mut self) -> Work<Option<Board>> {
        if self.tried.is_empty() {
            let at_once = self.wanted.min(4 * rayon::current_num_threads());
            let rngs: Vec<Rng> = (0..at_once).map(|_| self.rng.fork()).collect();
            self.tried = rngs.into_par_iter().map(|rng| self.try_once(rng)).collect();
        }
        self.tried.pop_front().unwrap_or(Ok(None))
    }

    fn try_once(&self, mut rng: Rng) -> Work<Option<Board>> {
        self.stop.check()?;
        let size = self.empty.size();
        let dwarfs = if self.grade == Some(Grade::Easy) { 1 + size / 8 } else { 0 };
        let Some(solution) = planting::solution(&self.empty, &mut rng, &self.stop, |_, _| true)? else {
            return Ok(None);
        };
        let Some(draft) = self.draft(&solution, dwarfs.min(1), &mut rng) else { return Ok(None) };
        let looks = Looks::Drawn { dwarfs, largest: size * size / if size < 7 { 2 } else { 3 } };
        let mut shaper = Shaper { colouring: Colouring::new(&draft), solution, looks, rng, stop: &self.stop };
        let mut technique = self.grade.map_or(Technique::Set, Grade::technique);
        if !shaper.has_right_sizes() || !shaper.tighten(technique.min(Technique::Set))? {
            return Ok(None);
        }
        if self.grade.is_none() && !shaper.needs(technique)? {
            technique = Technique::Shadow;
        }
        if !shaper.harden(technique)? {
            return Ok(None);
        }
        shaper.tidy(|shaper| shaper.needs(technique))?;
        let is_unique = shaper.is_unique()?;
        let mut board = shaper.colouring.board().filter(|_| is_unique);
        // The moves have upset the order in which the letters appear.
        board.iter_mut().for_each(|board| board.relabel(labels(size)));
        Ok(board)
    }

    /// A board with regions that `solution` solves.
    fn draft(&self, solution: &CellSet, dwarfs: usize, rng: &mut Rng) -> Option<Board> {
        let (size, stars) = (self.empty.size(), self.empty.stars());
        let (regions, labels) = (planting::regions(size, stars, solution, dwarfs, rng)?, labels(size));
        let grid: Vec<Vec<&String>> =
            regions.chunks(size).map(|row| row.iter().map(|&region| &labels[region]).collect()).collect();
        let mut board = Board::with_regions(&grid, Rule::Linkedin).ok()?;
        board.set_stars(stars).ok()?;
        Some(board)
    }
}

fn labels(size: usize) -> Vec<String> {
    LABELS[..size].iter().map(|&letter| char::from(letter).to_string()).collect()
}
