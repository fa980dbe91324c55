//! Finds the connected regions of one colour in a picture's rows of pixels.
//!
//! A region is wherever a small square can slide without leaving its colour. Lines that are thinner
//! than the square therefore neither make regions nor connect them.

use std::collections::BTreeMap;

use super::colour::Colour;

/// A stretch of one colour in a row of pixels. It starts where the one before it ends.
#[derive(Clone, Copy)]
pub struct ColourRun {
    pub end: usize,
    pub colour: Colour,
}

pub struct Region {
    /// The strips are in reading order, and there is at least one.
    pub strips: Vec<Strip>,
    /// The side of the square, in pixels.
    pub square: usize,
    /// The approximate number of pixels that the square passes over.
    pub area: usize,
}

/// The columns `start..end` of row `y`. In a region, the square's top left corner can be at each.
#[derive(Clone, Copy)]
pub struct Strip {
    pub y: usize,
    pub start: usize,
    pub end: usize,
    pub colour: Colour,
}

/// Returns the regions for a square whose side is `square` pixels, from the top down.
pub fn find(rows: &[Vec<ColourRun>], square: usize) -> Vec<Region> {
    let mut strips: Vec<Strip> = Vec::new();
    let mut connected = DisjointSets::default();
    let mut row_above = 0..0;
    for (y, rows_under_square) in rows.windows(square).enumerate() {
        let row_start = strips.len();
        for strip in square_positions(rows_under_square, y) {
            let index = connected.add();
            let wholly_to_the_left =
                strips[row_above.clone()].partition_point(|above| above.end < strip.start);
            let touching = (row_above.start + wholly_to_the_left..row_above.end)
                .take_while(|above| strips[*above].start <= strip.end);
            for above in touching {
                if strips[above].colour == strip.colour {
                    connected.merge(above, index);
                }
            }
            strips.push(strip);
        }
        row_above = row_start..strips.len();
    }
    let mut by_set: BTreeMap<usize, Vec<Strip>> = BTreeMap::new();
    for (index, strip) in strips.into_iter().enumerate() {
        by_set.entry(connected.root(index)).or_default().push(strip);
    }
    by_set
        .into_values()
        .map(|strips| Region::new(strips, square))
        .collect()
}

impl Region {
    fn new(strips: Vec<Strip>, square: usize) -> Self {
        let width = |strip: &Strip| strip.end - strip.start + square - 1;
        let below_last_strip = strips.last().map_or(0, width) * (square - 1);
        let area = strips.iter().map(width).sum::<usize>() + below_last_strip;
        Self {
            strips,
            square,
            area,
        }
    }

    /// Returns whether the first pixel of `other` is in one of this region's strips.
    pub fn contains_start_of(&self, other: &Self) -> bool {
        let first = other.strips[0];
        self.strips
            .iter()
            .any(|strip| strip.y == first.y && (strip.start..strip.end).contains(&first.start))
    }
}

/// Returns where a square that is as tall as `rows` lies on one colour. The first row is row `y`.
fn square_positions(rows: &[Vec<ColourRun>], y: usize) -> Vec<Strip> {
    let square = rows.len();
    let mut strips = rows
        .iter()
        .map(|row| strips_of(row, y))
        .reduce(|a, b| intersection(&a, &b))
        .unwrap_or_default();
    strips.retain(|strip| strip.end - strip.start >= square);
    for strip in &mut strips {
        strip.end -= square - 1;
    }
    strips
}

fn strips_of(row: &[ColourRun], y: usize) -> Vec<Strip> {
    let mut strips = Vec::with_capacity(row.len());
    let mut start = 0;
    for &ColourRun { end, colour } in row {
        strips.push(Strip {
            y,
            start,
            end,
            colour,
        });
        start = end;
    }
    strips
}

/// Returns the columns in which two rows have the same colour.
fn intersection(mut upper: &[Strip], mut lower: &[Strip]) -> Vec<Strip> {
    let mut shared = Vec::new();
    while let (Some(a), Some(b)) = (upper.first(), lower.first()) {
        let start = a.start.max(b.start);
        let end = a.end.min(b.end);
        if a.colour == b.colour && start < end {
            shared.push(Strip { start, end, ..*a });
        }
        if a.end <= b.end {
            upper = &upper[1..];
        } else {
            lower = &lower[1..];
        }
    }
    shared
}

/// A union-find structure over indexes. The root of a set is its least index.
#[derive(Default)]
struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// Makes a set of the next index alone, and returns that index.
    fn add(&mut self) -> usize {
        let index = self.parents.len();
        self.parents.push(index);
        index
    }

    fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}
