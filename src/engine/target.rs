//! The built code that a check runs, and the requests that are made of it.

use std::collections::BTreeMap;

use super::own_data;
use crate::judge::TestedCode;
use crate::languages::toolchain::Program;
use crate::model::index_shift::IndexShift;
use crate::model::observation::{Action, OwnData, Request};
use crate::model::picture::Size;
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Case, Drawing, Echo, Invocation, Spellings};
use crate::submission::project::{FileSet, PackageLines, Project};

/// The outcome of looking for the code that a check needs, and building it.
pub enum Target<T> {
    Ready(T),
    /// It was not handed in.
    Absent(Box<Finding>),
    DoesNotCompile,
}

impl<T> Target<T> {
    pub fn absent(finding: Finding) -> Self {
        Self::Absent(Box::new(finding))
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Target<U> {
        match self {
            Self::Ready(ready) => Target::Ready(change(ready)),
            Self::Absent(finding) => Target::Absent(finding),
            Self::DoesNotCompile => Target::DoesNotCompile,
        }
    }
}

/// Some files of a project, compiled.
#[derive(Clone)]
pub struct BuiltCode {
    pub program: Program,
    pub files: FileSet,
    pub package_lines: PackageLines,
    pub own_data: OwnData,
}

impl BuiltCode {
    /// Returns this code as the judge sees it. `project` is the one that it was built from.
    pub fn tested_in<'a>(&'a self, project: &'a Project<'a>) -> TestedCode<'a> {
        TestedCode {
            project,
            files: &self.files,
        }
    }
}

/// A program, with the full name of its entry point.
pub struct EntryTarget {
    pub code: BuiltCode,
    pub entry: String,
}

/// The code for a `run` or a `call` check.
pub struct CaseTarget {
    pub code: BuiltCode,
    pub start: CaseStart,
}

pub enum CaseStart {
    /// Each case runs the entry point of this full name.
    Entry(String),
    /// Each case is a script. This has the full name of each class that the scripts name.
    Classes(BTreeMap<String, String>),
}

impl CaseTarget {
    /// Returns all that the sandbox is told of a case. The answer is not part of it.
    pub fn request(
        &self,
        behaviour: &Behaviour,
        case: &Case,
        index_shift: IndexShift,
        spellings: &Spellings,
    ) -> Request {
        let action = match &self.start {
            CaseStart::Entry(entry) => Action::Run {
                entry: entry.clone(),
                args: behaviour.args_for(case).to_vec(),
            },
            CaseStart::Classes(full_names) => {
                let mut classes = case.script.classes();
                classes.extend(case.script.declared_types());
                let methods = case.script.methods();
                Action::Call {
                    script: behaviour.shifted_script(case, index_shift),
                    classes: only_keys(full_names, |name| classes.contains(&name)),
                    spellings: only_keys(spellings, |name| methods.contains(name)),
                }
            }
        };
        let mut request = Request::new(action, behaviour.limits);
        request.keyboard = behaviour.keyboard;
        request.seed = case.seed.unwrap_or(behaviour.seed);
        request.files.clone_from(&behaviour.data);
        request.files.extend(case.files.clone());
        match behaviour.input_file() {
            Some(name) => drop(request.files.insert(name.to_owned(), case.input.clone())),
            None => request.stdin.clone_from(&case.input),
        }
        if let Invocation::Run(run) = &behaviour.invocation {
            request.record_typing = run.echo != Echo::None;
            request.output_file.clone_from(&run.output_file);
            request.checks_memory = run.memcheck;
        }
        own_data::add_to(&mut request, &self.code.own_data, behaviour.input_file());
        request
    }
}

/// A request holds only what its own case needs, so that a change to another case does not put it
/// out of the cache.
fn only_keys<V: Clone>(
    map: &BTreeMap<String, V>,
    is_needed: impl Fn(&str) -> bool,
) -> BTreeMap<String, V> {
    let needed = map.iter().filter(|(key, _)| is_needed(key));
    needed
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

/// The code for a `draw` check.
pub struct WindowTarget {
    pub code: BuiltCode,
    /// The full name of the entry point, if there is one.
    pub entry: Option<String>,
    /// The full names of the classes to show if the program opens no window, likeliest first.
    pub candidates: Vec<String>,
}

impl WindowTarget {
    pub fn request(&self, rules: &Drawing, sizes: &[Size]) -> Request {
        let action = Action::Draw {
            entry: self.entry.clone(),
            args: rules.args.clone(),
            candidates: self.candidates.clone(),
            sizes: sizes.to_vec(),
        };
        let mut request = Request {
            stdin: rules.input.clone(),
            keyboard: true,
            seed: rules.seed,
            files: rules.data.clone(),
            ..Request::new(action, rules.limits)
        };
        own_data::add_to(&mut request, &self.code.own_data, None);
        request
    }
}
