//! Splits tokens into statements, and statements into functions. Braces and the ends of statements
//! are used up here, so it makes no difference whether a block of one statement has braces.

use super::Statement;
use super::words::{PlacedToken, Role, Words};
use crate::languages::vocabulary::Layout;
use crate::syntax::tokens::{Token, TokenKind};

/// A line that ends with one of these goes on in the next, if a bracket is open.
const UNFINISHED_LINE_ENDS: &[&str] = &["(", "[", "{", ",", "+", "and", "or"];

/// The statements of a function. Those that are in no function have no name.
pub struct FunctionGroup<'s, 'a> {
    pub name: Option<&'a str>,
    pub statements: Vec<&'s Statement<'a>>,
}

struct Splitter<'w, 'a> {
    words: &'w Words,
    file: usize,
    finished: Vec<Statement<'a>>,
    current: Vec<Token<'a>>,
    depth: usize,
    open_brackets: Vec<&'a str>,
}

pub fn split<'a>(tokens: &[PlacedToken<'a>], words: &Words, file: usize) -> Vec<Statement<'a>> {
    let mut splitter = Splitter {
        words,
        file,
        finished: Vec::new(),
        current: Vec::new(),
        depth: 0,
        open_brackets: Vec::new(),
    };
    for placed in tokens {
        if splitter.first_text() == "else" {
            splitter.finish(true);
        }
        match words.vocabulary.layout {
            Layout::Indentation => splitter.add_by_indentation(placed),
            Layout::Braces | Layout::OptionalBraces => splitter.add_by_braces(placed),
        }
    }
    splitter.finish(false);
    splitter.finished
}

impl<'a> Splitter<'_, 'a> {
    fn add_by_braces(&mut self, placed: &PlacedToken<'a>) {
        let vocabulary = self.words.vocabulary;
        if placed.indentation.is_some() && vocabulary.directive_start == Some(self.first_text()) {
            self.finish(false);
        }
        let is_in_list = self.open_brackets.last() == Some(&"{");
        let starts_list = is_in_list || ["=", "]"].contains(&self.last_text());
        let has_optional_braces = vocabulary.layout == Layout::OptionalBraces;
        match placed.token.text {
            "{" if !(starts_list && has_optional_braces) => {
                self.finish(true);
                self.depth += 1;
            }
            "}" if !is_in_list => {
                self.finish(false);
                self.depth = self.depth.saturating_sub(1);
            }
            ";" if !self.is_in_loop_header() => self.finish(false),
            ":" if self.current.is_empty() || ["case", "default"].contains(&self.first_text()) => {
                self.finish(false);
            }
            ")" if has_optional_braces && self.open_brackets.len() == 1 && self.is_control() => {
                self.push(placed.token);
                self.finish(true);
            }
            _ => {
                if has_optional_braces && self.first_text() == "do" {
                    self.finish(true);
                }
                self.push(placed.token);
            }
        }
    }

    fn add_by_indentation(&mut self, placed: &PlacedToken<'a>) {
        let text = placed.token.text;
        if let Some(indentation) = placed.indentation {
            // A bracket that is never closed must not swallow the rest of the file.
            let goes_on = indentation > self.depth
                || [")", "]", "}"].contains(&text)
                || UNFINISHED_LINE_ENDS.contains(&self.last_text());
            if self.open_brackets.is_empty() || !goes_on {
                self.finish(self.is_header());
                self.depth = indentation;
            }
        }
        let is_outside_brackets = self.open_brackets.is_empty();
        match text {
            ":" if self.current.is_empty() => self.depth += 1,
            ":" | "{" if is_outside_brackets && self.is_header() => {
                self.finish(true);
                self.depth += 1;
            }
            ";" | "}" if is_outside_brackets => self.finish(false),
            _ => self.push(placed.token),
        }
    }

    fn first_text(&self) -> &'a str {
        self.current.first().map_or("", |token| token.text)
    }

    fn last_text(&self) -> &'a str {
        self.current.last().map_or("", |token| token.text)
    }

    fn is_control(&self) -> bool {
        self.words.role(self.first_text()) == Some(Role::Control)
    }

    fn is_header(&self) -> bool {
        self.is_control() || self.words.role(self.first_text()) == Some(Role::Defining)
    }

    fn is_in_loop_header(&self) -> bool {
        self.first_text() == "for" && !self.open_brackets.is_empty()
    }

    fn push(&mut self, token: Token<'a>) {
        match token.text {
            "(" | "[" | "{" => self.open_brackets.push(token.text),
            ")" | "]" | "}" => drop(self.open_brackets.pop()),
            _ => {}
        }
        self.current.push(token);
    }

    fn finish(&mut self, opens_block: bool) {
        self.open_brackets.clear();
        let tokens = std::mem::take(&mut self.current);
        let first_word = tokens.iter().find(|token| token.kind == TokenKind::Word);
        let mut ignored = self.words.vocabulary.ignored_statements.split_whitespace();
        if !tokens.is_empty()
            && !first_word.is_some_and(|first| ignored.any(|word| word == first.text))
        {
            self.finished.push(Statement {
                tokens,
                depth: self.depth,
                opens_block,
                file: self.file,
            });
        }
    }
}

/// Returns the name of the function that `statement` starts, if it starts one.
pub fn defined_function<'a>(statement: &Statement<'a>, words: &Words) -> Option<&'a str> {
    if !statement.opens_block || words.role(statement.text(0)) == Some(Role::Control) {
        return None;
    }
    let tokens = &statement.tokens;
    let (name, before) =
        tokens[..tokens.iter().position(|token| token.text == "(")?].split_last()?;
    let is_expression = before.iter().any(|token| ["=", "."].contains(&token.text));
    (name.kind == TokenKind::Word && !is_expression).then_some(name.text)
}

/// A function that is defined within another is a function of its own.
pub fn by_function<'s, 'a>(
    statements: &'s [Statement<'a>],
    words: &[Words],
) -> Vec<FunctionGroup<'s, 'a>> {
    let mut groups: Vec<FunctionGroup<'s, 'a>> = Vec::new();
    let new_group = |name| FunctionGroup {
        name,
        statements: Vec::new(),
    };
    for in_file in statements.chunk_by(|a, b| a.file == b.file) {
        let top_level = groups.len();
        groups.push(new_group(None));
        // Each function that has not ended has its depth and its index here.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for statement in in_file {
            while open
                .pop_if(|(depth, _)| *depth >= statement.depth)
                .is_some()
            {}
            if let Some(name) = defined_function(statement, &words[statement.file]) {
                open.push((statement.depth, groups.len()));
                groups.push(new_group(Some(name)));
            }
            let index = open.last().map_or(top_level, |(_, index)| *index);
            groups[index].statements.push(statement);
        }
    }
    groups
}
