//! Reads one value, or some lines, as one board: it lists the possible readings and keeps the right one.

pub mod cells;
pub mod codes;
pub mod labels;
pub mod records;
pub mod sheet;

use std::borrow::Cow;

use super::draft::{Draft, TELLING_SIZE};
use super::fault::{Place, Reading, counted};
use super::key::Key;
use super::marks;
use super::typed::Line;
use super::value::Value;
use crate::board::MAX_SIZE;
use cells::{Cells, MAX_CELLS, MAX_LINE_BYTES, Separator};

/// The most lines that one board takes: its rows, a header and a footer.
pub const MAX_LINES: usize = MAX_SIZE + 2;

/// The fewest cells of a board that is believed on one line.
pub const ONE_LINE: usize = TELLING_SIZE * TELLING_SIZE;

pub struct Row<'a> {
    pub place: Place,
    pub cells: Cells<'a>,
}

pub fn cells_of<'a>(rows: &'a [Row]) -> impl Iterator<Item = &'a str> {
    rows.iter().flat_map(|row| &row.cells).map(AsRef::as_ref)
}

/// The one right reading, or a refusal of two that differ. If none is right, the first one's fault.
/// Each comes with the words for how it was read, and there is at least one.
pub fn choose(place: Place, readings: Vec<(String, Reading<Draft>)>) -> Reading<Draft> {
    let weight = |reading: &Reading<Draft>| reading.as_ref().map_or(0, |draft| draft.size.min(TELLING_SIZE));
    let heaviest = readings.iter().map(|(_, reading)| weight(reading)).max();
    let mut best = readings.into_iter().filter(|(_, reading)| Some(weight(reading)) == heaviest);
    let (how, reading) = best.next().ok_or_else(|| place.fault("expected a board"))?;
    let draft = reading?;
    match best.filter_map(|(how, other)| Some((how, other.ok()?))).find(|(_, other)| !other.is_like(&draft)) {
        None => Ok(draft),
        Some((other_how, Draft { size: other, .. })) => Err(place.fault(format!(
            "this reads in two ways: as {size}×{size} {how}, and as {other}×{other} {other_how}",
            size = draft.size
        ))),
    }
}

/// Reads a text of one line, a list or a map.
pub fn of_value(value: &Value) -> Reading<Draft> {
    let place = value.place;
    if let Some(text) = value.text() {
        return of_line(Line { place, text });
    }
    let (mut readings, words) = (Vec::new(), words(value));
    if words.as_ref().is_none_or(|words| words.len() == 1 || are_rows(words)) {
        readings
            .push(("with a row for each item".into(), rows_of(value).and_then(|rows| labels::board(&rows))));
    }
    readings.extend(words.and_then(|words| flat(&words, place, !readings.is_empty())));
    choose(place, readings).or_else(|fault| records::board(value).unwrap_or(Err(fault)))
}

/// The items of a list that holds only texts, up to a number that no board reaches.
pub fn words<'v>(list: &'v Value) -> Option<Cells<'v>> {
    let words = list.items().iter().take(MAX_CELLS).map(|item| item.text().map(Cow::from));
    words.collect::<Option<Cells>>().filter(|words| !words.is_empty())
}

/// Whether a list only repeats one text. Five times `false` would make a right board.
pub fn is_one_word(list: &Value) -> bool {
    words(list).is_some_and(|words| words.iter().all(|word| *word == words[0]))
}

/// The rows of a list, each a text or a list of labels.
pub fn rows_of<'v>(list: &'v Value) -> Reading<Vec<Row<'v>>> {
    let row = |item: &'v Value| {
        let cells = item
            .content()
            .text()
            .filter(|text| text.len() <= MAX_LINE_BYTES)
            .map(cells::of)
            .or_else(|| words(item.content()));
        Ok(Row {
            place: item.place,
            cells: cells.ok_or_else(|| item.place.fault("expected a row of labels"))?,
        })
    };
    let rows = list.items().iter().take(MAX_LINES + 1).map(row).collect::<Reading<Vec<_>>>()?;
    // Four boards of four rows each could pass for one board whose labels are those rows.
    let is_board = |item: &Value| {
        words(item.content()).is_some_and(|words| {
            words.len() >= TELLING_SIZE && !is_one_word(item.content()) && are_rows(&words)
        }) && of_value(item.content()).is_ok()
    };
    match rows.is_empty() || list.items().iter().take(MAX_LINES).all(is_board) {
        true => Err(list.place.fault("expected a list of rows")),
        false => Ok(rows),
    }
}

