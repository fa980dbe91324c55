//! Times the grader on made-up classes, beside its rivals. `docs/performance.md` has the method and
//! the options.

mod course;
mod drawings;
mod made_up;
#[path = "../common/measure.rs"]
mod measure;
mod programs;
mod rivals;
mod side_by_side;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;

use course::Course;
use made_up::CheckKind;

#[derive(Parser)]
struct Options {
    /// The parts to run [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(part_names()))]
    parts: Vec<String>,
    /// How many of the hundred submissions each rival grades
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(..=100))]
    rivals: u8,
    /// The build of the grader to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_grader"))]
    binary: PathBuf,
    /// Cargo passes this flag
    #[arg(long, hide = true)]
    bench: bool,
}

/// The name of a part that has no rival, and the function that times a binary on it.
type OtherPart = (&'static str, fn(&Path));

const OTHER_PARTS: [OtherPart; 4] = [
    ("regrades", time_regrades),
    ("drawings", drawings::time_a_regrade),
    ("check", time_check),
    ("large", time_a_large_class),
];

fn part_names() -> Vec<&'static str> {
    let rows = side_by_side::ROWS.iter().map(|row| row.name);
    rows.chain(OTHER_PARTS.map(|(name, _)| name)).collect()
}

fn main() {
    let options = Options::parse();
    let binary = fs::canonicalize(&options.binary).expect("a binary to time");
    let is_wanted =
        |name: &str| options.parts.is_empty() || options.parts.iter().any(|part| part == name);
    for row in side_by_side::ROWS.iter().filter(|row| is_wanted(row.name)) {
        row.time(&binary, options.rivals.into());
    }
    for (_, time) in OTHER_PARTS.iter().filter(|(name, _)| is_wanted(name)) {
        time(&binary);
    }
}

fn time_regrades(binary: &Path) {
    let course = Course::new(binary, "java", CheckKind::Stdin);
    let rubric = made_up::rubric("java", CheckKind::Stdin);
    course.add_class("hundred", 0..100);
    course.grade("hundred");
    let regrade = || course.grade("hundred").seconds;
    let again = median_of_nine(regrade);
    course.write_rubric(&rubric.replace("points = 30", "points = 60\nhint = 'Look again.'"));
    let reweighed = regrade();
    println!("a hundred again: {again:.3} s; with other points and hints: {reweighed:.3} s");

    course.hand_in("hundred/s0005", 8005);
    println!("with one submission changed: {:.2} s", regrade());
    course.write_rubric(&(rubric + made_up::EXTRA_CHECK));
    println!("with one check added: {:.2} s", regrade());
}

/// Times `check` by the rubric and by its pack, and `javac`, each after a fresh edit.
fn time_check(binary: &Path) {
    let course = Course::new(binary, "java", CheckKind::Stdin);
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

fn time_a_large_class(binary: &Path) {
    let course = Course::new(binary, "java", CheckKind::Stdin);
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
