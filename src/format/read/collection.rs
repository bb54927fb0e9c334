//! The boards of a file so far, and what each new one means for the one before it.

use super::MAX_BOARDS;
use super::allowance::Allowance;
use super::cells::number;
use super::draft::Draft;
use super::fault::{Place, shown};
use super::marks::{Marking, Role};
use super::preface::Preface;
use crate::board::MAX_SIZE;

#[derive(Default)]
pub struct Collection {
    drafts: Vec<Draft>,
    pub allowance: Allowance,
    /// The stars that the head of the file asks of every board.
    pub stars: Option<(Place, usize)>,
    /// The last board is a lone number, which may yet prove to be the size line of the next.
    ends_in_number: bool,
    /// The last board is a bad grid of labels, whose marks would be no board of their own.
    ends_in_bad_regions: bool,
}

impl Collection {
    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.drafts.len() > MAX_BOARDS
    }

    pub fn last(&mut self) -> Option<&mut Draft> {
        self.drafts.last_mut()
    }

    /// Adds an empty board whose size is `digits`.
    pub fn add_number(&mut self, digits: &str, mut preface: Preface) {
        let place = Place::of(digits);
        if preface.has_title_after(place) {
            preface.drop_title();
        }
        let mut draft = match number(digits).filter(|size| (1..=MAX_SIZE).contains(size)) {
            Some(size) => Draft::empty(place, size),
            None => {
                Err(place.fault(format!("a board's size is from 1 to {MAX_SIZE}, not {}", shown(digits))))
                    .into()
            }
        };
        // What was not understood may well be the board itself.
        preface.strays().into_iter().for_each(|fault| draft.refuse(fault));
        self.push(draft, preface);
        self.ends_in_number = true;
    }

    /// Adds a board; or, if it is the marks for the last one, marks that.
    pub fn add(&mut self, mut draft: Draft, mut preface: Preface) {
        if draft.is_marked()
            && !draft.has_regions()
            && draft.title.is_none()
            && self.awaits_marks(&preface, draft.size())
        {
            let (ordinal, Some(last)) = (self.drafts.len(), self.drafts.last_mut()) else { return };
            if let Some((size, own)) = last.size().zip(draft.size()).filter(|(size, own)| size != own) {
                let cause = format!(
                    "expected {size}×{size} marks, found {own}×{own}; a board of its own needs a title"
                );
                draft.refuse(draft.place.fault(cause));
            }
            last.absorb(draft);
            self.ends_in_bad_regions = false;
            preface.forget_heading();
            return preface.apply(last, ordinal);
        }
        let ordinal = self.drafts.len();
        let is_size_line = |last: &mut Draft| {
            last.size().is_some_and(|size| draft.size().is_none_or(|own| own == size) || size == ordinal)
        };
        if self.ends_in_number
            && !preface.has_title()
            && let Some(size_line) = self.drafts.pop_if(is_size_line)
        {
            draft.title = draft.title.or(size_line.title);
        }
        self.push(draft, preface);
    }

    /// Adds what is no board by itself, but may be marks for the last one: `marking`, or a bad grid of them.
    pub fn add_bad(&mut self, draft: Draft, mut preface: Preface, marking: Option<Marking>, is_drawn: bool) {
        let size = self.drafts.last().and_then(Draft::size);
        let is_awaited = self.awaits_marks(&preface, size);
        let marking = marking
            .filter(|marking| preface.announces_marks || size.is_some_and(|size| marking.is_placement(size)));
        let ordinal = self.drafts.len();
        match (self.drafts.last_mut().filter(|_| is_awaited), marking) {
            (Some(last), Some(marking)) => {
                marking.apply(Role::Pieces, draft.place, last);
                preface.forget_heading();
                preface.apply(last, ordinal);
            }
            (Some(last), None) if is_drawn && size.is_some() => last.absorb(draft),
            _ => {
                self.add(draft, preface);
                self.ends_in_bad_regions = !is_drawn;
            }
        }
    }

    /// Whether a grid of marks of this size, under this preface, belongs to the last board.
    fn awaits_marks(&self, preface: &Preface, size: Option<usize>) -> bool {
        self.drafts.last().is_some_and(|last| {
            let may_have_regions = last.has_regions() || self.ends_in_bad_regions;
            let is_announced = preface.announces_marks && last.size().is_none_or(|own| Some(own) == size);
            may_have_regions && (is_announced || (!preface.has_title() && !last.is_marked()))
        })
    }

    fn push(&mut self, mut draft: Draft, preface: Preface) {
        self.allowance.earn(&draft);
        preface.apply(&mut draft, self.drafts.len() + 1);
        self.stars.into_iter().for_each(|(place, stars)| draft.refuse_stars(place, stars));
        self.drafts.push(draft);
        (self.ends_in_number, self.ends_in_bad_regions) = (false, false);
    }

    /// Ends the file, whose last lines have said `trailer`.
    pub fn finish(mut self, mut trailer: Preface) -> Vec<Draft> {
        if let Some((line, [rows, _])) = trailer.size.filter(|_| self.drafts.is_empty()) {
            let mut draft = Draft::empty(Place::of(line), rows);
            trailer.strays().into_iter().for_each(|fault| draft.refuse(fault));
            self.push(draft, trailer);
            return self.drafts;
        }
        trailer.drop_title();
        match (self.drafts.last_mut(), trailer.strays()) {
            (None, Some(mut fault)) => {
                fault.cause = format!("there is no board in the file: {}", fault.cause);
                self.drafts.push(Err(fault).into());
            }
            (None, None) => {}
            (Some(last), Some(fault)) if self.ends_in_number => last.refuse(fault),
            (Some(last), _) => trailer.apply(last, 0),
        }
        self.drafts
    }
}
