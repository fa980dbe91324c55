//! Finds the file that each `#include` means, as the student's own machine would have.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::copy_names::original_stem;
use crate::support::paths;
use crate::syntax::path_words;

pub struct Include<'a> {
    pub name: &'a str,
    /// Where the name is in the text.
    pub span: Range<usize>,
    /// Whether it is written between `<` and `>`, so that the system's headers come first.
    pub is_angled: bool,
}

pub fn find(text: &str) -> impl Iterator<Item = Include<'_>> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(?<open>["<])(?<name>[^">\n]+)[">]"#)
            .expect("the pattern is fixed")
    });
    INCLUDE.captures_iter(text).filter_map(|found| {
        let name = found.name("name")?;
        Some(Include {
            name: name.as_str(),
            span: name.range(),
            is_angled: &found["open"] == "<",
        })
    })
}

/// The files that can be included.
pub struct IncludableFiles<'a> {
    paths: Vec<&'a str>,
    /// The indexes of the paths, by [`loose_name`].
    by_name: BTreeMap<String, Vec<usize>>,
}

impl<'a> IncludableFiles<'a> {
    pub fn new(paths: Vec<&'a str>) -> Self {
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, path) in paths.iter().enumerate() {
            by_name.entry(loose_name(path)).or_default().push(index);
        }
        Self { paths, by_name }
    }

    pub fn path(&self, index: usize) -> &'a str {
        self.paths[index]
    }

    /// Returns the index of the file that the one at `from` means by `written`. The file need not be
    /// where the path says, since an IDE has search folders of its own and an LMS drops folders.
    pub fn resolve(&self, written: &str, from: &str) -> Option<usize> {
        let beside = paths::normalise(&format!("{}{written}", paths::folder_part(from)));
        let ending = paths::normalise(written);
        let namesakes = self.by_name.get(&loose_name(&ending))?.iter().copied();
        let has_own_suffix = paths::last_part(&ending) != plain_name(&ending);
        let others = namesakes.filter(|index| self.paths[*index] != from);
        others.min_by_key(|index| {
            let path = self.paths[*index];
            let folder = paths::folder_part(path);
            Mismatch {
                is_not_where_written: folder != paths::folder_part(&beside),
                lacks_written_folders: !paths::is_ending_of_path(
                    paths::folder_part(&ending),
                    folder,
                ),
                is_set_aside: path_words::is_set_aside(path),
                distance: path_words::distance(from, path),
                has_other_suffix: has_own_suffix
                    && paths::last_part(path) != paths::last_part(&ending),
                has_other_letter_case: plain_name(path) != plain_name(&ending),
            }
        })
    }
}

/// How badly a file fits an include of its name. Earlier fields count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch {
    is_not_where_written: bool,
    lacks_written_folders: bool,
    is_set_aside: bool,
    distance: (usize, usize),
    /// A suffix that the include itself has, as in `part-2.h`, is part of the name.
    has_other_suffix: bool,
    has_other_letter_case: bool,
}

/// Returns a file's name without what an LMS or an editor may have added.
fn plain_name(path: &str) -> String {
    let name = paths::last_part(path);
    format!(
        "{}.{}",
        original_stem(name),
        paths::ending(name.trim_end_matches(".txt"))
    )
}

/// Letter case does not count on most students' machines.
fn loose_name(path: &str) -> String {
    plain_name(path).to_lowercase()
}

/// Returns `text`, which is the file at `path`, with each include leading straight to its file.
/// Every line keeps its number. A name in angle brackets is left to the compiler, unless it is that
/// of one of the `supplied` files, which come before the system's headers.
pub fn with_real_paths(
    text: &str,
    path: &str,
    includable: &IncludableFiles<'_>,
    supplied: &[String],
) -> String {
    let mut rewritten = String::new();
    let mut copied = 0;
    for include in find(text) {
        let Some(target) = includable
            .resolve(include.name, path)
            .map(|index| includable.path(index))
        else {
            continue;
        };
        let is_supplied = supplied.iter().any(|path| path == target)
            && paths::is_ending_of_path(include.name, target);
        if include.is_angled && !is_supplied {
            continue;
        }
        let folder = paths::common_folder([path, target]);
        let way_up = "../".repeat(path[folder.len()..].matches('/').count());
        rewritten.push_str(&text[copied..include.span.start - 1]);
        rewritten.push_str(&format!("\"{way_up}{}\"", &target[folder.len()..]));
        copied = include.span.end + 1;
    }
    rewritten + &text[copied..]
}
