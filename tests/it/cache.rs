//! The cache, the two paths and shards change how long a run takes, and nothing else.

use std::collections::BTreeMap;

use crate::common::{Course, Ran, assert_says, files_under, printing};

fn class() -> Course {
    let course = Course::of_sums();
    for (index, expression) in ["a + b", "b + a", "a - b", "a * b", "3", "a +"].iter().enumerate() {
        course.write(&format!("sum/s{index}/Main.java"), printing(expression));
    }
    course
}

#[test]
fn both_paths_and_any_number_of_jobs_give_the_same_feedback() {
    let course = Course::shipped();
    course.copy("submissions/magic-square", "magic-square");
    // A process for each of the generated cases would take minutes.
    let written: Vec<String> = course
        .read("rubrics/magic-square.toml")
        .lines()
        .filter(|line| !line.starts_with("generate"))
        .map(str::to_owned)
        .collect();
    course.write("rubrics/magic-square.toml", written.join("\n"));
    let report =
        |options: &str| course.run(&format!("run magic-square --format json {options}")).exits(0).stdout;
    let fast = report("--no-cache --jobs 1");
    for options in ["--jobs 5", "--jobs 2", "--process-per-case"] {
        assert_eq!(report(options), fast, "{options}");
    }
}

#[test]
fn hidden_cases_run_ahead_on_a_spare_core_give_the_same_feedback() {
    let course = Course::shipped();
    course.copy("reference/magic-square", "magic-square/s").edit(
        "magic-square/s/Square.java",
        "sum += row[c];",
        "while (n > 4) {} sum += row[0];",
    );
    course.edit("magic-square/s/Square.java", "sum += number;", "sum += number + 1;");
    let [alone, beside] = [1, 2]
        .map(|jobs| course.run(&format!("run magic-square --format json --no-cache --jobs {jobs}")).exits(0));
    assert!(alone.student("s")["hidden"].is_array());
    assert_eq!(alone.stdout, beside.stdout);
}

#[test]
fn only_new_work_is_done_and_damage_is_a_miss() {
    let course = class();
    let run = || {
        Ran::of(course.command("run sum --format json").env("GRADER_CACHE_DIR", course.path("cache")))
            .exits(0)
    };
    let entries = || {
        let stamp = |name: String| {
            (course.path(&format!("cache/observations/{name}")).metadata().unwrap().modified().unwrap(), name)
        };
        files_under(&course.path("cache/observations"))
            .into_keys()
            .map(stamp)
            .map(|(time, name)| (name, time))
            .collect::<BTreeMap<_, _>>()
    };
    let first = run();
    let before = entries();

    // No JVM can start without the host, and a run that wanted one would make it again.
    let hosts = || {
        std::fs::read_dir(course.path("cache"))
            .unwrap()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.join("host.jar").exists())
    };
    hosts().for_each(|host| std::fs::remove_dir_all(host).unwrap());
    course.edit("rubrics/sum.toml", "points = 10", "points = 4\nhint = 'Add them.'");
    assert_eq!(run().marks("s0"), "4");
    assert_eq!((entries(), hosts().count()), (before.clone(), 0));

    course
        .write("rubrics/sum.toml", crate::common::SUM_RUBRIC)
        .write("sum/s0/Main.java", printing("b + 0 + a"));
    run();
    assert_eq!(entries().iter().filter(|(name, time)| before.get(*name) != Some(time)).count(), 1);

    course.write("sum/s0/Main.java", printing("a + b"));
    for (name, mut content) in files_under(&course.path("cache/observations")) {
        let middle = content.len() / 2;
        content[middle] ^= 1;
        course.write(&format!("cache/observations/{name}"), content);
    }
    assert_eq!(run().stdout, first.stdout);

    course.write("sum/s0/Main.java", printing("b + a + 0"));
    Ran::of(
        course.command("run sum").env("GRADER_CACHE_DIR", course.path("cache")).env("GRADER_CACHE_MB", "0"),
    )
    .exits(0);
    assert!(entries().is_empty());
}

#[test]
fn merged_shards_equal_a_single_run() {
    let course = class();
    course.run("run sum --out whole").exits(0);
    for index in 1..=3 {
        course.run(&format!("run sum --shard {index}/3 --out shards/{index}")).exits(0);
    }
    course.run("merge shards/3 shards/1 shards/2 --out merged").exits(0);
    assert_eq!(files_under(&course.path("merged")), files_under(&course.path("whole")));

    let refusal = |arguments: &str| course.run(arguments).exits(2).stderr;
    assert_says(&refusal("merge shards/1 shards/3"), &["no results were given for shard 2/3"]);
    assert_says(&refusal("merge shards/1 shards/2 shards/2"), &["both shard 2"]);
    assert_says(&refusal("merge whole"), &["is not a shard"]);
    assert_says(&refusal("run sum --shard 1/3 --out whole"), &["not this shard's"]);
    course
        .edit("rubrics/sum.toml", "points = 10", "points = 9")
        .run("run sum --shard 2/3 --out shards/2")
        .exits(0);
    assert_says(&refusal("merge shards/1 shards/2 shards/3"), &["differ in the rubrics"]);
    course.write("sum/new/Main.java", "").run("run sum --shard 2/3 --out shards/2").exits(0);
    assert_says(&refusal("merge shards/1 shards/2 shards/3"), &["differ in the students"]);
}
