//! An item of the plan: a block of row sets, a range of choices, and the weight of each column set.

use super::{Choice, RowSet, RowSets};
use crate::plan::symmetry::Turn;

/// For each row set and choice, both colours are tallied by their even columns. An item's value is the sum of
/// the products of the two tallies, times these weights.
///
/// Transposition exchanges a solution's row set and column set. So a column set counts twice, once or not at
/// all as its key, the lesser of its halves' keys, is above, equal to or below the row set's.
#[derive(Clone, Copy)]
pub struct Weights<'a> {
    /// How many row sets each of these stands for.
    pub of_rows: u32,
    /// The number of white odd lines, which indexes the lists of halves.
    pub members: usize,
    /// Where `choices` start in their list.
    pub first_choice: usize,
    pub choices: &'a [Choice],
    /// The even halves whose weight is not 0, which begin their list.
    pub evens: &'a [u32],
    /// A product counts twice where both its choice and its even half are among this many first ones.
    pub doubled_choices: usize,
    pub doubled_evens: usize,
}

impl<'a> Weights<'a> {
    /// With all the choices whose weight is not 0.
    pub(super) fn new(plan: &'a RowSets, rows: RowSet) -> Self {
        let (halves, members) = (&plan.halves, rows.odd.count_ones() as usize);
        let (choices, evens) = (&halves.choices[members][..], &halves.evens[members][..]);
        let of_rows = plan.weight(rows);
        let all =
            Self { of_rows, members, first_choice: 0, choices, evens, doubled_choices: 0, doubled_evens: 0 };
        if !plan.symmetry.has(Turn::TRANSPOSE) {
            return all;
        }
        let key = halves.odd_key(rows.odd).min(halves.even_key(rows.even));
        Self {
            choices: &choices[..halves.choices_from(members, key)],
            evens: &evens[..halves.evens_from(evens, key)],
            doubled_choices: halves.choices_from(members, key + 1),
            doubled_evens: halves.evens_from(evens, key + 1),
            ..all
        }
    }

    /// With at most `count` of the choices, from the one at `first` on.
    pub fn narrowed(self, first: usize, count: usize) -> Self {
        let later = self.choices.get(first..).unwrap_or_default();
        Self {
            first_choice: self.first_choice + first,
            choices: &later[..count.min(later.len())],
            doubled_choices: self.doubled_choices.saturating_sub(first),
            ..self
        }
    }

    /// How many of the first even halves count twice with the choice at `index`.
    pub fn doubled_with(&self, index: usize) -> usize {
        if index < self.doubled_choices { self.doubled_evens } else { 0 }
    }
}

/// Its row sets are each of `odds` with each of `evens`.
pub struct Block<'a> {
    pub(super) plan: &'a RowSets,
    pub(super) odds: Vec<u32>,
    pub(super) evens: Vec<u32>,
    pub weights: Weights<'a>,
}

impl<'a> Block<'a> {
    pub(super) fn new(plan: &'a RowSets, least: RowSet, part: usize) -> Option<Self> {
        if plan.grouping.outer == 0 && !plan.room.admits(least) {
            return None;
        }
        let span = plan.grouping.span;
        let weights = Weights::new(plan, least).narrowed(part * span, span);
        (weights.of_rows > 0 && !weights.choices.is_empty()).then(|| Self {
            plan,
            odds: plan.halves.odd_lines.kin(least.odd),
            evens: plan.halves.even_lines.kin(least.even),
            weights,
        })
    }

    pub fn len(&self) -> usize {
        self.odds.len() * self.evens.len()
    }

    /// The row set at `index`, unless it plainly has no solution.
    pub(super) fn row_set(&self, index: usize) -> Option<RowSet> {
        let rows =
            RowSet { odd: self.odds[index / self.evens.len()], even: self.evens[index % self.evens.len()] };
        self.plan.room.admits(rows).then_some(rows)
    }
}
