//! Proposes edits for the errors of gcc and clang.

use crate::languages::command::messages;
use crate::languages::mending::names::{self, Dictionary};
use crate::languages::mending::{Edit, Slip, braces, characters, punctuation, quotes, statements};
use crate::syntax::tokens::{Lexicon, SingleQuotes, TokenKind};

use super::includes;

pub static LEXICON: Lexicon = Lexicon {
    line_comment: "//",
    has_block_comments: true,
    single_quotes: SingleQuotes::Character,
    long_quotes: &[],
};

/// Each row has a header, and the names from it that beginners use.
pub type Headers = &'static [(&'static str, &'static str)];

const TYPES: &[&str] = &["int", "long", "double", "float", "char", "bool", "string"];

const SYNTAX_ERRORS: &[&str] = &[
    "expected",
    "stray",
    "missing terminating",
    "unterminated",
    "invalid suffix",
    "extraneous",
    "not allowed here",
    "without a previous",
    "expects",
    "unable to find",
    "extended character",
];

const UNKNOWN_NAME_ERRORS: &[&str] = &[
    "undeclared",
    "not declared",
    "not been declared",
    "unknown type name",
    "does not name a",
    "member named",
    "not a member of",
    "undefined reference",
    "undefined symbol",
    "implicit declaration",
    "incomplete type",
    "no template named",
];

/// Linking comes after compiling.
pub fn stage_of(message: &str) -> usize {
    usize::from(messages::linker_errors(message).next().is_some())
}

/// These compilers parse and check in one pass, so a slip in the syntax may first show as another
/// kind of error.
pub fn propose(slip: &Slip<'_>, dictionary: &Dictionary, headers: Headers) -> Vec<Edit> {
    let mut edits = Vec::from_iter(characters::propose(slip));
    edits.extend(quotes::propose(slip));
    edits.extend(for_directives(slip, headers));
    edits.extend(for_meaning(slip));
    edits.extend(
        punctuation::comment_sign(slip)
            .filter(|_| slip.says(&["stray", "invalid preprocessing", "expected"])),
    );
    for index in unknown_names(slip) {
        edits.extend(dictionary.for_unknown_name(slip, index));
        edits.extend(statements::for_undeclared_variable(slip.code, index));
        edits.extend(includes_for(slip, slip.code.text(index), headers));
        edits.extend(prototype_for(slip, slip.code.text(index)));
    }
    let is_syntax_error = slip.says(SYNTAX_ERRORS);
    if is_syntax_error || !slip.code.file.is_well_formed() {
        edits.extend(braces::propose(slip));
        let mut marks = punctuation::near_error(slip, ";");
        // Adding to a literal compiles here, but does not join texts.
        marks.retain(|edit| edit.changes[0].1 != " +");
        edits.extend(marks);
        edits.extend(statements::near_error(slip, TYPES));
        edits.extend(statements::semicolons_before_bodies(slip));
        edits.extend(dictionary.near_error(slip));
    }
    if is_syntax_error {
        edits.extend(braces::misplaced(slip));
    }
    edits
}

/// Returns the words that a message puts in quotes, before any suggestion of its own.
fn quoted_words(message: &str) -> impl Iterator<Item = &str> {
    let complaint = message.split(';').next().unwrap_or_default();
    let quoted = complaint.split(['‘', '’', '\'', '`']).skip(1).step_by(2);
    quoted.filter_map(|text| text.split(['(', '<']).next()?.rsplit([' ', ':']).next())
}

/// Returns the tokens on the error's line whose names the compiler does not know.
pub fn unknown_names(slip: &Slip<'_>) -> Vec<usize> {
    if !slip.says(UNKNOWN_NAME_ERRORS) {
        return Vec::new();
    }
    let code = slip.code;
    let index_of = |word: &str| {
        let uses = slip
            .tokens_on_line()
            .filter(|index| code.is_word(*index) && code.text(*index) == word);
        uses.min_by_key(|index| index.abs_diff(slip.at))
    };
    quoted_words(slip.message).filter_map(index_of).collect()
}

/// Returns the line after the last `#include` that comes before the error.
pub fn line_after_includes(slip: &Slip<'_>) -> usize {
    let code = slip.code;
    let last = (0..slip.at)
        .rev()
        .find(|index| code.has_phrase(*index, "# include"));
    last.map_or(code.line_of(0), |index| code.line_of(index) + 1)
}

fn includes_for(slip: &Slip<'_>, name: &str, headers: Headers) -> Vec<Edit> {
    let text = &slip.code.file.text;
    let is_lacking = |(header, names): &&(&str, &str)| {
        names.split_whitespace().any(|known| known == name)
            && !includes::find(text).any(|found| found.name == *header)
    };
    let add = |(header, _): &(&str, &str)| {
        slip.code.insert_line(
            line_after_includes(slip),
            &format!("#include <{header}>"),
            0,
        )
    };
    headers.iter().filter(is_lacking).map(add).collect()
}

