//! Names, writes and reads the files in a results folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use super::documents;
use crate::model::results::{GradedSubmission, Ledger, Results, ScoreSheet};
use crate::report::{self, feedback, grades, html};
use crate::support::digest::Digest;
use crate::support::{files, parallel, text};

pub const RESULTS_FILE: &str = "results.json";

/// The folders and files that a run replaces, in order. The JSON is last, so that it never
/// describes files that are not there yet.
pub const GENERATED_NAMES: &[&str] = &[
    "pictures",
    "sources",
    documents::FOLDER,
    "feedback",
    "staff",
    "report.html",
    "grades.csv",
    RESULTS_FILE,
];

/// The file of each assignment's [`Ledger`]. No assignment's folder has a name that starts so.
const LEDGERS_FILE: &str = "sources/.ledgers.json";

const MAX_FILE_NAME_CHARS: usize = 60;
const WINDOWS_DEVICE_NAMES: [&str; 4] = ["con", "prn", "aux", "nul"];

pub fn subfolders() -> impl Iterator<Item = &'static str> {
    let names = GENERATED_NAMES.iter().copied();
    names.filter(|name| !name.contains('.'))
}

/// Returns the paths of the files that are written for the submission with this name.
pub fn submission_paths(name: &str) -> [String; 4] {
    [
        format!("feedback/{name}.txt"),
        format!("feedback/{name}.html"),
        staff_page_path(name),
        sources_path(name),
    ]
}

/// Returns whether a path in a subfolder is one that the grader writes for the whole class.
pub fn is_shared_file(path: &Path) -> bool {
    let is_hash = |stem: &str| stem.len() >= 16 && stem.chars().all(|c| c.is_ascii_hexdigit());
    let is_picture = path.parent() == Some(Path::new("pictures"))
        && files::name(path).strip_suffix(".png").is_some_and(is_hash);
    is_picture || documents::is_own_file(path) || path == Path::new(LEDGERS_FILE)
}

pub fn write(folder: &Path, results: &Results) -> io::Result<()> {
    // Each subfolder is made even if it stays empty, so that it replaces the last run's.
    for subfolder in subfolders() {
        fs::create_dir_all(folder.join(subfolder))?;
    }
    write_pictures(folder, results)?;
    write_ledgers(folder, results)?;
    write_pages(
        folder,
        results,
        &Vec::from_iter(0..results.submissions.len()),
    )
}

/// Returns the paths of the files that [`write_pages`] writes, with the JSON last.
pub fn page_paths(results: &Results, indexes: &[usize]) -> Vec<String> {
    let names = file_names(results);
    let own_paths = indexes
        .iter()
        .flat_map(|index| submission_paths(&names[*index]));
    let class_paths = GENERATED_NAMES.iter().filter(|name| name.contains('.'));
    own_paths
        .chain(class_paths.map(|name| (*name).to_owned()))
        .collect()
}

/// Writes the files of the submissions with these indexes, and those about the whole class.
pub fn write_pages(folder: &Path, results: &Results, indexes: &[usize]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let names = file_names(results);
    let outcomes = parallel::map(parallel::cores(), indexes, |index| {
        write_submission(
            folder,
            results,
            &results.submissions[*index],
            &names[*index],
        )
    });
    outcomes.into_iter().collect::<io::Result<()>>()?;

    let staff_pages: Vec<String> = names.iter().map(|name| staff_page_path(name)).collect();
    let class_report = html::class_report(results, &staff_pages);
    fs::write(folder.join("report.html"), class_report)?;
    fs::write(folder.join("grades.csv"), grades::render(results))?;
    write_json(&folder.join(RESULTS_FILE), results)
}

fn write_submission(
    folder: &Path,
    results: &Results,
    graded: &GradedSubmission,
    name: &str,
) -> io::Result<()> {
    let sheet = &graded.sheet;
    let title = report::title(results, &sheet.assignment);
    let [text_path, page_path, staff_path, sources_path] = submission_paths(name);
    let provenance = report::sheet_provenance(results, sheet);
    let styled = feedback::render(sheet, title, &provenance, Some(Path::new("../../pictures")));
    let text_feedback = report::without_styles(&styled);
    write_file(folder, &text_path, text_feedback)?;
    let student_page = html::for_student(results, sheet);
    write_file(folder, &page_path, student_page)?;
    let staff_page = html::for_staff(results, graded);
    write_file(folder, &staff_path, staff_page)?;
    let sources = serde_json::to_vec(&sheet.sources)?;
    write_file(folder, &sources_path, sources)
}

fn staff_page_path(name: &str) -> String {
    format!("staff/{name}.html")
}

