//! Judges whether a method calculates its result from its parameter, with the operators asked for.

use super::{Verdict, no_such_class, quote_line};
use crate::model::results::Finding;
use crate::rubric::{Formula, Rubric};
use crate::submission::project::Project;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::formula::Trace;

/// A method is looked for in no more classes than this, since broken code may inherit in a circle.
const MAX_ANCESTORS: usize = 8;

pub fn judge(
    formula: &Formula,
    files: &[&SourceFile],
    rubric: &Rubric,
    project: &Project<'_>,
) -> Verdict {
    let method = &formula.method;
    let Some(owner) = project.class(&formula.class) else {
        return Verdict::failed(no_such_class(&formula.class, project));
    };
    let names = rubric.names_for(method);
    // The method may be inherited.
    let lineage = std::iter::successors(Some(owner.class), |class| {
        Some(project.class(class.parents.first()?)?.class)
    });
    let mut lineage = lineage.take(MAX_ANCESTORS);
    let Some(trace) =
        lineage.find_map(|class| (formula.trace)(files, &class.name, &names, &formula.valid))
    else {
        let message = format!("There is no method `{method}` with a parameter.");
        return Verdict::failed(Finding::new(message));
    };
    if trace.is_cut_short {
        return left_to_person(format!(
            "`{method}` is too long or too deeply nested to be followed."
        ));
    }
    let missing_operators: Vec<&String> = formula
        .operators
        .iter()
        .filter(|operator| !trace.operators.contains(*operator))
        .collect();
    let finding = if let Some(finding) = branch_or_table(formula, &trace, files) {
        finding
    } else if missing_operators.is_empty() {
        return Verdict::passed();
    } else if missing_operators
        .iter()
        .all(|operator| trace.possible_operators.contains(*operator))
    {
        return left_to_person(format!(
            "`{method}` applies {} to its parameter, but the grader could not follow that \
             to the result.",
            text::code_list(&missing_operators, "and")
        ));
    } else {
        let mut members = owner.class.members.iter();
        let declaration = members.find(|member| names.contains(&member.name.as_str()));
        Finding::new(format!(
            "What `{method}` returns does not come from applying {} to its parameter.",
            text::code_list(&missing_operators, "or")
        ))
        .at(declaration.and_then(|member| quote_line(owner.file, member.line, 0)))
    };
    let mut verdict = Verdict::failed(finding);
    let flag = close_call(formula, &trace, &missing_operators, owner.file);
    verdict.flags.extend(flag);
    verdict
}

fn left_to_person(reason: String) -> Verdict {
    let message =
        "The grader could not tell how the result is calculated, so a person will mark it.";
    Verdict::pending(Finding::new(message)).flagged(reason)
}

/// Points to where the method picks its result without calculating it, if it does.
fn branch_or_table(formula: &Formula, trace: &Trace, files: &[&SourceFile]) -> Option<Finding> {
    let (site, what_it_does) = match trace.branches.first() {
        Some(branch) => (branch, "chooses by testing its parameter"),
        None => (trace.tables.first()?, "looks its parameter up in a table"),
    };
    let finding = Finding::new(format!(
        "`{}` {what_it_does}, where it should calculate with {}.",
        formula.method,
        text::code_list(&formula.operators, "and")
    ));
    Some(finding.at(quote_line(files[site.file], site.line, 0)))
}

/// Returns the reason for the instructor to look at a method that failed, if there is one.
fn close_call(
    formula: &Formula,
    trace: &Trace,
    missing_operators: &[&String],
    file: &SourceFile,
) -> Option<String> {
    let method = &formula.method;
    if missing_operators.is_empty() {
        let operators = text::code_list(&formula.operators, "and");
        let shortcut = match trace.branches.len() {
            0 => "a table".to_owned(),
            tests => text::count(tests, "test"),
        };
        Some(format!(
            "A near miss: `{method}` uses {operators}, but with {shortcut} of its parameter."
        ))
    } else if missing_operators.len() < formula.operators.len() {
        let missing = text::code_list(missing_operators, "or");
        Some(format!(
            "A near miss: `{method}` calculates without {missing}."
        ))
    } else if !file.is_well_formed() {
        Some(format!(
            "{} could not be parsed in full, so a formula may have been missed.",
            file.path
        ))
    } else {
        None
    }
}
