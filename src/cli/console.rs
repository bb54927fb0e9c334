//! Results go to standard output; notes and errors go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use super::files;
use super::status::{Failure, Outcome, Status};

pub struct Console {
    quiet: bool,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Prints one line of the result.
    pub fn print(&self, line: impl Display) -> Outcome<()> {
        writeln!(io::stdout().lock(), "{line}").map_err(Failure::output)
    }

    /// Prints the whole result, which need not be text.
    pub fn print_bytes(&self, bytes: &[u8]) -> Outcome<()> {
        let mut out = io::stdout().lock();
        out.write_all(bytes).and_then(|()| out.flush()).map_err(Failure::output)
    }

    /// Prints one line that `--quiet` hides.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            complain(&line.to_string());
        }
    }

    /// Prints a drawing, colours and all, that `--quiet` hides.
    pub fn draw(&self, lines: Vec<String>) {
        for line in lines.iter().filter(|_| !self.quiet) {
            // With standard error closed there is nobody left to tell.
            let _ = writeln!(io::stderr(), "{}", line.trim_end());
        }
    }

    /// Prints a failure and returns its status.
    pub fn fail(&self, failure: &Failure) -> Status {
        if !failure.message.is_empty() {
            complain(&format!("error: {}", failure.message));
        }
        failure.status
    }
}

/// Writes a file that the user asked for, unless the command has read it.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome<()> {
    files::spare(path)?;
    std::fs::write(path, contents)
        .map_err(|error| Failure::machine(format!("cannot write {}: {error}", path.display())))
}

/// Text from a file, made safe for one field of one line on a terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn complain(line: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr().lock(), "{}", plain(line));
}
