//! These tests follow the work from each LMS's download to its gradebook.

use crate::common::{
    CommandResult, Course, assert_says, encode_utf16, files_under, open_zip, program_printing,
    repository_path, zip_of,
};

const LATE_POLICY: &str = "\
[late]
due = '2030-02-01 10:00 America/New_York'
per_day = '10%'
max = 3
";

fn course_with_deadline() -> Course {
    let course = Course::with_sum_rubric();
    course.append("rubrics/sum.toml", LATE_POLICY);
    course
}

/// Grades a download both zipped and unpacked, and fails unless the two reports agree. Returns a
/// line of the form `student: score` for each student.
fn grade_download(course: &Course, entries: &[(&str, Vec<u8>)], options: &str) -> Vec<String> {
    course.write("download.zip", zip_of(entries.iter().cloned()));
    for (name, content) in entries {
        course.write(&format!("unpacked/{name}"), content);
    }
    let options = format!("--rubric rubrics/sum.toml --format json {options}");
    let unpacked = course
        .run(&format!("run unpacked {options}"))
        .assert_status(0);
    let zipped = course
        .run(&format!("run download.zip {options}"))
        .assert_status(0);
    assert_eq!(unpacked.stdout, zipped.stdout);
    zipped
        .submissions()
        .iter()
        .map(|graded| {
            format!(
                "{}: {}",
                graded["student"].as_str().unwrap(),
                graded["score"]
            )
        })
        .collect()
}

fn right_program() -> Vec<u8> {
    program_printing("a + b").into_bytes()
}

fn wrong_program() -> Vec<u8> {
    program_printing("a - b").into_bytes()
}

/// Returns the names in the exported archive of feedback.
fn feedback_names(course: &Course) -> Vec<String> {
    let mut zip = open_zip(&course.path("results/export/feedback.zip"));
    (0..zip.len())
        .map(|index| String::from_utf8_lossy(zip.by_index(index).unwrap().name_raw()).into_owned())
        .collect()
}

/// Returns the corpus of `hw3` as Canvas would zip it, with student ids from 100 upwards.
fn canvas_download_of_hw3() -> Vec<u8> {
    let mut corpus = files_under(&repository_path("submissions/hw3"));
    corpus.extend(files_under(&repository_path("tests/corpus/hw3")));
    let mut students: Vec<&str> = corpus
        .keys()
        .map(|path| path.split('/').next().unwrap())
        .collect();
    students.dedup();
    let mut entries = Vec::new();
    for (index, (path, content)) in corpus.iter().enumerate() {
        let student = path.split('/').next().unwrap();
        let name = student.replace('-', "");
        let student_id = 100 + students.iter().position(|other| *other == student).unwrap();
        let file_id = 9000 + index;
        let file_name = path.rsplit('/').next().unwrap();
        entries.push((
            format!("{name}_{student_id}_{file_id}_{file_name}"),
            content,
        ));
    }
    zip_of(entries)
}

/// Returns a Canvas gradebook with these marks for Homework 3. Two of its students share a name.
fn canvas_gradebook(tidy_mark: &str, terse_mark: &str) -> String {
    let rows = [
        "Student,ID,SIS Login ID,Section,Homework 2 (7),Homework 3 (8),Current Score",
        "    Points Possible,,,,10.00,100.00,(read only)",
        &format!("\"Panels, Tidy\",109,tp,T,9,{tidy_mark},90"),
        &format!("\"Applets, Terse\",108,ta,U,,{terse_mark},"),
        "\"Names, Odd\",106,on,U,3,,30",
        "\"Panels, Tidy\",777,tp2,T,,,",
    ];
    rows.join("\r\n") + "\r\n"
}

