//! The subtotals of the finished units. Each unit counts once, however often it is entered.

use crate::engine::{Device, DeviceKind};
use crate::error::{Error, Result};

/// The device that counted a unit, as a journal keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    pub is_cpu: bool,
    pub description: String,
}

impl From<&Device> for Author {
    fn from(device: &Device) -> Self {
        let description = format!("{device}, {}", device.driver).replace(char::is_control, " ");
        Self { is_cpu: device.kind == DeviceKind::Cpu, description }
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub subtotal: u128,
    /// An index into the ledger's authors.
    pub author: usize,
}

pub struct Ledger {
    pub authors: Vec<Author>,
    entries: Vec<Option<Entry>>,
}

impl Ledger {
    pub fn new(units: u32) -> Self {
        Self { authors: Vec::new(), entries: vec![None; units as usize] }
    }

    pub fn author(&mut self, author: Author) -> usize {
        self.authors.iter().position(|known| *known == author).unwrap_or_else(|| {
            self.authors.push(author);
            self.authors.len() - 1
        })
    }

    /// Fails if the unit already has another subtotal.
    pub fn enter(&mut self, unit: u32, entry: Entry) -> Result<()> {
        let known = *self.entries[unit as usize].get_or_insert(entry);
        if known.subtotal == entry.subtotal {
            return Ok(());
        }
        let [one, other] =
            [known, entry].map(|it| format!("{} on {}", it.subtotal, self.authors[it.author].description));
        Err(Error::machine(format!("the counts of unit {} disagree: {one}, but {other}", unit + 1)))
    }

    pub fn get(&self, unit: u32) -> Option<Entry> {
        self.entries[unit as usize]
    }

    /// The sum of those among `units` that are finished, and whether all are.
    pub fn total(&self, units: impl Iterator<Item = u32>) -> Result<(u128, bool)> {
        let (mut total, mut is_complete) = (0u128, true);
        for entry in units.map(|unit| self.get(unit)) {
            is_complete &= entry.is_some();
            let sum = total.checked_add(entry.map_or(0, |entry| entry.subtotal));
            total = sum.ok_or_else(|| Error::machine("the subtotals add up to more than any board has"))?;
        }
        Ok((total, is_complete))
    }
}
