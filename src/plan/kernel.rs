//! The ways to count a unit.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// The code that counts a unit. Where a plan has two, both give each unit the same subtotal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// Visits the placements one at a time. It serves every method that searches.
    Walk,
    /// Counts dozens of placements with one instruction. It serves [`Method::Split`](crate::Method::Split).
    Bulk,
}

impl Kernel {
    /// One word: `walk` or `bulk`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Bulk => "bulk",
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Walk, Self::Bulk]
            .into_iter()
            .find(|kernel| kernel.name() == text)
            .ok_or_else(|| Error::input("the kernels are walk and bulk"))
    }
}