#[test]
fn canvas_from_the_download_through_marks_and_a_regrade_to_the_gradebook() {
    let course = Course::with_sample_rubrics();
    course.write("download.zip", canvas_download_of_hw3());
    let run = || {
        course
            .run("run download.zip --rubric rubrics/hw3.toml --format json")
            .assert_status(0)
    };
    let tidy = run().student("tidypanels-109");
    assert_eq!(tidy["name"], "tidypanels");
    assert_eq!(tidy["lms_id"], "109");
    assert_eq!(tidy["score"], 85);

    course.write("book.csv", canvas_gradebook("", ""));
    course.write(
        "q1.csv",
        "Student;q1;Comment\r\n108;12,5;Show your work\r\n",
    );
    assert_says(
        &course.run("mark tidypanels q1 15").assert_status(0).stdout,
        &["100 / 100"],
    );
    course.run("mark --from q1.csv").assert_status(0);
    course.edit("rubrics/hw3.toml", "costs = \"100%\"", "costs = \"50%\"");
    assert_says(
        &run().stderr,
        &["Marks that have changed", "knowsloopsalready-102: from 42"],
    );

    let export = course.run("export book.csv").assert_status(0);
    assert_says(
        &export.stdout,
        &[
            "Filled in 2 marks",
            "marks are pending: oddnames-106",
            "Not in the gradebook: chattywithpackage-100",
            "with no submission: Panels, Tidy",
        ],
    );
    assert_eq!(
        course.read("results/export/book.csv"),
        canvas_gradebook("100", "97.5")
    );
    let names = feedback_names(&course);
    assert_eq!(names.len(), 2, "{names:?}");
    assert!(names[0].starts_with("terseapplets_108_9"), "{names:?}");
    assert_says(
        &course.read("results/feedback/hw3/terseapplets-108.html"),
        &["Show your work", "data:image&#x2f;png;base64"],
    );
}

#[test]
fn canvas_names_are_read_with_care() {
    let course = course_with_deadline();
    let entries = [
        ("twinone_11_501_Main.java", wrong_program()),
        ("twinone_11_502_Main-1.java", right_program()),
        (
            "twinone_12_503_my_hw_1_2.zip",
            zip_of([("Main.java", wrong_program())]),
        ),
        (
            "twinone_12_504_my_hw_1_2-1.zip",
            zip_of([("src/Main.java", right_program())]),
        ),
        ("tardy_LATE_13_505_Main.java", right_program()),
        ("typed_14_text.html", b"see email".to_vec()),
        ("stray.pdf", Vec::new()),
    ];
    course.write(
        "roster.csv",
        "Name,ID\nTwin One,11\nTwin One,12\nAbsent Entirely,15\n",
    );
    assert_eq!(
        grade_download(&course, &entries, "--roster roster.csv"),
        [
            "tardy-13: 9",
            "twinone-11: 10",
            "twinone-12: 10",
            "typed-14: 0"
        ]
    );
    assert_says(
        &course.read("results/report.html"),
        &[
            "stray.pdf",
            "Absent Entirely",
            "one day is charged",
            "There is no source file",
        ],
    );
    assert_says(
        &course.run("mark twinone total 1").assert_status(2).stderr,
        &["more than one student"],
    );
}

#[test]
fn moodle() {
    let course = course_with_deadline();
    let entries = [
        (
            "Prompt Pupil_31_assignsubmission_file/Main.java",
            right_program(),
        ),
        (
            "Tardy Pupil_32_assignsubmission_file_Main.java",
            right_program(),
        ),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        ["Prompt Pupil-31: 10", "Tardy Pupil-32: 10"]
    );
    assert_says(
        &course.read("results/report.html"),
        &["time of handing in is not known"],
    );
    let sheet = |[prompt_grade, prompt_comment]: [&str; 2],
                 [tardy_grade, tardy_comment]: [&str; 2]| {
        format!(
            "\u{feff}Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Feedback comments\"\n\
             \"Participant 31\",\"Prompt Pupil\",{prompt_grade},10.00,\"Friday, 1 February 2030, 10:00 AM\",{prompt_comment}\n\
             \"Participant 32\",\"Tardy Pupil\",{tardy_grade},10.00,\"Saturday, 2 February 2030, 10:01 AM\",{tardy_comment}\n"
        )
    };
    course.write("sheet.csv", sheet(["", ""], ["", "Mine"]));
    assert_eq!(
        grade_download(&course, &entries, "--times sheet.csv"),
        ["Prompt Pupil-31: 10", "Tardy Pupil-32: 8"]
    );
    assert_eq!(
        grade_download(&course, &entries, "")[1],
        "Tardy Pupil-32: 8"
    );
    CommandResult::of(course.command("mark 31 --comment").arg("<b>good</b>")).assert_status(0);
    course.run("export sheet.csv").assert_status(0);
    assert_eq!(
        course.read("results/export/sheet.csv"),
        sheet(
            ["10", "Score: 10 / 10. &lt;b&gt;good&lt;/b&gt;"],
            ["8", "Mine"]
        )
    );
    assert_eq!(
        feedback_names(&course),
        [
            "Prompt Pupil_31_assignsubmission_file/feedback.html",
            "Tardy Pupil_32_assignsubmission_file_feedback.html"
        ]
    );
}

