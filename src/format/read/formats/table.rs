//! CSV and its kin under a header: a board in each row, or a cell in each row.

use std::borrow::Cow;
use std::iter::from_fn;

use crate::format::read::fault::{Place, Reading, counted};
use crate::format::read::grid;
use crate::format::read::grid::cells::{MAX_CELLS, MAX_LINE_BYTES, Separator};
use crate::format::read::key::{self, AXES, Key};
use crate::format::read::typed::is_board;
use crate::format::read::value::{Value, number};

type Values<'a> = Box<dyn Iterator<Item = Reading<Value<'a>>> + 'a>;

/// Whether a spreadsheet would run this cell, or it looks like one that is guarded by a `'` against that.
pub fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@'])
}

/// A map for each board. `None` unless `text` starts with a header.
pub fn parse(text: &str, place: Place) -> Option<Values<'_>> {
    let header = text
        .lines()
        .next()
        .filter(|line| line.len() <= MAX_LINE_BYTES && line.contains(char::is_alphabetic))?;
    let delimiter = match Separator::of(header) {
        Separator::Sign(sign) => sign as u8,
        Separator::Spaces => b' ',
        Separator::Nothing => return None,
    };
    let names = Separator::of(header).split(header);
    let has = |wanted: &str| names.iter().any(|name| key::is(name, wanted));
    let is_long = names.len() > 2
        && (AXES.iter().any(|axes| axes.iter().all(|axis| has(axis)))
            || names.iter().any(|name| key::is_index(name)))
        && names.iter().enumerate().all(|(at, name)| !names[..at].contains(name))
        && names.iter().any(|name| name.len() > 2);
    let known = names.iter().filter(|name| Key::of(name) != Key::Other).count();
    let may_be_cells = grid::are_rows(&names)
        || names.windows(2).any(|two| two[0] == two[1])
        || text.lines().nth(1).is_none_or(|next| {
            next.matches(char::from(delimiter)).count() + 1 < names.len() || next.starts_with('[')
        });
    if names.len() < 2
        || header.contains(['[', '{', '=', ':'])
        || names.iter().any(|name| number(name).is_some() || is_board(name))
        || (!is_long && (delimiter == b' ' || (known == 0 && (names.len() < 3 || may_be_cells))))
    {
        return None;
    }
    let sample: Vec<Value> =
        records(text.get(..MAX_LINE_BYTES).unwrap_or(text), place, delimiter).take(8).flatten().collect();
    let holds_board = |record: &Value| {
        record
            .members()
            .iter()
            .filter_map(|(_, cell)| cell.text())
            .any(|cell| cell.starts_with("[[") || is_board(&cell.replace('\n', "/")))
    };
    let has_board_key = names.iter().any(|name| Key::of(name).holds_board());
    match sample.iter().take(if has_board_key { 8 } else { 1 }).any(holds_board)
        || (has_board_key && known > 1)
    {
        true => Some(Box::new(records(text, place, delimiter))),
        false => (is_long && sample.len() > 3)
            .then(|| by_board(records(text, place, delimiter), constant_id(&sample))),
    }
}

fn records(text: &str, start: Place, delimiter: u8) -> impl Iterator<Item = Reading<Value<'_>>> {
    let builder = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .has_headers(false)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let (mut rows, mut names) = (builder.into_records(), Vec::<Cow<str>>::new());
    from_fn(move || {
        loop {
            let row = rows.next()?.ok()?;
            let source =
                text.get(row.position()?.byte() as usize..rows.reader().position().byte() as usize)?;
            let place = Place(start.0 + row.position()?.line() as u32 - 1)
                .after(&source.as_bytes()[..source.len() - source.trim_start().len()]);
            let cells = || row.iter().take(MAX_CELLS).filter(|cell| delimiter != b' ' || !cell.is_empty());
            // Tables that were joined repeat their header.
            let is_idle = (source.trim_start().starts_with("# ") && row.len() < names.len())
                || cells().eq(names.iter().map(|name| &**name));
            if names.is_empty() {
                names = cells().take(MAX_COLUMNS).map(|name| name.to_owned().into()).collect();
                // Of two columns, the one beside the board is its name.
                if names.len() == 2 && Key::of(&names[0]) == Key::Other && Key::of(&names[1]).holds_board() {
                    names[0] = "name".into();
                }
            } else if source.trim().contains('\n') && source.matches('"').count() % 2 == 1 {
                return Some(Err(place.fault("this CSV is broken: a quote in this row is never closed")));
            } else if !is_idle && cells().any(|cell| cell.contains(|c| !"-:".contains(c))) {
                if names.len() < MAX_COLUMNS && cells().skip(names.len()).any(|cell| !cell.is_empty()) {
                    return Some(Err(place.fault(format!(
                        "this CSV is broken: the header has {}, and this row more",
                        counted(names.len(), "column")
                    ))));
                }
                let unguarded = |cell: &str| {
                    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell).to_owned()
                };
                return Some(Ok(
                    place.map(names.iter().cloned().zip(cells().map(|cell| place.text(unguarded(cell)))))
                ));
            }
        }
    })
}

const MAX_COLUMNS: usize = 256;

/// A column such as `id` may number the cells; where it repeats itself, it tells boards apart.
fn constant_id(sample: &[Value]) -> Option<String> {
    let is_constant = |at: usize| {
        sample.iter().all(|record| {
            record.members().get(at).map(|(_, cell)| cell.text()) == Some(sample[0].members()[at].1.text())
        })
    };
    let is_id = |name: &str| ["id", "date", "day", "game", "gameid"].iter().any(|word| key::is(name, word));
    let mut columns = sample[0].members().iter().enumerate();
    columns.find(|(at, (name, _))| is_id(name) && is_constant(*at)).map(|(_, (name, _))| name.to_string())
}

/// Gathers the cells of a long table into lists, one for each value of the column that tells its boards apart.
pub fn by_board<'a>(
    records: impl Iterator<Item = Reading<Value<'a>>> + 'a,
    column: Option<String>,
) -> Values<'a> {
    let is_id = |name: &str| {
        matches!(Key::of(name), Key::Title | Key::Grid)
            || ["puzzle", "level", "boardid"].iter().any(|word| key::plain(name).starts_with(word))
    };
    let id = move |record: &Value<'a>| {
        let members = || record.members().iter();
        (members().find(|(name, _)| is_id(name)))
            .or_else(|| members().find(|(name, _)| Some(&**name) == column.as_deref()))
            .and_then(|(_, id)| id.text())
            .unwrap_or("")
            .to_owned()
    };
    let mut records = records.peekable();
    Box::new(from_fn(move || {
        Some(records.next()?.map(|first| {
            let (place, own) = (first.place, id(&first));
            let more =
                from_fn(|| records.next_if(|next| next.as_ref().is_ok_and(|next| id(next) == own))?.ok());
            let cells = place.list([first].into_iter().chain(more.take(2 * MAX_CELLS)));
            place.map([("regions".into(), cells), ("name".into(), place.text(own))])
        }))
    }))
}
