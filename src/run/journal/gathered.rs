//! Reads several journals of one count into one ledger.

use std::path::{Path, PathBuf};

use super::{Header, Purpose, read};
use crate::error::{Result, unless_stopped};
use crate::plan::{Plan, Request};
use crate::run::context::Context;
use crate::run::ledger::Ledger;

pub struct Gathered {
    /// The first journal. The headers of all define the same units.
    pub path: PathBuf,
    pub header: Header,
    pub ledger: Ledger,
    /// The most shards that the count, and not a verification, was cut into.
    pub shards: u32,
}

impl Gathered {
    /// `None` if no journal has so much as a header.
    pub fn read(context: &mut Context, paths: &[&Path]) -> Result<Option<Self>> {
        let mut journals = Vec::new();
        for &path in paths {
            match read(path)? {
                Some((header, _)) => journals.push((path, header.purpose != Purpose::Count)),
                None => context.note(format!("{}: holds nothing yet", path.display())),
            }
        }
        // Verifications come last, since a unit's first record tells who counted it.
        journals.sort_by_key(|&(_, is_verification)| is_verification);
        let mut gathered = None;
        for (path, is_verification) in journals {
            let Some((header, records)) = read(path)? else { continue };
            let all = gathered.get_or_insert_with(|| {
                let ledger = Ledger::new(header.layout.units);
                Self { path: path.to_owned(), header: header.clone(), ledger, shards: 1 }
            });
            header.check_same_count(path, &all.header, &all.path)?;
            all.shards = all.shards.max(if is_verification { 1 } else { header.shard.count() });
            records.enter_into(&mut all.ledger)?;
        }
        Ok(gathered)
    }

    /// Makes the plan that the journals were counted by. `None` if it was stopped.
    pub fn plan(&self, context: &mut Context) -> Result<Option<Plan>> {
        let Header { board, layout, .. } = &self.header;
        let plan =
            unless_stopped(context.planning(|budget| Plan::new(board, Request::Pinned(*layout), budget)))?;
        plan.iter().try_for_each(|plan| self.header.check_plan(plan, &self.path))?;
        Ok(plan)
    }
}
