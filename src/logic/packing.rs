//! How many kings or stars fit on a set of cells: an independent set in the king's graph.
//!
//! Cells with the same parity of row and column never touch, so a quarter of any set holds kings.
//! That settles every set but those of under 4 × 32 cells, whose graph fits in 128-bit words.

use super::{CellSet, NO_CELLS, cell_count, cells_of};
use crate::board::Cell;

/// `open` without `king`'s cell and its neighbours.
pub fn without_neighbours(mut open: CellSet, king: Cell) -> CellSet {
    let own = 1u32 << king.column;
    for columns in open.iter_mut().take(king.row + 2).skip(king.row.saturating_sub(1)) {
        *columns &= !(own << 1 | own | own >> 1);
    }
    open
}

/// A way to stand `wanted` stars on `open` so that none touch, if there is one. It suits the few stars of a
/// group; for a whole board of kings [`kings_fit`] is faster.
pub fn pack(open: &CellSet, wanted: usize) -> Option<CellSet> {
    if wanted == 0 {
        return Some(NO_CELLS);
    }
    let mut open = *open;
    while cell_count(&open) >= wanted {
        let topmost = cells_of(&open).next()?;
        let column = open.iter().fold(0, |any, columns| any | columns).trailing_zeros() as usize;
        let leftmost = Cell::new(open.iter().position(|columns| columns >> column & 1 == 1)?, column);
        let sure = [topmost, leftmost].into_iter().find(|&cell| is_corner(&open, cell));
        let star = sure.unwrap_or(topmost);
        if let Some(mut way) = pack(&without_neighbours(open, star), wanted - 1) {
            way[star.row] |= 1 << star.column;
            return Some(way);
        }
        if sure.is_some() {
            break;
        }
        open[star.row] &= !(1 << star.column);
    }
    None
}

/// Whether `cell` and its open neighbours lie in one 2×2 block. Then a star does no worse there than on them.
fn is_corner(open: &CellSet, cell: Cell) -> bool {
    let own = 1u32 << cell.column;
    let near = |row: usize| open.get(row).map_or(0, |columns| columns & (own << 1 | own | own >> 1));
    let (above, below) = (near(cell.row.wrapping_sub(1)), near(cell.row + 1));
    let columns = above | near(cell.row) | below;
    (above == 0 || below == 0) && (columns & own << 1 == 0 || columns & own >> 1 == 0)
}

/// Whether `wanted` kings, at most 32, can stand on `open`.
pub fn kings_fit(open: &CellSet, wanted: usize) -> bool {
    greedy(open, wanted) == wanted || most_kings(open, wanted) == wanted
}

/// The most kings that can stand on `open`, counting no further than `enough`, which is at most 32.
pub fn most_kings(open: &CellSet, enough: usize) -> usize {
    let cells: Vec<Cell> = cells_of(open).take(4 * enough).collect();
    if cells.len() == 4 * enough {
        return enough;
    }
    let around = |one: &Cell| {
        let near = |other: &Cell| one.row.abs_diff(other.row) <= 1 && one.column.abs_diff(other.column) <= 1;
        cells.iter().rev().fold(0, |set, other| set << 1 | u128::from(near(other)))
    };
    let graph = Graph { around: cells.iter().map(around).collect() };
    graph.most((1 << cells.len()) - 1).min(enough)
}

/// The kings placed by taking the first open cell again and again, up to `enough`.
fn greedy(open: &CellSet, enough: usize) -> usize {
    let (mut placed, mut covered) = (0, 0);
    for &columns in open {
        let mut free = columns & !covered;
        covered = 0;
        while free != 0 && placed < enough {
            let king = crate::bits::lowest(free);
            covered |= king << 1 | king | king >> 1;
            free &= !covered;
            placed += 1;
        }
        if placed == enough {
            break;
        }
    }
    placed
}

struct Graph {
    /// Each vertex with its neighbours.
    around: Vec<u128>,
}

impl Graph {
    fn most(&self, set: u128) -> usize {
        let (mut rest, mut total) = (self.undominated(set), 0);
        while rest != 0 {
            let part = self.first_component(rest);
            rest &= !part;
            let busiest = vertices(part).max_by_key(|&vertex| (self.around[vertex] & part).count_ones());
            total += busiest.map_or(0, |vertex| {
                self.most(part & !(1 << vertex)).max(1 + self.most(part & !self.around[vertex]))
            });
        }
        total
    }

    /// Drops each vertex that has a neighbour which is in the way of no more than it is.
    fn undominated(&self, mut set: u128) -> u128 {
        loop {
            let before = set;
            for vertex in vertices(before) {
                let mut neighbours = vertices(self.around[vertex] & set & !(1 << vertex));
                if neighbours.any(|other| self.around[other] & set & !self.around[vertex] == 0) {
                    set &= !(1 << vertex);
                }
            }
            if set == before {
                return set;
            }
        }
    }

    fn first_component(&self, set: u128) -> u128 {
        let (mut part, mut visited) = (1 << set.trailing_zeros(), 0u128);
        while let Some(vertex) = vertices(part & !visited).next() {
            visited |= 1 << vertex;
            part |= self.around[vertex] & set;
        }
        part
    }
}

fn vertices(set: u128) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}
