//! Compiler errors, as a beginner needs them.

use super::place;
use crate::model::observation::CompileError;
use crate::model::results::Finding;
use crate::submission::project::{Project, Unit};
use crate::support::text;

/// Later errors are mostly caused by the first few.
const MOST_ERRORS: usize = 4;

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

/// The start of a compiler's message, and what it usually means.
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
        "A method needs a return type such as `void`; a constructor needs exactly its class's name.",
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
        "This character is not part of Java. Curly quotes and odd spaces come with pasted text: retype it.",
    ),
    (
        "non-static",
        "A static method such as `main` has no object. Make one with `new`, or declare what it uses `static`.",
    ),
    (
        "incompatible types: possible lossy conversion",
        "The value may not fit its type. Change the type, or cast it, as in `(int) x`.",
    ),
];

pub fn findings(errors: &[CompileError], unit: &Unit, project: &Project<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for error in errors {
        let index = project.file_compiled_as(unit, &error.file);
        let message = tidy(&error.message);
        let mut finding = Finding::new(text::clip(&message, 600))
            .advising(advice(&message, error, index, project));
        match index.filter(|index| project.is_supplied(*index)) {
            // The student can neither see nor mend the course's file.
            Some(index) => {
                finding.message = format!(
                    "Your code does not fit {}, which the course supplies: {}",
                    project.file(index).path,
                    finding.message
                )
            }
            None => {
                finding.place =
                    index.and_then(|index| place(project.file(index), error.line, error.column))
            }
        }
        if !findings.iter().any(|earlier| {
            earlier.message == finding.message
                && (earlier.advice.is_some() || earlier.place == finding.place)
        }) {
            findings.push(finding);
        }
    }
    findings.truncate(MOST_ERRORS);
    findings
}

/// On one line where that reads well, and without the packages that javac's own output leaves out.
fn tidy(message: &str) -> String {
    let plain = ["java.lang.", "java.util.", "java.io."]
        .iter()
        .fold(message.to_owned(), |text, package| {
            text.replace(package, "")
        });
    let lines: Vec<String> = plain
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    match &lines[..] {
        [first, symbol, ..] if symbol.starts_with("symbol: ") => {
            format!("{first}: {}", &symbol["symbol: ".len()..])
        }
        _ => lines.join("\n"),
    }
}

fn advice(
    message: &str,
    error: &CompileError,
    index: Option<usize>,
    project: &Project<'_>,
) -> Option<String> {
    if let Some((_, symbol)) = message
        .strip_prefix("cannot find symbol: ")
        .and_then(|rest| rest.split_once(' '))
    {
        let name = symbol.split('(').next().unwrap_or_default();
        if let Some((package, _)) = IMPORTS.iter().find(|(_, classes)| classes.contains(&name)) {
            return Some(format!(
                "Add `import {package}.{name};` at the top of the file."
            ));
        }
        let own: Vec<_> = project
            .classes()
            .filter(|found| !project.is_supplied(found.index))
            .map(|found| found.class)
            .collect();
        let members = own
            .iter()
            .flat_map(|class| class.members.iter().map(|member| member.name.as_str()));
        let declared = members
            .chain(own.iter().map(|class| class.name.as_str()))
            .chain(["String", "System", "Math", "Scanner", "println"]);
        let from_course = index.is_some_and(|index| project.is_supplied(index));
        // What the course's file also uses is no misspelling of this.
        let is_spare = |other: &&str| {
            *other != name
                && !index.is_some_and(|index| from_course && project.file(index).mentions(other))
        };
        return Some(
            match text::nearest(name, declared.filter(is_spare)).filter(|_| name.len() > 3) {
                Some(near) => {
                    format!(
                        "`{name}` is spelled almost like `{near}`. Make the two match, capital letters too."
                    )
                }
                None if from_course => format!("Add `{symbol}` to your code."),
                None => format!(
                    "`{name}` is not declared here. Check its spelling, and that it is not declared inside another block."
                ),
            },
        );
    }
    if message.starts_with("illegal start of expression") {
        let line = project.file(index?).line(error.line)?.trim_start();
        let starts_member = ["public ", "private ", "protected "]
            .iter()
            .any(|word| line.starts_with(word));
        return starts_member.then(|| {
            "The method above has not ended: a closing brace } is missing before this line."
                .to_owned()
        });
    }
    MEANINGS
        .iter()
        .find(|(start, _)| message.starts_with(start))
        .map(|(_, meaning)| (*meaning).to_owned())
}
