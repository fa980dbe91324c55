//! These tests grade programs that use a course's library, which is supplied in a jar or as source.

use std::process::Command;

use crate::common::{
    ADD_TWO_LINES, CommandResult, Course, assert_says, files_under, java_main, rubric_of_checks,
    zip_of,
};
use crate::java_releases::PRINT_IS_SHARED;

/// This class keeps its streams in static fields, so it must be loaded afresh for each case.
const TEXT: &str = r#"import java.io.*; import java.util.*;
public class Text {
    private static final Scanner IN = new Scanner(new BufferedInputStream(System.in), "UTF-8");
    private static final PrintWriter OUT = new PrintWriter(new OutputStreamWriter(System.out), true);
    public static int readInt() { return IN.nextInt(); }
    public static int askConsole() { return Integer.parseInt(System.console().readLine()); }
    public static void println(Object value) { OUT.println("" + value); }
    public static void quit() { System.exit(0); }
}"#;

/// This class reaches a thread, though only by way of another class.
const JOBS: &str = "public class Jobs { public static void start() { Crew.start(); } }
class Crew { static void start() { new Thread().start(); } }";

const COUNTER: &str = "public class Counter {
    private static int count;
    public static int next() { return ++count; }
}";

/// This class draws on an image that a label shows, as the libraries of many courses do.
const EASEL: &str = r#"import java.awt.*; import java.awt.event.*; import java.awt.image.*;
import javax.swing.*;
public class Easel {
    private static final BufferedImage HIDDEN = new BufferedImage(200, 200, BufferedImage.TYPE_INT_ARGB);
    private static final BufferedImage SHOWN = new BufferedImage(200, 200, BufferedImage.TYPE_INT_ARGB);
    private static final Graphics2D PEN = HIDDEN.createGraphics();
    private static final JFrame WINDOW = new JFrame("Easel");
    static {
        JMenuItem save = new JMenuItem("Save");
        Toolkit toolkit = Toolkit.getDefaultToolkit();
        int mask = toolkit.getMenuShortcutKeyMask() | toolkit.getMenuShortcutKeyMaskEx();
        save.setAccelerator(KeyStroke.getKeyStroke(KeyEvent.VK_S, mask));
        save.addActionListener(event -> new FileDialog(WINDOW).setVisible(true));
        WINDOW.setJMenuBar(new JMenuBar());
        WINDOW.getJMenuBar().add(new JMenu("File")).add(save);
        WINDOW.setContentPane(new JLabel(new ImageIcon(SHOWN)));
        WINDOW.setFocusTraversalKeysEnabled(false);
        WINDOW.pack();
        WINDOW.requestFocusInWindow();
    }
    /** Shows a yellow disc on a blue ground, at a distance from the left edge. */
    public static void showDisc(int left) {
        PEN.setColor(Color.BLUE);
        PEN.fillRect(0, 0, 200, 200);
        PEN.setColor(Color.YELLOW);
        PEN.fillOval(left, 70, 60, 60);
        SHOWN.createGraphics().drawImage(HIDDEN, 0, 0, null);
        WINDOW.setVisible(true);
        WINDOW.repaint();
    }
    public static void showDot(int colour) { SHOWN.setRGB(5, 5, 0xff000000 | colour); }
    public static void pause(int millis) throws InterruptedException { Thread.sleep(millis); }
    public static void close() { WINDOW.dispose(); }
    public static void fade() { WINDOW.setOpacity(0.5f); }
}"#;

const LIBRARY: [(&str, &str); 4] = [
    ("Text.java", TEXT),
    ("Jobs.java", JOBS),
    ("Counter.java", COUNTER),
    ("Easel.java", EASEL),
];

/// These are the two ways to supply the library, as values of the rubric's `supplied`.
const AS_JAR: &str = "['course.jar']";
const AS_SOURCE: &str = "['Text.java', 'Easel.java']";

/// Returns the path and content of each of the library's class files.
fn compile_library() -> Vec<(String, Vec<u8>)> {
    let folder = Course::empty();
    let mut javac = Command::new("javac");
    javac
        .args(["--release", "17", "-d", "classes"])
        .current_dir(folder.path(""));
    for (name, source) in LIBRARY {
        folder.write(name, source);
        javac.arg(name);
    }
    CommandResult::of(&mut javac).assert_status(0);
    files_under(&folder.path("classes")).into_iter().collect()
}

