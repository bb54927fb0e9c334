//! What a count tells as it goes, and when it ends.

use std::time::Duration;

use super::Method;
use crate::engine::Device;
use crate::number::Count;

/// The outcome of a count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The count, or a shard's subtotal. `None` if the work was stopped first.
    pub count: Option<Count>,
    /// What the finished work adds up to.
    pub at_least: Count,
    /// The method that was used.
    pub method: Method,
    /// The devices that did the work. Never empty.
    pub devices: Vec<Device>,
    /// The rows that the CPU stage placed, under [`Method::Backtrack`].
    pub depth: Option<usize>,
    /// The plan's prefixes or row sets.
    pub items: u64,
    /// The units that they were dealt into.
    pub units: u32,
    /// The queens that the engines placed.
    pub nodes: u64,
    /// The steps that all lanes took for those, idle ones included.
    pub lane_steps: u64,
    /// The time taken to open devices, compile their shaders and try them.
    pub start_up_time: Duration,
    /// The time of the CPU stage.
    pub plan_time: Duration,
    /// The time of the search.
    pub engine_time: Duration,
}

impl Report {
    pub(super) fn new(method: Method, device: Device) -> Self {
        let (at_least, start_up_time, plan_time, engine_time) = Default::default();
        let devices = vec![device];
        let (items, units, nodes, lane_steps) = Default::default();
        Self {
            count: None,
            at_least,
            method,
            devices,
            depth: None,
            items,
            units,
            nodes,
            lane_steps,
            start_up_time,
            plan_time,
            engine_time,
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
    /// The time left, once it can be told.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// A stage that has done `share` of its work in `elapsed`.
    pub(super) fn new(stage: &'static str, share: f64, elapsed: Duration) -> Self {
        let seconds = elapsed.as_secs_f64() * (1.0 - share).max(0.0) / share;
        let remaining = (share > 0.0).then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        Self { stage, share, nodes_per_second: 0.0, remaining }
    }
}

pub(super) type Listener<'a> = &'a mut dyn FnMut(Event);
