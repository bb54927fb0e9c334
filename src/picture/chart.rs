//! Seconds against the board's size, on a logarithmic scale.

use std::ops::RangeInclusive;

use super::canvas::{Anchor, Canvas, MARGIN, Text};
use super::palette::{Colour, INK, MUTED, PALE, WHITE};

const WIDTH: f64 = 760.0;
const LEFT: f64 = MARGIN + 56.0;
const RIGHT: f64 = WIDTH - MARGIN;
const PLOT_HEIGHT: f64 = 380.0;
/// Keeps the outermost points clear of the plot's sides.
const INSET: f64 = 28.0;

/// Okabe and Ito's colours for colour-blind readers, less the yellow that white paper hides.
const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000];
/// Circle, square, triangle, diamond, and triangle on its tip, each drawn from its centre.
const MARKERS: [&str; 5] = [
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z",
    "m-4.5-4.5h9v9h-9z",
    "m0-6.5l6 11h-12z",
    "m0-6.5l6.5 6.5l-6.5 6.5l-6.5-6.5z",
    "m0 6.5l6-11h-12z",
];

/// One line of a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    label: String,
    points: Vec<(usize, f64)>,
}

impl Series {
    /// Each point is a size and its seconds. Times that a logarithmic scale cannot show are left out.
    pub fn new(label: String, mut points: Vec<(usize, f64)>) -> Self {
        points.retain(|&(_, seconds)| seconds.is_finite() && seconds > 0.0);
        points.sort_by_key(|&(size, _)| size);
        Self { label, points }
    }
}

pub fn draw(title: &str, series: &[Series]) -> Canvas {
    let mut canvas = Canvas::headed(WIDTH, title, "Time on a logarithmic scale; lower is faster");
    let axes = Axes::around(series, canvas.height + 8.0);
    axes.draw_times(&mut canvas);
    axes.draw_sizes(&mut canvas);
    canvas.height = axes.bottom + 48.0;
    for (index, line) in series.iter().enumerate() {
        let points: Vec<_> =
            line.points.iter().map(|&(size, seconds)| (axes.x(size), axes.y(seconds.log10()))).collect();
        draw_line(&mut canvas, index, &points, &points);

        canvas.height += 22.0;
        let y = canvas.height - 6.0;
        draw_line(&mut canvas, index, &[(LEFT, y), (LEFT + 36.0, y)], &[(LEFT + 18.0, y)]);
        canvas.text(Text::new(&line.label, LEFT + 46.0, y, 12.0).within(RIGHT - LEFT - 46.0));
    }
    canvas
}

fn draw_line(canvas: &mut Canvas, index: usize, through: &[(f64, f64)], marked: &[(f64, f64)]) {
    if through.is_empty() {
        return;
    }
    let (colour, marker) = (Colour::hex(COLOURS[index % COLOURS.len()]), MARKERS[index % MARKERS.len()]);
    let corners: Vec<String> = through.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
    canvas.stroke(&format!("M{}", corners.join("L")), colour, 2.2);
    let markers: String = marked.iter().map(|(x, y)| format!("M{x:.1} {y:.1}{marker}")).collect();
    canvas.shape(&format!(r#"<path d="{markers}" fill="{colour}" stroke="{WHITE}"/>"#));
}

struct Axes {
    sizes: RangeInclusive<usize>,
    /// Powers of ten, of seconds. There are at least two.
    decades: RangeInclusive<i32>,
    bottom: f64,
}

impl Axes {
    fn around(series: &[Series], top: f64) -> Self {
        let points = || series.iter().flat_map(|line| &line.points);
        let sizes = || points().map(|&(size, _)| size);
        let powers = || points().map(|&(_, seconds)| seconds.log10());
        let lowest = powers().map(|power| power.floor() as i32).min().unwrap_or(0);
        let highest = powers().map(|power| power.ceil() as i32).fold(lowest + 1, i32::max);
        Self {
            sizes: sizes().min().unwrap_or(1)..=sizes().max().unwrap_or(0),
            decades: lowest..=highest,
            bottom: top + PLOT_HEIGHT,
        }
    }

    fn size_span(&self) -> usize {
        self.sizes.end().saturating_sub(*self.sizes.start())
    }

    fn decade_span(&self) -> i32 {
        self.decades.end() - self.decades.start()
    }

    fn x(&self, size: usize) -> f64 {
        let share = match self.size_span() {
            0 => 0.5,
            span => (size - self.sizes.start()) as f64 / span as f64,
        };
        LEFT + INSET + share * (RIGHT - LEFT - 2.0 * INSET)
    }

    fn y(&self, power: f64) -> f64 {
        self.bottom - PLOT_HEIGHT * (power - f64::from(*self.decades.start())) / f64::from(self.decade_span())
    }

    fn draw_times(&self, canvas: &mut Canvas) {
        let level = |power: f64| format!("M{LEFT} {:.1}H{RIGHT}", self.y(power));
        let stride = 1 + self.decade_span() as usize / 16;
        for decade in self.decades.clone().step_by(stride) {
            let power = f64::from(decade);
            if stride == 1 && decade < *self.decades.end() {
                let between: String = (2..10).map(|times| level(power + f64::from(times).log10())).collect();
                canvas.stroke(&between, PALE, 0.8);
            }
            canvas.stroke(&level(power), PALE.towards(MUTED, 0.3), 1.0);
            canvas.text(Text::new(duration(decade), LEFT - 8.0, self.y(power), 12.0).anchor(Anchor::End));
        }
    }

    fn draw_sizes(&self, canvas: &mut Canvas) {
        let mut axis = format!("M{LEFT} {}H{RIGHT}", self.bottom);
        for size in self.sizes.clone().step_by(1 + self.size_span() / 24) {
            axis += &format!("M{:.1} {}v5", self.x(size), self.bottom);
            canvas.text(Text::new(size, self.x(size), self.bottom + 16.0, 12.0).anchor(Anchor::Middle));
        }
        canvas.stroke(&axis, INK, 1.2);
        let caption = Text::new("board size N", (LEFT + RIGHT) / 2.0, self.bottom + 36.0, 12.0);
        canvas.text(caption.anchor(Anchor::Middle).colour(MUTED));
    }
}

/// Ten to the power of `decade` seconds.
fn duration(decade: i32) -> String {
    let (unit, zeros) = match decade {
        -6..=-4 => ("µs", decade + 6),
        -3..=-1 => ("ms", decade + 3),
        0..=4 => ("s", decade),
        _ => return format!("1e{decade} s"),
    };
    format!("{} {unit}", 10u32.pow(zeros as u32))
}
