//! What a count tells as it goes, and when it ends.

use std::time::Duration;

use super::{Distinct, Method};
use crate::engine::Device;
use crate::number::Count;
use crate::plan::Kernel;

/// The outcome of a count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The count, or the subtotal of a shard or a part. `None` if the work was stopped first.
    /// [`whole_count`](Self::whole_count) cannot mistake a subtotal for the answer.
    pub count: Option<Count>,
    /// What the finished work adds up to.
    pub at_least: Count,
    /// The method that was used.
    pub method: Method,
    /// The devices that did the work. Never empty.
    pub devices: Vec<Device>,
    /// The rows that the CPU stage placed, under [`Method::Backtrack`].
    pub depth: Option<usize>,
    /// The kernel that counted the most units, under [`Method::Split`].
    pub kernel: Option<Kernel>,
    /// The plan's prefixes or row sets.
    pub items: u64,
    /// The units that they were dealt into.
    pub units: u32,
    /// The queens that the engines placed.
    pub nodes: u64,
    /// The placements of one colour that they counted, under [`Method::Split`].
    pub placements: u64,
    /// The steps that all lanes took for those, idle ones included.
    pub lane_steps: u64,
    /// The time taken to open devices, compile their shaders and try them.
    pub start_up_time: Duration,
    /// The time of the CPU stage.
    pub plan_time: Duration,
    /// The time of the search.
    pub engine_time: Duration,
    /// After a verification, the units on which different code agrees.
    pub units_verified: Option<u32>,
    /// What [`Counter::count_distinct`](super::Counter::count_distinct) found, once it is finished.
    pub distinct: Option<Distinct>,
    pub(super) is_part: bool,
}

impl Report {
    /// The answer. `None` if the work was stopped, or was only a shard or a part of the count.
    pub fn whole_count(&self) -> Option<&Count> {
        self.count.as_ref().filter(|_| !self.is_part)
    }

    pub(super) fn new(method: Method, device: Device) -> Self {
        Self {
            count: None,
            at_least: Count::default(),
            method,
            devices: vec![device],
            depth: None,
            kernel: None,
            items: 0,
            units: 0,
            nodes: 0,
            placements: 0,
            lane_steps: 0,
            start_up_time: Duration::ZERO,
            plan_time: Duration::ZERO,
            engine_time: Duration::ZERO,
            units_verified: None,
            distinct: None,
            is_part: false,
        }
    }

    /// The effort of both, under the method and the devices of the one that did more.
    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            placements: self.placements + other.placements,
            lane_steps: self.lane_steps + other.lane_steps,
            start_up_time: self.start_up_time + other.start_up_time,
            plan_time: self.plan_time + other.plan_time,
            engine_time: self.engine_time + other.engine_time,
            units_verified: self.units_verified.zip(other.units_verified).map(|(one, other)| one + other),
            ..if other.nodes > self.nodes { other } else { self }
        }
    }

    pub(super) fn set_count(&mut self, count: Count, is_complete: bool) {
        self.count = is_complete.then(|| count.clone());
        self.at_least = count;
    }
}

/// News from a count that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The method and the devices are settled.
    #[non_exhaustive]
    Started {
        /// Never [`Method::Auto`].
        method: Method,
        /// Never empty.
        devices: Vec<Device>,
    },
    /// How far it has got. This comes several times a second.
    Progress(Progress),
    /// One line that the user should see, such as the loss of a device.
    Note(String),
}

/// How far one stage of a count has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// One word: `planning`, `counting` or `verifying`.
    pub stage: &'static str,
    /// The share of the stage that is done, from 0 to 1.
    pub share: f64,
    /// Zero where the stage places no queens.
    pub nodes_per_second: f64,
    /// Zero except under [`Method::Split`], whose kernels compare by this and not by nodes.
    pub placements_per_second: f64,
    /// The time left, once it can be told.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// A stage that has done `share` of its work in `elapsed`.
    pub(super) fn new(stage: &'static str, share: f64, elapsed: Duration) -> Self {
        let seconds = elapsed.as_secs_f64() * (1.0 - share).max(0.0) / share;
        let remaining = (share > 0.0).then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        Self { stage, share, nodes_per_second: 0.0, placements_per_second: 0.0, remaining }
    }
}

pub(super) type Listener<'a> = &'a mut dyn FnMut(Event);
