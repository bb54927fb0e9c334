//! Counts classic queens with progress, until it is done or you press Enter.
//!
//!     cargo run --release --no-default-features --example count -- 18

use std::error::Error;
use std::{env, io, thread};

use queens::{Board, Counter, Event, Rule, Stop};

fn main() -> Result<(), Box<dyn Error>> {
    let size = env::args().nth(1).map_or(Ok(12), |size| size.parse())?;
    let board = Board::new(size, Rule::Classic)?;

    let stop = Stop::new();
    let switch = stop.clone();
    thread::spawn(move || {
        if let Some(Ok(_)) = io::stdin().lines().next() {
            switch.request();
        }
    });

    let report = Counter::default().count(&board, &stop, |event| match event {
        Event::Started { devices, .. } => eprintln!("counting on {}; Enter cancels", devices[0].name),
        Event::Progress(progress) => eprintln!("{}: {:.1}%", progress.stage, 100.0 * progress.share),
        Event::Note(note) => eprintln!("{note}"),
        _ => {}
    })?;

    match report.whole_count() {
        Some(count) => println!("{count}"),
        None => println!("at least {}", report.at_least),
    }
    Ok(())
}
