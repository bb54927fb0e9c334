//! What a search fills next.

use std::str::FromStr;

use crate::board::Family;
use crate::error::Error;
use crate::logic::BoardMasks;

/// What a search fills next. Kings have no groups to fill, and always go in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The most constrained row, column or region. The others can be far slower.
    #[default]
    Tightest,
    /// Region by region, or row by row on a board without regions.
    Region,
    /// Row by row, which gives the solutions sorted.
    Row,
}

impl Order {
    /// The family that is filled from first to last, if the order is fixed.
    pub(super) fn family(self, masks: &BoardMasks) -> Option<Family> {
        match self {
            Self::Tightest => None,
            Self::Region if masks.families.contains(&Family::Region) => Some(Family::Region),
            Self::Region | Self::Row => Some(Family::Row),
        }
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "tightest" => Ok(Self::Tightest),
            "region" => Ok(Self::Region),
            "row" => Ok(Self::Row),
            _ => Err(Error::input("the orders are tightest, region and row")),
        }
    }
}
