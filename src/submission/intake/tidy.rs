//! Decodes the gathered files, and settles which of them count.

use std::cmp::Reverse;

use super::{Gathered, Origin, Refusal};
use crate::languages;
use crate::rubric::Rubric;
use crate::support::digest::Digest;
use crate::support::files::{original_stem, without_suffix};
use crate::support::text;
use crate::syntax::SourceFile;

/// The words that show that the student set a file or a folder aside.
const SET_ASIDE_WORDS: &[&str] = &[
    "backup", "backups", "bak", "copy", "old", "original", "starter", "template",
];

const MAX_PATHS_LISTED: usize = 6;

pub struct Submission {
    /// The student's own source files, in the order of their paths.
    pub files: Vec<SourceFile>,
    /// What was forgiven or passed over, for the student and the instructor.
    pub notes: Vec<String>,
    /// The choices that the instructor should look at.
    pub flags: Vec<String>,
    /// The hash of the sources' text, which changes only when the work does.
    pub digest: Digest,
}

impl Submission {
    pub fn read(origin: &Origin, rubric: &Rubric) -> Result<Self, Refusal> {
        let gathered = origin.gather(&|path| is_source(path, rubric))?;
        Ok(Self::from_gathered(gathered, rubric))
    }

    /// Returns a hash that changes whenever a source file does, or its name.
    pub fn fingerprint(origin: &Origin, rubric: &Rubric) -> Option<Digest> {
        let gathered = origin.gather(&|path| is_source(path, rubric)).ok()?;
        Some(Digest::of(&gathered.sources))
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
            }
            if encoding != encoding_rs::UTF_8 {
                notes.push(format!("Read {path} as {}.", encoding.name()));
            }
            let file = rubric.language.parse(path, text);
            files.extend(without_supplied(file, &rubric.supplied, &mut notes));
        }
        let mut texts: Vec<&str> = files.iter().map(|file| file.text.as_str()).collect();
        texts.sort_unstable();
        let mut submission = Self {
            digest: Digest::of(&texts),
            files,
            notes,
            flags: Vec::new(),
        };
        submission.drop_other_versions(&rubric.programs());
        submission.note_renamed_files();
        submission.note_passed_over(&gathered.others, &gathered.links);
        submission
    }

    /// Keeps one of the files that declare the same thing, unless they are different programs.
    fn drop_other_versions(&mut self, programs: &[&str]) {
        let mut by_preference = std::mem::take(&mut self.files);
        by_preference.sort_by_cached_key(Preference::of);
        for file in by_preference {
            let name = main_name(&file);
            let program = program_in_path(&file, programs);
            let preferred = self.files.iter().find(|kept| {
                main_name(kept) == name
                    && (program.is_none() || program_in_path(kept, programs) == program)
            });
            let Some(kept) = preferred else {
                self.files.push(file);
                continue;
            };
            let note = format!(
                "Graded {} and not {}, which is another version of {name}.",
                kept.path, file.path
            );
            if kept.text != file.text {
                self.flags.push(note.clone());
            }
            self.notes.push(note);
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// Tells the student of each file that had to take the name of its public class.
    fn note_renamed_files(&mut self) {
        for file in &self.files {
            let build_name = &file.outline.build_name;
            if file.outline.public_class().is_some() && build_name != file.name() {
                self.notes
                    .push(format!("Took {} as {build_name}.", file.path));
            }
        }
    }

    fn note_passed_over(&mut self, others: &[String], links: &[String]) {
        if !others.is_empty() {
            self.notes.push(format!(
                "Ignored {}: only source files are used.",
                short_list(others)
            ));
        }
        if !links.is_empty() {
            self.notes.push(format!(
                "Ignored {}: links and special files are not followed.",
                short_list(links)
            ));
        }
        let passed_over = [others, links].concat();
        if self.files.is_empty() && !passed_over.is_empty() {
            self.flags.push(format!(
                "There is no source file, only {}.",
                short_list(&passed_over)
            ));
        }
    }
}

fn short_list(paths: &[String]) -> String {
    if paths.len() <= MAX_PATHS_LISTED {
        return text::list(paths, "and");
    }
    let (listed, rest) = paths.split_at(MAX_PATHS_LISTED - 1);
    let more = format!("{} more", rest.len());
    text::list(listed.iter().chain([&more]), "and")
}

fn is_source(path: &str, rubric: &Rubric) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    // Notepad adds .txt to a name that is not in quotes, and an LMS may put its suffix in between.
    let name = match name.strip_suffix(".txt") {
        Some(rest) => without_suffix(rest).0,
        None => &name,
    };
    let has_extension =
        |extension: &String| name.ends_with(&format!(".{}", extension.to_lowercase()));
    rubric.language.extensions().iter().any(has_extension) && !languages::is_project_file(name)
}

