//! Counts an empty board: for each tally that its upper rows can have, joins them with the lower rows.
//!
//! The tallies are many, but they are only passed through. What is kept is the far fewer [`Halves`].

use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::quality::FixedState;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::halves::{Halves, pair_range};
use super::tally::{Beginning, Census, Tally};
use super::{Allowance, segments};
use crate::error::Work;
use crate::number::Count;

/// A thread joins this many tallies between two looks at the clock.
const BATCH: f64 = 4096.0;
const SAMPLES: usize = 1000;

/// The board is cut after `rows` rows. Any cut gives the same count, and the middle one is the quickest.
pub fn count(size: usize, stars: usize, rows: usize, allowance: &Allowance) -> Work<Count> {
    let range = pair_range(size, stars, rows);
    let allows = |column, before, own| column == 0 || range.contains(&(before + own));
    let census = Census::new(size, stars, stars * rows, allows);
    if census.total() == 0.0 {
        return Ok(Count::default());
    }
    let full = Tally::full(size, stars);
    let mut rng = fastrand::Rng::with_seed(1);
    let share_of_a_half = |_| 1.0 / segments::arrangements(full - census.sample(&mut rng), size);
    let expected = census.total() * (0..SAMPLES).map(share_of_a_half).sum::<f64>() / SAMPLES as f64;
    let halves = Halves::new(size, stars, expected, allowance);
    let join = Join { size, rows, full, census, halves, allowance, done: Mutex::default() };
    join.spread(join.census.root()).map(Count)
}

struct Join<'a, Allows> {
    size: usize,
    rows: usize,
    full: Tally,
    census: Census<Allows>,
    halves: Halves<'a>,
    allowance: &'a Allowance<'a>,
    /// The tallies passed so far.
    done: Mutex<f64>,
}

impl<Allows: Fn(usize, usize, usize) -> bool + Sync> Join<'_, Allows> {
    /// The solutions whose tally has this beginning, shared out among the threads.
    fn spread(&self, beginning: Beginning) -> Work<BigUint> {
        let tallies = self.census.completions(beginning);
        if tallies > BATCH {
            let parts: Vec<Beginning> = self.census.longer(beginning).collect();
            let sums = parts.into_par_iter().map(|part| self.spread(part));
            return sums.try_reduce(BigUint::default, |one, other| Ok(one + other));
        }
        self.allowance.stop.check()?;
        let mut sum = BigUint::default();
        self.add(beginning, &mut sum)?;
        let mut done = self.done.lock().expect("no thread panics");
        *done += tallies;
        (self.allowance.progress)(*done / self.census.total(), self.halves.expected_bytes());
        Ok(sum)
    }

    fn add(&self, beginning: Beginning, sum: &mut BigUint) -> Work<()> {
        if beginning.length < self.size {
            return self.census.longer(beginning).try_for_each(|longer| self.add(longer, sum));
        }
        let (above, below) = (beginning.tally, self.full - beginning.tally);
        let weight = self.weight(above, below);
        if weight != 0 {
            let solutions = self.halves.join(above, below, self.rows)?;
            (0..weight).for_each(|_| *sum += solutions);
        }
        Ok(())
    }

    /// One of a tally's images in the mirrors stands for them all. A hash chooses it, which spreads the work evenly.
    fn weight(&self, above: Tally, below: Tally) -> usize {
        let upside_down = if 2 * self.rows == self.size { below } else { above };
        let images = [above, above.mirrored(self.size), upside_down, upside_down.mirrored(self.size)];
        let rank = |tally: Tally| (FixedState::default().hash_one(tally), tally);
        if images.iter().any(|&image| rank(image) < rank(above)) {
            return 0;
        }
        images.len() / images.iter().filter(|&&image| image == above).count()
    }
}
