//! Notices a board that was cropped along its lines. What is left of it may well be a smaller, valid board.

use super::bitmap::{Bitmap, Shade};
use super::grid::BoardArea;

/// Within this many cells of the picture's edge, too little shows to tell whether the lines go on.
const NEAR: f32 = 0.25;
/// A frame reaches at least this many pixels into the board.
const LEAST_FRAME: f32 = 1.0;

/// Whether rows and columns alike may be missing. It is an error if the board's frame is missing there too.
pub fn may_be_cropped(bitmap: &Bitmap, area: &BoardArea, grounds: &[Shade]) -> Result<bool, String> {
    let ends_at_edge = |axis: usize| {
        let shown = area.lattice.shown(bitmap, axis);
        [shown.start > -NEAR, shown.end < area.size as f32 + NEAR]
    };
    let lacks_frame = |axis: usize| {
        let frames = [false, true].map(|is_far| thickness(bitmap, area, grounds, axis, is_far));
        (0..2).any(|end| ends_at_edge(axis)[end] && frames[1 - end] > LEAST_FRAME.max(2.5 * frames[end]))
    };
    if lacks_frame(0) && lacks_frame(1) {
        return Err("the grid's frame is cut off by the edge of the picture".into());
    }
    Ok((0..2).all(|axis| ends_at_edge(axis).contains(&true)))
}

/// How many pixels the line along one side reaches into the board, where it is thinnest.
fn thickness(bitmap: &Bitmap, area: &BoardArea, grounds: &[Shade], axis: usize, is_far: bool) -> f32 {
    let size = area.size;
    let (line, strip) = if is_far { (size, size - 1) } else { (0, 0) };
    let beside = |index: usize| {
        let ground = grounds[if axis == 0 { index * size + strip } else { strip * size + index }];
        let along = index as f32 + 0.2..index as f32 + 0.8;
        let halves = area.lattice.line_halves(bitmap, axis, line as i32, along, [ground; 2]);
        halves[usize::from(!is_far)]
    };
    (0..size).map(beside).fold(f32::MAX, f32::min)
}
