//! Times the grader beside a shell script and JUnit on a made-up class. `docs/performance.md` has the
//! method. With `--quick`, the two rivals grade only a fifth of the class; `--grader` leaves them out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const CASES: usize = 30;
const JUNIT: &str = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar";

/// Each prints how many cases the submission in the current folder passes.
const SCRIPT: &str = r#"javac -d out Main.java; passed=0
for case in ../../rubrics/stats/cases/*.in; do
    java -cp out Main < "$case" | diff -q - "${case%.in}.ans" > /dev/null && passed=$((passed + 1))
done; echo $passed"#;
const WITH_JUNIT: &str = r#"javac -cp "$JUNIT" -d out Main.java ../../StatsTest.java
failed=$(java -cp "out:$JUNIT" org.junit.runner.JUnitCore StatsTest | sed -n 's/^OK.*/0/p; s/.*Failures: //p')
echo $((30 - ${failed:?}))"#;

type Marks = BTreeMap<String, u64>;

struct Course {
    folder: tempfile::TempDir,
}

fn main() {
    let has = |flag: &str| std::env::args().any(|argument| argument == flag);
    let course = Course::new();
    // The Java host is compiled once for each JDK, which is no part of grading a class.
    course.class("warm", 9000..9002).grade("warm");

    let (marks, unseen, _) = course.class("hundred", 0..100).grade("hundred");
    assert_eq!(marks.values().filter(|passed| **passed == 29).count(), 10);
    println!("100 unseen submissions: {unseen:.2} s");
    let again = median(|| course.grade("hundred").1);
    let rubric = fs::read_to_string(course.path("rubrics/stats.toml")).expect("it was written");
    course.write(
        "rubrics/stats.toml",
        &rubric.replace("points = 30", "points = 60\nhint = 'Look again.'"),
    );
    let reweighed = course.grade("hundred").1;
    println!("the same again: {again:.3} s; with other points and hints: {reweighed:.3} s");
    course.write("hundred/s0005/Main.java", &submission(8005));
    println!(
        "with one submission changed: {:.2} s",
        course.grade("hundred").1
    );
    let added = "[[criterion.check]]\nkind = 'run'\ncases = [{ input = '1 4', expect = \"sum 4\\nmax 4\" }]\n";
    course.write("rubrics/stats.toml", &(rubric.clone() + added));
    println!("with one check added: {:.2} s", course.grade("hundred").1);
    course.write("rubrics/stats.toml", &rubric);

    let rivals = [("script", SCRIPT), ("JUnit", WITH_JUNIT)];
    for (name, script) in rivals.into_iter().filter(|_| !has("--grader")) {
        let count = if has("--quick") { 20 } else { 100 };
        let (theirs, time) = course.class(name, 0..count).grade_by(name, script);
        assert!(
            theirs.len() == count
                && theirs
                    .iter()
                    .all(|(student, passed)| marks[student] == *passed),
            "{name} gives other marks"
        );
        let time = time * 100.0 / count as f64;
        let slower = again.max(reweighed);
        println!(
            "{name}, with the same marks: {time:.0} s for 100, or {:.1}× unseen and {:.0}× again",
            time / unseen,
            time / slower
        );
    }

    let [check, from_pack, javac] = magic_square(&course);
    println!(
        "edited Magic Square: javac {javac:.2} s, check {check:.2} s ({:.2}×), from a pack {from_pack:.2} s ({:.2}×)",
        check / javac,
        from_pack / javac
    );

    if !has("--quick") {
        let (_, small, _) = course.class("small", 1000..1200).grade("small");
        let (_, large, megabytes) = course.class("large", 2000..4000).grade("large");
        println!(
            "200 submissions: {small:.1} s; 2,000: {large:.1} s, or {:.2}× for each; peak memory {megabytes} MB",
            large / 10.0 / small
        );
    }
}

