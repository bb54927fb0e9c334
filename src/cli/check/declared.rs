//! Whether a board has as many solutions as its file declares.

use queens::solve::{self, Order};
use queens::{Board, Count, Counter, DeviceChoice, Options, Stop};

use crate::cli::status::{Outcome, Status};

/// Up to this many solutions are listed, which is quicker than a count and works on any board.
const MOST_LISTED: usize = 2000;

pub struct Declared {
    pub stated: u64,
    found: Found,
}

enum Found {
    Exactly(Count),
    /// More than [`MOST_LISTED`], where no more are declared.
    Many,
    Stopped,
}

impl Declared {
    pub fn new(board: &Board, stated: u64, stop: &Stop) -> Outcome<Self> {
        let mut listing = solve::solutions(board, Order::Tightest, stop).take(MOST_LISTED + 1);
        let found = match listing.try_fold(0, |count, solution| solution.map(|_| count + 1)) {
            Err(_) => Found::Stopped,
            Ok(count) if count <= MOST_LISTED => Found::Exactly((count as u128).into()),
            Ok(_) if stated <= MOST_LISTED as u64 => Found::Many,
            Ok(_) => {
                let mut options = Options::default();
                options.devices = vec![DeviceChoice::Cpu];
                let report = Counter::new(options).count(board, stop, |_| {})?;
                report.whole_count().cloned().map_or(Found::Stopped, Found::Exactly)
            }
        };
        Ok(Self { stated, found })
    }

    /// The number of solutions, where it is known.
    pub fn count(&self) -> Option<&Count> {
        if let Found::Exactly(count) = &self.found { Some(count) } else { None }
    }

    pub fn verdict(&self) -> (&'static str, Status) {
        match &self.found {
            Found::Exactly(count) if *count == u128::from(self.stated).into() => ("declared", Status::Done),
            Found::Exactly(_) | Found::Many => ("wrong", Status::NoSolution),
            Found::Stopped => ("unknown", Status::Unfinished),
        }
    }

    /// Nothing where all is well.
    pub fn reason(&self) -> Option<String> {
        let truth = match &self.found {
            _ if self.verdict().1 == Status::Done => return None,
            Found::Exactly(count) => format!("the board has {count}"),
            Found::Many => format!("the board has more than {MOST_LISTED}"),
            Found::Stopped => "the count was stopped".to_owned(),
        };
        Some(format!(
            "the file declares {} solution{}, but {truth}",
            self.stated,
            if self.stated == 1 { "" } else { "s" }
        ))
    }
}
