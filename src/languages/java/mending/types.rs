//! Proposes edits to the type of a variable or a literal.

use crate::languages::mending::{Code, Edit, Slip, statements};
use crate::syntax::tokens::TokenKind;

/// Each primitive type, with the class that stands for it in a list.
const BOXES: &[(&str, &str)] = &[
    ("int", "Integer"),
    ("long", "Long"),
    ("double", "Double"),
    ("float", "Float"),
    ("char", "Character"),
    ("boolean", "Boolean"),
];

pub fn for_mismatch(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    for index in slip.tokens_on_line() {
        let text = code.text(index);
        let is_type_argument = ["<", ","].contains(&code.text_before(index))
            && [">", ","].contains(&code.text(index + 1));
        for (primitive, class) in BOXES {
            if text == *primitive && is_type_argument {
                edits.push(code.replace(index..index + 1, class, 1));
            } else if text == *class && code.is_word(index + 1) {
                edits.push(code.replace(index..index + 1, primitive, 4));
            }
        }
        if code.is(index, TokenKind::Number)
            && text.contains('.')
            && slip.says(&["double to float"])
        {
            edits.push(code.insert_after(index, "f", 2));
        }
        if code.is_word(index + 1) && code.has_phrase(index + 2, &format!("= new {text} [")) {
            edits.push(code.insert_after(index, "[]", 2));
        }
    }
    edits
}

/// Declares the variable at `index`, if what is assigned to it there shows its type.
pub fn declaration_for(code: &Code<'_>, index: usize) -> Option<Edit> {
    if !code.follows_statement(index) || code.text(index + 1) != "=" {
        return None;
    }
    let type_name = match (code.text(index + 2), code.text(index + 4)) {
        _ if code.is(index + 2, TokenKind::Text) => "String",
        ("true" | "false", _) => "boolean",
        ("new", "(") => code.text(index + 3),
        (_, "nextInt") => "int",
        (_, "nextDouble") => "double",
        (_, "next" | "nextLine") => "String",
        _ => return None,
    };
    Some(statements::declare(code, index, type_name))
}
