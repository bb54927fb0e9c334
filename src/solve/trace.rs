//! The search told as a lesson, one event at a time.

use std::collections::VecDeque;

use super::Order;
use super::plain::{self, Choice, Plain, Position};
use crate::board::{Attack, Board, Cell, Group};
use crate::logic::{Obstruction, cell_count, cells_of};

/// One event of a [`trace`]. `Placed` and `SteppedBack` nest like brackets, and so draw the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The search turns to a group, and will try its cells in reading order. Kings have no such event.
    #[non_exhaustive]
    Focused {
        /// The row, column or region.
        group: Group,
        /// How many of its cells are neither blocked nor attacked.
        open: usize,
    },
    /// A cell is rejected because it is blocked.
    Blocked(Cell),
    /// A cell is rejected because a piece attacks it, or because its row, column or region has all its stars.
    #[non_exhaustive]
    Attacked {
        /// The cell that was tried.
        cell: Cell,
        /// The earliest piece that attacks it, or the earliest star of the full group.
        by: Cell,
        /// How it does.
        attack: Attack,
    },
    /// A piece is put on a cell.
    Placed(Cell),
    /// The pieces on the board cannot be completed.
    DeadEnd(Obstruction),
    /// The latest piece is taken off again.
    SteppedBack(Cell),
    /// The pieces on the board are a solution. The search goes on to the next.
    Solved(Vec<Cell>),
}

impl Step {
    /// The event as a short sentence, for the board that was traced.
    pub fn describe(&self, board: &Board) -> String {
        let piece = board.piece();
        match self {
            Self::Focused { group, open: 1 } => format!("fill {}: 1 open cell", group.name(board)),
            Self::Focused { group, open } => format!("fill {}: {open} open cells", group.name(board)),
            Self::Blocked(cell) => format!("reject {cell}: blocked"),
            Self::Attacked { cell, by, attack: Attack::Touching } => {
                format!("reject {cell}: touching the {piece} on {by}")
            }
            Self::Attacked { cell, by, attack: Attack::Knight } => {
                format!("reject {cell}: a knight's move from the {piece} on {by}")
            }
            Self::Attacked { cell, attack, .. } if board.stars() > 1 => {
                format!("reject {cell}: its {} has {} {piece}s already", attack.name(), board.stars())
            }
            Self::Attacked { cell, by, attack } => {
                format!("reject {cell}: same {} as the {piece} on {by}", attack.name())
            }
            Self::Placed(cell) => format!("place a {piece} on {cell}"),
            Self::DeadEnd(reason) => format!("dead end: {reason}"),
            Self::SteppedBack(cell) => format!("step back from {cell}"),
            Self::Solved(_) => "solved".to_owned(),
        }
    }
}

/// The iterator of [`trace`].
#[derive(Debug)]
pub struct Trace {
    plain: Plain,
    /// The given pieces, then the placed ones.
    pieces: Vec<Cell>,
    frames: Vec<Frame>,
    events: VecDeque<Step>,
}

#[derive(Debug)]
struct Frame {
    position: Position,
    /// Its `cells` are those still to try.
    choice: Choice,
    /// Told once every cell is rejected.
    dead_end: Option<Obstruction>,
}

/// Every step of a backtracking search through all solutions. Each event takes little time, so the
/// caller stops when it likes.
///
/// The search makes no deduction that it does not tell. Every order starts by looking for groups that lack
/// room, such as three regions within two rows; [`Order::Tightest`] looks again after each placement.
pub fn trace(board: &Board, order: Order) -> Trace {
    let plain = Plain::new(board, order);
    let start = plain.start();
    let mut trace =
        Trace { plain, pieces: board.given().to_vec(), frames: Vec::new(), events: VecDeque::new() };
    match board.obstruction_of_size() {
        Some(reason) => trace.events.push_back(Step::DeadEnd(reason)),
        None => trace.enter(start),
    }
    trace
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        while self.events.is_empty() && !self.frames.is_empty() {
            self.try_next_cell();
        }
        self.events.pop_front()
    }
}

impl Trace {
    fn enter(&mut self, position: Position) {
        let left = self.plain.board.pieces() - self.pieces.len();
        if left == 0 {
            return self.leave(Some(Step::Solved(plain::sorted(&self.pieces))));
        }
        let choice = self.plain.choice(&position);
        let open = cell_count(&choice.open);
        let mut dead_end = None;
        match choice.group {
            // Showing why each cell fails teaches more than saying that all do.
            Some(group) if open == 0 => dead_end = self.plain.lack_of_room(&position, group),
            Some(_) if self.plain.is_fixed() && !self.frames.is_empty() => {}
            _ => {
                if let Some(reason) = self.plain.obstruction(&position, left) {
                    return self.leave(Some(Step::DeadEnd(reason)));
                }
            }
        }
        self.events.extend(choice.group.map(|group| Step::Focused { group, open }));
        self.frames.push(Frame { position, choice, dead_end });
    }

    /// Tells how the position ended, and takes back the piece that led to it.
    fn leave(&mut self, ending: Option<Step>) {
        self.events.extend(ending);
        if !self.frames.is_empty() {
            self.events.extend(self.pieces.pop().map(Step::SteppedBack));
        }
    }

    fn try_next_cell(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        let Some(cell) = cells_of(&frame.choice.cells).next() else {
            let dead_end = self.frames.pop().and_then(|frame| frame.dead_end);
            return self.leave(dead_end.map(Step::DeadEnd));
        };
        frame.choice.cells[cell.row] &= !(1 << cell.column);
        let board = &self.plain.board;
        if board.is_blocked(cell) {
            self.events.push_back(Step::Blocked(cell));
        } else if let Some((by, attack)) = board.attack_on(cell, &self.pieces) {
            self.events.push_back(Step::Attacked { cell, by, attack });
        } else {
            let position = self.plain.after(frame.position, &frame.choice, cell);
            self.events.push_back(Step::Placed(cell));
            self.pieces.push(cell);
            self.enter(position);
        }
    }
}
