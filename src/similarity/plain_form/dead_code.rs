//! Finds the code that has no effect, which a copy may be padded with.

use std::collections::HashMap;

use super::Statement;
use super::statements::FunctionGroup;
use crate::syntax::tokens::TokenKind;

/// A variable that is read only to set dead ones is dead too. Such chains are followed this far.
const MAX_ROUNDS: usize = 3;
const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%="];
const ENTRY_POINT: &str = "main";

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

/// Returns, for each group, whether it is a function that neither the entry point nor the code
/// outside functions leads to. In a library every function is so, and they all weigh the same.
pub fn unused_functions(groups: &[FunctionGroup<'_, '_>]) -> Vec<bool> {
    let mut unreached: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut pending = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        match group.name {
            None | Some(ENTRY_POINT) => pending.push(index),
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
    is_unused
}
