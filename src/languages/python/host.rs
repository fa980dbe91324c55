//! Starts the grader's own Python code, which loads a student's modules and reports what they do.

use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::languages::command::{ProcessPlan, ReportingProcess, RunnableProgram};
use crate::model::observation::Request;
use crate::support::error::Fault;
use crate::support::limits::Limits;

static HOST_SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/languages/python/host");

/// The CPU time for importing libraries, which is not charged to any case.
const IMPORT_CPU: Duration = Duration::from_secs(10);

/// Starts the module `main` of the host. It reads `orders` as one line, before the case's input.
pub fn start(
    program: &RunnableProgram<'_>,
    request: &Request,
    main: &str,
    mut plan: ProcessPlan,
    mut orders: serde_json::Value,
) -> Result<ReportingProcess, Fault> {
    plan.main = Some(format!(".grader/{main}.py"));
    for file in HOST_SOURCES.files() {
        plan.code.insert(
            format!(".grader/{}", file.path().display()),
            file.contents().into(),
        );
    }
    orders["cpu_seconds"] = json!(request.limits.cpu.as_secs_f64());
    let mut host = ReportingProcess::new(program.start(&plan, request)?)?;
    host.process.send(format!("{orders}\n").into_bytes());
    host.process.send(request.stdin.to_vec());
    host.process.close_input();
    host.process.watch(limits_for_loading(request.limits));
    Ok(host)
}

/// Loading may take long enough to give up on a statement that never ends.
pub fn limits_for_loading(limits: Limits) -> Limits {
    Limits {
        cpu: 2 * limits.cpu + IMPORT_CPU,
        ..limits
    }
}
