//! The counting argument: three regions that lie within two rows cannot all get a queen.
//!
//! Each piece pairs a group of one family with a group of another, so a solution needs a matching that gives
//! every group as many partners as it lacks pieces. By Hall's theorem there is none exactly when some groups
//! lie within others that lack fewer. Where both lack equally many, the first need the others to themselves.

use super::{Argument, BoardMasks, Groups, Partial, cells_of};
use crate::bits;
use crate::board::{Family, MAX_SIZE};

/// Some groups that cannot all be filled.
#[derive(Clone, Copy, Debug)]
pub struct Shortage {
    pub crowd: Groups,
    /// The groups that hold the open cells of `crowd`, and lack fewer pieces than it does. `None` where
    /// those cells themselves are too few or too close together.
    pub room: Option<Groups>,
}

impl Shortage {
    pub fn within(groups: impl Into<Groups>) -> Self {
        Self { crowd: groups.into(), room: None }
    }

    /// The argument that runs into it.
    pub(super) fn argument(self) -> Argument {
        self.room.map_or(Argument::Forced(self.crowd), |room| Argument::Set { crowd: self.crowd, room })
    }
}

impl Partial {
    /// The shortage that names the fewest groups, on the open cells as they stand.
    pub fn shortage(&self, masks: &BoardMasks) -> Option<Shortage> {
        let links = Links::new(self, masks);
        let both_ways = masks.pairs().flat_map(|[left, right]| [[left, right], [right, left]]);
        let between = both_ways.filter_map(|families| Matching::new(&links, families).err());
        let areas = self.unfilled_groups(masks.families).map(Groups::from).chain(self.strips(masks));
        let within = areas.filter_map(|groups| self.argue(masks, Argument::Forced(groups)).err());
        between.chain(within).min_by_key(|shortage| shortage.crowd.count())
    }
}

/// Which groups share an open cell.
pub struct Links<'a> {
    partial: &'a Partial,
    masks: &'a BoardMasks,
    /// `shared[a][b][i]`: the groups of family `b` with which group `i` of family `a` shares one.
    shared: [[[u32; MAX_SIZE]; 3]; 3],
}

impl<'a> Links<'a> {
    pub fn new(partial: &'a Partial, masks: &'a BoardMasks) -> Self {
        let mut shared = [[[0; MAX_SIZE]; 3]; 3];
        cells_of(&partial.open).for_each(|cell| {
            let groups = masks.groups_at(cell);
            for (family, &index) in groups.iter().enumerate() {
                for other in [(family + 1) % 3, (family + 2) % 3] {
                    shared[family][other][index] |= 1 << groups[other];
                }
            }
        });
        Self { partial, masks, shared }
    }

    /// Crowds that fill their rooms, and so shut other groups out. The smallest such crowd is among them.
    pub fn full_sets(&self) -> Result<Vec<(Groups, Groups)>, Shortage> {
        let mut sets = Vec::new();
        for [left, right] in self.masks.pairs() {
            let forwards = Matching::new(self, [left, right])?.full_sets();
            // Seen from the other side they rule out the same cells, perhaps with fewer groups.
            if !forwards.is_empty() {
                sets.extend(forwards);
                sets.extend(Matching::new(self, [right, left])?.full_sets());
            }
        }
        sets.sort_by_key(|(crowd, _)| crowd.count());
        Ok(sets)
    }
}

/// Pairs the missing pieces of a left family with those of a right one.
struct Matching<'a> {
    left: Groups,
    right: Family,
    links: &'a [u32; MAX_SIZE],
    /// `pairs[r][l]`: how often right group `r` is paired with left group `l`.
    pairs: [[u8; MAX_SIZE]; MAX_SIZE],
    /// For each right group, the left ones that it is paired with.
    partners: [u32; MAX_SIZE],
    /// For each right group, how many more pairs it takes; and those that take any.
    spare: [u8; MAX_SIZE],
    unsated: u32,
}

impl<'a> Matching<'a> {
    /// A whole matching, or the smallest shortage met.
    fn new(links: &'a Links, [left, right]: [Family; 2]) -> Result<Self, Shortage> {
        let partial = links.partial;
        let mut matching = Self {
            left: partial.unfilled(left),
            right,
            links: &links.shared[left as usize][right as usize],
            pairs: [[0; MAX_SIZE]; MAX_SIZE],
            partners: [0; MAX_SIZE],
            spare: [0; MAX_SIZE],
            unsated: partial.unfilled(right).members,
        };
        partial
            .unfilled(right)
            .each()
            .for_each(|group| matching.spare[group.index] = partial.missing(group) as u8);
        let pieces =
            matching.left.each().flat_map(|group| std::iter::repeat_n(group.index, partial.missing(group)));
        match pieces
            .filter_map(|index| matching.add(index).err())
            .min_by_key(|shortage| shortage.crowd.count())
        {
            Some(shortage) => Err(shortage),
            None => Ok(matching),
        }
    }

    /// The smallest full set around a group is all that alternating paths reach from it (Régin's filter).
    fn full_sets(&self) -> Vec<(Groups, Groups)> {
        let lefts = || bits::members(self.left.members);
        let mut reach = [0; MAX_SIZE];
        lefts().for_each(|index| reach[index] = gather(self.links[index], &self.partners));
        for via in lefts() {
            let onwards = reach[via];
            reach
                .iter_mut()
                .for_each(|reached| *reached |= if *reached >> via & 1 == 1 { onwards } else { 0 });
        }
        let mut crowds: Vec<u32> =
            lefts().map(|index| reach[index]).filter(|&crowd| crowd != self.left.members).collect();
        crowds.sort_unstable();
        crowds.dedup();
        let full_set = |crowd: u32| {
            let room = gather(crowd, self.links);
            let shuts_out = gather(self.left.members & !crowd, self.links) & room != 0;
            shuts_out.then_some((
                Groups { members: crowd, ..self.left },
                Groups { family: self.right, members: room },
            ))
        };
        crowds.into_iter().filter_map(full_set).collect()
    }

    fn add(&mut self, left: usize) -> Result<(), Shortage> {
        let mut seen = 0;
        if self.augment(left, &mut seen) {
            return Ok(());
        }
        let crowd = Groups { members: 1 << left | gather(seen, &self.partners), ..self.left };
        Err(Shortage { crowd, room: (seen != 0).then_some(Groups { family: self.right, members: seen }) })
    }

    /// Finds `left` one more partner, moving others along an alternating path.
    fn augment(&mut self, left: usize, seen: &mut u32) -> bool {
        let choices = self.links[left] & !*seen;
        *seen |= choices;
        let found = bits::members(choices & self.unsated).next();
        let Some(right) = found.or_else(|| bits::members(choices).find(|&right| self.vacate(right, seen)))
        else {
            return false;
        };
        self.pairs[right][left] += 1;
        self.partners[right] |= 1 << left;
        self.spare[right] -= 1;
        self.unsated &= !(u32::from(self.spare[right] == 0) << right);
        true
    }

    /// Moves one of the partners of `right` elsewhere, if it can.
    fn vacate(&mut self, right: usize, seen: &mut u32) -> bool {
        let Some(left) = bits::members(self.partners[right]).find(|&left| self.augment(left, seen)) else {
            return false;
        };
        self.pairs[right][left] -= 1;
        self.partners[right] &= !(u32::from(self.pairs[right][left] == 0) << left);
        self.spare[right] += 1;
        true
    }
}

/// The union of the chosen `sets`.
fn gather(chosen: u32, sets: &[u32; MAX_SIZE]) -> u32 {
    bits::members(chosen).fold(0, |all, index| all | sets[index])
}
