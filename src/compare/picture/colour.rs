//! Gives a colour the name that a person would.

use std::fmt;

const UNPAINTED_RGB: [u8; 3] = [238; 3];

// The limits below are on value and saturation as in the HSV model, each from 0 to 1.

/// Any colour that is darker than this is black.
const MAX_BLACK_VALUE: f64 = 0.16;
/// Any colour that is less saturated than this is grey or white.
const MAX_GREY_SATURATION: f64 = 0.15;
/// A grey that is at least this light is white.
const MIN_WHITE_VALUE: f64 = 0.92;
/// An orange or a yellow that is darker than this is brown.
const MAX_BROWN_VALUE: f64 = 0.6;
/// A red that is both paler and lighter than these is pink.
const MAX_PINK_SATURATION: f64 = 0.45;
const MIN_PINK_VALUE: f64 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// The grey that Swing shows where nothing is drawn.
    Unpainted,
    White,
    Grey,
    Black,
    Red,
    Pink,
    Orange,
    Brown,
    /// This includes gold, and so Java's `Color.orange`.
    Yellow,
    Green,
    Cyan,
    Blue,
    Purple,
}

impl Colour {
    pub fn of(rgb: [u8; 3]) -> Self {
        let [red, green, blue] = rgb.map(|channel| f64::from(channel) / 255.0);
        let value = red.max(green).max(blue);
        let chroma = value - red.min(green).min(blue);
        if rgb == UNPAINTED_RGB {
            return Self::Unpainted;
        } else if value < MAX_BLACK_VALUE {
            return Self::Black;
        } else if chroma < MAX_GREY_SATURATION * value {
            return if value >= MIN_WHITE_VALUE {
                Self::White
            } else {
                Self::Grey
            };
        }
        let hue_in_degrees = (3.0_f64.sqrt() * (green - blue))
            .atan2(2.0 * red - green - blue)
            .to_degrees()
            .rem_euclid(360.0);
        match hue_in_degrees {
            15.0..70.0 if value < MAX_BROWN_VALUE => Self::Brown,
            15.0..36.0 => Self::Orange,
            36.0..70.0 => Self::Yellow,
            70.0..172.0 => Self::Green,
            172.0..192.0 => Self::Cyan,
            192.0..262.0 => Self::Blue,
            262.0..332.0 => Self::Purple,
            _ if chroma < MAX_PINK_SATURATION * value && value > MIN_PINK_VALUE => Self::Pink,
            _ => Self::Red,
        }
    }

    /// Returns whether a window may have this colour without anything being drawn in it.
    pub fn is_empty_window(self) -> bool {
        matches!(self, Self::Unpainted | Self::White)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
