//! Chooses cases to run again, to find out whether luck decides them.

use std::time::{Duration, Instant};

use crate::judge::TestedCode;
use crate::languages::features::Variation;

/// Repeating stops after this long. That can only cost a flag, and never changes a mark.
const MAX_TIME: Duration = Duration::from_secs(2);

/// Returns how many more runs the cases of one check are worth, going by the program's source.
pub fn runs_worth_making(code: TestedCode<'_>) -> usize {
    let variation = variation_of(code);
    let source = source_of(code);
    if variation.has_sign_in(&source) || (variation.seeds_from_the_clock)(&source) {
        16
    } else if variation.is_always_possible {
        4
    } else {
        0
    }
}

/// Such a program does the same all through one second, so running it again soon shows nothing.
pub fn seeds_from_the_clock(code: TestedCode<'_>) -> bool {
    (variation_of(code).seeds_from_the_clock)(&source_of(code))
}

fn variation_of(code: TestedCode<'_>) -> &'static Variation {
    &code.project.language.features().variation
}

fn source_of(code: TestedCode<'_>) -> String {
    let files = code.project.files_of(code.files);
    let texts: Vec<&str> = files.iter().map(|file| &*file.text).collect();
    texts.join("\n")
}

/// Returns whether [`rounds`] may have run out of time, if it was called at `start`.
pub fn is_time_up(start: Instant) -> bool {
    start.elapsed() >= MAX_TIME
}

/// Goes round `cases` for so many `runs`, or until the time is up. Each case comes with the number
/// of its round, counted from 1.
pub fn rounds<T>(cases: &[T], runs: usize) -> impl Iterator<Item = (&T, u32)> {
    let start = Instant::now();
    let all = (1..=runs as u32).flat_map(|round| cases.iter().map(move |case| (case, round)));
    let in_time = all
        .enumerate()
        .take_while(move |(made, _)| *made == 0 || !is_time_up(start));
    in_time.map(|(_, run)| run).take(runs)
}
