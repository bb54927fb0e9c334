//! Reads a journal line by line, and tells a torn end from damage.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::header::{Header, KEYS, MAGIC, NEWEST_FORMAT, Unreadable};
use super::{ENGINE_NAMES, KERNEL_IN_FORMAT_1, checksum, unreadable};
use crate::error::{Error, Result};
use crate::run::ledger::{Author, Code, EngineKind, Ledger, Record};

/// The longest good line lists 1,024 blocked cells.
const LONGEST_LINE: u64 = 1 << 13;
/// It leaves room for the lines that a later release may add.
const LONGEST_HEADER: usize = 100;
const DAMAGED_HEADER: &str = "the journal's header is damaged";

/// Reads the header. `None` where the file is a journal's beginning that was cut off, or empty.
pub fn start<Source: Read>(source: Source, path: &Path) -> Result<Option<(Header, Records<Source>)>> {
    let (source, path) = (BufReader::new(source), path.to_owned());
    let mut lines = JournalLines { source, path, number: 0, length: 0, bytes: Vec::new() };
    let Some(format) = read_format(&mut lines)? else { return Ok(None) };
    let (mut text, mut keys, mut damage) = (format!("{MAGIC}{format}\n"), KEYS.iter(), None);
    while let Some(line) = lines.next()? {
        let is_known = match line.text.split_once(' ') {
            Some((word, _)) => keys.any(|key| *key == word),
            None => line.is_cut && keys.any(|key| key.starts_with(&line.text)),
        };
        // A good checksum may yet show that a later release wrote this line.
        if !is_known || lines.number > LONGEST_HEADER {
            damage.get_or_insert_with(|| lines.refuse(DAMAGED_HEADER));
        }
        match line.text.strip_prefix("checksum ") {
            _ if line.is_cut || lines.number > LONGEST_HEADER => break,
            Some(stated) if stated == format!("{:08x}", checksum(0, &text)) => {
                let header =
                    Header::parse(format, &text).map_err(|why| lines.cannot_read(why, DAMAGED_HEADER))?;
                return Ok(Some((header.clone(), Records { lines, seed: checksum(0, &text), header })));
            }
            Some(_) => return Err(damage.unwrap_or_else(|| lines.refuse(DAMAGED_HEADER))),
            None => text.extend([&line.text, "\n"]),
        }
    }
    // An unfinished header is written over, so nothing but the beginning of a real one may pass for that.
    damage.map_or(Ok(None), Err)
}

fn read_format(lines: &mut JournalLines<impl Read>) -> Result<Option<u32>> {
    let Some(first) = lines.next()? else { return Ok(None) };
    let text = first.text.trim_start_matches('\u{feff}');
    if first.is_cut && MAGIC.starts_with(text) {
        return Ok(None);
    }
    match text.strip_prefix(MAGIC).and_then(|format| format.parse().ok()) {
        Some(format @ 1..=NEWEST_FORMAT) => Ok(Some(format)),
        Some(newer @ 1..) => Err(lines.cannot_read(Unreadable::Unknown(format!("format {newer}")), "")),
        _ => Err(Error::input(format!("{}: this is not a queens journal", lines.path.display()))),
    }
}

/// The lines after the header.
pub struct Records<Source> {
    lines: JournalLines<Source>,
    pub seed: u32,
    header: Header,
}

/// Where a journal's good lines end.
#[derive(Clone, Copy, Default)]
pub struct ValidEnd {
    pub length: u64,
    pub lacks_newline: bool,
}

enum Statement {
    Device(Arc<Author>),
    Record(Record),
    Recount(Record),
}

impl<Source: Read> Records<Source> {
    /// Returns the journal's devices, and its end without a torn last line.
    pub fn enter_into(mut self, ledger: &mut Ledger) -> Result<(Vec<Arc<Author>>, ValidEnd)> {
        const NONSENSE: &str = "the journal is damaged: this is no record of its count";
        let (mut authors, mut end) = (Vec::new(), self.lines.end());
        while let Some(line) = self.lines.next()? {
            if line.text.is_empty() {
                continue;
            }
            let Some(text) = self.checked(&line) else {
                if line.text.contains(MAGIC) {
                    let why = "a second journal begins here; cut the file in two, and merge takes both";
                    return Err(self.lines.refuse(&format!("two journals were joined: {why}")));
                } else if self.lines.is_torn_end(&line)? {
                    break;
                }
                return Err(self.lines.refuse("the journal is damaged: this line's checksum is wrong"));
            };
            match self.parse(text, &authors).map_err(|why| self.lines.cannot_read(why, NONSENSE))? {
                Statement::Device(author) => authors.push(author),
                // Whoever deleted the unit's record wants it counted again.
                Statement::Recount(recount) if !ledger.holds(recount.unit) => {}
                Statement::Record(record) | Statement::Recount(record) => {
                    let entered = ledger.enter(&record);
                    entered.map_err(|error| Error::machine(format!("{}: {error}", self.lines.place())))?;
                }
            }
            end = self.lines.end();
        }
        Ok((authors, end))
    }

