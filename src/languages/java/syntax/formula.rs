//! Follows a method's parameter to its result, to see which operators shape that result, and
//! whether branches or a table of constants decide it instead.
//!
//! The method is interpreted over [`TracedValue`]s, with its helpers inlined. Where it is known,
//! such a value also carries its concrete value for each valid argument. That is how a test that
//! merely validates the argument is told from one that chooses by it.

mod calls;
mod expressions;
mod statements;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::syntax::SourceFile;
use crate::syntax::formula::{Site, Trace};
use crate::syntax::tree::{children, line_of};
use value::TracedValue;

// The work is bounded, since source may recurse or nest without end.
const MAX_STEPS: usize = 200_000;
const MAX_DEPTH: usize = 300;

/// Traces the first parameter of a method over its `valid` values. The method is in `class` and has
/// one of `names`. Returns `None` if there is no such method.
pub fn trace(files: &[&SourceFile], class: &str, names: &[&str], valid: &[i64]) -> Option<Trace> {
    let mut tracer = Tracer::new(files);
    let method = tracer
        .methods
        .iter()
        .filter(|method| method.class == class && names.contains(&method.name))
        .filter(|method| !method.parameters.is_empty())
        .min_by_key(|method| method.parameters.len())?
        .clone();
    let Returned { result, .. } = tracer.invoke(&method, &[TracedValue::parameter(valid)]);
    Some(Trace {
        operators: result.operators,
        branches: result.branches,
        tables: result.tables,
    })
}

/// The state of the interpreter.
struct Tracer<'a> {
    files: &'a [&'a SourceFile],
    methods: Vec<TracedMethod<'a>>,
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
            methods: Vec::new(),
            file: 0,
            variables: Variables::new(),
            returns: Vec::new(),
            enclosing_choices: BTreeSet::new(),
            filter_operators: BTreeSet::new(),
            call_stack: Vec::new(),
            steps: 0,
            depth: 0,
        };
        for (index, file) in files.iter().enumerate() {
            tracer.file = index;
            for node in file.nodes() {
                match node.kind() {
                    "method_declaration" | "constructor_declaration" => {
                        tracer.methods.extend(tracer.read_method(node));
                    }
                    "field_declaration" | "constant_declaration" => tracer.declare_fields(node),
                    _ => {}
                }
            }
        }
        tracer
    }

    fn read_method(&self, declaration: Node<'a>) -> Option<TracedMethod<'a>> {
        let name_of = |node: Node<'a>| Some(self.text(node.child_by_field_name("name")?));
        let mut ancestors = std::iter::successors(declaration.parent(), Node::parent);
        let parameters = children(declaration.child_by_field_name("parameters")?);
        Some(TracedMethod {
            file: self.file,
            class: ancestors.find_map(name_of)?,
            name: name_of(declaration)?,
            parameters: parameters.into_iter().filter_map(name_of).collect(),
            body: declaration.child_by_field_name("body")?,
        })
    }

    /// Gives each field its first value, unless something assigns to it or into it.
    fn declare_fields(&mut self, declaration: Node<'a>) {
        for declarator in children(declaration) {
            if let Some(name) = declarator.child_by_field_name("name")
                && let Some(initialiser) = declarator.child_by_field_name("value")
                && !self.is_assigned_in_file(self.text(name))
            {
                let value = self.evaluate(initialiser);
                self.variables.insert(field_key(self.text(name)), value);
            }
        }
    }

    fn is_assigned_in_file(&self, name: &str) -> bool {
        self.files[self.file]
            .nodes()
            .filter(|node| matches!(node.kind(), "assignment_expression" | "update_expression"))
            .filter_map(|assignment| children(assignment).first().copied())
            .any(|target| self.variable_name(target) == Some(name))
    }

    /// Traces `method` with locals of its own. It shares the fields with its caller.
    fn invoke(&mut self, method: &TracedMethod<'a>, arguments: &[TracedValue]) -> Returned {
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

    /// Runs `step` one level deeper, unless the work has reached its bounds.
    fn bounded<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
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
