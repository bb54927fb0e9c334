//! The search as a person would do it by hand, with no deduction: what the trace and the levels show.

use super::Order;
use crate::bits;
use crate::board::{Board, Cell, Family, Group};
use crate::logic::{
    BoardMasks, CellSet, Obstruction, Partial, Shortage, set_of, without, without_neighbours,
};

#[derive(Debug)]
pub struct Plain {
    pub board: Board,
    masks: BoardMasks,
    fixed: Option<Family>,
}

/// A board with some pieces on it.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    state: State,
    /// The cells still to be tried. Kings go in reading order, and so do the stars of one group, so that no
    /// placement is met twice.
    ahead: CellSet,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a search holds only one kind")]
enum State {
    Groups(Partial),
    Kings { open: CellSet },
}

/// Where the next piece goes.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub group: Option<Group>,
    pub cells: CellSet,
    /// Those of `cells` that are neither blocked nor attacked.
    pub open: CellSet,
}

impl Plain {
    pub fn new(board: &Board, order: Order) -> Self {
        let masks = BoardMasks::new(board);
        Self { board: board.clone(), fixed: order.family(&masks), masks }
    }

    pub fn start(&self) -> Position {
        let state = match self.masks.geometry.per_group {
            Some(_) => State::Groups(Partial::new(&self.board, &self.masks)),
            None => State::Kings { open: self.board.open_to_kings() },
        };
        Position {
            state,
            ahead: without(self.masks.all_cells(), &set_of(self.board.given().iter().copied())),
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed.is_some()
    }

    /// The group that each piece goes to in a fixed order. None for kings.
    pub fn fixed_groups(&self) -> Vec<Group> {
        let State::Groups(partial) = self.start().state else { return Vec::new() };
        let groups = partial.unfilled_groups(self.fixed.as_slice());
        groups.flat_map(|group| std::iter::repeat_n(group, partial.missing(group))).collect()
    }

    pub fn choice(&self, position: &Position) -> Choice {
        match &position.state {
            &State::Kings { open } => Choice { group: None, cells: position.ahead, open },
            State::Groups(partial) => {
                let group = self.next_group(partial);
                let within = |set| group.map(|group| self.masks.within(group, set)).unwrap_or_default();
                Choice { group, cells: within(&position.ahead), open: within(&partial.open) }
            }
        }
    }

    /// The position with a piece on `cell`, an open cell of `choice`.
    pub fn after(&self, mut position: Position, choice: &Choice, cell: Cell) -> Position {
        let mut passed = self.masks.all_cells();
        passed[cell.row] = bits::first(cell.column + 1);
        passed[cell.row + 1..].fill(0);
        match (&mut position.state, choice.group) {
            (State::Kings { open }, _) => *open = without(without_neighbours(*open, cell), &passed),
            (State::Groups(partial), group) => {
                partial.place(&self.masks, cell);
                // A full group needs no order, and its cells are rejected with their reason when they come up.
                let unfilled = group.filter(|&group| partial.missing(group) > 0);
                passed = unfilled.map_or_else(|| set_of([cell]), |group| self.masks.within(group, &passed));
                partial.open = without(partial.open, &passed);
            }
        }
        Position { ahead: without(position.ahead, &passed), ..position }
    }

    /// Why the `left` pieces to come have no room, if counting shows it.
    pub fn obstruction(&self, position: &Position, left: usize) -> Option<Obstruction> {
        match &position.state {
            State::Groups(partial) => Some(self.told(partial, partial.shortage(&self.masks)?)),
            State::Kings { open } => Obstruction::of_kings(open, left),
        }
    }

    /// Says that `group` has no open cell.
    pub fn lack_of_room(&self, position: &Position, group: Group) -> Option<Obstruction> {
        let State::Groups(partial) = &position.state else { return None };
        Some(self.told(partial, Shortage::within(group)))
    }

    fn told(&self, partial: &Partial, shortage: Shortage) -> Obstruction {
        Obstruction::of_shortage(&self.board, &self.masks, partial, shortage)
    }

    fn next_group(&self, partial: &Partial) -> Option<Group> {
        if let Some(family) = self.fixed {
            return partial.unfilled(family).each().next();
        }
        partial.unfilled_groups(self.masks.families).min_by_key(|&group| partial.open_in(&self.masks, group))
    }
}

pub fn sorted(pieces: &[Cell]) -> Vec<Cell> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    pieces
}
