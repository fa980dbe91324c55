//! Decides which of a file's functions each call can mean.

use std::collections::{BTreeMap, BTreeSet};

use super::reading::{Call, Contents, Receiver, class_of_type};
use super::{CallGraph, CallNodes, Certainty, Edge, Function, Overloading, Parameters};
use crate::syntax::{SourceFile, tree};

/// A call is not told apart among more functions than this, nor followed through more classes.
const MAX_CANDIDATES: usize = 32;

/// What a call can mean.
enum Meaning<'r> {
    /// It means one of these functions, or nothing in this file if there are none.
    OneOf(&'r [usize]),
    /// It may mean any method of its name.
    AnyMethod(Certainty),
}

const ELSEWHERE: Meaning<'_> = Meaning::OneOf(&[]);

struct Resolver<'r, 'a> {
    contents: &'r Contents<'a>,
    file: &'a SourceFile,
    nodes: &'r CallNodes,
    /// The functions of each name in each class, and under `None` the free ones.
    by_class: BTreeMap<(Option<&'r str>, &'r str), Vec<usize>>,
    /// The methods of each name, in whichever class.
    methods: BTreeMap<&'r str, Vec<usize>>,
    /// The types that some class of the file extends.
    extended: BTreeSet<&'r str>,
    /// The parameters of each function, in a language that has overloading.
    parameters: Vec<Parameters>,
}

pub fn graph<'a>(
    contents: &Contents<'a>,
    file: &'a SourceFile,
    nodes: &CallNodes,
) -> CallGraph<'a> {
    let resolver = Resolver::new(contents, file, nodes);
    let mut graph = CallGraph {
        outer_calls: contents.outer_calls.clone(),
        ..CallGraph::default()
    };
    for (index, definition) in contents.functions.iter().enumerate() {
        graph.functions.push(Function {
            name: definition.name,
            called_names: BTreeSet::new(),
            lines: tree::line_of(definition.node)..=definition.node.end_position().row + 1,
        });
        graph.calls.push(Vec::new());
        // A function may hand one that is written inside it to something that calls it.
        if let Some(outer) = definition.outer {
            graph.calls[outer].push(unwritten_edge(index));
        }
    }
    // Each list of functions gets one vertex. Its name, first member and length identify it.
    let mut vertices = BTreeMap::new();
    for call in &contents.calls {
        graph.called_names.insert(call.name);
        graph.functions[call.caller].called_names.insert(call.name);
        let (candidates, certainty) = match resolver.meaning(call) {
            Meaning::OneOf(few) if few.len() <= MAX_CANDIDATES => {
                graph.calls[call.caller].extend(resolver.edges_to_best(call, few));
                continue;
            }
            Meaning::OneOf(many) => (many, Certainty::Possible),
            Meaning::AnyMethod(certainty) => (resolver.methods_named(call.name), certainty),
        };
        let key = (call.name, candidates.first(), candidates.len());
        let callee = *vertices.entry(key).or_insert_with(|| {
            let edges = candidates.iter().copied().map(unwritten_edge);
            graph.calls.push(edges.collect());
            graph.calls.len() - 1
        });
        graph.calls[call.caller].push(Edge {
            callee,
            certainty,
            line: Some(tree::line_of(call.node)),
        });
    }
    graph
}

fn unwritten_edge(callee: usize) -> Edge {
    Edge {
        callee,
        certainty: Certainty::Possible,
        line: None,
    }
}

impl<'r, 'a> Resolver<'r, 'a> {
    fn new(contents: &'r Contents<'a>, file: &'a SourceFile, nodes: &'r CallNodes) -> Self {
        let mut resolver = Self {
            contents,
            file,
            nodes,
            by_class: BTreeMap::new(),
            methods: BTreeMap::new(),
            extended: contents.classes.values().flatten().copied().collect(),
            parameters: Vec::new(),
        };
        for (index, function) in contents.functions.iter().enumerate() {
            let key = (function.class, function.name);
            resolver.by_class.entry(key).or_default().push(index);
            if function.class.is_some() {
                let namesakes = resolver.methods.entry(function.name).or_default();
                namesakes.push(index);
            }
            if let Some(overloading) = &nodes.overloading {
                let parameters = (overloading.parameters)(function.node, file);
                resolver.parameters.push(parameters);
            }
        }
        resolver
    }

