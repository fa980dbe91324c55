//! Reads a file's tokens, without those that say nothing about what the program does.

use std::collections::HashMap;

use crate::languages::vocabulary::Vocabulary;
use crate::syntax::tokens::{self, Token, TokenKind};

const SHARED_CONTROL_WORDS: &str = "if else for while";
const TWO_CHARACTER_OPERATORS: &[&str] = &[
    "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "->", "::", "<<",
    ">>", "..", "=>",
];
/// The tokens that reach into an object or a module.
pub const MEMBER_OPERATORS: &[&str] = &[".", "->", "::"];
/// The most letters that mark a kind of string, as in `rf"…"`.
const MAX_STRING_PREFIX_LENGTH: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Control,
    Defining,
    Keyword,
    Type,
    Ignored,
}

/// A [`Vocabulary`], in which words can be looked up.
pub struct Words {
    pub vocabulary: &'static Vocabulary,
    roles: HashMap<&'static str, Role>,
}

/// A token, with the indentation of its line if it is the first there.
#[derive(Clone, Copy)]
pub struct PlacedToken<'a> {
    pub token: Token<'a>,
    pub indentation: Option<usize>,
}

impl Words {
    pub fn new(vocabulary: &'static Vocabulary) -> Self {
        let lists = [
            (SHARED_CONTROL_WORDS, Role::Control),
            (vocabulary.control_words, Role::Control),
            (vocabulary.defining_words, Role::Defining),
            (vocabulary.keywords, Role::Keyword),
            (vocabulary.types, Role::Type),
            (vocabulary.ignored_words, Role::Ignored),
        ];
        let mut roles = HashMap::new();
        for (list, role) in lists {
            roles.extend(list.split_whitespace().map(|word| (word, role)));
        }
        Self { vocabulary, roles }
    }

    pub fn role(&self, text: &str) -> Option<Role> {
        self.roles.get(text).copied()
    }

    /// Returns whether it is a word that a program or a library chose, and the language did not.
    pub fn is_name(&self, token: &Token<'_>) -> bool {
        token.kind == TokenKind::Word && self.role(token.text).is_none()
    }

    pub fn read<'a>(&self, text: &'a str) -> Vec<PlacedToken<'a>> {
        let all = with_whole_operators(text, tokens::code(text, self.vocabulary.lexicon));
        let mut kept = Vec::new();
        let mut indentation = None;
        for (index, token) in all.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &all[before]);
            let gap_start = before.map_or(0, Token::end);
            if let Some(line_end) = text[gap_start..token.start].rfind('\n') {
                indentation = Some(token.start - (gap_start + line_end + 1));
            }
            if self.is_left_out(before, token, all.get(index + 1)) {
                continue;
            }
            for token in self.spelt_out(token) {
                let indentation = indentation.take();
                kept.push(PlacedToken { token, indentation });
            }
        }
        kept
    }

    fn is_left_out(
        &self,
        before: Option<&Token<'_>>,
        token: &Token<'_>,
        after: Option<&Token<'_>>,
    ) -> bool {
        let is_qualifier = |word: &str| {
            word == self.vocabulary.own_object || self.role(word) == Some(Role::Ignored)
        };
        if MEMBER_OPERATORS.contains(&token.text) {
            return before.is_some_and(|before| is_qualifier(before.text));
        }
        let starts_string = after.is_some_and(|after| {
            matches!(after.kind, TokenKind::Text | TokenKind::Char) && after.start == token.end()
        });
        let is_string_prefix =
            starts_string && token.text.len() <= MAX_STRING_PREFIX_LENGTH && self.is_name(token);
        is_qualifier(token.text) || is_string_prefix
    }

    fn spelt_out<'a>(&self, token: &Token<'a>) -> impl Iterator<Item = Token<'a>> {
        let mut synonyms = self.vocabulary.synonyms.iter();
        let meaning = synonyms.find(|(word, _)| *word == token.text);
        let words = meaning.into_iter().flat_map(|(_, words)| words.split(' '));
        let replacements = words.map(|word| token.replaced_by(TokenKind::Word, word));
        replacements.chain(meaning.is_none().then_some(*token))
    }
}

fn with_whole_operators<'a>(text: &'a str, tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
    let mut joined: Vec<Token<'a>> = Vec::with_capacity(tokens.len());
    for token in tokens {
        if let Some(last) = joined.last_mut()
            && TWO_CHARACTER_OPERATORS.contains(&&text[last.start..token.end()])
        {
            last.text = &text[last.start..token.end()];
        } else {
            joined.push(token);
        }
    }
    joined
}
