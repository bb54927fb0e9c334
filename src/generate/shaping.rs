//! Moves the borders of regions, a cell at a time, while a chosen solution stays one.

use std::cmp::Ordering;

use fastrand::Rng;

use super::colouring::{Colouring, beside};
use crate::board::Cell;
use crate::error::Work;
use crate::logic::{CellSet, Technique, cell_count, cells_of, has_cell};
use crate::solve::{Verdict, verdict};
use crate::stop::Stop;

/// A walk ends after this many moves for each cell have brought nothing.
const PATIENCE: usize = 12;
/// How often a move is tried although it makes the board less tidy.
const UNTIDY_SHARE: f64 = 0.35;

/// A cell that goes over to another region.
#[derive(Clone, Copy)]
struct Move {
    cell: Cell,
    from: usize,
    to: usize,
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
    /// cells open than before. Returns false if that stalls.
    pub fn tighten(&mut self, technique: Technique) -> Work<bool> {
        let (mut open, mut idle) = (self.left_open(technique)?, 0);
        while cell_count(&open) > 0 && idle < self.patience() {
            idle += 1;
            let Some(change) = self.make_move(&open) else { continue };
            let after = self.left_open(technique)?;
            match cell_count(&after).cmp(&cell_count(&open)) {
                Ordering::Less => (open, idle) = (after, 0),
                Ordering::Equal if self.untidiness(change) <= 0 || self.rng.f64() < UNTIDY_SHARE => {
                    open = after
                }
                _ => self.undo(change),
            }
        }
        Ok(cell_count(&open) == 0)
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
                Some(after)
                    if after == best && (self.untidiness(change) <= 0 || self.rng.f64() < UNTIDY_SHARE) => {}
                _ => self.undo(change),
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
                    let change = self.towards(cell, other);
                    if self.untidiness(change) < 0 && self.make(change) {
                        let verdict = is_right(self);
                        if !matches!(verdict, Ok(true)) {
                            self.undo(change);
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

    fn left_open(&self, technique: Technique) -> Work<CellSet> {
        let mut partial = self.colouring.start();
        partial.deduce_until(&self.colouring.masks, technique, self.stop)?;
        Ok(partial.open)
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
        partial.deduce_until(&self.colouring.masks, technique.min(Technique::Guess), self.stop)?;
        Ok((partial.is_solved() || technique == Technique::Search).then_some(left))
    }

    fn patience(&self) -> usize {
        PATIENCE * self.colouring.masks.size.pow(2)
    }

    /// Tries a random move, as often as not of one of `favoured`.
    fn make_move(&mut self, favoured: &CellSet) -> Option<Move> {
        let size = self.colouring.masks.size;
        let pool = if self.rng.bool() { *favoured } else { self.colouring.masks.all_cells() };
        let cell = cells_of(&pool).nth(self.rng.usize(..cell_count(&pool)))?;
        let other = beside(size, cell).nth(self.rng.usize(..4))?;
        Some(self.towards(cell, other)).filter(|&change| self.make(change))
    }

    fn towards(&self, cell: Cell, other: Cell) -> Move {
        Move { cell, from: self.colouring.masks.region(cell), to: self.colouring.masks.region(other) }
    }

    /// Makes the move if it is allowed, and says whether it was.
    fn make(&mut self, change: Move) -> bool {
        if change.from == change.to
            || has_cell(&self.solution, change.cell)
            || !self.colouring.can_move(change.cell, change.to)
        {
            return false;
        }
        self.colouring.masks.recolour(change.cell, change.to);
        let is_allowed = self.has_right_sizes();
        if !is_allowed {
            self.undo(change);
        }
        is_allowed
    }

    fn undo(&mut self, change: Move) {
        self.colouring.masks.recolour(change.cell, change.from);
    }

    /// How much longer a move makes the borders, or how many more cells differ from the original after it.
    fn untidiness(&self, Move { cell, from, to }: Move) -> isize {
        let fit = |region| match self.looks {
            Looks::Drawn { .. } => self.colouring.contact(cell, region) as isize,
            Looks::Unchanged => isize::from(self.colouring.original.region(cell) == Some(region)),
        };
        fit(from) - fit(to)
    }
}
