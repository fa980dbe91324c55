//! Tracing expressions, calls included.

use tree_sitter::Node;

use super::{Flow, Method, Tracer};
use crate::syntax::children;

/// Library methods that put their arguments into their target.
const FILLING: &[&str] = &[
    "add", "addAll", "addFirst", "addLast", "append", "offer", "push", "put", "set",
];
/// Library methods that pick an element by its position or key.
const PICKING: &[&str] = &["charAt", "get", "getOrDefault", "indexOf", "substring"];

impl<'a> Tracer<'a> {
    pub(super) fn evaluate(&mut self, node: Node<'a>) -> Flow {
        self.bounded(|tracer| tracer.evaluate_unbounded(node))
    }

    pub(super) fn evaluate_field(&mut self, node: Node<'a>, field: &str) -> Flow {
        node.child_by_field_name(field)
            .map(|child| self.evaluate(child))
            .unwrap_or_default()
    }

    pub(super) fn evaluate_all(&mut self, nodes: &[Node<'a>]) -> Flow {
        Flow::either(nodes.iter().map(|node| self.evaluate(*node)).collect())
    }

    fn evaluate_unbounded(&mut self, node: Node<'a>) -> Flow {
        let operator = node
            .child_by_field_name("operator")
            .map_or("", |operator| operator.kind());
        match node.kind() {
            "decimal_integer_literal" => self
                .text(node)
                .parse()
                .map(Flow::constant)
                .unwrap_or_default(),
            "true" => Flow::constant(1),
            "false" => Flow::constant(0),
            "string_literal" => Flow {
                is_table: true,
                ..Flow::default()
            },
            "null_literal" => Flow {
                is_container: true,
                ..Flow::default()
            },
            "identifier" => self
                .variables
                .get(&self.key(self.text(node)))
                .cloned()
                .unwrap_or_default(),
            "field_access" => self.field_access(node),
            "cast_expression" => self.evaluate_field(node, "value"),
            "binary_expression" => Flow::binary(
                operator,
                &self.evaluate_field(node, "left"),
                &self.evaluate_field(node, "right"),
            ),
            "unary_expression" => {
                let operand = self.evaluate_field(node, "operand");
                Flow::binary(
                    if operator == "!" { "==" } else { operator },
                    &Flow::constant(0),
                    &operand,
                )
            }
            "update_expression" => {
                let old = self.evaluate_all(&children(node));
                let new = Flow::binary(
                    if self.text(node).contains("++") {
                        "+"
                    } else {
                        "-"
                    },
                    &old,
                    &Flow::constant(1),
                );
                children(node)
                    .into_iter()
                    .for_each(|target| self.assign(target, new.clone()));
                if self.text(node).starts_with(['+', '-']) {
                    new
                } else {
                    old
                }
            }
            "assignment_expression" => {
                let mut value = self.evaluate_field(node, "right");
                if let Some(compound) = operator
                    .strip_suffix('=')
                    .filter(|compound| !compound.is_empty())
                {
                    value = Flow::binary(compound, &self.evaluate_field(node, "left"), &value);
                }
                node.child_by_field_name("left")
                    .into_iter()
                    .for_each(|target| self.assign(target, value.clone()));
                value
            }
            "ternary_expression" => self.conditional(node),
            "switch_expression" => self.switch(node),
            "array_access" => {
                let (array, index) = (
                    self.evaluate_field(node, "array"),
                    self.evaluate_field(node, "index"),
                );
                self.pick(node, &array, &index)
            }
            "array_initializer" => {
                let items: Vec<Flow> = children(node)
                    .into_iter()
                    .map(|item| self.evaluate(item))
                    .collect();
                listed(&items)
            }
            "array_creation_expression" => Flow {
                is_container: node.child_by_field_name("value").is_none(),
                ..self.evaluate_field(node, "value")
            },
            "method_invocation" | "object_creation_expression" => self.call(node),
            "block" => {
                let outer = std::mem::take(&mut self.returns);
                self.execute(node);
                Flow::either(std::mem::replace(&mut self.returns, outer))
            }
            _ => self.evaluate_all(&children(node)),
        }
    }

    fn conditional(&mut self, node: Node<'a>) -> Flow {
        let condition = self.evaluate_field(node, "condition");
        if let Some(outcome) = condition.fixed() {
            return self.evaluate_field(
                node,
                if outcome == 0 {
                    "alternative"
                } else {
                    "consequence"
                },
            );
        }
        let mut value = Flow::either(vec![
            self.evaluate_field(node, "consequence"),
            self.evaluate_field(node, "alternative"),
        ]);
        self.mark_chosen(&mut value, &condition, self.test_site(node, &condition));
        value.varies |= condition.varies;
        value
    }

    fn field_access(&mut self, node: Node<'a>) -> Flow {
        let name = node
            .child_by_field_name("field")
            .map_or("", |field| self.text(field));
        match self.variables.get(&format!("this.{name}")).cloned() {
            Some(field) => field,
            None if name == "length" => Flow::default(),
            None => Flow::from_all([&self.evaluate_field(node, "object")]),
        }
    }

    fn pick(&self, node: Node<'a>, from: &Flow, index: &Flow) -> Flow {
        let mut picked = Flow::from_all([from, index]);
        if from.is_table {
            picked.is_table = true;
            if index.from_parameter && !index.is_data {
                picked.tables.insert(self.site(node));
            }
        } else if !from.from_parameter || from.is_data {
            (picked.is_data, picked.varies) = (true, true);
        }
        picked
    }

    /// The key in `variables` for a bare name: a local's if there is one, else a field's.
    fn key(&self, name: &str) -> String {
        if self.variables.contains_key(name) {
            name.to_owned()
        } else {
            format!("this.{name}")
        }
    }

    /// The variable that `target` is, or is an element of.
    pub(super) fn root_name(&self, mut target: Node<'a>) -> Option<&'a str> {
        while target.kind() == "array_access" {
            target = target.child_by_field_name("array")?;
        }
        let name = target.child_by_field_name("field").unwrap_or(target);
        (name.kind() == "identifier").then(|| self.text(name))
    }

    fn assign(&mut self, target: Node<'a>, value: Flow) {
        let Some(name) = self.root_name(target) else {
            return;
        };
        match target.kind() {
            "identifier" => drop(self.variables.insert(self.key(name), value)),
            "field_access" => drop(self.variables.insert(format!("this.{name}"), value)),
            _ => self.fill(target, &value),
        }
    }

    /// Puts `value` into the array or collection that `target` names.
    fn fill(&mut self, target: Node<'a>, value: &Flow) {
        let Some(key) = self.root_name(target).map(|name| self.key(name)) else {
            return;
        };
        let container = self.variables.entry(key).or_default();
        let was_empty = *container
            == Flow {
                is_container: true,
                ..Flow::default()
            };
        container.is_table =
            (was_empty || container.is_table) && !value.from_parameter && !value.varies;
        container.absorb(value);
        container.operators.extend(self.filters.iter().cloned());
        if !value.varies {
            container.from_parameter |= !self.under.is_empty();
            container.branches.extend(&self.under);
        }
    }

    fn call(&mut self, node: Node<'a>) -> Flow {
        let is_new = node.kind() == "object_creation_expression";
        let name = node
            .child_by_field_name(if is_new { "type" } else { "name" })
            .map_or("", |name| self.text(name));
        let written = node
            .child_by_field_name("arguments")
            .map(children)
            .unwrap_or_default();
        let object = node.child_by_field_name("object");
        let target = self.evaluate_field(node, "object");
        let arguments: Vec<Flow> = written
            .iter()
            .map(|argument| self.argument(*argument, &target))
            .collect();

        // `list.add(x)` is the library's even if the student has an `add` too.
        let on_library =
            target.is_container && (FILLING.contains(&name) || PICKING.contains(&name));
        if let Some(method) = self.find(name, arguments.len()).filter(|_| !on_library) {
            let (result, after) = self.invoke(&method, &arguments);
            for ((node, before), after) in written.iter().zip(&arguments).zip(&after) {
                if before.is_container && before != after {
                    self.fill(*node, after);
                }
            }
            return if is_new {
                Flow::from_all(&arguments)
            } else {
                result
            };
        }
        match (name, &arguments[..]) {
            ("floorDiv" | "floorMod" | "min" | "max", [left, right]) => {
                Flow::binary(name, left, right)
            }
            ("of" | "asList", [_, _, ..]) => listed(&arguments),
            ("size" | "length", []) => Flow {
                varies: target.varies,
                ..Flow::default()
            },
            (_, [index, ..]) if PICKING.contains(&name) => self.pick(node, &target, index),
            _ => {
                let given = Flow::from_all(&arguments);
                if let Some(object) = object.filter(|_| FILLING.contains(&name)) {
                    self.fill(object, &given);
                }
                // `Collections.addAll(list, …)`, `System.arraycopy(…, array, …)`, `forEach(list::add)`.
                let filled = match name {
                    "addAll" if !target.is_container => written.first().copied(),
                    "arraycopy" => written.get(2).copied(),
                    _ => written
                        .first()
                        .filter(|first| first.kind() == "method_reference")
                        .and_then(|reference| reference.child(0)),
                };
                let mut result = Flow::from_all([&target, &given]);
                filled
                    .into_iter()
                    .for_each(|container| self.fill(container, &result));
                result.is_table = is_new && matches!(&arguments[..], [only] if only.is_table);
                result.is_container =
                    is_new && !given.from_parameter || target.is_container && given.varies;
                result
            }
        }
    }

    /// A lambda is taken to be applied to the elements of the call's target.
    fn argument(&mut self, argument: Node<'a>, target: &Flow) -> Flow {
        let element = Flow {
            varies: true,
            ..Flow::from_all([target])
        };
        if argument.kind() == "method_reference" {
            let name = argument
                .children(&mut argument.walk())
                .last()
                .map_or("", |name| self.text(name));
            return self
                .find(name, 1)
                .map(|method| self.invoke(&method, &[element]).0)
                .unwrap_or_default();
        } else if argument.kind() != "lambda_expression" {
            return self.evaluate(argument);
        }
        let parameters = argument
            .child_by_field_name("parameters")
            .into_iter()
            .flat_map(crate::syntax::descendants);
        for name in parameters.filter(|node| node.kind() == "identifier") {
            self.variables
                .insert(self.text(name).to_owned(), element.clone());
        }
        Flow {
            varies: true,
            ..self.evaluate_field(argument, "body")
        }
    }

    /// The student's method of that name, unless it is already being traced.
    fn find(&self, name: &str, parameters: usize) -> Option<Method<'a>> {
        let fits = |method: &&Method<'a>| {
            method.name == name
                && method.parameters.len() == parameters
                && !self.calling.contains(&method.body.id())
        };
        self.methods
            .iter()
            .filter(fits)
            .min_by_key(|method| method.file != self.file)
            .cloned()
    }
}

/// An array or list written out item by item.
fn listed(items: &[Flow]) -> Flow {
    Flow {
        is_table: items
            .iter()
            .all(|item| item.is_table && !item.from_parameter || item.fixed().is_some()),
        ..Flow::from_all(items)
    }
}
