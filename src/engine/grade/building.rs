//! Finds and builds the code that each check needs, and only that: a broken file costs just the
//! checks that depend on it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Subject;
use crate::engine::bench::{Bench, Built, Job};
use crate::judge::{self, compiling};
use crate::model::observation::Build;
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Style};
use crate::submission::project::{Declared, Project, Unit};
use crate::support::error::Fault;
use crate::support::files::plain_stem;
use crate::support::text;

pub enum Target<'a> {
    Ready(Subject<'a>),
    /// It was not handed in.
    Absent(Box<Finding>),
    Unbuilt,
}

pub struct Builder<'a> {
    pub project: &'a Project<'a>,
    /// Each unit's code and whether its packages were dropped, or `None` if it does not compile.
    units: BTreeMap<Unit, Option<(Rc<Built>, bool)>>,
    pub errors: Vec<Finding>,
    pub notes: Vec<String>,
    pub flags: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        Self {
            project,
            units: BTreeMap::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            flags: Vec::new(),
        }
    }

    /// Says which file stands for `program`, if its name does not.
    pub fn note_program(&mut self, program: Option<&str>) {
        let Some((program, index)) =
            program.and_then(|program| Some((program, self.project.program_file(program)?)))
        else {
            return;
        };
        let file = self.project.file(index);
        if plain_stem(file.name()) != program {
            self.note(
                format!("Graded {} as {program}.", file.path),
                self.project.is_guess(index, program),
            );
        }
    }

    pub fn for_behaviour(
        &mut self,
        bench: &mut Bench<'_>,
        check: &Behaviour,
        program: Option<&str>,
    ) -> Result<Target<'a>, Fault> {
        if self.project.scope(program).is_empty()
            && (self.project.own_files().is_empty()
                || program.is_some_and(|name| self.project.program_file(name).is_none()))
        {
            return Ok(Target::Absent(judge::nothing_handed_in(program).into()));
        }
        match check.style {
            Style::Run(_) => self.for_running(bench, program),
            Style::Call(_) => self.for_calling(bench, check),
        }
    }

    /// A drawing needs no `main`, so each of its classes is offered as what to show.
    pub fn for_drawing(
        &mut self,
        bench: &mut Bench<'_>,
        program: Option<&str>,
    ) -> Result<Target<'a>, Fault> {
        let project = self.project;
        if project.scope(program).is_empty() {
            return Ok(Target::Absent(judge::nothing_handed_in(program).into()));
        }
        let main = project.entry(program).map(|entry| entry.main);
        let unit = main.map_or_else(
            || self.everything(program),
            |main| project.unit([main.index]),
        );
        let own = project.classes().filter(|found| {
            !project.is_supplied(found.index) && unit.files().any(|index| index == found.index)
        });
        let classes = own
            .map(|found| (found.class.nested_name.clone(), found))
            .collect();
        self.target(bench, unit, main, classes)
    }

    pub fn for_compiling(
        &mut self,
        bench: &mut Bench<'_>,
        class: Option<&str>,
        program: Option<&str>,
    ) -> Result<Target<'a>, Fault> {
        let project = self.project;
        if project.scope(program).is_empty() {
            return Ok(Target::Absent(judge::nothing_handed_in(program).into()));
        }
        let unit = match class.map(|name| (name, project.class(name))) {
            Some((name, None)) => {
                return self.absent(bench, program, judge::no_such_class(name, project));
            }
            Some((_, Some(found))) => project.unit([found.index]),
            None if project.rubric.toolchain.is_some() => return self.for_running(bench, program),
            None => self.everything(program),
        };
        self.target(bench, unit, None, BTreeMap::new())
    }

    pub fn for_running(
        &mut self,
        bench: &mut Bench<'_>,
        program: Option<&str>,
    ) -> Result<Target<'a>, Fault> {
        let project = self.project;
        let Some(entry) = project.entry(program) else {
            return self.absent(bench, program, judge::no_main(&project.scope(program)));
        };
        if !entry.rivals.is_empty() {
            self.note(
                format!(
                    "Ran the main in {}, not the one in {}.",
                    entry.main.class.name,
                    text::list(&entry.rivals, "or")
                ),
                false,
            );
        }
        self.target(
            bench,
            project.unit([entry.main.index]),
            Some(entry.main),
            BTreeMap::new(),
        )
    }

    fn for_calling(
        &mut self,
        bench: &mut Bench<'_>,
        check: &Behaviour,
    ) -> Result<Target<'a>, Fault> {
        let project = self.project;
        let mut classes: BTreeMap<String, Declared<'a>> = BTreeMap::new();
        let mut unknown = Vec::new();
        for name in check.cases.iter().flat_map(|case| case.script.classes()) {
            if !classes.contains_key(name) && !unknown.contains(&name) {
                match project.class(name) {
                    Some(found) => drop(classes.insert(name.to_owned(), found)),
                    None => unknown.push(name),
                }
            }
        }
        // Names that no file declares may be the JDK's, which only running can tell.
        if let Some(name) = unknown.first().filter(|_| classes.is_empty()) {
            self.flag(format!(
                "There is no class {name}, so its methods were not tested."
            ));
            return self.absent(bench, None, judge::no_such_class(name, project));
        }
        for (name, found) in classes
            .iter()
            .filter(|(name, found)| found.class.name != **name)
        {
            self.note(
                format!("Tested class {} as {name}.", found.class.name),
                true,
            );
        }
        self.target(
            bench,
            project.unit(classes.values().map(|found| found.index)),
            None,
            classes,
        )
    }

    /// What was looked for may be hidden by a syntax error, and then the error is the thing to report.
    fn absent(
        &mut self,
        bench: &mut Bench<'_>,
        program: Option<&str>,
        finding: Finding,
    ) -> Result<Target<'a>, Fault> {
        let is_hidden = self.project.rubric.toolchain.is_none()
            && self
                .project
                .scope(program)
                .iter()
                .any(|file| !file.is_well_formed());
        let unbuilt = is_hidden
            && self
                .build(bench, &self.everything(program), None)?
                .is_none();
        Ok(if unbuilt {
            Target::Unbuilt
        } else {
            Target::Absent(finding.into())
        })
    }

    fn everything(&self, program: Option<&str>) -> Unit {
        program.map_or_else(
            || self.project.whole(),
            |program| self.project.unit(self.project.program_file(program)),
        )
    }

    fn target(
        &mut self,
        bench: &mut Bench<'_>,
        unit: Unit,
        main: Option<Declared<'a>>,
        classes: BTreeMap<String, Declared<'a>>,
    ) -> Result<Target<'a>, Fault> {
        let Some((built, flattened)) = self.build(bench, &unit, main)? else {
            return Ok(Target::Unbuilt);
        };
        Ok(Target::Ready(Subject {
            rubric: self.project.rubric,
            built,
            unit,
            entry: main
                .map(|main| main.binary_name(flattened))
                .unwrap_or_default(),
            classes: classes
                .into_iter()
                .map(|(name, found)| (name, found.binary_name(flattened)))
                .collect(),
        }))
    }

    fn build(
        &mut self,
        bench: &mut Bench<'_>,
        unit: &Unit,
        main: Option<Declared<'_>>,
    ) -> Result<Option<(Rc<Built>, bool)>, Fault> {
        if !self.units.contains_key(unit) {
            let outcome = self.build_afresh(bench, unit, main)?;
            self.units.insert(unit.clone(), outcome);
        }
        Ok(self.units[unit].clone())
    }

    fn build_afresh(
        &mut self,
        bench: &mut Bench<'_>,
        unit: &Unit,
        main: Option<Declared<'_>>,
    ) -> Result<Option<(Rc<Built>, bool)>, Fault> {
        let project = self.project;
        let is_java = project.rubric.toolchain.is_none();
        let main = main
            .filter(|_| !is_java)
            .map(|main| main.class.name.clone())
            .unwrap_or_default();
        let job = |unit: &Unit, flattened: bool| {
            Job::new(
                project.sources(unit, flattened),
                main.clone(),
                project.rubric,
            )
        };
        // Most Java submissions compile whole, and then one compile serves every unit.
        let part = match is_java
            .then(|| bench.build(&job(&project.whole(), false)))
            .transpose()?
        {
            Some(Build::Built(all)) => project.part_of_build(unit, &all),
            _ => None,
        };
        let mut build = part.map_or_else(
            || bench.build(&job(unit, false)),
            |part| Ok(Build::Built(part)),
        )?;
        let flattened = matches!(build, Build::Failed(_)) && project.has_mixed_packages(unit);
        if flattened {
            build = bench.build(&job(unit, true))?;
            self.note(
                "Compiled without the package lines, which do not agree.".to_owned(),
                false,
            );
        }
        let findings = match build {
            Build::Built(artifacts) => {
                return Ok(Some((
                    bench.built(&job(unit, flattened), artifacts)?.into(),
                    flattened,
                )));
            }
            Build::Failed(errors) => compiling::findings(&errors, unit, project),
            Build::Stopped(_) => {
                self.flag("The compiler did not finish within its limit.".to_owned());
                vec![Finding::new(
                    "The compiler did not finish. Simplify any very long or deeply nested expression.",
                )]
            }
        };
        for finding in findings {
            if !self.errors.contains(&finding) {
                self.errors.push(finding);
            }
        }
        Ok(None)
    }

    fn note(&mut self, note: String, is_close_call: bool) {
        if is_close_call {
            self.flag(note.clone());
        }
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn flag(&mut self, flag: String) {
        if !self.flags.contains(&flag) {
            self.flags.push(flag);
        }
    }
}
