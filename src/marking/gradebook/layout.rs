//! Which LMS a gradebook is from, and where its columns are.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::model::points::Points;
use crate::model::results::{Assignment, Lms};
use crate::roster::people::{ID_HEADINGS, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{self, Row, Table, bare};
use crate::support::error::Error;
use crate::support::text;

/// Columns that are no assignment's, beside those for ids and names.
const NOT_GRADES: &[&str] = &[
    "firstname",
    "section",
    "integrationid",
    "rootaccount",
    "lastaccess",
    "availability",
    "endoflineindicator",
    "",
];

pub struct Layout {
    pub table: Table,
    pub lms: Lms,
    pub grade: usize,
    pub comment: Option<usize>,
    /// What the column is out of, if the file says.
    pub max: Option<Points>,
}

impl Layout {
    pub fn read(path: &Path, assignment: &Assignment, column: Option<&str>) -> Result<Self, Error> {
        let is_known = |cell: &&String| {
            let heading = bare(cell);
            [ID_HEADINGS, NAME_HEADINGS]
                .concat()
                .contains(&heading.as_str())
                || column.is_some_and(|column| bare(column) == heading)
        };
        let help = "give the CSV file as Canvas, Moodle, Blackboard or Brightspace exported it; if its headings are translated, name the grade's with --column";
        let table = Table::read_where(path, &|cells| cells.iter().filter(is_known).count(), help)?;
        let has = |name: &str| table.column(&[name]).is_some();
        let lms = if has("orgdefinedid")
            || has("endoflineindicator")
            || table
                .headings
                .iter()
                .any(|heading| bare(heading).contains("pointsgrade"))
        {
            Lms::Brightspace
        } else if has("identifier")
            || table
                .column(&[ID_HEADINGS, NAME_HEADINGS].concat())
                .is_none()
        {
            Lms::Moodle
        } else if has("username") {
            Lms::Blackboard
        } else {
            Lms::Canvas
        };
        let grade = grade_column(&table, lms, assignment, column)?;
        let stated = stated_max(&table.headings[grade]);
        let max = match lms {
            Lms::Moodle => table
                .rows
                .first()
                .and_then(|row| row.get(table.column(&["maximumgrade"]))),
            Lms::Canvas => table
                .rows
                .iter()
                .find(|row| bare(row.cell(0)) == "pointspossible")
                .map(|row| row.cell(grade)),
            _ => stated,
        };
        let max = max.and_then(|max| spreadsheet::points(max).ok());
        Ok(Self {
            comment: table.column(&["feedbackcomments", "feedbacktolearner", "feedbacktouser"]),
            table,
            lms,
            grade,
            max,
        })
    }

    /// Canvas has rows about the columns, which have no id.
    pub fn is_student(&self, row: &Row) -> bool {
        self.lms != Lms::Canvas
            || row.get(self.table.column(&["id"])).is_some()
            || self.table.column(&["id"]).is_none() && bare(row.cell(0)) != "pointspossible"
    }

    /// `has_own_ids` says that the submissions came from this LMS.
    pub fn person(&self, row: &Row, has_own_ids: bool) -> Person {
        let mut person = Person::in_row(&self.table, row);
        let own = match self.lms {
            Lms::Canvas => row.get(self.table.column(&["id"])),
            Lms::Blackboard => row.get(self.table.column(&["username"])),
            // The first column, whatever language it is headed in.
            Lms::Moodle => row
                .cell(self.table.column(&["identifier"]).unwrap_or(0))
                .rsplit(|c: char| !c.is_ascii_digit())
                .next(),
            // The number in Brightspace's downloads is in none of its gradebook's columns.
            _ => None,
        };
        person.lms_id = own
            .filter(|id| has_own_ids && !id.is_empty())
            .map(str::to_lowercase);
        person.ids.extend(person.lms_id.clone());
        person
    }
}

fn grade_column(
    table: &Table,
    lms: Lms,
    assignment: &Assignment,
    chosen: Option<&str>,
) -> Result<usize, Error> {
    static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(\(\d+\)|\[Total Pts.*|\|\d+|Points Grade.*)\s*$")
            .expect("the pattern is fixed")
    });
    let title = |column: usize| {
        bare(&SUFFIX.replace(&table.headings[column].nfkc().collect::<String>(), ""))
    };
    let is_computed = |title: &str| {
        [
            "current",
            "final",
            "unposted",
            "override",
            "weightedtotal",
            "total",
        ]
        .iter()
        .any(|word| title.starts_with(word) && title != "final")
            && ["score", "points", "grade", "total"]
                .iter()
                .any(|word| title.ends_with(word))
    };
    let candidates: Vec<usize> = (0..table.headings.len())
        .filter(|column| {
            ![ID_HEADINGS, NAME_HEADINGS, NOT_GRADES]
                .concat()
                .contains(&title(*column).as_str())
                && !is_computed(&title(*column))
        })
        .collect();
    let names: Vec<String> = match (chosen, lms) {
        (Some(chosen), _) => vec![bare(chosen)],
        (None, Lms::Moodle) => vec!["grade".to_owned()],
        (None, _) => vec![bare(&assignment.title), bare(&assignment.name)],
    };
    let fitting: Vec<usize> = candidates
        .iter()
        .copied()
        .filter(|column| {
            names.contains(&title(*column)) || names.contains(&bare(&table.headings[*column]))
        })
        .collect();
    if let [only] = fitting[..] {
        return Ok(only);
    }
    let wanted = chosen.unwrap_or(&assignment.title);
    let (problem, choices) = if fitting.is_empty() {
        ("no column", &candidates)
    } else {
        ("more than one column", &fitting)
    };
    let help = match choices.is_empty() {
        true => "create the assignment in the LMS, and download the gradebook again".to_owned(),
        false => format!(
            "choose one with --column: {}",
            text::code_list(
                choices.iter().map(|column| table.headings[*column].trim()),
                "or"
            )
        ),
    };
    Err(Error::input(
        format!("{} has {problem} for `{wanted}`", table.path.display()),
        help,
    ))
}

/// The maximum in a Blackboard or Brightspace heading.
fn stated_max(heading: &str) -> Option<&str> {
    static MAX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:Total Pts|MaxPoints): *(\d+(?:[.,]\d+)?)")
            .expect("the pattern is fixed")
    });
    Some(MAX.captures(heading)?.get(1)?.as_str())
}
