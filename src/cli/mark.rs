//! The arguments and the output of `grader mark`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::ExitStatus;
use super::shared_args::{MarkerArgs, SavedResultsArgs};
use super::terminal::{Terminal, print_report};
use crate::marking::marks::Mark;
use crate::marking::marks::edit::{Action, LineRange};
use crate::marking::marks::merge::Side;
use crate::model::points::Points;
use crate::report;
use crate::roster::spreadsheet;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::SavedResults;
use crate::workflows::mark::{self, FlagChoice, MarkChange};

/// Record a person's mark, comment, deduction, extension or decision
#[derive(Args)]
#[command(after_help = "Examples:
  grader mark ada q1 12                  a manual criterion, or an override of any other
  grader mark ada total 80 --comment 'Appeal upheld'
  grader mark ada --lines Main.java:10-12 --comment 'This loop runs once too often'
  grader mark --define q1:no-units --costs 2 --comment 'Give the units'
  grader mark ada q1 --deduct no-units
  grader mark ada q3 --decide            the flags on q3 have been looked at
  grader mark ada --due '2030-02-03 10:00'    an extension
  grader mark ada q1 --clear
  grader mark --undo
  grader mark --from q1.csv              columns: student, and either criterion and points
                                         or one for each criterion")]
pub struct MarkCommand {
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    marker: MarkerArgs,
    #[command(flatten)]
    saved: SavedResultsArgs,
}

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
struct ChangeArgs {
    /// A name, an id, or what the `student` column of grades.csv has
    #[arg(group = "subject")]
    student: Option<String>,
    /// A criterion's id, or `total`
    criterion: Option<String>,
    #[arg(allow_negative_numbers = true, value_parser = spreadsheet::parse_points)]
    points: Option<Points>,
    /// Words for the student
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// The source lines that the comment is about
    #[arg(long, value_name = "FILE:FIRST-LAST")]
    #[arg(conflicts_with_all = ["criterion", "due", "decide", "define", "from", "undo", "merge"])]
    lines: Option<LineRange>,
    /// Give a deduction of the criterion. It may be repeated
    #[arg(
        long,
        value_name = "ID",
        requires = "criterion",
        conflicts_with = "decide"
    )]
    deduct: Vec<String>,
    /// Make a deduction, or change it for everyone who has it
    #[arg(long, value_name = "CRITERION:ID", group = "subject", conflicts_with_all = ["due", "decide"])]
    define: Option<String>,
    /// What the deduction takes
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["student", "clear", "from", "undo", "merge"])]
    costs: Option<String>,
    /// Take the student's flags, or the criterion's, off the list of what needs a person
    #[arg(long, conflicts_with_all = ["points", "comment", "due", "from", "undo", "merge"])]
    decide: bool,
    /// Decide only the flags that have these words
    #[arg(long, value_name = "WORDS", requires = "decide")]
    flag: Option<String>,
    /// The reason for the decision, which only the staff see
    #[arg(long, value_name = "TEXT", requires = "decide")]
    note: Option<String>,
    /// The student's own due time, in the zone of the rubric's
    #[arg(long, value_name = "TIME", conflicts_with = "criterion")]
    due: Option<String>,
    /// Remove the mark and comment; with no criterion, those of the total and the extension. With
    /// --lines, --deduct, --define or --decide, remove only that
    #[arg(long, conflicts_with_all = ["points", "comment", "due"])]
    clear: bool,
    /// Take back the last `grader mark`
    #[arg(long, group = "subject", conflicts_with_all = ["comment", "due", "clear"])]
    undo: bool,
    /// Read many marks from a CSV file. If any row is wrong, none is recorded
    #[arg(long, value_name = "FILE", group = "subject", conflicts_with_all = ["comment", "due", "clear"])]
    from: Option<PathBuf>,
    /// Settle a git conflict in the marks file, keeping the marks of both sides
    #[arg(long, group = "subject", conflicts_with_all = ["comment", "due", "clear"])]
    merge: bool,
    /// The side that counts where --merge finds that both changed one mark
    #[arg(long, value_name = "SIDE", conflicts_with_all = ["student", "define", "from", "undo"])]
    prefer: Option<SideArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideArg {
    Ours,
    Theirs,
}

