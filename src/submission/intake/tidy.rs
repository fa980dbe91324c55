//! Decodes the gathered files, and settles which of them count.

use std::cmp::Reverse;

use super::{Gathered, Origin, Refusal};
use crate::rubric::Rubric;
use crate::support::digest::Digest;
use crate::support::files::{plain_stem, without_suffix};
use crate::support::text;
use crate::syntax::SourceFile;

/// Words that mark a file or folder as one that the student set aside.
const SET_ASIDE: &[&str] = &[
    "backup", "backups", "bak", "copy", "old", "original", "starter", "template",
];

pub struct Submission {
    /// The student's own source files, in the order of their paths.
    pub files: Vec<SourceFile>,
    /// What was forgiven or passed over, for the student and the instructor.
    pub notes: Vec<String>,
    /// Choices that the instructor should look at.
    pub flags: Vec<String>,
    /// Of the sources' text, so it changes only when the work does.
    pub digest: Digest,
}

impl Submission {
    pub fn read(origin: &Origin, rubric: &Rubric) -> Result<Self, Refusal> {
        Ok(Self::from_gathered(
            origin.gather(&|path| is_source(path, rubric))?,
            rubric,
        ))
    }

    /// Changes whenever a source file does, or its name.
    pub fn fingerprint(origin: &Origin, rubric: &Rubric) -> Option<Digest> {
        origin
            .gather(&|path| is_source(path, rubric))
            .ok()
            .map(|gathered| Digest::of(&gathered.sources))
    }

    pub fn from_gathered(gathered: Gathered, rubric: &Rubric) -> Self {
        let mut notes: Vec<String> = gathered
            .archives
            .iter()
            .map(|archive| format!("Opened {archive}."))
            .collect();
        let mut files = Vec::new();
        for (path, bytes) in gathered.sources {
            let (text, encoding) = text::decode(&bytes);
            if text.trim().is_empty() {
                notes.push(format!("Ignored {path}, which is empty."));
                continue;
            } else if encoding != encoding_rs::UTF_8 {
                notes.push(format!("Read {path} as {}.", encoding.name()));
            }
            let file = SourceFile::parse(path, text, rubric.language);
            files.extend(without_supplied(file, rubric, &mut notes));
        }
        let mut texts: Vec<&str> = files.iter().map(|file| file.text.as_str()).collect();
        texts.sort_unstable();
        let mut submission = Self {
            digest: Digest::of(&texts),
            files,
            notes,
            flags: Vec::new(),
        };
        submission.drop_duplicates(rubric);
        for file in &submission.files {
            if let Some(name) = compiled_name(file).filter(|name| name != file.name()) {
                submission
                    .notes
                    .push(format!("Took {} as {name}.", file.path));
            }
        }
        submission.note_passed_over(&gathered.others, &gathered.links);
        submission
    }

