//! The results folder. A run replaces its contents all at once or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::digest::Digest;
use crate::error::{Error, OrFault};
use crate::report::{self, feedback, grades};
use crate::results::{Results, Sheet, VERSION};
use crate::{files, text};

const RESULTS: &str = "results.json";
/// Also the sign that the folder is one of ours.
const LOCK: &str = ".grader-lock";
/// A new set while it is being written, and once it is whole.
const PARTIAL: &str = ".grader-partial";
const WHOLE: &str = ".grader-whole";
/// All that a run replaces. The JSON is last, so it never describes files that are not there yet.
const OURS: &[&str] = &["pictures", "feedback", "grades.csv", RESULTS];

/// The folder, locked against other runs.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Fails early if saving to `folder` would overwrite someone's own files.
    pub fn vet(folder: &Path) -> Result<(), Error> {
        let help = "choose another folder with --out";
        if folder.exists() && !folder.is_dir() {
            return Err(Error::input(
                format!("{} is a file, so results cannot go there", folder.display()),
                help,
            ));
        }
        let is_ours = folder.join(LOCK).exists() || read(&folder.join(RESULTS)).is_ok();
        match OURS.iter().map(|name| folder.join(name)).find(|path| !is_ours && path.exists()) {
            Some(path) => Err(Error::input(
                format!("results would replace {}, which the grader did not write", path.display()),
                help,
            )),
            None => Ok(()),
        }
    }

    /// Waits for any other run that is saving there, and finishes what a killed one left half done.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::vet(folder)?;
        let attempt = format!("use the results folder {}", folder.display());
        let lock =
            fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK))).or_fault(&attempt)?;
        lock.lock().or_fault(&attempt)?;
        let store = Self { folder: folder.to_owned(), _lock: lock };
        store.settle().or_fault(&attempt)?;
        Ok(store)
    }

    /// The results that are there, if any.
    pub fn earlier(&self) -> Result<Option<Results>, Error> {
        let path = self.folder.join(RESULTS);
        let mut results = path.exists().then(|| read(&path)).transpose()?;
        for graded in results.iter_mut().flat_map(|results| &mut results.submissions) {
            load_pictures(&mut graded.sheet, &self.folder.join("pictures"));
        }
        Ok(results)
    }

    pub fn save(&self, results: &Results) -> Result<(), Error> {
        let partial = self.folder.join(PARTIAL);
        let saved = write_all(&partial, results).and_then(|()| fs::rename(&partial, self.folder.join(WHOLE)));
        let settled = self.settle();
        Ok(saved.and(settled).or_fault(&format!(
            "save the results in {}; what was there is unchanged",
            self.folder.display()
        ))?)
    }

    /// Drops a partial set, and moves a whole one into place.
    fn settle(&self) -> io::Result<()> {
        let (partial, whole) = (self.folder.join(PARTIAL), self.folder.join(WHOLE));
        if partial.exists() {
            files::remove_tree(&partial)?;
        }
        if !whole.exists() {
            return Ok(());
        }
        for name in OURS.iter().filter(|name| whole.join(name).exists()) {
            let (new, place) = (whole.join(name), self.folder.join(name));
            if place.is_dir() {
                fs::rename(&place, whole.join(format!("old-{name}")))?;
            }
            fs::rename(new, place)?;
        }
        files::remove_tree(&whole)
    }
}

pub fn read(path: &Path) -> Result<Results, Error> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let json = text::read(path)?;
    let damaged = |cause: serde_json::Error| {
        Error::input(
            format!("{} is not a results file: {cause}", path.display()),
            "move it away, and run `grader run` again",
        )
    };
    match serde_json::from_str::<Versioned>(&json).map_err(damaged)?.version {
        VERSION => serde_json::from_str(&json).map_err(damaged),
        other => Err(Error::input(
            format!("{} is in results format {other}, and this grader reads {VERSION}", path.display()),
            "upgrade the grader, or choose another folder with --out",
        )),
    }
}

fn load_pictures(sheet: &mut Sheet, folder: &Path) {
    let pairs =
        sheet.criteria.iter().flat_map(|criterion| &criterion.checks).flat_map(|check| &check.pictures);
    let names =
        pairs.flat_map(|pair| [&pair.expected, &pair.actual]).filter(|name| !name.contains(['/', '\\']));
    sheet.pngs =
        names.filter_map(|name| Some((name.clone(), fs::read(folder.join(name)).ok()?.into()))).collect();
}

fn write_all(folder: &Path, results: &Results) -> io::Result<()> {
    fs::create_dir_all(folder.join("feedback"))?;
    for (graded, name) in results.submissions.iter().zip(file_names(results)) {
        let sheet = &graded.sheet;
        let path = folder.join("feedback").join(format!("{name}.txt"));
        fs::create_dir_all(files::parent(&path))?;
        let text = feedback::render(
            sheet,
            report::title(results, &sheet.assignment),
            &report::provenance(results, &sheet.assignment),
            Path::new("../../pictures"),
        );
        fs::write(path, report::plain(&text))?;
        for (name, png) in &sheet.pngs {
            fs::create_dir_all(folder.join("pictures"))?;
            fs::write(folder.join("pictures").join(name), png)?;
        }
    }
    fs::write(folder.join("grades.csv"), grades::render(results))?;
    let mut json = File::create(folder.join(RESULTS))?;
    json.write_all(report::json(results).as_bytes())?;
    json.sync_all()
}

/// `assignment/student` for each submission: usable on every system, and distinct even where letter
/// case is not.
pub fn file_names(results: &Results) -> Vec<String> {
    let safe = |name: &str| {
        let plain = text::clip(name, 60).replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "_");
        let plain = plain.trim_matches(['.', ' ']);
        let is_device = ["con", "prn", "aux", "nul"].contains(&plain.to_lowercase().as_str());
        if plain == name && !is_device {
            name.to_owned()
        } else {
            format!("{plain}-{}", &Digest::of(&name).short()[..6])
        }
    };
    let mut taken = BTreeSet::new();
    let name = |graded: &crate::results::Graded| {
        let wanted = format!("{}/{}", safe(&graded.sheet.assignment), safe(&graded.sheet.student));
        if taken.insert(wanted.to_lowercase()) {
            wanted
        } else {
            format!("{wanted}-{}", &Digest::of(&graded.sheet.student).short()[..6])
        }
    };
    results.submissions.iter().map(name).collect()
}
