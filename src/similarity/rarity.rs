//! Counts how many people have each fragment, which decides what it is worth as evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Program;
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

/// What a fragment is worth as evidence.
#[derive(Clone, Copy)]
pub struct Worth {
    /// This is 1 if one or two parties have the fragment, and less the more of them have it.
    pub weight: f32,
    /// This is false for a fragment that most of the class has.
    pub is_rare: bool,
    pub is_very_rare: bool,
}

impl Worth {
    pub const FULL: Self = Self {
        weight: 1.0,
        is_rare: true,
        is_very_rare: true,
    };

    fn of(holder_count: usize, party_count: usize) -> Self {
        if holder_count == party_count && party_count >= MIN_CLASS_TO_INFER_STARTER {
            return Self {
                weight: 0.0,
                is_rare: false,
                is_very_rare: false,
            };
        }
        let surprise = |count: usize| ((party_count.max(2) + 1) as f32 / count as f32).ln();
        Self {
            weight: surprise(holder_count.max(2)) / surprise(2),
            is_rare: holder_count <= (party_count / 2).max(FEW_PARTIES),
            is_very_rare: holder_count
                <= (party_count / PARTIES_PER_VERY_RARE_FRAGMENT).clamp(2, FEW_PARTIES),
        }
    }

    fn or_less(self, other: Self) -> Self {
        Self {
            weight: self.weight.min(other.weight),
            is_rare: self.is_rare && other.is_rare,
            is_very_rare: self.is_very_rare && other.is_very_rare,
        }
    }
}

/// A fragment that two or more parties have.
#[derive(Clone, Copy)]
pub struct SharedFragment {
    /// The shared fragments are numbered from 0.
    pub number: u32,
    pub worth: Worth,
}

pub struct Rarity {
    shared: HashMap<u64, SharedFragment>,
    pub party_count: usize,
}

impl Rarity {
    /// `fragments` are in the order of the `programs`. A party, such as a group, counts once.
    ///
    /// Known work can show that a fragment is common, but not that it is rare: an earlier class
    /// lacks this term's starter code.
    pub fn count(programs: &[Program], fragments: &[Vec<Fragment>]) -> Self {
        let mut by_party: BTreeMap<(bool, usize), Vec<&[Fragment]>> = BTreeMap::new();
        for (program, own) in programs
            .iter()
            .zip(fragments)
            .filter(|(_, own)| !own.is_empty())
        {
            by_party
                .entry((program.is_known, program.party))
                .or_default()
                .push(own);
        }
        let student_count = by_party.keys().filter(|(is_known, _)| !is_known).count();
        // A hash is here once for each party. Beside it is whether that party is known work.
        let mut holders = Vec::new();
        for ((is_known, _), programs) in &by_party {
            let fragments = programs.iter().copied().flatten();
            let mut of_party = Vec::from_iter(fragments.map(|fragment| fragment.hash));
            of_party.sort_unstable();
            of_party.dedup();
            holders.extend(of_party.into_iter().map(|hash| (hash, *is_known)));
        }
        holders.sort_unstable();
        let mut shared = HashMap::new();
        for (same, number) in holders
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|same| same.len() > 1)
            .zip(0..)
        {
            let students = same.iter().filter(|(_, is_known)| !is_known).count();
            let worth =
                Worth::of(same.len(), by_party.len()).or_less(Worth::of(students, student_count));
            shared.insert(same[0].0, SharedFragment { number, worth });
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
}
