//! Finds in Java the constructs that a rubric forbids or requires.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::tokens::{self, Token, TokenKind};
use crate::syntax::SourceFile;
use crate::syntax::calls::{CallGraph, Certainty};
use crate::syntax::constructs::Construct;
use crate::syntax::tree::{self, line_of};

/// The name of a method comes within this many tokens of its `static`.
const MAX_TOKENS_BEFORE_NAME: usize = 8;

pub fn lines_using(construct: &Construct, file: &SourceFile) -> BTreeSet<usize> {
    match construct {
        Construct::Recursion => CallGraph::of(file).recursive_lines(Certainty::Sure),
        Construct::Keyword(word) => lines_with_keyword(word, &tokens::code(&file.text)),
        Construct::Operator(operator) => file
            .nodes()
            .filter_map(|node| node.child_by_field_name("operator"))
            .filter(|written| {
                written.kind() == operator || written.kind().strip_suffix('=') == Some(operator)
            })
            .map(line_of)
            .collect(),
        _ => {
            let imports = Imports::of(file, construct);
            file.nodes()
                .filter(|node| is_construct(*node, construct, file, &imports))
                .map(line_of)
                .collect()
        }
    }
}

/// Keywords are read from tokens, so that they count alike whether or not the file parses.
fn lines_with_keyword(word: &str, tokens: &[Token<'_>]) -> BTreeSet<usize> {
    let ends_of_do_loops = ends_of_do_loops(tokens);
    let counts = |position: usize| {
        let following = &tokens[position + 1..];
        match word {
            // `do … while` is one loop, and counts as `do`.
            "while" => !ends_of_do_loops.contains(&position),
            // A `main` has to be static, and `import static` makes nothing so.
            "static" => {
                let previous = tokens[..position].last();
                !declares_main(following) && previous.is_none_or(|token| token.text != "import")
            }
            // A variable may be called `var`.
            "var" => following
                .first()
                .is_some_and(|next| next.kind == TokenKind::Word && next.text != "instanceof"),
            _ => true,
        }
    };
    (0..tokens.len())
        .filter(|position| tokens[*position].text == word && counts(*position))
        .map(|position| tokens[position].line)
        .collect()
}

fn declares_main(after_static: &[Token<'_>]) -> bool {
    let heading = after_static.iter().take(MAX_TOKENS_BEFORE_NAME);
    let name = heading.take_while(|token| token.kind == TokenKind::Word);
    name.last().is_some_and(|name| name.text == "main")
}

/// Returns the position of each `while` that belongs to an earlier `do`.
fn ends_of_do_loops(tokens: &[Token<'_>]) -> BTreeSet<usize> {
    let mut ends = BTreeSet::new();
    // This holds the depth in braces of each `do` that still waits for its `while`.
    let mut open_loops: Vec<isize> = Vec::new();
    let mut depth = 0;
    let mut previous = "";
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "do" => open_loops.push(depth),
            "while" if previous != "do" && open_loops.last() == Some(&depth) => {
                open_loops.pop();
                ends.insert(position);
            }
            _ => {}
        }
        previous = token.text;
    }
    ends
}

/// What a file's imports mean for one construct.
struct Imports {
    /// The ids of the nodes inside them.
    nodes: BTreeSet<usize>,
    /// Whether they bring in methods of the class that the construct names.
    import_from_owner: bool,
}

impl Imports {
    fn of(file: &SourceFile, construct: &Construct) -> Self {
        let all: Vec<Node<'_>> = file
            .nodes()
            .filter(|node| node.kind() == "import_declaration")
            .collect();
        let import_from_owner = match construct {
            Construct::Call {
                owner: Some(owner), ..
            } => all
                .iter()
                .any(|import| file.text_of(*import).contains(&format!(".{owner}."))),
            _ => false,
        };
        let nodes = all.into_iter().flat_map(tree::descendants);
        Self {
            nodes: nodes.map(|node| node.id()).collect(),
            import_from_owner,
        }
    }
}

fn is_construct(
    node: Node<'_>,
    construct: &Construct,
    file: &SourceFile,
    imports: &Imports,
) -> bool {
    let kind = node.kind();
    match construct {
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
        Construct::Call { owner, name } => is_call(node, owner.as_deref(), name, file, imports),
        Construct::Name(name) => {
            matches!(kind, "identifier" | "type_identifier")
                && file.text_of(node) == name
                && !imports.nodes.contains(&node.id())
        }
        Construct::Keyword(_) | Construct::Operator(_) | Construct::Recursion => false,
    }
}

fn is_call(
    node: Node<'_>,
    owner: Option<&str>,
    name: &str,
    file: &SourceFile,
    imports: &Imports,
) -> bool {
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
        (Some(_), None) => imports.import_from_owner,
    }
}

/// Returns whether `node` is a method reference such as `Color::name`.
fn is_reference_to(node: Node<'_>, name: &str, file: &SourceFile) -> bool {
    node.kind() == "method_reference"
        && is_named(node.children(&mut node.walk()).last(), name, file)
}

fn is_named(node: Option<Node<'_>>, name: &str, file: &SourceFile) -> bool {
    node.is_some_and(|node| last_name(file.short_text_of(node)) == name)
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

#[cfg(test)]
mod tests {
    use crate::languages::java::test_file;

    fn lines(construct: &str, body: &str) -> Vec<usize> {
        let file = test_file(&format!("class A {{ void f() {{\n{body}\n}} }}"));
        let construct = super::super::GRAMMAR
            .construct_words
            .parse(construct)
            .unwrap();
        let lines = super::lines_using(&construct, &file);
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

    #[test]
    fn a_keyword_counts_alike_in_a_file_that_does_not_parse() {
        let body = "do { while (a) {} } while (b);\ndo f(); while (c);\nint var = 1;\nvar d = 2;
            } static public void main(String[] e) {\n} static int mainly() {";
        for broken in ["", " int x = 1"] {
            let body = format!("{body}{broken}");
            assert_eq!(lines("while", &body), [1]);
            assert_eq!(lines("var", &body), [4]);
            assert_eq!(lines("static", &body), [6]);
        }
    }
}
