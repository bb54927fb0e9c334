//! The search seen breadth first: all the partial boards alive after each group is filled.
//!
//! Each level is counted by a depth-first walk of its own, so memory stays small and the early levels
//! are exact even where the later ones are out of reach.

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
        let level = Level { group: groups.get(depth).copied(), alive: 0, complete: true, first: Vec::new() };
        let mut census =
            Census { plain: &plain, stop, keep, pieces: board.given().to_vec(), nodes: 0, level };
        if !levels.last().is_some_and(|last| last.complete && last.alive == 0) {
            census.level.complete = census.walk(plain.start(), depth).is_ok();
        }
        levels.push(census.level);
    }
    levels
}

struct Census<'a> {
    plain: &'a Plain,
    stop: &'a Stop,
    keep: usize,
    pieces: Vec<Cell>,
    nodes: u64,
    level: Level,
}

impl Census<'_> {
    /// Counts the boards that have `depth + 1` more pieces than `position`.
    fn walk(&mut self, position: Position, depth: usize) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_LOOK) && self.stop.is_requested() {
            return Err(Stopped);
        }
        let choice = self.plain.choice(&position);
        let open = choice.open;
        if depth == 0 {
            self.level.alive += cell_count(&open) as u64;
            let shown = cells_of(&open).take(self.keep - self.level.first.len());
            self.level.first.extend(shown.map(|cell| plain::sorted(&[&self.pieces[..], &[cell]].concat())));
            return Ok(());
        }
        for cell in cells_of(&open) {
            self.pieces.push(cell);
            self.walk(self.plain.after(position, &choice, cell), depth - 1)?;
            self.pieces.pop();
        }
        Ok(())
    }
}
