//! What a supervisor's descendants use, as `/proc` shows it.

use std::fs;
use std::time::Duration;

use crate::sandbox::Usage;

/// The fields of `/proc/PID/stat` that matter here.
struct Stat {
    pid: u32,
    runnable: bool,
    parent: u32,
    /// Its own and its ended children's.
    cpu_ticks: u64,
    threads: u64,
    resident_pages: u64,
}

pub fn of_descendants(supervisor: u32) -> Usage {
    let mut others = read_all("/proc");
    let mut family: Vec<Stat> = others
        .extract_if(.., |stat| stat.pid == supervisor)
        .collect();
    let mut visited = 0;
    while let Some(parent) = family.get(visited).map(|stat| stat.pid) {
        family.extend(others.extract_if(.., |stat| stat.parent == parent));
        visited += 1;
    }
    let total = |field: fn(&Stat) -> u64| family.iter().map(field).sum::<u64>();
    let runnable = |stat: &Stat| {
        stat.runnable
            || read_all(&format!("/proc/{}/task", stat.pid))
                .iter()
                .any(|thread| thread.runnable)
    };
    Usage {
        cpu: Duration::from_millis(
            total(|stat| stat.cpu_ticks) * 1000 / rustix::param::clock_ticks_per_second(),
        ),
        resident_bytes: total(|stat| stat.resident_pages) * rustix::param::page_size() as u64,
        tasks: total(|stat| stat.threads),
        runnable: Some(family.iter().any(runnable)),
    }
}

/// Every user's threads and processes: an upper bound on this user's.
pub fn tasks_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split([' ', '/'])
        .nth(4)
        .and_then(|total| total.parse().ok())
        .unwrap_or(4096)
}

fn read_all(folder: &str) -> Vec<Stat> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            parse(
                pid,
                &String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?),
            )
        })
        .collect()
}

fn parse(pid: u32, stat: &str) -> Option<Stat> {
    // The name, in brackets, is the program's to choose. proc(5) numbers the state after it 3.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Stat {
        pid,
        runnable: matches!(fields.first(), Some(&("R" | "D"))),
        parent: field(4)? as u32,
        cpu_ticks: (14..=17).map(field).sum::<Option<u64>>()?,
        threads: field(20)?,
        resident_pages: field(24)?,
    })
}
