//! The trial of `shaders/split.wgsl`: pairs of colours on the widest board, with made-up ranks and choices.

use fastrand::Rng;

use super::{Trial, edgy_word};
use crate::bits;
use crate::board::MAX_SIZE;
use crate::engine::gpu::batch::{Batch, HeadStart};
use crate::engine::gpu::split::{SearchPair, add_pair, choice_word, digits_for};
use crate::engine::gpu::variant::{LOOKUP_START_WORDS, Variant};
use crate::engine::scalar::Recursion;
use crate::error::Work;
use crate::plan::row_sets::{Choice, ColourRows, Row};

const PAIRS: usize = 12;
const CHOICES: usize = 3;
const SLICES: u32 = 2;
/// A table is narrower than this, and wider than a workgroup of `sum`.
const RANKS: usize = 100;
const MOST_NODES_PER_COLOUR: u64 = 500;
const MOST_TICKETS_PER_CHOICE: usize = 625;

pub(super) fn trial(
    variant: Variant,
    digits: usize,
    few_ranks: bool,
    scalar: &mut Recursion,
    random: &mut Rng,
) -> Work<Trial> {
    // A shader that reads only the first ranks takes them to repeat.
    let period = if few_ranks { LOOKUP_START_WORDS } else { 1 << 16 };
    let mut lookup =
        Vec::from_iter((0..period).map(|_| random.u32(..RANKS as u32))).repeat((1 << 16) / period);
    let (mut batch, mut head_start, mut totals) = (Batch::default(), HeadStart::default(), Vec::new());
    let fits = |rows: &usize| rows.pow(digits as u32) <= MOST_TICKETS_PER_CHOICE;
    let most_odd_rows = (1..=(variant.most_rows() / 2 + digits).min(8)).rfind(fits).unwrap_or(1);
    for index in 0..PAIRS {
        // The first few have so few rows that a ticket begins in or next to the last.
        let (odd_rows, even_rows) =
            [(0, 1), (1, 0), (3, 0), (2, 1), (1, 3)].get(index).copied().unwrap_or((most_odd_rows, MAX_SIZE));
        let even_rows = even_rows.min(variant.most_rows() + digits_for(odd_rows, digits) - odd_rows);
        let (rows, odd_flip) = (one_placement(odd_rows, even_rows, random), random.u32(..1 << 16));
        let choices = choices_near(&rows, odd_flip, random);
        let mut colour = || {
            let rows_in_odd_columns = rows.iter().filter(|row| row.in_odd_columns).count();
            let narrow = ColourRows {
                rows: rows.clone(),
                rows_in_odd_columns,
                odd_flip,
                even_flip: random.u32(..1 << 16),
            };
            widened(narrow, &choices, scalar, random)
        };
        let pair = SearchPair {
            colours: &[colour()?, colour()?],
            first_choice: lookup.len(),
            choices: CHOICES,
            width: random.usize(70..RANKS - 5),
            doubled_choices: random.usize(..=CHOICES),
            doubled_evens: random.usize(..RANKS),
            weight: random.u32(1 << 31..),
        };
        lookup.extend(choices.iter().map(choice_word));
        batch.begin_share(index as u32);
        add_pair(&mut batch, &pair, digits);
        // The tables as they are to end, and so as they must begin.
        let tables = [(); 2].map(|()| Vec::from_iter((0..CHOICES * pair.width).map(|_| edgy_word(random))));
        for (colour, table) in pair.colours.iter().zip(&tables) {
            let mut start: Vec<u64> = table.iter().map(|&counter| counter.into()).collect();
            for (choice, row) in choices.iter().zip(start.chunks_mut(pair.width)) {
                scalar.placements(&colour.rows, [colour.closed_by(choice), 0, 0], &mut |columns| {
                    if let Some(counter) =
                        row.get_mut(lookup[(columns >> 16 ^ colour.even_flip) as usize] as usize)
                    {
                        *counter = counter.wrapping_sub(1);
                    }
                })?;
            }
            head_start.leaves = start.iter().copied().fold(head_start.leaves, u64::wrapping_add);
            head_start.words.extend(start.iter().map(|&counter| counter as u32));
        }
        totals.push(dot_product(&pair, &choices, &tables));
    }
    (batch.head_start, batch.sum_groups) = (Some(head_start), [PAIRS as u32, SLICES]);
    Ok(Trial { size: MAX_SIZE, lookup, batch, totals })
}

/// Up to so many rows of one colour, each with one open square, whose queens do not attack each other.
fn one_placement(odd_rows: usize, even_rows: usize, random: &mut Rng) -> Vec<Row> {
    let (is_white, mut indices) = (random.bool(), Vec::from_iter(0..MAX_SIZE));
    random.shuffle(&mut indices);
    let (mut rows, mut taken, mut room) = (Vec::new(), [0; 3], [even_rows, odd_rows]);
    for index in indices {
        let row = Row { index, in_odd_columns: (index % 2 == 1) == is_white, open: 0xffff };
        let square = random.choice(Vec::from_iter(bits::members(row.open_after(taken))));
        if let (Some(square), room @ 1..) = (square, &mut room[usize::from(row.in_odd_columns)]) {
            (taken, *room) = (row.place(taken, square), *room - 1);
            rows.push(Row { open: 1 << square, ..row });
        }
    }
    rows.sort_by_key(|row| !row.in_odd_columns);
    rows
}

/// The odd columns of that placement, and sets that differ from them in one column.
fn choices_near(rows: &[Row], odd_flip: u32, random: &mut Rng) -> Vec<Choice> {
    let own: u32 = rows.iter().filter(|row| row.in_odd_columns).map(|row| row.open).sum();
    let own_place = random.usize(..CHOICES);
    let choice = |place| {
        let mut one_of =
            |set| random.choice(Vec::from_iter(bits::members(set))).map_or(0, |member| 1 << member);
        let trade = if place == own_place || own == 0 { 0 } else { one_of(own) | one_of(own ^ 0xffff) };
        Choice { columns: own ^ trade ^ odd_flip, weight: random.u32(1..=2) }
    };
    (0..CHOICES).map(choice).collect()
}

/// Opens more and more squares, as long as the search stays small.
fn widened(
    mut colour: ColourRows,
    choices: &[Choice],
    scalar: &mut Recursion,
    random: &mut Rng,
) -> Work<ColourRows> {
    for _ in 0..16 {
        let mut wider = colour.clone();
        wider.rows.iter_mut().for_each(|row| row.open |= 1 << random.u32(..24) & 0xffff);
        scalar.nodes = 0;
        for choice in choices {
            scalar.placements(&wider.rows, [wider.closed_by(choice), 0, 0], &mut |_| ())?;
        }
        if scalar.nodes > MOST_NODES_PER_COLOUR {
            break;
        }
        colour = wider;
    }
    Ok(colour)
}

fn dot_product(pair: &SearchPair, choices: &[Choice], tables: &[Vec<u32>; 2]) -> u128 {
    let product = |place: usize| {
        let (choice, rank) = (place / pair.width, place % pair.width);
        let is_doubled = choice < pair.doubled_choices && rank < pair.doubled_evens;
        let factors = [
            tables[0][place],
            tables[1][place],
            choices[choice].weight,
            1 + u32::from(is_doubled),
            pair.weight,
        ];
        factors.into_iter().map(u128::from).product::<u128>()
    };
    (0..tables[0].len()).map(product).sum()
}
