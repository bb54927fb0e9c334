//! `queens verify`.

use std::path::PathBuf;

use clap::Args;
use queens::{Counter, DeviceChoice, Shard, Verified};
use serde_json::json;

use super::console::Console;
use super::counting::{ResourceArgs, parse_share};
use super::journals::{self, JournalArgs};
use super::narrator::Narrator;
use super::problem::TimeLimit;
use super::signals;
use super::status::{Outcome, Status};

const EXAMPLES: &str = "Examples:
  queens verify shards/ --journal shards/check.journal --share 1%
  queens verify shards/ --journal check-3.journal --shard 3/8 --device gpu";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time_limit", |arg| arg.help("Stop after so long, such as 30s or 2h")))]
pub struct VerifyArgs {
    #[command(flatten)]
    counted: JournalArgs,
    /// Record the recounts there, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    journal: PathBuf,
    /// Recount this share of each device's units, such as 1%; by default all
    #[arg(long, value_parser = parse_share)]
    share: Option<f64>,
    /// Decides which units that share is; by default the journal's seed, or a random one
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Look only at the I-th of K even shares of the units
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// auto, gpu, hardware, software, cpu, all, a name or an index; repeatable
    #[arg(long)]
    device: Vec<DeviceChoice>,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl VerifyArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let journals = self.counted.find(console)?;
        let mut options = self.resources.options();
        (options.journal, options.shard, options.devices) = (Some(self.journal), self.shard, self.device);
        (options.verify, options.seed) = (self.share, self.seed);
        let (stop, mut narrator) =
            (self.time_limit.start(&signals::stop_on_signal()), Narrator::new(console));
        let Verified { board, method, units, units_verified, is_complete, .. } =
            Counter::new(options).verify(&journals, &stop, |event| narrator.tell(event))?;
        narrator.end();
        console.note(journals::heading(&board, method, journals.len()));
        if self.json {
            console.print(json!({
                "size": board.size(), "rule": board.rule().name(), "complete": is_complete,
                "units_done": units, "units_verified": units_verified,
            }))?;
        } else {
            console.print(format!("verified {units_verified} of {units} units"))?;
        }
        Ok(if is_complete { Status::Done } else { Status::Unfinished })
    }
}
