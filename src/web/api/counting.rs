//! A count, told line by line as it runs.

use std::time::{Duration, Instant};

use axum::extract::State;
use axum::response::Response;
use queens::{Count, Counter, Device, DeviceChoice, Event, Report};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notation::{count_keys, decimals, joined};
use crate::web::body::Asked;
use crate::web::jobs::Jobs;
use crate::web::page_board::PageBoard;
use crate::web::refusal::Answer;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountRequest {
    board: PageBoard,
    seconds: Option<f64>,
    /// As `--device` takes it.
    device: Option<String>,
    #[serde(default)]
    per_cell: bool,
}

pub async fn count(State(jobs): State<Jobs>, Asked(asked): Asked<CountRequest>) -> Answer<Response> {
    let (board, mut options) = (asked.board.board()?, jobs.limits.counting.clone());
    options.devices.extend(asked.device.as_deref().map(str::parse::<DeviceChoice>).transpose()?);
    jobs.stream(asked.seconds, move |stop, tell| {
        let (counter, started) = (Counter::new(options), Instant::now());
        let (cells, report) = if asked.per_cell {
            let (cells, report) = counter.count_per_cell(&board, stop, listener(tell))?;
            (Some(cells), report)
        } else {
            (None, counter.count(&board, stop, listener(tell))?)
        };
        Ok(result(&report, cells, started.elapsed()))
    })
    .await
}

fn listener(tell: &dyn Fn(Value)) -> impl FnMut(Event) {
    let mut due = Instant::now();
    move |event| match event {
        Event::Started { method, devices, .. } => {
            tell(json!({ "event": "started", "method": method.name(), "devices": names(&devices) }));
        }
        Event::Progress(progress) if Instant::now() >= due => {
            due = Instant::now() + PROGRESS_EVERY;
            tell(json!({
                "event": "progress",
                "stage": progress.stage,
                "share": progress.share,
                "nodes_per_second": progress.nodes_per_second,
                "remaining": progress.remaining.map(|time| time.as_secs_f64()),
            }));
        }
        Event::Note(note) => tell(json!({ "event": "note", "note": note })),
        _ => {}
    }
}

fn result(report: &Report, cells: Option<Vec<Count>>, time: Duration) -> Value {
    let how = json!({ "devices": names(&report.devices), "seconds": time.as_secs_f64() });
    let mut result = joined([json!({ "event": "done" }), count_keys(report, None), how]);
    if let Some(cells) = cells.filter(|_| report.count.is_some()) {
        result["per_cell"] = decimals(&cells);
    }
    result
}

fn names(devices: &[Device]) -> Value {
    devices.iter().map(Device::to_string).collect()
}