impl MarkCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let saved = SavedResults::from(self.saved);
        let (marks_path, marker) = (saved.marks_path(), self.marker.name());
        if self.change.merge {
            let preferred = self.change.prefer.map(|side| match side {
                SideArg::Ours => Side::Ours,
                SideArg::Theirs => Side::Theirs,
            });
            mark::merge_marks(&saved, preferred, terminal)?;
            let path = marks_path.display();
            print_report(&format!(
                "Joined both sides in {path}. Now `git add` it, and commit.\n"
            ))?;
            return Ok(ExitStatus::Success);
        }
        let mut shown = String::new();
        for sheet in mark::change_marks(&saved, &self.change.into_change()?, &marker, terminal)? {
            let student = text::one_line(&sheet.student);
            shown += &format!("{student}: {}\n", report::format_total(&sheet));
        }
        print_report(&format!(
            "{shown}Saved in {}, and updated {}.\n",
            marks_path.display(),
            saved.folder.display()
        ))?;
        Ok(ExitStatus::Success)
    }
}

impl ChangeArgs {
    fn into_change(mut self) -> Result<MarkChange, Error> {
        let student = self.student.take().unwrap_or_default();
        if self.undo {
            return Ok(MarkChange::Undo);
        }
        if let Some(path) = self.from {
            return Ok(MarkChange::RecordFromFile(path));
        }
        if let Some(name) = self.define.take() {
            return self.deduction_action(&name).map(MarkChange::EditClass);
        }
        if self.decide {
            return Ok(MarkChange::Decide(FlagChoice {
                student,
                criterion: self.criterion,
                words: self.flag,
                note: self.note,
                reopens: self.clear,
            }));
        }
        if !self.deduct.is_empty() {
            return Ok(MarkChange::Edit {
                student,
                actions: self.deducting_actions(),
            });
        }
        if !self.clear && self.points.is_none() && self.comment.is_none() && self.due.is_none() {
            return Err(Error::input(
                "there is nothing to record",
                "give a criterion and points, --comment, --deduct, --decide, --due or --clear",
            ));
        }
        let action = match self.lines {
            Some(lines) => Action::CommentOnLines {
                lines,
                value: self.comment.unwrap_or_default(),
            },
            None if self.clear => Action::Clear {
                criterion: self.criterion,
            },
            None => {
                let mark = Mark {
                    criterion: self.criterion,
                    points: self.points,
                    comment: self.comment,
                    due: self.due,
                    ..Mark::default()
                };
                return Ok(MarkChange::Record { student, mark });
            }
        };
        Ok(MarkChange::Edit {
            student,
            actions: vec![action],
        })
    }

    fn deducting_actions(self) -> Vec<Action> {
        let mut actions = Vec::new();
        for id in self.deduct {
            let criterion = self.criterion.clone().unwrap_or_default();
            actions.push(Action::Deduct {
                criterion,
                id,
                is_given: !self.clear,
            });
        }
        if let Some(points) = self.points {
            actions.push(Action::Score {
                criterion: self.criterion.clone(),
                value: points.to_string(),
            });
        }
        if let Some(value) = self.comment {
            actions.push(Action::Comment {
                criterion: self.criterion,
                value,
            });
        }
        actions
    }

    fn deduction_action(self, name: &str) -> Result<Action, Error> {
        let help = "write it as in `--define q1:no-units --costs 2 --comment 'Give the units'`";
        let Some((criterion, id)) = name.split_once(':').filter(|(_, id)| !id.is_empty()) else {
            return Err(Error::input(format!("`{name}` is not CRITERION:ID"), help));
        };
        let (criterion, id) = (criterion.to_owned(), id.to_owned());
        match (self.costs, self.comment) {
            _ if self.clear => Ok(Action::RemoveDeduction { criterion, id }),
            (Some(points), Some(value)) => Ok(Action::SetDeduction {
                criterion,
                id: Some(id),
                points,
                value,
            }),
            _ => Err(Error::input(
                "a deduction needs --costs and --comment",
                help,
            )),
        }
    }
}
