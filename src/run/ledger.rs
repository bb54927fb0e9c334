//! The subtotals of the finished units. Each unit counts once, however often it is entered.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use crate::engine::{Device, DeviceKind};
use crate::error::{Error, Result};
use crate::plan::Kernel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineKind {
    Cpu,
    Shader,
    Scalar,
}

/// The code that counted a unit. A unit is verified once two different codes agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub engine: EngineKind,
    pub kernel: Kernel,
}

/// Who counted a unit: a device, and the code that it ran.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Author {
    pub code: Code,
    pub description: String,
}

impl Author {
    pub fn new(device: &Device, kernel: Kernel) -> Arc<Self> {
        // Without it, the identical cards of a cluster's machines would pass for one.
        static HOST: LazyLock<String> = LazyLock::new(|| {
            sysinfo::System::host_name().map_or_else(String::new, |it| format!(", in {it}"))
        });
        let engine = match device.kind {
            DeviceKind::Cpu if device.backend == "scalar" => EngineKind::Scalar,
            DeviceKind::Cpu => EngineKind::Cpu,
            DeviceKind::Gpu | DeviceKind::Software => EngineKind::Shader,
        };
        let description = format!("{device}, {}{}", device.driver, *HOST).replace(char::is_control, " ");
        Arc::new(Self { code: Code { engine, kernel }, description })
    }
}

impl fmt::Display for Author {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, kernel {}", self.description, self.code.kernel)
    }
}

/// One count of one unit.
#[derive(Clone)]
pub struct Record {
    pub unit: u32,
    pub subtotal: u128,
    pub author: Arc<Author>,
    /// In seconds since 1970.
    pub time: u64,
}

impl Record {
    pub fn now(unit: u32, subtotal: u128, author: &Arc<Author>) -> Self {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { unit, subtotal, author: author.clone(), time }
    }
}

/// A record's author and time in eight bytes, since a ledger may hold two million.
#[derive(Clone, Copy)]
struct Signature {
    author: u32,
    time: u32,
}

#[derive(Clone, Copy)]
struct FinishedUnit {
    subtotal: u128,
    counted: Signature,
    /// The first record by other code.
    recounted: Option<Signature>,
}

pub struct Ledger {
    authors: Vec<Arc<Author>>,
    author_numbers: HashMap<Arc<Author>, u32>,
    units: Vec<Option<FinishedUnit>>,
}

impl Ledger {
    pub fn new(units: u32) -> Self {
        Self { authors: Vec::new(), author_numbers: HashMap::new(), units: vec![None; units as usize] }
    }

    /// Fails if the unit already has another subtotal.
    pub fn enter(&mut self, record: &Record) -> Result<()> {
        let author = *self.author_numbers.entry(record.author.clone()).or_insert_with(|| {
            self.authors.push(record.author.clone());
            self.authors.len() as u32 - 1
        });
        let signature = Signature { author, time: record.time.try_into().unwrap_or(u32::MAX) };
        let first = FinishedUnit { subtotal: record.subtotal, counted: signature, recounted: None };
        let known = self.units[record.unit as usize].get_or_insert(first);
        let first_author = &self.authors[known.counted.author as usize];
        if known.subtotal != record.subtotal {
            let (unit, one, other) = (record.unit + 1, known.subtotal, record.subtotal);
            return Err(Error::machine(format!(
                "the counts of unit {unit} disagree: {one} on {first_author}, but {other} on {}",
                record.author
            )));
        }
        if first_author.code != record.author.code {
            known.recounted.get_or_insert(signature);
        }
        Ok(())
    }

    /// Enters what another ledger of the same plan holds.
    pub fn enter_all(&mut self, other: &Self) -> Result<()> {
        let records = |unit| other.first_record(unit).into_iter().chain(other.recount(unit));
        (0..other.units.len() as u32).flat_map(records).try_for_each(|record| self.enter(&record))
    }

    pub fn holds(&self, unit: u32) -> bool {
        self.units[unit as usize].is_some()
    }

    pub fn is_verified(&self, unit: u32) -> bool {
        self.units[unit as usize].is_some_and(|known| known.recounted.is_some())
    }

    pub fn first_record(&self, unit: u32) -> Option<Record> {
        let known = self.units[unit as usize]?;
        Some(self.record(unit, known.subtotal, known.counted))
    }

    /// The record that verified the unit.
    pub fn recount(&self, unit: u32) -> Option<Record> {
        let known = self.units[unit as usize]?;
        Some(self.record(unit, known.subtotal, known.recounted?))
    }

    fn record(&self, unit: u32, subtotal: u128, Signature { author, time }: Signature) -> Record {
        Record { unit, subtotal, author: self.authors[author as usize].clone(), time: time.into() }
    }

    /// Those among `units` that are finished, by their first author.
    pub fn by_author(&self, units: &[u32]) -> Vec<(Arc<Author>, Vec<u32>)> {
        let mut groups: Vec<_> = self.authors.iter().map(|author| (author.clone(), Vec::new())).collect();
        for &unit in units {
            if let Some(known) = self.units[unit as usize] {
                groups[known.counted.author as usize].1.push(unit);
            }
        }
        groups.retain(|(_, units)| !units.is_empty());
        groups
    }

    /// The sum of those among `units` that are finished, and whether all are.
    pub fn total(&self, units: &[u32]) -> Result<(u128, bool)> {
        let mut finished = units.iter().filter_map(|&unit| self.units[unit as usize]);
        let total = finished.try_fold(0u128, |total, known| total.checked_add(known.subtotal));
        let total = total.ok_or_else(|| Error::machine("the subtotals add up to more than any board has"))?;
        Ok((total, units.iter().all(|&unit| self.holds(unit))))
    }
}
