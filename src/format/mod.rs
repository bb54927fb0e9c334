//! Boards from and to files.

mod read;
mod text;

pub use read::{Entry, MAX_FILE_BYTES, read_boards};
