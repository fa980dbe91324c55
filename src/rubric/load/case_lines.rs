//! Loads cases that are written one to a line, as a generator prints them and a `case_file` has
//! them.

use std::path::Path;

use toml::de::DeValue;

use super::reading::read_table;
use super::{Loader, TomlLocation};
use crate::languages::Language;
use crate::rubric::file::CaseFile;
use crate::rubric::{Invocation, WrittenCase};
use crate::support::blob::Files;

/// Reads what a generator printed. Each line is a case's table, or just its input or its call.
/// The error describes the first mistake.
pub fn parse_generated(
    printed: &str,
    invocation: &Invocation,
    rubric_path: &Path,
    language: &Language,
) -> Result<Vec<WrittenCase>, String> {
    let line_start = TomlLocation::without_value(0);
    let mut cases = Vec::new();
    let mut data_files = Files::new();
    for (index, line) in printed.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let number = index + 1;
        let mut loader = Loader::new(rubric_path, line, line_start, language.clone());
        loader.data_files = data_files;
        let file = if line.starts_with('{') {
            let table = DeValue::parse(line.trim_end()).map_err(|cause| {
                format!("its line {number} is not a TOML table: {}", cause.message())
            })?;
            read_table(TomlLocation::of(&table).to_table(), &mut loader.problems)
        } else {
            case_from_text(line, invocation)
        };
        cases.push(loader.case(file, invocation, line_start));
        data_files = loader.data_files;
        if let Some(mistake) = loader.problems.into_mistakes(line).first() {
            return Err(format!(
                "on its line {number}, {} ({})",
                mistake.problem, mistake.help
            ));
        }
    }
    if cases.is_empty() {
        return Err("it has no cases".to_owned());
    }
    Ok(cases)
}

fn case_from_text(line: &str, invocation: &Invocation) -> CaseFile {
    let mut file = CaseFile::default();
    match invocation {
        Invocation::Call(_) => file.call = Some(line.to_owned()),
        Invocation::Run(run) if run.input_file.is_some() => file.input = Some(line.to_owned()),
        // A line that is typed ends with Enter.
        Invocation::Run(_) => file.input = Some(format!("{line}\n")),
    }
    file
}

impl Loader<'_> {
    pub(super) fn cases_in_file(
        &mut self,
        name: &str,
        invocation: &Invocation,
        at: TomlLocation<'_>,
    ) -> Vec<WrittenCase> {
        let Some(lines) = self.read_named_text(name, at) else {
            return Vec::new();
        };
        match parse_generated(&lines, invocation, &self.folder, &self.language) {
            Ok(cases) => cases,
            Err(cause) => {
                let problem = format!("this file cannot be used: {cause}");
                self.problems.add(at, problem, "put one case on each line");
                Vec::new()
            }
        }
    }
}
