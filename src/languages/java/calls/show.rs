//! Shows a returned value as Java would write it.

use crate::model::value::{Instance, Value};

/// A value is shown as far as this many objects, which is more than fits in any feedback.
const MAX_INSTANCES_SHOWN: usize = 60;

pub fn show_value(value: &Value) -> String {
    let (root, instances) = value.root_and_instances();
    let mut writer = ValueWriter {
        instances,
        around: Vec::new(),
        shown_count: 0,
    };
    writer.value(root)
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
            Value::Null => "null".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Char(letter) => format!("{letter:?}"),
            Value::Text(text) => format!("{text:?}"),
            Value::Object(text) | Value::BigInt(text) => text.clone(),
            Value::Typed { content, .. } => self.value(content),
            Value::Opaque(class) => format!("{class}@…"),
            Value::List(items) | Value::Set(items) => {
                let items: Vec<String> = items.iter().map(|item| self.value(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Map { entries, .. } => {
                let show = |(key, value): &(Value, Value)| {
                    format!("{}={}", self.value(key), self.value(value))
                };
                format!(
                    "{{{}}}",
                    Vec::from_iter(entries.iter().map(show)).join(", ")
                )
            }
            Value::Instance(index) => self.instance(*index),
            Value::WithInstances { .. } => show_value(value),
            Value::CutOff => "…".to_owned(),
        }
    }

    fn instance(&mut self, index: usize) -> String {
        let instance = &self.instances[index];
        if self.around.contains(&index) {
            return format!("(an earlier {} again)", instance.class);
        }
        if self.shown_count == MAX_INSTANCES_SHOWN {
            return "…".to_owned();
        }
        self.shown_count += 1;
        self.around.push(index);
        let fields: Vec<String> = (instance.fields.iter())
            .map(|field| format!("{}={}", field.name, self.value(&field.value)))
            .collect();
        self.around.pop();
        format!("{}[{}]", instance.class, fields.join(", "))
    }
}
