//! Of all that can be deduced, the step that is simplest for a person to see.

use std::cmp::Reverse;

use super::cells::{cell_count, cells_of};
use super::{Argument, BoardMasks, Deduction, Groups, Partial, Shortage, Technique};
use crate::board::{Cell, Family};
use crate::error::Work;
use crate::stop::Stop;

/// Of the guesses that fail equally soon, this many have their chains shortened and compared.
const CHAINS_COMPARED: usize = 24;

/// How a guess fails: the deductions that follow from it, and the contradiction that they end in.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// Each with the position to which it applies.
    pub chain: Vec<(Partial, Deduction)>,
    pub end: Partial,
    pub shortage: Shortage,
}

impl Partial {
    /// The simplest step of the first technique that finds one without a guess, in a position with a solution.
    pub fn simplest(&self, masks: &BoardMasks) -> Option<(Technique, Deduction)> {
        Technique::Set.and_simpler().find_map(|technique| {
            let arguments = self.arguments(masks, technique).ok()?;
            let found = arguments.into_iter().filter_map(|argument| self.argue(masks, argument).ok()?);
            let plain = found.map(|deduction| self.as_confinement(masks, &deduction).unwrap_or(deduction));
            Some((technique, plain.min_by_key(|deduction| self.effort(masks, deduction))?))
        })
    }

    /// A shadow is easiest to see where it is one group lying within another, such as a region in a row.
    fn as_confinement(&self, masks: &BoardMasks, deduction: &Deduction) -> Option<Deduction> {
        let Argument::Shadow(crowd) = deduction.argument else { return None };
        let groups = masks.groups_at(cells_of(&masks.within(crowd, &self.open)).next()?);
        let rooms =
            masks.families.iter().map(|&family| Groups { family, members: 1 << groups[family as usize] });
        let mut rooms = rooms.filter(|&room| crowd.count() == 1 && self.missing(room) == 1);
        rooms.find_map(|room| self.argue(masks, Argument::Set { crowd, room }).ok()?)
    }

    /// Few groups and few cells to look at come first; then regions, which catch the eye; then more gained.
    fn effort(&self, masks: &BoardMasks, deduction: &Deduction) -> impl Ord + use<> {
        let groups = deduction.argument.groups();
        // That a group lies within a line is seen at a glance, however many cells it has.
        let is_confined = matches!(deduction.argument, Argument::Set { .. }) && groups.count() == 1;
        let cells = if is_confined { 1 } else { self.open_in(masks, groups) };
        (groups.count(), cells, groups.family != Family::Region, Reverse(cell_count(&deduction.cells)))
    }

    /// Follows every guess a round at a time, as far as the first round in which some fail.
    pub fn shortest_guess(&self, masks: &BoardMasks, stop: &Stop) -> Work<Option<(Cell, Refutation)>> {
        let mut alive: Vec<_> =
            cells_of(&self.open).map(|cell| (cell, self.with(masks, cell), Vec::new())).collect();
        let mut failed = Vec::new();
        while failed.is_empty() && !alive.is_empty() {
            stop.check()?;
            alive.retain_mut(|(cell, partial, chain)| {
                let round =
                    partial.deduce_a_round(masks, Technique::Set, &mut |argument| chain.push(argument));
                match round.and_then(|has_found| partial.shortage(masks).map_or(Ok(has_found), Err)) {
                    Ok(has_found) => return has_found,
                    Err(shortage) => failed.push((*cell, [&chain[..], &[shortage.argument()]].concat())),
                }
                false
            });
        }
        failed.sort_by_key(|(_, chain)| chain.len());
        let shortened = |(cell, chain)| Some((cell, self.with(masks, cell).shortened(masks, chain)?));
        let refutations = failed.into_iter().take(CHAINS_COMPARED).filter_map(shortened);
        Ok(refutations.min_by_key(|(_, refutation)| refutation.length()))
    }

    /// Drops each argument that the contradiction does not need.
    fn shortened(&self, masks: &BoardMasks, mut arguments: Vec<Argument>) -> Option<Refutation> {
        let mut shortest = self.refuted_by(masks, &arguments)?;
        for index in (0..arguments.len() - 1).rev() {
            let dropped = arguments.remove(index);
            match self.refuted_by(masks, &arguments) {
                Some(shorter) => shortest = shorter,
                None => arguments.insert(index, dropped),
            }
        }
        shortest.shortage = shortest.end.shortage(masks).unwrap_or(shortest.shortage);
        Some(shortest)
    }

    fn refuted_by(mut self, masks: &BoardMasks, arguments: &[Argument]) -> Option<Refutation> {
        let mut chain = Vec::new();
        let follow = |&argument: &Argument| {
            let Some(deduction) = self.argue(masks, argument)? else { return Ok(()) };
            chain.push((self, deduction));
            self.apply(masks, &deduction)
        };
        let shortage = arguments.iter().try_for_each(follow).err()?;
        Some(Refutation { chain, end: self, shortage })
    }
}

impl Refutation {
    /// How much a reader has to follow: a step counts for the groups that it names, and placing is easiest.
    fn length(&self) -> usize {
        let weight = |(_, deduction): &(Partial, Deduction)| match deduction.argument {
            Argument::Forced(groups) => 2 * groups.count(),
            other => 3 * other.groups().count(),
        };
        self.chain.iter().map(weight).sum::<usize>() + 2 * self.shortage.crowd.count()
    }
}
