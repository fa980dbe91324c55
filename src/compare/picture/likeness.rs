//! Whether one picture shows what another does, and if not, what is off in words.

use super::colour::Colour;
use super::emblem::{Emblem, growth};
use super::geometry::Bounds;
use super::scene::{Scene, Shape};

const WHOLE: Bounds = Bounds([[0.0, 1.0]; 2]);

#[derive(Debug, Default)]
pub struct Likeness {
    /// The first thing that is off.
    pub fault: Option<String>,
    /// Why a person should look at it, right or wrong.
    pub doubt: Option<&'static str>,
}

/// `tolerance` is how far an edge may be off, as a share of the window; every other allowance grows
/// with it. For a window that was resized, `opened` has the model's picture and its own from before.
pub fn compare(
    model: &Scene,
    drawn: &Scene,
    opened: Option<[&Scene; 2]>,
    tolerance: f64,
) -> Likeness {
    let pairs = Pairs::new(model, drawn);
    let before = opened.map(|[model, drawn]| Pairs::new(model, drawn));
    let fault_within = |tolerance: f64| pairs.fault(before.as_ref(), tolerance);
    let fault = fault_within(tolerance);
    if fault.is_some()
        && before
            .as_ref()
            .is_some_and(|before| only_spills_over(before, drawn))
    {
        return Likeness {
            fault: None,
            doubt: Some("an emblem keeps its shape and spills over its background"),
        };
    }
    let is_close = fault_within(tolerance * if fault.is_some() { 1.2 } else { 0.85 }).is_some()
        != fault.is_some();
    Likeness {
        fault,
        doubt: is_close.then_some("its proportions are near the limit"),
    }
}

/// The model's shapes, each with what stands for it in the drawing.
struct Pairs<'a> {
    model: &'a Scene,
    drawn: &'a Scene,
    /// The shapes that are no emblem.
    fields: Vec<(&'a Shape, Option<Shape>)>,
    emblems: Vec<(Emblem<'a>, Emblem<'a>)>,
    extra: Vec<&'a Shape>,
}

