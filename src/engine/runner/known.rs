//! The builds and observations that are known of one submission. They are read from the cache on
//! first use, and written back when the submission is done.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::engine::cache::{Cache, CacheEntry};
use crate::languages::toolchain::Secrecy;
use crate::model::build::Build;
use crate::model::observation::{Ending, Observation, Request};
use crate::support::digest::Digest;
use crate::support::limits::Limit;

/// Past this many, an entry keeps only the observations that the present rubric asks for.
const MAX_OBSERVATIONS: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(Digest);

impl RequestId {
    /// The id covers the secrecy. A process that ran hidden cases could print their input on a
    /// later request, so its observations must never answer the same request of a public case.
    pub fn of(request: &Request, secrecy: Secrecy) -> Self {
        Self(Digest::of(&(request, secrecy)))
    }
}

pub struct KnownResults<'a> {
    cache: Option<&'a Cache>,
    /// What is known, by the key of the build.
    entries: BTreeMap<Digest, OpenEntry>,
}

#[derive(Default)]
struct OpenEntry {
    stored: CacheEntry,
    asked_for: BTreeSet<Digest>,
    has_changed: bool,
}

impl<'a> KnownResults<'a> {
    pub fn new(cache: Option<&'a Cache>) -> Self {
        Self {
            cache,
            entries: BTreeMap::new(),
        }
    }

    pub fn build(&mut self, key: Digest) -> Option<&Build> {
        self.open(key).stored.build.as_ref()
    }

    pub fn add_build(&mut self, key: Digest, build: Build) {
        let entry = self.open(key);
        entry.stored.build = Some(build);
        entry.has_changed = true;
    }

    pub fn observation(&mut self, key: Digest, id: RequestId) -> Option<Arc<Observation>> {
        let entry = self.open(key);
        entry.asked_for.insert(id.0);
        entry.stored.observations.get(&id.0).cloned()
    }

    pub fn add_observations(
        &mut self,
        key: Digest,
        observed: impl Iterator<Item = (RequestId, Observation)>,
    ) {
        let entry = self.open(key);
        for (id, observation) in observed {
            entry.stored.observations.insert(id.0, observation.into());
            entry.has_changed = true;
        }
    }

    /// Returns the hash of every build and observation that has been asked for.
    pub fn fingerprint(&self) -> Digest {
        let used = self.entries.iter().map(|(key, entry)| {
            let observations = entry.asked_for.iter();
            let observations = observations.map(|id| (id, entry.stored.observations.get(id)));
            (key, &entry.stored.build, Vec::from_iter(observations))
        });
        Digest::of(&Vec::from_iter(used))
    }

    /// Returns whether the cache will keep all that has been observed.
    pub fn is_all_lasting(&self) -> bool {
        let entries = self.entries.values();
        entries
            .flat_map(|entry| entry.stored.observations.values())
            .all(|observation| is_lasting(observation))
    }

    fn open(&mut self, key: Digest) -> &mut OpenEntry {
        let cache = self.cache;
        self.entries.entry(key).or_insert_with(|| OpenEntry {
            stored: cache.and_then(|cache| cache.get(key)).unwrap_or_default(),
            ..OpenEntry::default()
        })
    }
}

impl Drop for KnownResults<'_> {
    fn drop(&mut self) {
        let Some(cache) = self.cache else { return };
        for (key, entry) in self
            .entries
            .iter_mut()
            .filter(|(_, entry)| entry.has_changed)
        {
            let observations = &mut entry.stored.observations;
            if observations.len() > MAX_OBSERVATIONS {
                observations.retain(|id, _| entry.asked_for.contains(id));
            }
            observations.retain(|_, observation| is_lasting(observation));
            cache.put(*key, &entry.stored);
        }
    }
}

/// The wall clock says as much about the machine as about the program.
fn is_lasting(observation: &Observation) -> bool {
    !matches!(
        observation.ending,
        Ending::Stopped(Limit::Wall | Limit::Crowded)
    )
}
