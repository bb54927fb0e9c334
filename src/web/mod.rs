//! The local page and its server. It uses the library's public API alone.

mod api;
mod assets;
mod body;
mod guard;
mod jobs;
mod page_board;
mod refusal;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use axum::http::StatusCode;
use axum::{Router, middleware};
use queens::Stop;

use jobs::Jobs;
pub use jobs::Limits;
use refusal::Refusal;

const WATCH_EVERY: Duration = Duration::from_millis(50);
/// Stopped jobs get this long to leave their devices.
const GRACE: Duration = Duration::from_secs(2);

pub struct Server {
    listener: TcpListener,
}

impl Server {
    /// Listens on loopback. Port 0 takes any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers until `stop`. One thread serves every connection; each job has a thread of its own.
    pub fn run(self, limits: Limits, stop: &Stop) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(axum::serve(listener, router(Jobs::new(limits, stop))).into_future());
            while !stop.is_requested() {
                tokio::time::sleep(WATCH_EVERY).await;
            }
            Ok(())
        });
        runtime.shutdown_timeout(GRACE);
        served
    }
}

fn router(jobs: Jobs) -> Router {
    assets::routes()
        .merge(api::routes().with_state(jobs))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this address does not take that method")
        })
        .layer(middleware::from_fn(guard::admit))
}
