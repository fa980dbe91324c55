//! Brings a program to a plain form, which the usual disguises of a copy do not change.
//!
//! Each step works on tokens and statements, and none needs the code to compile.

mod dead_code;
mod names;
mod rewrites;
mod statements;
mod words;

use crate::languages::vocabulary::Vocabulary;
use crate::syntax::tokens::Token;
use names::Names;
pub use names::Symbol;
use words::Words;

/// A source file as it was handed in.
#[derive(Clone)]
pub struct CodeFile {
    pub path: String,
    pub text: String,
    pub vocabulary: &'static Vocabulary,
}

/// A statement, or the line that starts a branch, a loop or a definition.
#[derive(Clone)]
struct Statement<'a> {
    /// There is at least one.
    tokens: Vec<Token<'a>>,
    /// This is greater for the statements within a block than for the one that opens it.
    depth: usize,
    opens_block: bool,
    /// The index of its file.
    file: usize,
}

pub struct PlainStatement {
    pub symbols: Vec<Symbol>,
    /// The index of its file.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
}

/// The statements of one function, or those of a file that are in no function.
pub struct Function {
    pub statements: Vec<PlainStatement>,
    /// Whether nothing in the program leads to it.
    pub is_unused: bool,
    /// Whether these are the statements that are in no function.
    pub is_top_level: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeadCode {
    Dropped,
    /// This is for starter code, whose variables may be read only once a student has filled it in.
    Kept,
}

pub fn functions(files: &[CodeFile], dead_code: DeadCode) -> Vec<Function> {
    let words = Vec::from_iter(files.iter().map(|file| Words::new(file.vocabulary)));
    let mut statements = Vec::new();
    for (index, (file, words)) in files.iter().zip(&words).enumerate() {
        statements.extend(statements::split(&words.read(&file.text), words, index));
    }
    let names = Names::declared_in(&statements, &words);
    let mut statements = rewrites::apply(statements, &words);
    if dead_code == DeadCode::Dropped {
        dead_code::drop_from(&mut statements);
    }
    let groups = statements::by_function(&statements, &words);
    let unused = dead_code::unused_functions(&groups, &words);
    let plain = |statement: &&Statement<'_>| PlainStatement {
        symbols: names.symbols(&statement.tokens, &words[statement.file]),
        file: statement.file,
        first_line: statement.tokens[0].line,
        last_line: statement.tokens[statement.tokens.len() - 1].line,
    };
    let mut functions = Vec::new();
    for (group, is_unused) in groups.iter().zip(unused) {
        functions.push(Function {
            statements: group.statements.iter().map(plain).collect(),
            is_unused,
            is_top_level: group.name.is_none(),
        });
    }
    functions
}

impl<'a> Statement<'a> {
    /// Returns the text of the token with this index, which is empty past the end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn with_tokens(&self, tokens: Vec<Token<'a>>) -> Self {
        Self { tokens, ..*self }
    }
}

#[cfg(test)]
mod tests;
