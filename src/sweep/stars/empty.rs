//! Counts an empty board: for each tally that its upper rows can have, joins them with the lower rows.
//!
//! The tallies are many, but they are only passed through. What is kept is the far fewer [`Halves`].

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::halves::{Halves, Workload, pair_range};
use super::tally::{Beginning, Census, Tally};
use super::{Allowance, segments};
use crate::error::Work;
use crate::number::Count;

/// A thread joins this many tallies between two looks at the clock.
const BATCH: f64 = 4096.0;
/// A shorter half is made only on the way to a longest one, so a row has about this many for each of those at most.
const MOST_REACHED: f64 = 8.0;

/// The board is cut after `rows` rows. Any cut gives the same count, and the middle one is the quickest.
pub fn count(size: usize, stars: usize, rows: usize, allowance: &Allowance) -> Work<Count> {
    let census = Census::new(size, stars, stars * rows, possible(size, stars, rows));
    if census.total() == 0.0 {
        return Ok(Count::default());
    }
    let halves = expected_halves(size, stars, rows.max(size - rows));
    let joins = census.total() / if 2 * rows == size { 4.0 } else { 2.0 };
    let halves = Halves::new(size, stars, Workload { halves, joins }, allowance);
    let join = Join { size, rows, full: Tally::full(size, stars), census, halves, allowance };
    join.spread(join.census.root()).map(Count)
}

/// The weights of a census of the tallies that the first `rows` rows of a solution can have.
fn possible(size: usize, stars: usize, rows: usize) -> impl Fn(usize, usize, usize) -> f64 {
    let range = pair_range(size, stars, rows);
    move |column, before, own| f64::from(column == 0 || range.contains(&(before + own)))
}

/// About how many halves of up to `rows` rows a count makes.
fn expected_halves(size: usize, stars: usize, rows: usize) -> f64 {
    let forms = |rows| segments::standard_forms(size, stars, stars * rows, possible(size, stars, rows));
    let longest = forms(rows);
    longest + (1..rows).map(|rows| forms(rows).min(MOST_REACHED * longest)).sum::<f64>()
}

struct Join<'a, Weight> {
    size: usize,
    rows: usize,
    full: Tally,
    census: Census<Weight>,
    halves: Halves<'a>,
    allowance: &'a Allowance<'a>,
}

impl<Weight: Fn(usize, usize, usize) -> f64 + Sync> Join<'_, Weight> {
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
        self.halves.tell(tallies / self.census.total());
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
