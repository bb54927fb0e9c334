//! Pictures: what they show, that users' text stays text, and that the palette suits every eye.

use queens::picture::{Picture, Series, region_colour};
use queens::{Board, Cell, Count, MAX_SIZE, Rule};
use resvg::tiny_skia::Pixmap;

use crate::common::{command, queens, run};

type Matrix = [[f64; 3]; 3];

/// Normal sight, then full protanopia, deuteranopia and tritanopia after Machado, Oliveira and
/// Fernandes (2009). They act on linear RGB.
const SIGHTS: [Matrix; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
];
/// The two steps from linear RGB to Ottosson's Oklab, where a distance of 0.02 is just noticeable.
const TO_CONES: Matrix =
    [[0.412221, 0.536333, 0.051446], [0.211903, 0.680700, 0.107397], [0.088302, 0.281719, 0.629979]];
const TO_OKLAB: Matrix =
    [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]];

fn seen(colour: [u8; 3], sight: Matrix) -> [f64; 3] {
    let apply = |matrix: Matrix, to: [f64; 3]| matrix.map(|row| (0..3).map(|i| row[i] * to[i]).sum::<f64>());
    let linear =
        |level: f64| if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    let light = apply(sight, colour.map(|level| linear(f64::from(level) / 255.0)));
    apply(TO_OKLAB, apply(TO_CONES, light.map(|level| level.clamp(0.0, 1.0))).map(f64::cbrt))
}

fn closest_pair(regions: usize, sight: Matrix) -> f64 {
    let colours: Vec<_> = (0..regions).map(|region| seen(region_colour(region), sight)).collect();
    let distance =
        |a: usize, b: usize| (0..3).map(|i| (colours[a][i] - colours[b][i]).powi(2)).sum::<f64>().sqrt();
    (0..regions).flat_map(|a| (0..a).map(move |b| distance(a, b))).fold(f64::MAX, f64::min)
}

fn rows_as_regions(labels: &[&str]) -> Board {
    let grid: Vec<_> = labels.iter().map(|&label| vec![label; labels.len()]).collect();
    Board::with_regions(&grid, Rule::Linkedin).unwrap()
}

fn pixels(picture: &Picture) -> Pixmap {
    Pixmap::decode_png(&picture.png().unwrap()).unwrap()
}

fn area_of(colour: [u8; 3], pixmap: &Pixmap) -> usize {
    pixmap.data().chunks(4).filter(|pixel| pixel[..3] == colour).count()
}

fn counts(numbers: &[u128]) -> Vec<Count> {
    numbers.iter().map(|&number| number.into()).collect()
}

#[test]
fn regions_stay_distinct_for_colour_blind_readers() {
    for (regions, least) in [(8, 0.07), (16, 0.05), (MAX_SIZE, 0.04)] {
        for sight in SIGHTS {
            let distance = closest_pair(regions, sight);
            assert!(distance >= least, "{regions} regions come within {distance} under {sight:?}");
        }
    }
}

#[test]
fn a_png_shows_each_region_and_only_conflicts_in_red() {
    let (board, red) = (rows_as_regions(&["A", "B", "C", "D"]), [0xd0, 0x1c, 0x2c]);
    let pieces = [Cell::new(0, 0), Cell::new(1, 1)];
    let calm = pixels(&Picture::board(&board, &pieces, &[]));
    assert!((0..4).all(|region| area_of(region_colour(region), &calm) > 50_000));
    assert_eq!(area_of(red, &calm), 0);
    assert!(area_of(red, &pixels(&Picture::board(&board, &pieces, &pieces))) > 10_000);
}

#[test]
fn the_legend_names_only_what_is_on_the_board() {
    let legend = |board: &Board, pieces: &[Cell]| {
        let picture = Picture::board(board, pieces, &[]);
        ["given", "placed", "blocked"].map(|word| picture.svg().contains(&format!(">{word}<")))
    };
    let mut board = Board::new(4, Rule::Kings).unwrap();
    assert_eq!(legend(&board, &[Cell::new(4, usize::MAX)]), [false; 3]);
    board.give(Cell::new(0, 0)).unwrap();
    assert_eq!(legend(&board, &[Cell::new(0, 0)]), [true, false, false]);
    board.block(Cell::new(3, 3)).unwrap();
    assert_eq!(legend(&board, &[Cell::new(2, 2)]), [true; 3]);
}

#[test]
fn titles_and_labels_stay_text() {
    let hostile = "</text><script>&\0\u{ffff}]]>";
    let mut board = rows_as_regions(&[hostile, "<"]);
    board.set_title(hostile.repeat(50));
    let series = [Series::new(hostile.to_owned(), vec![(8, 1.0)])];
    for picture in [
        Picture::board(&board, &[], &[]),
        Picture::heat_map(&board, &counts(&[0; 4])),
        Picture::chart(hostile, &series),
    ] {
        assert!(picture.svg().contains("&lt;/text&gt;&lt;script&gt;&amp;"));
        let document = resvg::usvg::roxmltree::Document::parse(picture.svg()).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    }
}

