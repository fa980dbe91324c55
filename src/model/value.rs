//! What a method returned.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Void,
    Null,
    Bool(bool),
    Int(i64),
    /// The digits of a whole number that is too large for `Int`.
    BigInt(String),
    Float(f64),
    Char(char),
    Text(String),
    /// An array, or a collection whose order counts.
    List(Vec<Value>),
    Set(Vec<Value>),
    Map {
        entries: Vec<(Value, Value)>,
        /// The text that the map gives for itself, which a rubric may have written as the answer.
        text: String,
    },
    /// A container in a language where its type counts, so that a tuple differs from a list.
    Typed {
        type_name: String,
        content: Box<Value>,
    },
    /// An object that is known only by the text that it gives for itself.
    Object(String),
    /// An object whose content cannot be seen, such as a stream. This is the name of its class.
    Opaque(String),
    /// A value that has objects with fields in it. They are listed apart and referred to by index,
    /// so that a cycle can be held, and a long chain needs no deep nesting.
    WithInstances {
        root: Box<Value>,
        instances: Vec<Instance>,
    },
    /// One of the `instances` of the value that this is within.
    Instance(usize),
    /// The rest of a value that was too large or too deep to report.
    CutOff,
}

/// An object, with its fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// The name of its class, without a package.
    pub class: String,
    /// The text that it gives for itself, unless that is only its address.
    pub text: Option<String>,
    /// Whether its class has a method that was written to give that text.
    pub has_own_text: bool,
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// The declared type. It is empty for a class of the program's own, whose name may differ.
    pub type_name: String,
    pub value: Value,
}

impl Instance {
    pub fn text_or_address(&self) -> String {
        self.text
            .clone()
            .unwrap_or_else(|| format!("{}@…", self.class))
    }
}

impl Value {
    /// Returns the value itself, and the instances that it refers to.
    pub fn root_and_instances(&self) -> (&Self, &[Instance]) {
        match self {
            Self::WithInstances { root, instances } => (root, instances),
            plain => (plain, &[]),
        }
    }

    /// Returns what a container holds, whatever its type. Any other value is returned as it is.
    pub fn untyped(&self) -> &Self {
        match self {
            Self::Typed { content, .. } => content,
            other => other,
        }
    }

    /// Returns the value with each object replaced by the text that it gives for itself.
    pub fn by_text(&self) -> Self {
        let (root, instances) = self.root_and_instances();
        root.with_text_of(instances)
    }

    fn with_text_of(&self, instances: &[Instance]) -> Self {
        let each = |items: &[Self]| {
            items
                .iter()
                .map(|item| item.with_text_of(instances))
                .collect()
        };
        match self {
            Self::Instance(index) => Self::Object(instances[*index].text_or_address()),
            Self::List(items) => Self::List(each(items)),
            Self::Set(items) => Self::Set(each(items)),
            Self::Typed { type_name, content } => Self::Typed {
                type_name: type_name.clone(),
                content: content.with_text_of(instances).into(),
            },
            Self::Map { entries, text } => Self::Map {
                entries: (entries.iter())
                    .map(|(key, value)| {
                        (key.with_text_of(instances), value.with_text_of(instances))
                    })
                    .collect(),
                text: text.clone(),
            },
            other => other.clone(),
        }
    }

    /// Returns the value as an answer. Fields are kept only if some object has no text of its own.
    pub fn as_answer(&self) -> Self {
        let (root, instances) = self.root_and_instances();
        let lacks_own_text =
            |part: &Self| matches!(part, Self::Instance(index) if !instances[*index].has_own_text);
        if root.parts().any(lacks_own_text) {
            self.clone()
        } else {
            self.by_text()
        }
    }

    /// Returns the value and all the elements within it, but not the fields of instances.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            match part {
                Self::List(items) | Self::Set(items) => pending.extend(items),
                Self::Map { entries, .. } => {
                    pending.extend(entries.iter().flat_map(|(key, value)| [key, value]))
                }
                Self::WithInstances { root: inner, .. } | Self::Typed { content: inner, .. } => {
                    pending.push(inner)
                }
                _ => {}
            }
            Some(part)
        })
    }

    /// Returns whether each reference in it leads to an instance. A value from outside must pass.
    pub fn is_well_formed(&self) -> bool {
        let (root, instances) = self.root_and_instances();
        let fields = instances.iter().flat_map(|instance| &instance.fields);
        let mut parts = fields
            .map(|field| &field.value)
            .chain([root])
            .flat_map(Self::parts);
        parts.all(|part| match part {
            Self::Instance(index) => *index < instances.len(),
            Self::WithInstances { .. } => false,
            _ => true,
        })
    }
}
