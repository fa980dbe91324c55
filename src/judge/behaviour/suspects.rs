//! Works out which of the student's functions a failed case points to.

use crate::judge::TestedCode;
use crate::judge::verdict::Suspects;
use crate::model::results::Finding;
use crate::model::script::Script;
use crate::rubric::{Behaviour, Case, Invocation};

/// `finding` is the one for `case`. If it is about a line of output, it gets the place that printed that.
pub fn of_failure(
    rules: &Behaviour,
    case: &Case,
    finding: &mut Finding,
    code: TestedCode<'_>,
) -> Suspects {
    if matches!(rules.invocation, Invocation::Call(_)) {
        return of_script(&case.script, code);
    }
    let mut called = code.starting_points();
    if let Some(place) = &finding.place {
        called = Vec::from_iter(code.function_at(place));
    } else if let Some((place, is_miswritten)) = code.line_that_printed(finding) {
        called = Vec::from_iter(code.function_at(&place).filter(|_| !is_miswritten));
        finding.place = Some(place);
    }
    Suspects {
        under_test: None,
        called,
    }
}

pub fn of_script(script: &Script, code: TestedCode<'_>) -> Suspects {
    let functions_in = |script: &Script| {
        Vec::from_iter(
            script
                .methods()
                .into_iter()
                .filter_map(|name| code.function_named(name)),
        )
    };
    let work = Script {
        statements: Vec::from_iter(script.statements.get(script.index_of_work()).cloned()),
    };
    Suspects {
        under_test: <[_; 1]>::try_from(functions_in(&work))
            .ok()
            .map(|[only]| only),
        called: functions_in(script),
    }
}
