//! A board while the file may still say more about it.

use super::fault::{Fault, Place, Reading, counted, shown};
use super::grid::{self, cells::MAX_CELLS};
use super::key::{self, Key, Role};
use super::marks::{self, Mark, Marking, Marks};
use super::value::{Value, number};
use super::{BoardReader, Entry};
use crate::board::{Board, MAX_SIZE, Rule};

/// A board keeps no more notes than these, and takes no more markings.
const MAX_NOTES: usize = 8;
const MAX_MARKINGS: usize = 2048;

/// Almost any few characters make a board smaller than this, so such a reading proves little.
pub const TELLING_SIZE: usize = 4;

pub struct Draft {
    pub place: Place,
    pub title: Option<String>,
    pub size: usize,
    pub labels: Vec<String>,
    /// Each cell's index into `labels`. Empty on a chessboard.
    pub regions: Vec<u8>,
    pub stars: Option<usize>,
    pub rule: Option<Rule>,
    pub declared: Option<u64>,
    /// The number that the file counts cells from, where its regions show that.
    pub base: Option<usize>,
    /// They become cells last, since it can take the rule and the stars to tell what they mean.
    pub markings: Vec<(Role, Place, Marking)>,
    /// Why it is a bad board.
    pub fault: Option<Fault>,
    notes: Vec<Fault>,
}

impl From<Reading<Self>> for Draft {
    fn from(reading: Reading<Self>) -> Self {
        reading.unwrap_or_else(|fault| Self { fault: Some(fault.clone()), ..Self::empty(fault.place, 0) })
    }
}

impl Draft {
    /// A board with nothing on it.
    pub fn empty(place: Place, size: usize) -> Self {
        let (title, labels, regions, stars, rule, declared, base, markings, notes) = Default::default();
        let off_size = || place.fault(format!("a board's size is from 1 to {MAX_SIZE}, not {size}"));
        let fault = (!(1..=MAX_SIZE).contains(&size)).then(off_size);
        Self { place, title, size, labels, regions, stars, rule, declared, base, markings, fault, notes }
    }

    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    /// Whether it is right, and too large to be so by chance.
    pub fn is_telling(&self) -> bool {
        self.fault.is_none() && self.size >= TELLING_SIZE
    }

    /// Whether both are the same problem, whatever their labels.
    pub fn is_like(&self, other: &Self) -> bool {
        let are_marked_alike =
            || self.markings.iter().map(|own| &own.2).eq(other.markings.iter().map(|own| &own.2));
        (self.size, &self.regions) == (other.size, &other.regions)
            && (self.has_regions() || are_marked_alike())
    }

    /// Makes it a bad board. The first cause stands.
    pub fn refuse(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
    }

