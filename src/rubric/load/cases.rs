//! Loading the checks that run code, and their cases from the rubric, a folder or a generator.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Loader;
use super::reading::{Problems, Spot};
use crate::compare::answer::{Comparison, Mode};
use crate::languages::features::Calls;
use crate::languages::{self, Language};
use crate::model::observation::Value;
use crate::model::script::Script;
use crate::rubric::file::{
    BehaviourKeys, CallKeys, CaseFile, ExitFile, GeneratorFile, KindName, RunKeys, Stdin,
};
use crate::rubric::{
    Answer, Behaviour, CallRules, Case, ExitRule, Generator, InstructorProgram, Invocation,
    RunRules, WrittenBehaviour, WrittenCase,
};
use crate::support::{files, text};

/// Rewrites the short forms: a case that is only text, and a generator that is not in a list.
pub(super) fn spell_out(check: &mut DeTable<'_>, kind: KindName) {
    if let Some(DeValue::Array(cases)) = check.get_mut("cases").map(Spanned::get_mut) {
        for case in cases.iter_mut().filter(|case| case.get_ref().is_str()) {
            let key = Spanned::new(
                case.span(),
                if kind == KindName::Call {
                    "call"
                } else {
                    "input"
                }
                .into(),
            );
            *case.get_mut() = DeValue::Table(DeTable::from_iter([(key, case.clone())]));
        }
    }
    if let Some(generate) = check
        .get_mut("generate")
        .filter(|generate| generate.get_ref().is_table())
    {
        *generate.get_mut() = DeValue::Array([generate.clone()].into_iter().collect());
    }
}

/// Reads what a generator printed: on each line a case's table, or just its input or call.
pub fn parse_generated(
    printed: &str,
    invocation: &Invocation,
    rubric: &Path,
    language: &Language,
) -> Result<Vec<WrittenCase>, String> {
    let mut cases = Vec::new();
    for (index, line) in printed
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let mut problems = Problems::default();
        let nowhere = Spot {
            value: None,
            offset: 0,
        };
        let file = match invocation {
            _ if line.starts_with('{') => match DeValue::parse(line.trim_end()) {
                Ok(table) => problems.read(Spot::of(&table).table()),
                Err(cause) => {
                    return Err(format!(
                        "its line {} is not a TOML table: {}",
                        index + 1,
                        cause.message()
                    ));
                }
            },
            Invocation::Call(_) => CaseFile {
                call: Some(line.to_owned()),
                ..CaseFile::default()
            },
            Invocation::Run(run) => CaseFile {
                input: Some(format!(
                    "{line}{}",
                    if run.input_file.is_some() { "" } else { "\n" }
                )),
                ..CaseFile::default()
            },
        };
        let mut loader = Loader::new(rubric, line, nowhere, language.clone(), &mut problems);
        cases.push(loader.case(file, invocation, nowhere));
        if let Some((_, problem, help)) = problems.located(line).next() {
            return Err(format!("on its line {}, {problem} ({help})", index + 1));
        }
    }
    if cases.is_empty() {
        Err("it has no cases".to_owned())
    } else {
        Ok(cases)
    }
}

