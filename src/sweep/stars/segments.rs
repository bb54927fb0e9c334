//! One standard form for all the tallies of an empty board that have the same counts.
//!
//! A *segment* is a run of columns that have stars, between columns that have none. Stars in different segments
//! never touch. So the segments can be put in any order, turned round and moved, and the placements stay as many:
//! 0 2 1 0 0 1 1 2 has as many as 2 1 1 0 2 1 0 0.

use super::tally::Tally;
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
        let mut segments = [Segment::default(); MAX_SIZE / 2];
        let (mut left, mut found, mirrored) = (tally.places(), 0, tally.mirrored(MAX_SIZE));
        while left != 0 {
            let start = left.trailing_zeros() as usize;
            let length = (left >> start).trailing_ones() as usize;
            let (forwards, backwards) =
                (tally.part(start, length), mirrored.part(MAX_SIZE - start - length, length));
            let (tally, is_turned) = (forwards.min(backwards), backwards < forwards);
            segments[found] = Segment { tally, start: start as u8, length: length as u8, is_turned };
            (left, found) = (left & !bits::first(start + length), found + 1);
        }
        segments[..found].sort_unstable_by_key(|segment| segment.tally);

        let mut standard = Self { tally: Tally::default(), sources: [0; _], images: [0; _] };
        let mut column = 0;
        for &Segment { tally, start, length, is_turned } in &segments[..found] {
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

/// At most how many tallies of `size` columns share the standard form of `tally`.
pub fn arrangements(tally: Tally, size: usize) -> f64 {
    let places = tally.places();
    let segments = (places & !(places << 1)).count_ones() as usize;
    let gaps = size - places.count_ones() as usize + 1;
    (0..segments).map(|placed| 2.0 * (gaps - placed) as f64).product()
}
