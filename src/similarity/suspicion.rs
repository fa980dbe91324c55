//! Decides which pairs are alike enough for a person to look at. It rests on nothing that the
//! starter code or most of the class has.

use super::score::{Likeness, Profile};

/// With fewer rare symbols than this, honest programs are too often the same.
const MIN_SIZE: usize = 70;

pub fn is_too_short(profile: &Profile) -> bool {
    profile.rare_size() < MIN_SIZE
}

/// `typical_score` is that of the class's middle pair.
pub fn is_suspicious(likeness: &Likeness, pair: [&Profile; 2], typical_score: f32) -> bool {
    let size = pair[0].rare_size().min(pair[1].rare_size());
    if std::env::var_os("DUMP").is_some() {
        eprintln!(
            "D {} {} {} {} {} {}",
            likeness.score,
            likeness.rare_score,
            size,
            pair[0].rare_size().max(pair[1].rare_size()),
            likeness.very_rare_run_count,
            typical_score
        );
    }
    size >= MIN_SIZE && likeness.rare_score >= 0.6
}
