//! Gives a board just one solution, by recolouring few cells.
//!
//! A board with few solutions, or none, gets a beam search over the cheapest changes. One that is far from
//! unique is shaped like a new board, after which every change that is not needed is taken back. So is
//! one without a solution that the beam can only make very loose, from where the beam left it.

use std::collections::HashSet;

use fastrand::Rng;

use super::colouring::Colouring;
use super::shaping::{Looks, Shaper};
use super::{Shortfall, planting};
use crate::board::{Board, Cell};
use crate::error::{Error, Halt, Work};
use crate::logic::{CellSet, NO_CELLS, Technique, cell_count, cells_of, common, set_of};
use crate::solve::{Order, solutions};
use crate::stop::Stop;

/// A board with this many solutions is far from unique.
const MANY: usize = 400;
/// The beam follows this many boards for each number of changed cells, up to `DEEPEST`.
const BEAM_WIDTH: usize = 12;
const DEEPEST: usize = 12;
/// The beam ends after solving boards of this many cells in all.
const MOST_CELLS_SOLVED: usize = 2_000_000;
/// A board that is far from unique is shaped so often in a round that this many cells are covered.
const CELLS_SHAPED: usize = 2000;
const MOST_ROUNDS: usize = 10;

/// A board with one solution, and how it differs from the one that was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// It has the same labels, marks and title.
    pub board: Board,
    /// The cells that have changed region, in reading order. None if the board was unique already.
    pub recoloured: Vec<Cell>,
}

/// The board with one solution that changes the fewest cells among those found. No region is cut in two. The
/// result is the same on every run, unless `stop` ends the search, which then gives the best so far.
///
/// It fails for a board without regions, and for one that would have no solution even without them.
pub fn repair(board: &Board, stop: &Stop) -> Result<Result<Repair, Shortfall>, Error> {
    if !board.has_regions() {
        return Err(Error::input("the board has no regions to recolour"));
    }
    let uncoloured = board.without_regions();
    if solutions(&uncoloured, Order::Tightest, stop).next().is_none() {
        return Err(Error::input("no recolouring helps: the board has no solution even without its regions"));
    }
    let mut mender = Mender { board, uncoloured, stop, rng: Rng::with_seed(0), best: None, loosened: None };
    let tries = CELLS_SHAPED.div_ceil(board.size().pow(2));
    let ending = mender.mend(tries);
    let shortfall = if ending.is_ok() { Shortfall::GaveUp(tries * MOST_ROUNDS) } else { Shortfall::Stopped };
    Ok(mender.best.ok_or(shortfall))
}

struct Mender<'a> {
    board: &'a Board,
    uncoloured: Board,
    stop: &'a Stop,
    rng: Rng,
    best: Option<Repair>,
    /// For a board without a solution: the beam's variant with the fewest changes that has `MANY`.
    loosened: Option<Candidate<'a>>,
}

/// A board in the beam.
#[derive(Clone)]
struct Candidate<'a> {
    colouring: Colouring<'a>,
    solutions: Vec<Vec<Cell>>,
}

impl<'a> Mender<'a> {
    fn mend(&mut self, tries: usize) -> Work<()> {
        let (colouring, solutions) = (Colouring::new(self.board), self.first_solutions(self.board, MANY)?);
        let given = Candidate { colouring, solutions };
        if given.solutions.len() < MANY {
            self.search_beam(given.clone())?;
        }
        let start = self.loosened.take().unwrap_or(given);
        // Further rounds are only for a board on which all tries have failed.
        for _ in 0..MOST_ROUNDS {
            if self.best.is_none() {
                (0..tries).try_for_each(|_| self.shape(&start))?;
            }
        }
        Ok(())
    }

    fn first_solutions(&self, board: &Board, most: usize) -> Work<Vec<Vec<Cell>>> {
        solutions(board, Order::Tightest, self.stop)
            .take(most)
            .collect::<Result<_, _>>()
            .or(Err(Halt::Stopped))
    }

    fn fewest_changes(&self) -> usize {
        self.best.as_ref().map_or(usize::MAX, |best| best.recoloured.len())
    }

    /// Keeps `colouring`, which has one solution, if it is the best so far.
    fn offer(&mut self, colouring: &Colouring) {
        let recoloured: Vec<Cell> = colouring.changed().collect();
        if recoloured.len() < self.fewest_changes() {
            self.best = colouring.board().map(|board| Repair { board, recoloured });
        }
    }

