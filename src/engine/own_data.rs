//! Gives a request the data files that the student handed in. The course's files take precedence.

use std::collections::BTreeMap;

use crate::model::observation::{OwnData, Request};
use crate::support::blob::{Blob, Files};
use crate::support::paths;

/// Adds `own` to a request that already has the course's files.
///
/// A file that is named like the `input_file` or the output file is withheld, in whatever folder it
/// is, since it is left over from an earlier run. A copy of any other file of the course's gets the
/// course's content.
pub fn add_to(request: &mut Request, own: &OwnData, input_file: Option<&str>) {
    if own.is_empty() {
        return;
    }
    let reserved = [input_file, request.output_file.as_deref()];
    let is_reserved = |path: &str| {
        let mut names = reserved.iter().flatten();
        let own_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        names.any(|name| name.eq_ignore_ascii_case(own_name))
    };
    let course: BTreeMap<String, &Blob> = (request.files.iter())
        .map(|(path, content)| (path.to_lowercase(), content))
        .collect();
    let by_name: BTreeMap<&str, &Blob> = course
        .iter()
        .map(|(path, content)| (paths::last_part(path), *content))
        .collect();
    let course_content = |path: &str| {
        let path = path.to_lowercase().replace('\\', "/");
        let mut endings = paths::folders_above(&path).map(|folder| &path[folder.len()..]);
        endings
            .find_map(|ending| course.get(ending))
            .or(by_name.get(path.as_str()))
            .copied()
    };
    let give_way = |files: &Files| {
        let allowed = files.iter().filter(|(path, _)| !is_reserved(path));
        allowed
            .map(|(path, content)| {
                (
                    path.clone(),
                    course_content(path).unwrap_or(content).clone(),
                )
            })
            .collect::<Files>()
    };
    let mut in_working_folder = give_way(&own.in_working_folder);
    in_working_folder.retain(|path, _| !request.files.contains_key(path));
    request.own_data = OwnData {
        in_working_folder,
        beside_code: give_way(&own.beside_code),
    };
}
