//! Boards told cell by cell: a record for each cell, a grid of records, or each region's list of cells.
//!
//! The records are put in reading order. Then each of their fields is a grid of its own, and one of those is
//! the regions; where none is, the lists that the records stand in are.

use std::borrow::Cow;

use super::cells::{self, Cells, MAX_CELLS};
use super::{MAX_LINES, ONE_LINE, choose, folded, labels};
use crate::board::MAX_SIZE;
use crate::format::read::draft::Draft;
use crate::format::read::fault::{Place, Reading, shown};
use crate::format::read::key::{self, AXES, Key};
use crate::format::read::marks::{self, Mark};
use crate::format::read::typed::Line;
use crate::format::read::value::{Member, Value, number};

/// A record has no more fields than these that count.
const MAX_FIELDS: usize = 24;

/// Some records that stand together: a row, a region, or all of them.
struct Run<'v, 'a> {
    name: Cow<'v, str>,
    place: Place,
    records: &'v [Value<'a>],
    /// What stands beside the list of them.
    beside: &'v [Member<'a>],
}

/// `None` if `value` is no such board even with a slip or two.
pub fn board<'v>(value: &'v Value) -> Option<Reading<Draft>> {
    if let Some(records) = of_columns(value).or_else(|| of_keys(value)) {
        return board(&records);
    }
    let listed = |(name, list): &'v (Cow<'v, str>, Value)| {
        Some((list.place, (Cow::from(&**name), cells::numbers(list.text()?)?)))
    };
    if let Some(regions) = value
        .members()
        .iter()
        .take(2 * MAX_LINES)
        .map(listed)
        .collect::<Option<Vec<_>>>()
        .filter(|regions| regions.len() > 1)
    {
        return of_listed(regions);
    }
    let (runs, place) = (runs(value)?, value.place);
    // The only map in a list is no region or row, but a level with keys of its own.
    if matches!(&runs[..], [only] if !only.beside.is_empty()) {
        return None;
    }
    let records: Vec<(&Run, &Value)> = runs
        .iter()
        .flat_map(|run| run.records.iter().map(move |record| (run, record)))
        .take(2 * MAX_CELLS)
        .collect();
    let is_board = |(key, value): &(Cow<str>, Value)| {
        Key::of(key) == Key::Regions && value.text().is_none_or(|text| text.len() > 8)
            || super::of_value(value).is_ok_and(|draft| draft.is_telling())
    };
    if records.first()?.1.members().iter().take(MAX_FIELDS).any(is_board)
        || 16 * runs.len().pow(2) > 25 * records.len() + 12
    {
        return None;
    }
    // In a bare triple the label may come first.
    let spots =
        |skip: usize| records.iter().map(|(_, record)| spot(record, skip)).collect::<Option<Vec<_>>>();
    let in_order = |skip: usize| {
        let reading = order(&spots(skip)?, &records, place)?.and_then(|(records, base)| {
            let mut draft = of_records(&records, &runs, true, place)
                .unwrap_or_else(|| Err(place.fault("these cells name no regions")))?;
            draft.base = Some(base);
            Ok(draft)
        });
        Some((["with the label last", "with the label first"][skip].to_owned(), reading))
    };
    let readings: Vec<_> =
        (0..1 + usize::from(records[0].1.items().len() == 3)).filter_map(in_order).collect();
    match readings.is_empty() {
        // A short list of things that have colours is more likely a palette.
        true => of_records(&records, &runs, false, place)
            .filter(|reading| reading.is_ok() || runs.len() > 1 || records.len() > MAX_SIZE),
        false => Some(choose(place, readings)),
    }
}

/// The records of a table that is kept by columns: `{"row": […], "col": […], "region": […]}`.
fn of_columns<'a>(table: &Value<'a>) -> Option<Value<'a>> {
    let count = table.members().first()?.1.items().len();
    let record = |at: usize| {
        let cell = |(name, column): &Member<'a>| Some((name.clone(), column.items().get(at)?.clone()));
        Some(table.place.map(table.members().iter().take(MAX_FIELDS).map(cell).collect::<Option<Vec<_>>>()?))
    };
    (ONE_LINE..MAX_CELLS).contains(&count).then(|| pair(&record(0)?))??;
    Some(table.place.list((0..count).map(record).collect::<Option<Vec<_>>>()?))
}

