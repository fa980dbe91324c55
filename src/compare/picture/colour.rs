//! What a person would call a colour.

use std::fmt;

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
    /// Gold too, and so Java's `Color.orange`.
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
        if rgb == [238; 3] {
            return Self::Unpainted;
        } else if value < 0.16 {
            return Self::Black;
        } else if chroma < 0.15 * value {
            return if value >= 0.92 {
                Self::White
            } else {
                Self::Grey
            };
        }
        let hue = (3.0_f64.sqrt() * (green - blue))
            .atan2(2.0 * red - green - blue)
            .to_degrees()
            .rem_euclid(360.0);
        match hue {
            15.0..70.0 if value < 0.6 => Self::Brown,
            15.0..36.0 => Self::Orange,
            36.0..70.0 => Self::Yellow,
            70.0..172.0 => Self::Green,
            172.0..192.0 => Self::Cyan,
            192.0..262.0 => Self::Blue,
            262.0..332.0 => Self::Purple,
            _ if chroma < 0.45 * value && value > 0.7 => Self::Pink,
            _ => Self::Red,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
