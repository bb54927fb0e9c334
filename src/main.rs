//! The `queens` command. It uses the library's public API alone.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
