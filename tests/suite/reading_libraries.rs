//! Random boards, written by other libraries and by our own writers, read back the same.

use fastrand::Rng;
use queens::{Board, BoardReader, Cell, Rule, TextForm, write_boards};
use serde_json::{Value, json};
use yaml_rust2::{YamlEmitter, YamlLoader};

use crate::reading::regions;

const TITLES: [&str; 10] = [
    "Café 🟥",
    "=1+1",
    "'-2",
    "a, \"b\"",
    "Solution",
    "name: x",
    "8",
    "2 stars",
    "# [x] {y}",
    "The “best” one",
];

fn random_board(rng: &mut Rng, has_regions: bool, sizes: std::ops::RangeInclusive<usize>) -> Board {
    let size = rng.usize(sizes);
    let mut cells: Vec<usize> =
        (0..size * size).map(|index| if index < size { index } else { rng.usize(..size) }).collect();
    rng.shuffle(&mut cells);
    let style = rng.usize(..4);
    let label = |region: &usize| match style {
        0 => char::from(b'A' + *region as u8).to_string(),
        1 => region.to_string(),
        2 => format!("#BB{region:02X}E2"),
        _ => format!("light hue{region}"),
    };
    let grid: Vec<Vec<String>> = cells.chunks(size).map(|row| row.iter().map(label).collect()).collect();
    let rule = [Rule::Linkedin, Rule::Linkedin, Rule::Classic, Rule::Super][rng.usize(..4)];
    let mut board =
        if has_regions { Board::with_regions(&grid, rule) } else { Board::new(size, rule) }.unwrap();
    if rule == Rule::Linkedin {
        board.set_stars(rng.usize(1..=2)).unwrap();
    }
    for _ in 0..rng.usize(..4) {
        let cell = Cell::new(rng.usize(..size), rng.usize(..size));
        // A mark that conflicts with an earlier one is left out.
        let _ = if rng.bool() { board.give(cell) } else { board.block(cell) };
    }
    if rng.u8(..4) > 0 {
        board.set_title(TITLES[rng.usize(..TITLES.len())]);
    }
    board
}

fn read(text: &str) -> Vec<Board> {
    let entries = BoardReader::default().read("f", text.as_bytes());
    entries.into_iter().map(|entry| entry.board.unwrap_or_else(|error| panic!("{error}\n{text}"))).collect()
}

#[test]
fn our_writers_read_back_with_title_rule_stars_and_marks() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let boards: Vec<Board> = (0..rng.usize(1..=3))
            .map(|_| (rng.u8(..4) > 0, rng.fork()))
            .map(|(has_regions, mut rng)| random_board(&mut rng, has_regions, 1..=12))
            .collect();
        for form in [TextForm::Text, TextForm::Json, TextForm::Csv] {
            let text = write_boards(&boards, form).unwrap();
            assert_eq!(read(&text), boards, "\n{text}");
        }
    }
}

#[test]
fn an_address_reads_back_or_says_what_it_cannot_hold() {
    let mut board = read("AAABBB/ABBBCC/ADDEEC/FFDDEC/FEEEEC/FCCCCC").remove(0);
    board.set_stars(2).unwrap();
    let address = write_boards(&[board.clone()], TextForm::Puzzlink).unwrap();
    assert_eq!(address, "https://puzz.link/p?starbattle/6/6/2/4ilbhgdnmhou\n");
    assert_eq!(read(&address), [board]);
    let in_pieces = write_boards(&read("ABAA/BBAA/CCDD/CCDD"), TextForm::Puzzlink);
    assert!(in_pieces.unwrap_err().to_string().contains("in pieces"));
}

/// A level as some program might keep it.
fn level(board: &Board, rng: &mut Rng) -> Value {
    let cells: Vec<Cell> = board.cells().collect();
    let label = |cell: Cell| &board.labels()[board.region(cell).unwrap()];
    let grid = |of: &dyn Fn(Cell) -> Value| {
        cells
            .chunks(board.size())
            .map(|row| row.iter().map(|&cell| of(cell)).collect::<Value>())
            .collect::<Value>()
    };
    let regions = match rng.u8(..5) {
        0 => grid(&|cell| json!(label(cell))),
        1 => grid(&|cell| json!({ "color": label(cell), "selected": false })),
        2 => cells
            .iter()
            .map(|&cell| json!({ "x": cell.column, "y": cell.row, "region": label(cell) }))
            .collect(),
        3 => regions(board).split('/').collect(),
        _ => regions(board).replace('/', "\n").into(),
    };
    json!({
        "about": "a remark that speaks of 3 stars, and is long enough for a writer to wrap it on a second line",
        "regions": regions,
        "stars": board.stars(),
        "rule": board.rule().name(),
        "blocked": grid(&|cell| json!(u8::from(board.is_blocked(cell)))),
        "given": grid(&|cell| json!(board.given().contains(&cell))),
        "name": board.title().unwrap_or(""),
    })
}

