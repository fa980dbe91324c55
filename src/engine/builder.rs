//! Finds and builds the code that each check needs, and only that, so that a broken file costs just
//! the checks that depend on it.

use std::collections::BTreeMap;

use super::compile::{BuildPlan, Compiler, FailedBuild};
use super::runner::SubmissionRunner;
use super::target::{BuiltCode, CaseStart, CaseTarget, EntryTarget, Target, WindowTarget};
use crate::judge;
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Invocation};
use crate::submission::project::{ChosenEntry, DeclaredClass, FileSet, PackageLines, Project};
use crate::support::copy_names::original_stem;
use crate::support::error::Fault;
use crate::support::limits::Limits;
use crate::support::text;

pub struct Builder<'a> {
    pub project: &'a Project<'a>,
    pub limits: Limits,
    /// The outcome of each build that has been asked for.
    built: BTreeMap<BuildPlan, Result<BuiltCode, FailedBuild>>,
    pub compile_errors: Vec<Finding>,
    /// The builds that some check needs and that failed.
    pub failed_plans: Vec<BuildPlan>,
    /// What was chosen or forgiven, for the student and the instructor.
    pub notes: Vec<String>,
    /// The choices that the instructor should look at.
    pub flags: Vec<String>,
    /// The choices that are worth a look only if the work loses points.
    pub excuses: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(project: &'a Project<'a>, limits: Limits) -> Self {
        Self {
            project,
            limits,
            built: BTreeMap::new(),
            compile_errors: Vec::new(),
            failed_plans: Vec::new(),
            notes: Vec::new(),
            flags: Vec::new(),
            excuses: Vec::new(),
        }
    }

    /// Notes which file stands for `program`, if its name does not say so.
    pub fn note_program(&mut self, program: &str) {
        let Some(index) = self.project.program_file(program) else {
            return;
        };
        let file = self.project.file(index);
        if original_stem(file.name()) == program {
            return;
        }
        let note = format!("Graded {} as {program}.", file.path);
        if self.project.is_guess(index, program) {
            add_once(&mut self.flags, note.clone());
        }
        add_once(&mut self.notes, note);
    }

    /// Builds what a `run` or `call` check needs. `classes` are those that its cases name.
    pub fn for_cases(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        behaviour: &Behaviour,
        classes: &[&str],
        program: Option<&str>,
    ) -> Result<Target<CaseTarget>, Fault> {
        let is_program_missing =
            program.is_some_and(|name| self.project.program_file(name).is_none());
        if is_program_missing || self.project.own_files().is_empty() {
            return Ok(Target::absent(judge::nothing_handed_in(program)));
        }
        match behaviour.invocation {
            Invocation::Run(_) => {
                let target = self.for_entry(runner, program, behaviour.checks_memory())?;
                Ok(target.map(|EntryTarget { code, entry }| CaseTarget {
                    code,
                    start: CaseStart::Entry(entry),
                }))
            }
            Invocation::Call(_) if self.project.builds_from_entry_point() => {
                self.for_calling_modules(runner, classes, program)
            }
            Invocation::Call(_) => self.for_calling(runner, classes),
        }
    }

    pub fn for_running(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        program: Option<&str>,
    ) -> Result<Target<EntryTarget>, Fault> {
        self.for_entry(runner, program, false)
    }

    fn for_entry(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        program: Option<&str>,
        checks_memory: bool,
    ) -> Result<Target<EntryTarget>, Fault> {
        let project = self.project;
        let Some(entry) = project.entry(program) else {
            let (finding, doubt) = judge::no_entry_point(program, project);
            self.flag(doubt);
            return self.absent(runner, program, finding);
        };
        self.note_choice(&entry);
        let files = project.with_dependencies([entry.file_index]);
        let plan = BuildPlan {
            checks_memory,
            ..BuildPlan::starting_at(files, entry.file_index)
        };
        Ok(self.build(runner, plan)?.map(|code| EntryTarget {
            entry: full_name_of_entry(&entry, &code, project),
            code,
        }))
    }

    fn note_choice(&mut self, entry: &ChosenEntry<'_>) {
        if entry.rivals.is_empty() || !self.project.language.runs_the_chosen_entry() {
            return;
        }
        let rivals = text::list(&entry.rivals, "or");
        let note = format!(
            "Ran the main in {}, not the one in {rivals}.",
            entry.point.name
        );
        add_once(&mut self.notes, note);
        let path = &self.project.file(entry.file_index).path;
        self.flag(
            entry
                .close_rival
                .map(|rival| format!("Ran {path}, but {rival} could just as well be the program.")),
        );
        if let (Some(main), None) = (entry.passed_over_main, entry.close_rival) {
            add_once(
                &mut self.excuses,
                format!("Ran {path}, which looks more like the program than {main} does."),
            );
        }
    }

    fn flag(&mut self, flag: Option<String>) {
        if let Some(flag) = flag {
            add_once(&mut self.flags, flag);
        }
    }

    fn for_calling(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        names: &[&str],
    ) -> Result<Target<CaseTarget>, Fault> {
        let project = self.project;
        let classes: BTreeMap<&str, DeclaredClass<'_>> = names
            .iter()
            .filter_map(|name| Some((*name, project.class(name)?)))
            .collect();
        // A name that no file declares may be from the standard library, which only running can
        // tell.
        if let Some(name) = names.first()
            && classes.is_empty()
        {
            add_once(
                &mut self.flags,
                format!("There is no class {name}, so its methods were not tested."),
            );
            return self.absent(runner, None, judge::no_such_class(name, project));
        }
        for (name, found) in classes
            .iter()
            .filter(|(name, found)| found.class.name != **name)
        {
            let note = format!("Tested class {} as {name}.", found.class.name);
            add_once(&mut self.flags, note.clone());
            add_once(&mut self.notes, note);
        }
        let files = project.with_dependencies(classes.values().map(|found| found.file_index));
        Ok(self.build(runner, BuildPlan::of(files))?.map(|code| {
            let full_names = classes
                .iter()
                .map(|(name, found)| ((*name).to_owned(), full_name_of_class(found, &code)));
            CaseTarget {
                start: CaseStart::Classes(full_names.collect()),
                code,
            }
        }))
    }

    /// Builds the modules that define `names`.
    fn for_calling_modules(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        names: &[&str],
        program: Option<&str>,
    ) -> Result<Target<CaseTarget>, Fault> {
        let project = self.project;
        let Some(chosen) = project.modules_defining(names, program) else {
            return Ok(Target::absent(judge::nothing_handed_in(program)));
        };
        self.flag(chosen.doubt);
        let files =
            project.with_dependencies(chosen.by_name.values().copied().chain([chosen.main]));
        let paths = (chosen.by_name.iter())
            .map(|(name, index)| ((*name).to_owned(), project.tree_path(*index).to_owned()));
        let start = CaseStart::Classes(paths.collect());
        let built = self.build(runner, BuildPlan::starting_at(files, chosen.main))?;
        Ok(built.map(|code| CaseTarget { code, start }))
    }

    /// A drawing needs no entry point, so each of its classes is offered as the one to show.
    pub fn for_drawing(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        program: Option<&str>,
    ) -> Result<Target<WindowTarget>, Fault> {
        let project = self.project;
        if project.files_in_scope(program).is_empty() {
            return Ok(Target::absent(judge::nothing_handed_in(program)));
        }
        let entry = project.entry(program);
        let files = match &entry {
            Some(entry) => project.with_dependencies([entry.file_index]),
            None => project.everything_for(program),
        };
        let candidates = window_candidates(project, &files, program);
        let plan = match &entry {
            Some(entry) => BuildPlan::starting_at(files, entry.file_index),
            None => BuildPlan::of(files),
        };
        Ok(self.build(runner, plan)?.map(|code| WindowTarget {
            entry: entry.map(|entry| full_name_of_entry(&entry, &code, project)),
            candidates: candidates
                .iter()
                .map(|found| full_name_of_class(found, &code))
                .collect(),
            code,
        }))
    }

    /// Builds what a `compiles` check is about: one class with what it uses, or else the program.
    pub fn for_compiling(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        class: Option<&str>,
        program: Option<&str>,
    ) -> Result<Target<()>, Fault> {
        let project = self.project;
        if project.files_in_scope(program).is_empty() {
            return Ok(Target::absent(judge::nothing_handed_in(program)));
        }
        let files = match class {
            Some(name) => match project.file_declaring(name) {
                Some(index) => project.with_dependencies([index]),
                None => return self.absent(runner, program, judge::no_such_class(name, project)),
            },
            None if project.builds_from_entry_point() && project.is_a_program(program) => {
                return Ok(self.for_running(runner, program)?.map(drop));
            }
            None if program.is_none() => self.files_that_must_compile(runner)?,
            None => project.everything_for(program),
        };
        Ok(self.build(runner, BuildPlan::of(files))?.map(drop))
    }

    /// Builds the student's files that have these `paths`, and returns whether they compile.
    pub fn compiles_alone<'p>(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        paths: impl Iterator<Item = &'p str>,
    ) -> Result<bool, Fault> {
        let project = self.project;
        let own = project.own_files();
        let indexes =
            Vec::from_iter(paths.filter_map(|path| own.iter().position(|file| file.path == path)));
        let Some(&first) = indexes.first() else {
            return Ok(true);
        };
        let mut plan = BuildPlan::of(project.with_dependencies(indexes));
        // A rubric's own build command may need a file to start from.
        if !project.language.has_grammar() {
            plan.start = Some(first);
        }
        Ok(!matches!(self.build(runner, plan)?, Target::DoesNotCompile))
    }

    /// Returns all the files, unless some do not compile and the rubric reaches none of those.
    fn files_that_must_compile(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
    ) -> Result<FileSet, Fault> {
        let project = self.project;
        let everything = project.everything_for(None);
        if self
            .try_to_build(runner, &BuildPlan::of(everything.clone()))?
            .is_ok()
        {
            return Ok(everything);
        }
        let Some(reached) = project.reached_by_rubric() else {
            return Ok(everything);
        };
        if self
            .try_to_build(runner, &BuildPlan::of(reached.clone()))?
            .is_err()
        {
            return Ok(everything);
        }
        let unused = everything
            .indexes()
            .filter(|index| !reached.contains(*index));
        let paths = text::list(unused.map(|index| &project.file(index).path), "or");
        let note = format!(
            "Compiled without {paths}, which the program does not use. With them it does not compile."
        );
        add_once(&mut self.flags, note.clone());
        add_once(&mut self.notes, note);
        Ok(reached)
    }

    /// Reports that something is absent. A syntax error may be hiding it, so a submission with a
    /// broken file is compiled first, in a language that needs no entry point for that.
    fn absent<T>(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        program: Option<&str>,
        finding: Finding,
    ) -> Result<Target<T>, Fault> {
        let project = self.project;
        let has_broken_file = project
            .files_in_scope(program)
            .iter()
            .any(|file| !file.is_well_formed());
        if has_broken_file && !project.builds_from_entry_point() {
            let everything = self.build(runner, BuildPlan::of(project.everything_for(program)))?;
            if matches!(everything, Target::DoesNotCompile) {
                return Ok(Target::DoesNotCompile);
            }
        }
        Ok(Target::absent(finding))
    }

    /// Builds `plan`, and records what the student and the instructor should be told of that.
    fn build(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        plan: BuildPlan,
    ) -> Result<Target<BuiltCode>, Fault> {
        let outcome = self.try_to_build(runner, &plan)?;
        let has_removed_packages = match &outcome {
            Ok(code) => code.package_lines == PackageLines::Removed,
            Err(_) => self.project.has_mixed_packages(&plan.files),
        };
        if has_removed_packages {
            add_once(
                &mut self.notes,
                "Compiled without the package lines, which do not agree.".to_owned(),
            );
        }
        match outcome {
            Ok(code) => {
                self.flag(rival_definition(self.project, &plan.files));
                Ok(Target::Ready(code))
            }
            Err(FailedBuild {
                findings, doubt, ..
            }) => {
                add_once(&mut self.failed_plans, plan);
                self.flag(doubt);
                for finding in findings {
                    add_once(&mut self.compile_errors, finding);
                }
                Ok(Target::DoesNotCompile)
            }
        }
    }

    fn try_to_build(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        plan: &BuildPlan,
    ) -> Result<Result<BuiltCode, FailedBuild>, Fault> {
        if !self.built.contains_key(plan) {
            let compiler = Compiler {
                project: self.project,
                limits: self.limits,
            };
            self.built
                .insert(plan.clone(), compiler.build(runner, plan)?);
        }
        Ok(self.built[plan].clone())
    }
}

