//! Reasoning about where pieces can still stand, without search.

mod cells;
mod deduce;
mod masks;
mod matching;
mod obstruction;
mod packing;
mod partial;
mod phrases;
mod simplest;
mod technique;

pub use obstruction::Obstruction;
pub use technique::{Grade, Technique};

pub(crate) use cells::{
    CellSet, NO_CELLS, cell_count, cells_of, common, each_row, has_cell, is_empty, joined, set_of, without,
};
pub(crate) use deduce::{Argument, Deduction};
pub(crate) use masks::{BoardMasks, Groups};
pub(crate) use matching::Shortage;
pub(crate) use packing::{kings_fit, without_neighbours};
pub(crate) use partial::Partial;
pub(crate) use phrases::{Phrases, listed};
pub(crate) use simplest::Refutation;
