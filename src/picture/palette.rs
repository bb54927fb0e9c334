//! The pictures' colours.

use std::fmt;

use crate::board::{Board, MAX_SIZE};

pub const INK: Colour = Colour::hex(0x1b1e26);
pub const MUTED: Colour = Colour::hex(0x5d6470);
pub const PALE: Colour = Colour::hex(0xeef0f3);
pub const WHITE: Colour = Colour::hex(0xffffff);
pub const RED: Colour = Colour::hex(0xd01c2c);

/// Found by a search that keeps the closest pair apart in Oklab, under normal sight and under
/// simulated protanopia, deuteranopia and tritanopia. Earlier colours lie further apart, for the sake
/// of small boards. All are light enough to carry dark text, and none is the red of a conflict.
const REGIONS: [u32; MAX_SIZE] = [
    0xffb64e, 0x91b5ff, 0x8ff0ac, 0xa67cd6, 0xffee73, 0xd87342, 0xc1fdf0, 0x36a5a2, 0xcfa1ce, 0xcc9d0e,
    0xff8d75, 0x72d8fe, 0xedc0d1, 0xadb7a2, 0xc4ce85, 0xc0747f, 0x669610, 0x19f5fc, 0x51a6ff, 0x8eb25c,
    0xa57357, 0x009774, 0xdfffb8, 0x6575dd, 0x7b89f5, 0x79b0b0, 0x8ed5ae, 0x18c2de, 0xa35ec1, 0x01c182,
    0x9196c5, 0xbe549b,
];

/// The red, green and blue of a region, by its index. The first 32 are distinct, also to colour-blind
/// readers; later ones repeat them.
pub fn region_colour(region: usize) -> [u8; 3] {
    Colour::region(region).0
}

/// The red, green and blue in which each region of `board` is drawn: its [own](Board::colour), or else one
/// of those of [`region_colour`].
pub fn region_colours(board: &Board) -> Vec<[u8; 3]> {
    Colour::of_regions(board).into_iter().map(|colour| colour.0).collect()
}

/// Prints as SVG writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

impl Colour {
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn region(region: usize) -> Self {
        Self::hex(REGIONS[region % REGIONS.len()])
    }

    pub fn of_regions(board: &Board) -> Vec<Self> {
        let own: Vec<Option<Self>> =
            (0..board.labels().len()).map(|region| board.colour(region).map(Self)).collect();
        let mut spare = REGIONS.map(Self::hex).to_vec();
        spare.sort_by_key(|&colour| own.iter().flatten().any(|&taken| taken.resembles(colour)));
        let mut colours = Vec::new();
        for own in own {
            // Two labels may mean one colour, as `grey` and `gray` do.
            colours.push(own.filter(|own| !colours.contains(own)).unwrap_or_else(|| spare.remove(0)));
        }
        colours
    }

    fn resembles(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own.abs_diff(other) < 48)
    }

    /// The colour that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// Dark or white, whichever reads better on this colour.
    pub fn legible_ink(self) -> Self {
        let [red, green, blue] = self.0.map(|level| (f64::from(level) / 255.0).powf(2.2));
        if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 { INK } else { WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
