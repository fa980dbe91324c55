//! What javac's common errors usually mean.

use crate::languages::advice::CompileErrorInProject;
use crate::languages::java::syntax::mentions;
use crate::support::text;

/// The classes that beginners forget to import, by package.
const IMPORTS: &[(&str, &[&str])] = &[
    (
        "java.util",
        &[
            "ArrayList",
            "Arrays",
            "Collections",
            "HashMap",
            "HashSet",
            "LinkedList",
            "List",
            "Map",
            "Random",
            "Scanner",
            "Set",
        ],
    ),
    (
        "java.io",
        &[
            "BufferedReader",
            "BufferedWriter",
            "File",
            "FileNotFoundException",
            "FileReader",
            "FileWriter",
            "IOException",
            "InputStreamReader",
            "PrintStream",
            "PrintWriter",
        ],
    ),
    (
        "java.awt",
        &[
            "Canvas",
            "Color",
            "Dimension",
            "Graphics",
            "Graphics2D",
            "Polygon",
        ],
    ),
    ("javax.swing", &["JComponent", "JFrame", "JPanel"]),
];

/// The names from the JDK that beginners misspell.
const COMMON_NAMES: &[&str] = &["String", "System", "Math", "Scanner", "println"];

/// Shorter names are too much alike for a suggestion to be trusted.
const MIN_MISSPELT_LENGTH: usize = 4;

/// The start of each message, and what it usually means.
const MEANINGS: &[(&str, &str)] = &[
    (
        "';' expected",
        "A semicolon is missing here, or at the end of the line before.",
    ),
    (
        "reached end of file while parsing",
        "A closing brace } is missing. Indenting each block shows which one.",
    ),
    (
        "class, interface, enum, or record expected",
        "This is outside the class, so there is probably one closing brace } too many above it.",
    ),
    (
        "missing return statement",
        "Every way through the method must end in a `return`.",
    ),
    (
        "invalid method declaration; return type required",
        "A method needs a return type such as `void`; a constructor needs exactly its class's \
         name.",
    ),
    (
        "unreported exception",
        "Add `throws` with that exception to the method's heading, or catch it.",
    ),
    (
        "unclosed string literal",
        "A closing quote \" is missing on this line.",
    ),
    (
        "illegal character",
        "This character is not part of Java. Curly quotes and odd spaces come with pasted text: \
         retype it.",
    ),
    (
        "non-static",
        "A static method such as `main` has no object. Make one with `new`, or declare what it \
         uses `static`.",
    ),
    (
        "incompatible types: possible lossy conversion",
        "The value may not fit its type. Change the type, or cast it, as in `(int) x`.",
    ),
];

/// Drops the packages that javac's own output leaves out, and puts an unknown symbol on the first
/// line.
pub fn tidy(mut message: String) -> String {
    for package in ["java.lang.", "java.util.", "java.io."] {
        message = message.replace(package, "");
    }
    let mut lines = message.lines();
    match (
        lines.next(),
        lines.next().and_then(|line| line.strip_prefix("symbol: ")),
    ) {
        (Some(first), Some(symbol)) => format!("{first}: {symbol}"),
        _ => message,
    }
}

pub fn advise(error: &CompileErrorInProject<'_>) -> Option<String> {
    let message = error.message;
    // The message goes on with the kind of symbol and the symbol, as in `method add(int)`.
    if let Some(unknown) = message.strip_prefix("cannot find symbol: ")
        && let Some((_kind, symbol)) = unknown.split_once(' ')
    {
        return Some(advise_on_unknown_symbol(symbol, error));
    }
    if message.starts_with("illegal start of expression") {
        let line = error.file?.line(error.line)?.trim_start();
        let starts_member = ["public ", "private ", "protected "]
            .iter()
            .any(|word| line.starts_with(word));
        let advice =
            "The method above has not ended: a closing brace } is missing before this line.";
        return starts_member.then(|| advice.to_owned());
    }
    let (_, meaning) = MEANINGS
        .iter()
        .find(|(start, _)| message.starts_with(start))?;
    Some((*meaning).to_owned())
}

fn advise_on_unknown_symbol(symbol: &str, error: &CompileErrorInProject<'_>) -> String {
    let name = symbol.split('(').next().unwrap_or_default();
    if let Some((package, _)) = IMPORTS.iter().find(|(_, classes)| classes.contains(&name)) {
        format!("Add `import {package}.{name};` at the top of the file.")
    } else if let Some(near) = similar_name(name, error) {
        format!(
            "`{name}` is spelled almost like `{near}`. Make the two match, capital letters too."
        )
    } else if error.is_in_supplied_file {
        format!("Add `{symbol}` to your code.")
    } else {
        format!(
            "`{name}` is not declared here. Check its spelling, and that it is not declared inside \
             another block."
        )
    }
}

fn similar_name<'a>(name: &str, error: &CompileErrorInProject<'a>) -> Option<&'a str> {
    if name.len() < MIN_MISSPELT_LENGTH {
        return None;
    }
    let classes = error
        .own_files
        .iter()
        .flat_map(|file| &file.outline.classes);
    let members = classes.clone().flat_map(|class| &class.members);
    let declared = members
        .map(|member| member.name.as_str())
        .chain(classes.map(|class| class.name.as_str()))
        .chain(COMMON_NAMES.iter().copied());
    // A name that the course's file also uses is no misspelling of this one.
    let is_used_by_course = |other: &str| {
        error.is_in_supplied_file && error.file.is_some_and(|file| mentions(file, other))
    };
    text::nearest(
        name,
        declared.filter(|other| *other != name && !is_used_by_course(other)),
    )
}
