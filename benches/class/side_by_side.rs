//! Times the grader and its rivals on the same class, for each language and kind of check.

use std::path::Path;
use std::time::Instant;

use crate::course::Course;
use crate::made_up::CheckKind;
use crate::rivals::Rival;

pub struct Row {
    pub name: &'static str,
    language: &'static str,
    kind: CheckKind,
    rivals: &'static [Rival],
}

pub const ROWS: &[Row] = &[
    Row {
        name: "java",
        language: "java",
        kind: CheckKind::Stdin,
        rivals: &[
            Rival::Junit,
            Rival::Script {
                build: "javac -d out Main.java",
                run: "java -cp out Main",
            },
        ],
    },
    Row {
        name: "junit",
        language: "java",
        kind: CheckKind::Suite("StatsTest.java"),
        rivals: &[Rival::Junit],
    },
    Row {
        name: "python",
        language: "python",
        kind: CheckKind::Stdin,
        rivals: &[Rival::Script {
            build: "",
            run: "\"$PYTHON\" stats.py",
        }],
    },
    Row {
        name: "calls",
        language: "python",
        kind: CheckKind::Calls,
        rivals: &[Rival::Pytest],
    },
    Row {
        name: "pytest",
        language: "python",
        kind: CheckKind::Suite("test_stats.py"),
        rivals: &[Rival::Pytest],
    },
    Row {
        name: "c",
        language: "c",
        kind: CheckKind::Stdin,
        rivals: &[Rival::Script {
            build: "cc -o stats stats.c",
            run: "./stats",
        }],
    },
    Row {
        name: "cpp",
        language: "cpp",
        kind: CheckKind::Stdin,
        rivals: &[Rival::Script {
            build: "c++ -o stats stats.cpp",
            run: "./stats",
        }],
    },
    Row {
        name: "rust",
        language: "rust",
        kind: CheckKind::Stdin,
        rivals: &[Rival::Script {
            build: "\"$RUSTC\" --edition 2021 -o stats main.rs",
            run: "./stats",
        }],
    },
];

impl Row {
    /// Each rival grades the first `rival_class_size` of the hundred, and its time is scaled up.
    pub fn time(&self, binary: &Path, rival_class_size: usize) {
        let course = Course::new(binary, self.language, self.kind);
        course.add_class("hundred", 0..100);
        let graded = course.grade("hundred");
        let count_with = |score: f64| graded.marks.values().filter(|mark| **mark == score).count();
        assert_eq!((count_with(29.0), count_with(30.0)), (10, 90));
        println!("{}: {:.2} s", self.name, graded.seconds);

        for rival in self.rivals.iter().filter(|_| rival_class_size > 0) {
            let class = rival.name();
            course.add_class(class, 0..rival_class_size);
            let start = Instant::now();
            let marks = rival.grade(&course.path(class), &course.path("rubrics/stats"));
            let seconds = start.elapsed().as_secs_f64() * 100.0 / rival_class_size as f64;
            assert_eq!(marks.len(), rival_class_size);
            for (student, passed) in &marks {
                assert_eq!(graded.marks[student], *passed, "{class} gives other marks");
            }
            let ratio = seconds / graded.seconds;
            println!("  {ratio:.2}× as fast as {class} ({seconds:.1} s), with the same marks");
        }
    }
}
