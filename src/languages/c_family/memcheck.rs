//! Looks for leaks and bad accesses with valgrind.
//!
//! A sanitiser would be faster, but it finds leaks by tracing its own process, which the sandbox
//! refuses.

use std::time::Duration;

use roxmltree::{Document, Node};

use crate::languages::command::MemoryChecker;
use crate::model::observation::{Frame, Thrown};
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{Limits, MEGABYTE};

pub static VALGRIND: MemoryChecker = MemoryChecker {
    tool_name: "valgrind",
    how_to_install: "Install it, as with `sudo apt install valgrind`",
    args: &[
        "--quiet",
        "--vgdb=no",
        "--leak-check=full",
        "--show-leak-kinds=definite",
        "--child-silent-after-fork=yes",
        "--xml=yes",
        "--xml-file=../tmp/memcheck.xml",
    ],
    report_path: "../tmp/memcheck.xml",
    raise_limits,
    read_report,
};

/// valgrind cannot see where an array on the stack ends. With these, the compiler checks each index
/// into such an array, and runs an illegal instruction if it is wrong.
pub const COMPILER_ARGS: &[&str] = &[
    "-gdwarf-4",
    "-fsanitize=bounds",
    "-fsanitize-undefined-trap-on-error",
];

/// A program runs some tens of times slower under valgrind, which also takes time to start.
fn raise_limits(limits: Limits) -> Limits {
    Limits {
        cpu: limits.cpu * 20 + Duration::from_secs(10),
        memory_bytes: limits.memory_bytes * 2 + 512 * MEGABYTE,
        ..limits
    }
}

/// Returns the first error in valgrind's XML. Its name can follow "The program".
fn read_report(xml: &str) -> Result<Option<Thrown>, Fault> {
    // valgrind may itself stop soon after an error that damages the heap, and leave the XML open.
    let complete = match xml.split_once("</error>") {
        Some((start, _)) => format!("{start}</error></valgrindoutput>"),
        None => xml.to_owned(),
    };
    let document = Document::parse(&complete).or_fault("read valgrind's report")?;
    if !xml.contains("<error>") && !xml.contains("<state>FINISHED</state>") {
        return Err(Fault(
            "valgrind did not see the program to its end".to_owned(),
        ));
    }
    let mut reports = document.root_element().children();
    Ok(reports.find_map(|report| {
        let (name, advice) = describe(report)?;
        Some(Thrown {
            is_explicit: false,
            name,
            type_names: Vec::new(),
            message: advice.to_owned(),
            frames: frames_in(report),
        })
    }))
}

/// Returns what the program did, and what to do about it.
fn describe(report: Node<'_, '_>) -> Option<(String, &'static str)> {
    const CHECK_INDEX: &str = "Check the index, and the size that was asked for.";
    let kind = match report.tag_name().name() {
        "error" => text_of(report, "kind"),
        "fatal_signal" => text_of(report, "signame"),
        _ => return None,
    };
    let address = text_of(report, "auxwhat");
    let is_freed = address.contains("free'd") && address.contains("inside a block");
    let access = if kind == "InvalidWrite" {
        "wrote to"
    } else {
        "read"
    };
    let (what, advice) = match kind {
        "InvalidRead" | "InvalidWrite" if is_freed => (
            format!("{access} memory that it had already freed"),
            "Free memory only after its last use.",
        ),
        "InvalidRead" | "InvalidWrite" if address.contains("a block") => (
            format!("{access} memory outside what it had allocated"),
            CHECK_INDEX,
        ),
        "InvalidRead" | "InvalidWrite" | "InvalidJump" | "SIGSEGV" => (
            "used an address that is not its own".to_owned(),
            "Look for a null or unset pointer, or an index that is far out of range.",
        ),
        "SIGILL" | "SIGTRAP" => (
            "used an index outside its array".to_owned(),
            "Indexes run from 0 to one less than the length.",
        ),
        "InvalidFree" => (
            "freed memory twice, or memory that it had not allocated".to_owned(),
            "Free each allocation exactly once.",
        ),
        "MismatchedFree" => (
            "released memory in a way that does not match how it was allocated".to_owned(),
            "Pair `malloc` with `free`, `new` with `delete`, and `new[]` with `delete[]`.",
        ),
        "UninitCondition" | "UninitValue" | "SyscallParam" => (
            "used a value that was never set".to_owned(),
            "Give each variable and each element a value before reading it.",
        ),
        "Leak_DefinitelyLost" => (
            "leaked the memory that this line allocates".to_owned(),
            "Release it when it is no longer needed, before the last pointer to it is lost.",
        ),
        _ if report.has_tag_name("error") => {
            (format!("misused memory ({})", text_of(report, "what")), "")
        }
        _ => return None,
    };
    Some((what, advice))
}

fn frames_in(report: Node<'_, '_>) -> Vec<Frame> {
    let stack = report.children().find(|child| child.has_tag_name("stack"));
    let frames = stack
        .iter()
        .flat_map(Node::children)
        .filter(Node::is_element);
    frames
        .map(|frame| {
            // A build by the rubric's own command compiles in the working folder.
            let folder = text_of(frame, "dir");
            let in_working_folder = folder.rsplit_once("/work").map(|(_, below)| below);
            let path = format!(
                "{}/{}",
                in_working_folder.unwrap_or(folder),
                text_of(frame, "file")
            );
            Frame {
                file: if in_working_folder.is_some() {
                    path.trim_start_matches('/').to_owned()
                } else {
                    path
                },
                line: text_of(frame, "line").parse().unwrap_or(0),
                method: String::new(),
            }
        })
        .collect()
}

fn text_of<'a>(parent: Node<'a, '_>, tag: &str) -> &'a str {
    let child = parent.children().find(|child| child.has_tag_name(tag));
    child.and_then(|child| child.text()).unwrap_or_default()
}
