//! Seeded variations of five flags: other proportions must pass, and other shapes must fail.

use proptest::prelude::*;

use super::*;
use crate::model::picture::Size;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const UNPAINTED: [u8; 3] = [238; 3];
const TOLERANCE: f64 = 0.12;

/// The flags, by their indexes in [`FLAGS`].
const FOUR_BANDS: usize = 0;
const CRESCENT: usize = 2;
const DIAMONDS: usize = 4;
const FLAGS: [fn(Jitter) -> Vec<Layer>; 5] = [
    four_bands,
    band_at_the_side,
    crescent_on_a_panel,
    wedge,
    three_diamonds,
];

/// Each number is from -1 to 1, and moves one of a flag's proportions as far as an eye might.
type Jitter = [f64; 6];
const NO_JITTER: Jitter = [0.0; 6];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Rectangle,
    Oval,
    Diamond,
    /// It points to the right.
    Wedge,
    /// It is open to the right, and this share of its width thick.
    Crescent(f64),
}

#[derive(Clone, Copy, Debug)]
struct Layer {
    figure: Figure,
    colour: [u8; 3],
    centre: [f64; 2],
    half_extent: [f64; 2],
    /// The figure is turned this often about its centre, within its own box.
    quarter_turns: u8,
}

fn layer(figure: Figure, colour: [u8; 3], [left, top, right, bottom]: [f64; 4]) -> Layer {
    let centre = [(left + right) / 2.0, (top + bottom) / 2.0];
    let half_extent = [(right - left) / 2.0, (bottom - top) / 2.0];
    Layer {
        figure,
        colour,
        centre,
        half_extent,
        quarter_turns: 0,
    }
}

fn rectangle(colour: [u8; 3], edges: [f64; 4]) -> Layer {
    layer(Figure::Rectangle, colour, edges)
}

fn band(colour: [u8; 3], top: f64, bottom: f64) -> Layer {
    rectangle(colour, [0.0, top, 1.0, bottom])
}

fn flag(which: usize, jitter: Jitter) -> Vec<Layer> {
    FLAGS[which](jitter)
}

fn four_bands(jitter: Jitter) -> Vec<Layer> {
    let upper = 0.25 + 0.04 * jitter[0];
    let middle = 0.5 + 0.04 * jitter[1];
    let lower = 0.75 + 0.04 * jitter[2];
    vec![
        band(RED, 0.0, upper),
        band(BLUE, upper, middle),
        band(YELLOW, middle, lower),
        band(GREEN, lower, 1.0),
    ]
}

fn band_at_the_side(jitter: Jitter) -> Vec<Layer> {
    let middle = 0.5 + 0.05 * jitter[1];
    vec![
        band(YELLOW, 0.0, middle),
        band(RED, middle, 1.0),
        rectangle(GREEN, [0.0, 0.0, 0.4 + 0.07 * jitter[0], 1.0]),
    ]
}

fn crescent_on_a_panel(jitter: Jitter) -> Vec<Layer> {
    let left = 0.17 + 0.06 * jitter[0];
    let top = 0.24 + 0.04 * jitter[1];
    let moon = Layer {
        figure: Figure::Crescent(0.3 + 0.14 * jitter[5]),
        colour: WHITE,
        centre: [0.53 + 0.04 * jitter[2], 0.5],
        half_extent: [0.1 + 0.035 * jitter[3], 0.14 + 0.035 * jitter[4]],
        quarter_turns: 0,
    };
    vec![
        band(RED, 0.0, 1.0),
        rectangle(GREEN, [left, top, 1.0 - left, 1.0 - top]),
        moon,
    ]
}

fn wedge(jitter: Jitter) -> Vec<Layer> {
    vec![
        band(WHITE, 0.0, 0.5),
        band(RED, 0.5, 1.0),
        layer(Figure::Wedge, BLUE, [0.0, 0.0, 0.5 + 0.09 * jitter[0], 1.0]),
    ]
}