    fn search_beam(&mut self, start: Candidate<'a>) -> Work<()> {
        let mut by_changes: Vec<Vec<Candidate>> = (0..=DEEPEST).map(|_| Vec::new()).collect();
        let mut seen = HashSet::new();
        if start.solutions.len() == 1 {
            self.offer(&start.colouring);
        }
        by_changes[0].push(start);
        for changes in 0..DEEPEST {
            if changes + 1 >= self.fewest_changes() {
                break;
            }
            for parent in std::mem::take(&mut by_changes[changes]) {
                for colouring in parent.variants() {
                    let changed: Vec<_> =
                        colouring.changed().map(|cell| (cell, colouring.masks.region(cell))).collect();
                    let count = changed.len();
                    self.stop.check()?;
                    if seen.len() * self.board.size().pow(2) > MOST_CELLS_SOLVED {
                        return Ok(());
                    }
                    if (changes + 1..self.fewest_changes().min(DEEPEST + 1)).contains(&count)
                        && seen.insert(changed)
                    {
                        self.consider(colouring, parent.solutions.len(), &mut by_changes[count])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds a board to its `beam`, if it is nearer to one solution than its parent, which has `before`.
    fn consider(
        &mut self,
        colouring: Colouring<'a>,
        before: usize,
        beam: &mut Vec<Candidate<'a>>,
    ) -> Work<()> {
        let Some(board) = colouring.board() else { return Ok(()) };
        let most = if before == 0 { MANY } else { before };
        let solutions = self.first_solutions(&board, most)?;
        let changes = |colouring: &Colouring| colouring.changed().count();
        match solutions.len() {
            1 => self.offer(&colouring),
            count if count < most && (count > 0 || before == 0) => {
                beam.push(Candidate { colouring, solutions });
                // Those without a solution come last.
                beam.sort_by_key(|candidate| candidate.solutions.len().wrapping_sub(1));
                beam.truncate(BEAM_WIDTH);
            }
            MANY if self
                .loosened
                .as_ref()
                .is_none_or(|kept| changes(&colouring) < changes(&kept.colouring)) =>
            {
                self.loosened = Some(Candidate { colouring, solutions });
            }
            _ => {}
        }
        Ok(())
    }

    /// Shapes `start` round one of its solutions, or round a new one if it has none.
    fn shape(&mut self, start: &Candidate) -> Work<()> {
        self.stop.check()?;
        let mut colouring = start.colouring.clone();
        let solution = match self.rng.choice(&start.solutions) {
            Some(solution) => Some(set_of(solution.iter().copied())),
            None => self.plant(&mut colouring)?,
        };
        let Some(solution) = solution else { return Ok(()) };
        let mut shaper =
            Shaper { colouring, solution, looks: Looks::Unchanged, rng: self.rng.fork(), stop: self.stop };
        if shaper.tighten(Technique::Set)? && shaper.is_unique()? {
            let tidying = shaper.tidy(Shaper::is_unique);
            let colouring = shaper.colouring;
            self.offer(&colouring);
            tidying?;
        }
        Ok(())
    }

    /// Takes a placement that suits most regions, and hands its pieces from region to region until it suits all.
    fn plant(&mut self, colouring: &mut Colouring) -> Work<Option<CellSet>> {
        let (size, stars) = (self.board.size(), self.board.stars());
        let held = |colouring: &Colouring, region, pieces: &CellSet| {
            cell_count(&common(*colouring.masks.region_cells(region), pieces))
        };
        let is_wanted =
            |cell, pieces: &CellSet| held(colouring, colouring.masks.region(cell), pieces) < stars;
        let Some(pieces) = planting::solution(&self.uncoloured, &mut self.rng, self.stop, is_wanted)? else {
            return Ok(None);
        };
        for _ in 0..size * size {
            self.stop.check()?;
            let lacking: Vec<usize> =
                (0..size).filter(|&region| held(colouring, region, &pieces) < stars).collect();
            let Some(region) = self.rng.choice(lacking) else { return Ok(Some(pieces)) };
            let offer = |piece| {
                let donor = Some(colouring.masks.region(piece)).filter(|&donor| donor != region)?;
                let cells = colouring.handover(piece, region, &pieces)?;
                let has_spare = held(colouring, donor, &pieces) > stars;
                Some((
                    if has_spare { cell_count(&cells) } else { size * size + self.rng.usize(..size) },
                    cells,
                ))
            };
            if let Some((_, cells)) = cells_of(&pieces).filter_map(offer).min() {
                colouring.recolour(&cells, region);
            }
        }
        Ok(None)
    }
}

impl<'a> Candidate<'a> {
    /// The boards in which one cell has gone to a region that borders on its own. Only a cell of a solution can
    /// spoil one; where there is no solution, any cell may help.
    fn variants(&self) -> impl Iterator<Item = Colouring<'a>> {
        let masks = &self.colouring.masks;
        let cells =
            if self.solutions.is_empty() { masks.all_cells() } else { set_of(self.solutions.concat()) };
        let cells: Vec<Cell> = cells_of(&cells).collect();
        let moves = cells.into_iter().flat_map(|cell| (0..masks.size).map(move |region| (cell, region)));
        moves.filter(|&(cell, region)| masks.region(cell) != region).filter_map(|(cell, region)| {
            let cells = self.colouring.handover(cell, region, &NO_CELLS)?;
            let mut variant = self.colouring.clone();
            variant.recolour(&cells, region);
            Some(variant)
        })
    }
}
