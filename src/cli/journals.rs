//! Finds the journals that a command names.

use std::path::{Path, PathBuf};

use clap::Args;
use queens::{Board, Method};

use super::console::Console;
use super::files;
use super::status::{Failure, Outcome};

#[derive(Args)]
pub struct JournalArgs {
    /// A journal, or a folder of *.journal files
    #[arg(id = "journals", value_name = "JOURNAL", required = true)]
    paths: Vec<PathBuf>,
    /// Look in folders at any depth
    #[arg(long)]
    recursive: bool,
}

impl JournalArgs {
    pub fn find(&self, console: &Console) -> Outcome<Vec<PathBuf>> {
        let mut journals = Vec::new();
        for path in &self.paths {
            let is_shallow = path.is_dir() && !self.recursive;
            let found = if is_shallow { journals_in(path)? } else { journals_at(path, console) };
            if found.is_empty() {
                let is_deeper = is_shallow && !journals_at(path, console).is_empty();
                let hint = if is_deeper { "; --recursive finds those in its folders" } else { "" };
                return Err(Failure::input(format!("{}: holds no *.journal file{hint}", path.display())));
            }
            journals.extend(found);
        }
        journals.iter().for_each(|journal| files::remember(journal));
        Ok(journals)
    }
}

/// The `*.journal` files in a folder, by name.
pub fn journals_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|error| Failure::input(format!("{}: {error}", folder.display())))?;
    // Hidden files are what copies and editors leave behind.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| is_journal(path) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

/// The `*.journal` files of a folder, at any depth; or the one file.
pub fn journals_at(path: &Path, console: &Console) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let keep = |(path, listed): (PathBuf, std::io::Result<()>)| {
        if let (Err(error), true) = (listed, path.is_dir()) {
            console.note(format!("{}: left out: {error}", path.display()));
        }
        is_journal(&path).then_some(path)
    };
    files::below(path).into_iter().filter_map(keep).collect()
}

pub fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "journal")
}

/// The line on standard error that says what so many journals are of.
pub fn heading(board: &Board, method: Method, journals: usize) -> String {
    format!("size {}, rule {}, method {method}, journals {journals}", board.size(), board.rule())
}
