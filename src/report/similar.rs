//! Prints what `grader similar` found, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::{BOLD, DIM, NOTICE};
use crate::model::similarity::{
    Comparison, Findings, MIN_CLASS_TO_TELL_COMMON_CODE, ScoredPair, ShownPair, VERSION, WhyShown,
};
use crate::support::text;

const MAX_NAMES_IN_LINE: usize = 10;

pub const CAUTION: &str =
    "A score says how alike two programs are, and not who copied or whether anyone did.";

#[derive(Serialize)]
struct JsonReport<'a> {
    version: u32,
    pairs: Vec<JsonPair<'a>>,
    assignments: Vec<Value>,
}

#[derive(Serialize)]
struct JsonPair<'a> {
    a: &'a str,
    b: &'a str,
    score: f64,
    suspicious: bool,
    assignment: &'a str,
    /// Whether `b` came from `--against`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known: bool,
}

pub fn json(all_findings: &[Findings]) -> String {
    let mut pairs = Vec::new();
    for Findings {
        comparison,
        pairs: scored,
    } in all_findings
    {
        for pair in scored {
            let [a, b] = comparison.programs_of(pair);
            pairs.push(JsonPair {
                a: &a.name,
                b: &b.name,
                score: rounded(pair.score),
                suspicious: pair.is_suspicious,
                assignment: &comparison.assignment,
                known: b.is_known,
            });
        }
    }
    let assignments = all_findings
        .iter()
        .map(|findings| describe(&findings.comparison))
        .collect();
    let report = JsonReport {
        version: VERSION,
        pairs,
        assignments,
    };
    serde_json::to_string_pretty(&report).expect("a report always serialises") + "\n"
}

fn describe(comparison: &Comparison) -> Value {
    let clusters = comparison
        .clusters
        .iter()
        .map(|cluster| names_of(comparison, &cluster.members));
    let mut same_wrong_answers = Vec::new();
    for shown in comparison
        .shown
        .iter()
        .filter(|shown| !shown.wrong_answers.is_empty())
    {
        let [a, b] = comparison.programs_of(&shown.pair);
        let criteria = Vec::from_iter(shown.wrong_answers.iter().map(|answer| &answer.criterion));
        same_wrong_answers.push(json!({ "a": a.name, "b": b.name, "criteria": criteria }));
    }
    json!({
        "name": comparison.assignment,
        "compared": comparison.students().count(),
        "typical_score": rounded(comparison.typical_score),
        "clusters": Vec::from_iter(clusters),
        "same_wrong_answers": same_wrong_answers,
        "too_short": too_short(comparison),
        "not_compared": comparison.not_compared,
    })
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 10_000.0).round() / 10_000.0
}

pub fn text(all_findings: &[Findings]) -> String {
    let mut out = String::new();
    for findings in all_findings {
        for line in lines(findings) {
            let _ = writeln!(out, "{line}");
        }
        out.push('\n');
    }
    if all_findings
        .iter()
        .any(|findings| !findings.comparison.shown.is_empty())
    {
        let _ = writeln!(out, "{DIM}{CAUTION}{DIM:#}");
    }
    out
}

fn lines(Findings { comparison, pairs }: &Findings) -> Vec<String> {
    let mut lines = vec![format!(
        "{BOLD}{}{BOLD:#}: {}",
        text::one_line(&comparison.assignment),
        headline(comparison)
    )];
    lines.extend(yardstick(comparison));
    lines.extend(
        common_code_warning(comparison).map(|warning| format!("{NOTICE}{warning}{NOTICE:#}")),
    );
    let shown_line = |(_, shown): (usize, &ShownPair)| {
        pair_line(comparison, &shown.pair, shown.wrong_answers.len())
    };
    for (index, cluster) in comparison.clusters.iter().enumerate() {
        let members = name_list(&names_of(comparison, &cluster.members));
        lines.push(format!(
            "\n{NOTICE}Cluster {}{NOTICE:#}: {members}",
            index + 1
        ));
        lines.extend(
            comparison
                .shown_for(WhyShown::InCluster(index))
                .map(shown_line),
        );
    }
    let failing_alike = Vec::from_iter(
        comparison
            .shown_for(WhyShown::SameWrongAnswers)
            .map(shown_line),
    );
    if !failing_alike.is_empty() {
        lines.push("\nThe same rare wrong answers, from code that is not suspicious:".to_owned());
        lines.extend(failing_alike);
    }
    if pairs.iter().any(|pair| !pair.is_suspicious) {
        let answer_counts = BTreeMap::from_iter(
            comparison
                .shown
                .iter()
                .map(|shown| (shown.pair.key(), shown.wrong_answers.len())),
        );
        lines.push("\nEvery pair that shares anything:".to_owned());
        for pair in pairs {
            let line = pair_line(
                comparison,
                pair,
                answer_counts.get(&pair.key()).copied().unwrap_or(0),
            );
            lines.push(if pair.is_suspicious {
                line + " (suspicious)"
            } else {
                line
            });
        }
    }
    let too_short = too_short(comparison);
    if !too_short.is_empty() && too_short.len() < comparison.students().count() {
        lines.push(format!(
            "\nToo short to tell, apart from starter code and what most of the class has: {}",
            name_list(&too_short)
        ));
    }
    if !comparison.not_compared.is_empty() {
        lines.push("\nNot compared:".to_owned());
    }
    for each in &comparison.not_compared {
        lines.push(format!(
            "  {}: {}",
            text::one_line(&each.name),
            text::one_line(&each.reason)
        ));
    }
    lines
}