    fn meaning(&self, call: &Call<'a>) -> Meaning<'_> {
        let own_class = Vec::from_iter(self.class_around(call.caller));
        let name = call.name;
        let word = match call.receiver {
            Receiver::Nothing if self.contents.is_hidden(call) => return ELSEWHERE,
            Receiver::Element(array) => return self.meaning_on_element(call, array),
            Receiver::Nothing => return self.meaning_of_bare_name(own_class, name),
            Receiver::Expression => return self.meaning_on_unknown_object(name),
            Receiver::Member(word) | Receiver::Variable(word) | Receiver::Scope(word) => word,
        };
        let is_scope = matches!(call.receiver, Receiver::Scope(_));
        let is_namespace =
            self.contents.namespaces.contains(word) || matches!(word, "crate" | "self" | "super");
        if is_scope && is_namespace {
            Meaning::OneOf(self.functions_in(None, name))
        } else if self.nodes.self_names.contains(&word) {
            match self.inherited(own_class, name) {
                [] => Meaning::AnyMethod(Certainty::Possible),
                found => Meaning::OneOf(found),
            }
        } else if word == "super" {
            let parents = own_class.iter().flat_map(|class| self.parents_of(class));
            Meaning::OneOf(self.inherited(parents.copied().collect(), name))
        } else if self.contents.classes.contains_key(word) {
            Meaning::OneOf(self.inherited(vec![word], name))
        } else {
            self.meaning_on_variable(call, word)
        }
    }

    fn meaning_of_bare_name(&self, own_class: Vec<&'r str>, name: &'r str) -> Meaning<'_> {
        let free = self.functions_in(None, name);
        if !self.nodes.has_implicit_self || own_class.is_empty() {
            return Meaning::OneOf(free);
        }
        // The last choice is for a method of a class around the caller's.
        let choices = [
            self.inherited(own_class, name),
            free,
            self.methods_named(name),
        ];
        let first = choices.into_iter().find(|found| !found.is_empty());
        first.map_or(ELSEWHERE, Meaning::OneOf)
    }

