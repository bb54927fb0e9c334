//! A short reason why a board has no solution.

use std::fmt;

use super::packing::most_kings;
use super::{BoardMasks, CellSet, Partial, Phrases, Shortage, Technique, without_neighbours};
use crate::board::{Board, Diagonals, Geometry};

/// A proof that there is no solution. It prints as `regions A, C and F lie within rows 2 and 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstruction(String);

impl fmt::Display for Obstruction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Board {
    /// A reason why the board has no solution, if one is found without search. `None` proves nothing.
    pub fn obstruction(&self) -> Option<Obstruction> {
        self.obstruction_of_size().or_else(|| match self.geometry().per_group {
            None => Obstruction::of_kings(&self.open_to_kings(), self.size() - self.given().len()),
            Some(_) => self.obstruction_of_groups(),
        })
    }

    /// What the size alone forbids, wherever the regions and the marks lie.
    pub(crate) fn obstruction_of_size(&self) -> Option<Obstruction> {
        let (size, given) = (self.size(), self.given().len());
        let reason = match self.geometry() {
            Geometry { per_group: None, .. } if given > size => {
                format!("{given} kings are given, and the board takes {size}")
            }
            // Two neighbouring rows hold 2K stars in columns that are no neighbours. Among 4K - 1 columns
            // those are the odd ones, which leaves the others empty.
            Geometry { per_group: Some(stars @ 2..), .. } if size < 4 * stars => {
                format!("{stars} stars in each row and column need a board of at least {0}×{0}", 4 * stars)
            }
            Geometry { per_group: Some(1), diagonals: Diagonals::Wrapping, .. } => polya(size)?,
            _ => return None,
        };
        Some(Obstruction(reason))
    }

    /// The cells where a king may join the given ones.
    pub(crate) fn open_to_kings(&self) -> CellSet {
        self.given().iter().copied().fold(self.unblocked(), without_neighbours)
    }

    fn obstruction_of_groups(&self) -> Option<Obstruction> {
        let masks = &BoardMasks::new(self);
        let start = Partial::new(self, masks);
        let mut deduced = start;
        let met = deduced.deduce(masks, Technique::Set).err()?;
        if let Some(shortage) = start.shortage(masks) {
            return Some(Obstruction::of_shortage(self, masks, &start, shortage));
        }
        let reason = Obstruction::of_shortage(self, masks, &deduced, deduced.shortage(masks).unwrap_or(met));
        Some(Obstruction(format!("after the forced moves, {reason}")))
    }
}

impl Obstruction {
    pub(crate) fn of_shortage(
        board: &Board,
        masks: &BoardMasks,
        partial: &Partial,
        shortage: Shortage,
    ) -> Self {
        Self(Phrases { board, masks, by_colour: false }.shortage(partial, shortage))
    }

    /// Exact: `None` means that `wanted` kings fit on `open`.
    pub(crate) fn of_kings(open: &CellSet, wanted: usize) -> Option<Self> {
        let most = most_kings(open, wanted);
        (most < wanted)
            .then(|| Self(format!("too little room for kings: {wanted} to place, and space for {most}")))
    }
}

/// Pólya's theorem. On a torus the rows r, the columns c, and r + c and r - c each take every value modulo N
/// once. Summing r - c gives N(N - 1)/2 ≡ 0, which fails for even N. With S the sum of the squares,
/// (r + c)² + (r - c)² = 2r² + 2c² gives 2S ≡ 4S, which fails for a multiple of 3.
fn polya(size: usize) -> Option<String> {
    let (factor, summed) =
        [(2, "numbers"), (3, "squares")].into_iter().find(|&(factor, _)| size.is_multiple_of(factor))?;
    Some(format!(
        "on a torus the queens' rows, columns and diagonals each take every number modulo {size}, and the sums \
         of those {summed} cannot agree when the size is a multiple of {factor} (Pólya's theorem)"
    ))
}