#[test]
fn blackboard() {
    let course = course_with_deadline();
    let entries = [
        (
            "Lab_1_t_wice_attempt_2030-01-30-09-00-00_Main.java",
            wrong_program(),
        ),
        (
            "Lab_1_t_wice_attempt_2030-01-31-09-00-00_Main.java",
            right_program(),
        ),
        (
            "Lab_1_t_wice_attempt_2030-01-31-09-00-00.txt",
            b"Name: Tries Twice (t_wice)\r\nAssignment: Lab_1\r\n".to_vec(),
        ),
        (
            "Lab_1_slow_attempt_2030-02-20-09-00-00_Main.java",
            right_program(),
        ),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        ["Tries Twice-t_wice: 10", "slow-slow: 7"]
    );
    let sheet = |first: &str, second: &str| {
        let text = format!(
            "\"Last Name\"\t\"Username\"\t\"Lab 1 [Total Pts: 5 Score] |77\"\r\n\"Twice\"\t\"t_wice\"\t\"{first}\"\r\n\"Slów\"\t\"slow\"\t\"{second}\"\r\n"
        );
        encode_utf16(&text)
    };
    course.write("gc.xls", sheet("Needs Grading", ""));
    assert_says(
        &course.run("export gc.xls").assert_status(2).stderr,
        &[
            "no column for `Sum of two`",
            "`Lab 1 [Total Pts: 5 Score] |77`",
        ],
    );
    assert_says(
        &course
            .run("export gc.xls --column lab1")
            .assert_status(2)
            .stderr,
        &["out of 5, but the marks are out of 10", "--scale"],
    );
    course
        .run("export gc.xls --column lab1 --scale")
        .assert_status(0);
    assert_eq!(
        std::fs::read(course.path("results/export/gc.xls")).unwrap(),
        sheet("5", "3.5")
    );
}

#[test]
fn brightspace() {
    let course = course_with_deadline();
    let entries = [
        (
            "41-900 - Tries Twice - Jan 31, 2030 1159 AM/Main.java",
            wrong_program(),
        ),
        (
            "41-900 - Tries Twice - Jan 31, 2030 105 PM/Main.java",
            right_program(),
        ),
        (
            "42-900 - 20304050 - Just Late - Feb 1, 2030 1001 AM - Main.java",
            right_program(),
        ),
        ("index.html", Vec::new()),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        ["Just Late-42: 9", "Tries Twice-41: 10"]
    );
    let sheet = |first: &str, second: &str| {
        format!(
            "OrgDefinedId,Last Name,First Name,Sum of two Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#42,Else,Someone,,#\n#7,Twice,Tries,{first},#\n#20304050,Late,J,{second},#\n"
        )
    };
    course.write("grades.csv", sheet("", ""));
    assert_says(
        &course.run("export grades.csv").assert_status(0).stdout,
        &["Matched by name only: Tries Twice-41"],
    );
    assert_eq!(course.read("results/export/grades.csv"), sheet("10", "9"));
}