    fn meaning_on_variable(&self, call: &Call<'a>, variable: &'a str) -> Meaning<'_> {
        let is_member = matches!(call.receiver, Receiver::Member(_));
        let scope = (!is_member).then_some(call.caller);
        let types = self.contents.types_of(variable, scope);
        if types.is_empty() {
            let is_library_type = matches!(call.receiver, Receiver::Scope(_))
                || variable.starts_with(char::is_uppercase);
            return if is_library_type {
                ELSEWHERE
            } else {
                self.meaning_on_unknown_object(call.name)
            };
        }
        self.meaning_on_types(types, call)
    }

    fn meaning_on_element(&self, call: &Call<'a>, array: &'a str) -> Meaning<'_> {
        let types = self.contents.types_of(array, Some(call.caller));
        if types.is_empty() || !types.iter().all(|written| written.ends_with("[]")) {
            return self.meaning_on_unknown_object(call.name);
        }
        self.meaning_on_types(types, call)
    }

    fn meaning_on_types(&self, types: Vec<&'r str>, call: &Call<'a>) -> Meaning<'_> {
        let mut classes: Vec<&str> = types
            .into_iter()
            .map(|written| class_of_type(written, self.nodes))
            .filter(|class| !class.is_empty())
            .collect();
        classes.dedup();
        let is_own = |class: &&str| {
            self.contents.classes.contains_key(class) || self.extended.contains(class)
        };
        match classes[..] {
            [_, ..] if !classes.iter().any(is_own) => ELSEWHERE,
            // An object of a type that others extend may be one of theirs.
            [class] if !self.extended.contains(class) => {
                Meaning::OneOf(self.inherited(vec![class], call.name))
            }
            _ => Meaning::AnyMethod(Certainty::Possible),
        }
    }

    fn meaning_on_unknown_object(&self, name: &str) -> Meaning<'_> {
        if self.nodes.library_methods.contains(&name) {
            Meaning::AnyMethod(Certainty::Unlikely)
        } else {
            Meaning::AnyMethod(Certainty::Possible)
        }
    }

    /// Returns the methods of that name in the nearest of `classes` and their ancestors to have any.
    fn inherited(&self, mut classes: Vec<&'r str>, name: &'r str) -> &[usize] {
        for position in 0..MAX_CANDIDATES {
            let Some(&class) = classes.get(position) else {
                break;
            };
            let found = self.functions_in(Some(class), name);
            if !found.is_empty() {
                return found;
            }
            classes.extend(self.parents_of(class));
        }
        &[]
    }

    /// Returns the class of a method, or of the method that a function is written inside.
    fn class_around(&self, function: usize) -> Option<&'r str> {
        let functions = &self.contents.functions;
        std::iter::successors(Some(function), |inner| functions[*inner].outer)
            .take(MAX_CANDIDATES)
            .find_map(|index| functions[index].class)
    }

    fn parents_of(&self, class: &str) -> &'r [&'a str] {
        self.contents.classes.get(class).map_or(&[], Vec::as_slice)
    }

    fn functions_in(&self, class: Option<&'r str>, name: &'r str) -> &[usize] {
        self.by_class.get(&(class, name)).map_or(&[], Vec::as_slice)
    }

    fn methods_named(&self, name: &str) -> &[usize] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Returns an edge to each of the `candidates` that the call may select.
    fn edges_to_best(&self, call: &Call<'a>, candidates: &[usize]) -> Vec<Edge> {
        let mut is_doubtful = false;
        let best = match &self.nodes.overloading {
            _ if candidates.is_empty() => Vec::new(),
            Some(overloading) => {
                let type_of_name = |name| match self.contents.types_of(name, Some(call.caller))[..]
                {
                    [only] if !only.is_empty() => Some(only.to_owned()),
                    _ => None,
                };
                let arguments = overloading.argument_types(call.node, self.file, &type_of_name);
                let selected =
                    overloading.select(candidates, &self.parameters, arguments.as_deref());
                is_doubtful =
                    !selected.is_exact && self.may_inherit_overloads(candidates[0], overloading);
                selected.functions
            }
            None => self.nearest_in_scope(call.caller, candidates),
        };
        let certainty = if best.len() != 1 || is_doubtful {
            Certainty::Possible
        } else if call.may_run_later {
            Certainty::Later
        } else {
            Certainty::Sure
        };
        let edge_to = |callee| Edge {
            callee,
            certainty,
            line: Some(tree::line_of(call.node)),
        };
        best.into_iter().map(edge_to).collect()
    }

    /// Returns whether a call that seems to mean this method could mean one of its class's parents.
    fn may_inherit_overloads(&self, method: usize, overloading: &Overloading) -> bool {
        let method = &self.contents.functions[method];
        let has_parents = |class| !self.parents_of(class).is_empty();
        overloading.inherits_overloads && method.class.is_some_and(has_parents)
            || overloading.methods_of_every_object.contains(&method.name)
    }

    /// A function that is written inside another hides those of its name further out.
    fn nearest_in_scope(&self, caller: usize, candidates: &[usize]) -> Vec<usize> {
        let functions = &self.contents.functions;
        for scope in [Some(caller), functions[caller].outer, None] {
            let mut found = candidates.to_vec();
            found.retain(|index| functions[*index].outer == scope);
            if !found.is_empty() {
                return found;
            }
        }
        candidates.to_vec()
    }
}
