//! Finds and builds the code that each check needs, and only that, so that a broken file costs just
//! the checks that depend on it.

use std::collections::BTreeMap;

use super::runner::SubmissionRunner;
use super::target::{BuiltCode, CaseStart, CaseTarget, EntryTarget, Target, WindowTarget};
use crate::judge::{self, compiling};
use crate::languages::BuildStyle;
use crate::languages::toolchain::BuildJob;
use crate::model::build::{Artifacts, Build};
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Invocation};
use crate::submission::project::{ChosenEntry, DeclaredClass, FileSet, PackageLines, Project};
use crate::support::error::Fault;
use crate::support::files::original_stem;
use crate::support::limits::Limits;
use crate::support::text;

pub struct Builder<'a> {
    pub project: &'a Project<'a>,
    limits: Limits,
    /// The code of each set of files that has been built, or `None` if it does not compile.
    built: BTreeMap<FileSet, Option<BuiltCode>>,
    pub compile_errors: Vec<Finding>,
    /// What was chosen or forgiven, for the student and the instructor.
    pub notes: Vec<String>,
    /// The choices that the instructor should look at.
    pub flags: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(project: &'a Project<'a>, limits: Limits) -> Self {
        Self {
            project,
            limits,
            built: BTreeMap::new(),
            compile_errors: Vec::new(),
            notes: Vec::new(),
            flags: Vec::new(),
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
                let target = self.for_running(runner, program)?;
                Ok(target.map(|EntryTarget { code, entry }| CaseTarget {
                    code,
                    start: CaseStart::Entry(entry),
                }))
            }
            Invocation::Call(_) => self.for_calling(runner, classes),
        }
    }

    pub fn for_running(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        program: Option<&str>,
    ) -> Result<Target<EntryTarget>, Fault> {
        let project = self.project;
        let Some(entry) = project.entry(program) else {
            return self.absent(runner, program, judge::no_entry_point(program, project));
        };
        if !entry.rivals.is_empty() {
            let rivals = text::list(&entry.rivals, "or");
            let note = format!(
                "Ran the main in {}, not the one in {rivals}.",
                entry.point.name
            );
            add_once(&mut self.notes, note);
        }
        let files = project.with_dependencies([entry.file_index]);
        let target = self.build(runner, files, Some(&entry))?;
        Ok(target.map(|code| EntryTarget {
            entry: full_name_of_entry(&entry, &code, project),
            code,
        }))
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
        Ok(self.build(runner, files, None)?.map(|code| {
            let full_names = classes
                .iter()
                .map(|(name, found)| ((*name).to_owned(), full_name_of_class(found, &code)));
            CaseTarget {
                start: CaseStart::Classes(full_names.collect()),
                code,
            }
        }))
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
        Ok(self
            .build(runner, files, entry.as_ref())?
            .map(|code| WindowTarget {
                entry: entry.map(|entry| full_name_of_entry(&entry, &code, project)),
                candidates: candidates
                    .iter()
                    .map(|found| full_name_of_class(found, &code))
                    .collect(),
                code,
            }))
    }

    /// Builds what a `compiles` check is about: one class with what it uses, or else everything.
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
            None if project.builds_from_entry_point() => {
                return Ok(self.for_running(runner, program)?.map(drop));
            }
            None => project.everything_for(program),
        };
        Ok(self.build(runner, files, None)?.map(drop))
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
            let everything = self.build(runner, project.everything_for(program), None)?;
            if matches!(everything, Target::DoesNotCompile) {
                return Ok(Target::DoesNotCompile);
            }
        }
        Ok(Target::absent(finding))
    }

    fn build(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        files: FileSet,
        entry: Option<&ChosenEntry<'_>>,
    ) -> Result<Target<BuiltCode>, Fault> {
        if !self.built.contains_key(&files) {
            let code = self.build_for_the_first_time(runner, &files, entry)?;
            self.built.insert(files.clone(), code);
        }
        Ok(self.built[&files]
            .clone()
            .map_or(Target::DoesNotCompile, Target::Ready))
    }

    fn build_for_the_first_time(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
        files: &FileSet,
        entry: Option<&ChosenEntry<'_>>,
    ) -> Result<Option<BuiltCode>, Fault> {
        let mut package_lines = PackageLines::Kept;
        let mut job = self.job(files, entry, package_lines);
        let mut build = match self.take_from_whole_build(runner, files)? {
            Some(artifacts) => Build::Built(artifacts),
            None => runner.build(&job)?,
        };
        if matches!(build, Build::Failed(_)) && self.project.has_mixed_packages(files) {
            package_lines = PackageLines::Removed;
            job = self.job(files, entry, package_lines);
            build = runner.build(&job)?;
            add_once(
                &mut self.notes,
                "Compiled without the package lines, which do not agree.".to_owned(),
            );
        }
        let findings = match build {
            Build::Built(artifacts) => {
                let program = runner.program(&job, artifacts)?;
                return Ok(Some(BuiltCode {
                    program,
                    files: files.clone(),
                    package_lines,
                }));
            }
            Build::Failed(errors) => compiling::findings(&errors, files, self.project),
            Build::Stopped(_) => {
                add_once(
                    &mut self.flags,
                    "The compiler did not finish within its limit.".to_owned(),
                );
                vec![Finding::new(
                    "The compiler did not finish. Simplify any very long or deeply \
                     nested expression.",
                )]
            }
        };
        for finding in findings {
            add_once(&mut self.compile_errors, finding);
        }
        Ok(None)
    }

    /// Most submissions compile as a whole, and where the language allows it, that one build serves
    /// every check.
    fn take_from_whole_build(
        &self,
        runner: &mut SubmissionRunner<'_>,
        files: &FileSet,
    ) -> Result<Option<Artifacts>, Fault> {
        let project = self.project;
        let BuildStyle::AnyFiles { select_artifacts } = project.language.definition.build_style
        else {
            return Ok(None);
        };
        let all_files = project.all_files();
        Ok(
            match runner.build(&self.job(&all_files, None, PackageLines::Kept))? {
                Build::Built(all) if *files == all_files => Some(all),
                Build::Built(all) => select_artifacts(&project.files_of(files), &all),
                Build::Failed(_) | Build::Stopped(_) => None,
            },
        )
    }

    fn job(
        &self,
        files: &FileSet,
        entry: Option<&ChosenEntry<'_>>,
        package_lines: PackageLines,
    ) -> BuildJob<'a> {
        let entry = match entry {
            Some(entry) if self.project.builds_from_entry_point() => {
                Some(entry.point.start_name.clone())
            }
            _ => None,
        };
        BuildJob {
            language: self.project.language,
            sources: self.project.sources(files, package_lines),
            entry,
            limits: self.limits,
        }
    }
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
