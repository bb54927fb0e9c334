//! A journal's header: the problem, and all that defines its units.

use std::fmt;
use std::path::Path;

use crate::board::{Board, Cell, MAX_SIZE};
use crate::error::{Error, Result};
use crate::plan::{Edge, Layout, MAX_UNITS, Plan, Shape, Symmetry};
use crate::run::Shard;

pub const MAGIC: &str = "queens journal ";
pub const VERSION: u32 = 1;
/// The first word of each later line, in order.
pub const KEYS: [&str; 14] = [
    "size",
    "rule",
    "regions",
    "given",
    "blocked",
    "method",
    "edge",
    "dealt",
    "depth",
    "symmetry",
    "units",
    "fingerprint",
    "shard",
    "checksum",
];

#[derive(Clone)]
pub struct Header {
    pub board: Board,
    pub layout: Layout,
    pub shard: Shard,
    fingerprint: u32,
}

impl Header {
    pub fn new(board: &Board, plan: &Plan, shard: Shard) -> Self {
        Self { board: board.clone(), layout: plan.layout, shard, fingerprint: plan.fingerprint() }
    }

    /// Reads the lines before the checksum. Only the very text that this release would write is accepted.
    pub fn parse(text: &str) -> Option<Self> {
        let field = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        let number = |key: &str| field(key)?.parse::<usize>().ok();
        let cells = |key: &str| -> Option<Vec<Cell>> {
            field(key)?.split(' ').filter(|word| *word != "none").map(|word| word.parse().ok()).collect()
        };
        let rule = field("rule")?
            .parse()
            .ok()
            .filter(|rule| matches!(rule, crate::Rule::Linkedin | crate::Rule::Classic))?;
        let labels = |row: &str| row.chars().map(String::from).collect();
        let mut board = match field("regions")? {
            "none" => Board::new(number("size")?, rule),
            rows => Board::with_regions(&rows.split(' ').map(labels).collect::<Vec<_>>(), rule),
        }
        .ok()?;
        cells("blocked")?.into_iter().try_for_each(|cell| board.block(cell)).ok()?;
        cells("given")?.into_iter().try_for_each(|cell| board.give(cell)).ok()?;
        let shape = match field("method")? {
            "split" => Shape::RowSets,
            _ => {
                let edge = Edge::ALL.into_iter().find(|edge| Some(edge.name()) == field("edge"))?;
                Shape::Prefixes { edge, dealt: number("dealt")?, depth: number("depth")? }
            }
        };
        let turns = field("symmetry")?.chars().map(|digit| Some(1 << digit.to_digit(8)?));
        let symmetry =
            Symmetry(turns.collect::<Option<Vec<u8>>>()?.into_iter().fold(0, |group, turn| group | turn));
        let units = field("units")?.parse().ok().filter(|units| (1..=MAX_UNITS).contains(units))?;
        let (shard, fingerprint) =
            (field("shard")?.parse().ok()?, u32::from_str_radix(field("fingerprint")?, 16).ok()?);
        Some(Self { board, layout: Layout { shape, symmetry, units }, shard, fingerprint })
            .filter(|header| header.to_string() == text)
    }

    pub fn check_problem(&self, board: &Board, shard: Shard, path: &Path) -> Result<()> {
        let complaint = match first_difference(&problem_lines(&self.board), &problem_lines(board)) {
            Some(difference) => format!("another problem ({difference})"),
            None if self.shard == shard => return Ok(()),
            None if self.shard == Shard::WHOLE => "the whole count, not of a shard".to_owned(),
            None => format!("shard {}", self.shard),
        };
        Err(Error::input(format!("{}: this is the journal of {complaint}", path.display())))
    }

    pub fn check_plan(&self, plan: &Plan, path: &Path) -> Result<()> {
        if plan.fingerprint() == self.fingerprint {
            return Ok(());
        }
        Err(Error::input(format!(
            "{}: the journal's fingerprint is not that of the plan which its header describes",
            path.display()
        )))
    }

    /// Whether both journals' units are the same, whatever their shards.
    pub fn check_same_count(&self, path: &Path, other: &Self, other_path: &Path) -> Result<()> {
        let [text, other_text] =
            [self, other].map(|header| Self { shard: Shard::WHOLE, ..header.clone() }.to_string());
        first_difference(&text, &other_text).map_or(Ok(()), |difference| {
            let (path, other_path) = (path.display(), other_path.display());
            Err(Error::input(format!(
                "{path}: this is the journal of another count than {other_path} ({difference})"
            )))
        })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{MAGIC}{VERSION}\n{}", problem_lines(&self.board))?;
        match self.layout.shape {
            Shape::RowSets => writeln!(out, "method split")?,
            Shape::Prefixes { edge, dealt, depth } => {
                writeln!(out, "method backtrack\nedge {}\ndealt {dealt}\ndepth {depth}", edge.name())?;
            }
        }
        let turns: String = (0..8)
            .filter(|turn| self.layout.symmetry.0 >> turn & 1 == 1)
            .map(|turn| turn.to_string())
            .collect();
        writeln!(
            out,
            "symmetry {turns}\nunits {}\nfingerprint {:08x}\nshard {}",
            self.layout.units, self.fingerprint, self.shard
        )
    }
}

/// Regions go by number, so a board keeps its journal when its labels or its file's form change.
fn problem_lines(board: &Board) -> String {
    let list = |words: Vec<String>| if words.is_empty() { "none".to_owned() } else { words.join(" ") };
    let digit = |cell| char::from_digit(board.region(cell)? as u32, MAX_SIZE as u32);
    let digits: Vec<char> = board.cells().filter_map(digit).collect();
    let regions = list(digits.chunks(board.size()).map(String::from_iter).collect());
    let given = list(board.given().iter().map(Cell::to_string).collect());
    let blocked =
        list(board.cells().filter(|&cell| board.is_blocked(cell)).map(|cell| cell.to_string()).collect());
    format!(
        "size {}\nrule {}\nregions {regions}\ngiven {given}\nblocked {blocked}\n",
        board.size(),
        board.rule()
    )
}

fn first_difference(text: &str, other: &str) -> Option<String> {
    const SHOWN: usize = 40;
    let (line, other_line) = text.lines().zip(other.lines()).find(|(line, other_line)| line != other_line)?;
    Some(match line.split_once(' ') {
        Some((key, _)) if line.len().max(other_line.len()) > SHOWN => format!("the line `{key}` differs"),
        _ => format!("{line}, not {other_line}"),
    })
}
