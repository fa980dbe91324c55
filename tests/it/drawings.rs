//! Programs that draw, however they open their windows.

use crate::common::{Course, assert_says};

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

const PAINT: &str =
    "int w = getWidth(), h = getHeight(); g.setColor(Color.blue); g.fillRect(0, 0, w, h);
    g.setColor(Color.yellow); g.fillOval(w / 3, h / 3, w / 3, h / 3);";
const SHOW: &str =
    "JFrame f = new JFrame(); f.add(new Art()); f.setSize(400, 300); f.setVisible(true);";

fn program(parent: &str, paint: &str, main: Option<&str>) -> String {
    let main = main
        .map(|main| format!("public static void main(String[] a) throws Exception {{ {main} }}"));
    format!(
        "import java.awt.*; import java.awt.event.*; import javax.swing.*; import java.applet.*;
        public class Art extends {parent} {{\npublic void paint(Graphics g) {{ {paint} }}\n{} }}",
        main.unwrap_or_default()
    )
}

fn graded(students: &[(&str, String)]) -> (Course, crate::common::Ran) {
    let course = Course::empty();
    course.write("rubrics/art.toml", RUBRIC).write(
        "reference/art/Art.java",
        program("JPanel", PAINT, Some(SHOW)),
    );
    for (name, source) in students {
        course.write(&format!("art/{name}/Art.java"), source);
    }
    let ran = course.run("run art --format json").exits(0);
    (course, ran)
}

#[test]
fn every_way_of_opening_a_window_is_graded() {
    let panel = |main: &str| program("JPanel", PAINT, Some(main));
    let by_reflection = "StackTraceElement[] s = new Exception().getStackTrace();
        Object c = Class.forName(s[s.length - 1].getClassName()).getConstructor().newInstance();";
    let students = [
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
    ];
    let (_, ran) = graded(&students);
    for (name, _) in students {
        assert_eq!(ran.marks(name), "3 1", "{}", ran.student(name));
    }
}

#[test]
fn what_is_off_is_said_and_shown() {
    let fixed = PAINT
        .replace("getWidth()", "500")
        .replace("getHeight()", "400");
    let (course, ran) = graded(&[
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
    assert_eq!(
        ["fixed", "no-disc", "hidden", "crashes"].map(|name| ran.marks(name)),
        ["3 0", "0 0", "0 0", "0 0"]
    );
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
    let pair = &ran.student("no-disc")["criteria"][0]["checks"][0]["pictures"][0];
    for side in ["expected", "actual"] {
        let png = std::fs::read(course.path(&format!(
            "results/pictures/{}",
            pair[side].as_str().unwrap()
        )))
        .unwrap();
        assert!(png.starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_drawing_that_cannot_be_captured_is_left_for_a_person() {
    let (_, ran) = graded(&[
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
    ]);
    for name in ["dialog", "rare-method"] {
        assert_eq!(
            (ran.marks(name).as_str(), &ran.student(name)["pending"]),
            ("null null", &4.into())
        );
        assert_says(
            &ran.student(name)["flags"].to_string(),
            &["could not be captured"],
        );
    }
}
