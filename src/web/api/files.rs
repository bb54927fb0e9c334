//! Boards from files, and files from boards.

use std::slice::from_ref;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use queens::export::{Format, Model};
use queens::picture::Picture;
use queens::{Board, BoardReader, Cell, Entry, Rule, TextForm, read_boards, write_boards};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notation::{failure_keys, joined, numbers};
use crate::web::body::{self, Asked};
use crate::web::jobs::Jobs;
use crate::web::page_board::{self, PageBoard};
use crate::web::refusal::{Answer, Refusal};

const MOST_BOARDS: usize = 1000;
/// What messages call the body. The page knows the file's name, and puts it in.
const SOURCE: &str = "file";

const TEXT: &str = "queens.txt";
const SVG: &str = "queens.svg";
const PNG: &str = "queens.png";

/// The body is the file as it is, since only the library knows its encoding.
pub async fn read(State(jobs): State<Jobs>, request: Request) -> Answer {
    let query = request.uri().query().map(|query| query.split_once('=').unwrap_or((query, "")));
    let (rule, is_forced) = match query {
        None => (Rule::default(), false),
        Some((key @ ("rule" | "prefer"), name)) => (name.parse()?, key == "rule"),
        Some(_) => return Err(Refusal::input("the only parameter is rule or prefer, as in ?rule=classic")),
    };
    let bytes = body::bytes(request).await?;
    jobs.run(None, move |_| {
        let entries = if is_forced { read_boards(SOURCE, &bytes, rule) } else { preferring(rule, &bytes) };
        let total = entries.len();
        let boards: Value = entries.into_iter().take(MOST_BOARDS).map(entry).collect();
        Ok(Json(json!({ "boards": boards, "total": total })))
    })
    .await
}

/// Each board under `rule` if it can be, else under its own. A screenshot is of a game in progress.
fn preferring(rule: Rule, bytes: &[u8]) -> Vec<Entry> {
    let read = |rule, marks_apart| {
        let mut reader = BoardReader::default();
        (reader.rule, reader.marks_apart) = (rule, marks_apart);
        reader.read(SOURCE, bytes)
    };
    let played = read(None, true);
    if played.iter().any(|entry| entry.is_screenshot) {
        return played;
    }
    let preferred = read(Some(rule), false);
    if preferred.iter().all(|entry| entry.board.is_ok()) {
        return preferred;
    }
    let better = |(preferred, own): (Entry, Entry)| if preferred.board.is_ok() { preferred } else { own };
    preferred.into_iter().zip(read(None, false)).map(better).collect()
}

/// A solution that the file claims comes as the player's pieces.
fn entry(Entry { name, board, claimed, mut notes, pieces, crosses, .. }: Entry) -> Value {
    if let (Ok(board), Some(claimed)) = (&board, &claimed) {
        let judged = board.flaw(claimed).map_or("right".to_owned(), |flaw| format!("wrong: {flaw}"));
        notes.push(format!("the solution that it claims is {judged}"));
    }
    let keys = board.map_err(Refusal::from).and_then(|board| {
        let (pieces, crosses) = (numbers(&board, &claimed.unwrap_or(pieces)), numbers(&board, &crosses));
        Ok(json!({ "name": name, "board": PageBoard::of(&board)?, "pieces": pieces, "crosses": crosses }))
    });
    joined([keys.unwrap_or_else(|refusal| failure_keys(&name, &refusal.message)), json!({ "notes": notes })])
}

/// Each format with the names of its files.
pub fn formats() -> Answer<Value> {
    let board = Board::new(1, Rule::default())?;
    let own = [("text", TEXT), ("svg", SVG), ("png", PNG)];
    let own = own.map(|(format, file)| json!({ "format": format, "files": [file] }));
    let exports = Format::ALL.iter().map(|&format| {
        let model = Model::new(&board, format);
        json!({ "format": format.name(), "files": files(&model).map(|(name, _)| name).collect::<Value>() })
    });
    Ok(own.into_iter().chain(exports).collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveRequest {
    board: PageBoard,
    format: String,
    /// Which of the format's files, from 0.
    #[serde(default)]
    part: usize,
    /// What a picture shows besides the given pieces.
    #[serde(default)]
    pieces: Vec<usize>,
    /// Whether text states all: the default rule too, and those pieces if they are a solution.
    #[serde(default)]
    in_full: bool,
}

pub async fn save(State(jobs): State<Jobs>, Asked(asked): Asked<SaveRequest>) -> Answer<Response> {
    let bytes = jobs.run(None, move |_| asked.contents()).await?;
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], bytes).into_response())
}

impl SaveRequest {
    fn contents(&self) -> Answer<Vec<u8>> {
        let board = self.board.board()?;
        let pieces = [board.given(), &page_board::cells(&board, &self.pieces)?].concat();
        let picture = || {
            let flaw = board.flaw(&pieces);
            Picture::board(&board, &pieces, flaw.as_ref().map_or(&[], |flaw| flaw.cells()))
        };
        let parts = match self.format.as_str() {
            "text" if self.in_full => vec![full_text(&board, &pieces)?.into()],
            "text" => vec![write_boards(from_ref(&board), TextForm::Text)?.into()],
            "svg" => vec![picture().svg().into()],
            "png" => vec![picture().png()?],
            export => {
                let unknown = |error| Refusal::input(format!("besides text, svg and png, {error}"));
                let model = Model::new(&board, export.parse().map_err(unknown)?);
                files(&model).map(|(_, text)| text.into()).collect()
            }
        };
        let missing = || Refusal::input(format!("{} has no part {}", self.format, self.part));
        parts.into_iter().nth(self.part).ok_or_else(missing)
    }
}

/// Text that reads back the same under any preferred rule.
/// A solution gets a line of its own, so that it passes neither for given pieces nor for another board.
fn full_text(board: &Board, pieces: &[Cell]) -> Answer<String> {
    let mut text = write_boards(from_ref(board), TextForm::Text)?;
    if board.rule() == Rule::default() {
        let after_title = board.title().and(text.find('\n')).map_or(0, |end| end + 1);
        text.insert_str(after_title, &format!("rule: {}\n", board.rule()));
    }
    if board.size() > 1 && pieces.len() > board.given().len() && board.flaw(pieces).is_none() {
        let grid = Board::new(board.size(), board.rule())?.to_text(pieces);
        text += &format!("solution: {}\n", grid.trim_end().replace(' ', "").replace('\n', "/"));
    }
    Ok(text)
}

fn files(model: &Model) -> impl Iterator<Item = (&str, &str)> {
    [(model.file_name(), model.text())].into_iter().chain(model.companions())
}
