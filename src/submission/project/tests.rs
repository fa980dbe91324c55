//! Tables of submissions and what is made of their files.

use super::Project;
use crate::languages::{self, Language};
use crate::rubric::Expectations;

/// The path and the text of each file of a submission. `MAIN` in a text stands for the heading of
/// Java's `main` method.
type Files<'a> = &'a [(&'a str, &'a str)];

/// Asks `question` of each row's submission, and compares the answer with the row's text. Every
/// submission is expected to print "Total cost".
#[track_caller]
fn check(
    language: &str,
    programs: &[&str],
    question: impl Fn(&Project<'_>) -> String,
    rows: &[(Files<'_>, &str)],
) {
    let definition = languages::ALL.iter().find(|known| known.name == language);
    let language = Language::with_defaults(definition.unwrap());
    let mut answers = Vec::new();
    for (files, _) in rows {
        let files = files.iter().map(|(path, text)| {
            let text = text.replace("MAIN", "public static void main(String[] args)");
            language.parse((*path).to_owned(), text)
        });
        let expectations = Expectations {
            programs: programs.to_vec(),
            public_outputs: vec!["Total cost"],
            gives_input: language.definition.name != "java",
            ..Expectations::default()
        };
        answers.push(question(&Project::new(
            Vec::from_iter(files).into(),
            &language,
            expectations,
        )));
    }
    let expected: Vec<&str> = rows.iter().map(|(_, expected)| *expected).collect();
    assert_eq!(answers, expected);
}

/// Returns the name of the chosen entry point, and then those of its rivals.
fn entry_points(project: &Project<'_>) -> String {
    let program = project.expectations.programs.first().copied();
    match project.entry(program) {
        Some(entry) => [vec![entry.point.name.as_str()], entry.rivals]
            .concat()
            .join(" over "),
        None => "none".to_owned(),
    }
}

/// Returns the file of each of the rubric's programs, with a question mark if it is a guess.
fn program_files(project: &Project<'_>) -> String {
    let mut paths = Vec::new();
    for program in &project.expectations.programs {
        paths.push(match project.program_file(program) {
            Some(index) if project.is_guess(index, program) => {
                format!("{}?", project.file(index).path)
            }
            Some(index) => project.file(index).path.clone(),
            None => "none".to_owned(),
        });
    }
    paths.join(" ")
}

fn files_built_with_the_first(project: &Project<'_>) -> String {
    let files = project.files_of(&project.with_dependencies([0]));
    let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
    paths.join(" ")
}

#[test]
fn entry_points_in_java() {
    let idle = ("A.java", "class A { MAIN {} }");
    let reading = ("B.java", "class B { MAIN { System.in.read(); } }");
    let printing = ("C.java", r#"class C { MAIN { print("Total cost"); } }"#);
    let delegating = ("D.java", "class D { MAIN { Shop.open(); } }");
    let silent_shop = ("Shop.java", "class Shop {}");
    let printing_shop = ("Shop.java", r#"class Shop { String label = "total"; }"#);
    let two_in_one = (
        "E.java",
        r#"class E { MAIN {} } class F { MAIN { print("Total"); } }"#,
    );
    check(
        "java",
        &[],
        entry_points,
        &[
            (&[silent_shop], "none"),
            (&[silent_shop, idle], "A"),
            (&[idle, delegating], "A over D"),
            (&[idle, delegating, silent_shop], "D over A"),
            (&[reading, delegating, silent_shop], "B over D"),
            (&[reading, delegating, printing_shop], "D over B"),
            (&[idle, reading, printing], "C over B over A"),
            (&[two_in_one], "F over E"),
        ],
    );
    check(
        "java",
        &["F"],
        entry_points,
        &[
            (&[idle], "none"),
            (&[printing, ("F.java", "class F { MAIN {} }")], "F"),
            (
                &[(
                    "F.java",
                    "class E { MAIN { System.in.read(); } } class F { MAIN {} }",
                )],
                "F over E",
            ),
        ],
    );
}

#[test]
fn entry_points_in_python() {
    let idle = ("a.py", "x = 1\n");
    let printing = ("shop.py", "print('Total cost')\n");
    check(
        "python",
        &[],
        entry_points,
        &[
            (&[idle, printing], "shop"),
            (&[printing, ("start.py", "import shop\n")], "start"),
            (&[printing, ("work/main.py", "x = 1\n")], "shop"),
            (
                &[printing, ("main.py", "print('Total')\n")],
                "main over shop",
            ),
            (&[printing, ("main.py", "print('Hi')\n")], "shop over main"),
            (
                &[
                    ("main.py", "print(input())\n"),
                    ("a.py", "open('Total cost')\n"),
                ],
                "main over a",
            ),
            (&[printing, ("sum.py", "print(input())\n")], "sum over shop"),
            (
                &[
                    printing,
                    ("a_test.py", "import shop\nprint('Total cost')\n"),
                ],
                "shop over a_test",
            ),
            (
                &[
                    ("a.py", "import pytest, b\nprint('Total cost')\n"),
                    ("b.py", "print(1)\n"),
                ],
                "b over a",
            ),
            (
                &[("old/a.py", "print(1)\n"), ("b.py", "print(1)\n")],
                "b over a",
            ),
        ],
    );
}

#[test]
fn entry_points_in_c() {
    let library = ("a.c", "int twice(int n) { return 2 * n; }");
    let idle = ("b.c", "int main(void) { return 0; }");
    let printing = ("shop.c", r#"int main(void) { puts("Total cost"); }"#);
    check(
        "c",
        &[],
        entry_points,
        &[
            (&[library], "none"),
            (&[library, idle], "b"),
            (&[library, idle, printing], "shop over b"),
        ],
    );
}

#[test]
fn program_files_in_java() {
    let runnable = "class Work { MAIN {} }";
    check(
        "java",
        &["Part1", "Part2"],
        program_files,
        &[
            (
                &[("Part1.java", ""), ("Part2 (1).java", "")],
                "Part1.java Part2 (1).java",
            ),
            (&[("part_1.java", "")], "part_1.java none"),
            (&[("part1.java", ""), ("Part1.java", "")], "Part1.java none"),
            (&[("Work.java", "class Part2 {}")], "none Work.java"),
            (&[("part2/Work.java", runnable)], "none part2/Work.java?"),
            (
                &[("MyPart1Final.java", runnable)],
                "MyPart1Final.java? none",
            ),
            (&[("Flag2.java", runnable)], "none Flag2.java?"),
            (&[("Part12.java", runnable)], "none none"),
            // A loose fit is enough only for a file that can be run.
            (&[("Part1Helper.java", "class Part1Helper {}")], "none none"),
            // A file that fits one program better does not stand for another too.
            (&[("Part1.java", "class Part2 {}")], "Part1.java none"),
        ],
    );
}

#[test]
fn program_files_in_python_and_c() {
    check(
        "python",
        &["part1", "part2"],
        program_files,
        &[
            (&[("Part_1.py", ""), ("part2.py", "")], "Part_1.py part2.py"),
            (&[("task2.py", "")], "none task2.py?"),
            (&[("part1/main.py", "")], "part1/main.py none"),
        ],
    );
    check(
        "c",
        &["part1"],
        program_files,
        &[
            (&[("my_part1.c", "int main(void) {}")], "my_part1.c?"),
            (&[("my_part1.c", "int helper(void) {}")], "none"),
        ],
    );
}

#[test]
fn files_built_together_in_java() {
    let user = ("src/A.java", "class A { B b; }");
    check(
        "java",
        &[],
        files_built_with_the_first,
        &[
            (
                &[
                    user,
                    ("B.java", "class B { C c; }"),
                    ("C.java", "class C { A a; }"),
                ],
                "src/A.java B.java C.java",
            ),
            (&[user, ("C.java", "class C { A a; }")], "src/A.java"),
            (
                &[
                    ("A.java", "class A { /* B */ String s = \"B\"; }"),
                    ("B.java", "class B {}"),
                ],
                "A.java",
            ),
            (
                &[
                    user,
                    ("old/B.java", "class B {}"),
                    ("src/B.java", "class B {}"),
                ],
                "src/A.java src/B.java",
            ),
            (&[user, ("B.java", "not Java at all")], "src/A.java B.java"),
        ],
    );
}

#[test]
fn files_built_together_in_python() {
    let shop = ("shop.py", "from prices import tax\n");
    let prices = ("prices.py", "tax = 1\n");
    check(
        "python",
        &[],
        files_built_with_the_first,
        &[
            (
                &[("a.py", "import shop\n"), prices, shop],
                "a.py prices.py shop.py",
            ),
            (&[("a.py", "shop = 1\n"), prices, shop], "a.py"),
        ],
    );
}

#[test]
fn files_built_together_in_c() {
    let program = "int main(void) { return 0; }";
    let library = ("list.c", "int size(void) { return 0; }");
    check(
        "c",
        &[],
        files_built_with_the_first,
        &[
            (
                &[
                    ("a.c", "#include \"list.h\"\nint main(void) {}"),
                    library,
                    ("list.h", "int size(void);"),
                ],
                "a.c list.c list.h",
            ),
            (&[("a.c", program), ("b.c", program), library], "a.c"),
            (
                &[
                    ("a.c", "int main(void) { return size(); }"),
                    ("b.c", program),
                    library,
                ],
                "a.c list.c",
            ),
        ],
    );
}
