//! The ways to read some lines as one board, and the choice among them.

use super::cells::{self, Separator, is_colour, unquoted};
use super::draft::Draft;
use super::facts::Key;
use super::fault::{Place, Reading};
use super::grid::{self, MAX_LINES, Row};
use super::{lists, sheet};

/// Almost any few characters make a board smaller than this, so such a reading proves little.
pub const TELLING_SIZE: usize = 4;

/// The fewest cells of a board that is believed on one line.
pub const ONE_LINE: usize = TELLING_SIZE * TELLING_SIZE;

/// Readings of the same text, each with the words for how it was read.
#[derive(Default)]
pub struct Readings(Vec<(String, Reading<Draft>)>);

impl Readings {
    pub fn add(&mut self, how: impl Into<String>, reading: Reading<Draft>) {
        self.0.push((how.into(), reading));
    }

    /// The one right reading, or a refusal of two that differ. If none is right, the first one's fault.
    pub fn choose(self, place: Place) -> Reading<Draft> {
        let (mut right, mut first_fault) = (Vec::new(), None);
        for (how, reading) in self.0 {
            match reading {
                Ok(draft) => right.push((how, draft)),
                Err(fault) => drop(first_fault.get_or_insert(fault)),
            }
        }
        let weight = |draft: &Draft| draft.size().unwrap_or(0).min(TELLING_SIZE);
        let heaviest = right.iter().map(|(_, draft)| weight(draft)).max();
        let mut right = right.into_iter().filter(|(_, draft)| Some(weight(draft)) == heaviest);
        let Some((how, draft)) = right.next() else {
            return Err(first_fault.unwrap_or_else(|| place.fault("expected a board")));
        };
        let Some((other_how, other)) = right.find(|(_, other)| !other.is_like(&draft)) else {
            return Ok(draft);
        };
        let [one, two] = [draft, other].map(|draft| draft.size().unwrap_or(0));
        Err(place
            .fault(format!("this reads in two ways: as {one}×{one} {how}, and as {two}×{two} {other_how}")))
    }
}

/// Reads `lines`, of which there is at least one, as a single board.
pub fn of_lines(lines: &[&str]) -> Reading<Draft> {
    let place = Place::of(lines[0]);
    if let [line] = lines {
        return of_line(line);
    }
    if lines.len() > MAX_LINES {
        return grid::board(&rows(&lines[..=MAX_LINES]));
    }
    let (mut readings, whole) = (Readings::default(), grid::board(&rows(lines)));
    if let Some(reading) = whole.is_err().then(|| of_cell_lists(lines)).flatten() {
        readings.add("with a list of cells on each line", reading);
    }
    for body in sheet::bodies(lines) {
        let rows = rows(&body.lines);
        if grid::require_square(&rows).is_ok()
            || (whole.is_err() && body.lines.len() < lines.len() && rows[0].cells.len() == rows.len())
        {
            let noted = |mut draft: Draft| {
                draft.notes.push(place.fault(format!("read as a grid with {}", body.margins)));
                draft
            };
            readings.add(format!("with {}", body.margins), grid::board(&rows).map(noted));
        }
    }
    if readings.0.is_empty() {
        return whole;
    }
    readings.add("with every cell a label (write `regions:` above it to say so)", whole);
    readings.choose(place)
}

/// Reads each line as the cells of a region, if they can be that.
pub fn of_cell_lists(lines: &[&str]) -> Option<Reading<Draft>> {
    let regions: Vec<_> = lines.iter().map(|line| lists::region(line)).collect::<Option<_>>()?;
    lists::board(&regions, lists::are_pairs(&regions)).filter(|_| lines.len() > 1)
}

/// Cuts lines into cells: by the first separator that gives rows of one length, else each by its own.
pub fn rows<'a>(lines: &[&'a str]) -> Vec<Row<'a>> {
    let row =
        |line: &'a str, separator: Separator| Row { place: Place::of(line), cells: separator.split(line) };
    let even_rows = |separator| {
        let first = row(lines[0], separator);
        let width = first.cells.len();
        let rest =
            lines[1..].iter().map(|line| Some(row(line, separator)).filter(|row| row.cells.len() == width));
        std::iter::once((width > 1).then_some(first)).chain(rest).collect::<Option<Vec<Row>>>()
    };
    let is_unspaced = lines.iter().all(|line| !line.contains(' ') && !line.contains('\t'));
    Separator::all_in(lines[0])
        .chain(is_unspaced.then_some(Separator::Nothing))
        .find_map(even_rows)
        .unwrap_or_else(|| lines.iter().map(|line| row(line, Separator::of(line))).collect())
}

