//! The search as a person would do it by hand, with no deduction: what the trace and the levels show.

use super::Order;
use crate::bits;
use crate::board::{Board, Cell, Family, Group, Rule};
use crate::logic::Obstruction;
use crate::logic::{CellSet, Layout, Partial, without_neighbours};

#[derive(Debug)]
pub struct Plain {
    pub board: Board,
    layout: Layout,
    fixed: Option<Family>,
}

/// A board with some pieces on it.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    Queens(Partial),
    /// Kings go in reading order, so that no placement is met twice: `ahead` are the cells after the last.
    Kings {
        open: CellSet,
        ahead: CellSet,
    },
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
        let layout = Layout::new(board);
        Self { board: board.clone(), fixed: order.family(&layout), layout }
    }

    pub fn start(&self) -> Position {
        if self.board.rule() != Rule::Kings {
            return Position::Queens(Partial::new(&self.board, &self.layout));
        }
        let mut ahead = self.all_cells();
        self.board.given().iter().for_each(|king| ahead[king.row] &= !(1 << king.column));
        Position::Kings { open: self.board.open_to_kings(), ahead }
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed.is_some()
    }

    /// The groups in the order in which a fixed order fills them. None for kings.
    pub fn fixed_groups(&self) -> Vec<Group> {
        match self.start() {
            Position::Queens(partial) => partial.unfilled_groups(self.fixed.as_slice()).collect(),
            Position::Kings { .. } => Vec::new(),
        }
    }

    pub fn choice(&self, position: &Position) -> Choice {
        match position {
            &Position::Kings { open, ahead } => Choice { group: None, cells: ahead, open },
            Position::Queens(partial) => {
                let group = self.next_group(partial);
                let within = |set| group.map(|group| self.layout.within(group, set)).unwrap_or_default();
                Choice { group, cells: within(&self.all_cells()), open: within(&partial.open) }
            }
        }
    }

    /// The position with a piece on `cell`, which is open.
    pub fn after(&self, mut position: Position, cell: Cell) -> Position {
        match &mut position {
            Position::Queens(partial) => partial.place(&self.layout, cell),
            Position::Kings { open, ahead } => {
                *open = without_neighbours(*open, cell);
                for set in [open, ahead] {
                    set[..cell.row].fill(0);
                    set[cell.row] &= !bits::first(cell.column + 1);
                }
            }
        }
        position
    }

    /// Why the `left` pieces to come have no room, if counting shows it.
    pub fn obstruction(&self, position: &Position, left: usize) -> Option<Obstruction> {
        match position {
            Position::Queens(partial) => Obstruction::of_queens(&self.board, &self.layout, partial),
            Position::Kings { open, .. } => Obstruction::of_kings(open, left),
        }
    }

    fn next_group(&self, partial: &Partial) -> Option<Group> {
        if let Some(family) = self.fixed {
            return partial.unfilled_groups(&[family]).next();
        }
        let survey = partial.survey(&self.layout);
        partial.unfilled_groups(self.layout.families).min_by_key(|&group| survey.count(group))
    }

    fn all_cells(&self) -> CellSet {
        let size = self.board.size();
        std::array::from_fn(|row| if row < size { bits::first(size) } else { 0 })
    }
}

pub fn count(set: &CellSet) -> usize {
    set.iter().map(|columns| columns.count_ones() as usize).sum()
}

pub fn sorted(pieces: &[Cell]) -> Vec<Cell> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    pieces
}
