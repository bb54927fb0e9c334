//! No bytes make the reading or the auditing of a journal panic, and a second copy changes no total.
//! `tests/journals` is a corpus to start from.
#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use queens::{Counter, Options, Stop};

fuzz_target!(|bytes: &[u8]| {
    merge(bytes);
    if let Some(journal) = str::from_utf8(bytes).ok().and_then(resealed) {
        merge(journal.as_bytes());
    }
});

fn merge(journal: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, journal).unwrap();
    let total = |copies| {
        let merged = Counter::default().merge(&vec![file.path(); copies], &Stop::new(), drop);
        merged.map(|merged| (merged.count, merged.at_least, merged.missing))
    };
    match total(1) {
        Ok(once) => assert_eq!(total(2), Ok(once)),
        Err(error) => return assert!(!error.to_string().contains('\n'), "{error}"),
    }
    // An audit builds the plan that the header describes.
    let mut options = Options::default();
    (options.verify, options.threads, options.max_memory) = (Some(0.01), Some(1), Some(64 << 20));
    let _ =
        Counter::new(options).merge(&[file.path()], &Stop::new().or_after(Duration::from_millis(50)), drop);
}

/// The same lines under good checksums, which random changes would never get past.
fn resealed(text: &str) -> Option<String> {
    let (header, rest) = text.split_once("checksum ")?;
    let checksum = |line: &str| crc32fast::hash(format!("{header}{line}").as_bytes());
    let bodies = rest.lines().skip(1).map(|line| line.rsplit_once(' ').map_or(line, |(body, _)| body));
    let lines: String = bodies.map(|body| format!("{body} {:08x}\n", checksum(body))).collect();
    Some(format!("{header}checksum {:08x}\n{lines}", checksum("")))
}
