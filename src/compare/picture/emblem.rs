//! Compares emblems, which are the innermost shapes that touch no edge.
//!
//! Emblems are drawn by eye, and may stretch with the window or keep their shape. So they are held
//! to their form and arrangement, and only loosely to a size.

use super::allowance;
use super::colour::Colour;
use super::form::Form;
use super::geometry::{Bounds, Point, nearest};
use super::scene::AnalysedPicture;
use super::shape::Shape;
use crate::support::text;

/// In a resized window, an emblem grows by at least this much of the lesser stretch of the sides,
/// and by at most this much of the greater.
const MIN_GROWTH: f64 = 0.65;
const MAX_GROWTH: f64 = 1.3;
/// Growth may be off by this many pixels more, since small shapes lose their tips to the pixels.
const GROWTH_SLACK_PIXELS: f64 = 3.0;
/// The form of a shape that is thinner than this many pixels cannot be seen.
const MIN_VISIBLE_THICKNESS: f64 = 4.0;
/// The colour of such a shape is sought in a box this many times the size of its earlier box.
const THIN_SHAPE_SEARCH_SCALE: f64 = 1.5;
/// The spread of the shapes' centres is taken as at least this share of the emblem's extent, so
/// that small offsets in a straight row are not magnified.
const MIN_SPREAD: f64 = 0.25;
/// The expected shapes are scaled by each of these, along each axis, to see how they would merge.
const MERGING_SCALES: [f64; 9] = [0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.4];

/// The shapes of one colour on one background, such as a row of stars.
pub struct Emblem<'a> {
    pub scene: &'a AnalysedPicture,
    pub colour: Colour,
    pub shapes: Vec<&'a Shape>,
}

/// How one shape sits in its emblem.
struct Placement<'a> {
    shape: &'a Shape,
    /// The shape's offset from the middle of all the centres, as a share of their spread.
    offset: [f64; 2],
    /// The shape's share of the emblem's area.
    area_share: f64,
}

/// Width over height, measured in two ways.
struct AspectRatio {
    in_shares: f64,
    in_pixels: f64,
}

