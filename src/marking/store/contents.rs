//! The files in a results folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use crate::model::results::{Graded, Results};
use crate::report::{self, feedback, grades, html};
use crate::support::digest::Digest;
use crate::support::{files, parallel, text};

pub const RESULTS: &str = "results.json";
/// All that a run replaces. The JSON is last, so it never describes files that are not there yet.
pub const OURS: &[&str] = &[
    "pictures",
    "sources",
    "feedback",
    "staff",
    "report.html",
    "grades.csv",
    RESULTS,
];

pub fn write(folder: &Path, results: &Results) -> io::Result<()> {
    let put = |name: String, content: &[u8]| {
        let path = folder.join(name);
        fs::write(&path, content).or_else(|_| {
            fs::create_dir_all(files::parent(&path)).and_then(|()| fs::write(&path, content))
        })
    };
    // Each is made even if it stays empty, so that it replaces the last run's.
    OURS.iter()
        .filter(|name| !name.contains('.'))
        .try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    let names = file_names(results);
    let each: Vec<(&Graded, &String)> = results.submissions.iter().zip(&names).collect();
    let written = parallel::map(parallel::cores(), &each, |(graded, name)| {
        let sheet = &graded.sheet;
        let (title, provenance) = (
            report::title(results, &sheet.assignment),
            report::provenance(results, &sheet.assignment),
        );
        let text = feedback::render(sheet, title, &provenance, Some(Path::new("../../pictures")));
        put(
            format!("feedback/{name}.txt"),
            report::plain(&text).as_bytes(),
        )?;
        put(
            format!("feedback/{name}.html"),
            html::for_student(results, sheet).as_bytes(),
        )?;
        put(
            format!("staff/{name}.html"),
            html::for_staff(results, graded).as_bytes(),
        )?;
        put(
            format!("sources/{name}.json"),
            &serde_json::to_vec(&sheet.sources)?,
        )
    });
    written.into_iter().collect::<io::Result<()>>()?;
    let pngs: BTreeMap<&String, &Arc<[u8]>> = results
        .submissions
        .iter()
        .flat_map(|graded| &graded.sheet.pngs)
        .collect();
    pngs.into_iter()
        .try_for_each(|(name, png)| put(format!("pictures/{name}"), png))?;
    let pages: Vec<String> = names
        .iter()
        .map(|name| format!("staff/{name}.html"))
        .collect();
    fs::write(
        folder.join("report.html"),
        html::class_report(results, &pages),
    )?;
    fs::write(folder.join("grades.csv"), grades::render(results))?;
    let mut json = BufWriter::new(File::create(folder.join(RESULTS))?);
    serde_json::to_writer_pretty(&mut json, results)?;
    json.write_all(b"\n")?;
    json.into_inner()?.sync_all()
}

/// Gives `results` the pictures and sources that were saved beside them, so that pages can be made again.
pub fn read_attachments(folder: &Path, results: &mut Results) {
    let mut pngs: BTreeMap<String, Option<Arc<[u8]>>> = BTreeMap::new();
    for (name, graded) in file_names(results)
        .into_iter()
        .zip(&mut results.submissions)
    {
        let sheet = &mut graded.sheet;
        let sources = fs::read(folder.join(format!("sources/{name}.json"))).ok();
        sheet.sources = sources
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let pairs = sheet
            .criteria
            .iter()
            .flat_map(|criterion| &criterion.checks)
            .flat_map(|check| &check.pictures);
        for name in pairs
            .flat_map(|pair| [&pair.expected, &pair.actual])
            .filter(|name| !name.contains(['/', '\\']))
        {
            let png = pngs
                .entry(name.clone())
                .or_insert_with(|| Some(fs::read(folder.join("pictures").join(name)).ok()?.into()));
            sheet
                .pngs
                .extend(png.clone().map(|png| (name.clone(), png)));
        }
    }
}

/// `assignment/student` for each submission: usable on every system, and distinct even where letter
/// case is not.
pub fn file_names(results: &Results) -> Vec<String> {
    let safe = |name: &str| {
        let plain = text::clip(name, 60)
            .replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "_");
        let plain = plain.trim_matches(['.', ' ']);
        let is_device = ["con", "prn", "aux", "nul"].contains(&plain.to_lowercase().as_str());
        if plain == name && !is_device {
            name.to_owned()
        } else {
            format!("{plain}-{}", &Digest::of(&name).short()[..6])
        }
    };
    let mut taken = BTreeSet::new();
    let name = |graded: &Graded| {
        let wanted = format!(
            "{}/{}",
            safe(&graded.sheet.assignment),
            safe(&graded.sheet.student)
        );
        if taken.insert(wanted.to_lowercase()) {
            wanted
        } else {
            format!(
                "{wanted}-{}",
                &Digest::of(&graded.sheet.student).short()[..6]
            )
        }
    };
    results.submissions.iter().map(name).collect()
}
