//! How far each property of a drawing may be off, as a multiple of the rubric's tolerance.
//!
//! The values are fitted and not derived. A greater one accepts more drawings.

/// An edge of a field may be this far from its place, as a share of the window. The first value is
/// for the narrowest fields and the second for the widest.
pub const NARROW_FIELD_EDGE: f64 = 0.5;
pub const WIDE_FIELD_EDGE: f64 = 1.0;
/// A field's form may fail to overlap the expected form by this share.
pub const FIELD_FORM: f64 = 1.3;

/// An emblem's centre may be this far from its place along each axis, as a share of the window.
pub const EMBLEM_POSITION: f64 = 1.2;
/// The ratio between an emblem's size and the expected size may exceed 1 by this much.
pub const EMBLEM_SIZE: f64 = 14.0;
/// The ratio between an emblem's aspect ratio and the expected one may exceed 1 by this much.
pub const EMBLEM_ASPECT_RATIO: f64 = 14.5;

/// A shape may be this far from its place within its emblem, as a share of the emblem's spread.
pub const SHAPE_OFFSET: f64 = 2.2;
/// The ratio between a shape's share of its emblem's area and the expected share may exceed 1 by
/// this much.
pub const SHAPE_AREA_SHARE: f64 = 10.0;
/// The ratio between a shape's slimness and the expected slimness may exceed 1 by this much.
pub const SHAPE_SLIMNESS: f64 = 5.0;

/// Shapes that have merged may fail to overlap the expected ones by this share.
pub const MERGED_SHAPES: f64 = 0.75;
/// This replaces [`MERGED_SHAPES`] in a resized window, where shapes that were apart may touch.
pub const MERGED_SHAPES_AFTER_RESIZING: f64 = 2.0;

/// A convex form, such as a disc, may fail to overlap the expected form by this share.
pub const CONVEX_FORM: f64 = 1.7;
/// A form that is hollow all round, such as a star, may fail to overlap by this share.
pub const STAR_LIKE_FORM: f64 = 2.7;
/// The closed half of an open form, such as a crescent, may fail to overlap by this share.
pub const OPEN_FORM: f64 = 2.0;
/// An open form may be turned from the expected direction by this many radians.
pub const OPENING_ANGLE: f64 = 4.5;