    /// Keeps one of the files that declare the same class, unless they are different programs.
    fn drop_duplicates(&mut self, rubric: &Rubric) {
        let programs = rubric.programs();
        let role = |file: &SourceFile| {
            let names: Vec<String> = file
                .path
                .split('/')
                .flat_map(|part| [plain_stem(part), part.split('.').next().unwrap_or(part)])
                .map(str::to_lowercase)
                .collect();
            (
                main_class(file).to_owned(),
                programs
                    .iter()
                    .position(|program| names.contains(&program.to_lowercase())),
            )
        };
        let mut by_preference = std::mem::take(&mut self.files);
        by_preference.sort_by_cached_key(preference);
        for file in by_preference {
            let (class, program) = role(&file);
            let Some(kept) = self.files.iter().find(|kept| {
                main_class(kept) == class && (program.is_none() || role(kept).1 == program)
            }) else {
                self.files.push(file);
                continue;
            };
            let note = format!(
                "Graded {} and not {}, which is another version of {class}.",
                kept.path, file.path
            );
            if kept.text != file.text {
                self.flags.push(note.clone());
            }
            self.notes.push(note);
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    fn note_passed_over(&mut self, others: &[String], links: &[String]) {
        let some = |paths: &[String]| {
            let more = (paths.len() > 6).then(|| format!("{} more", paths.len() - 5));
            text::list(
                paths
                    .iter()
                    .take(if more.is_some() { 5 } else { 6 })
                    .cloned()
                    .chain(more),
                "and",
            )
        };
        if !others.is_empty() {
            self.notes.push(format!(
                "Ignored {}: only source files are used.",
                some(others)
            ));
        }
        if !links.is_empty() {
            self.notes.push(format!(
                "Ignored {}: links and special files are not followed.",
                some(links)
            ));
        }
        if self.files.is_empty() && !(others.is_empty() && links.is_empty()) {
            self.flags.push(format!(
                "There is no source file, only {}.",
                some(&[others, links].concat())
            ));
        }
    }
}

fn is_source(path: &str, rubric: &Rubric) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    // Notepad adds .txt to a name that is not in quotes, and an LMS may put its suffix in between.
    let name = name
        .strip_suffix(".txt")
        .map_or(name.as_str(), |rest| without_suffix(rest).0);
    rubric
        .extensions()
        .iter()
        .any(|extension| name.ends_with(&format!(".{}", extension.to_lowercase())))
        && !matches!(
            name,
            "module-info.java" | "package-info.java" | "build.rs" | "__init__.py"
        )
}

/// The class that a file is there for.
fn main_class(file: &SourceFile) -> &str {
    let stem = plain_stem(file.name());
    let top_level = file
        .outline
        .classes
        .iter()
        .filter(|class| class.is_top_level());
    top_level
        .min_by_key(|class| (!class.is_public, class.name != stem))
        .map_or(stem, |class| &class.name)
}

/// The name that the compiler must know the file by, if it has to have one.
fn compiled_name(file: &SourceFile) -> Option<String> {
    file.outline
        .classes
        .iter()
        .find(|class| class.is_top_level() && class.is_public)
        .map(|class| format!("{}.java", class.name))
}

/// Least for the version that the student most likely meant: rightly named, not set aside, near the
/// top, and uploaded last.
fn preference(file: &SourceFile) -> impl Ord + use<> {
    let set_aside = file
        .path
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| SET_ASIDE.contains(&word));
    let copies = without_suffix(file.name().split('.').next().unwrap_or_default()).1;
    let misnamed = plain_stem(file.name()) != main_class(file);
    (
        file.outline.classes.is_empty(),
        set_aside,
        misnamed,
        file.path.matches('/').count(),
        Reverse(copies),
        file.path.clone(),
    )
}

/// Removes the student's copies of the course's classes. What else the file declares stays.
fn without_supplied(
    file: SourceFile,
    rubric: &Rubric,
    notes: &mut Vec<String>,
) -> Option<SourceFile> {
    let supplied: Vec<&str> = rubric.supplied.iter().map(main_class).collect();
    let (copies, others): (Vec<_>, Vec<_>) = file
        .outline
        .classes
        .iter()
        .filter(|class| class.is_top_level())
        .partition(|class| supplied.contains(&class.name.as_str()));
    if copies.is_empty() && (!others.is_empty() || !supplied.contains(&main_class(&file))) {
        return Some(file);
    }
    notes.push(format!(
        "Used the course's {} in place of the one in {}.",
        copies.first().map_or(main_class(&file), |copy| &copy.name),
        file.path
    ));
    let is_course_helper = |name: &str| {
        rubric.supplied.iter().any(|source| {
            source
                .outline
                .classes
                .iter()
                .any(|class| class.name == name)
        })
    };
    if others.iter().all(|class| is_course_helper(&class.name)) {
        return None;
    }
    let mut text = file.text.clone();
    for copy in copies.iter().rev() {
        text.replace_range(
            copy.span.clone(),
            &"\n".repeat(file.text[copy.span.clone()].matches('\n').count()),
        );
    }
    Some(SourceFile::parse(file.path.clone(), text, file.language))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn added_suffixes_come_off(name in "[A-Z][A-Za-z0-9_]{0,8}", suffix in r"(-[1-9]| \([1-9]\)|\([1-9]\)| [1-9]){0,3}", ending in r"\.java|\.JAVA|\.java\.txt") {
            let saved = format!("{name}{suffix}{ending}");
            prop_assert_eq!(plain_stem(&saved), name);
        }

        #[test]
        fn any_name_has_a_stem_within_it(name in "\\PC{0,50}") {
            prop_assert!(name.contains(plain_stem(&name)));
        }

        #[test]
        fn any_bytes_can_be_taken_in(bytes in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(b"class A{}();\"/*\n".to_vec())], 0..200)) {
            let file = crate::languages::java::test_file(&text::decode(&bytes).0);
            prop_assert!(!file.text.contains('\r'));
            prop_assert!(file.outline.classes.iter().all(|class| file.line(class.line).is_some()));
        }
    }
}
