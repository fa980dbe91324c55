//! Times the grader beside a shell script and JUnit on a made-up class. `docs/performance.md` has
//! the method and the options.

mod course;
mod made_up;
#[path = "../common/measure.rs"]
mod measure;
mod rivals;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use course::{Course, Marks};

/// What the grader did on a class of a hundred, for the rivals to be held against.
struct Baseline {
    marks: Marks,
    unseen_seconds: f64,
    regrade_seconds: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let binary = match arguments.windows(2).find(|pair| pair[0] == "--binary") {
        Some(pair) => fs::canonicalize(&pair[1]).expect("a binary to time"),
        None => PathBuf::from(env!("CARGO_BIN_EXE_grader")),
    };
    let course = Course::new(binary);
    // The Java host is compiled once for each JDK, which is no part of grading a class.
    course.add_class("warm", 9000..9002);
    course.grade("warm");

    let baseline = time_a_hundred(&course);
    if !has("--grader") {
        let class_size = if has("--quick") { 20 } else { 100 };
        time_rivals(&course, class_size, &baseline);
    }
    time_check(&course);
    if !has("--quick") {
        time_a_large_class(&course);
    }
}

fn time_a_hundred(course: &Course) -> Baseline {
    course.add_class("hundred", 0..100);
    let unseen = course.grade("hundred");
    let one_wrong = unseen.marks.values().filter(|passed| **passed == 29.0);
    assert_eq!(one_wrong.count(), 10);
    println!("100 unseen submissions: {:.2} s", unseen.seconds);

    let regrade = || course.grade("hundred").seconds;
    let again = median_of_nine(regrade);
    let reweighed_rubric =
        made_up::RUBRIC.replace("points = 30", "points = 60\nhint = 'Look again.'");
    course.write_rubric(&reweighed_rubric);
    let reweighed = regrade();
    println!("the same again: {again:.3} s; with other points and hints: {reweighed:.3} s");

    course.write("hundred/s0005/Main.java", &made_up::submission(8005));
    println!("with one submission changed: {:.2} s", regrade());
    course.write_rubric(&[made_up::RUBRIC, made_up::EXTRA_CHECK].concat());
    println!("with one check added: {:.2} s", regrade());
    course.write_rubric(made_up::RUBRIC);
    Baseline {
        marks: unseen.marks,
        unseen_seconds: unseen.seconds,
        regrade_seconds: again.max(reweighed),
    }
}

fn time_rivals(course: &Course, class_size: usize, baseline: &Baseline) {
    for (name, script) in [("script", rivals::SHELL), ("JUnit", rivals::JUNIT)] {
        course.add_class(name, 0..class_size);
        let start = Instant::now();
        let marks = rivals::grade(&course.path(name), script);
        let seconds = start.elapsed().as_secs_f64() * 100.0 / class_size as f64;
        assert_eq!(marks.len(), class_size);
        for (student, passed) in &marks {
            assert_eq!(baseline.marks[student], *passed, "{name} gives other marks");
        }
        println!(
            "{name}, with the same marks: {seconds:.0} s for 100, or {:.1}× unseen and {:.0}× again",
            seconds / baseline.unseen_seconds,
            seconds / baseline.regrade_seconds
        );
    }
}

/// Times `check` by the rubric and by its pack, and `javac`, each after a fresh edit.
fn time_check(course: &Course) {
    seconds_for(&mut course.grader("init sample"));
    seconds_for(&mut course.grader("pack sample/rubrics/magic-square.toml"));
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/magic-square");
    let read = |name: &str| fs::read_to_string(reference.join(name)).expect("the reference");
    course.write(
        "work/MagicSquareDriver.java",
        &read("MagicSquareDriver.java"),
    );
    let square = read("Square.java");
    let mut edit_count = 0;
    let mut after_each_edit = |mut command: Command, has_slip: bool| {
        median_of_nine(|| {
            edit_count += 1;
            let mut edited = square.replace("target", &format!("target{edit_count}"));
            if has_slip {
                edited.remove(edited.rfind(';').expect("a statement"));
            }
            course.write("work/Square.java", &edited);
            seconds_for(&mut command)
        })
    };
    let check = "check work --rubric sample/rubrics/magic-square.toml";
    let by_rubric = after_each_edit(course.grader(check), false);
    let by_pack = after_each_edit(
        course.grader("check work --rubric magic-square.pack"),
        false,
    );
    let with_slip = after_each_edit(course.grader(&format!("{check} --min-score 0")), true);
    let report = course
        .grader(check)
        .stdout(Stdio::piped())
        .output()
        .expect("the grader")
        .stdout;
    assert!(String::from_utf8_lossy(&report).contains("would score 100"));
    let mut compile = Command::new("javac");
    compile
        .args([
            "-d",
            "classes",
            "work/Square.java",
            "work/MagicSquareDriver.java",
        ])
        .current_dir(course.path(""));
    let javac = after_each_edit(compile, false);
    println!(
        "check with a missing semicolon: {with_slip:.2} s ({:.2}×)",
        with_slip / javac
    );
    println!(
        "edited Magic Square: javac {javac:.2} s, check {by_rubric:.2} s ({:.2}×), from a pack \
         {by_pack:.2} s ({:.2}×)",
        by_rubric / javac,
        by_pack / javac
    );
}

fn time_a_large_class(course: &Course) {
    course.add_class("small", 1000..1200);
    let small = course.grade("small");
    course.add_class("large", 2000..4000);
    let large = course.grade("large");
    println!(
        "200 submissions: {:.1} s; 2,000: {:.1} s, or {:.2}× for each; peak memory {} MB",
        small.seconds,
        large.seconds,
        large.seconds / 10.0 / small.seconds,
        large.peak_megabytes
    );
}

fn seconds_for(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(command.status().expect("the program").success());
    start.elapsed().as_secs_f64()
}

fn median_of_nine(mut measure: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..9).map(|_| measure()).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
