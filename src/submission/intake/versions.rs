//! Chooses among the files of a submission that are versions of one another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::support::copy_names::{original_stem, without_suffix};
use crate::syntax::{SourceFile, mentions};

/// A file that was dropped for another version of itself.
pub struct Replacement {
    pub note: String,
    pub do_versions_differ: bool,
}

/// Keeps one of the files that declare the same thing, unless they are different `programs` or the
/// code uses both. The files that are left are in the order of their paths.
pub fn drop_other_versions(files: &mut Vec<SourceFile>, programs: &[&str]) -> Vec<Replacement> {
    files.sort_by_cached_key(Preference::of);
    let mut replaced_by = preferred_versions(files, programs);
    if !replaced_by.is_empty() {
        keep_versions_in_use(files, &mut replaced_by);
    }
    let mut replacements = Vec::new();
    for (&dropped, &kept) in &replaced_by {
        let (dropped, kept) = (&files[dropped], &files[kept]);
        let name = main_name(dropped).trim_end_matches('/');
        replacements.push(Replacement {
            note: format!(
                "Graded {} and not {}, which is another version of {name}.",
                kept.path, dropped.path
            ),
            do_versions_differ: kept.text != dropped.text,
        });
    }
    for dropped in replaced_by.keys().rev() {
        files.remove(*dropped);
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    replacements
}

/// Maps the index of each file that has a better version to that version's index. The best versions
/// are first in `files`.
fn preferred_versions(files: &[SourceFile], programs: &[&str]) -> BTreeMap<usize, usize> {
    let mut replaced_by = BTreeMap::new();
    let mut kept_by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let program = program_in_path(file, programs);
        let namesakes = kept_by_name.entry(main_name(file)).or_default();
        let preferred = namesakes.iter().copied().find(|kept| {
            let kept = &files[*kept];
            (program.is_none() || program_in_path(kept, programs) == program)
                && !are_parts_of_one_program(kept, file)
                && !is_test_of(file, kept)
        });
        match preferred {
            Some(kept) => drop(replaced_by.insert(index, kept)),
            None => namesakes.push(index),
        }
    }
    replaced_by
}

/// Files such as `part-1.c` and `part-2.c` only look like two uploads of one file.
fn are_parts_of_one_program(first: &SourceFile, second: &SourceFile) -> bool {
    let [first_names, second_names] = [first, second].map(|file| {
        let names = file.functions().map(|(name, _)| name);
        BTreeSet::from_iter(names.filter(|_| file.outline.is_linked))
    });
    !first_names.is_empty() && !second_names.is_empty() && first_names.is_disjoint(&second_names)
}

/// A module such as `tests/main.py` is no version of `main.py`.
fn is_test_of(file: &SourceFile, kept: &SourceFile) -> bool {
    file.outline.module.is_some() && file.is_named_like_a_test() && !kept.is_named_like_a_test()
}

/// Takes out of `replaced_by` each file that the kept code needs as well as its namesake, as when
/// two packages each have a class `Node`.
fn keep_versions_in_use(files: &[SourceFile], replaced_by: &mut BTreeMap<usize, usize>) {
    let dependencies = files[0].syntax().dependencies(files);
    let is_root = |index: &usize| !replaced_by.contains_key(index) && !files[*index].is_set_aside();
    let mut pending: Vec<usize> = (0..files.len()).filter(is_root).collect();
    while let Some(user) = pending.pop() {
        let names = mentions::file_names([files[user].text.as_str()]);
        for &used in &dependencies[user] {
            let Some(&kept) = replaced_by.get(&used) else {
                continue;
            };
            let name = files[used].name();
            let is_named_exactly =
                name != files[kept].name() && names.contains(&name.to_lowercase());
            if is_named_exactly || namespace_of(&files[used]) != namespace_of(&files[kept]) {
                replaced_by.remove(&used);
                pending.push(used);
            }
        }
    }
}

/// Returns what tells a file from another of the same name: its package, or a module's folder.
fn namespace_of(file: &SourceFile) -> Option<&str> {
    match file.outline.module {
        Some(_) => file.folder(),
        None => file.outline.package.as_deref(),
    }
}

/// Returns the name of the module or the class that a file is there for.
pub fn main_name(file: &SourceFile) -> &str {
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
    is_among_tests: bool,
    is_misnamed: bool,
    folder_depth: usize,
    /// An LMS or a browser numbers each new upload, so the highest number is the latest.
    upload_number: Reverse<u32>,
    path: String,
}

impl Preference {
    fn of(file: &SourceFile) -> Self {
        let (_, upload_number) = without_suffix(file.name().split('.').next().unwrap_or_default());
        Self {
            declares_nothing: file.outline.exported_names().next().is_none(),
            is_set_aside: file.is_set_aside(),
            is_among_tests: file.is_named_like_a_test(),
            is_misnamed: original_stem(file.name()) != main_name(file),
            folder_depth: file.path.matches('/').count(),
            upload_number: Reverse(upload_number),
            path: file.path.clone(),
        }
    }
}
