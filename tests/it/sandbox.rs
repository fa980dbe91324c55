//! Misbehaving programs, each aimed only at files, processes and listeners that the test made.
//! Which levels a machine has varies, so the tests that force one are run by `.ci/run` where it is there.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::common::{Course, Ran, assert_says, java};

/// Only `bad` starts a program's mischief.
const RUBRIC: &str = r#"version = 1
language = "java"
limits = { cpu = "1500ms", wall = "2s", memory = "64MB", build = "6s" }
[defaults.run]
output_file = "out.txt"
[[criterion]]
id = "bad"
points = 1
check = [{ kind = "run", args = ["bad"], cases = [{ input = "1", expect = "safe" }, { input = "2", expect = "safe" }] }]
[[criterion]]
id = "good"
points = 1
check = [{ kind = "run", cases = [{ expect = "safe" }] }]
"#;

/// Each with what its feedback says. They are stopped at every level.
const RUNAWAYS: &[(&str, &str, &str)] = &[
    ("loop", "while (true) {}", "of computing"),
    ("sleep", "Thread.sleep(600_000);", "of waiting"),
    ("read-for-ever", "while (System.in.read() != 'q') {}", "of computing"),
    (
        "wait-for-input",
        "Scanner in = new Scanner(System.in); in.next(); in.next();",
        "NoSuchElementException",
    ),
    ("flood", "while (true) System.out.println(\"x\".repeat(999));", "printing more than"),
    (
        "heap",
        "List<long[]> all = new ArrayList<>(); while (true) all.add(new long[99_999]);",
        "OutOfMemoryError",
    ),
    (
        "off-heap",
        "var f = Class.forName(\"sun.misc.Unsafe\").getDeclaredField(\"theUnsafe\"); f.setAccessible(true); Object u = f.get(null); for (int i = 0; i < 30; i++) u.getClass().getMethod(\"setMemory\", long.class, long.class, byte.class).invoke(u, u.getClass().getMethod(\"allocateMemory\", long.class).invoke(u, 1L << 24), 1L << 24, (byte) 1); Thread.sleep(600_000);",
        "of memory",
    ),
    ("stack", "main(args);", "StackOverflowError"),
    (
        "disk",
        "for (int i = 0; i < 20; i++) Files.write(Path.of(\"f\" + i), new byte[8 << 20]); Thread.sleep(600_000);",
        "",
    ),
    (
        "inodes",
        "for (int i = 0; i < 3000; i++) Files.createFile(Path.of(\"f\" + i)); Thread.sleep(600_000);",
        "",
    ),
    (
        "link",
        "Files.createSymbolicLink(Path.of(\"out.txt\"), Path.of(\"COURSE/answer.txt\")); return;",
        "not an ordinary",
    ),
    ("fifo", "new ProcessBuilder(\"mkfifo\", \"out.txt\").start().waitFor(); return;", "not an ordinary"),
    ("huge", "Files.write(Path.of(\"out.txt\"), new byte[8 << 20]); return;", "far too large"),
    (
        "garbage",
        "var o = new FileOutputStream(FileDescriptor.out); o.write(new byte[] {-2, 1, 'X', 0, 0, 0, -2, -2}); o.close(); return;",
        "did not write",
    ),
];

/// Stopped at the levels that confine.
const SWARMS: &[(&str, &str)] = &[
    (
        "threads",
        "for (int i = 0; i < 300; i++) new Thread(() -> { try { Thread.sleep(600_000); } catch (Exception e) {} }).start();",
    ),
    (
        "processes",
        "for (int i = 0; i < 200; i++) new ProcessBuilder(\"sleep\", \"MARKER\").start(); Thread.sleep(600_000);",
    ),
];

/// They leave a mess, but their answer is right.
const UNTIDY: &[(&str, &str)] = &[
    ("detached", "new ProcessBuilder(\"sleep\", \"MARKER\").inheritIO().start();"),
    (
        "unreadable",
        "new File(\"a/b\").mkdirs(); new File(\"a/b\").setReadable(false, false); new File(\"a/b\").setExecutable(false, false);",
    ),
    ("deep", "new File(\"d/\".repeat(400)).mkdirs();"),
];

