//! The titles of checks that the rubric gives no `title`.

use crate::model::suite::FileRole;
use crate::rubric::{
    CheckKind, Declaration, Invocation, SourceCheck, WrittenBehaviour, WrittenSuite,
};
use crate::support::text;
use crate::syntax::constructs::Construct;

pub fn default_title(kind: &CheckKind, language_title: &str) -> String {
    match kind {
        CheckKind::Behaviour(behaviour) => behaviour_title(behaviour),
        CheckKind::Compiles { class: Some(class) } => format!("`{class}` compiles"),
        CheckKind::Compiles { class: None } => "The code compiles".to_owned(),
        CheckKind::Draw(drawing) if drawing.rules.resize.is_empty() => {
            "The drawing is right".to_owned()
        }
        CheckKind::Draw(_) => "The drawing stays right when the window is resized".to_owned(),
        CheckKind::Tests(suite) => suite_title(suite),
        CheckKind::Source(check) => source_check_title(check, language_title),
    }
}

fn suite_title(suite: &WrittenSuite) -> String {
    if suite.rules.hidden {
        return "The hidden tests pass".to_owned();
    }
    if !suite.only.is_empty() {
        return format!("The tests {} pass", text::code_list(&suite.only, "and"));
    }
    let files = suite.rules.sources_where(FileRole::has_tests);
    format!(
        "The tests in {} pass",
        text::list(files.map(|(_, source)| source.name()), "and")
    )
}

fn behaviour_title(behaviour: &WrittenBehaviour) -> String {
    match &behaviour.rules.invocation {
        Invocation::Run(run) => {
            let output = run.output_file.as_deref().unwrap_or("The output");
            let silence = if run.silent {
                ", and nothing is printed"
            } else {
                ""
            };
            let memory = if run.memcheck {
                ", with no leak or bad access"
            } else {
                ""
            };
            format!("{output} is right{silence}{memory}")
        }
        Invocation::Call(rules) => {
            let first_call = behaviour.cases.first().and_then(|written| {
                let script = &written.case.script;
                Some(script.statements.get(script.index_of_work())?.text.as_str())
            });
            let call = rules
                .call
                .as_deref()
                .filter(|call| call.contains('('))
                .or(first_call)
                .or(rules.call.as_deref());
            match call.and_then(|call| call.split('(').next()) {
                Some(method) => format!("`{method}` gives the right results"),
                None => "The method gives the right results".to_owned(),
            }
        }
    }
}

fn source_check_title(check: &SourceCheck, language_title: &str) -> String {
    match check {
        SourceCheck::Declare(Declaration { class, members, .. }) => match (&members[..], class) {
            ([], Some(class)) => format!("There is a class `{class}`"),
            ([member], _) => format!("`{member}` is declared"),
            _ => "The members are declared as specified".to_owned(),
        },
        SourceCheck::Forbid { constructs, flag } => {
            let named = if constructs.is_empty() {
                flag
            } else {
                constructs
            };
            format!("No use of {}", list_constructs(named, "or"))
        }
        SourceCheck::Require { constructs, .. } => {
            format!("Uses {}", list_constructs(constructs, "and"))
        }
        SourceCheck::Filenames => "Each program is named exactly".to_owned(),
        SourceCheck::Header { .. } => "Each file has a header".to_owned(),
        SourceCheck::Indentation(_) => "Indentation follows nesting".to_owned(),
        SourceCheck::Identifiers(_) => format!("Names follow {language_title}'s conventions"),
        SourceCheck::Comments(_) => "Each file has a comment beyond its header".to_owned(),
        SourceCheck::Formula(formula) => {
            let operators = text::code_list(&formula.operators, "and");
            format!("`{}` calculates with {operators}", formula.method)
        }
    }
}

fn list_constructs(constructs: &[Construct], conjunction: &str) -> String {
    text::list(constructs.iter().map(Construct::to_string), conjunction)
}
