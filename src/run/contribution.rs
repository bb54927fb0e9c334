//! What the times and authors of a count's records tell: who did how much, when, and how fast.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use super::ledger::{Ledger, Record};

const HOUR: u64 = 3600;

/// The finished units of one shard or one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contribution {
    /// The shard as `I/K`, or the device as its journal describes it.
    pub name: String,
    /// How many units.
    pub units: u32,
    /// Those of them on which different code agrees.
    pub units_verified: u32,
    /// The times of the first and the last of them. `None` if there are none.
    pub dates: Option<RangeInclusive<SystemTime>>,
    /// The time between those, without the pauses.
    pub working_time: Duration,
}

impl Contribution {
    /// The share of wrong units that would have shown 19 times in 20, if the verified ones were drawn at random.
    pub fn detectable_share(&self) -> f64 {
        detectable_share(self.units_verified)
    }

    fn new(name: String, ledger: &Ledger, records: &[(u32, u64)]) -> Self {
        let mut times: Vec<u64> = records.iter().map(|&(_, time)| time).collect();
        times.sort_unstable();
        let date = |time: &u64| SystemTime::UNIX_EPOCH + Duration::from_secs(*time);
        Self {
            name,
            units: records.len() as u32,
            units_verified: records.iter().filter(|&&(unit, _)| ledger.is_verified(unit)).count() as u32,
            dates: times.first().zip(times.last()).map(|(first, last)| date(first)..=date(last)),
            working_time: working_time(&times),
        }
    }
}

/// The share p at which a sample of k units has no wrong one just 1 time in 20: (1 − p)^k = 0.05.
pub fn detectable_share(sample: u32) -> f64 {
    1.0 - 0.05f64.powf(1.0 / f64::from(sample))
}

/// A gap between rising `times` is a pause if it is over a quarter of an hour, and far longer than the usual one.
fn working_time(times: &[u64]) -> Duration {
    let mut gaps: Vec<u64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let longest = gaps.get(gaps.len() / 2).map_or(0, |usual| 10 * usual).max(HOUR / 4);
    Duration::from_secs(gaps.into_iter().filter(|&gap| gap <= longest).sum())
}

pub fn by_shard(ledger: &Ledger, units: u32, shards: u32) -> Vec<Contribution> {
    let shard = |index: u32| {
        let records = (index..units).step_by(shards as usize).filter_map(|unit| ledger.first_record(unit));
        let records: Vec<_> = records.map(|record| (record.unit, record.time)).collect();
        Contribution::new(format!("{}/{shards}", index + 1), ledger, &records)
    };
    (0..shards.min(units)).map(shard).collect()
}

/// In the order of their names.
pub fn by_author(ledger: &Ledger, records: impl Iterator<Item = Record>) -> Vec<Contribution> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    records.for_each(|record| groups.entry(record.author).or_default().push((record.unit, record.time)));
    let mut all: Vec<_> = groups
        .iter()
        .map(|(author, records)| Contribution::new(author.to_string(), ledger, records))
        .collect();
    all.sort_by(|one, other| one.name.cmp(&other.name));
    all
}

/// The pace of the last six hours. They end at the newest record, since journals may be copies from some time ago.
pub fn units_per_hour(ledger: &Ledger, done: &[u32]) -> Option<f64> {
    let times = || done.iter().filter_map(|&unit| Some(ledger.first_record(unit)?.time));
    let newest = times().max()?;
    let oldest = times().filter(|time| time + 6 * HOUR >= newest).min().filter(|&oldest| oldest < newest)?;
    Some(times().filter(|&time| time > oldest).count() as f64 * HOUR as f64 / (newest - oldest) as f64)
}
