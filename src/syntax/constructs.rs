//! The constructs that a rubric can forbid or require. Each language finds them in its own way.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use crate::support::text;

/// The keywords that a rubric may name, whichever language has them.
const KEYWORDS: &[&str] = &[
    "if",
    "else",
    "for",
    "while",
    "do",
    "switch",
    "break",
    "continue",
    "return",
    "try",
    "catch",
    "throw",
    "static",
    "var",
    "instanceof",
    "import",
    "loop",
    "match",
    "unsafe",
    "goto",
    "global",
    "class",
    "new",
    "delete",
    "template",
    "virtual",
    "auto",
];
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "==", "!=",
];
const OTHER_CONSTRUCTS: &[&str] = &["?:", "array", "lambda", "recursion"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Construct {
    Keyword(String),
    Operator(String),
    Conditional,
    Array,
    Lambda,
    Recursion,
    /// Making an object of a class, which a rubric writes as `new Name`.
    New(String),
    /// A call, which a rubric writes as `name()` or `Owner.name()`.
    Call {
        owner: Option<String>,
        name: String,
    },
    /// Any use of a class, which a rubric writes as `Name`.
    Name(String),
}

impl FromStr for Construct {
    /// The error says what to write instead.
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        Ok(match written {
            "?:" => Self::Conditional,
            "array" => Self::Array,
            "lambda" => Self::Lambda,
            "recursion" => Self::Recursion,
            _ if KEYWORDS.contains(&written) => Self::Keyword(written.to_owned()),
            _ if OPERATORS.contains(&written) => Self::Operator(written.to_owned()),
            _ => parse_named(written).ok_or_else(|| suggestion_for(written))?,
        })
    }
}

/// Reads a construct that names a class or a function.
fn parse_named(written: &str) -> Option<Construct> {
    if is_name(written) && written.starts_with(char::is_uppercase) {
        return Some(Construct::Name(written.to_owned()));
    }
    // A name in a namespace, such as `std::vector`, need not start with a capital.
    if let Some((namespace, rest)) = written.split_once("::")
        && is_name(namespace)
    {
        return parse_named(rest)
            .or_else(|| is_name(rest).then(|| Construct::Name(rest.to_owned())));
    }
    if let Some(class) = written.strip_prefix("new ").filter(|class| is_name(class)) {
        return Some(Construct::New(class.to_owned()));
    }
    let path = written.strip_suffix("()")?;
    let (owner, name) = match path.rsplit_once('.') {
        Some((owner, name)) => (Some(owner), name),
        None => (None, path),
    };
    if !is_name(name) || !owner.is_none_or(is_name) {
        return None;
    }
    Some(Construct::Call {
        owner: owner.map(str::to_owned),
        name: name.to_owned(),
    })
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn suggestion_for(written: &str) -> String {
    match text::nearest(written, KEYWORDS.iter().chain(OTHER_CONSTRUCTS).copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "write a keyword such as `for`, an operator, {}, a class such as `ArrayList`, \
             `new Color`, or a call such as `Arrays.sort()`",
            text::code_list(OTHER_CONSTRUCTS, "or")
        ),
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyword(word) | Self::Operator(word) | Self::Name(word) => write!(f, "`{word}`"),
            Self::Conditional => f.write_str("`?:`"),
            Self::Array => f.write_str("an array"),
            Self::Lambda => f.write_str("a lambda"),
            Self::Recursion => f.write_str("recursion"),
            Self::New(class) => write!(f, "`new {class}`"),
            Self::Call {
                owner: Some(owner),
                name,
            } => write!(f, "`{owner}.{name}()`"),
            Self::Call { owner: None, name } => write!(f, "`{name}()`"),
        }
    }
}

/// What each function of one file calls in that file. `F` is whatever tells the language's
/// functions apart, such as a name.
pub struct CallGraph<F>(pub BTreeMap<F, Vec<CallSite<F>>>);

pub struct CallSite<F> {
    pub callee: F,
    pub line: usize,
}

impl<F: Ord + Copy> CallGraph<F> {
    /// Returns the lines of the calls by which a function can come to call itself.
    pub fn recursive_lines(&self) -> BTreeSet<usize> {
        let mut lines = BTreeSet::new();
        for (caller, calls) in &self.0 {
            let recursive = calls
                .iter()
                .filter(|call| self.leads_to(call.callee, *caller));
            lines.extend(recursive.map(|call| call.line));
        }
        lines
    }

    fn leads_to(&self, start: F, goal: F) -> bool {
        let mut visited = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(function) = pending.pop() {
            if function == goal {
                return true;
            }
            if visited.insert(function) {
                let calls = self.0.get(&function).into_iter().flatten();
                pending.extend(calls.map(|call| call.callee));
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_construct_gets_a_suggestion() {
        assert_eq!(
            "whlie".parse::<Construct>(),
            Err("did you mean `while`?".to_owned())
        );
    }

    #[test]
    fn only_well_formed_names_are_constructs() {
        for written in ["ArrayList", "new Color", "sort()", "Arrays.sort()"] {
            let construct: Construct = written.parse().unwrap();
            assert_eq!(construct.to_string(), format!("`{written}`"));
        }
        for written in [
            "",
            "list",
            "new ",
            "new 2D",
            "()",
            "a.b.c()",
            "sort(x)",
            "Two Words",
        ] {
            assert!(written.parse::<Construct>().is_err(), "{written}");
        }
    }
}
