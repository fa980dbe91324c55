//! How C++ writes calls, and the types that decide which function a call means.

use tree_sitter::Node;

use crate::languages::c_family::callee;
use crate::syntax::calls::{CallNodes, Declared, Overloading, Parameters};
use crate::syntax::{SourceFile, tree};

pub static CALLS: CallNodes = CallNodes {
    called_name: |node, _, _| callee(node).map(last_name),
    other_callable_name: |_| None,
    bound_name: |_, _| None,
    may_run_later: |_, _, _| false,
    class_name: |node| {
        let name = tree::field_of(node, &["class_specifier", "struct_specifier"], "name");
        name.filter(|_| node.child_by_field_name("body").is_some())
    },
    parent_clauses: &["base_class_clause"],
    namespaces: &["namespace_definition"],
    declared,
    member_signs: &[".", "->"],
    self_names: &["this"],
    has_implicit_self: true,
    transparent_words: &["auto", "const", "shared_ptr", "std", "unique_ptr"],
    library_methods: &[
        "at",
        "back",
        "begin",
        "clear",
        "count",
        "empty",
        "end",
        "erase",
        "find",
        "front",
        "get",
        "insert",
        "length",
        "pop",
        "pop_back",
        "push",
        "push_back",
        "size",
        "swap",
        "top",
    ],
    overloading: Some(Overloading {
        parameters,
        evident_type,
        numbers: &["bool", "char", "short", "int", "long", "float", "double"],
        narrows_numbers: true,
        inherits_overloads: false,
        methods_of_every_object: &[],
        text: "string",
        truth: "bool",
    }),
};

const DECLARATIONS: &[&str] = &[
    "declaration",
    "field_declaration",
    "for_range_loop",
    "function_definition",
    "optional_parameter_declaration",
    "parameter_declaration",
];

/// Returns `push` for `Stack::push`, `stack.push` and `push<int>`.
pub fn last_name(whole: Node<'_>) -> Node<'_> {
    let parts = std::iter::successors(Some(whole), |outer| {
        outer
            .child_by_field_name("name")
            .or(outer.child_by_field_name("field"))
    });
    parts.last().unwrap_or(whole)
}

/// Returns a declarator and those inside it. The last is the name.
fn layers(outermost: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(outermost, |outer| match outer.kind() {
        "reference_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("declarator"),
    })
}

fn declared<'a>(node: Node<'_>, file: &'a SourceFile) -> Vec<Declared<'a>> {
    if !DECLARATIONS.contains(&node.kind()) {
        return Vec::new();
    }
    let read = |declarator: Node<'_>| {
        let name = file.short_text_of(layers(Some(declarator)).last()?);
        let type_name = declared_type(node, Some(declarator), file);
        (!type_name.starts_with("auto")).then_some(Declared { name, type_name })
    };
    node.children_by_field_name("declarator", &mut node.walk())
        .filter_map(read)
        .collect()
}

fn declared_type(declaration: Node<'_>, declarator: Option<Node<'_>>, file: &SourceFile) -> String {
    let base = declaration.child_by_field_name("type");
    let base = base.map_or("", |base| file.short_text_of(base));
    let indirections = layers(declarator).filter(|layer| {
        layer.kind().ends_with("pointer_declarator") || layer.kind().ends_with("array_declarator")
    });
    base.replace("std::", "") + &"[]".repeat(indirections.count())
}

fn parameters(function: Node<'_>, file: &SourceFile) -> Parameters {
    let list = layers(function.child_by_field_name("declarator"))
        .find_map(|layer| layer.child_by_field_name("parameters"));
    let mut all = list.map(tree::children).unwrap_or_default();
    all.retain(|parameter| file.text_of(*parameter) != "void");
    let type_of = |parameter: &Node<'_>| {
        declared_type(
            *parameter,
            parameter.child_by_field_name("declarator"),
            file,
        )
    };
    let takes_any_number = list.is_some_and(|list| file.text_of(list).contains("..."));
    let most = if takes_any_number {
        usize::MAX
    } else {
        all.len()
    };
    Parameters {
        types: all.iter().map(type_of).collect(),
        // Default values may be in a declaration elsewhere, so any argument may be left out.
        counts: 0..=most,
    }
}

fn evident_type(node: Node<'_>, file: &SourceFile) -> Option<String> {
    let written = file.short_text_of(node);
    let name = match node.kind() {
        "string_literal" | "concatenated_string" => "string",
        "char_literal" => "char",
        "true" | "false" => "bool",
        "number_literal" if written.parse::<i32>().is_ok() => "int",
        "number_literal" if written.contains('.') && written.parse::<f64>().is_ok() => "double",
        "cast_expression" => file.short_text_of(node.child_by_field_name("type")?),
        "call_expression" => match file.short_text_of(last_name(callee(node)?)) {
            "string" | "substr" | "to_string" => "string",
            "stoi" => "int",
            _ => return None,
        },
        _ => return None,
    };
    Some(name.to_owned())
}
