//! Reads what `--against` names: an earlier class, one solution, or a folder of solutions.

use std::path::Path;

use super::reading::Reader;
use crate::model::similarity::NotCompared;
use crate::similarity::{CodeFile, Program};
use crate::submission::intake::Origin;
use crate::submission::intake::class::ClassSubmissions;
use crate::support::error::Error;
use crate::support::{files, paths};

/// Adds the programs at `path`, and returns those that could not be read. The students' parties are
/// numbered below `student_count`.
pub fn add(
    programs: &mut Vec<Program>,
    path: &Path,
    class_path: &Path,
    student_count: usize,
    reader: &Reader<'_>,
) -> Result<Vec<NotCompared>, Error> {
    if files::is_same_file(path, class_path) {
        let problem = format!(
            "--against names {}, which is the class itself",
            path.display()
        );
        return Err(Error::input(
            problem,
            "leave it out: the students are always compared with each other",
        ));
    }
    let first_party = student_count + programs.len();
    let label = label_of(path);
    let Some(class) = as_class(path, reader)? else {
        let files = reader.files(&Origin::Path(path.to_owned()));
        let files = files.map_err(|reason| reader.cannot_use(path, &reason))?;
        programs.extend(whole_and_each_file(label, files, first_party));
        return Ok(Vec::new());
    };
    let (found, mut not_compared) = reader.programs(&class, &vec![0; class.students.len()]);
    if found.is_empty() {
        return Err(reader.no_source_in(path));
    }
    programs.extend(
        found
            .into_iter()
            .zip(first_party..)
            .map(|(program, party)| Program {
                name: format!("{label}/{}", program.name),
                files: program.files,
                party,
                is_known: true,
            }),
    );
    for each in &mut not_compared {
        each.name = format!("{label}/{}", each.name);
    }
    Ok(not_compared)
}

/// Returns `None` for a source file, a project, or a folder that has only files.
fn as_class(path: &Path, reader: &Reader<'_>) -> Result<Option<ClassSubmissions>, Error> {
    if path.is_file() && reader.vocabulary_of(&files::name(path)).is_some() {
        return Ok(None);
    }
    let mut class = ClassSubmissions::find(path, reader.out, None)?;
    if class.students.is_empty() || class.is_one_project() {
        return Ok(None);
    }
    class.adopt_loose_files(&reader.loose_sources(&class));
    Ok(Some(class))
}

/// Several files may be one solution, or a solution each. They are tried both ways.
fn whole_and_each_file(label: String, files: Vec<CodeFile>, party: usize) -> Vec<Program> {
    let known = |name, files| Program {
        name,
        files,
        party,
        is_known: true,
    };
    let mut programs = Vec::new();
    if files.len() > 1 {
        for file in &files {
            // The paths of an archive's files start with the archive's name.
            let path = file
                .path
                .strip_prefix(&format!("{}/", paths::last_part(&label)))
                .unwrap_or(&file.path);
            programs.push(known(format!("{label}/{path}"), vec![file.clone()]));
        }
    }
    programs.push(known(label, files));
    programs
}

/// Returns the path as it was typed. One from the root is cut to its last part.
fn label_of(path: &Path) -> String {
    if path.is_absolute() {
        return files::name(path);
    }
    let parts = path
        .components()
        .map(|part| part.as_os_str().to_string_lossy());
    Vec::from_iter(parts).join("/")
}
