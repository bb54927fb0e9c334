//! Adds journals up.

use std::path::Path;

use super::context::Context;
use super::contribution::{self, Contribution};
use super::journal::Gathered;
use super::recorder::Recorder;
use super::{Method, verify};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::number::Count;

/// What some journals of one count add up to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The problem, as the journals state it.
    pub board: Board,
    /// The method that they were counted by.
    pub method: Method,
    /// The lines of their headers that define the units: the problem and the plan.
    pub plan: String,
    /// The count. `None` while a shard is missing, or if the verification was stopped.
    pub count: Option<Count>,
    /// What the finished units add up to.
    pub at_least: Count,
    /// How many shards the count was cut into. Where the journals differ, the largest number.
    pub shards: u32,
    /// Those of them that have unfinished units, from 1, rising.
    pub missing: Vec<u32>,
    /// The plan's units.
    pub units: u32,
    /// Those that are finished.
    pub units_done: u32,
    /// Those on which different code agrees.
    pub units_verified: u32,
    /// The pace of the six hours up to the newest record. `None` where there are too few records to tell.
    pub units_per_hour: Option<f64>,
    /// What is finished of each shard, in order. Shards past the last unit are left out.
    pub by_shard: Vec<Contribution>,
    /// What each device counted, with each kernel.
    pub by_device: Vec<Contribution>,
    /// What each device verified, with each kernel.
    pub by_verifier: Vec<Contribution>,
}

pub fn merge(context: &mut Context, paths: &[&Path]) -> Result<Merged> {
    let gathered = Gathered::read(context, paths)?;
    let mut gathered =
        gathered.ok_or_else(|| Error::input("there is no journal with anything in it to merge"))?;
    let (all, shards) = (0..gathered.header.layout.units, gathered.shards);
    let (done, missing): (Vec<u32>, Vec<u32>) = all.clone().partition(|&unit| gathered.ledger.holds(unit));
    let at_least = Count::from(gathered.ledger.total(&done)?.0);
    let mut is_complete = missing.is_empty();
    if context.options.verify.is_some() {
        if let Some(plan) = gathered.plan(context)? {
            let mut recorder = Recorder { plan: &plan, ledger: gathered.ledger, journal: None };
            is_complete &= verify::own_work(context, &mut recorder, &gathered.header.board, &done)?;
            gathered.ledger = recorder.ledger;
        } else {
            is_complete = false;
        }
    }
    let mut missing: Vec<u32> = missing.into_iter().map(|unit| unit % shards + 1).collect();
    missing.sort_unstable();
    missing.dedup();
    let Gathered { header, ledger, .. } = gathered;
    Ok(Merged {
        method: header.layout.shape.into(),
        plan: header.count_lines(),
        board: header.board,
        count: is_complete.then(|| at_least.clone()),
        at_least,
        shards,
        missing,
        units: all.end,
        units_done: done.len() as u32,
        units_verified: done.iter().filter(|&&unit| ledger.is_verified(unit)).count() as u32,
        units_per_hour: contribution::units_per_hour(&ledger, &done),
        by_shard: contribution::by_shard(&ledger, all.end, shards),
        by_device: contribution::by_author(
            &ledger,
            done.iter().filter_map(|&unit| ledger.first_record(unit)),
        ),
        by_verifier: contribution::by_author(&ledger, done.iter().filter_map(|&unit| ledger.recount(unit))),
    })
}
