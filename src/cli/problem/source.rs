//! What an argument stands for.

use std::ops::RangeInclusive;
use std::path::Path;

use queens::MAX_SIZE;

/// A board without slashes is tried only if it is too long to be a slip in a file's name.
const LEAST_UNBROKEN_BOARD: usize = 16;

pub enum Source {
    /// Empty boards, or why there are none such.
    Sizes(Result<RangeInclusive<usize>, String>),
    Folder,
    /// It may be missing, or standard input.
    File,
    /// An address, or a board on one line.
    Typed,
    /// No file has this name. It counts as a board if it reads as one with regions.
    PerhapsTyped,
}

impl Source {
    pub fn of(argument: &str) -> Self {
        let path = Path::new(argument);
        let range = argument.split_once("..").filter(|(first, last)| is_number(first) && is_number(last));
        match range {
            _ if argument == "-" => Self::File,
            _ if is_number(argument) && size(argument).is_ok() => Self::Sizes(sizes(argument, argument)),
            _ if path.is_dir() => Self::Folder,
            _ if path.symlink_metadata().is_ok() => Self::File,
            _ if is_number(argument) => Self::Sizes(sizes(argument, argument)),
            Some((first, last)) => Self::Sizes(sizes(first, last)),
            None if argument.contains("starbattle/") && argument.contains('?') => Self::Typed,
            None if is_mostly_square(argument) => Self::Typed,
            None if argument.len() >= LEAST_UNBROKEN_BOARD => Self::PerhapsTyped,
            None => Self::File,
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn size(digits: &str) -> Result<usize, String> {
    let size = digits.parse().ok().filter(|size| (1..=MAX_SIZE).contains(size));
    size.ok_or_else(|| format!("a board's size is from 1 to {MAX_SIZE}, not {digits}"))
}

fn sizes(first: &str, last: &str) -> Result<RangeInclusive<usize>, String> {
    let sizes = size(first)?..=size(last)?;
    if sizes.is_empty() { Err(format!("a range of sizes rises: write {last}..{first}")) } else { Ok(sizes) }
}

/// Whether most of the parts between slashes are about as long as there are parts, as a path's seldom are.
fn is_mostly_square(text: &str) -> bool {
    let rows: Vec<&str> = text.split('/').collect();
    let cells = |row: &str| match row.split([' ', ',']).filter(|label| !label.is_empty()).count() {
        0 | 1 => row.chars().count(),
        labels => labels,
    };
    let slack = usize::from(rows.len() > 2);
    let fitting = rows.iter().filter(|row| cells(row).abs_diff(rows.len()) <= slack).count();
    rows.len() > 1 && 4 * fitting >= 3 * rows.len()
}
