//! Counts any board by two sweeps, from the top and from the bottom, that meet in a row.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::strips::{Course, Needs, Strip};
use super::{Allowance, patterns, too_many_ways};
use crate::bits;
use crate::board::{Board, MAX_SIZE};
use crate::error::{Error, Result, Work};

/// The endings between two looks at the memory.
const STRIDE: usize = 1 << 10;
/// A sweep whose forecast is this many times the cap is refused before it gets there. Small ones say too little.
const SURE_EXCESS: f64 = 16.0;
const TELLING_BYTES: f64 = 32e6;

/// The placements that end in one pattern.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(8))]
struct Ending {
    ways: u128,
    pattern: u32,
    /// Which of the front's tallies they have.
    tally: u32,
}

/// The placements in the rows that a sweep has passed. All their ways together fit in 128 bits.
#[derive(Default)]
struct Front {
    rows: usize,
    tallies: IndexSet<Needs, FixedState>,
    /// The endings of each tally lie together, from its start to the next one's.
    starts: Vec<u32>,
    endings: Vec<Ending>,
}

impl Front {
    fn edge(needs: Needs) -> Self {
        let endings = vec![Ending { ways: 1, pattern: 0, tally: 0 }];
        Self { rows: 0, tallies: [needs].into_iter().collect(), starts: vec![0, 1], endings }
    }

    fn bytes(&self) -> f64 {
        // A tally has a hash, a slot in the table and a start beside it.
        (self.tallies.capacity() * (size_of::<Needs>() + 32) + size_of_val(&self.endings[..])) as f64
    }

    /// The placements of one tally that `pattern` may follow.
    #[inline]
    fn ways_before(&self, tally: usize, pattern: u32) -> u128 {
        let closed = patterns::shadow(pattern);
        let endings = &self.endings[self.starts[tally] as usize..self.starts[tally + 1] as usize];
        endings
            .iter()
            .map(|ending| ending.ways & u128::from(ending.pattern & closed == 0).wrapping_neg())
            .sum()
    }

    /// Brings the endings of each tally together.
    fn sort(&mut self) -> Result<()> {
        let total = self.endings.iter().try_fold(0u128, |total, ending| total.checked_add(ending.ways));
        total.ok_or_else(|| too_many_ways(u128::BITS))?;
        self.starts = vec![0; self.tallies.len() + 1];
        self.endings.iter().for_each(|ending| self.starts[ending.tally as usize] += 1);
        (1..self.starts.len()).for_each(|tally| self.starts[tally] += self.starts[tally - 1]);
        let mut sorted = Vec::new();
        sorted.try_reserve_exact(self.endings.len()).map_err(|_| self.out_of_memory())?;
        sorted.resize(self.endings.len(), Ending::default());
        for &ending in &self.endings {
            let start = &mut self.starts[ending.tally as usize];
            *start -= 1;
            sorted[*start as usize] = ending;
        }
        self.endings = sorted;
        Ok(())
    }

    /// Fails instead of aborting when the system has no more memory, or the endings outgrow their numbers.
    fn push(&mut self, needs: Needs, pattern: u32, ways: u128) -> Result<()> {
        let has_room = self.endings.len() < u32::MAX as usize
            && self.endings.try_reserve(1).is_ok()
            && self.tallies.try_reserve(1).is_ok();
        if !has_room {
            return Err(self.out_of_memory());
        }
        let tally = self.tallies.insert_full(needs).0 as u32;
        self.endings.push(Ending { ways, pattern, tally });
        Ok(())
    }

    fn out_of_memory(&self) -> Error {
        Error::memory("the sweep", 2.0 * self.bytes(), self.bytes() as u64)
    }
}

#[derive(Clone, Copy)]
enum Side {
    Top,
    Bottom,
}

struct Sweeper<'a> {
    course: &'a Course,
    allowance: &'a Allowance<'a>,
    /// Whether every front of one side is kept.
    keeps_fronts: bool,
    /// The work done and the work in all, in the course's bounds on the tallies.
    done: f64,
    work: f64,
}

pub fn count(board: &Board, allowance: &Allowance) -> Work<u128> {
    let course = &Course::cheapest(board);
    let mut sweeper = Sweeper::new(course, allowance, false);
    let (mut top, mut bottom) = (Front::edge(course.needs), Front::edge(course.needs));
    while top.rows + bottom.rows + 1 < board.size() {
        if top.endings.len() <= bottom.endings.len() {
            top = sweeper.advance(&top, Side::Top, bottom.bytes())?;
        } else {
            bottom = sweeper.advance(&bottom, Side::Bottom, top.bytes())?;
        }
    }
    Ok(sweeper.meet(&top, &bottom)?.0)
}

