//! The `queens` command. It uses the library's public API alone.

mod cli;
mod notation;
#[cfg(feature = "web")]
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
