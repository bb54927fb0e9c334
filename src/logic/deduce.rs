//! What a careful player works out. The search, the hints, the grades and the generator all use this.
//!
//! No deduction loses a solution. And whatever a technique finds, it still finds when more is known, so
//! the order of the deductions does not change where they end.

use super::cells::{CellSet, NO_CELLS, cells_of, common, has_cell, is_empty, joined, set_of, without};
use super::matching::{Links, Shortage};
use super::packing::pack;
use super::{BoardMasks, Groups, Partial, Technique};
use crate::bits;
use crate::board::{Cell, Family};
use crate::error::Work;
use crate::stop::Stop;

/// Somewhere to look, and what to look for there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The cells without which these groups have no room for their pieces get one.
    Forced(Groups),
    /// The cells where a piece would leave these groups no room are ruled out.
    Shadow(Groups),
    /// If `crowd` lies within `room` and lacks as many pieces, the other cells of `room` are ruled out.
    Set { crowd: Groups, room: Groups },
}

impl Argument {
    /// The groups to look at.
    pub fn groups(self) -> Groups {
        let (Self::Forced(groups) | Self::Shadow(groups) | Self::Set { crowd: groups, .. }) = self;
        groups
    }
}

/// An argument, and the cells that it settles: filled if it is `Forced`, else ruled out.
#[derive(Clone, Copy, Debug)]
pub struct Deduction {
    pub argument: Argument,
    pub cells: CellSet,
}

impl Partial {
    /// Uses `hardest` and the simpler techniques until they find nothing more. Guesses take so long that they
    /// are left to [`deduce_until`](Self::deduce_until).
    pub fn deduce(&mut self, masks: &BoardMasks, hardest: Technique) -> Result<(), Shortage> {
        while self.deduce_a_round(masks, hardest, &mut |_| {})? {}
        Ok(())
    }

    /// As [`deduce`](Self::deduce), with guesses too if `hardest` allows them. Returns false at a contradiction.
    pub fn deduce_until(&mut self, masks: &BoardMasks, hardest: Technique, stop: &Stop) -> Work<bool> {
        stop.check()?;
        // The cells take turns, since one that has just passed will most likely pass again.
        let mut untried: Vec<Cell> = Vec::new();
        while self.deduce(masks, hardest).is_ok() {
            if hardest < Technique::Guess {
                return Ok(true);
            }
            let mut is_last_pass = false;
            let refuted = loop {
                stop.check()?;
                match untried.pop() {
                    Some(cell)
                        if has_cell(&self.open, cell)
                            && self.with(masks, cell).deduce(masks, hardest).is_err() =>
                    {
                        break cell;
                    }
                    Some(_) => {}
                    None if is_last_pass => return Ok(true),
                    None => (untried, is_last_pass) = (cells_of(&self.open).collect(), true),
                }
            };
            self.rule_out(refuted);
        }
        Ok(false)
    }

    /// Makes one pass over the board with the simplest technique that finds something, and tells `note` of
    /// each argument that does. Returns false if none did.
    pub(super) fn deduce_a_round(
        &mut self,
        masks: &BoardMasks,
        hardest: Technique,
        note: &mut dyn FnMut(Argument),
    ) -> Result<bool, Shortage> {
        let mut has_found = false;
        for technique in hardest.and_simpler() {
            for argument in self.arguments(masks, technique)? {
                let Some(deduction) = self.argue(masks, argument)? else { continue };
                has_found = true;
                note(argument);
                self.apply(masks, &deduction)?;
            }
            if has_found {
                break;
            }
        }
        Ok(has_found)
    }

    /// Everywhere that `technique` may find something.
    pub(super) fn arguments(
        &self,
        masks: &BoardMasks,
        technique: Technique,
    ) -> Result<Vec<Argument>, Shortage> {
        let groups = self.unfilled_groups(masks.families).map(Groups::from);
        let mut arguments = Vec::with_capacity(3 * masks.size);
        match technique {
            Technique::Single => arguments.extend(groups.map(Argument::Forced)),
            Technique::Shadow => arguments.extend(groups.map(Argument::Shadow)),
            Technique::Set => {
                let sets = Links::new(self, masks).full_sets()?;
                arguments.extend(sets.into_iter().map(|(crowd, room)| Argument::Set { crowd, room }));
                arguments.extend(
                    self.strips(masks).flat_map(|two| [Argument::Forced(two), Argument::Shadow(two)]),
                );
            }
            Technique::Guess | Technique::Search => {}
        }
        Ok(arguments)
    }

