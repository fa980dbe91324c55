//! A picture as shapes of named colours. Antialiasing, outlines and gaps of a pixel or two belong to
//! no shape.

use std::sync::OnceLock;

use super::colour::Colour;
use super::geometry::{Bounds, Form};
use super::{Picture, Size};

/// Whole-number division can leave this many pixels unpainted at an edge, so they are not looked at.
const MARGIN: usize = 4;
/// In pixels. Anything smaller is a speck where edges meet.
const LEAST_AREA: usize = 12;
/// Of a picture with more, only the largest are kept.
const MOST_SHAPES: usize = 200;

pub struct Scene {
    /// Of the whole picture.
    pub size: Size,
    /// Within the margin.
    inner: [usize; 2],
    /// The runs of each row within the margin: where each ends, and its colour.
    rows: Vec<Vec<(usize, Colour)>>,
    /// Largest first.
    pub(super) shapes: Vec<Shape>,
    /// The same, parted wherever they only touch.
    parted: OnceLock<Vec<Shape>>,
}

/// A connected area of one colour, together with whatever it surrounds.
#[derive(Clone)]
pub(super) struct Shape {
    pub colour: Colour,
    pub bounds: Bounds,
    /// Of its own pixels, as a share of the picture.
    pub area: f64,
    /// A point on it.
    pub seed: [f64; 2],
    /// Its range along x in each row of the picture, and along y in each column.
    spans: [Vec<[usize; 2]>; 2],
}

/// A square of pixels of one colour starts at each column from `start` to `end`, in row `y`.
#[derive(Clone, Copy)]
struct Strip {
    y: usize,
    start: usize,
    end: usize,
    colour: Colour,
}

impl Scene {
    pub fn of(picture: &Picture) -> Self {
        let Size { width, height } = picture.size;
        let margin = [width, height].map(|side| {
            if side > 8 * MARGIN {
                MARGIN.max(side / 100)
            } else {
                0
            }
        });
        let inner = [width - 2 * margin[0], height - 2 * margin[1]];
        let mut rows: Vec<Vec<(usize, Colour)>> = vec![Vec::new(); inner[1]];
        let mut at = 0;
        for (length, rgb) in picture.runs() {
            let (colour, end) = (Colour::of(rgb), at + length);
            while at < end {
                let (x, y) = (at % width, at / width);
                let taken = (end - at).min(width - x);
                let [from, to] = [x, x + taken].map(|x| x.saturating_sub(margin[0]).min(inner[0]));
                if let Some(row) = y
                    .checked_sub(margin[1])
                    .and_then(|y| rows.get_mut(y))
                    .filter(|_| from < to)
                {
                    row.pop_if(|last| last.1 == colour);
                    row.push((to, colour));
                }
                at += taken;
            }
        }
        let mut scene = Self {
            size: picture.size,
            inner,
            rows,
            shapes: Vec::new(),
            parted: OnceLock::new(),
        };
        scene.shapes = scene.find_shapes(if width.min(height) < 200 { 2 } else { 3 });
        scene
    }

    pub fn is_blank(&self) -> bool {
        self.shapes.len() <= 1
            && self
                .shapes
                .iter()
                .all(|shape| matches!(shape.colour, Colour::Unpainted | Colour::White))
    }

    pub(super) fn colour_at(&self, point: [f64; 2]) -> Colour {
        let [x, y] = [0, 1].map(|axis| pixel(point[axis], self.inner[axis]));
        let row = &self.rows[y];
        row[row.partition_point(|(end, _)| *end <= x)].1
    }

    /// The width and height of `bounds` in pixels.
    pub(super) fn pixels(&self, bounds: Bounds) -> [f64; 2] {
        [0, 1].map(|axis| bounds.extent()[axis] * self.inner[axis] as f64)
    }

    /// The area of `shapes` in pixels.
    pub(super) fn pixel_area(&self, shapes: &[&Shape]) -> f64 {
        shapes.iter().map(|shape| shape.area).sum::<f64>() * (self.inner[0] * self.inner[1]) as f64
    }

