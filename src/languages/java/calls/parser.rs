//! Parses the Java statements of a rubric's `setup` and `call`.

use std::collections::BTreeMap;

use crate::languages::java::syntax::tokens::{self, Token, TokenKind};
use crate::model::script::{Expression, Script, Statement};

const MAX_BRACKET_DEPTH: usize = 32;

/// The error says what is wrong, for the rubric's author.
pub fn parse_script(text: &str) -> Result<Script, String> {
    let tokens = tokens::code(text);
    let mut parser = ScriptParser::default();
    let mut statements = Vec::new();
    for written in tokens.split(|token| token.text == ";") {
        if let (Some(first), Some(last)) = (written.first(), written.last()) {
            statements.push(parser.statement(written, &text[first.start..last.end()])?);
        }
    }
    Ok(Script { statements })
}

#[derive(Default)]
struct ScriptParser<'a> {
    /// The tokens of the current statement that have not been read.
    rest: &'a [Token<'a>],
    /// The variables that earlier statements have set, with their declared types.
    variables: BTreeMap<String, Option<String>>,
    /// Whether an earlier statement has made an object for bare calls to go to.
    has_object: bool,
    bracket_depth: usize,
}

impl<'a> ScriptParser<'a> {
    fn statement(&mut self, tokens: &'a [Token<'a>], text: &str) -> Result<Statement, String> {
        let (declaration, value) = match tokens.iter().position(|token| token.text == "=") {
            Some(equals) => (&tokens[..equals], &tokens[equals + 1..]),
            None => (&tokens[..0], tokens),
        };
        self.rest = value;
        let expression = self.expression()?;
        if let Some(extra) = self.rest.first() {
            return Err(format!("expected `;` before `{}`", extra.text));
        }
        let variable = declaration.last().map(|name| name.text.to_owned());
        let mut declared_type = None;
        if let (Some(name), Some((_, before_name))) = (&variable, declaration.split_last()) {
            let known = self.variables.entry(name.clone()).or_default();
            if !before_name.is_empty() {
                *known = type_name(before_name);
            }
            declared_type.clone_from(known);
        }
        self.has_object |= matches!(expression, Expression::New { .. });
        Ok(Statement {
            text: text.to_owned(),
            variable,
            declared_type,
            expression,
        })
    }

    fn expression(&mut self) -> Result<Expression, String> {
        let mut expression = self.primary()?;
        while self.skip(".") {
            expression = self.member_of(expression)?;
        }
        Ok(expression)
    }

    /// Reads what follows a dot.
    fn member_of(&mut self, target: Expression) -> Result<Expression, String> {
        let name = self.name()?;
        if !self.skip("(") {
            return match target {
                Expression::Class(class) => Ok(Expression::Constant { class, name }),
                _ => Err(format!(
                    "expected `(` after `{name}`: an object's fields cannot be read"
                )),
            };
        }
        let args = self.arguments()?;
        if let Expression::Class(class) = &target
            && matches!(
                (class.as_str(), name.as_str()),
                ("List", "of") | ("Arrays", "asList")
            )
        {
            return Ok(Expression::List(args));
        }
        Ok(Expression::Call {
            target: target.into(),
            method: name,
            args,
        })
    }

    fn primary(&mut self) -> Result<Expression, String> {
        let sign = if self.skip("-") { "-" } else { "" };
        let token = *self.rest.split_off_first().ok_or("a value is missing")?;
        let text = token.text;
        match (token.kind, text) {
            (TokenKind::Number, _) => number(&format!("{sign}{}", text.replace('_', "")))
                .ok_or_else(|| format!("`{text}` is not a number that fits its type")),
            _ if !sign.is_empty() => Err(format!("expected a number after `-`, not `{text}`")),
            (TokenKind::Text, _) if text.len() > 1 && text.ends_with('"') => {
                Ok(Expression::Text(token.unquoted()))
            }
            (TokenKind::Char, _) => match token.unquoted().parse() {
                Ok(letter) => Ok(Expression::Char(letter)),
                Err(_) => Err(format!(
                    "{text} is not one character: text goes in double quotes"
                )),
            },
            (_, "true" | "false") => Ok(Expression::Bool(text == "true")),
            (_, "null") => Ok(Expression::Null),
            (_, "new") => self.creation(),
            (_, "(") => self.cast_or_brackets(),
            (TokenKind::Word, _) if self.skip("(") => self.bare_call(text),
            (TokenKind::Word, _) if self.variables.contains_key(text) => {
                Ok(Expression::Variable(text.to_owned()))
            }
            (TokenKind::Word, _) if self.is_next(".") => Ok(Expression::Class(text.to_owned())),
            (_, "{" | "[") => Err("an array needs its type, as in `new int[] {1, 2}`".to_owned()),
            _ => Err(format!("`{text}` is not a value")),
        }
    }

    /// Reads what follows an opening bracket at the start of a value.
    fn cast_or_brackets(&mut self) -> Result<Expression, String> {
        let length = self
            .rest
            .iter()
            .position(|token| token.text == ")")
            .ok_or("expected `)`")?;
        let inside = &self.rest[..length];
        let is_type = inside.first().is_some_and(|first| {
            first.kind == TokenKind::Word && !self.variables.contains_key(first.text)
        }) && !inside.iter().any(|token| token.text == "(");
        match type_name(inside) {
            Some(type_name) if is_type => {
                self.rest = &self.rest[length + 1..];
                self.bracket_depth += 1;
                if self.bracket_depth > MAX_BRACKET_DEPTH {
                    return Err("brackets are nested too deeply".to_owned());
                }
                let value = self.expression()?.into();
                self.bracket_depth -= 1;
                Ok(Expression::Cast { type_name, value })
            }
            _ => match <[Expression; 1]>::try_from(self.arguments()?) {
                Ok([only]) => Ok(only),
                Err(_) => Err("expected one value in the brackets".to_owned()),
            },
        }
    }

    fn bare_call(&mut self, method: &str) -> Result<Expression, String> {
        if !self.has_object {
            return Err(format!(
                "`{method}` has no object: make one with `new` first, or write \
                 `ClassName.{method}(…)`"
            ));
        }
        Ok(Expression::Call {
            target: Expression::LatestObject.into(),
            method: method.to_owned(),
            args: self.arguments()?,
        })
    }

    /// Reads what follows `new`.
    fn creation(&mut self) -> Result<Expression, String> {
        let mut class = self.name()?;
        self.skip_type_arguments()?;
        if self.skip("(") {
            let args = self.arguments()?;
            return Ok(Expression::New { class, args });
        }
        while self.skip("[") && self.skip("]") {
            class.push_str("[]");
        }
        if class.ends_with("[]") && self.skip("{") {
            self.array(&class)
        } else {
            Err(format!("expected `(` or `[] {{…}}` after `new {class}`"))
        }
    }

    fn skip_type_arguments(&mut self) -> Result<(), String> {
        let mut depth = usize::from(self.skip("<"));
        while depth > 0 {
            match self.rest.split_off_first().ok_or("expected `>`")?.text {
                "<" => depth += 1,
                ">" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads what follows an array's opening brace.
    fn array(&mut self, type_name: &str) -> Result<Expression, String> {
        let element = type_name
            .strip_suffix("[]")
            .ok_or("the braces go deeper than the array's type")?;
        let items = self.items("}", |parser| {
            if parser.skip("{") {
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

    fn arguments(&mut self) -> Result<Vec<Expression>, String> {
        self.items(")", Self::expression)
    }

    /// Reads items with commas between them, up to and including `closer`.
    fn items(
        &mut self,
        closer: &str,
        read_item: impl Fn(&mut Self) -> Result<Expression, String>,
    ) -> Result<Vec<Expression>, String> {
        self.bracket_depth += 1;
        if self.bracket_depth > MAX_BRACKET_DEPTH {
            return Err("brackets are nested too deeply".to_owned());
        }
        let mut items = Vec::new();
        while !self.skip(closer) {
            items.push(read_item(self)?);
            if !self.skip(",") && !self.is_next(closer) {
                return Err(format!("expected `,` or `{closer}`"));
            }
        }
        self.bracket_depth -= 1;
        Ok(items)
    }

    fn name(&mut self) -> Result<String, String> {
        match self.rest.split_off_first() {
            Some(token) if token.kind == TokenKind::Word => Ok(token.text.to_owned()),
            _ => Err("expected a name".to_owned()),
        }
    }

    fn is_next(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|next| next.text == text)
    }

    /// Passes over the next token if it is `text`, and returns whether it was.
    fn skip(&mut self, text: &str) -> bool {
        let is_next = self.is_next(text);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }
}

/// Returns the type that `tokens` write, without its package or its type arguments. `var` is none.
fn type_name(tokens: &[Token<'_>]) -> Option<String> {
    let before_arguments = tokens.iter().take_while(|token| token.text != "<");
    let name = before_arguments
        .filter(|token| token.kind == TokenKind::Word)
        .last()?
        .text;
    let after_arguments = tokens.iter().rev().take_while(|token| token.text != ">");
    let dimensions = after_arguments.filter(|token| token.text == "[").count();
    (name != "var").then(|| format!("{name}{}", "[]".repeat(dimensions)))
}

fn number(text: &str) -> Option<Expression> {
    if let Some(digits) = text.strip_suffix(['L', 'l']) {
        digits.parse().ok().map(Expression::Long)
    } else if let Some(digits) = text.strip_suffix(['f', 'F']) {
        Some(Expression::Cast {
            type_name: "float".to_owned(),
            value: Box::new(Expression::Double(digits.parse().ok()?)),
        })
    } else if text.contains(['.', 'e', 'E', 'd', 'D']) {
        let digits = text.trim_end_matches(['d', 'D']);
        digits.parse().ok().map(Expression::Double)
    } else {
        text.parse().ok().map(Expression::Int)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_keep_their_text_and_name_their_classes() {
        let script = parse_script(
            "Bank b = new Bank(\"a;b\", -2.5); new Card(new int[][] {{1}, {}}, b); \
             pay(Kind.CASH, 'x', 3L);",
        )
        .unwrap();
        assert_eq!(script.statements.len(), 3);
        assert_eq!(script.statements[0].variable.as_deref(), Some("b"));
        assert_eq!(script.call(), "pay(Kind.CASH, 'x', 3L)");
        assert_eq!(script.classes(), ["Bank", "Card", "int", "Kind"]);
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            ("size()", "has no object"),
            ("new A({1})", "needs its type"),
            ("new A(1 + 2)", "expected `,` or `)`"),
            ("new A() size()", "expected `;`"),
            ("new A(99999999999)", "fits its type"),
        ];
        for (text, phrase) in cases {
            assert!(parse_script(text).unwrap_err().contains(phrase), "{text}");
        }
    }
}