/// Returns the name of the module or the class that a file is there for.
fn main_name(file: &SourceFile) -> &str {
    if let Some(module) = &file.outline.module {
        return module;
    }
    let stem = original_stem(file.name());
    let main_class = file
        .outline
        .top_level_classes()
        .min_by_key(|class| (!class.is_public, class.name != stem));
    main_class.map_or(stem, |class| &class.name)
}

/// Returns the first of `programs` that the file, or one of its folders, is named after.
fn program_in_path(file: &SourceFile, programs: &[&str]) -> Option<usize> {
    let mut names = Vec::new();
    for part in file.path.split('/') {
        let stem_with_suffix = part.split('.').next().unwrap_or(part);
        names.extend([original_stem(part), stem_with_suffix].map(str::to_lowercase));
    }
    programs
        .iter()
        .position(|program| names.contains(&program.to_lowercase()))
}

/// The least of these belongs to the version that the student most likely meant. Earlier fields
/// count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Preference {
    declares_nothing: bool,
    is_set_aside: bool,
    is_misnamed: bool,
    folder_depth: usize,
    /// An LMS or a browser numbers each new upload, so the highest number is the latest.
    upload_number: Reverse<u32>,
    path: String,
}

impl Preference {
    fn of(file: &SourceFile) -> Self {
        let path = file.path.to_lowercase();
        let mut words = path.split(|character: char| !character.is_alphabetic());
        let (_, upload_number) = without_suffix(file.name().split('.').next().unwrap_or_default());
        Self {
            declares_nothing: file.outline.exported_names().next().is_none(),
            is_set_aside: words.any(|word| SET_ASIDE_WORDS.contains(&word)),
            is_misnamed: original_stem(file.name()) != main_name(file),
            folder_depth: file.path.matches('/').count(),
            upload_number: Reverse(upload_number),
            path: file.path.clone(),
        }
    }
}

/// Removes the student's copies of the course's files and classes. Whatever else `file` declares
/// stays.
fn without_supplied(
    file: SourceFile,
    supplied: &[SourceFile],
    notes: &mut Vec<String>,
) -> Option<SourceFile> {
    let supplied_names: Vec<&str> = supplied.iter().map(main_name).collect();
    let (copies, others): (Vec<_>, Vec<_>) = file
        .outline
        .top_level_classes()
        .partition(|class| supplied_names.contains(&class.name.as_str()));
    let replaced = match copies.first() {
        Some(copy) => &copy.name,
        None if others.is_empty() && supplied_names.contains(&main_name(&file)) => main_name(&file),
        None => return Some(file),
    };
    notes.push(format!(
        "Used the course's {replaced} in place of the one in {}.",
        file.path
    ));
    let is_supplied_class = |name: &str| {
        let mut classes = supplied.iter().flat_map(|course| &course.outline.classes);
        classes.any(|class| class.name == name)
    };
    if others.iter().all(|class| is_supplied_class(&class.name)) {
        return None;
    }
    // Each copy leaves its line breaks behind, so that the other lines keep their numbers.
    let mut text = file.text.clone();
    for copy in copies.iter().rev() {
        let line_breaks = file.text[copy.span.clone()].matches('\n').count();
        text.replace_range(copy.span.clone(), &"\n".repeat(line_breaks));
    }
    Some(file.with_text(text))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn source_like_bytes() -> impl Strategy<Value = Vec<u8>> {
        let punctuation = select(b"class A{}();\"/*\n".to_vec());
        vec(prop_oneof![any::<u8>(), punctuation], 0..200)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn added_suffixes_come_off(
            name in "[A-Z][A-Za-z0-9_]{0,8}",
            suffix in r"(-[1-9]| \([1-9]\)|\([1-9]\)| [1-9]){0,3}",
            ending in r"\.java|\.JAVA|\.java\.txt",
        ) {
            let saved = format!("{name}{suffix}{ending}");
            prop_assert_eq!(original_stem(&saved), name);
        }

        #[test]
        fn any_name_has_a_stem_within_it(name in "\\PC{0,50}") {
            let stem = original_stem(&name);
            prop_assert!(name.contains(stem));
            let is_nameless = name.trim_start().starts_with('.') || name.trim().is_empty();
            prop_assert_eq!(stem.is_empty(), is_nameless);
        }

        #[test]
        fn any_bytes_can_be_taken_in(
            bytes in source_like_bytes(),
            path in select(vec!["A.java", "a.py", "a.c", "a.rs"]),
        ) {
            let (text, _) = text::decode(&bytes);
            prop_assert!(!text.contains('\r'));
            let outline = languages::test_file(path, &format!("class A {{\n{text}")).outline;
            prop_assert_eq!(outline.exported_names().next(), path.split('.').next());
        }
    }
}
