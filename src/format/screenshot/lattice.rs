//! Where a grid's lines lie, and what the picture shows along them.
//!
//! A *place* is measured in cells: `[2.5, 0.5]` is the middle of the third cell of the first row. An *axis* is 0
//! for across and 1 for down.

use std::ops::Range;

use super::bitmap::{Bitmap, Shade};
use super::tiles::Tile;

/// How far a line may lie from its place, or reach to either side of it.
const LINE_REACH: f32 = 0.18;
/// How far a tile's centre may lie from its cell's.
const TILE_OFFSET: f32 = 0.17;
/// Larger cells are sampled at fewer than all their pixels.
const SAMPLES_A_CELL: f32 = 64.0;

/// Evenly spaced lines, without end.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    /// The pixel at the place `[0, 0]`.
    pub origin: [f32; 2],
    /// The pixels from one line to the next.
    pub pitch: [f32; 2],
}

impl Lattice {
    /// The lattice in which `tile` is the cell `[0, 0]`, if it has a neighbour on its right and one below.
    pub fn around(tile: &Tile, tiles: &[Tile]) -> Option<Self> {
        let pitch = |axis: usize| {
            let side = tile.extent[axis];
            let in_line = tiles.iter().filter(|other| {
                (other.centre[1 - axis] - tile.centre[1 - axis]).abs() < 0.2 * side
                    && (other.extent[axis] - side).abs() < 0.3 * side
            });
            let mut distances = in_line.map(|other| other.centre[axis] - tile.centre[axis]);
            distances.find(|distance| (0.85 * side..1.7 * side).contains(distance))
        };
        let pitch = [pitch(0)?, pitch(1)?];
        let origin = [0, 1].map(|axis| tile.centre[axis] - pitch[axis] / 2.0);
        (0.8..1.25).contains(&(pitch[0] / pitch[1])).then_some(Self { origin, pitch })
    }

    /// The lattice that best fits tiles in these cells, by least squares. They span two cells or more each way.
    pub fn fitting(tiles: &[([i32; 2], &Tile)]) -> Self {
        let fit = |axis: usize| {
            let points = || tiles.iter().map(|(cell, tile)| (cell[axis] as f32 + 0.5, tile.centre[axis]));
            let count = tiles.len() as f32;
            let mean_place = points().map(|(place, _)| place).sum::<f32>() / count;
            let mean_pixel = points().map(|(_, pixel)| pixel).sum::<f32>() / count;
            let pitch =
                points().map(|(place, pixel)| (place - mean_place) * (pixel - mean_pixel)).sum::<f32>()
                    / points().map(|(place, _)| (place - mean_place).powi(2)).sum::<f32>();
            (mean_pixel - pitch * mean_place, pitch)
        };
        let [across, down] = [fit(0), fit(1)];
        Self { origin: [across.0, down.0], pitch: [across.1, down.1] }
    }

    /// The cell that `tile` fills, if any.
    pub fn cell_of(&self, tile: &Tile) -> Option<[i32; 2]> {
        let index = |axis: usize| {
            let place = self.place(axis, tile.centre[axis]);
            let is_filled = (0.5..1.1).contains(&(tile.extent[axis] / self.pitch[axis]));
            (is_filled && (place - place.floor() - 0.5).abs() < TILE_OFFSET).then_some(place.floor() as i32)
        };
        Some([index(0)?, index(1)?])
    }

    pub fn pixel(&self, axis: usize, place: f32) -> f32 {
        self.origin[axis] + place * self.pitch[axis]
    }

    pub fn place(&self, axis: usize, pixel: f32) -> f32 {
        (pixel - self.origin[axis]) / self.pitch[axis]
    }

    /// The pixels whose centres lie between two places.
    pub fn pixels(&self, axis: usize, places: Range<f32>) -> Range<i32> {
        self.pixel(axis, places.start).round() as i32..self.pixel(axis, places.end).round() as i32
    }

    /// Evenly spread among [`pixels`](Self::pixels).
    pub fn samples(&self, axis: usize, places: Range<f32>) -> impl Iterator<Item = i32> + Clone + use<> {
        self.pixels(axis, places).step_by((self.pitch[axis] / SAMPLES_A_CELL).max(1.0) as usize)
    }

    /// The colours met on crossing the line at `line` on `axis`, each a mean `along` the other axis.
    pub fn cross_section(&self, bitmap: &Bitmap, axis: usize, line: i32, along: Range<f32>) -> Vec<Shade> {
        let along = self.samples(1 - axis, along);
        let mean = |at: i32| {
            Shade::mean(along.clone().map(|by| bitmap.at(if axis == 0 { [at, by] } else { [by, at] })))
        };
        self.pixels(axis, line as f32 - LINE_REACH..line as f32 + LINE_REACH).map(mean).collect()
    }

    /// The width in pixels that such a line would have in full ink: before its place and after it, on `grounds`.
    pub fn line_halves(
        &self,
        bitmap: &Bitmap,
        axis: usize,
        line: i32,
        along: Range<f32>,
        grounds: [Shade; 2],
    ) -> [f32; 2] {
        let section = self.cross_section(bitmap, axis, line, along);
        let halves = <[_; 2]>::from(section.split_at(section.len() / 2));
        [0, 1].map(|half| {
            Shade::mean(halves[half].iter().copied()).ink_on(grounds[half]) * halves[half].len() as f32
        })
    }

    /// The places on `axis` that lie in the picture.
    pub fn shown(&self, bitmap: &Bitmap, axis: usize) -> Range<f32> {
        self.place(axis, 0.0)..self.place(axis, [bitmap.width, bitmap.height][axis] as f32)
    }
}
