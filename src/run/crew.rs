//! Feeds one queue of units to the workers of several devices, and survives the loss of any.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::Duration;

use crate::engine::{Device, Effort, Engine, Feed};
use crate::error::{Error, Halt, Result, Work};
use crate::plan::Plan;
use crate::stop::Stop;

const NEWS_EVERY: Duration = Duration::from_millis(50);
/// A device is given up when this many handles in a row fail without finishing a unit.
const MOST_FAILURES: u32 = 3;

type Opener = dyn Fn() -> Result<Arc<dyn Engine>> + Send + Sync;

/// A device, with the means to open it again.
#[derive(Clone)]
pub struct Member {
    pub device: Device,
    open: Arc<Opener>,
    engine: Arc<Mutex<Option<Arc<dyn Engine>>>>,
}

impl Member {
    pub fn new(device: Device, open: impl Fn() -> Result<Arc<dyn Engine>> + Send + Sync + 'static) -> Self {
        Self { device, open: Arc::new(open), engine: Arc::default() }
    }

    pub fn always(engine: Arc<dyn Engine>) -> Self {
        Self::new(engine.device().clone(), move || Ok(engine.clone()))
    }

    /// Its engine, opened if need be, and ready for `plan`.
    pub fn ready(&self, plan: &Plan) -> Work<Arc<dyn Engine>> {
        let mut kept = lock(&self.engine);
        let engine = kept.take().map_or_else(|| (self.open)(), Ok)?;
        engine.prepare(plan, engine.preferred_kernel(plan))?;
        Ok(kept.insert(engine).clone())
    }

    pub fn blame(&self, error: &Error) -> Error {
        Error::machine(format!("{} failed: {error}", self.device))
    }
}

/// A member with its share of the threads and the memory.
pub struct Post {
    pub member: Member,
    pub workers: usize,
    memory_per_worker: u64,
}

impl Post {
    /// Fits the workers of a ready member into `memory`.
    pub fn new(member: &Member, engine: &dyn Engine, plan: &Plan, memory: u64) -> Result<Self> {
        let (least, most) = engine.memory(plan, engine.preferred_kernel(plan)).into_inner();
        if least > memory {
            return Err(Error::memory(&format!("a table on {}", member.device), least as f64, memory));
        }
        let workers = engine.workers(plan).min((memory / least.max(1)).try_into().unwrap_or(usize::MAX));
        Ok(Self { member: member.clone(), workers, memory_per_worker: most.min(memory / workers as u64) })
    }

    pub fn memory(&self) -> u64 {
        self.workers as u64 * self.memory_per_worker
    }
}

#[derive(Clone, Copy)]
pub struct Finished {
    pub unit: u32,
    pub subtotal: u128,
    /// An index into the posts.
    pub post: usize,
}

/// What has happened since the last news.
#[derive(Default)]
pub struct News {
    pub finished: Vec<Finished>,
    pub effort: Effort,
    pub notes: Vec<String>,
}

/// Counts `units`, each exactly once, until all are done or `stop` is requested. `hear` runs on this thread.
pub fn count(
    posts: &[Post],
    plan: &Plan,
    units: Vec<u32>,
    stop: &Stop,
    hear: &mut dyn FnMut(News) -> Result<()>,
) -> Result<()> {
    let crew =
        Crew { posts, plan, stop: stop.child(), queue: Mutex::new(units.into()), news: Mutex::default() };
    let mut fit: Vec<usize> = (0..posts.len()).collect();
    // A device that fails late leaves units behind after the others have gone home, so they come back.
    while !lock(&crew.queue).is_empty() && !crew.stop.is_requested() {
        let failures = crew.shift(&fit, hear)?;
        fit.retain(|post| failures.iter().all(|(failed, _)| failed != post));
        let is_stranded = fit.is_empty() && !lock(&crew.queue).is_empty();
        if let (true, Some((_, error))) = (is_stranded, failures.into_iter().next_back()) {
            return Err(error);
        }
    }
    Ok(())
}

struct Crew<'a> {
    posts: &'a [Post],
    plan: &'a Plan,
    stop: Stop,
    queue: Mutex<VecDeque<u32>>,
    news: Mutex<News>,
}

