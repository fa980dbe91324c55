//! Decides which pairs are alike enough for a person to look at. It rests on nothing that the
//! starter code or most of the class has. A size here is a number of rare symbols.

use super::score::{Likeness, Profile};

/// Honest programs that are smaller than this are too often the same.
const MIN_SIZE: usize = 70;
/// The score that is suspicious by itself falls evenly from the first to the second, as the smaller
/// program grows from [`MIN_SIZE`] to [`FULL_SIZE`].
const HIGH_SCORES: (f32, f32) = (0.85, 0.7);
const FULL_SIZE: usize = 120;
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

pub fn is_too_short(profile: &Profile) -> bool {
    profile.rare_size() < MIN_SIZE
}

/// `typical_score` is that of the class's middle pair.
pub fn is_suspicious(likeness: &Likeness, pair: [&Profile; 2], typical_score: f32) -> bool {
    let score = likeness.rare_score;
    let stands_out = score >= (typical_score + MIN_LEAD).min(MAX_SCORE_FOR_LEAD);
    if pair.into_iter().any(is_too_short) || !stands_out {
        return false;
    }
    let size = pair[0].rare_size().min(pair[1].rare_size());
    let shared = likeness.very_rare_run_count;
    let is_contained = shared as f32 >= CONTAINED_SHARE * size as f32;
    score >= high_score(size)
        || shared >= MIN_VERY_RARE_SYMBOLS && (score >= MIDDLING_SCORE || is_contained)
}

fn high_score(size: usize) -> f32 {
    let (for_short, for_long) = HIGH_SCORES;
    let growth = (size.min(FULL_SIZE) - MIN_SIZE) as f32 / (FULL_SIZE - MIN_SIZE) as f32;
    for_short + (for_long - for_short) * growth
}
