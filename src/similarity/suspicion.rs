//! Decides which pairs are alike enough for a person to look at. It rests on nothing that the
//! starter code or most of the class has. A size here is a number of such rare symbols.

use super::score::{Likeness, Profile};

/// Honest programs that are smaller than this are too often the same.
const MIN_SIZE: usize = 70;
/// Each row has a size of the smaller program, and the score from which a pair is suspicious.
/// Between the rows the score falls evenly, and after the last it stays.
const THRESHOLDS: [(f32, f32); 3] = [(MIN_SIZE as f32, 0.85), (120.0, 0.65), (250.0, 0.45)];
/// A pair must score this much more than a typical one does.
const MIN_LEAD: f32 = 0.25;
/// No lead is asked for beyond this score, since in a small class the typical pair may be a copy.
const MAX_SCORE_FOR_LEAD: f32 = 0.8;
/// A copy within a much longer program has a low score. It shows as at least this many very rare
/// symbols in common, which are at least this share of the smaller program.
const CONTAINED_COPY: (usize, f32) = (100, 0.6);

pub fn is_too_short(profile: &Profile) -> bool {
    profile.rare_size() < MIN_SIZE
}

/// `typical_score` is that of the class's middle pair.
pub fn is_suspicious(likeness: &Likeness, pair: [&Profile; 2], typical_score: f32) -> bool {
    if pair.into_iter().any(is_too_short) {
        return false;
    }
    let size = pair[0].rare_size().min(pair[1].rare_size()) as f32;
    let standing_out = (typical_score + MIN_LEAD).min(MAX_SCORE_FOR_LEAD);
    let (min_count, min_share) = CONTAINED_COPY;
    let shared_count = likeness.very_rare_run_count;
    let is_contained = shared_count >= min_count && shared_count as f32 >= min_share * size;
    likeness.rare_score >= threshold(size).max(standing_out)
        || is_contained && likeness.rare_score >= typical_score + MIN_LEAD
}

fn threshold(size: f32) -> f32 {
    for rows in THRESHOLDS.windows(2) {
        let ((small, high), (large, low)) = (rows[0], rows[1]);
        if size < large {
            return high + (low - high) * (size - small) / (large - small);
        }
    }
    THRESHOLDS[THRESHOLDS.len() - 1].1
}