    /// What follows from `argument` here, if anything. The error is a contradiction.
    pub(super) fn argue(
        &self,
        masks: &BoardMasks,
        argument: Argument,
    ) -> Result<Option<Deduction>, Shortage> {
        let cells = match argument {
            Argument::Forced(groups) => self.forced(masks, groups)?,
            Argument::Shadow(groups) => self.shadow(masks, groups)?,
            Argument::Set { crowd, room } => self.crowded_out(masks, crowd, room)?,
        };
        Ok((!is_empty(&cells)).then_some(Deduction { argument, cells }))
    }

    pub fn apply(&mut self, masks: &BoardMasks, deduction: &Deduction) -> Result<(), Shortage> {
        let Argument::Forced(groups) = deduction.argument else {
            self.open = without(self.open, &deduction.cells);
            return Ok(());
        };
        for cell in cells_of(&deduction.cells) {
            // An earlier star may have filled this one's row, column or region.
            if !has_cell(&self.open, cell) {
                return Err(Shortage::within(groups));
            }
            self.place(masks, cell);
        }
        Ok(())
    }

    /// A copy with a piece on an open cell.
    pub fn with(mut self, masks: &BoardMasks, piece: Cell) -> Self {
        self.place(masks, piece);
        self
    }

    /// Each two neighbouring rows or columns that both lack stars. Nothing where a group takes one piece.
    pub(super) fn strips(&self, masks: &BoardMasks) -> impl Iterator<Item = Groups> {
        let lines = [Family::Row, Family::Column].into_iter().filter(|_| masks.per_group > 1);
        lines.map(|family| self.unfilled(family)).flat_map(|Groups { family, members }| {
            bits::members(members & members >> 1).map(move |first| Groups { family, members: 0b11 << first })
        })
    }

    fn forced(&self, masks: &BoardMasks, groups: Groups) -> Result<CellSet, Shortage> {
        let (cells, missing) = (masks.within(groups, &self.open), self.missing(groups));
        if missing == 1 && !is_empty(&cells) {
            return Ok(if super::cell_count(&cells) == 1 { cells } else { NO_CELLS });
        }
        let mut in_every_way = pack(&cells, missing).ok_or(Shortage::within(groups))?;
        for cell in cells_of(&{ in_every_way }) {
            if has_cell(&in_every_way, cell)
                && let Some(way) = pack(&without(cells, &set_of([cell])), missing)
            {
                in_every_way = common(in_every_way, &way);
            }
        }
        Ok(in_every_way)
    }

    /// Only a cell that closes some piece of every way to fill `groups` can leave them no room. So each way
    /// that turns up clears other suspects.
    fn shadow(&self, masks: &BoardMasks, groups: Groups) -> Result<CellSet, Shortage> {
        let (cells, missing) = (masks.within(groups, &self.open), self.missing(groups));
        if missing == 1 && !is_empty(&cells) {
            let narrow = |suspects, way| {
                Some(common(suspects, &self.closed_by(masks, way))).filter(|left| !is_empty(left))
            };
            return Ok(cells_of(&cells).try_fold(without(self.open, &cells), narrow).unwrap_or(NO_CELLS));
        }
        let closing = |way: &CellSet| {
            cells_of(way).fold(NO_CELLS, |all, piece| joined(all, &self.closed_by(masks, piece)))
        };
        let mut suspects =
            common(self.open, &closing(&pack(&cells, missing).ok_or(Shortage::within(groups))?));
        for cell in cells_of(&{ suspects }) {
            let is_inside = has_cell(&cells, cell);
            if has_cell(&suspects, cell)
                && let Some(mut way) =
                    pack(&without(cells, &self.closed_by(masks, cell)), missing - usize::from(is_inside))
            {
                way[cell.row] |= u32::from(is_inside) << cell.column;
                suspects = without(common(suspects, &closing(&way)), &set_of([cell]));
            }
        }
        Ok(suspects)
    }

    fn crowded_out(&self, masks: &BoardMasks, crowd: Groups, room: Groups) -> Result<CellSet, Shortage> {
        let [inner, outer] = [crowd, room].map(|groups| masks.within(groups, &self.open));
        if !is_empty(&without(inner, &outer)) || self.missing(crowd) < self.missing(room) {
            Ok(NO_CELLS)
        } else if self.missing(crowd) == self.missing(room) {
            Ok(without(outer, &inner))
        } else {
            Err(Shortage { crowd, room: Some(room) })
        }
    }
}
