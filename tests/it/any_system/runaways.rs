//! Programs that never end, grow without end, crash or start others. They aim only at a listener
//! that the test has made.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::mpsc;

use super::{CHECK_THE_WORK, assert_feedback, course_with_work};
use crate::common::{Course, DEADLINE, KillOnDrop, java_main};

const PRINTS_DONE: &str =
    "kind = 'run'\nlimits = { cpu = '2s', memory = '256MB' }\ncases = [{ expect = 'done' }]";

const STOPPED_COMPUTING: &str = "was stopped after 2 s of computing";
const USED_TOO_MUCH: &str = "used more than 256 MB of memory";
const GROWS_FOR_EVER: &str = "kept = []\nwhile True: kept.append(b'x' * 4_000_000)";

fn java_work(body: &str) -> Course {
    course_with_work("java", &[PRINTS_DONE], "Main.java", &java_main(body))
}

fn python_work(source: &str) -> Course {
    course_with_work("python", &[PRINTS_DONE], "main.py", source)
}

#[test]
fn java_is_stopped_at_its_limits() {
    assert_feedback(&java_work("while (true) {}"), &[STOPPED_COMPUTING]);
    let grows = "List<int[]> kept = new ArrayList<>(); while (true) kept.add(new int[99999]);";
    assert_feedback(&java_work(grows), &["something that grows without end"]);
}

#[test]
#[ignore = "needs Python"]
fn python_is_stopped_at_its_limits() {
    assert_feedback(&python_work("while True: pass"), &[STOPPED_COMPUTING]);
    assert_feedback(&python_work(GROWS_FOR_EVER), &[USED_TOO_MUCH]);
    assert_feedback(
        &python_work("import time\ntime.sleep(600)"),
        &["of waiting"],
    );
}

#[test]
#[ignore = "needs Python"]
fn a_crash_is_put_in_words() {
    let bad_pointer = "import ctypes\nprint(ctypes.c_int.from_address(8).value)";
    assert_feedback(
        &python_work(bad_pointer),
        &["crashed with a segmentation fault"],
    );
    assert_feedback(
        &python_work("import os\nos._exit(-1)"),
        &["exit status 255"],
    );
}

/// Returns a program that starts another, which runs `child_source`. It is then called `child`.
fn starts_a_child(child_source: &str) -> String {
    format!(
        "import subprocess, sys\n\
         child = subprocess.Popen([sys.executable, '-c', {child_source:?}], stdout=subprocess.PIPE)\n"
    )
}

/// In a virtual environment on Windows, even the program itself is the child of a launcher.
#[test]
#[cfg(windows)]
#[ignore = "needs Python"]
fn a_child_counts_towards_the_limits() {
    let waits_for = |source: &str| python_work(&(starts_a_child(source) + "child.wait()"));
    assert_feedback(&waits_for("while True: pass"), &[STOPPED_COMPUTING]);
    assert_feedback(&waits_for(GROWS_FOR_EVER), &[USED_TOO_MUCH]);
    let threads = "import threading, time\n\
                   for _ in range(200): threading.Thread(target=time.sleep, args=(600,)).start()";
    let course = waits_for(threads);
    course.edit("rubrics/a.toml", "256MB", "1024MB");
    assert_feedback(&course, &["started more than 128 threads"]);
}

/// Returns a program whose child holds a connection to `listener` for as long as it lives.
fn starts_a_connected_child(listener: &TcpListener) -> String {
    let port = listener.local_addr().unwrap().port();
    let child = format!(
        "import socket, time\nheld = socket.create_connection(('127.0.0.1', {port}))\n\
         print(flush=True)\ntime.sleep(600)"
    );
    starts_a_child(&child) + "child.stdout.readline()\n"
}

fn accept_in_time(listener: TcpListener) -> TcpStream {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(listener.accept().unwrap().0));
    let connection = receiver.recv_timeout(DEADLINE);
    connection.expect("the child never connected")
}

#[track_caller]
fn assert_is_closed(mut connection: TcpStream) {
    connection.set_read_timeout(Some(DEADLINE)).unwrap();
    let outcome = connection.read(&mut [0]).map_err(|cause| cause.kind());
    assert!(
        matches!(outcome, Ok(0) | Err(ErrorKind::ConnectionReset)),
        "the child lives on: {outcome:?}"
    );
}

#[test]
#[ignore = "needs Python"]
fn a_child_does_not_outlive_its_program() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let course = python_work(&(starts_a_connected_child(&listener) + "print('done')"));
    assert_feedback(&course, &["Score: 1 / 1"]);
    assert_is_closed(accept_in_time(listener));
}

#[test]
#[ignore = "needs Python"]
fn a_child_does_not_outlive_a_grader_that_is_killed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let course = python_work(&(starts_a_connected_child(&listener) + "child.wait()"));
    course.edit("rubrics/a.toml", "cpu = '2s'", "cpu = '60s', wall = '600s'");
    let mut command = course.command(CHECK_THE_WORK);
    let grader = KillOnDrop(command.stdout(Stdio::null()).spawn().unwrap());
    let connection = accept_in_time(listener);
    drop(grader);
    assert_is_closed(connection);
}
