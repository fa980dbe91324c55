//! Works out which of a file's functions call which, and how sure that is.
//!
//! `reading` lists the functions, calls and variables of a file. `resolving` decides what each call
//! means, with `overloads` where several functions share a name. `cycles` finds the recursion.

mod cycles;
mod overloads;
mod reading;
mod resolving;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

pub use overloads::{Overloading, Parameters};
use tree_sitter::Node;

use super::SourceFile;

/// What a language must say about its calls.
pub struct CallNodes {
    /// Returns the name of what a node calls, if it is a call. The second node is its parent.
    pub called_name: for<'a> fn(Node<'a>, Node<'a>, &SourceFile) -> Option<Node<'a>>,
    /// Returns the name of what a node defines, if that can be called but is not a function, such as
    /// a constructor.
    pub other_callable_name: fn(Node<'_>) -> Option<Node<'_>>,
    /// Returns the local name that a node binds, which from then on hides a function of that name.
    /// The second node is its parent.
    pub bound_name: for<'a> fn(Node<'a>, Node<'a>) -> Option<Node<'a>>,
    /// Returns whether a node holds code that may run only after its function has returned, as a
    /// listener does. The second node is its parent.
    pub may_run_later: fn(Node<'_>, Node<'_>, &SourceFile) -> bool,
    /// Returns the type whose methods a node holds, if it holds any.
    pub class_name: fn(Node<'_>) -> Option<Node<'_>>,
    /// The fields or kinds of a class's children that name the types which it extends.
    pub parent_clauses: &'static [&'static str],
    /// The kinds of node that give a name to a group of free functions.
    pub namespaces: &'static [&'static str],
    /// Returns the variables that a node declares, and the function whose result type it gives.
    pub declared: for<'a> fn(Node<'_>, &'a SourceFile) -> Vec<Declared<'a>>,
    /// The symbols that stand between an object and its member.
    pub member_signs: &'static [&'static str],
    /// The names through which a method calls the other methods of its own object or type.
    pub self_names: &'static [&'static str],
    /// Whether a method can call another by its bare name.
    pub has_implicit_self: bool,
    /// The words in a type that do not change whose methods it has, such as `const`.
    pub transparent_words: &'static [&'static str],
    /// The names of the commonest methods of the language's library.
    pub library_methods: &'static [&'static str],
    /// This is `None` if functions cannot share a name.
    pub overloading: Option<Overloading>,
}

/// A name and its type.
pub struct Declared<'a> {
    pub name: &'a str,
    /// This is empty for a variable that may hold an object of any class.
    pub type_name: String,
}

/// How sure it is that a call means a certain function, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The object's type is not known, and the library has a method of that name too.
    Unlikely,
    /// The type of the object or of an argument is not known.
    Possible,
    /// It means that function, but may be made only after the caller has returned.
    Later,
    Sure,
}

/// What each function of one file calls in that file.
#[derive(Default)]
pub struct CallGraph<'a> {
    functions: Vec<Function<'a>>,
    /// The calls that each function makes. Each entry beyond the functions stands for all those of
    /// one name, so that a call which could mean any of them is still only one edge.
    calls: Vec<Vec<Edge>>,
    called_names: BTreeSet<&'a str>,
    /// The names that are called outside all functions.
    outer_calls: BTreeSet<&'a str>,
}

struct Function<'a> {
    name: &'a str,
    lines: RangeInclusive<usize>,
    called_names: BTreeSet<&'a str>,
}

#[derive(Clone, Copy)]
struct Edge {
    callee: usize,
    certainty: Certainty,
    /// This is `None` for an edge that stands for no call in the text.
    line: Option<usize>,
}

impl<'a> CallGraph<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        match file.syntax().grammar() {
            Some(grammar) => resolving::graph(&reading::read(file, grammar), file, grammar.calls),
            None => Self::default(),
        }
    }

    /// Returns the lines of the calls by which a function can come to call itself, through calls
    /// that are all `at_least` so certain.
    pub fn recursive_lines(&self, at_least: Certainty) -> BTreeSet<usize> {
        let callees: Vec<Vec<usize>> = (0..self.calls.len())
            .map(|caller| self.edges(caller, at_least).map(|edge| edge.callee))
            .map(Iterator::collect)
            .collect();
        let groups = cycles::groups(&callees);
        let mut lines = BTreeSet::new();
        for (caller, group) in groups.iter().enumerate() {
            let recursive = self
                .edges(caller, at_least)
                .filter(|edge| groups[edge.callee] == *group);
            lines.extend(recursive.filter_map(|edge| edge.line));
        }
        lines
    }

    /// Returns whether one of `lines` is in a function that has one of these `names`, or in one
    /// that those call, directly or not, through calls that are all `at_least` so certain.
    pub fn reaches(
        &self,
        names: &BTreeSet<&str>,
        lines: &BTreeSet<usize>,
        at_least: Certainty,
    ) -> bool {
        // When a call is made does not matter here.
        let at_least = at_least.min(Certainty::Later);
        let mut pending: Vec<usize> = (0..self.functions.len())
            .filter(|index| names.contains(self.functions[*index].name))
            .collect();
        let mut visited = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if !visited.insert(index) {
                continue;
            }
            if let Some(function) = self.functions.get(index)
                && lines.range(function.lines.clone()).next().is_some()
            {
                return true;
            }
            pending.extend(self.edges(index, at_least).map(|edge| edge.callee));
        }
        false
    }

    /// Returns each function's name with the names that it calls: those of this file that it surely
    /// does, and all that the file does not define. The empty name stands for the code outside all
    /// functions.
    pub fn calls_by_name(&self) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
        let own_names = BTreeSet::from_iter(self.functions.iter().map(|function| function.name));
        let mut calls = BTreeMap::from([("", self.outer_calls.clone())]);
        for (index, function) in self.functions.iter().enumerate() {
            let callees = self
                .edges(index, Certainty::Later)
                .filter_map(|edge| self.functions.get(edge.callee));
            let called = calls.entry(function.name).or_default();
            called.extend(callees.map(|callee| callee.name));
            called.extend(function.called_names.difference(&own_names));
        }
        calls
    }

    pub fn defines_any(&self, names: &BTreeSet<&str>) -> bool {
        let mut functions = self.functions.iter();
        functions.any(|function| names.contains(function.name))
    }

    /// Returns the names that the file calls, wherever those are defined.
    pub fn called_names(&self) -> &BTreeSet<&'a str> {
        &self.called_names
    }

    fn edges(&self, caller: usize, at_least: Certainty) -> impl Iterator<Item = &Edge> {
        let all = self.calls[caller].iter();
        all.filter(move |edge| edge.certainty >= at_least)
    }
}