impl Crew<'_> {
    /// Runs the posts until they find the queue empty. Returns those that were given up.
    fn shift(
        &self,
        posts: &[usize],
        hear: &mut dyn FnMut(News) -> Result<()>,
    ) -> Result<Vec<(usize, Error)>> {
        thread::scope(|scope| {
            let (sender, ends) = mpsc::channel();
            let mut heard = Ok(());
            for &post in posts {
                let sender = sender.clone();
                let spawned = thread::Builder::new()
                    .spawn_scoped(scope, move || drop(sender.send((post, self.serve(post)))));
                heard = heard.and(
                    spawned
                        .map(drop)
                        .map_err(|error| Error::machine(format!("cannot start a thread: {error}"))),
                );
            }
            drop(sender);
            let mut failures = Vec::new();
            loop {
                if heard.is_err() {
                    self.stop.request();
                }
                let end = ends.recv_timeout(NEWS_EVERY);
                if let Ok((post, Err(error))) = &end {
                    failures.push((*post, error.clone()));
                    if failures.len() < posts.len() {
                        lock(&self.news).notes.push(format!("{error}; its work goes to the other devices"));
                    }
                }
                let news = std::mem::take(&mut *lock(&self.news));
                heard = heard.and_then(|()| {
                    // The scope waits for the workers, so a panic would otherwise wait for the whole count.
                    catch_unwind(AssertUnwindSafe(|| hear(news))).unwrap_or_else(|panic| {
                        self.stop.request();
                        resume_unwind(panic)
                    })
                });
                if matches!(end, Err(mpsc::RecvTimeoutError::Disconnected)) {
                    return heard.map(|()| failures);
                }
            }
        })
    }

    /// Keeps one device at work, on fresh handles if it fails.
    fn serve(&self, post: usize) -> Result<()> {
        let member = &self.posts[post].member;
        let mut failures = 0;
        loop {
            let mut finished = 0;
            let outcome = member
                .ready(self.plan)
                .and_then(|engine| self.run_workers(post, &*engine, failures, &mut finished));
            let Err(Halt::Failed(error)) = outcome else { return Ok(()) };
            lock(&member.engine).take();
            failures = if finished > 0 { 1 } else { failures + 1 };
            if failures == MOST_FAILURES {
                return Err(member.blame(&error));
            }
            lock(&self.news)
                .notes
                .push(format!("{}; its unfinished work is redone, on a fresh handle", member.blame(&error)));
        }
    }

    fn run_workers(&self, post: usize, engine: &dyn Engine, failures: u32, finished: &mut usize) -> Work<()> {
        let kernel = engine.preferred_kernel(self.plan);
        // No device tells how much memory it has free, so after a failure ask for less.
        let memory = (self.posts[post].memory_per_worker >> (2 * failures))
            .max(*engine.memory(self.plan, kernel).start());
        let stop = self.stop.child();
        let work = || {
            let mut hand = Hand { crew: self, post, stop: &stop, held: VecDeque::new(), finished: 0 };
            let outcome =
                catch_unwind(AssertUnwindSafe(|| engine.work(self.plan, kernel, memory, &mut hand)));
            let outcome = match outcome {
                Err(_) => Err(Error::machine("its worker crashed").into()),
                // Taking the same units again and again would never end.
                Ok(Ok(())) if !hand.held.is_empty() && !stop.is_requested() => {
                    Err(Error::machine("its worker left units unfinished").into())
                }
                Ok(outcome) => outcome,
            };
            if outcome.is_err() {
                stop.request();
            }
            lock(&self.queue).extend(hand.held);
            (outcome, hand.finished)
        };
        let workers = self.posts[post].workers.min(lock(&self.queue).len());
        thread::scope(|scope| {
            // A thread that cannot be had only makes the count slower.
            let others: Vec<_> =
                (1..workers).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
            let mut worst = Ok(());
            for (outcome, units) in
                [work()].into_iter().chain(others.into_iter().filter_map(|other| other.join().ok()))
            {
                *finished += units;
                if !matches!(worst, Err(Halt::Failed(_))) && outcome.is_err() {
                    worst = outcome;
                }
            }
            worst
        })
    }
}

/// One worker's end of the queue.
struct Hand<'a> {
    crew: &'a Crew<'a>,
    post: usize,
    stop: &'a Stop,
    held: VecDeque<u32>,
    finished: usize,
}

impl Feed for Hand<'_> {
    fn take(&mut self) -> Option<u32> {
        let unit = if self.stop.is_requested() { None } else { lock(&self.crew.queue).pop_front() }?;
        self.held.push_back(unit);
        Some(unit)
    }

    fn finish(&mut self, unit: u32, subtotal: u128) {
        assert_eq!(self.held.front(), Some(&unit), "a worker finishes its units in the order it took them");
        self.held.pop_front();
        self.finished += 1;
        lock(&self.crew.news).finished.push(Finished { unit, subtotal, post: self.post });
    }

    fn spend(&mut self, effort: Effort) {
        lock(&self.crew.news).effort += effort;
    }

    fn stop(&self) -> &Stop {
        self.stop
    }
}

/// No lock here is held across a step that could leave its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}