/// No two are the same code, and every tenth is wrong on one case.
fn submission(number: usize) -> String {
    let slip = if number.is_multiple_of(10) {
        "if (count == 7) total++;"
    } else {
        ""
    };
    format!(
        "import java.util.Scanner;
public class Main {{
    static int larger{number}(int a, int b) {{ return a > b ? a : b; }}
    public static void main(String[] args) {{
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), total = 0, most = -{number};
        for (int i = 0; i < count; i++) {{
            int value = in.nextInt();
            total += value;
            most = larger{number}(most, value);
        }}
        {slip}
        System.out.println(\"sum \" + total);
        System.out.println(\"max \" + most);
    }}
}}
"
    )
}

impl Course {
    fn new() -> Self {
        let course = Self {
            folder: tempfile::tempdir().expect("a temporary folder"),
        };
        let check = "[[criterion.check]]\nkind = 'run'\npartial = true\ncase_folder = 'cases'\n";
        course.write(
            "rubrics/stats.toml",
            &format!("version = 1\nlanguage = 'java'\n[[criterion]]\nid = 'answers'\npoints = 30\n{check}"),
        );
        let mut tests = String::new();
        for count in 1..=CASES {
            let values = || (0..count).map(|index| (index * 37 + count * 11) % 100);
            let input = format!(
                "{count}\n{}\n",
                values()
                    .map(|value| value.to_string())
                    .collect::<Vec<_>>()
                    .join(" ")
            );
            let answer = format!(
                "sum {}\nmax {}\n",
                values().sum::<usize>(),
                values().max().unwrap_or(0)
            );
            course.write(&format!("rubrics/stats/cases/{count}.in"), &input);
            course.write(&format!("rubrics/stats/cases/{count}.ans"), &answer);
            tests += &format!(
                "@org.junit.Test public void case{count}() {{ run({input:?}, {answer:?}); }}\n"
            );
        }
        let run = "static void run(String input, String answer) {
            var out = new java.io.ByteArrayOutputStream();
            System.setIn(new java.io.ByteArrayInputStream(input.getBytes()));
            System.setOut(new java.io.PrintStream(out));
            Main.main(new String[0]);
            org.junit.Assert.assertEquals(answer, out.toString());
        }";
        course.write(
            "StatsTest.java",
            &format!("public class StatsTest {{\n{run}\n{tests}}}\n"),
        );
        course
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, text))
            .expect("room to write");
    }

    fn class(&self, name: &str, numbers: std::ops::Range<usize>) -> &Self {
        numbers.for_each(|number| {
            self.write(
                &format!("{name}/s{number:04}/Main.java"),
                &submission(number),
            )
        });
        self
    }

    fn grader(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
        command
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env("GRADER_CACHE_DIR", self.path("cache"));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The marks, the seconds, and the peak memory of the grader's own process in MB.
    fn grade(&self, class: &str) -> (Marks, f64, u64) {
        let start = Instant::now();
        let mut child = self
            .grader(&format!(
                "run {class} --rubric rubrics/stats.toml --out results-{class}"
            ))
            .spawn()
            .expect("the grader");
        let mut peak = 0;
        while child.try_wait().expect("the grader").is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kilobytes = status.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?
                    .trim_end_matches("kB")
                    .trim()
                    .parse::<u64>()
                    .ok()
            });
            peak = peak.max(kilobytes.unwrap_or(0) / 1024);
            std::thread::sleep(Duration::from_millis(5));
        }
        let seconds = start.elapsed().as_secs_f64();
        assert!(child.wait().expect("the grader").success());
        let json = fs::read(self.path(&format!("results-{class}/results.json"))).expect("results");
        let results: serde_json::Value = serde_json::from_slice(&json).expect("JSON");
        assert_ne!(results["sandbox"], "limits");
        let mark = |graded: &serde_json::Value| {
            Some((
                graded["student"].as_str()?.to_owned(),
                graded["score"].as_u64()?,
            ))
        };
        (
            results["submissions"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(mark)
                .collect(),
            seconds,
            peak,
        )
    }

    /// Runs `script` in each submission's folder, on every core.
    fn grade_by(&self, class: &str, script: &str) -> (Marks, f64) {
        let (waiting, marks) = (
            Mutex::new(fs::read_dir(self.path(class)).expect("the class").flatten()),
            Mutex::new(Marks::new()),
        );
        let start = Instant::now();
        let work = || {
            while let Some(folder) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
                let output = Command::new("sh")
                    .args(["-c", script])
                    .env("JUNIT", JUNIT)
                    .current_dir(folder.path())
                    .output()
                    .expect("a shell");
                let passed = String::from_utf8_lossy(&output.stdout)
                    .trim()
                    .parse()
                    .expect("a count; is Debian's junit4 installed?");
                marks
                    .lock()
                    .expect("no panic")
                    .insert(folder.file_name().to_string_lossy().into_owned(), passed);
            }
        };
        std::thread::scope(|scope| {
            (0..std::thread::available_parallelism().map_or(1, usize::from))
                .for_each(|_| drop(scope.spawn(work)))
        });
        (
            marks.into_inner().expect("no panic"),
            start.elapsed().as_secs_f64(),
        )
    }
}

/// Seconds for `check` by the rubric and by its pack, and for `javac`, each after a fresh edit.
fn magic_square(course: &Course) -> [f64; 3] {
    let timed = |command: &mut Command| {
        let start = Instant::now();
        assert!(command.status().expect("the program").success());
        start.elapsed().as_secs_f64()
    };
    timed(&mut course.grader("init sample"));
    timed(&mut course.grader("pack sample/rubrics/magic-square.toml"));
    let read = |name: &str| {
        fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("reference/magic-square")
                .join(name),
        )
        .expect("the reference")
    };
    course.write(
        "work/MagicSquareDriver.java",
        &read("MagicSquareDriver.java"),
    );
    let mut javac = Command::new("javac");
    javac
        .args([
            "-d",
            "classes",
            "work/Square.java",
            "work/MagicSquareDriver.java",
        ])
        .current_dir(course.path(""));
    let mut edits = 0;
    [
        course.grader("check work --rubric sample/rubrics/magic-square.toml"),
        course.grader("check work --rubric magic-square.pack"),
        javac,
    ]
    .map(|mut command| {
        median(|| {
            edits += 1;
            course.write(
                "work/Square.java",
                &read("Square.java").replace("target", &format!("target{edits}")),
            );
            timed(&mut command)
        })
    })
}

fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..9).map(|_| measure()).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
