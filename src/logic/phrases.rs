//! Groups and shortages, in words.

use super::{BoardMasks, Groups, Partial, Shortage, cell_count};
use crate::board::{Board, Family, Group};

/// How to speak of one board.
#[derive(Clone, Debug)]
pub struct Phrases<'a> {
    pub board: &'a Board,
    pub masks: &'a BoardMasks,
    /// Whether regions go by their colours, where those have names, or always by their labels.
    pub by_colour: bool,
}

impl Phrases<'_> {
    /// `region A`, `the red and blue regions`, `columns 1 to 5, 7 and 9`.
    pub fn groups(&self, groups: Groups) -> String {
        let (name, plural) = (groups.family.name(), if groups.count() == 1 { "" } else { "s" });
        let mut members: Vec<Group> = groups.each().collect();
        if self.by_colour
            && groups.family == Family::Region
            && let Some(colours) =
                members.iter().map(|region| self.board.colour_name(region.index)).collect::<Option<Vec<_>>>()
        {
            return format!("the {} {name}{plural}", listed(colours.into_iter()));
        }
        let label = |group: &Group| group.label(self.board);
        // Shorter labels first, so that numbers sort as numbers.
        members.sort_by_cached_key(|group| (label(group).len(), label(group)));
        let items = |run: &[Group]| match run {
            [first, _, _, .., last] if groups.family != Family::Region => {
                vec![format!("{} to {}", label(first), label(last))]
            }
            _ => run.iter().map(label).collect(),
        };
        format!(
            "{name}{plural} {}",
            listed(members.chunk_by(|one, next| one.index + 1 == next.index).flat_map(items))
        )
    }

    /// `1 star`, `2 more queens`: what `groups` lack.
    pub fn missing(&self, partial: &Partial, groups: Groups) -> String {
        let missing = partial.missing(groups);
        let more = if missing < groups.count() * self.masks.per_group { " more" } else { "" };
        format!("{missing}{more} {}{}", self.board.piece(), if missing == 1 { "" } else { "s" })
    }

    /// `regions A and B lie within row 1`, or `the open cells of` them do, where others are closed.
    pub fn lying_within(&self, partial: &Partial, crowd: Groups, room: Groups) -> String {
        let (names, room) = (self.groups(crowd), self.groups(room));
        if cell_count(&partial.open) < self.masks.size.pow(2) {
            format!("the open cells of {names} lie within {room}")
        } else {
            format!("{names} {} within {room}", if crowd.count() == 1 { "lies" } else { "lie" })
        }
    }

    /// What is wrong with `partial`.
    pub fn shortage(&self, partial: &Partial, Shortage { crowd, room }: Shortage) -> String {
        let (names, missing) = (self.groups(crowd), self.missing(partial, crowd));
        let has = if crowd.count() == 1 { "has" } else { "have" };
        match room {
            None if partial.open_in(self.masks, crowd) == 0 => format!("{names} {has} no open cell"),
            None => format!("{names} {has} no room for {missing}"),
            Some(room) if self.masks.per_group == 1 => self.lying_within(partial, crowd, room),
            Some(room) => {
                let (lying, spare) = (self.lying_within(partial, crowd, room), partial.missing(room));
                format!("{lying}, with {missing} to place and room for {spare}")
            }
        }
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
