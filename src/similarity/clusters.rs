//! Joins suspicious pairs into clusters, and picks the pairs by which each cluster is shown.

use std::collections::BTreeMap;

use crate::model::similarity::{Cluster, ScoredPair};

/// A larger cluster has too many pairs to read, and is shown by the closest that link it together.
const MAX_MEMBERS_TO_SHOW_EVERY_PAIR: usize = 4;

/// `suspicious` goes from the highest score down, and so do the clusters.
pub fn find(suspicious: &[ScoredPair], program_count: usize) -> Vec<(Cluster, Vec<ScoredPair>)> {
    // Each program starts in a set of its own, which has the program's number.
    let mut set_of = Vec::from_iter(0..program_count);
    let mut sets = Vec::from_iter((0..program_count).map(|program| vec![program]));
    let mut is_link = Vec::new();
    for pair in suspicious {
        let mut both = [set_of[pair.first], set_of[pair.second]];
        is_link.push(both[0] != both[1]);
        both.sort_by_key(|set| sets[*set].len());
        let [smaller, larger] = both;
        if smaller != larger {
            for program in std::mem::take(&mut sets[smaller]) {
                set_of[program] = larger;
                sets[larger].push(program);
            }
        }
    }
    let mut places: BTreeMap<usize, usize> = BTreeMap::new();
    let mut clusters: Vec<(Cluster, Vec<ScoredPair>)> = Vec::new();
    for (pair, is_link) in suspicious.iter().zip(is_link) {
        let set = set_of[pair.first];
        let place = *places.entry(set).or_insert_with(|| {
            let mut members = std::mem::take(&mut sets[set]);
            members.sort_unstable();
            clusters.push((
                Cluster {
                    members,
                    pair_count: 0,
                },
                Vec::new(),
            ));
            clusters.len() - 1
        });
        let (cluster, shown) = &mut clusters[place];
        cluster.pair_count += 1;
        if is_link || cluster.members.len() <= MAX_MEMBERS_TO_SHOW_EVERY_PAIR {
            shown.push(*pair);
        }
    }
    clusters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(pairs: &[(usize, usize)]) -> Vec<(Vec<usize>, usize, usize)> {
        let scored = |&(first, second)| ScoredPair {
            first,
            second,
            score: 1.0,
            is_suspicious: true,
        };
        let clusters = find(&Vec::from_iter(pairs.iter().map(scored)), 9).into_iter();
        clusters
            .map(|(cluster, shown)| (cluster.members, cluster.pair_count, shown.len()))
            .collect()
    }

    #[test]
    fn pairs_that_share_a_program_make_one_cluster() {
        assert_eq!(
            describe(&[(7, 8), (0, 1), (2, 3), (1, 2), (0, 3)]),
            [(vec![7, 8], 1, 1), (vec![0, 1, 2, 3], 4, 4)]
        );
    }

    #[test]
    fn a_large_cluster_is_shown_by_the_pairs_that_link_it() {
        let every_pair = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b)));
        assert_eq!(
            describe(&Vec::from_iter(every_pair)),
            [(vec![0, 1, 2, 3, 4, 5], 15, 5)]
        );
    }
}