#[test]
fn brightspace_with_the_day_first_and_a_number_in_the_name() {
    let course = course_with_deadline();
    let entries = [
        (
            "41-9 - 2030001 Twice - 31 January, 2030 905 PM/Main.java",
            wrong_program(),
        ),
        (
            "41-9 - 2030001 Twice - 01 February 2030 1005 AM/Main.java",
            right_program(),
        ),
        (
            "42-9 - Early Bird - Sept 3, 2029 905 PM - Main.java",
            right_program(),
        ),
        (
            "43-9 - Just Once - 02-01-2030 905 PM/Main.java",
            right_program(),
        ),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        ["Early Bird-42: 10", "Just Once-43: 10", "Twice-41: 9"]
    );
    course.write(
        "unpacked/43-9 - Just Once - 01-02-2030 905 PM/Main.java",
        wrong_program(),
    );
    let refused = course
        .run("run unpacked --rubric rubrics/sum.toml")
        .assert_status(2);
    assert_says(
        &refused.stderr,
        &["`01-02-2030 905 PM`", "latest attempt is not known"],
    );
}

#[test]
fn a_blackboard_name_may_hold_a_nickname() {
    let entries = [
        (
            "Lab_nick_attempt_2030-01-31-09-00-00_Main.java",
            right_program(),
        ),
        (
            "Lab_nick_attempt_2030-01-31-09-00-00.txt",
            b"Name: Has (A) Nickname (nick)\n".to_vec(),
        ),
    ];
    assert_eq!(
        grade_download(&Course::with_sum_rubric(), &entries, ""),
        ["Has (A) Nickname-nick: 10"]
    );
}

#[test]
fn one_folder_named_as_by_an_lms_does_not_leave_the_others_ungraded() {
    let entries = [
        ("plain/Main.java", right_program()),
        ("x_1_assignsubmission_file/Main.java", wrong_program()),
    ];
    assert_eq!(
        grade_download(&Course::with_sum_rubric(), &entries, ""),
        ["plain: 10", "x_1_assignsubmission_file: 0"]
    );
}

#[test]
fn gradescope() {
    let course = course_with_deadline();
    let index = "submission_5:\n  :submitters:\n  - :name: Pair One\n    :sid: '007'\n  - :name: Pair Two\n    :email: two@example.com\n  :created_at: 2030-02-01 06:59:00.123456000 -08:00\n\
                 submission_6:\n  :submitters:\n  - :name: Solo Late\n    :sid: '8'\n  :created_at: 2030-02-01 15:01:00.000000000 Z\n";
    let entries = [
        ("export/submission_metadata.yml", index.into()),
        ("export/submission_5/Main.java", right_program()),
        ("export/submission_6/Main.java", right_program()),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        [
            "Pair One-007: 10",
            "Pair Two-two@example.com: 10",
            "Solo Late-8: 9"
        ]
    );
    assert_says(
        &CommandResult::of(course.command("mark 8 --due").arg("2030-02-02 10:00"))
            .assert_status(0)
            .stdout,
        &["10 / 10"],
    );
}

#[test]
fn archives_named_alike_are_not_taken_for_canvas() {
    let course = Course::with_sum_rubric();
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    let mut header = tar::Header::new_gnu();
    header.set_size(right_program().len() as u64);
    tar.append_data(&mut header, "hw/Main.java", right_program().as_slice())
        .unwrap();
    let entries = [
        (
            "lab_2030_01_a.tar.gz",
            tar.into_inner().unwrap().finish().unwrap(),
        ),
        (
            "lab_2030_01_b.zip",
            zip_of([("Main.java", wrong_program())]),
        ),
    ];
    assert_eq!(
        grade_download(&course, &entries, ""),
        ["lab_2030_01_a: 10", "lab_2030_01_b: 0"]
    );
}

#[test]
fn a_damaged_entry_affects_only_its_student() {
    let course = Course::with_sum_rubric();
    let mut download = zip_of([
        ("first_1_101_Main.java", right_program()),
        ("second_2_102_Main.java", right_program()),
    ]);
    // This byte is in the compressed content of the first entry.
    download[70] ^= 0xff;
    course.write("download.zip", download);
    let result = course
        .run("run download.zip --rubric rubrics/sum.toml --format json")
        .assert_status(2);
    assert_eq!(result.marks("first-1"), "null");
    assert_eq!(result.marks("second-2"), "10");
}
