//! What the test programs share.
#![allow(dead_code)] // Each test program uses a part.

pub mod oracle;

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// The binary with the words of `line` as its arguments.
pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.args(line.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that refuses its options never reads its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end().to_owned();
    Run { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

pub fn queens(line: &str) -> Run {
    run(&mut command(line), "")
}

/// A number from the environment, by which a seeded test can be made longer or given another seed.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

impl Run {
    #[track_caller]
    pub fn prints(&self, expected: impl ToString) -> &Self {
        assert_eq!((self.out.as_str(), self.status), (expected.to_string().as_str(), 0), "{}", self.err);
        self
    }

    /// Nothing on standard output, the status, and an error that holds `cause`.
    #[track_caller]
    pub fn refuses(&self, status: i32, cause: &str) {
        assert_eq!((self.out.as_str(), self.status), ("", status), "{}", self.err);
        assert!(self.err.contains(cause) && !self.err.contains("panicked"), "{}", self.err);
    }
}
