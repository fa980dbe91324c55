//! These tests grade programs that draw in a window.

use crate::common::{CommandResult, Course, assert_says, rubric_of_checks};

const RUBRIC: &str = r#"version = 1
language = "java"
[[criterion]]
id = "opens"
program = "Art"
points = 3
check = [{ kind = "draw" }]
[[criterion]]
id = "resizes"
program = "Art"
points = 1
check = [{ kind = "draw", resize = ["900x300", "150x100"] }]
"#;

/// This code paints a yellow disc on a blue ground, to fit the window.
const PAINT: &str =
    "int w = getWidth(), h = getHeight(); g.setColor(Color.blue); g.fillRect(0, 0, w, h);
    g.setColor(Color.yellow); g.fillOval(w / 3, h / 3, w / 3, h / 3);";
/// This code opens a window that shows the class `Art`.
const SHOW: &str =
    "JFrame f = new JFrame(); f.add(new Art()); f.setSize(400, 300); f.setVisible(true);";

/// Returns a class `Art` that extends `parent`, with these bodies for `paint` and `main`.
fn program(parent: &str, paint: &str, main: Option<&str>) -> String {
    let main = main
        .map(|main| format!("public static void main(String[] a) throws Exception {{ {main} }}"));
    format!(
        "import java.awt.*; import java.awt.event.*; import javax.swing.*; import java.applet.*;
        public class Art extends {parent} {{\npublic void paint(Graphics g) {{ {paint} }}\n{} }}",
        main.unwrap_or_default()
    )
}

fn grade_drawings(students: &[(&str, String)]) -> (Course, CommandResult) {
    let course = Course::empty();
    course.write("rubrics/art.toml", RUBRIC).write(
        "reference/art/Art.java",
        program("JPanel", PAINT, Some(SHOW)),
    );
    for (name, source) in students {
        course.write(&format!("art/{name}/Art.java"), source);
    }
    let result = course.run("run art --format json").assert_status(0);
    (course, result)
}

/// Returns right answers that each open their window in another way, with a name for each.
fn ways_of_opening_a_window() -> Vec<(&'static str, String)> {
    let panel = |main: &str| program("JPanel", PAINT, Some(main));
    let by_reflection = "StackTraceElement[] s = new Exception().getStackTrace();
        Object c = Class.forName(s[s.length - 1].getClassName()).getConstructor().newInstance();";
    vec![
        (
            "added-late",
            panel(
                "JFrame f = new JFrame(); f.setSize(300, 300); f.setVisible(true); f.add(new Art());",
            ),
        ),
        (
            "reflection",
            panel(&format!(
                "{by_reflection} {}",
                SHOW.replace("new Art()", "(Component) c")
            )),
        ),
        (
            "later",
            panel(&format!("SwingUtilities.invokeLater(() -> {{ {SHOW} }});")),
        ),
        (
            "thread",
            panel(&format!("new Thread(() -> {{ {SHOW} }}).start();")),
        ),
        (
            "never-returns",
            panel(&format!("{SHOW} while (true) Thread.sleep(50);")),
        ),
        (
            "packed",
            panel(
                "JFrame f = new JFrame(); f.setContentPane(new Art()); f.pack(); f.setLocationRelativeTo(null); f.setVisible(true);",
            ),
        ),
        (
            "screen-size",
            panel(&format!(
                "{SHOW} f.setSize(Toolkit.getDefaultToolkit().getScreenSize()); f.getToolkit().beep();"
            )),
        ),
        (
            "frame-itself",
            program(
                "JFrame",
                PAINT,
                Some(
                    "Art f = new Art(); f.setDefaultCloseOperation(EXIT_ON_CLOSE); f.setVisible(true);",
                ),
            ),
        ),
        (
            "awt-frame",
            program(
                "Frame",
                PAINT,
                Some(
                    "Frame f = new Art(); f.addWindowListener(new WindowAdapter() {}); f.setVisible(true);",
                ),
            ),
        ),
        ("canvas", program("Canvas", PAINT, Some(SHOW))),
        (
            "awt-panel",
            program("Panel", PAINT, Some(&SHOW.replace("JFrame", "Frame"))),
        ),
        ("applet", program("Applet", PAINT, None)),
        ("swing-applet", program("JApplet", PAINT, None)),
        ("bare-component", program("JComponent", PAINT, None)),
        (
            "second-class",
            program("Object", "", Some(&SHOW.replace("Art", "View")))
                + &format!(
                    "class View extends JComponent {{ protected void paintComponent(Graphics g) {{ {PAINT} }} }}"
                ),
        ),
    ]
}

