//! The system calls that a program is refused.

use std::collections::BTreeMap;
use std::os::fd::OwnedFd;

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use super::{step, sys};
use crate::model::sandbox_level::SandboxLevel;

/// These calls are refused at every level.
const REFUSED: &[c_long] = &[
    // These reach the network and local servers.
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    // These reach other processes' memory, or leave the process group that is killed at the end.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_setsid,
    libc::SYS_setpgid,
    // These could rearrange the sandbox.
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_pivot_root,
    libc::SYS_chroot,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_open_by_handle_at,
    // These take memory or disk that the watchdog would not see, or that would outlive the program.
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_fallocate,
    // These reach parts of the kernel that no exercise needs.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_syslog,
];

/// These calls are refused where the user's files are in sight. Landlock guards a file's contents
/// but not its attributes, and before ABI 3 not even its length.
const REFUSED_WITHOUT_NAMESPACES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_mark,
    // These send signals or set priorities, and no argument tells whose process they are aimed at.
    libc::SYS_tkill,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// These older forms of the calls that change attributes are refused along with them.
#[cfg(target_arch = "x86_64")]
const OLD_FILE_CALLS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_FILE_CALLS: &[c_long] = &[];

/// The first argument of each of these calls is the id of the process that it acts on.
const CALLS_ON_A_PROCESS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// The rules for each call that a filter acts on. It always acts on a call with an empty list.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Of the refused calls, the supervisor of a series makes these for each program.
const NEEDED_IN_A_SERIES: &[c_long] = &[libc::SYS_mount, libc::SYS_umount2, libc::SYS_setsid];

pub fn confine(level: SandboxLevel) -> Result<(), String> {
    refuse_all_but(level, &[])
}

/// The kernel takes long to apply the whole filter. So the supervisor of a series takes most of it
/// upon itself, once, and each program inherits that and calls [`confine_program_of_series`].
pub fn confine_supervisor_of_series() -> Result<(), String> {
    refuse_all_but(SandboxLevel::Namespaces, NEEDED_IN_A_SERIES)
}

pub fn confine_program_of_series() -> Result<(), String> {
    let mut rules = Rules::new();
    refuse_always(&mut rules, NEEDED_IN_A_SERIES);
    let refusals = step("build the seccomp filter", refusal_filter(rules))?;
    step("apply seccomp", seccompiler::apply_filter(&refusals))
}

fn refuse_all_but(level: SandboxLevel, spared: &[c_long]) -> Result<(), String> {
    let mut rules = step("build the seccomp filter", refusals_at(level))?;
    rules.retain(|call, _| !spared.contains(call));
    let refusals = step("build the seccomp filter", refusal_filter(rules))?;
    step("apply seccomp", seccompiler::apply_filter(&no_new_calls()))?;
    step("apply seccomp", seccompiler::apply_filter(&refusals))
}

/// Makes each read of stdin wait for an answer, and returns the descriptor that tells of them.
pub fn hold_reads_of_stdin() -> Result<OwnedFd, String> {
    let attempt = "watch the program's input, which needs Linux 5.5 or later";
    let mut rules = Rules::new();
    for call in [libc::SYS_read, libc::SYS_readv] {
        step(attempt, match_if(&mut rules, call, &[(0, Eq, 0)]))?;
    }
    // The library has no action for holding a call, so another is put in and then replaced.
    let architecture = step(attempt, std::env::consts::ARCH.try_into())?;
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Log,
        architecture,
    );
    let mut program: BpfProgram = step(attempt, filter.and_then(TryInto::try_into))?;
    for instruction in &mut program {
        let is_return = u32::from(instruction.code) == libc::BPF_RET | libc::BPF_K;
        if is_return && instruction.k == libc::SECCOMP_RET_LOG {
            instruction.k = libc::SECCOMP_RET_USER_NOTIF;
        }
    }
    step(attempt, sys::apply_filter_with_listener(&program))
}

fn refusals_at(level: SandboxLevel) -> Result<Rules, BackendError> {
    let mut rules = Rules::new();
    refuse_always(&mut rules, REFUSED);
    refuse_new_user_namespaces(&mut rules)?;
    refuse_socket_pairs_that_reach_outside(&mut rules)?;
    if level != SandboxLevel::Namespaces {
        refuse_always(&mut rules, REFUSED_WITHOUT_NAMESPACES);
        refuse_always(&mut rules, OLD_FILE_CALLS);
        refuse_acting_on_other_processes(&mut rules)?;
        refuse_truncating_without_writing(&mut rules)?;
    }
    Ok(rules)
}