/// Returns a course with one check, and a student for each name and body of `main`.
fn course_with(supplied: &str, check: &str, students: &[(&str, &str)]) -> Course {
    let course = Course::empty();
    let rubric = rubric_of_checks(&[check]).replace("points", "program = 'Main'\npoints");
    course
        .write("rubrics/a.toml", format!("supplied = {supplied}\n{rubric}"))
        .write("rubrics/a/course.jar", zip_of(compile_library()));
    for (name, source) in LIBRARY {
        course.write(&format!("rubrics/a/{name}"), source);
    }
    for (name, body) in students {
        course.write(&format!("a/{name}/Main.java"), java_main(body));
    }
    course
}

fn grade(course: &Course, options: &str) -> CommandResult {
    course.run(&format!("run a --format json --no-cache {options}"))
}

#[track_caller]
fn assert_all_have_mark(result: &CommandResult, mark: &str) {
    assert_ne!(result.submissions().len(), 0);
    for submission in result.submissions() {
        assert_eq!(submission["score"].to_string(), mark, "{submission}");
    }
}

#[test]
fn a_jvm_is_shared_unless_the_program_reaches_a_class_that_cannot_be_reset() {
    let course = course_with(
        AS_JAR,
        "kind = 'run'\ncases = [{ input = '1', expect = 'true' }]",
        &[
            ("safe", &format!("Text.readInt(); {PRINT_IS_SHARED}")),
            ("unsafe", &format!("Jobs.start(); {PRINT_IS_SHARED}")),
        ],
    );
    let result = grade(&course, "").assert_status(0);
    assert_eq!(result.marks("safe"), "1");
    assert_eq!(result.marks("unsafe"), "0");
    assert_says(&course.read("results/feedback/a/unsafe.txt"), &["false"]);
}

#[test]
fn a_jars_classes_start_afresh_and_may_exit_or_use_the_console() {
    let add = "Text.println(Text.readInt() + Text.readInt());";
    let course = course_with(
        AS_JAR,
        ADD_TWO_LINES,
        &[
            ("streams", add),
            ("counts", &format!("if (Counter.next() == 1) {add}")),
            ("exits", &format!("{add} Text.quit(); Text.println(0);")),
            (
                "console",
                "Text.println(Text.askConsole() + Text.askConsole());",
            ),
        ],
    );
    for options in ["", "--process-per-case"] {
        assert_all_have_mark(&grade(&course, options).assert_status(0), "1");
    }
}

#[test]
fn a_call_may_name_a_class_of_the_jar_that_the_program_does_not() {
    let check = "kind = 'call'
cases = [{ call = 'Main.twice(2)', expect = 4 }, { call = 'Main.twice(Counter.next())', expect = 2 }]";
    let course = course_with(AS_JAR, check, &[]);
    course.write(
        "a/s/Main.java",
        "class Main { static int twice(int n) { return 2 * n; } }",
    );
    assert_all_have_mark(&grade(&course, "").assert_status(0), "1");
}

#[test]
fn a_crash_inside_a_jar_is_shown_at_the_students_own_line() {
    let course = course_with(AS_JAR, ADD_TWO_LINES, &[]);
    // The student's file has the name of the one that the jar's class was compiled from.
    course.edit("rubrics/a.toml", "program = 'Main'\n", "").write(
        "a/s/Text.java",
        "class Main { public static void main(String[] args) {\nwhile (true) Text.readInt();\n}\n\n\n}",
    );
    for options in ["", "--process-per-case"] {
        assert_all_have_mark(&grade(&course, options).assert_status(0), "0");
        assert_says(
            &course.read("results/feedback/a/s.txt"),
            &["NoSuchElementException", "Text.java:2"],
        );
    }
}

#[test]
fn a_jar_that_is_too_new_for_the_jdk_leaves_the_work_ungraded() {
    let course = course_with(AS_JAR, ADD_TWO_LINES, &[("s", "Text.quit();")]);
    let mut classes = compile_library();
    for (_, code) in &mut classes {
        // This byte holds the major version, which is 44 more than the release.
        code[7] = 99 + 44;
    }
    course.write("rubrics/a/course.jar", zip_of(classes));
    let result = grade(&course, "").assert_status(3);
    assert_all_have_mark(&result, "null");
    assert_says(&result.stderr, &["course.jar", "`release = 99`"]);
}

