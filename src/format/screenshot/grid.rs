//! Finds the board: the largest grid in the picture.
//!
//! Tiles tell where a grid's lines lie. The lines themselves tell where it ends, since a cell with a mark or a
//! faint border may not be found as a tile.

use std::ops::Range;

use super::bitmap::{Bitmap, Shade};
use super::lattice::Lattice;
use super::tiles::{self, Tile};
use crate::board::MAX_SIZE;

/// Smaller boards have no solution, and their like is everywhere on a screen.
const LEAST_SIZE: usize = 4;
/// Below this many pixels a cell, a cross cannot be told from a crown.
const LEAST_PITCH: f32 = 12.0;
/// The least range of colour across a line.
const LINE_CONTRAST: f32 = 7.0;
/// A row of cells is part of a grid if this share of the grid's lines run through it. Columns likewise.
const LEAST_LINES: f32 = 0.7;
/// The stretches of a cell's side in which a line is looked for.
const STRETCHES: [Range<f32>; 3] = [0.12..0.35, 0.35..0.65, 0.65..0.88];
/// Each axis, with whether it is the far end.
const SIDES: [(usize, bool); 4] = [(0, false), (0, true), (1, false), (1, true)];

/// A square grid whose first cell is at the place `[0, 0]`.
pub struct BoardArea {
    pub lattice: Lattice,
    pub size: usize,
}

pub fn find(bitmap: &Bitmap) -> Result<BoardArea, String> {
    let mut found: Vec<Grid> =
        tiles::searches(bitmap).iter().flat_map(|tiles| grids(bitmap, tiles)).collect();
    // Of the grids found in one spot, the one that explains the most tiles is right.
    found.sort_by_key(|grid| std::cmp::Reverse(grid.tiles));
    let mut apart = Vec::<Grid>::new();
    for grid in found {
        if !apart.iter().any(|other| other.overlaps(&grid)) {
            apart.push(grid);
        }
    }
    let largest = apart.iter().max_by(|one, other| one.area().total_cmp(&other.area()));
    let largest = largest.ok_or("there is no grid of square cells in this picture")?;
    match apart.iter().filter(|grid| grid.area() > 0.8 * largest.area()).count() {
        1 => largest.as_board(bitmap),
        alike => {
            Err(format!("this picture has {alike} grids of about one size; crop it to the one that is meant"))
        }
    }
}

fn grids(bitmap: &Bitmap, tiles: &[Tile]) -> Vec<Grid> {
    let (mut left, mut grids) = (tiles.to_vec(), Vec::new());
    for seed in tiles {
        let is_left = left.iter().any(|tile| tile.centre == seed.centre);
        let Some(lattice) = is_left.then(|| Lattice::around(seed, &left)).flatten() else { continue };
        let mut grid = Grid::spread(lattice, &left);
        let filled: Vec<[i32; 2]> = left.iter().filter_map(|tile| grid.cell_of(tile, 0)).collect();
        left.retain(|tile| grid.cell_of(tile, 0).is_none());
        grid.follow_lines(bitmap, &filled);
        grid.tiles = tiles.iter().filter(|tile| grid.cell_of(tile, 0).is_some()).count();
        let [columns, rows] = grid.counts();
        if grid.tiles >= LEAST_SIZE && columns.min(rows) >= 2 && columns.max(rows) >= LEAST_SIZE {
            grids.push(grid);
        }
    }
    grids
}

/// Whether each cross-section shows something, and all much the same. Writing beside a board does not.
fn is_line(sections: &[Vec<Shade>], contrast: f32) -> bool {
    let usual: Vec<Shade> =
        (0..sections[0].len()).map(|at| Shade::mean(sections.iter().map(|section| section[at]))).collect();
    let flat = Shade::mean(usual.iter().copied());
    let relief: f32 = usual.iter().map(|shade| shade.distance(flat).powi(2)).sum();
    let strays = sections.iter().flat_map(|section| section.iter().zip(&usual));
    let unevenness =
        strays.map(|(shade, usual)| shade.distance(*usual).powi(2)).sum::<f32>() / sections.len() as f32;
    unevenness < 0.7 * relief
        && sections.iter().all(|section| section.iter().any(|shade| shade.distance(section[0]) > contrast))
}

/// A block of a lattice's cells.
struct Grid {
    lattice: Lattice,
    /// Its columns and its rows.
    spans: [Range<i32>; 2],
    /// How many of its cells were found as tiles.
    tiles: usize,
}

impl Grid {
    /// Takes in the tiles around the lattice's first cell, ring by ring, and fits the lattice to them.
    fn spread(lattice: Lattice, tiles: &[Tile]) -> Self {
        let mut grid = Self { lattice, spans: [0..1, 0..1], tiles: 0 };
        loop {
            let near: Vec<_> = tiles.iter().filter_map(|tile| Some((grid.cell_of(tile, 1)?, tile))).collect();
            let spans = [0, 1].map(|axis| {
                near.iter()
                    .fold(0..1, |span, (cell, _)| span.start.min(cell[axis])..span.end.max(cell[axis] + 1))
            });
            let is_wide = |axis: usize| near.iter().any(|(cell, _)| cell[axis] != near[0].0[axis]);
            if near.len() <= grid.tiles || !is_wide(0) || !is_wide(1) {
                return grid;
            }
            grid = Self { lattice: Lattice::fitting(&near), spans, tiles: near.len() };
        }
    }

