//! `grader run --changed-since`. Rubrics and references come from the base commit, and so does the
//! choice of which ones, so that a pull request cannot raise its mark by editing or adding any.

use std::path::{Path, PathBuf};

use super::session::{self, Author};
use crate::course;
use crate::course::{git, pack};
use crate::model::results::{self, Results};
use crate::rubric::Rubric;
use crate::submission::intake::Origin;
use crate::submission::intake::class::{Class, Student};
use crate::support::error::{Error, OrFault};
use crate::support::files;

pub fn grade(
    name: &str,
    path: &Path,
    rubric: Option<&Path>,
    out: &Path,
    session: &session::Options,
) -> Result<(Vec<(Rubric, Class)>, Results), Error> {
    let base = git::Base::open(path, name)?;
    let inside = |path: &Path| {
        let real = files::resolve(path)
            .or_else(|_| std::path::absolute(path))
            .ok()?;
        Some(real.strip_prefix(&base.root).ok()?.to_owned())
    };
    let top = inside(path).unwrap_or_default();
    let is_in_base = |path: &Path| base.files.iter().any(|(file, _)| file.starts_with(path));
    let absent = |what: &str| {
        Error::input(
            format!("`{name}` has no {what}"),
            "commit the rubrics there first: a pull request's own are never used",
        )
    };
    let rubrics = match rubric.map(|rubric| (rubric, inside(rubric))) {
        Some((_, None)) => None,
        Some((rubric, Some(within))) => Some(
            within
                .parent()
                .filter(|_| is_in_base(&within))
                .ok_or_else(|| absent(&rubric.display().to_string()))?
                .to_owned(),
        ),
        None => Some(
            top.ancestors()
                .map(|folder| folder.join("rubrics"))
                .find(|folder| is_in_base(folder))
                .ok_or_else(|| absent("rubrics folder"))?,
        ),
    };
    let copy = tempfile::tempdir().or_fault("make a temporary folder")?;
    files::set_mode(copy.path(), 0o700).or_fault("make a temporary folder")?;
    let course: Vec<PathBuf> = rubrics
        .iter()
        .flat_map(|folder| [folder.clone(), folder.with_file_name("reference")])
        .collect();
    base.extract(&course, copy.path())?;
    let pairings = match rubric {
        Some(rubric) => vec![course::Pairing {
            rubric: inside(rubric).map_or(rubric.to_owned(), |within| copy.path().join(within)),
            submissions: path.to_owned(),
        }],
        None => course::pair_with(path, &copy.path().join(rubrics.unwrap_or_default()))?.0,
    };

    let changed = base.changed()?;
    let (mut classes, mut before) = (Vec::new(), Vec::new());
    for pairing in pairings {
        let place = |student: &Student| {
            if let Origin::Path(path) = &student.origin {
                inside(path)
            } else {
                None
            }
        };
        let mut class = Class::read(&pairing.submissions, out, None)?;
        class.students.retain(|student| {
            place(student).is_none_or(|place| changed.iter().any(|file| file.starts_with(&place)))
        });
        if class.students.is_empty() {
            continue;
        }
        let old: Vec<(String, PathBuf)> = class
            .students
            .iter()
            .filter_map(|student| {
                Some((
                    student.key.clone(),
                    place(student).filter(|place| is_in_base(place))?,
                ))
            })
            .collect();
        base.extract(
            &old.iter()
                .map(|(_, place)| place.clone())
                .collect::<Vec<_>>(),
            copy.path(),
        )?;
        let students = old
            .into_iter()
            .map(|(key, place)| Student::at(key, Origin::Path(copy.path().join(place))))
            .collect();
        // A commit's time is whatever its author says, so lateness is for the staff's own run.
        let rubric = Rubric {
            deadline: None,
            ..pack::load(&pairing.rubric)?
        };
        before.push((
            rubric.clone(),
            Class {
                students,
                ..Class::default()
            },
        ));
        classes.push((rubric, class));
    }

    let context = session.open_lab(
        Author::Strangers,
        vec![base.root.clone(), copy.path().to_owned(), out.to_owned()],
    )?;
    let mut results = session::grade(&context, session.jobs(), &classes)?;
    let before = session::grade(&context, session.jobs(), &before)?;
    for graded in &mut results.submissions {
        let score = before
            .submissions
            .iter()
            .find(|old| old.key() == graded.key())
            .and_then(|old| old.sheet.score);
        graded.base = Some(results::Base { score });
        // A CI log is no place for hidden cases.
        graded.hidden.clear();
    }
    Ok((classes, results))
}