fn refusal_filter(rules: Rules) -> Result<BpfProgram, BackendError> {
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture)?.try_into()
}

fn refuse_new_user_namespaces(rules: &mut Rules) -> Result<(), BackendError> {
    let new_user = libc::CLONE_NEWUSER as u64;
    match_if(rules, libc::SYS_clone, &[(0, MaskedEq(new_user), new_user)])
}

/// A managed runtime may need a stream pair for itself. A datagram pair could send to sockets
/// outside.
fn refuse_socket_pairs_that_reach_outside(rules: &mut Rules) -> Result<(), BackendError> {
    const SOCK_TYPE_MASK: u64 = 0xf;
    for socket_type in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        let has_type = (1, MaskedEq(SOCK_TYPE_MASK), socket_type as u64);
        match_if(rules, libc::SYS_socketpair, &[has_type])?;
    }
    let is_not_local = (0, Ne, libc::AF_UNIX as u64);
    match_if(rules, libc::SYS_socketpair, &[is_not_local])
}

fn refuse_acting_on_other_processes(rules: &mut Rules) -> Result<(), BackendError> {
    let own_pid = u64::from(std::process::id());
    for call in CALLS_ON_A_PROCESS {
        match_if(rules, *call, &[(0, Ne, 0), (0, Ne, own_pid)])?;
    }
    // These commands have the kernel signal any process.
    const F_SETOWN: u64 = 8;
    const F_SETOWN_EX: u64 = 15;
    const FIOSETOWN: u64 = 0x8901;
    const SIOCSPGRP: u64 = 0x8902;
    match_if(rules, libc::SYS_fcntl, &[(1, Eq, F_SETOWN)])?;
    match_if(rules, libc::SYS_fcntl, &[(1, Eq, F_SETOWN_EX)])?;
    match_if(rules, libc::SYS_ioctl, &[(1, Eq, FIOSETOWN)])?;
    match_if(rules, libc::SYS_ioctl, &[(1, Eq, SIOCSPGRP)])
}

/// O_TRUNC empties a file even if it is not opened for writing, which Landlock before ABI 3 allows.
fn refuse_truncating_without_writing(rules: &mut Rules) -> Result<(), BackendError> {
    let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
    // With both of its bits set, the access mode asks for neither reading nor writing.
    for access_mode in [libc::O_RDONLY, libc::O_ACCMODE] {
        let flags = (access_mode | libc::O_TRUNC) as u64;
        match_if(rules, libc::SYS_openat, &[(2, MaskedEq(mask), flags)])?;
        #[cfg(target_arch = "x86_64")]
        match_if(rules, libc::SYS_open, &[(1, MaskedEq(mask), flags)])?;
    }
    Ok(())
}

fn refuse_always(rules: &mut Rules, calls: &[c_long]) {
    rules.extend(calls.iter().map(|call| (*call, Vec::new())));
}

/// Makes the filter act on `call` when all the conditions hold. Each condition is the index of an argument, a
/// comparison, and the value to compare the argument with.
fn match_if(
    rules: &mut Rules,
    call: c_long,
    conditions: &[(u8, SeccompCmpOp, u64)],
) -> Result<(), BackendError> {
    let conditions = conditions
        .iter()
        .map(|(argument, test, value)| {
            SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, test.clone(), *value)
        })
        .collect::<Result<_, _>>()?;
    rules
        .entry(call)
        .or_default()
        .push(SeccompRule::new(conditions)?);
    Ok(())
}

/// Answers "no such call" to everything added since Linux 5.1, and to the x32 numbering. Libraries
/// then fall back on the older calls, which the rules above know, and a future kernel opens no gap.
fn no_new_calls() -> BpfProgram {
    const FIRST_NEW_CALL: u32 = 424;
    let statement = |code: u32, k: u32| sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    };
    let load_call_number = statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0);
    let skip_next_unless_new = sock_filter {
        jf: 1,
        ..statement(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, FIRST_NEW_CALL)
    };
    let answer = |action: u32| statement(libc::BPF_RET | libc::BPF_K, action);
    vec![
        load_call_number,
        skip_next_unless_new,
        answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        answer(libc::SECCOMP_RET_ALLOW),
    ]
}
