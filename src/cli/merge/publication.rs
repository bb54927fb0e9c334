//! The account of a finished count that `merge --report` writes, in Markdown.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use queens::{Contribution, Count, Distinct, Merged};
use sha2::{Digest, Sha256};

use crate::cli::console::plain;
use crate::cli::status::{Failure, Outcome};
use crate::cli::units;

pub fn text(
    merged: &Merged,
    count: &Count,
    distinct: Option<&Distinct>,
    journals: &[PathBuf],
    has_recounted: bool,
) -> Outcome<String> {
    const UNRECORDED: &str =
        "\n\nSome of these recounts were made as this report was written, and are in no journal.";
    let (size, rule, version) = (merged.board.size(), merged.board.rule(), env!("CARGO_PKG_VERSION"));
    let marks = if merged.board.is_empty() { "" } else { ", with the regions and marks given below" };
    let classes = distinct.map(|it| format!(" Up to rotation and reflection they are **{}**.", it.count));
    let sections = [
        format!("# A count on the {size}×{size} board"),
        format!(
            "Under the {rule} rule{marks}, there are **{count}** solutions.{}",
            classes.unwrap_or_default()
        ),
        format!("This report was written by queens {version}, from the journals that it lists."),
        "## The plan".to_owned(),
        "The count is the sum of the subtotals of its units, which these lines of each journal define."
            .to_owned(),
        code(merged.plan.lines()),
        "## The devices".to_owned(),
        devices(merged),
        "## Verification".to_owned(),
        verification(merged) + if has_recounted && merged.units_verified > 0 { UNRECORDED } else { "" },
        "## Other checks".to_owned(),
        checks(merged, count, distinct),
        "## The journals".to_owned(),
        "Their SHA-256, as `sha256sum --check` reads it:".to_owned(),
        code(journals.iter().map(|path| digest_line(path)).collect::<Outcome<Vec<_>>>()?),
        "## To audit it".to_owned(),
        audit(journals),
    ];
    Ok(sections.join("\n\n") + "\n")
}

fn devices(merged: &Merged) -> String {
    let hours = |work: &Contribution| work.working_time.as_secs_f64() / 3600.0;
    let row = |it: &Contribution| {
        format!("| {} | {} | {:.2} | {} |", cell(&it.name), it.units, hours(it), dates(it))
    };
    let rows: Vec<String> = merged.by_device.iter().map(row).collect();
    let all: f64 = merged.by_device.iter().map(hours).sum();
    format!(
        "| device | units | hours | first and last record |\n| --- | --: | --: | --- |\n{}\n\n\
         That is {all:.2} hours in all. They are told from the times of the records, without the pauses.",
        rows.join("\n")
    )
}

fn verification(merged: &Merged) -> String {
    let (verified, all) = (merged.units_verified, merged.units);
    if verified == 0 {
        return "No unit has been recounted by other code.".to_owned();
    }
    let verifier = |it: &Contribution| format!("| {} | {} | {} |", cell(&it.name), it.units, dates(it));
    let sample = |it: &Contribution| {
        let caught = match it.units_verified {
            0 => "(no sample)".to_owned(),
            verified if verified == it.units => "any unit".to_owned(),
            _ => format!("{}% of its units", units::rounded(100.0 * it.detectable_share())),
        };
        format!("| {} | {} of {} | {caught} |", cell(&it.name), it.units_verified, it.units)
    };
    let verifiers: Vec<String> = merged.by_verifier.iter().map(verifier).collect();
    let samples: Vec<String> = merged.by_device.iter().map(sample).collect();
    format!(
        "Of the {all} units, other code has recounted {verified}, and none disagreed.\n\n\
         | recounted by | units | first and last record |\n| --- | --: | --- |\n{}\n\n\
         A random sample finds a device that is often wrong. The last column tells how often it would have to be \
         wrong for 19 such samples in 20 to show it. That holds only for the units that a sample was drawn from: \
         those that were finished at the time, in the shards that were verified.\n\n\
         | counted by | verified | would show if it were wrong in |\n| --- | --: | --- |\n{}",
        verifiers.join("\n"),
        samples.join("\n")
    )
}

fn checks(merged: &Merged, count: &Count, distinct: Option<&Distinct>) -> String {
    let mut checks = vec![
        "- Every line of every journal has a good checksum, apart from a torn last line, which is dropped."
            .to_owned(),
        format!(
            "- Each of the {} units has a subtotal, and no two records of a unit disagree.",
            merged.units
        ),
    ];
    if let (Some(Distinct { half_turn, quarter_turn, .. }), 2..) = (distinct, merged.board.size()) {
        checks.push(format!(
            "- A search of its own found {half_turn} solutions that a half turn leaves unchanged, and {quarter_turn} \
             that a quarter turn does. By Burnside's lemma, {count} + {half_turn} + 2 × {quarter_turn} must be \
             divisible by 8, and it is."
        ));
    }
    checks.join("\n")
}

fn audit(journals: &[PathBuf]) -> String {
    let names: Vec<String> = journals.iter().map(|path| shell_word(path)).collect();
    let commands = [
        format!("set -- {}", names.join(" ")),
        "queens merge \"$@\"".to_owned(),
        "python3 docs/audit.py \"$@\"".to_owned(),
        "queens verify \"$@\" --journal audit.journal --share 1%".to_owned(),
    ];
    format!(
        "These add the journals up, do so again by a script that shares no code with `queens`, and recount a \
         sample of your own. The script, and the definition of each unit (`docs/journal.md`), come with the source \
         of `queens`.\n\n{}",
        code(commands)
    )
}

fn digest_line(path: &Path) -> Outcome<String> {
    let mut hasher = Sha256::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hasher))
        .map_err(|error| Failure::input(format!("{}: {error}", path.display())))?;
    Ok(format!("{:x}  {}", hasher.finalize(), path.display()))
}

fn dates(work: &Contribution) -> String {
    let date = |time: &_| humantime::format_rfc3339_seconds(*time);
    work.dates.as_ref().map_or_else(String::new, |it| format!("{} to {}", date(it.start()), date(it.end())))
}

/// A block in which any text stays text.
fn code(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("    {}", plain(line.as_ref()))).collect::<Vec<_>>().join("\n")
}

/// Text from a journal, made safe for a table.
fn cell(text: &str) -> String {
    let escaped = |symbol: char| "\\`*_[]<>|&~$".contains(symbol).then_some('\\').into_iter().chain([symbol]);
    plain(text).chars().flat_map(escaped).collect()
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    let is_plain = text.chars().all(|symbol| symbol.is_alphanumeric() || "/._-".contains(symbol));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
