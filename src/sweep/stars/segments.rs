//! One standard form for all the tallies of an empty board that have the same counts.
//!
//! A *segment* is a run of columns that have stars, between columns that have none. Stars in different segments
//! never touch. So the segments can be put in any order, turned round and moved, and the placements stay as many:
//! 0 2 1 0 0 1 1 2 has as many as 2 1 1 0 2 1 0 0.

use super::tally::{Census, Tally};
use crate::bits;
use crate::board::MAX_SIZE;

#[derive(Clone, Copy, Default)]
struct Segment {
    /// Its numbers, the way round that makes them least.
    tally: Tally,
    start: u8,
    length: u8,
    is_turned: bool,
}

/// A tally's segments in rising order, with one empty column between each two.
pub struct Standard {
    pub tally: Tally,
    /// For each column of the standard form, where it came from.
    sources: [u8; MAX_SIZE],
    /// For each column of the tally, where it went, as a set. Empty columns go nowhere.
    images: [u32; MAX_SIZE],
}

impl Standard {
    pub fn of(tally: Tally) -> Self {
        let mut room = [Segment::default(); _];
        let mut standard = Self { tally: Tally::default(), sources: [0; _], images: [0; _] };
        let mut column = 0;
        for &Segment { tally, start, length, is_turned } in sorted_segments(tally, &mut room) {
            standard.tally = standard.tally + tally.moved_to(column);
            for step in 0..length {
                let source = start + if is_turned { length - 1 - step } else { step };
                standard.sources[column] = source;
                standard.images[usize::from(source)] = 1 << column;
                column += 1;
            }
            column += 1;
        }
        standard
    }

    /// The column of the tally that became `column` of the standard form.
    #[inline]
    pub fn source(&self, column: usize) -> usize {
        self.sources[column].into()
    }

    /// The columns of the standard form that a star in the tally's `column` closes in the next row.
    #[inline]
    pub fn shadow(&self, column: usize) -> u32 {
        let image = |column: usize| self.images.get(column).copied().unwrap_or(0);
        image(column.wrapping_sub(1)) | image(column) | image(column + 1)
    }
}

/// The segments of `tally` in rising order, written into `room`.
#[inline]
fn sorted_segments(tally: Tally, room: &mut [Segment; MAX_SIZE / 2]) -> &[Segment] {
    let (mut left, mut found, mirrored) = (tally.places(), 0, tally.mirrored(MAX_SIZE));
    while left != 0 {
        let start = left.trailing_zeros() as usize;
        let length = (left >> start).trailing_ones() as usize;
        let (forwards, backwards) =
            (tally.part(start, length), mirrored.part(MAX_SIZE - start - length, length));
        let (tally, is_turned) = (forwards.min(backwards), backwards < forwards);
        room[found] = Segment { tally, start: start as u8, length: length as u8, is_turned };
        (left, found) = (left & !bits::first(start + length), found + 1);
    }
    room[..found].sort_unstable_by_key(|segment| segment.tally);
    &room[..found]
}

/// How many tallies of `size` columns are made of these sorted segments. Unless `is_sparse`, no two neighbouring
/// columns are both empty.
fn arrangements(segments: &[Segment], size: usize, is_sparse: bool) -> f64 {
    let gaps = size + 1 - segments.iter().map(|segment| usize::from(segment.length)).sum::<usize>();
    // Each segment takes one of the gaps round the empty columns. Unless sparse, only the outer two may stay free.
    let (free, may_be_free) = (gaps - segments.len(), if is_sparse { gaps } else { 2 });
    let places: f64 = (0..free).map(|chosen| (may_be_free - chosen) as f64 / (chosen + 1) as f64).product();
    let orders = segments.iter().enumerate().map(|(before, &Segment { tally, length, .. })| {
        let turns = if tally.mirrored(length.into()) == tally { 1 } else { 2 };
        let equal = segments[..=before].iter().filter(|other| other.tally == tally).count();
        (turns * (before + 1)) as f64 / equal as f64
    });
    places * orders.product::<f64>()
}

/// About how many standard forms there are among the tallies of a [`Census`] with these arguments.
///
/// Each tally stands for a share of its form. Those with few segments are rare but have the largest shares, so the
/// sample favours them.
pub fn standard_forms(
    size: usize,
    stars: usize,
    sum: usize,
    weight: impl Fn(usize, usize, usize) -> f64,
) -> f64 {
    const SAMPLES: usize = 200;
    const PER_SEGMENT: f64 = 1.0 / 4.0;
    let favouring = |column, before, own| {
        weight(column, before, own) * if before == 0 && own > 0 { PER_SEGMENT } else { 1.0 }
    };
    let (census, mut rng) = (Census::new(size, stars, sum, favouring), fastrand::Rng::with_seed(1));
    if census.total() == 0.0 {
        return 0.0;
    }
    let share = |_| {
        let mut room = [Segment::default(); _];
        let segments = sorted_segments(census.sample(&mut rng), &mut room);
        1.0 / (arrangements(segments, size, weight(1, 0, 0) > 0.0) * PER_SEGMENT.powi(segments.len() as i32))
    };
    census.total() * (0..SAMPLES).map(share).sum::<f64>() / SAMPLES as f64
}