fn three_diamonds(jitter: Jitter) -> Vec<Layer> {
    let side = 0.25 + 0.04 * jitter[0];
    let spread = 0.08 + 0.02 * jitter[3];
    let drop = 0.2 + 0.04 * jitter[4];
    let diamond = |x: f64, y: f64| Layer {
        figure: Figure::Diamond,
        colour: GREEN,
        centre: [0.5 + x, 0.44 + 0.06 * jitter[5] + y],
        half_extent: [0.055 + 0.015 * jitter[1], 0.13 + 0.03 * jitter[2]],
        quarter_turns: 0,
    };
    vec![
        rectangle(BLUE, [0.0, 0.0, side, 1.0]),
        rectangle(YELLOW, [side, 0.0, 1.0 - side, 1.0]),
        rectangle(GREEN, [1.0 - side, 0.0, 1.0, 1.0]),
        diamond(-spread, 0.0),
        diamond(spread, 0.0),
        diamond(0.0, drop),
    ]
}

fn covers(layer: &Layer, point: [f64; 2]) -> bool {
    let [x, y] = [0, 1].map(|axis| (point[axis] - layer.centre[axis]) / layer.half_extent[axis]);
    let [x, y] = (0..layer.quarter_turns).fold([x, y], |[x, y], _| [y, -x]);
    x.abs() <= 1.0
        && y.abs() <= 1.0
        && match layer.figure {
            Figure::Rectangle => true,
            Figure::Oval => x.hypot(y) <= 1.0,
            Figure::Diamond => x.abs() + y.abs() <= 1.0,
            Figure::Wedge => y.abs() <= (1.0 - x) / 2.0,
            Figure::Crescent(thickness) => {
                x.hypot(y) <= 1.0 && (x - 2.0 * thickness).hypot(y) > 1.0
            }
        }
}

fn colour_at(layers: &[Layer], point: [f64; 2]) -> [u8; 3] {
    let top_layer = layers.iter().rev().find(|layer| covers(layer, point));
    top_layer.map_or(UNPAINTED, |layer| layer.colour)
}

fn picture(layers: &[Layer], width: usize, height: usize) -> Picture {
    let pixel = |index: usize| {
        let x = ((index % width) as f64 + 0.5) / width as f64;
        let y = ((index / width) as f64 + 0.5) / height as f64;
        colour_at(layers, [x, y])
    };
    let pixels: Vec<_> = (0..width * height).map(pixel).collect();
    Picture::from_pixels(Size { width, height }, &pixels).unwrap()
}

fn scene(layers: &[Layer], width: usize, height: usize) -> AnalysedPicture {
    AnalysedPicture::of(&picture(layers, width, height))
}

fn difference(which: usize, drawn: &[Layer]) -> Option<String> {
    static MODELS: std::sync::LazyLock<[AnalysedPicture; 5]> = std::sync::LazyLock::new(|| {
        [0, 1, 2, 3, 4].map(|which| scene(&flag(which, NO_JITTER), 600, 400))
    });
    compare(&MODELS[which], &scene(drawn, 260, 200), None, TOLERANCE).difference
}

/// Returns the difference after a window of 500×400 that shows `opened` is resized and shows
/// `resized`.
fn difference_after_resizing(
    which: usize,
    opened: &[Layer],
    resized: &[Layer],
    [width, height]: [usize; 2],
) -> Option<String> {
    let model = flag(which, NO_JITTER);
    let before = [scene(&model, 600, 400), scene(opened, 500, 400)];
    compare(
        &scene(&model, width, height),
        &scene(resized, width, height),
        Some(super::BeforeResizing {
            model: &before[0],
            drawn: &before[1],
        }),
        TOLERANCE,
    )
    .difference
}

