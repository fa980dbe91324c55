//! Finding the constructs that a rubric forbids or requires.

mod other;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use tree_sitter::Node;

use super::{SourceFile, descendants, line_of};
use crate::languages::java::tokens::{self, Kind};
use crate::model::language::Language;
use crate::support::text;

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
];
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "==", "!=",
];
const OTHERS: &[&str] = &["?:", "array", "lambda", "recursion"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Construct {
    Keyword(String),
    Operator(String),
    Conditional,
    Array,
    Lambda,
    Recursion,
    /// `new Name`
    New(String),
    /// `name()` or `Owner.name()`
    Call {
        owner: Option<String>,
        name: String,
    },
    /// `Name`, a class used in any way.
    Name(String),
}

impl FromStr for Construct {
    /// What to write instead.
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let is_name = |name: &str| matches!(tokens::code(name)[..], [only] if only.kind == Kind::Word && only.text == name);
        let call = written.strip_suffix("()").map(|path| {
            path.rsplit_once('.')
                .map_or((None, path), |(owner, name)| (Some(owner), name))
        });
        Ok(match written {
            "?:" => Self::Conditional,
            "array" => Self::Array,
            "lambda" => Self::Lambda,
            "recursion" => Self::Recursion,
            _ if KEYWORDS.contains(&written) => Self::Keyword(written.to_owned()),
            _ if OPERATORS.contains(&written) => Self::Operator(written.to_owned()),
            _ if is_name(written) && written.starts_with(char::is_uppercase) => {
                Self::Name(written.to_owned())
            }
            _ => match (written.strip_prefix("new "), call) {
                (Some(class), _) if is_name(class) => Self::New(class.to_owned()),
                (_, Some((owner, name))) if is_name(name) && owner.is_none_or(is_name) => {
                    Self::Call {
                        owner: owner.map(str::to_owned),
                        name: name.to_owned(),
                    }
                }
                _ => {
                    return Err(
                        match text::nearest(written, KEYWORDS.iter().chain(OTHERS).copied()) {
                            Some(near) => format!("did you mean `{near}`?"),
                            None => format!(
                                "write a keyword such as `for`, an operator, {}, a class such as `ArrayList`, `new Color`, or a call such as `Arrays.sort()`",
                                text::code_list(OTHERS, "or")
                            ),
                        },
                    );
                }
            },
        })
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

impl Construct {
    /// The lines on which `file` uses this.
    pub fn lines_in(&self, file: &SourceFile) -> BTreeSet<usize> {
        match self {
            Self::Recursion if file.language == Language::Java => recursive_calls(&calls(file)),
            Self::Recursion => recursive_calls(&other::calls(file)),
            _ if file.language != Language::Java => file
                .nodes()
                .filter(|node| other::is_at(self, *node, file))
                .map(line_of)
                .collect(),
            // Recovery from an error may read a keyword as a name, but the tokens are certain.
            Self::Keyword(word) if !file.is_well_formed() => tokens::code(&file.text)
                .iter()
                .filter(|token| token.text == word)
                .map(|token| token.line)
                .collect(),
            _ => file
                .nodes()
                .filter_map(|node| self.found_at(node, file))
                .map(line_of)
                .collect(),
        }
    }

    /// The part of `node` to point at, if it is this construct.
    fn found_at<'a>(&self, node: Node<'a>, file: &SourceFile) -> Option<Node<'a>> {
        let kind = node.kind();
        let field = |name: &str| node.child_by_field_name(name);
        let is = |node: Option<Node<'_>>, name: &str| {
            node.is_some_and(|node| last_name(file.text_of(node)) == name)
        };
        let reference_to = |name: &str| {
            kind == "method_reference" && is(node.children(&mut node.walk()).last(), name)
        };
        let found = match self {
            Self::Keyword(word) if word == "var" => {
                kind == "type_identifier" && file.text_of(node) == "var"
            }
            Self::Keyword(word) => {
                // `do … while` is one loop, and a `main` has to be static.
                let excused = || match word.as_str() {
                    "while" => node
                        .parent()
                        .is_some_and(|parent| parent.kind() == "do_statement"),
                    "static" => is(
                        node.parent()
                            .and_then(|list| list.parent()?.child_by_field_name("name")),
                        "main",
                    ),
                    _ => false,
                };
                kind == word && !node.is_named() && !excused()
            }
            Self::Operator(operator) => {
                let written = field("operator")?;
                return [operator.clone(), format!("{operator}=")]
                    .contains(&written.kind().to_owned())
                    .then_some(written);
            }
            Self::Conditional => kind == "ternary_expression",
            Self::Array => matches!(
                kind,
                "array_creation_expression" | "array_initializer" | "array_access"
            ),
            Self::Lambda => matches!(kind, "lambda_expression" | "method_reference"),
            Self::New(class) => {
                kind == "object_creation_expression" && is(field("type"), class)
                    || reference_to("new") && is(node.child(0), class)
            }
            Self::Call { owner, name } => {
                let target = if reference_to(name) {
                    node.child(0)
                } else {
                    field("object")
                };
                let named =
                    reference_to(name) || kind == "method_invocation" && is(field("name"), name);
                // With no target, the owner can only come from a static import.
                let imported = |owner: &str| {
                    file.nodes().any(|node| {
                        node.kind() == "import_declaration"
                            && file.text_of(node).contains(&format!(".{owner}."))
                    })
                };
                named
                    && owner.as_ref().is_none_or(|owner| {
                        if target.is_some() {
                            is(target, owner)
                        } else {
                            imported(owner)
                        }
                    })
            }
            Self::Name(name) => {
                let in_import = || {
                    std::iter::successors(node.parent(), Node::parent)
                        .any(|above| above.kind() == "import_declaration")
                };
                matches!(kind, "identifier" | "type_identifier")
                    && file.text_of(node) == name
                    && !in_import()
            }
            Self::Recursion => false,
        };
        found.then_some(node)
    }
}

