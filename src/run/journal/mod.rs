//! The journal: an append-only text file of finished units. `docs/journal.md` is its specification.

mod gathered;
mod header;
mod lock;
mod reader;

pub use gathered::Gathered;
pub use header::{Header, Purpose};

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Shard;
use super::ledger::{Author, EngineKind, Ledger, Record};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::plan::Kernel;
use reader::{Records, ValidEnd};

const ENGINE_NAMES: [(EngineKind, &str); 3] =
    [(EngineKind::Cpu, "cpu"), (EngineKind::Shader, "shader"), (EngineKind::Scalar, "scalar")];
/// Format 1 has no word for the kernel, so any but `walk` ends the description, after this.
const KERNEL_IN_FORMAT_1: &str = ", kernel ";
/// The most that a power cut loses.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// Reads a journal's header, and leaves its records to be read. `None` if not even the header was finished.
fn read(path: &Path) -> Result<Option<(Header, Records<File>)>> {
    refuse_special_file(path)?;
    reader::start(File::open(path).map_err(|error| unreadable(path, &error))?, path)
}

/// The `*.journal` files in the folder of `path` that have a good header, by name.
pub fn headers_beside(path: &Path) -> impl Iterator<Item = (PathBuf, Header)> {
    let files = folder_of(path).read_dir().into_iter().flatten().flatten().map(|file| file.file_name());
    let is_hidden = |name: &std::ffi::OsString| name.as_encoded_bytes().starts_with(b".");
    let mut others: Vec<PathBuf> =
        files.filter(|it| !is_hidden(it)).map(|it| path.with_file_name(it)).collect();
    others.retain(|other| other.extension().is_some_and(|ending| ending == "journal"));
    others.sort();
    others.into_iter().filter_map(|other| read(&other).ok()?.map(|(header, _)| (other, header)))
}

/// `paths` without those that lead to the file `own`.
pub fn without<'a>(paths: &[&'a Path], own: &Path) -> Vec<&'a Path> {
    let real = own.canonicalize().ok();
    let is_own = |path: &Path| path == own || (real.is_some() && path.canonicalize().ok() == real);
    paths.iter().copied().filter(|path| !is_own(path)).collect()
}

/// A journal that this process alone is writing.
pub struct Journal {
    file: File,
    path: PathBuf,
    /// Why the file could be opened only for reading. That is no failure until there is something to write.
    read_only: Option<Error>,
    format: u32,
    purpose: Purpose,
    /// The header's checksum, which every later line's checksum starts from.
    seed: u32,
    /// The devices that have a line so far.
    authors: Vec<Arc<Author>>,
    /// Where the good lines end, until whatever is torn beyond that has been cut off.
    good_end: Option<ValidEnd>,
    unwritten: String,
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// Opens or creates the file, and returns what it holds of this work. It changes nothing in it.
    pub fn open(
        path: &Path,
        board: &Board,
        shard: Shard,
        purpose: Purpose,
    ) -> Result<(Self, Option<(Header, Ledger)>)> {
        let (file, read_only) = open_file(path)?;
        let (format, seed, authors, unwritten, unsynced_since) = Default::default();
        let (path, good_end) = (path.to_owned(), Some(ValidEnd::default()));
        let mut journal = Self {
            file,
            path,
            read_only,
            format,
            purpose,
            seed,
            authors,
            good_end,
            unwritten,
            unsynced_since,
        };
        let Some((header, records)) = reader::start(&journal.file, &journal.path)? else {
            return journal.check_writable().map(|()| (journal, None));
        };
        header.check_problem(board, &journal.path)?;
        header.check_task(shard, purpose, &journal.path)?;
        let (mut ledger, seed) = (Ledger::new(header.layout.units), records.seed);
        let (authors, good_end) = records.enter_into(&mut ledger)?;
        (journal.seed, journal.authors, journal.good_end) = (seed, authors, Some(good_end));
        journal.set_format(header.format);
        Ok((journal, Some((header, ledger))))
    }

    fn set_format(&mut self, format: u32) {
        self.format = format;
        if format == 1 && self.read_only.is_none() {
            lock::keep_first_release_out(&self.file);
        }
    }

    pub fn check_writable(&self) -> Result<()> {
        self.read_only.clone().map_or(Ok(()), Err)
    }

