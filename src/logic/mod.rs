//! Reasoning about where pieces can still stand, without search.

mod deduce;
mod layout;
mod matching;
mod obstruction;
mod packing;

pub use obstruction::Obstruction;

pub(crate) use layout::{CellSet, Layout, Partial, Survey, cells_of};
pub(crate) use matching::Shortage;
pub(crate) use packing::{kings_fit, without_neighbours};
