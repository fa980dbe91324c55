//! The pages about what `grader similar` found.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::value::Serde;
use minijinja::{Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{PageContext, PageQuery};
use crate::marking::marks::PairDecision;
use crate::model::results::GradedSubmission;
use crate::model::similarity::{ComparedProgram, Comparison, ScoredPair, is_result_for};
use crate::report::html::class::StudentLink;
use crate::report::html::listing::Colouring;
use crate::report::html::similar::View;
use crate::review::edits;
use crate::review::people::{self, Class};
use crate::support::digest::Digest;
use crate::support::text;

/// A saved comparison, beside the results and the marks as they are now.
struct Comparing<'a> {
    context: &'a PageContext<'a>,
    comparison: &'a Comparison,
    students: BTreeMap<&'a str, (&'a GradedSubmission, &'a StudentLink)>,
}

pub fn overview(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let assignment = context.results.assignment(&query.assignment)?;
    let comparison = match context.review.comparison(&assignment.name) {
        Ok(Some(comparison)) => comparison,
        missing => {
            let problem = missing.err().map(|error| edits::describe(&error));
            return Some((
                "similar.html",
                context!(assignment => Serde(assignment), problem),
            ));
        }
    };
    let class = context.class(assignment);
    let comparing = Comparing::new(context, &comparison, &class);
    let mut found = comparing.with_view(|view| view.describe_overview());
    if context.hides_names {
        found["not_compared"].take();
    }
    let current_decision = |pair| {
        comparing
            .decision(pair)
            .filter(|saved| saved.work == comparison.work_of(pair))
    };
    let decisions = comparison
        .shown
        .iter()
        .map(|shown| current_decision(&shown.pair));
    let values = context!(
        assignment => Serde(assignment),
        found => Serde(found),
        decisions => Serde(Vec::from_iter(decisions)),
        is_out_of_date => comparing.is_out_of_date(),
    );
    Some(("similar.html", values))
}

pub fn pair(context: &PageContext<'_>, query: &PageQuery) -> Option<(&'static str, Value)> {
    let assignment = context.results.assignment(&query.assignment)?;
    let comparison = context.review.comparison(&assignment.name).ok()??;
    let class = context.class(assignment);
    let comparing = Comparing::new(context, &comparison, &class);
    let index = comparison
        .shown
        .iter()
        .position(|shown| comparing.id_of(&shown.pair) == query.id)?;
    let pair = &comparison.shown[index].pair;
    let programs = comparison.programs_of(pair);
    let first = comparing.student(programs[0]).map(|(graded, _)| graded);
    let decision = comparing.decision(pair);
    let values = context!(
        assignment => Serde(assignment),
        pair => Serde(comparing.with_view(|view| view.describe_pair(index))),
        shape => comparison.work_of(pair),
        student => first.map(people::id_of),
        work => first.map(GradedSubmission::work_with_documents),
        other => programs[1].name.clone(),
        links => Serde(Vec::from_iter(programs.iter().filter_map(|program| Some(comparing.student(program)?.1)))),
        decision => Serde(decision),
        seen => decision.map(PairDecision::describe),
        is_out_of_date => programs.iter().any(|program| comparing.has_changed(program)),
    );
    Some(("pair.html", values))
}

impl<'a> Comparing<'a> {
    fn new(context: &'a PageContext<'a>, comparison: &'a Comparison, class: &'a Class<'a>) -> Self {
        let students = class.submissions.iter().zip(&class.links);
        let students =
            students.map(|(graded, link)| (graded.sheet.student.as_str(), (*graded, link)));
        Self {
            context,
            comparison,
            students: students.collect(),
        }
    }

    fn with_view<T>(&self, describe: impl FnOnce(&View<'_>) -> T) -> T {
        let assignment = utf8_percent_encode(&self.comparison.assignment, NON_ALPHANUMERIC);
        let link = |index: usize| {
            format!(
                "pair?assignment={assignment}&id={}",
                self.id_of(&self.comparison.shown[index].pair)
            )
        };
        describe(&View {
            comparison: self.comparison,
            name: &|program| self.name_of(program),
            link: &link,
            colouring: Colouring::Syntax,
        })
    }

    /// The id stays the same when the class is compared again.
    fn id_of(&self, pair: &ScoredPair) -> String {
        Digest::of(
            &self
                .comparison
                .programs_of(pair)
                .map(|program| &program.name),
        )
        .short()
    }

    fn student(
        &self,
        program: &ComparedProgram,
    ) -> Option<(&'a GradedSubmission, &'a StudentLink)> {
        self.students
            .get(program.name.as_str())
            .copied()
            .filter(|_| !program.is_known)
    }

    fn name_of(&self, program: &ComparedProgram) -> String {
        match self.student(program) {
            Some((_, link)) => link.name.clone(),
            None if !self.context.hides_names => text::one_line(&program.name),
            None if program.is_known => "Known work".to_owned(),
            None => "A student with no result".to_owned(),
        }
    }

    fn decision(&self, pair: &ScoredPair) -> Option<&'a PairDecision> {
        let [first, second] = self.comparison.programs_of(pair);
        self.context
            .marks
            .pair((&self.comparison.assignment, &first.name), &second.name)
    }

    /// Returns whether other work was graded than was compared, as far as the comparison can tell.
    fn has_changed(&self, program: &ComparedProgram) -> bool {
        let texts = Vec::from_iter(program.files.iter().map(|file| file.text.as_str()));
        let differs = |graded: &GradedSubmission| {
            !graded.sheet.sources.is_empty() && !is_result_for(&graded.sheet, &texts)
        };
        !texts.is_empty()
            && self
                .student(program)
                .is_some_and(|(graded, _)| differs(graded))
    }

    fn is_out_of_date(&self) -> bool {
        let left_out = self
            .comparison
            .not_compared
            .iter()
            .map(|each| each.name.as_str());
        let read = BTreeSet::from_iter(
            self.comparison
                .students()
                .map(|each| each.name.as_str())
                .chain(left_out),
        );
        let differs = |program| self.student(program).is_none() || self.has_changed(program);
        self.students.keys().any(|student| !read.contains(student))
            || self.comparison.students().any(differs)
    }
}
