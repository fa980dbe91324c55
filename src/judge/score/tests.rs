use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

const CHECK: &str = "[[criterion.check]]\nkind = 'run'\ncases = ['a']\n";

fn rubric(body: &str) -> Rubric {
    let source = format!("version = 1\nlanguage = 'java'\n{body}");
    Rubric::parse(Path::new("r.toml"), &source, None)
        .map_err(|error| error.to_string())
        .unwrap()
}

fn criterion(id: &str, keys: &str, checks: &str) -> String {
    format!("[[criterion]]\nid = '{id}'\n{keys}\n{checks}")
}

fn right(right: usize, of: usize) -> Verdict {
    Verdict::with_outcome(Outcome::Judged { right, of })
}

fn summary(graded: &GradedSubmission) -> String {
    let points = |score: Option<Points>| score.map_or("-".to_owned(), |score| score.to_string());
    let criteria: Vec<String> = graded
        .sheet
        .criteria
        .iter()
        .map(|result| format!("{} {:?}", points(result.score), result.status))
        .collect();
    format!(
        "{} of {}: {}",
        points(graded.sheet.score),
        graded.sheet.max,
        criteria.join(", ")
    )
}

#[test]
fn ten_points_over_three_checks() {
    let rubric = rubric(&criterion("a", "points = 10", &CHECK.repeat(3)));
    let with = |passed: [usize; 3]| {
        summary(&score(
            &rubric,
            vec![passed.map(|passed| right(passed, 1)).into()],
        ))
    };
    assert_eq!(with([1, 1, 1]), "10 of 10: 10 Passed");
    for two in [[0, 1, 1], [1, 0, 1], [1, 1, 0]] {
        assert_eq!(with(two), "6.67 of 10: 6.67 Partial");
    }
}

#[test]
fn nearly_everything_is_not_everything() {
    let rubric = rubric(&criterion(
        "a",
        "points = 100",
        &format!("{CHECK}partial = true"),
    ));
    assert_eq!(
        summary(&score(&rubric, vec![vec![right(249, 250)]])),
        "99.6 of 100: 99.6 Partial"
    );
    assert_eq!(
        summary(&score(&rubric, vec![vec![right(999_999, 1_000_000)]])),
        "99.99 of 100: 99.99 Partial"
    );
}

#[test]
fn outcomes_stay_apart() {
    let rubric = rubric(
        &[
            criterion("a", "points = 4", CHECK),
            criterion("b", "points = 1\nextra = true\nneeds = 'a'", CHECK),
            criterion("c", "points = 5\nmanual = true", ""),
        ]
        .concat(),
    );
    let with = |first: Verdict| {
        summary(&score(
            &rubric,
            vec![vec![first], vec![right(1, 1)], vec![]],
        ))
    };
    assert_eq!(with(right(2, 2)), "5 of 9: 4 Passed, 1 Passed, - Pending");
    assert_eq!(with(right(1, 2)), "0 of 9: 0 Failed, 0 Blocked, - Pending");
    assert_eq!(
        with(Verdict::default()),
        "- of 9: - Ungraded, - Ungraded, - Pending"
    );
}

#[test]
fn a_penalty_takes_no_more_than_its_criterion() {
    let penalty = |costs: &str| {
        format!("[[penalty]]\nkind = 'forbid'\nconstructs = 'if'\non = 'a'\ncosts = {costs}\n")
    };
    for (costs, expected) in [
        ("'100%'", "0 Failed"),
        ("'25%'", "6 Partial"),
        ("3", "5 Partial"),
        ("50", "0 Failed"),
    ] {
        let rubric = rubric(
            &[
                criterion("a", "points = 8", CHECK),
                criterion("b", "points = 2", CHECK),
                penalty(costs),
            ]
            .concat(),
        );
        let graded = score(
            &rubric,
            vec![vec![right(1, 1), right(0, 1)], vec![right(1, 1)]],
        );
        assert!(
            summary(&graded).ends_with(&format!(": {expected}, 2 Passed")),
            "{costs}: {}",
            summary(&graded)
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn scores_are_bounded_and_never_fall_as_more_passes(
        hundredths in 1..100_000_i64,
        checks in vec((0..=7_usize, any::<bool>()), 1..6),
        improved: prop::sample::Index,
    ) {
        let points = Points::from_hundredths(hundredths);
        let written: String = checks
            .iter()
            .map(|(_, partial)| format!("{CHECK}partial = {partial}\n"))
            .collect();
        let rubric = rubric(&criterion("a", &format!("points = {points}"), &written));
        let total = |passed: &[usize]| {
            let verdicts = passed.iter().map(|passed| right(*passed, 7)).collect();
            score(&rubric, vec![verdicts]).sheet.score.unwrap()
        };
        let mut passed: Vec<usize> = checks.iter().map(|(passed, _)| *passed).collect();
        let before = total(&passed);
        prop_assert_eq!(before == points, passed.iter().all(|passed| *passed == 7));
        *improved.get_mut(&mut passed) = 7;
        prop_assert!(before <= total(&passed) && total(&passed) <= points);
    }

    #[test]
    fn the_lowest_cap_that_applies_holds(
        compile_cap in 0..30_i64,
        nothing_cap in 0..30_i64,
        compiles: bool,
        earns: bool,
    ) {
        let rubric = rubric(&[
            criterion("a", "points = 20", CHECK),
            criterion("b", "points = 5", CHECK),
            criterion("c", "points = 0", CHECK),
            format!("[[cap]]\nmax = {compile_cap}\nif_not_compiling = true\n"),
            format!("[[cap]]\nmax = {nothing_cap}\nif_nothing_from = 'b'\n"),
        ].concat());
        let building = if compiles {
            right(1, 1)
        } else {
            Verdict::with_outcome(Outcome::DoesNotCompile)
        };
        let verdicts = vec![vec![right(1, 1)], vec![right(earns.into(), 1)], vec![building]];
        let sheet = score(&rubric, verdicts).sheet;

        let uncapped = if earns { 25 } else { 20 };
        let mut expected = uncapped;
        if !compiles {
            expected = compile_cap.min(expected);
        }
        if !earns {
            expected = nothing_cap.min(expected);
        }
        prop_assert_eq!(sheet.score, Some(Points::from_hundredths(100 * expected)));
        prop_assert_eq!(sheet.cap.is_some(), expected < uncapped);
    }
}
