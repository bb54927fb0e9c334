//! The folder of a count on a cluster: what it is for, what has been submitted, and what is finished.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use queens::{Count, Counter, Event, Stop};

use super::definition::{BOARD, Definition};
use crate::cli::journals::journals_in;
use crate::cli::status::{Failure, Outcome};

pub const COUNT_SCRIPT: &str = "count.sh";
pub const MERGE_SCRIPT: &str = "merge.sh";
/// Slurm puts the task's number for `%a`.
pub const COUNT_LOG: &str = "logs/%a.log";
pub const MERGE_LOG: &str = "logs/merge.log";
pub const TOTAL: &str = "total";
const DEFINITION: &str = "definition.txt";
/// A line for each job submitted. It also marks the folder as this command's, and carries its lock.
const JOBS: &str = "slurm-jobs.txt";
const LOGS: &str = "logs";

#[derive(Clone, Copy)]
pub enum Submission {
    Count(u64),
    Merge(u64),
}

pub struct Standing {
    /// Shards, rising.
    pub unfinished: Vec<u32>,
    /// Only if there is none of them.
    pub total: Option<Count>,
}

pub struct Folder {
    path: PathBuf,
    jobs: File,
}

impl Folder {
    /// Makes the folder or takes it up again, and holds it until the process ends.
    pub fn open(path: &Path, definition: &Definition) -> Outcome<Self> {
        let refusal = |cause: &str| Failure::input(format!("{}: {cause}", path.display()));
        if path.exists() && !path.is_dir() {
            return Err(refusal("this is not a folder"));
        }
        fs::create_dir_all(path).map_err(unwritable(path))?;
        let journals = journals_in(path)?;
        let own_files = [BOARD, COUNT_SCRIPT, MERGE_SCRIPT, TOTAL, DEFINITION].map(|name| path.join(name));
        if let (false, Some(file)) =
            (path.join(JOBS).exists(), own_files.iter().chain(&journals).find(|file| file.exists()))
        {
            let file = file.display();
            return Err(Failure::input(format!(
                "{file}: `queens slurm` did not write this; use a new --dir"
            )));
        }
        let jobs = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path.join(JOBS))
            .map_err(unwritable(path))?;
        if let Err(TryLockError::WouldBlock) = jobs.try_lock() {
            return Err(refusal("another `queens slurm` is using this folder"));
        }
        let folder = Self { path: path.canonicalize().map_err(unwritable(path))?, jobs };
        if journals.is_empty() && folder.submissions()?.is_empty() {
            folder.write(DEFINITION, &definition.text)?;
        } else if let Some(difference) = definition.difference(&folder.read(DEFINITION)?) {
            return Err(refusal(&format!("this is the folder of another count ({difference})")));
        }
        definition.board.iter().try_for_each(|text| folder.write(BOARD, text))?;
        fs::create_dir_all(path.join(LOGS)).map_err(unwritable(path))?;
        Ok(folder)
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every job submitted from here, the oldest first.
    pub fn submissions(&self) -> Outcome<Vec<Submission>> {
        let job = |line: &str| match line.split_once(' ')? {
            ("count", id) => id.parse().ok().map(Submission::Count),
            ("merge", id) => id.parse().ok().map(Submission::Merge),
            _ => None,
        };
        // Where locks are mandatory, as on SMB, only the handle that holds the lock may read the file.
        let text = (&self.jobs).rewind().and_then(|()| io::read_to_string(&self.jobs));
        Ok(text.map_err(unreadable(&self.path.join(JOBS)))?.lines().filter_map(job).collect())
    }

    pub fn job_ids(&self) -> Outcome<Vec<u64>> {
        Ok(self
            .submissions()?
            .into_iter()
            .map(|(Submission::Count(id) | Submission::Merge(id))| id)
            .collect())
    }

    pub fn record(&self, job: Submission) -> Outcome<()> {
        let line = match job {
            Submission::Count(id) => format!("count {id}\n"),
            Submission::Merge(id) => format!("merge {id}\n"),
        };
        (&self.jobs).write_all(line.as_bytes()).map_err(unwritable(&self.path.join(JOBS)))
    }

    /// A journal is whole before it is verified, so then a shard also needs the mark that its task leaves.
    pub fn standing(&self, shards: u32, is_verified: bool) -> Outcome<Standing> {
        let (journals, mut blanks) = (journals_in(&self.path)?, 0);
        // A merge that verifies nothing has one kind of note: that a journal holds nothing yet.
        let count_blank = |event| blanks += usize::from(matches!(event, Event::Note(_)));
        let merged = match Counter::default().merge(&journals, &Stop::new(), count_blank) {
            Err(_) if blanks == journals.len() => {
                return Ok(Standing { unfinished: (1..=shards).collect(), total: None });
            }
            merged => merged?,
        };
        if merged.shards != shards {
            let (path, found) = (self.path.display(), merged.shards);
            return Err(Failure::input(format!("{path}: its journals are of {found} shards, not {shards}")));
        }
        let is_unfinished = |shard: &u32| {
            merged.missing.binary_search(shard).is_ok() || (is_verified && !self.mark(*shard).exists())
        };
        let unfinished: Vec<u32> = (1..=shards).filter(is_unfinished).collect();
        Ok(Standing { total: merged.count.filter(|_| unfinished.is_empty()), unfinished })
    }

    /// Takes away whatever says that these shards, or the count, are finished. A journal may have been lost.
    pub fn reopen(&self, shards: &[u32]) -> Outcome<()> {
        let remove = |path: PathBuf| match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(&path)(error)),
            _ => Ok(()),
        };
        shards.iter().map(|&shard| self.mark(shard)).chain([self.path.join(TOTAL)]).try_for_each(remove)
    }

    /// Replaces a file at a stroke, since a task may be reading it.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Outcome<()> {
        let (path, draft) = (self.path.join(name), self.path.join(format!(".{name}.draft")));
        let write = || -> io::Result<()> {
            let mut file = File::create(&draft)?;
            file.write_all(text.as_ref())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().map_err(unwritable(&path))
    }

    fn read(&self, name: &str) -> Outcome<String> {
        let path = self.path.join(name);
        fs::read_to_string(&path).map_err(unreadable(&path))
    }

    fn mark(&self, shard: u32) -> PathBuf {
        self.path.join(format!("{shard}.done"))
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::input(format!("{}: {error}", path.display()))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::machine(format!("cannot write {}: {error}", path.display()))
}
