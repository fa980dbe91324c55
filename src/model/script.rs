//! The statements with which a rubric sets up objects and calls a method: literals, arrays, `new`,
//! calls and variables. A language parses them from its own syntax.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// The last statement is the call under test.
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The statement as the rubric wrote it.
    pub text: String,
    /// The variable that takes the expression's value, if there is one.
    pub variable: Option<String>,
    pub expression: Expression,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Expression {
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Double(f64),
    Char(char),
    Text(String),
    Variable(String),
    /// The object that the latest `new` statement made, which is the target of a bare call.
    LatestObject,
    Class(String),
    Constant {
        class: String,
        name: String,
    },
    /// A list that can grow.
    List(Vec<Expression>),
    Array {
        type_name: String,
        items: Vec<Expression>,
    },
    New {
        class: String,
        args: Vec<Expression>,
    },
    Call {
        target: Box<Expression>,
        method: String,
        args: Vec<Expression>,
    },
}

impl Script {
    /// Returns the call under test, as it was written.
    pub fn call(&self) -> &str {
        self.statements
            .last()
            .map_or("", |statement| &statement.text)
    }

    /// Returns the statements before the call under test.
    pub fn setup(&self) -> &[Statement] {
        self.statements.split_last().map_or(&[], |(_, setup)| setup)
    }

    /// Returns every class that it names, in order of first use.
    pub fn classes(&self) -> Vec<&str> {
        let mut classes = Vec::new();
        for expression in self.expressions() {
            let name = match expression {
                Expression::Class(class)
                | Expression::New { class, .. }
                | Expression::Constant { class, .. } => class,
                Expression::Array { type_name, .. } => type_name.trim_end_matches("[]"),
                _ => continue,
            };
            if !classes.contains(&name) {
                classes.push(name);
            }
        }
        classes
    }

    /// Returns the names of the methods that it calls.
    pub fn methods(&self) -> BTreeSet<&str> {
        let mut methods = BTreeSet::new();
        for expression in self.expressions() {
            if let Expression::Call { method, .. } = expression {
                methods.insert(method.as_str());
            }
        }
        methods
    }

    /// Returns the expression of each statement, followed by the expressions within it.
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let outermost = self
            .statements
            .iter()
            .map(|statement| &statement.expression);
        let mut pending: Vec<&Expression> = outermost.rev().collect();
        std::iter::from_fn(move || {
            let expression = pending.pop()?;
            match expression {
                Expression::List(parts)
                | Expression::Array { items: parts, .. }
                | Expression::New { args: parts, .. } => {
                    pending.extend(parts);
                }
                Expression::Call { target, args, .. } => {
                    pending.extend(args);
                    pending.push(target);
                }
                _ => {}
            }
            Some(expression)
        })
    }
}
