//! What a file says about a board in words: its keys, its size and its stars.

use super::cells::number;
use super::marks::Role;

/// The meaning of a key in an object, an assignment or a `key: value` line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Regions,
    /// `board` or `grid`: the regions, unless another key has them; then it is often the solution.
    Grid,
    Marks(Role),
    Title,
    Size,
    Stars,
    Rule,
    Declared,
    Other,
}

impl Key {
    pub fn of(key: &str) -> Self {
        if key.len() > 40 {
            return Self::Other;
        }
        let key: String =
            key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
        let has = |words: &[&str]| words.iter().any(|word| key.starts_with(word));
        match key.as_str() {
            "regions" | "colorregions" | "colourregions" | "colorgrid" | "colourgrid" | "regionmap"
            | "regiongrid" => Self::Regions,
            "board" | "grid" => Self::Grid,
            "name" | "title" => Self::Title,
            "n" | "size" | "gridsize" | "boardsize" => Self::Size,
            "star" | "stars" | "starcount" | "numstars" | "nstars" | "numberofstars" => Self::Stars,
            "solutionscount" | "solutioncount" => Self::Declared,
            "rule" => Self::Rule,
            "block" | "blocks" => Self::Marks(Role::Blocked),
            "queen" | "queens" | "kings" | "pieces" | "marks" | "hints" | "clues" => {
                Self::Marks(Role::Pieces)
            }
            "solution" | "solutions" | "solutiongrid" | "answer" | "queenboard" | "queenpositions" => {
                Self::Marks(Role::Solution)
            }
            _ if has(&["starsper", "queensper", "perrow", "perregion"]) => Self::Stars,
            _ if has(&["blocked", "forbidden"]) => Self::Marks(Role::Blocked),
            _ if has(&[
                "given",
                "prefilled",
                "preplaced",
                "fixedqueen",
                "presetqueen",
                "initialqueen",
                "placedqueen",
                "startingqueen",
            ]) =>
            {
                Self::Marks(Role::Pieces)
            }
            _ => Self::Other,
        }
    }
}

/// The key and the value of `size: 8`, `const N = 8;` or `stars,2`; or of a key that stands alone.
pub fn setting(line: &str) -> (Key, &str) {
    let (key, value) = line.split_once([':', '=', ',', ';', '\t']).unwrap_or((line, ""));
    let key =
        ["const ", "let ", "var ", "int "].iter().find_map(|word| key.strip_prefix(word)).unwrap_or(key);
    (Key::of(key), value.trim().trim_end_matches([',', ';']))
}

/// The rows and the columns that `8x8`, `8 8` or `size 8` states. Star Battle files write `10 2` for two stars.
pub fn dimensions(text: &str) -> Option<[usize; 2]> {
    let text =
        ["size ", "Size ", "SIZE "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text).trim();
    let short = |part: &str| number(part.trim()).filter(|_| part.trim().len() <= 2 && !part.starts_with('0'));
    match text.split_once(['x', 'X', '×', ',', ';']).or_else(|| text.split_once([' ', '\t'])) {
        Some((rows, columns)) => Some([short(rows)?, short(columns)?]),
        None => short(text).map(|size| [size; 2]),
    }
}

/// The stars that a text asks for in a region, if several: `2 stars`, `stars: 2`, `2★`, `two queens per row`.
pub fn stars(text: &str) -> Option<usize> {
    let text: String = text.chars().take(400).map(|c| c.to_ascii_lowercase()).collect();
    let has = |words: [&str; 3]| words.iter().any(|word| text.contains(word));
    if !has(["star", "★", "queens"]) || has(["difficult", "rating", "rated"]) {
        return None;
    }
    // Keys run their words together, as in `starsPerRegion`.
    let text = text.replace('★', " stars ").replace("star", " star").replace("per", " per ");
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '#').filter(|word| !word.is_empty()).collect();
    (0..words.len())
        .filter_map(|index| stars_around(&words[..index], &words[index..]))
        .find(|&stars| stars > 1)
}

/// A number of stars, in digits or as a word.
pub fn amount(word: &str) -> Option<usize> {
    match word {
        "two" | "double" => Some(2),
        "three" => Some(3),
        _ => number(word),
    }
}

/// The number that goes with the first word of `rest`, if that speaks of stars or of queens in each region.
fn stars_around(before: &[&str], rest: &[&str]) -> Option<usize> {
    let amount = |word: &str| amount(word).filter(|&amount| amount < 10);
    let leading = before.last().and_then(|word| amount(word));
    let is_group = |word: &&str| matches!(*word, "region" | "row" | "column" | "color" | "colour" | "line");
    match (before, rest) {
        ([.., "level" | "puzzle" | "board" | "no", _], ["star", "battle", ..]) => None,
        (_, ["star" | "stars" | "queens", "per" | "a" | "each" | "in", tail @ ..])
            if tail.iter().take(2).any(is_group) =>
        {
            leading.or_else(|| amount(tail.get(1)?))
        }
        (_, ["stars", next, ..]) => amount(next).or(leading),
        (_, ["star" | "stars", ..]) => leading,
        _ => None,
    }
}

/// Whether a heading says that the grid below holds marks for the board above.
pub fn announces_marks(heading: &str) -> bool {
    let lower = heading.to_lowercase();
    matches!(Key::of(heading), Key::Marks(_))
        || ["solution", "solved", "answer", "marks", "given", "placed", "blocked"]
            .iter()
            .any(|word| lower.contains(word))
}
