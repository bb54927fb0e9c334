//! Checks that rows of labels make a board, and says what is likely wrong if they do not.

use super::cells::MAX_CELLS;
use super::{MAX_LINES, Row, cells_of};
use crate::board::{Cell, MAX_SIZE};
use crate::format::read::draft::Draft;
use crate::format::read::fault::{Place, Reading, counted, shown};
use crate::format::read::key::Role;
use crate::format::read::marks::{self, Marking};

/// Characters that are easily typed for one another.
const LOOKALIKES: [&str; 10] = ["O0oОΟ", "1lI|", "5S", "8BВ", "2Z", "AАΑ", "CС", "EЕ", "aа", "cс"];

/// A chessboard if the cells are marks, else a board with regions. There is at least one row.
pub fn board(rows: &[Row]) -> Reading<Draft> {
    require_square(rows)?;
    let (place, marking) = (rows[0].place, Marking::of_rows(rows));
    let labelled = rows.iter().try_for_each(require_filled).and_then(|()| regions(rows));
    let is_chessboard = |marking: &Marking| {
        cells_of(rows).all(marks::is_plain)
            || (labelled.is_err() && (are_drawn(rows) || marking.placed() == Some(rows.len())))
    };
    let Some(marking) = marking.filter(is_chessboard) else { return labelled };
    let mut draft = Draft::empty(place, rows.len());
    if marking.placed() == Some(0) && cells_of(rows).any(|cell| cell == "X") {
        draft.note(place.fault("`X` is read as a blocked cell; a piece is `Q`"));
    }
    draft.mark(Role::Pieces, place, marking);
    Ok(draft)
}

/// Whether the cells are drawn marks, and some are drawn as empty.
pub fn are_drawn(rows: &[Row]) -> bool {
    let is_empty = |cell: &str| !cell.is_empty() && marks::drawn(cell) == Some(marks::Mark::Empty);
    cells_of(rows).all(|cell| marks::drawn(cell).is_some()) && cells_of(rows).any(is_empty)
}

fn require_filled(row: &Row) -> Reading<()> {
    let empty = row.cells.iter().position(|cell| cell.is_empty());
    empty.map_or(Ok(()), |column| Err(row.place.fault(format!("cell {} of this row is empty", column + 1))))
}

/// A board with regions, whatever its labels look like. There is at least one row.
pub fn regions(rows: &[Row]) -> Reading<Draft> {
    require_square(rows)?;
    let (size, place) = (rows.len(), rows[0].place);
    let cells = || cells_of(rows);
    let exact = Labelling::new(cells(), |one, other| one.bytes().eq(other.bytes()));
    if exact.labels.len() == size {
        let is_dotted = exact.labels.contains(&".")
            && cells().filter(|&cell| cell == ".").count() + 2 * size > size * size;
        let mut draft = exact.into_draft(place);
        if is_dotted && size > 2 {
            draft.note(place.fault("`.` is read as a region; a chessboard has only `.`, `Q` and `x`"));
        }
        return Ok(draft);
    }
    let folded = Labelling::new(cells(), same_but_for_case);
    if folded.labels.len() == size {
        let mut draft = folded.into_draft(place);
        draft.note(place.fault(format!("upper and lower case are read alike, which gives {size} regions")));
        return Ok(draft);
    }
    let (place, slip) = exact.likely_slip(rows).unwrap_or((place, String::new()));
    let found = match exact.labels.len() {
        Labelling::MOST => format!("{} or more", Labelling::MOST),
        found => found.to_string(),
    };
    Err(place.fault(format!(
        "a {size}×{size} board needs {}, but this has {found}{slip}",
        counted(size, "region")
    )))
}

/// Whether it is a small square with about as many labels as rows: then its rows are no boards of their own.
pub fn is_nearly_right(rows: &[Row]) -> bool {
    let labels = || Labelling::new(cells_of(rows), str::eq).labels;
    (4..16).contains(&rows.len()) && require_square(rows).is_ok() && labels().len() <= rows.len() + 2
}

/// Whether the rows are about square, of short labels that make runs: a board with a slip, and no lines of code.
pub fn is_shaped(rows: &[Row]) -> bool {
    let is_row = |row: &&Row| {
        row.cells.len().abs_diff(rows.len()) <= 1
            && row.cells.iter().all(|cell| !cell.contains(|c: char| c.is_ascii_punctuation() && c != '#'))
            && row.cells.windows(2).any(|pair| pair[0] == pair[1])
    };
    rows.len() >= 3 && rows.iter().filter(is_row).count() * 2 > rows.len()
}

