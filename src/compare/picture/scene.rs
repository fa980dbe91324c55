//! A picture as shapes of named colours. Antialiasing, outlines and gaps of a pixel or two belong
//! to no shape.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::OnceLock;

use super::colour::Colour;
use super::geometry::{Bounds, Point, pixel_index};
use super::regions::{self, ColourRun, Region};
use super::shape::Shape;
use crate::model::picture::{Picture, Size};

/// Whole-number division can leave this many pixels unpainted at an edge, so they are ignored.
const MIN_MARGIN: usize = 4;
/// A region of fewer pixels than this is a speck where edges meet.
const MIN_SHAPE_AREA: usize = 12;
/// If a picture has more shapes than this, only the largest are kept.
const MAX_SHAPES: usize = 200;
/// In a picture with a side of fewer pixels than this, thinner regions count as shapes.
const SMALL_PICTURE_SIDE: usize = 200;
/// A region that is thinner and longer than these numbers of pixels is a gap between two bands.
const MAX_GAP_THICKNESS: f64 = 3.5;
const MIN_GAP_LENGTH: f64 = 20.0;
/// A fragment of a thin tip is at most this many pixels thicker than the square that found it.
const MAX_FRAGMENT_EXTRA_THICKNESS: usize = 3;
/// The shape that a fragment belongs to has more than this many times its area.
const MIN_SHAPE_TO_FRAGMENT_RATIO: usize = 5;

pub struct AnalysedPicture {
    /// The size of the whole picture.
    pub size: Size,
    /// The width and height within the margin. Positions and areas are shares of these.
    inner_size: [usize; 2],
    /// The rows of pixels within the margin.
    rows: Vec<Vec<ColourRun>>,
    /// The shapes, largest first.
    pub(super) shapes: Vec<Shape>,
    /// The shapes, separated wherever they only touch. Few comparisons need them.
    separated_shapes: OnceLock<Vec<Shape>>,
}

impl AnalysedPicture {
    pub fn of(picture: &Picture) -> Self {
        let Size { width, height } = picture.size;
        let inner_size = [width, height].map(|side| side - 2 * margin(side));
        Self::of_rows(
            picture.size,
            inner_size,
            rows_within_margin(picture, inner_size),
        )
    }

