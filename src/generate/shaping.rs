//! Moves the borders of regions, a cell at a time, while a chosen solution stays one.

use std::cmp::Ordering;

use fastrand::Rng;

use super::colouring::{Colouring, beside};
use crate::board::{Cell, Family};
use crate::error::Work;
use crate::logic::{CellSet, Technique, cell_count, cells_of, has_cell, set_of};
use crate::solve::{Verdict, verdict};
use crate::stop::Stop;

/// A walk ends after this many moves for each cell have brought nothing.
const PATIENCE: usize = 12;
/// How often a move is tried although it makes the board less tidy.
const UNTIDY_SHARE: f64 = 0.35;

/// Cells that go over from one region to another.
struct Move {
    cells: CellSet,
    from: usize,
    to: usize,
}

/// What deduction leaves open.
struct Slack {
    open: CellSet,
    /// Those of the region that has the fewest, but has some.
    narrowest: CellSet,
}

impl Slack {
    fn score(&self) -> (usize, usize) {
        (cell_count(&self.open), cell_count(&self.narrowest))
    }
}

/// What a board should look like.
#[derive(Clone, Copy)]
pub enum Looks {
    /// Short borders, at most `dwarfs` regions of one cell, and none of more than `largest`.
    Drawn { dwarfs: usize, largest: usize },
    /// As much like the original as can be.
    Unchanged,
}

pub struct Shaper<'a> {
    pub colouring: Colouring<'a>,
    pub solution: CellSet,
    pub looks: Looks,
    pub rng: Rng,
    pub stop: &'a Stop,
}

