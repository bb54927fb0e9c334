//! No bytes make the reader panic or hang, and every board that it finds can be written and read back.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queens::{Board, Rule, read_boards};

fuzz_target!(|bytes: &[u8]| {
    let rule = [Rule::Linkedin, Rule::Classic, Rule::Kings][bytes.len() % 3];
    let entries = read_boards("file", bytes, rule);
    assert!(!entries.is_empty());
    for entry in entries {
        match entry.board {
            Ok(board) => reads_back(board),
            Err(error) => assert!(!error.to_string().contains('\n'), "{error}"),
        }
    }
});

fn reads_back(mut board: Board) {
    // N given pieces are written as a solution, and a title may itself say something, such as "2 stars".
    if board.given().len() >= board.size() {
        return;
    }
    board.set_title("title");
    let text = board.to_text(&[]);
    let again: Vec<_> =
        read_boards("file", text.as_bytes(), board.rule()).into_iter().map(|entry| entry.board).collect();
    assert_eq!(again, [Ok(board)], "{text}");
}
