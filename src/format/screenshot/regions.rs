//! Tells the regions apart, by their walls or by their colours. Where both speak, they must agree.
//!
//! Cells are numbered in reading order, and regions in the order of first appearance.

use super::bitmap::{Bitmap, Shade, median};
use super::grid::BoardArea;
use super::sets::{Link, Sets, join_lightest};
use crate::board::Cell;

/// The thinnest wall outweighs the thickest plain line by this factor.
const WALL_LEAD: f32 = 1.25;
/// Compression moves a colour at most this far from its nearest fellow.
const COLOUR_NOISE: f32 = 14.0;
/// The colours of two regions lie at least this far apart, and twice as far as the noise in the picture.
const COLOUR_GAP: f32 = 10.0;

pub struct Regions {
    /// Each cell's region.
    pub of_cells: Vec<usize>,
    /// Each region's colour, if no two share one.
    pub colours: Option<Vec<Shade>>,
    /// The cells that are shaded, as under a pointer, and so not of their region's colour.
    pub shaded: Vec<Cell>,
}

pub fn find(bitmap: &Bitmap, area: &BoardArea, grounds: &[Shade]) -> Result<Regions, String> {
    let clues = Clues {
        size: area.size,
        grounds,
        borders: borders(bitmap, area, grounds),
        likeness: likeness(grounds),
    };
    let of_cells = match (clues.by_walls(), clues.by_colours()) {
        (Some(walled), Ok(coloured)) if walled != coloured => {
            let differ = |cell: usize| {
                (0..cell).any(|other| (walled[cell] == walled[other]) != (coloured[cell] == coloured[other]))
            };
            return Err(clues.doubt(
                (0..walled.len()).find(|&cell| differ(cell)).unwrap_or_default(),
                "has a colour that does not fit its walls",
            ));
        }
        (Some(walled), _) => walled,
        (None, coloured) => clues.fitting_walls(coloured?)?,
    };
    let colours = clues.colours(&of_cells);
    let shaded = clues.off_colour(&of_cells).into_iter().map(|cell| clues.cell(cell)).collect();
    let is_unique =
        |region: usize| colours[..region].iter().all(|other| other.distance(colours[region]) >= COLOUR_GAP);
    Ok(Regions { of_cells, shaded, colours: (0..area.size).all(is_unique).then_some(colours) })
}

/// Each pair of neighbours, weighed by the line between them: its width in pixels, were it of full contrast.
fn borders(bitmap: &Bitmap, area: &BoardArea, grounds: &[Shade]) -> Vec<Link> {
    let size = area.size;
    let border = |cell: usize, axis: usize| {
        let place = [cell % size, cell / size];
        let cells = [cell.checked_sub([1, size][axis]).filter(|_| place[axis] > 0)?, cell];
        let along = place[1 - axis] as f32;
        let grounds = cells.map(|cell| grounds[cell]);
        let [before, after] =
            area.lattice.line_halves(bitmap, axis, place[axis] as i32, along + 0.2..along + 0.8, grounds);
        Some(Link { cells, weight: before + after })
    };
    (0..size * size).flat_map(|cell| [border(cell, 0), border(cell, 1)]).flatten().collect()
}

/// The shortest links that join all the cells by the distance between their colours, the longest first.
fn likeness(grounds: &[Shade]) -> Vec<Link> {
    let link = |one: usize, other: usize| Link {
        cells: [one, other],
        weight: grounds[one].distance(grounds[other]),
    };
    let (mut outside, mut tree): (Vec<Link>, _) =
        ((1..grounds.len()).map(|cell| link(0, cell)).collect(), Vec::new());
    while let Some(nearest) =
        (0..outside.len()).min_by(|&one, &other| outside[one].weight.total_cmp(&outside[other].weight))
    {
        let joined = outside.swap_remove(nearest);
        for best in &mut outside {
            *best = std::cmp::min_by(*best, link(joined.cells[1], best.cells[1]), |one, other| {
                one.weight.total_cmp(&other.weight)
            });
        }
        tree.push(joined);
    }
    tree.sort_by(|one: &Link, other| other.weight.total_cmp(&one.weight));
    tree
}

struct Clues<'a> {
    size: usize,
    grounds: &'a [Shade],
    borders: Vec<Link>,
    likeness: Vec<Link>,
}

