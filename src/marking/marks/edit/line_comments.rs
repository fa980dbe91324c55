//! Adds, changes and removes a comment on some lines of source.

use std::str::FromStr;

use serde::Deserialize;

use super::{Editor, read_comment};
use crate::marking::marks::{Record, SavedLineComment, lines};
use crate::support::error::Error;
use crate::support::{paths, text};

/// Some lines of the work as it is now, counted from 1.
#[derive(Clone, Deserialize)]
pub struct LineRange {
    /// The file's path, or as much of its end as names one file.
    file: String,
    first: usize,
    last: usize,
    /// Whether they are the lines of an earlier version, where an outdated comment is shown.
    #[serde(default)]
    outdated: bool,
}

impl FromStr for LineRange {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let parse = || {
            let (file, numbers) = written.rsplit_once(':')?;
            let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
            Some(Self {
                file: file.replace('\\', "/"),
                first: first.parse().ok()?,
                last: last.parse().ok()?,
                outdated: false,
            })
        };
        parse().ok_or_else(|| "write FILE:LINE or FILE:FIRST-LAST".to_owned())
    }
}

impl<'a> Editor<'a> {
    pub(super) fn comment_on_lines(&mut self, range: &LineRange, typed: &str) -> Result<(), Error> {
        let is_removal = typed.trim().is_empty();
        let earlier = LineRange {
            outdated: true,
            ..range.clone()
        };
        let old = self
            .comment_at(range)
            .or_else(|| self.comment_at(&earlier).filter(|_| is_removal));
        if let Some(old) = &old {
            self.marks.remove(&Record::LineComment(old.clone()));
        }
        let Some(comment) = read_comment(typed)? else {
            return Ok(());
        };
        let (file, source) = self.source_file(&range.file)?;
        let lines = Vec::from_iter(source.lines());
        let code = lines.get(range.first.wrapping_sub(1)..range.last);
        let Some(code) = code.filter(|code| !code.is_empty()) else {
            return Err(Error::input(
                format!("{file} has no lines {} to {}", range.first, range.last),
                format!(
                    "choose lines from 1 to {}, with the first one first",
                    lines.len()
                ),
            ));
        };
        self.marks.insert(Record::LineComment(SavedLineComment {
            assignment: self.assignment.name.clone(),
            student: self.graded.sheet.student.clone(),
            file: file.clone(),
            first_line: range.first,
            last_line: range.last,
            code: code.join("\n"),
            comment,
            by: Some(self.marker.to_owned()),
        }));
        Ok(())
    }

    /// Returns the comment that is shown at exactly these lines.
    pub(super) fn comment_at(&self, range: &LineRange) -> Option<SavedLineComment> {
        let file = self
            .source_file(&range.file)
            .map_or(&range.file, |(file, _)| file);
        let is_shown_there = |saved: &&SavedLineComment| {
            let shown = lines::place(saved, &self.graded.sheet);
            shown.outdated == range.outdated
                && (&shown.file, shown.first_line, shown.last_line)
                    == (file, range.first, range.last)
        };
        let records = self.marks.about(self.graded.key());
        records
            .filter_map(Record::as_line_comment)
            .find(is_shown_there)
            .cloned()
    }

    /// Returns the path and the text of the source file that a user means.
    fn source_file(&self, written: &str) -> Result<(&'a String, &'a String), Error> {
        let sources = &self.graded.sheet.sources;
        if let Some(exact) = sources.get_key_value(written) {
            return Ok(exact);
        }
        let fitting = sources
            .iter()
            .filter(|(path, _)| paths::is_ending_of_path(written, path));
        if let [only] = Vec::from_iter(fitting)[..] {
            return Ok(only);
        }
        let help = if sources.is_empty() {
            "the results hold no source for this student, so grade the work again".to_owned()
        } else {
            format!("choose from {}", text::code_list(sources.keys(), "and"))
        };
        Err(Error::input(
            format!("`{written}` does not name one source file"),
            help,
        ))
    }
}
