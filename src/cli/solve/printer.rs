//! Writes one board's placements and trace, in the format that the user chose.

use std::io::Write;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use queens::solve::{Nearest, Step};
use queens::{Board, Cell, Flaw, MAX_SIZE};
use serde_json::{Value, json};

use crate::cli::console::plain;
use crate::cli::drawing::Ink;
use crate::cli::status::{Failure, Outcome};
use crate::cli::wording::object;
use crate::notation::{conflict_keys, event_keys, number, numbers};

/// A slow search shows each solution as it comes; a fast one fills its buffer first.
const FLUSH_EVERY: Duration = Duration::from_millis(50);
/// The solutions between two looks at the clock while they come fast.
const BURST: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Board,
    Columns,
    Cells,
    Matrix,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub json: bool,
    pub ink: Ink,
    /// There are several boards, so each placement says whose it is.
    pub named: bool,
}

pub struct Printer<'a> {
    name: String,
    board: &'a Board,
    style: Style,
    out: &'a mut dyn Write,
    /// The item being written.
    text: Vec<u8>,
    solutions: u64,
    /// The pieces that the trace has placed.
    depth: usize,
    is_tracing: bool,
    flushed: Instant,
}

impl<'a> Printer<'a> {
    pub fn new(name: &str, board: &'a Board, style: Style, out: &'a mut dyn Write) -> Self {
        let name = if style.json { name.to_owned() } else { plain(name) };
        let flushed = Instant::now();
        Self { name, board, style, out, text: Vec::new(), solutions: 0, depth: 0, is_tracing: false, flushed }
    }

    /// How many were printed.
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    pub fn solution(&mut self, pieces: &[Cell]) -> Outcome<()> {
        if self.style.json {
            let mut keys = json!({ "result": "solution", "cells": numbers(self.board, pieces) });
            let columns = |pieces: &[Cell]| pieces.iter().map(|piece| piece.column + 1).collect::<Value>();
            match self.board.stars() {
                _ if !self.board.rule().has_groups() => {}
                1 => keys["columns"] = columns(pieces),
                stars => keys["columns"] = pieces.chunks(stars).map(columns).collect(),
            }
            self.object(keys);
        } else {
            self.placement(pieces, &[]);
            self.close_grid();
        }
        self.solutions += 1;
        self.send()?;
        if self.solutions <= BURST
            || self.solutions.is_multiple_of(BURST) && self.flushed.elapsed() > FLUSH_EVERY
        {
            self.out.flush().map_err(Failure::output)?;
            self.flushed = Instant::now();
        }
        Ok(())
    }

    /// A placement that is no solution, then its conflicts as comments.
    pub fn miss(&mut self, nearest: &Nearest, flaw: &Flaw) -> Outcome<()> {
        let board = self.board;
        if self.style.json {
            self.object(json!({
                "result": "nearest",
                "cells": numbers(board, &nearest.pieces),
                "conflicts": nearest.conflicts.iter().map(|conflict| conflict_keys(board, conflict)).collect::<Value>(),
                "solvable": nearest.solvable,
            }));
        } else {
            self.placement(&nearest.pieces, flaw.cells());
            nearest.conflicts.iter().for_each(|conflict| self.line(&format!("# conflict: {conflict}")));
            self.close_grid();
        }
        self.send()
    }

    /// Says in JSON that there is no solution, or that the search was stopped.
    pub fn ending(&mut self, result: &str, reason: &str) -> Outcome<()> {
        if self.style.json {
            self.object(json!({ "result": result, "reason": reason, "complete": result == "none" }));
        }
        self.send()
    }

    pub fn event(&mut self, event: &Step) -> Outcome<()> {
        self.depth -= usize::from(matches!(event, Step::SteppedBack(_)));
        let sentence = event.describe(self.board);
        if self.style.json {
            let mut keys = event_keys(self.board, event);
            (keys["depth"], keys["text"]) = (self.depth.into(), sentence.into());
            self.object(keys);
        } else {
            if self.style.named && !self.is_tracing {
                self.heading();
            }
            self.line(&format!("{}{}", "  ".repeat(self.depth), plain(&sentence)));
        }
        self.depth += usize::from(matches!(event, Step::Placed(_)));
        self.is_tracing = true;
        self.send()
    }

