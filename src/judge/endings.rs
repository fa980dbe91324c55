//! Says what happened when code crashed, hung, or lacks what was called.

use std::time::Duration;

use super::{CaseRun, TestedCode, no_such_class, quote_line};
use crate::languages::advice::{Advice, Symptom};
use crate::model::observation::{Ending, Missing, Thrown};
use crate::model::results::{Finding, LabelledText, SourceLocation};
use crate::model::signals::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
use crate::rubric::{Answer, ExitRule, Invocation};
use crate::submission::project::Project;
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES, Limit, Limits, MEGABYTE, TASKS};
use crate::support::text;
use crate::syntax::outline::MemberKind;

/// The words around what happened, as in "`pop()` threw an error, but should return 3."
pub struct Sentence {
    /// What was running.
    subject: String,
    /// The clause that says what should have happened. It may be empty.
    instead: String,
}

impl Sentence {
    pub fn about(subject: &str) -> Self {
        Self {
            subject: subject.to_owned(),
            instead: String::new(),
        }
    }

    fn about_case(run: CaseRun<'_>, answer: Option<&Answer>) -> Self {
        let script = &run.case.script;
        if run.observation.statements_at.is_empty() && script.is_kept_as_text() {
            return Self::about(&format!(
                "Before {} could be tried, the code outside the functions",
                script.call()
            ));
        }
        let latest_begun = run.observation.statements_at.len().saturating_sub(1);
        let Some(running) = script.statements.get(latest_begun) else {
            return Self::about("The program");
        };
        let running = text::clip(&running.text, 60);
        if !run.began_work() {
            return Self::about(&format!(
                "Before {} could be tried, {running}",
                script.call()
            ));
        }
        let instead = match answer.filter(|_| run.is_past_setup()) {
            Some(Answer::Throws(name)) => format!(", but should {} {name}", run.rules.throw_word()),
            Some(Answer::Value(value)) => format!(
                ", but should return {}",
                text::clip(&run.rules.show_value(value), 200)
            ),
            _ => String::new(),
        };
        Self {
            subject: running,
            instead,
        }
    }

    fn finding(&self, what_happened: &str) -> Finding {
        Finding::new(format!("{} {what_happened}{}.", self.subject, self.instead))
    }
}

/// Explains a case that did not end as it should. `answer` is `None` for a run of the reference.
pub(super) fn explain_case(
    run: CaseRun<'_>,
    answer: Option<&Answer>,
    code: TestedCode<'_>,
) -> Finding {
    let language = code.project.language.advice();
    let sentence = Sentence::about_case(run, answer);
    let ending = &run.observation.ending;
    match (ending, &run.rules.invocation) {
        (Ending::Missing(missing), _) => explain_missing(missing, &sentence.subject, code.project),
        (Ending::Exited(status), Invocation::Run(rules)) => {
            wrong_exit_status(*status, run.case.exit.unwrap_or(rules.exit))
        }
        (Ending::Exited(_), Invocation::Call(_)) => sentence
            .finding("ended the whole program")
            .advising(language.advise(&Symptom::ExitInCall)),
        (Ending::Threw(thrown), _) => {
            let finding = explain(&sentence, ending, &run.rules.limits, code);
            let symptom = Symptom::CrashOnInput {
                thrown,
                input_file: run.rules.input_file(),
                files: &code.project.files_of(code.files),
            };
            match language.advise(&symptom) {
                Some(more_exact) => finding.advising(Some(more_exact)),
                None => finding,
            }
        }
        _ => explain(&sentence, ending, &run.rules.limits, code),
    }
}

/// Explains an exception, a signal or a limit.
pub fn explain(
    sentence: &Sentence,
    ending: &Ending,
    limits: &Limits,
    code: TestedCode<'_>,
) -> Finding {
    let with_advice =
        |what: &str, advice: &str| sentence.finding(what).advising(Some(advice.to_owned()));
    match ending {
        Ending::Threw(thrown) => {
            let language = code.project.language.advice();
            sentence
                .finding(&language.describe_crash(thrown))
                .at(innermost_own_line(thrown, code))
                .advising(language.advise(&Symptom::Crash(thrown)))
        }
        Ending::Stopped(limit) => {
            with_advice(&describe_limit(*limit, limits), advice_on_limit(*limit))
        }
        Ending::Signalled(SIGSEGV | SIGBUS) => with_advice(
            "crashed with a segmentation fault",
            "Look for an index past an array's end, a bad pointer, or endless recursion.",
        ),
        Ending::Signalled(SIGFPE) => with_advice(
            "crashed with an arithmetic error",
            "Look for a division by zero.",
        ),
        Ending::Signalled(SIGABRT) => sentence.finding("crashed by aborting itself"),
        Ending::Signalled(SIGILL | SIGTRAP) => {
            sentence.finding("crashed on an instruction that cannot be carried out")
        }
        Ending::Signalled(signal) => sentence.finding(&format!("was ended by signal {signal}")),
        Ending::Exited(status) => sentence.finding(&format!("ended with exit status {status}")),
        Ending::Returned(_) | Ending::Missing(_) | Ending::NoWindow(_) => {
            sentence.finding("did not end as a program does")
        }
    }
}

pub(super) fn explain_memory_error(error: &Thrown, code: TestedCode<'_>) -> Finding {
    let advice = Some(error.message.clone()).filter(|advice| !advice.is_empty());
    Finding::new(format!("The program {}.", error.name))
        .at(innermost_own_line(error, code))
        .advising(advice)
}