impl Loader<'_> {
    pub(super) fn run_rules(&mut self, keys: RunKeys, at: Spot<'_>) -> Invocation {
        for (key, name) in [
            ("input_file", &keys.input_file),
            ("output_file", &keys.output_file),
        ] {
            name.iter()
                .for_each(|name| self.check_plain_name(name, at.key(key)));
        }
        if keys.silent && !at.has("output_file") {
            self.problems.add(
                at.key("silent"),
                "a silent program would have no output to compare",
                "add `output_file`, or remove `silent`",
            );
        }
        if keys.echo.is_some() && !self.language.features().records_typing {
            let able = languages::titles_where(|language| language.features.records_typing);
            self.problems.add(
                at.key("echo"),
                format!("typing can be echoed only for {able}"),
                "remove `echo`; `compare = \"tokens\"` ignores how lines are broken",
            );
        }
        Invocation::Run(RunRules {
            checker: keys
                .checker
                .and_then(|name| self.program(&name, at.key("checker")))
                .map(Into::into),
            args: keys.args,
            input_file: keys.input_file,
            output_file: keys.output_file,
            silent: keys.silent,
            echo: keys.echo.unwrap_or_default(),
            exit: keys.exit.map_or(ExitRule::Status(0), exit_rule),
        })
    }

    pub(super) fn call_rules(
        &mut self,
        syntax: &'static Calls,
        keys: CallKeys,
        at: Spot<'_>,
    ) -> Invocation {
        let mut setup = keys.setup.unwrap_or_default();
        if let Err(cause) = (syntax.parse)(&[&setup]) {
            self.bad_script(syntax, &cause, at.key("setup"));
            syntax.placeholder_setup.clone_into(&mut setup);
        }
        let first = keys.index_from.first().copied().unwrap_or(0);
        let index_shifts = std::iter::once(0)
            .chain(
                keys.index_from
                    .iter()
                    .skip(1)
                    .map(|start| start.saturating_sub(first)),
            )
            .collect();
        Invocation::Call(CallRules {
            syntax,
            setup,
            call: keys.call,
            prints: keys.prints,
            index_shifts,
        })
    }

    pub(super) fn behaviour(
        &mut self,
        mut keys: BehaviourKeys,
        invocation: Invocation,
        at: Spot<'_>,
    ) -> WrittenBehaviour {
        let comparison = self.comparison(&keys, at);
        if keys.limits.build.is_some() {
            self.problems.add(
                at.key("limits").key("build"),
                "a check has no build of its own",
                "move `build` to the rubric's [limits]",
            );
        }
        let written = std::mem::take(&mut keys.cases).into_iter().enumerate();
        let mut cases: Vec<WrittenCase> = written
            .map(|(index, case)| self.case(case, &invocation, at.key("cases").item(index)))
            .collect();
        if let Some(folder) = &keys.case_folder {
            cases.extend(self.case_folder(folder, &invocation, at.key("case_folder")));
        }
        if let Some(lines) = keys
            .case_file
            .as_ref()
            .and_then(|name| self.text(name, at.key("case_file")))
        {
            match parse_generated(&lines, &invocation, &self.folder, &self.language) {
                Ok(listed) => cases.extend(listed),
                Err(cause) => self.problems.add(
                    at.key("case_file"),
                    format!("this file cannot be used: {cause}"),
                    "put one case on each line",
                ),
            }
        }
        let generators = std::mem::take(&mut keys.generate).into_iter().enumerate();
        let mut generators: Vec<Generator> = generators
            .filter_map(|(index, file)| self.generator(file, at.key("generate").item(index)))
            .collect();
        let is_empty = |key: &str| {
            at.key(key)
                .value
                .is_none_or(|value| value.as_array().is_some_and(|list| list.is_empty()))
        };
        if ["cases", "case_folder", "case_file", "generate"]
            .into_iter()
            .all(is_empty)
            && self.packed.is_none()
        {
            match &invocation {
                Invocation::Call(CallRules { call: Some(_), .. }) => {
                    cases.push(self.case(CaseFile::default(), &invocation, at))
                }
                _ => self.problems.add(
                    at,
                    "this check has no cases",
                    "add `cases = [...]`, a `case_folder` or `generate`",
                ),
            }
        }
        cases
            .iter_mut()
            .for_each(|written| written.case.hidden |= keys.hidden);
        generators
            .iter_mut()
            .for_each(|generator| generator.hidden |= keys.hidden);
        let keyboard = keys.stdin != Some(Stdin::Pipe);
        if !keyboard
            && matches!(&invocation, Invocation::Run(run) if run.echo != crate::rubric::Echo::None)
        {
            self.problems.add(
                at.key("echo"),
                "piped input is not typed, so it has no echo",
                "remove `echo` or `stdin`",
            );
        }
        WrittenBehaviour {
            rules: Behaviour {
                invocation,
                comparison,
                keyboard,
                limits: self.limits(&keys.limits, at.key("limits")),
            },
            cases,
            generators,
            withheld: 0,
        }
    }

    fn comparison(&mut self, keys: &BehaviourKeys, at: Spot<'_>) -> Comparison {
        let mode = keys.compare.unwrap_or(if keys.tolerance.is_some() {
            Mode::Numeric
        } else {
            Mode::Lines
        });
        let mut conflict =
            |key: &str, problem: &str, help: &str| self.problems.add(at.key(key), problem, help);
        if keys
            .tolerance
            .is_some_and(|tolerance| !(tolerance >= 0.0 && tolerance.is_finite()))
        {
            conflict(
                "tolerance",
                "`tolerance` is not a distance",
                "write a number that is 0 or more, such as 0.01",
            );
        } else if keys.tolerance.is_some() && mode != Mode::Numeric {
            conflict(
                "tolerance",
                "`tolerance` has no effect here",
                "write `compare = \"numeric\"`, or remove it",
            );
        }
        if mode == Mode::Exact
            && (keys.contains
                || keys.starts_with
                || !keys.select.0.is_empty()
                || !keys.ignore.0.is_empty())
        {
            conflict(
                "compare",
                "an exact comparison cannot ignore or select anything",
                "write `compare = \"lines\"`",
            );
        }
        let mut comparison = Comparison::new(
            mode,
            keys.tolerance,
            &keys.ignore.0,
            keys.contains || keys.starts_with,
        );
        comparison.anchored = !keys.contains;
        for (index, pattern) in keys.select.0.iter().enumerate() {
            if let Err(cause) = comparison.select(pattern) {
                let help = "put it in single quotes, and a backslash before any of ?*+.()[]|{} that is meant literally";
                self.problems.add(
                    at.key("select").item(index),
                    format!("`{pattern}` is not a usable regular expression: {cause}"),
                    help,
                );
            }
        }
        comparison
    }

    fn case(&mut self, file: CaseFile, invocation: &Invocation, at: Spot<'_>) -> WrittenCase {
        let is_call = matches!(invocation, Invocation::Call(_));
        let misplaced = if is_call {
            vec![("args", file.args.is_some()), ("exit", file.exit.is_some())]
        } else {
            vec![
                ("setup", file.setup.is_some()),
                ("call", file.call.is_some()),
                ("throws", file.throws.is_some()),
            ]
        };
        for (key, _) in misplaced.into_iter().filter(|(_, given)| *given) {
            let other = if is_call { "run" } else { "call" };
            self.problems.add(
                at.key(key),
                format!("`{key}` is only for the cases of a `{other}` check"),
                "remove it, or change the check's `kind`",
            );
        }
        for (first, second, both) in [
            (
                "input",
                "input_from",
                file.input.is_some() && file.input_from.is_some(),
            ),
            (
                "expect",
                "throws",
                file.expect.is_some() && file.throws.is_some(),
            ),
        ] {
            if both {
                self.problems.add(
                    at.key(second),
                    format!("this case has both `{first}` and `{second}`"),
                    "keep one of them",
                );
            }
        }
        file.files
            .keys()
            .for_each(|name| self.check_plain_name(name, at.key("files")));
        let from_file = file
            .input_from
            .as_ref()
            .and_then(|name| self.text(name, at.key("input_from")));
        let script = match invocation {
            Invocation::Call(invocation) => self.script(
                invocation.syntax,
                file.setup.as_ref().unwrap_or(&invocation.setup),
                file.call.as_ref().or(invocation.call.as_ref()),
                at,
            ),
            Invocation::Run(_) => Script::default(),
        };
        let expect = file
            .expect
            .and_then(|written| self.expected(written, invocation, at.key("expect")));
        let case = Case {
            name: file.name,
            input: file.input.or(from_file).unwrap_or_default(),
            args: file.args,
            files: file.files,
            script,

            exit: file.exit.map(exit_rule),
            hidden: file.hidden,
        };
        WrittenCase {
            case,
            answer: expect.or(file.throws.map(Answer::Throws)),
        }
    }

    fn expected(
        &mut self,
        written: toml::Value,
        invocation: &Invocation,
        at: Spot<'_>,
    ) -> Option<Answer> {
        let syntax = match (invocation, &written) {
            (Invocation::Call(call), _) if !call.prints => call.syntax,
            (_, toml::Value::String(text)) => return Some(Answer::Text(text.clone())),
            _ => {
                let help = "put the expected output in quotes, as in \"3\\n\"";
                self.problems.add(at, "output is text", help);
                return None;
            }
        };
        let language = self.language.definition.name;
        let value = value(&written, language, syntax);
        if value.is_none() {
            let usual = ["a number", "text", "true", "false", "a list of those"].map(str::to_owned);
            let special = syntax
                .special_values
                .iter()
                .map(|(word, _)| format!("{{ {language} = \"{word}\" }}"));
            let help = format!(
                "write {}",
                text::list(usual.into_iter().chain(special), "or")
            );
            self.problems.add(
                at,
                format!("{written} is not a value that a method can return"),
                help,
            );
        }
        value.map(Answer::Value)
    }

    fn script(
        &mut self,
        syntax: &Calls,
        setup: &str,
        call: Option<&String>,
        at: Spot<'_>,
    ) -> Script {
        let Some(call) = call.filter(|call| !call.trim_matches([' ', ';']).is_empty()) else {
            self.problems.add(
                at,
                "this case has no `call`",
                "add one such as `call = \"size()\"`, to the case or to its check",
            );
            return Script::default();
        };
        (syntax.parse)(&[setup, call]).unwrap_or_else(|cause| {
            self.bad_script(syntax, &cause, at);
            Script::default()
        })
    }

    fn bad_script(&mut self, syntax: &Calls, cause: &str, at: Spot<'_>) {
        let problem = format!("this {} cannot be read: {cause}", self.language.title());
        self.problems.add(at, problem, syntax.syntax_help);
    }

    /// NAME.in with NAME.ans, here and, as hidden cases, in the subfolder `hidden`.
    fn case_folder(
        &mut self,
        name: &str,
        invocation: &Invocation,
        at: Spot<'_>,
    ) -> Vec<WrittenCase> {
        let mut cases = Vec::new();
        let Some(path) = self.path(name, at) else {
            return cases;
        };
        for (prefix, hidden) in [("", false), ("hidden/", true)] {
            let names: Vec<String> = files::entries(&path.join(prefix))
                .unwrap_or_default()
                .iter()
                .map(|path| files::name(path))
                .filter(|name| !name.starts_with('.'))
                .collect();
            let with_ending = |stem: &str, ending: &str| {
                names
                    .iter()
                    .find(|other| other.eq_ignore_ascii_case(&format!("{stem}.{ending}")))
            };
            for (stem, ending) in names.iter().filter_map(|name| name.rsplit_once('.')) {
                if ending.eq_ignore_ascii_case("ans") && with_ending(stem, "in").is_none() {
                    self.problems.add(
                        at,
                        format!("{name}/{prefix}{stem}.{ending} has no input"),
                        format!("add {stem}.in beside it, even if empty"),
                    );
                } else if ending.eq_ignore_ascii_case("in") {
                    let answer = with_ending(stem, "ans")
                        .and_then(|answer| self.text(&format!("{name}/{prefix}{answer}"), at));
                    let expect = answer.map(|answer| match invocation {
                        Invocation::Call(CallRules { prints: false, .. }) => answer
                            .trim()
                            .parse()
                            .unwrap_or_else(|_| answer.trim().into()),
                        _ => answer.into(),
                    });
                    let input_from = Some(format!("{name}/{prefix}{stem}.{ending}"));
                    let file = CaseFile {
                        name: Some(stem.to_owned()),
                        input_from,
                        expect,
                        hidden,
                        ..CaseFile::default()
                    };
                    cases.push(self.case(file, invocation, at));
                }
            }
        }
        if cases.is_empty() {
            self.problems.add(
                at,
                format!("{} has no .in files", path.display()),
                "put each case there as NAME.in, with its answer in NAME.ans",
            );
        }
        cases
    }

    fn generator(&mut self, file: GeneratorFile, at: Spot<'_>) -> Option<Generator> {
        let example = format!("\"Cases.{}\"", self.language.main_extension());
        self.problems
            .missing(at, "program", "this generator", &example);
        let program = self.program(&file.program?, at.key("program"))?;
        Some(Generator {
            program,
            args: std::iter::once(file.seed.unwrap_or(1).to_string())
                .chain(file.args)
                .collect(),
            hidden: file.hidden,
        })
    }

    /// One of the instructor's own programs.
    fn program(&mut self, name: &str, at: Spot<'_>) -> Option<InstructorProgram> {
        let own = self.language.definition;
        let definition = match languages::of_file(name) {
            None if !own.is_built_in() => Some(own),
            by_ending => by_ending,
        };
        if definition.is_none() {
            let help = format!("write it in {}", languages::built_in_titles());
            self.problems
                .add(at, format!("the language of `{name}` is not known"), help);
        }
        let text = self.text(name, at)?;
        let language = self.language.for_instructor_program(definition?);
        Some(InstructorProgram {
            source: language.parse(files::name(Path::new(name)), text),
            language,
        })
    }

    fn text(&mut self, name: &str, at: Spot<'_>) -> Option<String> {
        self.bytes(name, at).map(|bytes| text::decode(&bytes).0)
    }

    fn check_plain_name(&mut self, name: &str, at: Spot<'_>) {
        if name.trim_matches('.').is_empty() || name.contains(['/', '\\', ':', '\0']) {
            self.problems.add(
                at,
                format!("`{name}` is not a plain file name"),
                "programs run in an empty folder: write a name such as \"in.txt\"",
            );
        }
    }
}

fn exit_rule(written: ExitFile) -> ExitRule {
    match written {
        ExitFile::Status(status) => ExitRule::Status(status.into()),
        ExitFile::Any(_) => ExitRule::Any,
    }
}

fn value(written: &toml::Value, language: &str, syntax: &Calls) -> Option<Value> {
    Some(match written {
        toml::Value::Boolean(truth) => Value::Bool(*truth),
        toml::Value::Integer(number) => Value::Int(*number),
        toml::Value::Float(number) => Value::Float(*number),
        toml::Value::String(text) => Value::Text(text.clone()),
        toml::Value::Array(items) => Value::List(
            items
                .iter()
                .map(|item| value(item, language, syntax))
                .collect::<Option<_>>()?,
        ),
        toml::Value::Table(table) if table.len() == 1 => {
            let word = table.get(language)?.as_str()?;
            let (_, special) = syntax
                .special_values
                .iter()
                .find(|(known, _)| *known == word)?;
            special.clone()
        }
        _ => return None,
    })
}