    fn placement(&mut self, pieces: &[Cell], conflicts: &[Cell]) {
        match (self.is_grid(), self.style.named) {
            (true, true) => self.heading(),
            (true, false) if self.solutions > 0 && !self.is_tracing => self.line(""),
            (false, true) => self.text.extend(self.name.bytes().chain([b'\t'])),
            _ => {}
        }
        match self.style.format {
            Format::Board => self.drawing(pieces, conflicts),
            Format::Columns => self.columns(pieces),
            Format::Cells => push_line(&mut self.text, pieces.iter().map(|&cell| number(self.board, cell))),
            Format::Matrix => {
                for row in 0..self.board.size() {
                    let holds = |column| usize::from(pieces.contains(&Cell::new(row, column)));
                    push_line(&mut self.text, (0..self.board.size()).map(holds));
                }
            }
        }
    }

    fn drawing(&mut self, pieces: &[Cell], conflicts: &[Cell]) {
        if self.style.ink != Ink::Plain {
            return self.line(&self.style.ink.draw(self.board, pieces, conflicts).join("\n"));
        }
        let text = self.board.to_text(pieces);
        // The heading already names the board.
        let title_lines = usize::from(self.style.named && self.board.title().is_some());
        text.lines().skip(title_lines).for_each(|line| self.line(line));
    }

    fn columns(&mut self, pieces: &[Cell]) {
        if pieces.len() == self.board.size() && pieces.iter().enumerate().all(|(row, queen)| queen.row == row)
        {
            return push_line(&mut self.text, pieces.iter().map(|queen| queen.column + 1));
        }
        // Stars and misses have rows with several pieces (`2+5`), and misses rows with none (`-`).
        let entry = |row| {
            let queens = pieces.iter().filter(|queen| queen.row == row);
            let columns: Vec<String> = queens.map(|queen| (queen.column + 1).to_string()).collect();
            if columns.is_empty() { "-".to_owned() } else { columns.join("+") }
        };
        self.line(&(0..self.board.size()).map(entry).collect::<Vec<_>>().join(" "));
    }

    fn is_grid(&self) -> bool {
        matches!(self.style.format, Format::Board | Format::Matrix)
    }

    /// Parts a grid from the next board's.
    fn close_grid(&mut self) {
        if self.is_grid() && self.style.named {
            self.line("");
        }
    }

    fn heading(&mut self) {
        self.line(&format!("# {}", self.name));
    }

    fn object(&mut self, keys: Value) {
        self.line(&object(&self.name, self.board, keys).to_string());
    }

    fn line(&mut self, line: &str) {
        self.text.extend_from_slice(line.as_bytes());
        self.text.push(b'\n');
    }

    fn send(&mut self) -> Outcome<()> {
        self.out.write_all(&self.text).map_err(Failure::output)?;
        self.text.clear();
        Ok(())
    }
}

const PADDED: usize = 8;

/// Each number up to the last cell's, with a space after it and padding, and its length without the padding.
static NUMERALS: LazyLock<Vec<([u8; PADDED], usize)>> = LazyLock::new(|| {
    let numeral = |number: usize| {
        let (digits, mut padded) = (number.to_string(), [b' '; PADDED]);
        padded[..digits.len()].copy_from_slice(digits.as_bytes());
        (padded, digits.len() + 1)
    };
    (0..=MAX_SIZE * MAX_SIZE).map(numeral).collect()
});

/// A line of numbers. From a table, since `write!` would take longer than the search.
fn push_line(text: &mut Vec<u8>, numbers: impl ExactSizeIterator<Item = usize>) {
    let (numerals, start) = (&**NUMERALS, text.len());
    text.resize(start + PADDED * numbers.len() + 1, 0);
    let (line, mut end) = (&mut text[start..], 0);
    for number in numbers {
        let (padded, length) = &numerals[number];
        line[end..end + PADDED].copy_from_slice(padded);
        end += length;
    }
    // The newline takes the place of the last space.
    let last = end.saturating_sub(1);
    line[last] = b'\n';
    text.truncate(start + last + 1);
}
