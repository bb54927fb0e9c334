//! Packs row sets for `shaders/split.wgsl`.

use super::batch::{Batch, BatchLimit, Packer};
use crate::engine::Feed;
use crate::error::Work;
use crate::plan::Plan;
use crate::plan::row_sets::{Choice, ColourRows, RowSets, Term, Terms};

/// The shader's `ColourSearch`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct ColourSearch {
    first_ticket: u32,
    end_ticket: u32,
    base: u32,
    digits: u32,
    tickets_per_choice: u32,
    first_row: u32,
    first_choice: u32,
    choices: u32,
    odd_flip: u32,
    even_flip: u32,
    table: u32,
    width: u32,
    doubled_choices: u32,
    doubled_evens: u32,
    weight: u32,
    total: u32,
}

const SEARCHES: usize = 0;
const ROWS: usize = 1;
const HINTS: usize = 2;
const SEARCH_WORDS: usize = size_of::<ColourSearch>() / 4;
const TICKETS_PER_HINT: u32 = 32;
const IN_EVEN_COLUMNS: u32 = 1 << 15;
const IS_LAST: u32 = 1 << 14;

/// A workgroup of `sum` loops over one pair of searches, and there can be only so many workgroups.
const MOST_ENTRIES_PER_SEARCH: usize = 1 << 18;
const MOST_PAIRS: usize = 65_535;

/// The queens that a ticket places. Its subtree should take some hundreds of steps: long enough to be worth
/// decoding, and short enough that the lanes in flight write to few rows of the tables.
pub fn ticket_digits(size: usize) -> usize {
    [20, 22, 25, 29].into_iter().filter(|&from| size >= from).count()
}

/// The most queens on a lane's path: those between a ticket's and the last two rows.
pub fn path_length(row_sets: &RowSets) -> usize {
    row_sets.most_rows().saturating_sub(ticket_digits(row_sets.size) + 2)
}

/// What a batch of one choice takes, at most.
pub fn least_bytes(row_sets: &RowSets) -> u64 {
    let widest = row_sets.halves.evens.iter().map(Vec::len).max().unwrap_or(0);
    let tickets = row_sets.most_rows().div_ceil(2).pow(ticket_digits(row_sets.size) as u32);
    (8 * widest + tickets + 12 * (row_sets.halves.even_ranks.len() + 1024)) as u64
}

pub struct RowSetPacker<'a> {
    plan: &'a Plan,
    row_sets: &'a RowSets,
    /// Where each list of choices starts in the lookup table.
    choice_lists: Vec<usize>,
    digits: usize,
    slices: u32,
    /// The unit that the last batch ended in, and in it the term and its next choice.
    unit: Option<(u32, Terms<'a>)>,
    term: Option<(Term<'a>, usize)>,
}

impl<'a> RowSetPacker<'a> {
    pub fn new(plan: &'a Plan, row_sets: &'a RowSets, digits: usize, slices: u32) -> Self {
        let lists = row_sets.halves.choices.iter();
        let starts = lists.scan(row_sets.halves.even_ranks.len(), |next, list| {
            Some(std::mem::replace(next, *next + list.len()))
        });
        Self { plan, row_sets, choice_lists: starts.collect(), digits, slices, unit: None, term: None }
    }

    /// Adds as many of the term's choices from `first` on as there is room for, and says how many.
    fn add(&self, batch: &mut Batch, room: BatchLimit, term: &Term, first: usize) -> usize {
        let weights = term.weights.narrowed(first, usize::MAX);
        let width = weights.evens.len();
        let tickets: u32 = term.colours.iter().map(|colour| tickets_per_choice(colour, self.digits)).sum();
        let by_bytes = room.bytes.saturating_sub(batch.bytes()) as usize / (8 * width + tickets as usize);
        let by_tickets = room.tickets.saturating_sub(batch.tickets).div_ceil(tickets) as usize;
        let choices = weights
            .choices
            .len()
            .min(MOST_ENTRIES_PER_SEARCH / width.max(64))
            .min(by_bytes)
            .min(by_tickets)
            .max(1);
        let pair = SearchPair {
            colours: &term.colours,
            first_choice: self.choice_lists[weights.members] + weights.first_choice,
            choices,
            width,
            doubled_choices: weights.doubled_choices,
            doubled_evens: weights.doubled_evens,
            weight: weights.of_rows,
        };
        add_pair(batch, &pair, self.digits);
        choices
    }
}

impl Packer for RowSetPacker<'_> {
    fn lookup(&self) -> Vec<u32> {
        let halves = &self.row_sets.halves;
        halves.even_ranks.iter().copied().chain(halves.choices.iter().flatten().map(choice_word)).collect()
    }

    fn fill(&mut self, batch: &mut Batch, room: BatchLimit, feed: &mut dyn Feed) -> Work<()> {
        let pairs = |batch: &Batch| batch.inputs[SEARCHES].len() / SEARCH_WORDS / 2;
        let is_full = |batch: &Batch| room.is_filled_by(batch) || pairs(batch) == MOST_PAIRS;
        while !is_full(batch) {
            feed.stop().check()?;
            let fresh = |unit| (unit, self.row_sets.terms(self.plan.items_of(unit)));
            let Some((unit, mut terms)) = self.unit.take().or_else(|| feed.take().map(fresh)) else { break };
            let total = batch.begin_share(unit);
            loop {
                if self.term.is_none() {
                    self.term = terms.next(feed.stop())?.map(|term| (term, 0));
                }
                let Some((term, first)) = self.term.take() else { break };
                let next = first + self.add(batch, room, &term, first);
                self.term = (next < term.weights.choices.len()).then_some((term, next));
                if is_full(batch) {
                    self.unit = Some((unit, terms));
                    break;
                }
            }
            batch.shares[total as usize].ends_unit = self.unit.is_none();
        }
        batch.sum_groups = [pairs(batch) as u32, self.slices];
        Ok(())
    }
}