#[test]
fn a_program_that_draws_and_prints_is_judged_on_its_output() {
    let add = "Text.println(Text.readInt() + Text.readInt());";
    let draw = "Easel.showDisc(10); Easel.pause(1);";
    let timer = "new javax.swing.Timer(20, event -> {}).start();";
    let late_thread = format!(
        "new Thread(() -> {{ java.util.concurrent.locks.LockSupport.parkNanos(300_000_000); {add} }}).start();"
    );
    let without_screen = "if (java.awt.GraphicsEnvironment.isHeadless())";
    let students = [
        ("plain", format!("{draw} {add}")),
        (
            "slow",
            format!("{draw} for (int n = 0; n < 500; n++) Easel.pause(1000); {add}"),
        ),
        ("timer", format!("{draw} {timer} {add}")),
        ("thread", format!("{draw} {late_thread}")),
        (
            "event",
            format!("{draw} java.awt.EventQueue.invokeLater(() -> {{ {add} }});"),
        ),
        (
            "optional",
            format!("{without_screen} {add} else Easel.fade();"),
        ),
    ];
    let students = students
        .each_ref()
        .map(|(name, body)| (*name, body.as_str()));
    let check = "kind = 'run'\ncases = [{ input = '1 2', expect = '3' }]";
    for supplied in [AS_JAR, AS_SOURCE] {
        let course = course_with(supplied, check, &students);
        assert_all_have_mark(&grade(&course, "").assert_status(0), "1");
    }
}

#[test]
fn a_method_that_draws_can_be_called() {
    let check = "kind = 'call'\ncases = [{ call = 'Main.draw(5)', expect = 5 }]";
    let course = course_with(AS_JAR, check, &[]);
    course.write(
        "a/s/Main.java",
        "class Main { static int draw(int left) { Easel.showDisc(left); return left; } }",
    );
    assert_all_have_mark(&grade(&course, "").assert_status(0), "1");
}

#[test]
fn what_the_stand_ins_lack_leaves_a_run_ungraded_but_a_crash_does_not() {
    let course = course_with(
        AS_JAR,
        ADD_TWO_LINES,
        &[
            ("fades", "Easel.fade();"),
            ("crashes", "Easel.showDisc(1); Integer.parseInt(\"x\");"),
        ],
    );
    let result = grade(&course, "").assert_status(3);
    assert_eq!(result.marks("fades"), "null");
    assert_eq!(result.marks("crashes"), "0");
    assert_says(&result.stdout_and_stderr(), &["needs a real screen"]);
}

/// Grades drawings against a reference whose `main` has the body `reference`.
fn grade_drawings(supplied: &str, reference: &str, students: &[(&str, &str)]) -> CommandResult {
    let course = course_with(supplied, "kind = 'draw'", students);
    course.write("reference/a/Main.java", java_main(reference));
    grade(&course, "").assert_status(0)
}

#[test]
fn the_picture_of_a_drawing_library_is_the_drawing() {
    let students = [
        ("right", "Easel.showDisc(130);"),
        ("wrong", "Easel.showDisc(10);"),
    ];
    for supplied in [AS_JAR, AS_SOURCE] {
        let result = grade_drawings(supplied, "Easel.showDisc(130);", &students);
        assert_eq!(result.marks("right"), "1", "{supplied}");
        assert_eq!(result.marks("wrong"), "0", "{supplied}");
    }
}

#[test]
fn an_animation_is_judged_on_its_last_frame() {
    let slide =
        "for (int left = 10; left <= 130; left++) { Easel.showDisc(left); Easel.pause(500); }";
    let students = [
        ("slides", slide),
        ("exits", &format!("{slide} System.exit(0);")),
        ("closes", &format!("{slide} Easel.close();")),
        ("stays", &format!("{slide} while (true) Easel.pause(20);")),
    ];
    let result = grade_drawings(AS_JAR, "Easel.showDisc(130);", &students);
    assert_all_have_mark(&result, "1");
}

#[test]
fn an_endless_animation_is_judged_at_its_400th_pause() {
    let endless =
        "for (int n = 1; ; n++) { Easel.showDisc(n == 400 ? 130 : 10); Easel.pause(20); }";
    let result = grade_drawings(AS_JAR, "Easel.showDisc(130);", &[("s", endless)]);
    assert_all_have_mark(&result, "1");
}

#[test]
fn a_drawing_that_never_stands_still_is_left_for_a_person() {
    // Each dot has a new colour, so no two looks at the window can agree.
    let restless =
        "Easel.showDisc(10); while (true) Easel.showDot((int) (System.nanoTime() >> 20));";
    let result = grade_drawings(AS_JAR, "Easel.showDisc(130);", &[("s", restless)]);
    assert_eq!(result.marks("s"), "null");
    assert_says(
        &result.student("s")["flags"].to_string(),
        &["still being drawn"],
    );
}
