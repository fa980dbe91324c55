//! The system calls that a program is refused.

use std::collections::BTreeMap;

use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use super::step;
use crate::sandbox::Level;

/// Refused at every level.
const REFUSED: &[c_long] = &[
    // The network, and local servers.
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    // Other processes' memory, and leaving the process group that is killed at the end.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_setsid,
    libc::SYS_setpgid,
    // Rearranging the sandbox.
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_pivot_root,
    libc::SYS_chroot,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_open_by_handle_at,
    // Memory or disk that the watchdog would not see, or that would outlive the program.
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
    // Parts of the kernel that no exercise needs.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_syslog,
];

/// Refused where the user's files are in sight: Landlock guards contents, not attributes, and
/// before ABI 3 not even length.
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
    // Signals and priorities for which no argument tells whose they are.
    libc::SYS_tkill,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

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

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub fn confine(level: Level) -> Result<(), String> {
    let refusals = step("build the seccomp filter", refusals(level))?;
    step("apply seccomp", seccompiler::apply_filter(&no_new_calls()))?;
    step("apply seccomp", seccompiler::apply_filter(&refusals))
}

fn refusals(level: Level) -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let mut rules: Rules = REFUSED.iter().map(|call| (*call, Vec::new())).collect();
    let new_user = libc::CLONE_NEWUSER as u64;
    refuse_if(
        &mut rules,
        libc::SYS_clone,
        &[(0, MaskedEq(new_user), new_user)],
    )?;
    // Java needs a stream pair for itself. A datagram pair could send to sockets outside.
    refuse_if(
        &mut rules,
        libc::SYS_socketpair,
        &[(1, MaskedEq(0xf), libc::SOCK_DGRAM as u64)],
    )?;
    refuse_if(
        &mut rules,
        libc::SYS_socketpair,
        &[(1, MaskedEq(0xf), libc::SOCK_RAW as u64)],
    )?;
    refuse_if(
        &mut rules,
        libc::SYS_socketpair,
        &[(0, Ne, libc::AF_UNIX as u64)],
    )?;

    if level != Level::Namespaces {
        rules.extend(
            REFUSED_WITHOUT_NAMESPACES
                .iter()
                .chain(OLD_FILE_CALLS)
                .map(|call| (*call, Vec::new())),
        );
        let own = u64::from(std::process::id());
        let aimed_at_a_process = [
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
        for call in aimed_at_a_process {
            refuse_if(&mut rules, call, &[(0, Ne, 0), (0, Ne, own)])?;
        }
        // F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP have the kernel signal any process.
        for (call, command) in [
            (libc::SYS_fcntl, 8),
            (libc::SYS_fcntl, 15),
            (libc::SYS_ioctl, 0x8901),
            (libc::SYS_ioctl, 0x8902),
        ] {
            refuse_if(&mut rules, call, &[(1, Eq, command)])?;
        }
        // Opening to read with O_TRUNC empties a file, which Landlock before ABI 3 allows.
        let (mode, truncate) = (
            (libc::O_ACCMODE | libc::O_TRUNC) as u64,
            libc::O_TRUNC as u64,
        );
        for flags in [truncate, mode] {
            refuse_if(&mut rules, libc::SYS_openat, &[(2, MaskedEq(mode), flags)])?;
            #[cfg(target_arch = "x86_64")]
            refuse_if(&mut rules, libc::SYS_open, &[(1, MaskedEq(mode), flags)])?;
        }
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}

/// Refuses `call` when all the conditions on its arguments hold.
fn refuse_if(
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
    let instruction = |code: u32, jt: u8, jf: u8, k: u32| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, 0),
        instruction(
            libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K,
            0,
            1,
            FIRST_NEW_CALL,
        ),
        instruction(
            libc::BPF_RET | libc::BPF_K,
            0,
            0,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        ),
        instruction(libc::BPF_RET | libc::BPF_K, 0, 0, libc::SECCOMP_RET_ALLOW),
    ]
}
