//! The host: our own Java, compiled on first use for the JDK at hand, with archives of the classes
//! that its JVMs load, which let them start several times faster.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use wait_timeout::ChildExt;

use super::Jdk;
use super::protocol::{self, Marker};
use crate::languages::java::calls::parse_script;
use crate::model::observation::{Action, Request};
use crate::sandbox::{Launch, TMP};
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};
use crate::support::files;
use crate::support::limits::{Limits, MEGABYTE};

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/languages/java/host");
const JAR: &str = "host.jar";
/// Written last, with a stamp of every file, so that a half-made or damaged folder is made again.
const COMPLETE: &str = "complete";

/// What a JVM needs beside its heap: classes, compiled code, stacks.
const JVM_OVERHEAD: u64 = 256 * MEGABYTE;

const FLAGS: &[&str] = &[
    // Short-lived JVMs gain nothing from a parallel collector or the optimising compiler.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xss8m",
    // The JVM's own remarks go to stdout unless told otherwise, where they would pass for output.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+DisableAttachMechanism",
    // The same behaviour on every machine.
    "-XX:ActiveProcessorCount=2",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Duser.name=student",
    "-Djava.awt.headless=true",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Compiler,
    Host,
    Plain,
    Drawing,
}

impl Role {
    fn archive(self) -> &'static str {
        match self {
            Self::Compiler => "compiler.jsa",
            Self::Host | Self::Plain => "host.jsa",
            Self::Drawing => "drawing.jsa",
        }
    }
}

pub struct Runtime {
    pub jdk: Jdk,
    folder: PathBuf,
    readable: Vec<PathBuf>,
}

impl Runtime {
    /// Finds the host under `store`, or builds it there.
    pub fn prepare(jdk: Jdk, store: &Path) -> Result<Self, Fault> {
        let attempt = format!("prepare the Java host in {}", store.display());
        let name = Digest::of(&(jdk.identity(), sources(), FLAGS)).short();
        let folder = std::path::absolute(store.join(format!("java-{name}"))).or_fault(&attempt)?;
        let mut readable = jdk.readable();
        readable.push(folder.clone());
        let runtime = Self {
            jdk,
            folder,
            readable,
        };
        if !runtime.is_complete() {
            fs::create_dir_all(store).or_fault(&attempt)?;
            let lock = File::create(store.join("java.lock")).or_fault(&attempt)?;
            lock.lock().or_fault(&attempt)?;
            if !runtime.is_complete() {
                runtime.build().or_fault(&attempt)?;
            }
        }
        Ok(runtime)
    }

    pub fn jar(&self) -> String {
        self.folder.join(JAR).to_string_lossy().into_owned()
    }

    /// A JVM with `heap_bytes` of heap. `class_path` follows the host's own; `rest` starts the program.
    pub fn launch(
        &self,
        role: Role,
        heap_bytes: u64,
        class_path: &[String],
        rest: &[String],
    ) -> Launch {
        let mut args: Vec<String> = FLAGS.iter().map(|flag| (*flag).to_owned()).collect();
        args.extend([
            format!("-Xmx{}k", heap_bytes / 1024),
            format!("-Djava.io.tmpdir={TMP}"),
            format!("-Duser.home={TMP}"),
        ]);
        if role != Role::Compiler {
            // Most of what would be compiled in so short a life is never called again.
            args.push("-XX:CompileThresholdScaling=8".to_owned());
        }
        if cfg!(windows) {
            args.push("-Dline.separator=\n".to_owned());
        }
        let archive = self.folder.join(role.archive());
        if archive.is_file() {
            args.push(format!("-XX:SharedArchiveFile={}", archive.display()));
        }
        let separator = if cfg!(windows) { ";" } else { ":" };
        args.extend([
            "-cp".to_owned(),
            [&[self.jar()], class_path].concat().join(separator),
        ]);
        args.extend_from_slice(rest);
        // By default glibc reserves an arena for every thread.
        let env = vec![("MALLOC_ARENA_MAX".to_owned(), "2".to_owned())];
        Launch {
            program: self.jdk.tool("java"),
            args,
            env,
            readable: self.readable.clone(),
            memory_bytes: heap_bytes + JVM_OVERHEAD,
        }
    }

    fn stamps(&self) -> String {
        [
            JAR,
            Role::Compiler.archive(),
            Role::Host.archive(),
            Role::Drawing.archive(),
        ]
        .map(|name| files::stamp(&self.folder.join(name)))
        .join("\n")
    }

    fn is_complete(&self) -> bool {
        fs::read_to_string(self.folder.join(COMPLETE)).is_ok_and(|stamps| stamps == self.stamps())
    }