    /// The cell that `tile` fills, if it is in the grid or within `margin` cells of it.
    fn cell_of(&self, tile: &Tile, margin: i32) -> Option<[i32; 2]> {
        let is_near = |span: &Range<i32>, index| (span.start - margin..span.end + margin).contains(&index);
        self.lattice
            .cell_of(tile)
            .filter(|cell| is_near(&self.spans[0], cell[0]) && is_near(&self.spans[1], cell[1]))
    }

    /// Drops the outer rows and columns that are neither `filled` with tiles nor crossed by the lines, then adds
    /// those that are crossed.
    fn follow_lines(&mut self, bitmap: &Bitmap, filled: &[[i32; 2]]) {
        while self.counts().iter().all(|&count| count > 1) {
            let outermost = SIDES
                .map(|side| (side, self.lines_through(bitmap, side, 0).max(self.share_filled(side, filled))));
            match outermost.into_iter().min_by(|one, other| one.1.total_cmp(&other.1)) {
                Some((side, share)) if share < LEAST_LINES => self.move_side(side, -1),
                _ => break,
            }
        }
        while self.counts().iter().all(|count| (2..=MAX_SIZE).contains(count))
            && let Some(side) =
                SIDES.into_iter().find(|&side| self.lines_through(bitmap, side, 1) >= LEAST_LINES)
        {
            self.move_side(side, 1);
        }
    }

    fn move_side(&mut self, (axis, is_far): (usize, bool), outwards: i32) {
        let span = &mut self.spans[axis];
        if is_far { span.end += outwards } else { span.start -= outwards }
    }

    /// The outermost row or column on this side, or the one `beyond` that.
    fn strip(&self, (axis, is_far): (usize, bool), beyond: i32) -> i32 {
        if is_far { self.spans[axis].end - 1 + beyond } else { self.spans[axis].start - beyond }
    }

    fn share_filled(&self, side @ (axis, _): (usize, bool), filled: &[[i32; 2]]) -> f32 {
        let in_strip = |cell: &&[i32; 2]| {
            cell[axis] == self.strip(side, 0) && self.spans[1 - axis].contains(&cell[1 - axis])
        };
        filled.iter().filter(in_strip).count() as f32 / self.spans[1 - axis].len() as f32
    }

    /// The share of the grid's inner lines that run through a [`strip`](Self::strip), as far as it is in the picture.
    fn lines_through(&self, bitmap: &Bitmap, side @ (axis, _): (usize, bool), beyond: i32) -> f32 {
        let strip = self.strip(side, beyond) as f32;
        let shown = self.lattice.shown(bitmap, axis);
        let clipped =
            STRETCHES.map(|part| (strip + part.start).max(shown.start)..(strip + part.end).min(shown.end));
        let stretches: Vec<_> =
            clipped.into_iter().filter(|part| self.lattice.pixels(axis, part.clone()).len() >= 2).collect();
        // A mere stub by the picture's edge has to be plainer.
        let contrast = LINE_CONTRAST * if stretches.len() == 1 { 3.0 } else { 1.0 };
        let runs_through = |&line: &i32| {
            let section =
                |stretch: &Range<f32>| self.lattice.cross_section(bitmap, 1 - axis, line, stretch.clone());
            is_line(&stretches.iter().map(section).collect::<Vec<_>>(), contrast)
        };
        let lines = self.spans[1 - axis].start + 1..self.spans[1 - axis].end;
        if stretches.is_empty() {
            0.0
        } else {
            lines.clone().filter(runs_through).count() as f32 / lines.len() as f32
        }
    }

    fn counts(&self) -> [usize; 2] {
        self.spans.clone().map(|span| span.len())
    }

    fn bounds(&self, axis: usize) -> Range<i32> {
        self.lattice.pixels(axis, self.spans[axis].start as f32..self.spans[axis].end as f32)
    }

    fn area(&self) -> f32 {
        self.bounds(0).len() as f32 * self.bounds(1).len() as f32
    }

    fn overlaps(&self, other: &Self) -> bool {
        let spans = [0, 1].map(|axis| (self.bounds(axis), other.bounds(axis)));
        let [across, down] =
            spans.map(|(own, other)| (own.start.max(other.start)..own.end.min(other.end)).len() as f32);
        across * down > 0.25 * self.area().min(other.area())
    }

    fn as_board(&self, bitmap: &Bitmap) -> Result<BoardArea, String> {
        let is_whole = |axis: usize| {
            let (shown, span) = (self.lattice.shown(bitmap, axis), &self.spans[axis]);
            shown.start - (span.start as f32) < 0.15 && span.end as f32 - shown.end < 0.15
        };
        let pitch = self.lattice.pitch[0].min(self.lattice.pitch[1]);
        match self.counts() {
            _ if !is_whole(0) || !is_whole(1) => Err("the grid is cut off by the edge of the picture".into()),
            [columns, rows] if columns.max(rows) > MAX_SIZE => {
                Err(format!("the grid in this picture has more than {MAX_SIZE} cells a side"))
            }
            [columns, rows] if columns != rows => Err(format!(
                "the largest grid in this picture has {rows} rows and {columns} columns; is a part of the board hidden?"
            )),
            _ if pitch < LEAST_PITCH => Err(format!(
                "the grid's cells are {pitch:.0} pixels wide, and it takes {LEAST_PITCH} to read them"
            )),
            [size, _] => {
                let origin = [0, 1].map(|axis| self.lattice.pixel(axis, self.spans[axis].start as f32));
                Ok(BoardArea { lattice: Lattice { origin, ..self.lattice }, size })
            }
        }
    }
}