/// Reads `lines`, of which there is at least one.
pub fn of_lines(lines: &[Line]) -> Reading<Draft> {
    let place = lines[0].place;
    if let [line] = lines {
        return of_line(*line);
    }
    let (mut readings, whole) = (Vec::new(), labels::board(&rows(lines)));
    if whole.is_err() {
        readings.extend(
            records::of_lines(lines).map(|reading| ("with a list of cells on each line".into(), reading)),
        );
    }
    for body in sheet::bodies(lines) {
        let rows = rows(&body.lines);
        let is_square = rows.iter().all(|row| row.cells.len() == rows.len());
        if is_square
            || (whole.is_err() && body.lines.len() < lines.len() && rows[0].cells.len() == rows.len())
        {
            let mut reading = labels::board(&rows);
            reading
                .iter_mut()
                .for_each(|draft| draft.note(place.fault(format!("read as a grid with {}", body.margins))));
            readings.push((format!("with {}", body.margins), reading));
        }
    }
    readings.push(("with every cell a label (write `regions:` above it to say so)".into(), whole));
    choose(place, readings)
}

/// Cuts lines into cells: by the first separator that gives rows of one length, else each by its own.
pub fn rows<'a>(lines: &[Line<'a>]) -> Vec<Row<'a>> {
    let row =
        |line: &Line<'a>, separator: Separator| Row { place: line.place, cells: separator.split(line.text) };
    let even_rows = |separator| {
        let width = row(&lines[0], separator).cells.len();
        lines
            .iter()
            .map(|line| Some(row(line, separator)).filter(|row| width > 1 && row.cells.len() == width))
            .collect()
    };
    let is_unspaced = lines.iter().all(|line| !line.text.contains([' ', '\t']));
    let mut separators = lines
        .iter()
        .take(1)
        .flat_map(|line| Separator::all_in(line.text))
        .chain((is_unspaced && !lines.is_empty()).then_some(Separator::Nothing));
    (boxed(lines).or_else(|| separators.find_map(even_rows)))
        .unwrap_or_else(|| lines.iter().map(|line| row(line, Separator::of(line.text))).collect())
}

/// A drawing such as `| |Q| | |` or a sheet's `,Q,,`, in which an empty cell is left blank.
fn boxed<'a>(lines: &[Line<'a>]) -> Option<Vec<Row<'a>>> {
    let row = |line: &Line<'a>| {
        let is_sheet = || lines.len() > 3 && line.text.split([',', ';']).count() == lines.len();
        let inner = line.text.strip_prefix('|').and_then(|text| text.strip_suffix('|'));
        let cells = inner.or_else(|| is_sheet().then_some(line.text))?.split(['|', ',', ';']).map(str::trim);
        let cells =
            cells.map(|cell| marks::drawn(cell).map(|_| Cow::from(if cell.is_empty() { "." } else { cell })));
        Some(Row { place: line.place, cells: cells.take(MAX_CELLS).collect::<Option<_>>()? })
    };
    lines.iter().map(row).collect()
}

