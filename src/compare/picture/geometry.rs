//! The geometry of one shape. Positions are shares of the picture, from its top left.

/// Shapes are compared on a grid of this many cells a side, stretched over each one's own box.
const GRID: usize = 40;

/// An upright box, as its range along x and along y.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds(pub [[f64; 2]; 2]);

impl Bounds {
    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        let join = |a: Self, b: Self| {
            Self([0, 1].map(|axis| {
                [
                    a.0[axis][0].min(b.0[axis][0]),
                    a.0[axis][1].max(b.0[axis][1]),
                ]
            }))
        };
        all.into_iter().reduce(join).unwrap_or(Self([[0.0; 2]; 2]))
    }

    pub fn centre(self) -> [f64; 2] {
        self.0.map(|[start, end]| f64::midpoint(start, end))
    }

    /// Between the two centres.
    pub fn distance(self, other: Self) -> f64 {
        let ([x, y], [other_x, other_y]) = (self.centre(), other.centre());
        (x - other_x).hypot(y - other_y)
    }

    pub fn extent(self) -> [f64; 2] {
        self.0.map(|[start, end]| end - start)
    }

    pub fn holds(self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.0[axis][0]..=self.0[axis][1]).contains(&point[axis]))
    }

    /// Grown about its centre, by a factor along each axis.
    pub fn scaled(self, factors: [f64; 2]) -> Self {
        Self([0, 1].map(|axis| {
            let half = self.extent()[axis] * factors[axis] / 2.0;
            [self.centre()[axis] - half, self.centre()[axis] + half]
        }))
    }

    /// The centre of each cell of the grid.
    pub fn cells(self) -> impl Iterator<Item = [f64; 2]> {
        let along = move |axis: usize, cell: usize| {
            self.0[axis][0] + self.extent()[axis] * (cell as f64 + 0.5) / GRID as f64
        };
        (0..GRID * GRID).map(move |cell| [along(0, cell % GRID), along(1, cell / GRID)])
    }

    /// Where it is, as in "at the top left".
    pub fn place(self) -> String {
        let third = |at: f64, names: [&'static str; 2]| match at {
            ..0.4 => Some(names[0]),
            0.6.. => Some(names[1]),
            _ => None,
        };
        let [x, y] = self.centre();
        match (third(y, ["top", "bottom"]), third(x, ["left", "right"])) {
            (Some(row), Some(column)) => format!("at the {row} {column}"),
            (Some(side), None) | (None, Some(side)) => format!("towards the {side}"),
            (None, None) => "near the centre".to_owned(),
        }
    }
}

/// A shape stretched over the grid, so that only its form is left.
pub struct Form(Vec<bool>);

impl Form {
    pub fn new(bounds: Bounds, covers: impl Fn([f64; 2]) -> bool) -> Self {
        Self(bounds.cells().map(covers).collect())
    }

    /// What the two share, as a part of what either covers.
    pub fn overlap(&self, other: &Self) -> f64 {
        self.overlap_where(other, |_| true)
    }

    /// As [`Self::overlap`], in the half that lies away from `direction`.
    pub fn overlap_behind(&self, other: &Self, direction: [f64; 2]) -> f64 {
        let middle = (GRID - 1) as f64 / 2.0;
        self.overlap_where(other, |[x, y]| {
            (x - middle) * direction[0] + (y - middle) * direction[1] < 0.0
        })
    }

    fn overlap_where(&self, other: &Self, counts: impl Fn([f64; 2]) -> bool) -> f64 {
        let count = |test: fn(bool, bool) -> bool| {
            (0..GRID * GRID)
                .filter(|cell| test(self.0[*cell], other.0[*cell]) && counts(position(*cell)))
                .count() as f64
        };
        count(|a, b| a && b) / count(|a, b| a || b).max(1.0)
    }

    /// The smallest convex shape around it.
    pub fn hull(&self) -> Self {
        let points: Vec<[f64; 2]> = (0..GRID * GRID)
            .filter(|cell| self.0[*cell])
            .map(position)
            .collect();
        // A convex shape is all that lies within its own reach in every direction.
        let reach = |step: u32| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 48.0).sin_cos();
            (
                cos,
                sin,
                points
                    .iter()
                    .map(|[x, y]| x * cos + y * sin)
                    .fold(f64::MIN, f64::max)
                    + 1e-6,
            )
        };
        let sides: Vec<(f64, f64, f64)> = (0..48).map(reach).collect();
        let is_inside = |[x, y]: [f64; 2]| {
            sides
                .iter()
                .all(|(cos, sin, most)| x * cos + y * sin <= *most)
        };
        Self((0..GRID * GRID).map(position).map(is_inside).collect())
    }

    /// The share of `hull` that it leaves empty, and the direction in which that hollow lies from it.
    /// The direction is short for a shape that is hollow all round, such as a star.
    pub fn hollow(&self, hull: &Self) -> (f64, [f64; 2]) {
        let middle = |filled: bool| {
            let cells: Vec<[f64; 2]> = (0..GRID * GRID)
                .filter(|cell| hull.0[*cell] && self.0[*cell] == filled)
                .map(position)
                .collect();
            [0, 1].map(|axis| {
                cells.iter().map(|cell| cell[axis]).sum::<f64>()
                    / (cells.len().max(1) * GRID) as f64
            })
        };
        let (body, hollow) = (middle(true), middle(false));
        (
            1.0 - self.overlap(hull),
            [hollow[0] - body[0], hollow[1] - body[1]],
        )
    }
}

fn position(cell: usize) -> [f64; 2] {
    [(cell % GRID) as f64, (cell / GRID) as f64]
}
