//! The timings of one race, as a table in plain text or Markdown.

use queens::DeviceKind;

use super::timing::{Origin, TimedDevice, Timing};
use crate::cli::console::plain;
use crate::cli::{units, wording};

const HEADINGS: [&str; 13] = [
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
    "placements/s",
    "vs textbook",
    "vs cpu",
];
/// The columns of words, which are set flush left.
const WORDS: [usize; 2] = [1, 2];
const EXPLANATION: &str = "\
The median leaves out the start-up, which is paid once. The spread is the slowest run less the fastest.
The kernels of split count the same placements, and compare by those, not by nodes.
Speed-ups are over the textbook counter, and over the same method on the CPU, where those ran the size.";

pub struct ResultTable {
    /// Where saved results came from, to tell them from others.
    pub source: Option<String>,
    /// Of one rule and one origin, and never empty.
    pub timings: Vec<Timing>,
}

/// The tables for a terminal, and what their columns mean.
pub fn text(tables: &[ResultTable]) -> String {
    tables.iter().map(ResultTable::text).collect::<String>() + EXPLANATION
}

pub fn markdown(tables: &[ResultTable]) -> String {
    tables.iter().map(ResultTable::markdown).collect::<String>() + EXPLANATION
}

impl ResultTable {
    fn text(&self) -> String {
        let mut lines = vec![plain(&self.heading())];
        lines.extend(self.legend().iter().map(|line| format!("  {}", plain(line))));
        let rows = self.rows(plain);
        let line = |cells: &Vec<String>| cells.join("  ").trim_end().to_owned();
        lines.extend([String::new(), line(&rows[0])]);
        for (place, cells) in rows[1..].iter().enumerate() {
            if place > 0 && self.timings[place - 1].size != self.timings[place].size {
                lines.push(String::new());
            }
            lines.push(line(cells));
        }
        lines.join("\n") + "\n\n"
    }

    fn markdown(&self) -> String {
        let mut rows = self.rows(escaped);
        let rule = |(column, heading): (usize, &String)| {
            let dashes = "-".repeat(heading.len().max(2) - 1);
            dashes + if WORDS.contains(&column) { "-" } else { ":" }
        };
        rows.insert(1, rows[0].iter().enumerate().map(rule).collect());
        let rows: String = rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        let legend: String = self.legend().iter().map(|line| format!("- {}\n", escaped(line))).collect();
        format!("{}\n\n{legend}\n{rows}\n", escaped(&self.heading()))
    }

    fn heading(&self) -> String {
        let runs = || self.timings.iter().map(|timing| timing.runs);
        let (fewest, most) = (runs().min().unwrap_or(0), runs().max().unwrap_or(0));
        let from = if fewest < most { format!("{fewest} to ") } else { String::new() };
        let source = self.source.as_ref().map(|source| format!(", from {source}")).unwrap_or_default();
        let (rule, most) = (&self.timings[0].rule, wording::counted(most, "run"));
        format!("Rule {rule}, {from}{most} of each problem{source}:")
    }

    /// The origin, then a line for each label in the table, with its hardware and driver.
    fn legend(&self) -> Vec<String> {
        let Origin { date, system, command } = &self.timings[0].origin;
        let origin = [("date", date), ("system", system), ("command", command)];
        let origin =
            origin.into_iter().filter_map(|(name, text)| Some(format!("{name}: {}", text.as_ref()?)));
        let line = |timing: &Timing| {
            let hardware = hardware(timing, |device| format!("{device}, {}", device.driver));
            let is_software = timing.all_devices().iter().any(|device| device.is(DeviceKind::Software));
            let warning = "; it runs the shaders on the CPU, and says nothing of a GPU's speed";
            let label = if timing.is_textbook() { timing.counter() } else { self.label(timing) };
            format!("{label}: {hardware}{}", if is_software { warning } else { "" })
        };
        distinct(origin.chain(self.timings.iter().map(line)))
    }

    /// The kinds of a timing's devices, with a number where that does not tell them from another's.
    fn label(&self, timing: &Timing) -> String {
        let kinds = |timing: &Timing| distinct(timing.all_devices().iter().map(|it| &it.kind[..])).join("+");
        let alike = self.timings.iter().filter(|other| !other.is_textbook() && kinds(other) == kinds(timing));
        let alike = distinct(alike.map(Timing::all_devices));
        match alike.iter().position(|&devices| devices == timing.all_devices()) {
            Some(place) if alike.len() > 1 => format!("{} {}", kinds(timing), place + 1),
            _ => kinds(timing),
        }
    }

    /// The headings and the rows, each cell made `safe` and padded to its column's width.
    fn rows(&self, safe: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows = vec![HEADINGS.map(String::from)];
        rows.extend(self.timings.iter().map(|timing| self.cells(timing).map(|cell| safe(&cell))));
        let width = |column: usize| rows.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if WORDS.contains(&column) { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        rows.iter().map(|cells| cells.iter().enumerate().map(pad).collect()).collect()
    }

    fn cells(&self, timing: &Timing) -> [String; HEADINGS.len()] {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
        let stage = |seconds| or_dash((!timing.is_textbook()).then(|| units::time(seconds)));
        let times = |ratio: Option<f64>| or_dash(ratio.map(|ratio| format!("{}×", units::rounded(ratio))));
        let placements = timing.placements_per_second;
        let of_nodes =
            |amount: Option<f64>| or_dash(amount.filter(|_| placements.is_none()).map(units::amount));
        [
            timing.size.to_string(),
            self.label(timing),
            timing.counter(),
            units::time(timing.seconds),
            or_dash(timing.spread().map(|share| format!("{:.0}%", 100.0 * share))),
            stage(timing.start_up_seconds),
            stage(timing.plan_seconds),
            stage(timing.engine_seconds),
            of_nodes(timing.nodes.parse().ok()),
            of_nodes(timing.nodes_per_second),
            or_dash(placements.map(units::amount)),
            times(timing.speed_up),
            times(timing.speed_up_over_cpu),
        ]
    }
}

/// A timing's devices, and its threads if it has any.
pub fn hardware(timing: &Timing, describe: impl Fn(&TimedDevice) -> String) -> String {
    let devices: Vec<String> = timing.all_devices().iter().map(describe).collect();
    let threads = timing.threads.map(|threads| format!(", {}", wording::counted(threads, "thread")));
    devices.join(" and ") + &threads.unwrap_or_default()
}

/// The items in order, without repeats.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// A driver's or a user's own words, kept from being read as Markdown.
fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&|~$".contains(c).then_some('\\').into_iter().chain([c]);
    plain(text).chars().flat_map(escape).collect()
}
