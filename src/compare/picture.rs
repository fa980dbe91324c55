//! Pictures, and comparing them by shapes and colours as a person would. It knows no particular
//! drawing: the reference's picture is the only description of what is wanted.

mod colour;
mod emblem;
mod geometry;
mod likeness;
mod scene;
// They describe particular flags, which nothing in src/ may know.
#[cfg(test)]
#[path = "../../tests/unit/flags.rs"]
mod tests;

use crate::model::picture::{Picture, Png, Size};
pub use likeness::compare;
pub use scene::Scene;

/// A picture of the reference, analysed once for the whole class.
pub struct Model {
    pub scene: Scene,
    pub png: Png,
}

impl Model {
    pub fn new(picture: Picture) -> Self {
        Self {
            scene: Scene::of(&picture),
            png: picture.to_png(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.scene.is_blank()
    }
}
