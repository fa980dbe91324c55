//! Follows a method's parameter to its result, to see which operators shape that result, and
//! whether branches or a table of constants decide it instead.
//!
//! The method is interpreted over [`Flow`]s, with its helpers inlined. A flow also carries its
//! concrete value for each valid argument where that is known, which is how a test that merely
//! validates the argument is told from one that chooses by it.

mod expressions;
mod statements;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::syntax::formula::{Site, Trace};
use crate::syntax::{SourceFile, children, line_of};
use value::Flow;

/// Traces the first parameter of `class.method` over its `valid` values. `None` if there is no
/// such method.
pub fn trace(files: &[&SourceFile], class: &str, names: &[&str], valid: &[i64]) -> Option<Trace> {
    let mut tracer = Tracer::new(files);
    let wanted = |method: &&Method<'_>| {
        names.contains(&method.name) && method.class == class && !method.parameters.is_empty()
    };
    let method = tracer
        .methods
        .iter()
        .filter(wanted)
        .min_by_key(|method| method.parameters.len())?
        .clone();
    let (result, _) = tracer.invoke(&method, &[Flow::parameter(valid)]);
    Some(Trace {
        operators: result.operators,
        branches: result.branches,
        tables: result.tables,
    })
}

/// Bounds on the work, since source may recurse or nest without end.
const MOST_STEPS: usize = 200_000;
const MOST_DEPTH: usize = 300;

#[derive(Clone)]
struct Method<'a> {
    file: usize,
    class: &'a str,
    name: &'a str,
    parameters: Vec<&'a str>,
    body: Node<'a>,
}

/// Locals by name, and fields as `this.name`.
type Variables = BTreeMap<String, Flow>;

struct Tracer<'a> {
    files: &'a [&'a SourceFile],
    methods: Vec<Method<'a>>,
    /// The file that the code being traced is in.
    file: usize,
    variables: Variables,
    /// What the method being traced may return, with the branches that lead to each.
    returns: Vec<Flow>,
    /// The tests of the parameter that decide whether the current code runs.
    under: BTreeSet<Site>,
    /// The operators in the conditions that filter what the current code works on.
    filters: BTreeSet<String>,
    calling: Vec<usize>,
    steps: usize,
    depth: usize,
}

impl<'a> Tracer<'a> {
    fn new(files: &'a [&'a SourceFile]) -> Self {
        let mut tracer = Self {
            files,
            methods: Vec::new(),
            file: 0,
            variables: Variables::new(),
            returns: Vec::new(),
            under: BTreeSet::new(),
            filters: BTreeSet::new(),
            calling: Vec::new(),
            steps: 0,
            depth: 0,
        };
        for (index, file) in files.iter().enumerate() {
            tracer.file = index;
            for node in file.nodes() {
                match node.kind() {
                    "method_declaration" | "constructor_declaration" => {
                        tracer.methods.extend(tracer.method(node))
                    }
                    "field_declaration" | "constant_declaration" => tracer.declare_fields(node),
                    _ => {}
                }
            }
        }
        tracer
    }

    fn method(&self, node: Node<'a>) -> Option<Method<'a>> {
        let class = std::iter::successors(node.parent(), Node::parent)
            .find_map(|above| above.child_by_field_name("name"))?;
        let parameters = children(node.child_by_field_name("parameters")?);
        Some(Method {
            file: self.file,
            class: self.text(class),
            name: self.text(node.child_by_field_name("name")?),
            parameters: parameters
                .iter()
                .filter_map(|parameter| Some(self.text(parameter.child_by_field_name("name")?)))
                .collect(),
            body: node.child_by_field_name("body")?,
        })
    }

    /// A field keeps its first value only if nothing ever assigns to it or into it.
    fn declare_fields(&mut self, declaration: Node<'a>) {
        for declarator in children(declaration) {
            let Some((name, value)) = declarator
                .child_by_field_name("name")
                .zip(declarator.child_by_field_name("value"))
            else {
                continue;
            };
            let name = self.text(name);
            let assigns = |node: &Node<'a>| {
                matches!(node.kind(), "assignment_expression" | "update_expression")
            };
            let targets = self.files[self.file]
                .nodes()
                .filter(assigns)
                .filter_map(|node| children(node).first().copied());
            if !targets
                .into_iter()
                .any(|target| self.root_name(target) == Some(name))
            {
                let flow = self.evaluate(value);
                self.variables.insert(format!("this.{name}"), flow);
            }
        }
    }

    /// Returns the method's result, and its parameters as it left them.
    fn invoke(&mut self, method: &Method<'a>, arguments: &[Flow]) -> (Flow, Vec<Flow>) {
        let is_field = |name: &String| name.starts_with("this.");
        let (fields, locals): (Variables, Variables) = std::mem::take(&mut self.variables)
            .into_iter()
            .partition(|(name, _)| is_field(name));
        self.variables = fields;
        self.variables.extend(
            method
                .parameters
                .iter()
                .map(|name| (*name).to_owned())
                .zip(arguments.iter().cloned()),
        );
        let caller = (
            self.file,
            std::mem::take(&mut self.returns),
            std::mem::take(&mut self.under),
        );
        self.file = method.file;
        self.calling.push(method.body.id());
        self.execute(method.body);
        self.calling.pop();

        let result = Flow::either(std::mem::take(&mut self.returns));
        let after = method
            .parameters
            .iter()
            .map(|name| self.variables.get(*name).cloned().unwrap_or_default())
            .collect();
        self.variables.retain(|name, _| is_field(name));
        self.variables.extend(locals);
        (self.file, self.returns, self.under) = caller;
        (result, after)
    }

    /// Runs `step` one level deeper, unless the work has reached its bounds.
    fn bounded<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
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
