//! The grader must find the program in a submission, however the student saved it.

use std::io::{Cursor, Write};

use crate::common::{
    ADDS, CommandResult, Course, assert_says, encode_latin1, encode_utf16, files_under,
    grade_both_ways, java_main, program_printing, rubric_of_checks, zip_of,
};

#[test]
fn the_driver_is_chosen_over_a_scratch_main() {
    let course = Course::with_sum_rubric();
    course
        .write(
            "sum/s/Aaa.java",
            java_main("System.out.println(1);").replace("Main", "Aaa"),
        )
        .write("sum/s/Main.java", program_printing("a + b"));
    assert_eq!(course.run("run sum --format json").marks("s"), "10");
    assert_says(
        &course.read("results/feedback/sum/s.txt"),
        &["Ran the main in Main, not the one in Aaa."],
    );
}

#[test]
fn how_the_work_was_saved_costs_nothing_and_it_is_not_touched() {
    let course = Course::with_sum_rubric();
    let source = format!(
        "// José\n{}",
        program_printing("a + b + \"é\".length() - 1")
    );
    course
        .write("sum/mark/Main.java", format!("\u{feff}{source}"))
        .write("sum/western/Main (2).java", encode_latin1(&source))
        .write("sum/wide/Main.java.txt", encode_utf16(&source))
        .write("sum/crlf/src/Main-1.java", source.replace('\n', "\r\n"))
        .write(
            "sum/zipped.zip",
            zip_of([
                ("hw/Main.java", source.as_bytes()),
                ("__MACOSX/hw/._Main.java", b"\0\x05\x16\x07"),
            ]),
        )
        .write("sum/Ann O'Neil (2)/Main.java", &source)
        .write("sum/Ann O'Neil (2)/my notes.txt", "notes")
        .write("sum/Ann O'Neil (2)/Main.class", "stale");
    let before = files_under(&course.path("sum"));
    let result = CommandResult::of(course.command("run sum --format json").env("LC_ALL", "C"))
        .assert_status(0);
    for student in [
        "mark",
        "western",
        "wide",
        "crlf",
        "zipped",
        "Ann O'Neil (2)",
    ] {
        assert_eq!(result.marks(student), "10", "{student}");
    }
    assert_eq!(files_under(&course.path("sum")), before);
}

#[test]
fn an_empty_file_earns_nothing_for_style() {
    let graded = grade_both_ways(&rubric_of_checks(&["kind = 'indentation'"]), "\n");
    assert_eq!(graded.marks, "0");
    assert_says(&graded.feedback, &["Ignored Main.java, which is empty."]);
}

fn tar_of(path: &str, text: &str) -> Vec<u8> {
    let mut header = tar::Header::new_ustar();
    header.set_size(text.len() as u64);
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_data(&mut header, path, text.as_bytes()).unwrap();
    tar.into_inner().unwrap()
}

#[test]
fn each_kind_of_archive_is_opened() {
    let source = program_printing("a + b");
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), Default::default()).unwrap();
    xz.write_all(&tar_of("hw/Main.java", &source)).unwrap();
    let mut seven_zip = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = [("hw/notes.pdf", "passed over"), ("hw/Main.java", &source)];
    seven_zip
        .push_archive_entries(
            entries
                .map(|(path, _)| sevenz_rust2::ArchiveEntry::new_file(path))
                .into(),
            entries.map(|(_, text)| text.as_bytes().into()).into(),
        )
        .unwrap();
    let jar_of = |source: &str| zip_of([("Main.java", source), ("Main.class", "stale")]);
    let course = Course::with_sum_rubric();
    course
        .write("sum/xz.tar.xz", xz.finish().unwrap())
        .write("sum/seven.7z", seven_zip.finish().unwrap().into_inner())
        .write("sum/exported.jar", jar_of(&source))
        .write("sum/with-library/Main.java", &source)
        .write("sum/with-library/lib/other.jar", jar_of("not the work"));
    let result = course.run("run sum --format json").assert_status(0);
    for student in ["xz", "seven", "exported", "with-library"] {
        assert_eq!(
            [result.marks(student), result.flags(student)],
            ["10", ""],
            "{student}"
        );
    }
}

#[test]
fn an_archive_that_cannot_be_opened_is_never_a_zero() {
    let course = Course::with_sum_rubric();
    course
        .write("sum/rar.rar", "Rar!")
        .write("sum/in-folder/work.tar.bz2", "BZh")
        .write("sum/cut-short.7z", b"7z\xbc\xaf\x27\x1c\0")
        .write("sum/both/work.rar", "Rar!")
        .write("sum/both/Main.java", program_printing("a + b"));
    let result = course.run("run sum --format json");
    for student in ["rar", "in-folder", "cut-short"] {
        assert_eq!(result.marks(student), "null", "{student}");
    }
    assert_eq!(result.marks("both"), "10");
    assert_says(&result.flags("both"), &["work.rar", "cannot open"]);
}

#[test]
fn ignored_folders_count_towards_no_limit_in_a_zip() {
    let mut entries: Vec<(String, String)> = (0..10_500)
        .map(|number| (format!("hw/env/lib/M{number}.java"), String::new()))
        .collect();
    entries.push(("hw/env/pyvenv.cfg".to_owned(), String::new()));
    entries.push(("hw/Main.java".to_owned(), program_printing("a + b")));
    let in_download = entries
        .iter()
        .map(|(path, text)| (format!("s/{path}"), text));
    let course = Course::with_sum_rubric();
    course
        .write(
            "class.zip",
            zip_of(in_download.chain([("t/".to_owned(), &String::new())])),
        )
        .write("sum/s.zip", zip_of(entries));
    for class in ["sum", "class.zip"] {
        let result = course.run(&format!(
            "run {class} --rubric rubrics/sum.toml --format json"
        ));
        assert_eq!(result.marks("s"), "10", "{class}");
    }
}

#[test]
fn a_choice_between_two_likely_programs_is_flagged() {
    let course = Course::with_sum_rubric();
    course
        .write(
            "sum/s/First.java",
            program_printing("a + b").replace("Main", "First"),
        )
        .write(
            "sum/s/Second.java",
            program_printing("a - b").replace("Main", "Second"),
        );
    let result = course.run("run sum --format json");
    assert_says(
        &result.flags("s"),
        &["Ran First.java, but Second.java could just as well be"],
    );
}

#[test]
fn a_main_for_a_newer_java_is_flagged_and_the_release_is_named() {
    let course = Course::with_checks("language = 'java'", &[ADDS]);
    course.hand_in(&[(
        "s",
        &[(
            "Main.java",
            "import module java.base;\n\nvoid main() { IO.println(3); }",
        )],
    )]);
    course.grade().assert_marks("s", "0").assert_flagged(
        "s",
        "would start on Java 25, but the rubric's `release` is 17",
    );
}
