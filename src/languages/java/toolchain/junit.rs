//! Builds and runs a course's JUnit tests. The Java side is in the folder `junit`, and in the host's
//! `Tests.java`.

mod jars;

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::jvm::{Jvm, JvmEnd, JvmEvent};
use super::libraries::Libraries;
use super::protocol::Record;
use crate::languages::test_log::{TestEvent, TestLog};
use crate::languages::toolchain::{BuildJob, Program, SuiteJob};
use crate::languages::{Language, Settings};
use crate::model::build::{Artifacts, Build, Sources};
use crate::model::observation::{Ending, Observation, Request};
use crate::model::suite::FileRole;
use crate::support::blob::Blob;
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{Limit, Limits};
pub use jars::Needs;

/// The folder among a build's artifacts that holds the classes which drive JUnit.
pub const OWN_FOLDER: &str = ".grader/";
const RECORD_FILE: &str = ".grader/suite";

/// The CPU time for JUnit to start, or to set a class up, beyond that of a test.
const START_UP_CPU: Duration = Duration::from_secs(8);
/// The first test of a process also loads the libraries that the tests use.
const FIRST_TEST_CPU: Duration = Duration::from_secs(1);

/// A student's classes in these packages are left out, so that none can stand in for a library's.
const RESERVED_PACKAGES: &[&str] = &[
    "grader/",
    "junit/",
    "org/assertj/",
    "org/hamcrest/",
    "org/junit/",
    "org/opentest4j/",
];

/// What a run must know of the build that made its program.
#[derive(Serialize, Deserialize)]
pub struct SuiteRecord {
    pub needs: Needs,
    pub test_classes: Vec<String>,
}

impl SuiteRecord {
    pub fn read(program: &Program) -> Result<Self, Fault> {
        let bytes = program
            .artifacts
            .get(RECORD_FILE)
            .map_or(&[][..], |bytes| bytes);
        postcard::from_bytes(bytes).or_fault("read the record of a build")
    }

    pub fn frameworks(&self) -> Vec<String> {
        drivers(&self.needs)
            .map(|(class, _)| format!("grader.junit.{class}"))
            .collect()
    }
}

/// Returns the name and the source of each class that drives a framework which is needed.
fn drivers(needs: &Needs) -> impl Iterator<Item = (&'static str, &'static str)> {
    let jupiter = (
        "Jupiter",
        include_str!("../junit/grader/junit/Jupiter.java"),
    );
    let four = ("Four", include_str!("../junit/grader/junit/Four.java"));
    [needs.jupiter.then_some(jupiter), needs.four.then_some(four)]
        .into_iter()
        .flatten()
}