/// Scales the layers from `first` on about the centre of the window.
fn rescaled(layers: &[Layer], first: usize, factors: [f64; 2]) -> Vec<Layer> {
    let mut layers = layers.to_vec();
    for layer in &mut layers[first..] {
        layer.half_extent = [0, 1].map(|axis| layer.half_extent[axis] * factors[axis]);
        layer.centre = [0, 1].map(|axis| 0.5 + (layer.centre[axis] - 0.5) * factors[axis]);
    }
    layers
}

fn any_jitter() -> impl Strategy<Value = Jitter> {
    prop::array::uniform6(-1.0..1.0)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn other_proportions_pass(which in 0..5_usize, jitter in any_jitter()) {
        prop_assert_eq!(difference(which, &flag(which, jitter)), None);
    }

    #[test]
    fn a_removed_shape_fails(
        which in 0..5_usize,
        jitter in any_jitter(),
        index: prop::sample::Index,
    ) {
        let mut layers = flag(which, jitter);
        layers.remove(index.index(layers.len()));
        prop_assert!(difference(which, &layers).is_some());
    }

    #[test]
    fn a_recoloured_shape_fails(
        which in 0..5_usize,
        jitter in any_jitter(),
        index: prop::sample::Index,
        colour in prop::sample::select(vec![RED, GREEN, BLUE, YELLOW, WHITE, BLACK, UNPAINTED]),
    ) {
        let mut layers = flag(which, jitter);
        let old = std::mem::replace(&mut index.get_mut(&mut layers).colour, colour);
        prop_assert_eq!(difference(which, &layers).is_some(), old != colour);
    }

    #[test]
    fn an_added_shape_fails_however_small(
        which in 0..5_usize,
        jitter in any_jitter(),
        centre in prop::array::uniform2(0.1..0.9),
        radius in 0.015..0.08,
        colour in prop::sample::select(vec![RED, GREEN, BLUE, YELLOW, WHITE, BLACK]),
    ) {
        let mut layers = flag(which, jitter);
        // On or beside its own colour the spot would be no shape of its own.
        let around = geometry::Bounds(centre.map(|at| [at - radius - 0.02, at + radius + 0.02]));
        prop_assume!(around.sample_points().all(|point| colour_at(&layers, point) != colour));
        layers.push(Layer {
            figure: Figure::Oval,
            colour,
            centre,
            half_extent: [radius; 2],
            quarter_turns: 0,
        });
        prop_assert!(difference(which, &layers).is_some());
    }

    #[test]
    fn a_mirrored_or_turned_flag_fails(which in 0..5_usize, jitter in any_jitter(), how in 0..3) {
        const LEFT_TO_RIGHT: i32 = 0;
        const TOP_TO_BOTTOM: i32 = 1;
        let mut layers = flag(which, jitter);
        for layer in &mut layers {
            let [x, y] = layer.centre;
            match how {
                LEFT_TO_RIGHT => {
                    layer.centre = [1.0 - x, y];
                    layer.quarter_turns = 2;
                }
                TOP_TO_BOTTOM => layer.centre = [x, 1.0 - y],
                _ => {
                    layer.centre = [1.0 - y, x];
                    layer.half_extent.reverse();
                    layer.quarter_turns = 1;
                }
            }
        }
        let is_symmetric =
            matches!((which, how), (FOUR_BANDS, LEFT_TO_RIGHT) | (CRESCENT, TOP_TO_BOTTOM));
        prop_assert_eq!(difference(which, &layers).is_some(), !is_symmetric);
    }

    #[test]
    fn a_turned_or_replaced_emblem_fails(
        which in CRESCENT..5,
        jitter in any_jitter(),
        change in 0..7_u8,
    ) {
        let mut layers = flag(which, jitter);
        let emblem = layers.last_mut().unwrap();
        // The first four changes replace the figure, and the other three turn it.
        let replacements = [Figure::Rectangle, Figure::Oval, Figure::Diamond, Figure::Wedge];
        if let Some(figure) = replacements.get(usize::from(change)) {
            prop_assume!(*figure != emblem.figure);
            emblem.figure = *figure;
        } else {
            prop_assume!(emblem.figure != Figure::Diamond);
            emblem.quarter_turns = change - 3;
        }
        prop_assert!(difference(which, &layers).is_some());
    }
}

