//! What is being counted, as the tasks' arguments and as text to compare.

use queens::{Board, Cell};

use super::args::SlurmArgs;
use crate::cli::status::Outcome;

/// The file from which the tasks read the regions.
pub const BOARD: &str = "board.txt";

/// All that the shards of one count must agree in.
pub struct Definition {
    /// The regions, as a board file. Pieces and blocked cells are passed as options, since a file with a
    /// piece in every row would read as a claimed solution.
    pub board: Option<String>,
    /// The arguments of `count`.
    pub words: Vec<String>,
    /// A line for each setting, to compare with what a folder was begun with.
    pub text: String,
}

impl Definition {
    pub fn new(args: &SlurmArgs, board: &Board) -> Outcome<Self> {
        let size = board.size();
        let regions: Vec<String> =
            board.cells().filter_map(|cell| Some((board.region(cell)? + 1).to_string())).collect();
        let rows: Vec<Vec<String>> = regions.chunks(size).map(<[String]>::to_vec).collect();
        let file = (!rows.is_empty()).then(|| Board::with_regions(&rows, board.rule())).transpose()?;
        let blocked: Vec<Cell> = board.cells().filter(|&cell| board.is_blocked(cell)).collect();
        let options = [
            ("rule", texts([board.rule()])),
            ("queen", texts(board.given())),
            ("block", texts(blocked)),
            ("method", texts([args.counting.method.unwrap_or_default()])),
            ("depth", texts(args.counting.depth)),
            ("verify", texts(args.verify.verify)),
        ];
        let mut words = vec![if file.is_some() { BOARD.to_owned() } else { size.to_string() }];
        words.extend(options.iter().flat_map(|(name, values)| flags(name, values)));
        let line = |(name, values): &(&str, Vec<String>)| {
            format!("{name} {}\n", if values.is_empty() { "none".to_owned() } else { values.join(" ") })
        };
        let settings = [("size", texts([size])), ("regions", regions), ("shards", texts([args.shards]))];
        let text = settings.iter().chain(&options).map(line).collect();
        Ok(Self { board: file.map(|board| board.to_text(&[])), words, text })
    }

    /// How the text of an earlier definition differs, if it does.
    pub fn difference(&self, earlier: &str) -> Option<String> {
        const SHOWN: usize = 40;
        let earlier = earlier.lines().chain(std::iter::repeat("nothing"));
        let (now, then) = self.text.lines().zip(earlier).find(|(now, then)| now != then)?;
        Some(match now.split_once(' ') {
            Some((name, _)) if now.len().max(then.len()) > SHOWN => format!("the line `{name}` differs"),
            _ => format!("{then}, not {now}"),
        })
    }
}

pub fn texts(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

pub fn flags(name: &str, values: &[String]) -> Vec<String> {
    values.iter().map(|value| format!("--{name}={value}")).collect()
}
