//! The kinds of deduction, and the grades that they give a board.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A kind of step, from the simplest to the hardest. A group is a row, a column or a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Technique {
    /// A group's pieces do not fit without some cell, so it gets one. For queens: a group has one open cell.
    Single,
    /// A piece on some cell would leave a group no room, so that cell is ruled out.
    Shadow,
    /// Some groups lie within others that take just as many pieces, whose other cells are ruled out. With
    /// stars it is also `Single` or `Shadow` on two neighbouring rows or columns together.
    Set,
    /// A piece on some cell leads to a contradiction by the three above, so that cell is ruled out.
    Guess,
    /// None of these helps, and the solver reveals a piece.
    Search,
}

/// How hard a board with one solution is: the hardest [`Technique`] that it cannot do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// [`Technique::Single`] finishes it.
    Easy,
    /// It needs [`Technique::Shadow`].
    Medium,
    /// It needs [`Technique::Set`].
    Hard,
    /// It needs [`Technique::Guess`].
    Expert,
    /// No technique finishes it.
    Search,
}

impl Technique {
    /// All of them, from the simplest.
    pub const ALL: [Self; 5] = [Self::Single, Self::Shadow, Self::Set, Self::Guess, Self::Search];

    /// One word: `single`, `shadow`, `set`, `guess` or `search`.
    pub fn name(self) -> &'static str {
        ["single", "shadow", "set", "guess", "search"][self as usize]
    }

    /// The grade of a board on which this is the hardest.
    pub fn grade(self) -> Grade {
        Grade::ALL[self as usize]
    }

    /// This and the simpler ones, from the simplest.
    pub(crate) fn and_simpler(self) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().take(self as usize + 1)
    }
}

impl Grade {
    const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Search];

    /// One word: `easy`, `medium`, `hard`, `expert` or `search`.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "search"][self as usize]
    }

    pub(crate) fn technique(self) -> Technique {
        Technique::ALL[self as usize]
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Grade {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let grade = Self::ALL.into_iter().find(|grade| grade.name() == text);
        grade.ok_or_else(|| Error::input("the grades are easy, medium, hard, expert and search"))
    }
}