/// The records of a map from cells to labels: `{"0,1": "red", …}`.
fn of_keys<'a>(map: &Value<'a>) -> Option<Value<'a>> {
    let record = |(cell, label): &Member<'a>| {
        let [row, column] = cells::numbers(cell)?.try_into().ok()?;
        let [row, column] = [row, column].map(|number: usize| label.place.text(number.to_string()));
        Some(label.place.map([("row".into(), row), ("col".into(), column), ("region".into(), label.clone())]))
    };
    let members = Some(map.members()).filter(|members| (ONE_LINE..MAX_CELLS).contains(&members.len()))?;
    Some(map.place.list(members.iter().map(record).collect::<Option<Vec<_>>>()?))
}

/// Reads lines such as `red: (0,0) (0,1)` or `1 2 5` as each region's cells.
pub fn of_lines(lines: &[Line]) -> Option<Reading<Draft>> {
    of_listed(lines.iter().map(|line| Some((line.place, listed(line.text)?))).collect::<Option<_>>()?)
}

/// A region's name, perhaps empty, and the numbers of its cells.
type Listed<'a> = (Cow<'a, str>, Vec<usize>);

/// Reads a line that may list a region's cells.
pub fn listed(line: &str) -> Option<Listed<'_>> {
    let after_word =
        || line.split_once([' ', '\t', ',', ';']).filter(|_| line.starts_with(char::is_alphabetic));
    let (name, list) = line.split_once([':', '=']).or_else(after_word).unwrap_or(("", line));
    Some((cells::unquoted(name.trim()), cells::numbers(list)?))
}

fn of_listed(regions: Vec<(Place, Listed)>) -> Option<Reading<Draft>> {
    // Rows and columns come in twos, and are too small to number so many cells.
    let numbers = || regions.iter().flat_map(|(_, (_, numbers))| numbers);
    let small = numbers().filter(|&&number| number <= regions.len() + 1).count();
    let are_pairs = small > 4
        && small * 10 >= numbers().count() * 9
        && regions.iter().all(|(_, (_, own))| own.len() % 2 == 0);
    let members = regions.iter().map(|(place, (name, numbers))| {
        let cell = |cell: &[usize]| place.list(cell.iter().map(|number| place.text(number.to_string())));
        (name.clone(), place.list(numbers.chunks(1 + usize::from(are_pairs)).map(cell)))
    });
    board(&regions.first()?.0.map(members))
}

