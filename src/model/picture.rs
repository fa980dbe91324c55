//! A picture of a window, and its PNG file.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

const GREATEST_SIDE: usize = 3000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl FromStr for Size {
    /// What to write instead.
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let side = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|side| (50..=GREATEST_SIDE).contains(side))
        };
        let sides = written.split_once(['x', 'X', '×']);
        sides
            .and_then(|(width, height)| {
                Some(Self {
                    width: side(width)?,
                    height: side(height)?,
                })
            })
            .ok_or(format!(
                "write width and height, each from 50 to {GREATEST_SIDE}, as in \"900x300\""
            ))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub size: Size,
    /// Runs of equal pixels, in four bytes each: the length less one, red, green and blue.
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
    /// `None` unless the runs fill the size exactly.
    pub fn from_runs(size: Size, runs: Vec<u8>) -> Option<Self> {
        let picture = Self { size, runs };
        let fits = [size.width, size.height]
            .iter()
            .all(|side| (1..=GREATEST_SIDE).contains(side));
        (fits
            && picture.runs().map(|(length, _)| length).sum::<usize>() == size.width * size.height)
            .then_some(picture)
    }

    pub fn from_pixels(size: Size, pixels: &[[u8; 3]]) -> Option<Self> {
        let runs = pixels
            .chunk_by(|a, b| a == b)
            .flat_map(|run| run.chunks(256));
        Self::from_runs(
            size,
            runs.flat_map(|run| [(run.len() - 1) as u8, run[0][0], run[0][1], run[0][2]])
                .collect(),
        )
    }

    /// Reads a file that [`Self::to_png`] wrote.
    pub fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().ok()?;
        let mut buffer = vec![
            0;
            reader
                .output_buffer_size()
                .filter(|length| *length <= 3 * GREATEST_SIDE.pow(2))?
        ];
        let frame = reader.next_frame(&mut buffer).ok()?;
        Self::from_pixels(
            Size {
                width: frame.width as usize,
                height: frame.height as usize,
            },
            buffer.as_chunks().0,
        )
    }

    pub fn to_png(&self) -> Png {
        let mut palette: Vec<[u8; 3]> = self.runs().map(|(_, rgb)| rgb).collect();
        palette.sort_unstable();
        palette.dedup();
        let (mut bytes, mut data) = (Vec::new(), Vec::new());
        let mut encoder =
            png::Encoder::new(&mut bytes, self.size.width as u32, self.size.height as u32);
        encoder.set_compression(png::Compression::Fastest);
        if palette.len() <= 256 {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
            self.runs().for_each(|(length, rgb)| {
                data.resize(
                    data.len() + length,
                    palette.partition_point(|other| *other < rgb) as u8,
                )
            });
        } else {
            encoder.set_color(png::ColorType::Rgb);
            self.runs()
                .for_each(|(length, rgb)| data.extend(rgb.repeat(length)));
        }
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&data))
            .expect("the pixels fill the size, and memory takes any write");
        Png {
            name: format!("{}.png", Digest::of(self).short()),
            bytes: bytes.into(),
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = (usize, [u8; 3])> {
        self.runs
            .as_chunks()
            .0
            .iter()
            .map(|[length, red, green, blue]| (usize::from(*length) + 1, [*red, *green, *blue]))
    }
}
