//! How Rust writes calls, and what shows the type of a variable.

use tree_sitter::Node;

use crate::syntax::calls::{CallNodes, Declared};
use crate::syntax::{SourceFile, tree};

pub static CALLS: CallNodes = CallNodes {
    called_name: |node, parent, file| {
        if is_call_inside_macro(node, parent, file) {
            return Some(node);
        }
        let called = callee(node).or(is_called_at_once(node, parent, file).then_some(node))?;
        let name = called.child_by_field_name("name");
        name.or(called.child_by_field_name("field"))
            .or(Some(called))
    },
    other_callable_name: |_| None,
    bound_name: |node, _| {
        let value = tree::field_of(node, &["let_declaration"], "value");
        let is_closure = value.is_some_and(|value| value.kind() == "closure_expression");
        node.child_by_field_name("pattern")
            .filter(|_| is_closure || node.kind() == "parameter")
    },
    may_run_later: |_, _, _| false,
    class_name: |node| {
        tree::field_of(node, &["impl_item"], "type").or(tree::field_of(
            node,
            &["trait_item"],
            "name",
        ))
    },
    parent_clauses: &["trait"],
    namespaces: &["mod_item"],
    declared: |node, file| Vec::from_iter(declared(node, file)),
    member_signs: &["."],
    self_names: &["self", "Self"],
    has_implicit_self: false,
    transparent_words: &[
        "Arc", "Box", "Option", "Rc", "RefCell", "Self", "dyn", "mut",
    ],
    library_methods: &[
        "clear",
        "clone",
        "cmp",
        "contains",
        "count",
        "eq",
        "fmt",
        "get",
        "insert",
        "is_empty",
        "iter",
        "len",
        "max",
        "min",
        "next",
        "pop",
        "push",
        "remove",
        "reverse",
        "sort",
        "sum",
        "to_string",
    ],
    overloading: None,
};

/// Returns whether `argument` names the function in a call such as `items.map(function)`.
fn is_called_at_once(argument: Node<'_>, arguments: Node<'_>, file: &SourceFile) -> bool {
    const CALLERS: &[&str] = &[
        "all",
        "and_then",
        "any",
        "filter_map",
        "flat_map",
        "for_each",
        "map",
    ];
    matches!(argument.kind(), "identifier" | "scoped_identifier")
        && arguments.kind() == "arguments"
        && CALLERS.contains(&file.word_before(arguments))
}

/// Returns what a node calls, without its type arguments, if it is a call.
pub fn callee(node: Node<'_>) -> Option<Node<'_>> {
    let called = tree::field_of(node, &["call_expression"], "function")?;
    tree::field_of(called, &["generic_function"], "function").or(Some(called))
}

/// Among the tokens that are a macro's arguments, a call is a name before a bracket.
pub fn is_call_inside_macro(node: Node<'_>, parent: Node<'_>, file: &SourceFile) -> bool {
    node.kind() == "identifier"
        && parent.kind() == "token_tree"
        && file.text_after(node).starts_with('(')
}

fn declared<'a>(node: Node<'_>, file: &'a SourceFile) -> Option<Declared<'a>> {
    let name = tree::field_of(node, &["field_declaration"], "name")
        .or_else(|| tree::field_of(node, &["parameter", "let_declaration"], "pattern"))?;
    let written = file.short_text_of(node.child_by_field_name("type")?);
    // A slice has methods of its own, and not those of its elements.
    let type_name = if written.contains('[') {
        "slice"
    } else {
        written
    };
    Some(Declared {
        name: file.short_text_of(name),
        type_name: type_name.to_owned(),
    })
}
