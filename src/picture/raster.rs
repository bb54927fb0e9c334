//! Turns a drawing into a PNG.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use super::canvas::{Canvas, Text};
use super::lettering;
use crate::error::{Error, Result};

const PREFERRED_FAMILIES: [&str; 6] =
    ["Noto Sans", "Segoe UI", "Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"];
/// Pictures are enlarged, at most twofold, towards this many pixels across.
const SHARP_WIDTH: f32 = 1800.0;
/// A sheet of hundreds of boards is shrunk to this many pixels.
const MOST_PIXELS: f32 = 32e6;

/// This machine's fonts, if it has any.
static FONTS: LazyLock<Option<FontdbResolver>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let mut families: Vec<String> =
        fonts.faces().filter_map(|face| Some(face.families.first()?.0.clone())).collect();
    families.sort_by_key(|family| {
        let preferred = PREFERRED_FAMILIES.iter().position(|preferred| preferred == family);
        (preferred.unwrap_or(usize::MAX), !family.contains("Sans"), family.len(), family.clone())
    });
    fonts.set_sans_serif_family(families.first()?);
    Some(FontdbResolver::new(move || fonts))
});

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| Error::machine(format!("cannot make a PNG: {cause}"));
    let (svg, resolvers) = match &*FONTS {
        Some(font) => (canvas.document(Text::element), Resolvers { font, ..Resolvers::default() }),
        None => (canvas.document(lettering::strokes), Resolvers::default()),
    };
    let tree = Tree::from_str(&svg, &Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let largest = (MOST_PIXELS / tree.size().width() / tree.size().height()).sqrt();
    let scale = (SHARP_WIDTH / tree.size().width()).clamp(1.0, 2.0).round().min(largest);
    let pixels = |units: f32| (units * scale).ceil() as u32;
    let mut pixmap = Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
        .ok_or_else(|| failed(&"it is too large"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| failed(&error))
}
