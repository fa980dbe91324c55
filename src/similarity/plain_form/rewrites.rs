//! Chooses one of the several ways in which the same statement can be written.

use super::Statement;
use super::words::{Role, Words};
use crate::syntax::tokens::{self, Token, TokenKind};

const COMPOUND_ASSIGNMENTS: &[(&str, &str)] = &[
    ("+", "+="),
    ("-", "-="),
    ("*", "*="),
    ("/", "/="),
    ("%", "%="),
];

pub fn apply<'a>(statements: Vec<Statement<'a>>, words: &[Words]) -> Vec<Statement<'a>> {
    let mut rewritten = Vec::new();
    for mut statement in statements {
        let words = &words[statement.file];
        if words.role(statement.text(0)) == Some(Role::Control) {
            drop_brackets_around_condition(&mut statement.tokens);
        }
        for part in as_while_loop(statement, words) {
            rewritten.extend(as_assignments(part, words));
        }
    }
    for statement in &mut rewritten {
        use_compound_assignment(&mut statement.tokens);
    }
    rewritten.retain(|statement| !is_step_by_one(statement) && !is_only_text(statement));
    rewritten
}

fn drop_brackets_around_condition(tokens: &mut Vec<Token<'_>>) {
    let [_, opener, inside @ .., closer] = &tokens[..] else {
        return;
    };
    let is_closed_early = tokens::split_outside_brackets(inside, ")").len() > 1;
    if opener.text == "(" && closer.text == ")" && !is_closed_early {
        tokens.pop();
        tokens.remove(1);
    }
}

/// Returns the statements that make a `while` loop of a counting loop.
fn as_while_loop<'a>(statement: Statement<'a>, words: &Words) -> Vec<Statement<'a>> {
    let read = words.vocabulary.read_counting_loop;
    let parts = (statement.text(0) == "for").then(|| read(&statement.tokens[1..]));
    let Some(parts) = parts.flatten() else {
        return vec![statement];
    };
    let keyword = statement.tokens[0].replaced_by(TokenKind::Word, "while");
    let simple = |tokens, depth| Statement {
        tokens,
        depth,
        opens_block: false,
        file: statement.file,
    };
    let mut statements = vec![
        simple(parts.start, statement.depth),
        statement.with_tokens([&[keyword], &parts.condition[..]].concat()),
        simple(parts.step, statement.depth + 1),
    ];
    statements.retain(|each| !each.tokens.is_empty());
    statements
}

/// Returns an assignment for each variable that a declaration sets. So it makes no difference where
/// a variable is declared, or with which others.
fn as_assignments<'a>(statement: Statement<'a>, words: &Words) -> Vec<Statement<'a>> {
    let is_type = |token: &&Token<'_>| words.role(token.text) == Some(Role::Type);
    let type_length = match statement.tokens.iter().take_while(is_type).count() {
        0 if words.is_name(&statement.tokens[0]) => 1,
        length => length,
    };
    let declares_variable = type_length > 0
        && statement
            .tokens
            .get(type_length)
            .is_some_and(|name| words.is_name(name))
        && ["", "=", ",", "["].contains(&statement.text(type_length + 1));
    if statement.opens_block || !declares_variable {
        return vec![statement];
    }
    let mut variables = tokens::split_outside_brackets(&statement.tokens[type_length..], ",");
    variables.retain(|tokens| tokens.len() > 1);
    let assignment = |tokens: &[Token<'a>]| statement.with_tokens(tokens.to_vec());
    variables.into_iter().map(assignment).collect()
}

/// Turns `x = x + y` into `x += y`.
fn use_compound_assignment(tokens: &mut Vec<Token<'_>>) {
    let Some(target_length) = tokens.iter().position(|token| token.text == "=") else {
        return;
    };
    let (target, value) = (&tokens[..target_length], &tokens[target_length + 1..]);
    let Some(operator) = value.get(target_length) else {
        return;
    };
    let starts_with_target = target.iter().zip(value).all(|(a, b)| a.text == b.text);
    let mut compounds = COMPOUND_ASSIGNMENTS.iter();
    if starts_with_target
        && let Some((_, compound)) = compounds.find(|(plain, _)| *plain == operator.text)
    {
        tokens[target_length].text = compound;
        tokens.drain(target_length + 1..=2 * target_length + 1);
    }
}

/// Such a step is in the header of a `for` loop, at the end of a `while` loop, or is not written.
fn is_step_by_one(statement: &Statement<'_>) -> bool {
    matches!(
        [0, 1, 2, 3].map(|index| statement.text(index)),
        [_, "++" | "--", "", _] | ["++" | "--", _, "", _] | [_, "+=" | "-=", "1", ""]
    )
}

/// A text that stands alone serves as a comment.
fn is_only_text(statement: &Statement<'_>) -> bool {
    matches!(&statement.tokens[..], [only] if matches!(only.kind, TokenKind::Text | TokenKind::Char))
}
