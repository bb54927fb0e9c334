//! What one cell shows: the colour of its ground, and the mark on it.

use super::bitmap::{Bitmap, Shade, median};
use super::lattice::Lattice;
use super::mark::{Ink, Mark, UNCLEAR};
use crate::board::Cell;

/// Borders stay further than this many cells from a cell's centre, across and down.
const INSIDE: f32 = 0.35;
/// Marks lie mostly within this radius, and labels in a corner do not.
const MARK_RADIUS: f32 = 0.33;

/// Within this many levels of lightness, a pixel is of the ground's colour.
const GROUND_CONTRAST: f32 = 20.0;

/// Marks of one kind differ in weight by less than this factor.
const WEIGHT_SPREAD: f32 = 1.4;

pub struct Face {
    pub ground: Shade,
    /// Or what is in doubt.
    pub mark: Result<Mark, &'static str>,
    /// How much ink the mark has. Blurring changes its shape, but not this.
    weight: f32,
}

/// Checks each mark by the others of its kind, which are one drawing and so weigh the same. That settles a
/// blurred mark, and casts doubt on one that was blurred into the wrong shape.
pub fn compare_marks(faces: &mut [Face]) {
    let usual = |mark| median(faces.iter().filter(|face| face.mark == Ok(mark)).map(|face| face.weight));
    let (cross, piece) = (usual(Mark::Cross), usual(Mark::Piece));
    for face in faces {
        let is_like = |usual: f32| (usual / WEIGHT_SPREAD..usual * WEIGHT_SPREAD).contains(&face.weight);
        face.mark = match (face.mark, is_like(cross), is_like(piece)) {
            (Err(UNCLEAR), true, false) => Ok(Mark::Cross),
            (Err(UNCLEAR), false, true) => Ok(Mark::Piece),
            (Ok(Mark::Piece), true, false) | (Ok(Mark::Cross), false, true) => Err(UNCLEAR),
            (Ok(Mark::Cross), ..) if face.weight > 2.0 * cross => Err(UNCLEAR),
            (mark, ..) => mark,
        };
    }
}

/// A pixel, and how far it lies right of and below the cell's centre.
struct Sample {
    offset: [f32; 2],
    shade: Shade,
}

impl Sample {
    fn radius(&self) -> f32 {
        (self.offset[0].powi(2) + self.offset[1].powi(2)).sqrt()
    }
}

impl Face {
    pub fn of(bitmap: &Bitmap, lattice: &Lattice, cell: Cell) -> Self {
        let centre = [cell.column as f32 + 0.5, cell.row as f32 + 0.5];
        let [across, down] =
            [0, 1].map(|axis| lattice.samples(axis, centre[axis] - INSIDE..centre[axis] + INSIDE));
        let sample = |pixel: [i32; 2]| Sample {
            offset: [0, 1].map(|axis| lattice.place(axis, pixel[axis] as f32 + 0.5) - centre[axis]),
            shade: bitmap.at(pixel),
        };
        let width = across.clone().count();
        let samples: Vec<Sample> =
            down.flat_map(|y| across.clone().map(move |x| [x, y])).map(sample).collect();

        let rim: Vec<Shade> = samples
            .iter()
            .filter(|sample| sample.radius() > MARK_RADIUS)
            .map(|sample| sample.shade)
            .collect();
        let rim_colour = Shade::median(&rim);
        let is_ground = |shade: &Shade| contrast(*shade, rim_colour) < GROUND_CONTRAST;
        let ground =
            Shade::median(&samples.iter().map(|sample| sample.shade).filter(is_ground).collect::<Vec<_>>());
        if 5 * rim.iter().filter(|shade| is_ground(shade)).count() < 3 * rim.len() {
            return Self { ground, mark: Err("is not of one colour"), weight: 0.0 };
        }
        let ink = |sample: &Sample| {
            if sample.radius() <= MARK_RADIUS { contrast(sample.shade, ground) } else { 0.0 }
        };
        let (ink, offsets) = samples.iter().map(|sample| (ink(sample), sample.offset)).unzip();
        let middle = samples.iter().filter(|sample| sample.radius() <= MARK_RADIUS);
        let weight = Shade::mean(middle.map(|sample| sample.shade)).ink_on(ground);
        Self { ground, mark: Ink { contrasts: ink, offsets, width }.mark(), weight }
    }
}

/// The difference in lightness, or a smaller share of that in colour, which finds a gold crown on a pale cell.
fn contrast(one: Shade, other: Shade) -> f32 {
    (one.lightness() - other.lightness()).abs().max(one.distance(other) / 3.0)
}
