//! Times the saving of one mark in a class of a thousand. `docs/performance.md` has the method.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::json;

const CLASS_SIZE: usize = 1000;
const SAVE_COUNT: usize = 200;
/// After this many saves comes a pause, so that the next ones meet an update of the results folder.
const SAVES_BETWEEN_PAUSES: usize = 10;
const PAUSE: Duration = Duration::from_millis(1100);
const MANUAL_CRITERIA: [&str; 3] = ["design", "essay", "style"];

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let course = folder.path();
    write_course(course);
    run(course, "run sum");
    run(course, "mark --from marks.csv");
    add_line_comments(course);
    run(course, "run sum");
    let kilobytes = fs::metadata(course.join("marks.toml"))
        .expect("marks")
        .len()
        / 1000;
    println!("{CLASS_SIZE} students, with {kilobytes} kB of marks");

    let mut review = grader(course, "review --no-open --port 0");
    let mut server = review.stdout(Stdio::piped()).spawn().expect("the grader");
    let mut lines = BufReader::new(server.stdout.take().expect("a pipe")).lines();
    time_saves(&lines.next().expect("an address").expect("text"));
    server.kill().expect("the server");
    server.wait().expect("the server");
    let marks = fs::read_to_string(course.join("marks.toml")).expect("marks");
    assert_eq!(marks.matches("points = 2.5").count(), SAVE_COUNT);

    let commands = (0..9).map(|number| timed(|| run(course, &format!("mark s{number} essay 1"))));
    report("`grader mark`, with the results folder", commands.collect());
}

fn time_saves(address: &str) {
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .build()
        .new_agent();
    let get = |path: &str| {
        let mut response = agent
            .get(format!("{address}{path}"))
            .call()
            .expect("a page");
        response.body_mut().read_to_string().expect("text")
    };
    let origin = Vec::from_iter(address.split('/').take(3)).join("/");
    let link = Regex::new(r"student\?id=(\w+)").expect("a pattern");
    let work = Regex::new(r#"data-work="([^"]+)""#).expect("a pattern");
    let class = get("class?assignment=sum");
    let (mut loads, mut saves) = (Vec::new(), Vec::new());
    for (found, number) in link.captures_iter(&class).skip(1).zip(1..=SAVE_COUNT) {
        let mut page = String::new();
        loads.push(timed(|| page = get(&found[0])));
        let edits = json!([{
            "student": found[1], "work": work.captures(&page).expect("a fingerprint")[1],
            "action": "score", "criterion": "essay", "seen": "4", "value": "2.5",
        }]);
        let request = agent
            .post(format!("{address}edits"))
            .header("Origin", &origin);
        saves.push(timed(|| drop(request.send_json(edits).expect("a save"))));
        if number % SAVES_BETWEEN_PAUSES == 0 {
            thread::sleep(PAUSE);
        }
    }
    report("saving one mark in `grader review`", saves);
    report("loading a student's page", loads);
}

fn write_course(course: &Path) {
    let mut rubric =
        "version = 1\nlanguage = 'python'\n[[criterion]]\nid = 'answers'\npoints = 10\n\
        check = [{ kind = 'run', cases = [{ input = '', expect = '3' }] }]\n"
            .to_owned();
    for id in MANUAL_CRITERIA {
        rubric += &format!("[[criterion]]\nid = '{id}'\npoints = 5\nmanual = true\n");
    }
    write(&course.join("rubrics/sum.toml"), &rubric);
    let mut marks = "student,criterion,points,comment\n".to_owned();
    for number in 0..CLASS_SIZE {
        let lines: String = (0..100)
            .map(|line| format!("value{line} = {number} + {line}\n"))
            .collect();
        let program = format!("{lines}print({})\n", 3 + number % 2);
        write(&course.join(format!("sum/s{number}/main.py")), &program);
        write(
            &course.join(format!("sum/s{number}/essay.txt")),
            &format!("Essay {number}"),
        );
        for id in MANUAL_CRITERIA {
            marks += &format!("s{number},{id},4,This is sound but could be said more briefly.\n");
        }
    }
    write(&course.join("marks.csv"), &marks);
}

fn add_line_comments(course: &Path) {
    let path = course.join("marks.toml");
    let mut marks = fs::read_to_string(&path).expect("marks") + "\n# Agreed at the meeting.\n";
    for number in 0..CLASS_SIZE {
        marks += &format!(
            "[[line_comment]]\nassignment = 'sum'\nstudent = 's{number}'\nfile = 'main.py'\n\
             first_line = 51\nlast_line = 51\ncode = 'value50 = {number} + 50'\n\
             comment = 'This is never used.'\n"
        );
    }
    write(&path, &marks);
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().expect("a folder")).expect("room to write");
    fs::write(path, text).expect("room to write");
}

fn grader(course: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
    command
        .args(arguments.split(' '))
        .current_dir(course)
        .env("GRADER_CACHE_DIR", course.join("cache"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

fn run(course: &Path, arguments: &str) {
    assert!(
        grader(course, arguments)
            .status()
            .expect("the grader")
            .success()
    );
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(work: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_millis();
    println!(
        "{work}: median {} ms, 95% within {} ms, slowest {} ms",
        at(50),
        at(95),
        at(100)
    );
}
