//! Named bit tricks on sets of up to 32 rows, columns or regions.

/// The set of the first `count` members, for `count` up to 32.
#[inline]
pub fn first(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The lowest member alone, or nothing.
#[inline]
pub fn lowest(set: u32) -> u32 {
    set & set.wrapping_neg()
}

/// The members of a set, rising.
#[inline]
pub fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// The set as seen in a mirror that is `width` members wide.
#[inline]
pub fn reversed(set: u32, width: usize) -> u32 {
    (u64::from(set.reverse_bits()) >> (32 - width)) as u32
}

/// The set moved up by `steps`, at most `width`, on a ring of `width` members.
#[inline]
pub fn rotated(set: u32, steps: usize, width: usize) -> u32 {
    let moved = u64::from(set) << steps;
    (moved | moved >> width) as u32 & first(width)
}