type Compile<'a> = &'a dyn Fn(&[Blob], &BuildJob<'_>) -> Result<Build, Fault>;

/// What a run has found and compiled of JUnit.
#[derive(Default)]
pub struct JunitCache {
    /// The machine's jars, by the digest of what was needed and of the course's own jars.
    jars: Mutex<BTreeMap<Digest, Result<Vec<Blob>, Fault>>>,
    drivers: Mutex<BTreeMap<Digest, Artifacts>>,
}

impl JunitCache {
    /// Returns the jars of this machine that are needed beside the course's own.
    pub fn jars_for(&self, needs: &Needs, supplied: &Libraries) -> Result<Vec<Blob>, Fault> {
        let key = Digest::of(&(needs, supplied.contents()));
        let find = || {
            jars::find(
                needs,
                &|class| supplied.class(class).is_some(),
                &jars::usual_places(),
            )
        };
        self.jars.lock().entry(key).or_insert_with(find).clone()
    }

    pub fn build(
        &self,
        job: &BuildJob<'_>,
        suite: &SuiteJob,
        supplied: &Libraries,
        compile: Compile<'_>,
    ) -> Result<Build, Fault> {
        let needs = Needs::of(&suite.files);
        let jars = [supplied.contents(), self.jars_for(&needs, supplied)?].concat();
        // Flags such as `-Werror` are meant for the student's code, and tests need not satisfy them.
        let mut settings = Settings::clone(&job.language.settings);
        settings.flags.retain(|flag| flag == "-parameters");
        let language = Language::new(job.language.definition, settings);
        let mut artifacts =
            match compile(&jars, &with_sources(job, &language, job.sources.clone()))? {
                Build::Built(artifacts) => artifacts,
                failed => return Ok(failed),
            };
        artifacts.retain(|path, _| {
            !RESERVED_PACKAGES
                .iter()
                .any(|package| path.starts_with(package))
        });
        artifacts.extend(self.compiled_drivers(&needs, &jars, job, compile)?);
        let record = SuiteRecord {
            needs,
            test_classes: test_classes(job, suite),
        };
        artifacts.insert(
            RECORD_FILE.to_owned(),
            postcard::to_stdvec(&record)
                .or_fault("record a build")?
                .into(),
        );
        Ok(Build::Built(artifacts))
    }

    /// These are compiled apart from any student's code, once for the whole class.
    fn compiled_drivers(
        &self,
        needs: &Needs,
        jars: &[Blob],
        job: &BuildJob<'_>,
        compile: Compile<'_>,
    ) -> Result<Artifacts, Fault> {
        let key = Digest::of(&(needs, jars, job.language.digest));
        let mut known = self.drivers.lock();
        if let Some(classes) = known.get(&key) {
            return Ok(classes.clone());
        }
        let interface = (
            "TestFramework",
            include_str!("../host/grader/TestFramework.java"),
        );
        let sources = drivers(needs)
            .chain([interface])
            .map(|(class, text)| (format!("{class}.java"), text.to_owned()));
        let language = job.language.for_instructor_program(job.language.definition);
        let classes: Artifacts = match compile(
            jars,
            &with_sources(job, &language, sources.collect()),
        )? {
            Build::Built(classes) => classes
                .into_iter()
                .map(|(path, code)| (format!("{OWN_FOLDER}{path}"), code))
                .collect(),
            Build::Failed(errors) if !errors.is_empty() => {
                return Err(Fault(format!(
                    "this version of JUnit cannot be used ({}). Supply 4.12, 5.3 or a later one",
                    errors[0].message
                )));
            }
            _ => {
                return Err(Fault(
                    "the classes that start JUnit could not be compiled".to_owned(),
                ));
            }
        };
        known.insert(key, classes.clone());
        Ok(classes)
    }
}

fn with_sources<'a>(job: &BuildJob<'a>, language: &'a Language, sources: Sources) -> BuildJob<'a> {
    BuildJob {
        language,
        sources,
        tree: job.tree.clone(),
        spare: Vec::new(),
        supplied: Vec::new(),
        entry: None,
        ..*job
    }
}

/// Returns the classes in the test files. A framework passes over those that are not for it.
fn test_classes(job: &BuildJob<'_>, suite: &SuiteJob) -> Vec<String> {
    let mut names = Vec::new();
    for file in suite
        .files
        .iter()
        .filter(|file| file.role == FileRole::Tests)
    {
        let name = &suite.source_names[&file.path];
        let outline = job
            .language
            .parse(name.clone(), job.sources[name].clone())
            .outline;
        let package = outline
            .package
            .map(|package| package + ".")
            .unwrap_or_default();
        names.extend(
            outline
                .classes
                .iter()
                .map(|class| format!("{package}{}", class.nested_name)),
        );
    }
    names
}

/// Reads a JVM's records until its tests are over, or one of them ends it.
pub fn observe(jvm: &mut Jvm, request: &Request) -> Result<Observation, Fault> {
    let runner_limits = Limits {
        cpu: request.limits.cpu + START_UP_CPU,
        ..request.limits
    };
    let mut log = TestLog::new(request.limits, runner_limits);
    let mut first_test_cpu = Some(FIRST_TEST_CPU);
    jvm.process.watch(runner_limits);
    let ending = loop {
        match jvm.next_event()? {
            JvmEvent::Record(Record::Output(bytes) | Record::Stderr(bytes)) => {
                if !log.add_output(&bytes) {
                    break Ending::Stopped(Limit::Output);
                }
            }
            JvmEvent::Record(Record::Test(event)) => {
                let begins_test = matches!(
                    event,
                    TestEvent::Begin {
                        is_group: false,
                        ..
                    }
                );
                let mut limits = match log.add(event) {
                    Ok(limits) => limits,
                    Err(ending) => break ending,
                };
                limits.cpu += first_test_cpu.take_if(|_| begins_test).unwrap_or_default();
                jvm.process.watch(limits);
            }
            JvmEvent::Record(Record::Ended(ending)) => break ending,
            JvmEvent::Record(Record::Fault(cause)) => {
                return Err(Fault(format!("JUnit failed: {cause}")));
            }
            JvmEvent::Record(_) => {
                return Err(jvm.failure("the JVM's report could not be read", None));
            }
            JvmEvent::Ended(end) if !log.has_begun() => {
                return Err(jvm.failure("JUnit could not start", Some(end)));
            }
            JvmEvent::Ended(JvmEnd::Stopped(limit)) => break Ending::Stopped(limit),
            JvmEvent::Ended(JvmEnd::Exited(exit)) => break exit.into(),
        }
    };
    jvm.process.kill();
    jvm.process.folder().ensure_disk_had_room()?;
    Ok(log.finish(ending))
}
