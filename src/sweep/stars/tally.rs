//! A number of stars for each column or region, and how many such tallies there are.

use std::ops::{Add, Sub};

use crate::bits;
use crate::board::MAX_SIZE;

/// Up to 32 numbers below 16, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tally(pub u128);

impl Tally {
    /// `stars` at `place`, and none elsewhere.
    #[inline]
    pub fn only(place: usize, stars: usize) -> Self {
        Self((stars as u128) << (4 * place))
    }

    /// One star at each of `places`.
    #[inline]
    pub fn of(places: impl Iterator<Item = usize>) -> Self {
        places.fold(Self::default(), |tally, place| tally + Self::only(place, 1))
    }

    /// `stars` at each of the first `size` places.
    pub fn full(size: usize, stars: usize) -> Self {
        Self(Self::of(0..size).0 * stars as u128)
    }

    #[inline]
    pub fn at(self, place: usize) -> usize {
        (self.0 >> (4 * place)) as usize & 0xf
    }

    /// The `length` places from `start`, moved to the front.
    #[inline]
    pub fn part(self, start: usize, length: usize) -> Self {
        Self(self.0 >> (4 * start) & u128::MAX >> (4 * (MAX_SIZE - length)))
    }

    #[inline]
    pub fn moved_to(self, start: usize) -> Self {
        Self(self.0 << (4 * start))
    }

    /// The first `size` places in reverse.
    #[inline]
    pub fn mirrored(self, size: usize) -> Self {
        const LOW_HALVES: u128 = u128::MAX / 0xff * 0x0f;
        let bytes = self.0.swap_bytes();
        Self(((bytes & LOW_HALVES) << 4 | bytes >> 4 & LOW_HALVES) >> (4 * (MAX_SIZE - size)))
    }

    /// The places that are not 0.
    #[inline]
    pub fn places(self) -> u32 {
        let eight_places = |word: u32| {
            let flags = (word | word >> 1 | word >> 2 | word >> 3) & 0x1111_1111;
            let pairs = (flags | flags >> 3) & 0x0303_0303;
            let fours = (pairs | pairs >> 6) & 0x000f_000f;
            (fours | fours >> 12) & bits::first(8)
        };
        (0..4).fold(0, |places, word| places | eight_places((self.0 >> (32 * word)) as u32) << (8 * word))
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// A tally whose first places are settled.
#[derive(Clone, Copy)]
pub struct Beginning {
    pub tally: Tally,
    pub length: usize,
    last: usize,
    missing: usize,
}

/// Counts the tallies that have a given sum, each with a weight. A weight of 0 rules a tally out.
pub struct Census<Weight> {
    size: usize,
    stars: usize,
    sum: usize,
    weight: Weight,
    /// The completions of each [`Beginning`].
    completions: Vec<f64>,
}

impl<Weight: Fn(usize, usize, usize) -> f64> Census<Weight> {
    /// A tally's weight is the product of its places'. `weight` gets a place, the number at the place before it,
    /// and its own, which is at most `stars`.
    pub fn new(size: usize, stars: usize, sum: usize, weight: Weight) -> Self {
        let completions = vec![0.0; (size + 1) * (stars + 1) * (sum + 1)];
        let mut census = Self { size, stars, sum, weight, completions };
        for (length, last) in (0..=size).rev().flat_map(|length| (0..=stars).map(move |last| (length, last)))
        {
            for missing in 0..=sum {
                let beginning = Beginning { tally: Tally::default(), length, last, missing };
                let longer: f64 = census.longer(beginning).map(|next| census.through(beginning, next)).sum();
                let index = census.index(beginning);
                census.completions[index] = if length == size && missing == 0 { 1.0 } else { longer };
            }
        }
        census
    }

    pub fn root(&self) -> Beginning {
        Beginning { tally: Tally::default(), length: 0, last: 0, missing: self.sum }
    }

    pub fn total(&self) -> f64 {
        self.completions(self.root())
    }

    #[inline]
    pub fn completions(&self, beginning: Beginning) -> f64 {
        self.completions[self.index(beginning)]
    }

    /// The ways to settle one more place that can still be completed.
    #[inline]
    pub fn longer(&self, from: Beginning) -> impl Iterator<Item = Beginning> {
        let choices = if from.length < self.size { self.stars.min(from.missing) + 1 } else { 0 };
        (0..choices)
            .filter(move |&stars| (self.weight)(from.length, from.last, stars) > 0.0)
            .map(move |stars| Beginning {
                tally: from.tally + Tally::only(from.length, stars),
                length: from.length + 1,
                last: stars,
                missing: from.missing - stars,
            })
            .filter(|&next| self.completions(next) > 0.0)
    }

    /// A tally at random, by its weight. There must be one.
    pub fn sample(&self, rng: &mut fastrand::Rng) -> Tally {
        let mut beginning = self.root();
        while beginning.length < self.size {
            let (from, mut rank) = (beginning, rng.f64() * self.completions(beginning));
            for next in self.longer(from) {
                (beginning, rank) = (next, rank - self.through(from, next));
                if rank < 0.0 {
                    break;
                }
            }
        }
        beginning.tally
    }

    /// The completions of `from` that go through `next`.
    fn through(&self, from: Beginning, next: Beginning) -> f64 {
        (self.weight)(from.length, from.last, next.last) * self.completions(next)
    }

    #[inline]
    fn index(&self, Beginning { length, last, missing, .. }: Beginning) -> usize {
        (length * (self.stars + 1) + last) * (self.sum + 1) + missing
    }
}