/// Reads one line as a whole board, perhaps after its name.
pub fn of_line(line: &str) -> Reading<Draft> {
    if let [stars @ b'1'..=b'9', b'*', ..] = line.as_bytes()
        && line.contains(',')
        && let Ok(mut draft) = of_unnamed_line(&line[2..])
    {
        draft.stars = Some(usize::from(stars - b'0'));
        return Ok(draft);
    }
    of_unnamed_line(line).or_else(|fault| {
        let named = |sign| {
            let (name, board) = if sign == ' ' { line.rsplit_once(sign) } else { line.split_once(sign) }?;
            // A first cell that is a label too makes a row too long; it is no name.
            let (name, board) =
                (unquoted(name.trim()), cells::within_quotes(board.trim()).unwrap_or(board.trim()));
            if sign != ':'
                && Separator::of(board) == Separator::of(line)
                && Separator::of(board).split(board).contains(&name)
            {
                return None;
            }
            let mut draft = of_unnamed_line(board).ok().filter(is_telling)?;
            draft.title = (Key::of(&name) == Key::Other && !name.is_empty()).then(|| name.into_owned());
            Some(draft)
        };
        let has_one_comma = |sign: &char| {
            *sign != ',' || line.starts_with(char::is_alphabetic) || line.matches(',').count() == 1
        };
        [':', '=', '\t', ',', ' '].into_iter().filter(has_one_comma).find_map(named).ok_or(fault)
    })
}

fn of_unnamed_line(line: &str) -> Reading<Draft> {
    let (mut readings, place) = (Readings::default(), Place::of(line));
    if is_fen(line) {
        return Err(place.fault("this looks like FEN; write each empty cell as `.`"));
    }
    let cells = cells::of(line);
    let row_signs = ['/', '|', ';', ',', ' '].into_iter().filter(|&sign| line.contains(sign));
    for sign in row_signs {
        let parts: Vec<&str> =
            line.trim_matches([sign, ' ']).split(sign).map(str::trim).take(MAX_LINES + 1).collect();
        let parts: Vec<&str> = parts
            .iter()
            .map(|part| {
                cells::within_quotes(part).filter(|inner| !inner.contains(['"', '\''])).unwrap_or(part)
            })
            .collect();
        if parts.len() > 1 && are_rows(&parts) {
            readings.add(format!("with rows split by `{sign}`"), grid::board(&rows(&parts)));
            break;
        }
    }
    add_flat(&mut readings, &cells, place);
    readings.choose(place)
}

/// Whether it is a chess position such as `Q3/4/4/4`, whose characters may pass for labels by chance.
fn is_fen(line: &str) -> bool {
    let ranks = || line.split('/').take(MAX_LINES);
    let squares = |c: char| c.to_digit(10).or("QqKk".contains(c).then_some(1));
    let size = ranks().count();
    size >= TELLING_SIZE
        && ranks().all(|rank| {
            rank.len() < size && rank.chars().map(squares).sum::<Option<u32>>() == Some(size as u32)
        })
}

/// Whether most of the parts have about as many cells as there are parts.
pub fn are_rows(parts: &[&str]) -> bool {
    let is_row = |part: &&&str| {
        let width = cells::of(part).len();
        width > 1
            && !(is_colour(part) && part.len() == width)
            && width.abs_diff(parts.len()) <= 1 + parts.len() / 8
    };
    parts.iter().filter(is_row).count() * 2 > parts.len()
}

/// Adds the reading of `cells` as N² labels, unless they are rows that only chance would make a small board.
pub fn add_flat(readings: &mut Readings, cells: &cells::Cells, place: Place) {
    let are_small_rows = cells.len() < ONE_LINE
        && cells.iter().filter(|cell| cell.chars().count() == cells.len()).count() * 2 > cells.len().max(2);
    let has_row_signs = (!readings.0.is_empty() || cells.len() < ONE_LINE)
        && cells.iter().any(|cell| cell.contains(['/', '|', ';']));
    let is_word = matches!(&cells[..], [only] if Separator::Nothing.split(only).len() > 1);
    if !are_small_rows && !has_row_signs && !is_word {
        readings.add(
            "with all its labels in one row",
            grid::folded(cells, place).and_then(|rows| grid::board(&rows)),
        );
    }
}

pub fn is_telling(draft: &Draft) -> bool {
    draft.size().is_some_and(|size| size >= TELLING_SIZE)
}

/// Reads a string from brackets: a line, or lines. Faults are put at `place`, as escapes make it a copy.
pub fn of_string(text: &str, place: Place) -> Reading<Draft> {
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINES + 1).collect();
    if lines.is_empty() {
        return Err(place.fault("expected a board, found an empty string"));
    }
    let mut draft = of_lines(&lines).map_err(|fault| place.fault(fault.cause))?;
    draft.move_to(place);
    Ok(draft)
}
