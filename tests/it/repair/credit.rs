//! A rubric may credit mended or salvaged work.

use super::{SUMS, sums_course};
use crate::common::{Course, assert_says};

fn course_with(keys: &str) -> Course {
    let course = sums_course(keys);
    course.hand_in_changed(
        "Sums.java",
        SUMS,
        &[("slip", "2 * n;", "2 * n"), ("broken", "n / 2", "\"half\"")],
    );
    course
}

fn totals(course: &Course) -> [f64; 2] {
    let result = course.grade().result;
    ["slip", "broken"].map(|student| result.student(student)["score"].as_f64().unwrap())
}

#[test]
fn each_kind_of_credit_has_its_own_cost_and_stays_under_the_caps() {
    let cap = "[[cap]]\nmax = 2\nif_not_compiling = true";
    let rows = [
        (String::new(), [0.0, 0.0]),
        ("[repair]\ncosts = '10%'".to_owned(), [2.7, 0.0]),
        (
            "[repair]\ncosts = 0.5\nsalvage_costs = 0.25".to_owned(),
            [2.75, 0.75],
        ),
        (format!("[repair]\ncosts = 0.5\n{cap}"), [2.0, 0.0]),
    ];
    for (keys, expected) in rows {
        assert_eq!(totals(&course_with(&keys)), expected, "{keys}");
    }
}

#[test]
fn credit_never_lowers_a_mark() {
    let declares =
        "[[criterion]]\nid = 'd'\npoints = 2\ncheck = [{ kind = 'declare', class = 'Sums' }]";
    let course = course_with(&format!(
        "[repair]\ncosts = 4\nsalvage_costs = 4\n{declares}"
    ));
    assert_eq!(totals(&course), [2.0, 2.0]);
}

#[test]
fn staff_see_both_figures_and_the_cost_outlasts_a_persons_mark() {
    let course = course_with("[repair]\ncosts = 0.5");
    let table = course.run("run a").assert_status(0).stdout;
    assert_says(
        &table,
        &["2.5 / 3", "3 if mended, credited, 0 as handed in"],
    );
    assert_says(
        &course.read("results/feedback/a/slip.txt"),
        &["mended code, less a cost of 0.5. As handed in, it earns 0."],
    );
    course.run("mark slip c2 0").assert_status(0);
    assert_says(&course.read("results/grades.csv"), &["a,slip,1.5,3"]);
}

#[test]
fn results_of_format_3_open_whole() {
    let course = Course::empty();
    course.copy("tests/formats/3/results", "results");
    let saved =
        || serde_json::from_str::<serde_json::Value>(&course.read("results/results.json")).unwrap();
    let before = saved();
    course.run("mark slip total --clear").assert_status(0);
    assert_eq!(saved(), before);
    assert_eq!(before["version"], 3);
}

#[test]
fn credit_is_refused_where_it_could_never_be_earned() {
    for (language, key) in [("rust", "costs"), ("python", "salvage_costs")] {
        let course = Course::with_checks(
            &format!("language = '{language}'\n[repair]\n{key} = 1"),
            &[super::COMPILES],
        );
        course.write("a/s/notes.txt", "");
        assert_says(
            &course.run("run a").assert_status(2).stderr,
            &[&format!("`{key}` is only for Java")],
        );
    }
}
