//! Holds the scores against the labels of two public sets.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::class::{Class, Verdict};

const LEVEL_COUNT: usize = 6;

/// Each task is a class. A copy or an independent program is scored against the task's original.
pub fn of_ir_plag(folder: &Path) {
    let mut independent = Vec::new();
    let mut among_independent = Vec::new();
    let mut copies: [Vec<Verdict>; LEVEL_COUNT] = Default::default();
    let mut lone_copies: [Vec<Verdict>; LEVEL_COUNT] = Default::default();
    for task in entries(folder).into_iter().filter(|path| path.is_dir()) {
        let mut honest = vec![program_in(&task.join("original"))];
        honest.extend(
            entries(&task.join("non-plagiarized"))
                .iter()
                .map(|each| program_in(each)),
        );
        let mut all = honest.clone();
        let mut levels = Vec::new();
        for level in 0..LEVEL_COUNT {
            for copy in entries(&task.join(format!("plagiarized/L{}", level + 1))) {
                levels.push((all.len(), level));
                all.push(program_in(&copy));
            }
        }
        let verdict = compare(&all);
        independent.extend((1..honest.len()).map(|index| verdict(0, index)));
        among_independent.extend(pairs_below(honest.len()).map(|(a, b)| verdict(a, b)));
        for (index, level) in levels {
            copies[level].push(verdict(0, index));
            let with_one_copy = [&honest[..], &all[index..=index]].concat();
            lone_copies[level].push(compare(&with_one_copy)(0, honest.len()));
        }
    }
    for (level, (copies, lone)) in copies.iter().zip(&lone_copies).enumerate() {
        println!(
            "IR-Plag level {}: AUC {:.3}; suspicious: {}, and as the only copy in the class: {}",
            level + 1,
            area_under_curve(copies, &independent),
            suspicious_share(copies),
            suspicious_share(lone)
        );
    }
    println!(
        "IR-Plag independent pairs that are suspicious: {}",
        suspicious_share(&among_independent)
    );
}

/// All the Java files are one class.
pub fn of_soco(folder: &Path) {
    let files = entries(&folder.join("java"));
    let name = |index: usize| files[index].file_name().expect("a name").to_string_lossy();
    let labels = fs::read_to_string(folder.join("SOCO14-java.qrel")).expect("the labels");
    let labelled = BTreeSet::from_iter(
        labels
            .lines()
            .map(|line| BTreeSet::from_iter(line.split_whitespace())),
    );
    let verdict = compare(&Vec::from_iter(
        files.iter().map(|file| without_class_names(file)),
    ));
    let (mut copies, mut others) = (Vec::new(), Vec::new());
    for (a, b) in pairs_below(files.len()) {
        let is_copy = labelled.contains(&BTreeSet::from([&*name(a), &*name(b)]));
        if is_copy { &mut copies } else { &mut others }.push(verdict(a, b));
    }
    println!(
        "SOCO: average precision {:.3}; suspicious: {} labelled pairs, and {} others",
        average_precision(&copies, &others),
        suspicious_share(&copies),
        suspicious_share(&others)
    );
}

/// Returns a function from the indexes of two programs to what was said of them.
fn compare(programs: &[String]) -> impl Fn(usize, usize) -> Verdict + use<> {
    let class = Class::new();
    for (index, program) in programs.iter().enumerate() {
        class.add(&index.to_string(), program);
    }
    let pairs = class.every_pair();
    move |a, b| pairs.get(&a.to_string(), &b.to_string())
}

fn pairs_below(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// Returns the chance that a copy scores more than another pair does. A tie counts half.
fn area_under_curve(copies: &[Verdict], others: &[Verdict]) -> f64 {
    let mut half_wins = 0;
    for copy in copies {
        half_wins += others
            .iter()
            .filter(|other| other.score < copy.score)
            .count();
        half_wins += others
            .iter()
            .filter(|other| other.score <= copy.score)
            .count();
    }
    half_wins as f64 / (2 * copies.len() * others.len()) as f64
}

/// Returns the mean, over the copies, of the share of copies among the pairs that score as much.
fn average_precision(copies: &[Verdict], others: &[Verdict]) -> f64 {
    let precision_at = |copy: &Verdict| {
        let reaching =
            |pairs: &[Verdict]| pairs.iter().filter(|pair| pair.score >= copy.score).count() as f64;
        reaching(copies) / (reaching(copies) + reaching(others))
    };
    copies.iter().map(precision_at).sum::<f64>() / copies.len() as f64
}

fn suspicious_share(verdicts: &[Verdict]) -> String {
    let count = verdicts
        .iter()
        .filter(|verdict| verdict.is_suspicious)
        .count();
    format!("{count} of {}", verdicts.len())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|cause| panic!("{}: {cause}", folder.display()));
    let mut paths = Vec::from_iter(entries.map(|entry| entry.expect("an entry").path()));
    paths.sort();
    paths
}

fn program_in(folder: &Path) -> String {
    entries(folder)
        .iter()
        .map(|file| without_class_names(file))
        .collect()
}

/// The names of the classes give the labels away.
fn without_class_names(file: &Path) -> String {
    let original = String::from_utf8_lossy(&fs::read(file).expect("a file")).into_owned();
    let declaration = Regex::new(r"\bclass\s+(\w+)\s*(\{|extends|implements)").expect("a pattern");
    let mut text = original.clone();
    for (number, found) in declaration.captures_iter(&original).enumerate() {
        let name = Regex::new(&format!(r"\b{}\b", &found[1])).expect("a pattern");
        text = name
            .replace_all(&text, format!("Class{number}"))
            .into_owned();
    }
    text
}
