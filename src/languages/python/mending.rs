//! Proposes edits for Python's syntax errors.

mod indentation;

use crate::languages::mending::names::Dictionary;
use crate::languages::mending::{Edit, Mending, Slip, characters, punctuation, quotes};
use crate::syntax::tokens::{Lexicon, SingleQuotes};

pub static LEXICON: Lexicon = Lexicon {
    line_comment: "#",
    has_block_comments: false,
    single_quotes: SingleQuotes::Text,
    long_quotes: &["\"\"\"", "'''"],
};

pub static MENDING: Mending = Mending {
    lexicon: &LEXICON,
    attempts: 40,
    stage_of: |_| 0,
    propose,
    set_aside: None,
};

static DICTIONARY: Dictionary = Dictionary {
    keywords: "False None True and as assert break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield",
    library: "abs append dict enumerate float input int len list max min open print range round set \
        sorted str sum tuple zip",
    borrowed: &[
        ("& &", "and"),
        ("| |", "or"),
        ("else if", "elif"),
        ("elseif", "elif"),
        ("catch", "except"),
        ("throw", "raise"),
        ("function", "def"),
        ("+ +", " += 1"),
        ("- -", " -= 1"),
    ],
};

fn propose(slip: &Slip<'_>) -> Vec<Edit> {
    if slip.says(&[
        "IndentationError",
        "TabError",
        "outside function",
        "outside loop",
        "in loop",
    ]) {
        return indentation::propose(slip, 0);
    }
    let mut edits = Vec::from_iter(characters::propose(slip));
    edits.extend(quotes::propose(slip));
    edits.extend(for_statement(slip));
    edits.extend(DICTIONARY.near_error(slip));
    edits.extend(punctuation::near_error(slip, ":"));
    edits.extend(punctuation::comment_sign(slip));
    edits.retain(|edit| !makes_nonsense(slip, edit));
    if ["else", "elif", "except", "finally"].contains(&slip.code.text(slip.tokens_on_line().start))
    {
        edits.extend(indentation::propose(slip, 5));
    }
    edits
}

/// Python accepts much that nobody means, such as `total, values` or `name: text` as a statement.
fn makes_nonsense(slip: &Slip<'_>, edit: &Edit) -> bool {
    let code = slip.code;
    let (span, text) = &edit.changes[0];
    let next = code
        .tokens
        .partition_point(|token| token.start < span.start);
    let line = code.tokens_on(edit.line);
    let is_within = |opener: &str, closer: &str| code.surplus_of(opener, closer, 0..next) > 0;
    let first_word = code.text(line.start);
    let is_assignment = line.clone().any(|index| code.text(index) == "=");
    // The `f` before a literal is part of it.
    let is_before_literal = code.file.text[span.start..].starts_with(['"', '\'']);
    if span.is_empty() && is_before_literal && ["f", "r", "b"].contains(&code.text_before(next)) {
        return true;
    }
    match text.as_str() {
        ";" | "++;" | "--;" => true,
        ":" => {
            next < line.end
                && !is_within("{", "}")
                && !is_within("[", "]")
                && !DICTIONARY.is_keyword(first_word)
        }
        "," => {
            !is_within("(", ")")
                && !is_within("[", "]")
                && !is_within("{", "}")
                && !["import", "from", "return"].contains(&first_word)
                && code.text_before(next) != "]"
        }
        "()" => first_word != "def",
        " =" => is_assignment || DICTIONARY.is_keyword(first_word),
        "." => {
            code.text(next + 1) == "="
                || first_word == "for"
                || code.text_before(next) == "]" && code.text(next + 1) == "["
        }
        _ => false,
    }
}

/// Proposes edits that depend on what kind of statement the error's line is.
fn for_statement(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let line = slip.tokens_on_line();
    let mut edits = Vec::new();
    if line.len() < 2 {
        return edits;
    }
    let (first, last) = (line.start, line.end - 1);
    if code.text(first) == "else" && code.text(first + 1) != ":" && code.text(last) == ":" {
        edits.push(code.replace(first..first + 1, "elif", 3));
    }
    if code.text(first + 1) == "(" && code.has_phrase(last - 1, ") :") {
        edits.push(code.insert_before(first, "def ", 6));
    }
    if code.has_phrase(first, "elif :") {
        edits.push(code.replace(first..first + 1, "else", 2));
    }
    let is_declaration = [
        "int", "float", "double", "str", "String", "bool", "var", "let",
    ]
    .contains(&code.text(first));
    if is_declaration && code.is_word(first + 1) && code.text(first + 2) == "=" {
        edits.push(code.remove(first..first + 1, 2));
    }
    if code.has_phrase(first, "for each") {
        edits.push(code.remove(first + 1..first + 2, 2));
    } else if code.text(first) == "for"
        && code.is_word(first + 2)
        && !line.clone().any(|index| code.text(index) == "in")
    {
        edits.push(code.insert_after(first + 1, " in", 6));
    }
    let is_condition = ["if", "elif", "while", "return", "assert"].contains(&code.text(first));
    for index in line {
        let is_lone =
            !["=", "<", ">", "!"].contains(&code.text_before(index)) && code.text(index + 1) != "=";
        match code.text(index) {
            "=" if is_lone && is_condition => {
                edits.push(code.replace(index..index + 1, "==", 2 + slip.distance_to(index)))
            }
            "=" if is_lone && code.surplus_of("{", "}", 0..index) > 0 => {
                edits.push(code.replace(index..index + 1, ":", 5))
            }
            "!" if is_lone => edits.push(code.replace(index..index + 1, "not ", 3)),
            "print" if index < last && slip.says(&["Missing parentheses"]) => {
                let opener = code.change(
                    code.tokens[index].end()..code.tokens[index + 1].start,
                    "(",
                    0,
                );
                let edit = opener.and(code.insert_after(last, ")", 0));
                edits.push(edit.described("Put brackets round what `print` is to print."));
            }
            _ => {}
        }
    }
    edits
}
