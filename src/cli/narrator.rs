//! Tells a count's events on standard error: its rule and device, its notes, and its progress.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::{Board, Device, Event, Method, Progress, Rule};

use super::console::Console;
use super::{units, wording};

const BAR_AFTER: Duration = Duration::from_millis(500);
const BAR_STEPS: f64 = 1000.0;
/// Off a terminal the wait between lines doubles from the first of these to the second.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// A search that is longer should have a journal.
const LONG_RUN: Duration = Duration::from_secs(600);

pub struct Narrator<'a> {
    console: &'a Console,
    /// Whether a long search is told of `--journal`.
    pub suggests_journal: bool,
    is_searching: bool,
    /// What need not be said again for later boards.
    said: HashSet<String>,
    /// How the heading names the rule.
    rule: String,
    started: Instant,
    next_line: Duration,
    bar: Option<ProgressBar>,
}

impl<'a> Narrator<'a> {
    pub fn new(console: &'a Console) -> Self {
        let (suggests_journal, is_searching, said, rule, bar) = Default::default();
        let (started, next_line) = (Instant::now(), FIRST_LINE_AFTER);
        Self { console, suggests_journal, is_searching, said, rule, started, next_line, bar }
    }

    /// Begins a board. `asked_rule` is the value of `--rule`.
    pub fn begin(&mut self, board: &Board, asked_rule: Option<Rule>) {
        self.rule = wording::named_rule(board, asked_rule.is_none() && board.is_empty());
        (self.started, self.next_line) = (Instant::now(), FIRST_LINE_AFTER);
    }

    pub fn tell(&mut self, event: Event) {
        match event {
            Event::Started { method, devices, .. } => {
                self.is_searching = matches!(method, Method::Backtrack | Method::Split);
                self.say_once(self.heading(method, &devices));
            }
            Event::Progress(progress) if !self.console.is_quiet() => self.show(progress),
            // A device's second failure is news, even in the same words.
            Event::Note(note) if self.started.elapsed() > FIRST_LINE_AFTER => self.say(&note),
            Event::Note(note) => self.say_once(note),
            _ => {}
        }
    }

    /// Clears the bar, so that a result or an error stands alone.
    pub fn end(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn heading(&self, method: Method, devices: &[Device]) -> String {
        let devices: Vec<String> = devices.iter().map(Device::to_string).collect();
        format!("{}, method {method}, on {}", self.rule, devices.join(" and "))
    }

    fn say_once(&mut self, line: String) {
        if !self.said.contains(&line) {
            self.say(&line);
            self.said.insert(line);
        }
    }

    fn say(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| self.console.note(line)),
            None => self.console.note(line),
        }
    }

    fn show(&mut self, progress: Progress) {
        let elapsed = self.started.elapsed();
        let is_long = elapsed > FIRST_LINE_AFTER && progress.remaining.is_some_and(|left| left > LONG_RUN);
        if self.suggests_journal && self.is_searching && is_long && progress.stage == "counting" {
            self.suggests_journal = false;
            self.say("this will take over ten minutes; with --journal FILE a plain count can be resumed");
        }
        if !std::io::stderr().is_terminal() {
            if elapsed >= self.next_line {
                self.next_line = elapsed + elapsed.min(LONGEST_SILENCE);
                self.console.note(format!("{} {}", progress.stage, figures(progress)));
            }
        } else if elapsed >= BAR_AFTER {
            let style = || {
                ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}").expect("the template is valid")
            };
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS as u64).with_style(style()));
            bar.set_prefix(progress.stage);
            bar.set_position((progress.share * BAR_STEPS) as u64);
            bar.set_message(figures(progress));
        }
    }
}

impl Drop for Narrator<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

fn figures(progress: Progress) -> String {
    let mut figures = vec![format!("{:.1}%", 100.0 * progress.share)];
    if progress.placements_per_second > 0.0 {
        figures.push(format!("{} placements/s", units::amount(progress.placements_per_second)));
    } else if progress.nodes_per_second > 0.0 {
        figures.push(format!("{} nodes/s", units::amount(progress.nodes_per_second)));
    }
    figures.extend(progress.remaining.map(|left| {
        format!(
            "{} {} left",
            if left == Duration::MAX { "over" } else { "about" },
            units::time(left.as_secs_f64())
        )
    }));
    figures.join(", ")
}
