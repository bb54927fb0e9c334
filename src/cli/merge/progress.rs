//! Says how far a count has got, from its journals.

use std::time::SystemTime;

use queens::{Contribution, Merged};

use crate::cli::units;
use crate::cli::wording::counted;

/// With more shards than this, only those under way get a line.
const MOST_SHARD_LINES: usize = 256;

pub fn lines(merged: &Merged, now: SystemTime) -> Vec<String> {
    let Merged { units: all, units_done: done, units_verified: verified, shards, .. } = *merged;
    let percent = (1000 * u64::from(done) / u64::from(all)) as f64 / 10.0;
    let mut lines = vec![format!("units: {done} of {all} done ({percent:.1}%), {verified} verified")];
    if done == all {
        return lines;
    }
    if shards > 1 {
        lines.push(format!("{} of {shards} shards are missing or unfinished", merged.missing.len()));
    }
    lines.extend(merged.units_per_hour.map(|pace| {
        let left = units::time(f64::from(all - done) / pace * 3600.0);
        format!("pace of the last hours: {} units an hour, so about {left} left", units::rounded(pace))
    }));
    for (index, shard) in (0..).zip(&merged.by_shard) {
        let size = (all - index).div_ceil(shards);
        if merged.by_shard.len() <= MOST_SHARD_LINES || (1..size).contains(&shard.units) {
            lines.push(format!("shard {}: {} of {size} units{}", shard.name, shard.units, state(shard, now)));
        }
    }
    let device = |it: &Contribution| {
        format!("device {}: {}{}", it.name, counted(it.units as usize, "unit"), state(it, now))
    };
    lines.extend(merged.by_device.iter().map(device));
    lines
}

fn state(work: &Contribution, now: SystemTime) -> String {
    let Some(dates) = &work.dates else { return String::new() };
    let age = now.duration_since(*dates.end()).unwrap_or_default().as_secs().max(1);
    format!(", {} verified, last record {} ago", work.units_verified, units::time(age as f64))
}
