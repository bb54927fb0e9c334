//! Adds journals up.

use std::path::Path;

use super::journal::{self, Header};
use super::ledger::Ledger;
use super::tally::Tally;
use super::{Counter, Event, Method};
use crate::board::Board;
use crate::error::{Error, Result, unless_stopped};
use crate::number::Count;
use crate::plan::{Plan, Request};
use crate::stop::Stop;

/// What some journals of one count add up to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The problem, as the journals state it.
    pub board: Board,
    /// The method that they were counted by.
    pub method: Method,
    /// The count. `None` while a shard is missing, or if the verification was stopped.
    pub count: Option<Count>,
    /// What the finished units add up to.
    pub at_least: Count,
    /// How many shards the count was cut into. Where the journals differ, the largest number.
    pub shards: u32,
    /// Those of them that have unfinished units, from 1, rising.
    pub missing: Vec<u32>,
}

impl Counter {
    /// Adds up journals of one count, which it only reads. A unit counts once however often it appears, and two
    /// records that disagree are an error. [`Options::verify`](super::Options::verify) audits the result.
    pub fn merge(
        &self,
        journals: &[impl AsRef<Path>],
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Merged> {
        self.check_limits()?;
        let mut merged: Option<(&Path, Header, Ledger)> = None;
        let mut shards = 1;
        for path in journals.iter().map(AsRef::as_ref) {
            let Some((header, records)) = journal::read(path)? else {
                listener(Event::Note(format!("{}: holds nothing yet", path.display())));
                continue;
            };
            shards = shards.max(header.shard.count());
            let (first_path, first, ledger) =
                merged.get_or_insert_with(|| (path, header.clone(), Ledger::new(header.layout.units)));
            header.check_same_count(path, first, first_path)?;
            records.enter_into(ledger)?;
        }
        let (path, header, ledger) =
            merged.ok_or_else(|| Error::input("there is no journal with anything in it to merge"))?;
        let units = header.layout.units;
        let mut missing: Vec<u32> =
            (0..units).filter(|&unit| ledger.get(unit).is_none()).map(|unit| unit % shards + 1).collect();
        missing.sort_unstable();
        missing.dedup();
        let (total, mut is_complete) = ledger.total(0..units)?;
        if let (true, Some(share)) = (is_complete, self.options.verify) {
            is_complete = self.audit(path, &header, ledger, share, stop, &mut listener)?;
        }
        let (at_least, method) = (Count::from(total), header.layout.shape.into());
        Ok(Merged {
            board: header.board,
            method,
            count: is_complete.then(|| at_least.clone()),
            at_least,
            shards,
            missing,
        })
    }

    fn audit(
        &self,
        path: &Path,
        header: &Header,
        ledger: Ledger,
        share: f64,
        stop: &Stop,
        listener: &mut dyn FnMut(Event),
    ) -> Result<bool> {
        let units = 0..header.layout.units;
        if let Some(reason) = header.board.obstruction() {
            return match ledger.total(units)?.0 {
                0 => Ok(true),
                total => Err(Error::machine(format!("the journals claim {total} solutions, but {reason}"))),
            };
        }
        let plan = self.planning(stop, listener, |budget| {
            Plan::new(&header.board, Request::Pinned(header.layout), budget)
        });
        let Some(plan) = unless_stopped(plan)? else { return Ok(false) };
        header.check_plan(&plan, path)?;
        self.verify(&mut Tally { plan: &plan, ledger, journal: None, stop }, units.collect(), share, listener)
    }
}
