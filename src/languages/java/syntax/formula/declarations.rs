//! Finds the methods and the constant fields of the files, before anything is traced.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{TracedMethod, Tracer, field_key};
use crate::syntax::tree::children;

impl<'a> Tracer<'a> {
    pub(super) fn read_declarations(&mut self) {
        let mentioned = self.names_mentioned();
        for (index, file) in self.files.iter().enumerate() {
            self.file = index;
            let assigned = self.names_assigned();
            let is_constant = |name: &str| mentioned.contains(name) && !assigned.contains(name);
            // These are the ends and the names of the named things around the current node.
            let mut around: Vec<(usize, &str)> = Vec::new();
            for node in file.nodes() {
                while around
                    .pop_if(|(end, _)| *end <= node.start_byte())
                    .is_some()
                {}
                match (node.kind(), around.last()) {
                    ("method_declaration" | "constructor_declaration", Some((_, class))) => {
                        if let Some(method) = self.read_method(node, class) {
                            self.methods.entry(method.name).or_default().push(method);
                        }
                    }
                    ("field_declaration" | "constant_declaration", _) => {
                        self.declare_fields(node, &is_constant);
                    }
                    _ => {}
                }
                around.extend(self.name_of(node).map(|name| (node.end_byte(), name)));
            }
        }
    }

    fn name_of(&self, node: Node<'a>) -> Option<&'a str> {
        Some(self.text(node.child_by_field_name("name")?))
    }

    fn read_method(&self, declaration: Node<'a>, class: &'a str) -> Option<TracedMethod<'a>> {
        let parameters = children(declaration.child_by_field_name("parameters")?);
        let names = parameters.into_iter().filter_map(|one| self.name_of(one));
        Some(TracedMethod {
            file: self.file,
            class,
            name: self.name_of(declaration)?,
            parameters: names.collect(),
            body: declaration.child_by_field_name("body")?,
        })
    }

    /// Gives its first value to each field that is used and never changes.
    fn declare_fields(&mut self, declaration: Node<'a>, is_constant: &impl Fn(&str) -> bool) {
        for declarator in children(declaration) {
            if let Some(name) = self.name_of(declarator).filter(|name| is_constant(name))
                && let Some(initialiser) = declarator.child_by_field_name("value")
            {
                let value = self.evaluate(initialiser);
                self.variables.insert(field_key(name), value);
            }
        }
    }

    /// Returns the names that occur more than once, and so not only where they are declared.
    fn names_mentioned(&self) -> BTreeSet<&'a str> {
        let mut seen = BTreeSet::new();
        let mut repeated = BTreeSet::new();
        for file in self.files {
            for node in file.nodes().filter(|node| node.kind() == "identifier") {
                if !seen.insert(file.text_of(node)) {
                    repeated.insert(file.text_of(node));
                }
            }
        }
        repeated
    }

    /// Returns the variables that the current file assigns to, or into.
    fn names_assigned(&self) -> BTreeSet<&'a str> {
        self.files[self.file]
            .nodes()
            .filter(|node| matches!(node.kind(), "assignment_expression" | "update_expression"))
            .filter_map(|assignment| children(assignment).first().copied())
            .filter_map(|target| self.variable_name(target))
            .collect()
    }
}
