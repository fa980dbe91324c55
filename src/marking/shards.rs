//! Splits a class over several machines, and joins their results.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::model::results::{Ledger, Results, Shard};
use crate::submission::intake::class::ClassSubmissions;
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::text;

const MAX_SHARDS: u32 = 100_000;
const MAX_MISSING_LIST_CHARS: usize = 200;

/// The shard that a run is to grade, which is written `K/N` on the command line.
#[derive(Clone, Copy)]
pub struct ShardSelector {
    /// Shards are counted from 1.
    index: u32,
    count: u32,
}

impl FromStr for ShardSelector {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        if let Some((index, count)) = written.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && (1..=count).contains(&index)
            && count <= MAX_SHARDS
        {
            return Ok(Self { index, count });
        }
        Err("write K/N, with K from 1 to N, as in 2/8".to_owned())
    }
}

impl ShardSelector {
    /// Removes the students of other shards from `classes`, and returns a record of this shard.
    pub fn select<'a>(self, classes: impl Iterator<Item = &'a mut ClassSubmissions>) -> Shard {
        let mut keys_by_class: Vec<Vec<String>> = Vec::new();
        for class in classes {
            let keys = class.students.iter().map(|student| student.key.clone());
            keys_by_class.push(keys.collect());
            class.students.retain(|student| self.contains(&student.key));
        }
        Shard {
            index: self.index,
            count: self.count,
            class: Digest::of(&keys_by_class).short(),
        }
    }

    /// A hash decides, so a student stays in one shard whoever else joins or leaves the class.
    fn contains(self, student_key: &str) -> bool {
        let [a, b, c, d, ..] = Digest::of_bytes(student_key.as_bytes()).0;
        u32::from_be_bytes([a, b, c, d]) % self.count + 1 == self.index
    }
}

/// Joins the results of all the shards of one run. Each comes with its name, for the messages.
pub fn merge(named_results: Vec<(String, Results)>) -> Result<Results, Error> {
    let mut remaining = named_results.into_iter();
    let Some((first_name, mut merged)) = remaining.next() else {
        return Err(Error::input(
            "there is nothing to merge",
            "name each shard's results folder",
        ));
    };
    let first_shard = take_shard(&mut merged, &first_name)?;
    let mut names_by_index = BTreeMap::from([(first_shard.index, first_name.clone())]);
    for (name, mut results) in remaining {
        let shard = take_shard(&mut results, &name)?;
        if let Some(other_name) = names_by_index.insert(shard.index, name.clone()) {
            return Err(Error::input(
                format!("{other_name} and {name} are both shard {}", shard.index),
                "give each shard once",
            ));
        }
        if let Some(subject) = difference_in_setup(&first_shard, &merged, &shard, &results) {
            return Err(Error::input(
                format!("{name} and {first_name} differ in the {subject}"),
                "grade every shard again, with one command and set-up",
            ));
        }
        merged.submissions.append(&mut results.submissions);
    }
    require_every_shard(&names_by_index, first_shard.count)?;
    merged.submissions.sort_by(|a, b| a.key().cmp(&b.key()));
    Ok(merged)
}

fn take_shard(results: &mut Results, name: &str) -> Result<Shard, Error> {
    // What each shard's folder remembers of its own runs is no part of the set-up.
    for assignment in &mut results.assignments {
        assignment.ledger = Ledger {
            reference_hash: std::mem::take(&mut assignment.ledger.reference_hash),
            ..Ledger::default()
        };
    }
    results.shard.take().ok_or_else(|| {
        Error::input(
            format!("{name} is not a shard"),
            "give the folders that `grader run --shard K/N --out DIR` wrote",
        )
    })
}

/// Names the first thing that shows that two shards are not from the same run.
fn difference_in_setup(
    shard: &Shard,
    results: &Results,
    other_shard: &Shard,
    other_results: &Results,
) -> Option<&'static str> {
    if shard.count != other_shard.count {
        Some("number of shards")
    } else if shard.class != other_shard.class {
        Some("students in the class")
    } else if results.grader != other_results.grader {
        Some("version of the grader")
    } else if results.sandbox != other_results.sandbox {
        Some("sandbox level")
    } else if reference_hashes(results) != reference_hashes(other_results) {
        Some("reference solution")
    } else if results.assignments != other_results.assignments {
        Some("rubrics or toolchains")
    } else {
        None
    }
}

fn reference_hashes(results: &Results) -> Vec<&str> {
    let assignments = results.assignments.iter();
    assignments
        .map(|assignment| assignment.ledger.reference_hash.as_str())
        .collect()
}

fn require_every_shard(names_by_index: &BTreeMap<u32, String>, count: u32) -> Result<(), Error> {
    let missing: Vec<String> = (1..=count)
        .filter(|index| !names_by_index.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let list = text::clip(&text::list(missing, "or"), MAX_MISSING_LIST_CHARS);
    Err(Error::input(
        format!("no results were given for shard {list}"),
        "run what is missing, and name every shard's folder",
    ))
}
