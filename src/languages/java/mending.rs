//! Proposes edits for javac's errors.

mod dictionary;
mod methods;
mod types;

use super::syntax::tokens::LEXICON;
use crate::languages::mending::{
    Edit, Mending, Slip, braces, characters, names, punctuation, quotes, statements,
};
use dictionary::{DICTIONARY, PRIMITIVE_TYPES, packages_with};

pub static MENDING: Mending = Mending {
    lexicon: &LEXICON,
    attempts: 40,
    stage_of: |message| usize::from(!is_syntax_error(message)),
    propose,
    set_aside: Some(methods::set_aside),
};

/// The parts of the messages that javac's parser gives.
const SYNTAX_ERRORS: &[&str] = &[
    " expected",
    "expected: ",
    "illegal start of",
    "illegal character",
    "illegal escape",
    "illegal line end",
    "illegal '.'",
    "unclosed ",
    "empty character literal",
    "reached end of file",
    "not a statement",
    "' without '",
    "orphaned ",
    "invalid method declaration",
    "variable declaration not allowed",
    "array dimension missing",
    "repeated modifier",
    "bad initializer for for-loop",
    "malformed floating",
    "does not conform to",
    "unnamed classes",
    "implicitly declared classes",
];

pub fn is_syntax_error(message: &str) -> bool {
    let first_line = message.lines().next().unwrap_or_default();
    SYNTAX_ERRORS.iter().any(|part| first_line.contains(part))
        && !first_line.contains("expected type")
}

fn propose(slip: &Slip<'_>) -> Vec<Edit> {
    if !is_syntax_error(slip.message) {
        return for_meaning(slip);
    }
    let mut edits = Vec::from_iter(characters::propose(slip));
    edits.extend(quotes::propose(slip));
    edits.extend(braces::propose(slip));
    edits.extend(braces::misplaced(slip));
    edits.extend(punctuation::comment_sign(slip));
    edits.extend(punctuation::near_error(slip, ";"));
    edits.extend(statements::near_error(slip, PRIMITIVE_TYPES));
    edits.extend(DICTIONARY.near_error(slip));
    for index in slip.tokens_on_line() {
        if slip.code.text_before(index) == "=" && PRIMITIVE_TYPES.contains(&slip.code.text(index)) {
            edits.push(slip.code.insert_before(index, "new ", 3));
        }
    }
    if slip.says(&["character literal"]) {
        edits.extend(statements::other_quotes(slip));
    }
    if slip.says(&["invalid method declaration"]) {
        edits.extend(methods::for_missing_return_type(slip));
    }
    edits
}

/// Proposes edits for code that parses.
fn for_meaning(slip: &Slip<'_>) -> Vec<Edit> {
    if slip.says(&["cannot find symbol"]) {
        for_unknown_symbol(slip)
    } else if slip.says(&["does not exist"]) {
        for_unknown_package(slip)
    } else if slip.says(&["array required"]) {
        for_index_on_object(slip)
    } else if slip.says(&["unreported exception"]) {
        Vec::from_iter(methods::declare_exception(slip))
    } else if slip.says(&["non-static "]) {
        methods::make_static(slip)
    } else if slip.says(&["missing method body"]) {
        statements::semicolons_before_bodies(slip)
    } else if slip.says(&["is already defined in method"]) {
        Vec::from_iter(statements::assignment_for_declaration(slip))
    } else if slip.says(&[
        "incompatible types",
        "incomparable types",
        "bad operand",
        "unexpected type",
    ]) {
        let mut edits = statements::comparisons_for_assignments(slip);
        edits.extend(statements::other_quotes(slip));
        edits.extend(types::for_mismatch(slip));
        edits
    } else if slip.says(&["integer number too large"]) {
        vec![slip.code.insert_after(slip.at, "L", 1)]
    } else if slip.says(&["no suitable method found for print"]) {
        let commas = slip
            .tokens_on_line()
            .filter(|index| slip.code.text(*index) == ",");
        Vec::from_iter(slip.code.replace_each(&Vec::from_iter(commas), 1, " +", 6))
    } else {
        Vec::new()
    }
}

/// Returns what follows `label` on a line of a message, as in `symbol: method add(int)`.
pub fn detail<'a>(message: &'a str, label: &str) -> Option<&'a str> {
    let mut lines = message.lines();
    lines
        .find_map(|line| line.trim().strip_prefix(label))
        .map(str::trim)
}