fn require_square(rows: &[Row]) -> Reading<()> {
    let height = rows.len();
    if height <= MAX_SIZE && rows.iter().all(|row| row.cells.len() == height) {
        return Ok(());
    }
    let sample = || rows.iter().take(MAX_SIZE + 1).map(|row| row.cells.len());
    let votes = |&width: &usize| (sample().filter(|&other| other == width).count(), width == height);
    let width = sample().rev().max_by_key(votes).unwrap_or(0);
    if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        let (expected, found) = (counted(width, "cell"), row.cells.len());
        let found = if found >= MAX_CELLS { "over a thousand".into() } else { found.to_string() };
        return Err(row.place.fault(format!("expected {expected} in this row, found {found}")));
    }
    if width > MAX_SIZE {
        let limit = format!("a board is at most {MAX_SIZE}×{MAX_SIZE}");
        let more = if width >= MAX_CELLS { " or more" } else { "" };
        return Err(rows[0].place.fault(format!("{limit}, but these rows have {width}{more} cells")));
    }
    let place = rows[width.min(height - 1)].place;
    let (expected, cells) = (counted(width, "row"), counted(width, "cell"));
    let found = if height > MAX_LINES { format!("more than {MAX_LINES}") } else { height.to_string() };
    Err(place.fault(format!("a board is square: expected {expected} of {cells}, found {found}")))
}

fn same_but_for_case(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// The different labels in the order in which they appear, and each cell's.
struct Labelling<'a> {
    labels: Vec<&'a str>,
    regions: Vec<u8>,
}

impl<'a> Labelling<'a> {
    /// Counting stops here, so that a grid of noise costs little.
    const MOST: usize = 100;

    fn new(cells: impl Iterator<Item = &'a str>, same: impl Fn(&str, &str) -> bool) -> Self {
        let (mut labels, mut regions) = (Vec::<&str>::with_capacity(MAX_SIZE), Vec::with_capacity(128));
        let mut region = 0;
        for cell in cells {
            if !labels.get(region).is_some_and(|label| same(label, cell)) {
                region = labels.iter().position(|label| same(label, cell)).unwrap_or(labels.len());
            }
            regions.push(region as u8);
            if region == labels.len() {
                labels.push(cell);
                if labels.len() == Self::MOST {
                    break;
                }
            }
        }
        Self { labels, regions }
    }

    fn into_draft(self, place: Place) -> Draft {
        let mut draft = Draft::empty(place, self.labels.len());
        (draft.labels, draft.regions) = (self.labels.into_iter().map(String::from).collect(), self.regions);
        draft
    }

    /// With too many regions: a label that looks like another, or else one that is used once.
    fn likely_slip(&self, rows: &[Row]) -> Option<(Place, String)> {
        let size = rows.len();
        if !(size + 1..=2 * size).contains(&self.labels.len()) {
            return None;
        }
        let mut uses = vec![0; self.labels.len()];
        self.regions.iter().for_each(|&region| uses[usize::from(region)] += 1);
        let mut rarest: Vec<usize> = (0..uses.len()).collect();
        rarest.sort_by_key(|&region| uses[region]);
        let first_cell = |region: usize| {
            let index = self.regions.iter().position(|&other| usize::from(other) == region).unwrap_or(0);
            Cell::new(index / size, index % size)
        };
        let spot = |region: usize| format!("{} on {}", shown(self.labels[region]), first_cell(region));
        let twin = |region: usize| self.labels.iter().find(|label| look_alike(label, self.labels[region]));
        if let Some((region, twin)) = rarest.iter().find_map(|&region| Some((region, twin(region)?))) {
            let slip = format!("; {} may be a slip for {}", spot(region), shown(twin));
            return Some((rows[first_cell(region).row].place, slip));
        }
        let once: Vec<String> =
            rarest.iter().filter(|&&region| uses[region] == 1).map(|&region| spot(region)).collect();
        let slip = format!("; used only once: {}", once[..once.len().min(4)].join(", "));
        (!once.is_empty()).then(|| (rows[first_cell(rarest[0]).row].place, slip))
    }
}

fn look_alike(one: &str, other: &str) -> bool {
    let plainest = |c: char| {
        let family = LOOKALIKES.iter().find(|family| family.contains(c));
        family.and_then(|family| family.chars().next()).unwrap_or(c)
    };
    one != other
        && (same_but_for_case(one, other) || one.chars().map(plainest).eq(other.chars().map(plainest)))
}