    /// Returns the part of the picture within `bounds`, as a picture of its own.
    pub(super) fn cropped_to(&self, bounds: Bounds) -> Self {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let length = self.inner_size[axis];
            let [start, end] = bounds.0[axis].map(|share| (share * length as f64).round() as usize);
            let blurred = margin(end - start);
            [start + blurred, end - blurred]
        });
        let crop_row = |row: &Vec<ColourRun>| {
            let first = row.partition_point(|run| run.end <= left);
            let last = row.partition_point(|run| run.end < right);
            let shifted = row[first..=last].iter().map(|run| ColourRun {
                end: run.end.min(right) - left,
                colour: run.colour,
            });
            shifted.collect()
        };
        let [width, height] = [right - left, bottom - top];
        let rows = self.rows[top..bottom].iter().map(crop_row).collect();
        Self::of_rows(Size { width, height }, [width, height], rows)
    }

    fn of_rows(size: Size, inner_size: [usize; 2], rows: Vec<Vec<ColourRun>>) -> Self {
        let mut scene = Self {
            size,
            inner_size,
            rows,
            shapes: Vec::new(),
            separated_shapes: OnceLock::new(),
        };
        let is_small = size.width.min(size.height) < SMALL_PICTURE_SIDE;
        let min_thickness = if is_small { 2 } else { 3 };
        scene.shapes = scene.find_shapes(min_thickness);
        scene
    }

    pub fn is_blank(&self) -> bool {
        match &self.shapes[..] {
            [] => true,
            [only] => only.colour.is_empty_window(),
            _ => false,
        }
    }

    pub(super) fn colour_at(&self, point: Point) -> Colour {
        let [x, y] = [0, 1].map(|axis| pixel_index(point[axis], self.inner_size[axis]));
        let row = &self.rows[y];
        row[row.partition_point(|run| run.end <= x)].colour
    }

    /// Returns the width and height of `bounds` in pixels.
    pub(super) fn pixel_extent(&self, bounds: Bounds) -> [f64; 2] {
        [0, 1].map(|axis| bounds.extent()[axis] * self.inner_size[axis] as f64)
    }

    /// Returns the area of `shapes` in pixels.
    pub(super) fn pixel_area(&self, shapes: &[&Shape]) -> f64 {
        let [width, height] = self.inner_size;
        shapes.iter().map(|shape| shape.area).sum::<f64>() * (width * height) as f64
    }

    /// Returns the factors by which the window's width and height differ in `resized`.
    pub(super) fn stretch_to(&self, resized: &Self) -> [f64; 2] {
        [
            resized.size.width as f64 / self.size.width as f64,
            resized.size.height as f64 / self.size.height as f64,
        ]
    }

    /// Returns the pieces that `shapes` fall into when their narrowest places are cut.
    pub(super) fn pieces_of(&self, shapes: &[&Shape]) -> Vec<&Shape> {
        let shorter_side = self.size.width.min(self.size.height);
        let min_thickness = (shorter_side / 60).clamp(4, 9);
        self.separated_shapes
            .get_or_init(|| self.find_shapes(min_thickness))
            .iter()
            .filter(|piece| shapes.iter().any(|shape| shape.has_piece(piece)))
            .collect()
    }

    /// Returns the narrowest shape that surrounds `inner`.
    pub(super) fn background_of(&self, inner: &Shape) -> Option<&Shape> {
        let surrounds = |outer: &&Shape| {
            outer.bounds != inner.bounds
                && outer.bounds.union(inner.bounds) == outer.bounds
                && outer.covers(inner.inner_point)
        };
        self.shapes
            .iter()
            .filter(surrounds)
            .min_by(|a, b| a.bounds.extent()[0].total_cmp(&b.bounds.extent()[0]))
    }

    /// Finds the shapes, leaving out whatever is thinner than `min_thickness` pixels.
    fn find_shapes(&self, min_thickness: usize) -> Vec<Shape> {
        let mut regions = regions::find(&self.rows, min_thickness);
        regions.sort_by_key(|region| Reverse(region.area));
        regions.truncate(MAX_SHAPES);
        let pixel_regions = LazyCell::new(|| regions::find(&self.rows, 1));
        let mut shapes = Vec::new();
        for region in regions
            .iter()
            .filter(|region| region.area >= MIN_SHAPE_AREA)
        {
            let shape = Shape::new(region, self.inner_size);
            let [width, height] = self.pixel_extent(shape.bounds);
            let length = width.max(height);
            // Rounding leaves long, straight gaps between bands.
            if width.min(height) < MAX_GAP_THICKNESS && length > MIN_GAP_LENGTH {
                continue;
            }
            // A long, thin tip breaks into fragments, which a line of its colour still connects.
            let max_thickness = min_thickness + MAX_FRAGMENT_EXTRA_THICKNESS;
            let is_thin = (region.area as f64) < length * max_thickness as f64;
            if is_thin && touches_much_larger_region(region, &regions, &pixel_regions) {
                continue;
            }
            shapes.push(shape);
        }
        shapes
    }
}

/// Returns whether `region` and a much larger one of `regions` lie in one of `pixel_regions`, in
/// which even a line of single pixels connects.
fn touches_much_larger_region(
    region: &Region,
    regions: &[Region],
    pixel_regions: &[Region],
) -> bool {
    let Some(whole) = pixel_regions
        .iter()
        .find(|whole| whole.contains_start_of(region))
    else {
        return false;
    };
    regions.iter().any(|other| {
        other.area > MIN_SHAPE_TO_FRAGMENT_RATIO * region.area && whole.contains_start_of(other)
    })
}

/// Returns how many pixels are ignored at each end of a side of `length` pixels.
fn margin(length: usize) -> usize {
    if length > 8 * MIN_MARGIN {
        MIN_MARGIN.max(length / 100)
    } else {
        0
    }
}

/// Cuts the picture's runs into rows, drops the margin, and joins neighbours of one named colour.
fn rows_within_margin(
    picture: &Picture,
    [inner_width, inner_height]: [usize; 2],
) -> Vec<Vec<ColourRun>> {
    let width = picture.size.width;
    let left = margin(width);
    let top = margin(picture.size.height);
    let inner_column = |x: usize| x.saturating_sub(left).min(inner_width);
    let mut rows: Vec<Vec<ColourRun>> = vec![Vec::new(); inner_height];
    let mut pixel = 0;
    for (length, rgb) in picture.runs() {
        let colour = Colour::of(rgb);
        let run_end = pixel + length;
        while pixel < run_end {
            let (x, y) = (pixel % width, pixel / width);
            let length_in_row = (run_end - pixel).min(width - x);
            let end = inner_column(x + length_in_row);
            if (top..top + inner_height).contains(&y) && inner_column(x) < end {
                let row = &mut rows[y - top];
                row.pop_if(|last| last.colour == colour);
                row.push(ColourRun { end, colour });
            }
            pixel += length_in_row;
        }
    }
    rows
}
