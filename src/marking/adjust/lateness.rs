//! Works out how late a submission is, and what that costs.

use jiff::{Timestamp, ZonedDateTime};

use crate::model::points::Points;
use crate::model::results::{Deadline, HandIn, LatePenalty, ScoreSheet};
use crate::support::{text, times};

const MINUTES_PER_DAY: i64 = 24 * 60;

const NO_TIME: &str = "The time of handing in is not known, so lateness costs nothing. \
    Give the times with --times.";
const LATE_WITH_NO_TIME: &str = "The LMS calls it late but gives no time, so one day is charged. \
    Give the times with --times.";
const EXTENDED_WITH_NO_TIME: &str = "The LMS calls it late, but gives no time to hold against the \
    extension, so it costs nothing.";
const HAS_EARLIER_ATTEMPT: &str =
    "The attempt that was graded is late, and there is an earlier one.";

#[derive(Default)]
pub struct Lateness {
    /// The number of days that the work is certainly late by.
    days: i64,
    /// Whether the days were counted from a time, and are not just a lower bound.
    is_exact: bool,
    /// What a person should know before trusting the number of days.
    pub doubt: Option<String>,
}

impl Lateness {
    /// `extension` is the student's own due time, as a person wrote it.
    pub fn of(hand_in: &HandIn, deadline: &Deadline, extension: Option<&str>) -> Self {
        let due = match extension {
            Some(written) => times::parse(written, Some(deadline.due.time_zone())),
            None => Ok(deadline.due.clone()),
        };
        let due = match due {
            Ok(due) => due,
            Err(cause) => {
                return Self::unknown(&format!(
                    "The extension cannot be read, so lateness costs nothing: {cause}."
                ));
            }
        };
        let mut lateness = match (hand_in.time, hand_in.flagged_late) {
            (Some(time), _) => Self {
                days: days_begun_after(&due, time),
                is_exact: true,
                doubt: None,
            },
            (None, Some(true)) if extension.is_some() => Self::unknown(EXTENDED_WITH_NO_TIME),
            (None, Some(true)) => Self {
                days: 1,
                is_exact: false,
                // The number of days matters only if each has a cost.
                doubt: deadline.per_day.map(|_| LATE_WITH_NO_TIME.to_owned()),
            },
            (None, Some(false)) => Self::default(),
            (None, None) => Self::unknown(NO_TIME),
        };
        if lateness.doubt.is_none() && lateness.days > 0 && hand_in.earlier_attempts > 0 {
            lateness.doubt = Some(HAS_EARLIER_ATTEMPT.to_owned());
        }
        lateness
    }

    fn unknown(doubt: &str) -> Self {
        Self {
            doubt: Some(doubt.to_owned()),
            ..Self::default()
        }
    }

    /// Takes the cost of this lateness from the sheet's score.
    pub fn charge(&self, sheet: &mut ScoreSheet, deadline: &Deadline) {
        if self.days == 0 {
            return;
        }
        if let Some(score) = sheet.score {
            let penalty = self.penalty(score, deadline);
            sheet.score = Some(score - penalty.cost);
            sheet.late = Some(penalty);
        }
        // Work that is not accepted needs no marking.
        if deadline.per_day.is_none() {
            sheet.pending = Points::ZERO;
        }
    }

    fn penalty(&self, score: Points, deadline: &Deadline) -> LatePenalty {
        let Some(per_day) = deadline.per_day else {
            return LatePenalty {
                reason: "late work is not accepted".to_owned(),
                cost: score,
            };
        };
        let full_cost = Points::from_hundredths(per_day.hundredths().saturating_mul(self.days));
        let max_cost = deadline.max_cost.unwrap_or(score).min(score);
        let qualifier = if self.is_exact { "" } else { "at least " };
        let days = text::count(self.days as usize, "day");
        LatePenalty {
            reason: format!("{qualifier}{days} late"),
            cost: full_cost.min(max_cost),
        }
    }
}

/// The due minute lasts to its end. Times are compared as the clock shows them, so that a day ends
/// at the same hour even when the clocks change.
fn days_begun_after(due: &ZonedDateTime, handed_in: Timestamp) -> i64 {
    let clock_time = handed_in
        .to_zoned_datetime(due.time_zone().clone())
        .datetime();
    let seconds = clock_time.duration_since(due.datetime()).as_secs();
    let minutes = seconds.max(0) / 60;
    (minutes + MINUTES_PER_DAY - 1) / MINUTES_PER_DAY
}
