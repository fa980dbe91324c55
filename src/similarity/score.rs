//! Scores a pair of programs by the fragments that they share.
//!
//! A program is a vector with a weight for each of its fragments, and two are compared by the cosine
//! of the angle between them. That is done once for the details and once for the structure, and the
//! longer the programs are, the more the structure counts.

use super::fragments::{Fragment, FragmentKind};
use super::rarity::{Rarity, Worth};

/// Up to the first of these sizes only details count, and from the second only structure does.
const SIZES_FROM_DETAILS_TO_STRUCTURE: (f32, f32) = (120.0, 220.0);
/// The power of the longer program's length in the divisor, where a true cosine has 0.5. With that,
/// a short program that is mostly one borrowed helper is close to every long one that has it too.
const LONGER_PROGRAM_POWER: f32 = 0.6;
/// A function that is never used may be padding, or may be called by the course's tests.
const UNUSED_CODE_WEIGHT: f32 = 0.3;

/// A program, as it is compared with the others of its class.
#[derive(Default)]
pub struct Profile {
    /// The fragments that another party has too.
    pub shared: Vec<WeightedFragment>,
    /// The sums for the program compared with itself.
    own: Sums,
    /// The number of runs that are not in the starter code, which is about that of its symbols.
    pub size: usize,
}

#[derive(Clone, Copy)]
pub struct WeightedFragment {
    pub number: u32,
    pub weight: f32,
    kind: FragmentKind,
    pub is_rare: bool,
    is_very_rare: bool,
}

/// The sums of the products of two programs' weights.
#[derive(Default)]
struct Sums {
    all: Views,
    rare: Views,
    rare_run_count: usize,
    very_rare_run_count: usize,
}

#[derive(Default)]
struct Views {
    details: f32,
    structure: f32,
}

#[derive(Clone, Copy)]
pub struct Likeness {
    /// This is from 0 to 1.
    pub score: f32,
    /// The score without what most of the class has.
    pub rare_score: f32,
    /// The number of runs that the two share, and that hardly anyone else has.
    pub very_rare_run_count: usize,
}

impl Profile {
    pub fn new(fragments: &[Fragment], rarity: &Rarity) -> Self {
        let mut profile = Self::default();

        for fragment in fragments {
            let shared = rarity.find(fragment.hash);
            let worth = shared.map_or(Worth::FULL, |shared| shared.worth);
            let use_weight = if fragment.is_unused {
                UNUSED_CODE_WEIGHT
            } else {
                1.0
            };
            let weighted = WeightedFragment {
                number: shared.map_or(0, |shared| shared.number),
                weight: worth.weight * use_weight,
                kind: fragment.kind,
                is_rare: worth.is_rare,
                is_very_rare: worth.is_very_rare,
            };
            profile.own.add(&weighted, weighted.weight);
            profile.size += usize::from(fragment.kind == FragmentKind::Run);
            if shared.is_some() && weighted.weight > 0.0 {
                profile.shared.push(weighted);
            }
        }
        profile.shared.shrink_to_fit();
        profile
    }

    /// Returns about how many symbols it has beside the starter code and what most of the class has.
    pub fn rare_size(&self) -> usize {
        self.own.rare_run_count
    }
}

impl Sums {
    fn add(&mut self, fragment: &WeightedFragment, other_weight: f32) {
        let product = fragment.weight * other_weight;
        self.all.add(fragment.kind, product);
        if fragment.is_rare {
            self.rare.add(fragment.kind, product);
        }
        if fragment.kind == FragmentKind::Run {
            self.rare_run_count += usize::from(fragment.is_rare);
            self.very_rare_run_count += usize::from(fragment.is_very_rare);
        }
    }
}

impl Views {
    fn add(&mut self, kind: FragmentKind, product: f32) {
        match kind {
            FragmentKind::Detail => self.details += product,
            FragmentKind::Run | FragmentKind::Use => self.structure += product,
        }
    }

    fn cosine(&self, first: &Self, second: &Self, structure_share: f32) -> f32 {
        let cosine = |shared: f32, first: f32, second: f32| {
            let longer = first.max(second).powf(LONGER_PROGRAM_POWER);
            let shorter = first.min(second).powf(1.0 - LONGER_PROGRAM_POWER);
            if shared > 0.0 {
                shared / (longer * shorter)
            } else {
                0.0
            }
        };
        let details = cosine(self.details, first.details, second.details);
        let structure = cosine(self.structure, first.structure, second.structure);
        (details * (1.0 - structure_share) + structure * structure_share).min(1.0)
    }
}

/// Compares one program with many others.
pub struct Scorer {
    /// The weight that the first program has for each shared fragment. It is all 0 between uses.
    weights: Vec<f32>,
}

impl Scorer {
    pub fn new(rarity: &Rarity) -> Self {
        Self {
            weights: vec![0.0; rarity.shared_count()],
        }
    }

    pub fn compare<'a>(
        &mut self,
        first: &Profile,
        others: impl Iterator<Item = &'a Profile>,
    ) -> Vec<Likeness> {
        for fragment in &first.shared {
            self.weights[fragment.number as usize] = fragment.weight;
        }
        let likenesses = others.map(|second| self.likeness(first, second)).collect();
        for fragment in &first.shared {
            self.weights[fragment.number as usize] = 0.0;
        }
        likenesses
    }

    fn likeness(&self, first: &Profile, second: &Profile) -> Likeness {
        let mut shared = Sums::default();
        for fragment in &second.shared {
            let first_weight = self.weights[fragment.number as usize];
            if first_weight > 0.0 {
                shared.add(fragment, first_weight);
            }
        }
        let size = (first.size as f32 * second.size as f32).sqrt();
        let (short, long) = SIZES_FROM_DETAILS_TO_STRUCTURE;
        let structure_share = ((size - short) / (long - short)).clamp(0.0, 1.0);
        Likeness {
            score: shared
                .all
                .cosine(&first.own.all, &second.own.all, structure_share),
            rare_score: shared
                .rare
                .cosine(&first.own.rare, &second.own.rare, structure_share),
            very_rare_run_count: shared.very_rare_run_count,
        }
    }
}
