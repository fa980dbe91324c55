//! These tests cover what `grader export` does with groups, translated worksheets and its zip.

use std::io::Read;

use crate::common::{Course, assert_says, open_zip, program_printing};

const WORKSHEET_HEADINGS: &str =
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)";

/// Returns a course whose download has a right program at one path and a wrong one at another.
fn course_with_download(right: &str, wrong: &str) -> Course {
    let course = Course::with_sum_rubric();
    course.append(
        "rubrics/sum.toml",
        "[late]\ndue = '2020-02-01 10:00 UTC'\nper_day = 1\n",
    );
    course.write(&format!("sum/{right}"), program_printing("a + b"));
    course.write(&format!("sum/{wrong}"), program_printing("a - b"));
    course
}

fn course_with_moodle_download(right: &str, wrong: &str) -> Course {
    course_with_download(
        &format!("{right}_assignsubmission_file/Main.java"),
        &format!("{wrong}_assignsubmission_file/Main.java"),
    )
}

/// Returns one column of the exported copy of `book.csv`, without its heading.
fn exported_column(course: &Course, column: usize) -> Vec<String> {
    let mut reader = csv::Reader::from_path(course.path("results/export/book.csv")).unwrap();
    let rows = reader.records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

/// Returns the name and the text of each page in the exported zip.
fn exported_pages(course: &Course) -> Vec<(String, String)> {
    let mut zip = open_zip(&course.path("results/export/feedback.zip"));
    let mut pages = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        pages.push((String::from_utf8_lossy(entry.name_raw()).into_owned(), text));
    }
    pages
}

#[test]
fn a_moodle_groups_mark_time_and_feedback_go_to_its_members() {
    // Each group's number is that of a participant in the other group.
    let course = course_with_moodle_download("Team Red_41", "Team Blue_42");
    let rows = [
        WORKSHEET_HEADINGS,
        "Participant 41,Solo Blue,Team Blue,,10.00,2020-02-01 09:00",
        "Participant 42,First Red,Team_Red,,10.00,2020-02-02 09:00",
        "Participant 43,Second Red,Team_Red,,10.00,2020-02-02 09:00",
        "Participant 44,Idle Green,Team Green,,10.00,-",
    ];
    course.write("book.csv", rows.join("\n"));
    let run = course
        .run("run sum --roster book.csv --times book.csv --format json")
        .assert_status(0);
    assert_eq!(
        run.json()["assignments"][0]["missing"],
        serde_json::json!(["Idle Green"])
    );

    course.run("export book.csv").assert_status(0);
    assert_eq!(exported_column(&course, 3), ["0", "9", "9", ""]);
    let pages = exported_pages(&course);
    let expected = [
        ("Solo Blue_41", "Team Blue"),
        ("First Red_42", "Team Red"),
        ("Second Red_43", "Team Red"),
    ];
    assert_eq!(pages.len(), expected.len());
    for ((name, text), (member, group)) in pages.iter().zip(expected) {
        assert_eq!(
            *name,
            format!("{member}_assignsubmission_file/feedback.html")
        );
        assert_says(text, &[group]);
    }
}

#[test]
fn an_id_with_another_name_gets_neither_the_mark_nor_the_feedback() {
    let course = course_with_moodle_download("Team Red_41", "Own Name_42");
    course.write(
        "book.csv",
        "Identifier,Full name,Grade\nParticipant 41,Other Red,\nParticipant 42,Own Name,\n",
    );
    course.run("run sum --roster book.csv").assert_status(0);
    let export = course.run("export book.csv").assert_status(0);
    assert_says(
        &export.stdout,
        &[
            "another name: Team Red-41 (listed as Other Red)",
            "wrong student: Team Red-41",
        ],
    );
    assert_eq!(exported_column(&course, 2), ["", "0"]);
    assert_eq!(exported_pages(&course).len(), 1);
}

#[test]
fn blind_marking_matches_by_number_unless_the_work_is_a_groups() {
    let course = course_with_moodle_download("Participant_41", "Renamed Team_42");
    course.write(
        "book.csv",
        "Identifier,Group,Grade\nParticipant 41,One,\nParticipant 42,Two,\n",
    );
    course.run("run sum").assert_status(0);
    course.run("export book.csv").assert_status(0);
    assert_eq!(exported_column(&course, 2), ["10", ""]);
}

