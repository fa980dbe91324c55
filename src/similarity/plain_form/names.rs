//! Tells the names that a program chose, which a copy can change, from those of its libraries.

use std::collections::HashSet;

use super::Statement;
use super::statements::defined_function;
use super::words::{MEMBER_OPERATORS, Role, Words};
use crate::similarity::hash_of;
use crate::syntax::tokens::{self, Token, TokenKind};

/// A token in the plain form. Each number is a hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    /// A keyword, an operator, or a name from a library.
    Fixed(u64),
    /// A name that the program chose. Only where it recurs matters.
    OwnName(u64),
    Number(u64),
    Text(u64),
}

#[derive(Default)]
pub struct Names<'a> {
    /// The functions and types that the program defines.
    definitions: HashSet<&'a str>,
    variables: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn declared_in(statements: &[Statement<'a>], words: &[Words]) -> Self {
        let mut names = Self::default();
        for (before, statement) in statements.iter().zip(statements.iter().skip(1)) {
            if before.opens_block && before.text(0) == "enum" {
                let variants = tokens::split_outside_brackets(&statement.tokens, ",").into_iter();
                let firsts = variants.filter_map(|variant| variant.first());
                names.definitions.extend(
                    firsts
                        .filter(|first| first.kind == TokenKind::Word)
                        .map(|first| first.text),
                );
            }
        }
        for statement in statements {
            let words = &words[statement.file];
            names.definitions.extend(defined_function(statement, words));
            for (index, token) in statement.tokens.iter().enumerate() {
                if !words.is_name(token) {
                    continue;
                }
                let before = index
                    .checked_sub(1)
                    .map_or("", |before| statement.text(before));
                if words.role(before) == Some(Role::Defining) {
                    names.definitions.insert(token.text);
                } else if stands_alone(before, statement.tokens.get(index + 1), words)
                    || is_constructed(statement, index, words)
                {
                    names.variables.insert(token.text);
                }
            }
        }
        names
    }

    pub fn symbols(&self, tokens: &[Token<'_>], words: &Words) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(tokens.len());
        for (index, token) in tokens.iter().enumerate() {
            let is_method = index > 0
                && MEMBER_OPERATORS.contains(&tokens[index - 1].text)
                && tokens.get(index + 1).is_some_and(|next| next.text == "(");
            let is_own = || {
                self.definitions.contains(token.text)
                    || (!is_method && self.variables.contains(token.text))
            };
            symbols.push(match token.kind {
                TokenKind::Number => Symbol::Number(hash_of(token.text)),
                TokenKind::Text | TokenKind::Char => Symbol::Text(hash_of(wording(token.text))),
                TokenKind::Word if words.role(token.text) == Some(Role::Type) => {
                    Symbol::Fixed(hash_of("a type"))
                }
                TokenKind::Symbol if token.text.starts_with('\'') => {
                    Symbol::Fixed(hash_of("a label"))
                }
                TokenKind::Word if is_own() => Symbol::OwnName(hash_of(token.text)),
                _ => Symbol::Fixed(hash_of(facing_left(token.text))),
            });
        }
        symbols
    }
}

/// A library's name is called, has members, is a member, or is the type of a name that follows it.
/// A variable stands by itself somewhere, if only where it is first set.
fn stands_alone(before: &str, after: Option<&Token<'_>>, words: &Words) -> bool {
    let is_used_like_a_library = after.is_some_and(|after| {
        [".", "::", "(", "!", "<"].contains(&after.text) || words.is_name(after)
    });
    !MEMBER_OPERATORS.contains(&before) && !is_used_like_a_library
}

/// Returns whether the name with this index is declared with arguments, as in `Counter c(10)`.
fn is_constructed(statement: &Statement<'_>, index: usize, words: &Words) -> bool {
    let is_part_of_type = |token: &Token<'_>| {
        words.is_name(token)
            || words.role(token.text) == Some(Role::Type)
            || ["::", "<", ">", ">>", ",", "*"].contains(&token.text)
    };
    let before = &statement.tokens[..index];
    let ends_type = |last: &Token<'_>| last.kind == TokenKind::Word || last.text.starts_with('>');
    statement.text(index + 1) == "("
        && before.last().is_some_and(ends_type)
        && before.iter().all(is_part_of_type)
}

/// Returns the letters and digits of a text. What is in braces may be a variable's name.
fn wording(literal: &str) -> String {
    let outside_braces = literal.split(['{', '}']).step_by(2).flat_map(str::chars);
    let letters = outside_braces.filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// With names blanked, `a > b` is then the same as `b < a`.
fn facing_left(operator: &str) -> &str {
    match operator {
        ">" => "<",
        ">=" => "<=",
        other => other,
    }
}
