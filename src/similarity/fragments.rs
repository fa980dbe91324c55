//! Cuts a program in plain form into the small overlapping pieces by which programs are compared.

use std::collections::HashMap;

use super::hash_of;
use super::plain_form::{Function, PlainStatement, Symbol};

const RUN_LENGTH: usize = 8;
const DETAIL_LENGTH: usize = 3;
const DETAIL_LENGTH_IN_STATEMENT: usize = 6;
/// A run or a use that recurs in a program counts up to this many times.
const MAX_REPEATS: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    /// Fragments are the same if their hashes are.
    pub hash: u64,
    /// Whether the program has it only in functions that it does not use.
    pub is_unused: bool,
    pub kind: FragmentKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FragmentKind {
    /// A few symbols, with the values of their literals. These tell short programs apart.
    Detail,
    /// A longer run of symbols, without those values. One ends at each symbol of the program.
    Run,
    /// Two uses of a variable that follow each other, whatever other statements are between them.
    Use,
}

/// Returns the program's fragments, each once, in the order of their hashes.
pub fn of(functions: &[Function]) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    for function in functions {
        let mut add = |kind, hash| {
            let is_unused = function.is_unused;
            fragments.push(Fragment {
                hash,
                is_unused,
                kind,
            });
        };
        for hash in runs(function) {
            add(FragmentKind::Run, hash);
        }
        for hash in details(function) {
            add(FragmentKind::Detail, hash);
        }
        for hash in uses(function) {
            add(FragmentKind::Use, hash);
        }
    }
    fragments.sort_unstable();
    let mut distinct = Vec::new();
    for same in fragments.chunk_by(|a, b| a.hash == b.hash) {
        distinct.push(same[0]);
        if same[0].kind != FragmentKind::Detail {
            for (fragment, repeat) in same[1..].iter().zip(1..MAX_REPEATS) {
                let hash = repeated(fragment.hash, repeat);
                distinct.push(Fragment { hash, ..*fragment });
            }
        }
    }
    distinct.sort_unstable();
    distinct.shrink_to_fit();
    distinct
}

/// Returns the hashes of a fragment and of all its repeats.
pub fn with_repeats(hash: u64) -> impl Iterator<Item = u64> {
    std::iter::once(hash).chain((1..MAX_REPEATS).map(move |repeat| repeated(hash, repeat)))
}

fn repeated(hash: u64, repeat: u8) -> u64 {
    hash.wrapping_add(repeat.into())
}

/// Returns the hash of the run that ends at each symbol. No run reaches into another function, so
/// the order of functions makes no difference.
pub fn runs(function: &Function) -> Vec<u64> {
    let symbols = all_symbols(function);
    let run_before = |end: usize| &symbols[end.saturating_sub(RUN_LENGTH)..end];
    let hashes = (1..=symbols.len()).map(|end| hash_of_window(run_before(end), Literals::Blanked));
    hashes.collect()
}

fn details(function: &Function) -> Vec<u64> {
    let symbols = all_symbols(function);
    let mut windows = Vec::from_iter(symbols.windows(DETAIL_LENGTH));
    for statement in &function.statements {
        let length = DETAIL_LENGTH_IN_STATEMENT.min(statement.symbols.len());
        windows.extend(statement.symbols.windows(length));
    }
    let hashes = windows
        .into_iter()
        .map(|window| hash_of_window(window, Literals::Kept));
    hashes.collect()
}

fn uses(function: &Function) -> Vec<u64> {
    let mut last_uses: HashMap<u64, u64> = HashMap::new();
    let mut hashes = Vec::new();
    for statement in &function.statements {
        let shape = shape(statement);
        for (position, symbol) in statement.symbols.iter().enumerate() {
            let Symbol::OwnName(name) = symbol else {
                continue;
            };
            let this_use = shape.wrapping_add(position as u64);
            if let Some(last_use) = last_uses.insert(*name, this_use) {
                hashes.push(hash_of([last_use, this_use]));
            }
        }
    }
    hashes
}

/// Returns a hash of a statement without its own names and the values of its literals.
pub fn shape(statement: &PlainStatement) -> u64 {
    let pieces = statement.symbols.chunks(RUN_LENGTH);
    hash_of(Vec::from_iter(
        pieces.map(|piece| hash_of_window(piece, Literals::Blanked)),
    ))
}

fn all_symbols(function: &Function) -> Vec<Symbol> {
    let statements = function.statements.iter();
    statements
        .flat_map(|statement| statement.symbols.iter().copied())
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Literals {
    Kept,
    Blanked,
}

/// An own name stands for the place in the window where it first occurs. So `a = a * b` is the same
/// as `x = x * y`, and not as `x = y * z`.
fn hash_of_window(window: &[Symbol], literals: Literals) -> u64 {
    const ANY_NUMBER: u64 = u64::MAX;
    const ANY_TEXT: u64 = u64::MAX - 1;
    let mut codes = [0; RUN_LENGTH];
    for (code, symbol) in codes.iter_mut().zip(window) {
        *code = match *symbol {
            Symbol::Number(_) if literals == Literals::Blanked => ANY_NUMBER,
            Symbol::Text(_) if literals == Literals::Blanked => ANY_TEXT,
            Symbol::Fixed(hash) | Symbol::Number(hash) | Symbol::Text(hash) => hash,
            Symbol::OwnName(_) => window.iter().take_while(|other| *other != symbol).count() as u64,
        };
    }
    hash_of((literals == Literals::Kept, &codes[..window.len()]))
}
