//! Any order of `run`, `mark` and `export` must leave what a simple model of the course predicts.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{RIGHT, WRONG, grade, graded_course, saved_scores, saved_submissions};
use crate::common::{Course, open_zip};

/// Each student, with the folder that they hand in to.
const STUDENTS: [(&str, &str); 3] = [("ada", "class"), ("bob", "class"), ("zed", "late")];
const GRADEBOOK: &str =
    "Student,ID,SIS Login ID,a (1)\nPoints Possible,,,10\nA,1,ada,\nB,2,bob,\nZ,3,zed,\n";
const NOTE_IN_MARKS: &str = "# Agreed at the meeting.";
const STAFF_FILE: &str = "results/feedback/a/ada.pdf";

#[derive(Debug, Clone)]
enum Step {
    Run(&'static str),
    Mark(&'static str, u32),
    Clear(&'static str),
    Export,
    /// `bob` hands in again, and is right or wrong.
    Resubmit(bool),
    /// The rubric is changed in a way that changes no mark.
    EditRubric,
}

fn any_step() -> impl Strategy<Value = Step> {
    let student = || prop::sample::select(STUDENTS.map(|(student, _)| student).to_vec());
    prop_oneof![
        4 => prop::sample::select(vec!["class", "late"]).prop_map(Step::Run),
        3 => (student(), 3..=10_u32).prop_map(|(student, points)| Step::Mark(student, points)),
        1 => student().prop_map(Step::Clear),
        2 => Just(Step::Export),
        1 => any::<bool>().prop_map(Step::Resubmit),
        1 => Just(Step::EditRubric),
    ]
}

struct Model {
    is_bob_right: bool,
    /// How often the rubric has been edited, now and when it was last run.
    edition: u32,
    edition_last_run: u32,
    /// Each graded student's automatic points, and the edition that gave them.
    graded: BTreeMap<&'static str, (u32, u32)>,
    marks: BTreeMap<&'static str, u32>,
}

impl Model {
    fn of_graded_course() -> Self {
        Self {
            is_bob_right: false,
            edition: 0,
            edition_last_run: 0,
            graded: BTreeMap::from([("ada", (10, 0)), ("bob", (0, 0))]),
            marks: BTreeMap::new(),
        }
    }

    fn score(&self, student: &str) -> u32 {
        let days_late = if student == "ada" { 3 } else { 0 };
        self.marks.get(student).unwrap_or(&self.graded[student].0) - days_late
    }

    fn is_current(&self, student: &str) -> bool {
        let graded = self.graded.get(student);
        graded.is_some_and(|(_, edition)| *edition == self.edition_last_run)
    }

    /// Takes the step both in the course and in the model.
    fn take(&mut self, step: &Step, course: &Course) {
        match *step {
            Step::Run(folder) => self.run(folder, course),
            Step::Mark(student, points) => {
                if self.try_marking(student, &points.to_string(), course) {
                    self.marks.insert(student, points);
                }
            }
            Step::Clear(student) => {
                self.try_marking(student, "--clear", course);
                self.marks.remove(student);
            }
            Step::Export => self.check_export(course),
            Step::Resubmit(is_right) => {
                course.write("class/bob/main.sh", if is_right { RIGHT } else { WRONG });
                self.is_bob_right = is_right;
            }
            Step::EditRubric => {
                course.append("rubrics/a.toml", "# Edited.\n");
                self.edition += 1;
            }
        }
    }

    fn run(&mut self, folder: &str, course: &Course) {
        grade(course, folder);
        self.edition_last_run = self.edition;
        for (student, _) in STUDENTS.into_iter().filter(|(_, own)| *own == folder) {
            let is_right = student != "bob" || self.is_bob_right;
            let points = if is_right { 10 } else { 0 };
            self.graded.insert(student, (points, self.edition));
        }
    }

    /// Returns whether the student could be marked, which takes a result.
    fn try_marking(&self, student: &str, change: &str, course: &Course) -> bool {
        let is_graded = self.graded.contains_key(student);
        let result = course.run(&format!("mark {student} answers {change}"));
        result.assert_status(if is_graded { 0 } else { 2 });
        is_graded
    }

    fn check_export(&self, course: &Course) {
        course.run("export book.csv").assert_status(0);
        let mut expected = GRADEBOOK.to_owned();
        let mut page_count = 0;
        for student in self.graded.keys().filter(|each| self.is_current(each)) {
            let filled = format!("{student},{}", self.score(student));
            expected = expected.replace(&format!("{student},"), &filled);
            page_count += 1;
        }
        assert_eq!(course.read("results/export/book.csv"), expected);
        let pages = open_zip(&course.path("results/export/feedback.zip"));
        assert_eq!(pages.len(), page_count);
    }

    fn check_saved(&self, course: &Course) {
        let saved = saved_submissions(course);
        let mut scores = Vec::new();
        for student in self.graded.keys() {
            let score = self.score(student);
            scores.push(format!("{student} {score}"));
            assert_eq!(saved[*student]["stale"].is_null(), self.is_current(student));
            let row_start = format!("\na,{student},{score},");
            assert!(course.read("results/grades.csv").contains(&row_start));
            let feedback = course.read(&format!("results/feedback/a/{student}.txt"));
            assert!(feedback.contains(&format!("Score: {score} / 10")));
        }
        assert_eq!(saved_scores(course), scores.join(", "));
        assert!(course.read("marks.toml").contains(NOTE_IN_MARKS));
        assert_eq!(course.read(STAFF_FILE), "precious");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 8,
        max_shrink_iters: 30,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_order_of_commands_loses_anything(steps in prop::collection::vec(any_step(), 6..14)) {
        let course = graded_course();
        course
            .write("book.csv", GRADEBOOK)
            .write("marks.toml", format!("version = 1\n{NOTE_IN_MARKS}\n"))
            .write(STAFF_FILE, "precious");
        let mut model = Model::of_graded_course();
        for step in &steps {
            model.take(step, &course);
            model.check_saved(&course);
        }
    }
}