impl<'a> Emblem<'a> {
    pub fn all_in(scene: &'a AnalysedPicture) -> Vec<Self> {
        let backgrounds: Vec<Option<&Shape>> = scene
            .shapes
            .iter()
            .map(|shape| scene.background_of(shape))
            .collect();
        let mut emblems: Vec<(Option<Bounds>, Self)> = Vec::new();
        for (shape, background) in scene.shapes.iter().zip(&backgrounds) {
            let is_background = backgrounds
                .iter()
                .flatten()
                .any(|other| std::ptr::eq(*other, shape));
            if shape.touches_edge() || is_background {
                continue;
            }
            let background = background.map(|background| background.bounds);
            let colour = shape.colour;
            let existing = emblems
                .iter_mut()
                .find(|(other, emblem)| *other == background && emblem.colour == colour);
            if let Some((_, emblem)) = existing {
                emblem.shapes.push(shape);
            } else {
                let shapes = vec![shape];
                emblems.push((
                    background,
                    Self {
                        scene,
                        colour,
                        shapes,
                    },
                ));
            }
        }
        emblems.into_iter().map(|(_, emblem)| emblem).collect()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.shapes.iter().map(|shape| shape.bounds))
    }

    pub fn covers(&self, point: Point) -> bool {
        self.shapes.iter().any(|shape| shape.covers(point))
    }

    /// Says how `drawn`, in a window that has just opened, differs from this emblem.
    pub fn difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        self.count_difference(drawn, allowance::MERGED_SHAPES * tolerance)
            .or_else(|| self.position_difference(drawn, tolerance))
            .or_else(|| self.shape_difference(drawn, tolerance))
            .or_else(|| self.size_difference(drawn, tolerance))
            .or_else(|| self.aspect_ratio_difference(drawn, tolerance))
    }

    /// Says how `drawn`, in a resized window, differs from this emblem. Its size is held not to
    /// this emblem's but to its own when the window `opened`.
    pub fn difference_after_resizing(
        &self,
        drawn: &Self,
        opened: &Self,
        tolerance: f64,
    ) -> Option<String> {
        if opened.has_become_too_thin_to_compare(drawn) {
            return None;
        }
        if !drawn.shapes.is_empty() && !opened.has_grown_with_window(drawn) {
            return Some(format!(
                "{} should grow and shrink with the window",
                drawn.name()
            ));
        }
        self.count_difference(drawn, allowance::MERGED_SHAPES_AFTER_RESIZING * tolerance)
            .or_else(|| self.position_difference(drawn, tolerance))
            .or_else(|| self.shape_difference(drawn, tolerance))
    }

    /// Names the emblem, as in "the white shape near the centre".
    fn name(&self) -> String {
        let noun = if self.shapes.len() > 1 {
            "shapes"
        } else {
            "shape"
        };
        format!("the {} {noun} {}", self.colour, self.bounds().location())
    }

    /// Compares the numbers of shapes. There may be fewer if they are the right ones, merged.
    fn count_difference(&self, drawn: &Self, max_merged_mismatch: f64) -> Option<String> {
        let expected_count = self.shapes.len();
        let drawn_count = drawn.shapes.len();
        let colour = self.colour;
        let location = self.bounds().location();
        if drawn_count == 0 {
            return Some(format!("there is no {colour} shape {location}"));
        }
        if drawn_count == expected_count
            || (drawn_count < expected_count && self.can_merge_into(drawn, max_merged_mismatch))
        {
            return None;
        }
        let verb = if drawn_count == 1 { "is" } else { "are" };
        let shapes = text::count(drawn_count, &format!("{colour} shape"));
        Some(format!(
            "there {verb} {shapes} {location}, and there should be {expected_count}"
        ))
    }

    /// Returns whether `drawn` is these shapes, grown until they touch or overlap.
    fn can_merge_into(&self, drawn: &Self, max_mismatch: f64) -> bool {
        let drawn_form = Form::new(drawn.bounds(), |point| drawn.covers(point));
        MERGING_SCALES
            .into_iter()
            .flat_map(|x| MERGING_SCALES.map(|y| [x, y]))
            .any(|factors| {
                self.form_with_shapes_scaled(factors).overlap(&drawn_form) > 1.0 - max_mismatch
            })
    }

    /// Returns the form that the emblem would have with each shape scaled about its own centre.
    fn form_with_shapes_scaled(&self, factors: [f64; 2]) -> Form {
        let bounds = Bounds::around(self.shapes.iter().map(|shape| shape.bounds.scaled(factors)));
        Form::new(bounds, |point| {
            self.shapes.iter().any(|shape| {
                let centre = shape.bounds.centre();
                let unscaled =
                    |axis: usize| centre[axis] + (point[axis] - centre[axis]) / factors[axis];
                shape.covers([unscaled(0), unscaled(1)])
            })
        })
    }

    fn position_difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        for (axis, [back, forward]) in [["left", "right"], ["up", "down"]].into_iter().enumerate() {
            let shift = drawn.bounds().centre()[axis] - self.bounds().centre()[axis];
            if shift.abs() > allowance::EMBLEM_POSITION * tolerance {
                let direction = if shift < 0.0 { forward } else { back };
                return Some(format!("{} should be further {direction}", drawn.name()));
            }
        }
        None
    }

    /// Compares each shape with the drawn one that is nearest to its place in the emblem.
    fn shape_difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        // Shapes that have merged cannot be compared one by one.
        if drawn.shapes.len() < self.shapes.len() {
            return None;
        }
        let mut unpaired = drawn.placements();
        for expected in self.placements() {
            let index = nearest(0..unpaired.len(), |index| {
                expected.distance(&unpaired[*index])
            })?;
            let partner = unpaired.swap_remove(index);
            let area_ratio = greater_over_lesser(expected.area_share, partner.area_share);
            if expected.distance(&partner) > allowance::SHAPE_OFFSET * tolerance
                || area_ratio > 1.0 + allowance::SHAPE_AREA_SHARE * tolerance
            {
                return Some(format!(
                    "{} are not arranged as they should be",
                    drawn.name()
                ));
            }
            let name = format!(
                "the {} shape {}",
                self.colour,
                partner.shape.bounds.location()
            );
            let slimness_ratio =
                greater_over_lesser(self.slimness(expected.shape), drawn.slimness(partner.shape));
            if slimness_ratio > 1.0 + allowance::SHAPE_SLIMNESS * tolerance {
                return Some(format!("{name} is out of proportion with the others"));
            }
            let drawn_form = partner.shape.form();
            if let Some(difference) = expected.shape.form().difference(&drawn_form, tolerance) {
                return Some(format!("{name} {difference}"));
            }
        }
        None
    }

    fn placements(&self) -> Vec<Placement<'a>> {
        let centres = Bounds::around(
            self.shapes
                .iter()
                .map(|shape| shape.bounds.scaled([0.0; 2])),
        );
        let total_area: f64 = self.shapes.iter().map(|shape| shape.area).sum();
        let offset = |shape: &Shape, axis: usize| {
            let spread = centres.extent()[axis].max(MIN_SPREAD * self.bounds().extent()[axis]);
            (shape.bounds.centre()[axis] - centres.centre()[axis]) / spread
        };
        self.shapes
            .iter()
            .map(|shape| Placement {
                shape,
                offset: [offset(shape, 0), offset(shape, 1)],
                area_share: shape.area / total_area,
            })
            .collect()
    }

    /// Returns a shape's height over its width, as a multiple of the emblem's geometric mean.
    fn slimness(&self, shape: &Shape) -> f64 {
        let log_ratio = |shape: &Shape| {
            let [width, height] = shape.bounds.extent();
            (height / width).ln()
        };
        let total: f64 = self.shapes.iter().map(|other| log_ratio(other)).sum();
        (log_ratio(shape) - total / self.shapes.len() as f64).exp()
    }

    fn size_difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        let [expected_size, drawn_size] = [self, drawn].map(|emblem| {
            let [width, height] = emblem.bounds().extent();
            (width * height).sqrt()
        });
        if greater_over_lesser(expected_size, drawn_size) > 1.0 + allowance::EMBLEM_SIZE * tolerance
        {
            let change = if drawn_size > expected_size {
                "smaller"
            } else {
                "larger"
            };
            return Some(format!("{} should be much {change}", drawn.name()));
        }
        None
    }

    fn aspect_ratio_difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        if self.aspect_ratio_mismatch(drawn) <= 1.0 + allowance::EMBLEM_ASPECT_RATIO * tolerance {
            return None;
        }
        let [expected, found] = self.aspect_ratios(drawn);
        let change = if found.in_pixels > expected.in_pixels {
            "taller and narrower"
        } else {
            "wider and lower"
        };
        Some(format!("{} should be {change}", drawn.name()))
    }

    /// Compares width over height. The two windows may have different proportions, so the ratio may
    /// agree in shares of the window (the emblem stretches) or in pixels (it keeps its shape).
    pub fn aspect_ratio_mismatch(&self, drawn: &Self) -> f64 {
        let [expected, found] = self.aspect_ratios(drawn);
        f64::min(
            greater_over_lesser(expected.in_shares, found.in_shares),
            greater_over_lesser(expected.in_pixels, found.in_pixels),
        )
    }

    /// Returns the aspect ratios of this emblem and of `drawn`.
    fn aspect_ratios(&self, drawn: &Self) -> [AspectRatio; 2] {
        let has_merged = drawn.shapes.len() != self.shapes.len();
        let ratio = |[width, height]: [f64; 2]| width / height;
        [self, drawn].map(|emblem| {
            let bounds = if has_merged {
                emblem.bounds()
            } else {
                emblem.shapes[0].bounds
            };
            AspectRatio {
                in_shares: ratio(bounds.extent()),
                in_pixels: ratio(emblem.scene.pixel_extent(bounds)),
            }
        })
    }

    /// Returns whether `resized` is this emblem, grown or shrunk about as much as the window.
    fn has_grown_with_window(&self, resized: &Self) -> bool {
        let [x_stretch, y_stretch] = self.scene.stretch_to(resized.scene);
        let [lengths_before, lengths_now] = [self, resized].map(|emblem| {
            let [width, height] = emblem.scene.pixel_extent(emblem.bounds());
            let area = emblem.scene.pixel_area(&emblem.shapes);
            [width, height, area.sqrt()]
        });
        lengths_before.iter().zip(lengths_now).all(|(before, now)| {
            let min = before * x_stretch.min(y_stretch) * MIN_GROWTH - GROWTH_SLACK_PIXELS;
            let max = before * x_stretch.max(y_stretch) * MAX_GROWTH + GROWTH_SLACK_PIXELS;
            (min..=max).contains(&now)
        })
    }

    /// Returns whether the emblem is still there in `resized`, but rightly too thin to compare.
    fn has_become_too_thin_to_compare(&self, resized: &Self) -> bool {
        let [x_stretch, y_stretch] = self.scene.stretch_to(resized.scene);
        let search_area = self.bounds().scaled([THIN_SHAPE_SEARCH_SCALE; 2]);
        self.thickness() * x_stretch.min(y_stretch) < MIN_VISIBLE_THICKNESS
            && resized.thickness() < MIN_VISIBLE_THICKNESS
            && search_area
                .sample_points()
                .any(|point| resized.scene.colour_at(point) == self.colour)
    }

    /// Returns the mean thickness of the thickest shape, in pixels.
    fn thickness(&self) -> f64 {
        let thicknesses = self.shapes.iter().map(|shape| {
            let [width, height] = self.scene.pixel_extent(shape.bounds);
            self.scene.pixel_area(&[shape]) / width.max(height).max(1.0)
        });
        thicknesses.fold(0.0, f64::max)
    }
}

impl Placement<'_> {
    /// Returns the difference in offset, along the axis where it is greater.
    fn distance(&self, other: &Self) -> f64 {
        let [x, y] = [0, 1].map(|axis| (other.offset[axis] - self.offset[axis]).abs());
        x.max(y)
    }
}

pub fn greater_over_lesser(a: f64, b: f64) -> f64 {
    (a / b).max(b / a)
}
