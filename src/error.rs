//! The one error type.

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, a journal or an option is wrong.
    Input,
    /// The machine failed: a missing or lost device, too little memory, a failed write or verification.
    Machine,
}

/// A failure, with a one-line message that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub(crate) fn machine(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Machine, message: message.into() }
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
