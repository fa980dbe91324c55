//! Warns of a file's name that Windows or macOS would accept, and Linux would not.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::rubric::PreparedRubric;
use crate::submission::project::Project;
use crate::support::{paths, text};
use crate::syntax::SourceFile;

const MAX_WARNINGS: usize = 5;

/// Returns a note for each string in the student's source that is the name of a file which the
/// rubric gives or asks for, but in other capital letters or with backslashes.
pub fn warnings(rubric: &PreparedRubric, project: &Project<'_>) -> Vec<String> {
    static QUOTED_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["'](?:\./)?([^"'\n]+\.\w+)["']"#).expect("the pattern is fixed")
    });
    let mut by_lower_case: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in paths_to_spell_exactly(rubric, project) {
        by_lower_case
            .entry(path.to_lowercase())
            .or_default()
            .push(path);
    }
    if by_lower_case.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for file in project.own_files() {
        for found in QUOTED_NAME.captures_iter(&file.text) {
            let (written, start) = (&found[1], found.get_match().start());
            let with_slashes = written.replace("\\\\", "/").replace('\\', "/");
            let path = with_slashes.trim_start_matches("./").to_lowercase();
            if let Some(real) = by_lower_case.get(&path)
                && !real.contains(&written)
                && warnings.len() < MAX_WARNINGS
                && !is_in_a_comment(file, start)
            {
                warnings.push(format!(
                    "{}:{} has \"{}\". If that is meant to open {}, spell it so: on Linux, where work is \
                     usually marked, a file opens only by its exact name.",
                    file.path,
                    file.line_at(start),
                    text::clip(written, 80),
                    real[0]
                ));
            }
        }
    }
    warnings
}

fn is_in_a_comment(file: &SourceFile, offset: usize) -> bool {
    let node = file
        .root()
        .and_then(|root| root.descendant_for_byte_range(offset, offset + 1));
    node.is_some_and(|node| node.kind().contains("comment"))
}

/// A data file that the student handed in too is left out, since it is placed under whatever name
/// their source gives it. So are the files of hidden cases, whose names are secret.
fn paths_to_spell_exactly<'a>(rubric: &'a PreparedRubric, project: &Project<'_>) -> Vec<&'a str> {
    let name_of = |path: &str| paths::last_part(path).to_lowercase();
    let handed_in = Vec::from_iter(project.data_files().map(|(path, _)| name_of(path)));
    let mut given = Vec::new();
    for behaviour in rubric.behaviours() {
        let rules = &behaviour.rules;
        given.extend(rules.input_file().into_iter().chain(rules.output_file()));
        let cases = behaviour.cases.iter().map(|prepared| &prepared.case);
        let of_cases = cases
            .filter(|case| !case.hidden)
            .flat_map(|case| case.files.keys());
        let data = rules.data.keys().chain(of_cases).map(String::as_str);
        given.extend(data.filter(|path| !handed_in.contains(&name_of(path))));
    }
    given
}
