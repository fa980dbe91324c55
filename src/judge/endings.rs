//! Says what happened when code crashed, hung, or lacks what was called.

use super::behaviour::is_past_setup;
use super::{no_such_class, place};
use crate::languages::advice::Symptom;
use crate::model::observation::{Ending, Missing, Observation};
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Case, ExitRule, Expect, Style};
use crate::submission::project::{FileSet, Project};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES, Limit, Limits, MEGABYTE, TASKS};
use crate::support::text;
use crate::syntax::outline::MemberKind;

pub struct Scene<'a> {
    pub check: &'a Behaviour,
    pub case: &'a Case,
    pub seen: &'a Observation,
    pub project: &'a Project<'a>,
    pub unit: &'a FileSet,
}

pub fn explain(scene: &Scene<'_>) -> Finding {
    let Scene {
        check,
        case,
        seen,
        project,
        unit,
    } = *scene;
    let running = case
        .script
        .statements
        .get(seen.statements_at.len().saturating_sub(1))
        .map(|statement| text::clip(&statement.text, 60));
    let subject = match running {
        None => "The program".to_owned(),
        Some(statement) if is_past_setup(case, seen) => statement,
        Some(statement) => format!("Before {} could be tried, {statement}", case.script.call()),
    };
    let instead = match &case.expect {
        Some(Expect::Throws(name)) if is_past_setup(case, seen) => {
            format!(", but should throw {name}")
        }
        Some(Expect::Value(value)) if is_past_setup(case, seen) => {
            format!(
                ", but should return {}",
                text::clip(&check.show_value(value), 200)
            )
        }
        _ => String::new(),
    };
    match (&seen.ending, &check.style) {
        (Ending::Missing(what), _) => missing(what, &subject, project),
        (Ending::Exited(status), Style::Run(run)) => {
            let wanted = if let ExitRule::Status(wanted) = case.exit.unwrap_or(run.exit) {
                wanted
            } else {
                0
            };
            Finding::new(format!(
                "The program ended with exit status {status}, expected {wanted}."
            ))
            .advising((wanted == 0).then(|| {
                "A status other than 0 means failure. End normally, or exit with 0.".to_owned()
            }))
        }
        (Ending::Exited(_), Style::Call(_)) => {
            Finding::new(format!("{subject} ended the whole program{instead}."))
                .advising(project.language.advice().advise(&Symptom::ExitInCall))
        }
        (Ending::Threw(thrown), _) => {
            let finding = abnormal(
                &subject,
                &instead,
                &seen.ending,
                &check.limits,
                project,
                unit,
            );
            let symptom = Symptom::CrashOnInput {
                thrown,
                input_file: check.input_file(),
                files: &project.files_of(unit),
            };
            match project.language.advice().advise(&symptom) {
                Some(advice) => finding.advising(Some(advice)),
                None => finding,
            }
        }
        (ending, _) => abnormal(&subject, &instead, ending, &check.limits, project, unit),
    }
}

