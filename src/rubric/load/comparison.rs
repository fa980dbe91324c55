//! Loads how a `run` or `call` check compares answers.

use super::problems::REGEX_HELP;
use super::{Loader, TomlLocation};
use crate::compare::answer::{Comparison, Mode};
use crate::compare::number::Tolerance;
use crate::rubric::file::BehaviourKeys;

impl Loader<'_> {
    pub(super) fn comparison(&mut self, keys: &BehaviourKeys, at: TomlLocation<'_>) -> Comparison {
        let mode = match keys.compare {
            Some(mode) => mode,
            None if keys.tolerance.or(keys.relative_tolerance).is_some() => Mode::Numeric,
            None => Mode::Lines,
        };
        for (key, tolerance) in [
            ("tolerance", keys.tolerance),
            ("relative_tolerance", keys.relative_tolerance),
        ] {
            if let Some(tolerance) = tolerance {
                self.validate_tolerance(key, tolerance, mode, at.key(key));
            }
        }
        let allows_other_output = keys.contains || keys.starts_with;
        let selects_or_ignores = !keys.select.0.is_empty() || !keys.ignore.0.is_empty();
        if mode == Mode::Exact && (allows_other_output || selects_or_ignores) {
            self.problems.add(
                at.key("compare"),
                "an exact comparison cannot ignore or select anything",
                "write `compare = \"lines\"`",
            );
        }
        let mut comparison =
            Comparison::new(mode, keys.tolerance, &keys.ignore.0, allows_other_output);
        comparison.tolerance = Tolerance::new(keys.tolerance, keys.relative_tolerance);
        comparison.anchored = !keys.contains;
        for (pattern, at) in at.key("select").locate_each(&keys.select.0) {
            if let Err(cause) = comparison.select(pattern) {
                let problem = format!("`{pattern}` is not a usable regular expression: {cause}");
                self.problems.add(at, problem, REGEX_HELP);
            }
        }
        comparison
    }

    fn validate_tolerance(&mut self, key: &str, tolerance: f64, mode: Mode, at: TomlLocation<'_>) {
        if !tolerance.is_finite() || tolerance < 0.0 {
            self.problems.add(
                at,
                format!("`{key}` is not a distance"),
                "write a number that is 0 or more, such as 0.01",
            );
        } else if mode != Mode::Numeric {
            self.problems.add(
                at,
                format!("`{key}` has no effect here"),
                "write `compare = \"numeric\"`, or remove it",
            );
        }
    }
}
