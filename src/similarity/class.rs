//! Scores the pairs of a class.

use std::collections::{BTreeMap, BTreeSet};

use super::plain_form::{self, DeadCode};
use super::rarity::{GivenCode, Rarity};
use super::score::{Likeness, Profile, Scorer};
use super::suspicion::Background;
use super::{Program, candidates, fragments};
use crate::model::similarity::ScoredPair;
use crate::support::parallel;

/// Each job sets up a table as large as the class's fragments, so there are only a few for a core.
const JOBS_PER_CORE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Each program is scored against those that are closest to it.
    Closest,
    /// This takes time in proportion to the square of the class.
    EveryPair,
}

pub struct Class<'a> {
    /// The students' programs come before the known ones.
    pub programs: &'a [Program],
    pub given: &'a GivenCode,
    pub rarity: Rarity,
    profiles: Vec<Profile>,
    pub background: Background,
}

impl<'a> Class<'a> {
    pub fn new(programs: &'a [Program], given: &'a GivenCode) -> Self {
        let fragments = parallel::map(parallel::cores(), programs, |program| {
            let mut own = fragments::of(&plain_form::functions(&program.files, DeadCode::Dropped));
            own.retain(|fragment| !given.has(fragment.hash));
            own
        });
        let rarity = Rarity::count(programs, &fragments);
        let profiles = fragments.into_iter().map(|own| Profile::new(&own, &rarity));
        let mut class = Self {
            programs,
            given,
            profiles: profiles.collect(),
            background: Background {
                party_count: rarity.party_count,
                typical_score: 0.0,
            },
            rarity,
        };
        let student_count = programs.iter().filter(|program| !program.is_known).count();
        let mut sample = class.score(&candidates::sample_pairs(student_count));
        sample.sort_by(|a, b| a.score.total_cmp(&b.score));
        // A pair that is the only one says nothing of what is typical.
        if sample.len() > 1 {
            class.background.typical_score = sample[(sample.len() - 1) / 2].score;
        }
        class
    }

    /// Returns the pairs that share anything, from the highest score down.
    pub fn pairs(&self, coverage: Coverage) -> Vec<ScoredPair> {
        let partners = match coverage {
            Coverage::EveryPair => candidates::all_pairs(self.programs.len()),
            Coverage::Closest => {
                let may_compare = |a: usize, b: usize| self.may_compare(a.min(b), a.max(b));
                candidates::likely_pairs(&self.profiles, self.rarity.shared_count(), &may_compare)
            }
        };
        let mut pairs = self.score(&partners);
        pairs.retain(|pair| pair.score > 0.0);
        pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.keep_best_of_each_known_party(&mut pairs);
        pairs
    }

    pub fn is_too_short(&self, program: usize) -> bool {
        self.background.is_too_short(&self.profiles[program])
    }

    pub fn is_mostly_common(&self, program: usize) -> bool {
        self.background.is_mostly_common(&self.profiles[program])
    }

    pub fn may_compare(&self, first: usize, second: usize) -> bool {
        let (first, second) = (&self.programs[first], &self.programs[second]);
        !first.is_known && first.party != second.party
    }

    /// Scores each program against its `partners`.
    pub fn score(&self, partners: &[BTreeSet<usize>]) -> Vec<ScoredPair> {
        let programs = Vec::from_iter(partners.iter().enumerate());
        let job_size = programs
            .len()
            .div_ceil(parallel::cores() * JOBS_PER_CORE)
            .max(1);
        let jobs = Vec::from_iter(programs.chunks(job_size));
        let scored = parallel::map(parallel::cores(), &jobs, |job| {
            let mut scorer = Scorer::new(&self.rarity);
            let mut pairs = Vec::new();
            for (first, seconds) in job.iter().copied() {
                let seconds = || {
                    seconds
                        .iter()
                        .filter(|second| self.may_compare(first, **second))
                };
                let others = seconds().map(|second| &self.profiles[*second]);
                for (second, likeness) in
                    seconds().zip(scorer.compare(&self.profiles[first], others))
                {
                    pairs.push(self.judge(first, *second, &likeness));
                }
            }
            pairs
        });
        scored.concat()
    }

    fn judge(&self, first: usize, second: usize, likeness: &Likeness) -> ScoredPair {
        let profiles = [&self.profiles[first], &self.profiles[second]];

        ScoredPair {
            first,
            second,
            score: likeness.score,
            is_suspicious: self.background.is_suspicious(likeness, profiles),
        }
    }

    /// A known solution may be here both whole and file by file, and is to be listed once.
    fn keep_best_of_each_known_party(&self, sorted_pairs: &mut Vec<ScoredPair>) {
        let key = |pair: &ScoredPair| {
            let second = &self.programs[pair.second];
            second.is_known.then_some((pair.first, second.party))
        };
        let mut best: BTreeMap<(usize, usize), ScoredPair> = BTreeMap::new();
        for (key, pair) in sorted_pairs
            .iter()
            .filter_map(|pair| Some((key(pair)?, pair)))
        {
            let kept = best.entry(key).or_insert(*pair);
            if pair.is_suspicious && !kept.is_suspicious {
                *kept = *pair;
            }
        }
        sorted_pairs.retain(|pair| key(pair).is_none_or(|key| best[&key].second == pair.second));
    }
}
