//! Points and boxes in a picture.
//!
//! A pair of numbers always has x first and y second, so that code can loop over the two axes.

/// A box is sampled on a grid with this many cells along each side.
pub const GRID: usize = 40;

/// A position, as shares of the picture's width and height, measured from its top left.
pub type Point = [f64; 2];

/// An upright box, as its start and end along x and then along y.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds(pub [[f64; 2]; 2]);

impl Bounds {
    pub const WHOLE_PICTURE: Self = Self([[0.0, 1.0]; 2]);

    /// Returns the smallest box around all of `boxes`, or an empty one if there are none.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes
            .into_iter()
            .reduce(Self::union)
            .unwrap_or(Self([[0.0; 2]; 2]))
    }

    pub fn union(self, other: Self) -> Self {
        Self([0, 1].map(|axis| {
            let [start, end] = self.0[axis];
            let [other_start, other_end] = other.0[axis];
            [start.min(other_start), end.max(other_end)]
        }))
    }

    pub fn centre(self) -> Point {
        self.0.map(|[start, end]| f64::midpoint(start, end))
    }

    /// Returns the width and the height.
    pub fn extent(self) -> [f64; 2] {
        self.0.map(|[start, end]| end - start)
    }

    pub fn centre_distance(self, other: Self) -> f64 {
        let [x, y] = self.centre();
        let [other_x, other_y] = other.centre();
        (x - other_x).hypot(y - other_y)
    }

    /// Returns the sum of the distances between the four edges and their counterparts.
    pub fn edge_distance(self, other: Self) -> f64 {
        let edges = self.0.as_flattened().iter().zip(other.0.as_flattened());
        edges.map(|(a, b)| (a - b).abs()).sum()
    }

    pub fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| {
            let [start, end] = self.0[axis];
            (start..=end).contains(&point[axis])
        })
    }

    /// Scales the box about its centre, by a factor along each axis.
    pub fn scaled(self, factors: [f64; 2]) -> Self {
        Self([0, 1].map(|axis| {
            let half = self.extent()[axis] * factors[axis] / 2.0;
            [self.centre()[axis] - half, self.centre()[axis] + half]
        }))
    }

    /// Lays the grid over the box, and returns the centre of each cell, row by row.
    pub fn sample_points(self) -> impl Iterator<Item = Point> {
        let along = move |axis: usize, cell: usize| {
            self.0[axis][0] + self.extent()[axis] * (cell as f64 + 0.5) / GRID as f64
        };
        (0..GRID * GRID).map(move |cell| [along(0, cell % GRID), along(1, cell / GRID)])
    }

    /// Says where the box is, as in "at the top left".
    pub fn location(self) -> String {
        let side = |position: f64, near: &'static str, far: &'static str| match position {
            ..0.4 => Some(near),
            0.6.. => Some(far),
            _ => None,
        };
        let [x, y] = self.centre();
        match (side(y, "top", "bottom"), side(x, "left", "right")) {
            (Some(row), Some(column)) => format!("at the {row} {column}"),
            (Some(side), None) | (None, Some(side)) => format!("towards the {side}"),
            (None, None) => "near the centre".to_owned(),
        }
    }
}

/// Returns the first of the items with the least `distance`.
pub fn nearest<T>(items: impl Iterator<Item = T>, distance: impl Fn(&T) -> f64) -> Option<T> {
    items.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Returns the index of the pixel at `share` of the way along a side of `length` pixels.
pub fn pixel_index(share: f64, length: usize) -> usize {
    ((share * length as f64) as usize).min(length - 1)
}