    fn build(&self) -> std::io::Result<()> {
        if self.folder.exists() {
            files::remove_tree(&self.folder)?;
        }
        let work = self.folder.join("build");
        fs::create_dir_all(work.join("classes"))?;
        SOURCES.extract(&work)?;
        let mut javac = Command::new(self.jdk.tool("javac"));
        javac.args([
            "-J-XX:+UseSerialGC",
            "-J-XX:TieredStopAtLevel=1",
            "-XDstringConcat=inline",
            "-nowarn",
            "-d",
            "classes",
        ]);
        run_tool(javac.args(sources().keys()), &work, &[])?;
        write_jar(&work.join("classes"), &self.folder.join(JAR))?;

        // An archive only saves time, so a JDK that cannot make one is still of use.
        std::thread::scope(|scope| {
            scope.spawn(|| {
                self.archive(
                    Role::Compiler,
                    "grader.Compiler",
                    &work,
                    &compiler_rehearsal(self.jdk.feature),
                )
            });
            scope.spawn(|| self.archive(Role::Host, "grader.Host", &work, &host_rehearsal(&work)));
            scope.spawn(|| self.archive(Role::Drawing, "grader.desktop.Desktop", &work, &[]));
        });
        files::remove_tree(&work)?;
        files::set_mode(&self.folder, 0o755)?;
        for path in files::entries(&self.folder)? {
            files::set_mode(&path, 0o644)?;
        }
        files::replace(&self.folder.join(COMPLETE), self.stamps().as_bytes())
    }

    fn archive(
        &self,
        role: Role,
        main: &str,
        work: &Path,
        rehearsal: &[u8],
    ) -> std::io::Result<()> {
        let (list, archive) = (format!("{main}.classes"), work.join(role.archive()));
        let java = || {
            let mut java = Command::new(self.jdk.tool("java"));
            java.args(FLAGS).args(["-Xmx256m", "-cp", &self.jar()]);
            java
        };
        run_tool(
            java().args([&format!("-XX:DumpLoadedClassList={list}"), main]),
            work,
            rehearsal,
        )?;
        let dump = [
            format!("-XX:SharedClassListFile={list}"),
            format!("-XX:SharedArchiveFile={}", archive.display()),
        ];
        run_tool(java().arg("-Xshare:dump").args(dump), work, &[])?;
        fs::rename(archive, self.folder.join(role.archive()))
    }
}

fn sources() -> BTreeMap<String, String> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![&SOURCES]);
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        found.extend(folder.files().map(|file| {
            (
                file.path().to_string_lossy().into_owned(),
                String::from_utf8_lossy(file.contents()).into_owned(),
            )
        }));
    }
    found
}

fn compiler_rehearsal(feature: u32) -> Vec<u8> {
    let sound: BTreeMap<String, String> = sources()
        .into_iter()
        .filter(|(name, _)| name.ends_with("Rehearsal.java"))
        .collect();
    let broken = BTreeMap::from([("A.java".to_owned(), "class A { int a = b; }".to_owned())]);
    let mut input = Marker::random().bytes().to_vec();
    for (release, files) in [(feature, &sound), (17, &sound), (17, &broken)] {
        input.extend(protocol::compile(release, &[], files));
    }
    input
}

fn host_rehearsal(work: &Path) -> Vec<u8> {
    let class = "grader.Rehearsal";
    let code = fs::read(work.join("classes/grader/Rehearsal.class")).unwrap_or_default();
    let run = Action::Run {
        entry: class.to_owned(),
        args: Vec::new(),
    };
    let script =
        parse_script("new Rehearsal(new int[][] {{1}}); row(0); row(1)").unwrap_or_default();
    let classes = BTreeMap::from([("Rehearsal".to_owned(), class.to_owned())]);
    let mut input = Marker::random().bytes().to_vec();
    input.extend(protocol::load(&[(class.to_owned(), code)]));
    for action in [
        run,
        Action::Call {
            script,
            classes,
            spellings: BTreeMap::new(),
        },
    ] {
        let stdin = "3 2.5 a b\nc d\n".to_owned();
        input.extend(protocol::host_case(&Request {
            stdin,
            record_typing: true,
            ..Request::new(action, Limits::default())
        }));
    }
    input
}

/// Runs one of the JDK's tools on our own code, so outside the sandbox.
fn run_tool(command: &mut Command, work: &Path, input: &[u8]) -> std::io::Result<()> {
    let (mut stdin, mut log) = (tempfile::tempfile_in(work)?, tempfile::tempfile_in(work)?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    for name in [
        "CLASSPATH",
        "JAVA_TOOL_OPTIONS",
        "_JAVA_OPTIONS",
        "JDK_JAVA_OPTIONS",
        "JDK_JAVAC_OPTIONS",
    ] {
        command.env_remove(name);
    }
    let tool = files::name(Path::new(command.get_program()));
    let mut child = command
        .current_dir(work)
        .stdin(stdin)
        .stdout(Stdio::null())
        .stderr(log.try_clone()?)
        .spawn()?;
    let status = child.wait_timeout(Duration::from_secs(300))?;
    if status.is_some_and(|status| status.success()) {
        return Ok(());
    }
    let _ = child.kill().and_then(|()| child.wait());
    let mut said = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut said)?;
    let ending = status.map_or("it did not finish".to_owned(), |status| status.to_string());
    Err(std::io::Error::other(format!(
        "{tool} failed ({ending}): {}",
        crate::support::text::excerpt(&crate::support::text::from_output(&said), 5)
    )))
}

fn write_jar(classes: &Path, jar: &Path) -> std::io::Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(jar)?);
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file("META-INF/MANIFEST.MF", stored)?;
    zip.write_all(b"Manifest-Version: 1.0\nPremain-Class: grader.Plain\n")?;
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
