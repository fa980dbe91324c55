//! Builds one submission's sources and runs its cases, each at most once. It answers from the cache
//! where it can, and otherwise asks the language's worker.

mod known;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::GradingContext;
use crate::languages::Language;
use crate::languages::toolchain::{Batch, BuildJob, Program, Secrecy, Worker};
use crate::model::build::{Artifacts, Build};
use crate::model::observation::{Ending, Observation, Request};
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::limits::{Limit, Limits};
use known::{KnownResults, RequestId};

pub struct SubmissionRunner<'a> {
    pub context: &'a GradingContext,
    /// The limits of the first case that will be run, so that a worker can get ready for it.
    pub first_case_limits: Option<Limits>,
    /// The workers, by their language's name. An instructor's programs may be in several languages.
    workers: BTreeMap<&'static str, Box<dyn Worker + 'a>>,
    known: KnownResults<'a>,
    /// Whether a fault or a lack of time has left some question unanswered.
    has_missed_answers: bool,
}

/// The hidden cases of one check.
pub struct HiddenRequests {
    pub program: Program,
    pub requests: Vec<Request>,
}

impl<'a> SubmissionRunner<'a> {
    pub fn new(context: &'a GradingContext) -> Self {
        Self {
            context,
            first_case_limits: None,
            workers: BTreeMap::new(),
            known: KnownResults::new(context.cache.as_ref()),
            has_missed_answers: false,
        }
    }

    /// Returns the hash of all the answers that it has given.
    pub fn fingerprint(&self) -> Digest {
        self.known.fingerprint()
    }

    /// Notes that there was no time to ask for all that was wanted.
    pub fn note_lack_of_time(&mut self) {
        self.has_missed_answers = true;
    }

    /// Returns whether the next run would get the same answers from the cache.
    pub fn has_only_lasting_answers(&self) -> bool {
        !self.has_missed_answers && self.known.is_all_lasting()
    }

    pub fn build(&mut self, job: &BuildJob<'_>) -> Result<Build, Fault> {
        let key = self.cache_key(job)?;
        if let Some(build) = self.known.build(key) {
            return Ok(build.clone());
        }
        let context = self.context;
        let first_case_limits = self.first_case_limits;
        let worker = self.worker(job.language);
        if let Some(limits) = &first_case_limits {
            worker.warm_up(limits);
        }
        // A fault may be a passing one, so the build is tried twice.
        let build = context
            .beside_other_work(|| worker.build(job).or_else(|_| worker.build(job)))
            .inspect_err(|_| self.has_missed_answers = true)?;
        self.known.add_build(key, build.clone());
        Ok(build)
    }

    /// Returns the program made of `artifacts`, which are what building `job` gives.
    pub fn program(&self, job: &BuildJob<'_>, artifacts: Artifacts) -> Result<Program, Fault> {
        Ok(Program {
            key: self.cache_key(job)?,
            language: job.language.clone(),
            artifacts: artifacts.into(),
        })
    }

    /// Returns whether `request` can be answered without running it.
    pub fn knows(&mut self, program: &Program, request: &Request, secrecy: Secrecy) -> bool {
        self.known
            .observation(program.key, RequestId::of(request, secrecy))
            .is_some()
    }

    /// Runs one request that holds nothing hidden.
    pub fn observe(
        &mut self,
        program: &Program,
        request: Request,
    ) -> Result<Arc<Observation>, Fault> {
        let mut observations = self.observe_until_stopped(program, &[request], Secrecy::Public)?;
        Ok(observations.remove(0))
    }

    /// Returns what `program` does on each request in turn, up to and including the first that is
    /// stopped at a limit. Public cases should be asked for before hidden ones, since a worker must
    /// start a new process to go back from hidden to public.
    pub fn observe_until_stopped(
        &mut self,
        program: &Program,
        requests: &[Request],
        secrecy: Secrecy,
    ) -> Result<Vec<Arc<Observation>>, Fault> {
        let ids: Vec<RequestId> = requests
            .iter()
            .map(|request| RequestId::of(request, secrecy))
            .collect();
        let (unknown_ids, unknown) = self.unknown_requests(program, &ids, requests);
        if !unknown.is_empty() {
            let mut observed = Vec::new();
            let outcome = self.run(
                &Batch {
                    program,
                    requests: &unknown,
                    secrecy,
                },
                &mut observed,
            );
            self.known
                .add_observations(program.key, unknown_ids.into_iter().zip(observed));
            self.has_missed_answers |= outcome.is_err();
            outcome?;
        }
        let mut observations = Vec::new();
        for id in ids {
            let Some(observation) = self.known.observation(program.key, id) else {
                return Err(Fault("the toolchain left a case out".to_owned()));
            };
            let was_stopped = observation.was_stopped();
            observations.push(observation);
            if was_stopped {
                break;
            }
        }
        Ok(observations)
    }

