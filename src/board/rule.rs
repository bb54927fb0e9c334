//! The rules, and the cells that they speak of.

use std::fmt;
use std::str::FromStr;

use super::Geometry;
use crate::error::Error;

/// A square of the board. The fields count from 0; it prints as people write it, `row,column` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, from 0 at the top.
    pub row: usize,
    /// The column, from 0 at the left.
    pub column: usize,
}

impl Cell {
    /// The cell in `row` and `column`, both from 0.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.row.saturating_add(1), self.column.saturating_add(1))
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let from_one = |part: &str| part.trim().parse::<usize>().ok()?.checked_sub(1);
        text.split_once(',')
            .and_then(|(row, column)| Some(Self::new(from_one(row)?, from_one(column)?)))
            .ok_or_else(|| Error::input("a cell is written ROW,COLUMN, both from 1, such as 3,5"))
    }
}

/// Which placements of pieces on a square board are solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// One queen in each row and column; no two touch, even at a corner. With
    /// [`Board::set_stars`](super::Board::set_stars) it is Star Battle.
    #[default]
    Linkedin,
    /// One queen in each row and column; no two share a diagonal.
    Classic,
    /// Kings anywhere; no two touch.
    Kings,
    /// As `Classic`, and diagonals wrap round the edges.
    Toroidal,
    /// As `Classic`, and no two are a knight's move apart.
    Super,
}

impl Rule {
    /// The rule's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linkedin => "linkedin",
            Self::Classic => "classic",
            Self::Kings => "kings",
            Self::Toroidal => "toroidal",
            Self::Super => "super",
        }
    }

    /// Whether each row, column and region takes a set number of pieces. If not, regions are refused.
    pub fn has_groups(self) -> bool {
        Geometry::of(self).per_group.is_some()
    }

    /// What the rule calls a piece: `queen` or `king`.
    pub fn piece(self) -> &'static str {
        if self.has_groups() { "queen" } else { "king" }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Linkedin, Self::Classic, Self::Kings, Self::Toroidal, Self::Super]
            .into_iter()
            .find(|rule| rule.name() == text)
            .ok_or_else(|| Error::input("the rules are linkedin, classic, kings, toroidal and super"))
    }
}

/// Why two pieces cannot stand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attack {
    /// They share a row.
    Row,
    /// They share a column.
    Column,
    /// They share a region.
    Region,
    /// They are neighbours.
    Touching,
    /// They share a diagonal.
    Diagonal,
    /// They are a knight's move apart.
    Knight,
}

impl Attack {
    /// One word: `row`, `column`, `region`, `touching`, `diagonal` or `knight`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Region => "region",
            Self::Touching => "touching",
            Self::Diagonal => "diagonal",
            Self::Knight => "knight",
        }
    }
}

/// Prints what follows "the two pieces": `share a row`, `touch`.
impl fmt::Display for Attack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Touching => formatter.write_str("touch"),
            Self::Knight => formatter.write_str("are a knight's move apart"),
            shared => write!(formatter, "share a {}", shared.name()),
        }
    }
}
