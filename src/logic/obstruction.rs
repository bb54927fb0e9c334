//! A short reason why a board has no solution.

use std::fmt;

use super::matching::{Matching, Shortage};
use super::packing::most_kings;
use super::{CellSet, Layout, Partial, without_neighbours};
use crate::bits;
use crate::board::{Board, Family, Group, Rule};

/// A proof that there is no solution. It prints as `regions A, C and F lie within rows 2 and 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstruction(String);

impl fmt::Display for Obstruction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Board {
    /// A reason why the board has no solution, if one is found without search. `None` proves nothing.
    pub fn obstruction(&self) -> Option<Obstruction> {
        if self.rule() == Rule::Kings {
            let of_kings = || Obstruction::of_kings(&self.open_to_kings(), self.size() - self.given().len());
            return self.surplus().or_else(of_kings);
        }
        let layout = Layout::new(self);
        let start = Partial::new(self, &layout);
        let mut deduced = start;
        let shortage = deduced.deduce(&layout).err()?;
        Obstruction::of_queens(self, &layout, &start).or_else(|| {
            let shortage = smallest_shortage(&layout, &deduced).unwrap_or(shortage);
            Some(Obstruction(format!("after the forced moves, {}", describe(self, shortage, false))))
        })
    }

    /// The cells where a king may join the given ones.
    pub(crate) fn open_to_kings(&self) -> CellSet {
        self.given().iter().copied().fold(self.unblocked(), without_neighbours)
    }

    /// More kings can be given than the board takes.
    pub(crate) fn surplus(&self) -> Option<Obstruction> {
        let (given, size) = (self.given().len(), self.size());
        (given > size).then(|| Obstruction(format!("{given} kings are given, and the board takes {size}")))
    }
}

impl Obstruction {
    /// The counting argument on the open cells as they stand.
    pub(crate) fn of_queens(board: &Board, layout: &Layout, partial: &Partial) -> Option<Self> {
        let whole =
            partial.queens_left() == board.size() && partial.candidates().count() == board.size().pow(2);
        smallest_shortage(layout, partial).map(|shortage| Self(describe(board, shortage, whole)))
    }

    /// `group` has no open cell.
    pub(crate) fn of_group(board: &Board, group: Group) -> Self {
        Self(describe(board, Shortage::of_group(group), false))
    }

    /// Exact: `None` means that `wanted` kings fit on `open`.
    pub(crate) fn of_kings(open: &CellSet, wanted: usize) -> Option<Self> {
        let most = most_kings(open, wanted);
        (most < wanted)
            .then(|| Self(format!("too little room for kings: {wanted} to place, and space for {most}")))
    }
}

fn smallest_shortage(layout: &Layout, partial: &Partial) -> Option<Shortage> {
    let survey = &partial.survey(layout);
    let both_ways = layout.pairs().iter().flat_map(|&[left, right]| [[left, right], [right, left]]);
    both_ways
        .filter_map(|families| Matching::new(partial, survey, families).err())
        .min_by_key(|shortage| shortage.crowd.1.count_ones())
}

/// `whole` says that every cell is open, so that the reason holds of the groups as drawn.
fn describe(board: &Board, shortage: Shortage, whole: bool) -> String {
    let (crowd, room) = (list(board, shortage.crowd), list(board, shortage.room));
    match shortage.room.1 {
        0 => format!("{crowd} has no open cell"),
        _ if whole => format!("{crowd} lie within {room}"),
        _ => format!("the open cells of {crowd} lie within {room}"),
    }
}

/// `region A`, `rows 2 and 3`, `columns 1 to 5, 7 and 9`.
fn list(board: &Board, (family, members): (Family, u32)) -> String {
    let label = |index| Group { family, index }.label(board);
    let mut indices: Vec<usize> = bits::members(members).collect();
    // Shorter labels first, so that numbers sort as numbers.
    indices.sort_by_cached_key(|&index| (label(index).len(), label(index)));
    let mut items = Vec::new();
    for run in indices.chunk_by(|one, next| one + 1 == *next) {
        match *run {
            [first, _, _, .., last] if family != Family::Region => {
                items.push(format!("{} to {}", label(first), label(last)));
            }
            _ => items.extend(run.iter().copied().map(label)),
        }
    }
    let (name, plural) = (family.name(), if indices.len() == 1 { "" } else { "s" });
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{name}{plural} {} and {last}", others.join(", ")),
        _ => format!("{name}{plural} {}", items.concat()),
    }
}
