//! Boards from and to files.

pub mod embedded;
mod read;
#[cfg(feature = "screenshots")]
mod screenshot;
mod walls;
mod write;

pub use read::{BoardReader, Entry, MAX_FILE_BYTES, read_boards};
pub use write::{TextForm, write_boards};
