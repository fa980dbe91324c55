//! Writes what the grader sends to a JVM.

use std::collections::BTreeMap;

use super::Marker;
use super::tags::{command, expression, task};
use crate::model::build::Sources;
use crate::model::observation::{Action, Request};
use crate::model::script::{Expression, Script};

/// Asks the compiler to compile `sources`. The `jars` are names of files in its folder.
pub fn compile(release: u32, flags: &[String], jars: &[String], sources: &Sources) -> Vec<u8> {
    let mut out = CommandWriter::default();
    out.tag(command::COMPILE)
        .number(release.into())
        .texts(flags)
        .texts(jars);
    out.count(sources.len());
    for (name, text) in sources {
        out.text(name).text(text);
    }
    out.0
}

/// Gives a shared JVM the classes, by binary name, for the cases that follow. It reports stack
/// frames only of the program's `own`.
pub fn load(own: &[(String, Vec<u8>)], from_jars: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut out = CommandWriter::default();
    out.tag(command::LOAD);
    for classes in [own, from_jars] {
        out.count(classes.len());
        for (name, code) in classes {
            out.text(name).bytes(code);
        }
    }
    out.0
}

/// Asks a shared JVM to run one case.
pub fn shared_case(request: &Request) -> Vec<u8> {
    let mut out = CommandWriter::default();
    out.tag(command::CASE)
        .streams(request)
        .bytes(&request.stdin)
        .action(request);
    out.0
}

/// Returns the file that tells a JVM of its one case. That JVM reads the case's input from its real
/// stdin.
pub fn single_case(
    marker: Marker,
    own_classes: &[String],
    has_desktop: bool,
    request: &Request,
) -> Vec<u8> {
    let mut out = CommandWriter(marker.bytes().to_vec());
    out.texts(own_classes)
        .number(has_desktop.into())
        .streams(request)
        .action(request);
    out.0
}

/// Returns what a JVM that runs tests reads on stdin. It runs the `test_classes` with each of the
/// `frameworks`.
pub fn run_tests(
    marker: Marker,
    own_classes: &[String],
    has_desktop: bool,
    frameworks: &[String],
    test_classes: &[String],
    request: &Request,
) -> Vec<u8> {
    let mut out = CommandWriter(marker.bytes().to_vec());
    out.texts(own_classes)
        .number(has_desktop.into())
        .streams(request);
    out.tag(task::TESTS)
        .texts(frameworks)
        .texts(test_classes)
        .action(request);
    out.0
}

/// The names that the JVM must use in place of those that a script was written with.
struct RealNames<'a> {
    classes: &'a BTreeMap<String, String>,
    spellings: &'a BTreeMap<String, Vec<String>>,
}

impl RealNames<'_> {
    /// Returns the full name of a class, or of an array of it.
    fn class(&self, written: &str) -> String {
        let (element, brackets) = written.split_at(written.find('[').unwrap_or(written.len()));
        let full_name = self.classes.get(element).map_or(element, String::as_str);
        format!("{full_name}{brackets}")
    }

    /// Returns every accepted name of a method, starting with the written one.
    fn method(&self, written: &str) -> Vec<String> {
        let mut names = vec![written.to_owned()];
        names.extend(self.spellings.get(written).cloned().unwrap_or_default());
        names
    }
}

#[derive(Default)]
struct CommandWriter(Vec<u8>);

impl CommandWriter {
    fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    fn number(&mut self, number: i64) -> &mut Self {
        self.0.extend(number.to_be_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.number(count as i64)
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len());
        self.0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.count(texts.len());
        for text in texts {
            self.text(text);
        }
        self
    }

    fn streams(&mut self, request: &Request) -> &mut Self {
        self.number(request.keyboard.into())
            .number(request.record_typing.into())
            .number(request.seed)
    }

    fn action(&mut self, request: &Request) -> &mut Self {
        match &request.action {
            Action::Run { entry, args } => self.tag(task::RUN).text(entry).texts(args),
            Action::Call {
                script,
                classes,
                spellings,
            } => self.script(script, &RealNames { classes, spellings }),
            Action::Tests { wanted, .. } => {
                self.number(wanted.is_some().into())
                    .count(wanted.as_ref().map_or(0, Vec::len));
                for test in wanted.iter().flatten() {
                    self.texts(&test.id);
                }
                self
            }
            Action::Draw {
                candidates, sizes, ..
            } => {
                self.tag(task::DRAW).texts(candidates).count(sizes.len());
                for size in sizes {
                    self.count(size.width).count(size.height);
                }
                self.number(request.limits.cpu.as_millis() as i64)
            }
        }
    }

    fn script(&mut self, script: &Script, names: &RealNames<'_>) -> &mut Self {
        self.tag(task::SCRIPT).count(script.statements.len());
        for statement in &script.statements {
            self.text(statement.variable.as_deref().unwrap_or_default());
            self.text(&names.class(statement.declared_type.as_deref().unwrap_or_default()));
            self.expression(&statement.expression, names);
        }
        self
    }

    fn expression(&mut self, written: &Expression, names: &RealNames<'_>) -> &mut Self {
        match written {
            Expression::Source { .. } => unreachable!("Java's parser keeps no statement as text"),
            Expression::Null => self.tag(expression::NULL),
            Expression::Bool(value) => self.tag(expression::BOOLEAN).number((*value).into()),
            Expression::Int(value) => self.tag(expression::INT).number((*value).into()),
            Expression::Long(value) => self.tag(expression::LONG).number(*value),
            Expression::Double(value) => self
                .tag(expression::DOUBLE)
                .number(value.to_bits().cast_signed()),
            Expression::Char(value) => self.tag(expression::CHAR).number(u32::from(*value).into()),
            Expression::Text(value) => self.tag(expression::STRING).text(value),
            Expression::Variable(name) => self.tag(expression::VARIABLE).text(name),
            Expression::LatestObject => self.tag(expression::LATEST_OBJECT),
            Expression::Class(name) => self.tag(expression::CLASS).text(&names.class(name)),
            Expression::Constant { class, name } => {
                let owner = Expression::Class(class.clone());
                self.tag(expression::CONSTANT)
                    .text(name)
                    .children(&[owner], names)
            }
            Expression::Cast { type_name, value } => self
                .tag(expression::CAST)
                .text(&names.class(type_name))
                .count(1)
                .expression(value, names),
            Expression::List(items) => self.tag(expression::LIST).children(items, names),
            Expression::Array { type_name, items } => self
                .tag(expression::ARRAY)
                .text(&names.class(type_name))
                .children(items, names),
            Expression::New { class, args } => self
                .tag(expression::NEW)
                .text(&names.class(class))
                .children(args, names),
            Expression::Call {
                target,
                method,
                args,
            } => {
                // The target is sent as the first of the call's children.
                self.tag(expression::CALL).texts(&names.method(method));
                self.count(1 + args.len()).expression(target, names);
                self.each_expression(args, names)
            }
        }
    }

    fn children(&mut self, children: &[Expression], names: &RealNames<'_>) -> &mut Self {
        self.count(children.len()).each_expression(children, names)
    }

    fn each_expression(&mut self, expressions: &[Expression], names: &RealNames<'_>) -> &mut Self {
        for expression in expressions {
            self.expression(expression, names);
        }
        self
    }
}