    fn checked<'a>(&self, line: &'a JournalLine) -> Option<&'a str> {
        let (text, stated) = line.text.rsplit_once(' ')?;
        (stated.len() == 8 && u32::from_str_radix(stated, 16) == Ok(checksum(self.seed, text)))
            .then_some(text)
    }

    fn parse(&self, text: &str, authors: &[Arc<Author>]) -> std::result::Result<Statement, Unreadable> {
        let statement = match text.split_once(' ') {
            Some(("device", rest)) => {
                let rest =
                    rest.strip_prefix(&format!("{} ", authors.len() + 1)).ok_or(Unreadable::Nonsense)?;
                Some(Statement::Device(Arc::new(self.author(rest)?)))
            }
            Some(("recount", rest)) if self.header.format > 1 => {
                self.record(rest, authors).map(Statement::Recount)
            }
            Some((word, _)) if word.starts_with(char::is_alphabetic) => {
                return Err(Unreadable::Unknown(format!("a line `{word}`")));
            }
            _ => self.record(text, authors).map(Statement::Record),
        };
        statement.ok_or(Unreadable::Nonsense)
    }

    fn author(&self, text: &str) -> std::result::Result<Author, Unreadable> {
        let (name, rest) = text.split_once(' ').ok_or(Unreadable::Nonsense)?;
        let engine = ENGINE_NAMES.iter().find(|(_, known)| *known == name);
        let (engine, _) = *engine.ok_or_else(|| Unreadable::Unknown(format!("the engine {name}")))?;
        // Format 1 tells the scalar engine only in the description.
        let engine = if rest.contains("(cpu, scalar)") { EngineKind::Scalar } else { engine };
        let (name, description) = match self.header.format {
            1 => rest.rsplit_once(KERNEL_IN_FORMAT_1).map_or(("walk", rest), |(start, name)| (name, start)),
            _ => rest.split_once(' ').ok_or(Unreadable::Nonsense)?,
        };
        let kernel = name.parse().map_err(|_| Unreadable::Unknown(format!("the kernel {name}")))?;
        Ok(Author { code: Code { engine, kernel }, description: description.to_owned() })
    }

    fn record(&self, text: &str, authors: &[Arc<Author>]) -> Option<Record> {
        let from_one = |word: &str| word.parse::<u32>().ok()?.checked_sub(1);
        let [unit, subtotal, device, time] = *text.split(' ').collect::<Vec<_>>() else { return None };
        let (shard, units) = (self.header.shard, self.header.layout.units);
        let unit =
            from_one(unit).filter(|unit| *unit < units && unit % shard.count() + 1 == shard.index())?;
        let author = authors.get(from_one(device)? as usize)?.clone();
        Some(Record { unit, subtotal: subtotal.parse().ok()?, author, time: time.parse().ok()? })
    }
}

struct JournalLine {
    text: String,
    /// Whether it met the end of the file before a newline, whatever a running count has added since.
    is_cut: bool,
}

struct JournalLines<Source> {
    source: BufReader<Source>,
    path: PathBuf,
    number: usize,
    /// The bytes read so far.
    length: u64,
    bytes: Vec<u8>,
}

impl<Source: Read> JournalLines<Source> {
    /// White space at the end, which a journey through Windows or a mail adds, is dropped.
    fn next(&mut self) -> Result<Option<JournalLine>> {
        self.bytes.clear();
        let read = (&mut self.source).take(LONGEST_LINE).read_until(b'\n', &mut self.bytes);
        self.length += read.map_err(|error| unreadable(&self.path, &error))? as u64;
        self.number += usize::from(!self.bytes.is_empty());
        let text = String::from_utf8_lossy(&self.bytes).trim_end_matches([' ', '\t', '\r', '\n']).to_owned();
        let is_cut = !self.bytes.ends_with(b"\n") && (self.bytes.len() as u64) < LONGEST_LINE;
        Ok((!self.bytes.is_empty()).then_some(JournalLine { text, is_cut }))
    }

    fn end(&self) -> ValidEnd {
        ValidEnd { length: self.length, lacks_newline: !self.bytes.ends_with(b"\n") }
    }

    /// Whether nothing follows this line but the zeros that a power cut can leave.
    fn is_torn_end(&mut self, line: &JournalLine) -> Result<bool> {
        if line.is_cut {
            return Ok(true);
        }
        let other = (&mut self.source).bytes().find(|byte| !matches!(byte, Ok(0)));
        other.transpose().map(|byte| byte.is_none()).map_err(|error| unreadable(&self.path, &error))
    }

    fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }

    fn cannot_read(&self, why: Unreadable, damage: &str) -> Error {
        match why {
            Unreadable::Nonsense => self.refuse(damage),
            Unreadable::Unknown(what) => self
                .refuse(&format!("the journal has {what}, which this release does not know; upgrade queens")),
        }
    }

    fn refuse(&self, why: &str) -> Error {
        Error::input(format!("{}: {why}", self.place()))
    }
}
