//! Makes new boards, repairs loose ones, and tells whether two are alike.
//!
//! ```
//! use queens::generate::{Wish, boards};
//! use queens::solve::{Grade, grade};
//! use queens::Stop;
//!
//! let mut wish = Wish::new(8, 2025);
//! wish.grade = Some(Grade::Hard);
//! let board = boards(&wish, &Stop::new())?.next().unwrap().expect("hard 8×8 boards exist");
//! assert_eq!(grade(&board, &Stop::new()), Ok(Some(Grade::Hard)));
//! # Ok::<(), queens::Error>(())
//! ```

mod boards;
mod colouring;
mod pattern;
mod planting;
mod repair;
mod shaping;

pub use boards::{Boards, Wish, boards};
pub use pattern::Pattern;
pub use repair::{Repair, repair};

/// Why there is no board to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortfall {
    /// The [`Stop`](crate::Stop) ended the work.
    #[error("the search was stopped")]
    Stopped,
    /// So many tries failed that more are unlikely to help.
    #[error("{0} tries in a row found nothing new")]
    GaveUp(usize),
    /// The wish is for [`Grade::Search`](crate::solve::Grade::Search).
    #[error("every new board can be finished by deduction, so none has the grade search")]
    BeyondDeduction,
}