    /// The pieces that `shapes` fall into when their narrowest places are cut.
    pub(super) fn pieces_of(&self, shapes: &[&Shape]) -> Vec<&Shape> {
        let parted = self.parted.get_or_init(|| {
            self.find_shapes((self.size.width.min(self.size.height) / 60).clamp(4, 9))
        });
        parted
            .iter()
            .filter(|piece| {
                shapes
                    .iter()
                    .any(|shape| shape.colour == piece.colour && shape.covers(piece.seed))
            })
            .collect()
    }

    /// The smallest shape that surrounds `inner`.
    pub(super) fn around(&self, inner: &Shape) -> Option<&Shape> {
        let surrounds = |outer: &&Shape| {
            outer.bounds != inner.bounds
                && Bounds::around([outer.bounds, inner.bounds]) == outer.bounds
                && outer.covers(inner.seed)
        };
        self.shapes
            .iter()
            .filter(surrounds)
            .min_by(|a, b| a.bounds.extent()[0].total_cmp(&b.bounds.extent()[0]))
    }

    /// The areas that a square of `side` pixels can slide around in without changing colour.
    fn areas(&self, side: usize) -> Vec<Vec<Strip>> {
        let mut strips: Vec<Strip> = Vec::new();
        let mut groups: Vec<usize> = Vec::new();
        let mut above = 0..0;
        for (y, rows) in self.rows.windows(side).enumerate() {
            let first = strips.len();
            let shared = rows
                .iter()
                .map(|row| strips_of(row, y))
                .reduce(|a, b| common(&a, &b))
                .unwrap_or_default();
            for strip in shared
                .into_iter()
                .filter(|strip| strip.end - strip.start >= side)
            {
                let strip = Strip {
                    end: strip.end + 1 - side,
                    ..strip
                };
                let index = strips.len();
                groups.push(index);
                let near = above.start
                    + strips[above.clone()].partition_point(|other| other.end < strip.start);
                for other in (near..above.end).take_while(|other| strips[*other].start <= strip.end)
                {
                    if strips[other].colour == strip.colour {
                        let (a, b) = (root(&mut groups, other), root(&mut groups, index));
                        groups[a.max(b)] = a.min(b);
                    }
                }
                strips.push(strip);
            }
            above = first..strips.len();
        }
        let mut members: std::collections::BTreeMap<usize, Vec<Strip>> = Default::default();
        for (index, strip) in strips.iter().enumerate() {
            members
                .entry(root(&mut groups, index))
                .or_default()
                .push(*strip);
        }
        members.into_values().collect()
    }

    fn find_shapes(&self, side: usize) -> Vec<Shape> {
        let area = |strips: &[Strip]| {
            let last = strips
                .last()
                .map_or(0, |strip| strip.end - strip.start + side - 1);
            strips
                .iter()
                .map(|strip| strip.end - strip.start + side - 1)
                .sum::<usize>()
                + last * (side - 1)
        };
        let mut found: Vec<(usize, Vec<Strip>)> = self
            .areas(side)
            .into_iter()
            .map(|strips| (area(&strips), strips))
            .collect();
        found.sort_by_key(|(area, _)| std::cmp::Reverse(*area));
        found.truncate(MOST_SHAPES);
        // A long, thin point breaks into beads, which hang on the shape by a line of its colour.
        let connected = std::cell::LazyCell::new(|| self.areas(1));
        let is_bead = |area: usize, strips: &[Strip], shape: &Shape| {
            let holds = |whole: &[Strip], part: Strip| {
                whole.iter().any(|strip| {
                    strip.y == part.y && (strip.start..strip.end).contains(&part.start)
                })
            };
            let [width, height] = self.pixels(shape.bounds);
            (area as f64) < width.max(height) * (side + 3) as f64
                && connected
                    .iter()
                    .find(|whole| holds(whole, strips[0]))
                    .is_some_and(|whole| {
                        found
                            .iter()
                            .any(|(larger, other)| *larger > 5 * area && holds(whole, other[0]))
                    })
        };
        let shape = |(area, strips): &(usize, Vec<Strip>)| {
            Some(self.shape(strips, side, *area))
                .filter(|shape| !self.is_gap(shape) && !is_bead(*area, strips, shape))
        };
        found
            .iter()
            .filter(|(area, _)| *area >= LEAST_AREA)
            .filter_map(shape)
            .collect()
    }

