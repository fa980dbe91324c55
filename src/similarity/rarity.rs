//! Counts how many people have each fragment, which decides what it is worth as evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::fragments::{self, Fragment};
use super::plain_form::{self, CodeFile, DeadCode};

/// A fragment that no more parties than this have is rare, however small the class is.
const FEW_PARTIES: usize = 5;
/// A fragment is very rare if a pair alone has it, or a few who are at most one party in this many.
const PARTIES_PER_VERY_RARE_FRAGMENT: usize = 8;
/// In a class of this size or more, a fragment that everyone has is taken for starter code.
pub const MIN_CLASS_TO_INFER_STARTER: usize = 4;

/// The fragments of the code that the course gave out.
#[derive(Default)]
pub struct GivenCode(HashSet<u64>);

impl GivenCode {
    pub fn add(&mut self, files: &[CodeFile]) {
        for dead_code in [DeadCode::Dropped, DeadCode::Kept] {
            for fragment in fragments::of(&plain_form::functions(files, dead_code)) {
                self.0.extend(fragments::with_repeats(fragment.hash));
            }
        }
    }

    pub fn has(&self, hash: u64) -> bool {
        self.0.contains(&hash)
    }
}

/// A fragment that two or more parties have.
#[derive(Clone, Copy)]
pub struct SharedFragment {
    /// The shared fragments are numbered from 0.
    pub number: u32,
    pub party_count: u32,
}

pub struct Rarity {
    shared: HashMap<u64, SharedFragment>,
    pub party_count: usize,
}

impl Rarity {
    /// Each program comes with the number of its party, such as a group. A party counts once.
    pub fn count<'a>(programs: impl Iterator<Item = (usize, &'a [Fragment])>) -> Self {
        let mut by_party: BTreeMap<usize, Vec<&[Fragment]>> = BTreeMap::new();
        for (party, fragments) in programs.filter(|(_, fragments)| !fragments.is_empty()) {
            by_party.entry(party).or_default().push(fragments);
        }
        let mut hashes = Vec::new();
        for programs in by_party.values() {
            let fragments = programs.iter().copied().flatten();
            let mut of_party = Vec::from_iter(fragments.map(|fragment| fragment.hash));
            of_party.sort_unstable();
            of_party.dedup();
            hashes.extend(of_party);
        }
        hashes.sort_unstable();
        let mut shared = HashMap::new();
        for (same, number) in hashes
            .chunk_by(u64::eq)
            .filter(|same| same.len() > 1)
            .zip(0..)
        {
            let party_count = same.len() as u32;
            shared.insert(
                same[0],
                SharedFragment {
                    number,
                    party_count,
                },
            );
        }
        Self {
            shared,
            party_count: by_party.len(),
        }
    }

    pub fn shared_count(&self) -> usize {
        self.shared.len()
    }

    pub fn find(&self, hash: u64) -> Option<SharedFragment> {
        self.shared.get(&hash).copied()
    }

    /// Returns 1 for a fragment that one or two parties have, and less the more of them have it.
    pub fn weight(&self, party_count: u32) -> f32 {
        if self.is_everywhere(party_count) {
            return 0.0;
        }
        let surprise = |count: u32| ((self.party_count.max(2) + 1) as f32 / count as f32).ln();
        surprise(party_count.max(2)) / surprise(2)
    }

    /// Returns false for a fragment that most of the class has.
    pub fn is_rare(&self, party_count: u32) -> bool {
        let most = (self.party_count / 2).max(FEW_PARTIES);
        party_count as usize <= most && !self.is_everywhere(party_count)
    }

    pub fn is_very_rare(&self, party_count: u32) -> bool {
        let most = (self.party_count / PARTIES_PER_VERY_RARE_FRAGMENT).clamp(2, FEW_PARTIES);
        party_count as usize <= most
    }

    fn is_everywhere(&self, party_count: u32) -> bool {
        party_count as usize == self.party_count && self.party_count >= MIN_CLASS_TO_INFER_STARTER
    }
}