#[test]
fn differences_are_said_in_words() {
    let moon = |change: fn(&mut Layer)| {
        let mut layers = flag(CRESCENT, NO_JITTER);
        change(&mut layers[2]);
        difference(CRESCENT, &layers).unwrap()
    };
    assert_eq!(
        moon(|moon| moon.colour = GREEN),
        "there is no white shape near the centre"
    );
    assert_eq!(
        moon(|moon| moon.figure = Figure::Oval),
        "the white shape near the centre is solid, and should be open to the right"
    );
    assert_eq!(
        moon(|moon| moon.quarter_turns = 2),
        "the white shape near the centre opens to the left, and should open to the right"
    );
    let bands = flag(FOUR_BANDS, NO_JITTER);
    let fixed: Vec<Layer> = bands
        .iter()
        .map(|band| Layer {
            centre: [0.278, band.centre[1]],
            half_extent: [0.278, band.half_extent[1]],
            ..*band
        })
        .collect();
    assert_eq!(
        difference_after_resizing(FOUR_BANDS, &bands, &fixed, [900, 300]).unwrap(),
        "the right 44% is unpainted"
    );
}

#[test]
fn a_diamond_on_its_side_fails_alone_or_with_the_others() {
    for first in [3, 5] {
        let mut layers = flag(DIAMONDS, [0.0, -0.5, 0.0, 1.0, 1.0, 0.0]);
        for diamond in &mut layers[first..] {
            // This is a quarter turn in a window that is 1.3 times as wide as high.
            diamond.half_extent = [diamond.half_extent[1] / 1.3, diamond.half_extent[0] * 1.3];
        }
        assert!(difference(DIAMONDS, &layers).is_some(), "{first}");
    }
}

#[test]
fn diamonds_that_touch_are_still_three() {
    let mut layers = flag(DIAMONDS, NO_JITTER);
    for (diamond, centre) in layers[3..]
        .iter_mut()
        .zip([[0.445, 0.44], [0.555, 0.44], [0.5, 0.57]])
    {
        diamond.centre = centre;
    }
    assert_eq!(difference(DIAMONDS, &layers), None);
    layers[5].centre[1] = 0.31;
    assert!(difference(DIAMONDS, &layers).is_some());
}

#[test]
fn an_emblem_may_stretch_or_keep_its_shape_but_not_its_size() {
    for (which, first) in [(CRESCENT, 2), (DIAMONDS, 3)] {
        let opened = flag(which, NO_JITTER);
        for size in [[900, 300], [300, 700], [150, 100]] {
            let stretch = [size[0] as f64 / 500.0, size[1] as f64 / 400.0];
            let by = |scale: f64| {
                difference_after_resizing(
                    which,
                    &opened,
                    &rescaled(&opened, first, stretch.map(|factor| scale / factor)),
                    size,
                )
            };
            assert_eq!(
                difference_after_resizing(which, &opened, &opened, size),
                None
            );
            assert_eq!(
                [by(stretch[0]), by(stretch[1])],
                [None, None],
                "flag {which} at {size:?}"
            );
            assert!(size != [150, 100] || by(1.0).is_some() && by(0.5).is_some());
        }
    }
}

