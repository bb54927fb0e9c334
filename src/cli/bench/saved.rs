//! Reads what `bench --json` printed, here or on other machines.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use queens::{DeviceKind, MAX_SIZE, Rule};
use serde_json::Value;

use super::table::ResultTable;
use super::timing::{TimedDevice, Timing};
use crate::cli::files;
use crate::cli::status::{Failure, Outcome};

/// Room for over a thousand results, where a race of every device has about a hundred.
const MOST_BYTES: u64 = 1 << 20;

/// A table for each race in these files.
pub fn read(paths: &[PathBuf]) -> Outcome<Vec<ResultTable>> {
    let mut tables = Vec::new();
    for path in paths {
        files::remember(path);
        let name = path.display().to_string();
        let timings = text_of(path).and_then(|text| timings_in(&text));
        let races = timings.map(races).map_err(|cause| Failure::input(format!("{name}: {cause}")))?;
        let is_alone = races.len() == 1;
        tables.extend((1..).zip(races).map(|(number, timings)| ResultTable {
            source: Some(if is_alone { name.clone() } else { format!("{name}:{number}") }),
            timings,
        }));
    }
    check_counts(&tables).map(|()| tables)
}

fn text_of(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
        return Err(format!("saved results may take at most {} MiB", MOST_BYTES >> 20));
    }
    // This heeds a byte-order mark: PowerShell's `>` writes UTF-16.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Objects one after another, or lists of them, as `jq` would leave them.
fn timings_in(text: &str) -> Result<Vec<Timing>, String> {
    let mut timings = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let objects =
            match value.map_err(|error| format!("this is not what `bench --json` prints: {error}"))? {
                Value::Array(objects) => objects,
                object => vec![object],
            };
        for object in objects {
            let timing =
                serde_path_to_error::deserialize(object).map_err(|error| error.to_string()).and_then(checked);
            timings.push(timing.map_err(|cause| format!("result {}: {cause}", timings.len() + 1))?);
        }
    }
    if timings.is_empty() { Err("it holds no results".to_owned()) } else { Ok(timings) }
}

fn checked(timing: Timing) -> Result<Timing, String> {
    let rule: Rule = timing.rule.parse().map_err(|error| format!("`rule` is wrong: {error}"))?;
    let is_decimal = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_kind = |device: &TimedDevice| {
        [DeviceKind::Gpu, DeviceKind::Software, DeviceKind::Cpu].into_iter().any(|kind| device.is(kind))
    };
    let [fastest, slowest] = timing.seconds_range;
    let demands = [
        ((1..=MAX_SIZE).contains(&timing.size), format!("`size` must be from 1 to {MAX_SIZE}")),
        (is_decimal(&timing.count), "`count` must be decimal digits".into()),
        (timing.all_devices().iter().all(has_kind), "a device's `kind` must be gpu, software or cpu".into()),
        (timing.seconds > 0.0, "`seconds` must be above 0".into()),
        ((fastest..=slowest).contains(&timing.seconds), "`seconds` must lie within `seconds_range`".into()),
    ];
    match demands.into_iter().find(|(holds, _)| !holds) {
        Some((_, demand)) => Err(demand),
        None => Ok(Timing { rule: rule.name().to_owned(), ..timing }),
    }
}

/// Parts the timings of files that were joined.
fn races(timings: Vec<Timing>) -> Vec<Vec<Timing>> {
    let mut races: Vec<Vec<Timing>> = Vec::new();
    for timing in timings {
        let is_repeated_by = |other: &Timing| {
            (other.size, other.counter(), other.all_devices())
                == (timing.size, timing.counter(), timing.all_devices())
        };
        let is_its_race = |race: &&mut Vec<Timing>| {
            (&race[0].origin, &race[0].rule) == (&timing.origin, &timing.rule)
                && !race.iter().any(is_repeated_by)
        };
        match races.last_mut().filter(is_its_race) {
            Some(race) => race.push(timing),
            None => races.push(vec![timing]),
        }
    }
    races
}

/// The time of a wrong count is worth nothing, whichever of the two it is.
fn check_counts(tables: &[ResultTable]) -> Outcome<()> {
    let mut firsts = HashMap::new();
    for table in tables {
        let source = table.source.as_deref().unwrap_or_default();
        for Timing { size, rule, count, .. } in &table.timings {
            let &mut (first, whose) = firsts.entry((size, rule)).or_insert((count, source));
            if first != count {
                return Err(Failure::input(format!(
                    "the counts for {rule} N={size} disagree: {whose} has {first}, and {source} has {count}"
                )));
            }
        }
    }
    Ok(())
}
