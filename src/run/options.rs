//! How a count is to be done.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::error::Error;
use crate::plan::Kernel;

const MOST_THREADS: usize = 4096;

/// A way of counting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest for the problem. The choice never depends on the machine.
    #[default]
    Auto,
    /// Prefixes, then a bitmask search. It serves every board of queens. With several stars, it lists the solutions.
    Backtrack,
    /// The two colours apart, for the classic rule without regions.
    Split,
    /// A recurrence, for the LinkedIn rule on an empty board.
    Formula,
    /// Row by row on the CPU: how kings and stars are counted, and the LinkedIn rule cell by cell. It cannot be asked for.
    Sweep,
}

impl Method {
    /// The method's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Split => "split",
            Self::Formula => "formula",
            Self::Sweep => "sweep",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Auto, Self::Backtrack, Self::Split, Self::Formula]
            .into_iter()
            .find(|method| method.name() == text)
            .ok_or_else(|| Error::input("the methods are auto, backtrack, split and formula"))
    }
}

/// Which devices count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// A hardware GPU when there is one and the job outlasts its start-up, else the CPU.
    Auto,
    /// The best adapter, hardware before software.
    Gpu,
    /// The best hardware adapter.
    Hardware,
    /// A software adapter.
    Software,
    /// Native threads. No driver is loaded.
    Cpu,
    /// Every hardware GPU and the CPU together.
    All,
    /// Every device whose name or PCI address holds this text, in either case.
    Name(String),
    /// One entry of [`devices`](crate::devices), from 1.
    Index(usize),
}

impl FromStr for DeviceChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match text.trim().to_lowercase().as_str() {
            "" | "0" => {
                return Err(Error::input(
                    "a device is auto, gpu, hardware, software, cpu, all, a name, or an index from 1",
                ));
            }
            "auto" => Self::Auto,
            "gpu" => Self::Gpu,
            "hardware" => Self::Hardware,
            "software" => Self::Software,
            "cpu" => Self::Cpu,
            "all" => Self::All,
            // Longer numbers are names, such as 4090.
            other => other
                .parse()
                .ok()
                .filter(|&index| index < 100)
                .map_or_else(|| Self::Name(text.trim().to_owned()), Self::Index),
        })
    }
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Hardware => "hardware",
            Self::Software => "software",
            Self::Cpu => "cpu",
            Self::All => "all",
            Self::Name(name) => name,
            Self::Index(index) => return index.fmt(formatter),
        })
    }
}

/// One of several even shares of a count. It is written `I/K`, with I from 1 to K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// The `index`-th of `count` shares, from 1.
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        if (1..=count).contains(&index) { Ok(Self { index, count }) } else { Err(Self::misspelt()) }
    }

    /// Which share this is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// This shard's part of a plan with so many units.
    pub(crate) fn units(self, units: u32) -> impl Iterator<Item = u32> {
        (self.index - 1..units).step_by(self.count as usize)
    }

    fn misspelt() -> Error {
        Error::input("a shard is written I/K, with I from 1 to K, such as 3/16")
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        numbers.ok_or_else(Self::misspelt).and_then(|(index, count)| Self::new(index, count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// The settings of a [`Counter`](crate::Counter). Start from the default, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How to count.
    pub method: Method,
    /// The devices, which share one queue. None means [`DeviceChoice::Auto`].
    pub devices: Vec<DeviceChoice>,
    /// The rows that the CPU stage places, from 0 to N. It implies [`Method::Backtrack`].
    pub depth: Option<usize>,
    /// How [`Method::Split`], which it implies, counts a unit. By default, the faster on each device.
    pub kernel: Option<Kernel>,
    /// CPU threads. By default, those that the process may use.
    pub threads: Option<usize>,
    /// A cap in bytes on the plan and the tables. By default, most of what the process may use.
    pub max_memory: Option<u64>,
    /// Records finished work in this file, and goes on from what it holds.
    pub journal: Option<PathBuf>,
    /// Does only this share. It needs a journal.
    pub shard: Option<Shard>,
    /// Leaves out the units that these journals hold, and takes the plan from them. It needs a journal, which may be
    /// among them.
    pub skip: Vec<PathBuf>,
    /// Recounts this share of each device's units, above 0 and up to 1, by other code than counted them.
    pub verify: Option<f64>,
    /// Decides which units that share is. By default they are drawn at random.
    pub seed: Option<u64>,
}

impl Options {
    /// The checks that need no board.
    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(threads) = self.threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
            Err(Error::input(format!("the threads are from 1 to {MOST_THREADS}, not {threads}")))
        } else if self.verify.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
            Err(Error::input("the share to verify is above 0% and at most 100%"))
        } else if self.shard.is_some() && self.journal.is_none() {
            Err(Error::input("a shard needs a journal to keep its subtotal in"))
        } else if !self.skip.is_empty() && self.journal.is_none() {
            Err(Error::input("a count that skips units needs a journal to keep its own in"))
        } else {
            Ok(())
        }
    }

    pub(super) fn refuse_journal(&self, what: &str) -> Result<(), Error> {
        match self.journal {
            Some(_) => Err(Error::input(format!("a journal is for the plain count, not for {what}"))),
            None => Ok(()),
        }
    }

    pub(super) fn own_shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    pub(super) fn needs_units(&self) -> bool {
        self.journal.is_some() || self.verify.is_some()
    }

    pub(super) fn allows_cpu_alone(&self) -> bool {
        self.devices.iter().all(|choice| matches!(choice, DeviceChoice::Auto | DeviceChoice::Cpu))
    }
}