#[test]
fn a_small_window_may_blur_what_was_right() {
    let mut moon = flag(CRESCENT, NO_JITTER);
    let mut diamonds = flag(DIAMONDS, NO_JITTER);
    moon[2].figure = Figure::Crescent(0.08);
    for (diamond, centre) in
        diamonds[3..]
            .iter_mut()
            .zip([[0.443, 0.44], [0.557, 0.44], [0.5, 0.585]])
    {
        diamond.centre = centre;
    }
    for (which, layers) in [(CRESCENT, &moon), (DIAMONDS, &diamonds)] {
        assert_eq!(
            difference_after_resizing(which, layers, layers, [150, 100]),
            None
        );
    }
    assert!(difference_after_resizing(CRESCENT, &moon, &moon[..2], [150, 100]).is_some());
}

#[test]
fn colours_have_the_names_that_people_give_them() {
    use colour::Colour::*;
    let named = [
        ([0, 126, 58], Green),
        ([255, 200, 0], Yellow),
        ([252, 209, 22], Yellow),
        ([210, 16, 52], Red),
        ([17, 69, 126], Blue),
        ([0, 114, 198], Blue),
        ([0, 255, 255], Cyan),
        ([255, 175, 175], Pink),
        ([255, 0, 255], Purple),
        ([192; 3], Grey),
        ([238; 3], Unpainted),
        ([250; 3], White),
    ];
    for (rgb, name) in named {
        assert_eq!(colour::Colour::of(rgb), name, "{rgb:?}");
    }
}

#[test]
fn a_picture_survives_being_saved() {
    let drawn = picture(&flag(CRESCENT, NO_JITTER), 300, 200);
    assert_eq!(Picture::from_png(&drawn.to_png().bytes), Some(drawn));
}

fn likeness(model: &[Layer], drawn: &[Layer]) -> likeness::Likeness {
    compare(
        &scene(model, 500, 400),
        &scene(drawn, 500, 400),
        None,
        TOLERANCE,
    )
}

#[test]
fn a_roof_of_half_the_height_never_passes_unflagged() {
    let house = |roof_height: f64, has_window: bool| {
        let top = 0.5 - roof_height;
        let mut layers = vec![
            band(WHITE, 0.0, 1.0),
            rectangle(BLUE, [0.3, 0.5, 0.7, 0.9]),
            Layer {
                quarter_turns: 3,
                ..layer(Figure::Wedge, RED, [0.25, top, 0.75, 0.5])
            },
        ];
        // A shape with something inside it is a field, and no longer an emblem.
        if has_window {
            layers.push(rectangle(YELLOW, [0.48, 0.46, 0.52, 0.485]));
        }
        layers
    };
    for has_window in [false, true] {
        let judged = |height| likeness(&house(0.16, has_window), &house(height, has_window));
        let (low, near) = (judged(0.077), judged(0.13));
        assert!(
            low.difference.is_some() || low.doubt.is_some(),
            "{has_window}"
        );
        assert_eq!((near.difference, near.doubt), (None, None));
    }
}

#[test]
fn a_flag_that_is_right_but_for_a_margin_is_flagged() {
    for which in 0..FLAGS.len() {
        let model = flag(which, NO_JITTER);
        for colour in [UNPAINTED, BLACK] {
            let mut drawn = vec![band(colour, 0.0, 1.0)];
            drawn.extend(rescaled(&model, 0, [0.96, 0.95]));
            assert!(likeness(&model, &drawn).doubt.is_some(), "{which}");
            drawn.last_mut().unwrap().colour = [255, 0, 255];
            let wrong = likeness(&model, &drawn);
            assert!(
                wrong.difference.is_some() && wrong.doubt.is_none(),
                "{which}"
            );
        }
    }
}

#[test]
fn a_margin_in_the_colour_of_a_band_is_flagged() {
    let model = vec![
        band(BLACK, 0.0, 0.33),
        band(UNPAINTED, 0.33, 0.67),
        band([200, 0, 0], 0.67, 1.0),
    ];
    let mut drawn = vec![band(BLACK, 0.0, 1.0)];
    drawn.extend(rescaled(&model, 0, [0.9, 0.9]));
    assert!(likeness(&model, &drawn).doubt.is_some());
}
