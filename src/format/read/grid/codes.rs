//! Boards that programs write as one word: puzz.link addresses, Star Battle Notation, and `2*1,1,2,…`.

use std::borrow::Cow;

use super::{cells, folded, labels};
use crate::board::{Cell, MAX_SIZE};
use crate::format::read::draft::{Draft, TELLING_SIZE};
use crate::format::read::fault::{Place, Reading, shown};
use crate::format::read::key::Key;
use crate::format::read::value::number;
use crate::format::walls;

/// The digits of Star Battle Notation.
const BASE_64: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";

/// `None` if `text` is not plainly in one of these forms.
pub fn board(text: &str, place: Place) -> Option<Reading<Draft>> {
    let (form, reading) =
        (linked(text, place).or_else(|| address(text, place)).map(|reading| ("puzz.link address", reading)))
            .or_else(|| Some(("Star Battle Notation", notation(text, place)?)))
            .or_else(|| Some(("star count and labels", prefixed(text, place)?)))
            .or_else(|| is_fen(text).then(|| ("FEN", Err(place.fault("write each empty cell as `.`")))))?;
    Some(reading.map_err(|fault| place.fault(format!("{form}: {}", fault.cause))))
}

/// An address within a line, as in `Easy: <https://…>` or `- [Easy](https://…)`. What stands before it is its name.
fn linked(text: &str, place: Place) -> Option<Reading<Draft>> {
    let scheme = text[..text.find("?starbattle")?].rfind("http")?;
    let (before, from) = text.split_at(scheme);
    let (own, after) =
        from.split_at(from.find([' ', '\t', '\n', ',', ';', ')', '>', '"', '\'']).unwrap_or(from.len()));
    let (mut reading, signs) =
        (address(own.trim_end_matches('.'), place)?, |c| " \t-*,;:=<>[]()\"'".contains(c));
    if let Ok(draft) = &mut reading {
        let name = before.trim_matches(signs);
        draft.title = (!name.is_empty() && Key::of(name) == Key::Other && name != "URL").then(|| name.into());
        if after.contains(char::is_alphanumeric) {
            draft.note(place.fault(format!("{} is no part of a board", shown(after.trim_matches(signs)))));
        }
    }
    Some(reading)
}

/// `https://puzz.link/p?starbattle/COLUMNS/ROWS/STARS/WALLS`.
fn address(text: &str, place: Place) -> Option<Reading<Draft>> {
    let (site, query) = text.split_once('?')?;
    let is_site = ["puzz.link/", "pzv.jp/", "pzplus", "pzprxs"].iter().any(|host| site.contains(host));
    let query = query.split(['&', '#']).next()?.trim_end_matches('/');
    let mut parts = query.split('/').filter(|part| !part.starts_with("v:"));
    let is_star_battle = parts.next()?.starts_with("starbattle");
    if !(is_site || is_star_battle) || text.contains([' ', ',', '\t']) {
        return None;
    }
    let parts: Vec<&str> = parts.take(5).collect();
    let (true, [columns, rows, stars, digits]) = (is_star_battle, &parts[..]) else {
        return Some(Err(place.fault("expected `?starbattle/COLUMNS/ROWS/STARS/WALLS`")));
    };
    let Some(size) = number(rows).filter(|size| rows == columns && (1..=MAX_SIZE).contains(size)) else {
        return Some(Err(place.fault(format!("a board is square, and at most {MAX_SIZE}×{MAX_SIZE}"))));
    };
    let half = (size * (size - 1)).div_ceil(5);
    Some(bits(digits, 2 * half, 5, |c| c.to_digit(32), place).and_then(|bits| {
        let (upright, level) = bits.split_at(5 * half);
        walled(
            size,
            walls::side_by_side(size).zip(upright).chain(walls::stacked(size).zip(level)),
            stars,
            place,
        )
    }))
}

