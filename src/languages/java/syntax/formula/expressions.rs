//! Traces expressions other than calls.

use tree_sitter::Node;

use super::statements::SwitchUse;
use super::{TracedValue, Tracer, field_key, is_field_key};
use crate::syntax::tree::{self, children};

impl<'a> Tracer<'a> {
    pub(super) fn evaluate(&mut self, node: Node<'a>) -> TracedValue {
        let value = self.bounded(node, |tracer| tracer.evaluate_unbounded(node));
        self.spend(value.size());
        value
    }

    /// Evaluates the child that the grammar names `child_name`, if `node` has one.
    pub(super) fn evaluate_child(&mut self, node: Node<'a>, child_name: &str) -> TracedValue {
        match node.child_by_field_name(child_name) {
            Some(child) => self.evaluate(child),
            None => TracedValue::default(),
        }
    }

    /// Evaluates all of `nodes`, and returns a value that may be any of theirs.
    pub(super) fn evaluate_all(&mut self, nodes: &[Node<'a>]) -> TracedValue {
        TracedValue::one_of(self.evaluate_each(nodes))
    }

    fn evaluate_each(&mut self, nodes: &[Node<'a>]) -> Vec<TracedValue> {
        nodes.iter().map(|node| self.evaluate(*node)).collect()
    }

    fn evaluate_unbounded(&mut self, node: Node<'a>) -> TracedValue {
        match node.kind() {
            "decimal_integer_literal" => {
                let number = self.text(node).parse();
                number.map(TracedValue::constant).unwrap_or_default()
            }
            "true" => TracedValue::constant(1),
            "false" => TracedValue::constant(0),
            "string_literal" => TracedValue {
                is_table: true,
                ..TracedValue::default()
            },
            "null_literal" => TracedValue::empty_container(),
            "identifier" => {
                let key = self.variable_key(self.text(node));
                self.variables.get(&key).cloned().unwrap_or_default()
            }
            "field_access" => self.evaluate_field_access(node),
            "cast_expression" => self.evaluate_child(node, "value"),
            "binary_expression" => {
                let left = self.evaluate_child(node, "left");
                let right = self.evaluate_child(node, "right");
                TracedValue::binary(operator_of(node), &left, &right)
            }
            "unary_expression" => self.evaluate_unary(node),
            "update_expression" => self.evaluate_update(node),
            "assignment_expression" => self.evaluate_assignment(node),
            "ternary_expression" => self.evaluate_ternary(node),
            "switch_expression" => self.evaluate_switch(node, SwitchUse::Value),
            "array_access" => {
                let array = self.evaluate_child(node, "array");
                let index = self.evaluate_child(node, "index");
                self.look_up(node, &array, &index)
            }
            "array_initializer" => TracedValue::list_of(&self.evaluate_each(&children(node))),
            "array_creation_expression" => TracedValue {
                is_container: node.child_by_field_name("value").is_none(),
                ..self.evaluate_child(node, "value")
            },
            "method_invocation" | "object_creation_expression" => self.evaluate_call(node),
            "lambda_expression" => self.evaluate_stored_lambda(node),
            "block" => self.evaluate_block(node),
            _ => self.evaluate_all(&children(node)),
        }
    }

    /// Treats `-x` as `0 - x`, and `!x` as `0 == x`.
    fn evaluate_unary(&mut self, node: Node<'a>) -> TracedValue {
        let operand = self.evaluate_child(node, "operand");
        let operator = match operator_of(node) {
            "!" => "==",
            other => other,
        };
        TracedValue::binary(operator, &TracedValue::constant(0), &operand)
    }

    /// Evaluates `++` or `--`.
    fn evaluate_update(&mut self, node: Node<'a>) -> TracedValue {
        let written = self.text(node);
        let is_increment = written.starts_with("++") || written.ends_with("++");
        let operator = if is_increment { "+" } else { "-" };
        let old = self.evaluate_all(&children(node));
        let new = TracedValue::binary(operator, &old, &TracedValue::constant(1));
        for target in children(node) {
            self.assign(target, new.clone());
        }
        let is_prefix = written.starts_with(['+', '-']);
        if is_prefix { new } else { old }
    }

    fn evaluate_assignment(&mut self, node: Node<'a>) -> TracedValue {
        let mut value = self.evaluate_child(node, "right");
        let arithmetic = operator_of(node).strip_suffix('=').unwrap_or_default();
        if !arithmetic.is_empty() {
            value = TracedValue::binary(arithmetic, &self.evaluate_child(node, "left"), &value);
        }
        if let Some(target) = node.child_by_field_name("left") {
            self.assign(target, value.clone());
        }
        value
    }

    fn evaluate_ternary(&mut self, node: Node<'a>) -> TracedValue {
        let condition = self.evaluate_child(node, "condition");
        match condition.as_constant() {
            Some(0) => self.evaluate_child(node, "alternative"),
            Some(_) => self.evaluate_child(node, "consequence"),
            None => {
                if condition.varies {
                    self.may_lose_sight_of(&condition);
                }
                let consequence = self.evaluate_child(node, "consequence");
                let alternative = self.evaluate_child(node, "alternative");
                let mut value = TracedValue::one_of(vec![consequence, alternative]);
                value.record_choice(&condition, &self.choice_sites(&condition, [node]));
                value.varies |= condition.varies;
                value
            }
        }
    }

    /// Evaluates a block that stands for a value, such as a lambda's body, to what it returns.
    fn evaluate_block(&mut self, block: Node<'a>) -> TracedValue {
        let outer_returns = std::mem::take(&mut self.returns);
        self.execute(block);
        TracedValue::one_of(std::mem::replace(&mut self.returns, outer_returns))
    }

    fn evaluate_field_access(&mut self, node: Node<'a>) -> TracedValue {
        let name = node
            .child_by_field_name("field")
            .map_or("", |field| self.text(field));
        match self.variables.get(&field_key(name)).cloned() {
            Some(field) => field,
            None if name == "length" => TracedValue::default(),
            None => TracedValue::made_from([&self.evaluate_child(node, "object")]),
        }
    }

    /// Returns the element of `container` at `index`, where `node` is the expression that reads it.
    pub(super) fn look_up(
        &self,
        node: Node<'a>,
        container: &TracedValue,
        index: &TracedValue,
    ) -> TracedValue {
        let mut element = TracedValue::made_from([container, index]);
        if container.is_table {
            element.is_table = true;
            if index.from_parameter && !index.is_data {
                element.tables.insert(self.site(node));
            }
        } else if !container.from_parameter || container.is_data {
            element.is_data = true;
            element.varies = true;
        }
        element
    }

    /// Returns the key in `variables` for a bare name: a local's if there is one, else a field's.
    fn variable_key(&self, name: &str) -> String {
        if self.variables.contains_key(name) {
            name.to_owned()
        } else {
            field_key(name)
        }
    }

    /// Returns the name of the variable that `target` is, or is an element of.
    pub(super) fn variable_name(&self, mut target: Node<'a>) -> Option<&'a str> {
        while target.kind() == "array_access" {
            target = target.child_by_field_name("array")?;
        }
        let name = target.child_by_field_name("field").unwrap_or(target);
        (name.kind() == "identifier").then(|| self.text(name))
    }

    fn assign(&mut self, target: Node<'a>, value: TracedValue) {
        let Some(name) = self.variable_name(target) else {
            self.may_lose_sight_of(&value);
            return;
        };
        let key = match target.kind() {
            "identifier" => self.variable_key(name),
            "field_access" => field_key(name),
            _ => return self.assign_element(target, value),
        };
        if is_field_key(&key) {
            self.may_lose_sight_of(&value);
        }
        self.variables.insert(key, value);
    }

    /// Where a value is put tells as much as what it is, as in `seen[digit] = true`.
    fn assign_element(&mut self, element: Node<'a>, mut value: TracedValue) {
        let mut array = element;
        while let Some(inner) = tree::field_of(array, &["array_access"], "array") {
            let index = self.evaluate_child(array, "index");
            if index.from_parameter {
                value.depend_on(&index);
            }
            array = inner;
        }
        self.fill(element, &value);
    }

    /// Puts `value` into the array or collection that `target` names.
    pub(super) fn fill(&mut self, target: Node<'a>, value: &TracedValue) {
        // Another variable may refer to the same container.
        self.may_lose_sight_of(value);
        self.spend(self.enclosing_choices.len());
        let Some(name) = self.variable_name(target) else {
            return;
        };
        let key = self.variable_key(name);
        let container = self.variables.entry(key).or_default();
        let was_empty = *container == TracedValue::empty_container();
        container.is_table =
            (was_empty || container.is_table) && !value.from_parameter && !value.varies;
        container.depend_on(value);
        container
            .operators
            .extend(self.filter_operators.iter().cloned());
        if !value.varies {
            container.from_parameter |= !self.enclosing_choices.is_empty();
            container.branches.extend(&self.enclosing_choices);
        }
    }
}

fn operator_of<'a>(node: Node<'a>) -> &'a str {
    node.child_by_field_name("operator")
        .map_or("", |operator| operator.kind())
}
