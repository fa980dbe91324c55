//! Compares a class, and gathers the evidence for the pairs that a person should see.

use std::collections::BTreeSet;

use super::class::{Class, Coverage};
use super::wrong_answers::{self, WrongAnswers};
use super::{GivenCode, Program, clusters, matching_parts};
use crate::model::results::GradedSubmission;
use crate::model::similarity::{
    ComparedProgram, Comparison, Findings, ScoredPair, ShownPair, SourceText, VERSION, WhyShown,
};
use crate::support::parallel;

/// The most pairs that are shown only for their wrong answers. In a large class many share one by chance.
const MAX_PAIRS_THAT_FAIL_ALIKE: usize = 20;
/// The number of pairs that are shown with [`Coverage::EveryPair`] only because they are close.
const CLOSE_PAIR_COUNT: usize = 20;

/// `results` are those of the same assignment, if it has been graded.
pub fn compare(
    assignment: &str,
    programs: &[Program],
    given: &GivenCode,
    results: &[&GradedSubmission],
    coverage: Coverage,
) -> Findings {
    let class = Class::new(programs, given);
    let all_pairs = class.pairs(coverage);
    let suspicious = Vec::from_iter(all_pairs.iter().filter(|pair| pair.is_suspicious).copied());
    let wrong_answers = wrong_answers::find(programs, results);

    let mut chosen = Vec::new();
    let mut clusters = Vec::new();
    for (cluster, pairs) in clusters::find(&suspicious, programs.len()) {
        let reason = WhyShown::InCluster(clusters.len());
        chosen.extend(pairs.into_iter().map(|pair| (pair, reason)));
        clusters.push(cluster);
    }
    let failing_alike = pairs_that_fail_alike(&class, &wrong_answers);
    chosen.extend(
        failing_alike
            .iter()
            .map(|pair| (*pair, WhyShown::SameWrongAnswers)),
    );
    let others = || all_pairs.iter().filter(|pair| !pair.is_suspicious);
    if coverage == Coverage::EveryPair {
        let is_chosen =
            |pair: &ScoredPair| failing_alike.iter().any(|each| each.key() == pair.key());
        let close = others()
            .filter(|pair| !is_chosen(pair))
            .take(CLOSE_PAIR_COUNT);
        chosen.extend(close.map(|pair| (*pair, WhyShown::Close)));
    }
    let shown = parallel::map(parallel::cores(), &chosen, |(pair, reason)| ShownPair {
        pair: *pair,
        reason: *reason,
        parts: matching_parts::find(&class, [pair.first, pair.second]),
        wrong_answers: wrong_answers
            .by_pair
            .get(&pair.key())
            .cloned()
            .unwrap_or_default(),
    });
    let can_be_judged =
        |pair: &&ScoredPair| !class.is_too_short(pair.first) && !class.is_too_short(pair.second);
    let comparison = Comparison {
        version: VERSION,
        assignment: assignment.to_owned(),
        programs: describe_programs(&class, &shown),
        not_compared: Vec::new(),
        typical_score: class.background.typical_score,
        highest_other_score: others().find(can_be_judged).map(|pair| pair.score),
        has_results: wrong_answers.has_results,
        clusters,
        shown,
    };
    let pairs = match coverage {
        Coverage::EveryPair => all_pairs,
        Coverage::Closest => suspicious,
    };
    Findings { comparison, pairs }
}

/// Returns those that are not suspicious by their code, with the most answers in common first.
fn pairs_that_fail_alike(class: &Class<'_>, wrong_answers: &WrongAnswers) -> Vec<ScoredPair> {
    let mut partners = vec![BTreeSet::new(); class.programs.len()];
    for ((first, second), answers) in &wrong_answers.by_pair {
        if answers.len() > 1 || answers[0].student_count == 2 {
            partners[*first].insert(*second);
        }
    }
    let mut pairs = class.score(&partners);
    pairs.retain(|pair| !pair.is_suspicious);
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs.sort_by_key(|pair| std::cmp::Reverse(wrong_answers.by_pair[&pair.key()].len()));
    pairs.truncate(MAX_PAIRS_THAT_FAIL_ALIKE);
    pairs
}

fn describe_programs(class: &Class<'_>, shown: &[ShownPair]) -> Vec<ComparedProgram> {
    let in_shown_pair = BTreeSet::from_iter(
        shown
            .iter()
            .flat_map(|each| [each.pair.first, each.pair.second]),
    );
    let mut described = Vec::new();
    for (index, program) in class.programs.iter().enumerate() {
        let kept = program
            .files
            .iter()
            .filter(|_| in_shown_pair.contains(&index));
        let files = kept.map(|file| SourceText {
            path: file.path.clone(),
            text: file.text.clone(),
        });
        described.push(ComparedProgram {
            name: program.name.clone(),
            is_known: program.is_known,
            is_too_short: class.is_too_short(index),
            is_mostly_common: class.is_mostly_common(index),
            files: files.collect(),
        });
    }
    described
}
