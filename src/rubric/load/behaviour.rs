//! Loads the checks that run a student's code on cases, which are `run` and `call`.

use super::cases::exit_rule;
use super::{Loader, TomlLocation};
use crate::languages;
use crate::languages::features::Calls;
use crate::model::index_shift::IndexShift;
use crate::model::observation::DEFAULT_SEED;
use crate::rubric::file::{BehaviourKeys, CallKeys, CaseFile, GeneratorFile, RunKeys, Stdin};
use crate::rubric::{
    Behaviour, CallRules, Echo, ExitRule, Generator, Invocation, RunRules, WrittenBehaviour,
    WrittenCase,
};

/// The keys that give a check cases.
const CASE_KEYS: [&str; 4] = ["cases", "case_folder", "case_file", "generate"];

impl Loader<'_> {
    pub(super) fn run_check(
        &mut self,
        keys: BehaviourKeys,
        run_keys: RunKeys,
        at: TomlLocation<'_>,
    ) -> WrittenBehaviour {
        if let Some(name) = &run_keys.input_file {
            self.validate_working_file_name(name, at.key("input_file"));
        }
        if let Some(name) = &run_keys.output_file {
            self.validate_working_file_name(name, at.key("output_file"));
        }
        if run_keys.silent && !at.has("output_file") {
            self.problems.add(
                at.key("silent"),
                "a silent program would have no output to compare",
                "add `output_file`, or remove `silent`",
            );
        }
        if let Some(echo) = run_keys.echo {
            self.validate_echo(echo, keys.stdin, at.key("echo"));
        }
        if run_keys.memcheck && !self.language.features().checks_memory() {
            let titles = languages::titles_where(|language| language.features.checks_memory());
            self.problems.add(
                at.key("memcheck"),
                format!("`memcheck` is only for {titles}"),
                "remove it",
            );
        }
        let checker = run_keys
            .checker
            .and_then(|name| self.instructor_program(&name, at.key("checker")));
        let rules = RunRules {
            args: run_keys.args,
            input_file: run_keys.input_file,
            output_file: run_keys.output_file,
            silent: run_keys.silent,
            echo: run_keys.echo.unwrap_or_default(),
            memcheck: run_keys.memcheck,
            exit: run_keys.exit.map_or(ExitRule::Status(0), exit_rule),
            checker: checker.map(Box::new),
        };
        self.behaviour(keys, Invocation::Run(rules), at)
    }

    fn validate_echo(&mut self, echo: Echo, stdin: Option<Stdin>, at: TomlLocation<'_>) {
        if echo != Echo::None && stdin == Some(Stdin::Pipe) {
            self.problems.add(
                at,
                "piped input is not typed, so it has no echo",
                "remove `echo` or `stdin`",
            );
        }
    }

    pub(super) fn call_check(
        &mut self,
        syntax: &'static Calls,
        keys: BehaviourKeys,
        call_keys: CallKeys,
        at: TomlLocation<'_>,
    ) -> WrittenBehaviour {
        let mut setup = call_keys.setup.unwrap_or_default();
        if self
            .parse_script(syntax, &[&setup], at.key("setup"))
            .is_none()
        {
            syntax.placeholder_setup.clone_into(&mut setup);
        }
        let rules = CallRules {
            syntax,
            setup,
            call: call_keys.call,
            prints: call_keys.prints,
            index_shifts: self.index_shifts(&call_keys.index_from, &call_keys.index_args, at),
        };
        self.behaviour(keys, Invocation::Call(rules), at)
    }

    /// Returns how far each start in `index_from` is from the first, which the cases are written for.
    fn index_shifts(
        &mut self,
        index_from: &[i32],
        positions: &[usize],
        at: TomlLocation<'_>,
    ) -> Vec<IndexShift> {
        let is_position = |position: &usize| (1..64).contains(position);
        if !positions.is_empty() && (index_from.len() < 2 || !positions.iter().all(is_position)) {
            self.problems.add(
                at.key("index_args"),
                "`index_args` cannot be used as it is",
                "give `index_from` two starts, and count the first argument as 1",
            );
        }
        let named = positions.iter().filter(|position| is_position(position));
        let arguments = named
            .map(|position| 1 << (position - 1))
            .reduce(|all, one| all | one);
        let others = index_from.iter().skip(1).map(|start| IndexShift {
            by: start.saturating_sub(index_from[0]),
            arguments: arguments.unwrap_or(IndexShift::ALL_ARGUMENTS),
            is_guess: false,
        });
        std::iter::once(IndexShift::default())
            .chain(others)
            .collect()
    }

    /// Loads the keys that `run` and `call` share.
    fn behaviour(
        &mut self,
        keys: BehaviourKeys,
        invocation: Invocation,
        at: TomlLocation<'_>,
    ) -> WrittenBehaviour {
        if keys.limits.build.is_some() {
            self.problems.add(
                at.key("limits").key("build"),
                "a check has no build of its own",
                "move `build` to the rubric's [limits]",
            );
        }
        let has_echo = matches!(&invocation, Invocation::Run(run) if run.echo != Echo::None);
        let keyboard = match keys.stdin {
            Some(stdin) => stdin == Stdin::Keyboard,
            None => has_echo || self.language.features().types_input_by_default,
        };
        let mut comparison = self.comparison(&keys, at);
        comparison.truths_are_numbers =
            matches!(&invocation, Invocation::Call(call) if call.syntax.truths_are_numbers);
        let rules = Behaviour {
            invocation,
            comparison,
            keyboard,
            seed: keys.seed.unwrap_or(self.default_seed),
            data: self.data_of_check(&keys.data.0, at),
            limits: self.limits(&keys.limits, at.key("limits")),
        };
        let invocation = &rules.invocation;

        let mut cases = Vec::new();
        for (file, at) in at.key("cases").locate_each(keys.cases) {
            cases.push(self.case(file, invocation, at));
        }
        if let Some(name) = &keys.case_folder {
            cases.extend(self.cases_in_folder(name, invocation, at.key("case_folder")));
        }
        if let Some(name) = &keys.case_file {
            cases.extend(self.cases_in_file(name, invocation, at.key("case_file")));
        }
        if !names_any_cases(at) && self.packed_files.is_none() {
            cases.extend(self.implied_case(invocation, at));
        }
        let mut generators = Vec::new();
        for (file, at) in at.key("generate").locate_each(keys.generate) {
            generators.extend(self.generator(file, at));
        }

        for written in &mut cases {
            written.case.hidden |= keys.hidden;
        }
        for generator in &mut generators {
            generator.hidden |= keys.hidden;
        }
        WrittenBehaviour {
            rules,
            cases,
            generators,
            withheld: 0,
        }
    }

    /// Returns the one case of a check that lists none but has a `call` of its own.
    fn implied_case(
        &mut self,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> Option<WrittenCase> {
        if let Invocation::Call(CallRules { call: Some(_), .. }) = invocation {
            return Some(self.case(CaseFile::default(), invocation, at));
        }
        self.problems.add(
            at,
            "this check has no cases",
            "add `cases = [...]`, a `case_folder` or `generate`",
        );
        None
    }

    fn generator(&mut self, file: GeneratorFile, at: TomlLocation<'_>) -> Option<Generator> {
        let example = format!("\"Cases.{}\"", self.language.main_extension());
        self.problems
            .require_key(at, "program", "this generator", &example);
        let program = self.instructor_program(&file.program?, at.key("program"))?;
        let mut args = vec![file.seed.unwrap_or(DEFAULT_SEED).to_string()];
        args.extend(file.args);
        Some(Generator {
            program,
            args,
            hidden: file.hidden,
        })
    }
}

fn names_any_cases(check: TomlLocation<'_>) -> bool {
    CASE_KEYS
        .iter()
        .any(|key| check.has(key) && !check.key(key).is_empty_list())
}
