//! Boards read from pictures.

use queens::picture::Picture;
use queens::{Board, BoardReader, Cell, Entry, Rule};

use crate::common::{command, queens, run};

const COLOURS: [[u8; 3]; 5] =
    [[187, 163, 226], [255, 201, 146], [150, 190, 255], [179, 223, 160], [223, 223, 223]];
/// Region A is in two pieces.
const ROWS: &str = "AABBB/ACCBD/ACEDD/CCEEA/CEEAA";
const PITCH: usize = 30;
const MARGIN: usize = 20;
const WIDTH: usize = 5 * PITCH + 2 * MARGIN;

/// The board of `ROWS` with thin lines alone, on a white page.
struct Screen(Vec<[u8; 3]>);

impl Screen {
    fn new() -> Self {
        let mut screen = Self(vec![[255; 3]; WIDTH * WIDTH]);
        screen.fill([MARGIN; 2], [5 * PITCH + 1; 2], [0; 3]);
        for (index, label) in ROWS.replace('/', "").bytes().enumerate() {
            screen.paint(
                Cell::new(index / 5, index % 5),
                [1, 1],
                [PITCH - 1; 2],
                COLOURS[usize::from(label - b'A')],
            );
        }
        screen
    }

    fn fill(&mut self, [left, top]: [usize; 2], [width, height]: [usize; 2], colour: [u8; 3]) {
        (top..top + height).for_each(|y| self.0[y * WIDTH + left..][..width].fill(colour));
    }

    fn paint(&mut self, cell: Cell, [x, y]: [usize; 2], extent: [usize; 2], colour: [u8; 3]) -> &mut Self {
        self.fill([MARGIN + cell.column * PITCH + x, MARGIN + cell.row * PITCH + y], extent, colour);
        self
    }

    /// The top left part of it.
    fn png(&self, width: usize, height: usize) -> Vec<u8> {
        let pixels: Vec<[u8; 3]> =
            self.0.chunks(WIDTH).take(height).flat_map(|row| &row[..width]).copied().collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
        bytes
    }

    fn whole(&self) -> Vec<u8> {
        self.png(WIDTH, WIDTH)
    }
}

fn read(bytes: &[u8]) -> Entry {
    BoardReader::default().read("shot", bytes).remove(0)
}

#[track_caller]
fn is_refused(bytes: &[u8], cause: &str) {
    let error = read(bytes).board.unwrap_err().to_string();
    assert!(error.starts_with("shot: ") && error.contains(cause), "{error}");
}

fn rows(board: &Board) -> String {
    let labels: Vec<&str> =
        board.cells().map(|cell| &board.labels()[board.region(cell).unwrap()][..]).collect();
    labels.chunks(board.size()).map(<[_]>::concat).collect::<Vec<_>>().join("/")
}

/// The numbers of the given cells, and of the blocked ones.
fn marks(board: &Board) -> [Vec<usize>; 2] {
    let numbers = |has: &dyn Fn(Cell) -> bool| {
        (1..).zip(board.cells()).filter(|&(_, cell)| has(cell)).map(|(number, _)| number).collect()
    };
    [numbers(&|cell| board.given().contains(&cell)), numbers(&|cell| board.is_blocked(cell))]
}

#[test]
fn a_compressed_phone_screen_reads_with_its_marks() {
    let board = read(include_bytes!("../screenshots/played-9.jpg")).board.unwrap();
    assert_eq!(
        rows(&board),
        "AAAAAAABB/AAAAAAAAB/AAACCBBBB/DAEEBBBFF/DDBBBBBBF/DDDDDGGHH/DDDDDDGGH/IDDDDGGGH/IDDDDDHHH"
    );
    assert_eq!(marks(&board), [vec![8, 51, 58], vec![4, 17, 32, 33, 34, 49, 50, 62, 65, 71, 72, 76]]);
    let names: Vec<String> = (0..9).filter_map(|region| board.colour_name(region)).collect();
    assert_eq!(names, ["cyan", "yellow", "purple", "orange", "brown", "blue", "red", "grey", "pink"]);
}

#[test]
fn thick_walls_make_regions_in_black_and_white() {
    let board = read(include_bytes!("../screenshots/walls-8.png")).board.unwrap();
    assert_eq!(rows(&board), "AAABBBBC/DDDCBBCC/DECCCCCC/DEECCCCC/DDEEECCC/FEEECCGH/FEEEGCGH/FFGGGGGG");
    assert_eq!(board.colour(0), None);
}

