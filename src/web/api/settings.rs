//! What the page needs to know of the server and its machine.

use std::sync::LazyLock;

use axum::Json;
use axum::extract::State;
use queens::picture::region_colour;
use queens::{Error, MAX_SIZE};
use serde_json::{Value, json};

use super::files;
use crate::web::body::MAX_BYTES;
use crate::web::jobs::Jobs;
use crate::web::refusal::Answer;

pub async fn settings(State(jobs): State<Jobs>) -> Answer {
    let colours: Vec<[u8; 3]> = (0..MAX_SIZE).map(region_colour).collect();
    Ok(Json(json!({
        "max_bytes": MAX_BYTES,
        "max_seconds": jobs.limits.time.as_secs_f64(),
        "max_memory": jobs.limits.counting.max_memory,
        "max_jobs": jobs.limits.jobs,
        "jobs": jobs.running(),
        "colours": colours,
        "formats": files::formats()?,
    })))
}

pub async fn devices(State(jobs): State<Jobs>) -> Answer {
    /// Listing them loads the drivers, so it is done once.
    static DEVICES: LazyLock<Result<Value, Error>> = LazyLock::new(|| {
        let devices: Vec<String> = queens::devices()?.iter().map(ToString::to_string).collect();
        Ok(json!({ "devices": devices, "advice": queens::device_advice() }))
    });
    jobs.run(None, |_| Ok(Json(DEVICES.clone()?))).await
}
