//! Emblems: the innermost shapes, which touch no edge. They are drawn by eye, and may stretch with the
//! window or keep their shape, so they are held to their form and arrangement and only loosely to a size.

use super::colour::Colour;
use super::geometry::{Bounds, Form};
use super::scene::{Scene, Shape};
use crate::support::text;

/// The shapes of one colour on one background, such as a row of stars.
pub struct Emblem<'a> {
    pub scene: &'a Scene,
    pub colour: Colour,
    pub shapes: Vec<&'a Shape>,
}

impl<'a> Emblem<'a> {
    pub fn all_in(scene: &'a Scene) -> Vec<Self> {
        let parents: Vec<Option<&Shape>> = scene
            .shapes
            .iter()
            .map(|shape| scene.around(shape))
            .collect();
        let mut emblems: Vec<(Option<Bounds>, Self)> = Vec::new();
        for (shape, parent) in scene.shapes.iter().zip(&parents) {
            if shape.touches_edge()
                || parents
                    .iter()
                    .flatten()
                    .any(|parent| std::ptr::eq(*parent, shape))
            {
                continue;
            }
            let ground = parent.map(|parent| parent.bounds);
            match emblems
                .iter_mut()
                .find(|(other, emblem)| *other == ground && emblem.colour == shape.colour)
            {
                Some((_, emblem)) => emblem.shapes.push(shape),
                None => emblems.push((
                    ground,
                    Self {
                        scene,
                        colour: shape.colour,
                        shapes: vec![shape],
                    },
                )),
            }
        }
        emblems.into_iter().map(|(_, emblem)| emblem).collect()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.shapes.iter().map(|shape| shape.bounds))
    }

    /// "the white shape near the centre"
    fn name(&self) -> String {
        format!(
            "the {} shape{} {}",
            self.colour,
            if self.shapes.len() > 1 { "s" } else { "" },
            self.bounds().place()
        )
    }

    /// How `drawn` differs from this in number, place, arrangement or form.
    /// A drawing that `was_right` before it was resized is forgiven more where its shapes now touch.
    pub fn fault_in(&self, drawn: &Self, was_right: bool, tolerance: f64) -> Option<String> {
        let (wanted, found) = (self.shapes.len(), drawn.shapes.len());
        let (colour, place) = (self.colour, self.bounds().place());
        if found == 0 {
            return Some(format!("there is no {colour} shape {place}"));
        } else if found > wanted
            || found < wanted
                && !self.runs_together_as(drawn, tolerance * if was_right { 2.0 } else { 0.75 })
        {
            let counted = text::count(found, &format!("{colour} shape"));
            return Some(format!(
                "there {} {counted} {place}, and there should be {wanted}",
                if found == 1 { "is" } else { "are" }
            ));
        }
        for (axis, ways) in [["left", "right"], ["up", "down"]].iter().enumerate() {
            let shift = drawn.bounds().centre()[axis] - self.bounds().centre()[axis];
            if shift.abs() > 1.2 * tolerance {
                return Some(format!(
                    "{} should be further {}",
                    drawn.name(),
                    ways[usize::from(shift < 0.0)]
                ));
            }
        }
        if found < wanted {
            return None;
        }
        let mut free: Vec<(&Shape, [f64; 2], f64)> = drawn.arrangement();
        for (shape, offset, share) in self.arrangement() {
            let distance = |other: &[f64; 2]| {
                (other[0] - offset[0])
                    .abs()
                    .max((other[1] - offset[1]).abs())
            };
            let nearest = (0..free.len())
                .min_by(|a, b| distance(&free[*a].1).total_cmp(&distance(&free[*b].1)))?;
            let (partner, at, its_share) = free.swap_remove(nearest);
            if distance(&at) > 2.2 * tolerance || apart(share, its_share) > 1.0 + 10.0 * tolerance {
                return Some(format!(
                    "{} are not arranged as they should be",
                    drawn.name()
                ));
            } else if apart(self.slimness(shape), drawn.slimness(partner)) > 1.0 + 5.0 * tolerance {
                return Some(format!(
                    "the {colour} shape {} is out of proportion with the others",
                    partner.bounds.place()
                ));
            } else if let Some(fault) = form_fault(&shape.form(), &partner.form(), tolerance) {
                return Some(format!(
                    "the {colour} shape {} {fault}",
                    partner.bounds.place()
                ));
            }
        }
        None
    }

    /// How `drawn` is out of proportion, in a window whose own proportions may differ.
    pub fn size_fault_in(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        let size = |emblem: &Self| emblem.bounds().extent().iter().product::<f64>().sqrt();
        if apart(size(self), size(drawn)) > 1.0 + 14.0 * tolerance {
            return Some(format!(
                "{} should be much {}",
                drawn.name(),
                if size(drawn) > size(self) {
                    "smaller"
                } else {
                    "larger"
                }
            ));
        }
        // Width over height, as it would be if the emblem stretched and if it kept its shape.
        let ratios = |emblem: &Self| {
            let bounds = if drawn.shapes.len() == self.shapes.len() {
                emblem.shapes[0].bounds
            } else {
                emblem.bounds()
            };
            [bounds.extent(), emblem.scene.pixels(bounds)].map(|[width, height]| width / height)
        };
        let (wanted, found) = (ratios(self), ratios(drawn));
        (apart(wanted[0], found[0]).min(apart(wanted[1], found[1])) > 1.0 + 14.5 * tolerance).then(
            || {
                format!(
                    "{} should be {}",
                    drawn.name(),
                    if found[1] > wanted[1] {
                        "taller and narrower"
                    } else {
                        "wider and lower"
                    }
                )
            },
        )
    }

    /// Whether it has failed to grow or shrink with the window since it was `opened`.
    pub fn growth_fault(&self, opened: &Self) -> Option<String> {
        let [least, most] = growth(opened.scene, self.scene);
        let [before, now] = [opened, self].map(|emblem| {
            let [width, height] = emblem.scene.pixels(emblem.bounds());
            [
                width,
                height,
                emblem.scene.pixel_area(&emblem.shapes).sqrt(),
            ]
        });
        // Small shapes lose their tips to the size of a pixel.
        let follows = |(before, now): (&f64, f64)| {
            (before * least * 0.65 - 3.0..=before * most * 1.3 + 3.0).contains(&now)
        };
        (!before.iter().zip(now).all(follows))
            .then(|| format!("{} should grow and shrink with the window", self.name()))
    }

    /// Whether in the window `resized` it is there, but rightly too thin for its form to be seen.
    pub fn is_faint_in(&self, resized: &Self) -> bool {
        let [least, _] = growth(self.scene, resized.scene);
        let thickness = |emblem: &Self| {
            let of = |shape: &&Shape| {
                emblem.scene.pixel_area(&[shape])
                    / emblem
                        .scene
                        .pixels(shape.bounds)
                        .into_iter()
                        .fold(1.0, f64::max)
            };
            emblem.shapes.iter().map(of).fold(0.0, f64::max)
        };
        thickness(self) * least < 4.0
            && thickness(resized) < 4.0
            && self
                .bounds()
                .scaled([1.5; 2])
                .cells()
                .any(|point| resized.scene.colour_at(point) == self.colour)
    }

    /// A shape's height over its width, as a multiple of what is usual among these.
    fn slimness(&self, shape: &Shape) -> f64 {
        let of = |shape: &Shape| (shape.bounds.extent()[1] / shape.bounds.extent()[0]).ln();
        (of(shape)
            - self.shapes.iter().map(|other| of(other)).sum::<f64>() / self.shapes.len() as f64)
            .exp()
    }

    /// Each shape, where it is among the others, and its share of their area.
    fn arrangement(&self) -> Vec<(&'a Shape, [f64; 2], f64)> {
        let centres = Bounds::around(
            self.shapes
                .iter()
                .map(|shape| shape.bounds.scaled([0.0; 2])),
        );
        let total: f64 = self.shapes.iter().map(|shape| shape.area).sum();
        let offset = |shape: &Shape, axis: usize| {
            let spread = centres.extent()[axis].max(0.25 * self.bounds().extent()[axis]);
            (shape.bounds.centre()[axis] - centres.centre()[axis]) / spread
        };
        self.shapes
            .iter()
            .map(|shape| {
                (
                    *shape,
                    [offset(shape, 0), offset(shape, 1)],
                    shape.area / total,
                )
            })
            .collect()
    }

    /// Whether `drawn` is these shapes, grown until they touch or overlap.
    fn runs_together_as(&self, drawn: &Self, allowed: f64) -> bool {
        let found = Form::new(drawn.bounds(), |point| {
            drawn.shapes.iter().any(|shape| shape.covers(point))
        });
        let factors = [0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.4];
        factors
            .iter()
            .flat_map(|x| factors.map(|y| [*x, y]))
            .any(|factors| {
                let bounds =
                    Bounds::around(self.shapes.iter().map(|shape| shape.bounds.scaled(factors)));
                let covers =
                    |shape: &&Shape, point: [f64; 2]| {
                        let centre = shape.bounds.centre();
                        shape.covers([0, 1].map(|axis| {
                            centre[axis] + (point[axis] - centre[axis]) / factors[axis]
                        }))
                    };
                Form::new(bounds, |point| {
                    self.shapes.iter().any(|shape| covers(shape, point))
                })
                .overlap(&found)
                    > 1.0 - allowed
            })
    }
}

