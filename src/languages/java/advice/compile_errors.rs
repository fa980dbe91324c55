//! Says javac's common errors in plain words. Each sentence follows from the error alone. Advice that
//! would be a guess, such as which mark is missing, is left to the edits that are tried on the compiler.

use crate::languages::advice::CompileErrorInProject;
use crate::languages::java::mending::{detail, is_syntax_error};

/// Each row has a part of a message, and what it means. The first that fits is given.
const MEANINGS: &[(&str, &str)] = &[
    (
        "reached end of file",
        "The file ends while a block, a bracket or a statement is still open.",
    ),
    (
        "class, interface",
        "This is outside every class. Only imports and classes may stand there.",
    ),
    (
        "' without 'if'",
        "No `if` ends just before this `else`. An `if` covers one statement, or one block in braces.",
    ),
    (
        "not a statement",
        "This is only a value. A statement must do something, such as assign or call.",
    ),
    (
        "invalid method declaration",
        "A method needs a return type such as `void`; a constructor needs exactly its class's name.",
    ),
    (
        "unclosed string literal",
        "This line has a quote \" without a partner. A text must end on the line where it starts.",
    ),
    (
        "character literal",
        "Single quotes hold exactly one character. A text takes double quotes.",
    ),
    ("illegal character", "This character is not part of Java."),
    (
        "missing return statement",
        "Every way through the method must end in a `return`.",
    ),
    (
        "unreachable statement",
        "Nothing can ever get to this statement. Look at the `return`, `break` or endless loop before it.",
    ),
    (
        "unreported exception",
        "Add `throws` with that exception to the method's heading, or catch it.",
    ),
    (
        "non-static",
        "This needs an object, and there is none here. Use it on one that `new` has made or, if it belongs to no object, declare it `static`.",
    ),
    (
        "might not have been initialized",
        "There is a way to get here on which the variable has been given no value.",
    ),
    (
        "is already defined",
        "This name is declared twice. To change a variable, assign to it without its type.",
    ),
    (
        "possible lossy conversion",
        "The value may not fit its type. Change the type, or cast the value to it.",
    ),
    (
        "unexpected return value",
        "What is declared `void` cannot return a value.",
    ),
    (
        "missing return value",
        "This method must give a value after `return`.",
    ),
    (
        "String cannot be converted to int",
        "This is text, where a number is needed. `Integer.parseInt` reads a number from text.",
    ),
    (
        "cannot be converted to boolean",
        "A condition is needed here: something that is true or false.",
    ),
    (
        "cannot be converted to",
        "The value is of the first type, where the second is needed.",
    ),
    (
        "cannot be dereferenced",
        "A value of this type has no methods or fields, so no dot can follow it.",
    ),
    (
        "array required, but String",
        "Square brackets are for arrays. A String has `charAt`.",
    ),
    (
        "array required",
        "Square brackets are for arrays, and this is not one.",
    ),
    (
        "cannot be applied to given types",
        "The arguments of this call do not match the parameters that are declared.",
    ),
    (
        "no suitable",
        "The arguments of this call do not match the parameters of any version of it.",
    ),
    (
        "has private access",
        "What is `private` can be used only inside its own class.",
    ),
    (
        "does not exist",
        "Java knows no package, class or variable of that name here. Capital letters matter.",
    ),
];

/// Drops the packages that javac's own output leaves out, and puts an unknown symbol on the first
/// line.
pub fn tidy(message: String) -> String {
    let message = without_packages(&message);
    match (message.lines().next(), detail(&message, "symbol:")) {
        (Some(first), Some(symbol)) => format!("{first}: {symbol}"),
        _ => message,
    }
}

fn without_packages(message: &str) -> String {
    let packages = ["java.lang.", "java.util.", "java.io."];
    packages
        .iter()
        .fold(message.to_owned(), |message, package| {
            message.replace(package, "")
        })
}

pub fn advise(error: &CompileErrorInProject<'_>) -> Option<String> {
    let message = &without_packages(error.message);
    if let Some(symbol) = detail(message, "symbol:") {
        return on_unknown_symbol(symbol, detail(message, "location:"), error.course_file);
    }
    // The other sentences speak of a line, which the student cannot see in the course's file.
    if error.course_file.is_some() {
        return None;
    }
    let first_line = message.lines().next()?;
    let meaning = match MEANINGS.iter().find(|(part, _)| first_line.contains(part)) {
        Some((_, meaning)) => meaning,
        None if first_line.starts_with("bad operand") => on_operands(message),
        None if is_syntax_error(message) => {
            "Java cannot make sense of the code at the mark. The slip is there, or before it."
        }
        None => return None,
    };
    Some(meaning.to_owned())
}

/// The `symbol` is as in `method add(int)`, and the `location` as in `variable b of type Box`.
fn on_unknown_symbol(
    symbol: &str,
    location: Option<&str>,
    course_file: Option<&str>,
) -> Option<String> {
    let (kind, name) = symbol.split_once(' ')?;
    let object_type = location.and_then(|location| Some(location.split_once(" of type ")?.1));
    let owner = object_type.or(location.and_then(|location| location.strip_prefix("class ")));
    Some(match (course_file, kind, owner) {
        (Some(file), ..) => {
            format!("The course's {file} needs the {kind} `{name}`, which your code does not have.")
        }
        (None, "method", Some(owner)) => format!("`{owner}` has no method `{name}`."),
        (None, "variable", Some(owner)) if object_type.is_some() => {
            format!("`{owner}` has no field `{name}`.")
        }
        (None, "class", _) => format!("No class `{name}` is declared or imported here."),
        _ => format!("No `{name}` is declared where this line can see it."),
    })
}

fn on_operands(message: &str) -> &'static str {
    let operator = message.split('\'').nth(1).unwrap_or_default();
    match (operator, detail(message, "first type:")) {
        ("&&" | "||", _) => "Each side must be a whole condition, as in `x == 1 || x == 2`.",
        ("<" | "<=" | ">" | ">=", Some("boolean")) => {
            "The left side is already true or false. Join two comparisons with `&&`."
        }
        ("<" | "<=" | ">" | ">=", Some("String")) => "Texts are put in order with `compareTo`.",
        _ => "The operator cannot be used on values of these types.",
    }
}
