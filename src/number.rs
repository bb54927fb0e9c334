//! Exact counts.

use std::fmt;

use num_bigint::BigUint;

/// An exact number of solutions, of any size. It prints as plain digits.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The count as a machine integer, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// The nearest floating-point number, for scales and ratios.
    pub fn to_f64(&self) -> f64 {
        self.0.iter_u32_digits().rev().fold(0.0, |high, digit| high * 2f64.powi(32) + f64::from(digit))
    }
}

impl From<u128> for Count {
    fn from(count: u128) -> Self {
        Self(count.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// An amount of memory, which prints as people say it.
pub(crate) struct Bytes(pub f64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 6] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
        let power = ((self.0.max(1.0).log2() / 10.0) as usize).min(UNITS.len() - 1);
        write!(formatter, "{:.*} {}", power.min(1), self.0 / 1024f64.powi(power as i32), UNITS[power])
    }
}