fn runs<'v, 'a>(value: &'v Value<'a>) -> Option<Vec<Run<'v, 'a>>> {
    let (items, members) = (value.items(), value.members());
    let is_record = |item: &Value| match item.is_map() {
        true => spot(item, 0).is_some_and(|spot| spot.len() == 2) || item.content().is_map(),
        false => match item.items() {
            [first, _, _] => first.text().is_some(),
            [one, other] => one.text().is_none() != other.text().is_none() && spot(item, 0).is_some(),
            _ => false,
        },
    };
    if items.len() >= 4 && items.iter().take(MAX_LINES).all(is_record) {
        return Some(vec![Run { name: "".into(), place: value.place, records: items, beside: &[] }]);
    }
    let run = |(index, (key, run)): (usize, (&'v str, &'v Value<'a>))| {
        let is_name = |key: &str| key::is_label(key) || matches!(key, "name" | "label" | "id");
        let own = run.members().iter().find_map(|(key, name)| name.text().filter(|_| is_name(key)));
        let name = Some(key)
            .filter(|key| !key.is_empty())
            .or(own)
            .map_or_else(|| (index + 1).to_string().into(), Cow::from);
        let listed = run
            .members()
            .iter()
            .find(|(key, _)| matches!(&**key, "cells" | "positions" | "squares" | "coords" | "coordinates"));
        let list = listed.map_or(run, |(_, list)| list).content();
        let records = if list.is_map() { std::slice::from_ref(list) } else { list.items() };
        list.text().is_none().then_some(Run {
            name,
            place: run.place,
            records,
            beside: if std::ptr::eq(list, run) { &[] } else { run.members() },
        })
    };
    let keyed = items.iter().map(|item| ("", item)).chain(members.iter().map(|(key, value)| (&**key, value)));
    keyed.take(2 * MAX_LINES).enumerate().map(run).collect()
}

/// `[2, 3]`, `{"row": 2, "col": 3}`, or a map with one of those under `position`.
pub fn pair(value: &Value) -> Option<[usize; 2]> {
    let members = || value.members().iter().take(MAX_FIELDS);
    let under = |wanted: &str| members().find(|(key, _)| key::is(key, wanted)).map(|(_, value)| value);
    match value.items() {
        [row, column] => Some([row.number()?, column.number()?]),
        _ => (AXES.iter().find_map(|[row, column]| Some([under(row)?.number()?, under(column)?.number()?])))
            .or_else(|| ["position", "pos", "coords", "cell"].into_iter().find_map(under).and_then(pair)),
    }
}

/// The cell that a record names: its row and column, or its number.
fn spot(record: &Value, skip: usize) -> Option<Vec<usize>> {
    let index = || record.members().iter().take(MAX_FIELDS).find(|(key, _)| key::is_index(key))?.1.number();
    match record.items() {
        [only] => Some(vec![only.number()?]),
        three @ [_, _, _] => three[skip..skip + 2].iter().map(Value::number).collect(),
        [one, other] if one.text().is_none() != other.text().is_none() => {
            pair(one).or_else(|| pair(other)).map(Vec::from)
        }
        _ => pair(record).map(Vec::from).or_else(|| Some(vec![record.number().or_else(index)?])),
    }
}

type Placed<'r, 'v, 'a> = (&'r Run<'v, 'a>, &'v Value<'a>);

/// The records in reading order, and the number that they count from; or `None` if too few of the spots are different cells of one board.
fn order<'r, 'v, 'a>(
    spots: &[Vec<usize>],
    records: &[Placed<'r, 'v, 'a>],
    place: Place,
) -> Option<Reading<(Vec<Placed<'r, 'v, 'a>>, usize)>> {
    let (size, are_pairs) = ((spots.len() as f64).sqrt().round() as usize, spots[0].len() == 2);
    let count = if are_pairs { size } else { size * size };
    let mut distinct: Vec<_> = spots
        .iter()
        .filter(|spot| spot.len() == spots[0].len() && spot.iter().all(|&number| number <= count))
        .collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.len() * 4 < spots.len() * 3 || spots.len() < 4 {
        return None;
    }
    let base = usize::from(!spots.iter().flatten().any(|&number| number == 0));
    let written = |spot: &[usize]| spot.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut ordered = vec![None; size * size];
    for (spot, &record) in spots.iter().zip(records) {
        let cause = match spot
            .iter()
            .try_fold(0, |at, number| (number - base < count).then(|| at * size + number - base))
        {
            _ if size > MAX_SIZE => format!("on a board of more than {MAX_SIZE}×{MAX_SIZE}"),
            Some(at) if spot.len() == spots[0].len() && ordered[at].replace(record).is_none() => continue,
            Some(_) => "listed twice".into(),
            None => format!("off the {size}×{size} board, counting from {base}"),
        };
        return Some(Err(record.1.place.fault(format!("cell {} is {cause}", written(spot)))));
    }
    let missing = |at: usize| {
        if are_pairs { written(&[at / size + base, at % size + base]) } else { written(&[at + base]) }
    };
    let found = |(at, record): (usize, Option<_>)| {
        record.ok_or_else(|| {
            place.fault(format!("cell {}, counting from {base}, is in no region", missing(at)))
        })
    };
    Some(ordered.into_iter().enumerate().map(found).collect::<Reading<_>>().map(|records| (records, base)))
}

