//! The forms in which `bench` prints and draws.

use queens::picture::{Picture, Series};
use queens::{Device, DeviceKind, Rule};
use serde_json::{Value, json};

use super::distinct;
use super::row::Row;
use crate::cli::console::plain;
use crate::cli::{devices, units, wording};

const HEADINGS: [&str; 12] = [
    "N",
    "device",
    "method",
    "median",
    "spread",
    "start-up",
    "plan",
    "engine",
    "nodes",
    "nodes/s",
    "vs textbook",
    "vs cpu",
];
/// The columns of words, which are set flush left.
const WORDS: [usize; 2] = [1, 2];
const EXPLANATION: &str = "The median leaves out the start-up, which is paid once. The spread is the slowest run less \
    the fastest.\nSpeed-ups are over the textbook counter, and over the same method on the CPU, where those ran the size.";

pub struct Results {
    pub rule: Rule,
    pub threads: usize,
    pub rows: Vec<Row>,
}

impl Results {
    pub fn json(&self, row: &Row) -> Value {
        let typical = &row.typical;
        let mut object = json!({
            "size": row.size, "rule": self.rule.name(), "count": typical.count.to_string(),
            "method": row.method(), "device": devices::to_json(&typical.devices[0]),
            "threads": self.threads(row), "depth": typical.depth, "runs": row.runs,
            "seconds": typical.seconds, "seconds_range": [row.fastest, row.slowest],
            "start_up_seconds": typical.start_up, "plan_seconds": typical.plan, "engine_seconds": typical.engine,
            "nodes": typical.nodes.to_string(), "nodes_per_second": row.nodes_per_second(),
            "speed_up": row.over_textbook(&self.rows), "speed_up_over_cpu": row.over_cpu(&self.rows),
        });
        if typical.devices.len() > 1 {
            object["devices"] = typical.devices.iter().map(devices::to_json).collect();
        }
        object
    }

    pub fn text(&self) -> String {
        let mut lines = vec![self.heading()];
        lines.extend(self.legend().iter().map(|line| format!("  {}", plain(line))));
        let table = self.table();
        let line = |cells: &Vec<String>| cells.join("  ").trim_end().to_owned();
        lines.extend([String::new(), line(&table[0])]);
        for (place, cells) in table[1..].iter().enumerate() {
            if place > 0 && self.rows[place - 1].size != self.rows[place].size {
                lines.push(String::new());
            }
            lines.push(line(cells));
        }
        format!("{}\n\n{EXPLANATION}", lines.join("\n"))
    }

    pub fn markdown(&self) -> String {
        let mut table = self.table();
        let rule = |(column, heading): (usize, &String)| {
            let dashes = "-".repeat(heading.len().max(2) - 1);
            dashes + if WORDS.contains(&column) { "-" } else { ":" }
        };
        table.insert(1, table[0].iter().enumerate().map(rule).collect());
        let table: String = table.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        let legend: String = self.legend().iter().map(|line| format!("- {}\n", escaped(line))).collect();
        format!("{}\n\n{legend}\n{table}\n{EXPLANATION}", self.heading())
    }

    pub fn chart(&self) -> Picture {
        let name = |row: &Row| format!("{} on {}", row.method(), self.hardware(row, Device::to_string));
        let series = |label: String| {
            let rows = self.rows.iter().filter(|row| name(row) == label);
            let points = rows.map(|row| (row.size, row.typical.seconds)).collect();
            Series::new(label, points)
        };
        let series: Vec<Series> = distinct(self.rows.iter().map(name)).into_iter().map(series).collect();
        Picture::chart(&format!("Counting queens under the {} rule", self.rule), &series)
    }

    fn heading(&self) -> String {
        let runs = || self.rows.iter().map(|row| row.runs);
        let (fewest, most) = (runs().min().unwrap_or(0), runs().max().unwrap_or(0));
        let from = if fewest < most { format!("{fewest} to ") } else { String::new() };
        format!("Rule {}, {from}{} of each problem, on:", self.rule, wording::counted(most, "run"))
    }

    /// A line for each label in the table, with its hardware and driver.
    fn legend(&self) -> Vec<String> {
        let line = |row: &Row| {
            let hardware = self.hardware(row, |device| format!("{device}, {}", device.driver));
            let warning = "; it runs the shaders on the CPU, and says nothing of a GPU's speed";
            let warning = if row.uses(DeviceKind::Software) { warning } else { "" };
            let label = if row.is_textbook() { row.method().to_owned() } else { self.label(row) };
            format!("{label}: {hardware}{warning}")
        };
        distinct(self.rows.iter().map(line))
    }

    fn hardware(&self, row: &Row, describe: impl Fn(&Device) -> String) -> String {
        let devices: Vec<String> = row.typical.devices.iter().map(describe).collect();
        let threads = self.threads(row).map(|threads| format!(", {}", wording::counted(threads, "thread")));
        devices.join(" and ") + &threads.unwrap_or_default()
    }

    fn threads(&self, row: &Row) -> Option<usize> {
        if row.is_textbook() { Some(1) } else { row.uses(DeviceKind::Cpu).then_some(self.threads) }
    }

    /// The kinds of a row's devices, with a number where that does not tell them from another row's.
    fn label(&self, row: &Row) -> String {
        let kinds = |row: &Row| distinct(row.typical.devices.iter().map(|it| it.kind.name())).join("+");
        let alike = self.rows.iter().filter(|other| !other.is_textbook() && kinds(other) == kinds(row));
        let alike = distinct(alike.map(|other| &other.typical.devices));
        match alike.iter().position(|&devices| *devices == row.typical.devices) {
            Some(place) if alike.len() > 1 => format!("{} {}", kinds(row), place + 1),
            _ => kinds(row),
        }
    }

    /// The headings and the rows, each cell padded to its column's width.
    fn table(&self) -> Vec<Vec<String>> {
        let mut table = vec![HEADINGS.map(String::from)];
        table.extend(self.rows.iter().map(|row| self.cells(row)));
        let pad = |(column, cell): (usize, &String)| {
            let width = table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
            if WORDS.contains(&column) { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        table.iter().map(|cells| cells.iter().enumerate().map(pad).collect()).collect()
    }

    fn cells(&self, row: &Row) -> [String; HEADINGS.len()] {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
        let stage = |seconds| or_dash((!row.is_textbook()).then(|| units::time(seconds)));
        let times = |ratio: Option<f64>| or_dash(ratio.map(|ratio| format!("{}×", units::rounded(ratio))));
        [
            row.size.to_string(),
            self.label(row),
            row.method().to_owned(),
            units::time(row.typical.seconds),
            or_dash(row.spread().map(|share| format!("{:.0}%", 100.0 * share))),
            stage(row.typical.start_up),
            stage(row.typical.plan),
            stage(row.typical.engine),
            units::amount(row.typical.nodes as f64),
            or_dash(row.nodes_per_second().map(units::amount)),
            times(row.over_textbook(&self.rows)),
            times(row.over_cpu(&self.rows)),
        ]
    }
}

/// A driver's own words, kept from being read as Markdown.
fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&|~$".contains(c).then_some('\\').into_iter().chain([c]);
    plain(text).chars().flat_map(escape).collect()
}
