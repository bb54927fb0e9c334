//! Talks to Slurm through its own commands. `sacct` is not among them, since it needs a database.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::cli::status::{Failure, Outcome};

/// Under Slurm's default `MaxArraySize`.
pub const USUAL_MOST_TASKS: u32 = 1000;

/// The states of a job that will not run again.
const ENDED: [&str; 9] = ["BF", "CA", "CD", "DL", "F", "NF", "OOM", "PR", "TO"];

/// Slurm's commands would obey these, or hand them to the tasks as if they named what a task was given.
const MISLEADING_VARIABLES: [&str; 10] = [
    "SQUEUE_",
    "SBATCH_ARRAY_INX",
    "SBATCH_CLUSTERS",
    "SLURM_CLUSTERS",
    "SLURM_CPUS_ON_NODE",
    "SLURM_GPUS_ON_NODE",
    "CUDA_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "ZE_AFFINITY_MASK",
    "GPU_DEVICE_ORDINAL",
];

/// A job, or one task of an array, that is waiting or running.
pub struct Queued {
    pub job: u64,
    pub task: Option<u32>,
}

/// Refuses the options of `sbatch` that would lose shards, or lose track of them.
pub fn check_options(options: &[OsString]) -> Outcome<()> {
    for option in options.iter().map(|option| option.to_string_lossy()) {
        let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
        let reason = match name.unwrap_or_default() {
            "--array" | "-a" => "the array is made from --shards, and --at-once slows it",
            "--clusters" | "--cluster" | "-M" => "run `queens slurm` on that cluster",
            "--wrap" => "the script is written for you",
            _ => continue,
        };
        return Err(Failure::input(format!("sbatch cannot be given {option}: {reason}")));
    }
    Ok(())
}

/// The most tasks in an array whose indices start from 1.
pub fn most_tasks() -> Outcome<u32> {
    let configuration = output(command("scontrol").args(["show", "config"]))?;
    let setting = |name: &str| -> Option<u32> {
        let value = configuration.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    let indices = setting("MaxArraySize").map_or(USUAL_MOST_TASKS, |size| size.saturating_sub(1));
    match indices.min(setting("max_array_tasks").unwrap_or(u32::MAX)) {
        0 => Err(Failure::machine("this cluster allows no job arrays (see MaxArraySize)")),
        most => Ok(most),
    }
}

/// What is left of `jobs` in the queue.
pub fn queued(jobs: &[u64]) -> Outcome<Vec<Queued>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let ids: Vec<String> = jobs.iter().map(u64::to_string).collect();
    let mut squeue = command("squeue");
    squeue.args(["--noheader", "--array", "--states=all", "--format=%F %K %t"]);
    let listing = match output(squeue.arg(format!("--jobs={}", ids.join(",")))) {
        // Slurm forgets a job some minutes after its end.
        Err(failure) if failure.message.contains("Invalid job id") => String::new(),
        listing => listing?,
    };
    let entry = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [job, task, state] if !ENDED.contains(&state) => {
            Some(Queued { job: job.parse().ok()?, task: task.parse().ok() })
        }
        _ => None,
    };
    Ok(listing.lines().filter_map(entry).collect())
}

/// Submits a script of `folder`, to start once the jobs `after` have ended, and returns its job's id.
pub fn submit(folder: &Path, script: &str, log: &str, options: &[OsString], after: &[u64]) -> Outcome<u64> {
    let mut sbatch = command("sbatch");
    sbatch
        .arg("--parsable")
        .arg("--chdir")
        .arg(folder)
        .arg("--output")
        .arg(log_pattern(folder, log))
        .args(options);
    if !after.is_empty() {
        let ids: Vec<String> = after.iter().map(u64::to_string).collect();
        sbatch.arg(format!("--dependency=afterany:{}", ids.join(":")));
    }
    // A site's wrapper may print lines of its own, and the cluster's name may follow the id.
    let answer = output(sbatch.arg(folder.join(script)))?;
    let id = answer.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| Failure::machine(format!("sbatch printed no job id for {script}")))
}

/// Slurm reads the whole of a log's path as a pattern, in which `%` starts a field. After a backslash anywhere it
/// knows no fields, so the tasks then share one log.
fn log_pattern(folder: &Path, log: &str) -> OsString {
    let bytes = folder.as_os_str().as_encoded_bytes();
    let (special, log) =
        if bytes.contains(&b'\\') { (b'\\', log.replace("%a", "all")) } else { (b'%', log.into()) };
    let doubled = bytes.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == special)));
    // SAFETY: These are the bytes of an `OsStr`, with ASCII added next to ASCII.
    let folder = unsafe { OsString::from_encoded_bytes_unchecked(doubled.collect()) };
    Path::new(&folder).join(log).into()
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if MISLEADING_VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}

fn output(command: &mut Command) -> Outcome<String> {
    let program = command.get_program().display().to_string();
    let cause = match command.output() {
        Ok(output) if output.status.success() => return Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => match String::from_utf8_lossy(&output.stderr).trim() {
            "" => output.status.to_string(),
            complaint => complaint.replace('\n', "; "),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            "it is not on PATH; run this on a Slurm cluster, or write the scripts with --dry-run".to_owned()
        }
        Err(error) => error.to_string(),
    };
    Err(Failure::machine(format!("{program} failed: {cause}")))
}
