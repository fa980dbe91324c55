//! Chooses the pairs that are worth scoring, so that the work grows with the class and not with its
//! square.

use std::collections::BTreeSet;

use super::score::Profile;
use crate::support::parallel;

/// Among the programs that have a fragment, each is paired with this many on either side. Two copies
/// share so many rare fragments that they are neighbours in some.
const NEIGHBOURS: usize = 12;
/// Each program is scored against the others that share the most with it, up to this many.
const CLOSEST_COUNT: usize = 30;
/// The number of pairs from which a typical score is estimated.
const SAMPLE_SIZE: usize = 4000;

/// Returns, for each program, the later programs that it should be scored against.
pub fn likely_pairs(
    profiles: &[Profile],
    fragment_count: usize,
    may_compare: &(dyn Fn(usize, usize) -> bool + Sync),
) -> Vec<BTreeSet<usize>> {
    let mut holders: Vec<Vec<u32>> = vec![Vec::new(); fragment_count];
    for (profile, program) in profiles.iter().zip(0..) {
        for fragment in profile.shared.iter().filter(|fragment| fragment.is_rare) {
            holders[fragment.number as usize].push(program);
        }
    }
    let programs = Vec::from_iter(0..profiles.len());
    let closest = parallel::map(parallel::cores(), &programs, |program| {
        let mut others = sharing_with(*program, profiles, &holders);
        others.retain(|other| may_compare(*program, *other));
        others.truncate(CLOSEST_COUNT);
        others
    });
    let mut pairs = vec![BTreeSet::new(); profiles.len()];
    for (program, others) in closest.into_iter().enumerate() {
        for other in others {
            pairs[program.min(other)].insert(program.max(other));
        }
    }
    pairs
}

/// Returns the programs that share rare fragments with this one, from the closest down.
fn sharing_with(program: usize, profiles: &[Profile], holders: &[Vec<u32>]) -> Vec<usize> {
    let mut shared_weights = vec![0.0; profiles.len()];
    let mut others = Vec::new();
    for fragment in &profiles[program].shared {
        let holders = &holders[fragment.number as usize];
        let place = holders.partition_point(|holder| (*holder as usize) < program);
        let nearby = place.saturating_sub(NEIGHBOURS)..holders.len().min(place + NEIGHBOURS + 1);
        for other in holders[nearby].iter().map(|holder| *holder as usize) {
            if shared_weights[other] == 0.0 {
                others.push(other);
            }
            shared_weights[other] += fragment.weight * fragment.weight;
        }
    }
    // A long program shares something with everyone, and must not crowd out a short copy.
    let closeness =
        |other: &usize| shared_weights[*other] / (profiles[*other].rare_size() as f32 + 1.0).sqrt();
    others.sort_by(|a, b| closeness(b).total_cmp(&closeness(a)));
    others
}

/// Returns every later program for each one.
pub fn all_pairs(program_count: usize) -> Vec<BTreeSet<usize>> {
    let later = |program: usize| (program + 1..program_count).collect();
    (0..program_count).map(later).collect()
}

/// Returns pairs that are spread evenly over the class, whatever their programs are like.
pub fn sample_pairs(program_count: usize) -> Vec<BTreeSet<usize>> {
    let partner_count = SAMPLE_SIZE
        .div_ceil(program_count.max(1))
        .min(program_count / 2);
    let mut pairs = vec![BTreeSet::new(); program_count];
    for program in 0..program_count {
        for partner in 1..=partner_count {
            let distance = partner * (program_count / 2) / partner_count;
            let other = (program + distance) % program_count;
            pairs[program.min(other)].insert(program.max(other));
        }
    }
    pairs
}
