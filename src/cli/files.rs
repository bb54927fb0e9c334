//! Finds the files of a folder, reads a file within the size limit, and keeps what was read from being
//! overwritten.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use queens::MAX_FILE_BYTES;
use same_file::Handle;

use super::status::{Failure, Outcome};

/// Markdown and images.
const SKIPPED_EXTENSIONS: [&str; 15] = [
    "md", "markdown", "mdx", "png", "jpg", "jpeg", "gif", "svg", "webp", "bmp", "ico", "tif", "tiff", "avif",
    "heic",
];
const LICENCES: [&str; 5] = ["license", "licence", "unlicense", "copying", "notice"];

/// What this command has read, with `-` for standard input.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes [`spare`] refuse this file from now on.
pub fn remember(input: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(input.to_owned());
}

/// Refuses an output that is one of the inputs, under whatever name or link.
pub fn spare(output: &Path) -> Outcome<()> {
    // Only plain files are opened: a pipe would wait, and a terminal may well be both.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(written) = open(output) else { return Ok(()) };
    let is_written = |input: &&PathBuf| {
        let read = if input.as_os_str() == "-" { Handle::stdin().ok() } else { open(input) };
        read.is_some_and(|read| read == written)
    };
    match INPUTS.lock().unwrap_or_else(PoisonError::into_inner).iter().find(is_written) {
        Some(input) => Err(Failure::input(format!(
            "writing {} would overwrite the input {}; name another file",
            output.display(),
            input.display()
        ))),
        None => Ok(()),
    }
}

/// The bytes of a file, or of standard input for `-`. It stops reading at the limit, so a device may be named.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    remember(path);
    let limit = MAX_FILE_BYTES as u64;
    let too_large = || io::Error::other(format!("a file may hold at most {} MiB", limit >> 20));
    let (source, length): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    if length > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The files below `folder` that should hold boards, in natural order; with the error, those that cannot.
pub fn below(folder: &Path) -> Vec<(PathBuf, io::Result<()>)> {
    let mut found = Vec::new();
    walk(folder.to_owned(), &mut Vec::new(), &mut found);
    found
}

fn walk(path: PathBuf, ancestors: &mut Vec<PathBuf>, found: &mut Vec<(PathBuf, io::Result<()>)>) {
    let listing = fs::metadata(&path).and_then(|metadata| match metadata.file_type() {
        kind if kind.is_dir() => Ok(Some((path.canonicalize()?, names_in(&path)?))),
        kind if kind.is_file() => Ok(None),
        // Opening a pipe would wait for a writer.
        _ => Err(io::Error::other("this is neither a file nor a folder")),
    });
    match listing {
        // A link back up would list the same boards for ever.
        Ok(Some((real, _))) if ancestors.contains(&real) => {}
        Ok(Some((real, names))) => {
            ancestors.push(real);
            names.iter().for_each(|name| walk(path.join(name), ancestors, found));
            ancestors.pop();
        }
        _ if is_skipped(&path) => {}
        file => found.push((path, file.map(drop))),
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by_cached_key(|name| (natural_key(&name.to_string_lossy()), name.clone()));
    Ok(names)
}

fn is_skipped(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let first_word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    SKIPPED_EXTENSIONS.contains(&extension)
        || LICENCES.iter().any(|&licence| licence == first_word || licence == extension)
        || matches!(name.as_str(), "thumbs.db" | "desktop.ini")
}

/// Sorts `level2` before `level10`, whatever the case: each number has its length put in front of it.
fn natural_key(name: &str) -> Vec<u8> {
    let (name, mut key) = (name.to_lowercase(), Vec::new());
    for run in name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        let mut run = run;
        if run[0].is_ascii_digit() {
            run = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', u8::try_from(run.len()).unwrap_or(u8::MAX)]);
        }
        key.extend(run);
    }
    key
}