fn sources_path(name: &str) -> String {
    format!("sources/{name}.json")
}

/// Writes each picture once, however many sheets show it.
fn write_pictures(folder: &Path, results: &Results) -> io::Result<()> {
    let pngs: BTreeMap<&String, &Arc<[u8]>> = results
        .submissions
        .iter()
        .flat_map(|graded| &graded.sheet.pngs)
        .collect();
    for (name, png) in pngs {
        write_file(folder, &format!("pictures/{name}"), png)?;
    }
    Ok(())
}

fn write_ledgers(folder: &Path, results: &Results) -> io::Result<()> {
    let ledgers: BTreeMap<&String, &Ledger> = results
        .assignments
        .iter()
        .map(|assignment| (&assignment.name, &assignment.ledger))
        .collect();
    write_file(folder, LEDGERS_FILE, serde_json::to_vec(&ledgers)?)
}

fn write_json(path: &Path, results: &Results) -> io::Result<()> {
    let mut writer = BufWriter::new(File::create(path)?);
    serde_json::to_writer_pretty(&mut writer, results)?;
    writer.write_all(b"\n")?;
    writer.into_inner()?.sync_all()
}

/// Writes a file below `folder`. Its parent usually exists, so that is made only after a failure.
fn write_file(folder: &Path, relative_path: &str, content: impl AsRef<[u8]>) -> io::Result<()> {
    let path = folder.join(relative_path);
    if fs::write(&path, &content).is_ok() {
        return Ok(());
    }
    fs::create_dir_all(files::parent(&path))?;
    fs::write(&path, &content)
}

/// Gives `results` the ledgers, pictures and sources that were saved beside them, so that all can
/// be saved again. Any that cannot be read are left out.
pub fn read_attachments(folder: &Path, results: &mut Results) {
    let mut ledgers: BTreeMap<String, Ledger> = fs::read(folder.join(LEDGERS_FILE))
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok())
        .unwrap_or_default();
    for assignment in &mut results.assignments {
        assignment.ledger = ledgers.remove(&assignment.name).unwrap_or_default();
    }
    let mut pngs_read: BTreeMap<String, Option<Arc<[u8]>>> = BTreeMap::new();
    let names = file_names(results);
    for (graded, name) in results.submissions.iter_mut().zip(names) {
        let sheet = &mut graded.sheet;
        sheet.sources = fs::read(folder.join(sources_path(&name)))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        for picture in picture_names(sheet) {
            let png = pngs_read.entry(picture.clone()).or_insert_with(|| {
                let path = folder.join("pictures").join(&picture);
                fs::read(path).ok().map(Arc::from)
            });
            if let Some(png) = png {
                sheet.pngs.insert(picture, png.clone());
            }
        }
    }
}

/// Returns the names of the sheet's pictures, without any that could lead out of their folder.
fn picture_names(sheet: &ScoreSheet) -> Vec<String> {
    sheet
        .all_checks()
        .flat_map(|check| &check.pictures)
        .flat_map(|pair| [&pair.expected, &pair.actual])
        .filter(|name| !name.contains(['/', '\\']))
        .cloned()
        .collect()
}

/// Returns `assignment/student` for each submission. The names are usable on every system, and are
/// distinct even on one that ignores letter case.
pub fn file_names(results: &Results) -> Vec<String> {
    file_names_of_keys(results.submissions.iter().map(GradedSubmission::key))
}

/// Does what [`file_names`] does, given each submission's assignment and student.
pub fn file_names_of_keys<'a>(keys: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut names = Vec::new();
    let mut lowercase_names = BTreeSet::new();
    for (assignment, student) in keys {
        let assignment = portable_file_name(assignment);
        let name = format!("{assignment}/{}", portable_file_name(student));
        if lowercase_names.insert(name.to_lowercase()) {
            names.push(name);
        } else {
            names.push(format!("{name}-{}", short_hash(student)));
        }
    }
    names
}

/// If `name` has to be changed, a hash is added, so that two names do not become one.
pub fn portable_file_name(name: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c);
    let cleaned = text::clip(name, MAX_FILE_NAME_CHARS).replace(is_forbidden, "_");
    let cleaned = cleaned.trim_matches(['.', ' ']);
    let is_device = WINDOWS_DEVICE_NAMES.contains(&cleaned.to_lowercase().as_str());
    if cleaned == name && !is_device {
        name.to_owned()
    } else {
        format!("{cleaned}-{}", short_hash(name))
    }
}

fn short_hash(name: &str) -> String {
    Digest::of(&name).short()[..6].to_owned()
}