/// `List` for `java.util.List<String>`.
fn last_name(written: &str) -> &str {
    written
        .split('<')
        .next()
        .unwrap_or_default()
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .trim()
}

/// A method's name, and how many parameters it has.
type Method<'a> = (&'a str, usize);
/// What each method of a file calls there, and on which line.
type Calls<'a> = BTreeMap<Method<'a>, Vec<(Method<'a>, usize)>>;

fn calls(file: &SourceFile) -> Calls<'_> {
    let method = |node: Node<'_>, list: &str| -> Option<Method<'_>> {
        Some((
            file.text_of(node.child_by_field_name("name")?),
            super::children(node.child_by_field_name(list)?).len(),
        ))
    };
    let mut calls = Calls::new();
    for declaration in file
        .nodes()
        .filter(|node| node.kind() == "method_declaration")
    {
        // `items.size()` inside `size()` is another class's method; `next.size()` may well be this one.
        let is_own = |call: &Node<'_>| {
            call.child_by_field_name("object")
                .map(|target| last_name(file.text_of(target)))
                .is_none_or(|target| {
                    let classes = &file.outline.classes;
                    let names_own_class =
                        |name: &str| classes.iter().any(|class| class.name == last_name(name));
                    target == "this"
                        || names_own_class(target)
                        || classes.iter().any(|class| {
                            class.members.iter().any(|field| {
                                field.name == target && last_name(&field.type_name) == class.name
                            })
                        })
                })
        };
        let made = descendants(declaration)
            .filter(|node| node.kind() == "method_invocation")
            .filter(is_own);
        if let Some(caller) = method(declaration, "parameters") {
            calls
                .entry(caller)
                .or_default()
                .extend(made.filter_map(|call| Some((method(call, "arguments")?, line_of(call)))));
        }
    }
    calls
}

/// The lines of the calls by which a method can come to call itself.
fn recursive_calls(calls: &Calls<'_>) -> BTreeSet<usize> {
    let leads_to = |from: Method<'_>, goal: Method<'_>| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(next) = pending.pop().filter(|_| !seen.contains(&goal)) {
            if seen.insert(next) {
                pending.extend(
                    calls
                        .get(&next)
                        .into_iter()
                        .flatten()
                        .map(|(callee, _)| *callee),
                );
            }
        }
        seen.contains(&goal)
    };
    calls
        .iter()
        .flat_map(|(caller, made)| {
            made.iter()
                .filter(|(callee, _)| leads_to(*callee, *caller))
                .map(|(_, line)| *line)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(construct: &str, body: &str) -> Vec<usize> {
        let file =
            crate::languages::java::test_file(&format!("class A {{ void f() {{\n{body}\n}} }}"));
        construct
            .parse::<Construct>()
            .unwrap()
            .lines_in(&file)
            .into_iter()
            .map(|line| line - 1)
            .collect()
    }

    #[test]
    fn words_in_comments_strings_and_names_are_not_constructs() {
        let body = "// for Q2, if close\nString format = \"do while\"; int iffy;\nif (a) b();";
        for broken in ["", "\nint x = ;"] {
            for keyword in ["for", "do", "while"] {
                assert_eq!(lines(keyword, &format!("{body}{broken}")), [0; 0]);
            }
            assert_eq!(lines("if", &format!("{body}{broken}")), [3]);
        }
    }

    #[test]
    fn each_construct_is_found_however_it_is_written() {
        assert_eq!(lines("for", "for (;;) {}\nfor (int x : xs) {}"), [1, 2]);
        assert_eq!(lines("while", "do {} while (a);\nwhile (a) {}"), [2]);
        assert_eq!(lines("?:", "List<?> a;\nint b = c ? 1 : 2;"), [2]);
        assert_eq!(lines("*", "a = b * 2;\na *= 2;\n/* * */"), [1, 2]);
        assert_eq!(
            lines(
                "new Color",
                "new java.awt.Color(1);\nmake(Color::new);\nnew Color[2].clone();"
            ),
            [1, 2]
        );
        assert_eq!(
            lines(
                "Arrays.sort()",
                "java.util.Arrays.sort(a);\nlist.sort(null);\nsort(a);"
            ),
            [1]
        );
        assert_eq!(lines("darker()", "Color.RED.darker();\nint darker;"), [1]);
        assert_eq!(
            lines("recursion", "g(); list.f(); f(1);\n} void g() {\nf();"),
            [1, 3]
        );
    }

    #[test]
    fn a_misspelt_construct_gets_a_suggestion() {
        assert_eq!(
            "whlie".parse::<Construct>(),
            Err("did you mean `while`?".to_owned())
        );
    }
}
