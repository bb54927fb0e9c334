//! `queens slurm`.

mod args;
mod definition;
mod folder;
mod scheduler;
mod script;

use std::collections::BTreeSet;
use std::path::PathBuf;

use queens::{Board, Counter, DeviceChoice, ErrorKind, Stop};

use super::console::Console;
use super::merge::as_ranges;
use super::status::{Failure, Outcome, Status};
use super::wording;
pub use args::SlurmArgs;
use definition::Definition;
use folder::{Folder, Standing, Submission};
use scheduler::Queued;

impl SlurmArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problem = self.problem.load_one("slurm")?;
        problem.notes_without_claim().for_each(|note| console.note(note));
        let board = problem.board.clone()?;
        self.check(&board)?;
        let definition = Definition::new(&self, &board)?;
        let folder = Folder::open(&self.dir, &definition)?;
        let rule = wording::rule(&self.problem, &[problem]).unwrap_or_default();
        console
            .note(format!("{rule}, method {}, on what each task is given", self.counting.options().method));

        // The queue is read before the journals, so that a task which ends in between is seen in one of them.
        let queued = if self.dry_run { Vec::new() } else { scheduler::queued(&folder.job_ids()?)? };
        let Standing { unfinished, total } = folder.standing(self.shards, self.verify.verify.is_some())?;
        if let Some(total) = total {
            console.note(format!(
                "every shard is finished, so there is nothing to submit; the total is {total}"
            ));
            if !self.dry_run {
                folder.write(folder::TOTAL, format!("{total}\n"))?;
            }
            return Ok(Status::Done);
        }
        let most_tasks = if self.dry_run { scheduler::USUAL_MOST_TASKS } else { scheduler::most_tasks()? };
        let width = self.shards.min(most_tasks);
        let tasks = idle_tasks(&unfinished, width, &queued);
        folder.reopen(&unfinished)?;
        if !tasks.is_empty() {
            folder.write(
                folder::COUNT_SCRIPT,
                script::count(&self, &definition, folder.path(), &tasks, width)?,
            )?;
        }
        folder.write(folder::MERGE_SCRIPT, script::merge(&self, folder.path())?)?;
        console.note(format!(
            "unfinished: {} of {}",
            unfinished.len(),
            wording::counted(self.shards as usize, "shard")
        ));
        if self.dry_run {
            console.print(self.dir.join(folder::COUNT_SCRIPT).display())?;
        } else {
            console.print(self.submit(&folder, &tasks, &queued, console)?)?;
        }
        Ok(Status::Done)
    }

    /// Refuses now what every task would refuse after its wait in the queue.
    fn check(&self, board: &Board) -> Outcome<()> {
        scheduler::check_options(&self.sbatch)?;
        let is_named =
            |choice: &&DeviceChoice| matches!(choice, DeviceChoice::Name(_) | DeviceChoice::Index(_));
        if let Some(choice) = self.counting.device.iter().find(is_named) {
            return Err(Failure::input(format!(
                "--device {choice} could name another job's card; ask Slurm for one instead, as in -- --gpus=TYPE:1"
            )));
        }
        // An estimate that is stopped at once checks the options, and touches no journal.
        let (mut options, stop) = (self.counting.options(), Stop::new());
        (options.devices, options.journal) = (vec![DeviceChoice::Cpu], Some(PathBuf::new()));
        stop.request();
        match Counter::new(options).estimate(board, &stop, drop) {
            Err(error) if error.kind() == ErrorKind::Input => Err(error.into()),
            // What this machine lacks, the nodes may have.
            _ => Ok(()),
        }
    }

    /// Submits the tasks, and a merge to follow them and those still queued. Returns the newest array's id.
    fn submit(&self, folder: &Folder, tasks: &[u32], queued: &[Queued], console: &Console) -> Outcome<u64> {
        let mut arrays: BTreeSet<u64> =
            queued.iter().filter(|it| it.task.is_some()).map(|it| it.job).collect();
        if !arrays.is_empty() {
            let waiting: BTreeSet<u32> = queued.iter().filter_map(|it| it.task).collect();
            console.note(format!("still queued or running: tasks {}", as_ranges(&Vec::from_iter(waiting))));
        }
        if !tasks.is_empty() {
            let id =
                scheduler::submit(folder.path(), folder::COUNT_SCRIPT, folder::COUNT_LOG, &self.sbatch, &[])?;
            folder.record(Submission::Count(id))?;
            arrays.insert(id);
            console.note(format!("job {id} runs tasks {}", as_ranges(tasks)));
        }
        let is_merge_queued = matches!(folder.submissions()?.last(), Some(&Submission::Merge(id)) if queued.iter().any(|it| it.job == id));
        let arrays = Vec::from_iter(arrays);
        if !is_merge_queued {
            let id = scheduler::submit(
                folder.path(),
                folder::MERGE_SCRIPT,
                folder::MERGE_LOG,
                &self.sbatch,
                &arrays,
            )?;
            folder.record(Submission::Merge(id))?;
            console.note(format!("job {id} will then write {}", self.dir.join(folder::TOTAL).display()));
        }
        Ok(*arrays.last().expect("an unfinished shard's task was queued, or has been submitted"))
    }
}

/// The tasks that have an unfinished shard and are not in the queue, rising.
/// Of `width` tasks, the T-th counts the shards T, T + `width`, and so on.
fn idle_tasks(unfinished: &[u32], width: u32, queued: &[Queued]) -> Vec<u32> {
    let needed: BTreeSet<u32> = unfinished.iter().map(|shard| (shard - 1) % width + 1).collect();
    needed.difference(&queued.iter().filter_map(|it| it.task).collect()).copied().collect()
}