impl<'a> Pairs<'a> {
    fn new(model: &'a Scene, drawn: &'a Scene) -> Self {
        let nothing = |emblem: &Emblem<'_>| Emblem {
            scene: drawn,
            colour: emblem.colour,
            shapes: Vec::new(),
        };
        let mut emblems: Vec<_> = Emblem::all_in(model)
            .into_iter()
            .map(|emblem| {
                let found = nothing(&emblem);
                (emblem, found)
            })
            .collect();
        let is_field = |shape: &&Shape| {
            !emblems
                .iter()
                .flat_map(|(emblem, _)| &emblem.shapes)
                .any(|part| std::ptr::eq(*part, *shape))
        };
        let mut free: Vec<&Shape> = drawn.shapes.iter().collect();
        let mut fields: Vec<(&Shape, Option<Shape>)> = Vec::new();
        for field in model.shapes.iter().filter(is_field) {
            let distance = |shape: &Shape| {
                field
                    .bounds
                    .0
                    .as_flattened()
                    .iter()
                    .zip(shape.bounds.0.as_flattened())
                    .map(|(a, b)| (a - b).abs())
                    .sum::<f64>()
            };
            let alike = (0..free.len()).filter(|index| {
                free[*index].colour == field.colour && free[*index].area > field.area / 8.0
            });
            let nearest = alike.min_by(|a, b| distance(free[*a]).total_cmp(&distance(free[*b])));
            fields.push((field, nearest.map(|index| free.remove(index).clone())));
        }
        free.retain(|shape| {
            let distance = |emblem: &Emblem<'_>| emblem.bounds().distance(shape.bounds);
            let alike = emblems
                .iter_mut()
                .filter(|(emblem, _)| emblem.colour == shape.colour);
            alike
                .min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))
                .map(|(_, found)| found.shapes.push(shape))
                .is_none()
        });
        // An emblem can cut its background into pieces, or leave a pocket of it between touching shapes.
        let has_run_together = emblems
            .iter()
            .any(|(wanted, found)| found.shapes.len() < wanted.shapes.len());
        for (wanted, found) in emblems
            .iter_mut()
            .filter(|(wanted, found)| found.shapes.len() < wanted.shapes.len())
        {
            let pieces = drawn.pieces_of(&found.shapes);
            if pieces.len() == wanted.shapes.len() {
                found.shapes = pieces;
            }
        }
        free.retain(|piece| {
            let is_inlaid = drawn
                .around(piece)
                .is_some_and(|outer| outer.colour != piece.colour)
                && !has_run_together;
            let whole = fields
                .iter_mut()
                .find(|(field, _)| field.colour == piece.colour && field.covers(piece.seed));
            whole
                .and_then(|(_, found)| found.as_mut())
                .filter(|_| !is_inlaid)
                .map(|found| found.join(piece))
                .is_none()
        });
        Self {
            model,
            drawn,
            fields,
            emblems,
            extra: free,
        }
    }

    fn fault(&self, opened: Option<&Pairs<'_>>, tolerance: f64) -> Option<String> {
        if self.drawn.is_blank() {
            return Some("nothing is drawn".to_owned());
        }
        let emblem_fault = |(wanted, found): &(Emblem<'_>, Emblem<'_>)| {
            let distance = |other: &Emblem<'_>| wanted.bounds().distance(other.bounds());
            let alike = opened
                .iter()
                .flat_map(|opened| &opened.emblems)
                .filter(|(other, _)| other.colour == wanted.colour);
            match alike.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0))) {
                Some((_, before)) if before.is_faint_in(found) => None,
                Some((_, before)) => found
                    .growth_fault(before)
                    .filter(|_| !found.shapes.is_empty())
                    .or_else(|| wanted.fault_in(found, true, tolerance)),
                None => wanted
                    .fault_in(found, false, tolerance)
                    .or_else(|| wanted.size_fault_in(found, tolerance)),
            }
        };
        let extra = || {
            let shape = self.extra.first()?;
            Some(match shape.colour {
                Colour::Unpainted => format!("an area {} is unpainted", shape.bounds.place()),
                colour => format!(
                    "the {colour} shape {} should not be there",
                    shape.bounds.place()
                ),
            })
        };
        self.unpainted_side()
            .or_else(|| {
                self.fields
                    .iter()
                    .find_map(|(field, found)| self.wrong_colour(field, found.as_ref()))
            })
            .or_else(|| {
                self.fields
                    .iter()
                    .find_map(|(field, found)| field_fault(field, found.as_ref()?, tolerance))
            })
            .or_else(|| self.emblems.iter().find_map(emblem_fault))
            .or_else(extra)
    }

    /// A strip along a whole side that shows the bare window, where the model's does not.
    fn unpainted_side(&self) -> Option<String> {
        let has = |colour: Colour| {
            self.model
                .shapes
                .iter()
                .any(|shape| shape.colour == colour && shape.touches_edge())
        };
        let bare = self.drawn.shapes.iter().find(|shape| {
            matches!(shape.colour, Colour::Unpainted | Colour::White)
                && !has(shape.colour)
                && shape.touches_edge()
        })?;
        let painted = Bounds::around(
            self.drawn
                .shapes
                .iter()
                .filter(|shape| shape.colour != bare.colour)
                .map(|shape| shape.bounds),
        );
        let [[left, right], [top, bottom]] = painted.0;
        let sides = [
            ("left", left),
            ("right", 1.0 - right),
            ("top", top),
            ("bottom", 1.0 - bottom),
        ];
        let named: Vec<String> = sides
            .iter()
            .filter(|(_, share)| *share >= 0.005)
            .map(|(side, share)| format!("the {side} {:.0}%", share * 100.0))
            .collect();
        (!named.is_empty()).then(|| {
            format!(
                "{} {} unpainted",
                crate::support::text::list(&named, "and"),
                if named.len() == 1 { "is" } else { "are" }
            )
        })
    }

    /// Says so if the field is missing, or if most of its place has one other colour.
    fn wrong_colour(&self, field: &Shape, found: Option<&Shape>) -> Option<String> {
        let own = field
            .bounds
            .cells()
            .filter(|point| field.covers(*point) && self.model.colour_at(*point) == field.colour);
        let mut seen: Vec<Colour> = own.map(|point| self.drawn.colour_at(point)).collect();
        seen.sort();
        let usual = seen
            .chunk_by(|a, b| a == b)
            .max_by_key(|run| run.len())
            .filter(|run| run.len() * 5 > seen.len() * 4);
        let (colour, place) = (
            field.colour,
            if field.bounds == WHOLE {
                "around the edge".to_owned()
            } else {
                field.bounds.place()
            },
        );
        match usual
            .map(|run| run[0])
            .filter(|usual| *usual != colour && (found.is_none() || field.area > 0.1))
        {
            Some(other) => Some(format!(
                "the area {place} is {other}, and should be {colour}"
            )),
            None => found
                .is_none()
                .then(|| format!("there is no {colour} area {place}")),
        }
    }
}

