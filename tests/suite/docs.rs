//! The README and the docs: their commands print what they show, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::run;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(ROOT);
    let files =
        [root.to_owned(), root.join("docs")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each line with the language of the code block that it is in, if any. The fences are left out.
fn lines(page: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut language = None;
    page.lines().filter_map(move |line| match line.strip_prefix("```") {
        Some(name) => {
            language = language.is_none().then_some(name);
            None
        }
        None => Some((language, line)),
    })
}

/// The commands of a page's `console` blocks, each with the lines shown below it.
fn commands(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
    for (_, line) in lines(page).filter(|(language, _)| *language == Some("console")) {
        match (line.strip_prefix("$ "), commands.last_mut()) {
            (Some(command), _) => commands.push((command.to_owned(), Vec::new())),
            (None, Some((command, _))) if command.ends_with('\\') => command.extend(["\n", line]),
            (None, Some((_, shown))) => shown.push(line),
            (None, None) => panic!("`{line}` stands in a console block before any command"),
        }
    }
    commands
}

/// A shown line `...` stands for any lines.
fn agree(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", shown @ ..], _) => (0..=printed.len()).any(|skipped| agree(shown, &printed[skipped..])),
        ([one, shown @ ..], [other, printed @ ..]) => one == other && agree(shown, printed),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// Runs a page's commands in turn in a folder of their own, and tells of those that go wrong.
fn wrong_commands(page: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("tests")).unwrap();
    for shared in ["docs", "tests/boards", "tests/journals", "tests/screenshots"] {
        let mut copy = Command::new("cp");
        run(copy.arg("-R").arg(Path::new(ROOT).join(shared)).arg(folder.path().join(shared)), "").prints("");
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_queens")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let fault = |(command, shown): (String, Vec<&str>)| {
        let ran = run(Command::new("sh").args(["-c", &command]).current_dir(&folder).env("PATH", &path), "");
        let is_right = ran.status == 0 && agree(&shown, &ran.out.lines().collect::<Vec<_>>());
        (!is_right).then(|| format!("$ {command}\n{}\n(status {}) {}", ran.out, ran.status, ran.err))
    };
    commands(page).into_iter().filter_map(fault).collect()
}

/// The targets of a page's links and images within the repository.
fn links(page: &str) -> impl Iterator<Item = &str> {
    let prose = lines(page).filter(|(language, _)| language.is_none());
    let outside_code = prose.flat_map(|(_, line)| line.split('`').step_by(2));
    let targets = outside_code.flat_map(|text| text.split("](").skip(1).chain(text.split("src=\"").skip(1)));
    targets.filter_map(|rest| rest.split([')', '"', ' ']).next()).filter(|target| !target.contains(':'))
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    lines(page).filter(|(language, line)| language.is_none() && line.starts_with('#')).map(|(_, heading)| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    })
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = |text: String| anchors(&text).any(|other| other == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

#[test]
fn commands_succeed_and_print_what_the_pages_show() {
    let pages = pages();
    assert!(pages.iter().any(|(_, text)| !commands(text).is_empty()));
    let faults = |(path, text): &(PathBuf, String)| {
        wrong_commands(text)
            .iter()
            .map(|fault| format!("\n{}: {fault}\n", path.display()))
            .collect::<String>()
    };
    let report: String = pages.iter().map(faults).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_command_that_fails_or_prints_something_else_is_caught() {
    let page = "```console\n$ seq 4\n1\n...\n4\n$ seq 2\n1\n$ seq 1\n2\n$ false\n```\n```sh\n$ exit 1\n```\n";
    let wrong = wrong_commands(page);
    let commands: Vec<&str> = wrong.iter().filter_map(|fault| fault.lines().next()).collect();
    assert_eq!(commands, ["$ seq 2", "$ seq 1", "$ false"]);
}

#[test]
fn relative_links_resolve() {
    let pages = pages();
    let mut links: Vec<_> =
        pages.iter().flat_map(|(path, text)| links(text).map(move |link| (path, link))).collect();
    assert!(!links.is_empty());
    links.retain(|(path, link)| !resolves(path, link));
    assert!(links.is_empty(), "these lead nowhere: {links:#?}");
}
