//! The calls to Windows that the standard library lacks, each behind a safe function.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::ptr;
use std::time::Duration;

use ntapi::ntexapi::{
    NtQuerySystemInformation, SYSTEM_PROCESS_INFORMATION, SystemProcessInformation,
};
use ntapi::ntpsapi::NtResumeProcess;
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};

use crate::support::limits::TASKS;

/// Windows refuses a job more processes than this. The watchdog stops a program at half as many,
/// but it looks only now and then.
const MAX_PROCESSES: usize = 2 * TASKS as usize;

/// No path on Windows has more characters than this.
const MAX_PATH_LENGTH: usize = 32_768;

pub struct Job(OwnedHandle);

/// This is `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for every process that a job may have.
#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl Job {
    /// Makes a job whose processes end when it is dropped, and show no window when they crash.
    pub fn new() -> io::Result<Self> {
        // SAFETY: Both arguments may be null.
        let handle = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: The handle is new, so nothing else owns it.
        let job = Self(unsafe { OwnedHandle::from_raw_handle(handle) });
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        limits.BasicLimitInformation.ActiveProcessLimit = MAX_PROCESSES as u32;
        // SAFETY: The pointer and the size are those of the struct that this class takes.
        succeeded(unsafe {
            SetInformationJobObject(
                handle,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(job)
    }

    pub fn add(&self, child: &Child) -> io::Result<()> {
        // SAFETY: Both handles stay open while they are borrowed.
        succeeded(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle())
        })
    }

    /// Returns the processes of the job that have not ended.
    pub fn process_ids(&self) -> Vec<usize> {
        let mut list = ProcessIdList {
            assigned: 0,
            listed: 0,
            ids: [0; MAX_PROCESSES],
        };
        // SAFETY: The list has the layout that this class fills, and the size is its own.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicProcessIdList,
                (&raw mut list).cast(),
                size_of_val(&list) as u32,
                ptr::null_mut(),
            );
        }
        list.ids.into_iter().take(list.listed as usize).collect()
    }

    pub fn terminate(&self) {
        // SAFETY: The handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

fn succeeded(outcome: i32) -> io::Result<()> {
    if outcome == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Lets a process run that was started suspended.
pub fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: The handle stays open while the child is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle().cast()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!(
            "it could not be resumed ({status:#X})"
        ))),
    }
}

pub struct ProcessEntry {
    pub id: usize,
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub threads: u64,
}

/// Lists the machine's processes. The list is empty if Windows does not give one.
pub fn all_processes() -> Vec<ProcessEntry> {
    let list = process_list();
    let mut processes = Vec::new();
    let mut offset = 0;
    while offset + size_of::<SYSTEM_PROCESS_INFORMATION>() <= size_of_val(&list[..]) {
        // SAFETY: The entry lies within the list, and any bytes are valid in it and in its unions.
        let (entry, ticks) = unsafe {
            let start = list.as_ptr().byte_add(offset);
            let entry = start.cast::<SYSTEM_PROCESS_INFORMATION>().read_unaligned();
            (
                entry,
                entry.UserTime.QuadPart() + entry.KernelTime.QuadPart(),
            )
        };
        processes.push(ProcessEntry {
            id: entry.UniqueProcessId.addr(),
            cpu: Duration::from_nanos(ticks.unsigned_abs() * 100),
            resident_bytes: entry.WorkingSetSize as u64,
            threads: entry.NumberOfThreads.into(),
        });
        if entry.NextEntryOffset == 0 {
            break;
        }
        offset += entry.NextEntryOffset as usize;
    }
    processes
}

/// Returns the chain of entries that Windows gives. It is made of words, which keeps it aligned.
fn process_list() -> Vec<u64> {
    let mut list = vec![0_u64; 64 * 1024];
    loop {
        let mut needed_bytes = 0;
        // SAFETY: The pointer and the size are those of the list.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                list.as_mut_ptr().cast(),
                size_of_val(&list[..]) as u32,
                &mut needed_bytes,
            )
        };
        match status {
            0.. => return list,
            STATUS_INFO_LENGTH_MISMATCH => list.resize(2 * list.len(), 0),
            _ => return Vec::new(),
        }
    }
}

/// Returns the path with the short name of each of its parts, such as `C:\Users\UKASZ~1`. A part
/// that has no short name stays as it is.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = vec![0; MAX_PATH_LENGTH];
    // SAFETY: The first text ends in a zero, and the length is that of the second.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let written = short.get(..length as usize).filter(|_| length > 0)?;
    Some(OsString::from_wide(written).into())
}