/// An exception, a signal or a limit.
pub fn abnormal(
    subject: &str,
    instead: &str,
    ending: &Ending,
    limits: &Limits,
    project: &Project<'_>,
    unit: &FileSet,
) -> Finding {
    let (what, advice) = match ending {
        Ending::Threw(thrown) => {
            let own = thrown.frames.iter().find_map(|frame| {
                let index = project
                    .file_built_as(unit, &frame.file)
                    .filter(|index| !project.is_supplied(*index))?;
                place(project.file(index), frame.line, 0)
            });
            let language = project.language.advice();
            return Finding::new(format!(
                "{subject} {}{instead}.",
                language.describe_crash(thrown)
            ))
            .at(own)
            .advising(language.advise(&Symptom::Crash(thrown)));
        }
        Ending::Stopped(Limit::Cpu) => (
            format!("was stopped after {} of computing", seconds(limits.cpu)),
            "Look for a loop whose condition never becomes false.",
        ),
        Ending::Stopped(Limit::Wall | Limit::Crowded) => (
            format!("was stopped after {} of waiting", seconds(limits.wall)),
            "It may be asleep, or waiting for something that never comes.",
        ),
        Ending::Stopped(Limit::Output) => (
            format!(
                "was stopped after printing more than {}",
                size(limits.output_bytes)
            ),
            "Look for a loop that never stops printing.",
        ),
        Ending::Stopped(Limit::Memory) => (
            format!("used more than {} of memory", size(limits.memory_bytes)),
            "Look for something that grows without end.",
        ),
        Ending::Stopped(Limit::Disk) => (
            format!(
                "wrote more than {} or {DISK_ENTRIES} files",
                size(DISK_BYTES)
            ),
            "Look for a loop that never stops writing.",
        ),
        Ending::Stopped(Limit::Tasks) => (
            format!("started more than {TASKS} threads or processes"),
            "Look for a loop that keeps starting them.",
        ),
        Ending::Signalled(11) => (
            "crashed with a segmentation fault".to_owned(),
            "Look for an index past an array's end, a bad pointer, or endless recursion.",
        ),
        Ending::Signalled(8) => (
            "crashed with an arithmetic error".to_owned(),
            "Look for a division by zero.",
        ),
        Ending::Signalled(signal) => (format!("was ended by signal {signal}"), ""),
        Ending::Exited(status) => (format!("ended with exit status {status}"), ""),
        Ending::Returned(_) | Ending::Missing(_) | Ending::NoWindow(_) => {
            ("did not end as a program does".to_owned(), "")
        }
    };
    Finding::new(format!("{subject} {what}{instead}."))
        .advising(Some(advice.to_owned()).filter(|advice| !advice.is_empty()))
}

fn seconds(time: std::time::Duration) -> String {
    format!("{} s", time.as_secs_f64())
}

fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(MEGABYTE) {
        format!("{} MB", bytes / MEGABYTE)
    } else {
        format!("{} KB", bytes / 1024)
    }
}

fn missing(missing: &Missing, subject: &str, project: &Project<'_>) -> Finding {
    let (class, name, what) = match missing {
        Missing::Class(class) => return no_such_class(class, project),
        Missing::Constructor { class } => (class, class, "a constructor".to_owned()),
        Missing::Member { class, name } => (class, name, format!("a method `{name}`")),
    };
    let is_constructor = matches!(missing, Missing::Constructor { .. });
    let Some(owner) = project.class(class) else {
        let what = if is_constructor {
            what
        } else {
            format!("`{name}`")
        };
        return Finding::new(format!("{subject} needs {what}, which `{class}` lacks."));
    };
    let methods = || owner.class.members.iter().filter(|have| !have.is_field());
    // A method that the rubric also calls is no misspelling of this one.
    let is_candidate =
        |other: &&str| other == name || !project.expectations.called_methods.contains(other);
    let near = text::nearest(
        name,
        methods()
            .map(|have| have.name.as_str())
            .filter(is_candidate),
    );
    let have = methods().find(|have| Some(have.name.as_str()) == near);
    let advice = have.and_then(|have| match have.kind {
        MemberKind::Method if is_constructor => project
            .language
            .advice()
            .advise(&Symptom::MethodForConstructor(have)),
        _ if have.name == *name => Some(format!("`{have}` does not take these arguments.")),
        _ => Some(format!(
            "`{}` is spelled almost right. Rename it `{name}`: capital letters must match too.",
            have.name
        )),
    });
    let fitting = if have.is_some_and(|have| have.name == *name) {
        " that fits"
    } else {
        ""
    };
    Finding::new(format!(
        "{subject} needs {what}{fitting} in `{class}`, and there is none."
    ))
    .at(have.and_then(|have| place(owner.file, have.line, 0)))
    .advising(advice)
}