fn wrong_exit_status(status: i32, rule: ExitRule) -> Finding {
    let wanted = match rule {
        ExitRule::Status(wanted) => wanted,
        ExitRule::Any => 0,
    };
    let finding = Finding::new(format!(
        "The program ended with exit status {status}, expected {wanted}."
    ));
    if wanted != 0 {
        return finding;
    }
    let advice = "A status other than 0 means failure. End normally, or exit with 0.";
    finding.advising(Some(advice.to_owned()))
}

pub(super) fn innermost_own_line(thrown: &Thrown, code: TestedCode<'_>) -> Option<SourceLocation> {
    let project = code.project;
    thrown.frames.iter().find_map(|frame| {
        let index = project.file_built_as(code.files, &frame.file)?;
        if project.is_supplied(index) {
            None
        } else {
            quote_line(project.file(index), frame.line, 0)
        }
    })
}

fn describe_limit(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Cpu => format!("was stopped after {} of computing", seconds(limits.cpu)),
        Limit::Wall | Limit::Crowded => {
            format!("was stopped after {} of waiting", seconds(limits.wall))
        }
        Limit::Output => format!(
            "was stopped after printing more than {}",
            size(limits.output_bytes)
        ),
        Limit::Memory => format!("used more than {} of memory", size(limits.memory_bytes)),
        Limit::Disk => format!(
            "wrote more than {} or {DISK_ENTRIES} files",
            size(DISK_BYTES)
        ),
        Limit::Tasks => format!("started more than {TASKS} threads or processes"),
    }
}

fn advice_on_limit(limit: Limit) -> &'static str {
    match limit {
        Limit::Cpu => "Look for a loop whose condition never becomes false.",
        Limit::Wall | Limit::Crowded => {
            "It may be asleep, or waiting for something that never comes."
        }
        Limit::Output => "Look for a loop that never stops printing.",
        Limit::Memory => "Look for something that grows without end.",
        Limit::Disk => "Look for a loop that never stops writing.",
        Limit::Tasks => "Look for a loop that keeps starting them.",
    }
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_secs_f64())
}

fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(MEGABYTE) {
        format!("{} MB", bytes / MEGABYTE)
    } else {
        format!("{} KB", bytes / 1024)
    }
}

pub(super) fn explain_missing(missing: &Missing, subject: &str, project: &Project<'_>) -> Finding {
    let (class, name, what) = match missing {
        Missing::Class(class) => return no_such_class(class, project),
        Missing::Name(name) => return explain_missing_name(name, subject, project),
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
    let mut methods = owner
        .class
        .members
        .iter()
        .filter(|member| !member.is_field());
    // A method that the rubric also calls is no misspelling of this one.
    let is_candidate =
        |other: &&str| other == name || !project.expectations.called_methods.contains(other);
    let names = methods.clone().map(|method| method.name.as_str());
    let nearest = text::nearest(name, names.filter(is_candidate));
    let near = methods.find(|method| Some(method.name.as_str()) == nearest);

    let fitting = if nearest == Some(name) {
        " that fits"
    } else {
        ""
    };
    let finding = Finding::new(format!(
        "{subject} needs {what}{fitting} in `{class}`, and there is none."
    ));
    let Some(near) = near else { return finding };
    let advice = if is_constructor && near.kind == MemberKind::Method {
        project
            .language
            .advice()
            .advise(&Symptom::MethodForConstructor(near))
    } else if near.name == *name {
        Some(format!("`{near}` does not take these arguments."))
    } else {
        Some(format!(
            "`{}` is spelled almost right. Rename it `{name}`: capital letters must match too.",
            near.name
        ))
    };
    finding
        .at(quote_line(owner.file, near.line, 0))
        .advising(advice)
}

/// Explains that no module has a function, a class or a variable of this `name` that fits.
fn explain_missing_name(name: &str, subject: &str, project: &Project<'_>) -> Finding {
    let mut defined = Vec::new();
    for file in project.own_files() {
        defined.extend(
            file.outline
                .definitions
                .members
                .iter()
                .map(|member| (file, member)),
        );
    }
    // What the rubric also calls is no misspelling of this.
    defined.retain(|(_, member)| {
        member.name == name || !project.expectations.classes.contains(member.name.as_str())
    });
    let is_called = subject.contains(&format!("{name}("));
    defined.retain(|(_, member)| member.name == name || !(is_called && member.is_field()));
    let nearest = text::nearest(name, defined.iter().map(|(_, member)| member.name.as_str()));
    let Some((file, near)) = defined
        .iter()
        .rfind(|(_, member)| Some(member.name.as_str()) == nearest)
    else {
        return Finding::new(format!(
            "{subject} needs `{name}`, which is not defined at the top level of your code."
        ));
    };
    let finding = if near.name == name {
        Finding::new(format!(
            "{subject} needs a `{name}` that fits, and cannot use `{near}`."
        ))
    } else {
        Finding::new(format!("{subject} needs `{name}`, and there is none.")).advising(Some(
            format!(
                "`{}` is spelled almost right. Rename it `{name}`: capital letters must match too.",
                near.name
            ),
        ))
    };
    finding.at(quote_line(file, near.line, 0))
}

/// Lists the statements that were skipped on loading, if they may be why the code ended so.
pub(super) fn skipped_statements(
    skipped: &[Thrown],
    language: &dyn Advice,
) -> Option<LabelledText> {
    let describe = |thrown: &Thrown| match thrown.frames.last() {
        Some(frame) => format!("{}:{}: {}", frame.file, frame.line, thrown.summary()),
        None => thrown.summary(),
    };
    let lines: Vec<String> = skipped.iter().map(describe).collect();
    (!lines.is_empty()).then(|| LabelledText {
        label: "Skipped when the file was loaded".to_owned(),
        text: text::excerpt(&language.mask_addresses(&lines.join("\n")), 4),
    })
}
