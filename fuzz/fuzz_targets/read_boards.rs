//! No bytes make the reader panic or hang, and every board that it finds can be written and read back.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queens::{Board, BoardReader, Rule, TextForm, write_boards};

fuzz_target!(|bytes: &[u8]| {
    let mut reader = BoardReader::default();
    reader.rule = [None, Some(Rule::Classic), Some(Rule::Kings)][bytes.len() % 3];
    let entries = reader.read("file", bytes);
    assert!(!entries.is_empty());
    for entry in entries {
        match entry.board {
            Ok(board) => reads_back(board),
            Err(error) => assert!(!error.to_string().contains('\n'), "{error}"),
        }
    }
});

fn reads_back(mut board: Board) {
    // Reading tidies the spaces of a title.
    board.set_title("title");
    // In JSON and CSV a blank cell is a missing one, so only text can hold a blank label.
    let has_blanks = board.labels().iter().any(|label| label.is_empty() || label.trim() != label);
    for form in
        [TextForm::Text, TextForm::Json, TextForm::Csv].into_iter().take(if has_blanks { 1 } else { 3 })
    {
        let text = write_boards(std::slice::from_ref(&board), form).unwrap();
        let again = BoardReader::default().read("file", text.as_bytes());
        assert_eq!(
            again.into_iter().map(|entry| entry.board).collect::<Vec<_>>(),
            [Ok(board.clone())],
            "{text}"
        );
    }
}
