//! Finds the names that a Java file declares, and checks each against the language's conventions.

use tree_sitter::Node;

use crate::syntax::SourceFile;
use crate::syntax::presentation::Identifier;
use crate::syntax::tree::line_of;

pub fn declared_in(file: &SourceFile) -> Vec<Identifier<'_>> {
    file.nodes_with_parents()
        .filter_map(|(node, parent)| declared_by(node, parent, file))
        .filter(|identifier| !identifier.name.is_empty())
        .collect()
}

/// What a name is the name of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NameKind {
    Class,
    Method,
    Variable,
}

impl NameKind {
    fn declared_by(node: Node<'_>) -> Option<Self> {
        match node.kind() {
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration" => Some(Self::Class),
            "method_declaration" => Some(Self::Method),
            "variable_declarator"
            | "formal_parameter"
            | "catch_formal_parameter"
            | "enhanced_for_statement"
            | "resource" => Some(Self::Variable),
            _ => None,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Method => "method",
            Self::Variable => "variable",
        }
    }
}

fn declared_by<'a, 't>(
    node: Node<'t>,
    parent: Node<'t>,
    file: &'a SourceFile,
) -> Option<Identifier<'a>> {
    let kind = NameKind::declared_by(node)?;
    let declaration = if node.kind() == "variable_declarator" {
        parent
    } else {
        node
    };
    // Recovery from a syntax error can take a class's name for a variable's.
    if kind == NameKind::Variable && declaration.has_error() {
        return None;
    }
    let name_node = node.child_by_field_name("name")?;
    let name = file.text_of(name_node);
    let is_constant_in_capitals =
        kind == NameKind::Variable && is_final(declaration) && !name.contains(char::is_lowercase);
    let is_conventional = is_constant_in_capitals || name == "_" || is_camel_case(name, kind);
    Some(Identifier {
        name,
        role: kind.noun(),
        line: line_of(name_node),
        conventional_name: (!is_conventional).then(|| to_camel_case(name, kind)),
    })
}

fn is_final(declaration: Node<'_>) -> bool {
    if declaration.kind() == "constant_declaration" {
        return true;
    }
    match declaration.child(0) {
        Some(modifiers) if modifiers.kind() == "modifiers" => modifiers
            .children(&mut modifiers.walk())
            .any(|modifier| modifier.kind() == "final"),
        _ => false,
    }
}

fn is_camel_case(name: &str, kind: NameKind) -> bool {
    let starts_wrongly = match kind {
        NameKind::Class => name.starts_with(char::is_lowercase),
        NameKind::Method | NameKind::Variable => name.starts_with(char::is_uppercase),
    };
    !starts_wrongly && !name.contains(['_', '$'])
}

/// Changes as little as it can: capitals inside a word stay, so `DrawXY` becomes `drawXY`.
fn to_camel_case(name: &str, kind: NameKind) -> String {
    let mut result = String::new();
    for word in name.split(['_', '$']) {
        let word = if word.contains(char::is_lowercase) {
            word.to_owned()
        } else {
            word.to_lowercase()
        };
        let word = if result.is_empty() && kind != NameKind::Class {
            with_small_acronym(&word)
        } else {
            word
        };
        let mut letters = word.chars();
        let Some(first) = letters.next() else {
            continue;
        };
        if result.is_empty() && kind != NameKind::Class {
            result.extend(first.to_lowercase());
        } else {
            result.extend(first.to_uppercase());
        }
        result.extend(letters);
    }
    result
}

/// Turns `GPAScale` into `gpaScale`.
fn with_small_acronym(word: &str) -> String {
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    let (acronym, rest) = word.split_at(capitals.saturating_sub(1));
    acronym.to_lowercase() + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_unconventional_name_gets_a_better_one() {
        let file = crate::languages::java::test_file(
            "class my_shape { static final int MAX_SIDES = 9; final int least = 3; int COUNT;
                void Draw(int Top_left, int x0, int GPAScale) {
                    final double EPSILON = 1; for (int Each : all) {} } }",
        );
        let better: Vec<String> = super::declared_in(&file)
            .into_iter()
            .filter_map(|found| found.conventional_name)
            .collect();
        assert_eq!(
            better,
            ["MyShape", "count", "draw", "topLeft", "gpaScale", "each"]
        );
    }
}
