//! Shows a returned value as Python would write it.

use crate::model::value::{Instance, Value};
use crate::support::text;

/// A value is shown as far as this many objects, which is more than fits in any feedback.
const MAX_INSTANCES_SHOWN: usize = 60;

pub fn show_value(value: &Value) -> String {
    let (root, instances) = value.root_and_instances();
    ValueWriter {
        instances,
        around: Vec::new(),
        shown_count: 0,
    }
    .value(root)
}

struct ValueWriter<'a> {
    instances: &'a [Instance],
    /// The indexes of the objects that the present value is within.
    around: Vec<usize>,
    shown_count: usize,
}

impl ValueWriter<'_> {
    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::Void => "nothing".to_owned(),
            Value::Null => "None".to_owned(),
            Value::Bool(true) => "True".to_owned(),
            Value::Bool(false) => "False".to_owned(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}").to_lowercase(),
            Value::Char(letter) => quoted(&letter.to_string()),
            Value::Text(text) => quoted(text),
            Value::Object(text) | Value::BigInt(text) => text.clone(),
            Value::Opaque(class) => format!("<{class} object>"),
            Value::List(items) => format!("[{}]", self.items(items)),
            Value::Set(items) if items.is_empty() => "set()".to_owned(),
            Value::Set(items) => format!("{{{}}}", self.items(items)),
            Value::Map { entries, .. } => {
                let show = |(key, value): &(Value, Value)| {
                    format!("{}: {}", self.value(key), self.value(value))
                };
                format!(
                    "{{{}}}",
                    Vec::from_iter(entries.iter().map(show)).join(", ")
                )
            }
            Value::Typed { type_name, content } => match (type_name.as_str(), &**content) {
                ("tuple", Value::List(items)) if items.len() == 1 => {
                    format!("({},)", self.items(items))
                }
                ("tuple", Value::List(items)) => format!("({})", self.items(items)),
                ("complex", Value::List(parts)) => format!("complex({})", self.items(parts)),
                ("list" | "set" | "dict", _) => self.value(content),
                _ => format!("{type_name}({})", self.value(content)),
            },
            Value::Instance(index) => self.instance(*index),
            Value::WithInstances { .. } => show_value(value),
            Value::CutOff => "…".to_owned(),
        }
    }

    fn items(&mut self, items: &[Value]) -> String {
        Vec::from_iter(items.iter().map(|item| self.value(item))).join(", ")
    }

    fn instance(&mut self, index: usize) -> String {
        let instance = &self.instances[index];
        if self.around.contains(&index) || self.shown_count == MAX_INSTANCES_SHOWN {
            return format!("{}(…)", instance.class);
        }
        self.shown_count += 1;
        self.around.push(index);
        let fields: Vec<String> = (instance.fields.iter())
            .map(|field| format!("{}={}", field.name, self.value(&field.value)))
            .collect();
        self.around.pop();
        format!("{}({})", instance.class, fields.join(", "))
    }
}

fn quoted(content: &str) -> String {
    let escaped = content
        .replace('\\', "\\\\")
        .replace('\n', "\\n")
        .replace('\t', "\\t")
        .replace('\r', "\\r");
    let escaped = text::printable(&escaped);
    if content.contains('\'') && !content.contains('"') {
        format!("\"{escaped}\"")
    } else {
        format!("'{}'", escaped.replace('\'', "\\'"))
    }
}
