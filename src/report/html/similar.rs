//! Works out the values that the pages of `grader similar` show.

use std::fmt::Write;

use minijinja::context;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::listing::{Colouring, lines_as_html};
use super::render_template;
use crate::model::similarity::{ComparedProgram, Comparison, Lines, ShownPair, WhyShown};
use crate::report::similar::{CAUTION, common_code_warning, headline, yardstick};
use crate::support::text;

pub const INDEX_PAGE: &str = "index.html";
/// Matching parts take turns with this many colours.
const COLOUR_COUNT: usize = 4;

/// What differs between the saved pages and those of `grader review`.
pub struct View<'a> {
    pub comparison: &'a Comparison,
    pub name: &'a dyn Fn(&ComparedProgram) -> String,
    /// Returns the address of the shown pair with this index.
    pub link: &'a dyn Fn(usize) -> String,
    pub colouring: Colouring,
}

pub fn pair_page_name(index: usize) -> String {
    format!("pair-{}.html", index + 1)
}

pub fn is_pair_page_name(name: &str) -> bool {
    let number = name
        .strip_prefix("pair-")
        .and_then(|rest| rest.strip_suffix(".html"));
    number.is_some_and(|number| number.parse::<usize>().is_ok())
}

pub fn index_page(comparison: &Comparison) -> String {
    let overview = saved_view(comparison).describe_overview();
    render_template(
        "similar.html",
        context!(assignment => &comparison.assignment, overview => Serde(overview)),
    )
}

pub fn pair_page(comparison: &Comparison, index: usize) -> String {
    let pair = saved_view(comparison).describe_pair(index);
    render_template(
        "similar.html",
        context!(assignment => &comparison.assignment, pair => Serde(pair)),
    )
}

fn saved_view(comparison: &Comparison) -> View<'_> {
    View {
        comparison,
        name: &|program| text::one_line(&program.name),
        link: &pair_page_name,
        colouring: Colouring::Plain,
    }
}

impl View<'_> {
    /// Returns what the `overview` part in `similar_parts.html` takes.
    pub fn describe_overview(&self) -> Value {
        let comparison = self.comparison;
        let rows = |reason| {
            Vec::from_iter(
                comparison
                    .shown_for(reason)
                    .map(|(index, shown)| self.row(index, shown)),
            )
        };
        let mut clusters = Vec::new();
        for (index, cluster) in comparison.clusters.iter().enumerate() {
            let members = cluster
                .members
                .iter()
                .map(|member| (self.name)(&comparison.programs[*member]));
            clusters.push(json!({
                "members": Vec::from_iter(members),
                "pair_count": cluster.pair_count,
                "pairs": rows(WhyShown::InCluster(index)),
            }));
        }
        let too_short = comparison.students().filter(|program| program.is_too_short);
        json!({
            "headline": headline(comparison),
            "yardstick": yardstick(comparison),
            "caution": CAUTION,
            "warning": common_code_warning(comparison),
        "has_results": comparison.has_results,
            "clusters": clusters,
            "failing_alike": rows(WhyShown::SameWrongAnswers),
            "close": rows(WhyShown::Close),
            "too_short": Vec::from_iter(too_short.map(self.name)),
            "not_compared": comparison.not_compared,
        })
    }

    /// Returns what the parts about one pair take.
    pub fn describe_pair(&self, index: usize) -> Value {
        let shown = &self.comparison.shown[index];
        let [first, second] = self.comparison.programs_of(&shown.pair);
        let first_parts = Vec::from_iter(shown.parts.iter().map(|part| part.a));
        let second_parts = Vec::from_iter(shown.parts.iter().map(|part| part.b));
        let mut pair = self.row(index, shown);
        pair["sides"] = json!([
            self.side(first, &first_parts, ["a", "b"]),
            self.side(second, &second_parts, ["b", "a"])
        ]);
        pair["parts"] = json!(shown.parts);
        pair["wrong_answers"] = json!(shown.wrong_answers);
        pair["is_too_short"] = json!(first.is_too_short || second.is_too_short);
        pair["yardstick"] = json!(yardstick(self.comparison));
        pair["caution"] = json!(CAUTION);
        pair["previous"] = json!(index.checked_sub(1).map(self.link));
        pair["next"] =
            json!((index + 1 < self.comparison.shown.len()).then(|| (self.link)(index + 1)));
        pair
    }

    fn row(&self, index: usize, shown: &ShownPair) -> Value {
        let percent = |score: f32| (score * 100.0).round();
        json!({
            "index": index,
            "link": (self.link)(index),
            "names": self.comparison.programs_of(&shown.pair).map(self.name),
            "score": format!("{:.2}", shown.pair.score),
            "percent": percent(shown.pair.score),
            "typical_percent": percent(self.comparison.typical_score),
            "is_suspicious": shown.pair.is_suspicious,
            "part_count": shown.parts.len(),
            "wrong_answer_count": shown.wrong_answers.len(),
        })
    }

    /// `letters` start the ids of this side's parts and of the other side's.
    fn side(&self, program: &ComparedProgram, parts: &[Lines], letters: [&str; 2]) -> Value {
        let mut files = Vec::new();
        let mut matched_count = 0;
        let mut line_count = 0;
        for (file_index, file) in program.files.iter().enumerate() {
            let lines = lines_as_html(&file.path, &file.text, self.colouring);
            let mut marks = vec![LineMarks::default(); lines.len()];
            for (part, place) in parts
                .iter()
                .enumerate()
                .filter(|(_, place)| place.file == file_index)
            {
                for number in place.first..=place.last.min(lines.len()) {
                    marks[number - 1].part = Some(part);
                    marks[number - 1]
                        .starts
                        .extend((number == place.first).then_some(part));
                }
            }
            for (_, marks) in file
                .text
                .lines()
                .zip(&marks)
                .filter(|(line, _)| line.contains(char::is_alphanumeric))
            {
                line_count += 1;
                matched_count += usize::from(marks.part.is_some());
            }
            let has_match = marks.iter().any(|marks| marks.part.is_some());
            files.push(json!({ "path": file.path, "has_match": has_match, "html": marked_lines(&lines, &marks, letters) }));
        }
        json!({
            "name": (self.name)(program),
            "is_known": program.is_known,
            "files": files,
            "matched_count": matched_count,
            "line_count": line_count,
        })
    }
}

#[derive(Clone, Default)]
struct LineMarks {
    /// The index of the matching part that the line is in.
    part: Option<usize>,
    /// The parts that start on it. There may be several if the line has many statements.
    starts: Vec<usize>,
}

fn marked_lines(lines: &[String], marks: &[LineMarks], [own, other]: [&str; 2]) -> String {
    let mut html = String::new();
    for ((code, marks), number) in lines.iter().zip(marks).zip(1..) {
        for part in &marks.starts {
            let (name, colour) = (part + 1, part % COLOUR_COUNT);
            let _ = write!(
                html,
                r##"<a class="part-start match-{colour}" id="{own}-{name}" href="#{other}-{name}">Part {name}</a>"##
            );
        }
        let class = marks.part.map_or(String::new(), |part| {
            format!(" match-{}", part % COLOUR_COUNT)
        });
        let _ = write!(
            html,
            r#"<div class="line{class}"><small>{number}</small><code>{code}</code></div>"#
        );
    }
    html
}
