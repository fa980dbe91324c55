//! The Java statements with which a rubric sets up objects and calls a method: literals, arrays,
//! `new`, calls and variables.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::languages::java::tokens::{self, Kind, Token};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// The last is the call under test.
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// As the rubric wrote it.
    pub text: String,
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
    /// The object that the latest `new` statement made.
    Subject,
    Class(String),
    Constant {
        class: String,
        name: String,
    },
    /// `List.of(…)`, which is passed as an `ArrayList`.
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
    pub fn parse(text: &str) -> Result<Self, String> {
        let tokens = tokens::code(text);
        let mut parser = Parser {
            rest: &tokens,
            variables: BTreeSet::new(),
            has_subject: false,
            depth: 0,
        };
        let mut statements = Vec::new();
        for written in tokens
            .split(|token| token.text == ";")
            .filter(|written| !written.is_empty())
        {
            let equals = written.iter().position(|token| token.text == "=");
            parser.rest = &written[equals.map_or(0, |at| at + 1)..];
            let expression = parser.expression()?;
            if let Some(extra) = parser.rest.first() {
                return Err(format!("expected `;` before `{}`", extra.text));
            }
            let variable =
                equals.and_then(|at| Some(written.get(at.checked_sub(1)?)?.text.to_owned()));
            parser.variables.extend(variable.clone());
            parser.has_subject |= matches!(expression, Expression::New { .. });
            let text = text[written[0].start..written[written.len() - 1].end()].to_owned();
            statements.push(Statement {
                text,
                variable,
                expression,
            });
        }
        Ok(Self { statements })
    }

    /// The call under test, as written.
    pub fn call(&self) -> &str {
        self.statements
            .last()
            .map_or("", |statement| &statement.text)
    }

    /// Every class that it names, in order of first use.
    pub fn classes(&self) -> Vec<&str> {
        let mut found = Vec::new();
        self.visit(&mut |expression| {
            let name = match expression {
                Expression::Class(class)
                | Expression::New { class, .. }
                | Expression::Constant { class, .. } => class.as_str(),
                Expression::Array { type_name, .. } => type_name.trim_end_matches("[]"),
                _ => return,
            };
            if !found.contains(&name) {
                found.push(name);
            }
        });
        found
    }

    pub fn methods(&self) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        self.visit(&mut |expression| {
            if let Expression::Call { method, .. } = expression {
                found.insert(method.as_str());
            }
        });
        found
    }

    /// The same, with `offset` added to each whole-number argument of the call under test.
    pub fn shifted(&self, offset: i32) -> Self {
        let mut script = self.clone();
        if let Some(Statement {
            text,
            expression: Expression::Call { args, .. },
            ..
        }) = script.statements.last_mut().filter(|_| offset != 0)
        {
            let (written, mut depth) = (std::mem::take(text), 0);
            let mut pieces = Vec::new();
            // Split the last bracket's contents at its own commas, from the right.
            let mut end = written.len() - 1;
            for token in tokens::code(&written).iter().rev() {
                depth += i32::from(matches!(token.text, ")" | "}"))
                    - i32::from(matches!(token.text, "(" | "{"));
                if depth == 0 || depth == 1 && token.text == "," {
                    pieces.insert(0, written[token.end()..end].trim().to_owned());
                    end = token.start;
                }
                if depth == 0 {
                    break;
                }
            }
            for (argument, piece) in args.iter_mut().zip(&mut pieces) {
                if let Expression::Int(index) = argument {
                    *index = index.saturating_add(offset);
                    *piece = index.to_string();
                }
            }
            *text = format!("{}({})", &written[..end], pieces.join(", "));
        }
        script
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expression)) {
        let mut pending: Vec<&Expression> = self
            .statements
            .iter()
            .rev()
            .map(|statement| &statement.expression)
            .collect();
        while let Some(expression) = pending.pop() {
            visitor(expression);
            match expression {
                Expression::List(parts)
                | Expression::Array { items: parts, .. }
                | Expression::New { args: parts, .. } => pending.extend(parts),
                Expression::Call { target, args, .. } => {
                    pending.extend(args.iter().chain([&**target]))
                }
                _ => {}
            }
        }
    }
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    variables: BTreeSet<String>,
    has_subject: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Expression, String> {
        let mut expression = self.primary()?;
        while self.eat(".") {
            let name = self.word()?;
            expression = match (expression, self.eat("(")) {
                (Expression::Class(class), true)
                    if matches!((&*class, &*name), ("List", "of") | ("Arrays", "asList")) =>
                {
                    Expression::List(self.items(")", Self::expression)?)
                }
                (target, true) => Expression::Call {
                    target: target.into(),
                    method: name,
                    args: self.items(")", Self::expression)?,
                },
                (Expression::Class(class), false) => Expression::Constant { class, name },
                _ => {
                    return Err(format!(
                        "expected `(` after `{name}`: an object's fields cannot be read"
                    ));
                }
            };
        }
        Ok(expression)
    }

    fn primary(&mut self) -> Result<Expression, String> {
        let sign = if self.eat("-") { "-" } else { "" };
        let token = *self.rest.split_off_first().ok_or("a value is missing")?;
        Ok(match (token.kind, token.text) {
            (Kind::Number, digits) => number(&format!("{sign}{}", digits.replace('_', "")))
                .ok_or(format!("`{digits}` is not a number that fits its type"))?,
            (_, other) if !sign.is_empty() => {
                return Err(format!("expected a number after `-`, not `{other}`"));
            }
            (Kind::Text, quoted) if quoted.len() > 1 && quoted.ends_with('"') => {
                Expression::Text(token.unquoted())
            }
            (Kind::Char, quoted) => Expression::Char(token.unquoted().parse().map_err(|_| {
                format!("{quoted} is not one character: text goes in double quotes")
            })?),
            (_, "true" | "false") => Expression::Bool(token.text == "true"),
            (_, "null") => Expression::Null,
            (_, "new") => self.creation()?,
            (Kind::Word, method) if self.eat("(") => {
                if !self.has_subject {
                    return Err(format!(
                        "`{method}` has no object: make one with `new` first, or write `ClassName.{method}(…)`"
                    ));
                }
                Expression::Call {
                    target: Expression::Subject.into(),
                    method: method.to_owned(),
                    args: self.items(")", Self::expression)?,
                }
            }
            (Kind::Word, name) if self.variables.contains(name) => {
                Expression::Variable(name.to_owned())
            }
            (Kind::Word, class) if self.rest.first().is_some_and(|next| next.text == ".") => {
                Expression::Class(class.to_owned())
            }
            (_, "{" | "[") => {
                return Err("an array needs its type, as in `new int[] {1, 2}`".to_owned());
            }
            (_, other) => return Err(format!("`{other}` is not a value")),
        })
    }

    fn creation(&mut self) -> Result<Expression, String> {
        let mut class = self.word()?;
        let mut depth = i32::from(self.eat("<"));
        while depth > 0 {
            let token = self.rest.split_off_first().ok_or("expected `>`")?;
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        }
        if self.eat("(") {
            return Ok(Expression::New {
                class,
                args: self.items(")", Self::expression)?,
            });
        }
        while self.eat("[") && self.eat("]") {
            class.push_str("[]");
        }
        if class.ends_with("[]") && self.eat("{") {
            self.array(&class)
        } else {
            Err(format!("expected `(` or `[] {{…}}` after `new {class}`"))
        }
    }

    fn array(&mut self, type_name: &str) -> Result<Expression, String> {
        let element = type_name
            .strip_suffix("[]")
            .ok_or("the braces go deeper than the array's type")?;
        let items = self.items("}", |parser| {
            if parser.eat("{") {
                parser.array(element)
            } else {
                parser.expression()
            }
        })?;
        Ok(Expression::Array {
            type_name: type_name.to_owned(),
            items,
        })
    }

    fn items(
        &mut self,
        closer: &str,
        item: impl Fn(&mut Self) -> Result<Expression, String>,
    ) -> Result<Vec<Expression>, String> {
        self.depth += 1;
        if self.depth > 32 {
            return Err("brackets are nested too deeply".to_owned());
        }
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.eat(",") && self.rest.first().is_none_or(|next| next.text != closer) {
                return Err(format!("expected `,` or `{closer}`"));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    fn word(&mut self) -> Result<String, String> {
        self.rest
            .split_off_first()
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.text.to_owned())
            .ok_or("expected a name".to_owned())
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|next| next.text == text)
            && self.rest.split_off_first().is_some()
    }
}

