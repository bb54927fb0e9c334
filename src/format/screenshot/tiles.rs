//! Finds the patches of one colour that are about square. Most of a board's cells are among them.

use std::ops::Range;

use super::bitmap::Bitmap;
use super::sets::Sets;

/// The differences between neighbouring pixels that are tried as the least for an edge. A faint line needs a
/// low one, and a noisy picture a high one.
const CONTRASTS: [u8; 3] = [4, 12, 32];
/// The picture is searched at this many sizes, each half the last, since halving smooths noise and dashed lines.
const SIZES: u32 = 3;
/// A larger size is not searched, to save time.
const MOST_PIXELS: usize = 4_500_000;
const LEAST_SIDE: usize = 5;
/// Twice the cells of the largest board.
const MOST_TILES: usize = 2048;

/// In the pixels of the whole picture: across, then down.
#[derive(Clone, Copy)]
pub struct Tile {
    pub centre: [f32; 2],
    pub extent: [f32; 2],
}

/// The tiles found by each of several searches, the largest first.
pub fn searches(bitmap: &Bitmap) -> Vec<Vec<Tile>> {
    let smaller: Vec<Bitmap> =
        std::iter::successors(bitmap.halved(), Bitmap::halved).take(SIZES as usize - 1).collect();
    let sizes = [bitmap].into_iter().chain(&smaller).zip((0..).map(|halvings| (1 << halvings) as f32));
    let search = |(bitmap, scale): (&Bitmap, f32)| {
        let steps = steps(bitmap);
        CONTRASTS.map(|contrast| tiles(patches(&steps, bitmap.width, contrast), scale))
    };
    sizes.filter(|(bitmap, _)| bitmap.pixels.len() <= MOST_PIXELS).flat_map(search).collect()
}

/// How much each pixel differs from the one on its right or the one below. The last row is left out.
fn steps(bitmap: &Bitmap) -> Vec<u8> {
    let step =
        |a: &[u8; 3], b: &[u8; 3]| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
    let neighbours = bitmap.pixels[1..].iter().zip(&bitmap.pixels[bitmap.width..]);
    bitmap
        .pixels
        .iter()
        .zip(neighbours)
        .map(|(own, (right, below))| step(own, right).max(step(own, below)))
        .collect()
}

/// Connected pixels with no edge between them.
#[derive(Clone)]
struct Patch {
    across: Range<usize>,
    down: Range<usize>,
    area: usize,
}

fn patches(steps: &[u8], width: usize, contrast: u8) -> Vec<Patch> {
    let (mut runs, mut sets, mut above) = (Vec::<Patch>::new(), Sets::new(0), 0..0);
    for (y, row) in steps.chunks(width).enumerate() {
        let first = runs.len();
        // Short runs are left out, so that a small gap in a line does not join two cells.
        for across in flat_runs(row, contrast).filter(|run| run.len() >= 3) {
            let own = sets.add();
            above.start +=
                runs[above.clone()].iter().take_while(|run| run.across.end <= across.start).count();
            for touching in above.clone().take_while(|&run| runs[run].across.start < across.end) {
                sets.join(own, touching);
            }
            runs.push(Patch { area: across.len(), across, down: y..y + 1 });
        }
        above = first..runs.len();
    }
    let mut patches = Vec::<Patch>::new();
    for (run, set) in runs.into_iter().zip(sets.numbered()) {
        match patches.get_mut(set) {
            Some(patch) => {
                patch.across = patch.across.start.min(run.across.start)..patch.across.end.max(run.across.end);
                (patch.down.end, patch.area) = (run.down.end, patch.area + run.area);
            }
            None => patches.push(run),
        }
    }
    patches
}

fn flat_runs(row: &[u8], contrast: u8) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + row[end..].iter().position(|&step| step < contrast)?;
        end =
            row[start..].iter().position(|&step| step >= contrast).map_or(row.len(), |length| start + length);
        Some(start..end)
    })
}

fn tiles(mut patches: Vec<Patch>, scale: f32) -> Vec<Tile> {
    patches.retain(|Patch { across, down, area }| {
        let (short, long) = (across.len().min(down.len()), across.len().max(down.len()));
        // A crown may take half of a cell.
        short >= LEAST_SIDE && 4 * long <= 5 * short + 4 && 5 * area >= 2 * short * long
    });
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.area));
    let tile = |patch: &Patch| {
        // A step lies between two pixels, so a patch has one pixel more than it has steps.
        let spans =
            [&patch.across, &patch.down].map(|span| [span.start, span.end + 1].map(|end| end as f32 * scale));
        Tile { centre: spans.map(|[from, to]| from.midpoint(to)), extent: spans.map(|[from, to]| to - from) }
    };
    patches.iter().take(MOST_TILES).map(tile).collect()
}
