//! The cache, the number of jobs, `--process-per-case` and shards may change how long a run takes,
//! but must not change its results.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use crate::common::{
    CommandResult, Course, SUM_RUBRIC, assert_says, files_under, program_printing,
};

fn course_with_six_students() -> Course {
    let course = Course::with_sum_rubric();
    for (index, expression) in ["a + b", "b + a", "a - b", "a * b", "3", "a +"]
        .iter()
        .enumerate()
    {
        course.write(
            &format!("sum/s{index}/Main.java"),
            program_printing(expression),
        );
    }
    course
}

#[test]
fn both_paths_and_any_number_of_jobs_give_the_same_feedback() {
    let course = Course::with_sample_rubrics();
    course.copy("submissions/magic-square", "magic-square");
    // A process for each of the generated cases would take minutes.
    let lines_without_generators: Vec<String> = course
        .read("rubrics/magic-square.toml")
        .lines()
        .filter(|line| !line.starts_with("generate"))
        .map(str::to_owned)
        .collect();
    course.write(
        "rubrics/magic-square.toml",
        lines_without_generators.join("\n"),
    );
    let report = |options: &str| {
        let mut command = course.command(&format!("run magic-square --format json {options}"));
        CommandResult::of(command.env("GRADER_CACHE_DIR", course.path("cache"))).assert_status(0)
    };
    let expected = report("--no-cache --jobs 1");
    assert!(expected.submissions().len() > 2);
    for options in ["--no-cache --jobs 2", "--no-cache --process-per-case"] {
        assert_eq!(report(options).stdout, expected.stdout, "{options}");
    }
    assert!(!course.path("cache/observations").exists());
    assert_eq!(
        report("--jobs 5").stdout,
        expected.stdout,
        "five jobs, with an empty cache"
    );
    assert!(!files_under(&course.path("cache/observations")).is_empty());
    assert_eq!(
        report("--jobs 5").stdout,
        expected.stdout,
        "with a full cache"
    );
}

#[test]
fn hidden_cases_run_ahead_on_a_spare_core_give_the_same_feedback() {
    let course = Course::with_sample_rubrics();
    course.copy("reference/magic-square", "magic-square/s");
    course.edit(
        "magic-square/s/Square.java",
        "sum += row[c];",
        "while (n > 4) {} sum += row[0];",
    );
    course.edit(
        "magic-square/s/Square.java",
        "sum += number;",
        "sum += number + 1;",
    );
    let one_core = course
        .run("run magic-square --format json --no-cache --jobs 1")
        .assert_status(0);
    let two_cores = course
        .run("run magic-square --format json --no-cache --jobs 2")
        .assert_status(0);
    assert!(one_core.student("s")["hidden"].is_array());
    assert_eq!(one_core.stdout, two_cores.stdout);
}

/// Returns a command that grades `sum` with a cache of the course's own. The level is `limits`,
/// because some other levels keep the Java host outside the cache.
fn command_with_own_cache(course: &Course) -> Command {
    let mut command = course.command("run sum --format json --sandbox limits");
    command.env("GRADER_CACHE_DIR", course.path("cache"));
    command
}

fn run_with_own_cache(course: &Course) -> CommandResult {
    CommandResult::of(&mut command_with_own_cache(course)).assert_status(0)
}

/// Returns when each entry of observations in the course's cache was written, by the entry's name.
fn entry_times(course: &Course) -> BTreeMap<String, SystemTime> {
    let folder = course.path("cache/observations");
    let mut times = BTreeMap::new();
    let names = files_under(&folder).into_keys();
    for name in names.filter(|name| !name.ends_with(".result")) {
        let modified = folder.join(&name).metadata().unwrap().modified().unwrap();
        times.insert(name, modified);
    }
    times
}

