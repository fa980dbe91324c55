//! Decides which pairs are alike enough for a person to look at. It rests on nothing that the
//! starter code or most of the class has. A size here is a number of rare symbols.

use super::score::{Likeness, Profile};
use crate::model::similarity::MIN_CLASS_TO_TELL_COMMON_CODE;

/// Honest programs that are smaller than this are often nearly the same.
const MIN_SIZE: usize = 70;
/// The score that is suspicious by itself falls evenly from the first to the second, as the smaller
/// program grows from [`MIN_SIZE`] to [`FULL_SIZE`].
const HIGH_SCORES: (f32, f32) = (0.85, 0.7);
const FULL_SIZE: usize = 120;
/// Smaller programs are suspicious only with this score, and this many very rare symbols in common.
const SHORT_COPY: (f32, usize) = (0.85, 30);
/// A handout that dictates the design brings honest programs this close. So such a score is
/// suspicious only with [`MIN_VERY_RARE_SYMBOLS`] in common.
const MIDDLING_SCORE: f32 = 0.45;
const MIN_VERY_RARE_SYMBOLS: usize = 80;
/// A copy within a much longer program has a low score, but this share of it is very rare symbols
/// that the two have in common.
const CONTAINED_SHARE: f32 = 0.6;
/// A pair must score this much more than a typical one does.
const MIN_LEAD: f32 = 0.25;
/// No lead is asked for beyond this score, since in a small class the typical pair may be a copy.
const MAX_SCORE_FOR_LEAD: f32 = 0.8;

/// What a class's pairs are judged against.
#[derive(Clone, Copy)]
pub struct Background {
    pub party_count: usize,
    /// The score of the middle pair, by a sample of them.
    pub typical_score: f32,
}

impl Background {
    pub fn is_too_short(self, profile: &Profile) -> bool {
        let tells_common_code = self.party_count >= MIN_CLASS_TO_TELL_COMMON_CODE;
        profile.rare_size()
            < if tells_common_code {
                SHORT_COPY.1
            } else {
                MIN_SIZE
            }
    }

    /// Returns whether it is too short only because most of the class has its code.
    pub fn is_mostly_common(self, profile: &Profile) -> bool {
        self.is_too_short(profile) && profile.size >= FULL_SIZE
    }

    pub fn is_suspicious(self, likeness: &Likeness, pair: [&Profile; 2]) -> bool {
        let score = likeness.rare_score;
        let stands_out = score >= (self.typical_score + MIN_LEAD).min(MAX_SCORE_FOR_LEAD);
        if !stands_out || pair.iter().any(|profile| self.is_too_short(profile)) {
            return false;
        }
        let size = pair[0].rare_size().min(pair[1].rare_size());
        let shared = likeness.very_rare_run_count;
        if size < MIN_SIZE {
            let (min_score, min_shared) = SHORT_COPY;
            return score >= min_score && shared >= min_shared;
        }
        let is_contained = shared as f32 >= CONTAINED_SHARE * size as f32;
        let is_borne_out =
            shared >= MIN_VERY_RARE_SYMBOLS && (score >= MIDDLING_SCORE || is_contained);
        score >= high_score(size) || is_borne_out
    }
}

fn high_score(size: usize) -> f32 {
    let (for_short, for_long) = HIGH_SCORES;
    let growth = (size.min(FULL_SIZE) - MIN_SIZE) as f32 / (FULL_SIZE - MIN_SIZE) as f32;
    for_short + (for_long - for_short) * growth
}
