//! `queens serve`: the local page.

use std::io;
use std::time::Duration;

use clap::Args;

use super::console::Console;
use super::counting::ResourceArgs;
use super::signals;
use super::status::{Failure, Outcome, Status};
use crate::web::{Limits, Server};

const USUAL_PORT: u16 = 8448;
const USUAL_MEMORY: u64 = 2 << 30;

const EXAMPLES: &str = "\
It listens on 127.0.0.1 alone. --threads and --max-memory (2GiB unless told) hold for each count.

Examples:
  queens serve
  queens serve --port 9000 --max-time 12h --max-memory 16GiB";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ServeArgs {
    /// The port; 0 takes any free one. By default 8448, or a free one if that is taken
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// The longest time limit that the page may choose
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = parse_time)]
    max_time: Duration,
    /// The jobs that may run at once
    #[arg(long, value_name = "J", default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..))]
    max_jobs: u8,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ServeArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let mut counting = self.resources.options();
        counting.max_memory.get_or_insert(USUAL_MEMORY);
        let limits = Limits { jobs: self.max_jobs.into(), time: self.max_time, counting };
        let (server, stop) = (self.bind()?, signals::stop_on_signal());
        let failed = |error: io::Error| Failure::machine(format!("the server failed: {error}"));
        console.print(format_args!("http://{}/", server.address().map_err(failed)?))?;
        console.note("open that address in a browser; Ctrl-C stops the server");
        server.run(limits, &stop).map_err(failed)?;
        Ok(Status::Done)
    }

    fn bind(&self) -> Outcome<Server> {
        let port = self.port.unwrap_or(USUAL_PORT);
        let another = |error| if self.port.is_none() { Server::bind(0) } else { Err(error) };
        Server::bind(port).or_else(another).map_err(|error| {
            Failure::machine(format!("cannot listen on port {port}: {error}; --port 0 takes any free one"))
        })
    }
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
    time.ok_or("a time is above 0, and is written 500ms, 30s or 2h")
}
