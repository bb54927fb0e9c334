//! Runs long work off the server's thread: a few jobs at once, each for a limited time, and none for
//! longer than its client listens.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use queens::{Options, Stop};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinHandle;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::refusal::{Answer, Refusal};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A cancelled job takes a moment to end, so the one that replaces it waits this long for its place.
const WAIT_FOR_PLACE: Duration = Duration::from_secs(1);

pub struct Limits {
    /// The jobs at once.
    pub jobs: usize,
    /// The longest time that a job may ask for.
    pub time: Duration,
    /// The threads and the memory of each count.
    pub counting: Options,
}

#[derive(Clone)]
pub struct Jobs {
    pub limits: Arc<Limits>,
    places: Arc<Semaphore>,
    shutdown: Stop,
}

/// Stops a job when dropped, which is what becomes of an answer whose client has gone.
struct Leash(Stop);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.request();
    }
}

impl Jobs {
    pub fn new(limits: Limits, shutdown: &Stop) -> Self {
        let places = Arc::new(Semaphore::new(limits.jobs));
        Self { limits: Arc::new(limits), places, shutdown: shutdown.clone() }
    }

    pub fn running(&self) -> usize {
        self.limits.jobs - self.places.available_permits()
    }

    /// The time of a job that asks for `seconds`.
    pub fn time(&self, seconds: Option<f64>) -> Answer<Duration> {
        let most = self.limits.time;
        let Some(seconds) = seconds else { return Ok(DEFAULT_TIME.min(most)) };
        Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero() && *time <= most).ok_or_else(
            || {
                let most = most.as_secs_f64();
                Refusal::input(format!("a job's seconds are above 0 and at most {most} (see --max-time)"))
            },
        )
    }

    /// Does `work`, and gives its result.
    pub async fn run<T: Send + 'static>(
        &self,
        seconds: Option<f64>,
        work: impl FnOnce(&Stop) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (_leash, job) = self.start(seconds, work).await?;
        self.unless_shut_down(
            job.await.map_err(|error| Refusal::machine(format!("the job failed: {error}")))?,
        )
    }

    /// Does `work`, and answers with a line for each thing that it tells, then one for its result.
    pub async fn stream(
        &self,
        seconds: Option<f64>,
        work: impl FnOnce(&Stop, &dyn Fn(Value)) -> Answer<Value> + Send + 'static,
    ) -> Answer<Response> {
        let (sender, receiver) = mpsc::unbounded_channel();
        let jobs = self.clone();
        let job = move |stop: &Stop| {
            // Sending fails once the client has gone, and then the leash stops the work.
            let tell = |line: Value| drop(sender.send(line));
            let failure = |refusal: Refusal| json!({ "event": "error", "error": refusal.message });
            tell(jobs.unless_shut_down(work(stop, &tell)).unwrap_or_else(failure));
        };
        let (leash, _) = self.start(seconds, job).await?;
        let lines = UnboundedReceiverStream::new(receiver).map(move |line| {
            let _held_by_the_stream = &leash;
            Ok::<_, Infallible>(format!("{line}\n"))
        });
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }

    /// Work that the server's end cut short must not pass for work that ran out of time.
    fn unless_shut_down<T>(&self, result: Answer<T>) -> Answer<T> {
        if self.shutdown.is_requested() {
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server was stopped"));
        }
        result
    }

    async fn start<T: Send + 'static>(
        &self,
        seconds: Option<f64>,
        work: impl FnOnce(&Stop) -> T + Send + 'static,
    ) -> Answer<(Leash, JoinHandle<T>)> {
        let time = self.time(seconds)?;
        let Ok(Ok(place)) = tokio::time::timeout(WAIT_FOR_PLACE, self.places.clone().acquire_owned()).await
        else {
            let most = self.limits.jobs;
            let message = format!("too many jobs at once: the limit is {most} (see --max-jobs)");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
        };
        let stop = self.shutdown.or_after(time);
        let leash = Leash(stop.clone());
        let job = tokio::task::spawn_blocking(move || {
            let _held_until_the_work_ends = place;
            work(&stop)
        });
        Ok((leash, job))
    }
}
