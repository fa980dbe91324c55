//! Decides whether a drawing shows what the model does, and says in words how it differs.

use super::allowance;
use super::colour::Colour;
use super::doubts::{has_striking_proportions, without_margin};
use super::geometry::Bounds;
use super::matching::{MatchedEmblem, MatchedField, MatchedPictures};
use super::overflow::only_emblems_overflow;
use super::scene::AnalysedPicture;
use super::shape::Shape;
use crate::support::text;

/// A verdict is near the limit if it changes when the tolerance is multiplied by one of these.
const LOOSER: f64 = 1.2;
const STRICTER: f64 = 0.85;
/// An unpainted side is reported from this share of the window on. Less would be shown as 0%.
const MIN_UNPAINTED_SHARE: f64 = 0.005;
/// A field's place is said to have one colour if more than this percentage of it does.
const DOMINANT_COLOUR_PERCENT: usize = 80;
/// A field with more than this share of the window must have its colour in the model's place, even
/// if the drawing has it somewhere else.
const LARGE_FIELD_AREA: f64 = 0.1;

/// The two pictures of a window as it opened.
pub struct BeforeResizing<'a> {
    pub model: &'a AnalysedPicture,
    pub drawn: &'a AnalysedPicture,
}

#[derive(Debug, Default)]
pub struct Likeness {
    /// The first way in which the drawing differs from the model.
    pub difference: Option<String>,
    /// The reason that a person should look at the drawing, whether it is right or wrong.
    pub doubt: Option<&'static str>,
}

/// Compares a drawing with the model.
///
/// `tolerance` is how far an edge may be off, as a share of the window; every other allowance grows
/// with it. For a resized window, `opened` has the model and the drawing from before the resizing.
pub fn compare(
    model: &AnalysedPicture,
    drawn: &AnalysedPicture,
    opened: Option<BeforeResizing<'_>>,
    tolerance: f64,
) -> Likeness {
    let matched = MatchedPictures::new(model, drawn);
    let opened = opened.map(|opened| MatchedPictures::new(opened.model, opened.drawn));
    let opened = opened.as_ref();
    let difference = first_difference(&matched, opened, tolerance);
    if difference.is_some() && opened.is_some_and(|opened| only_emblems_overflow(opened, drawn)) {
        return Likeness {
            difference: None,
            doubt: Some("an emblem keeps its shape and spills over its background"),
        };
    }
    let is_near_limit = if difference.is_some() {
        first_difference(&matched, opened, tolerance * LOOSER).is_none()
    } else {
        first_difference(&matched, opened, tolerance * STRICTER).is_some()
    };
    let is_right = |part: &AnalysedPicture| {
        first_difference(&MatchedPictures::new(model, part), None, tolerance).is_none()
    };
    let doubt = if is_near_limit {
        Some("its proportions are near the limit")
    } else if difference.is_some() {
        let has_only_margin = without_margin(drawn).iter().any(is_right);
        has_only_margin.then_some("it would be right without its margin")
    } else {
        // In a resized window an emblem may stretch or not, so only the first picture tells.
        let is_striking = opened.is_none() && has_striking_proportions(&matched);
        is_striking.then_some("a shape is far from the reference's width or height")
    };
    Likeness { difference, doubt }
}

/// Looks for differences, from the broadest to the finest.
fn first_difference(
    matched: &MatchedPictures<'_>,
    opened: Option<&MatchedPictures<'_>>,
    tolerance: f64,
) -> Option<String> {
    if matched.drawn.is_blank() {
        return Some("nothing is drawn".to_owned());
    }
    let fields = || matched.fields.iter();
    let emblems = || matched.emblems.iter();
    unpainted_sides(matched)
        .or_else(|| fields().find_map(|field| field_colour_difference(field, matched)))
        .or_else(|| fields().find_map(|field| field_outline_difference(field, tolerance)))
        .or_else(|| emblems().find_map(|emblem| emblem_difference(emblem, opened, tolerance)))
        .or_else(|| matched.unmatched.first().copied().map(describe_extra_shape))
}

