//! Writes the sample course, which is embedded in the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{Event, Listener};
use crate::course;
use crate::rubric::Rubric;
use crate::support::error::{Error, OrFault};
use crate::support::files;

static SAMPLE_COURSE: [(&str, Dir<'_>); 3] = [
    ("rubrics", include_dir!("$CARGO_MANIFEST_DIR/rubrics")),
    ("reference", include_dir!("$CARGO_MANIFEST_DIR/reference")),
    (
        "submissions",
        include_dir!("$CARGO_MANIFEST_DIR/submissions"),
    ),
];

pub fn write_sample_course(folder: &Path, listener: &dyn Listener) -> Result<(), Error> {
    ensure_nothing_in_the_way(folder)?;
    for (name, contents) in &SAMPLE_COURSE {
        let part = folder.join(name);
        let attempt = format!("write {}", part.display());
        std::fs::create_dir_all(&part).or_fault(&attempt)?;
        contents.extract(&part).or_fault(&attempt)?;
    }
    remove_classes_without_toolchain(folder, listener)?;
    let ignore_file = folder.join(".gitignore");
    if !ignore_file.exists() {
        files::replace(&ignore_file, b"/results\n.marks.toml.lock\n")
            .or_fault("write .gitignore")?;
    }
    Ok(())
}

fn ensure_nothing_in_the_way(folder: &Path) -> Result<(), Error> {
    let taken = if folder.is_file() {
        Some(folder.to_owned())
    } else {
        let mut parts = SAMPLE_COURSE.iter().map(|(name, _)| folder.join(name));
        parts.find(|part| part.exists())
    };
    match taken {
        Some(path) => Err(Error::input(
            format!("{} is already there", path.display()),
            "choose a new or empty folder",
        )),
        None => Ok(()),
    }
}

/// Removes the sample classes in a language whose tools are missing, so that the first run does not
/// fail. The classes in the commonest language always stay, or there would be little left to try.
fn remove_classes_without_toolchain(folder: &Path, listener: &dyn Listener) -> Result<(), Error> {
    let rubrics_folder = folder.join("rubrics");
    let mut rubrics = Vec::new();
    for path in course::rubrics_in(&rubrics_folder) {
        rubrics.push(Rubric::load(&path)?);
    }
    for rubric in &rubrics {
        let definition = rubric.language.definition;
        let alike = rubrics
            .iter()
            .filter(|other| other.language.definition == definition);
        let is_main_language = 2 * alike.count() > rubrics.len();
        if !is_main_language && let Err(lack) = (definition.new_toolchain)().find(&rubric.language)
        {
            let class = folder.join("submissions").join(&rubric.name);
            files::remove_tree(&class).or_fault(&format!("remove {}", class.display()))?;
            let notice = format!(
                "the sample submissions for {} are left out: {lack}",
                rubric.name
            );
            listener.on_event(Event::Notice(&notice));
        }
    }
    Ok(())
}
