//! Runs the contenders through the sizes together, until each has used its time.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use queens::{Count, Stop};

use super::contender::{Contender, Runs, TimedRun};
use crate::cli::console::Console;
use crate::cli::status::{Failure, Outcome, Status};
use crate::cli::units;

/// The whole of an open-ended race. The rest of its minute is for stopping and drawing.
const BUDGET: Duration = Duration::from_secs(52);
/// A warm-up climbs towards the first size until a run takes this many seconds.
const WARM: f64 = 0.1;
/// How far a forecast may be off, either way.
const DOUBT: f64 = 1.5;

pub struct Schedule {
    /// Rising, and never empty.
    pub sizes: Vec<usize>,
    /// Whether the race chooses how far each contender goes, within its budget.
    pub is_open_ended: bool,
    /// No larger than the first size.
    pub warm_up_size: usize,
    pub runs: u32,
    /// For one run.
    pub time_limit: Duration,
}

pub struct Race<'a> {
    schedule: &'a Schedule,
    console: &'a Console,
    stop: Stop,
    started: Instant,
    contenders: Vec<Contender>,
    sizes: std::slice::Iter<'a, usize>,
    /// The first count of each size, and whose it was.
    counts: HashMap<usize, (Count, String)>,
    status: Status,
}

impl<'a> Race<'a> {
    pub fn new(schedule: &'a Schedule, console: &'a Console, stop: Stop) -> Self {
        let stop = if schedule.is_open_ended { stop.or_after(BUDGET) } else { stop };
        let (contenders, counts) = Default::default();
        let (started, sizes) = (Instant::now(), schedule.sizes.iter());
        Self { schedule, console, stop, started, contenders, sizes, counts, status: Status::Done }
    }

    /// Warms a contender up, which measures its start-up, and adds it to the race.
    pub fn enter(&mut self, mut contender: Contender) -> Outcome<()> {
        let (first, stop) = (self.schedule.sizes[0], self.stop.clone());
        for size in self.schedule.warm_up_size..first.max(self.schedule.warm_up_size + 1) {
            if stop.is_requested() {
                break;
            }
            let Some(sample) = self.run(&contender, size, &stop)? else { break };
            self.check(&contender, size, &sample)?;
            if size == self.schedule.warm_up_size {
                contender.start_up = sample.start_up;
            }
            contender.remember(size, sample.seconds);
            if sample.seconds > WARM {
                break;
            }
        }
        self.contenders.push(contender);
        Ok(())
    }

    /// The runs of the next size, or `None` once nobody is left to run it.
    pub fn next_size(&mut self) -> Outcome<Option<Vec<Runs>>> {
        let Some(&size) = self.sizes.next() else { return Ok(None) };
        let (entered, mut field) = (std::mem::take(&mut self.contenders), Vec::new());
        let mut waiting = entered.len();
        for mut contender in entered {
            // What the slow ones leave unused goes to those that stay.
            let share =
                BUDGET.saturating_sub(self.started.elapsed()) / (waiting + self.contenders.len()) as u32;
            waiting -= 1;
            let samples = self.measure(&contender, size, share)?;
            let has_run_all = samples.len() == self.schedule.runs as usize;
            let Some(runs) = Runs::new(size, contender.start_up, samples) else { continue };
            contender.remember(size, runs.median(|sample| sample.seconds));
            if has_run_all {
                self.contenders.push(contender);
            }
            field.push(runs);
        }
        if field.is_empty() && (!self.schedule.is_open_ended || size == self.schedule.sizes[0]) {
            self.status = self.status.max(Status::Unfinished);
        }
        Ok(Some(field).filter(|field| !field.is_empty()))
    }

    /// Unfinished if nobody ran a size that was asked for; a failure if a device failed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The runs of `size` that finish in time. In an open-ended race they have `share` together.
    fn measure(&mut self, contender: &Contender, size: usize, share: Duration) -> Outcome<Vec<TimedRun>> {
        let Schedule { is_open_ended, runs, time_limit, .. } = *self.schedule;
        let (forecast, mut samples) = (contender.forecast(size), Vec::new());
        let is_too_long = is_open_ended && forecast * f64::from(runs) > share.as_secs_f64();
        if self.stop.is_requested() || (is_too_long && size > self.schedule.sizes[0]) {
            return Ok(samples);
        }
        let stop = if is_open_ended { self.stop.or_after(share.mul_f64(DOUBT)) } else { self.stop.clone() };
        let is_hopeless = forecast > DOUBT * time_limit.as_secs_f64();
        while !is_hopeless && samples.len() < runs as usize && !stop.is_requested() {
            match self.run(contender, size, &stop.or_after(time_limit)) {
                Ok(Some(sample)) => self.check(contender, size, &sample).map(|()| samples.push(sample))?,
                Ok(None) => break,
                Err(failure) => {
                    let message = format!("N={size}, {}: {}", contender.name, failure.message);
                    self.status = self.status.max(self.console.fail(&Failure { message, ..failure }));
                    return Ok(Vec::new());
                }
            }
        }
        if let Some(TimedRun { seconds, .. }) = samples.last() {
            if *seconds > WARM {
                self.console.note(format!("N={size}, {}: {}", contender.name, units::time(*seconds)));
            }
        } else if !stop.is_requested() {
            let (name, limit) = (&contender.name, humantime::format_duration(time_limit));
            self.console.note(format!("{name} is left out from N={size}, for its --time-limit of {limit}"));
        }
        Ok(samples)
    }

