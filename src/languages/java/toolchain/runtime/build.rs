//! Compiles the host for one JDK, and makes the class archives. Only our own code runs here, so it
//! runs outside the sandbox.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use wait_timeout::ChildExt;

use super::{COMPLETION_FILE, FLAGS, JAR, Role, Runtime, agent};
use crate::languages::java::DEFAULT_RELEASE;
use crate::languages::java::calls::parse_script;
use crate::languages::java::toolchain::protocol::{self, Marker};
use crate::model::build::Sources;
use crate::model::observation::{Action, Request};
use crate::support::limits::Limits;
use crate::support::{files, text};

static HOST_SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/languages/java/host");

const TOOL_TIMEOUT: Duration = Duration::from_secs(300);

/// The variables through which the user's own settings would reach the JDK's tools.
const USER_SETTINGS: &[&str] = &[
    "CLASSPATH",
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "JDK_JAVAC_OPTIONS",
];

pub fn build(runtime: &Runtime) -> io::Result<()> {
    let folder = &runtime.folder;
    if folder.exists() {
        files::remove_tree(folder)?;
    }
    let work = folder.join("build");
    compile_host(runtime, &work)?;
    write_jar(&work.join("classes"), &folder.join(JAR))?;

    // Each kind of JVM is given a little typical work, to learn which classes it loads.
    let marker = Marker::random().map_err(|fault| io::Error::other(fault.0))?;
    let rehearsals = [
        (
            Role::Compiler,
            "grader.Compiler",
            compiler_rehearsal(marker, runtime.jdk.feature),
        ),
        (
            Role::SharedCases,
            "grader.Host",
            case_rehearsal(marker, &work),
        ),
        (Role::Drawing, "grader.desktop.Desktop", Vec::new()),
    ];
    std::thread::scope(|scope| {
        for (role, main, input) in &rehearsals {
            // An archive only saves time, so a JDK that cannot make one is still of use.
            scope.spawn(|| write_archive(runtime, *role, main, input, &work));
        }
    });

    // On Windows, a virus scanner may still have one of these files open.
    let _ = files::remove_tree(&work);
    files::set_mode(folder, 0o755)?;
    for path in files::entries(folder)?.iter().filter(|path| path.is_file()) {
        files::set_mode(path, 0o644)?;
    }
    files::replace(
        &folder.join(COMPLETION_FILE),
        runtime.file_stamps().as_bytes(),
    )
}

pub fn host_sources() -> Sources {
    let mut sources = Sources::new();
    let mut pending = vec![&HOST_SOURCES];
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().to_string_lossy().into_owned();
            sources.insert(path, String::from_utf8_lossy(file.contents()).into_owned());
        }
    }
    sources
}

/// Compiles the host into the folder `classes` under `work`.
fn compile_host(runtime: &Runtime, work: &Path) -> io::Result<()> {
    fs::create_dir_all(work.join("classes"))?;
    HOST_SOURCES.extract(work)?;
    let mut javac = Command::new(runtime.jdk.tool("javac"));
    javac.args(["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"]);
    javac.args(["-XDstringConcat=inline", "-nowarn", "-d", "classes"]);
    run_tool(javac.args(host_sources().keys()), work, &[])
}

/// Runs `main` on `input`, and archives the classes that it loaded.
fn write_archive(
    runtime: &Runtime,
    role: Role,
    main: &str,
    input: &[u8],
    work: &Path,
) -> io::Result<()> {
    let class_list = format!("{main}.classes");
    let archive = work.join(role.archive());
    let java = || {
        let mut java = Command::new(runtime.jdk.tool("java"));
        java.args(FLAGS).args(["-Xmx256m", "-cp", &runtime.jar()]);
        java
    };
    let list_classes = format!("-XX:DumpLoadedClassList={class_list}");
    run_tool(java().args([&list_classes, main]), work, input)?;
    let dump = [
        "-Xshare:dump".to_owned(),
        format!("-XX:SharedClassListFile={class_list}"),
        format!("-XX:SharedArchiveFile={}", archive.display()),
    ];
    run_tool(java().args(dump), work, &[])?;
    fs::rename(archive, runtime.folder.join(role.archive()))
}

fn compiler_rehearsal(marker: Marker, jdk_release: u32) -> Vec<u8> {
    let mut sound = host_sources();
    sound.retain(|name, _| name.ends_with("Rehearsal.java"));
    let broken = Sources::from([("A.java".to_owned(), "class A { int a = b; }".to_owned())]);
    let mut input = marker.bytes().to_vec();
    input.extend(protocol::compile(jdk_release, &[], &[], &sound));
    input.extend(protocol::compile(DEFAULT_RELEASE, &[], &[], &sound));
    input.extend(protocol::compile(DEFAULT_RELEASE, &[], &[], &broken));
    input
}

fn case_rehearsal(marker: Marker, work: &Path) -> Vec<u8> {
    let class = "grader.Rehearsal";
    let code = fs::read(work.join("classes/grader/Rehearsal.class")).unwrap_or_default();
    let run = Action::Run {
        entry: class.to_owned(),
        args: Vec::new(),
    };
    let call = Action::Call {
        script: parse_script("new Rehearsal(new int[][] {{1}}); row(0); row(1)")
            .unwrap_or_default(),
        classes: BTreeMap::from([("Rehearsal".to_owned(), class.to_owned())]),
        spellings: BTreeMap::new(),
    };
    let mut input = marker.bytes().to_vec();
    input.extend(protocol::load(&[(class.to_owned(), code)], &[]));
    for action in [run, call] {
        let mut request = Request::new(action, Limits::default());
        request.stdin = "3 2.5 a b\nc d\n".into();
        request.keyboard = true;
        request.record_typing = true;
        input.extend(protocol::shared_case(&request));
    }
    input
}

/// Runs one of the JDK's tools in the folder `work`. The error holds the start of its stderr.
fn run_tool(command: &mut Command, work: &Path, input: &[u8]) -> io::Result<()> {
    let mut stdin = tempfile::tempfile_in(work)?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut stderr = tempfile::tempfile_in(work)?;
    for name in USER_SETTINGS {
        command.env_remove(name);
    }
    let mut child = command
        .current_dir(work)
        .stdin(stdin)
        .stdout(Stdio::null())
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let ending = match child.wait_timeout(TOOL_TIMEOUT)? {
        Some(status) if status.success() => return Ok(()),
        Some(status) => status.to_string(),
        None => {
            let _ = child.kill().and_then(|()| child.wait());
            "it did not finish".to_owned()
        }
    };
    let mut printed = Vec::new();
    stderr.rewind()?;
    stderr.read_to_end(&mut printed)?;
    let tool = files::name(Path::new(command.get_program()));
    let start = text::excerpt(&text::from_output(&printed), 5);
    Err(io::Error::other(format!(
        "{tool} failed ({ending}): {start}"
    )))
}

fn write_jar(classes: &Path, jar: &Path) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(jar)?);
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file(agent::MANIFEST_PATH, stored)?;
    zip.write_all(agent::MANIFEST)?;
    let mut pending = vec![(classes.to_owned(), String::new())];
    while let Some((folder, prefix)) = pending.pop() {
        for path in files::entries(&folder)? {
            let name = format!("{prefix}{}", files::name(&path));
            if path.is_dir() {
                pending.push((path, format!("{name}/")));
            } else {
                zip.start_file(name, stored)?;
                zip.write_all(&fs::read(path)?)?;
            }
        }
    }
    zip.finish()?.sync_all()
}
