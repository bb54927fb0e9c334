//! The ways to put stars into one row. A *pattern* is the set of their columns.

use crate::bits;

/// The columns that a pattern closes in the rows next to it.
#[inline]
pub fn shadow(pattern: u32) -> u32 {
    pattern | pattern << 1 | pattern >> 1
}

/// Visits each pattern of `stars` in the `open` columns. For each column c in `due` it has a star in c or c + 1.
#[inline]
pub fn each(open: u32, due: u32, stars: usize, visit: &mut impl FnMut(u32)) {
    extend(0, open, due, stars, visit);
}

fn extend(pattern: u32, mut open: u32, due: u32, stars: usize, visit: &mut impl FnMut(u32)) {
    if stars == 0 {
        if due == 0 {
            visit(pattern);
        }
        return;
    }
    // Stars are placed from the left, so none may pass the first pair that is due.
    let in_time = (bits::lowest(due) << 2).wrapping_sub(1);
    while open & in_time != 0 {
        let star = bits::lowest(open);
        open ^= star;
        extend(pattern | star, open & !(star << 1), due & !(star | star >> 1), stars - 1, visit);
    }
}
