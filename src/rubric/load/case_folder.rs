//! Loads a `case_folder`, in which each case is a file NAME.in with an optional answer NAME.ans.

use std::path::Path;

use super::data::CaseFileContent;
use super::named_files::file_names_in;
use super::{Loader, TomlLocation};
use crate::rubric::file::CaseFile;
use crate::rubric::{Answer, CallRules, Invocation, WrittenCase};
use crate::support::{binary, text};

impl Loader<'_> {
    /// Returns the cases in the folder `name`, and then the hidden ones in its subfolder `hidden`.
    pub(super) fn cases_in_folder(
        &mut self,
        name: &str,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> Vec<WrittenCase> {
        let Some(path) = self.allowed_path(name, at) else {
            return Vec::new();
        };
        let mut cases = self.cases_directly_in(name, &path, invocation, at);
        let hidden_name = format!("{name}/hidden");
        for mut written in
            self.cases_directly_in(&hidden_name, &path.join("hidden"), invocation, at)
        {
            written.case.hidden = true;
            cases.push(written);
        }
        if cases.is_empty() {
            self.problems.add(
                at,
                format!("{} has no .in files", path.display()),
                "put each case there as NAME.in, with its answer in NAME.ans",
            );
        }
        cases
    }

    /// Returns the cases in the folder at `path`, which the rubric would call `folder_name`.
    fn cases_directly_in(
        &mut self,
        folder_name: &str,
        path: &Path,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> Vec<WrittenCase> {
        let mut names = file_names_in(path);
        names.retain(|name| !name.starts_with('.'));
        let mut cases = Vec::new();
        for name in &names {
            let Some((stem, extension)) = name.rsplit_once('.') else {
                continue;
            };
            if extension.eq_ignore_ascii_case("in") {
                let answer = find_file(&names, stem, "ans")
                    .and_then(|answer| self.read_case_file(&format!("{folder_name}/{answer}"), at));
                let file = CaseFile {
                    name: Some(stem.to_owned()),
                    input_from: Some(format!("{folder_name}/{name}")),
                    ..CaseFile::default()
                };
                cases.push(self.case_with_answer(file, answer, invocation, at));
            } else if extension.eq_ignore_ascii_case("ans")
                && find_file(&names, stem, "in").is_none()
            {
                self.problems.add(
                    at,
                    format!("{folder_name}/{name} has no input"),
                    format!("add {stem}.in beside it, even if empty"),
                );
            }
        }
        cases
    }

    fn case_with_answer(
        &mut self,
        mut file: CaseFile,
        answer: Option<CaseFileContent>,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> WrittenCase {
        let text = match (answer, invocation) {
            (Some(CaseFileContent::Binary(bytes)), Invocation::Run(_))
                if binary::is_binary(&bytes) =>
            {
                let mut written = self.case(file, invocation, at);
                written.answer = Some(Answer::Bytes(bytes));
                return written;
            }
            (Some(CaseFileContent::Binary(bytes)), _) => Some(text::decode(&bytes).0),
            (Some(CaseFileContent::Text(text)), _) => Some(text),
            (None, _) => None,
        };
        file.expect = text.map(|text| answer_as_toml(text, invocation));
        self.case(file, invocation, at)
    }
}

/// Returns the one of `names` that is `stem.extension`, in any letter case.
fn find_file<'a>(names: &'a [String], stem: &str, extension: &str) -> Option<&'a String> {
    let wanted = format!("{stem}.{extension}");
    names.iter().find(|name| name.eq_ignore_ascii_case(&wanted))
}

/// Returns the `expect` that an answer file stands for. The file of a returned value holds a TOML
/// value, or else text that needs no quotes.
fn answer_as_toml(text: String, invocation: &Invocation) -> toml::Value {
    match invocation {
        Invocation::Call(CallRules { prints: false, .. }) => {
            let trimmed = text.trim();
            trimmed.parse().unwrap_or_else(|_| trimmed.into())
        }
        _ => text.into(),
    }
}
