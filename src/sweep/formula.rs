//! The LinkedIn rule on an empty board, by the recurrence for Hertzsprung's problem (OEIS A002464):
//! a(n) = (n+1)·a(n−1) − (n−2)·a(n−2) − (n−5)·a(n−3) + (n−3)·a(n−4).

/// Every term is below 33 · 32!, which fits.
pub fn count(size: usize) -> u128 {
    let mut terms: Vec<i128> = vec![1, 1, 0, 0];
    for n in 4..=size {
        let (back, n) = (|steps: usize| terms[n - steps], n as i128);
        terms.push((n + 1) * back(1) - (n - 2) * back(2) - (n - 5) * back(3) + (n - 3) * back(4));
    }
    terms[size].unsigned_abs()
}
