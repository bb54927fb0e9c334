//! Tells a piece from a cross by its shape. Lengths are in cells, and contrasts in levels of lightness.

/// A mark narrower than this is a cross or a dot, whatever its shape has been blurred to.
const SMALL_MARK: f32 = 0.29;
/// A piece is at least this wide.
const LEAST_PIECE: f32 = 0.35;
/// Below this, there is no mark. Up to the next, there may be one.
const FAINT_CONTRAST: f32 = 18.0;
const CLEAR_CONTRAST: f32 = 28.0;

pub const UNCLEAR: &str = "holds a mark that is not plainly a piece or a cross";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Blank,
    Cross,
    Piece,
}

/// How each sample of a cell stands out from its ground, row by row.
pub struct Ink {
    pub contrasts: Vec<f32>,
    /// How far right of and below the cell's centre each lies.
    pub offsets: Vec<[f32; 2]>,
    pub width: usize,
}

impl Ink {
    /// Or what is in doubt.
    pub fn mark(&self) -> Result<Mark, &'static str> {
        let strongest = self.strongest_within(0.24);
        if strongest < FAINT_CONTRAST {
            // A wide outline leaves the middle clear.
            let inked = self.contrasts.iter().filter(|&&contrast| contrast > 2.0 * CLEAR_CONTRAST).count();
            return if 20 * inked < self.contrasts.len() {
                Ok(Mark::Blank)
            } else {
                Err("holds an unknown mark")
            };
        }
        if strongest < CLEAR_CONTRAST {
            return Err("may hold a faint mark");
        }
        // Blurring fills a cross's notches and thins a piece's outline, so the mark is cut out three times.
        let [halo, body, core] = [0.25, 0.4, 0.75].map(|share| Shape::new(self, share * strongest));
        let (short, long) = (body.extent[0].min(body.extent[1]), body.extent[0].max(body.extent[1]));
        if body.centre.iter().any(|offset| offset.abs() > 0.13) || 2.0 * short < long {
            return Err("holds an unknown mark");
        }
        let is_small = long < SMALL_MARK && halo.extent[0] < LEAST_PIECE;
        let is_piece = body.is_piece() || (!body.is_cross() && halo.is_piece());
        match (is_piece, is_small || body.is_cross() || core.is_cross()) {
            (true, false) => Ok(Mark::Piece),
            (false, true) => Ok(Mark::Cross),
            _ => Err(UNCLEAR),
        }
    }

    /// The contrast that a few samples near the centre reach, so that one stray pixel does not count.
    fn strongest_within(&self, radius: f32) -> f32 {
        let near =
            self.contrasts.iter().zip(&self.offsets).filter(|(_, [x, y])| x * x + y * y <= radius * radius);
        let mut contrasts: Vec<f32> = near.map(|(&contrast, _)| contrast).collect();
        contrasts.sort_by(|one, other| other.total_cmp(one));
        contrasts.get(contrasts.len() / 60 + 1).copied().unwrap_or_default()
    }
}

/// The inked samples, with the inside of an outline filled in.
struct Shape {
    centre: [f32; 2],
    extent: [f32; 2],
    /// Each sample of the box around them: its place there, from -1 to 1 each way, and whether it is inked.
    samples: Vec<([f32; 2], bool)>,
}

impl Shape {
    fn new(ink: &Ink, least_contrast: f32) -> Self {
        let inked: Vec<usize> =
            (0..ink.contrasts.len()).filter(|&index| ink.contrasts[index] >= least_contrast).collect();
        let mut rows = vec![(usize::MAX, 0); ink.contrasts.len() / ink.width];
        let mut columns = vec![(usize::MAX, 0); ink.width];
        let mut bounds = [(f32::MAX, f32::MIN); 2];
        for &index in &inked {
            for span in [&mut rows[index / ink.width], &mut columns[index % ink.width]] {
                *span = (span.0.min(index), index);
            }
            for (bound, offset) in bounds.iter_mut().zip(ink.offsets[index]) {
                *bound = (bound.0.min(offset), bound.1.max(offset));
            }
        }
        let step = ink.offsets[1][0] - ink.offsets[0][0];
        let (centre, extent) =
            (bounds.map(|(from, to)| from.midpoint(to)), bounds.map(|(from, to)| to - from + step));
        let sample = |(index, offset): (usize, &[f32; 2])| {
            let spans = [rows[index / ink.width], columns[index % ink.width]];
            let place = [0, 1].map(|axis| 2.0 * (offset[axis] - centre[axis]) / extent[axis]);
            (place, spans.iter().all(|&(first, last)| (first..=last).contains(&index)))
        };
        let samples =
            ink.offsets.iter().enumerate().map(sample).filter(|([x, y], _)| x.abs().max(y.abs()) < 1.0);
        Self { centre, extent, samples: samples.collect() }
    }

    /// The share that is inked of the samples in `zone`.
    fn share(&self, zone: impl Fn(f32, f32) -> bool) -> f32 {
        let inside = || self.samples.iter().filter(|([x, y], _)| zone(*x, *y));
        inside().filter(|(_, is_inked)| *is_inked).count() as f32 / inside().count().max(1) as f32
    }

    /// An arm runs to each corner, and there is a notch in each side.
    fn is_cross(&self) -> bool {
        [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].into_iter().all(|[cos, sin]: [f32; 2]| {
            let turned =
                |zone: fn(f32, f32) -> bool| self.share(|x, y| zone(cos * x + sin * y, cos * y - sin * x));
            turned(|x, y| x + y > 0.5 && (x - y).abs() < 0.25) > 0.3
                && turned(|x, y| x > 0.6 && y.abs() < 0.25) < 0.35
        })
    }

    /// Crowns and stars are solid, reach up in the middle, and are alike on their left and their right. Unlike a
    /// blurred cross or a large dot, a small one looks different upside down.
    fn is_piece(&self) -> bool {
        let band = |top: f32, across: fn(f32) -> bool| {
            self.share(|x, y| across(x) && (top..top + 0.67).contains(&y))
        };
        let is_even = |top| (band(top, |x| x < -0.15) - band(top, |x| x > 0.15)).abs() < 0.35;
        let differs = |across| (band(-1.0, across) - band(0.33, across)).abs() > 0.12;
        self.extent[0].max(self.extent[1]) >= LEAST_PIECE
            && self.share(|_, _| true) > 0.33
            && band(-1.0, |x| x.abs() < 0.2) > 0.25
            && [-1.0, -0.33, 0.33].into_iter().all(is_even)
            && (self.extent[0] > 0.45 || differs(|x| x.abs() < 0.5) || differs(|x| x.abs() >= 0.5))
    }
}
