//! How Java's calls and values are written in rubrics and in feedback.

mod parser;
mod show;

use super::syntax::tokens;
use crate::languages::features::{CallExample, Calls};
use crate::model::index_shift::IndexShift;
use crate::model::observation::Thrown;
use crate::model::script::{Expression, Script, Statement};
use crate::model::value::Value;
use crate::syntax::outline::{Class, MemberKind, Visibility};
pub use parser::parse_script;

pub static CALLS: Calls = Calls {
    // The line break ends any line comment before the semicolon.
    parse: |pieces| parse_script(&pieces.join("\n;")),
    syntax_help: "`setup` and `call` are Java statements made of literals, `new`, calls and \
                  variables, with `;` between",
    placeholder_setup: "new Object()",
    shift_indexes,
    special_values: &[("null", Value::Null), ("void", Value::Void)],
    has_map_literals: false,
    truths_are_numbers: false,
    throw_word: "throw",
    show_value: show::show_value,
    show_setup,
    is_deliberate,
    example: |outline| outline.top_level_classes().find_map(example),
};

/// Java raises these by itself, so in the reference they are bugs and not answers.
const ACCIDENTAL_EXCEPTIONS: &[&str] = &[
    "NullPointerException",
    "ArrayIndexOutOfBoundsException",
    "StringIndexOutOfBoundsException",
    "ClassCastException",
    "ArrayStoreException",
    "NegativeArraySizeException",
    "ConcurrentModificationException",
];

/// The messages of an ArithmeticException that Java raises by itself.
const ACCIDENTAL_MESSAGES: &[&str] = &["/ by zero", "BigInteger divide by zero"];

fn is_deliberate(thrown: &Thrown) -> bool {
    thrown.is("Exception")
        && !ACCIDENTAL_EXCEPTIONS.contains(&thrown.name.as_str())
        && !ACCIDENTAL_MESSAGES.contains(&thrown.message.as_str())
}

fn shift_indexes(script: &Script, shift: IndexShift) -> Script {
    let mut shifted = script.clone();
    if shift.by != 0
        && let Some(statement) = shifted.statements.last_mut()
        && let Expression::Call { args, .. } = &mut statement.expression
    {
        let (start, mut written_args) = split_last_arguments(&statement.text);
        for (position, (argument, written)) in args.iter_mut().zip(&mut written_args).enumerate() {
            if let Expression::Int(index) = argument
                && shift.applies_to(position)
            {
                *index = index.saturating_add(shift.by);
                *written = index.to_string();
            }
        }
        statement.text = format!("{start}({})", written_args.join(", "));
    }
    shifted
}

/// Splits a statement that ends in a call into the text before that call's bracket, and its
/// arguments.
fn split_last_arguments(statement: &str) -> (&str, Vec<String>) {
    let mut arguments = Vec::new();
    let mut depth = 0;
    let mut end = statement.len() - 1;
    for token in tokens::code(statement).iter().rev() {
        match token.text {
            ")" | "}" => depth += 1,
            "(" | "{" => depth -= 1,
            _ => {}
        }
        if depth == 0 || depth == 1 && token.text == "," {
            arguments.insert(0, statement[token.end()..end].trim().to_owned());
            end = token.start;
        }
        if depth == 0 {
            break;
        }
    }
    (&statement[..end], arguments)
}

/// Each statement gets a line, and so does each row of a two-dimensional array.
fn show_setup(statements: &[Statement]) -> String {
    let show = |statement: &Statement| format!("{};", statement.text.replace("}, {", "},\n    {"));
    let lines: Vec<String> = statements.iter().map(show).collect();
    lines.join("\n")
}

fn example(class: &Class) -> Option<CallExample> {
    let method = class.members.iter().find(|member| {
        member.kind == MemberKind::Method
            && member.visibility != Visibility::Private
            && member.name != "main"
            && member.type_name != "void"
    })?;
    Some(CallExample {
        setup: format!("new {}(...)", class.name),
        call: format!("{}(...)", method.name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifting_moves_only_the_last_calls_own_indexes() {
        let script = parse_script("new Grid(3); at(0, new int[] {5, 6}, \"a,b\", 2)").unwrap();
        let expected = parse_script("new Grid(3); at(1, new int[] {5, 6}, \"a,b\", 3)").unwrap();
        let all = IndexShift {
            by: 1,
            arguments: IndexShift::ALL_ARGUMENTS,
            is_guess: false,
        };
        assert_eq!(shift_indexes(&script, all), expected);
    }
}
