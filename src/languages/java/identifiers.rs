//! The names that a Java file declares, and whether each follows the language's conventions.

use tree_sitter::Node;

use crate::syntax::style::Identifier;
use crate::syntax::{SourceFile, line_of};

pub fn declared_in(file: &SourceFile) -> Vec<Identifier<'_>> {
    let identifier = |node: Node<'_>| {
        let role = match node.kind() {
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration" => "class",
            "method_declaration" => "method",
            "variable_declarator"
            | "formal_parameter"
            | "catch_formal_parameter"
            | "enhanced_for_statement"
            | "resource" => "variable",
            _ => return None,
        };
        let declaration = if node.kind() == "variable_declarator" {
            node.parent()?
        } else {
            node
        };
        // Recovery from a syntax error can take a class's name for a variable's.
        let written = node
            .child_by_field_name("name")
            .filter(|_| role != "variable" || !declaration.has_error())?;
        let name = file.text_of(written);
        let modifiers = declaration
            .child(0)
            .filter(|first| first.kind() == "modifiers");
        let is_final = declaration.kind() == "constant_declaration"
            || modifiers.is_some_and(|all| {
                all.children(&mut all.walk())
                    .any(|word| word.kind() == "final")
            });
        let in_capitals = !name.contains(char::is_lowercase);
        let is_right = role == "variable" && is_final && in_capitals
            || name == "_"
            || !name.contains(['_', '$'])
                && !name.starts_with(if role == "class" {
                    char::is_lowercase
                } else {
                    char::is_uppercase
                });
        Some(Identifier {
            name,
            role,
            line: line_of(written),
            better: (!is_right).then(|| camel_case(name, role == "class")),
        })
    };
    file.nodes()
        .filter_map(identifier)
        .filter(|found| !found.name.is_empty())
        .collect()
}

fn camel_case(name: &str, starts_upper: bool) -> String {
    let mut camel = String::new();
    for word in name.split(['_', '$']).filter(|word| !word.is_empty()) {
        let word = if word.contains(char::is_lowercase) {
            word.to_owned()
        } else {
            word.to_lowercase()
        };
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        camel += &if camel.is_empty() && !starts_upper {
            first.to_lowercase()
        } else {
            first.to_uppercase()
        };
        camel += rest;
    }
    camel
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_unconventional_name_gets_a_better_one() {
        let file = crate::languages::java::test_file(
            "class my_shape { static final int MOST_SIDES = 9; final int least = 3; int COUNT;
                void Draw(int Top_left, int x0) { final double EPSILON = 1; for (int Each : all) {} } }",
        );
        let better: Vec<String> = super::declared_in(&file)
            .into_iter()
            .filter_map(|found| found.better)
            .collect();
        assert_eq!(better, ["MyShape", "count", "draw", "topLeft", "each"]);
    }
}