/// The lesser and the greater of the factors by which a window's sides have changed.
pub fn growth(from: &Scene, to: &Scene) -> [f64; 2] {
    let (x, y) = (
        to.size.width as f64 / from.size.width as f64,
        to.size.height as f64 / from.size.height as f64,
    );
    [x.min(y), x.max(y)]
}

/// How many times the greater is the lesser.
fn apart(a: f64, b: f64) -> f64 {
    (a / b).max(b / a)
}

fn form_fault(wanted: &Form, found: &Form, tolerance: f64) -> Option<String> {
    let (wanted_hull, found_hull) = (wanted.hull(), found.hull());
    let ((depth, way), (found_depth, found_way)) =
        (wanted.hollow(&wanted_hull), found.hollow(&found_hull));
    let length = |[x, y]: [f64; 2]| x.hypot(y);
    let other_shape =
        |overlap: f64, least: f64| (overlap < least).then(|| "has the wrong shape".to_owned());
    if depth < 0.15 {
        return other_shape(wanted.overlap(found), 1.0 - 1.7 * tolerance);
    } else if length(way) < 0.12 {
        return other_shape(wanted.overlap(found), 1.0 - 2.7 * tolerance);
    }
    // A shape that is open on one side, such as a crescent, is the same shape however thick it is.
    let cosine =
        (way[0] * found_way[0] + way[1] * found_way[1]) / (length(way) * length(found_way));
    if found_depth < 0.1 {
        Some(format!("is solid, and should be open {}", towards(way)))
    } else if cosine < (4.5 * tolerance).cos() {
        Some(format!(
            "opens {}, and should open {}",
            towards(found_way),
            towards(way)
        ))
    } else {
        other_shape(
            wanted_hull.overlap_behind(&found_hull, way),
            1.0 - 2.0 * tolerance,
        )
    }
}

fn towards([x, y]: [f64; 2]) -> &'static str {
    let eighth = (y.atan2(x) / std::f64::consts::FRAC_PI_4)
        .round()
        .rem_euclid(8.0) as usize;
    [
        "to the right",
        "to the lower right",
        "downwards",
        "to the lower left",
        "to the left",
        "to the upper left",
        "upwards",
        "to the upper right",
    ][eighth % 8]
}
