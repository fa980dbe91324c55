//! Times an unchanged regrade of a thousand submissions with drawings. They are copies of the
//! samples, since the first grading of a thousand different ones would take half an hour.

use std::fs;
use std::path::Path;

use crate::course::Course;
use crate::made_up::CheckKind;
use crate::measure;

const CLASS_SIZE: usize = 1000;

pub fn time_a_regrade(binary: &Path) {
    let course = Course::new(binary, "java", CheckKind::Stdin);
    measure::seconds_and_megabytes(&mut course.grader("init sample"));
    let samples = entries_of(&course.path("sample/submissions/hw3"));
    for (number, sample) in (0..CLASS_SIZE).zip(samples.iter().cycle()) {
        for file in entries_of(sample) {
            let name = file.file_name().expect("a name").to_string_lossy();
            let text = fs::read_to_string(&file).expect("a text file");
            course.write(&format!("drawn/s{number:04}/{name}"), &text);
        }
    }
    let grade = || {
        let mut grader = course.grader("run drawn --rubric sample/rubrics/hw3.toml");
        measure::seconds_and_megabytes(&mut grader)
    };
    grade();
    let mut runs = [grade(), grade(), grade()];
    runs.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (seconds, megabytes) = runs[1];
    println!("an unchanged regrade of 1,000 with drawings: {seconds:.2} s and {megabytes} MB");
}

fn entries_of(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder).expect("the sample class").flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}
