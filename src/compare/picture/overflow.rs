//! Recognises a resized drawing that is right but for emblems which kept their shape, and so
//! outgrew their backgrounds in a much wider or taller window.

use super::emblem::Emblem;
use super::geometry::{Bounds, GRID, Point};
use super::matching::MatchedPictures;
use super::scene::AnalysedPicture;

/// One side of the window must be stretched more than this many times as much as the other.
const MIN_DISTORTION: f64 = 1.4;
/// An emblem may change the picture within this many times its expected box. A crescent is cut
/// with a second oval, which reaches well beyond what is left of the first.
const AFFECTED_SCALE: f64 = 2.6;
/// Further from the emblems, this percentage of the whole picture may change.
const MAX_CHANGED_PERCENT: usize = 4;
/// An emblem's own colour is sought within this many times its expected box.
const SEARCH_SCALE: f64 = 1.2;
/// An emblem's share of the more stretched side, and of the less stretched side, must be more than
/// these multiples of what it was.
const MIN_GROWTH_ALONG_STRETCH: f64 = 0.7;
const MIN_GROWTH_ACROSS_STRETCH: f64 = 1.1;

/// Returns whether `resized` is the drawing that `opened`, stretched, but for overflowing emblems.
pub fn only_emblems_overflow(opened: &MatchedPictures<'_>, resized: &AnalysedPicture) -> bool {
    let [x_stretch, y_stretch] = opened.drawn.stretch_to(resized);
    let is_distorted = x_stretch.max(y_stretch) > MIN_DISTORTION * x_stretch.min(y_stretch);
    is_distorted
        && !opened.emblems.is_empty()
        && is_unchanged_away_from_emblems(opened, resized)
        && opened
            .emblems
            .iter()
            .all(|emblem| has_kept_shape(&emblem.drawn, resized))
        && !has_new_colour(opened.drawn, resized)
}

fn is_unchanged_away_from_emblems(opened: &MatchedPictures<'_>, resized: &AnalysedPicture) -> bool {
    let affected: Vec<Bounds> = opened
        .emblems
        .iter()
        .map(|emblem| expected_box(&emblem.drawn, resized, AFFECTED_SCALE))
        .collect();
    let changed = Bounds::WHOLE_PICTURE
        .sample_points()
        .filter(|point| !affected.iter().any(|bounds| bounds.contains(*point)))
        .filter(|point| opened.drawn.colour_at(*point) != resized.colour_at(*point))
        .count();
    changed * 100 <= MAX_CHANGED_PERCENT * GRID * GRID
}

/// Returns whether in `resized` the emblem has grown with the more stretched side of the window.
fn has_kept_shape(emblem: &Emblem<'_>, resized: &AnalysedPicture) -> bool {
    let is_on_emblem = |point: Point| {
        // Another shape may have had the emblem's colour all along.
        let was_other_shape =
            !emblem.covers(point) && emblem.scene.colour_at(point) == emblem.colour;
        !was_other_shape && resized.colour_at(point) == emblem.colour
    };
    let points = expected_box(emblem, resized, SEARCH_SCALE)
        .sample_points()
        .filter(|point| Bounds::WHOLE_PICTURE.contains(*point) && is_on_emblem(*point));
    let now = Bounds::around(points.map(|[x, y]| Bounds([[x, x], [y, y]]))).extent();
    let before = emblem.bounds().extent();
    let [x_stretch, y_stretch] = emblem.scene.stretch_to(resized);
    let (along, across) = if x_stretch > y_stretch {
        (0, 1)
    } else {
        (1, 0)
    };
    now[along] > MIN_GROWTH_ALONG_STRETCH * before[along]
        && now[across] > MIN_GROWTH_ACROSS_STRETCH * before[across]
}

/// Returns `scale` times the box that `emblem` has in `resized` if it keeps its shape and grows
/// with the more stretched side.
fn expected_box(emblem: &Emblem<'_>, resized: &AnalysedPicture, scale: f64) -> Bounds {
    let stretch = emblem.scene.stretch_to(resized);
    let greater_stretch = stretch[0].max(stretch[1]);
    let factors = stretch.map(|side_stretch| scale * greater_stretch / side_stretch);
    emblem.bounds().scaled(factors)
}

fn has_new_colour(opened: &AnalysedPicture, resized: &AnalysedPicture) -> bool {
    resized
        .shapes
        .iter()
        .any(|shape| opened.shapes.iter().all(|old| old.colour != shape.colour))
}
