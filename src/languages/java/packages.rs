//! Forgives `package` lines that a teacher would forgive, and finds the class files of a source
//! file.

use super::syntax::mentions;
use super::syntax::tokens;
use crate::languages::features::Packages;
use crate::model::build::Artifacts;
use crate::syntax::SourceFile;

pub static PACKAGES: Packages = Packages {
    join_supplied,
    remove: without_packages,
};

fn join_supplied(own: &[SourceFile], supplied: &[SourceFile]) -> Vec<SourceFile> {
    let Some(package) = package_to_join(own, supplied) else {
        return supplied.to_vec();
    };
    let join = |file: &SourceFile| match file.outline.package {
        Some(_) => file.clone(),
        // The declaration shares the first line, so that the other lines keep their numbers.
        None => file.with_text(format!("package {package}; {}", file.text)),
    };
    supplied.iter().map(join).collect()
}

/// Returns the package of the first student's file that uses a supplied file, or that one uses.
fn package_to_join<'a>(own: &'a [SourceFile], supplied: &[SourceFile]) -> Option<&'a str> {
    if own.iter().all(|file| file.outline.package.is_none()) {
        return None;
    }
    let is_linked = |file: &&SourceFile| {
        supplied
            .iter()
            .any(|course| uses(course, file) || uses(file, course))
    };
    own.iter().find(is_linked)?.outline.package.as_deref()
}

fn uses(user: &SourceFile, used: &SourceFile) -> bool {
    used.outline
        .classes
        .iter()
        .any(|class| mentions(user, &class.name))
}

/// Blanks the `package` line and the imports from `packages`, leaving everything else in place.
fn without_packages(text: &str, packages: &[&str]) -> String {
    let mut blanked = text.to_owned();
    let tokens = tokens::code(text);
    for statement in tokens.split_inclusive(|token| token.text == ";") {
        let is_removed = match statement[0].text {
            "package" => true,
            "import" => {
                let path: String = statement[1..].iter().map(|token| token.text).collect();
                path.rsplit_once('.')
                    .is_some_and(|(package, _)| packages.contains(&package))
            }
            _ => break,
        };
        if is_removed {
            for token in statement {
                blanked.replace_range(token.start..token.end(), &" ".repeat(token.text.len()));
            }
        }
    }
    blanked
}

/// Picks the class files that `files` made out of a larger build. It returns `None` if the outline
/// of some file cannot be trusted to name all its classes.
pub fn class_files_of(files: &[&SourceFile], all: &Artifacts) -> Option<Artifacts> {
    let mut stems = Vec::new();
    for file in files {
        if !file.is_well_formed() || file.outline.classes.is_empty() {
            return None;
        }
        for class in file.outline.top_level_classes() {
            stems.push(match &file.outline.package {
                Some(package) => format!("{}/{}", package.replace('.', "/"), class.name),
                None => class.name.clone(),
            });
        }
    }
    // A class is in `Name.class`, and those nested in it are in `Name$Inner.class`.
    let is_own = |path: &str| {
        let mut endings = stems.iter().filter_map(|stem| path.strip_prefix(stem));
        endings.any(|ending| ending.starts_with(['.', '$']))
    };
    let own = all.iter().filter(|(path, _)| is_own(path));
    Some(
        own.map(|(path, code)| (path.clone(), code.clone()))
            .collect(),
    )
}