/// Declares a function that is used above its definition.
fn prototype_for(slip: &Slip<'_>, name: &str) -> Option<Edit> {
    let code = slip.code;
    let uses = code.indexes_of(name);
    let heading = uses.iter().skip(1).find_map(|index| {
        let closer = code.partner_of(index + 1)?;
        let start = code.line_around(*index).start;
        let is_definition = code.text(closer + 1) == "{"
            && start < *index
            && code.line_of(closer) == code.line_of(start);
        is_definition.then(|| code.source_of(start..closer + 1))
    })?;
    let is_outermost = |index: &usize| {
        code.starts_line(*index)
            && code.surplus_of("{", "}", 0..*index) == 0
            && code.text(*index) != "{"
    };
    let user = (0..=uses[0]).rev().find(is_outermost)?;
    let edit = code.insert_line(code.line_of(user), &format!("{heading};"), 2);
    Some(edit.described(format!(
        "Declare `{name}` before it is used, by adding the line `{heading};` here."
    )))
}

fn for_meaning(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    if slip.says(&["lvalue required", "not assignable"]) {
        edits.extend(statements::comparisons_for_assignments(slip));
    }
    if slip.says(&["redefinition of", "redeclaration of"]) {
        edits.extend(statements::assignment_for_declaration(slip));
    }
    if slip.says(&["must return"])
        && let Some(index) = slip
            .tokens_on_line()
            .find(|index| code.has_phrase(*index, "void main"))
    {
        edits.push(code.replace(index..index + 1, "int", 0));
    }
    if slip.says(&["called object", "used as a function"]) {
        let factors = slip
            .tokens_on_line()
            .filter(|index| code.is(*index, TokenKind::Number) && code.text(index + 1) == "(");
        edits.extend(factors.map(|index| code.insert_after(index, " * ", 3)));
    }
    if slip.says(&["conflicting types for"]) {
        edits.extend(prototype_for(slip, code.text(slip.at)));
    }
    if slip.says(&["const char", "comparison between pointer"]) {
        edits.extend(statements::other_quotes(slip));
    }
    if slip.says(&["keyword to refer", "must use 'struct'"]) && code.is_word(slip.at) {
        edits.push(code.insert_before(slip.at, "struct ", 1));
    }

    if slip.says(&["invalid operands"]) {
        let formats = slip
            .tokens_on_line()
            .filter(|index| code.is(*index, TokenKind::Text) && code.text(index + 1) == "&");
        edits.extend(formats.map(|index| code.insert_after(index, ",", 1)));
    }
    let is_about_pointer = slip.says(&["->", "pointer"]);
    for index in slip.tokens_on_line() {
        let cost = 2 + slip.distance_to(index);
        if is_about_pointer && code.text(index) == "." {
            edits.push(code.replace(index..index + 1, "->", cost));
        } else if is_about_pointer && code.has_phrase(index, "- >") {
            edits.push(code.replace(index..index + 2, ".", cost));
        }
    }
    let mut percents = Vec::from_iter(
        slip.tokens_on_line()
            .filter(|index| code.has_phrase(*index, ", %")),
    );
    percents.iter_mut().for_each(|comma| *comma += 1);
    edits.extend(code.replace_each(&percents, 1, "&", 2));
    edits
}

fn for_directives(slip: &Slip<'_>, headers: Headers) -> Vec<Edit> {
    let code = slip.code;
    let line = slip.tokens_on_line();
    let mut edits = Vec::new();
    for directive in ["include", "define"] {
        if code.text(line.start) == directive {
            edits.push(code.insert_before(line.start, "#", 0));
        } else if code.text(line.start) == "#"
            && let Some(cost) = names::cost_of_respelling(code.text(line.start + 1), directive)
        {
            edits.push(code.replace(line.start + 1..line.start + 2, directive, cost));
        }
    }
    if code.has_phrase(line.start, "# include") && line.len() > 2 {
        let written = code
            .source_of(line.start + 2..line.end)
            .trim_matches(['<', '>', '"', ';', ' ']);
        let stem = |header: &str| header.trim_end_matches(".h").to_owned();
        for (header, _) in headers {
            if let Some(cost) = names::cost_of_respelling(&stem(written), &stem(header))
                .or((written == *header).then_some(0))
                .or((stem(written) == stem(header)).then_some(1))
            {
                edits.push(code.replace(line.start + 2..line.end, &format!("<{header}>"), cost));
            }
        }
    }
    // A slip in a macro shows where the macro is used.
    let is_in_play = |index: usize| {
        code.line_of(index) == slip.line
            || line.clone().any(|at| code.text(at) == code.text(index + 2))
    };
    for index in code
        .all()
        .filter(|index| code.has_phrase(*index, "# define") && is_in_play(*index))
    {
        let last = code.line_around(index).end - 1;
        if code.text(last) == ";" {
            edits.push(code.remove(last..last + 1, 2));
        }
        if code.text(index + 3) == "=" {
            edits.push(code.remove(index + 3..index + 4, 2));
        }
    }
    edits
}
