//! The languages that a board can be written in.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// An outside tool's language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// DIMACS clauses, for SAT solvers and model counters.
    Cnf,
    /// Promela, for Spin.
    Promela,
    /// TLA+, for TLC.
    Tla,
    /// FizzBee.
    Fizzbee,
    /// A [`Qubo`](super::Qubo) in dimod's COO form, for annealers.
    Qubo,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Cnf, Self::Promela, Self::Tla, Self::Fizzbee, Self::Qubo];

    /// The format's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cnf => "cnf",
            Self::Promela => "promela",
            Self::Tla => "tla",
            Self::Fizzbee => "fizzbee",
            Self::Qubo => "qubo",
        }
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Promela => "pml",
            Self::Fizzbee => "fizz",
            Self::Qubo => "coo",
            Self::Cnf | Self::Tla => self.name(),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().copied().find(|format| format.name() == text);
        known.ok_or_else(|| Error::input("the formats are cnf, promela, tla, fizzbee and qubo"))
    }
}