/// Reads one line as a whole board, perhaps after its name.
pub fn of_line(line: Line) -> Reading<Draft> {
    let Line { place, text } = line;
    if text.len() > MAX_LINE_BYTES {
        return Err(place.fault("this line is too long for a row or a board"));
    }
    let named = |sign| {
        let (name, board) = if sign == ' ' { text.rsplit_once(sign) } else { text.split_once(sign) }?;
        let (name, board) =
            (cells::unquoted(name.trim()), cells::within_quotes(board.trim()).unwrap_or(board.trim()));
        // A first cell that is a label too makes a row too long; it is no name.
        if sign != ':' && Separator::of(board) == Separator::of(text) && cells::of(board).contains(&name) {
            return None;
        }
        let mut draft = of_unnamed_line(board, place).ok().filter(Draft::is_telling)?;
        draft.title = (Key::of(&name) == Key::Other && !name.is_empty()).then(|| name.into_owned());
        Some(draft)
    };
    let may_end_name =
        |&sign: &char| sign != ',' || text.starts_with(char::is_alphabetic) || text.matches(',').count() == 1;
    of_unnamed_line(text, place).or_else(|fault| {
        [':', '=', '\t', ',', ' '].into_iter().filter(may_end_name).find_map(named).ok_or(fault)
    })
}

fn of_unnamed_line(text: &str, place: Place) -> Reading<Draft> {
    if let Some(reading) = codes::board(text, place) {
        return reading;
    }
    let with_rows = |sign: char| {
        let part =
            |part| cells::within_quotes(part).filter(|inner| !inner.contains(['"', '\''])).unwrap_or(part);
        let parts: Vec<&str> =
            text.trim_matches([sign, ' ']).split(sign).map(str::trim).take(MAX_LINES + 1).map(part).collect();
        let lines: Vec<Line> = parts.iter().map(|&text| Line { place, text }).collect();
        (parts.len() > 1 && are_rows(&parts))
            .then(|| (format!("with rows split by `{sign}`"), labels::board(&rows(&lines))))
    };
    let mut readings = Vec::from_iter(
        ['/', '|', ';', ',', ' '].into_iter().filter(|&sign| text.contains(sign)).find_map(with_rows),
    );
    readings.extend(flat(&cells::of(text), place, !readings.is_empty()));
    choose(place, readings)
}

/// Whether most of the parts have about as many cells as there are parts.
pub fn are_rows(parts: &[impl AsRef<str>]) -> bool {
    let is_row = |part: &&str| {
        let width = if part.len() > MAX_LINE_BYTES || parts.len() > 2 * MAX_LINES {
            0
        } else {
            cells::of(part).len()
        };
        width > 1
            && !(cells::is_colour(part) && part.len() == width)
            && width.abs_diff(parts.len()) <= 1 + parts.len() / 8
    };
    parts.iter().map(AsRef::as_ref).filter(is_row).count() * 2 > parts.len()
}

/// The reading of `cells` as N² labels, unless they are rows that only chance would make a small board.
fn flat(cells: &Cells, place: Place, may_be_rows: bool) -> Option<(String, Reading<Draft>)> {
    let is_small = cells.len() < ONE_LINE;
    let is_row = |cell: &&Cow<str>| cell.chars().count() == cells.len();
    let are_small_rows = is_small && cells.iter().filter(is_row).count() * 2 > cells.len().max(2);
    let has_row_signs = (may_be_rows || is_small) && cells.iter().any(|cell| cell.contains(['/', '|', ';']));
    let is_word = matches!(&cells[..], [only] if Separator::Nothing.split(only).len() > 1);
    (!are_small_rows && !has_row_signs && !is_word).then(|| {
        ("with all its labels in one row".into(), folded(cells, place).and_then(|rows| labels::board(&rows)))
    })
}

/// Cuts N² cells into rows, if their number is a square.
pub fn folded<'a>(cells: &[Cow<'a, str>], place: Place) -> Reading<Vec<Row<'a>>> {
    match cells.len().isqrt() {
        size if size > MAX_SIZE => {
            Err(place.fault(format!("a board has at most {MAX_SIZE}×{MAX_SIZE} cells, but this has more")))
        }
        size if size > 0 && size * size == cells.len() => {
            Ok(cells.chunks(size).map(|cells| Row { place, cells: cells.to_vec() }).collect())
        }
        _ => Err(place.fault(format!(
            "expected the N×N cells of a board, found one row of {}",
            counted(cells.len(), "cell")
        ))),
    }
}