pub fn per_cell(board: &Board, allowance: &Allowance) -> Work<Vec<u128>> {
    let (course, size) = (&Course::cheapest(board), board.size());
    let mut sweeper = Sweeper::new(course, allowance, true);
    let held = |fronts: &[Front]| fronts.iter().map(Front::bytes).sum();
    let mut bottoms = vec![Front::edge(course.needs)];
    for rows in 0..size - 1 {
        bottoms.push(sweeper.advance(&bottoms[rows], Side::Bottom, held(&bottoms[..rows]))?);
    }
    let (mut top, mut cells) = (Front::edge(course.needs), vec![0; size * size]);
    while let Some(bottom) = bottoms.pop() {
        let (total, columns) = sweeper.meet(&top, &bottom)?;
        for (column, &solutions) in columns[..size].iter().enumerate() {
            let cell = course.cell(top.rows, column);
            cells[cell.row * size + cell.column] =
                if board.given().contains(&cell) { total } else { solutions };
        }
        drop(bottom);
        if !bottoms.is_empty() {
            top = sweeper.advance(&top, Side::Top, held(&bottoms))?;
        }
    }
    Ok(cells)
}

impl<'a> Sweeper<'a> {
    fn new(course: &'a Course, allowance: &'a Allowance, keeps_fronts: bool) -> Self {
        let passes = if keeps_fronts { 3.0 } else { 1.0 };
        let work = passes * course.tallies.iter().sum::<f64>().max(1.0);
        Self { course, allowance, keeps_fronts, done: 0.0, work }
    }

    /// The front one row further. `held` is the memory that other fronts take.
    fn advance(&mut self, front: &Front, side: Side, held: f64) -> Work<Front> {
        let (mut next, allowance) = (Front { rows: front.rows + 1, ..Front::default() }, self.allowance);
        let expected = if front.bytes() > TELLING_BYTES { self.forecast(front, side).1 } else { 0.0 };
        allowance.allow(expected / SURE_EXCESS, expected)?;
        self.each_step(front, side, |tally, pattern, needs| {
            let ways = front.ways_before(tally, pattern);
            if ways != 0 {
                if next.endings.len() % STRIDE == 0 {
                    let least = held + front.bytes() + next.bytes() + size_of_val(&next.endings[..]) as f64;
                    allowance.allow(least, expected)?;
                }
                next.push(needs, pattern, ways)?;
            }
            Ok(())
        })?;
        next.sort()?;
        Ok(next)
    }

    /// The solutions, and those through each column of the one row that lies between the fronts.
    fn meet(&mut self, top: &Front, bottom: &Front) -> Work<(u128, [u128; MAX_SIZE])> {
        let (mut total, mut columns, all) = (0u128, [0; MAX_SIZE], self.course.needs);
        self.each_step(top, Side::Top, |tally, pattern, needs| {
            if let Some(below) = bottom.tallies.get_index_of(&all.less(needs)) {
                let ways = top.ways_before(tally, pattern).checked_mul(bottom.ways_before(below, pattern));
                let ways = ways.filter(|&ways| ways <= u128::MAX - total);
                let ways = ways.ok_or_else(|| too_many_ways(u128::BITS))?;
                total += ways;
                bits::members(pattern).for_each(|column| columns[column] += ways);
            }
            Ok(())
        })?;
        Ok((total, columns))
    }

    /// Visits each tally of `front` with each pattern of the next row, and what is needed after that.
    fn each_step(
        &mut self,
        front: &Front,
        side: Side,
        mut visit: impl FnMut(usize, u32, Needs) -> Result<()>,
    ) -> Work<()> {
        let strip: &Strip = &self.course.strips[side as usize][front.rows];
        let (bound, forecast) = self.forecast(front, side);
        // The more stars a row takes, the more patterns each tally has to try before the next look at the clock.
        let stride = ((4 * STRIDE) >> (2 * strip.stars())).max(1);
        for (tally, &needs) in front.tallies.iter().enumerate() {
            if tally % stride == 0 {
                self.allowance.stop.check()?;
                let done = self.done + bound * tally as f64 / front.tallies.len() as f64;
                (self.allowance.progress)(done / self.work, forecast);
            }
            let mut outcome = Ok(());
            strip.each_pattern(needs, &mut |pattern, left| {
                if outcome.is_ok() {
                    outcome = visit(tally, pattern, left);
                }
            });
            outcome?;
        }
        self.done += bound;
        Ok(())
    }

    /// The bound on the tallies of `front`, and the sweep's memory if its fronts grow as their bounds do.
    fn forecast(&self, front: &Front, side: Side) -> (f64, f64) {
        let bounds = &self.course.tallies;
        let bound = match side {
            Side::Top => bounds[front.rows],
            Side::Bottom => bounds[bounds.len() - 1 - front.rows],
        };
        // Two fronts are held while a third is made and sorted.
        let widest = 3.0 * bounds.iter().copied().fold(0.0, f64::max);
        let held = if self.keeps_fronts { widest.max(bounds.iter().sum()) } else { widest };
        (bound, front.bytes() * held / bound.max(1.0))
    }
}
