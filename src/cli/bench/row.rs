//! What the runs of one contender at one size come to.

use queens::DeviceKind;

use super::contender::Sample;

#[derive(Clone)]
pub struct Row {
    pub size: usize,
    pub runs: usize,
    /// The medians of the runs, with the start-up of the warm-up.
    pub typical: Sample,
    pub fastest: f64,
    pub slowest: f64,
}

impl Row {
    /// `None` without a sample.
    pub fn new(size: usize, start_up: f64, samples: &[Sample]) -> Option<Self> {
        let last = samples.last()?.clone();
        let sorted = |time: fn(&Sample) -> f64| {
            let mut times: Vec<f64> = samples.iter().map(time).collect();
            times.sort_by(f64::total_cmp);
            times
        };
        let (runs, seconds) = (samples.len(), sorted(|sample| sample.seconds));
        let median = |times: &[f64]| f64::midpoint(times[(runs - 1) / 2], times[runs / 2]);
        let typical = Sample {
            seconds: median(&seconds),
            start_up,
            plan: median(&sorted(|sample| sample.plan)),
            engine: median(&sorted(|sample| sample.engine)),
            ..last
        };
        Some(Self { size, runs, typical, fastest: seconds[0], slowest: seconds[runs - 1] })
    }

    pub fn method(&self) -> &'static str {
        self.typical.method.map_or("textbook", |method| method.name())
    }

    pub fn is_textbook(&self) -> bool {
        self.typical.method.is_none()
    }

    pub fn uses(&self, kind: DeviceKind) -> bool {
        self.typical.devices.iter().any(|device| device.kind == kind)
    }

    /// The slowest run less the fastest, as a share of the median. One run has none.
    pub fn spread(&self) -> Option<f64> {
        (self.runs > 1).then(|| (self.slowest - self.fastest) / self.typical.seconds)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        (self.typical.nodes > 0).then(|| self.typical.nodes as f64 / self.typical.engine)
    }

    /// The speed-up over the textbook counter, if that ran this size.
    pub fn over_textbook(&self, rows: &[Self]) -> Option<f64> {
        self.over(rows, Self::is_textbook)
    }

    /// The speed-up over the same method on the CPU alone, if that ran this size.
    pub fn over_cpu(&self, rows: &[Self]) -> Option<f64> {
        let is_on_cpu = |row: &Self| row.typical.devices.iter().all(|device| device.kind == DeviceKind::Cpu);
        self.over(rows, |row| is_on_cpu(row) && row.method() == self.method()).filter(|_| !is_on_cpu(self))
    }

    fn over(&self, rows: &[Self], is_base: impl Fn(&Self) -> bool) -> Option<f64> {
        let base = rows.iter().find(|row| row.size == self.size && is_base(row))?;
        Some(base.typical.seconds / self.typical.seconds)
    }
}
