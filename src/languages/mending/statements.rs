//! Mends the statements that languages with braces and semicolons share.

use super::code::quoted;
use super::{Code, Edit, Slip};
use crate::syntax::tokens::TokenKind;

/// Proposes edits to the statements near a syntax error. `types` are the language's type keywords.
pub fn near_error(slip: &Slip<'_>, types: &[&str]) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    for index in slip.nearby_tokens() {
        let is_after_bracket = code.text(index + 1) == "(";
        match code.text(index) {
            "for" if is_after_bracket => edits.extend(semicolons_for_commas(code, index + 1)),
            "if" | "while" | "switch" => edits.extend(brackets_round_condition(code, index)),
            "else" if is_after_bracket => edits.push(code.insert_after(index, " if", 4)),
            word if types.contains(&word)
                && code.is_word(index + 1)
                && ["(", ","].contains(&code.text_before(index)) =>
            {
                edits.push(code.remove(index..index + 1, 13));
            }
            _ => {}
        }
    }
    if code.text(slip.at) == "else" {
        edits.extend(for_lone_else(code, slip.at));
    }
    edits
}

fn semicolons_for_commas(code: &Code<'_>, opener: usize) -> Option<Edit> {
    let closer = code.partner_of(opener)?;
    let is_outermost = |index: &usize| code.surplus_of("(", ")", opener..*index) == 1;
    let commas = (opener..closer)
        .filter(|index| code.text(*index) == ",")
        .take(3);
    let [first, second] = Vec::from_iter(commas.filter(is_outermost))[..] else {
        return None;
    };
    let edit = code.replace_each(&[first, second], 1, ";", 2)?;
    Some(edit.described("Put `;` between the three parts of the `for`, in place of `,`."))
}

fn brackets_round_condition(code: &Code<'_>, keyword: usize) -> Option<Edit> {
    let line = code.line_around(keyword);
    let end = (keyword..line.end)
        .find(|index| ["{", ";"].contains(&code.text(*index)))
        .unwrap_or(line.end);
    if end <= keyword + 1 || code.partner_of(keyword + 1) == Some(end - 1) {
        return None;
    }
    let edit = code
        .insert_before(keyword + 1, "(", 5)
        .and(code.insert_after(end - 1, ")", 0));
    Some(edit.described(format!(
        "Put the whole condition of the `{}` in brackets.",
        code.text(keyword)
    )))
}

/// The `if` before an `else` has ended too soon: at a `;`, or for want of braces.
fn for_lone_else(code: &Code<'_>, lone: usize) -> Vec<Edit> {
    let mut edits =
        Vec::from_iter((code.text_before(lone) == ";").then(|| code.remove(lone - 1..lone, 6)));
    let is_level =
        |index: &usize| code.text(*index) == "if" && code.surplus_of("{", "}", *index..lone) == 0;
    let keyword = (0..lone).rev().find(is_level);
    let Some(closer) = keyword.and_then(|keyword| code.partner_of(keyword + 1)) else {
        return edits;
    };
    match code.text(closer + 1) {
        ";" => edits.push(code.remove(closer + 1..closer + 2, 1)),
        "{" => {}
        _ if closer < lone => {
            let edit = code
                .insert_after(closer, " {", 7)
                .and(code.insert_before(lone, "} ", 0));
            edits.push(edit.described(
                "Put braces round all the statements between this `if` and its `else`.",
            ));
        }
        _ => {}
    }
    edits
}

/// Proposes `==` for each `=` within brackets on the error's line.
pub fn comparisons_for_assignments(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let line = slip.tokens_on_line();
    let is_assignment = |index: &usize| {
        code.text(*index) == "="
            && code.text(index + 1) != "="
            && (code.is_operand(index.wrapping_sub(1))
                || [")", "]"].contains(&code.text_before(*index)))
            && (code.surplus_of("(", ")", line.start..*index) > 0
                || code.text(line.start) == "return")
    };
    let places = line.clone().filter(is_assignment);
    places
        .map(|index| code.replace(index..index + 1, "==", 4 + slip.distance_to(index)))
        .collect()
}

/// Proposes the other kind of quotes for each literal on the error's line that could take them.
pub fn other_quotes(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let wants_character = slip.says(&[
        "to char",
        "to Character",
        "type: char",
        "type:  char",
        "char and",
        "and char",
        "comparison between pointer",
        "to ‘char’",
        "to 'char'",
    ]);
    let mut edits = Vec::new();
    for index in slip.tokens_on_line() {
        let token = code.tokens[index];
        let quote = match token.kind {
            TokenKind::Char if token.text.ends_with('\'') => '"',
            // A character is a number too, so this would compile wherever a number is wanted.
            TokenKind::Text
                if wants_character
                    && token.text.ends_with('"')
                    && token.unquoted().chars().count() == 1 =>
            {
                '\''
            }
            _ => continue,
        };
        if let Some(inside) = token.text.get(1..token.text.len() - 1) {
            let cost = 4 + slip.distance_to(index);
            edits.push(code.replace(index..index + 1, &format!("{quote}{inside}{quote}"), cost));
        }
    }
    edits
}

/// Proposes edits for a variable that is not declared where the token at `index` uses it.
pub fn for_undeclared_variable(code: &Code<'_>, index: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    let starts_statement =
        code.follows_statement(index) || index >= 2 && code.has_phrase(index - 2, "for (");
    if starts_statement
        && code.text(index + 1) == "="
        && code.is(index + 2, TokenKind::Number)
        && code.text(index + 3) == ";"
    {
        let type_name = if code.text(index + 2).contains('.') {
            "double"
        } else {
            "int"
        };
        edits.push(declare(code, index, type_name));
    }
    // A `;` straight after a loop's heading ends the loop, and the life of its variable.
    if let Some(keyword) = (0..index).rev().find(|at| code.has_phrase(*at, "for ("))
        && let Some(closer) = code.partner_of(keyword + 1)
        && code.text(closer + 1) == ";"
    {
        edits.push(code.remove(closer + 1..closer + 2, 2));
    }
    edits
}

/// Makes a declaration of the assignment to the variable at `index`.
pub fn declare(code: &Code<'_>, index: usize, type_name: &str) -> Edit {
    let name = quoted(code.text(index));
    let edit = code.insert_before(index, &format!("{type_name} "), 6);
    edit.described(format!(
        "Declare {name}, by writing `{type_name}` before it."
    ))
}

/// Makes an assignment of a second declaration, which has the variable's name at the error.
pub fn assignment_for_declaration(slip: &Slip<'_>) -> Option<Edit> {
    let (code, name) = (slip.code, slip.at);
    let type_name = name.checked_sub(1).filter(|index| code.is_word(*index))?;
    // An inner loop needs a counter of its own.
    let is_assignable = code.text(name + 1) == "=" && code.text_before(type_name) != "(";
    let edit = is_assignable.then(|| code.remove(type_name..name, 8))?;
    let (type_name, name) = (quoted(code.text(type_name)), quoted(code.text(name)));
    Some(edit.described(format!(
        "Remove the {type_name} before {name}, which is declared already."
    )))
}

/// Proposes to remove a `;` that parts a function's heading from its body.
pub fn semicolons_before_bodies(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let places = slip
        .nearby_tokens()
        .filter(|index| code.has_phrase(*index, ") ; {"));
    places
        .map(|index| code.remove(index + 1..index + 2, 1))
        .collect()
}
