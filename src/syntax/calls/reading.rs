//! Lists the functions, calls, classes and variables of a file, in one walk through its tree.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::CallNodes;
use crate::syntax::constructs::is_name_character;
use crate::syntax::{Grammar, SourceFile, tree};

/// Only so many types are kept for one name, and so many parents for one class.
const MAX_TYPES: usize = 8;
/// The name of an array is looked for this many tokens before the end of its index.
const MAX_INDEX_TOKENS: usize = 16;

#[derive(Default)]
pub struct Contents<'a> {
    pub functions: Vec<Definition<'a>>,
    pub calls: Vec<Call<'a>>,
    /// The names that are called outside all functions.
    pub outer_calls: BTreeSet<&'a str>,
    /// Each class, with the types that it extends.
    pub classes: BTreeMap<&'a str, Vec<&'a str>>,
    pub namespaces: BTreeSet<&'a str>,
    /// The types of each name in each function, and under `None` outside all functions.
    scoped_types: BTreeMap<(Option<usize>, &'a str), BTreeSet<String>>,
    /// The types that each name has anywhere in the file.
    all_types: BTreeMap<&'a str, BTreeSet<String>>,
    /// The byte from which each local name of each function hides the functions of that name.
    bindings: BTreeMap<(usize, &'a str), usize>,
}

pub struct Definition<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    /// This is `None` for a free function.
    pub class: Option<&'a str>,
    /// The index of the function that it is written inside.
    pub outer: Option<usize>,
}

pub struct Call<'a> {
    pub node: Node<'a>,
    /// The index of the function that makes it.
    pub caller: usize,
    pub name: &'a str,
    pub receiver: Receiver<'a>,
    pub may_run_later: bool,
}

/// What stands before the name in a call.
#[derive(Clone, Copy)]
pub enum Receiver<'a> {
    Nothing,
    /// The `items` of `self.items.pop()`.
    Member(&'a str),
    /// The `items` of `items.pop()`.
    Variable(&'a str),
    /// The `Stack` of `Stack::pop()`.
    Scope(&'a str),
    /// The `children` of `children[i].size()`.
    Element(&'a str),
    /// Anything else, such as the result of another call.
    Expression,
}

/// A class or a function that the walk is inside.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    end_byte: usize,
    class: Option<&'a str>,
    function: Option<usize>,
    may_run_later: bool,
}

pub fn read<'a>(file: &'a SourceFile, grammar: &Grammar) -> Contents<'a> {
    let nodes = grammar.calls;
    let is_token = |node: &Node<'_>| node.child_count() == 0 && !node.is_extra();
    let tokens: Vec<Node<'a>> = file.nodes().filter(is_token).collect();
    let mut contents = Contents::default();
    let mut scopes: Vec<Scope<'a>> = Vec::new();
    for (node, parent) in file.nodes_with_parents() {
        if !node.is_named() {
            continue;
        }
        let has_ended = |scope: &mut Scope<'_>| scope.end_byte <= node.start_byte();
        while scopes.pop_if(has_ended).is_some() {}
        let scope = scopes.last().copied().unwrap_or_default();
        for declared in (nodes.declared)(node, file) {
            contents.declare(scope.function, declared.name, declared.type_name);
        }
        if let Some(function) = scope.function
            && let Some(name) = (nodes.bound_name)(node, parent)
        {
            let key = (function, file.short_text_of(name));
            contents.bindings.entry(key).or_insert(node.end_byte());
        }
        if let Some(name) = (nodes.class_name)(node) {
            let class = class_of_type(file.short_text_of(name), nodes);
            let parents = contents.classes.entry(class).or_default();
            parents.extend(parents_of(node, file, nodes));
            parents.truncate(MAX_TYPES);
            scopes.push(Scope {
                end_byte: node.end_byte(),
                class: Some(class),
                function: scope.function,
                may_run_later: false,
            });
        } else if let Some(name) =
            (grammar.function_name)(node).or((nodes.other_callable_name)(node))
        {
            let class = match receiver_of(name, &tokens, file, nodes) {
                Receiver::Scope(class) if !contents.namespaces.contains(class) => {
                    contents.classes.entry(class).or_default();
                    Some(class)
                }
                _ => scope.class,
            };
            scopes.push(Scope {
                end_byte: node.end_byte(),
                class: None,
                function: Some(contents.functions.len()),
                may_run_later: false,
            });
            contents.functions.push(Definition {
                node,
                name: file.text_of(name),
                class,
                outer: scope.function,
            });
        } else if let Some(name) = tree::field_of(node, nodes.namespaces, "name") {
            contents.namespaces.insert(file.text_of(name));
        } else if let Some(caller) = scope.function
            && let Some(name) = (nodes.called_name)(node, parent, file)
        {
            contents.calls.push(Call {
                node,
                caller,
                name: file.short_text_of(name),
                receiver: receiver_of(name, &tokens, file, nodes),
                may_run_later: scope.may_run_later || (nodes.may_run_later)(node, parent, file),
            });
        } else if let Some(name) = (nodes.called_name)(node, parent, file) {
            contents.outer_calls.insert(file.short_text_of(name));
        } else if (nodes.may_run_later)(node, parent, file) {
            scopes.push(Scope {
                end_byte: node.end_byte(),
                may_run_later: true,
                ..scope
            });
        }
    }
    contents
}