    /// Does `work` while a second worker runs the `hidden` cases, so that they are known by the
    /// time they are asked for.
    pub fn with_hidden_cases_ahead(
        &mut self,
        hidden: &[HiddenRequests],
        work: impl FnOnce(&mut Self),
    ) {
        let mut waiting = Vec::new();
        for HiddenRequests { program, requests } in hidden {
            let ids: Vec<RequestId> = requests
                .iter()
                .map(|request| RequestId::of(request, Secrecy::Hidden))
                .collect();
            let (unknown_ids, unknown) = self.unknown_requests(program, &ids, requests);
            if !unknown.is_empty() {
                waiting.push((program, unknown_ids, unknown));
            }
        }
        let batches: Vec<Batch<'_>> = waiting
            .iter()
            .map(|(program, _, requests)| Batch {
                program,
                requests,
                secrecy: Secrecy::Hidden,
            })
            .collect();
        let context = self.context;
        let mut observed_by_batch = Vec::new();
        std::thread::scope(|scope| {
            if !batches.is_empty() {
                scope.spawn(|| observed_by_batch = run_ahead(context, &batches));
            }
            work(self);
        });
        for ((program, ids, _), observed) in waiting.iter().zip(observed_by_batch) {
            self.known
                .add_observations(program.key, ids.iter().copied().zip(observed));
        }
    }

    /// Returns the distinct requests that have not been run, with their ids. It leaves out those
    /// after a request that is known to be stopped at a limit.
    fn unknown_requests<'r>(
        &mut self,
        program: &Program,
        ids: &[RequestId],
        requests: &'r [Request],
    ) -> (Vec<RequestId>, Vec<&'r Request>) {
        let mut distinct = BTreeSet::new();
        let mut unknown = Vec::new();
        for (id, request) in ids.iter().zip(requests) {
            match self.known.observation(program.key, *id) {
                Some(observation) if observation.was_stopped() => break,
                None if distinct.insert(*id) => unknown.push((*id, request)),
                _ => {}
            }
        }
        unknown.into_iter().unzip()
    }

    /// Runs a batch. A request that meets a fault is tried once more, since the fault may be a
    /// passing one. A timeout that a busy machine may have caused is tried again while all other
    /// work waits.
    fn run(&mut self, batch: &Batch<'_>, observed: &mut Vec<Observation>) -> Result<(), Fault> {
        let context = self.context;
        let worker = self.worker(&batch.program.language);
        let mut failed_at = None;
        loop {
            let rest = Batch {
                requests: &batch.requests[observed.len()..],
                ..*batch
            };
            match context.beside_other_work(|| worker.run(&rest, observed)) {
                Ok(()) => break,
                Err(fault) if failed_at == Some(observed.len()) => return Err(fault),
                Err(_) => failed_at = Some(observed.len()),
            }
        }
        if observed
            .pop_if(|last| last.ending == Ending::Stopped(Limit::Crowded))
            .is_some()
        {
            let index = observed.len();
            let retried = Batch {
                requests: &batch.requests[index..=index],
                ..*batch
            };
            context.alone(|| worker.run(&retried, observed))?;
        }
        Ok(())
    }

    fn worker(&mut self, language: &Language) -> &mut (dyn Worker + 'a) {
        let new_worker = || self.context.new_worker(language);
        self.workers
            .entry(language.definition.name)
            .or_insert_with(new_worker)
            .as_mut()
    }

    fn cache_key(&self, job: &BuildJob<'_>) -> Result<Digest, Fault> {
        let BuildJob {
            language,
            sources,
            tree,
            spare,
            supplied,
            entry,
            checks_memory,
            suite,
            limits,
        } = job;
        let tools = self.context.installation(language)?.identity;
        let environment = self.context.environment_hash;
        Ok(Digest::of(&(
            environment,
            tools,
            language.digest,
            sources,
            tree,
            spare,
            supplied,
            entry,
            checks_memory,
            suite,
            limits,
        )))
    }
}

/// Runs one submission's `batches` on a worker of their own. It gives up at the first fault or
/// limit, and leaves that request for the submission's own worker, which knows when to try again.
fn run_ahead(context: &GradingContext, batches: &[Batch<'_>]) -> Vec<Vec<Observation>> {
    let mut worker = context.new_worker(&batches[0].program.language);
    let mut observed_by_batch = Vec::new();
    for batch in batches {
        let mut observed = Vec::new();
        let outcome = context.beside_other_work(|| worker.run(batch, &mut observed));
        let was_stopped = observed.pop_if(|last| last.was_stopped()).is_some();
        observed_by_batch.push(observed);
        if outcome.is_err() || was_stopped {
            break;
        }
    }
    observed_by_batch
}
