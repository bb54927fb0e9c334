//! Turns a file's bytes into text whose lines all end in a line feed.

use std::borrow::Cow;

use super::MAX_FILE_BYTES;

/// Windows-1252 from 0x80 to 0x9F, where it differs from Latin-1.
const WINDOWS_SIGNS: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', '\u{90}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// The text, or why the file is not text.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("a file may hold at most {} MiB", MAX_FILE_BYTES >> 20));
    }
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err("this is a workbook or an archive, not text; save the sheet as CSV".into());
        }
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => without_mark(bytes)?,
    };
    let is_binary = |byte: u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a);
    if text.bytes().any(is_binary) {
        return Err(binary());
    }
    Ok(if text.is_ascii() && !text.contains(['\r', '\x0b', '\x0c', '\x1a']) {
        text
    } else {
        tidied(&text).into()
    })
}

fn binary() -> String {
    "this is a binary file, not text".into()
}

/// UTF-16 shows itself by the zero byte beside each space, newline or Latin letter.
fn without_mark(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let zeros = |parity| bytes.iter().take(4096).skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (0, 0) => Ok(std::str::from_utf8(bytes).map_or_else(|_| legacy(bytes).into(), Cow::from)),
        (even, odd) if even < odd => utf16(bytes, u16::from_le_bytes),
        _ => utf16(bytes, u16::from_be_bytes),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>, String> {
    let (units, []) = bytes.as_chunks() else { return Err(binary()) };
    char::decode_utf16(units.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| binary())
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<Cow<'_, str>, String> {
    let (units, []) = bytes.as_chunks() else { return Err(binary()) };
    units.iter().copied().map(unit).map(char::from_u32).collect::<Option<_>>().ok_or_else(binary)
}

/// Bytes that are not UTF-8 are taken as Windows-1252, which at least keeps different labels different.
fn legacy(bytes: &[u8]) -> String {
    let sign = |&byte: &u8| WINDOWS_SIGNS.get(usize::from(byte & 0x7f)).copied().unwrap_or(byte.into());
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(sign)))
        .collect()
}

/// Makes alike what a person sees as alike: line ends, spaces and bars; and drops what is invisible.
fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}'
            | '\x1a' => {}
            '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            '│' | '┃' | '║' => tidy.push('|'),
            space if space.is_whitespace() && space != '\t' => tidy.push(' '),
            other => tidy.push(other),
        }
    }
    tidy
}
