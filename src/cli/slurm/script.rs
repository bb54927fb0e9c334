//! Writes the two batch scripts: Slurm's directives, this count's variables, then a body that never changes.

use std::ffi::OsStr;
use std::path::Path;

use queens::{Board, Cell, DeviceChoice};

use super::{SlurmArgs, folder};
use crate::cli::merge::as_ranges;
use crate::cli::status::{Failure, Outcome};

/// Where a body's own heading ends. That heading is for ShellCheck.
const BODY_MARK: &str = "\n\n";

/// All that the shards of one count must agree in.
pub struct Definition {
    /// The regions, as a board file. Pieces and blocked cells are passed as options, since a file with a
    /// piece in every row would read as a claimed solution.
    pub board: Option<String>,
    /// The arguments of `count`.
    words: Vec<String>,
    /// A line for each setting, to compare with what a folder was begun with.
    pub text: String,
}

impl Definition {
    pub fn new(args: &SlurmArgs, board: &Board) -> Outcome<Self> {
        let size = board.size();
        let regions: Vec<String> =
            board.cells().filter_map(|cell| Some((board.region(cell)? + 1).to_string())).collect();
        let rows: Vec<Vec<String>> = regions.chunks(size).map(<[String]>::to_vec).collect();
        let file = (!rows.is_empty()).then(|| Board::with_regions(&rows, board.rule())).transpose()?;
        let blocked: Vec<Cell> = board.cells().filter(|&cell| board.is_blocked(cell)).collect();
        let options = [
            ("rule", texts([board.rule()])),
            ("queen", texts(board.given())),
            ("block", texts(blocked)),
            ("method", texts([args.counting.options().method])),
            ("depth", texts(args.counting.depth)),
            ("verify", texts(args.verify.verify)),
        ];
        let mut words = vec![if file.is_some() { folder::BOARD.to_owned() } else { size.to_string() }];
        words.extend(options.iter().flat_map(|(name, values)| flags(name, values)));
        let line = |(name, values): &(&str, Vec<String>)| {
            format!("{name} {}\n", if values.is_empty() { "none".to_owned() } else { values.join(" ") })
        };
        let settings = [("size", texts([size])), ("regions", regions), ("shards", texts([args.shards]))];
        let text = settings.iter().chain(&options).map(line).collect();
        Ok(Self { board: file.map(|board| board.to_text(&[])), words, text })
    }

    /// How the text of an earlier definition differs, if it does.
    pub fn difference(&self, earlier: &str) -> Option<String> {
        const SHOWN: usize = 40;
        let earlier = earlier.lines().chain(std::iter::repeat("nothing"));
        let (now, then) = self.text.lines().zip(earlier).find(|(now, then)| now != then)?;
        Some(match now.split_once(' ') {
            Some((name, _)) if now.len().max(then.len()) > SHOWN => format!("the line `{name}` differs"),
            _ => format!("{then}, not {now}"),
        })
    }
}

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

fn texts(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

fn flags(name: &str, values: &[String]) -> Vec<String> {
    values.iter().map(|value| format!("--{name}={value}")).collect()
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
