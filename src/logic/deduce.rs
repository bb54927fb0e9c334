//! What a careful player works out before guessing. No step loses a solution.

use super::layout::common;
use super::matching::{Matching, Shortage};
use super::{Layout, Partial, Survey, cells_of};
use crate::board::{Family, Group};

/// A group with more open cells than this seldom has one cell that attacks them all.
const FEW_CELLS: usize = 6;

impl Layout {
    /// Each two families, in one direction.
    pub(super) fn pairs(&self) -> &'static [[Family; 2]] {
        use Family::{Column, Region, Row};
        let all = &[[Region, Row], [Region, Column], [Row, Column]];
        if self.families.contains(&Region) { all } else { &all[2..] }
    }
}

impl Partial {
    /// Places the queens that are forced and rules out the cells that cannot hold one, until nothing changes.
    pub fn deduce(&mut self, layout: &Layout) -> Result<Survey, Shortage> {
        loop {
            let survey = self.survey(layout);
            let before = *self;
            self.place_forced(layout, &survey)?;
            if *self == before {
                self.rule_out_unmatched(layout, &survey)?;
            }
            if *self == before {
                self.rule_out_smothering(layout, &survey);
            }
            if *self == before {
                return Ok(survey);
            }
        }
    }

    /// A group with one open cell has its queen there.
    fn place_forced(&mut self, layout: &Layout, survey: &Survey) -> Result<(), Shortage> {
        let before = *self;
        for group in before.unfilled_groups(layout.families).filter(|&group| survey.count(group) <= 1) {
            let cell = cells_of(&layout.within(group, &self.open)).next();
            self.place(layout, cell.ok_or(Shortage::of_group(group))?);
        }
        Ok(())
    }

    /// Where k groups lie within k groups of another family, they need those to themselves.
    fn rule_out_unmatched(&mut self, layout: &Layout, survey: &Survey) -> Result<(), Shortage> {
        let before = *self;
        for &[left, right] in layout.pairs() {
            let Some(possible) = Matching::new(&before, survey, [left, right])?.possible_partners() else {
                continue;
            };
            before.candidates().for_each(|cell| {
                let groups = layout.groups_at(cell);
                if possible[groups[left as usize]] >> groups[right as usize] & 1 == 0 {
                    self.rule_out(cell);
                }
            });
        }
        Ok(())
    }

    /// No queen stands where it would attack every open cell of a group.
    fn rule_out_smothering(&mut self, layout: &Layout, survey: &Survey) {
        let before = *self;
        let small = |group: &Group| survey.count(*group) <= FEW_CELLS;
        for group in before.unfilled_groups(layout.families).filter(small) {
            let cells = layout.within(group, &before.open);
            let smothering = cells_of(&cells).map(|cell| layout.attacks(cell)).fold(before.open, common);
            before.unfilled_rows().for_each(|row| self.open[row] &= !smothering[row]);
        }
    }
}