#[test]
fn every_way_of_opening_a_window_is_graded() {
    let students = ways_of_opening_a_window();
    let (_, result) = grade_drawings(&students);
    for (name, _) in students {
        assert_eq!(result.marks(name), "3 1", "{}", result.student(name));
    }
}

#[test]
fn what_is_off_is_said_and_shown() {
    let fixed = PAINT
        .replace("getWidth()", "500")
        .replace("getHeight()", "400");
    let (course, result) = grade_drawings(&[
        ("fixed", program("JPanel", &fixed, None)),
        (
            "no-disc",
            program("JPanel", &PAINT.replace("yellow", "blue"), None),
        ),
        (
            "hidden",
            program("JPanel", PAINT, Some(&SHOW.replace("true", "false"))),
        ),
        (
            "crashes",
            program("JPanel", "int[] none = {}; none[0] = 1;", Some(SHOW)),
        ),
    ]);
    assert_eq!(result.marks("fixed"), "3 0");
    for student in ["no-disc", "hidden", "crashes"] {
        assert_eq!(result.marks(student), "0 0", "{student}");
    }
    let feedback = |name: &str| course.read(&format!("results/feedback/art/{name}.txt"));
    assert_says(
        &feedback("fixed"),
        &["After resizing to 900×300, the right 44% is unpainted."],
    );
    assert_says(
        &feedback("no-disc"),
        &["there is no yellow shape near the centre"],
    );
    assert_says(&feedback("hidden"), &["never shown"]);
    assert_says(
        &feedback("crashes"),
        &["ArrayIndexOutOfBoundsException", "Art.java:3"],
    );
    let pair = &result.student("no-disc")["criteria"][0]["checks"][0]["pictures"][0];
    for side in ["expected", "actual"] {
        let name = pair[side].as_str().unwrap();
        let png = std::fs::read(course.path(&format!("results/pictures/{name}"))).unwrap();
        assert!(png.starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_drawing_that_cannot_be_captured_is_left_for_a_person() {
    let (_, result) = grade_drawings(&[
        (
            "dialog",
            program(
                "JPanel",
                PAINT,
                Some(&format!("JOptionPane.showMessageDialog(null, 1); {SHOW}")),
            ),
        ),
        (
            "rare-method",
            program("JPanel", PAINT, Some(&format!("{SHOW} f.setOpacity(1);"))),
        ),
        (
            "static-initialiser",
            program("JPanel", PAINT, Some(SHOW)).replace(
                "public void",
                "static { new JFrame().setOpacity(1); } public void",
            ),
        ),
    ]);
    for name in ["dialog", "rare-method", "static-initialiser"] {
        assert_eq!(result.marks(name), "null null", "{name}");
        assert_eq!(result.student(name)["pending"], 4, "{name}");
        assert_says(
            &result.student(name)["flags"].to_string(),
            &["could not be captured"],
        );
    }
}

#[test]
fn a_drawing_gets_its_arguments_input_and_data() {
    let main = format!(
        r#"String typed = new java.util.Scanner(System.in).next();
        String stored = java.nio.file.Files.readString(java.nio.file.Path.of("stored.txt"));
        if ((a[0] + typed + stored).equals("onetwothree")) {{ {SHOW} }} else System.exit(0);"#
    );
    for input in ["input = 'two'", "input_from = 'typed.txt'"] {
        let check = format!("kind = 'draw'\nargs = ['one']\ndata = ['stored.txt']\n{input}");
        let course = Course::empty();
        course
            .write("rubrics/art.toml", rubric_of_checks(&[&check]))
            .write("rubrics/art/typed.txt", "two")
            .write("rubrics/art/stored.txt", "three")
            .write(
                "reference/art/Art.java",
                program("JPanel", PAINT, Some(SHOW)),
            )
            .write("art/s/Art.java", program("JPanel", PAINT, Some(&main)));
        let result = course.run("run art --format json").assert_status(0);
        assert_eq!(result.marks("s"), "1", "{}", result.student("s"));
    }
}
