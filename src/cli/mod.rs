//! The command line: one file a command, which parses, calls the library and prints.

mod batch;
mod check;
mod console;
mod drawing;
mod export;
mod files;
mod picture;
mod problem;
mod signals;
mod solve;
mod status;
mod wording;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Console;
use status::Outcome;

/// Counts the solutions of queens puzzles exactly, on any GPU or on the CPU
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Leave only errors on standard error
    #[arg(long, short, global = true, display_order = 900)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print solutions, the search that finds them, or the nearest miss
    Solve(solve::SolveArgs),
    /// Say whether each board has one solution, none or several, and judge claimed ones
    Check(check::CheckArgs),
    /// Write a board as a model for a SAT solver, a model checker or an annealer
    Export(export::ExportArgs),
}

impl Command {
    fn run(self, console: &Console) -> Outcome {
        match self {
            Self::Solve(args) => args.run(console),
            Self::Check(args) => args.run(console),
            Self::Export(args) => args.run(console),
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let status = cli.command.run(&console).unwrap_or_else(|failure| console.fail(&failure));
    signals::exit_code().unwrap_or(status.exit_code())
}