/// Returns the folders of the course's cache that hold a compiled Java host.
fn host_folders(course: &Course) -> Vec<PathBuf> {
    fs::read_dir(course.path("cache"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|folder| folder.join("host.jar").exists())
        .collect()
}

#[test]
fn only_new_work_is_done() {
    let course = course_with_six_students();
    run_with_own_cache(&course);
    let times_before = entry_times(&course);

    // No JVM can start without the host, and a run that wanted one would make it again.
    let hosts = host_folders(&course);
    assert_eq!(hosts.len(), 1);
    fs::remove_dir_all(&hosts[0]).unwrap();
    course.edit(
        "rubrics/sum.toml",
        "points = 10",
        "points = 4\nhint = 'Add them.'",
    );
    assert_eq!(run_with_own_cache(&course).marks("s0"), "4");
    assert_eq!(entry_times(&course), times_before);
    assert!(host_folders(&course).is_empty());

    course
        .write("rubrics/sum.toml", SUM_RUBRIC)
        .write("sum/s0/Main.java", program_printing("b + 0 + a"));
    run_with_own_cache(&course);
    let mut written = entry_times(&course);
    written.retain(|name, time| times_before.get(name) != Some(time));
    assert_eq!(written.len(), 1);
}

#[test]
fn a_damaged_entry_is_a_miss_and_the_cache_keeps_to_its_size() {
    let course = course_with_six_students();
    let first = run_with_own_cache(&course);
    let mut damaged = files_under(&course.path("cache/observations"));
    assert!(!damaged.is_empty());
    for (name, content) in &mut damaged {
        let middle = content.len() / 2;
        content[middle] ^= 1;
        course.write(&format!("cache/observations/{name}"), content);
    }
    assert_eq!(run_with_own_cache(&course).stdout, first.stdout);
    // The damage may be in bytes that no report shows, so only a new entry proves a miss.
    let entries = files_under(&course.path("cache/observations"));
    for (name, damaged_content) in &damaged {
        assert!(
            entries[name] != *damaged_content,
            "the damaged entry {name} was kept"
        );
    }

    course.write("sum/s0/Main.java", program_printing("b + a + 0"));
    CommandResult::of(command_with_own_cache(&course).env("GRADER_CACHE_MB", "0")).assert_status(0);
    assert!(entry_times(&course).is_empty());
}

#[test]
fn merged_shards_equal_a_single_run() {
    let course = course_with_six_students();
    course.run("run sum --out whole").assert_status(0);
    for index in 1..=3 {
        course
            .run(&format!(
                "run sum --no-cache --shard {index}/3 --out shards/{index}"
            ))
            .assert_status(0);
    }
    course
        .run("merge shards/3 shards/1 shards/2 --out merged")
        .assert_status(0);
    assert_eq!(
        files_under(&course.path("merged")),
        files_under(&course.path("whole"))
    );

    let refusal = |arguments: &str| course.run(arguments).assert_status(2).stderr;
    assert_says(
        &refusal("merge shards/1 shards/3"),
        &["no results were given for shard 2/3"],
    );
    assert_says(
        &refusal("merge shards/1 shards/2 shards/2"),
        &["both shard 2"],
    );
    assert_says(&refusal("merge whole"), &["is not a shard"]);
    assert_says(
        &refusal("run sum --shard 1/3 --out whole"),
        &["not this shard's"],
    );
    course
        .write("reference/sum/Main.java", course.read("sum/s0/Main.java"))
        .run("run sum --shard 2/3 --out shards/2")
        .assert_status(0);
    assert_says(
        &refusal("merge shards/1 shards/2 shards/3"),
        &["differ in the reference"],
    );
    std::fs::remove_dir_all(course.path("reference")).unwrap();
    course.edit("rubrics/sum.toml", "points = 10", "points = 9");
    course
        .run("run sum --shard 2/3 --out shards/2")
        .assert_status(0);
    assert_says(
        &refusal("merge shards/1 shards/2 shards/3"),
        &["differ in the rubrics"],
    );
    course
        .write("sum/new/Main.java", "")
        .run("run sum --shard 2/3 --out shards/2")
        .assert_status(0);
    assert_says(
        &refusal("merge shards/1 shards/2 shards/3"),
        &["differ in the students"],
    );
}