fn for_unknown_symbol(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    // For a member, javac points at the dot.
    let is_member = code.text(slip.at) == ".";
    let index = slip.at + usize::from(is_member);
    if !code.is_word(index) {
        return Vec::new();
    }
    let name = code.text(index);
    let mut edits = DICTIONARY.for_unknown_name(slip, index);
    if slip.is_in_course_file() {
        edits.extend(classes_renamed_to(slip, name));
        return edits;
    }
    let is_called = code.text(index + 1) == "(";
    let length = if code.has_phrase(index + 1, "( )") {
        3
    } else {
        1
    };
    if is_member && ["length", "size"].contains(&name) {
        let spellings = ["length", "length()", "size()"];
        edits.extend(spellings.map(|meant| {
            code.replace(
                index..index + length,
                meant,
                usize::from(!meant.starts_with(name)),
            )
        }));
    } else if code.is_word(index + 1) {
        edits.push(code.insert_after(index, " =", 9));
    } else if !is_called {
        edits.push(code.insert_after(index, "()", 5));
        edits.extend(statements::for_undeclared_variable(code, index));
        edits.extend(types::declaration_for(code, index));
    } else if name.starts_with(char::is_uppercase) && !is_member {
        edits.push(code.insert_before(index, "new ", 2));
    } else if length == 3 {
        edits.push(code.remove(index + 1..index + 3, 6));
    } else if let Some(closer) = code.partner_of(index + 1) {
        let edit = code.replace(index + 1..index + 2, "[", 7).and(code.replace(
            closer..closer + 1,
            "]",
            0,
        ));
        edits.push(edit.described(format!(
            "Write square brackets after `{name}`, in place of round ones."
        )));
    }
    if !is_member {
        edits.extend(imports_for(slip, name));
        let owners = [
            ("System.out.", "print printf println"),
            ("Math.", "abs ceil floor max min pow random round sqrt"),
        ];
        for (owner, methods) in owners {
            if is_called && methods.split(' ').any(|method| method == name) {
                edits.push(code.insert_before(index, owner, 5));
            }
        }
    }
    edits
}

fn imports_for(slip: &Slip<'_>, class: &str) -> Vec<Edit> {
    let code = slip.code;
    let line = match code.indexes_of("import").first() {
        Some(first) => code.line_of(*first),
        None if code.text(0) == "package" => code.line_of(0) + 1,
        None => 1,
    };
    let edit_for = |package| {
        let import = format!("import {package}.{class};");
        code.insert_line(line, &import, 0)
            .described(format!("Add `{import}` above the class."))
    };
    packages_with(class).map(edit_for).collect()
}

/// The course's file may want a class that the student has under quite another name.
fn classes_renamed_to(slip: &Slip<'_>, name: &str) -> Vec<Edit> {
    if !name.starts_with(char::is_uppercase) {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for class in slip
        .own
        .iter()
        .flat_map(|code| code.file.outline.top_level_classes())
    {
        if slip.code.indexes_of(&class.name).is_empty() {
            let cost = if class.name.contains(name) { 1 } else { 10 };
            let description = format!(
                "Rename the class `{}` to `{name}`, with its constructors and its file.",
                class.name
            );
            let renamings = names::renamings(slip, &class.name, name, cost).into_iter();
            edits.extend(renamings.map(|edit| edit.described(&description)));
        }
    }
    edits
}

/// Java takes any unknown name before two dots for a package, as in `system.out.println`.
fn for_unknown_package(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let package = slip.message.split(' ').nth(1).unwrap_or_default();
    let is_part = |index: &usize| package.split('.').any(|part| part == code.text(*index));
    let mut edits = Vec::new();
    for index in slip.tokens_on_line().filter(is_part) {
        edits.extend(DICTIONARY.for_unknown_name(slip, index));
        edits.extend(imports_for(slip, code.text(index)));
    }
    edits
}

fn for_index_on_object(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let closer = code
        .partner_of(slip.at)
        .filter(|closer| *closer > slip.at + 1);
    let Some(closer) = closer else {
        return Vec::new();
    };
    let method = if slip.says(&["String found"]) {
        "charAt"
    } else {
        "get"
    };
    let call = format!(".{method}({})", code.source_of(slip.at + 1..closer));
    vec![code.replace(slip.at..closer + 1, &call, 1)]
}