/// Returns a flag if a file that was left out defines a function that a linked file defines too.
fn rival_definition(project: &Project<'_>, files: &FileSet) -> Option<String> {
    let mut spare = project.spare_files(files);
    // Each program of an assignment may have a function of the same name.
    if !spare.is_empty()
        && let Some(reached) = project.reached_by_rubric()
    {
        spare.retain(|index| !reached.contains(*index));
    }
    if spare.is_empty() {
        return None;
    }
    let linked = project
        .files_of(files)
        .into_iter()
        .filter(|file| file.outline.is_linked);
    let defined: BTreeMap<&str, &String> = linked
        .flat_map(|file| file.functions().map(|(name, _)| (name, &file.path)))
        .collect();
    spare
        .into_iter()
        .map(|index| project.file(index))
        .find_map(|rival| {
            let (name, path) = rival
                .functions()
                .find_map(|(name, _)| defined.get_key_value(name))?;
            Some(format!(
                "Used the `{name}` in {path}, but {} has one too.",
                rival.path
            ))
        })
}

/// Returns the student's classes among `files`. The one named like the program is the likeliest to
/// be its window, and nested classes are the least likely.
fn window_candidates<'a>(
    project: &'a Project<'_>,
    files: &FileSet,
    program: Option<&str>,
) -> Vec<DeclaredClass<'a>> {
    let by_name: BTreeMap<&str, DeclaredClass<'_>> = project
        .classes()
        .filter(|found| files.contains(found.file_index) && !project.is_supplied(found.file_index))
        .map(|found| (found.class.nested_name.as_str(), found))
        .collect();
    let mut candidates: Vec<DeclaredClass<'_>> = by_name.into_values().collect();
    candidates.sort_by_key(|found| {
        let has_program_name =
            program.is_some_and(|name| found.class.nested_name.eq_ignore_ascii_case(name));
        (!has_program_name, !found.class.is_top_level())
    });
    candidates
}

fn full_name_of_entry(entry: &ChosenEntry<'_>, code: &BuiltCode, project: &Project<'_>) -> String {
    let file = project.file(entry.file_index);
    code.package_lines.full_name(file, &entry.point.start_name)
}

fn full_name_of_class(found: &DeclaredClass<'_>, code: &BuiltCode) -> String {
    code.package_lines
        .full_name(found.file, &found.class.nested_name)
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