    fn shape(&self, strips: &[Strip], side: usize, area: usize) -> Shape {
        let [width, height] = self.inner;
        let mut spans = [vec![[usize::MAX, 0]; height], vec![[usize::MAX, 0]; width]];
        for strip in strips {
            let ranges = [
                [strip.start, strip.end + side - 1],
                [strip.y, strip.y + side],
            ];
            for axis in 0..2 {
                let [from, to] = ranges[1 - axis];
                spans[axis][from..to]
                    .iter_mut()
                    .for_each(|span| *span = joined(*span, ranges[axis]));
            }
        }
        let range = |axis: usize| {
            spans[axis]
                .iter()
                .copied()
                .fold([usize::MAX, 0], joined)
                .map(|end| end as f64 / self.inner[axis] as f64)
        };
        let middle = strips[strips.len() / 2];
        Shape {
            colour: middle.colour,
            bounds: Bounds([range(0), range(1)]),
            area: area as f64 / (width * height) as f64,
            seed: [
                (middle.start.midpoint(middle.end) as f64 + 0.5) / width as f64,
                (middle.y as f64 + 0.5) / height as f64,
            ],
            spans,
        }
    }

    /// A long, straight line no wider than rounding leaves between two bands.
    fn is_gap(&self, shape: &Shape) -> bool {
        let [width, height] = self.pixels(shape.bounds);
        width.min(height) < 3.5 && width.max(height) > 20.0
    }
}

impl Shape {
    pub fn covers(&self, point: [f64; 2]) -> bool {
        let at = [
            pixel(point[0], self.spans[1].len()),
            pixel(point[1], self.spans[0].len()),
        ];
        self.bounds.holds(point)
            && (0..2).all(|axis| {
                let [from, to] = self.spans[axis][at[1 - axis]];
                (from..to).contains(&at[axis])
            })
    }

    pub fn form(&self) -> Form {
        Form::new(self.bounds, |point| self.covers(point))
    }

    pub fn touches_edge(&self) -> bool {
        self.bounds
            .0
            .iter()
            .any(|[start, end]| *start <= 0.0 || *end >= 1.0)
    }

    /// Takes in another piece of the same shape, which something in front has cut off.
    pub fn join(&mut self, piece: &Self) {
        self.bounds = Bounds::around([self.bounds, piece.bounds]);
        self.area += piece.area;
        for (span, other) in self
            .spans
            .iter_mut()
            .flatten()
            .zip(piece.spans.iter().flatten())
        {
            *span = joined(*span, *other);
        }
    }
}

fn joined(a: [usize; 2], b: [usize; 2]) -> [usize; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn pixel(share: f64, side: usize) -> usize {
    ((share * side as f64) as usize).min(side - 1)
}

fn strips_of(row: &[(usize, Colour)], y: usize) -> Vec<Strip> {
    let mut start = 0;
    row.iter()
        .map(|(end, colour)| Strip {
            y,
            start: std::mem::replace(&mut start, *end),
            end: *end,
            colour: *colour,
        })
        .collect()
}

/// Where two rows have the same colour.
fn common(mut a: &[Strip], mut b: &[Strip]) -> Vec<Strip> {
    let mut shared = Vec::new();
    while let (Some(first), Some(second)) = (a.first(), b.first()) {
        let (start, end) = (first.start.max(second.start), first.end.min(second.end));
        if first.colour == second.colour && start < end {
            shared.push(Strip {
                start,
                end,
                ..*first
            });
        }
        if first.end <= second.end {
            a = &a[1..]
        } else {
            b = &b[1..]
        }
    }
    shared
}

fn root(groups: &mut [usize], mut index: usize) -> usize {
    while groups[index] != index {
        groups[index] = groups[groups[index]];
        index = groups[index];
    }
    index
}
