//! Relative paths that are text, with `/` between their folders, as those in a submission are.

/// Returns the last part of a path.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Returns the folders of a path with their final `/`, which is empty for a bare name.
pub fn folder_part(path: &str) -> &str {
    &path[..path.len() - last_part(path).len()]
}

/// Returns the folders that a path is in, from its own to the top, as [`folder_part`] would.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    folders.chain([""])
}

/// Returns the deepest folder that all the `paths` are in, as [`folder_part`] would.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut paths = paths.into_iter();
    let mut common = folder_part(paths.next().unwrap_or_default());
    for path in paths {
        let shared = folders_above(common).find(|folder| path.starts_with(folder));
        common = shared.unwrap_or_default();
    }
    common
}

/// Returns the ending of a file's name in lower case, without the dot.
pub fn ending(path: &str) -> String {
    let split = last_part(path).rsplit_once('.');
    split.map_or(String::new(), |(_, ending)| ending.to_lowercase())
}

/// Returns whether `path` is `ending`, or is `ending` within some more folders.
pub fn is_ending_of_path(ending: &str, path: &str) -> bool {
    let folders = path.strip_suffix(ending);
    folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}

/// Returns a relative path with each `.` and `..` worked out. It cannot lead above the top.
pub fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
