//! `queens merge`.

mod progress;
mod publication;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use queens::{Count, Counter, Distinct, ErrorKind, Merged};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::counting::{ResourceArgs, VerifyArg};
use super::journals::{self, JournalArgs};
use super::narrator::Narrator;
use super::status::{Outcome, Status};
use super::{files, signals};
use crate::notation::{distinct_keys, joined, sum_keys};

const EXAMPLES: &str = "Examples:
  queens merge shards/
  queens merge mine.journal yours.journal --verify=1%
  queens merge campaign/ --recursive --report record.md";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct MergeArgs {
    #[command(flatten)]
    counted: JournalArgs,
    #[command(flatten)]
    verify: VerifyArg,
    /// Classic, empty board: print the count up to rotation and reflection
    #[arg(long)]
    distinct: bool,
    /// Write an account of the finished count there, in Markdown, to publish
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl MergeArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let journals = self.counted.find(console)?;
        self.report.iter().try_for_each(|report| files::spare(report))?;
        let mut options = self.resources.options();
        options.verify = self.verify.verify;
        let (counter, stop) = (Counter::new(options), signals::stop_on_signal());
        let mut narrator = Narrator::new(console);
        let merged = counter.merge(&journals, &stop, |event| narrator.tell(event))?;
        let distinct = match self.distinct || self.report.is_some() {
            true => counter.distinct_of(&merged, &stop, |event| narrator.tell(event)),
            false => Ok(None),
        };
        let distinct = match distinct {
            // The report on any other board does without.
            Err(error) if error.kind() == ErrorKind::Input && !self.distinct => None,
            distinct => distinct?,
        };
        narrator.end();

        console.note(journals::heading(&merged.board, merged.method, journals.len()));
        progress::lines(&merged, SystemTime::now()).iter().for_each(|line| console.note(line));
        let is_complete = self.print(console, &merged, distinct.as_ref())?;
        match (&self.report, &merged.count) {
            (Some(path), Some(count)) if !stop.is_requested() => {
                let has_recounted = self.verify.verify.is_some();
                console::save(
                    path,
                    publication::text(&merged, count, distinct.as_ref(), &journals, has_recounted)?,
                )?;
            }
            (Some(_), _) => console.note("no report is written until the count is finished"),
            (None, _) => {}
        }
        Ok(if is_complete { Status::Done } else { Status::Unfinished })
    }

    /// Returns whether that was the answer, and not a lower bound.
    fn print(&self, console: &Console, merged: &Merged, distinct: Option<&Distinct>) -> Outcome<bool> {
        let (sum, is_complete) = match distinct {
            _ if !self.distinct => (merged.at_least.clone(), merged.count.is_some()),
            Some(distinct) => (distinct.count.clone(), true),
            // A solution stands for at most eight.
            None => (Count::from(merged.at_least.to_u128().unwrap_or(0) / 8), false),
        };
        if self.json {
            let distinct = if self.distinct { distinct_keys(distinct) } else { Value::Null };
            let problem = json!({ "size": merged.board.size(), "rule": merged.board.rule().name() });
            console.print(joined([
                problem,
                sum_keys(&sum, is_complete, false),
                distinct,
                state_keys(merged),
            ]))?;
        } else if !merged.missing.is_empty() {
            console.print(format!("missing shards: {}", as_ranges(&merged.missing)))?;
        } else {
            console.print(format!("{}{sum}", if is_complete { "" } else { "at least " }))?;
        }
        Ok(is_complete)
    }
}

fn state_keys(merged: &Merged) -> Value {
    json!({
        "method": merged.method.name(), "shards": merged.shards, "missing": as_ranges(&merged.missing),
        "units": merged.units, "units_done": merged.units_done, "units_verified": merged.units_verified,
    })
}

/// Rising numbers as `sbatch --array` takes them: `2,5-7`.
pub fn as_ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}
