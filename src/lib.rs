//! Counts the solutions of queens puzzles exactly, on any GPU or on the CPU.
//!
//! ```
//! use queens::{Board, Cell, Counter, Rule, Stop};
//!
//! // Eight chess queens, one of them in the corner.
//! let mut board = Board::new(8, Rule::Classic)?;
//! board.give(Cell::new(0, 0))?;
//!
//! let report = Counter::default().count(&board, &Stop::new(), |_event| {})?;
//! assert_eq!(report.whole_count(), Some(&4.into()));
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | state a problem | [`Board`], or [`read_boards`] for a file in any form |
//! | count its solutions | [`Counter`], with [`Options`] for the method, the [`devices`] and a journal |
//! | list them, tell whether there is just one, or get hints and a grade | [`solve`] |
//! | make new boards, or repair a loose one | [`generate`] |
//! | write a model for a SAT solver, a model checker or an annealer | [`export`] |
//! | draw a board | [`picture`] |
//!
//! A [`Cell`]'s row and column count from 0 in code, and from 1 in all text. The library prints nothing: a
//! count reports each [`Event`] to a callback, and long work ends early on a [`Stop`].
//!
//! The default features `cli` and `web` serve only the `queens` program. Depend on the library with
//! `default-features = false`, and add the feature `screenshots` to read boards from pictures.

#![warn(missing_docs)]

mod bits;
mod board;
mod engine;
mod error;
mod format;
mod logic;
mod number;
mod plan;
mod run;
mod stop;
mod sweep;
mod vectors;

pub mod export;
pub mod generate;
pub mod picture;
pub mod solve;

pub use board::{Attack, Board, Cell, Conflict, Flaw, MAX_SIZE, Rule};
pub use engine::{Device, DeviceKind};
pub use error::{Error, ErrorKind, Remedy};
pub use format::{BoardReader, Entry, MAX_FILE_BYTES, TextForm, read_boards, write_boards};
pub use logic::Obstruction;
pub use number::Count;
pub use plan::Kernel;
pub use run::{
    Contribution, Counter, DeviceChoice, Distinct, Estimate, Event, Merged, Method, Options, Progress,
    Report, Shard, Verified, device_advice, devices,
};
pub use stop::Stop;
