//! One submission's place in the lab: builds its sources and runs its cases, each at most once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::Lab;
use super::cache::Entry;
use crate::languages::command::{Installed, Toolchain};
use crate::languages::java::toolchain::{Program, Runner};
use crate::model::observation::{Artifacts, Build, Ending, Observation, Request};
use crate::rubric::Rubric;
use crate::submission::project::Sources;
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::{Limit, Limits};

/// Past this many, an entry keeps only the observations that the present rubric asks for.
const MOST_OBSERVATIONS: usize = 4000;

/// All that decides the outcome of compiling.
#[derive(Serialize)]
pub struct Job<'a> {
    pub sources: Sources,
    /// For a toolchain: the file to start from, without its ending.
    pub main: String,
    pub toolchain: Option<&'a Toolchain>,
    pub release: u32,
    pub jars: &'a Artifacts,
    pub limits: Limits,
}

impl<'a> Job<'a> {
    pub fn new(sources: Sources, main: String, rubric: &'a Rubric) -> Self {
        Self {
            sources,
            main,
            toolchain: rubric.toolchain.as_ref(),
            release: rubric.release,
            jars: &rubric.jars,
            limits: rubric.build_limits,
        }
    }
}

/// Code that compiled.
#[derive(Clone)]
pub struct Built {
    pub key: Digest,
    artifacts: Arc<Artifacts>,
    jars: Arc<Artifacts>,
    /// What runs it, unless it is Java.
    tools: Option<Arc<Installed>>,
}

impl Built {
    /// The same code, with a cache entry of its own.
    pub fn for_occasion(&self, occasion: Option<Digest>) -> Self {
        Self {
            key: occasion.map_or(self.key, |occasion| Digest::of(&(self.key, occasion))),
            ..self.clone()
        }
    }
}

pub struct Bench<'a> {
    pub lab: &'a Lab,
    runner: Runner,
    known: BTreeMap<Digest, Known>,
    /// The heap of the first case that will be run, if any will.
    pub expected_heap: Option<u64>,
    /// Whether no other submission wants the other cores.
    pub has_spare_core: bool,
}

#[derive(Default)]
struct Known {
    entry: Entry,
    program: Option<Program>,
    asked: BTreeSet<Digest>,
    changed: bool,
}

impl<'a> Bench<'a> {
    pub fn new(lab: &'a Lab) -> Self {
        Self {
            lab,
            runner: Runner::default(),
            known: BTreeMap::new(),
            expected_heap: None,
            has_spare_core: false,
        }
    }

    pub fn build(&mut self, job: &Job<'_>) -> Result<Build, Fault> {
        let (lab, key) = (self.lab, self.key(job)?);
        if let Some(build) = &self.known(key).entry.build {
            return Ok(build.clone());
        }
        let build = if let Some(toolchain) = job.toolchain {
            let tools = lab.installed(toolchain)?;
            lab.attempt(|| tools.build(&lab.sandbox, &job.sources, &job.main, job.limits))?
        } else {
            let tools = lab.java()?;
            if let Some(heap_bytes) = self.expected_heap.filter(|_| !lab.settings.plain) {
                // If it cannot start, the first case will try again and say why.
                let _ = self.runner.warm_up(tools, heap_bytes);
            }
            lab.attempt(|| {
                lab.compilers
                    .compile(tools, job.release, &job.sources, job.jars, job.limits)
            })?
        };
        let known = self.known(key);
        (known.entry.build, known.changed) = (Some(build.clone()), true);
        Ok(build)
    }

    /// Makes `artifacts`, which are what `job` gives, ready to run.
    pub fn built(&self, job: &Job<'_>, artifacts: Artifacts) -> Result<Built, Fault> {
        let tools = job
            .toolchain
            .map(|toolchain| self.lab.installed(toolchain))
            .transpose()?;
        Ok(Built {
            key: self.key(job)?,
            artifacts: artifacts.into(),
            jars: job.jars.clone().into(),
            tools,
        })
    }

