//! `queens estimate`.

use clap::Args;
use queens::{Counter, Estimate, Kernel};
use serde_json::json;

use super::console::Console;
use super::counting::CountingArgs;
use super::narrator::Narrator;
use super::problem::ProblemArgs;
use super::status::{Outcome, Status};
use super::{devices, signals, units, wording};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  queens estimate 24 --rule classic\n  queens estimate 27 --rule classic --device all --json"
)]
pub struct EstimateArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    counting: CountingArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl EstimateArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problem = self.problem.load_one("estimate")?;
        problem.notes_without_claim().for_each(|note| console.note(note));
        let (board, mut narrator) = (problem.board.clone()?, Narrator::new(console));
        narrator.begin(&board, self.problem.rule);
        let counter = Counter::new(self.counting.options());
        let Some(estimate) =
            counter.estimate(&board, &signals::stop_on_signal(), |event| narrator.tell(event))?
        else {
            return Ok(Status::Unfinished);
        };
        let Estimate { method, kernel, devices, seconds, seconds_range, bytes_range, .. } = estimate;
        let ((shortest, longest), (least, most)) = (seconds_range.into_inner(), bytes_range.into_inner());
        if self.json {
            let keys = json!({
                "method": method.name(), "kernel": kernel.map(Kernel::name),
                "device": devices::to_json(&devices[0]),
                "seconds": seconds, "seconds_range": [shortest, longest], "bytes_range": [least, most],
            });
            console.print(wording::object(&problem.name, &board, keys))?;
        } else {
            let [expected, shortest, longest] = [seconds, shortest, longest].map(units::time);
            kernel.iter().for_each(|kernel| console.note(format!("kernel {kernel}")));
            console.print(format!("time: about {expected} ({shortest} to {longest})"))?;
            console.print(format!("memory: {} to {}", units::bytes(least), units::bytes(most)))?;
        }
        Ok(Status::Done)
    }
}