/// The two searches of some choices of a term, with the weights of their dot product.
pub struct SearchPair<'a> {
    pub colours: &'a [ColourRows; 2],
    /// Where its choices start in the lookup table.
    pub first_choice: usize,
    pub choices: usize,
    /// The even halves that have a place in the tables.
    pub width: usize,
    pub doubled_choices: usize,
    pub doubled_evens: usize,
    pub weight: u32,
}

/// Adds the pair to the batch's last share, with tickets that place up to `digits` queens.
pub fn add_pair(batch: &mut Batch, pair: &SearchPair, digits: usize) {
    let (total, entries) = (batch.shares.len() - 1, pair.choices * pair.width);
    batch.shares[total].entries += entries as u32;
    for colour in pair.colours {
        let tickets_per_choice = tickets_per_choice(colour, digits);
        let search = ColourSearch {
            first_ticket: batch.tickets,
            end_ticket: batch.tickets + pair.choices as u32 * tickets_per_choice,
            base: colour.rows_in_odd_columns.max(1) as u32,
            digits: digits_for(colour.rows_in_odd_columns, digits) as u32,
            tickets_per_choice,
            first_row: batch.inputs[ROWS].len() as u32 + 1,
            first_choice: pair.first_choice as u32,
            choices: pair.choices as u32,
            odd_flip: colour.odd_flip,
            even_flip: colour.even_flip,
            table: batch.output_words as u32,
            width: pair.width as u32,
            doubled_choices: pair.doubled_choices as u32,
            doubled_evens: pair.doubled_evens as u32,
            weight: pair.weight,
            total: total as u32,
        };
        let index = (batch.inputs[SEARCHES].len() / SEARCH_WORDS) as u32;
        batch.inputs[SEARCHES].extend_from_slice(bytemuck::cast_slice(&[search]));
        batch.inputs[HINTS].resize(search.end_ticket.div_ceil(TICKETS_PER_HINT) as usize, index);
        add_rows(&mut batch.inputs[ROWS], colour);
        batch.tickets = search.end_ticket;
        batch.output_words += entries as u64;
    }
}

/// A ticket picks only among odd columns, and the last of those leaves nothing to pick.
pub fn digits_for(rows_in_odd_columns: usize, digits: usize) -> usize {
    digits.min(rows_in_odd_columns.saturating_sub(1))
}

fn tickets_per_choice(colour: &ColourRows, digits: usize) -> u32 {
    (colour.rows_in_odd_columns as u32).pow(digits_for(colour.rows_in_odd_columns, digits) as u32)
}

pub fn choice_word(choice: &Choice) -> u32 {
    choice.weight << 16 | choice.columns
}

/// Writes the spare row, then the colour's.
fn add_rows(words: &mut Vec<u32>, colour: &ColourRows) {
    words.push(0);
    for (rows_after, row) in (0..colour.rows.len()).rev().zip(&colour.rows) {
        let [_, left, right] = row.shifts();
        let flags =
            if row.in_odd_columns { 0 } else { IN_EVEN_COLUMNS } | if rows_after == 0 { IS_LAST } else { 0 };
        words.push(row.open << 16 | flags | (16 - right) << 5 | (16 - left));
    }
}
