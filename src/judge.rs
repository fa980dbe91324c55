//! From source and observations to verdicts. Pure: it runs nothing and knows no points.

mod advice;
pub mod behaviour;
pub mod compiling;
mod declare;
mod diff;
pub mod drawing;
mod endings;
mod rules;
pub mod score;
mod style;
pub mod transcript;

use crate::model::picture::Png;
use crate::model::results::{Finding, PicturePair, Place, Tally};
use crate::rubric::{Criterion, Kind, Rubric};
use crate::submission::project::Project;
use crate::support::text;
use crate::syntax::SourceFile;

pub use endings::abnormal;

/// What one check came to.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    pub outcome: Outcome,
    pub cases: Option<Tally>,
    /// For the student.
    pub findings: Vec<Finding>,
    /// Whether the findings name a cause that has nothing to do with the problem's logic.
    pub cause_is_known: bool,
    /// From a hidden case, for the staff.
    pub hidden: Option<Finding>,
    /// For the instructor.
    pub flags: Vec<String>,
    pub pictures: Vec<PicturePair>,
    /// The files that `pictures` name.
    pub pngs: Vec<Png>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    /// So many of its cases or members were right.
    Judged { right: usize, of: usize },
    /// What it is about was not handed in.
    Absent,
    /// It met a limit of ours, so a person must mark it.
    Pending,
    /// The code that it needs does not compile.
    Unbuilt,
    /// The grader or the machine failed.
    #[default]
    Ungraded,
}

impl Verdict {
    pub fn passed() -> Self {
        Self::failing_for(Vec::new())
    }

    pub fn failed(finding: Finding) -> Self {
        Self::failing_for(vec![finding])
    }

    /// Passed only if there are no `findings`.
    pub fn failing_for(findings: Vec<Finding>) -> Self {
        Self {
            outcome: Outcome::Judged {
                right: findings.is_empty().into(),
                of: 1,
            },
            findings,
            ..Self::default()
        }
    }

    pub fn flagged(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    pub fn absent(finding: Finding) -> Self {
        Self {
            outcome: Outcome::Absent,
            ..Self::failed(finding)
        }
    }
}

/// Judges a check that is read from the source. `None` for a check that needs the code built.
pub fn from_source(
    kind: &Kind,
    criterion: &Criterion,
    rubric: &Rubric,
    project: &Project<'_>,
) -> Option<Verdict> {
    let files = project.files_in_scope(criterion.program.as_deref());
    Some(match kind {
        Kind::Behaviour(_) | Kind::Compiles { .. } | Kind::Draw(_) => return None,
        // With nothing handed in, no rule is broken, but nothing is earned either.
        _ if files.is_empty() => Verdict::absent(nothing_handed_in(criterion.program.as_deref())),
        Kind::Declare(declaration) => declare::judge(declaration, &files, rubric, project),
        Kind::Forbid { constructs, flag } => rules::forbid(constructs, flag, &files),
        Kind::Require { constructs, within } => {
            rules::require(constructs, within.as_deref(), &files, rubric)
        }
        Kind::Formula(formula) => rules::formula(formula, &files, rubric, project),
        Kind::Filenames => style::filenames(criterion.program.as_deref(), project),
        Kind::Header { items, read } => style::header(items, *read, &files, rubric),
        Kind::Indentation(read) => style::indentation(*read, &files),
        Kind::Identifiers(read) => style::identifiers(*read, &files, project),
        Kind::Comments(read) => style::comments(*read, &files, rubric),
    })
}

pub fn nothing_handed_in(program: Option<&str>) -> Finding {
    Finding::new(
        program.map_or("No source file was handed in.".to_owned(), |program| {
            format!("`{program}` was not handed in.")
        }),
    )
}

/// Says that there is no class `name`, and points to a class or a module of almost that name.
pub fn no_such_class(name: &str, project: &Project<'_>) -> Finding {
    let mut declared: Vec<(&str, &SourceFile, usize)> = Vec::new();
    for file in project.own_files() {
        declared.extend(
            file.outline
                .module
                .as_deref()
                .map(|module| (module, file, 1)),
        );
        for class in &file.outline.classes {
            declared.push((&class.name, file, class.line));
        }
    }
    let finding = Finding::new(format!("There is no class `{name}`."));
    let nearest = text::nearest(name, declared.iter().map(|(name, ..)| *name));
    let Some((near, file, line)) = declared.iter().find(|(name, ..)| Some(*name) == nearest) else {
        return finding;
    };
    let advice =
        format!("Yours is called `{near}`. Rename it: spelling and capital letters must match.");
    finding.at(place(file, *line, 0)).advising(Some(advice))
}

/// Says that `program`, or the submission as a whole, has nothing to run.
pub fn no_entry_point(program: Option<&str>, project: &Project<'_>) -> Finding {
    let files = project.files_in_scope(program);
    let description = project.language.advice().describe_no_entry_point(&files);
    let finding = Finding::new(description.message);
    match description.near_miss {
        Some(near) => finding
            .at(place(near.file, near.line, 0))
            .advising(Some(near.advice)),
        None => finding,
    }
}

/// A line of `file`. `column` counts from 1, and is 0 if unknown.
pub fn place(file: &SourceFile, line: usize, column: usize) -> Option<Place> {
    let whole = file.line(line)?.replace('\t', " ");
    let indent = whole.chars().take_while(|c| *c == ' ').count();
    // A very long line is shown from a little before the column.
    let start = indent.max(column.saturating_sub(100));
    let source = text::clip(
        whole.chars().skip(start).collect::<String>().trim_end(),
        160,
    );
    let before = column
        .checked_sub(start + 1)
        .map(|length| whole.chars().skip(start).take(length).collect::<String>());
    let caret = before.map(|before| text::printable(&before).chars().count());
    Some(Place {
        file: text::one_line(&file.path),
        line,
        source: text::printable(&source),
        caret,
    })
}