fn number(text: &str) -> Option<Expression> {
    if let Some(digits) = text.strip_suffix(['L', 'l']) {
        digits.parse().ok().map(Expression::Long)
    } else if text.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D']) {
        text.trim_end_matches(['f', 'F', 'd', 'D'])
            .parse()
            .ok()
            .map(Expression::Double)
    } else {
        text.parse().ok().map(Expression::Int)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_keep_their_text_and_name_their_classes() {
        let script = Script::parse(
            "Bank b = new Bank(\"a;b\", -2.5); new Card(new int[][] {{1}, {}}, b); pay(Kind.CASH, 'x', 3L);",
        )
        .unwrap();
        assert_eq!(script.statements.len(), 3);
        assert_eq!(script.statements[0].variable.as_deref(), Some("b"));
        assert_eq!(script.call(), "pay(Kind.CASH, 'x', 3L)");
        assert_eq!(script.classes(), ["Bank", "Card", "int", "Kind"]);
    }

    #[test]
    fn shifting_moves_only_the_last_calls_own_indexes() {
        let script = Script::parse("new Grid(3); at(0, new int[] {5, 6}, \"a,b\", 2)")
            .unwrap()
            .shifted(1);
        assert_eq!(
            script,
            Script::parse("new Grid(3); at(1, new int[] {5, 6}, \"a,b\", 3)").unwrap()
        );
    }

    #[test]
    fn mistakes_are_named() {
        let problem = |text| Script::parse(text).unwrap_err();
        assert!(problem("size()").contains("has no object"));
        assert!(problem("new A({1})").contains("needs its type"));
        assert!(problem("new A(1 + 2)").contains("expected `,` or `)`"));
        assert!(problem("new A() size()").contains("expected `;`"));
        assert!(problem("new A(99999999999)").contains("fits its type"));
    }
}
