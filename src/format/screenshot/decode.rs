//! Turns a PNG, JPEG or WebP file into pixels.

use std::error::Error;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::bitmap::Bitmap;

/// An 8K screen has 33 million.
const MOST_PIXELS: usize = 40_000_000;

type Decoded = Result<Bitmap, Box<dyn Error>>;

/// The pixels, or why there are none. `None` if the bytes are no picture at all.
pub fn bitmap(bytes: &[u8]) -> Option<Result<Bitmap, String>> {
    let (form, decoded) = match bytes {
        [0x89, b'P', b'N', b'G', ..] => ("PNG", png(bytes)),
        [0xff, 0xd8, 0xff, ..] => ("JPEG", jpeg(bytes)),
        _ if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") => ("WebP", webp(bytes)),
        _ => (unread_form(bytes)?, Err("save it as PNG, JPEG or WebP".into())),
    };
    Some(decoded.map_err(|cause| format!("this {form} picture cannot be read: {}", cause.to_string().trim())))
}

fn unread_form(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("GIF"),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some("BMP"),
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Some("TIFF"),
        [0, 0, 0, _, brand @ ..] if brand.starts_with(b"ftyphei") => Some("HEIC"),
        [0, 0, 0, _, brand @ ..] if brand.starts_with(b"ftypavif") => Some("AVIF"),
        _ => None,
    }
}

fn png(bytes: &[u8]) -> Decoded {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info()?;
    check_size(header.width as usize, header.height as usize)?;
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples)?;
    on_white(frame.width as usize, frame.height as usize, &samples[..frame.buffer_size()])
}

fn jpeg(bytes: &[u8]) -> Decoded {
    // Only the strict mode refuses a file that is cut short.
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB).set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width, height)?;
    if decoder.exif().is_some_and(|exif| is_turned(exif)) {
        return Err("it is stored turned or mirrored, as a camera does; take a screenshot of it".into());
    }
    on_white(width, height, &decoder.decode()?)
}

/// Whether Exif data has the orientation tag, in either byte order, with a value other than upright.
fn is_turned(exif: &[u8]) -> bool {
    exif.windows(10).any(|tag| {
        matches!(tag, [1, 0x12, 0, 3, 0, 0, 0, 1, 0, 2..=8] | [0x12, 1, 3, 0, 1, 0, 0, 0, 2..=8, 0])
    })
}

fn webp(bytes: &[u8]) -> Decoded {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    let mut samples = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut samples)?;
    on_white(width as usize, height as usize, &samples)
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    match width.saturating_mul(height) {
        ..=MOST_PIXELS => Ok(()),
        _ => Err(format!(
            "it has {width}×{height} pixels, and the limit is {} million",
            MOST_PIXELS / 1_000_000
        )),
    }
}

/// Puts white behind what is transparent.
fn on_white(width: usize, height: usize, samples: &[u8]) -> Decoded {
    let over = |level: u8, alpha: u8| u8::MAX - (u16::from(u8::MAX - level) * u16::from(alpha) / 255) as u8;
    let pixels: Vec<[u8; 3]> = match samples.len().checked_div(width * height) {
        Some(1) => samples.iter().map(|&grey| [grey; 3]).collect(),
        Some(2) => samples.as_chunks().0.iter().map(|&[grey, alpha]| [over(grey, alpha); 3]).collect(),
        Some(3) => samples.as_chunks().0.to_vec(),
        Some(4) => {
            samples.as_chunks().0.iter().map(|&[r, g, b, a]| [over(r, a), over(g, a), over(b, a)]).collect()
        }
        _ => return Err("it has no pixels".into()),
    };
    Ok(Bitmap { width, height, pixels })
}
