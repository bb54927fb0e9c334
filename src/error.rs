//! The one error type.

use crate::number::Bytes;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, a journal or an option is wrong.
    Input,
    /// The machine failed: a missing or lost device, too little memory, a failed write or verification.
    Machine,
}

/// A change of the [`Options`](crate::Options) that may cure an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// A higher [`max_memory`](crate::Options::max_memory).
    MoreMemory,
    /// Another of the [`devices`](crate::devices).
    OtherDevice,
}

/// A failure, with a one-line message that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    remedy: Option<Remedy>,
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), remedy: None }
    }

    pub(crate) fn machine(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Machine, message: message.into(), remedy: None }
    }

    pub(crate) fn memory(what: &str, needed: f64, cap: u64) -> Self {
        let (needed, cap) = (Bytes(needed), Bytes(cap as f64));
        Self::machine(format!("{what} needs at least {needed} of memory, and the cap is {cap}"))
            .with_remedy(Remedy::MoreMemory)
    }

    pub(crate) fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// The setting that may cure this, for a program to name in its own words.
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why work ended before it was done. It is an `Err`, so that half a result cannot pass for a whole one.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Work<T> = std::result::Result<T, Halt>;

/// Tells a stop, which is no failure, from an error.
pub(crate) fn unless_stopped<T>(work: Work<T>) -> Result<Option<T>> {
    match work {
        Ok(done) => Ok(Some(done)),
        Err(Halt::Stopped) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}