/// Says what was compared, and what came of it.
pub fn headline(comparison: &Comparison) -> String {
    let student_count = comparison.students().count();
    let mut compared = text::count(student_count, "submission");
    if student_count < comparison.programs.len() {
        compared += " and the known work";
    }
    let pair_count = comparison
        .clusters
        .iter()
        .map(|cluster| cluster.pair_count)
        .sum();
    let outcome = if comparison.programs.len() == 1 {
        "There is nothing to compare it with".to_owned()
    } else if too_short(comparison).len() == student_count {
        "Apart from starter code and what most of the class has, the programs are too short to tell copies from honest work".to_owned()
    } else if pair_count == 0 {
        "No pair is suspicious".to_owned()
    } else {
        let clusters = text::count(comparison.clusters.len(), "cluster");
        let found = format!(
            "Found {} in {clusters}",
            text::count(pair_count, "suspicious pair")
        );
        if comparison.programs.len() < MIN_CLASS_TO_TELL_COMMON_CODE {
            found + ", though in so small a class honest pairs can look alike too"
        } else {
            found
        }
    };
    format!("Read {compared}. {outcome}.")
}

/// Gives the scores that show how far a pair stands out from the class.
pub fn yardstick(comparison: &Comparison) -> Option<String> {
    let typical = format!("A typical pair scores {:.2}", comparison.typical_score);
    match comparison.highest_other_score {
        Some(score) => {
            let among = if too_short(comparison).is_empty() {
                ""
            } else {
                " or too short"
            };
            Some(format!(
                "{typical}, and the closest pair that is not suspicious{among} scores {score:.2}."
            ))
        }
        None if comparison.clusters.is_empty() || comparison.programs.len() <= 2 => None,
        None => Some(typical + "."),
    }
}

/// A source that most of the class copied makes no pair suspicious, and must not pass unremarked.
pub fn common_code_warning(comparison: &Comparison) -> Option<String> {
    let count = comparison
        .students()
        .filter(|program| program.is_mostly_common)
        .count();
    (count > 1).then(|| {
        format!(
            "{count} submissions have little but code that most of the class has. If you gave that \
             code out, name it with `--starter`. If not, they may have one source: `--all` ranks their pairs."
        )
    })
}

pub fn too_short(comparison: &Comparison) -> Vec<&str> {
    let students = comparison.students().filter(|program| program.is_too_short);
    students.map(|program| program.name.as_str()).collect()
}

fn pair_line(comparison: &Comparison, pair: &ScoredPair, wrong_answer_count: usize) -> String {
    let [a, b] = comparison
        .programs_of(pair)
        .map(|program| text::one_line(&program.name));
    let line = format!("  {:.2}  {a} and {b}", pair.score);
    match wrong_answer_count {
        0 => line,
        count => format!(
            "{line}, with {} in common",
            text::count(count, "rare wrong answer")
        ),
    }
}

fn names_of<'a>(comparison: &'a Comparison, indexes: &[usize]) -> Vec<&'a str> {
    indexes
        .iter()
        .map(|index| comparison.programs[*index].name.as_str())
        .collect()
}

fn name_list(names: &[&str]) -> String {
    let mut listed = Vec::from_iter(
        names
            .iter()
            .take(MAX_NAMES_IN_LINE)
            .map(|name| text::one_line(name)),
    );
    if names.len() > listed.len() {
        listed.push(format!("{} more", names.len() - listed.len()));
    }
    text::list(listed, "and")
}
