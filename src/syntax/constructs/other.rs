//! The same constructs in Rust, Python and C, whose grammars name their nodes much alike.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::{Calls, Construct};
use crate::syntax::{SourceFile, descendants, function_name, line_of};

const ARRAYS: &[&str] = &[
    "array_declarator",
    "subscript_expression",
    "array_expression",
    "index_expression",
    "list",
    "list_comprehension",
];

pub fn is_at(construct: &Construct, node: Node<'_>, file: &SourceFile) -> bool {
    let (kind, within) = (
        node.kind(),
        node.parent().map_or("", |parent| parent.kind()),
    );
    match construct {
        Construct::Keyword(word) => {
            let is_other_use = matches!(
                (kind, within),
                ("for", "impl_item") | ("while", "do_statement")
            );
            !node.is_named()
                && !is_other_use
                && (kind == word || (kind, word.as_str()) == ("elif", "if"))
        }
        Construct::Operator(operator) => {
            let is_applied = ["binary", "boolean", "comparison", "assign", "token_tree"]
                .iter()
                .any(|part| within.contains(part));
            let spelled = match kind {
                "//" | "//=" => "/",
                "and" => "&&",
                "or" => "||",
                other => other,
            };
            is_applied
                && !node.is_named()
                && (spelled == operator || spelled.strip_suffix('=') == Some(operator))
        }
        Construct::Conditional => kind == "conditional_expression",
        Construct::Array => ARRAYS.contains(&kind),
        Construct::Lambda => node.is_named() && matches!(kind, "lambda" | "closure_expression"),
        Construct::Call { owner, name } => callee(node, file).is_some_and(|path| {
            path.last() == Some(&name.as_str())
                && owner
                    .as_ref()
                    .is_none_or(|owner| path.contains(&owner.as_str()))
        }),
        Construct::New(name) | Construct::Name(name) => {
            kind.ends_with("identifier") && file.text_of(node) == name
        }
        Construct::Recursion => false,
    }
}

/// The names in what `node` calls, such as `math` and `sqrt`.
fn callee<'a>(node: Node<'_>, file: &'a SourceFile) -> Option<Vec<&'a str>> {
    // The arguments of a Rust macro are only tokens, where a call is a name before a bracket.
    let is_in_macro = || {
        node.kind() == "identifier"
            && node
                .parent()
                .is_some_and(|parent| parent.kind() == "token_tree")
            && node
                .next_sibling()
                .is_some_and(|next| file.text_of(next).starts_with('('))
    };
    let called = node
        .child_by_field_name("function")
        .or(node.child_by_field_name("macro"))
        .or(is_in_macro().then_some(node))?;
    let written = file.text_of(called);
    Some(
        written
            .split("::<")
            .next()?
            .split(['.', ':'])
            .map(str::trim)
            .collect(),
    )
}

pub fn calls(file: &SourceFile) -> Calls<'_> {
    let mut calls = BTreeMap::new();
    for (function, name) in file
        .nodes()
        .filter_map(|node| Some((node, function_name(node, file)?)))
    {
        let own = |node: Node<'_>| match callee(node, file)?[..] {
            [name] | ["self" | "Self", .., name] => Some(((name, 0), line_of(node))),
            _ => None,
        };
        calls.insert((name, 0), descendants(function).filter_map(own).collect());
    }
    calls
}

#[cfg(test)]
mod tests {
    use crate::model::language::Language;

    use super::*;

    fn lines(language: Language, construct: &str, text: &str) -> Vec<usize> {
        let file = SourceFile::parse("a".to_owned(), text.to_owned(), language);
        construct
            .parse::<Construct>()
            .unwrap()
            .lines_in(&file)
            .into_iter()
            .collect()
    }

    #[test]
    fn constructs_are_found_in_each_language() {
        let rust = "impl A for B {} // if\nfn f() { for _ in 0..1 {}\nprintln!(\"if\", if a { f() } else { 2 % 1 });\nloop { v.sort(); } }";
        let found = ["for", "if", "recursion", "%", "loop", "sort()"]
            .map(|construct| lines(Language::Rust, construct, rust));
        assert_eq!(found, [[2], [3], [3], [3], [4], [4]]);
        let python = "import math # for\ndef f(n):\n    return [x for x in n]\ny = 1 if a else math.sqrt(4 // 2)\n";
        let found = ["import", "for", "?:", "math.sqrt()", "/"]
            .map(|construct| lines(Language::Python, construct, python));
        assert_eq!(found, [[1], [3], [4], [4], [4]]);
        let c = "int *f(int *p) {\ndo { goto end; } while (0);\nend: return f(p) + 2 * 3; }";
        let found = ["goto", "recursion", "*"].map(|construct| lines(Language::C, construct, c));
        assert_eq!(
            (found, lines(Language::C, "while", c)),
            ([vec![2], vec![3], vec![3]], vec![])
        );
    }
}
