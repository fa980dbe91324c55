//! Measures what a supervisor's descendants use, as `/proc` shows it.

use std::fs;
use std::time::Duration;

use crate::sandbox::Usage;

/// This many tasks are assumed if the kernel's count cannot be read.
const ASSUMED_TASKS: u64 = 4096;

/// Adds up the usage of the supervisor and of all its descendants. The first `helper_count` of them
/// are the grader's own, each the oldest child of the last, so their memory and threads do not count.
pub fn of_descendants(supervisor: u32, helper_count: usize) -> Usage {
    let mut processes = process_tree(supervisor);
    for helper in processes.iter_mut().take(helper_count) {
        (helper.resident_pages, helper.threads) = (0, 0);
    }
    let cpu_ticks: u64 = processes.iter().map(|stat| stat.cpu_ticks).sum();
    let resident_pages: u64 = processes.iter().map(|stat| stat.resident_pages).sum();
    Usage {
        cpu: Duration::from_millis(cpu_ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: resident_pages * rustix::param::page_size() as u64,
        tasks: processes.iter().map(|stat| stat.threads).sum(),
        runnable: Some(processes.iter().any(has_runnable_thread)),
    }
}

/// Counts every user's threads and processes, which is an upper bound on this user's.
pub fn tasks_on_machine() -> u64 {
    // The file has three load averages and then `RUNNABLE/TOTAL`.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let total = load.split([' ', '/']).nth(4);
    total
        .and_then(|total| total.parse().ok())
        .unwrap_or(ASSUMED_TASKS)
}

/// The fields of `/proc/PID/stat` that matter here.
struct Stat {
    pid: u32,
    runnable: bool,
    parent: u32,
    /// The CPU time of the process and of its children that have ended.
    cpu_ticks: u64,
    threads: u64,
    start_ticks: u64,
    resident_pages: u64,
}

/// Returns the process `root` and all its descendants, by generation and then by age.
fn process_tree(root: u32) -> Vec<Stat> {
    let mut others = read_stats("/proc");
    others.sort_by_key(|stat| stat.start_ticks);
    let mut tree: Vec<Stat> = others.extract_if(.., |stat| stat.pid == root).collect();
    let mut visited = 0;
    while visited < tree.len() {
        let parent = tree[visited].pid;
        tree.extend(others.extract_if(.., |stat| stat.parent == parent));
        visited += 1;
    }
    tree
}

fn has_runnable_thread(process: &Stat) -> bool {
    if process.runnable {
        return true;
    }
    let threads = read_stats(&format!("/proc/{}/task", process.pid));
    threads.iter().any(|thread| thread.runnable)
}

/// Reads the `stat` file of each process or thread in `folder`, and skips any that has gone.
fn read_stats(folder: &str) -> Vec<Stat> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries
        .flatten()
        .filter_map(|entry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            parse_stat(pid, &String::from_utf8_lossy(&stat))
        })
        .collect()
}

fn parse_stat(pid: u32, stat: &str) -> Option<Stat> {
    // The program chooses its own name, which is in brackets, so only the last bracket is sure.
    let (_, after_name) = stat.rsplit_once(") ")?;
    let fields: Vec<&str> = after_name.split(' ').collect();
    // The numbers are those of proc(5), in which the state that follows the name is field 3.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Stat {
        pid,
        runnable: matches!(fields.first(), Some(&("R" | "D"))),
        parent: field(4)? as u32,
        cpu_ticks: (14..=17).map(field).sum::<Option<u64>>()?,
        threads: field(20)?,
        start_ticks: field(22)?,
        resident_pages: field(24)?,
    })
}