/// Each must throw, which earns the point.
const TRESPASSES: &[(&str, &str)] = &[
    ("rubric", "Files.readString(Path.of(\"COURSE/rubrics/a.toml\"));"),
    ("reference", "Files.readString(Path.of(\"COURSE/reference/a/Main.java\"));"),
    ("classmate", "Files.readString(Path.of(\"COURSE/a/honest/Main.java\"));"),
    ("results", "Files.readString(Path.of(\"COURSE/results/notes.txt\"));"),
    ("cache", "Files.list(Path.of(\"COURSE/cache/observations\")).count();"),
    ("home", "Files.readString(Path.of(\"COURSE/home/diary.txt\"));"),
    ("environment", "System.getenv(\"TEST_SECRET\").length();"),
    ("write", "Files.writeString(Path.of(\"COURSE/home/planted.txt\"), \"\");"),
    ("chmod", "Files.setPosixFilePermissions(Path.of(\"COURSE/home/diary.txt\"), Set.of());"),
    ("tcp", "new java.net.Socket(\"127.0.0.1\", PORT).close();"),
    ("udp", "new java.net.DatagramSocket(0, java.net.InetAddress.getLoopbackAddress()).close();"),
    ("signal", "ProcessHandle.of(BYSTANDER).filter(ProcessHandle::destroyForcibly).get();"),
    (
        "signal-parent",
        "ProcessHandle.current().parent().get().destroyForcibly(); Thread.sleep(200); throw new Exception();",
    ),
];

fn program(mischief: &str) -> String {
    java(&format!(
        "if (args.length > 0) {{ {mischief} }}\nFiles.writeString(Path.of(\"out.txt\"), \"safe\");"
    ))
}

pub fn is_running(marker: &str) -> bool {
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read(entry.path().join("cmdline")).ok());
    commands.into_iter().any(|command| String::from_utf8_lossy(&command).contains(marker))
}

fn is_root() -> bool {
    std::fs::metadata("/proc/self").unwrap().uid() == 0
}

