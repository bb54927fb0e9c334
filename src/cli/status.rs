//! Exit statuses, and the failures that earn them.

use std::io;
use std::process::ExitCode;

use queens::{ErrorKind, Remedy};

/// How a command ended. With several boards the greatest wins, so `max` combines them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Several,
    NoSolution,
    Unfinished,
    BadInput,
    MachineFailed,
}

impl Status {
    pub fn exit_code(self) -> ExitCode {
        ExitCode::from(match self {
            Self::Done => 0,
            Self::NoSolution => 1,
            Self::BadInput => 2,
            Self::Several => 3,
            Self::Unfinished => 4,
            Self::MachineFailed => 5,
        })
    }
}

/// What ends a command, or its work on one board, early.
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    /// Empty where there is nothing to say.
    pub message: String,
}

pub type Outcome<T = Status> = Result<T, Failure>;

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Self { status: Status::BadInput, message: message.into() }
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self { status: Status::MachineFailed, message: message.into() }
    }

    /// A failed write to standard output. A reader that has seen enough is no failure.
    pub fn output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { status: Status::Done, message: String::new() },
            _ => Self::machine(format!("cannot write to standard output: {error}")),
        }
    }
}

impl From<queens::Error> for Failure {
    fn from(error: queens::Error) -> Self {
        let hint = match error.remedy() {
            Some(Remedy::MoreMemory) => " (see --max-memory)",
            Some(Remedy::OtherDevice) => " (see --device; `queens devices` lists those that there are)",
            _ => "",
        };
        match error.kind() {
            ErrorKind::Input => Self::input(format!("{error}{hint}")),
            _ => Self::machine(format!("{error}{hint}")),
        }
    }
}