impl Clues<'_> {
    /// The regions, if thick lines cut the board into just as many as it needs.
    fn by_walls(&self) -> Option<Vec<usize>> {
        let regions = join_lightest(self.grounds.len(), &self.borders, self.size);
        let thickest_line = self.weights(&regions, false).fold(0.0, f32::max);
        let are_walls = self.weights(&regions, true).all(|wall| wall > WALL_LEAD * thickest_line + 0.05);
        (are_walls && self.off_colour(&regions).len() <= self.size).then_some(regions)
    }

    /// The weights of the borders between regions, or else of those within one.
    fn weights(&self, regions: &[usize], between: bool) -> impl Iterator<Item = f32> {
        let wanted = move |border: &&Link| (regions[border.cells[0]] != regions[border.cells[1]]) == between;
        self.borders.iter().filter(wanted).map(|border| border.weight)
    }

    fn by_colours(&self) -> Result<Vec<usize>, String> {
        let (size, cells) = (self.size, self.grounds.len());
        if self.has_colours(size + 1)
            && let Some(regions) = self.without_pointer()
        {
            return Ok(regions);
        }
        if self.has_colours(size) {
            return Ok(join_lightest(cells, &self.likeness, size));
        }
        let found = 1 + self.likeness.iter().filter(|link| link.weight > COLOUR_NOISE).count();
        if found < size && (found == 1 || self.has_colours(found)) {
            let colours = if found == 1 { "one colour".to_owned() } else { format!("{found} colours") };
            return Err(format!(
                "the {size}×{size} grid has {colours}, and no thick walls that make {size} regions"
            ));
        }
        // One of the rarest colours is the one too many.
        let groups = join_lightest(cells, &self.likeness, found.max(size + 1));
        let fellows = |cell: usize| groups.iter().filter(|&&group| group == groups[cell]).count();
        let fewest = (0..cells).map(fellows).min();
        let rare: Vec<Cell> =
            (0..cells).filter(|&cell| Some(fellows(cell)) == fewest).map(|cell| self.cell(cell)).collect();
        Err(super::doubt(size, &rare, &format!("has a colour that may not be one of the {size} regions'")))
    }

    /// Whether the cells fall plainly into `count` colours.
    fn has_colours(&self, count: usize) -> bool {
        let (gap, noise) = (self.likeness[count - 2].weight, self.likeness[count - 1].weight);
        noise <= COLOUR_NOISE && gap >= COLOUR_GAP.max(2.0 * noise)
    }

    /// The regions, if the one colour too many is that of one cell, which shows a neighbour's colour shaded.
    fn without_pointer(&self) -> Option<Vec<usize>> {
        let groups = join_lightest(self.grounds.len(), &self.likeness, self.size + 1);
        let is_alone = |cell: usize| groups.iter().filter(|&&group| group == groups[cell]).count() == 1;
        let neighbours =
            self.borders.iter().flat_map(|&Link { cells: [one, other], .. }| [[one, other], [other, one]]);
        let mut shaded = neighbours
            .filter(|&[cell, other]| is_shaded(self.grounds[cell], self.grounds[other]) && is_alone(cell));
        let [cell, other] = shaded.next()?;
        shaded.all(|pair| pair[0] == cell && groups[pair[1]] == groups[other]).then(|| {
            let mut sets = Sets::new(groups.len());
            for [one, other] in
                self.likeness[self.size..].iter().map(|link| link.cells).chain([[cell, other]])
            {
                sets.join(one, other);
            }
            sets.numbered()
        })
    }

    /// Refuses regions that walls, where the picture has some, plainly contradict.
    fn fitting_walls(&self, regions: Vec<usize>) -> Result<Vec<usize>, String> {
        let [line, wall] = [false, true].map(|between| median(self.weights(&regions, between)));
        let misfits = |&&Link { cells: [one, other], weight }: &&Link| {
            let thickness = (weight - line) / (wall - line);
            if regions[one] == regions[other] { thickness > 0.85 } else { thickness < 0.15 }
        };
        let suspects: Vec<usize> =
            self.borders.iter().filter(misfits).flat_map(|border| border.cells).collect();
        let worst =
            suspects.iter().max_by_key(|&cell| suspects.iter().filter(|&other| other == cell).count());
        match worst.filter(|_| wall > 2.0 * line + 0.5) {
            Some(&cell) => Err(self.doubt(cell, "has a colour that does not fit its walls")),
            None => Ok(regions),
        }
    }

    fn colours(&self, regions: &[usize]) -> Vec<Shade> {
        let mut grounds = vec![Vec::new(); self.size];
        regions.iter().zip(self.grounds).for_each(|(&region, &ground)| grounds[region].push(ground));
        grounds.iter().map(|grounds| Shade::median(grounds)).collect()
    }

    fn off_colour(&self, regions: &[usize]) -> Vec<usize> {
        let colours = self.colours(regions);
        (0..regions.len())
            .filter(|&cell| self.grounds[cell].distance(colours[regions[cell]]) > 2.0 * COLOUR_NOISE)
            .collect()
    }

    fn cell(&self, cell: usize) -> Cell {
        Cell::new(cell / self.size, cell % self.size)
    }

    fn doubt(&self, cell: usize, cause: &str) -> String {
        super::doubt(self.size, &[self.cell(cell)], cause)
    }
}

/// Whether `shade` is `colour` under a veil of black, as games show the cell under the pointer.
fn is_shaded(shade: Shade, colour: Shade) -> bool {
    let kept = shade.lightness() / colour.lightness();
    (0.65..0.96).contains(&kept)
        && shade.distance(Shade(colour.0.map(|level| level * kept))) < 0.6 * COLOUR_NOISE
}
