//! A journal's header: the problem, and all that defines its units.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::board::{Board, Cell, Geometry, MAX_SIZE, Rule};
use crate::error::{Error, Result};
use crate::plan::row_sets::Grouping;
use crate::plan::{Edge, Layout, MAX_UNITS, Plan, Shape, Symmetry};
use crate::run::route::Route;
use crate::run::{Method, Shard};

pub const MAGIC: &str = "queens journal ";
/// New journals have this format. Every earlier one is read, and written where a count began with it.
pub const NEWEST_FORMAT: u32 = 2;
/// The first word of each later line, in order.
pub const KEYS: &[&str] = &[
    "size",
    "rule",
    "regions",
    "given",
    "blocked",
    "method",
    "revision",
    "edge",
    "dealt",
    "depth",
    "outer",
    "span",
    "symmetry",
    "units",
    "fingerprint",
    "shard",
    "purpose",
    "seed",
    "checksum",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Count,
    /// Recounts of the units of other journals, drawn with this seed.
    Verify {
        seed: u64,
    },
}

impl Purpose {
    fn name(self) -> &'static str {
        if self == Self::Count { "count" } else { "verification" }
    }
}

/// Why a line with a good checksum cannot be read.
pub enum Unreadable {
    Nonsense,
    /// It names this, which only a later release knows.
    Unknown(String),
}

#[derive(Clone)]
pub struct Header {
    pub format: u32,
    pub board: Board,
    pub layout: Layout,
    pub shard: Shard,
    pub purpose: Purpose,
    fingerprint: u32,
}

impl Header {
    pub fn new(board: &Board, plan: &Plan, shard: Shard, purpose: Purpose) -> Self {
        let (layout, fingerprint) = (plan.layout, plan.fingerprint());
        Self { format: NEWEST_FORMAT, board: board.clone(), layout, shard, purpose, fingerprint }
    }

    /// Reads the lines before the checksum. Only the very text that this release would write is accepted.
    pub fn parse(format: u32, text: &str) -> std::result::Result<Self, Unreadable> {
        let fields = Fields(text);
        let (rule, shape, purpose) = (fields.rule()?, fields.shape()?, fields.purpose()?);
        if let Some(line) =
            text.lines().skip(1).find(|it| !KEYS.contains(&it.split(' ').next().unwrap_or(it)))
        {
            return Err(Unreadable::Unknown(format!("the line `{line}`")));
        }
        let header = || {
            let units = fields.value("units").filter(|units| (1..=MAX_UNITS).contains(units))?;
            let layout = Layout { shape: shape?, symmetry: fields.symmetry()?, units };
            let fingerprint = u32::from_str_radix(fields.text("fingerprint")?, 16).ok()?;
            let (board, shard) = (fields.board(rule?)?, fields.value("shard")?);
            Some(Self { format, board, layout, shard, purpose: purpose?, fingerprint })
        };
        header().filter(|header| header.to_string() == text).ok_or(Unreadable::Nonsense)
    }

    /// The lines that define the units: the problem and the plan, as the newest format has them.
    pub fn count_lines(&self) -> String {
        self.lines_in(NEWEST_FORMAT)
    }

    fn lines_in(&self, format: u32) -> String {
        let Layout { shape, symmetry, units } = self.layout;
        let (revision, details) = match shape {
            Shape::Prefixes { edge, dealt, depth } => {
                (1, format!("edge {}\ndealt {dealt}\ndepth {depth}\n", edge.name()))
            }
            Shape::RowSets => (1, String::new()),
            Shape::Blocks(Grouping { outer, span }) => (2, format!("outer {outer}\nspan {span}\n")),
        };
        let revision = if format == 1 { String::new() } else { format!("revision {revision}\n") };
        let turns: String =
            (0..8).filter(|turn| symmetry.0 >> turn & 1 == 1).map(|it| it.to_string()).collect();
        format!(
            "{}method {}\n{revision}{details}symmetry {turns}\nunits {units}\nfingerprint {:08x}\n",
            problem_lines(&self.board),
            Method::from(shape),
            self.fingerprint
        )
    }

    /// Whether its plan is one that this method and depth allow.
    pub fn fits(&self, method: Method, depth: Option<usize>) -> bool {
        let shape = self.layout.shape;
        [Method::Auto, shape.into()].contains(&method) && (depth.is_none() || depth == shape.depth())
    }

