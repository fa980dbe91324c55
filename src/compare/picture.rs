//! Compares pictures by their shapes and colours, as a person would. It knows no particular
//! drawing: the reference's picture is the only description of what is wanted.
//!
//! `scene` turns each picture into shapes. `matching` pairs the model's shapes with the drawing's,
//! as fields (bands and backgrounds) and emblems (the figures on them). `likeness` then describes
//! the first pair that differs by more than `allowance` permits. `doubts` finds the verdicts that
//! a person should check.

mod allowance;
mod colour;
mod doubts;
mod emblem;
mod form;
mod geometry;
mod likeness;
mod matching;
mod overflow;
mod regions;
mod scene;
mod shape;
// The tests describe particular flags, which nothing in src/ may know.
#[cfg(test)]
#[path = "../../tests/unit/flags.rs"]
mod tests;

use crate::model::picture::{Picture, Png};
pub use likeness::{BeforeResizing, compare};
pub use scene::AnalysedPicture;

/// A picture of the reference, analysed once for the whole class.
pub struct ReferencePicture {
    pub scene: AnalysedPicture,
    pub png: Png,
}

impl ReferencePicture {
    pub fn new(picture: Picture) -> Self {
        Self {
            scene: AnalysedPicture::of(&picture),
            png: picture.to_png(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.scene.is_blank()
    }
}
