//! What the commands that change a results folder share.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{notice, say};
use crate::marking::adjust;
use crate::marking::marks::Marks;
use crate::marking::store::{self, Store};
use crate::model::results::{Graded, Results, Shard};
use crate::report::total;
use crate::support::error::{Error, Fault};
use crate::support::text;

/// Where a command finds the results of an earlier run.
#[derive(Args)]
#[group(id = "saved")]
pub struct Saved {
    /// The folder that `grader run` saved to
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub results: PathBuf,
    /// Which assignment, if the results hold several
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    pub marks: Option<PathBuf>,
}

impl Saved {
    /// The folder stays locked as long as the store is kept.
    pub fn open(&self) -> Result<(Store, Results), Error> {
        let none = || {
            Error::input(
                format!("there are no results in {}", self.results.display()),
                "run `grader run` first, or name the folder with --results",
            )
        };
        store::results_file(&self.results)
            .metadata()
            .map_err(|_| none())?;
        let store = Store::open(&self.results)?;
        let results = store.earlier()?.ok_or_else(none)?;
        Ok((store, results))
    }

    /// The index of the assignment that is meant. `named` is what a row of a file says.
    pub fn assignment(&self, results: &Results, named: Option<&str>) -> Result<usize, Error> {
        let wanted = named.or(self.assignment.as_deref());
        let mut fitting = (0..results.assignments.len())
            .filter(|index| wanted.is_none_or(|name| name == results.assignments[*index].name));
        fitting
            .next()
            .filter(|_| fitting.next().is_none())
            .ok_or_else(|| {
                let problem = wanted
                    .map_or("the results hold several assignments".to_owned(), |name| {
                        format!("the results hold no assignment `{name}`")
                    });
                Error::input(
                    problem,
                    format!(
                        "choose with --assignment: {}",
                        text::code_list(results.assignments.iter().map(|about| &about.name), "or")
                    ),
                )
            })
    }
}

/// A file that the user names must be there, since a slip would drop everyone's marks.
pub fn read_marks(chosen: Option<&Path>, results: &Path) -> Result<Marks, Error> {
    chosen
        .map(|path| {
            path.metadata()
                .map_err(|cause| Error::unreadable(path, &cause))
        })
        .transpose()?;
    let path = chosen.map_or(Marks::beside(results), Path::to_owned);
    let marks = Marks::read(&path)?;
    if !marks.all.is_empty() {
        say(&format!("Using the marks in {}", path.display()));
    }
    Ok(marks)
}

/// A shard must not replace the results of a whole class, or of another shard.
pub fn vet_shard(shard: Option<&Shard>, out: &Path) -> Result<(), Error> {
    let earlier = shard.and_then(|_| store::read(&store::results_file(out)).ok());
    match shard.zip(earlier) {
        Some((shard, earlier))
            if earlier
                .shard
                .as_ref()
                .is_none_or(|old| old.index != shard.index) =>
        {
            Err(Error::input(
                format!("{} holds results that are not this shard's", out.display()),
                "give each shard a folder of its own with --out",
            ))
        }
        _ => Ok(()),
    }
}

/// Applies marks and lateness to freshly graded `results`, and saves them in `out`. With `are_some`, they
/// are of only some of the class. Returns what to tell the user.
pub fn conclude(
    results: &mut Results,
    marks: &Marks,
    out: &Path,
    are_some: bool,
) -> Result<String, Error> {
    if let Some(cause) = results.shared_fault() {
        return Err(Fault(format!(
            "nobody was graded, so {} is unchanged: {cause}",
            out.display()
        ))
        .into());
    } else if are_some && results.submissions.is_empty() {
        return Ok("No submission has changed.".to_owned());
    }
    let opened =
        Store::open(out).and_then(|store| Ok((store.earlier()?.unwrap_or_default(), store)));
    let before: BTreeMap<(&str, &str), &Graded> = opened
        .iter()
        .flat_map(|(earlier, _)| &earlier.submissions)
        .map(|old| (old.key(), old))
        .collect();
    for graded in &mut results.submissions {
        // What a roster or a list of times said still holds for the same work.
        if let Some(old) = before
            .get(&graded.key())
            .filter(|old| old.sheet.work == graded.sheet.work)
            .map(|old| old.hand_in.clone())
        {
            graded.hand_in.time = graded.hand_in.time.or(old.time);
            graded.hand_in.aliases =
                [std::mem::take(&mut graded.hand_in.aliases), old.aliases].concat();
        }
        graded.hand_in.aliases.sort();
        graded.hand_in.aliases.dedup();
    }
    adjust::apply(results, marks)
        .iter()
        .for_each(|unused| notice(unused));
    let changes = changes(results, &before);
    let (earlier, store) = opened?;
    if are_some && earlier.submissions.iter().any(|old| old.base.is_none()) {
        return Ok(format!(
            "\n{} holds a whole class's results, so these were not saved. Choose a folder with --out.",
            out.display()
        ));
    }
    store.save(&results.over(earlier))?;
    Ok(format!(
        "{changes}\nSaved the marks and feedback in {}. Open {} to see the class.",
        out.display(),
        out.join("report.html").display()
    ))
}

fn changes(results: &Results, before: &BTreeMap<(&str, &str), &Graded>) -> String {
    let (mut lines, mut regraded) = (String::new(), false);
    for (new, old) in results
        .submissions
        .iter()
        .filter_map(|new| Some((&new.sheet, &before.get(&new.key())?.sheet)))
    {
        regraded = true;
        let differs = |criterion: &&crate::model::results::CriterionResult| {
            !old.criteria
                .iter()
                .any(|was| was.id == criterion.id && was.score == criterion.score)
        };
        let criteria: Vec<&str> = new
            .criteria
            .iter()
            .filter(differs)
            .map(|criterion| criterion.id.as_str())
            .collect();
        if new.score != old.score || !criteria.is_empty() {
            let within = if criteria.is_empty() {
                String::new()
            } else {
                format!(", in {}", text::list(criteria, "and"))
            };
            let _ = writeln!(
                lines,
                "  {}/{}: from {} to {}{within}",
                new.assignment,
                text::one_line(&new.student),
                total(old),
                total(new)
            );
        }
    }
    match (regraded, lines.is_empty()) {
        (false, _) => String::new(),
        (true, true) => "\nNo marks have changed since the last run.".to_owned(),
        (true, false) => format!(
            "\nMarks that have changed since the last run:\n{}",
            lines.trim_end()
        ),
    }
}
