//! A board as the page holds it. While it is being edited, it need not be a valid one.

use queens::picture::region_colours;
use queens::{Board, Cell};
use serde::{Deserialize, Serialize};

use super::refusal::{Answer, Refusal};
use crate::notation::{number, numbers};

/// A label is repeated in every step of a trace, so it must not be as long as a request.
const MAX_TEXT_BYTES: usize = 1000;

/// Cells go by their numbers, from 1.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct PageBoard {
    size: usize,
    rule: String,
    #[serde(default = "one")]
    stars: usize,
    /// Each cell's region from 1, or 0 where none is painted yet. Empty without regions.
    #[serde(default)]
    regions: Vec<usize>,
    /// A region that has no label here goes by its number.
    #[serde(default)]
    labels: Vec<String>,
    /// Each region's red, green and blue. Empty unless the board has colours of its own.
    #[serde(default)]
    colours: Vec<[u8; 3]>,
    #[serde(default)]
    given: Vec<usize>,
    #[serde(default)]
    blocked: Vec<usize>,
    #[serde(default)]
    title: String,
}

fn one() -> usize {
    1
}

impl PageBoard {
    pub fn of(board: &Board) -> Answer<Self> {
        let blocked = board.cells().filter(|&cell| board.is_blocked(cell));
        let has_colours = (0..board.labels().len()).any(|region| board.colour(region).is_some());
        let edited = Self {
            size: board.size(),
            rule: board.rule().name().to_owned(),
            stars: board.stars(),
            regions: board.cells().filter_map(|cell| Some(board.region(cell)? + 1)).collect(),
            labels: board.labels().to_vec(),
            colours: if has_colours { region_colours(board) } else { Vec::new() },
            given: numbers(board, board.given()),
            blocked: blocked.map(|cell| number(board, cell)).collect(),
            title: board.title().unwrap_or_default().to_owned(),
        };
        edited.check_shape().map(|()| edited)
    }

    /// The whole board, or why there is none.
    pub fn board(&self) -> Answer<Board> {
        let mut board = self.painted(self.bare()?)?;
        cells(&board, &self.blocked)?.into_iter().try_for_each(|cell| board.block(cell))?;
        self.given(&board)?.into_iter().try_for_each(|cell| board.give(cell))?;
        if !self.title.is_empty() {
            board.set_title(&self.title);
        }
        Ok(board)
    }

    /// As much as tells who attacks whom: the size, the rule, the stars, and the regions if they are finished.
    pub fn ground(&self) -> Answer<Board> {
        let bare = self.bare()?;
        Ok(self.painted(bare.clone()).unwrap_or(bare))
    }

    pub fn given(&self, board: &Board) -> Answer<Vec<Cell>> {
        cells(board, &self.given)
    }

    fn bare(&self) -> Answer<Board> {
        let mut board = Board::new(self.size, self.rule.parse()?)?;
        board.set_stars(self.stars)?;
        self.check_shape().map(|()| board)
    }

    fn check_shape(&self) -> Answer<()> {
        let (size, cells) = (self.size, self.size.pow(2));
        if ![0, cells].contains(&self.regions.len()) || self.regions.iter().any(|&region| region > size) {
            return Err(Refusal::input(format!("the regions are {cells} numbers from 0 to {size}, or none")));
        }
        if self.labels.iter().chain([&self.title]).any(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(Refusal::input(format!(
                "a label or a title may have at most {MAX_TEXT_BYTES} bytes"
            )));
        }
        Ok(())
    }

    fn painted(&self, bare: Board) -> Answer<Board> {
        match self.regions.iter().filter(|&&region| region == 0).count() {
            _ if self.regions.is_empty() => return Ok(bare),
            0 => {}
            1 => return Err(Refusal::input("1 cell has no region yet")),
            unpainted => return Err(Refusal::input(format!("{unpainted} cells have no region yet"))),
        }
        let label = |&region: &usize| self.labels.get(region - 1).cloned().unwrap_or(region.to_string());
        let grid: Vec<Vec<String>> =
            self.regions.chunks(self.size).map(|row| row.iter().map(label).collect()).collect();
        let mut board = Board::with_regions(&grid, bare.rule())?;
        board.set_stars(self.stars)?;
        for (region, &colour) in (1..=self.size).zip(&self.colours) {
            board.set_colour(&label(&region), colour);
        }
        Ok(board)
    }
}

pub fn cell(board: &Board, number: usize) -> Answer<Cell> {
    let (size, last) = (board.size(), board.size().pow(2));
    if !(1..=last).contains(&number) {
        return Err(Refusal::input(format!("the cells of this board are 1 to {last}, not {number}")));
    }
    Ok(Cell::new((number - 1) / size, (number - 1) % size))
}

/// Each cell once, in reading order.
pub fn cells(board: &Board, numbers: &[usize]) -> Answer<Vec<Cell>> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(|number| cell(board, number)).collect()
}
