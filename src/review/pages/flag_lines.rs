//! Finds the lines of source that a flag's text names, as in `Main.java:12`.

use std::sync::LazyLock;

use minijinja::{Value, context};
use regex::Regex;

use crate::model::results::ScoreSheet;
use crate::report::html::listing::{self, Colouring};
use crate::support::paths;

const LINES_AROUND: usize = 3;

static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\.\w+):(\d+)").expect("the pattern is fixed"));

/// Returns what flags have in common if they differ only in where the same thing was found.
pub fn without_line_numbers(flag: &str) -> String {
    PLACE.replace_all(flag, "$1").into_owned()
}

/// Returns the path and the line of each place that `flag` names.
pub fn places<'a>(flag: &str, sheet: &'a ScoreSheet) -> Vec<(&'a str, usize)> {
    let mut places = Vec::new();
    for found in PLACE.captures_iter(flag) {
        let up_to_name = &flag[..found.get_match().start() + found[1].len()];
        let paths = || sheet.sources.keys();
        let path = paths()
            .filter(|path| up_to_name.ends_with(*path))
            .max_by_key(|path| path.len())
            .or_else(|| paths().find(|path| up_to_name.ends_with(paths::last_part(path))));
        places.extend(path.map(String::as_str).zip(found[2].parse().ok()));
    }
    places
}

/// Returns each of those lines, with a few around it.
pub fn excerpts(flag: &str, sheet: &ScoreSheet) -> Vec<Value> {
    let excerpt = |(file, line): (&str, usize)| {
        let lines = listing::lines_as_html(file, &sheet.sources[file], Colouring::Syntax);
        let numbered = (1_usize..).zip(lines);
        let near = numbered.filter(|(number, _)| number.abs_diff(line) <= LINES_AROUND);
        let shown =
            near.map(|(number, html)| context!(number, code => Value::from_safe_string(html)));
        context!(file, line, lines => Vec::from_iter(shown))
    };
    places(flag, sheet).into_iter().map(excerpt).collect()
}
