//! Loads one case of a `run` or `call` check, wherever it was written.

use super::{Loader, TomlLocation};
use crate::languages::features::Calls;
use crate::model::script::Script;
use crate::model::value::Value;
use crate::rubric::file::{CaseFile, ExitFile};
use crate::rubric::{Answer, CallRules, Case, ExitRule, Invocation, WantedException, WrittenCase};
use crate::support::text;

impl Loader<'_> {
    pub(super) fn case(
        &mut self,
        file: CaseFile,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> WrittenCase {
        self.reject_keys_of_other_kind(&file, invocation, at);
        if file.input.is_some() && file.input_from.is_some() {
            self.report_conflict("input", "input_from", at);
        }
        if file.expect.is_some() && file.throws.is_some() {
            self.report_conflict("expect", "throws", at);
        }
        if file.message.is_some() && file.throws.is_none() {
            self.problems.add(
                at.key("message"),
                "`message` is for an exception",
                "add `throws`, or remove `message`",
            );
        }
        for name in file.files.keys() {
            self.validate_working_file_name(name, at.key("files"));
        }
        let script = match invocation {
            Invocation::Call(rules) => self.case_script(&file, rules, at).unwrap_or_default(),
            Invocation::Run(_) => Script::default(),
        };
        let input = self.input(file.input, file.input_from.as_deref(), at);
        let mut files = self.data(&file.data.0, at.key("data"));
        files.extend(
            file.files
                .into_iter()
                .map(|(name, text)| (name, text.into())),
        );
        let expected = file
            .expect
            .and_then(|written| self.expected_answer(written, invocation, at.key("expect")));
        let message = file.message;
        let exception = file.throws.map(|name| WantedException { name, message });
        WrittenCase {
            case: Case {
                name: file.name,
                input,
                args: file.args,
                files,
                script,
                exit: file.exit.map(exit_rule),
                seed: file.seed,
                hidden: file.hidden,
            },
            answer: expected.or(exception.map(Answer::Throws)),
        }
    }

    fn reject_keys_of_other_kind(
        &mut self,
        file: &CaseFile,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) {
        let run_keys = [("args", file.args.is_some()), ("exit", file.exit.is_some())];
        let call_keys = [
            ("setup", file.setup.is_some()),
            ("call", file.call.is_some()),
            ("throws", file.throws.is_some()),
        ];
        let (other_kind, its_keys) = match invocation {
            Invocation::Call(_) => ("run", run_keys.as_slice()),
            Invocation::Run(_) => ("call", call_keys.as_slice()),
        };
        for &(key, is_given) in its_keys {
            if is_given {
                self.problems.add(
                    at.key(key),
                    format!("`{key}` is only for the cases of a `{other_kind}` check"),
                    "remove it, or change the check's `kind`",
                );
            }
        }
    }

    fn report_conflict(&mut self, first_key: &str, second_key: &str, case: TomlLocation<'_>) {
        self.problems.add(
            case.key(second_key),
            format!("this case has both `{first_key}` and `{second_key}`"),
            "keep one of them",
        );
    }

    /// Validates the name of a file in the folder where the student's program runs.
    pub(super) fn validate_working_file_name(&mut self, name: &str, at: TomlLocation<'_>) {
        if name.trim_matches('.').is_empty() || name.contains(['/', '\\', ':', '\0']) {
            self.problems.add(
                at,
                format!("`{name}` is not a plain file name"),
                "write a name with no folder, such as \"in.txt\"",
            );
        }
    }

    /// Parses a case's set-up and call. The check's own stand in for those that the case lacks.
    fn case_script(
        &mut self,
        file: &CaseFile,
        rules: &CallRules,
        at: TomlLocation<'_>,
    ) -> Option<Script> {
        let setup = file.setup.as_deref().unwrap_or(&rules.setup);
        let call = file.call.as_deref().or(rules.call.as_deref());
        let call = call.unwrap_or_default();
        if call.trim_matches([' ', ';']).is_empty() {
            self.problems.add(
                at,
                "this case has no `call`",
                "add one such as `call = \"size()\"`, to the case or to its check",
            );
            return None;
        }
        self.parse_script(rules.syntax, &[setup, call], at)
    }

    pub(super) fn parse_script(
        &mut self,
        syntax: &Calls,
        pieces: &[&str],
        at: TomlLocation<'_>,
    ) -> Option<Script> {
        match (syntax.parse)(pieces) {
            Ok(script) => Some(script),
            Err(cause) => {
                let problem = format!("this {} cannot be read: {cause}", self.language.title());
                self.problems.add(at, problem, syntax.syntax_help);
                None
            }
        }
    }

    /// Loads `expect`, which is a value if the check compares what a call returns, and else text.
    fn expected_answer(
        &mut self,
        written: toml::Value,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> Option<Answer> {
        if let Invocation::Call(rules) = invocation
            && !rules.prints
        {
            let value = self.expected_value(&written, rules.syntax, at)?;
            return Some(Answer::Value(value));
        }
        if let toml::Value::String(text) = written {
            return Some(Answer::Text(text));
        }
        self.problems.add(
            at,
            "output is text",
            "put the expected output in quotes, as in \"3\\n\"",
        );
        None
    }

    fn expected_value(
        &mut self,
        written: &toml::Value,
        syntax: &Calls,
        at: TomlLocation<'_>,
    ) -> Option<Value> {
        let language_name = self.language.definition.name;
        let value = value_from_toml(written, language_name, syntax);
        if value.is_none() {
            let ordinary = ["a number", "text", "true", "false", "a list of those"];
            let mut choices = Vec::from(ordinary.map(str::to_owned));
            for (word, _) in syntax.special_values {
                choices.push(format!("{{ {language_name} = \"{word}\" }}"));
            }
            self.problems.add(
                at,
                format!("{written} is not a value that a method can return"),
                format!("write {}", text::list(choices, "or")),
            );
        }
        value
    }
}

pub fn exit_rule(written: ExitFile) -> ExitRule {
    match written {
        ExitFile::Status(status) => ExitRule::Status(status.into()),
        ExitFile::Any(_) => ExitRule::Any,
    }
}

fn value_from_toml(written: &toml::Value, language_name: &str, syntax: &Calls) -> Option<Value> {
    match written {
        toml::Value::Boolean(truth) => Some(Value::Bool(*truth)),
        toml::Value::Integer(number) => Some(Value::Int(*number)),
        toml::Value::Float(number) => Some(Value::Float(*number)),
        toml::Value::String(text) => Some(Value::Text(text.clone())),
        toml::Value::Array(items) => {
            let values = items
                .iter()
                .map(|item| value_from_toml(item, language_name, syntax));
            values.collect::<Option<_>>().map(Value::List)
        }
        toml::Value::Table(table)
            if syntax.has_map_literals && !table.contains_key(language_name) =>
        {
            let mut entries = Vec::new();
            for (key, item) in table {
                entries.push((
                    Value::Text(key.clone()),
                    value_from_toml(item, language_name, syntax)?,
                ));
            }
            Some(Value::Map {
                entries,
                text: written.to_string(),
            })
        }
        // A value that TOML lacks is written as `{ LANGUAGE = "word" }`.
        toml::Value::Table(table) if table.len() == 1 => {
            let written_word = table.get(language_name)?.as_str()?;
            let mut special_values = syntax.special_values.iter();
            let (_, value) = special_values.find(|(word, _)| *word == written_word)?;
            Some(value.clone())
        }
        _ => None,
    }
}
