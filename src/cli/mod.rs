//! The command line: one file a command, which parses, calls the library and prints.

mod batch;
mod bench;
mod check;
mod console;
mod convert;
mod count;
mod counting;
mod devices;
mod drawing;
mod estimate;
mod export;
mod files;
mod generate;
mod hint;
mod journals;
mod manual;
mod merge;
mod narrator;
mod picture;
mod problem;
mod repair;
#[cfg(feature = "web")]
mod serve;
mod signals;
mod slurm;
mod solve;
mod status;
mod units;
mod verify;
mod wording;
mod writing;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Count the solutions of each board
    Count(count::CountArgs),
    /// Print solutions, the search that finds them, or the nearest miss
    Solve(solve::SolveArgs),
    /// Say whether each board has one solution, none or several, and judge claimed ones
    Check(check::CheckArgs),
    /// Give a player the next step, in words and drawn
    Hint(hint::HintArgs),
    /// Make new boards with one solution, of a chosen grade
    Generate(generate::GenerateArgs),
    /// Recolour a few cells so that a board has one solution
    Repair(repair::RepairArgs),
    /// Write boards as text, JSON, CSV, a puzz.link address, a picture or a sheet to print
    Convert(convert::ConvertArgs),
    /// List the devices that can count
    Devices(devices::DevicesArgs),
    /// Time every device and method beside a textbook counter
    Bench(bench::BenchArgs),
    /// Say how much time and memory a count would take
    Estimate(estimate::EstimateArgs),
    /// Add up journals, or say how far their count has got
    Merge(merge::MergeArgs),
    /// Recount the units of journals by other code
    Verify(verify::VerifyArgs),
    /// Submit a count to Slurm as a job array, or what is missing of it
    Slurm(slurm::SlurmArgs),
    /// Write a board as a model for a SAT solver, a model checker or an annealer
    Export(export::ExportArgs),
    /// Open a local page to play with boards and watch the search
    #[cfg(feature = "web")]
    Serve(serve::ServeArgs),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man(manual::ManArgs),
}

impl Command {
    fn run(self, console: &Console) -> Outcome {
        match self {
            Self::Count(args) => args.run(console),
            Self::Devices(args) => args.run(console),
            Self::Bench(args) => args.run(console),
            Self::Estimate(args) => args.run(console),
            Self::Merge(args) => args.run(console),
            Self::Verify(args) => args.run(console),
            Self::Slurm(args) => args.run(console),
            Self::Completions(args) => args.run(Cli::command()),
            Self::Man(args) => args.run(Cli::command()),
            Self::Solve(args) => args.run(console),
            Self::Check(args) => args.run(console),
            Self::Hint(args) => args.run(console),
            Self::Generate(args) => args.run(console),
            Self::Repair(args) => args.run(console),
            Self::Convert(args) => args.run(console),
            Self::Export(args) => args.run(console),
            #[cfg(feature = "web")]
            Self::Serve(args) => args.run(console),
        }
    }
}

/// Without a display, Mesa's search for the card that drives it only prints noise.
fn silence_headless_drivers() {
    let is_unset = |name| std::env::var_os(name).is_none();
    if cfg!(target_os = "linux")
        && ["XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"].into_iter().all(is_unset)
    {
        // SAFETY: No other thread exists yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}

pub fn main() -> ExitCode {
    silence_headless_drivers();
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let outcome = counting::refuse_spaced_share().and_then(|()| cli.command.run(&console));
    let status = outcome.unwrap_or_else(|failure| console.fail(&failure));
    signals::exit_code().unwrap_or(status.exit_code())
}
