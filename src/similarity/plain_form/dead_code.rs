//! Finds the code that has no effect, which a copy may be padded with.

use std::collections::HashMap;

use super::Statement;
use super::statements::FunctionGroup;
use super::words::Words;
use crate::syntax::tokens::TokenKind;

/// A variable that is read only to set dead ones is dead too. Such chains are followed this far.
const MAX_ROUNDS: usize = 3;
/// A program that uses less of its own code than this is taken for one that tests call into.
const MIN_USED_SHARE: f32 = 2.0 / 3.0;
const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%="];

pub fn drop_from(statements: &mut Vec<Statement<'_>>) {
    drop_blocks_that_never_run(statements);
    for _ in 0..MAX_ROUNDS {
        let count_before = statements.len();
        drop_values_that_are_never_read(statements);
        if statements.len() == count_before {
            break;
        }
    }
}

fn drop_blocks_that_never_run(statements: &mut Vec<Statement<'_>>) {
    let mut dead_block: Option<(usize, usize)> = None;
    statements.retain(|statement| {
        dead_block.take_if(|(file, depth)| *file != statement.file || *depth >= statement.depth);
        let is_never_true = statement.tokens.len() == 2
            && ["if", "while"].contains(&statement.text(0))
            && (statement.text(1) == "0" || statement.text(1).eq_ignore_ascii_case("false"));
        if is_never_true && dead_block.is_none() {
            dead_block = Some((statement.file, statement.depth));
        }
        dead_block.is_none()
    });
}

fn drop_values_that_are_never_read(statements: &mut Vec<Statement<'_>>) {
    let mut is_read: HashMap<&str, bool> = HashMap::new();
    is_read.extend(
        statements
            .iter()
            .filter_map(variable_set_by)
            .map(|name| (name, false)),
    );
    for statement in statements.iter() {
        let target = variable_set_by(statement);
        for token in &statement.tokens {
            if token.kind == TokenKind::Word
                && Some(token.text) != target
                && let Some(is_read) = is_read.get_mut(token.text)
            {
                *is_read = true;
            }
        }
    }
    statements.retain(|statement| variable_set_by(statement).is_none_or(|name| is_read[name]));
}

/// Returns the variable that the statement sets, if it does nothing else. A call might do more.
fn variable_set_by<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let mut neighbours = statement.tokens.windows(2);
    let is_assignment = ASSIGNMENTS.contains(&statement.text(1))
        && !neighbours.any(|pair| pair[0].kind == TokenKind::Word && pair[1].text == "(");
    is_assignment.then_some(statement.text(0))
}

/// Returns, for each group, whether it is a function that neither an entry point nor the code
/// outside functions leads to.
pub fn unused_functions(groups: &[FunctionGroup<'_, '_>], words: &[Words]) -> Vec<bool> {
    let mut unreached: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut pending = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let is_entry_point = |name: &&str| {
            let vocabulary = words[group.statements[0].file].vocabulary;
            vocabulary
                .entry_points
                .split_whitespace()
                .any(|entry| entry == *name)
        };
        match group.name.filter(|name| !is_entry_point(name)) {
            None => pending.push(index),
            Some(name) => unreached.entry(name).or_default().push(index),
        }
    }
    let mut is_unused = vec![true; groups.len()];
    while let Some(index) = pending.pop() {
        is_unused[index] = false;
        for token in groups[index]
            .statements
            .iter()
            .flat_map(|each| &each.tokens)
        {
            if token.kind == TokenKind::Word {
                pending.extend(unreached.remove(token.text).unwrap_or_default());
            }
        }
    }
    let size = |group: &FunctionGroup<'_, '_>| group.statements.len();
    let used = groups
        .iter()
        .zip(&is_unused)
        .filter(|(_, is_unused)| !**is_unused);
    let used_size: usize = used.map(|(group, _)| size(group)).sum();
    let whole_size: usize = groups.iter().map(size).sum();
    if (used_size as f32) < whole_size as f32 * MIN_USED_SHARE {
        is_unused.fill(false);
    }
    is_unused
}
