//! Every count that the CPU finishes in one go, with no units.

pub mod formula;
pub mod kings;
pub mod per_cell;
pub mod stars;
pub mod symmetric;
