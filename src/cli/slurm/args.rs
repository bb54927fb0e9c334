//! The options of `queens slurm`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::cli::counting::{CountingArgs, VerifyArg};
use crate::cli::problem::ProblemArgs;

const EXAMPLES: &str = "Examples:
  queens slurm 24 --rule classic --shards 64 --dir q24 -- --gpus=1 --time=4:00:00
  queens slurm level.txt --shards 8 --dir level -- --cpus-per-task=16 --account=games";

/// No plan has more units than this.
const MOST_SHARDS: i64 = 1 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("device", |arg| arg.help("auto, gpu, hardware, software, cpu or all, of what a task is given")))]
#[command(mut_arg("threads", |arg| arg.help("CPU threads; by default those that a task is given")))]
pub struct SlurmArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// Cut the count into this many even shares
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=MOST_SHARDS))]
    pub shards: u32,
    /// A folder that every node sees, for the scripts, journals, logs and total
    #[arg(long)]
    pub dir: PathBuf,
    /// Run at most this many tasks at once
    #[arg(long, value_name = "TASKS", value_parser = value_parser!(u32).range(1..))]
    pub at_once: Option<u32>,
    #[command(flatten)]
    pub counting: CountingArgs,
    #[command(flatten)]
    pub verify: VerifyArg,
    /// A task goes back into the queue after so long on one shard
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub time_limit: Option<Duration>,
    /// Only write the scripts, and print the path of the array's
    #[arg(long)]
    pub dry_run: bool,
    /// Passed to sbatch, such as --partition=gpu
    #[arg(last = true, value_name = "SBATCH-OPTION")]
    pub sbatch: Vec<OsString>,
}
