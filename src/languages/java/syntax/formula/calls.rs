//! Traces calls. The student's own methods are inlined, and a few library methods are known.

use tree_sitter::Node;

use super::{TracedMethod, TracedValue, Tracer};
use crate::syntax::tree::{children, descendants};

/// These library methods put their arguments into their receiver.
const FILLING_METHODS: &[&str] = &[
    "add", "addAll", "addFirst", "addLast", "append", "offer", "push", "put", "set",
];
/// These library methods look an element up by its position or key.
const LOOKUP_METHODS: &[&str] = &["charAt", "get", "getOrDefault", "indexOf", "substring"];

/// These library methods only show their arguments.
const PRINTING_METHODS: &[&str] = &["print", "printf", "println"];

/// A call of a method or a constructor, with its receiver and arguments evaluated.
struct Call<'a> {
    node: Node<'a>,
    name: &'a str,
    is_constructor: bool,
    receiver: TracedValue,
    argument_nodes: Vec<Node<'a>>,
    arguments: Vec<TracedValue>,
}

impl<'a> Tracer<'a> {
    pub(super) fn evaluate_call(&mut self, node: Node<'a>) -> TracedValue {
        let is_constructor = node.kind() == "object_creation_expression";
        let name_field = if is_constructor { "type" } else { "name" };
        let name = node
            .child_by_field_name(name_field)
            .map_or("", |name| self.text(name));
        let receiver = self.evaluate_child(node, "object");
        let argument_nodes = node
            .child_by_field_name("arguments")
            .map(children)
            .unwrap_or_default();
        let arguments = argument_nodes
            .iter()
            .map(|argument| self.evaluate_argument(*argument, &receiver))
            .collect();
        let call = Call {
            node,
            name,
            is_constructor,
            receiver,
            argument_nodes,
            arguments,
        };

        // `list.add(x)` is the library's even if the student has an `add` too.
        let is_container_method = call.receiver.is_container
            && (FILLING_METHODS.contains(&name) || LOOKUP_METHODS.contains(&name));
        match self.find_method(name, call.arguments.len()) {
            Some(method) if !is_container_method => self.call_own_method(&call, &method),
            _ => self.call_library_method(&call),
        }
    }

    fn call_own_method(&mut self, call: &Call<'a>, method: &TracedMethod<'a>) -> TracedValue {
        let returned = self.invoke(method, &call.arguments);
        let changes = call.arguments.iter().zip(&returned.parameters);
        for (node, (before, after)) in call.argument_nodes.iter().zip(changes) {
            if before.is_container && before != after {
                self.fill(*node, after);
            }
        }
        if call.is_constructor {
            TracedValue::made_from(&call.arguments)
        } else {
            returned.result
        }
    }

    fn call_library_method(&mut self, call: &Call<'a>) -> TracedValue {
        match (call.name, &call.arguments[..]) {
            ("floorDiv" | "floorMod" | "min" | "max", [left, right]) => {
                TracedValue::binary(call.name, left, right)
            }
            ("of" | "asList", [_, _, ..]) => TracedValue::list_of(&call.arguments),
            ("size" | "length", []) => TracedValue {
                varies: call.receiver.varies,
                ..TracedValue::default()
            },
            (name, [index, ..]) if LOOKUP_METHODS.contains(&name) => {
                self.look_up(call.node, &call.receiver, index)
            }
            _ => self.call_other_method(call),
        }
    }

    /// Takes the result to depend on the receiver and on every argument.
    fn call_other_method(&mut self, call: &Call<'a>) -> TracedValue {
        let arguments = TracedValue::made_from(&call.arguments);
        if !PRINTING_METHODS.contains(&call.name) {
            self.may_lose_sight_of(&arguments);
            self.may_lose_sight_of(&call.receiver);
        }
        if FILLING_METHODS.contains(&call.name)
            && let Some(receiver) = call.node.child_by_field_name("object")
        {
            self.fill(receiver, &arguments);
        }
        let mut result = TracedValue::made_from([&call.receiver, &arguments]);
        if let Some(container) = call.filled_argument() {
            self.fill(container, &result);
        }
        result.is_table =
            call.is_constructor && matches!(&call.arguments[..], [only] if only.is_table);
        result.is_container = (call.is_constructor && !arguments.from_parameter)
            || (call.receiver.is_container && arguments.varies);
        result
    }

    /// A lambda or a method reference is taken to be applied to the elements of the receiver.
    fn evaluate_argument(&mut self, argument: Node<'a>, receiver: &TracedValue) -> TracedValue {
        match argument.kind() {
            "method_reference" => self.apply_method_reference(argument, receiver.element()),
            "lambda_expression" => self.apply_lambda(argument, &receiver.element()),
            _ => self.evaluate(argument),
        }
    }

    fn apply_method_reference(&mut self, reference: Node<'a>, element: TracedValue) -> TracedValue {
        let last_token = reference.children(&mut reference.walk()).last();
        let name = last_token.map_or("", |name| self.text(name));
        match self.find_method(name, 1) {
            Some(method) => self.invoke(&method, &[element]).result,
            None => TracedValue::default(),
        }
    }

    /// A lambda that is kept in a variable may be applied to the parameter anywhere.
    pub(super) fn evaluate_stored_lambda(&mut self, lambda: Node<'a>) -> TracedValue {
        let result = self.apply_lambda(lambda, &TracedValue::parameter(&[]));
        self.may_lose_sight_of(&result);
        TracedValue::default()
    }

    fn apply_lambda(&mut self, lambda: Node<'a>, element: &TracedValue) -> TracedValue {
        if let Some(parameters) = lambda.child_by_field_name("parameters") {
            for name in descendants(parameters).filter(|node| node.kind() == "identifier") {
                self.set_local(name, element.clone());
            }
        }
        TracedValue {
            varies: true,
            ..self.evaluate_child(lambda, "body")
        }
    }

    /// Finds the student's method of that name, unless it is already being traced. One in the
    /// current file is preferred.
    fn find_method(&mut self, name: &str, parameter_count: usize) -> Option<TracedMethod<'a>> {
        if self.is_cut_short {
            return None;
        }
        let namesakes = self.methods.get(name)?.iter();
        self.spend(namesakes.map(|method| 1 + method.parameters.len()).sum());
        self.methods[name]
            .iter()
            .filter(|method| method.parameters.len() == parameter_count)
            .filter(|method| !self.call_stack.contains(&method.body.id()))
            .min_by_key(|method| method.file != self.file)
            .cloned()
    }
}

impl<'a> Call<'a> {
    /// Returns the container that is filled in `Collections.addAll(list, …)`,
    /// `System.arraycopy(…, array, …)` or `forEach(list::add)`.
    fn filled_argument(&self) -> Option<Node<'a>> {
        let first = *self.argument_nodes.first()?;
        match self.name {
            "addAll" if !self.receiver.is_container => Some(first),
            "arraycopy" => self.argument_nodes.get(2).copied(),
            _ if first.kind() == "method_reference" => first.child(0),
            _ => None,
        }
    }
}
