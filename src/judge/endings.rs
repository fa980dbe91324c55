//! Says what happened when code crashed, hung, or lacks what was called.

use super::behaviour::is_past_setup;
use super::{no_such_class, place};
use crate::model::observation::{Ending, Observation, Thrown, simple_name};
use crate::model::results::Finding;
use crate::rubric::{Behaviour, Case, ExitRule, Expect, Style};
use crate::submission::project::{Project, Unit};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES, Limit, Limits, MEGABYTE, TASKS};
use crate::support::text;
use crate::syntax::outline::MemberKind;

pub struct Scene<'a> {
    pub check: &'a Behaviour,
    pub case: &'a Case,
    pub seen: &'a Observation,
    pub project: &'a Project<'a>,
    pub unit: &'a Unit,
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
                text::clip(&value.to_string(), 200)
            )
        }
        _ => String::new(),
    };
    match (&seen.ending, &check.style) {
        (Ending::Missing { class, member }, _) => {
            missing(simple_name(class), member, &subject, project)
        }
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
            Finding::new(format!("{subject} ended the whole program{instead}.")).advising(Some(
                "A method hands back its result with `return`. It should not call System.exit."
                    .to_owned(),
            ))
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
            finding.advising(on_input_exception(thrown, scene).or_else(|| on_exception(thrown)))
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
    unit: &Unit,
) -> Finding {
    let (what, advice) = match ending {
        Ending::Threw(thrown) => {
            let own = thrown.frames.iter().find_map(|frame| {
                let index = project
                    .file_compiled_as(unit, &frame.file)
                    .filter(|index| !project.is_supplied(*index))?;
                place(project.file(index), frame.line, 0)
            });
            let detail = if thrown.message.is_empty() || thrown.is("OutOfMemoryError") {
                String::new()
            } else {
                format!(" ({})", text::one_line(&text::clip(&thrown.message, 200)))
            };
            let verb = if project.rubric.toolchain.is_some() {
                "stopped with"
            } else {
                "threw"
            };
            return Finding::new(format!(
                "{subject} {verb} {}{detail}{instead}.",
                thrown.name()
            ))
            .at(own)
            .advising(on_exception(thrown));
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
        Ending::Returned(_) | Ending::Missing { .. } => {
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

fn missing(class: &str, member: &str, subject: &str, project: &Project<'_>) -> Finding {
    let Some(owner) = project.class(class).filter(|_| !member.is_empty()) else {
        return if member.is_empty() {
            no_such_class(class, project)
        } else {
            Finding::new(format!(
                "{subject} needs `{member}`, which `{class}` lacks."
            ))
        };
    };
    let (name, what) = if member == "<init>" {
        (class, "a constructor".to_owned())
    } else {
        (member, format!("a method `{member}`"))
    };
    let methods = || {
        owner
            .class
            .members
            .iter()
            .filter(|have| have.kind != MemberKind::Field)
    };
    let near = text::nearest(
        name,
        methods()
            .map(|have| have.name.as_str())
            .filter(|other| *other == name || !is_called(other, project)),
    );
    let have = methods().find(|have| Some(have.name.as_str()) == near);
    let advice = have.map(|have| match have.kind {
        MemberKind::Method if member == "<init>" => {
            format!("`{have}` is a method. A constructor has exactly its class's name and no return type.")
        }
        _ if have.name == name => format!("`{have}` does not take these arguments."),
        _ => format!(
            "`{}` is spelled almost right. Rename it `{name}`: capital letters must match too.",
            have.name
        ),
    });
    let fitting = if have.is_some_and(|have| have.name == name) {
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

/// Whether the rubric calls a method of that name, which is then no misspelling of another.
fn is_called(name: &str, project: &Project<'_>) -> bool {
    project.rubric.checks().any(|(_, check)| match &check.kind {
        crate::rubric::Kind::Behaviour(behaviour) => behaviour
            .cases
            .iter()
            .take(1)
            .any(|case| case.script.methods().contains(name)),
        _ => false,
    })
}

/// Exceptions whose cause depends on where the input is.
fn on_input_exception(thrown: &Thrown, scene: &Scene<'_>) -> Option<String> {
    let input_file = if let Style::Run(run) = &scene.check.style {
        run.input_file.as_deref()
    } else {
        None
    };
    let says = |words: &str| {
        scene
            .unit
            .files()
            .any(|index| scene.project.file(index).text.contains(words))
    };
    Some(match (thrown.name(), input_file) {
        ("NoSuchElementException", Some(file)) if says("System.in") => format!("The input is in the file {file}. Nothing is typed, so System.in is empty."),
        ("NoSuchElementException", Some(file)) if says(&format!("Scanner(\"{file}\")")) => {
            format!("`new Scanner(\"{file}\")` reads those letters, not the file. Write `new Scanner(new File(\"{file}\"))`.")
        }
        ("NoSuchElementException", None) if says(".close()") && says("System.in") => {
            "It read past the end of the input, or after a Scanner was closed: closing one closes System.in for them all.".to_owned()
        }
        ("FileNotFoundException" | "NoSuchFileException", Some(file)) => format!("Open the input by the plain name {file}, with no folder before it."),
        _ => return None,
    })
}

fn on_exception(thrown: &Thrown) -> Option<String> {
    let advice = match thrown.name() {
        "NoSuchElementException" | "EOFError" => "It tried to read more than there is.",
        "InputMismatchException" => {
            "The next input is not of the type that was read: nextInt cannot read a decimal or a word."
        }
        "NumberFormatException" if thrown.message.ends_with("\"\"") => {
            "It read an empty line. After nextInt, the next nextLine returns the rest of that same line."
        }
        "NullPointerException" => {
            "A variable is still null. Check that it is given an object, and that a local variable does not hide the field."
        }
        "StackOverflowError" | "RecursionError" => {
            "A method keeps calling itself and never reaches a case that stops."
        }
        "OutOfMemoryError" | "MemoryError" => "Look for something that grows without end.",
        "ArithmeticException" => "A whole number cannot be divided by 0.",
        _ if thrown.is("IndexOutOfBoundsException") || thrown.is("IndexError") => {
            "Indexes run from 0 to one less than the length."
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
