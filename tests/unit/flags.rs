//! Seeded variations of five flags: other proportions must pass, and other shapes must fail.

use proptest::prelude::*;

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const WHITE: [u8; 3] = [255; 3];
const TOLERANCE: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Block,
    Oval,
    Diamond,
    /// Pointing to the right.
    Wedge,
    /// Open to the right, and this share of its width thick.
    Crescent(f64),
}

#[derive(Clone, Copy, Debug)]
struct Layer {
    kind: Kind,
    colour: [u8; 3],
    centre: [f64; 2],
    half: [f64; 2],
    /// Quarter turns about its centre, within its own box.
    turns: u8,
}

fn layer(kind: Kind, colour: [u8; 3], [left, top, right, bottom]: [f64; 4]) -> Layer {
    let (centre, half) = (
        [(left + right) / 2.0, (top + bottom) / 2.0],
        [(right - left) / 2.0, (bottom - top) / 2.0],
    );
    Layer {
        kind,
        colour,
        centre,
        half,
        turns: 0,
    }
}

/// Each of `j` is from -1 to 1, and moves some proportion as far as an eye might.
fn flag(which: usize, j: [f64; 6]) -> Vec<Layer> {
    let block = |colour, edges| layer(Kind::Block, colour, edges);
    let band = |colour, from: f64, to: f64| block(colour, [0.0, from, 1.0, to]);
    match which {
        0 => {
            let [a, b, c] = [0.25 + 0.04 * j[0], 0.5 + 0.04 * j[1], 0.75 + 0.04 * j[2]];
            vec![
                band(RED, 0.0, a),
                band(BLUE, a, b),
                band(YELLOW, b, c),
                band(GREEN, c, 1.0),
            ]
        }
        1 => {
            let middle = 0.5 + 0.05 * j[1];
            vec![
                band(YELLOW, 0.0, middle),
                band(RED, middle, 1.0),
                block(GREEN, [0.0, 0.0, 0.4 + 0.07 * j[0], 1.0]),
            ]
        }
        2 => {
            let (x, y) = (0.17 + 0.06 * j[0], 0.24 + 0.04 * j[1]);
            let (centre, half) = (
                [0.53 + 0.04 * j[2], 0.5],
                [0.1 + 0.035 * j[3], 0.14 + 0.035 * j[4]],
            );
            let moon = Layer {
                kind: Kind::Crescent(0.3 + 0.14 * j[5]),
                colour: WHITE,
                centre,
                half,
                turns: 0,
            };
            vec![
                band(RED, 0.0, 1.0),
                block(GREEN, [x, y, 1.0 - x, 1.0 - y]),
                moon,
            ]
        }
        3 => vec![
            band(WHITE, 0.0, 0.5),
            band(RED, 0.5, 1.0),
            layer(Kind::Wedge, BLUE, [0.0, 0.0, 0.5 + 0.09 * j[0], 1.0]),
        ],
        _ => {
            let side = 0.25 + 0.04 * j[0];
            let (half, spread, drop) = (
                [0.055 + 0.015 * j[1], 0.13 + 0.03 * j[2]],
                0.08 + 0.02 * j[3],
                0.2 + 0.04 * j[4],
            );
            let diamond = |x: f64, y: f64| Layer {
                kind: Kind::Diamond,
                colour: GREEN,
                centre: [0.5 + x, 0.44 + 0.06 * j[5] + y],
                half,
                turns: 0,
            };
            let bands = [
                (BLUE, 0.0, side),
                (YELLOW, side, 1.0 - side),
                (GREEN, 1.0 - side, 1.0),
            ];
            let bands = bands.map(|(colour, from, to)| block(colour, [from, 0.0, to, 1.0]));
            [
                bands,
                [
                    diamond(-spread, 0.0),
                    diamond(spread, 0.0),
                    diamond(0.0, drop),
                ],
            ]
            .concat()
        }
    }
}

fn covers(layer: &Layer, point: [f64; 2]) -> bool {
    let [x, y] = [0, 1].map(|axis| (point[axis] - layer.centre[axis]) / layer.half[axis]);
    let [x, y] = (0..layer.turns).fold([x, y], |[x, y], _| [y, -x]);
    x.abs() <= 1.0
        && y.abs() <= 1.0
        && match layer.kind {
            Kind::Block => true,
            Kind::Oval => x.hypot(y) <= 1.0,
            Kind::Diamond => x.abs() + y.abs() <= 1.0,
            Kind::Wedge => y.abs() <= (1.0 - x) / 2.0,
            Kind::Crescent(thickness) => x.hypot(y) <= 1.0 && (x - 2.0 * thickness).hypot(y) > 1.0,
        }
}

