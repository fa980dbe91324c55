//! The compiled Java host in the cache is mended and pruned, without harm to a running grader.

use std::fs::{self, File, FileTimes};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::common::{CommandResult, Course, program_printing};

/// Grades with a cache of the course's own, and returns the folder of the host that was used. The
/// level is `limits`, because some other levels keep the host outside the cache.
fn grade(course: &Course) -> PathBuf {
    let mut command = course.command("run sum --format json --no-cache --sandbox limits");
    command.env("GRADER_CACHE_DIR", course.path("cache"));
    let result = CommandResult::of(&mut command).assert_status(0);
    assert_eq!(result.marks("s"), "10");
    let folders = fs::read_dir(course.path("cache")).unwrap();
    folders
        .map(|entry| entry.unwrap().path())
        .filter(|folder| folder.join("host.jar").exists())
        .max_by_key(|folder| {
            fs::metadata(folder.join("in-use"))
                .and_then(|file| file.modified())
                .ok()
        })
        .unwrap()
}

/// Overwrites the middle of a file, and leaves its size and time as they were.
fn damage(path: &Path) {
    let metadata = fs::metadata(path).unwrap();
    let mut file = File::options().write(true).open(path).unwrap();
    file.seek(SeekFrom::Start(metadata.len() / 3)).unwrap();
    let zeros = vec![0; metadata.len() as usize / 6];
    file.write_all(&zeros).unwrap();
    file.set_modified(metadata.modified().unwrap()).unwrap();
}

/// Locks a host's `in-use` file as a running grader does.
fn claim(path: &Path) -> File {
    let file = File::open(path).unwrap();
    file.lock_shared().unwrap();
    file
}

#[test]
fn a_damaged_host_is_built_again_and_idle_ones_are_removed() {
    let course = Course::with_sum_rubric();
    course.write("sum/s/Main.java", program_printing("a + b"));
    // An earlier release leaves only a completion file.
    let files = [
        ("cache/java-000000000000000a/in-use", 30, false),
        ("cache/java-000000000000000b/complete", 30, false),
        ("cache/java-000000000000000c/in-use", 30, true),
        ("cache/java-000000000000000d/in-use", 2, true),
        ("cache/java-000000000000000e/complete", 2, true),
        ("cache/java-notes/complete", 30, true),
    ];
    for (path, idle_days, _) in files {
        course.write(path, "");
        let time = SystemTime::now() - Duration::from_secs(idle_days * 24 * 3600);
        let times = FileTimes::new().set_accessed(time).set_modified(time);
        let file = File::options().write(true).open(course.path(path));
        file.unwrap().set_times(times).unwrap();
    }
    let _long_run = claim(&course.path("cache/java-000000000000000c/in-use"));
    let host = grade(&course);
    for (path, _, stays) in files {
        assert_eq!(course.path(path).exists(), stays, "{path}");
    }

    let archive = host.join("host.jsa");
    damage(&archive);
    let damaged = fs::read(&archive).unwrap();
    let other_run = claim(&host.join("in-use"));
    assert_ne!(grade(&course), host);
    assert!(fs::read(&archive).unwrap() == damaged);

    other_run.unlock().unwrap();
    assert_eq!(grade(&course), host);
    assert!(fs::read(&archive).unwrap() != damaged);
}