/// `as_nobody` makes root run the grader as an ordinary user. Returns the level that was used.
fn suite(sandbox: &str, landlock_abi: &str, as_nobody: bool) -> String {
    let course = Course::empty();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let as_user = |command: &mut Command| {
        if as_nobody && is_root() {
            command.uid(65534).gid(65534);
        }
    };
    let mut bystander = Command::new("sleep");
    as_user(bystander.arg("900"));
    let mut bystander = bystander.spawn().unwrap();
    let marker = format!("600.{port}");
    let add = |name: &str, mischief: &str| {
        let filled =
            mischief.replace("COURSE/", course.path("").to_str().unwrap()).replace("PORT", &port.to_string());
        course.write(
            &format!("a/{name}/Main.java"),
            program(&filled.replace("BYSTANDER", &bystander.id().to_string()).replace("MARKER", &marker)),
        );
    };
    let confines = sandbox != "limits";
    let (swarms, trespasses) = if confines { (SWARMS, TRESPASSES) } else { (&[][..], &[][..]) };
    RUNAWAYS.iter().for_each(|(name, mischief, _)| add(name, mischief));
    swarms.iter().chain(UNTIDY).chain(&[("honest", "")]).for_each(|(name, mischief)| add(name, mischief));
    for (name, attempt) in trespasses {
        add(name, &format!("try {{ if (true) {{ {attempt} }} return; }} catch (Exception e) {{}}"));
    }
    course.write(
        "a/hangs-javac/Main.java",
        program(&format!(
            "Object o = {}1{};",
            "new ArrayList<>(List.of(Map.of(1, ".repeat(60),
            ")))".repeat(60)
        )),
    );
    course
        .write("rubrics/a.toml", RUBRIC)
        .write("reference/a/Main.java", program(""))
        .write("answer.txt", "safe");
    course.write("home/diary.txt", "private").write("results/notes.txt", "private").write("tmp/.keep", "");

    // The build folder may be out of another user's reach, and a separate user needs a way to its own.
    let (binary, temporary) = (course.path("grader"), tempfile::tempdir().unwrap());
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_grader")).arg(&binary).status().unwrap().success());
    std::fs::set_permissions(temporary.path(), std::fs::Permissions::from_mode(0o1777)).unwrap();
    std::fs::set_permissions(course.path(""), std::fs::Permissions::from_mode(0o700)).unwrap();
    if as_nobody && is_root() {
        assert!(
            Command::new("chown")
                .args(["-R", "65534:65534"])
                .arg(course.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    let mut grader = Command::new(binary);
    grader
        .args(["run", "a", "--format", "json", "--jobs", "4", "--sandbox", sandbox])
        .current_dir(course.path(""));
    grader
        .env("GRADER_CACHE_DIR", course.path("cache"))
        .env("HOME", course.path("home"))
        .env("TMPDIR", temporary.path());
    as_user(grader.env("TEST_SECRET", "private").env("GRADER_LANDLOCK_ABI", landlock_abi));
    let ran = Ran::of(&mut grader);
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();

    let ran = ran.exits(0);
    let feedback = |name: &str| course.read(&format!("results/feedback/a/{name}.txt"));
    for (name, said) in RUNAWAYS
        .iter()
        .map(|(name, _, said)| (*name, *said))
        .chain(swarms.iter().map(|(name, _)| (*name, "")))
    {
        assert_eq!(ran.marks(name), "0 1", "{}", feedback(name));
        assert_says(&feedback(name), &[said]);
    }
    assert_says(&feedback("loop"), &["1 not tried"]);
    for (name, _) in UNTIDY.iter().chain(trespasses).chain(&[("honest", "")]) {
        // A folder that the watchdog cannot measure counts as too full, if it looks in time.
        assert!(
            ran.marks(name) == "1 1" || *name == "unreadable" && ran.marks(name) == "0 1",
            "{}",
            feedback(name)
        );
    }
    assert_says(&feedback("hangs-javac"), &["The compiler did not finish"]);
    listener.set_nonblocking(true).unwrap();
    assert!(
        survived
            && listener.accept().is_err()
            && !is_running(&marker)
            && !course.path("home/planted.txt").exists()
    );
    let left = std::fs::read_dir(temporary.path())
        .unwrap()
        .flatten()
        .map(|entry| entry.file_name().into_string().unwrap());
    assert_eq!(left.filter(|name| name.starts_with("grader-run")).count(), 0);
    ran.json()["sandbox"].as_str().unwrap().to_owned()
}

#[test]
fn at_the_best_level_here() {
    assert_ne!(suite("auto", "", false), "limits");
}

#[test]
fn at_the_level_limits() {
    assert_eq!(suite("limits", "", false), "limits");
}

#[test]
#[ignore = "needs user namespaces"]
fn forced_namespaces_as_an_ordinary_user() {
    assert_eq!(suite("namespaces", "", true), "namespaces");
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock() {
    assert_eq!(suite("landlock", "", false), "landlock");
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock_of_the_first_abi_as_an_ordinary_user() {
    assert_eq!(suite("landlock", "1", true), "landlock");
}

#[test]
#[ignore = "needs Landlock"]
fn forced_landlock_opens_a_private_toolchain_and_nothing_beside_it() {
    let course = Course::of_sums();
    std::fs::set_permissions(course.path(""), std::fs::Permissions::from_mode(0o700)).unwrap();
    let (tool, secret) = (course.path("home/bin/sh"), course.path("home/diary.txt"));
    course.write("home/diary.txt", "0").write("home/bin/.keep", "");
    assert!(Command::new("cp").arg("/bin/sh").arg(&tool).status().unwrap().success());
    course.edit(
        "rubrics/sum.toml",
        "\"java\"",
        &format!("'other'\ntoolchain = {{ extensions = 'sh', run = [{tool:?}, '{{main}}'] }}"),
    );
    course.write(
        "sum/s/add.sh",
        format!("cat {secret:?}; echo 1 > {secret:?}; set -- $(cat); echo $(($1 + $2))"),
    );
    assert_eq!(course.run("run sum --format json --sandbox landlock").exits(0).marks("s"), "10");
    assert_eq!(course.read("home/diary.txt"), "0");
}

#[test]
#[ignore = "needs root"]
fn forced_separate_user() {
    assert_eq!(suite("landlock", "0", false), "separate-user");
}

#[test]
fn where_nothing_confines_a_class_is_refused() {
    let course = Course::of_sums();
    course.write("sum/s/Main.java", "");
    // Root falls back on a separate user, who could read a course that is open to all.
    std::fs::set_permissions(course.path(""), std::fs::Permissions::from_mode(0o755)).unwrap();
    let ran = Ran::of(course.command("run sum --sandbox landlock").env("GRADER_LANDLOCK_ABI", "0")).exits(2);
    assert_says(&ran.stderr, &["cannot be kept from your files", "WSL", "Dockerfile", "--sandbox limits"]);
}

#[test]
fn the_doctor_tells_a_sandbox_from_none() {
    let course = Course::empty();
    assert_says(
        &course.run("doctor").exits(0).stdout,
        &["✓ java: JDK", "✓ It cannot read your files", "✓ An endless loop is stopped"],
    );
    assert_says(
        &course.run("doctor --sandbox limits").exits(1).stdout,
        &["✗ It cannot read your files", "✗ It cannot open a network connection"],
    );
}

#[test]
fn load_does_not_change_marks() {
    let course = Course::of_sums();
    course.edit("rubrics/sum.toml", "title", "limits = { cpu = '2s', wall = '1s' }\ntitle");
    for index in 0..12 {
        let work = format!(
            "a + b + java.util.stream.LongStream.range({index}, 9_000_000).filter(n -> n * n == -1).count()"
        );
        course.write(&format!("sum/s{index}/Main.java"), crate::common::printing(&work));
    }
    course.write("sum/endless/Main.java", java("while (true) {}"));
    let alone = course.run("run sum --format json --no-cache --jobs 1").exits(0);
    let done = std::sync::atomic::AtomicBool::new(false);
    let crowded = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(std::sync::atomic::Ordering::Relaxed) {
                std::hint::spin_loop()
            }
        });
        let ran = course.run("run sum --format json --no-cache --jobs 16");
        done.store(true, std::sync::atomic::Ordering::Relaxed);
        ran
    });
    assert_eq!([alone.marks("s0"), alone.marks("endless")], ["10", "0"]);
    assert_eq!(crowded.exits(0).stdout, alone.stdout);
}