fn picture(layers: &[Layer], width: usize, height: usize) -> Picture {
    let pixel = |at: usize| {
        let point = [
            ((at % width) as f64 + 0.5) / width as f64,
            ((at / width) as f64 + 0.5) / height as f64,
        ];
        layers
            .iter()
            .rev()
            .find(|layer| covers(layer, point))
            .map_or([238; 3], |layer| layer.colour)
    };
    Picture::from_pixels(
        Size { width, height },
        &(0..width * height).map(pixel).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn scene(layers: &[Layer], width: usize, height: usize) -> Scene {
    Scene::of(&picture(layers, width, height))
}

fn fault(which: usize, drawn: &[Layer]) -> Option<String> {
    static MODELS: std::sync::LazyLock<[Scene; 5]> = std::sync::LazyLock::new(|| {
        [0, 1, 2, 3, 4].map(|which| scene(&flag(which, [0.0; 6]), 600, 400))
    });
    compare(&MODELS[which], &scene(drawn, 260, 200), None, TOLERANCE).fault
}

/// The fault after a window of 500×400 that shows `opened` is resized and shows `resized`.
fn fault_after_resizing(
    which: usize,
    opened: &[Layer],
    resized: &[Layer],
    [width, height]: [usize; 2],
) -> Option<String> {
    let model = flag(which, [0.0; 6]);
    let before = [scene(&model, 600, 400), scene(opened, 500, 400)];
    compare(
        &scene(&model, width, height),
        &scene(resized, width, height),
        Some(before.each_ref()),
        TOLERANCE,
    )
    .fault
}

/// The layers from `first` on, scaled about the centre of the window.
fn rescaled(layers: &[Layer], first: usize, factors: [f64; 2]) -> Vec<Layer> {
    let mut layers = layers.to_vec();
    for layer in &mut layers[first..] {
        layer.half = [0, 1].map(|axis| layer.half[axis] * factors[axis]);
        layer.centre = [0, 1].map(|axis| 0.5 + (layer.centre[axis] - 0.5) * factors[axis]);
    }
    layers
}

fn jitter() -> impl Strategy<Value = [f64; 6]> {
    prop::array::uniform6(-1.0..1.0)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn other_proportions_pass(which in 0..5_usize, j in jitter()) {
        prop_assert_eq!(fault(which, &flag(which, j)), None);
    }

    #[test]
    fn a_removed_shape_fails(which in 0..5_usize, j in jitter(), index: prop::sample::Index) {
        let mut layers = flag(which, j);
        layers.remove(index.index(layers.len()));
        prop_assert!(fault(which, &layers).is_some());
    }

    #[test]
    fn a_recoloured_shape_fails(which in 0..5_usize, j in jitter(), index: prop::sample::Index, colour in prop::sample::select(vec![RED, GREEN, BLUE, YELLOW, WHITE, [0; 3], [238; 3]])) {
        let mut layers = flag(which, j);
        let old = std::mem::replace(&mut index.get_mut(&mut layers).colour, colour);
        prop_assert_eq!(fault(which, &layers).is_some(), old != colour);
    }

    #[test]
    fn an_added_shape_fails_however_small(which in 0..5_usize, j in jitter(), centre in prop::array::uniform2(0.1..0.9), radius in 0.015..0.08, colour in prop::sample::select(vec![RED, GREEN, BLUE, YELLOW, WHITE, [0; 3]])) {
        let mut layers = flag(which, j);
        let spot = Layer { kind: Kind::Oval, colour, centre, half: [radius; 2], turns: 0 };
        // On or beside its own colour it would be no shape of its own.
        let around = geometry::Bounds(centre.map(|at| [at - radius - 0.02, at + radius + 0.02]));
        prop_assume!(around.cells().all(|point| layers.iter().rev().find(|layer| covers(layer, point)).is_none_or(|layer| layer.colour != colour)));
        layers.push(spot);
        prop_assert!(fault(which, &layers).is_some());
    }

    #[test]
    fn a_mirrored_or_turned_flag_fails(which in 0..5_usize, j in jitter(), how in 0..3) {
        let mut layers = flag(which, j);
        for layer in &mut layers {
            let [x, y] = layer.centre;
            match how {
                0 => (layer.centre, layer.turns) = ([1.0 - x, y], 2),
                1 => layer.centre = [x, 1.0 - y],
                _ => (layer.centre, layer.half, layer.turns) = ([1.0 - y, x], [layer.half[1], layer.half[0]], 1),
            }
        }
        let is_symmetric = (which, how) == (0, 0) || (which, how) == (2, 1);
        prop_assert_eq!(fault(which, &layers).is_some(), !is_symmetric);
    }

    #[test]
    fn a_turned_or_replaced_emblem_fails(which in 2..5_usize, j in jitter(), change in 0..7_u8) {
        let mut layers = flag(which, j);
        let last = layers.last_mut().unwrap();
        let kind = [Kind::Block, Kind::Oval, Kind::Diamond, Kind::Wedge][usize::from(change % 4)];
        prop_assume!(if change < 4 { kind != last.kind } else { last.kind != Kind::Diamond });
        if change < 4 { last.kind = kind } else { last.turns = change - 3 }
        prop_assert!(fault(which, &layers).is_some());
    }
}

#[test]
fn faults_are_said_in_words() {
    let moon = |change: fn(&mut Layer)| {
        let mut layers = flag(2, [0.0; 6]);
        change(&mut layers[2]);
        fault(2, &layers).unwrap()
    };
    assert_eq!(
        moon(|moon| moon.colour = GREEN),
        "there is no white shape near the centre"
    );
    assert_eq!(
        moon(|moon| moon.kind = Kind::Oval),
        "the white shape near the centre is solid, and should be open to the right"
    );
    assert_eq!(
        moon(|moon| moon.turns = 2),
        "the white shape near the centre opens to the left, and should open to the right"
    );
    let bands = flag(0, [0.0; 6]);
    let fixed: Vec<Layer> = bands
        .iter()
        .map(|band| Layer {
            centre: [0.278, band.centre[1]],
            half: [0.278, band.half[1]],
            ..*band
        })
        .collect();
    assert_eq!(
        fault_after_resizing(0, &bands, &fixed, [900, 300]).unwrap(),
        "the right 44% is unpainted"
    );
}

#[test]
fn a_diamond_on_its_side_fails_alone_or_with_the_others() {
    for first in [3, 5] {
        let mut layers = flag(4, [0.0, -0.5, 0.0, 1.0, 1.0, 0.0]);
        for diamond in &mut layers[first..] {
            // A quarter turn in a window that is 1.3 times as wide as high.
            diamond.half = [diamond.half[1] / 1.3, diamond.half[0] * 1.3];
        }
        assert!(fault(4, &layers).is_some(), "{first}");
    }
}

#[test]
fn diamonds_that_touch_are_still_three() {
    let mut layers = flag(4, [0.0; 6]);
    for (diamond, centre) in layers[3..]
        .iter_mut()
        .zip([[0.445, 0.44], [0.555, 0.44], [0.5, 0.57]])
    {
        diamond.centre = centre;
    }
    assert_eq!(fault(4, &layers), None);
    layers[5].centre[1] = 0.31;
    assert!(fault(4, &layers).is_some());
}

#[test]
fn an_emblem_may_stretch_or_keep_its_shape_but_not_its_size() {
    for (which, first) in [(2, 2), (4, 3)] {
        let opened = flag(which, [0.0; 6]);
        for size in [[900, 300], [300, 700], [150, 100]] {
            let stretch = [size[0] as f64 / 500.0, size[1] as f64 / 400.0];
            let by = |scale: f64| {
                fault_after_resizing(
                    which,
                    &opened,
                    &rescaled(&opened, first, stretch.map(|factor| scale / factor)),
                    size,
                )
            };
            assert_eq!(fault_after_resizing(which, &opened, &opened, size), None);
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
    let (mut moon, mut diamonds) = (flag(2, [0.0; 6]), flag(4, [0.0; 6]));
    moon[2].kind = Kind::Crescent(0.08);
    for (diamond, centre) in
        diamonds[3..]
            .iter_mut()
            .zip([[0.443, 0.44], [0.557, 0.44], [0.5, 0.585]])
    {
        diamond.centre = centre;
    }
    assert_eq!(
        [(2, &moon), (4, &diamonds)].map(|(which, layers)| fault_after_resizing(
            which,
            layers,
            layers,
            [150, 100]
        )),
        [None, None]
    );
    assert!(fault_after_resizing(2, &moon, &moon[..2], [150, 100]).is_some());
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
    let drawn = picture(&flag(2, [0.0; 6]), 300, 200);
    assert_eq!(Picture::from_png(&drawn.to_png().bytes), Some(drawn));
}
