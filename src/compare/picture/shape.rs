//! One shape in a picture.

use super::colour::Colour;
use super::form::Form;
use super::geometry::{Bounds, Point, pixel_index};
use super::regions::Region;

/// A connected area of one colour, together with whatever it surrounds.
#[derive(Clone)]
pub struct Shape {
    pub colour: Colour,
    pub bounds: Bounds,
    /// The area of the shape's own pixels, as a share of the picture.
    pub area: f64,
    /// A point that lies on the shape's own pixels.
    pub inner_point: Point,
    /// The pixels from the shape's first to its last, in each row of the picture.
    row_spans: Vec<PixelSpan>,
    /// The pixels from the shape's first to its last, in each column of the picture.
    column_spans: Vec<PixelSpan>,
}

impl Shape {
    /// Makes the shape of a region in a picture of `width` by `height` pixels.
    pub fn new(region: &Region, [width, height]: [usize; 2]) -> Self {
        let mut row_spans = vec![PixelSpan::EMPTY; height];
        let mut column_spans = vec![PixelSpan::EMPTY; width];
        for strip in &region.strips {
            let columns = PixelSpan {
                start: strip.start,
                end: strip.end + region.square - 1,
            };
            let rows = PixelSpan {
                start: strip.y,
                end: strip.y + region.square,
            };
            for span in &mut row_spans[rows.start..rows.end] {
                span.include(columns);
            }
            for span in &mut column_spans[columns.start..columns.end] {
                span.include(rows);
            }
        }
        let middle = region.strips[region.strips.len() / 2];
        Self {
            colour: middle.colour,
            bounds: Bounds([
                overall_range(&row_spans, width),
                overall_range(&column_spans, height),
            ]),
            area: region.area as f64 / (width * height) as f64,
            inner_point: [
                (middle.start.midpoint(middle.end) as f64 + 0.5) / width as f64,
                (middle.y as f64 + 0.5) / height as f64,
            ],
            row_spans,
            column_spans,
        }
    }

    /// Returns whether `point` is on the shape or on something that it surrounds.
    pub fn covers(&self, point: Point) -> bool {
        let x = pixel_index(point[0], self.column_spans.len());
        let y = pixel_index(point[1], self.row_spans.len());
        self.bounds.contains(point)
            && self.row_spans[y].contains(x)
            && self.column_spans[x].contains(y)
    }

    /// Returns whether `piece` has this shape's colour and lies within it.
    pub fn has_piece(&self, piece: &Self) -> bool {
        self.colour == piece.colour && self.covers(piece.inner_point)
    }

    pub fn form(&self) -> Form {
        Form::new(self.bounds, |point| self.covers(point))
    }

    pub fn touches_edge(&self) -> bool {
        let Bounds(ranges) = self.bounds;
        ranges
            .iter()
            .any(|[start, end]| *start <= 0.0 || *end >= 1.0)
    }

    /// Adds another piece of the same shape, which something in front has cut off.
    pub fn join(&mut self, piece: &Self) {
        self.bounds = self.bounds.union(piece.bounds);
        self.area += piece.area;
        for (span, other) in self.row_spans.iter_mut().zip(&piece.row_spans) {
            span.include(*other);
        }
        for (span, other) in self.column_spans.iter_mut().zip(&piece.column_spans) {
            span.include(*other);
        }
    }
}

/// The pixels `start..end` of a row or a column.
#[derive(Clone, Copy)]
struct PixelSpan {
    start: usize,
    end: usize,
}

impl PixelSpan {
    /// This span contains nothing, and becomes whichever span it first includes.
    const EMPTY: Self = Self {
        start: usize::MAX,
        end: 0,
    };

    fn include(&mut self, other: Self) {
        self.start = self.start.min(other.start);
        self.end = self.end.max(other.end);
    }

    fn contains(self, pixel: usize) -> bool {
        (self.start..self.end).contains(&pixel)
    }
}

/// Returns the start and end of all `spans` together, as shares of a side of `length` pixels.
fn overall_range(spans: &[PixelSpan], length: usize) -> [f64; 2] {
    let mut overall = PixelSpan::EMPTY;
    for span in spans {
        overall.include(*span);
    }
    [overall.start, overall.end].map(|pixel| pixel as f64 / length as f64)
}
