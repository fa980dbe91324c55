//! Judges whether files, and the classes in them, are named exactly as asked.

use crate::judge::{Verdict, quote_line};
use crate::model::results::Finding;
use crate::submission::project::Project;
use crate::syntax::SourceFile;

/// `own_program` is the criterion's program, if it has one. Otherwise every program is judged.
pub fn file_names(own_program: Option<&str>, project: &Project<'_>) -> Verdict {
    let programs = match &own_program {
        Some(program) => std::slice::from_ref(program),
        None => project.expectations.programs.as_slice(),
    };
    let mut findings = Vec::new();
    for program in programs {
        if let Some(index) = project.program_file(program) {
            findings.extend(misnaming(project.file(index), program, project));
        }
    }
    // Where the rubric names no programs, each file must be named after its public class.
    if programs.is_empty() {
        for file in project.own_files() {
            if let Some(class) = file.outline.public_class() {
                findings.extend(misnaming(file, &class.name, project));
            }
        }
    }
    if own_program.is_none() {
        for file in project.unplaced_programs() {
            findings.push(Finding::new(format!(
                "{} is not named as any of the programs, so it was not run.",
                file.path
            )));
        }
    }
    Verdict::failing_for(findings)
}

/// Returns a finding if the file is not called `wanted`, or if it has classes and none of them is.
fn misnaming(file: &SourceFile, wanted: &str, project: &Project<'_>) -> Option<Finding> {
    if !file.is_named(wanted) {
        return Some(Finding::new(format!(
            "{} should be called {wanted}.{}, capital letters too.",
            file.path,
            project.language.main_extension()
        )));
    }
    let outline = &file.outline;
    if outline
        .top_level_classes()
        .any(|class| class.name == wanted)
    {
        return None;
    }
    let first_class = outline.top_level_classes().next()?;
    let message = format!("The class should be called {wanted}, like its file.");
    Some(Finding::new(message).at(quote_line(file, first_class.line, 0)))
}