fn field_fault(wanted: &Shape, found: &Shape, tolerance: f64) -> Option<String> {
    let colour = wanted.colour;
    for (axis, (names, across)) in [(["left", "right"], "across"), (["top", "bottom"], "down")]
        .iter()
        .enumerate()
    {
        // The eye misjudges a narrow band by less than a wide one.
        let allowed = tolerance * (2.0 * wanted.bounds.extent()[axis]).sqrt().clamp(0.5, 1.0);
        for ((name, wanted), found) in names
            .iter()
            .zip(wanted.bounds.0[axis])
            .zip(found.bounds.0[axis])
        {
            if (wanted - found).abs() > allowed {
                return Some(format!(
                    "the {name} edge of the {colour} area is {:.0}% of the way {across}, and should be at about {:.0}%",
                    found * 100.0,
                    wanted * 100.0
                ));
            }
        }
    }
    (wanted.form().overlap(&found.form()) < 1.0 - 1.3 * tolerance).then(|| {
        format!(
            "the {colour} area {} has the wrong shape",
            found.bounds.place()
        )
    })
}

/// Whether a resized drawing is the one that opened, stretched, but for emblems that kept their shape
/// and so outgrew their place in a much wider or taller window.
fn only_spills_over(opened: &Pairs<'_>, resized: &Scene) -> bool {
    let before = opened.drawn;
    let [least, most] = growth(before, resized);
    let stretch = [
        resized.size.width as f64 / before.size.width as f64,
        resized.size.height as f64 / before.size.height as f64,
    ];
    let emblems = || opened.emblems.iter().map(|(_, found)| found);
    // A crescent is cut with a second oval, which reaches well beyond what is left of the first.
    let zone = |emblem: &Emblem<'_>, margin: f64| {
        emblem
            .bounds()
            .scaled(stretch.map(|factor| margin * most / factor))
    };
    let outside: Vec<[f64; 2]> = WHOLE
        .cells()
        .filter(|point| !emblems().any(|emblem| zone(emblem, 2.6).holds(*point)))
        .collect();
    let unchanged = outside
        .iter()
        .filter(|point| before.colour_at(**point) == resized.colour_at(**point))
        .count();
    let has_grown = |emblem: &Emblem<'_>| {
        let ground = |point: [f64; 2]| {
            emblem.shapes.iter().any(|shape| shape.covers(point))
                || before.colour_at(point) != emblem.colour
        };
        let found: Vec<Bounds> = zone(emblem, 1.2)
            .cells()
            .filter(|point| {
                WHOLE.holds(*point) && ground(*point) && resized.colour_at(*point) == emblem.colour
            })
            .map(|[x, y]| Bounds([[x, x], [y, y]]))
            .collect();
        let (now, then) = (Bounds::around(found).extent(), emblem.bounds().extent());
        let (longer, shorter) = if stretch[0] > stretch[1] {
            (0, 1)
        } else {
            (1, 0)
        };
        now[longer] > 0.7 * then[longer] && now[shorter] > 1.1 * then[shorter]
    };
    let has_colour = |shape: &Shape| {
        before
            .shapes
            .iter()
            .any(|other| other.colour == shape.colour)
    };
    most > 1.4 * least
        && emblems().next().is_some()
        && (outside.len() - unchanged) * 25 <= WHOLE.cells().count()
        && emblems().all(has_grown)
        && resized.shapes.iter().all(has_colour)
}