fn as_yaml(levels: &Value) -> String {
    let mut text = String::new();
    YamlEmitter::new(&mut text).dump(&YamlLoader::load_from_str(&levels.to_string()).unwrap()[0]).unwrap();
    text
}

fn as_csv(levels: &[Value], delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(levels[0].as_object().unwrap().keys()).unwrap();
    for level in levels {
        let cell = |value: &Value| {
            value.as_str().map_or_else(|| value.to_string(), |text| text.replace("'-", "''-"))
        };
        writer.write_record(level.as_object().unwrap().values().map(cell)).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn boards_written_by_other_libraries_read_back_the_same() {
    let mut rng = Rng::with_seed(6);
    let facts = |board: &Board| {
        (
            regions(board),
            board
                .to_text(&[])
                .lines()
                .rev()
                .take(board.size())
                .filter(|row| row.contains('.'))
                .collect::<String>(),
            board.title().map(String::from),
            board.rule(),
            board.stars(),
        )
    };
    for _ in 0..60 {
        let boards: Vec<Board> = (0..rng.usize(1..=4)).map(|_| random_board(&mut rng, true, 4..=8)).collect();
        let levels: Vec<Value> = boards.iter().map(|board| level(board, &mut rng)).collect();
        let file = json!({ "version": 3, "levels": levels });
        for text in [
            file.to_string(),
            serde_json::to_string_pretty(&file).unwrap(),
            levels.iter().map(|level| format!("{level}\n")).collect(),
            as_yaml(&file),
            toml::to_string(&file).unwrap(),
            toml::to_string_pretty(&file).unwrap(),
            as_csv(&levels, b",;\t"[rng.usize(..3)]),
        ] {
            assert_eq!(
                read(&text).iter().map(facts).collect::<Vec<_>>(),
                boards.iter().map(facts).collect::<Vec<_>>(),
                "\n{text}"
            );
        }
    }
}

/// Lists become repeated elements, and some scalars attributes.
#[cfg(feature = "markup")]
fn as_xml(tag: &str, value: &Value, rng: &mut Rng) -> String {
    let text = |value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\n', "&#10;")
    };
    let (mut attributes, mut inner) = (String::new(), String::new());
    match value {
        Value::Array(items) => items.iter().for_each(|item| inner += &as_xml("item", item, rng)),
        Value::Object(members) => {
            for (key, value) in members {
                match value.is_array() || rng.bool() {
                    true => inner += &as_xml(key, value, rng),
                    false => attributes += &format!(" {key}=\"{}\"", text(value)),
                }
            }
        }
        _ => inner = text(value),
    }
    format!("<{tag}{attributes}>{inner}</{tag}>\n")
}

/// The cells stand in one run or in rows, and tell their regions in one of three ways.
#[cfg(feature = "markup")]
fn as_page(board: &Board, rng: &mut Rng) -> String {
    let (style, has_rows) = (rng.u8(..3), rng.bool());
    let cell = |(at, cell): (usize, Cell)| {
        let region = board.region(cell).unwrap();
        let attributes = match style {
            0 => format!("class=\"cell cell-color-{region}\" data-cell-idx=\"{at}\""),
            1 => format!("style=\"background-color: rgb({region}, 0, 9)\""),
            _ => format!("data-row={} data-col={} data-region={region}", cell.row, cell.column),
        };
        let mark = match (board.given().contains(&cell), board.is_blocked(cell)) {
            (true, _) => "♛",
            (_, true) => "<span class=\"icon-cross\"></span>",
            _ => "",
        };
        let gap = if has_rows && at > 0 && cell.column == 0 { "</div><div>" } else { "" };
        format!("{gap}<div {attributes}>{mark}</div>\n")
    };
    let cells: String = board.cells().enumerate().map(cell).collect();
    format!("<!doctype html><h1>Play</h1><main data-stars={}><div>{cells}</div></main>", board.stars())
}

#[test]
#[cfg(feature = "markup")]
fn boards_in_markup_read_back_the_same() {
    let mut rng = Rng::with_seed(7);
    let facts = |board: &Board| {
        let blocked: Vec<Cell> = board.cells().filter(|&cell| board.is_blocked(cell)).collect();
        (regions(board), board.stars(), board.given().to_vec(), blocked)
    };
    let whole = |board: &Board| (facts(board), board.rule(), board.title().map(String::from));
    for _ in 0..60 {
        let boards: Vec<Board> = (0..rng.usize(1..=4)).map(|_| random_board(&mut rng, true, 4..=8)).collect();
        let levels: Value = boards.iter().map(|board| level(board, &mut rng)).collect();
        let text = as_xml("levels", &levels, &mut rng);
        assert_eq!(
            read(&text).iter().map(whole).collect::<Vec<_>>(),
            boards.iter().map(whole).collect::<Vec<_>>(),
            "\n{text}"
        );
        let text = as_page(&boards[0], &mut rng);
        assert_eq!(read(&text).iter().map(facts).collect::<Vec<_>>(), [facts(&boards[0])], "\n{text}");
    }
}
