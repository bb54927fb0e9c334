//! Reads the board in a screenshot.
//!
//! 1. `decode` the file into a `bitmap`.
//! 2. Find square `tiles` of one colour, fit a `lattice` to them, and follow its lines to the `grid`'s edges.
//! 3. Read each cell's `face`: its colour and its `mark`.
//! 4. Tell the `regions` by walls or by colours, and see that the `frame` is whole.
//!
//! Every step leaves a gap between what it takes for one thing and what it takes for another. What falls into
//! such a gap is refused, since a misread board would be solved without complaint.

mod bitmap;
mod decode;
mod face;
mod frame;
mod grid;
mod lattice;
mod mark;
mod regions;
mod sets;
mod tiles;

use super::{BoardReader, Entry};
use crate::board::{Board, Cell, Rule};
use bitmap::Bitmap;
use face::Face;
use mark::Mark;

const LABELS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef";
const MOST_CELLS_NAMED: usize = 5;
/// No smaller board has room for two stars in each row.
const LEAST_STARRED_SIZE: usize = 8;

/// The board in a picture, or why none can be read. `None` if the bytes are no picture.
pub fn read(reader: &BoardReader, source: &str, bytes: &[u8]) -> Option<Result<Entry, String>> {
    Some(decode::bitmap(bytes)?.and_then(|bitmap| see(&bitmap)?.entry(reader, source)))
}

struct Seen {
    /// With its colours and its crosses.
    board: Board,
    pieces: Vec<Cell>,
    /// What the user should look at.
    cautions: Vec<String>,
}

impl Seen {
    /// The board goes through its text, so that marks mean in a picture what they mean in a file.
    fn entry(&self, reader: &BoardReader, source: &str) -> Result<Entry, String> {
        let mut entry = reader.read(source, self.board.to_text(&self.pieces).as_bytes()).remove(0);
        let board = entry.board.as_mut().map_err(|error| {
            // The text's lines mean nothing to one who gave a picture.
            let message = error.to_string().replacen(source, "", 1);
            format!(
                "as the picture reads, {}",
                message.split_once(": ").map_or(&*message, |(_, cause)| cause)
            )
        })?;
        board.take_colours_of(&self.board);
        let (size, piece, pieces) = (board.size(), board.piece(), self.pieces.len());
        let crosses = board.cells().filter(|&cell| self.board.is_blocked(cell)).count();
        let mut summary =
            format!("read as a board of {size}×{size} ({piece}s: {pieces}, crosses: {crosses})");
        if reader.stars.is_none() && size >= LEAST_STARRED_SIZE {
            summary += ", taken to have one star a region";
        }
        entry.notes =
            [summary].iter().chain(&self.cautions).map(|note| format!("{source}: {note}")).collect();
        entry.is_screenshot = true;
        Ok(entry)
    }
}

fn see(bitmap: &Bitmap) -> Result<Seen, String> {
    let area = grid::find(bitmap)?;
    let size = area.size;
    let cells: Vec<Cell> = (0..size * size).map(|index| Cell::new(index / size, index % size)).collect();
    let mut faces: Vec<Face> = cells.iter().map(|&cell| Face::of(bitmap, &area.lattice, cell)).collect();
    face::compare_marks(&mut faces);
    let marked = |mark| -> Vec<Cell> {
        cells.iter().zip(&faces).filter(|(_, face)| face.mark == mark).map(|(&cell, _)| cell).collect()
    };
    if let Some(cause) = faces.iter().find_map(|face| face.mark.err()) {
        return Err(doubt(size, &marked(Err(cause)), cause));
    }
    let grounds: Vec<_> = faces.iter().map(|face| face.ground).collect();
    let regions = regions::find(bitmap, &area, &grounds)?;
    let shaded = |cell| format!("cell {cell} is shaded, as under a pointer; see that its region is right");
    let mut cautions: Vec<String> = regions.shaded.iter().map(shaded).collect();
    if frame::may_be_cropped(bitmap, &area, &grounds)? {
        cautions.push("the grid reaches the edges of the picture; see that none of it is cut off".into());
    }
    let label = |region: usize| &LABELS[region..=region];
    let labels: Vec<Vec<&str>> =
        regions.of_cells.chunks(size).map(|row| row.iter().copied().map(label).collect()).collect();
    let mut board = Board::with_regions(&labels, Rule::default()).map_err(|error| error.to_string())?;
    for (region, colour) in regions.colours.into_iter().flatten().enumerate() {
        board.set_colour(label(region), colour.0.map(|level| level.round() as u8));
    }
    marked(Ok(Mark::Cross))
        .into_iter()
        .try_for_each(|cell| board.block(cell))
        .map_err(|error| error.to_string())?;
    Ok(Seen { board, pieces: marked(Ok(Mark::Piece)), cautions })
}

/// `cause` is said of the first of `cells`, and holds for all.
fn doubt(size: usize, cells: &[Cell], cause: &str) -> String {
    let others: Vec<String> = cells[1..].iter().take(MOST_CELLS_NAMED - 1).map(Cell::to_string).collect();
    let likewise = match cells.len() {
        1 => String::new(),
        ..=MOST_CELLS_NAMED => format!(" (likewise {})", others.join(" and ")),
        all => format!(" (likewise {} and {} more)", others.join(" and "), all - MOST_CELLS_NAMED),
    };
    format!("in the {size}×{size} grid, cell {} {cause}{likewise}", cells[0])
}