    /// Public cases should come before hidden ones, or each costs a new JVM.
    pub fn observe(
        &mut self,
        built: &Built,
        request: &Request,
        hidden: bool,
    ) -> Result<Arc<Observation>, Fault> {
        // What was seen beside hidden cases might carry a trace of them, so it serves no public one.
        let id = Digest::of(&(request, hidden));
        self.known(built.key).asked.insert(id);
        let (lab, runner, known) = (
            self.lab,
            &mut self.runner,
            self.known.entry(built.key).or_default(),
        );
        if let Some(seen) = known.entry.observations.get(&id) {
            return Ok(seen.clone());
        }
        let mut run = || {
            if let Some(tools) = &built.tools {
                return tools.run(&lab.sandbox, &built.artifacts, request);
            }
            let program = match &known.program {
                Some(program) => program,
                None => known.program.insert(Program::new(
                    built.key,
                    &built.artifacts,
                    Artifacts::clone(&built.jars),
                )?),
            };
            let tools = lab.java()?;
            if lab.settings.plain {
                Runner::run_alone(tools, program, request)
            } else {
                runner.run(tools, program, request, hidden)
            }
        };
        let mut seen = lab.attempt(&mut run)?;
        if seen.ending == Ending::Stopped(Limit::Crowded) {
            seen = lab.alone(run)?;
        }
        let seen = Arc::new(seen);
        known.entry.observations.insert(id, seen.clone());
        known.changed = true;
        Ok(seen)
    }

    /// Does `work` while a second JVM runs the `hidden` cases, so that they are known when asked for.
    pub fn with_hidden_ahead(
        &mut self,
        mut hidden: Vec<(Built, Request)>,
        work: impl FnOnce(&mut Self),
    ) {
        let id = |request: &Request| Digest::of(&(request, true));
        hidden.retain(|(built, request)| {
            built.tools.is_none()
                && !self
                    .known(built.key)
                    .entry
                    .observations
                    .contains_key(&id(request))
        });
        let lab = self.lab;
        let mut seen: Vec<Observation> = Vec::new();
        // Anything out of the ordinary ends it, and is left for `observe` to meet and deal with.
        let mut run_ahead = || -> Option<()> {
            let mut runner = Runner::default();
            for cases in hidden.chunk_by(|a, b| a.0.key == b.0.key) {
                let built = &cases[0].0;
                let program =
                    Program::new(built.key, &built.artifacts, Artifacts::clone(&built.jars))
                        .ok()?;
                for (_, request) in cases {
                    let observation = lab
                        .attempt(|| runner.run(lab.java()?, &program, request, true))
                        .ok();
                    seen.push(
                        observation.filter(|seen| !matches!(seen.ending, Ending::Stopped(_)))?,
                    );
                }
            }
            Some(())
        };
        std::thread::scope(|scope| {
            if !lab.settings.plain && !hidden.is_empty() {
                scope.spawn(&mut run_ahead);
            }
            work(self);
        });
        for ((built, request), observation) in hidden.iter().zip(seen) {
            let known = self.known(built.key);
            known
                .entry
                .observations
                .insert(id(request), observation.into());
            known.changed = true;
        }
    }

    fn key(&self, job: &Job<'_>) -> Result<Digest, Fault> {
        let tools = match job.toolchain {
            Some(toolchain) => self.lab.installed(toolchain)?.identity(),
            None => self.lab.jdk(job.release)?.identity(),
        };
        Ok(Digest::of(&(self.lab.identity, tools, job)))
    }

    fn known(&mut self, key: Digest) -> &mut Known {
        let stored = || {
            self.lab
                .cache
                .as_ref()
                .and_then(|cache| cache.get(key))
                .unwrap_or_default()
        };
        self.known.entry(key).or_insert_with(|| Known {
            entry: stored(),
            ..Known::default()
        })
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        let Some(cache) = &self.lab.cache else { return };
        for (key, Known { entry, asked, .. }) in
            self.known.iter_mut().filter(|(_, known)| known.changed)
        {
            let is_full = entry.observations.len() > MOST_OBSERVATIONS;
            // The wall clock says as much about the machine as about the program.
            entry.observations.retain(|id, seen| {
                !matches!(seen.ending, Ending::Stopped(Limit::Wall | Limit::Crowded))
                    && (!is_full || asked.contains(id))
            });
            cache.put(*key, entry);
        }
    }
}
