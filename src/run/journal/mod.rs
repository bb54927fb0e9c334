//! The journal: an append-only text file of finished units. `docs/journal.md` is its specification.

mod header;
mod reader;

pub use header::Header;

use std::fmt::Write as _;
use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::Shard;
use super::ledger::{Author, Ledger};
use crate::board::Board;
use crate::error::{Error, Result};
use reader::{End, Records};

/// The most that a power cut loses.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// Reads a journal's header, and leaves its records to be read. `None` if not even the header was finished.
pub fn read(path: &Path) -> Result<Option<(Header, Records<File>)>> {
    refuse_special_file(path)?;
    reader::start(File::open(path).map_err(|error| unreadable(path, &error))?, path)
}

/// A journal that this process alone is writing.
pub struct Journal {
    file: File,
    path: PathBuf,
    /// The header's checksum, which every later line's checksum starts from.
    seed: u32,
    /// The devices that have a line so far.
    authors: Vec<Author>,
    /// Where the good lines end, until whatever is torn beyond that has been cut off.
    good_end: Option<End>,
    unwritten: String,
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// Opens or creates the file, and returns what it holds of this count. It changes nothing in it.
    pub fn open(path: &Path, board: &Board, shard: Shard) -> Result<(Self, Option<(Header, Ledger)>)> {
        refuse_special_file(path)?;
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = opened.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => unreadable(path, &error),
            _ => unwritable(path, &error),
        })?;
        // Some network file systems have no locks. Two writers there damage the file, which is then refused.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(format!("{}: another process is using this journal", path.display())));
        }
        let (seed, authors, unwritten, unsynced_since) = Default::default();
        let mut journal = Self {
            file,
            path: path.to_owned(),
            seed,
            authors,
            good_end: Some(End::default()),
            unwritten,
            unsynced_since,
        };
        let Some((header, records)) = reader::start(&journal.file, path)? else { return Ok((journal, None)) };
        header.check_problem(board, shard, path)?;
        let (mut ledger, seed) = (Ledger::new(header.layout.units), records.seed);
        let (authors, good_end) = records.enter_into(&mut ledger)?;
        (journal.seed, journal.authors, journal.good_end) = (seed, authors, Some(good_end));
        Ok((journal, Some((header, ledger))))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the header of a new journal.
    pub fn begin(&mut self, header: &Header) -> Result<()> {
        let text = header.to_string();
        self.seed = checksum(0, &text);
        self.unwritten = format!("{text}checksum {:08x}\n", self.seed);
        self.save()?;
        // A new file's name is on the disk only once its folder is synced. Not every system can do that.
        let folder =
            self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    pub fn record(&mut self, unit: u32, subtotal: u128, author: &Author) {
        let device = self.authors.iter().position(|known| known == author).unwrap_or_else(|| {
            self.authors.push(author.clone());
            let code = if author.is_cpu { "cpu" } else { "shader" };
            self.add_line(&format!("device {} {code} {}", self.authors.len(), author.description));
            self.authors.len() - 1
        });
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        self.add_line(&format!("{} {subtotal} {} {time}", unit + 1, device + 1));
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
        let mut write = || -> io::Result<()> {
            if !lines.is_empty() {
                if let Some(End { length, lacks_newline }) = self.good_end.take() {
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

/// Closing alone would not unlock it while a process that another thread is starting shares the descriptor.
impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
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