    pub fn check_problem(&self, board: &Board, path: &Path) -> Result<()> {
        first_difference(&problem_lines(&self.board), &problem_lines(board))
            .map_or(Ok(()), |difference| Err(foreign(path, &format!("another problem ({difference})"))))
    }

    /// Whether it is the journal of the same share of the work.
    pub fn check_task(&self, shard: Shard, purpose: Purpose, path: &Path) -> Result<()> {
        let (own, wanted) = (self.purpose.name(), purpose.name());
        if own != wanted {
            Err(foreign(path, &format!("a {own}, not of a {wanted}")))
        } else if self.shard == shard {
            Ok(())
        } else if self.shard == Shard::WHOLE {
            Err(foreign(path, &format!("the whole {own}, not of a shard")))
        } else {
            Err(foreign(path, &format!("shard {}", self.shard)))
        }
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

    /// Whether both journals' units are the same, whatever their formats, shards and purposes.
    pub fn check_same_count(&self, path: &Path, other: &Self, other_path: &Path) -> Result<()> {
        first_difference(&self.count_lines(), &other.count_lines()).map_or(Ok(()), |difference| {
            Err(foreign(path, &format!("another count than {} ({difference})", other_path.display())))
        })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{MAGIC}{}\n{}shard {}", self.format, self.lines_in(self.format), self.shard)?;
        match self.purpose {
            _ if self.format == 1 => Ok(()),
            Purpose::Count => writeln!(out, "purpose count"),
            Purpose::Verify { seed } => writeln!(out, "purpose verify\nseed {seed}"),
        }
    }
}

/// A header's text. A value that makes no sense is `None`, and one of a later release is an error.
struct Fields<'a>(&'a str);

type Known<T> = std::result::Result<Option<T>, Unreadable>;

impl Fields<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '))
    }

    fn value<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    fn unknown<T>(&self, key: &str) -> Known<T> {
        self.text(key).map_or(Ok(None), |value| Err(Unreadable::Unknown(format!("the {key} {value}"))))
    }

    fn rule(&self) -> Known<Rule> {
        match self.value("rule") {
            Some(rule) if Route::BACKTRACK.serves(Geometry::of(rule)) => Ok(Some(rule)),
            _ => self.unknown("rule"),
        }
    }

    fn shape(&self) -> Known<Shape> {
        let prefixes = || {
            let edge = Edge::ALL.into_iter().find(|edge| Some(edge.name()) == self.text("edge"))?;
            Some(Shape::Prefixes { edge, dealt: self.value("dealt")?, depth: self.value("depth")? })
        };
        let blocks =
            || Some(Shape::Blocks(Grouping { outer: self.value("outer")?, span: self.value("span")? }));
        // Format 1 names no revision.
        match (self.text("method"), self.text("revision").unwrap_or("1")) {
            (Some("backtrack"), "1") => Ok(prefixes()),
            (Some("split"), "1") => Ok(Some(Shape::RowSets)),
            (Some("split"), "2") => Ok(blocks()),
            (Some("backtrack" | "split"), _) => self.unknown("revision"),
            _ => self.unknown("method"),
        }
    }

    fn purpose(&self) -> Known<Purpose> {
        match self.text("purpose").unwrap_or("count") {
            "count" => Ok(Some(Purpose::Count)),
            "verify" => Ok(self.value("seed").map(|seed| Purpose::Verify { seed })),
            _ => self.unknown("purpose"),
        }
    }

    fn board(&self, rule: Rule) -> Option<Board> {
        let cells = |key: &str| -> Option<Vec<Cell>> {
            self.text(key)?.split(' ').filter(|word| *word != "none").map(|word| word.parse().ok()).collect()
        };
        let labels = |row: &str| row.chars().map(String::from).collect();
        let mut board = match self.text("regions")? {
            "none" => Board::new(self.value("size")?, rule),
            rows => Board::with_regions(&rows.split(' ').map(labels).collect::<Vec<_>>(), rule),
        }
        .ok()?;
        cells("blocked")?.into_iter().try_for_each(|cell| board.block(cell)).ok()?;
        cells("given")?.into_iter().try_for_each(|cell| board.give(cell)).ok()?;
        Some(board)
    }

    fn symmetry(&self) -> Option<Symmetry> {
        let mut turns = self.text("symmetry")?.chars();
        turns.try_fold(0, |group, digit| Some(group | 1 << digit.to_digit(8)?)).map(Symmetry)
    }
}

fn foreign(path: &Path, whose: &str) -> Error {
    Error::input(format!("{}: this is the journal of {whose}", path.display()))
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
