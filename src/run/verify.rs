//! Recounts finished units by other code than counted them.

use std::sync::Arc;

use super::crew::Member;
use super::report::Listener;
use super::tally::{Stage, Tally};
use super::{Counter, Event};
use crate::engine::scalar::Scalar;
use crate::error::Result;

impl Counter {
    /// Recounts a random `share` of `units`, which are all finished: a GPU's on the CPU, and the CPU's on the
    /// plain scalar path. A mismatch is an error. Returns false if it was stopped first.
    pub(super) fn verify(
        &self,
        tally: &mut Tally,
        mut units: Vec<u32>,
        share: f64,
        listener: Listener,
    ) -> Result<bool> {
        let all = units.len();
        // Unseeded, so that nobody can know beforehand which units an audit will look at.
        fastrand::shuffle(&mut units);
        units.truncate((all as f64 * share).ceil() as usize);
        let chosen = units.len();
        let is_cpus = |&unit: &u32| {
            tally.ledger.get(unit).is_some_and(|entry| tally.ledger.authors[entry.author].is_cpu)
        };
        let (cpus, shaders): (Vec<u32>, Vec<u32>) = units.into_iter().partition(is_cpus);
        let scalar = Member::always(Arc::new(Scalar::new(self.devices.threads)));
        for (auditor, done_before, units) in
            [(scalar, 0, cpus.clone()), (self.devices.cpu()?, cpus.len(), shaders)]
        {
            let posts = self.posts(&[auditor], tally.plan, listener)?;
            let (_, _, is_done) =
                tally.count(&posts, Stage { name: "verifying", units, done_before }, listener)?;
            if !is_done {
                listener(Event::Note("stopped before the verification ended".to_owned()));
                return Ok(false);
            }
        }
        listener(Event::Note(format!("verified {chosen} of {all} units")));
        Ok(true)
    }
}
