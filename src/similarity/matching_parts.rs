//! Finds the stretches of two programs that match, for a person to read side by side.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::class::Class;
use super::fragments;
use super::plain_form::{self, DeadCode};
use crate::model::similarity::{Lines, MatchingPart};

/// A part needs this many symbols in runs that are rare in the class.
const MIN_RARE_SYMBOLS: usize = 12;
/// A statement that a program repeats more often than this starts a part only at the first places.
const MAX_STARTS_PER_STATEMENT: usize = 40;

/// A statement, as it is matched.
struct Piece {
    /// Starter code has none, so it matches nothing.
    shape: Option<u64>,
    rare_symbols: usize,
    lines: Lines,
    starts_function: bool,
    /// Whether it is among the first statements of its shape.
    may_start: bool,
    is_taken: bool,
}

/// The indexes of the first pieces on either side, and how many pieces match from there.
#[derive(Clone, Copy)]
struct Stretch {
    starts: [usize; 2],
    length: usize,
}

/// Takes the longest stretches first, and no statement twice. The parts are in the first's order.
pub fn find(class: &Class<'_>, programs: [usize; 2]) -> Vec<MatchingPart> {
    let mut sides = programs.map(|program| pieces(class, program));
    let mut stretches = all_stretches(&sides);
    stretches.sort_by_key(|stretch| Reverse(stretch.length));
    let mut parts = Vec::new();
    for stretch in stretches {
        for free in untaken_within(stretch, &sides) {
            let [first, second] =
                [0, 1].map(|side| free.starts[side]..free.starts[side] + free.length);
            let rare_symbols = sides[0][first.clone()]
                .iter()
                .map(|piece| piece.rare_symbols);
            if rare_symbols.sum::<usize>() >= MIN_RARE_SYMBOLS {
                parts.push(MatchingPart {
                    a: take(&mut sides[0][first]),
                    b: take(&mut sides[1][second]),
                });
            }
        }
    }
    parts.sort_by_key(|part| (part.a.file, part.a.first));
    parts
}

fn pieces(class: &Class<'_>, program: usize) -> Vec<Piece> {
    let is_rare = |run: u64| {
        !class.given.has(run)
            && class
                .rarity
                .find(run)
                .is_none_or(|shared| shared.worth.is_rare)
    };
    let mut pieces = Vec::new();
    let mut repeats: HashMap<u64, usize> = HashMap::new();
    for function in plain_form::functions(&class.programs[program].files, DeadCode::Dropped) {
        let mut runs = fragments::runs(&function).into_iter();
        for (index, statement) in function.statements.iter().enumerate() {
            let runs = Vec::from_iter(runs.by_ref().take(statement.symbols.len()));
            let is_given = runs.iter().all(|run| class.given.has(*run));
            // The code outside functions is interrupted by each of them.
            let follows_gap = function.is_top_level
                && pieces
                    .last()
                    .is_some_and(|last: &Piece| last.lines.last + 2 < statement.first_line);
            let shape = fragments::shape(statement);
            let repeat = repeats.entry(shape).or_default();
            *repeat += 1;
            pieces.push(Piece {
                shape: (!is_given).then_some(shape),
                may_start: *repeat <= MAX_STARTS_PER_STATEMENT,
                rare_symbols: runs.iter().filter(|run| is_rare(**run)).count(),
                lines: Lines {
                    file: statement.file,
                    first: statement.first_line,
                    last: statement.last_line,
                },
                starts_function: index == 0 || follows_gap,
                is_taken: false,
            });
        }
    }
    pieces
}

fn all_stretches([first, second]: &[Vec<Piece>; 2]) -> Vec<Stretch> {
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, piece) in second.iter().enumerate() {
        if let Some(shape) = piece.shape.filter(|_| piece.may_start) {
            places.entry(shape).or_default().push(index);
        }
    }
    let is_match = |a: &Piece, b: &Piece| a.shape.is_some() && a.shape == b.shape;
    let goes_on = |a: &Piece, b: &Piece| !a.starts_function && !b.starts_function;
    let mut stretches = Vec::new();
    for (start, piece) in first.iter().enumerate() {
        let others = piece
            .shape
            .filter(|_| piece.may_start)
            .and_then(|shape| places.get(&shape));
        for other in others.into_iter().flatten().copied() {
            let starts_earlier =
                |a: &Piece, b: &Piece| is_match(a, b) && a.may_start && b.may_start;
            if goes_on(piece, &second[other])
                && starts_earlier(&first[start - 1], &second[other - 1])
            {
                continue;
            }
            let later = first[start + 1..].iter().zip(&second[other + 1..]);
            stretches.push(Stretch {
                starts: [start, other],
                length: 1 + later
                    .take_while(|(a, b)| goes_on(a, b) && is_match(a, b))
                    .count(),
            });
        }
    }
    stretches
}

fn untaken_within(stretch: Stretch, sides: &[Vec<Piece>; 2]) -> Vec<Stretch> {
    let is_free =
        |offset: &usize| (0..2).all(|side| !sides[side][stretch.starts[side] + offset].is_taken);
    let offsets = Vec::from_iter((0..stretch.length).filter(is_free));
    let stretches = offsets
        .chunk_by(|a, b| a + 1 == *b)
        .map(|unbroken| Stretch {
            starts: stretch.starts.map(|start| start + unbroken[0]),
            length: unbroken.len(),
        });
    stretches.collect()
}

/// Marks the pieces as taken, and returns the lines that they cover.
fn take(pieces: &mut [Piece]) -> Lines {
    let mut lines = pieces[0].lines;
    for piece in pieces {
        piece.is_taken = true;
        lines.last = lines.last.max(piece.lines.last);
    }
    lines
}
