//! Regions that are being redrawn. No change here cuts a region in two, or leaves it empty.

use std::collections::VecDeque;

use crate::board::{Board, Cell, MAX_SIZE};
use crate::logic::{
    BoardMasks, CellSet, Partial, cell_count, cells_of, common, each_row, has_cell, is_empty, joined, set_of,
    without,
};

#[derive(Clone)]
pub struct Colouring<'a> {
    /// Gives the rule, the marks, the labels, and the regions as they were at first.
    pub original: &'a Board,
    pub masks: BoardMasks,
}

impl<'a> Colouring<'a> {
    pub fn new(original: &'a Board) -> Self {
        Self { original, masks: BoardMasks::new(original) }
    }

    /// The board as it is now. `None` if a region has more given pieces than it takes.
    pub fn board(&self) -> Option<Board> {
        let original = self.original;
        let labels: Vec<&str> =
            original.cells().map(|cell| original.labels()[self.masks.region(cell)].as_str()).collect();
        let grid: Vec<Vec<&str>> = labels.chunks(original.size()).map(<[_]>::to_vec).collect();
        let mut board = Board::with_regions(&grid, original.rule()).ok()?;
        board.set_stars(original.stars()).ok()?;
        original
            .cells()
            .filter(|&cell| original.is_blocked(cell))
            .try_for_each(|cell| board.block(cell))
            .ok()?;
        original.title().into_iter().for_each(|title| board.set_title(title));
        board.take_colours_of(original);
        original.given().iter().try_for_each(|&cell| board.give(cell)).ok()?;
        Some(board)
    }

    /// The position from which a player starts.
    pub fn start(&self) -> Partial {
        Partial::new(self.original, &self.masks)
    }

    /// The cells whose region is not the original one.
    pub fn changed(&self) -> impl Iterator<Item = Cell> {
        self.original.cells().filter(|&cell| self.original.region(cell) != Some(self.masks.region(cell)))
    }

    /// How many of the cells beside `cell` are of `region`.
    pub fn contact(&self, cell: Cell, region: usize) -> usize {
        beside(self.masks.size, cell).filter(|&other| self.masks.region(other) == region).count()
    }

    /// Whether `cell` alone can go over to `region`.
    pub fn can_move(&self, cell: Cell, region: usize) -> bool {
        let rest = without(*self.masks.region_cells(self.masks.region(cell)), &set_of([cell]));
        region != self.masks.region(cell)
            && self.contact(cell, region) > 0
            && !is_empty(&rest)
            && self.parts_beside(&rest, &set_of([cell])).nth(1).is_none()
    }

    /// The cells that must go over to `region` if `cell` is to: a shortest path to it through the region of
    /// `cell`, and what that path cuts off. `None` if that would take one of `kept`, or the whole region.
    pub fn handover(&self, cell: Cell, region: usize, kept: &CellSet) -> Option<CellSet> {
        let own = self.masks.region_cells(self.masks.region(cell));
        let path = self.path(cell, region, &without(*own, kept))?;
        let rest = without(*own, &path);
        let mut parts: Vec<CellSet> = self.parts_beside(&rest, &path).collect();
        parts.sort_by_key(|part| (!is_empty(&common(*part, kept)), cell_count(part)));
        parts.pop();
        let cut_off = parts.iter().fold(path, joined);
        let takes_kept = parts.iter().any(|part| !is_empty(&common(*part, kept)));
        (!takes_kept && !is_empty(&rest)).then_some(cut_off)
    }

    pub fn recolour(&mut self, cells: &CellSet, region: usize) {
        cells_of(cells).for_each(|cell| self.masks.recolour(cell, region));
    }

    /// From `start`, by way of `allowed`, to a cell beside `region`.
    fn path(&self, start: Cell, region: usize, allowed: &CellSet) -> Option<CellSet> {
        let mut left = without(*allowed, &set_of([start]));
        let mut queue = VecDeque::from([(start, set_of([start]))]);
        while let Some((cell, path)) = queue.pop_front() {
            if self.contact(cell, region) > 0 {
                return Some(path);
            }
            for next in beside(self.masks.size, cell) {
                if has_cell(&left, next) {
                    left = without(left, &set_of([next]));
                    queue.push_back((next, joined(path, &set_of([next]))));
                }
            }
        }
        None
    }

    /// The connected parts of `cells` that border on `gap`.
    fn parts_beside(&self, cells: &CellSet, gap: &CellSet) -> impl Iterator<Item = CellSet> {
        let mut seeds = common(spread(gap), cells);
        std::iter::from_fn(move || {
            let mut part = set_of([cells_of(&seeds).next()?]);
            while let Some(wider) = Some(common(spread(&part), cells)).filter(|wider| *wider != part) {
                part = wider;
            }
            seeds = without(seeds, &part);
            Some(part)
        })
    }
}

/// The cells that share a side with `cell`.
pub fn beside(size: usize, Cell { row, column }: Cell) -> impl Iterator<Item = Cell> {
    let around =
        [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
    around
        .into_iter()
        .filter(move |&(row, column)| row < size && column < size)
        .map(|(row, column)| Cell::new(row, column))
}

/// `cells` with those that share a side with them.
fn spread(cells: &CellSet) -> CellSet {
    let mut wider = *cells;
    each_row(|row| {
        let (above, below) = (cells[row.saturating_sub(1)], cells[(row + 1).min(MAX_SIZE - 1)]);
        wider[row] |= cells[row] << 1 | cells[row] >> 1 | above | below;
    });
    wider
}
