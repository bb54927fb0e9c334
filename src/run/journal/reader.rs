//! Reads a journal line by line, and tells a torn end from damage.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::header::{Header, KEYS, MAGIC, VERSION};
use super::{checksum, unreadable};
use crate::error::{Error, Result};
use crate::run::ledger::{Author, Entry, Ledger};

/// The longest good line lists 1,024 blocked cells.
const LONGEST_LINE: u64 = 1 << 13;

/// Reads the header. `None` where the file is a journal's beginning that was cut off, or empty.
pub fn start<Source: Read>(source: Source, path: &Path) -> Result<Option<(Header, Records<Source>)>> {
    let mut lines = Lines {
        source: BufReader::new(source),
        path: path.to_owned(),
        number: 0,
        length: 0,
        bytes: Vec::new(),
    };
    let Some(first) = lines.next()? else { return Ok(None) };
    let mut text = first.text.trim_start_matches('\u{feff}').to_owned();
    if first.is_cut && format!("{MAGIC}{VERSION}").starts_with(&text) {
        return Ok(None);
    }
    match text.strip_prefix(MAGIC).and_then(|version| version.parse::<u32>().ok()) {
        Some(VERSION) => text.push('\n'),
        Some(newer) if newer > VERSION => {
            return Err(lines.refuse(&format!(
                "the journal has format {newer}, and this release reads format {VERSION}; upgrade queens"
            )));
        }
        _ => return Err(Error::input(format!("{}: this is not a queens journal", path.display()))),
    }
    // An unfinished header is written over, so nothing but the beginning of a real one may pass for that.
    let mut keys = KEYS.iter();
    while let Some(line) = lines.next()? {
        let is_header_line = match line.text.split_once(' ') {
            Some((word, _)) => keys.any(|key| *key == word),
            None => line.is_cut && keys.any(|key| key.starts_with(&line.text)),
        };
        match line.text.strip_prefix("checksum ") {
            _ if !is_header_line => return Err(lines.refuse("the journal's header is damaged")),
            _ if line.is_cut => break,
            Some(stated) => {
                let seed = checksum(0, &text);
                let header = Header::parse(&text).filter(|_| stated == format!("{seed:08x}"));
                let header = header.ok_or_else(|| lines.refuse("the journal's header is damaged"))?;
                return Ok(Some((header.clone(), Records { lines, seed, header })));
            }
            None => text.extend([&line.text, "\n"]),
        }
    }
    Ok(None)
}

/// The lines after the header.
pub struct Records<Source> {
    lines: Lines<Source>,
    pub seed: u32,
    header: Header,
}

/// Where a journal's good lines end.
#[derive(Clone, Copy, Default)]
pub struct End {
    pub length: u64,
    pub lacks_newline: bool,
}

enum Record {
    Device(Author),
    Unit { unit: u32, subtotal: u128, device: usize },
}

impl<Source: Read> Records<Source> {
    /// Returns the journal's devices, and its end without a torn last line.
    pub fn enter_into(mut self, ledger: &mut Ledger) -> Result<(Vec<Author>, End)> {
        let (mut authors, mut in_ledger, mut end) = (Vec::new(), Vec::new(), self.lines.end());
        while let Some(line) = self.lines.next()? {
            if line.text.is_empty() {
                continue;
            }
            let Some(text) = self.checked(&line) else {
                if self.lines.is_torn_end(&line)? {
                    break;
                }
                return Err(self.lines.refuse("the journal is damaged: this line's checksum is wrong"));
            };
            match self
                .parse(text, authors.len())
                .ok_or_else(|| self.lines.refuse("the journal is damaged: this is no record of its count"))?
            {
                Record::Device(author) => {
                    in_ledger.push(ledger.author(author.clone()));
                    authors.push(author);
                }
                Record::Unit { unit, subtotal, device } => {
                    let entered = ledger.enter(unit, Entry { subtotal, author: in_ledger[device] });
                    entered.map_err(|error| Error::machine(format!("{}: {error}", self.lines.place())))?;
                }
            }
            end = self.lines.end();
        }
        Ok((authors, end))
    }

    fn checked<'a>(&self, line: &'a Line) -> Option<&'a str> {
        let (text, stated) = line.text.rsplit_once(' ')?;
        (stated.len() == 8 && u32::from_str_radix(stated, 16) == Ok(checksum(self.seed, text)))
            .then_some(text)
    }

    fn parse(&self, text: &str, devices: usize) -> Option<Record> {
        let from_one = |word: &str| word.parse::<u32>().ok()?.checked_sub(1);
        match *text.splitn(4, ' ').collect::<Vec<_>>() {
            ["device", number, code @ ("cpu" | "shader"), description] => {
                (from_one(number)? as usize == devices).then(|| {
                    Record::Device(Author { is_cpu: code == "cpu", description: description.to_owned() })
                })
            }
            [unit, subtotal, device, time] => {
                let (shard, units) = (self.header.shard, self.header.layout.units);
                let unit = from_one(unit)
                    .filter(|unit| *unit < units && unit % shard.count() + 1 == shard.index())?;
                let device = Some(from_one(device)? as usize).filter(|&device| device < devices)?;
                time.parse::<u64>().ok()?;
                Some(Record::Unit { unit, subtotal: subtotal.parse().ok()?, device })
            }
            _ => None,
        }
    }
}

struct Line {
    text: String,
    /// Whether it met the end of the file before a newline, whatever a running count has added since.
    is_cut: bool,
}

struct Lines<Source> {
    source: BufReader<Source>,
    path: PathBuf,
    number: usize,
    /// The bytes read so far.
    length: u64,
    bytes: Vec<u8>,
}

impl<Source: Read> Lines<Source> {
    /// White space at the end, which a journey through Windows or a mail adds, is dropped.
    fn next(&mut self) -> Result<Option<Line>> {
        self.bytes.clear();
        let read = (&mut self.source).take(LONGEST_LINE).read_until(b'\n', &mut self.bytes);
        self.length += read.map_err(|error| unreadable(&self.path, &error))? as u64;
        self.number += usize::from(!self.bytes.is_empty());
        let text = String::from_utf8_lossy(&self.bytes).trim_end_matches([' ', '\t', '\r', '\n']).to_owned();
        let is_cut = !self.bytes.ends_with(b"\n") && (self.bytes.len() as u64) < LONGEST_LINE;
        Ok((!self.bytes.is_empty()).then_some(Line { text, is_cut }))
    }

    fn end(&self) -> End {
        End { length: self.length, lacks_newline: !self.bytes.ends_with(b"\n") }
    }

    /// Whether nothing follows this line but the zeros that a power cut can leave.
    fn is_torn_end(&mut self, line: &Line) -> Result<bool> {
        if line.is_cut {
            return Ok(true);
        }
        let other = (&mut self.source).bytes().find(|byte| !matches!(byte, Ok(0)));
        other.transpose().map(|byte| byte.is_none()).map_err(|error| unreadable(&self.path, &error))
    }

    fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }

    fn refuse(&self, why: &str) -> Error {
        Error::input(format!("{}: {why}", self.place()))
    }
}
