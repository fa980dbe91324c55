//! Finds the drawings whose verdict a person might well reverse, although it is not near a limit.

use super::emblem::greater_over_lesser;
use super::geometry::Bounds;
use super::matching::{MatchedField, MatchedPictures};
use super::scene::AnalysedPicture;

/// A shape that is this many times too long or too short catches the eye.
const STRIKING_RATIO: f64 = 1.8;
/// A field's length must also be off by this share of the window, or any thin line would count.
const MIN_STRIKING_LENGTH: f64 = 0.02;
/// A margin takes at most this share of the window on each side.
const MAX_MARGIN: f64 = 0.15;

/// Returns whether some shape is far from its expected width or height.
pub fn has_striking_proportions(matched: &MatchedPictures<'_>) -> bool {
    let mut emblems = matched.emblems.iter();
    matched.fields.iter().any(is_striking_field)
        || emblems.any(|emblem| {
            !emblem.drawn.shapes.is_empty()
                && emblem.expected.aspect_ratio_mismatch(&emblem.drawn) > STRIKING_RATIO
        })
}

fn is_striking_field(field: &MatchedField<'_>) -> bool {
    let Some(drawn) = &field.drawn else {
        return false;
    };
    let mut lengths = field
        .expected
        .bounds
        .extent()
        .into_iter()
        .zip(drawn.bounds.extent());
    lengths.any(|(expected, drawn)| {
        greater_over_lesser(expected, drawn) > STRIKING_RATIO
            && (expected - drawn).abs() > MIN_STRIKING_LENGTH
    })
}

/// Returns the drawing without its margin, for each colour that may be a narrow margin's.
pub fn without_margin(drawn: &AnalysedPicture) -> Vec<AnalysedPicture> {
    let mut colours = [[0.0; 2], [1.0; 2]]
        .map(|corner| drawn.colour_at(corner))
        .to_vec();
    colours.dedup();
    let inside_of = |colour| {
        let others = drawn.shapes.iter().filter(|shape| shape.colour != colour);
        Bounds::around(others.map(|shape| shape.bounds))
    };
    let leaves_narrow_margin = |inside: &Bounds| {
        let is_narrow = |[start, end]: [f64; 2]| start.max(1.0 - end) <= MAX_MARGIN;
        *inside != Bounds::WHOLE_PICTURE && inside.0.into_iter().all(is_narrow)
    };
    colours
        .into_iter()
        .map(inside_of)
        .flat_map(|inside| [inside, with_even_margin(inside)])
        .filter(leaves_narrow_margin)
        .map(|inside| drawn.cropped_to(inside))
        .collect()
}

/// A band of the margin's colour hides where the margin ends, so the other sides stand in for its.
fn with_even_margin(inside: Bounds) -> Bounds {
    let margins = inside.0.map(|[start, end]| start.min(1.0 - end));
    let narrowest = margins[0].min(margins[1]);
    Bounds(margins.map(|margin| {
        let margin = if margin > MAX_MARGIN {
            narrowest
        } else {
            margin
        };
        [margin, 1.0 - margin]
    }))
}
