//! These helpers grade a few submissions against a rubric made for the occasion.

use super::{CommandResult, Course, assert_says};

/// A student's name, and the path and text of each file that they hand in.
pub type Work<'a> = (&'a str, &'a [(&'a str, &'a str)]);

/// This check gives a program two numbers on one line, and expects their sum.
pub const ADDS: &str = r#"kind = 'run'
cases = [{ input = "1 2\n", expect = "3" }, { input = "4 5\n", expect = "9" }]"#;

impl Course {
    /// Returns a course with the rubric `a`. That starts with `top`, and has a criterion of one
    /// point for each check.
    pub fn with_checks(top: &str, checks: &[&str]) -> Self {
        let mut rubric = format!("version = 1\n{top}\n");
        for (index, check) in checks.iter().enumerate() {
            rubric += &format!(
                "[[criterion]]\nid = 'c{index}'\npoints = 1\n[[criterion.check]]\n{check}\n"
            );
        }
        let course = Self::empty();
        course.write("rubrics/a.toml", rubric);
        course
    }

    pub fn hand_in(&self, class: &[Work<'_>]) -> &Self {
        for (student, files) in class {
            for (path, text) in *files {
                self.write(&format!("a/{student}/{path}"), text);
            }
        }
        self
    }

    /// Hands in, for each student, the `right` text with one part replaced.
    pub fn hand_in_changed(
        &self,
        path: &str,
        right: &str,
        changes: &[(&str, &str, &str)],
    ) -> &Self {
        for (student, old, new) in changes {
            assert!(right.contains(old), "{old}");
            self.write(&format!("a/{student}/{path}"), right.replace(old, new));
        }
        self
    }

    /// Grades all that was handed in for the rubric `a`, and fails unless everyone is graded.
    #[track_caller]
    pub fn grade(&self) -> GradedClass<'_> {
        GradedClass {
            course: self,
            result: self.run("run a --format json").assert_status(0),
        }
    }
}

pub struct GradedClass<'a> {
    course: &'a Course,
    pub result: CommandResult,
}

impl GradedClass<'_> {
    pub fn feedback(&self, student: &str) -> String {
        self.course
            .read(&format!("results/feedback/a/{student}.txt"))
    }

    #[track_caller]
    pub fn assert_marks(&self, student: &str, marks: &str) -> &Self {
        assert_eq!(
            self.result.marks(student),
            marks,
            "{}",
            self.feedback(student)
        );
        self
    }

    /// Asserts a student's marks, and that their feedback has the `phrases`.
    #[track_caller]
    pub fn assert_told(&self, student: &str, marks: &str, phrases: &[&str]) -> &Self {
        assert_says(&self.feedback(student), phrases);
        self.assert_marks(student, marks)
    }

    #[track_caller]
    pub fn assert_flagged(&self, student: &str, phrase: &str) -> &Self {
        assert_says(&self.result.flags(student), &[phrase]);
        self
    }

    #[track_caller]
    pub fn assert_unflagged(&self, student: &str) -> &Self {
        assert_eq!(self.result.flags(student), "");
        self
    }
}
