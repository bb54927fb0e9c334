//! Finds placements instead of counting them.
//!
//! A placement is a `Vec<Cell>` in reading order, and includes the given pieces.
//!
//! ```
//! use queens::solve::{Verdict, verdict};
//! use queens::{Board, Cell, Rule, Stop};
//!
//! let mut board = Board::new(4, Rule::Classic)?;
//! board.give(Cell::new(0, 1))?;
//! let Verdict::Unique(queens) = verdict(&board, &Stop::new()) else { panic!("there is one completion") };
//! assert_eq!(queens.iter().map(|queen| queen.column).collect::<Vec<_>>(), [1, 3, 0, 2]);
//! # Ok::<(), queens::Error>(())
//! ```

mod endgame;
mod grade;
mod hint;
mod kings;
mod learning;
mod levels;
mod nearest;
mod order;
mod plain;
mod queens;
mod relaxation;
mod solutions;
mod stars;
mod trace;

pub use crate::board::Group;
pub use crate::logic::{Grade, Technique};
pub use grade::grade;
pub use hint::{Help, Hint, Hints, hints};
pub use levels::{Level, level_boards, levels};
pub use nearest::{Nearest, nearest};
pub use order::Order;
pub use solutions::{Solutions, Stopped, Verdict, solutions, verdict};
pub use trace::{Step, Trace, trace};
