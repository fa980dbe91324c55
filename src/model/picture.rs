//! A picture of a window, and its PNG file.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

/// The shortest side, in pixels, that a rubric may ask a window to have.
const MIN_REQUESTED_SIDE: usize = 50;
/// The longest side, in pixels, of any picture.
const MAX_SIDE: usize = 3000;
/// The length of a run and an index into a palette are each stored in one byte.
const MAX_RUN_LENGTH: usize = 256;
const MAX_PALETTE_COLOURS: usize = 256;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub size: Size,
    /// The runs of equal pixels, in four bytes each: the length less one, red, green and blue.
    #[serde(with = "serde_bytes")]
    runs: Vec<u8>,
}

/// A PNG file, named after its content.
#[derive(Debug, Clone)]
pub struct Png {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Picture {
    /// Returns `None` unless the size is allowed and the runs fill it exactly.
    pub fn from_runs(size: Size, runs: Vec<u8>) -> Option<Self> {
        let allowed = 1..=MAX_SIDE;
        if !allowed.contains(&size.width) || !allowed.contains(&size.height) {
            return None;
        }
        let picture = Self { size, runs };
        let pixel_count: usize = picture.runs().map(|(length, _)| length).sum();
        (pixel_count == size.width * size.height).then_some(picture)
    }

    pub fn from_pixels(size: Size, pixels: &[[u8; 3]]) -> Option<Self> {
        let mut runs = Vec::new();
        for equal_pixels in pixels.chunk_by(|a, b| a == b) {
            for run in equal_pixels.chunks(MAX_RUN_LENGTH) {
                runs.push((run.len() - 1) as u8);
                runs.extend(run[0]);
            }
        }
        Self::from_runs(size, runs)
    }

    /// Reads a file that [`Self::to_png`] wrote.
    pub fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().ok()?;
        let byte_count = reader.output_buffer_size()?;
        if byte_count > 3 * MAX_SIDE.pow(2) {
            return None;
        }
        let mut buffer = vec![0; byte_count];
        let frame = reader.next_frame(&mut buffer).ok()?;
        let size = Size {
            width: frame.width as usize,
            height: frame.height as usize,
        };
        let (pixels, _) = buffer.as_chunks();
        Self::from_pixels(size, pixels)
    }

    pub fn to_png(&self) -> Png {
        let mut palette: Vec<[u8; 3]> = self.runs().map(|(_, rgb)| rgb).collect();
        palette.sort_unstable();
        palette.dedup();
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, self.size.width as u32, self.size.height as u32);
        encoder.set_compression(png::Compression::Balanced);
        let mut pixels = Vec::new();
        if palette.len() <= MAX_PALETTE_COLOURS {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
            for (length, rgb) in self.runs() {
                let index = palette.partition_point(|other| *other < rgb);
                pixels.resize(pixels.len() + length, index as u8);
            }
        } else {
            encoder.set_color(png::ColorType::Rgb);
            for (length, rgb) in self.runs() {
                pixels.extend(rgb.repeat(length));
            }
        }
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("the pixels fill the size, and memory takes any write");
        Png {
            name: format!("{}.png", Digest::of(self).short()),
            bytes: file.into(),
        }
    }

    /// Returns the length and colour of each run. A run may continue from one row into the next.
    pub fn runs(&self) -> impl Iterator<Item = (usize, [u8; 3])> {
        let (runs, _) = self.runs.as_chunks();
        runs.iter()
            .map(|&[length, red, green, blue]| (usize::from(length) + 1, [red, green, blue]))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl FromStr for Size {
    /// The error says what to write instead.
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        parse_size(written).ok_or(format!(
            "write width and height, each from {MIN_REQUESTED_SIDE} to {MAX_SIDE}, \
             as in \"900x300\""
        ))
    }
}

fn parse_size(written: &str) -> Option<Size> {
    let (width, height) = written.split_once(['x', 'X', '×'])?;
    let width = width.trim().parse().ok()?;
    let height = height.trim().parse().ok()?;
    let allowed = MIN_REQUESTED_SIDE..=MAX_SIDE;
    (allowed.contains(&width) && allowed.contains(&height)).then_some(Size { width, height })
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}
