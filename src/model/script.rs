//! The statements with which a rubric sets up objects and calls a method: literals, arrays, `new`,
//! calls and variables. A language parses them from its own syntax, or else keeps them as text.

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
    /// The type that the variable was declared with, without any type arguments.
    pub declared_type: Option<String>,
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
    Cast {
        type_name: String,
        value: Box<Expression>,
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
    /// A statement that the language runs from its text.
    Source {
        /// The names that it uses without having defined them.
        names: Vec<String>,
        /// The names of the fields and methods that it uses.
        members: Vec<String>,
    },
}

impl Script {
    /// Returns the call under test, as it was written.
    pub fn call(&self) -> &str {
        self.statements
            .last()
            .map_or("", |statement| &statement.text)
    }

    /// Returns the index of the statement that does the work under test. That is the last, unless
    /// the last only looks at what an earlier one did, as in `double(numbers); numbers`.
    pub fn index_of_work(&self) -> usize {
        let last = self.statements.len().saturating_sub(1);
        if !self.is_kept_as_text() {
            return last;
        }
        let has_call = |statement: &Statement| statement.text.contains('(');
        self.statements.iter().rposition(has_call).unwrap_or(last)
    }

    pub fn is_kept_as_text(&self) -> bool {
        self.expressions()
            .any(|expression| matches!(expression, Expression::Source { .. }))
    }

    /// Returns the statements before the call under test.
    pub fn setup(&self) -> &[Statement] {
        self.statements.split_last().map_or(&[], |(_, setup)| setup)
    }

    /// Returns every class that it names, in order of first use. In a language of modules, these
    /// are all the names that it takes from the program.
    pub fn classes(&self) -> Vec<&str> {
        let mut classes = Vec::new();
        for expression in self.expressions() {
            let names = match expression {
                Expression::Class(class)
                | Expression::New { class, .. }
                | Expression::Constant { class, .. } => vec![class.as_str()],
                Expression::Array { type_name, .. } => vec![type_name.trim_end_matches("[]")],
                Expression::Source { names, .. } => names.iter().map(String::as_str).collect(),
                _ => continue,
            };
            for name in names {
                if !classes.contains(&name) {
                    classes.push(name);
                }
            }
        }
        classes
    }

    /// Returns the types that it declares variables with and casts to. The code need not have them.
    pub fn declared_types(&self) -> BTreeSet<&str> {
        let casts = self
            .expressions()
            .filter_map(|expression| match expression {
                Expression::Cast { type_name, .. } => Some(type_name),
                _ => None,
            });
        let declared = self
            .statements
            .iter()
            .flat_map(|statement| &statement.declared_type);
        declared
            .chain(casts)
            .map(|name| name.trim_end_matches("[]"))
            .collect()
    }

    /// Returns a bit for each argument of the call under test that is written as a whole number.
    pub fn whole_number_arguments(&self) -> u64 {
        let Some(Expression::Call { args, .. }) =
            self.statements.last().map(|last| &last.expression)
        else {
            return 0;
        };
        let numbers = args
            .iter()
            .take(63)
            .enumerate()
            .filter(|(_, argument)| matches!(argument, Expression::Int(_)));
        numbers.map(|(position, _)| 1 << position).sum()
    }

    /// Returns the names of the methods that it calls.
    pub fn methods(&self) -> BTreeSet<&str> {
        let mut methods = BTreeSet::new();
        for expression in self.expressions() {
            match expression {
                Expression::Call { method, .. } => methods.extend([method.as_str()]),
                Expression::Source { names, members } => {
                    methods.extend(names.iter().chain(members).map(String::as_str));
                }
                _ => {}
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
                Expression::Cast { value, .. } => pending.push(value),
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
