//! Runs a course's tests in one Python process. The other side is `host/grader_tests.py`.

use serde::Deserialize;
use serde_json::json;

use crate::languages::command::{ProcessPlan, Report, RunnableProgram};
use crate::languages::python::host;
use crate::languages::test_log::{TestEvent, TestLog};
use crate::model::observation::{Action, Ending, Observation, Request, Thrown};
use crate::model::suite::{TestId, TestName, TestOutcome};
use crate::support::error::Fault;
use crate::support::limits::Limit;
use crate::support::text;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Started,
    /// These statements were given up on when the student's modules were imported.
    Loaded(Vec<Thrown>),
    Begin {
        test: TestName,
        is_group: bool,
    },
    End {
        id: TestId,
        outcome: TestOutcome,
    },
    Fault(String),
}

pub fn run(program: &RunnableProgram<'_>, request: &Request) -> Result<Observation, Fault> {
    let Action::Tests { wanted, args } = &request.action else {
        return Err(Fault("the request has no tests".to_owned()));
    };
    let extra_folder = program
        .tools
        .test_library()
        .and_then(|library| library.extra_folder.clone());
    let orders = json!({
        "wanted": wanted.as_ref().map(|tests| Vec::from_iter(tests.iter().map(|test| &test.id))),
        "args": args,
        "extra_folder": extra_folder,
    });
    let plan = ProcessPlan {
        readable: Vec::from_iter(extra_folder),
        ..ProcessPlan::default()
    };
    let mut host = host::start(program, request, "grader_tests", plan, orders)?;
    let mut log = TestLog::new(request.limits, host::limits_for_loading(request.limits));
    let mut skipped_on_loading = Vec::new();
    let ending = loop {
        let event = match host.next_report()? {
            Report::Stdout(bytes) | Report::Stderr(bytes) => {
                if log.add_output(&bytes) {
                    continue;
                }
                break Ending::Stopped(Limit::Output);
            }
            Report::Ended(ending) if log.has_begun() => break ending,
            Report::Ended(_) => {
                return Err(Fault(format!(
                    "the tests could not start: {}",
                    text::excerpt(&log.take_printed(), 8)
                )));
            }
            Report::Message(Message::Fault(cause)) => return Err(Fault(cause)),
            Report::Message(Message::Started) => continue,
            Report::Message(Message::Loaded(skipped)) => {
                skipped_on_loading = skipped
                    .into_iter()
                    .map(|thrown| program.with_tree_paths(thrown))
                    .collect();
                continue;
            }
            Report::Message(Message::Begin { test, is_group }) => {
                TestEvent::Begin { test, is_group }
            }
            Report::Message(Message::End { id, mut outcome }) => {
                if let TestOutcome::Failed { thrown, .. } | TestOutcome::Threw(thrown) =
                    &mut outcome
                {
                    *thrown = program.with_tree_paths(std::mem::take(thrown));
                }
                TestEvent::End { id, outcome }
            }
        };
        match log.add(event) {
            Ok(limits) => host.process.watch(limits),
            Err(ending) => break ending,
        }
    };
    host.process.kill();
    host.process.folder().ensure_disk_had_room()?;
    Ok(Observation {
        skipped_on_loading,
        ..log.finish(ending)
    })
}
