//! Judges whether the source does without the forbidden constructs, and uses the required ones.

use std::collections::BTreeSet;

use super::{Verdict, quote_line};
use crate::model::results::Finding;
use crate::rubric::Rubric;
use crate::syntax::SourceFile;
use crate::syntax::calls::{CallGraph, Certainty};
use crate::syntax::constructs::Construct;

const MAX_REPORTED_USES: usize = 5;

/// A use of a `flagged` construct costs nothing, but the instructor is told of it.
pub fn forbid(forbidden: &[Construct], flagged: &[Construct], files: &[&SourceFile]) -> Verdict {
    let mut findings = Vec::new();
    for found in first_uses(forbidden, files) {
        let message = format!("This uses {}, which is not allowed here.", found.name);
        findings.push(Finding::new(message).at(quote_line(found.file, found.line, 0)));
    }
    let mut verdict = Verdict::failing_for(findings);
    for ConstructUse { file, line, name } in first_uses(flagged, files) {
        let flag = format!("{}:{line} uses {name}, at no cost.", file.path);
        verdict.flags.push(flag);
    }
    if verdict.is_passed() {
        let watches_recursion = forbidden.iter().chain(flagged).any(is_recursion);
        let doubts = files
            .iter()
            .filter_map(|file| doubt_about(file, watches_recursion));
        verdict.flags.extend(doubts.take(MAX_REPORTED_USES));
    }
    verdict
}

fn is_recursion(construct: &Construct) -> bool {
    *construct == Construct::Recursion
}

/// Returns why `file` may use something forbidden although nothing was found, if it may.
fn doubt_about(file: &SourceFile, watches_recursion: bool) -> Option<String> {
    if file.root().is_none() {
        return Some(not_parsed(file));
    }
    let graph = watches_recursion.then(|| CallGraph::of(file))?;
    let sure = graph.recursive_lines(Certainty::Sure);
    let conceivable = graph.recursive_lines(Certainty::Unlikely);
    let line = conceivable.difference(&sure).next()?;
    Some(may_be_recursion(file, *line, "It cost nothing."))
}

fn may_be_recursion(file: &SourceFile, line: usize, consequence: &str) -> String {
    format!(
        "{}:{line} may be recursion, but the grader cannot tell what it calls, or when. {consequence}",
        file.path
    )
}

fn not_parsed(file: &SourceFile) -> String {
    format!(
        "{} could not be parsed in full, so a construct may have been missed.",
        file.path
    )
}

/// If there is a `method`, the constructs must be in it or in what it calls.
pub fn require(
    required: &[Construct],
    method: Option<&str>,
    files: &[&SourceFile],
    rubric: &Rubric,
) -> Verdict {
    let search = Search {
        graphs: files
            .iter()
            .map(|file| (*file, CallGraph::of(file)))
            .collect(),
        within: method.map(|method| rubric.names_for(method).into_iter().collect()),
    };
    let subject = match method {
        Some(method) => format!("`{method}`"),
        None => "The code".to_owned(),
    };
    let mut findings = Vec::new();
    let mut flags = Vec::new();
    for construct in required {
        if search.find(construct, Certainty::Sure).is_some() {
            continue;
        }
        if let Some((file, line)) = search.find(construct, Certainty::Possible) {
            flags.push(describe_doubt(construct, file, line, "It was counted."));
            continue;
        }
        if let Some((file, line)) = search.find(construct, Certainty::Unlikely) {
            let consequence = "It was taken for a call to the library.";
            flags.push(describe_doubt(construct, file, line, consequence));
        } else if let Some(file) = search.find_in_other_files(construct) {
            flags.push(format!(
                "{} uses {construct}, and {subject} may call that. Only its own file counts.",
                file.path
            ));
        }
        let construct = files
            .first()
            .map_or(construct.to_string(), |file| describe(construct, file));
        findings.push(Finding::new(format!("{subject} does not use {construct}.")));
    }
    if !findings.is_empty() {
        if let Some(file) = files.iter().find(|file| file.root().is_none()) {
            let finding = Finding::new("The grader could not read this code, so a person will.");
            return Verdict::pending(finding).flagged(not_parsed(file));
        }
        let broken = files.iter().find(|file| !file.is_well_formed());
        flags.extend(broken.map(|file| not_parsed(file)));
    }
    Verdict {
        flags,
        ..Verdict::failing_for(findings)
    }
}

fn describe_doubt(
    construct: &Construct,
    file: &SourceFile,
    line: usize,
    consequence: &str,
) -> String {
    if is_recursion(construct) {
        return may_be_recursion(file, line, consequence);
    }
    format!(
        "{} uses {construct}, but the grader cannot tell whether the method calls that code. \
         {consequence}",
        file.path
    )
}

/// Returns what feedback calls a construct in the language of `file`.
fn describe(construct: &Construct, file: &SourceFile) -> String {
    match file.syntax().grammar() {
        Some(grammar) => grammar.construct_words.describe(construct),
        None => construct.to_string(),
    }
}

/// The code in which a required construct may be.
struct Search<'a> {
    graphs: Vec<(&'a SourceFile, CallGraph<'a>)>,
    /// The names of the method that must reach it, if there is one.
    within: Option<BTreeSet<&'a str>>,
}

impl<'a> Search<'a> {
    /// Returns the first file in which a use counts, by calls that are `at_least` so certain, and
    /// the line of its first use.
    fn find(&self, construct: &Construct, at_least: Certainty) -> Option<(&'a SourceFile, usize)> {
        self.graphs.iter().find_map(|(file, graph)| {
            let lines = lines_using(construct, file, graph, at_least);
            let first = *lines.first()?;
            let names = self.within.as_ref();
            let counts = names.is_none_or(|names| graph.reaches(names, &lines, at_least));
            counts.then_some((*file, first))
        })
    }

    /// Returns a file that uses the construct in a function which the method's own file calls.
    fn find_in_other_files(&self, construct: &Construct) -> Option<&'a SourceFile> {
        let names = self.within.as_ref()?;
        let (own_file, own_graph) = self
            .graphs
            .iter()
            .find(|(_, graph)| graph.defines_any(names))?;
        let mut others = self
            .graphs
            .iter()
            .filter(|(file, _)| file.path != own_file.path);
        let (file, _) = others.find(|(file, graph)| {
            let lines = lines_using(construct, file, graph, Certainty::Possible);
            graph.reaches(own_graph.called_names(), &lines, Certainty::Possible)
        })?;
        Some(file)
    }
}

fn lines_using(
    construct: &Construct,
    file: &SourceFile,
    graph: &CallGraph<'_>,
    at_least: Certainty,
) -> BTreeSet<usize> {
    if is_recursion(construct) {
        graph.recursive_lines(at_least)
    } else {
        file.syntax().lines_using(construct, file)
    }
}

struct ConstructUse<'a> {
    file: &'a SourceFile,
    line: usize,
    /// What feedback calls the construct.
    name: String,
}

/// Returns the first few uses of `constructs`, by file and then by line.
fn first_uses<'a>(constructs: &[Construct], files: &[&'a SourceFile]) -> Vec<ConstructUse<'a>> {
    let mut uses = Vec::new();
    for &file in files {
        let mut uses_in_file = Vec::new();
        for construct in constructs {
            for line in file.syntax().lines_using(construct, file) {
                let name = describe(construct, file);
                uses_in_file.push(ConstructUse { file, line, name });
            }
        }
        uses_in_file.sort_by(|a, b| (a.line, &a.name).cmp(&(b.line, &b.name)));
        uses.append(&mut uses_in_file);
    }
    uses.truncate(MAX_REPORTED_USES);
    uses
}