/// A text, or a colour such as `(187, 163, 226)`.
fn label<'v>(value: &'v Value) -> Option<Cow<'v, str>> {
    let parts = || {
        super::words(value)
            .filter(|parts| matches!(parts.len(), 3 | 4) && parts.iter().all(|part| number(part).is_some()))
    };
    let colour = || {
        parts().filter(|parts| {
            parts.iter().any(|part| number(part) > Some(MAX_SIZE)) || parts.iter().all(|part| part == "0")
        })
    };
    value.text().map(Cow::from).or_else(|| Some(colour()?.join(",").into()))
}

/// Each field's name, with its value in every record.
fn fields<'v>(records: &[Placed<'_, 'v, '_>]) -> Vec<(String, Cells<'v>)> {
    let (mut fields, are_colours) =
        (Vec::<(String, Cells)>::new(), records.iter().all(|(_, record)| label(record).is_some()));
    for (at, &(_, record)) in records.iter().enumerate() {
        let parts = if are_colours { std::slice::from_ref(record) } else { record.items() };
        let keyed = record.members().iter().map(|(key, value)| (key.to_string(), value));
        // An element of XML is only its text unless it has attributes.
        let keyed = keyed.chain((!are_colours && record.text().is_some()).then(|| (String::new(), record)));
        for (name, value) in keyed
            .chain((1..).zip(parts).map(|(index, part)| (format!("part {index} of each cell"), part)))
            .take(MAX_FIELDS)
        {
            if fields.len() < MAX_FIELDS && fields.iter().all(|(known, _)| *known != name) {
                fields.push((name.clone(), vec!["".into(); records.len()]));
            }
            fields
                .iter_mut()
                .filter(|(known, _)| *known == name)
                .for_each(|(_, cells)| cells[at] = label(value).unwrap_or_default());
        }
    }
    fields
}

/// Reads records that are in reading order. If they name their cells, they `are_placed`.
fn of_records(records: &[Placed], runs: &[Run], are_placed: bool, place: Place) -> Option<Reading<Draft>> {
    let (mut fields, size) = (fields(records), records.len().isqrt());
    let counts = |cells: &Cells, of: &dyn Fn(usize) -> usize| {
        cells.iter().enumerate().all(|(at, cell)| {
            number(cell).zip(number(&cells[0])).is_some_and(|(own, first)| own == first + of(at))
        })
    };
    // The row, the column and the number of a cell are no labels.
    for of in [&(|at| at / size) as &dyn Fn(usize) -> usize, &|at| at % size, &|at| at]
        .into_iter()
        .filter(|_| are_placed)
    {
        if let Some(at) = fields.iter().position(|(name, cells)| !key::is_label(name) && counts(cells, of)) {
            fields.remove(at);
        }
    }
    let has_label = fields.iter().any(|(name, _)| key::is_label(name));
    let is_grid = runs.iter().all(|run| run.records.len() == runs.len());
    let may_be_regions = |(name, cells): &&(String, Cells)| match has_label {
        true => key::is_label(name),
        false => {
            (is_grid || (are_placed && runs.len() == 1))
                && Key::of(name) == Key::Other
                && cells.iter().any(|cell| *cell != cells[0])
        }
    };
    let read = |cells: &Cells| folded(cells, place).and_then(|rows| labels::board(&rows));
    let mut readings: Vec<_> = fields
        .iter()
        .filter(may_be_regions)
        .map(|(name, cells)| (format!("by {}", shown(name)), read(cells)))
        .collect();
    if !are_placed
        && ((records[0].1.text().is_some() && !records.iter().any(|(_, record)| record.is_map()))
            || records[0].1.items().len() == 1
            || !(is_grid || (has_label && runs.len() == 1)))
    {
        let uneven = runs
            .iter()
            .find(|run| run.records.len() != runs.len())
            .filter(|_| has_label && runs.len() > 3)?;
        return Some(Err(uneven.place.fault(format!(
            "expected {} cells in this row, found {}",
            runs.len(),
            uneven.records.len()
        ))));
    }
    // A field of marks may be a chessboard too, but only where no field is regions.
    if readings.iter().any(|(_, reading)| !reading.as_ref().is_ok_and(|draft| !draft.has_regions())) {
        readings.retain(|(_, reading)| !reading.as_ref().is_ok_and(|draft| !draft.has_regions()));
    }
    if readings.is_empty() && are_placed && runs.len() > 1 {
        let reading = match runs.iter().find(|run| run.records.is_empty()) {
            Some(run) => Err(run.place.fault("this region has no cells")),
            None => folded(&records.iter().map(|(run, _)| run.name.clone()).collect::<Cells>(), place)
                .and_then(|rows| labels::regions(&rows)),
        };
        readings.push((String::new(), reading));
    }
    let mut reading = (!readings.is_empty()).then(|| choose(place, readings))?;
    for draft in reading.iter_mut().filter(|draft| draft.has_regions()) {
        fields.iter().for_each(|(name, cells)| tell(draft, name, cells, place));
        let mut beside = runs.iter().flat_map(|run| run.beside);
        if let Some((name, value)) =
            beside.find(|(name, _)| matches!(Key::of(name), Key::Marks(_) | Key::Stars))
        {
            draft.leave_out(name, value.place);
        }
    }
    Some(reading)
}

