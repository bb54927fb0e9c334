//! The solutions through each cell.

use num_bigint::BigUint;

use super::canvas::{Anchor, Canvas, MARGIN, Text};
use super::grid::{self, DrawnGrid};
use super::legend::LegendItem;
use super::palette::{Colour, MUTED, PALE, WHITE};
use super::symbol::Symbol;
use crate::board::{Board, Cell};
use crate::number::Count;

const FORCED: Colour = Colour::hex(0xffc640);
/// From few solutions to many. It darkens all the way, so it reads without colour too.
const RAMP: [Colour; 4] =
    [Colour::hex(0xc9ecdd), Colour::hex(0x6cc3c9), Colour::hex(0x2f7fb8), Colour::hex(0x1f3585)];

pub fn draw(board: &Board, per_cell: &[Count]) -> Canvas {
    let cells: Vec<(Cell, &Count)> = board.cells().zip(per_cell).collect();
    // Each solution is counted once for each of its pieces.
    let total = Count(cells.iter().map(|(_, count)| &count.0).sum::<BigUint>() / board.pieces());
    let zero = Count::default();
    let loose = || cells.iter().map(|&(_, count)| count).filter(|&count| *count != zero && *count != total);
    let scale = loose().min().zip(loose().max()).map(|(least, most)| Scale { least, most });

    let mut canvas = grid::headed(board, &subtitle(&total));
    let mut grid = DrawnGrid::under_heading(&mut canvas, board);
    for &(cell, count) in &cells {
        grid.canvas.shape(&format!("<g><title>{cell}: {count}</title>"));
        match &scale {
            _ if *count == zero => {
                grid.fill(cell, PALE);
                grid.put(cell, if board.is_blocked(cell) { Symbol::Blocked } else { Symbol::Dead }, PALE);
            }
            Some(scale) if *count != total => scale.paint(&mut grid, cell, count),
            _ => {
                grid.fill(cell, FORCED);
                grid.put(
                    cell,
                    if board.given().contains(&cell) { Symbol::Given } else { Symbol::Found },
                    FORCED,
                );
            }
        }
        grid.canvas.shape("</g>");
    }
    grid.finish(keys(board), Some(WHITE));
    if let Some(scale) = scale.filter(|scale| scale.least < scale.most) {
        scale.draw(&mut canvas);
    }
    canvas
}

fn subtitle(total: &Count) -> String {
    match total.to_u128() {
        Some(0) => "No solution: every cell is dead".to_owned(),
        Some(1) => "One solution: every piece is forced".to_owned(),
        _ => format!("Solutions through each cell, of {}", abridged(total, 20)),
    }
}

fn keys(board: &Board) -> Vec<LegendItem> {
    let forced = |symbol, meaning| LegendItem { fill: FORCED, ..LegendItem::symbol(symbol, meaning) };
    let mut keys = vec![
        forced(Symbol::Found, "forced: in every solution"),
        LegendItem::symbol(Symbol::Dead, "dead: in none"),
    ];
    keys.extend((!board.given().is_empty()).then(|| forced(Symbol::Given, "given")));
    keys
}

/// The range of the cells that are neither forced nor dead.
struct Scale<'a> {
    least: &'a Count,
    most: &'a Count,
}

impl Scale<'_> {
    fn colour(&self, count: &Count) -> Colour {
        let above_least = |count: &Count| Count(&count.0 - &self.least.0).to_f64();
        ramp(if self.least == self.most { 0.5 } else { above_least(count) / above_least(self.most) })
    }

    fn paint(&self, grid: &mut DrawnGrid, cell: Cell, count: &Count) {
        let (fill, (x, y), half) = (self.colour(count), grid.corner(cell), grid.side / 2.0);
        grid.fill(cell, fill);
        let digits = abridged(count, 6);
        let size = if self.most.to_f64() < 1e4 { (grid.side * 0.28).min(24.0).floor() } else { 11.0 };
        let text = Text::new(digits, x + half, y + half + 1.0, size);
        grid.canvas.text(text.anchor(Anchor::Middle).colour(fill.legible_ink()));
    }

    fn draw(&self, canvas: &mut Canvas) {
        const STEPS: u32 = 36;
        const STEP: f64 = 10.0;
        let (top, width) = (canvas.height + 12.0, f64::from(STEPS) * STEP);
        for step in 0..STEPS {
            let share = f64::from(step) / f64::from(STEPS - 1);
            let offset = f64::from(step) * STEP;
            // Each band runs to the end, under the next ones, so that no seam shows between them.
            canvas.rectangle(MARGIN + offset, top, width - offset, 12.0, ramp(share));
        }
        let label = |count, x| Text::new(abridged(count, 20), x, top + 24.0, 11.0).colour(MUTED);
        canvas.text(label(self.least, MARGIN));
        canvas.text(label(self.most, MARGIN + width).anchor(Anchor::End));
        canvas.height = top + 28.0;
    }
}

fn ramp(share: f64) -> Colour {
    let place = share * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    RAMP[below].towards(RAMP[below + 1], place - below as f64)
}

/// All the digits if there are at most `room`, else the form `1.23e34`.
fn abridged(count: &Count, room: usize) -> String {
    let digits = count.to_string();
    if digits.len() <= room { digits } else { format!("{:.2e}", count.to_f64()) }
}
