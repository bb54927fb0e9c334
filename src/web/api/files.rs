//! Boards from files, and files from boards.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use queens::export::{Format, Model};
use queens::picture::Picture;
use queens::{Board, Entry, Rule, read_boards};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notation::{failure_keys, joined};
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
    let rule = match request.uri().query().map(|query| query.strip_prefix("rule=")) {
        None => Rule::default(),
        Some(Some(name)) => name.parse()?,
        Some(None) => return Err(Refusal::input("the only parameter is the rule, as in ?rule=classic")),
    };
    let bytes = body::bytes(request).await?;
    jobs.run(None, move |_| {
        let entries = read_boards(SOURCE, &bytes, rule);
        let total = entries.len();
        let boards: Value = entries.into_iter().take(MOST_BOARDS).map(entry).collect();
        Ok(Json(json!({ "boards": boards, "total": total })))
    })
    .await
}

fn entry(Entry { name, board, claimed, mut notes, .. }: Entry) -> Value {
    if let (Ok(board), Some(claimed)) = (&board, claimed) {
        let judged = board.flaw(&claimed).map_or("right".to_owned(), |flaw| format!("wrong: {flaw}"));
        notes.push(format!("the solution that it claims is set aside; it is {judged}"));
    }
    match board.map_err(Refusal::from).and_then(|board| PageBoard::of(&board)) {
        Ok(edited) => json!({ "name": name, "board": edited, "notes": notes }),
        Err(refusal) => joined([failure_keys(&name, &refusal.message), json!({ "notes": notes })]),
    }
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
            "text" => vec![board.to_text(&[]).into()],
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

fn files(model: &Model) -> impl Iterator<Item = (&str, &str)> {
    [(model.file_name(), model.text())].into_iter().chain(model.companions())
}
