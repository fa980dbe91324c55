//! The numbers of the signals that end a program which has crashed.

pub const SIGILL: i32 = 4;
pub const SIGTRAP: i32 = 5;
pub const SIGABRT: i32 = 6;
pub const SIGBUS: i32 = if cfg!(target_os = "macos") { 10 } else { 7 };
pub const SIGFPE: i32 = 8;
pub const SIGSEGV: i32 = 11;
