//! Finds in Java the constructs that a rubric forbids or requires.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::tokens;
use crate::syntax::SourceFile;
use crate::syntax::constructs::{CallGraph, CallSite, Construct};
use crate::syntax::tree::{self, line_of};

pub fn lines_using(construct: &Construct, file: &SourceFile) -> BTreeSet<usize> {
    match construct {
        Construct::Recursion => call_graph(file).recursive_lines(),
        // Recovery from an error may read a keyword as a name, but the tokens are certain.
        Construct::Keyword(word) if !file.is_well_formed() => tokens::all(&file.text)
            .filter(|token| token.text == word)
            .map(|token| token.line)
            .collect(),
        Construct::Operator(operator) => file
            .nodes()
            .filter_map(|node| node.child_by_field_name("operator"))
            .filter(|written| {
                written.kind() == operator || written.kind().strip_suffix('=') == Some(operator)
            })
            .map(line_of)
            .collect(),
        _ => file
            .nodes()
            .filter(|node| is_construct(*node, construct, file))
            .map(line_of)
            .collect(),
    }
}

fn is_construct(node: Node<'_>, construct: &Construct, file: &SourceFile) -> bool {
    let kind = node.kind();
    match construct {
        Construct::Keyword(word) => is_keyword(node, word, file),
        Construct::Conditional => kind == "ternary_expression",
        Construct::Array => matches!(
            kind,
            "array_creation_expression" | "array_initializer" | "array_access"
        ),
        Construct::Lambda => matches!(kind, "lambda_expression" | "method_reference"),
        Construct::New(class) => {
            let created = if is_reference_to(node, "new", file) {
                node.child(0)
            } else {
                tree::field_of(node, &["object_creation_expression"], "type")
            };
            is_named(created, class, file)
        }
        Construct::Call { owner, name } => is_call(node, owner.as_deref(), name, file),
        Construct::Name(name) => {
            matches!(kind, "identifier" | "type_identifier")
                && file.text_of(node) == name
                && !is_in_import(node)
        }
        Construct::Operator(_) | Construct::Recursion => false,
    }
}

fn is_keyword(node: Node<'_>, word: &str, file: &SourceFile) -> bool {
    if word == "var" {
        return node.kind() == "type_identifier" && file.text_of(node) == "var";
    }
    if node.kind() != word || node.is_named() {
        return false;
    }
    match word {
        // `do … while` is one loop, and counts as `do`.
        "while" => tree::parent_kind(node) != "do_statement",
        // A `main` has to be static.
        "static" => {
            let declaration = node.parent().and_then(|modifiers| modifiers.parent());
            let name = declaration.and_then(|declaration| declaration.child_by_field_name("name"));
            !is_named(name, "main", file)
        }
        _ => true,
    }
}

fn is_call(node: Node<'_>, owner: Option<&str>, name: &str, file: &SourceFile) -> bool {
    let target = if is_reference_to(node, name, file) {
        node.child(0)
    } else if is_named(
        tree::field_of(node, &["method_invocation"], "name"),
        name,
        file,
    ) {
        node.child_by_field_name("object")
    } else {
        return false;
    };
    match (owner, target) {
        (None, _) => true,
        (Some(owner), Some(_)) => is_named(target, owner, file),
        // With no target, the owner can only come from a static import.
        (Some(owner), None) => file
            .nodes()
            .filter(|node| node.kind() == "import_declaration")
            .any(|import| file.text_of(import).contains(&format!(".{owner}."))),
    }
}

/// Returns whether `node` is a method reference such as `Color::name`.
fn is_reference_to(node: Node<'_>, name: &str, file: &SourceFile) -> bool {
    node.kind() == "method_reference"
        && is_named(node.children(&mut node.walk()).last(), name, file)
}

fn is_named(node: Option<Node<'_>>, name: &str, file: &SourceFile) -> bool {
    node.is_some_and(|node| last_name(file.text_of(node)) == name)
}

fn is_in_import(node: Node<'_>) -> bool {
    std::iter::successors(node.parent(), Node::parent)
        .any(|above| above.kind() == "import_declaration")
}

/// Returns `List` for `java.util.List<String>`.
fn last_name(written: &str) -> &str {
    let without_generics = written.split('<').next().unwrap_or_default();
    without_generics
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .trim()
}

/// Methods are told apart by their names, and by how many parameters they have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MethodKey<'a> {
    name: &'a str,
    parameter_count: usize,
}

impl<'a> MethodKey<'a> {
    /// `list` is the field of `node` that holds its parameters or its arguments.
    fn of(node: Node<'_>, list: &str, file: &'a SourceFile) -> Option<Self> {
        Some(Self {
            name: file.text_of(node.child_by_field_name("name")?),
            parameter_count: tree::children(node.child_by_field_name(list)?).len(),
        })
    }
}

fn call_graph(file: &SourceFile) -> CallGraph<MethodKey<'_>> {
    let mut graph: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (_, declaration) in file.functions() {
        let Some(caller) = MethodKey::of(declaration, "parameters", file) else {
            continue;
        };
        let calls = tree::descendants(declaration)
            .filter(|node| node.kind() == "method_invocation" && calls_own_method(*node, file))
            .filter_map(|call| {
                let callee = MethodKey::of(call, "arguments", file)?;
                Some(CallSite {
                    callee,
                    line: line_of(call),
                })
            });
        graph.entry(caller).or_default().extend(calls);
    }
    CallGraph(graph)
}

/// `items.size()` inside `size()` is another class's method, but `next.size()` is this one if the
/// field `next` has the type of its own class.
fn calls_own_method(call: Node<'_>, file: &SourceFile) -> bool {
    let Some(target) = call.child_by_field_name("object") else {
        return true;
    };
    let target = last_name(file.text_of(target));
    target == "this"
        || file.outline.classes.iter().any(|class| {
            let mut fields = class.members.iter().filter(|field| field.name == target);
            class.name == target || fields.any(|field| last_name(&field.type_name) == class.name)
        })
}

#[cfg(test)]
mod tests {
    use crate::languages::java::test_file;

    fn lines(construct: &str, body: &str) -> Vec<usize> {
        let file = test_file(&format!("class A {{ void f() {{\n{body}\n}} }}"));
        let lines = super::lines_using(&construct.parse().unwrap(), &file);
        lines.into_iter().map(|line| line - 1).collect()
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
        let creations = "new java.awt.Color(1);\nmake(Color::new);\nnew Color[2].clone();";
        let cases: &[(&str, &str, &[usize])] = &[
            ("for", "for (;;) {}\nfor (int x : xs) {}", &[1, 2]),
            ("while", "do {} while (a);\nwhile (a) {}", &[2]),
            ("static", "} static int n;\nstatic void main() {", &[1]),
            ("?:", "List<?> a;\nint b = c ? 1 : 2;", &[2]),
            ("*", "a = b * 2;\na *= 2;\n/* * */", &[1, 2]),
            ("new Color", creations, &[1, 2]),
            (
                "Arrays.sort()",
                "java.util.Arrays.sort(a);\nlist.sort(null);\nsort(a);",
                &[1],
            ),
            ("darker()", "Color.RED.darker();\nint darker;", &[1]),
            (
                "recursion",
                "g(); list.f(); f(1);\n} void g() {\nf();",
                &[1, 3],
            ),
        ];
        for (construct, body, expected) in cases {
            assert_eq!(lines(construct, body), *expected, "{construct}");
        }
    }
}
