//! The board's own text, carried in the PNG that shows it.
//!
//! Pixels do not tell the labels, the rule or the stars, so the last chunk before a PNG's end holds the text.
//! It begins with a checksum of all that comes before it: an edited picture is read by its pixels instead.

/// The type of a chunk of UTF-8 text; its keyword; and that it is not compressed and names no language.
const HEAD: &[u8] = b"iTXtqueens board\0\0\0\0\0";
const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The PNG with `text` in it.
pub fn attach(mut png: Vec<u8>, text: &str) -> Vec<u8> {
    png.truncate(png.len() - END.len());
    let chunk = [&head_after(&png), text.as_bytes()].concat();
    // The length leaves out the chunk's type.
    png.extend((chunk.len() as u32 - 4).to_be_bytes());
    png.extend([&chunk, &crc32fast::hash(&chunk).to_be_bytes()[..], END].concat());
    png
}

/// The text in `bytes`, if they are a PNG just as [`attach`] left it.
pub fn text(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(SIGNATURE)?;
    loop {
        let (length, body) = rest.split_first_chunk()?;
        let (chunk, after) = body.split_at_checked((u32::from_be_bytes(*length) as usize).checked_add(4)?)?;
        let (checksum, after) = after.split_first_chunk()?;
        if after == END && crc32fast::hash(chunk).to_be_bytes() == *checksum {
            return chunk.strip_prefix(&head_after(&bytes[..bytes.len() - rest.len()])[..]);
        }
        rest = after;
    }
}

fn head_after(picture: &[u8]) -> Vec<u8> {
    [HEAD, format!("{:08x}\n", crc32fast::hash(picture)).as_bytes()].concat()
}