#[test]
fn the_board_is_shown_as_it_was_read_unless_quiet() {
    let shown = run(&mut command("convert -"), include_bytes!("../screenshots/small-7.webp"));
    assert!(shown.out.starts_with("A A B B B B C\n"), "{}", shown.err);
    assert!(shown.err.contains(" 7  D  D  D  D  D  F  F\nA grey, B yellow"), "{}", shown.err);
    assert_eq!(queens("count tests/screenshots/small-7.webp --quiet").err, "");
}

#[test]
fn a_region_in_pieces_keeps_its_colour() {
    let board = read(&Screen::new().whole()).board.unwrap();
    assert_eq!((rows(&board).as_str(), board.colour(0)), (ROWS, Some(COLOURS[0])));
}

#[test]
fn the_cell_under_the_pointer_is_read_and_named() {
    let entry = read(&Screen::new().paint(Cell::new(0, 3), [1, 1], [PITCH - 1; 2], [204, 161, 117]).whole());
    assert_eq!(rows(&entry.board.unwrap()), ROWS);
    assert!(entry.notes.iter().any(|note| note.contains("cell 1,4 is shaded")), "{:?}", entry.notes);
}

#[test]
fn a_cell_in_doubt_is_named() {
    let cell = Cell::new(1, 2);
    is_refused(&Screen::new().paint(cell, [1, 1], [PITCH - 1; 2], [250, 90, 90]).whole(), "2,3");
    is_refused(
        &Screen::new().paint(cell, [14, 7], [3, 16], [0; 3]).whole(),
        "cell 2,3 holds an unknown mark",
    );
    is_refused(
        &Screen::new().paint(cell, [1, 1], [15, PITCH - 1], [0; 3]).whole(),
        "cell 2,3 is not of one colour",
    );
}

#[test]
fn a_part_of_a_board_is_never_taken_for_a_board() {
    let four_cells = MARGIN + 4 * PITCH + 1;
    is_refused(&Screen::new().png(WIDTH, four_cells), "4 rows and 5 columns");
    is_refused(&Screen::new().png(four_cells + PITCH / 2, four_cells + PITCH / 2), "cut off");

    // Without its last row and column, which hold all of region D, this would be a right board of 4×4.
    let mut framed = Screen::new();
    framed.paint(Cell::new(2, 3), [1, 1], [PITCH - 1; 2], COLOURS[1]);
    assert!(
        read(&framed.png(four_cells, four_cells)).notes.iter().any(|note| note.contains("reaches the edges"))
    );
    framed.paint(Cell::new(0, 0), [0, 0], [5 * PITCH, 4], [0; 3]).paint(
        Cell::new(0, 0),
        [0, 0],
        [4, 5 * PITCH],
        [0; 3],
    );
    is_refused(&framed.png(four_cells, four_cells), "frame is cut off");
}

#[test]
fn a_picture_without_a_board_says_why() {
    for side in [1, 2, MARGIN + PITCH] {
        is_refused(&Screen::new().png(side, side), "there is no grid");
    }
    let jpeg = include_bytes!("../screenshots/played-9.jpg");
    is_refused(&jpeg[..2000], "this JPEG picture cannot be read");
    is_refused(&Screen::new().whole()[..200], "this PNG picture cannot be read");
    is_refused(b"GIF89a\x01\0\x01\0", "save it as PNG, JPEG or WebP");
}

#[test]
fn a_huge_picture_is_refused_by_its_header() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 60_000, 60_000).write_header().unwrap());
    is_refused(&header, "60000×60000 pixels, and the limit is 40 million");
}

#[test]
fn our_own_picture_reads_back_even_when_it_was_saved_again() {
    let grid = ["aaab", "ccab", "cddb", "cdbb"].map(|row| row.chars().map(String::from).collect());
    let mut board = Board::with_regions(&grid, Rule::Linkedin).unwrap();
    board.give(Cell::new(0, 2)).unwrap();
    board.block(Cell::new(3, 3)).unwrap();
    let mut png = Picture::board(&board, &[], &[]).png().unwrap();
    assert_eq!(read(&png).board.unwrap(), board);
    // An empty chunk, as an editor might add one, after the header.
    png.splice(
        33..33,
        [&[0; 4], b"edIt", &crc32fast::hash(b"edIt").to_be_bytes()].into_iter().flatten().copied(),
    );
    let seen = read(&png).board.unwrap();
    assert_eq!((rows(&seen).as_str(), marks(&seen)), ("AAAB/CCAB/CDDB/CDBB", [vec![3], vec![16]]));
}
