//! What keys mean, in every form alike: in a map, a header, an assignment or a `key: value` line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Regions,
    /// `board` or `grid`: the regions, unless another key has them; then it is often the marks.
    Grid,
    Marks(Role),
    Title,
    Size,
    Stars,
    Rule,
    /// The number of solutions.
    Declared,
    Other,
}

/// What a file says that some cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solution,
    Given,
    /// A solution if there are enough for one, else given.
    Pieces,
    Blocked,
}

/// A key without its case, spaces and underscores.
pub fn plain(key: &str) -> String {
    key.chars().take(64).filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `key` is the plain `word`.
pub fn is(key: &str, word: &str) -> bool {
    key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase()).eq(word.bytes())
}

impl Key {
    pub fn of(key: &str) -> Self {
        const GIVEN: [&str; 8] = [
            "given",
            "prefilled",
            "preplaced",
            "fixedqueen",
            "presetqueen",
            "initialqueen",
            "placedqueen",
            "startingqueen",
        ];
        let (is_short, key) = (key.len() <= 40, plain(key));
        let starts = |words: &[&str]| words.iter().any(|word| key.starts_with(word));
        match key.as_str() {
            _ if !is_short => Self::Other,
            "regions" | "colorregions" | "colourregions" | "colorgrid" | "colourgrid" | "regionmap"
            | "regiongrid" => Self::Regions,
            "board" | "grid" => Self::Grid,
            "name" | "title" => Self::Title,
            "n" | "size" | "gridsize" | "boardsize" => Self::Size,
            "star" | "stars" | "starcount" | "starscount" | "numstars" | "nstars" | "numberofstars" => {
                Self::Stars
            }
            "rule" => Self::Rule,
            "solutionscount" | "solutioncount" | "numsolutions" | "nsolutions" | "numberofsolutions" => {
                Self::Declared
            }
            "block" | "blocks" | "isblocked" => Self::Marks(Role::Blocked),
            "hints" | "clues" | "isgiven" => Self::Marks(Role::Given),
            "queen" | "queens" | "hasqueen" | "isqueen" | "kings" | "pieces" | "marks" => {
                Self::Marks(Role::Pieces)
            }
            "solution" | "solutions" | "solutiongrid" | "answer" | "queenboard" | "queenpositions"
            | "issolution" => Self::Marks(Role::Solution),
            _ if starts(&["starsper", "queensper", "perrow", "perregion"]) => Self::Stars,
            _ if starts(&["blocked", "forbidden"]) => Self::Marks(Role::Blocked),
            _ if starts(&GIVEN) => Self::Marks(Role::Given),
            _ => Self::Other,
        }
    }

    pub fn holds_board(self) -> bool {
        matches!(self, Self::Regions | Self::Grid)
    }
}

/// The keys of a cell's row and its column.
pub const AXES: [[&str; 2]; 7] = [
    ["row", "col"],
    ["row", "column"],
    ["y", "x"],
    ["r", "c"],
    ["i", "j"],
    ["rowindex", "colindex"],
    ["rowidx", "colidx"],
];

/// Whether a cell's number stands under this key.
pub fn is_index(key: &str) -> bool {
    matches!(plain(key).as_str(), "idx" | "index" | "cell" | "cellidx" | "cellindex")
}

/// Whether a cell's region stands under this key.
pub fn is_label(key: &str) -> bool {
    let key = plain(key);
    let rest =
        ["region", "color", "colour", "zone", "area", "group"].iter().find_map(|word| key.strip_prefix(word));
    matches!(rest, Some("" | "id" | "index" | "idx" | "name"))
}

/// Whether the members of a map under this key speak of the board beside it.
pub fn is_settings(key: &str) -> bool {
    let key = plain(key);
    ["rule", "config", "setting", "option", "param", "meta", "constraint"]
        .iter()
        .any(|word| key.starts_with(word))
}

/// A number of stars, in digits or as a word.
pub fn amount(word: &str) -> Option<usize> {
    let words = ["one", "two", "three", "four"];
    words
        .iter()
        .position(|own| own.eq_ignore_ascii_case(word))
        .map(|index| index + 1)
        .or(super::value::number(word))
        // A spreadsheet may write `2.00` or `2E+00`.
        .or_else(|| super::value::number(&word.parse::<f32>().ok()?.to_string()))
}

/// The stars that a text speaks of, and whether it says nothing else, as `2★` or `two stars per row` do.
pub fn stars_mentioned(text: &str) -> Option<(usize, bool)> {
    const FILLERS: [&str; 11] =
        ["per", "a", "in", "each", "and", "region", "row", "column", "line", "color", "colour"];
    let text = text.chars().take(200).collect::<String>().to_lowercase().replace('★', " stars");
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (stars, rest) = (0..words.len()).find_map(|at| match words[at..] {
        [count, "star" | "stars", ..] | ["stars", count, ..] | [count, "queens", "per", ..] => {
            Some((amount(count)?, &words[at + 2..]))
        }
        _ => None,
    })?;
    Some((stars, rest.len() + 2 == words.len() && rest.iter().all(|word| FILLERS.contains(word))))
}
