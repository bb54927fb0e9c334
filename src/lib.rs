//! Counts the solutions of queens puzzles exactly.

#![warn(missing_docs)]

mod bits;
mod board;
mod engine;
mod error;
mod kings;
mod number;
mod plan;
mod run;
mod stop;

pub mod export;
pub mod picture;
pub mod solve;

pub use board::{
    Attack, Board, Cell, Conflict, Entry, Family, Flaw, Group, MAX_FILE_BYTES, MAX_SIZE, Obstruction, Rule,
    read_boards,
};
pub use engine::{Device, DeviceKind};
pub use error::{Error, ErrorKind};
pub use number::Count;
pub use run::{
    Counter, DeviceChoice, Estimate, Event, Merged, Method, Options, Progress, Report, Shard, device_advice,
    devices,
};
pub use stop::Stop;
