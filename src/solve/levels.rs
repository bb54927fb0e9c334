//! The search seen breadth first: all the partial boards alive after each group is filled.
//!
//! Each level is counted by a depth-first walk of its own, so memory stays small and the early levels
//! are exact even where the later ones are out of reach.

use std::ops::Range;

use super::plain::{self, Plain, Position};
use super::{Order, Stopped};
use crate::board::{Board, Cell, Group};
use crate::logic::{cell_count, cells_of};
use crate::stop::Stop;

/// The nodes between two looks at the clock, and so what each level still gets once time is up.
const NODES_PER_LOOK: u64 = 4096;

/// The partial boards with one more piece than those of the level before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The group that this level fills. Kings have none: each level adds one, in reading order.
    pub group: Option<Group>,
    /// The partial boards on which no piece attacks another. A lower bound unless `complete`.
    pub alive: u64,
    /// Whether the count ran to its end.
    pub complete: bool,
    /// The first few of those boards.
    pub first: Vec<Vec<Cell>>,
}

/// A level for each piece to place: region by region, or row by row on a board without regions. The last
/// level holds the solutions. Each keeps at most `keep` boards.
///
/// A large board takes for ever, so give `stop` a time limit. The levels past it are still sampled briefly.
pub fn levels(board: &Board, keep: usize, stop: &Stop) -> Vec<Level> {
    let plain = Plain::new(board, Order::Region);
    let groups = plain.fixed_groups();
    let mut levels: Vec<Level> = Vec::new();
    for depth in 0..board.pieces().saturating_sub(board.given().len()) {
        let mut census = Census::new(&plain, 0..keep as u64, u64::MAX, stop);
        census.level.group = groups.get(depth).copied();
        if !levels.last().is_some_and(|last| last.complete && last.alive == 0) {
            census.level.complete = census.walk(plain.start(), depth).is_ok();
        }
        levels.push(census.level);
    }
    levels
}

/// The partial boards of one of the [`levels`], which count from 0: those at the places `wanted`, in the
/// sequence that [`Level::first`] begins. It ends as soon as it has them.
pub fn level_boards(
    board: &Board,
    level: usize,
    wanted: Range<u64>,
    stop: &Stop,
) -> Result<Vec<Vec<Cell>>, Stopped> {
    let plain = Plain::new(board, Order::Region);
    let mut census = Census::new(&plain, wanted.clone(), wanted.end, stop);
    if level < board.pieces().saturating_sub(board.given().len()) {
        census.walk(plain.start(), level)?;
    }
    Ok(census.level.first)
}

struct Census<'a> {
    plain: &'a Plain,
    stop: &'a Stop,
    /// The places of the boards to keep.
    kept: Range<u64>,
    /// The count at which it may end.
    enough: u64,
    pieces: Vec<Cell>,
    nodes: u64,
    level: Level,
}

impl<'a> Census<'a> {
    fn new(plain: &'a Plain, kept: Range<u64>, enough: u64, stop: &'a Stop) -> Self {
        let level = Level { group: None, alive: 0, complete: true, first: Vec::new() };
        Self { plain, stop, kept, enough, pieces: plain.board.given().to_vec(), nodes: 0, level }
    }

    /// Counts the boards that have `depth + 1` more pieces than `position`.
    fn walk(&mut self, position: Position, depth: usize) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_LOOK) && self.stop.is_requested() {
            return Err(Stopped);
        }
        let choice = self.plain.choice(&position);
        let open = choice.open;
        if depth == 0 {
            let places = (self.level.alive..self.kept.end).zip(cells_of(&open));
            let shown = places.filter(|(place, _)| self.kept.contains(place)).map(|(_, cell)| cell);
            self.level.alive += cell_count(&open) as u64;
            self.level.first.extend(shown.map(|cell| plain::sorted(&[&self.pieces[..], &[cell]].concat())));
            return Ok(());
        }
        for cell in cells_of(&open) {
            if self.level.alive >= self.enough {
                break;
            }
            self.pieces.push(cell);
            self.walk(self.plain.after(position, &choice, cell), depth - 1)?;
            self.pieces.pop();
        }
        Ok(())
    }
}