    pub fn note(&mut self, note: Fault) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note);
        }
    }

    pub fn mark(&mut self, role: Role, place: Place, marking: Marking) {
        match self.markings.len() {
            MAX_MARKINGS => self.refuse(place.fault("this board has more lists of marks than it could use")),
            _ => self.markings.push((role, place, marking)),
        }
    }

    /// Takes in what the file says of this board under `name`: it is used, noted or refused.
    pub fn tell(&mut self, name: &str, value: &Value) {
        let (place, text) = (value.place, value.text().unwrap_or_default());
        let left_out = |why: &str| place.fault(format!("{} is left out: {why}", shown(name)));
        match Key::of(name) {
            _ if value.text() == Some("") => {}
            Key::Title if !text.is_empty() => drop(self.title.get_or_insert_with(|| text.to_owned())),
            Key::Size => dimensions(text).into_iter().for_each(|numbers| self.require_size(place, &numbers)),
            Key::Stars if text.is_empty() => self.mark(Role::Solution, place, Marking::of(value)),
            Key::Stars => match key::amount(text).or_else(|| Some(key::stars_mentioned(text)?.0)) {
                Some(stars) => self.state_stars(place, stars),
                None => self.note(left_out("expected the number of stars in a region")),
            },
            Key::Rule => match text.to_lowercase().parse() {
                Ok(rule) if *self.rule.get_or_insert(rule) == rule => {}
                Ok(_) => self.refuse(place.fault("the file names two rules for this board")),
                Err(error) => self.note(left_out(&error.to_string())),
            },
            Key::Declared => self.declared = text.parse().ok(),
            Key::Marks(_) if marks::is_one_of(text, &["true", "false", "none", "no", "nan", "-"]) => {}
            Key::Marks(_)
                if key::is(name, "marks") && value.members().iter().any(|(_, own)| own.text().is_none()) =>
            {
                value.members().iter().for_each(|(name, value)| self.tell(name, value))
            }
            Key::Marks(_) if number(text).is_some() && key::plain(name) == "solutions" => {
                self.declared = text.parse().ok()
            }
            Key::Marks(role) => match number(text).filter(|_| text.len() < 3) {
                // A count of the pieces says nothing new.
                Some(count)
                    if count == 0 || (role != Role::Blocked && (count == 1 || count == self.size)) => {}
                Some(_) => {
                    self.note(place.fault(format!("{} is left out", shown(&format!("{name}: {text}")))))
                }
                None => self.mark_as_told(role, name, value),
            },
            Key::Other
                if grid::of_value(value)
                    .is_ok_and(|other| other.is_telling() && other.has_regions() && !other.is_like(self)) =>
            {
                self.note(left_out("another key holds the board"));
            }
            Key::Other => {
                // The board itself, told once more, says nothing new.
                let is_news = |_: &&str| {
                    !grid::of_value(value).is_ok_and(|other| other.has_regions() && other.is_like(self))
                };
                if let Some(name) = self.hidden(name, value, 3).filter(is_news) {
                    self.leave_out(name, place);
                }
            }
            _ => {}
        }
    }

    /// Marks the cells under the key `name`. A cell's own record may say that it is a cross, or empty.
    fn mark_as_told(&mut self, role: Role, name: &str, value: &Value) {
        let state = |record: &Value| {
            let is_state = |name: &str| {
                ["type", "state", "mark", "value", "kind"].iter().any(|word| key::is(name, word))
            };
            marks::stored(record.members().iter().find(|(name, _)| is_state(name))?.1.text()?)
        };
        let (place, items) = (value.place, value.items());
        if items.len() <= MAX_CELLS && items.iter().any(|item| state(item).is_some()) {
            let crosses = if role == Role::Solution { role } else { Role::Blocked };
            for (role, wanted) in [(role, Mark::Piece), (crosses, Mark::Cross)] {
                let own = items.iter().filter(|item| state(item).unwrap_or(Mark::Piece) == wanted);
                self.mark(role, place, Marking::of(&place.list(own.cloned())));
            }
            return;
        }
        let digit = |c: char| Some(c.to_digit(10)? as usize);
        let digits = value
            .text()
            .and_then(|text| text.chars().take(MAX_CELLS).map(digit).collect::<Option<Vec<_>>>())
            .unwrap_or_default();
        let are_lines = ["rows", "cols", "columns"].iter().any(|word| key::plain(name).ends_with(word));
        match Marking::of(value) {
            Marking::Unknown if key::is(name, "hints") || key::is(name, "clues") => {
                self.leave_out(name, place)
            }
            // `3142` is each row's column.
            Marking::Numbers(_) if role == Role::Solution && digits.len() == self.size && self.size > 3 => {
                self.mark(role, place, Marking::Numbers(digits))
            }
            // The numbers of whole rows or columns are no cells.
            Marking::Numbers(numbers) if are_lines && role == Role::Blocked && !numbers.is_empty() => {
                self.mark(role, place, Marking::Unknown)
            }
            marking => self.mark(role, place, marking),
        }
    }

    pub fn leave_out(&mut self, name: &str, place: Place) {
        let advice = "it counts only beside the board, under a key such as `given`, `blocked` or `stars`";
        self.note(place.fault(format!("{} is left out: {advice}", shown(name))));
    }

    /// The key of any cells or stars within a value whose own key means nothing.
    fn hidden<'v>(&self, name: &'v str, value: &'v Value, depth: usize) -> Option<&'v str> {
        let are_stars = (Key::of(name) == Key::Stars || key::is(name, "k"))
            && value.number().is_some_and(|stars| (2..=self.size / 4).contains(&stars));
        let members = value.members().iter().map(|(name, value)| (&**name, value));
        let inner = members.chain(value.items().iter().filter(|item| item.is_map()).map(|item| (name, item)));
        let within = inner
            .take(if depth > 0 { 32 } else { 0 })
            .find_map(|(name, value)| self.hidden(name, value, depth - 1));
        within.or_else(|| (are_stars || Marking::of(value).may_lie_on(self.size)).then_some(name))
    }

    /// Takes the stars and the rule that stand over it, unless it has its own.
    pub fn inherit(&mut self, above: &Self) {
        (self.stars, self.rule) = (self.stars.or(above.stars), self.rule.or(above.rule));
        above.fault.iter().for_each(|fault| self.refuse(fault.clone()));
    }

    fn state_stars(&mut self, place: Place, stars: usize) {
        let stated = *self.stars.get_or_insert(stars);
        if stated != stars {
            self.refuse(place.fault(format!("the stars are given both as {stated} and as {stars}")));
        }
    }

    /// Holds the board to `8`, `8 8`, or with its stars `10 2` or `10 10 2`.
    pub fn require_size(&mut self, place: Place, numbers: &[usize]) {
        let size = self.size;
        let (sides, stars) = match *numbers {
            [rows, stars] if stars < rows && (stars < 5 || 4 * stars <= rows) => (&numbers[..1], Some(stars)),
            [_, _, stars] => (&numbers[..2], Some(stars).filter(|&stars| stars != size)),
            _ => (numbers, None),
        };
        if let Some(stated) = sides.iter().find(|&&side| side != size) {
            self.refuse(
                place.fault(format!("the size is given as {stated}, but the board is {size}×{size}")),
            );
        }
        stars.into_iter().for_each(|stars| self.state_stars(place, stars));
    }

    /// The finished board under the rule and the stars that hold for it. It is the `index`th of `source`.
    pub fn settle(mut self, reader: &BoardReader, source: &str, index: usize) -> Entry {
        let title = self.title.take().map(|title| title.replace("\r\n", " ").replace(char::is_control, " "));
        let settled = self.fault.take().map_or_else(|| self.board(reader, title.as_deref()), Err);
        let aside = title.as_ref().map(|title| format!(" ({})", shown(title).trim_matches('`')));
        let name = title.unwrap_or_else(|| {
            if index == 0 { source.to_owned() } else { format!("{source}:{}", index + 1) }
        });
        let said =
            |fault: &Fault, aside: &str| format!("{source}, line {}{aside}: {}", fault.place.0, fault.cause);
        match settled {
            Ok((board, Marks { pieces, crosses, claimed })) => {
                let notes = self.notes.iter().map(|note| said(note, "")).collect();
                Entry {
                    name,
                    board: Ok(board),
                    claimed,
                    notes,
                    declared: self.declared,
                    pieces,
                    crosses,
                    is_screenshot: false,
                }
            }
            Err(fault) => Entry::bad(name, said(&fault, &aside.unwrap_or_default())),
        }
    }

    fn board(&mut self, reader: &BoardReader, title: Option<&str>) -> Reading<(Board, Marks)> {
        let (place, rule) = (self.place, reader.rule.or(self.rule).unwrap_or_default());
        let stars = reader.stars.or(self.stars).unwrap_or(1);
        match self.rule.filter(|&named| named != rule) {
            Some(named) if reader.overrules => {
                self.note(place.fault(format!("the file names the {named} rule, but {rule} is used")))
            }
            Some(named) => return Err(place.fault(format!("the file names the {named} rule, not {rule}"))),
            None => {}
        }
        if let Some(stated) = self.stars.filter(|&stated| stated != stars) {
            return Err(
                place.fault(format!("the file asks for {} a region, not {stars}", counted(stated, "star")))
            );
        }
        if let Some((said, _)) =
            title.filter(|_| reader.stars.or(self.stars).is_none()).and_then(key::stars_mentioned)
            && (2..=self.size / 4).contains(&said)
        {
            self.note(place.fault(format!("a title does not set the stars; a line `stars: {said}` does")));
        }
        // A rating is told in stars too.
        if reader.stars.is_none() && stars > 1 && 4 * stars > self.size {
            self.note(place.fault(format!(
                "the file asks for {stars} stars a region, which no board so small has room for"
            )));
        }
        let row = |row: &[u8]| row.iter().map(|&region| &self.labels[usize::from(region)]).collect();
        let grid: Vec<Vec<&String>> = self.regions.chunks(self.size).map(row).collect();
        let board =
            if grid.is_empty() { Board::new(self.size, rule) } else { Board::with_regions(&grid, rule) };
        let mut board = board.map_err(|error| place.fault(error.to_string()))?;
        board.set_stars(stars).map_err(|error| place.fault(error.to_string()))?;
        title.into_iter().for_each(|title| board.set_title(title));
        let markings = std::mem::take(&mut self.markings);
        let marks =
            Marks::settle(markings, self.base, &mut board, reader.marks_apart, |note| self.note(note))?;
        Ok((board, marks))
    }
}

/// The one to three numbers of a line such as `8`, `size 8`, `8x8` or `10 10 2`.
pub fn dimensions(text: &str) -> Option<Vec<usize>> {
    let text = text.get(..5).filter(|word| word.eq_ignore_ascii_case("size ")).map_or(text, |_| &text[5..]);
    let parts = text.split(['x', 'X', '×', ',', ';', ' ', '\t']).filter(|part| !part.is_empty()).take(4);
    let short = |part: &str| number(part).filter(|&number| number < 100 && !part.starts_with('0'));
    let mut numbers: Vec<usize> = parts.map(short).collect::<Option<_>>()?;
    // The second number of `8x2` is no count of stars.
    if numbers.len() == 2 && text.contains(['x', 'X', '×']) {
        numbers.push(numbers[0]);
    }
    let is_clean = text.trim().starts_with(char::is_numeric) && text.trim().ends_with(char::is_numeric);
    (is_clean && numbers.len() <= 3).then_some(numbers)
}
