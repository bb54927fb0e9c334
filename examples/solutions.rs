//! Lists the solutions of every board in a file, as `row,column` for each queen.
//!
//!     cargo run --no-default-features --example solutions -- tests/boards/rows-4.txt

use std::error::Error;
use std::{env, fs};

use queens::solve::{Order, solutions};
use queens::{Cell, Rule, Stop, read_boards};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("name a file of boards")?;
    for entry in read_boards(&path, &fs::read(&path)?, Rule::Linkedin) {
        entry.notes.iter().for_each(|note| eprintln!("{note}"));
        for solution in solutions(&entry.board?, Order::Row, &Stop::new()) {
            let cells: Vec<String> = solution?.iter().map(Cell::to_string).collect();
            println!("{}\t{}", entry.name, cells.join(" "));
        }
    }
    Ok(())
}
