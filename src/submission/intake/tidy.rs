//! Decodes the gathered files, and settles which of them count.

use super::gather::archive_stem;
use super::resources::{MAX_RESOURCE_BYTES, MAX_RESOURCE_FILES, Resources};
use super::versions::{self, main_name};
use super::{Gathered, Origin, Refusal, documents};
use crate::languages;
use crate::model::results::{Document, DocumentKind};
use crate::rubric::Rubric;
use crate::submission::SubmittedFiles;
use crate::support::copy_names::without_suffix;
use crate::support::digest::Digest;
use crate::support::limits::MEGABYTE;
use crate::support::{paths, text};
use crate::syntax::SourceFile;

const MAX_PATHS_LISTED: usize = 6;

pub struct Submission {
    pub files: SubmittedFiles,
    /// The paths of the compiled libraries that were handed in, which are not used.
    pub libraries: Vec<String>,
    /// The files that a person may want to read. They are listed, but not read.
    pub documents: Vec<Document>,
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
        let mut submission = Self::empty();
        submission.add_sources(&gathered, rubric);
        submission.report_unopened_archives(&gathered)?;
        let resources = Resources::read(origin, &gathered, &submission.files.sources)?;
        submission.note_passed_over(&resources, &gathered, rubric);
        submission.files.resources.extend(resources.kept);
        submission.documents = documents::list(&gathered, &submission.files.sources);
        let others = gathered.others.into_keys();
        submission.libraries = others.filter(|path| languages::is_library(path)).collect();
        Ok(submission)
    }

    pub fn empty() -> Self {
        Self {
            files: SubmittedFiles::default(),
            libraries: Vec::new(),
            documents: Vec::new(),
            notes: Vec::new(),
            flags: Vec::new(),
            digest: Digest::of(&()),
        }
    }

    /// Returns a hash that changes whenever a file that counts does, or its name.
    pub fn fingerprint(origin: &Origin, rubric: &Rubric) -> Option<Digest> {
        let files = Self::read(origin, rubric).ok()?.files;
        let sources = files.sources.iter().map(|file| (&file.path, &file.text));
        Some(Digest::of(&(Vec::from_iter(sources), &files.resources)))
    }

    fn add_sources(&mut self, gathered: &Gathered, rubric: &Rubric) {
        let opened = gathered.archives.iter();
        self.notes
            .extend(opened.map(|archive| format!("Opened {archive}.")));
        let wrapper = paths::common_folder(gathered.sources.keys().map(String::as_str));
        for (path, bytes) in &gathered.sources {
            let (text, encoding) = text::decode(bytes);
            let is_empty = text.trim().is_empty();
            let mut file = rubric.language.parse(path.clone(), text).saved_as(bytes);
            file.wrapper_length = wrapper.len();
            if is_empty {
                // An empty file earns nothing, but other files may import or include it.
                self.files.resources.insert(path.clone(), "".into());
                if !file.outline.stands_for_its_folder() {
                    self.notes.push(format!("Ignored {path}, which is empty."));
                }
                continue;
            }
            if encoding != encoding_rs::UTF_8 && file.saved_bytes.is_none() {
                self.notes
                    .push(format!("Read {path} as {}.", encoding.name()));
            }
            self.add_without_supplied(file, &rubric.supplied);
        }
        let sources = &mut self.files.sources;
        let mut texts: Vec<&str> = sources.iter().map(|file| file.text.as_str()).collect();
        texts.sort_unstable();
        self.digest = Digest::of(&texts);
        for replacement in versions::drop_other_versions(sources, &rubric.programs()) {
            if replacement.do_versions_differ {
                self.flags.push(replacement.note.clone());
            }
            self.notes.push(replacement.note);
        }
        self.note_renamed_files();
    }

    /// Adds `file` without the student's copies of the course's files and classes. Whatever else it
    /// declares stays.
    fn add_without_supplied(&mut self, file: SourceFile, supplied: &[SourceFile]) {
        let supplied_named = |name: &str| supplied.iter().find(|course| main_name(course) == name);
        let (copies, others): (Vec<_>, Vec<_>) = file
            .outline
            .top_level_classes()
            .partition(|class| supplied_named(&class.name).is_some());
        let replacement = match copies.first() {
            Some(copy) => supplied_named(&copy.name),
            None if others.is_empty() => supplied_named(main_name(&file)),
            None => None,
        };
        let Some(replacement) = replacement else {
            self.files.sources.push(file);
            return;
        };
        self.notes.push(format!(
            "Used the course's {} in place of the one in {}.",
            main_name(replacement),
            file.path
        ));
        let folder = self
            .files
            .folders_of_supplied
            .entry(replacement.path.clone());
        if !file.is_set_aside() {
            folder.or_insert(paths::folder_part(&file.path).to_owned());
        }
        let is_supplied_class = |name: &str| {
            let mut classes = supplied.iter().flat_map(|course| &course.outline.classes);
            classes.any(|class| class.name == name)
        };
        if others.iter().all(|class| is_supplied_class(&class.name)) {
            return;
        }
        // Each copy leaves its line breaks behind, so that the other lines keep their numbers.
        let mut text = file.text.clone();
        for copy in copies.iter().rev() {
            let line_breaks = file.text[copy.span.clone()].matches('\n').count();
            text.replace_range(copy.span.clone(), &"\n".repeat(line_breaks));
        }
        self.files.sources.push(file.with_text(text));
    }

    /// Tells the student of each file that had to take the name of its public class.
    fn note_renamed_files(&mut self) {
        for file in &self.files.sources {
            let build_name = &file.outline.build_name;
            if file.outline.public_class().is_some() && build_name != file.name() {
                self.notes
                    .push(format!("Took {} as {build_name}.", file.path));
            }
        }
    }

    /// The work may be in an archive that cannot be opened, so that must never lead to a zero.
    fn report_unopened_archives(&mut self, gathered: &Gathered) -> Result<(), Refusal> {
        let Some(archive) = gathered
            .others
            .keys()
            .find(|path| archive_stem(path).is_some())
        else {
            return Ok(());
        };
        let problem = format!("{archive} is a kind of archive that the grader cannot open");
        if self.files.sources.is_empty() {
            return Err(Refusal(format!(
                "{problem}. Unpack it by hand, or ask for a zip"
            )));
        }
        self.flags
            .push(format!("{problem}. Only the files outside it were graded."));
        Ok(())
    }

    fn note_passed_over(&mut self, resources: &Resources, gathered: &Gathered, rubric: &Rubric) {
        let has_marker = rubric.criteria.iter().any(|criterion| criterion.manual);
        let is_for_marker = |path: &String| has_marker && DocumentKind::of(path).is_some();
        let (documents, ignored): (Vec<String>, Vec<String>) =
            resources.ignored.iter().cloned().partition(is_for_marker);
        if !documents.is_empty() {
            self.notes.push(format!(
                "Left {} for the person who marks.",
                short_list(&documents)
            ));
        }
        let links = &gathered.links[..];
        let megabytes = MAX_RESOURCE_BYTES / MEGABYTE;
        let data_limit =
            format!("data files may come to {MAX_RESOURCE_FILES} files and {megabytes} MB");
        let reasons = [
            (&ignored[..], "only source and data files are used"),
            (&resources.past_limit, &data_limit),
            (links, "links and special files are not followed"),
        ];
        for (paths, reason) in reasons {
            if !paths.is_empty() {
                self.notes
                    .push(format!("Ignored {}: {reason}.", short_list(paths)));
            }
        }
        if !resources.missed.is_empty() {
            let missed = short_list(&resources.missed);
            self.flags.push(format!(
                "The program ran without {missed}, since {data_limit}."
            ));
        }
        let passed_over = [&resources.ignored, links, &gathered.ignored_folders].concat();
        if self.files.sources.is_empty() && !passed_over.is_empty() {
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
    let name = name_as_meant(path);
    rubric.language.is_source(&name) && !languages::is_project_file(&name)
}

/// Returns the file's name in lower case, without a `.txt` that follows its real ending.
pub fn name_as_meant(path: &str) -> String {
    let name = paths::last_part(path).to_lowercase();
    // Notepad adds .txt to a name that is not in quotes, and an LMS may put its suffix in between.
    match name.strip_suffix(".txt") {
        Some(rest) => without_suffix(rest).0.to_owned(),
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::support::copy_names::original_stem;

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
