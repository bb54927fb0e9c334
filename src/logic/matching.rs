//! The counting argument. A solution pairs each group of one family with a group of another through an
//! open cell, so it needs a perfect matching. By Hall's theorem there is none exactly when some k groups
//! lie within fewer than k of the other family.

use super::{Partial, Survey};
use crate::bits;
use crate::board::{Family, Group, MAX_SIZE};

/// Some groups whose open cells lie within too few groups of another family.
#[derive(Clone, Copy, Debug)]
pub struct Shortage {
    pub crowd: (Family, u32),
    pub room: (Family, u32),
}

impl Shortage {
    /// `group` has no open cell.
    pub fn of_group(group: Group) -> Self {
        Self { crowd: (group.family, 1 << group.index), room: (group.family, 0) }
    }

    /// The groups that cannot all be filled.
    pub fn groups(self) -> impl Iterator<Item = Group> {
        let (family, members) = self.crowd;
        bits::members(members).map(move |index| Group { family, index })
    }
}

/// Pairs the unfilled groups of a left family with those of a right one.
pub struct Matching<'a> {
    families: [Family; 2],
    unfilled: u32,
    /// From left to right, and back.
    links: [&'a [u32; MAX_SIZE]; 2],
    partners: [[u8; MAX_SIZE]; 2],
    matched_right: u32,
}

impl<'a> Matching<'a> {
    /// A perfect matching, or the smallest shortage met.
    pub fn new(partial: &Partial, survey: &'a Survey, [left, right]: [Family; 2]) -> Result<Self, Shortage> {
        let mut matching = Self {
            families: [left, right],
            unfilled: partial.unfilled[left as usize],
            links: [survey.links(left, right), survey.links(right, left)],
            partners: [[0; MAX_SIZE]; 2],
            matched_right: 0,
        };
        let shortages = bits::members(matching.unfilled).filter_map(|group| matching.add(group).err());
        match shortages.min_by_key(|shortage| shortage.crowd.1.count_ones()) {
            Some(shortage) => Err(shortage),
            None => Ok(matching),
        }
    }

    /// For each left group, the right ones that some perfect matching can pair it with: those of its
    /// strongly connected component (Régin's filter). `None` where that rules nothing out.
    pub fn possible_partners(&self) -> Option<[u32; MAX_SIZE]> {
        let mut possible = [0; MAX_SIZE];
        let (mut pending, mut narrowed) = (self.unfilled, false);
        while let Some(start) = bits::members(pending).next() {
            let (left_ahead, right_ahead) = self.reach(0, start);
            let (right_behind, left_behind) = self.reach(1, self.partners[0][start].into());
            for group in bits::members(left_ahead & left_behind) {
                possible[group] = right_ahead & right_behind;
                narrowed |= self.links[0][group] & !possible[group] != 0;
            }
            pending &= !(left_ahead & left_behind);
        }
        narrowed.then_some(possible)
    }

    fn add(&mut self, group: usize) -> Result<(), Shortage> {
        let mut seen = 0;
        if self.augment(group, &mut seen) {
            return Ok(());
        }
        let crowd = bits::members(seen).fold(1 << group, |crowd, right| crowd | 1 << self.partners[1][right]);
        Err(Shortage { crowd: (self.families[0], crowd), room: (self.families[1], seen) })
    }

    /// Finds `left` a partner, moving others along an alternating path.
    fn augment(&mut self, left: usize, seen: &mut u32) -> bool {
        let choices = self.links[0][left] & !*seen;
        *seen |= choices;
        let found = bits::members(choices & !self.matched_right).next().or_else(|| {
            bits::members(choices).find(|&right| self.augment(self.partners[1][right].into(), seen))
        });
        if let Some(right) = found {
            self.partners[0][left] = right as u8;
            self.partners[1][right] = left as u8;
            self.matched_right |= 1 << right;
        }
        found.is_some()
    }

    /// The groups on alternating paths from `start`: those on its own side, and those on the other.
    fn reach(&self, side: usize, start: usize) -> (u32, u32) {
        let (mut own, mut other, mut visited) = (1u32 << start, 0, 0);
        while let Some(group) = bits::members(own & !visited).next() {
            visited |= 1 << group;
            let fresh = self.links[side][group] & !other;
            other |= fresh;
            own = bits::members(fresh).fold(own, |own, next| own | 1 << self.partners[1 - side][next]);
        }
        (own, other)
    }
}