    /// Writes the header of a new journal.
    pub fn begin(&mut self, header: &Header) -> Result<()> {
        let text = header.to_string();
        self.set_format(header.format);
        self.seed = checksum(0, &text);
        self.unwritten = format!("{text}checksum {:08x}\n", self.seed);
        self.save()?;
        // A new file's name is on the disk only once its folder is synced. Not every system can do that.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    pub fn record(&mut self, record: &Record) {
        self.add_record("", record);
    }

    /// Keeps a recount that agrees. In a count's own journal it is no record, so that each unit has just one.
    pub fn confirm(&mut self, recount: &Record) {
        if self.purpose != Purpose::Count {
            self.record(recount);
        } else if self.format > 1 && self.read_only.is_none() {
            self.add_record("recount ", recount);
        }
    }

    fn add_record(&mut self, prefix: &str, Record { unit, subtotal, author, time }: &Record) {
        let device = self.authors.iter().position(|known| known == author).unwrap_or_else(|| {
            self.authors.push(author.clone());
            self.add_line(&format!("device {} {}", self.authors.len(), self.device_words(author)));
            self.authors.len() - 1
        });
        self.add_line(&format!("{prefix}{} {subtotal} {} {time}", unit + 1, device + 1));
    }

    fn device_words(&self, Author { code, description }: &Author) -> String {
        let (_, engine) = ENGINE_NAMES[code.engine as usize];
        match (self.format, code.engine, code.kernel) {
            (1, EngineKind::Scalar, _) => format!("cpu {description}"),
            (1, _, Kernel::Walk) => format!("{engine} {description}"),
            (1, _, kernel) => format!("{engine} {description}{KERNEL_IN_FORMAT_1}{kernel}"),
            (_, _, kernel) => format!("{engine} {kernel} {description}"),
        }
    }

    /// Hands the records to the system, which is enough to survive a kill, and now and then to the disk.
    pub fn flush(&mut self) -> Result<()> {
        self.write(self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY))
    }

    /// Puts every record on the disk.
    pub fn save(&mut self) -> Result<()> {
        self.write(true)
    }

    fn add_line(&mut self, text: &str) {
        writeln!(self.unwritten, "{text} {:08x}", checksum(self.seed, text))
            .expect("a string takes any text");
    }

    fn write(&mut self, should_sync: bool) -> Result<()> {
        // Taken first: after a failed write, writing them again would bury a torn line in the middle.
        let lines = std::mem::take(&mut self.unwritten);
        if !lines.is_empty() {
            self.check_writable()?;
        }
        let mut write = || -> io::Result<()> {
            if !lines.is_empty() {
                if let Some(ValidEnd { length, lacks_newline }) = self.good_end.take() {
                    self.file.set_len(length)?;
                    self.file.seek(SeekFrom::Start(length))?;
                    self.file.write_all(if lacks_newline { b"\n" } else { b"" })?;
                }
                self.file.write_all(lines.as_bytes())?;
                self.unsynced_since.get_or_insert_with(Instant::now);
            }
            if should_sync && self.unsynced_since.take().is_some() { self.file.sync_data() } else { Ok(()) }
        };
        write().map_err(|error| unwritable(&self.path, &error))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        lock::release(&self.file);
    }
}

/// The file, and why it cannot be written, if it can only be read.
fn open_file(path: &Path) -> Result<(File, Option<Error>)> {
    refuse_special_file(path)?;
    match lock::open_alone(path) {
        Ok(Some(file)) => Ok((file, None)),
        Ok(None) => Err(Error::input(format!("{}: another process is using this journal", path.display()))),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Err(unreadable(path, &error))
        }
        Err(error) => {
            let error = unwritable(path, &error);
            File::open(path).map_or(Err(error.clone()), |file| Ok((file, Some(error))))
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// CRC-32, as in zlib, going on from `seed`.
fn checksum(seed: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

/// Checked before opening, which on a pipe would wait for a writer.
fn refuse_special_file(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::input(format!("{}: a journal must be a plain file", path.display())));
    }
    Ok(())
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("{}: cannot open the journal: {error}", path.display()))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::machine(format!(
        "{}: cannot write the journal: {error}; what it holds is still good",
        path.display()
    ))
}
