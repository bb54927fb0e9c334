//! Counts the solutions of queens puzzles exactly.

#![warn(missing_docs)]

mod bits;
mod board;
mod error;
mod kings;
mod number;
mod stop;

pub mod export;
pub mod picture;
pub mod solve;

pub use board::{
    Attack, Board, Cell, Conflict, Entry, Family, Flaw, Group, MAX_FILE_BYTES, MAX_SIZE, Obstruction, Rule,
    read_boards,
};
pub use error::{Error, ErrorKind};
pub use number::Count;
pub use stop::Stop;
