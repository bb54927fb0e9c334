//! Writes the two batch scripts: Slurm's directives, this count's variables, then a body that never changes.

use std::ffi::OsStr;
use std::path::Path;

use queens::{DeviceChoice, Kernel};

use super::args::SlurmArgs;
use super::definition::{Definition, flags, texts};
use super::folder;
use crate::cli::merge::as_ranges;
use crate::cli::status::{Failure, Outcome};

/// Where a body's own heading ends. That heading is for ShellCheck.
const BODY_MARK: &str = "\n\n";

/// The script of the array. It runs `tasks`, out of `width` that share the shards.
pub fn count(
    args: &SlurmArgs,
    definition: &Definition,
    folder: &Path,
    tasks: &[u32],
    width: u32,
) -> Outcome<String> {
    let throttle = args.at_once.map(|most| format!("%{most}")).unwrap_or_default();
    let array = format!("--array={}{throttle}", as_ranges(tasks));
    let directives =
        ["--job-name=queens", &array, &format!("--output={}", folder::COUNT_LOG), "--signal=B:USR1@60"];
    let (resources, mut words) = (&args.counting.resources, definition.words.clone());
    let kernel = args.counting.kernel.map(|choice| choice.map_or("auto", Kernel::name));
    words.extend(flags("kernel", &texts(kernel)));
    words.extend(flags("max-memory", &texts(resources.max_memory)));
    words.extend(flags("time-limit", &texts(args.time_limit.map(humantime::format_duration))));
    let asked = &args.counting.device;
    let variables = [
        ("tasks", width.to_string()),
        ("options", list(&words)),
        ("wanted", list(&texts(if asked.is_empty() { &[DeviceChoice::Auto][..] } else { asked }))),
        ("threads", quoted(texts(resources.threads).concat())),
    ];
    script(args, folder, &directives, &variables, include_str!("count.sh"))
}

/// The script of the last job.
pub fn merge(args: &SlurmArgs, folder: &Path) -> Outcome<String> {
    let variables = [("is_verified", args.verify.verify.is_some().to_string())];
    let directives = ["--job-name=queens-merge", &format!("--output={}", folder::MERGE_LOG)];
    script(args, folder, &directives, &variables, include_str!("merge.sh"))
}

fn script(
    args: &SlurmArgs,
    folder: &Path,
    directives: &[&str],
    variables: &[(&str, String)],
    source: &str,
) -> Outcome<String> {
    let program = std::env::current_exe()
        .map_err(|error| Failure::machine(format!("cannot find this program's own file: {error}")))?;
    let directives = directives.iter().chain(&["--nodes=1", "--requeue", "--open-mode=append"]);
    let directives: String = directives.map(|directive| format!("#SBATCH {directive}\n")).collect();
    let common =
        [("queens", quoted(program)), ("folder", quoted(folder)), ("shards", args.shards.to_string())];
    let variables: String =
        common.iter().chain(variables).map(|(name, value)| format!("{name}={value}\n")).collect();
    // A checkout on Windows may have changed the line ends.
    let source = source.replace('\r', "");
    let (_, body) = source.split_once(BODY_MARK).expect("each body has a heading");
    Ok(format!("#!/usr/bin/env bash\n{directives}\n{variables}\n{body}"))
}

fn list(words: &[String]) -> String {
    format!("({})", words.iter().map(quoted).collect::<Vec<_>>().join(" "))
}

/// One word of Bash. It is ASCII on one line whatever the text holds, so `sbatch` finds nothing in it either.
fn quoted(text: impl AsRef<OsStr>) -> String {
    let bytes = text.as_ref().as_encoded_bytes();
    let escaped = bytes.escape_ascii().to_string();
    if escaped.len() == bytes.len() { format!("'{escaped}'") } else { format!("$'{escaped}'") }
}
