//! Reads each assignment's rubric and class, with the roster and the hand-in times.

use super::RunRequest;
use crate::course::{Pairing, pack};
use crate::rubric::Rubric;
use crate::submission::intake::class::ClassSubmissions;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::grading::{self, ClassToGrade};
use crate::workflows::{Event, Listener};

/// Reports the mistakes of every rubric at once.
pub fn read_all(
    pairings: &[Pairing],
    request: &RunRequest,
    listener: &dyn Listener,
) -> Result<Vec<ClassToGrade>, Error> {
    if pairings.len() > 1 && request.times.is_some() {
        return Err(Error::input(
            "--times is for one assignment",
            "give that assignment's folder",
        ));
    }
    let mut classes = Vec::new();
    let mut errors = Vec::new();
    for pairing in pairings {
        match pack::load(&pairing.rubric) {
            Ok(rubric) => {
                let class = read_class(pairing, &rubric, request, listener)?;
                classes.push(ClassToGrade { rubric, class });
            }
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(Error::Several(errors));
    }
    if grading::submission_count(&classes) == 0 {
        let path = request.path.display();
        let help = format!(
            "give each student a folder or an archive there, even if there is only one; to see \
             one submission's marks without saving them, use `grader check {path}`"
        );
        return Err(Error::input(format!("{path} holds no submissions"), help));
    }
    Ok(classes)
}

fn read_class(
    pairing: &Pairing,
    rubric: &Rubric,
    request: &RunRequest,
    listener: &dyn Listener,
) -> Result<ClassSubmissions, Error> {
    if request.reveal_hidden {
        ensure_past_due(rubric)?;
    }
    let zone = rubric
        .deadline
        .as_ref()
        .map(|deadline| deadline.due.time_zone());
    let mut class = ClassSubmissions::read(&pairing.submissions, &request.results_folder, zone)?;
    if let Some(roster) = &request.roster {
        class.apply_roster(roster)?;
    }
    if let Some(times) = &request.times {
        let Some(zone) = zone else {
            let problem = format!(
                "{} has no due time to hold --times against",
                rubric.path.display()
            );
            return Err(Error::input(problem, "add [late] with `due` to it"));
        };
        let unmatched = class.apply_times(times, zone)?;
        if !unmatched.is_empty() {
            let people = text::list(unmatched, "and");
            let notice = format!(
                "{} has times for no one submission: {people}",
                times.display()
            );
            listener.on_event(Event::Notice(&notice));
        }
    }
    Ok(class)
}

fn ensure_past_due(rubric: &Rubric) -> Result<(), Error> {
    match &rubric.deadline {
        Some(deadline) if deadline.due.timestamp() > jiff::Timestamp::now() => {
            let due = deadline.due.strftime("%Y-%m-%d %H:%M %Z");
            Err(Error::input(
                format!("{} is not due until {due}", rubric.name),
                "reveal the hidden cases after that",
            ))
        }
        _ => Ok(()),
    }
}
