//! The `filenames`, `header`, `comments`, `indentation` and `identifiers` checks.

use super::{Files, assert_rows, describe, judge_source, rubric_with};

const HEADER: &str = "kind = 'header'\nitems = [
    { what = 'your name', labels = 'name' },
    { what = 'your section', labels = 'section', pattern = '[TU]' },
]";
/// A second criterion, which names the program `Box`.
const BOX_PROGRAM: &str = "[[criterion]]\nid = 'b'\npoints = 1\nprogram = 'Box'
    [[criterion.check]]\nkind = 'compiles'";

/// Each row is a submission in Java, and what is said of it.
#[track_caller]
fn check_java(check: &str, rows: &[(Files<'_>, &str)]) {
    let rubric = rubric_with("java", check);
    let rows = rows.iter();
    assert_rows(rows.map(|(files, expected)| (describe(&judge_source(&rubric, files)), *expected)));
}

/// Returns a class with each of `fields` on a line. A `#` in one stands for its position, from 0.
fn class_of_fields(fields: &[&str]) -> String {
    let mut text = "class Box {\n".to_owned();
    for (position, field) in fields.iter().enumerate() {
        text += &field.replace('#', &position.to_string());
        text += "\n";
    }
    text + "}\n"
}

#[test]
fn files_are_named_after_their_programs() {
    check_java(
        &format!("kind = 'filenames'\n{BOX_PROGRAM}"),
        &[
            (&[("Box.java", "class Lid {} class Box {}")], "passed"),
            (
                &[("box.java", "class Box {}")],
                "failed box.java should be called Box.java, capital letters too.",
            ),
            (
                &[("Box.java", "\nclass Crate {}")],
                "failed Box.java:2: The class should be called Box, like its file.",
            ),
            (
                &[(
                    "Main.java",
                    "class Main { public static void main(String[] a) {} }",
                )],
                "failed Main.java is not named as any of the programs, so it was not run.",
            ),
        ],
    );
}

#[test]
fn without_programs_files_are_named_after_their_public_classes() {
    check_java(
        "kind = 'filenames'",
        &[
            (&[("Box.java", "public class Box {}")], "passed"),
            (&[("Work.java", "class Box {}")], "passed"),
            (
                &[("Work.java", "public class Box {}")],
                "failed Work.java should be called Box.java, capital letters too.",
            ),
        ],
    );
}

#[test]
fn headers() {
    let by_student = "// Sample Student, T\nclass A {}";
    let bare = "class A {}";
    check_java(
        HEADER,
        &[
            (
                &[("A.java", "// Name: sample, section U\nclass A {}")],
                "passed",
            ),
            (&[("A.java", by_student)], "passed"),
            (
                &[("A.java", "// Sample Student\nclass A {}")],
                "failed
                 A.java:2: The header of A.java does not give your section.
                 flag: A header is there, but not all that it should say was found in it.",
            ),
            (
                &[("A.java", "// sorts numbers\nclass A {}")],
                "failed A.java:2: The header of A.java does not give your name or your section.",
            ),
            (
                &[
                    ("A.java", by_student),
                    ("B.java", by_student),
                    ("C.java", "// Bubble Sorter, T\nclass C {}"),
                ],
                "failed
                 C.java:2: The header of C.java does not give your name.
                 flag: A header is there, but not all that it should say was found in it.",
            ),
            (
                &["A.java", "B.java", "C.java", "D.java", "E.java"].map(|path| (path, bare)),
                "failed
                 A.java:1: A.java has no comment above its class.
                 advice: Start each file with a comment that gives your name and your section.
                 B.java:1: B.java has no comment above its class.
                 C.java:1: C.java has no comment above its class.
                 The same goes for 2 more files.",
            ),
        ],
    );
}

#[test]
fn a_title_from_the_rubric_is_nobodys_name() {
    let mut rubric = rubric_with("java", HEADER);
    let files = [("A.java", "// Bubble Sorter, T\nclass A {}")];
    assert!(judge_source(&rubric, &files).is_passed());
    rubric.title = "Bubble sorter".to_owned();
    assert!(!judge_source(&rubric, &files).is_passed());
}

#[test]
fn comments() {
    let lacking = "failed
        A.java:2: A.java has no comment beyond its header.
        advice: Say in a line or two what the code does, and why.";
    let flagged = format!(
        "{lacking}
         flag: A file is described only inside its header, which does not count as a comment."
    );
    let long_header = "// Name: Sample. It reads all the numbers and sorts them\nclass A {}";
    let description = "// It sorts the numbers.\nclass A {}";
    check_java(
        &format!("kind = 'comments'\n[[criterion.check]]\n{HEADER}"),
        &[
            (&[("A.java", "class A { /* Sorts. */ }")], "passed"),
            (&[("A.java", description)], "passed"),
            (
                &[(
                    "A.java",
                    "// Name: Sample\n\n// It sorts the numbers.\nclass A {}",
                )],
                "passed",
            ),
            (&[("A.java", "// Sample Student\nclass A {}")], lacking),
            (
                &[(
                    "A.java",
                    "// Sample Student, T, sorts the numbers\nclass A {}",
                )],
                lacking,
            ),
            (&[("A.java", "\nclass A { /* int n = 1; */ }")], lacking),
            (&[("A.java", long_header)], &flagged),
        ],
    );
    // With no header items to tell it by, the first comment is the header.
    check_java(
        "kind = 'comments'",
        &[(&[("A.java", description)], lacking)],
    );
}

#[test]
fn indentation() {
    let class = |wrong, right| {
        class_of_fields(&[vec!["int n#;"; wrong], vec!["    int n#;"; right]].concat())
    };
    let lapse = "This line is indented by 0, where 4 would follow the nesting.";
    let two = format!("Box.java:2: {lapse} Box.java:3: {lapse}");
    let three = format!("{two} Box.java:4: {lapse}");
    let close_call = "flag: A close call: lapses in 3 of";
    // The first and the last line of the class count too.
    check_java(
        "kind = 'indentation'",
        &[
            (&[("Box.java", &class(0, 3))], "passed"),
            (&[("Box.java", &class(2, 1))], &format!("passed {two}")),
            (&[("Box.java", &class(3, 13))], &format!("failed {three}")),
            (
                &[("Box.java", &class(3, 24))],
                &format!("failed {three} {close_call} 29 lines cost the points."),
            ),
            (
                &[("Box.java", &class(3, 25))],
                &format!("passed {three} {close_call} 30 lines cost nothing."),
            ),
            (&[("Box.java", &class(3, 40))], &format!("passed {three}")),
            (
                &[("Box.java", &class(5, 1)), ("Tidy.java", &class(0, 100))],
                &format!("failed {three} The same goes for 2 more lines."),
            ),
        ],
    );
}

#[test]
fn identifiers() {
    let class =
        |wrong, right| class_of_fields(&[vec!["int N#;"; wrong], vec!["int n#;"; right]].concat());
    let lapse = |number: usize| {
        format!(
            "Box.java:{}: By Java's conventions, the variable `N{number}` would be called \
             `n{number}`. ",
            number + 2
        )
    };
    let two = [0, 1].map(lapse).concat();
    let three = [0, 1, 2].map(lapse).concat();
    check_java(
        &format!("kind = 'identifiers'\n{BOX_PROGRAM}"),
        &[
            (&[("Box.java", &class(0, 3))], "passed"),
            (&[("Box.java", &class(3, 0))], &format!("failed {three}")),
            (
                &[("Box.java", &class(3, 27))],
                &format!(
                    "passed {three} flag: A close call: lapses in 3 of 30 names cost nothing."
                ),
            ),
            // A name is one lapse, however many files it is in.
            (
                &[("Box.java", &class(2, 0)), ("Copy.java", &class(2, 0))],
                &format!("passed {two}"),
            ),
            // The name of a program's class is left to the check of file names.
            (
                &[("Box.java", "class box {} class lid {}")],
                "passed Box.java:1: By Java's conventions, the class `lid` would be called `Lid`.",
            ),
        ],
    );
}

#[test]
fn a_programs_name_may_end_like_the_suffix_of_a_copy() {
    let mut rubric = rubric_with("python", "kind = 'filenames'");
    rubric.criteria[0].program = Some("lab-1".to_owned());
    let judged = |path| describe(&judge_source(&rubric, &[(path, "print(1)")]));
    assert_rows([
        (judged("lab-1.py"), "passed"),
        (judged("lab-1-2.py"), "passed"),
        (judged("lab-1 (3).py"), "passed"),
        (
            judged("Lab-1.py"),
            "failed Lab-1.py should be called lab-1.py, capital letters too.",
        ),
    ]);
}

const AUTHOR: &str =
    "kind = 'header'\nitems = [{ what = 'your name', labels = ['author', 'name'] }]";

#[test]
fn the_name_of_an_account_is_flagged() {
    let rubric = rubric_with("java", AUTHOR);
    let rows = [
        ("@author Admin", true),
        ("@author ASUS", true),
        ("@author HP Pavilion", true),
        ("@author ssample", true),
        ("Name: user", true),
        ("@author Sample Student", false),
        ("@author Student-Sample, Q.\n * Name: Sample Student", false),
        ("Sample Student\n * @author Admin", false),
        ("Name: Sample", false),
    ];
    for (header, is_flagged) in rows {
        let text = format!("/** {header} */ class A {{}}");
        let verdict = judge_source(&rubric, &[("A.java", &text)]);
        assert!(verdict.is_passed(), "{header}");
        assert_eq!(verdict.flags.len(), usize::from(is_flagged), "{header}");
    }
}

#[test]
fn what_an_editor_wrote_is_no_comment() {
    let rubric = rubric_with(
        "java",
        &format!("kind = 'comments'\n[[criterion.check]]\n{AUTHOR}"),
    );
    let banner = "/* The editor put this banner here. */ package lab;";
    // Each row has the text above the header, the text in the class, and what comes of them.
    let rows = [
        ("", "/** @param args */", "failed"),
        (
            "",
            "/**\n * @param n\n * @return\n * @throws Exception\n */",
            "failed",
        ),
        (
            "",
            "/** @param args the command line arguments */",
            "failed",
        ),
        ("", "// TODO code application logic here\n", "failed"),
        ("", "// TODO add your handling code here:\n", "failed"),
        (
            "",
            "/** An example of a method\n * @return    the sum of x and y\n */",
            "failed",
        ),
        (
            "",
            "// Press Opt+Enter with your caret at the highlighted text\n",
            "failed",
        ),
        (
            "",
            "// x++;\n// int y;\n// } else {\n// if (x > 0)\n// return x;\n",
            "failed",
        ),
        (
            "",
            "// Scanner in = new Scanner(\"a file of words\");\n",
            "failed",
        ),
        ("", "/** @return the sum of x and y */", "passed"),
        ("", "// Ids are auto-generated.\n", "passed"),
        ("", "// Print the total (in cents);\n", "passed"),
        (banner, "", "flagged"),
        (banner, "/** @param n how many to sort */", "passed"),
        ("// It sorts the numbers.\n", "", "passed"),
    ];
    for (above, inside, expected) in rows {
        let text = format!("{above}/** @author Sample Student */ class A {{ {inside} }}");
        let verdict = judge_source(&rubric, &[("A.java", &text)]);
        let found = match (verdict.is_passed(), verdict.flags.is_empty()) {
            (true, _) => "passed",
            (false, true) => "failed",
            (false, false) => "flagged",
        };
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_body_without_indentation_fails_and_one_of_another_width_is_flagged_too() {
    let rubric = rubric_with("java", "kind = 'indentation'");
    for (columns, flags) in [(4, 0), (12, 1)] {
        let body = format!("{}g();\n", " ".repeat(columns)).repeat(6);
        let text = format!("class A {{\n    void f() {{\n{body}    }}\n}}");
        let verdict = judge_source(&rubric, &[("A.java", &text)]);
        assert!(
            describe(&verdict).starts_with("failed\nA.java:3:"),
            "{text}"
        );
        assert_eq!(verdict.flags.len(), flags, "{text}");
    }
}

#[test]
fn what_an_editor_wrote_is_nobodys_name() {
    let rubric = rubric_with("java", AUTHOR);
    for template in [
        "//TIP To <b>Run</b> code, press <shortcut actionId=\"Run\"/> or\n",
        "// Online Java Compiler\n",
    ] {
        let passes = |name| {
            let text = format!("{template}{name}class A {{}}");
            judge_source(&rubric, &[("A.java", &text)]).is_passed()
        };
        assert!(!passes(""), "{template}");
        assert!(passes("// Sample Student\n"), "{template}");
    }
}
