//! The yardstick: the recursive bitmask counter with mirror symmetry, on one thread.

use std::ops::AddAssign;

use queens::{Rule, Stop};

/// So many rows are searched in a tenth of a second at most, so they need not look at the stop token.
const UNWATCHED_ROWS: u32 = 11;

/// Neither number can wrap: a solution costs a node, and 2^63 nodes take centuries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub solutions: u64,
    /// The queens placed.
    pub nodes: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.solutions += more.solutions;
        self.nodes += more.nodes;
    }
}

/// Counts the empty board of a size from 1 to 32. `None` if it was stopped.
pub type Textbook = fn(usize, &Stop) -> Option<Totals>;

/// `None` for a rule that the textbook does not know.
pub fn for_rule(rule: Rule) -> Option<Textbook> {
    match rule {
        Rule::Linkedin => Some(count::<Corners>),
        Rule::Classic => Some(count::<Slants>),
        Rule::Toroidal => Some(count::<WrappingSlants>),
        Rule::Super => Some(count::<SlantsAndLeaps>),
        _ => None,
    }
}

/// What the queens so far attack in the rows below them, apart from their columns.
trait Threats: Copy {
    fn none(size: usize) -> Self;
    /// The attacked cells of the next row.
    fn cells(self) -> u32;
    /// One row on, with `queen` placed.
    fn after(self, queen: u32) -> Self;
}

/// Only the last queen reaches the next row.
#[derive(Clone, Copy)]
struct Corners(u32);

impl Threats for Corners {
    fn none(_: usize) -> Self {
        Self(0)
    }

    fn cells(self) -> u32 {
        self.0
    }

    fn after(self, queen: u32) -> Self {
        Self(queen << 1 | queen >> 1)
    }
}

#[derive(Clone, Copy)]
struct Slants {
    left: u32,
    right: u32,
}

impl Threats for Slants {
    fn none(_: usize) -> Self {
        Self { left: 0, right: 0 }
    }

    fn cells(self) -> u32 {
        self.left | self.right
    }

    fn after(self, queen: u32) -> Self {
        Self { left: (self.left | queen) << 1, right: (self.right | queen) >> 1 }
    }
}

#[derive(Clone, Copy)]
struct WrappingSlants {
    slants: Slants,
    last_column: u32,
}

impl Threats for WrappingSlants {
    fn none(size: usize) -> Self {
        Self { slants: Slants::none(size), last_column: size as u32 - 1 }
    }

    fn cells(self) -> u32 {
        self.slants.cells()
    }

    fn after(self, queen: u32) -> Self {
        let (Slants { left, right }, mut slants) = (self.slants, self.slants.after(queen));
        slants.left |= (left | queen) >> self.last_column & 1;
        slants.right |= ((right | queen) & 1) << self.last_column;
        Self { slants, ..self }
    }
}

/// A knight reaches two columns aside in the next row, and one in the row after.
#[derive(Clone, Copy)]
struct SlantsAndLeaps {
    slants: Slants,
    leaps: u32,
    last_queen: u32,
}

impl Threats for SlantsAndLeaps {
    fn none(size: usize) -> Self {
        Self { slants: Slants::none(size), leaps: 0, last_queen: 0 }
    }

    fn cells(self) -> u32 {
        self.slants.cells() | self.leaps
    }

    fn after(self, queen: u32) -> Self {
        let leaps = queen << 2 | queen >> 2 | self.last_queen << 1 | self.last_queen >> 1;
        Self { slants: self.slants.after(queen), leaps, last_queen: queen }
    }
}

fn count<T: Threats>(size: usize, stop: &Stop) -> Option<Totals> {
    let (all, mut total) = (u32::MAX >> (32 - size), Totals::default());
    for column in 0..size.div_ceil(2) {
        let queen = 1 << column;
        let mut found = watched(all ^ queen, T::none(size).after(queen), stop)?;
        found.solutions *= if 2 * column + 1 == size { 1 } else { 2 };
        total += found;
    }
    Some(total)
}

/// `free` holds the unused columns.
fn watched(free: u32, threats: impl Threats, stop: &Stop) -> Option<Totals> {
    if free.count_ones() <= UNWATCHED_ROWS {
        return Some(finish(free, threats));
    }
    let mut found = Totals { solutions: 0, nodes: 1 };
    for queen in each_bit(free & !threats.cells()) {
        if stop.is_requested() {
            return None;
        }
        found += watched(free ^ queen, threats.after(queen), stop)?;
    }
    Some(found)
}

/// Two rows to a call: C compilers unroll the textbook's recursion by themselves, and this one does not.
fn finish<T: Threats>(free: u32, threats: T) -> Totals {
    fill_row(free, threats, |free, threats| fill_row(free, threats, finish::<T>))
}

#[inline(always)]
fn fill_row<T: Threats>(free: u32, threats: T, below: impl Fn(u32, T) -> Totals) -> Totals {
    let mut found = Totals { solutions: u64::from(free == 0), nodes: 1 };
    for queen in each_bit(free & !threats.cells()) {
        found += below(free ^ queen, threats.after(queen));
    }
    found
}

fn each_bit(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask & mask.wrapping_neg())?;
        mask &= mask - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_published_counts() {
        let counts = |rule, last| -> Vec<u64> {
            (1..=last).map(|size| for_rule(rule).unwrap()(size, &Stop::new()).unwrap().solutions).collect()
        };
        assert_eq!(counts(Rule::Classic, 13), [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]);
        assert_eq!(counts(Rule::Linkedin, 10), [1, 0, 0, 2, 14, 90, 646, 5242, 47622, 479306]);
        assert_eq!(counts(Rule::Toroidal, 13), [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524]);
        assert_eq!(counts(Rule::Super, 13), [1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876]);
    }

    #[test]
    fn its_nodes_are_half_of_the_full_tree() {
        // Knuth's 2057 nodes for eight queens, less the root.
        assert_eq!(count::<Slants>(8, &Stop::new()).unwrap().nodes, 2056 / 2);
    }

    #[test]
    fn it_stops_on_the_largest_board() {
        for rule in [Rule::Classic, Rule::Linkedin, Rule::Toroidal, Rule::Super] {
            assert_eq!(
                for_rule(rule).unwrap()(32, &Stop::new().or_after(std::time::Duration::from_millis(5))),
                None
            );
        }
    }
}
