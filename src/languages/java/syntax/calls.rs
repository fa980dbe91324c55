//! How Java writes calls, and the types that decide which method a call means.

use tree_sitter::Node;

use crate::syntax::calls::{CallNodes, Declared, Overloading, Parameters};
use crate::syntax::{SourceFile, tree};

pub static CALLS: CallNodes = CallNodes {
    called_name: |node, _, _| match node.kind() {
        "method_reference" => tree::children(node).into_iter().skip(1).next_back(),
        "object_creation_expression" => {
            let created = node.child_by_field_name("type")?;
            created.named_child(0).or(Some(created))
        }
        _ => tree::field_of(node, &["method_invocation"], "name"),
    },
    other_callable_name: |node| tree::field_of(node, &["constructor_declaration"], "name"),
    // A variable and a method may have one name.
    bound_name: |_, _| None,
    may_run_later: |node, parent, file| {
        matches!(node.kind(), "lambda_expression" | "method_reference")
            && !CALLERS_AT_ONCE.contains(&file.word_before(parent))
    },
    class_name,
    parent_clauses: &["superclass", "super_interfaces", "extends_interfaces"],
    namespaces: &[],
    declared,
    member_signs: &["."],
    self_names: &["this"],
    has_implicit_self: true,
    transparent_words: &[],
    library_methods: &[
        "add",
        "append",
        "clear",
        "compareTo",
        "contains",
        "equals",
        "get",
        "hashCode",
        "indexOf",
        "isEmpty",
        "length",
        "peek",
        "pop",
        "print",
        "println",
        "push",
        "put",
        "remove",
        "reverse",
        "set",
        "size",
        "sort",
        "toString",
    ],
    overloading: Some(Overloading {
        parameters,
        evident_type,
        numbers: &["byte", "short", "char", "int", "long", "float", "double"],
        narrows_numbers: false,
        inherits_overloads: true,
        methods_of_every_object: &["equals"],
        text: "String",
        truth: "boolean",
    }),
};

/// These methods of the library call the code that they are given before the statement is over.
const CALLERS_AT_ONCE: &[&str] = &[
    "allMatch",
    "anyMatch",
    "computeIfAbsent",
    "filter",
    "flatMap",
    "forEach",
    "ifPresent",
    "map",
    "mapToDouble",
    "mapToInt",
    "mapToLong",
    "mapToObj",
    "noneMatch",
    "reduce",
];

/// A class without a name goes by the type that it is made from.
fn class_name(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() == "object_creation_expression" {
        let last = tree::children(node).pop()?;
        return node
            .child_by_field_name("type")
            .filter(|_| last.kind() == "class_body");
    }
    tree::field_of(node, super::outline::CLASS_KINDS, "name")
}

fn declared<'a>(node: Node<'_>, file: &'a SourceFile) -> Vec<Declared<'a>> {
    let declarators = match node.kind() {
        "field_declaration" | "local_variable_declaration" => tree::children(node),
        "formal_parameter" | "enhanced_for_statement" | "method_declaration" => vec![node],
        _ => return Vec::new(),
    };
    let read = |declarator: Node<'_>| {
        let name = file.text_of(declarator.child_by_field_name("name")?);
        let type_name = match declared_type(node, declarator, file) {
            written if written != "var" => written,
            _ => evident_type(declarator.child_by_field_name("value")?, file)?,
        };
        Some(Declared { name, type_name })
    };
    declarators.into_iter().filter_map(read).collect()
}

fn declared_type(declaration: Node<'_>, declarator: Node<'_>, file: &SourceFile) -> String {
    let parts = [
        declaration.child_by_field_name("type"),
        declarator.child_by_field_name("dimensions"),
    ];
    let texts = parts.into_iter().flatten();
    texts
        .flat_map(|part| file.short_text_of(part).split_whitespace())
        .collect()
}

fn parameters(method: Node<'_>, file: &SourceFile) -> Parameters {
    let list = method.child_by_field_name("parameters");
    let mut all = list.map(tree::children).unwrap_or_default();
    let most = match all.pop_if(|last| last.kind() == "spread_parameter") {
        Some(_) => usize::MAX,
        None => all.len(),
    };
    let type_of = |parameter: &Node<'_>| declared_type(*parameter, *parameter, file);
    Parameters {
        types: all.iter().map(type_of).collect(),
        counts: all.len()..=most,
    }
}

fn evident_type(node: Node<'_>, file: &SourceFile) -> Option<String> {
    let field = |name: &str| node.child_by_field_name(name).map(|at| file.text_of(at));
    let ends_with = |letters: [char; 2]| file.text_of(node).ends_with(letters);
    let name = match node.kind() {
        "string_literal" => "String",
        "character_literal" => "char",
        "true" | "false" => "boolean",
        "decimal_integer_literal" if ends_with(['l', 'L']) => "long",
        "decimal_integer_literal" => "int",
        "decimal_floating_point_literal" if ends_with(['f', 'F']) => "float",
        "decimal_floating_point_literal" => "double",
        "cast_expression" | "object_creation_expression" => {
            return Some(declared_type(node, node, file));
        }
        "field_access" if field("field")? == "length" => "int",
        "method_invocation" => match (field("object")?, field("name")?) {
            ("String", _) | (_, "toString" | "substring" | "trim") => "String",
            (_, "toUpperCase" | "toLowerCase") if field("object")? != "Character" => "String",
            (_, "length" | "size" | "parseInt" | "indexOf") => "int",
            (_, "parseDouble") => "double",
            (_, "charAt") => "char",
            _ => return None,
        },
        _ => return None,
    };
    Some(name.to_owned())
}