#[test]
fn a_canvas_groups_members_come_from_its_roster_of_groups() {
    let course = course_with_download("teamred_12_501_Main.java", "teamblue_11_502_Main.java");
    course.write(
        "book.csv",
        "Student,ID,Sum (7)\n\"Blue, Solo\",11,\n\"Red, First\",12,\n\"Red, Second\",13,\n\"Red, Third\",14,EX\n",
    );
    let groups = [
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id",
        "Solo Blue,11,,sb,A,Team Blue,12,",
        "First Red,12,,fr,A,Team Red,11,",
        "Second Red,13,,sr,A,Team Red,11,",
        "Third Red,14,,tr,A,Team Red,11,",
    ];
    course.write("groups.csv", groups.join("\n"));
    let run = course
        .run("run sum --roster groups.csv --format json")
        .assert_status(0);
    assert!(run.json()["assignments"][0].get("missing").is_none());

    let refused = course.run("export book.csv").assert_status(2);
    assert_says(&refused.stderr, &["no mark could be filled in", "--groups"]);
    assert!(!course.path("results/export").exists());
    course
        .run("export book.csv --groups groups.csv")
        .assert_status(0);
    assert_eq!(exported_column(&course, 2), ["0", "10", "10", "EX"]);
}

#[test]
fn an_anonymous_canvas_download_is_refused_with_the_cause() {
    let course = course_with_download("anon_aB3x9_501_Main.java", "anon_Zq7k2_502_Main.java");
    course.write("book.csv", "Student,ID,Sum (7)\n\"Blue, Solo\",11,\n");
    course.run("run sum").assert_status(0);
    let refused = course.run("export book.csv").assert_status(2);
    assert_says(&refused.stderr, &["this download is anonymous"]);
}

#[test]
fn a_translated_worksheet_gives_its_times_and_its_maximum() {
    for (headings, word, time) in [
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar",
            "Teilnehmer/in",
            "Sonntag, 2. Februar 2020, 09:00",
        ),
        (
            "Identifiant,Nom complet,Statut,Note,Note maximale,Modifiable,Remis,Noté,Commentaire",
            "Participant",
            "dimanche 2 février 2020, 09:00",
        ),
    ] {
        let course = course_with_moodle_download("Tardy Pupil_41", "Wrong Pupil_42");
        let rows = [
            headings.to_owned(),
            format!("{word}41,Tardy Pupil,Ok,,\"20,00\",Ok,\"{time}\",-,"),
            format!("{word}42,Wrong Pupil,Ok,,\"20,00\",Ok,\"{time}\",-,"),
        ];
        course.write("book.csv", rows.join("\n"));
        course.run("run sum --times book.csv").assert_status(0);
        let refused = course.run("export book.csv").assert_status(2);
        assert_says(&refused.stderr, &["out of 20, but the marks are out of 10"]);
        course.run("export book.csv --scale").assert_status(0);
        assert_eq!(exported_column(&course, 3), ["18", "0"]);
        assert_says(&exported_column(&course, 8)[0], &["Score: 9 / 10"]);
    }
}

#[test]
fn the_zip_does_not_outlive_the_hidden_cases_that_it_reveals() {
    let course = course_with_download("right/Main.java", "wrong/Main.java");
    course.edit(
        "rubrics/sum.toml",
        r#"{ input = "5\n7\n","#,
        r#"{ hidden = true, input = "5\n7\n","#,
    );
    course.write("sum/wrong/Main.java", program_printing("3"));
    course.run("run sum --reveal-hidden").assert_status(0);
    course.run("export").assert_status(0);
    course.run("run sum --reveal-hidden").assert_status(0);
    assert_says(&exported_pages(&course)[1].1, &["In a hidden case"]);

    let run = course.run("run sum").assert_status(0);
    assert_says(&run.stderr, &["feedback.zip was out of date"]);
    assert!(!course.path("results/export/feedback.zip").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn read_only_results_are_exported_elsewhere() {
    use std::os::unix::fs::MetadataExt;
    use std::process::Command;

    use crate::common::CommandResult;
    use crate::common::linux::set_mode;

    let course = course_with_download("right/Main.java", "wrong/Main.java");
    course.run("run sum").assert_status(0);
    set_mode(&course.path("results/.grader-lock"), 0o444);
    set_mode(&course.path("results"), 0o555);
    let export = |arguments: &[&str]| {
        let mut command = Command::new("setpriv");
        // Root can write anywhere until it gives up that right.
        if course.path("results").metadata().unwrap().uid() == 0 {
            command.arg("--bounding-set=-dac_override");
        }
        command
            .arg(crate::common::grader_path())
            .arg("export")
            .args(arguments);
        CommandResult::of(command.current_dir(course.path("")))
    };
    let in_place = export(&[]);
    let elsewhere = export(&["--out", "elsewhere"]);
    set_mode(&course.path("results"), 0o755);
    assert_says(&in_place.assert_status(2).stderr, &["--out"]);
    elsewhere.assert_status(0);
    assert_eq!(open_zip(&course.path("elsewhere/feedback.zip")).len(), 2);
}