/// Tells a board what a field says: the same of every cell, as a long table gives a name, or marks.
fn tell(draft: &mut Draft, name: &str, cells: &Cells, place: Place) {
    let is_blank = |cell: &Cow<str>| marks::stored(cell) == Some(Mark::Empty);
    let grid = |background: &str| {
        place.list(cells.iter().map(|cell| place.text(if cell == background { "" } else { cell })))
    };
    if cells.iter().all(is_blank) || key::is_label(name) {
        return;
    }
    match Key::of(name) {
        Key::Other | Key::Title if cells.iter().any(|cell| *cell != cells[0]) => {
            // Whatever most cells hold is no mark.
            let background = cells
                .iter()
                .take(MAX_SIZE)
                .max_by_key(|&cell| cells.iter().filter(|&other| other == cell).count());
            let (background, are_drawn) = (
                background.map_or("", |cell| cell),
                cells.iter().any(|cell| marks::drawn(cell).is_some_and(|mark| mark != Mark::Empty)),
            );
            let is_own = draft.labels.iter().all(|label| cells.contains(&label.into()));
            match cells.iter().all(|cell| cell == background || marks::drawn(cell).is_some()) && are_drawn {
                _ if is_own || Key::of(name) == Key::Title => {}
                true => draft.tell("marks", &grid(background)),
                false => match cells.iter().filter(|&cell| cell != background).count() {
                    odd if 2 * odd <= cells.len() => draft.leave_out(name, place),
                    _ => draft.tell(name, &grid(background)),
                },
            }
        }
        // What every cell has is part of a page's furniture.
        Key::Marks(_) if cells.iter().all(|cell| *cell == cells[0]) && draft.size > 1 => {
            draft.note(place.fault(format!("{} is left out: every cell has it", shown(name))))
        }
        // In a column `queen`, an `x` is a tick.
        Key::Marks(_) if !key::is(name, "marks") => {
            let tick = |cell: &Cow<str>| {
                place.text(if marks::drawn(cell) == Some(Mark::Cross) {
                    "1".into()
                } else {
                    cell.to_string()
                })
            };
            draft.tell(name, &place.list(cells.iter().map(tick)))
        }
        Key::Marks(_) => draft.tell(name, &grid("")),
        Key::Stars if cells.iter().any(|cell| *cell != cells[0]) => draft.tell("marks", &grid("")),
        _ => draft.tell(name, &place.text(&*cells[0])),
    }
}
