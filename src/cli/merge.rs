//! `queens merge`.

use std::path::{Path, PathBuf};

use clap::Args;
use queens::{Counter, Merged};
use serde_json::json;

use super::console::Console;
use super::counting::{ResourceArgs, VerifyArg};
use super::narrator::Narrator;
use super::signals;
use super::status::{Failure, Outcome, Status};
use crate::notation::{joined, sum_keys};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  queens merge shards/\n  queens merge mine.journal yours.journal --verify=1%"
)]
pub struct MergeArgs {
    /// A journal, or a folder of *.journal files
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    verify: VerifyArg,
    #[command(flatten)]
    resources: ResourceArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl MergeArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let mut journals = Vec::new();
        for path in &self.journals {
            match if path.is_dir() { journals_in(path)? } else { vec![path.clone()] } {
                none if none.is_empty() => {
                    return Err(Failure::input(format!("{}: holds no *.journal file", path.display())));
                }
                found => journals.extend(found),
            }
        }
        let mut options = self.resources.options();
        options.verify = self.verify.verify;
        let mut narrator = Narrator::new(console);
        let merged = Counter::new(options)
            .merge(&journals, &signals::stop_on_signal(), |event| narrator.tell(event))?;
        narrator.end();
        let Merged { board, method, count, at_least, shards, missing, .. } = merged;
        console.note(format!(
            "size {}, rule {}, method {method}, journals {}",
            board.size(),
            board.rule(),
            journals.len()
        ));
        if self.json {
            console.print(joined([
                json!({ "size": board.size(), "rule": board.rule().name() }),
                sum_keys(&at_least, count.is_some(), false),
                json!({ "method": method.name(), "shards": shards, "missing": as_ranges(&missing) }),
            ]))?;
        } else if !missing.is_empty() {
            console.note(format!("{} of {shards} shards are missing or unfinished", missing.len()));
            console.print(format!("missing shards: {}", as_ranges(&missing)))?;
        } else {
            console.print(format!("{}{at_least}", if count.is_some() { "" } else { "at least " }))?;
        }
        Ok(if count.is_some() { Status::Done } else { Status::Unfinished })
    }
}

/// The `*.journal` files in a folder, by name.
pub fn journals_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|error| Failure::input(format!("{}: {error}", folder.display())))?;
    // Hidden files are what copies and editors leave behind.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "journal") && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

/// Rising numbers as `sbatch --array` takes them: `2,5-7`.
pub fn as_ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}
