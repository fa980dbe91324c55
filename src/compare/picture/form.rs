//! Compares the forms of two shapes, leaving their sizes, proportions and positions aside.

use std::f64::consts::{FRAC_PI_4, TAU};

use super::allowance;
use super::geometry::{Bounds, GRID, Point};

const CELLS: usize = GRID * GRID;
/// A convex hull is approximated by a polygon with this many sides.
const HULL_SIDES: u32 = 48;
/// An expected form counts as convex if it leaves less than this share of its hull empty.
const CONVEX_HOLLOW_SHARE: f64 = 0.15;
/// A drawn form is called solid if it leaves less than this share of its hull empty.
const SOLID_HOLLOW_SHARE: f64 = 0.1;
/// A form is open on one side if its hollow lies this far to that side, as a share of its box.
const MIN_OPENING_OFFSET: f64 = 0.12;

/// A shape stretched over the grid. It records, row by row, whether the shape covers each cell.
pub struct Form(Vec<bool>);

/// The part of its convex hull that a form leaves empty.
struct Hollow {
    share_of_hull: f64,
    /// The step from the form's centre of mass to the hollow's. It is short for a form that is
    /// hollow all round, such as a star.
    offset: [f64; 2],
}

impl Form {
    pub fn new(bounds: Bounds, covers: impl Fn(Point) -> bool) -> Self {
        Self(bounds.sample_points().map(covers).collect())
    }

    /// Says how `drawn` differs from this form, in words that follow the name of a shape.
    pub fn difference(&self, drawn: &Self, tolerance: f64) -> Option<String> {
        let hull = self.convex_hull();
        let hollow = self.hollow(&hull);
        let is_wrong_shape = if hollow.share_of_hull < CONVEX_HOLLOW_SHARE {
            self.overlap(drawn) < 1.0 - allowance::CONVEX_FORM * tolerance
        } else if length(hollow.offset) < MIN_OPENING_OFFSET {
            self.overlap(drawn) < 1.0 - allowance::STAR_LIKE_FORM * tolerance
        } else {
            // A form that is open on one side, such as a crescent, is the same however thick it
            // is. So only the direction of the opening and the hull behind it are compared.
            let drawn_hull = drawn.convex_hull();
            let opening = opening_difference(&hollow, &drawn.hollow(&drawn_hull), tolerance);
            if opening.is_some() {
                return opening;
            }
            hull.overlap_behind(&drawn_hull, hollow.offset) < 1.0 - allowance::OPEN_FORM * tolerance
        };
        is_wrong_shape.then(|| "has the wrong shape".to_owned())
    }

    /// Returns the cells that both forms cover, as a share of those that either covers.
    pub fn overlap(&self, other: &Self) -> f64 {
        self.overlap_where(other, |_| true)
    }

    /// Works like [`Self::overlap`], in the half of the grid that lies away from `direction`.
    fn overlap_behind(&self, other: &Self, direction: [f64; 2]) -> f64 {
        let middle = (GRID - 1) as f64 / 2.0;
        self.overlap_where(other, |[x, y]| {
            (x - middle) * direction[0] + (y - middle) * direction[1] < 0.0
        })
    }

    fn overlap_where(&self, other: &Self, is_counted: impl Fn([f64; 2]) -> bool) -> f64 {
        let mut in_both = 0_u32;
        let mut in_either = 0_u32;
        for (cell, (in_self, in_other)) in self.0.iter().zip(&other.0).enumerate() {
            if (*in_self || *in_other) && is_counted(grid_position(cell)) {
                in_either += 1;
                in_both += u32::from(*in_self && *in_other);
            }
        }
        f64::from(in_both) / f64::from(in_either.max(1))
    }

    /// Returns the smallest convex form around this one: the cells that lie no further in any
    /// direction than this form reaches.
    fn convex_hull(&self) -> Self {
        let covered = grid_positions(|cell| self.0[cell]);
        let sides: Vec<HullSide> = (0..HULL_SIDES)
            .map(|index| HullSide::touching(&covered, index))
            .collect();
        let is_inside = |position| sides.iter().all(|side| side.encloses(position));
        Self((0..CELLS).map(grid_position).map(is_inside).collect())
    }

    fn hollow(&self, hull: &Self) -> Hollow {
        let filled = centre_of_mass(&grid_positions(|cell| hull.0[cell] && self.0[cell]));
        let empty = centre_of_mass(&grid_positions(|cell| hull.0[cell] && !self.0[cell]));
        Hollow {
            share_of_hull: 1.0 - self.overlap(hull),
            offset: [empty[0] - filled[0], empty[1] - filled[1]],
        }
    }
}

/// One side of a convex hull.
struct HullSide {
    /// The direction that the side faces, with a length of 1.
    direction: [f64; 2],
    /// How far the form reaches in that direction.
    reach: f64,
}

impl HullSide {
    /// Returns side number `index` of the hull around `positions`.
    fn touching(positions: &[[f64; 2]], index: u32) -> Self {
        const ROUNDING_SLACK: f64 = 1e-6;
        let (sin, cos) = (f64::from(index) * TAU / f64::from(HULL_SIDES)).sin_cos();
        let direction = [cos, sin];
        let reaches = positions.iter().map(|position| dot(*position, direction));
        let reach = reaches.fold(f64::MIN, f64::max) + ROUNDING_SLACK;
        Self { direction, reach }
    }

    fn encloses(&self, position: [f64; 2]) -> bool {
        dot(position, self.direction) <= self.reach
    }
}

fn opening_difference(expected: &Hollow, drawn: &Hollow, tolerance: f64) -> Option<String> {
    let expected_direction = direction_name(expected.offset);
    if drawn.share_of_hull < SOLID_HOLLOW_SHARE {
        return Some(format!("is solid, and should be open {expected_direction}"));
    }
    if cosine_between(expected.offset, drawn.offset) < (allowance::OPENING_ANGLE * tolerance).cos()
    {
        let drawn_direction = direction_name(drawn.offset);
        return Some(format!(
            "opens {drawn_direction}, and should open {expected_direction}"
        ));
    }
    None
}

fn direction_name([x, y]: [f64; 2]) -> &'static str {
    const CLOCKWISE: [&str; 8] = [
        "to the right",
        "to the lower right",
        "downwards",
        "to the lower left",
        "to the left",
        "to the upper left",
        "upwards",
        "to the upper right",
    ];
    let eighths_of_a_turn = (y.atan2(x) / FRAC_PI_4).round().rem_euclid(8.0) as usize;
    CLOCKWISE[eighths_of_a_turn % 8]
}

fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

fn cosine_between(a: [f64; 2], b: [f64; 2]) -> f64 {
    dot(a, b) / (length(a) * length(b))
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Returns the mean of some grid positions, as shares of the grid's sides.
fn centre_of_mass(positions: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| {
        let sum: f64 = positions.iter().map(|position| position[axis]).sum();
        sum / (positions.len().max(1) * GRID) as f64
    })
}

fn grid_positions(is_wanted: impl Fn(usize) -> bool) -> Vec<[f64; 2]> {
    (0..CELLS)
        .filter(|cell| is_wanted(*cell))
        .map(grid_position)
        .collect()
}

/// Returns a cell's column and row.
fn grid_position(cell: usize) -> [f64; 2] {
    [(cell % GRID) as f64, (cell / GRID) as f64]
}