/// The size twice, the stars, `W` or `e`, and the walls.
fn notation(text: &str, place: Place) -> Option<Reading<Draft>> {
    let digit = |c: char| BASE_64.find(c).map(|digit| digit as u32);
    let [rows, columns, b'1'..=b'9', flag @ (b'W' | b'e'), ..] = *text.as_bytes() else { return None };
    let size = digit(rows.into())
        .map(|size| size as usize)
        .filter(|size| rows == columns && (TELLING_SIZE..=MAX_SIZE).contains(size))?;
    let (count, digits) = (
        2 * size * (size - 1),
        text.split('~').next().and_then(|word| word.get(4..)).filter(|word| word.is_ascii())?,
    );
    // A row of labels may start so by chance, but it is shorter.
    if digits.len() < count.div_ceil(8) || digits.contains([' ', ',', '/']) {
        return None;
    }
    let length = if flag == b'e' { digits.len().min(count.div_ceil(6)) } else { digits.len() };
    let mut reading = bits(&digits[..length], count.div_ceil(6), 6, digit, place).and_then(|bits| {
        let turned = walls::side_by_side(size).map(|pair| pair.map(|cell| Cell::new(cell.column, cell.row)));
        walled(
            size,
            walls::side_by_side(size).chain(turned).zip(&bits[bits.len() - count..]),
            &text[2..3],
            place,
        )
    });
    if let (Ok(draft), true) = (&mut reading, text.len() > 4 + length) {
        draft.note(place.fault("the player's marks after the walls are left out"));
    }
    Some(reading)
}

/// The bits of `count` digits, the highest of each first.
fn bits(
    digits: &str,
    count: usize,
    width: u32,
    value: impl Fn(char) -> Option<u32>,
    place: Place,
) -> Reading<Vec<bool>> {
    match digits.chars().map(value).collect::<Option<Vec<u32>>>() {
        Some(values) if values.len() == count => Ok(values
            .iter()
            .flat_map(|value| (0..width).rev().map(move |bit| value >> bit & 1 == 1))
            .collect()),
        Some(values) => Err(place.fault(format!("the walls take {count} characters, not {}", values.len()))),
        None => Err(place.fault("the walls hold a character that is no digit of theirs")),
    }
}

fn walled<'a>(
    size: usize,
    pairs: impl Iterator<Item = ([Cell; 2], &'a bool)>,
    stars: &str,
    place: Place,
) -> Reading<Draft> {
    let regions = walls::regions(size, pairs.filter(|(_, is_wall)| !**is_wall).map(|(pair, _)| pair));
    let label = |&region: &usize| {
        BASE_64.get(10 + region..11 + region).map_or_else(|| region.to_string().into(), Cow::from)
    };
    match regions.iter().max().map_or(0, |last| last + 1) {
        found if found == size => starred(&regions.iter().map(label).collect::<Vec<_>>(), stars, place),
        found => {
            Err(place
                .fault(format!("a {size}×{size} board needs {size} regions, but the walls make {found}")))
        }
    }
}

fn starred(cells: &[Cow<str>], stars: &str, place: Place) -> Reading<Draft> {
    let mut draft = labels::regions(&folded(cells, place)?)?;
    draft.stars = Some(number(stars).ok_or_else(|| place.fault("expected a number of stars"))?);
    Ok(draft)
}

/// `2*` before the labels, or `10x2.` before 100 letters.
fn prefixed(text: &str, place: Place) -> Option<Reading<Draft>> {
    let (head, rest) = text.split_at(text.bytes().take(6).position(|byte| byte == b'*' || byte == b'.')?);
    let (size, stars) = match head.split_once('x') {
        Some((size, stars)) => (Some(number(size)?), stars),
        None => (None, Some(head).filter(|_| rest.starts_with('*'))?),
    };
    // With `*` for a label the whole line is a square.
    let is_square = size.is_none() && !rest.contains([',', '/']) && text.len().isqrt().pow(2) == text.len();
    number(stars).filter(|_| rest.len() > super::ONE_LINE && !is_square)?;
    let cells = rest[1..].trim().split('/').flat_map(cells::of).collect::<Vec<_>>();
    let mut reading = starred(&cells, stars, place);
    reading.iter_mut().zip(size).for_each(|(draft, size)| draft.require_size(place, &[size]));
    Some(reading)
}

/// Whether it is a chess position such as `Q3/4/4/4`, whose characters may pass for labels by chance.
fn is_fen(text: &str) -> bool {
    let squares = |c: char| c.to_digit(10).or("QqKk".contains(c).then_some(1));
    let size = text.split('/').count();
    size >= TELLING_SIZE
        && text.split('/').all(|rank| {
            rank.len() < size && rank.chars().map(squares).sum::<Option<u32>>() == Some(size as u32)
        })
}
