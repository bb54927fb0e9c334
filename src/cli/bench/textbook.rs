//! The yardstick: the recursive bitmask counter with mirror symmetry, on one thread.

use std::ops::AddAssign;

use queens::{Rule, Stop};

/// So many rows are searched in a tenth of a second at most, so they need not look at the stop token.
const UNWATCHED_ROWS: u32 = 11;

/// Neither number can wrap: a solution costs a node, and 2^63 nodes take centuries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    pub solutions: u64,
    /// The queens placed.
    pub nodes: u64,
}

impl AddAssign for Found {
    fn add_assign(&mut self, more: Self) {
        self.solutions += more.solutions;
        self.nodes += more.nodes;
    }
}

/// Counts the empty board of `size`, from 1 to 32. `None` if it was stopped.
pub fn count(size: usize, rule: Rule, stop: &Stop) -> Option<Found> {
    let search = if rule == Rule::Classic { watched::<true> } else { watched::<false> };
    let (all, mut total) = (u32::MAX >> (32 - size), Found::default());
    for column in 0..size.div_ceil(2) {
        let queen = 1 << column;
        let mut found = search(all ^ queen, queen << 1, queen >> 1, stop)?;
        found.solutions *= if 2 * column + 1 == size { 1 } else { 2 };
        total += found;
    }
    Some(total)
}

/// `free` holds the unused columns; `left` and `right` hold the cells of this row that are attacked on a slant.
fn watched<const CLASSIC: bool>(free: u32, left: u32, right: u32, stop: &Stop) -> Option<Found> {
    if free.count_ones() <= UNWATCHED_ROWS {
        return Some(finish::<CLASSIC>(free, left, right));
    }
    let mut found = Found { solutions: 0, nodes: 1 };
    for queen in each_bit(free & !(left | right)) {
        if stop.is_requested() {
            return None;
        }
        let (left, right) = slants::<CLASSIC>(left, right, queen);
        found += watched::<CLASSIC>(free ^ queen, left, right, stop)?;
    }
    Some(found)
}

/// Two rows to a call: C compilers unroll the textbook's recursion by themselves, and this one does not.
fn finish<const CLASSIC: bool>(free: u32, left: u32, right: u32) -> Found {
    fill_row::<CLASSIC>(free, left, right, |free, left, right| {
        fill_row::<CLASSIC>(free, left, right, finish::<CLASSIC>)
    })
}

#[inline(always)]
fn fill_row<const CLASSIC: bool>(
    free: u32,
    left: u32,
    right: u32,
    below: impl Fn(u32, u32, u32) -> Found,
) -> Found {
    let mut found = Found { solutions: u64::from(free == 0), nodes: 1 };
    for queen in each_bit(free & !(left | right)) {
        let (left, right) = slants::<CLASSIC>(left, right, queen);
        found += below(free ^ queen, left, right);
    }
    found
}

/// The attacks on the next row. Under the LinkedIn rule, only the last queen reaches it.
fn slants<const CLASSIC: bool>(left: u32, right: u32, queen: u32) -> (u32, u32) {
    if CLASSIC { ((left | queen) << 1, (right | queen) >> 1) } else { (queen << 1, queen >> 1) }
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
            (1..=last).map(|size| count(size, rule, &Stop::new()).unwrap().solutions).collect()
        };
        assert_eq!(counts(Rule::Classic, 13), [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]);
        assert_eq!(counts(Rule::Linkedin, 10), [1, 0, 0, 2, 14, 90, 646, 5242, 47622, 479306]);
    }

    #[test]
    fn its_nodes_are_half_of_the_full_tree() {
        // Knuth's 2057 nodes for eight queens, less the root.
        assert_eq!(count(8, Rule::Classic, &Stop::new()).unwrap().nodes, 2056 / 2);
    }

    #[test]
    fn it_stops_on_the_largest_board() {
        for rule in [Rule::Classic, Rule::Linkedin] {
            assert_eq!(count(32, rule, &Stop::new().or_after(std::time::Duration::from_millis(5))), None);
        }
    }
}
