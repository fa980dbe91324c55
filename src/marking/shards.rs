//! Splitting a class over several machines, and joining the results.

use std::str::FromStr;

use crate::model::results::{Results, Shard};
use crate::submission::intake::class::Class;
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::text;

/// `K/N` on the command line.
#[derive(Clone, Copy)]
pub struct Part {
    index: u32,
    count: u32,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let part = written.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        part.filter(|part| (1..=part.count).contains(&part.index) && part.count <= 100_000)
            .ok_or("write K/N, with K from 1 to N, as in 2/8".to_owned())
    }
}

impl Part {
    /// Keeps this part's students. Each stays in one part, whoever else joins or leaves the class.
    pub fn select<'a>(self, classes: impl Iterator<Item = &'a mut Class>) -> Shard {
        let mut everyone: Vec<Vec<String>> = Vec::new();
        for class in classes {
            everyone.push(
                class
                    .students
                    .iter()
                    .map(|student| student.key.clone())
                    .collect(),
            );
            class.students.retain(|student| {
                let [a, b, c, d, ..] = Digest::of_bytes(student.key.as_bytes()).0;
                u32::from_be_bytes([a, b, c, d]) % self.count + 1 == self.index
            });
        }
        Shard {
            index: self.index,
            count: self.count,
            class: Digest::of(&everyone).short(),
        }
    }
}

/// Each of `parts` is named for the messages.
pub fn merge(parts: Vec<(String, Results)>) -> Result<Results, Error> {
    let mut seen: Vec<(u32, String)> = Vec::new();
    let mut merged: Option<(Shard, Results)> = None;
    for (name, mut part) in parts {
        let Some(shard) = part.shard.take() else {
            return Err(Error::input(
                format!("{name} is not a shard"),
                "give the folders that `grader run --shard K/N --out DIR` wrote",
            ));
        };
        if let Some((_, other)) = seen.iter().find(|(index, _)| *index == shard.index) {
            return Err(Error::input(
                format!("{other} and {name} are both shard {}", shard.index),
                "give each shard once",
            ));
        }
        seen.push((shard.index, name.clone()));
        let Some((first, all)) = &mut merged else {
            merged = Some((shard, part));
            continue;
        };
        let differences = [
            ("number of shards", shard.count != first.count),
            ("students in the class", shard.class != first.class),
            ("version of the grader", part.grader != all.grader),
            ("sandbox level", part.sandbox != all.sandbox),
            ("rubrics or toolchains", part.assignments != all.assignments),
        ];
        if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
            return Err(Error::input(
                format!("{name} and {} differ in the {what}", seen[0].1),
                "grade every shard again, with one command and set-up",
            ));
        }
        all.submissions.append(&mut part.submissions);
    }
    let (first, mut all) = merged.ok_or_else(|| {
        Error::input(
            "there is nothing to merge",
            "name each shard's results folder",
        )
    })?;
    let missing: Vec<String> = (1..=first.count)
        .filter(|index| !seen.iter().any(|(other, _)| other == index))
        .map(|index| format!("{index}/{}", first.count))
        .collect();
    if !missing.is_empty() {
        return Err(Error::input(
            format!(
                "no results were given for shard {}",
                text::clip(&text::list(missing, "or"), 200)
            ),
            "run what is missing, and name every shard's folder",
        ));
    }
    all.submissions.sort_by(|a, b| a.key().cmp(&b.key()));
    Ok(all)
}
