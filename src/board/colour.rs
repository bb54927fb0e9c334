//! The colours that a board brings with it, and what a player calls them.

use super::Board;

/// Red, green and blue.
type Rgb = [u8; 3];

/// Squares, discs and hearts.
const EMOJI: [(&str, &str, Rgb); 12] = [
    ("🟥🔴❤", "red", [0xe8, 0x42, 0x3f]),
    ("🟧🟠🧡", "orange", [0xf7, 0x94, 0x1e]),
    ("🟨🟡💛", "yellow", [0xfd, 0xd8, 0x45]),
    ("🟩🟢💚", "green", [0x72, 0xb6, 0x52]),
    ("🟦🔵💙", "blue", [0x4a, 0x9f, 0xee]),
    ("🟪🟣💜", "purple", [0xa9, 0x7c, 0xd8]),
    ("🟫🟤🤎", "brown", [0xa8, 0x6c, 0x4a]),
    ("⬛⚫🖤", "black", [0x40, 0x44, 0x4b]),
    ("⬜⚪🤍", "white", [0xf7, 0xf7, 0xf7]),
    ("🩷", "pink", [0xf6, 0xa5, 0xc8]),
    ("🩵", "light blue", [0xa5, 0xdc, 0xf8]),
    ("🩶", "grey", [0xa0, 0xa5, 0xab]),
];
/// Two colours of one name are told apart as light and dark if their lightness differs by this much.
const PLAINLY_LIGHTER: i32 = 15;

impl Board {
    /// The red, green and blue of a region whose label is a colour (`red`, `#BBA3E2`, `🟪`), or that was
    /// given one by a screenshot or by [`set_colour`](Self::set_colour).
    pub fn colour(&self, region: usize) -> Option<[u8; 3]> {
        Some(self.named_colour(region)?.1)
    }

    /// What a player calls the region's [`colour`](Self::colour), such as `purple` or `light blue`. Nothing if
    /// it has none, or if no plain name tells it from the others.
    pub fn colour_name(&self, region: usize) -> Option<String> {
        let (name, colour) = self.named_colour(region)?;
        let others: Vec<(String, Rgb)> = (0..self.labels.len())
            .filter(|&other| other != region)
            .filter_map(|other| self.named_colour(other))
            .collect();
        let namesakes = others.iter().filter(|(other, _)| *other == name);
        let leads: Vec<i32> = namesakes.map(|&(_, other)| lightness(colour) - lightness(other)).collect();
        let name = match leads[..] {
            [] => return Some(name),
            _ if leads.iter().all(|&lead| lead >= PLAINLY_LIGHTER) => format!("light {name}"),
            _ if leads.iter().all(|&lead| lead <= -PLAINLY_LIGHTER) => format!("dark {name}"),
            _ => return None,
        };
        others.iter().all(|(other, _)| *other != name).then_some(name)
    }

    /// Gives a colour to the region that has this label. Without such a region it does nothing.
    pub fn set_colour(&mut self, label: &str, colour: [u8; 3]) {
        if let Some(region) = self.labels.iter().position(|own| own == label) {
            self.colours.resize(self.labels.len(), None);
            self.colours[region] = Some(colour);
        }
    }

    /// Gives each region the colour that was set for its label on `other`.
    pub fn take_colours_of(&mut self, other: &Self) {
        for (label, colour) in other.labels.iter().zip(&other.colours) {
            colour.iter().for_each(|&colour| self.set_colour(label, colour));
        }
    }

    fn named_colour(&self, region: usize) -> Option<(String, Rgb)> {
        match self.colours.get(region) {
            Some(&Some(colour)) => Some((plain_name(colour).to_owned(), colour)),
            _ => meant_by(self.labels.get(region)?),
        }
    }
}

/// The colour that a label stands for, and its name.
fn meant_by(label: &str) -> Option<(String, Rgb)> {
    let label = label.trim_end_matches('\u{fe0f}');
    if let Some(&(_, name, colour)) =
        EMOJI.iter().find(|(signs, ..)| signs.chars().any(|sign| label.chars().eq([sign])))
    {
        return Some((name.to_owned(), colour));
    }
    let word = label.to_lowercase().replace([' ', '_', '-'], "");
    if !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return css(label).map(|colour| (plain_name(colour).to_owned(), colour));
    }
    for (shade, extreme) in [("light", u8::MAX), ("dark", 0)] {
        if let Some((base, colour)) = word.strip_prefix(shade).and_then(|base| Some((base, css(base)?))) {
            let colour = css(&word).unwrap_or(colour.map(|level| level.midpoint(extreme)));
            return Some((format!("{shade} {base}"), colour));
        }
    }
    css(&word).map(|colour| (word, colour))
}

fn css(text: &str) -> Option<Rgb> {
    let colour: svgtypes::Color = text.parse().ok()?;
    (colour.alpha > 0).then_some([colour.red, colour.green, colour.blue])
}

/// From 0 to 255.
fn lightness(colour: Rgb) -> i32 {
    let [red, green, blue] = colour.map(i32::from);
    (3 * red + 6 * green + blue) / 10
}

/// The everyday word for a colour.
fn plain_name(colour: Rgb) -> &'static str {
    let [red, green, blue] = colour.map(i32::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let chroma = most - least;
    let degrees = match most {
        _ if chroma < 18 && most > 240 => return "white",
        _ if chroma < 18 && most < 70 => return "black",
        _ if chroma < 18 => return "grey",
        _ if most == red => 360 + 60 * (green - blue) / chroma,
        _ if most == green => 120 + 60 * (blue - red) / chroma,
        _ => 240 + 60 * (red - green) / chroma,
    };
    match degrees % 360 {
        ..16 | 345.. if least > 140 => "pink",
        ..16 | 345.. => "red",
        16..72 if chroma < 50 && most > 215 => "beige",
        16..48 if chroma < 50 || most < 190 => "brown",
        16..48 => "orange",
        48..72 if most < 170 => "olive",
        48..72 => "yellow",
        72..165 => "green",
        165..200 if chroma > 100 && most > 200 => "cyan",
        165..200 => "teal",
        200..250 => "blue",
        300..345 if most >= 170 => "pink",
        _ => "purple",
    }
}