impl Shaper<'_> {
    /// Moves cells until `technique` and the simpler ones finish the board. A move stays if they leave no more
    /// slack than before. Returns false if that stalls.
    pub fn tighten(&mut self, technique: Technique) -> Work<bool> {
        let (mut best, mut idle) = (self.slack(technique)?, 0);
        while best.score().0 > 0 && idle < self.patience() {
            idle += 1;
            // Aiming at the narrowest region is quick, but makes for plain boards, so it is the second resort.
            let is_stuck = idle > self.colouring.masks.size;
            let change = match is_stuck && self.rng.bool() {
                true => self.make_long_move(&best.narrowest),
                false => self.make_move(&best.open),
            };
            let Some(change) = change else { continue };
            let after = self.slack(technique)?;
            match after.score().cmp(&best.score()) {
                Ordering::Less => (best, idle) = (after, 0),
                Ordering::Equal if self.may_drift(&change) => best = after,
                _ => self.undo(&change),
            }
        }
        Ok(best.score().0 == 0)
    }

    /// Moves cells of a board that `technique` finishes, until the simpler ones do not. A move stays if they
    /// leave no fewer cells open than before, the hardest of them counting first. Returns false if that stalls.
    pub fn harden(&mut self, technique: Technique) -> Work<bool> {
        let (mut best, mut idle) = (self.resistance(technique)?.unwrap_or_default(), 0);
        while best.first() == Some(&0) && idle < self.patience() {
            idle += 1;
            let Some(change) = self.make_move(&self.colouring.masks.all_cells()) else { continue };
            match self.resistance(technique)? {
                Some(after) if after > best => (best, idle) = (after, 0),
                Some(after) if after == best && self.may_drift(&change) => {}
                _ => self.undo(&change),
            }
        }
        Ok(best.first() != Some(&0))
    }

    /// Makes every move that tidies the board and after which `is_right` holds. If it is stopped, that still holds.
    pub fn tidy(&mut self, is_right: impl Fn(&Self) -> Work<bool>) -> Work<()> {
        let mut cells: Vec<Cell> = cells_of(&self.colouring.masks.all_cells()).collect();
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            self.rng.shuffle(&mut cells);
            for &cell in &cells {
                for other in beside(self.colouring.masks.size, cell) {
                    let to = self.colouring.masks.region(other);
                    let is_tidier = self.untidiness(cell, self.colouring.masks.region(cell), to) < 0;
                    if is_tidier && let Some(change) = self.move_cell(cell, to) {
                        let verdict = is_right(self);
                        if !matches!(verdict, Ok(true)) {
                            self.undo(&change);
                        }
                        has_moved |= verdict?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `technique` finishes the board and the simpler ones do not.
    pub fn needs(&self, technique: Technique) -> Work<bool> {
        Ok(self.resistance(technique)?.is_some_and(|left| left.first() != Some(&0)))
    }

    pub fn is_unique(&self) -> Work<bool> {
        let found = self.colouring.board().map(|board| verdict(&board, self.stop));
        self.stop.check()?;
        Ok(matches!(found, Some(Verdict::Unique(_))))
    }

    /// Whether the regions are of the sizes asked for.
    pub fn has_right_sizes(&self) -> bool {
        let Looks::Drawn { dwarfs, largest } = self.looks else { return true };
        let masks = &self.colouring.masks;
        let sizes = || (0..masks.size).map(|region| cell_count(masks.region_cells(region)));
        sizes().filter(|&size| size == 1).count() <= dwarfs && sizes().all(|size| size <= largest)
    }

    fn slack(&self, technique: Technique) -> Work<Slack> {
        let (masks, mut partial) = (&self.colouring.masks, self.colouring.start());
        partial.deduce_until(masks, technique, self.stop)?;
        let regions =
            partial.unfilled(Family::Region).each().map(|region| masks.within(region, &partial.open));
        Ok(Slack { open: partial.open, narrowest: regions.min_by_key(cell_count).unwrap_or_default() })
    }

    /// How many cells each technique simpler than `technique` leaves open, from the hardest down. `None` if
    /// `technique` does not finish the board either.
    fn resistance(&self, technique: Technique) -> Work<Option<Vec<usize>>> {
        let (mut partial, mut left) = (self.colouring.start(), Vec::new());
        for simpler in technique.and_simpler().filter(|&simpler| simpler < technique) {
            partial.deduce_until(&self.colouring.masks, simpler, self.stop)?;
            left.insert(0, cell_count(&partial.open));
            // The solver rejects a loose board far sooner than guesses do.
            if simpler == Technique::Set && !partial.is_solved() && !self.is_unique()? {
                return Ok(None);
            }
        }
        partial.deduce_until(&self.colouring.masks, technique, self.stop)?;
        Ok(partial.is_solved().then_some(left))
    }

    fn patience(&self) -> usize {
        PATIENCE * self.colouring.masks.size.pow(2)
    }

    /// Tries to move a random cell, as often as not one of `favoured`, to the region beside it.
    fn make_move(&mut self, favoured: &CellSet) -> Option<Move> {
        let pool = if self.rng.bool() { *favoured } else { self.colouring.masks.all_cells() };
        let cell = self.draw(&pool)?;
        let other = beside(self.colouring.masks.size, cell).nth(self.rng.usize(..4))?;
        self.move_cell(cell, self.colouring.masks.region(other))
    }

    /// Tries to move one of `pool`, which may lie deep in its region, to the next region in a random direction.
    fn make_long_move(&mut self, pool: &CellSet) -> Option<Move> {
        let cell = self.draw(pool).filter(|&cell| !has_cell(&self.solution, cell))?;
        let (masks, (down, across)) =
            (&self.colouring.masks, self.rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])?);
        let step = |cell: &Cell| {
            let next = Cell::new(cell.row.checked_add_signed(down)?, cell.column.checked_add_signed(across)?);
            (next.row.max(next.column) < masks.size).then_some(next)
        };
        let from = masks.region(cell);
        let to =
            std::iter::successors(Some(cell), step).map(|cell| masks.region(cell)).find(|&to| to != from)?;
        self.make(Move { cells: self.colouring.handover(cell, to, &self.solution)?, from, to })
    }

    fn draw(&mut self, pool: &CellSet) -> Option<Cell> {
        cells_of(pool).nth(self.rng.usize(..cell_count(pool).max(1)))
    }

    fn move_cell(&mut self, cell: Cell, to: usize) -> Option<Move> {
        let from = self.colouring.masks.region(cell);
        let is_allowed = from != to && !has_cell(&self.solution, cell) && self.colouring.can_move(cell, to);
        is_allowed.then(|| self.make(Move { cells: set_of([cell]), from, to }))?
    }

    /// Makes the move, unless a region gets a wrong size by it.
    fn make(&mut self, change: Move) -> Option<Move> {
        self.colouring.recolour(&change.cells, change.to);
        if self.has_right_sizes() {
            return Some(change);
        }
        self.undo(&change);
        None
    }

    fn undo(&mut self, change: &Move) {
        self.colouring.recolour(&change.cells, change.from);
    }

    /// Whether to keep a move that gains nothing, since it may open the way for another.
    fn may_drift(&mut self, Move { cells, from, to }: &Move) -> bool {
        cell_count(cells) == 1
            && cells_of(cells)
                .all(|cell| self.untidiness(cell, *from, *to) <= 0 || self.rng.f64() < UNTIDY_SHARE)
    }

    /// How much longer the borders get if `cell` moves, or how many more cells then differ from the original.
    fn untidiness(&self, cell: Cell, from: usize, to: usize) -> isize {
        let fit = |region| match self.looks {
            Looks::Drawn { .. } => self.colouring.contact(cell, region) as isize,
            Looks::Unchanged => isize::from(self.colouring.original.region(cell) == Some(region)),
        };
        fit(from) - fit(to)
    }
}