impl<'a> Contents<'a> {
    fn declare(&mut self, function: Option<usize>, name: &'a str, type_name: String) {
        let in_scope = self.scoped_types.entry((function, name)).or_default();
        for types in [in_scope, self.all_types.entry(name).or_default()] {
            if types.len() < MAX_TYPES {
                types.insert(type_name.clone());
            }
        }
    }

    /// Returns whether the called name is a local's, such as a parameter's.
    pub fn is_hidden(&self, call: &Call<'a>) -> bool {
        let bound_from = self.bindings.get(&(call.caller, call.name));
        bound_from.is_some_and(|byte| *byte <= call.node.start_byte())
    }

    /// Returns the types that `name` may have in `function`, or as a member if there is none.
    pub fn types_of(&self, name: &'a str, function: Option<usize>) -> Vec<&str> {
        let local = function.and_then(|_| self.scoped_types.get(&(function, name)));
        let member = || self.scoped_types.get(&(None, name));
        let types = local.or_else(member).or_else(|| self.all_types.get(name));
        types.into_iter().flatten().map(String::as_str).collect()
    }
}

/// Returns the class whose methods a type has: `Node` for `Box<Node>`, but `List` for `List<Node>`.
pub fn class_of_type<'a>(written: &'a str, nodes: &CallNodes) -> &'a str {
    let last_word = |part: &'a str| {
        part.rsplit(|character| !is_name_character(character))
            .find(|word| !word.is_empty() && !nodes.transparent_words.contains(word))
    };
    let mut parts = written.split(['<', '[']);
    parts.find_map(last_word).unwrap_or_default()
}

fn parents_of<'a>(class: Node<'_>, file: &'a SourceFile, nodes: &CallNodes) -> Vec<&'a str> {
    let children = tree::children(class);
    let clauses = nodes.parent_clauses.iter().filter_map(|clause| {
        let of_kind = children.iter().find(|child| child.kind() == *clause);
        class.child_by_field_name(clause).or(of_kind.copied())
    });
    clauses
        .flat_map(|clause| file.short_text_of(clause).split(','))
        .map(|parent| class_of_type(parent, nodes))
        .collect()
}

/// Reads the receiver from the tokens before `name`, since the arguments of a macro have no tree.
fn receiver_of<'a>(
    name: Node<'_>,
    tokens: &[Node<'_>],
    file: &'a SourceFile,
    nodes: &CallNodes,
) -> Receiver<'a> {
    let position = tokens.partition_point(|token| token.start_byte() < name.start_byte());
    let nearest_first = tokens[..position].iter().rev().take(4);
    let before: Vec<&str> = nearest_first
        .map(|token| file.text_of(*token))
        .map(|text| {
            if nodes.member_signs.contains(&text) {
                "."
            } else {
                text
            }
        })
        .collect();
    let is_name = |word: &str| word.starts_with(is_name_character);
    match before[..] {
        [".", ")", "(", function] if is_name(function) => Receiver::Member(function),
        [".", "]", ..] => array_name(&tokens[..position - 2], file)
            .map_or(Receiver::Expression, Receiver::Element),
        // `Outer.this` is an object of that class.
        [".", own, ".", class] if nodes.self_names.contains(&own) => Receiver::Variable(class),
        [".", member, ".", ..] if is_name(member) => Receiver::Member(member),
        [".", variable, ..] if is_name(variable) => Receiver::Variable(variable),
        ["::", scope, ..] if is_name(scope) => Receiver::Scope(scope),
        ["." | "::", ..] => Receiver::Expression,
        _ => Receiver::Nothing,
    }
}

/// Returns the name before the `[` that is still open at the end of `tokens`.
fn array_name<'a>(tokens: &[Node<'_>], file: &'a SourceFile) -> Option<&'a str> {
    let nearest_first = tokens.iter().rev().take(MAX_INDEX_TOKENS);
    let mut texts = nearest_first.map(|token| file.text_of(*token));
    let bracket = texts.find(|text| matches!(*text, "[" | "]"))?;
    texts.next().filter(|_| bracket == "[")
}