/// Describes the strips along whole sides that show the empty window where the model does not.
fn unpainted_sides(matched: &MatchedPictures<'_>) -> Option<String> {
    let model_has_at_edge = |colour: Colour| {
        matched
            .model
            .shapes
            .iter()
            .any(|shape| shape.colour == colour && shape.touches_edge())
    };
    let shapes = &matched.drawn.shapes;
    let unpainted = shapes.iter().find(|shape| {
        shape.colour.is_empty_window() && !model_has_at_edge(shape.colour) && shape.touches_edge()
    })?;
    let painted = shapes
        .iter()
        .filter(|shape| shape.colour != unpainted.colour);
    let Bounds([[left, right], [top, bottom]]) = Bounds::around(painted.map(|shape| shape.bounds));
    let shares = [
        ("left", left),
        ("right", 1.0 - right),
        ("top", top),
        ("bottom", 1.0 - bottom),
    ];
    let sides: Vec<String> = shares
        .iter()
        .filter(|(_, share)| *share >= MIN_UNPAINTED_SHARE)
        .map(|(side, share)| format!("the {side} {:.0}%", share * 100.0))
        .collect();
    let verb = match sides.len() {
        0 => return None,
        1 => "is",
        _ => "are",
    };
    // White may be a window's own colour, or paint.
    let state = if unpainted.colour == Colour::White {
        "white"
    } else {
        "unpainted"
    };
    Some(format!("{} {verb} {state}", text::list(&sides, "and")))
}

/// Describes a field that is missing, or whose place has mostly one other colour.
fn field_colour_difference(
    field: &MatchedField<'_>,
    matched: &MatchedPictures<'_>,
) -> Option<String> {
    let expected = field.expected;
    let colour = expected.colour;
    let location = if expected.bounds == Bounds::WHOLE_PICTURE {
        "around the edge".to_owned()
    } else {
        expected.bounds.location()
    };
    let is_missing = field.drawn.is_none();
    match dominant_drawn_colour(expected, matched) {
        Some(other) if other != colour && (is_missing || expected.area > LARGE_FIELD_AREA) => Some(
            format!("the area {location} is {other}, and should be {colour}"),
        ),
        _ if is_missing => Some(format!("there is no {colour} area {location}")),
        _ => None,
    }
}

/// Returns the colour that the drawing has in most of the place where the model shows `field`.
fn dominant_drawn_colour(field: &Shape, matched: &MatchedPictures<'_>) -> Option<Colour> {
    let mut colours: Vec<Colour> = field
        .bounds
        .sample_points()
        .filter(|point| field.covers(*point) && matched.model.colour_at(*point) == field.colour)
        .map(|point| matched.drawn.colour_at(point))
        .collect();
    colours.sort();
    colours
        .chunk_by(|a, b| a == b)
        .find(|equal| equal.len() * 100 > colours.len() * DOMINANT_COLOUR_PERCENT)
        .map(|equal| equal[0])
}

/// Describes a field with an edge out of place, or with the wrong form.
fn field_outline_difference(field: &MatchedField<'_>, tolerance: f64) -> Option<String> {
    let expected = field.expected;
    let drawn = field.drawn.as_ref()?;
    let colour = expected.colour;
    let axes = [(["left", "right"], "across"), (["top", "bottom"], "down")];
    for (axis, (edge_names, direction)) in axes.into_iter().enumerate() {
        // The eye misjudges a narrow band by less than a wide one.
        let edge_allowance = (2.0 * expected.bounds.extent()[axis])
            .sqrt()
            .clamp(allowance::NARROW_FIELD_EDGE, allowance::WIDE_FIELD_EDGE);
        for (edge, name) in edge_names.into_iter().enumerate() {
            let expected_position = expected.bounds.0[axis][edge];
            let drawn_position = drawn.bounds.0[axis][edge];
            if (expected_position - drawn_position).abs() > edge_allowance * tolerance {
                return Some(format!(
                    "the {name} edge of the {colour} area is {:.0}% of the way {direction}, \
                     and should be at about {:.0}%",
                    drawn_position * 100.0,
                    expected_position * 100.0
                ));
            }
        }
    }
    if expected.form().overlap(&drawn.form()) < 1.0 - allowance::FIELD_FORM * tolerance {
        let location = drawn.bounds.location();
        return Some(format!("the {colour} area {location} has the wrong shape"));
    }
    None
}

fn emblem_difference(
    emblem: &MatchedEmblem<'_>,
    opened: Option<&MatchedPictures<'_>>,
    tolerance: f64,
) -> Option<String> {
    let MatchedEmblem { expected, drawn } = emblem;
    match opened.and_then(|opened| opened.drawn_emblem_like(expected)) {
        Some(before) => expected.difference_after_resizing(drawn, before, tolerance),
        None => expected.difference(drawn, tolerance),
    }
}

fn describe_extra_shape(shape: &Shape) -> String {
    let location = shape.bounds.location();
    match shape.colour {
        Colour::Unpainted => format!("an area {location} is unpainted"),
        colour => format!("the {colour} shape {location} should not be there"),
    }
}
