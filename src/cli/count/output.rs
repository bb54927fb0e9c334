//! The forms in which `count` prints.

use queens::{Board, Count, Kernel};
use serde_json::{Value, json};

use super::{CountArgs, Counted};
use crate::cli::console::{Console, plain};
use crate::cli::status::{Failure, Outcome};
use crate::cli::{devices, units, wording};
use crate::notation::{count_keys, decimals, distinct_keys, failure_keys, joined};

pub struct Output<'a> {
    pub console: &'a Console,
    pub args: &'a CountArgs,
    /// Whether there are several boards to tell apart.
    pub is_named: bool,
}

impl Output<'_> {
    pub fn result(&self, name: &str, board: &Board, counted: &Counted) -> Outcome<()> {
        if self.args.json {
            return self.console.print(self.json(name, board, counted));
        }
        let bound = if counted.report.count.is_some() { "" } else { "at least " };
        let number = |count: &Count| format!("{bound}{count}");
        if let Some(cells) = &counted.cells {
            let rows =
                cells.chunks(board.size()).map(|row| row.iter().map(number).collect::<Vec<_>>().join("\t"));
            let grid = rows.collect::<Vec<_>>().join("\n");
            return self.console.print(if self.is_named {
                format!("# {}\n{grid}", plain(name))
            } else {
                grid
            });
        }
        let label = match self.args.shard {
            _ if !self.args.skip.is_empty() => "part: ".to_owned(),
            Some(shard) => format!("shard {shard}: "),
            None if self.is_named => format!("{}\t", plain(name)),
            None => String::new(),
        };
        self.console.print(format!("{label}{}", number(&counted.report.at_least)))
    }

    pub fn failure(&self, name: &str, failure: &Failure) -> Outcome {
        if self.args.json {
            self.console.print(failure_keys(name, &failure.message))?;
        }
        Ok(self.console.fail(failure))
    }

    /// Among several boards, a failure says whose it is.
    pub fn naming(&self, name: &str, failure: Failure) -> Failure {
        if self.is_named {
            Failure { message: format!("{name}: {}", failure.message), ..failure }
        } else {
            failure
        }
    }

    pub fn stats(&self, Counted { report, .. }: &Counted) {
        let items = match report.depth {
            Some(depth) => format!("prefixes, searched from depth {depth}"),
            None => "items".to_owned(),
        };
        if report.units > 0 {
            self.console.note(format!("plan: {} units of {} {items}", report.units, report.items));
            let rate = report.nodes as f64 / report.engine_time.as_secs_f64();
            let lane_use = 100.0 * report.nodes as f64 / report.lane_steps.max(report.nodes).max(1) as f64;
            self.console.note(format!(
                "nodes: {}, at {} nodes/s, lane use {lane_use:.0}%",
                report.nodes,
                units::amount(rate)
            ));
        }
        if let Some(kernel) = report.kernel {
            let rate = units::amount(report.placements as f64 / report.engine_time.as_secs_f64());
            self.console
                .note(format!("kernel {kernel}: {} placements, at {rate} placements/s", report.placements));
        }
        let [start_up, plan, engine] = [report.start_up_time, report.plan_time, report.engine_time]
            .map(|time| units::time(time.as_secs_f64()));
        self.console.note(format!("time: start-up {start_up}, plan {plan}, engine {engine}"));
    }

    fn json(&self, name: &str, board: &Board, Counted { report, cells, time }: &Counted) -> Value {
        let distinct = if self.args.distinct { distinct_keys(report.distinct.as_ref()) } else { Value::Null };
        let mut object =
            wording::object(name, board, joined([count_keys(report, self.args.shard), distinct]));
        if let (Some(cells), Some(_)) = (cells, &report.count) {
            object["per_cell"] = cells.chunks(board.size()).map(decimals).collect();
        }
        object["device"] = devices::to_json(&report.devices[0]);
        if report.devices.len() > 1 {
            object["devices"] = report.devices.iter().map(devices::to_json).collect();
        }
        object["depth"] = json!(report.depth);
        object["kernel"] = json!(report.kernel.map(Kernel::name));
        object["nodes"] = json!(report.nodes.to_string());
        if report.kernel.is_some() {
            object["placements"] = json!(report.placements.to_string());
        }
        if let Some(units) = report.units_verified {
            object["units_verified"] = json!(units);
        }
        object["seconds"] = json!(time.as_secs_f64());
        object["engine_seconds"] = json!(report.engine_time.as_secs_f64());
        object
    }
}