#[test]
fn a_heat_map_tells_forced_from_nearly_forced_at_35_digits() {
    let (board, total) = (Board::new(2, Rule::Kings).unwrap(), 10u128.pow(34));
    let picture = Picture::heat_map(&board, &counts(&[total, total - 1, 1, 0]));
    let fill = |cell: &str| {
        let group = picture.svg().split_once(&format!("<title>{cell}")).unwrap().1;
        &group.split_once("fill=\"").unwrap().1[..7]
    };
    assert_eq!(fill(&format!("1,1: {total}<")), "#ffc640");
    assert_eq!([fill("1,2"), fill("2,1"), fill("2,2")], ["#1f3585", "#c9ecdd", "#eef0f3"]);
    assert!(picture.svg().contains(">1.00e34<"));
}

#[test]
fn a_chart_spans_its_times_and_keeps_long_labels() {
    let label = "llvmpipe (LLVM 15.0.6, 256 bits), Vulkan, software, backtrack, depth 6";
    let picture = Picture::chart("Classic", &[Series::new(label.to_owned(), vec![(16, 2.5), (12, 0.004)])]);
    for text in [label, "1 ms", "10 s", "12", "16"] {
        assert!(picture.svg().contains(&format!(">{text}<")), "{text}");
    }
    assert!(!picture.svg().contains(">100 s<"));
}

#[test]
fn a_chart_survives_any_numbers() {
    let odd = vec![(0, 0.0), (1, -1.0), (2, f64::NAN), (3, f64::INFINITY)];
    for points in [vec![], odd, vec![(8, 1.0)], vec![(0, 5e-324), (usize::MAX, f64::MAX)]] {
        let picture = Picture::chart("", &[Series::new(String::new(), points)]);
        assert!(!picture.svg().contains("NaN") && !picture.svg().contains("inf"));
        assert!(picture.svg().len() < 20_000);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_png_shows_its_title_on_a_machine_without_fonts() {
    let folder = tempfile::tempdir().unwrap();
    let (fonts, png) = (folder.path().join("fonts.conf"), folder.path().join("board.PNG"));
    std::fs::write(&fonts, format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path().display()))
        .unwrap();
    let solved = run(command("solve 4 --picture").arg(&png).env("FONTCONFIG_FILE", &fonts), "");
    assert_eq!(solved.status, 0, "{}", solved.err);
    let pixmap = Pixmap::load_png(&png).unwrap();
    let heading = pixmap.pixels().iter().take(pixmap.width() as usize * 90);
    assert!(heading.filter(|pixel| pixel.red() < 100).count() > 500);
}

#[test]
fn a_picture_of_another_kind_is_refused_before_any_work() {
    queens("solve 4 --picture board.jpg").refuses(2, "ends in .svg or .png");
}

#[test]
fn labels_that_are_colours_are_drawn_in_them_and_named() {
    let board = rows_as_regions(&["Red", "#BBA3E2", "🟩", "lightBlue", "#FFC992", "#d98a2b", "🐱", "A"]);
    let colours = queens::picture::region_colours(&board);
    assert_eq!(colours[..2], [[255, 0, 0], [0xbb, 0xa3, 0xe2]]);
    let names: Vec<String> = (0..8).map(|region| board.colour_name(region).unwrap_or_default()).collect();
    assert_eq!(names, ["red", "purple", "green", "light blue", "light orange", "dark orange", "", ""]);
    let picture = Picture::board(&board, &[], &[]);
    for text in [r##"fill="#ff0000""##, ">3: green<", ">7: U+1F431 🐱<"] {
        assert!(picture.svg().contains(text), "{text}");
    }
    let twins = queens::picture::region_colours(&rows_as_regions(&["grey", "gray"]));
    assert_ne!(twins[0], twins[1]);
}

#[test]
fn a_picture_tells_its_rule() {
    let mut starred = Board::new(9, Rule::Linkedin).unwrap();
    starred.set_stars(2).unwrap();
    let [toroidal, superqueens] = [Rule::Toroidal, Rule::Super].map(|rule| Board::new(9, rule).unwrap());
    for (board, words) in
        [(starred, "2 stars in each row"), (toroidal, "diagonals wrap"), (superqueens, "knight")]
    {
        assert!(Picture::board(&board, &[], &[]).svg().contains(words), "{words}");
    }
}

#[test]
fn a_step_fades_the_cells_that_play_no_part() {
    let board = rows_as_regions(&["A", "B", "C", "D"]);
    let picture = Picture::step(&board, &[Cell::new(0, 0), Cell::new(0, 1)], &[], &[Cell::new(1, 0)]);
    let in_full = |region| {
        let [red, green, blue] = region_colour(region);
        picture.svg().matches(&format!("#{red:02x}{green:02x}{blue:02x}")).count()
    };
    assert_eq!([0, 1, 2].map(in_full), [2, 1, 0]);
    assert_eq!(
        ["the reason", "ruled out", "goes here"].map(|key| picture.svg().contains(key)),
        [true, true, false]
    );
}
