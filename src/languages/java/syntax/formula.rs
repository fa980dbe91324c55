//! Follows a method's parameter to its result, to see which operators shape that result, and
//! whether branches or a table of constants decide it instead.
//!
//! The method is interpreted over [`TracedValue`]s, with its helpers inlined. Where it is known,
//! such a value also carries its concrete value for each valid argument. That is how a test that
//! merely validates the argument is told from one that chooses by it.

mod calls;
mod declarations;
mod expressions;
mod statements;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::syntax::SourceFile;
use crate::syntax::formula::{Site, Trace};
use crate::syntax::tree::line_of;
use value::TracedValue;

// The work is bounded, since source may recurse or nest without end.
// A step is the visiting of one node, or the copying of one value.
const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 300;

/// Traces the first parameter of a method over its `valid` values. The method is in `class` and has
/// one of `names`. Returns `None` if there is no such method.
pub fn trace(files: &[&SourceFile], class: &str, names: &[&str], valid: &[i64]) -> Option<Trace> {
    let mut tracer = Tracer::new(files);
    let method = names
        .iter()
        .filter_map(|name| tracer.methods.get(name))
        .flatten()
        .filter(|method| method.class == class)
        .filter(|method| !method.parameters.is_empty())
        .min_by_key(|method| method.parameters.len())?
        .clone();
    let Returned { result, .. } = tracer.invoke(&method, &[TracedValue::parameter(valid)]);
    Some(Trace {
        operators: result.operators,
        branches: result.branches,
        tables: result.tables,
        possible_operators: tracer.possible_operators,
        is_cut_short: tracer.is_cut_short,
    })
}

/// The state of the interpreter.
struct Tracer<'a> {
    files: &'a [&'a SourceFile],
    methods: BTreeMap<&'a str, Vec<TracedMethod<'a>>>,
    /// The index of the file that the code being traced is in.
    file: usize,
    variables: Variables,
    /// The values that the method being traced may return.
    returns: Vec<TracedValue>,
    /// The tests of the parameter that decide whether the current code runs.
    enclosing_choices: BTreeSet<Site>,
    /// The operators in the conditions that filter what the current code works on.
    filter_operators: BTreeSet<String>,
    /// The node ids of the bodies of the methods that are being traced.
    call_stack: Vec<usize>,
    /// The operators in values that went where the tracer may lose sight of them.
    possible_operators: BTreeSet<String>,
    is_cut_short: bool,
    steps: usize,
    depth: usize,
}

/// One of the student's methods or constructors.
#[derive(Clone)]
struct TracedMethod<'a> {
    file: usize,
    class: &'a str,
    name: &'a str,
    parameters: Vec<&'a str>,
    body: Node<'a>,
}

/// What a call of one of the student's methods leaves behind.
#[derive(Default)]
struct Returned {
    result: TracedValue,
    /// The parameters as the method left them, since it may have filled a container.
    parameters: Vec<TracedValue>,
}

/// A local's key is its name, and a field's key is `this.name`.
type Variables = BTreeMap<String, TracedValue>;

fn field_key(name: &str) -> String {
    format!("this.{name}")
}

fn is_field_key(key: &str) -> bool {
    key.starts_with("this.")
}

impl<'a> Tracer<'a> {
    fn new(files: &'a [&'a SourceFile]) -> Self {
        let mut tracer = Self {
            files,
            methods: BTreeMap::new(),
            file: 0,
            variables: Variables::new(),
            returns: Vec::new(),
            enclosing_choices: BTreeSet::new(),
            filter_operators: BTreeSet::new(),
            call_stack: Vec::new(),
            possible_operators: BTreeSet::new(),
            is_cut_short: false,
            steps: 0,
            depth: 0,
        };
        tracer.read_declarations();
        tracer
    }

    /// Traces `method` with locals of its own. It shares the fields with its caller.
    fn invoke(&mut self, method: &TracedMethod<'a>, arguments: &[TracedValue]) -> Returned {
        if !self.can_copy_state() {
            return Returned::default();
        }
        let (fields, caller_locals): (Variables, Variables) = std::mem::take(&mut self.variables)
            .into_iter()
            .partition(|(key, _)| is_field_key(key));
        let caller_file = std::mem::replace(&mut self.file, method.file);
        let caller_returns = std::mem::take(&mut self.returns);
        let caller_choices = std::mem::take(&mut self.enclosing_choices);
        self.variables = fields;
        for (name, argument) in method.parameters.iter().zip(arguments) {
            self.variables.insert((*name).to_owned(), argument.clone());
        }

        self.call_stack.push(method.body.id());
        self.execute(method.body);
        self.call_stack.pop();

        let returns = std::mem::replace(&mut self.returns, caller_returns);
        let parameters = method
            .parameters
            .iter()
            .map(|name| self.variables.get(*name).cloned().unwrap_or_default())
            .collect();
        self.variables.retain(|key, _| is_field_key(key));
        self.variables.extend(caller_locals);
        self.file = caller_file;
        self.enclosing_choices = caller_choices;
        Returned {
            result: TracedValue::one_of(returns),
            parameters,
        }
    }

    fn set_local(&mut self, name: Node<'a>, value: TracedValue) {
        self.variables.insert(self.text(name).to_owned(), value);
    }

    /// Takes `steps` from the budget, and returns whether the work may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.is_cut_short |= self.steps > MAX_STEPS || self.depth > MAX_DEPTH;
        !self.is_cut_short
    }

    /// Pays for one copy of the variables and the choices, if the budget allows it.
    fn can_copy_state(&mut self) -> bool {
        if self.is_cut_short {
            return false;
        }
        let variables: usize = self.variables.values().map(TracedValue::size).sum();
        self.spend(variables + self.enclosing_choices.len())
    }

    fn may_lose_sight_of(&mut self, value: &TracedValue) {
        self.possible_operators
            .extend(value.operators.iter().cloned());
    }

    /// Runs `step` on `node` one level deeper, unless the work has reached its bounds.
    fn bounded<T: Default>(&mut self, node: Node<'a>, step: impl FnOnce(&mut Self) -> T) -> T {
        if !self.spend(1 + node.named_child_count()) {
            return T::default();
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn text(&self, node: Node<'a>) -> &'a str {
        self.files[self.file].text_of(node)
    }

    fn site(&self, node: Node<'_>) -> Site {
        Site {
            file: self.file,
            line: line_of(node),
            column: node.start_position().column,
        }
    }
}

#[cfg(test)]
mod tests;
