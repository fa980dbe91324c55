//! Loads a `draw` check.

use std::ops::RangeInclusive;

use super::{Loader, TomlLocation};
use crate::languages::features::Windows;
use crate::rubric::file::DrawKeys;
use crate::rubric::{Drawing, WrittenDrawing};

/// How far an edge may be off, as a share of the window, unless the check says otherwise.
const DEFAULT_TOLERANCE: f64 = 0.12;
const ALLOWED_TOLERANCES: RangeInclusive<f64> = 0.01..=0.3;

impl Loader<'_> {
    pub(super) fn draw_check(
        &mut self,
        windows: &'static Windows,
        keys: DrawKeys,
        at: TomlLocation<'_>,
    ) -> WrittenDrawing {
        let mut resize = Vec::new();
        for (written, at) in at.key("resize").locate_each(keys.resize.0) {
            match written.parse() {
                Ok(size) => resize.push(size),
                Err(help) => {
                    let problem = format!("`{written}` is not a window size");
                    self.problems.add(at, problem, help);
                }
            }
        }
        let tolerance = keys.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        if !ALLOWED_TOLERANCES.contains(&tolerance) {
            let (min, max) = ALLOWED_TOLERANCES.into_inner();
            self.problems.add(
                at.key("tolerance"),
                "`tolerance` is out of range",
                format!(
                    "write a share of the window from {min} to {max}; the default is \
                     {DEFAULT_TOLERANCE}"
                ),
            );
        }
        let mut limits = self.limits(&keys.limits, at.key("limits"));
        limits.cpu += windows.start_up_cpu;
        if keys.input.is_some() && keys.input_from.is_some() {
            let problem = "this check has both `input` and `input_from`";
            self.problems
                .add(at.key("input_from"), problem, "keep one of them");
        }
        WrittenDrawing {
            rules: Drawing {
                windows,
                resize,
                tolerance,
                seed: self.default_seed,
                args: keys.args,
                input: self.input(keys.input, keys.input_from.as_deref(), at),
                data: self.data_of_check(&keys.data.0, at),
                limits,
            },
            pictures: None,
        }
    }
}