    fn run(&self, contender: &Contender, size: usize, stop: &Stop) -> Outcome<Option<TimedRun>> {
        (contender.run)(size, stop, &mut |note| self.console.note(note))
    }

    /// Every run of a size must give one count, the warm-ups too.
    fn check(
        &mut self,
        contender: &Contender,
        size: usize,
        TimedRun { count, .. }: &TimedRun,
    ) -> Outcome<()> {
        let name = &contender.name;
        let (first, whose) = self.counts.entry(size).or_insert_with(|| (count.clone(), name.clone()));
        if first == count {
            return Ok(());
        }
        Err(Failure::machine(format!(
            "the counts for N={size} disagree: {whose} gives {first}, and {name} gives {count}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It claims `at_twelve` seconds for N=12, seven times more for each size, and the count that `count` gives.
    fn pretender(name: &str, at_twelve: f64, count: fn(usize) -> Outcome<u128>) -> Contender {
        Contender::new(name, move |size, _, _| {
            let (count, seconds) = (count(size)?.into(), at_twelve * 7f64.powi(size as i32 - 12));
            Ok(Some(TimedRun { count, seconds, ..TimedRun::default() }))
        })
    }

    /// How many contenders ran each size, and the status.
    fn race(sizes: &[usize], contenders: Vec<Contender>) -> Outcome<(Vec<usize>, Status)> {
        let is_open_ended = sizes.is_empty();
        let sizes = if is_open_ended { (12..=32).collect() } else { sizes.to_vec() };
        let schedule =
            Schedule { sizes, is_open_ended, warm_up_size: 12, runs: 3, time_limit: Duration::from_secs(60) };
        let console = Console::new(true);
        let (mut race, mut fields) = (Race::new(&schedule, &console, Stop::new()), Vec::new());
        contenders.into_iter().try_for_each(|contender| race.enter(contender))?;
        while let Some(rows) = race.next_size()? {
            fields.push(rows.len());
        }
        Ok((fields, race.status()))
    }

    fn slow_and_fast() -> Vec<Contender> {
        vec![pretender("slow", 0.01, |_| Ok(1)), pretender("fast", 1e-6, |_| Ok(1))]
    }

    #[test]
    fn a_fast_device_goes_further_and_keeps_sizes_in_common() {
        assert_eq!(race(&[], slow_and_fast()).unwrap(), (vec![2, 2, 2, 2, 1, 1, 1, 1, 1], Status::Done));
    }

    #[test]
    fn a_size_that_nobody_can_run_leaves_the_race_unfinished() {
        assert_eq!(race(&[16, 20], slow_and_fast()).unwrap(), (vec![2, 1], Status::Done));
        assert_eq!(race(&[20, 30], slow_and_fast()).unwrap(), (vec![1], Status::Unfinished));
    }

    #[test]
    fn counts_that_disagree_end_the_race() {
        let wrong = pretender("wrong", 0.01, |size| Ok(if size == 14 { 2 } else { 1 }));
        let failure = race(&[], vec![pretender("right", 0.01, |_| Ok(1)), wrong]).unwrap_err();
        assert_eq!(failure.status, Status::MachineFailed);
        assert_eq!(failure.message, "the counts for N=14 disagree: right gives 1, and wrong gives 2");
    }

    #[test]
    fn a_lost_device_fails_the_race_and_the_others_go_on() {
        let lost = pretender("lost", 0.01, |size| if size < 13 { Ok(1) } else { Err(Failure::machine("")) });
        let outcome = race(&[12, 13, 14], vec![lost, pretender("sound", 0.01, |_| Ok(1))]);
        assert_eq!(outcome.unwrap(), (vec![2, 1, 1], Status::MachineFailed));
    }
}
