//! How a program ended, in the terms of Unix on every system, so that marks and feedback agree.

use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use crate::model::observation::Ending;
use crate::model::signals::{SIGABRT, SIGFPE, SIGILL, SIGSEGV};
use crate::support::error::Fault;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    /// It is a fault if the system ended the program for a reason that is not known to be a crash.
    pub(super) fn of_program(status: ExitStatus) -> Result<Self, Fault> {
        match Self::from(status) {
            Self::Code(code) if cfg!(windows) => Self::from_windows(code.cast_unsigned()),
            exit => Ok(exit),
        }
    }

    /// Windows has no signals. A process that crashes exits with the number of the exception.
    fn from_windows(status: u32) -> Result<Self, Fault> {
        const BREAKPOINT: u32 = 0x8000_0003;
        const ACCESS_VIOLATION: u32 = 0xC000_0005;
        const ILLEGAL_INSTRUCTION: u32 = 0xC000_001D;
        const FLOAT_DIVIDE_BY_ZERO: u32 = 0xC000_008E;
        const INTEGER_DIVIDE_BY_ZERO: u32 = 0xC000_0094;
        const INTEGER_OVERFLOW: u32 = 0xC000_0095;
        const PRIVILEGED_INSTRUCTION: u32 = 0xC000_0096;
        const STACK_OVERFLOW: u32 = 0xC000_00FD;
        const HEAP_CORRUPTION: u32 = 0xC000_0374;
        // `abort` ends a program with this one.
        const STACK_BUFFER_OVERRUN: u32 = 0xC000_0409;
        const INVALID_C_PARAMETER: u32 = 0xC000_0417;
        Ok(match status {
            ACCESS_VIOLATION | STACK_OVERFLOW => Self::Signal(SIGSEGV),
            FLOAT_DIVIDE_BY_ZERO | INTEGER_DIVIDE_BY_ZERO | INTEGER_OVERFLOW => {
                Self::Signal(SIGFPE)
            }
            BREAKPOINT | ILLEGAL_INSTRUCTION | PRIVILEGED_INSTRUCTION => Self::Signal(SIGILL),
            HEAP_CORRUPTION | STACK_BUFFER_OVERRUN | INVALID_C_PARAMETER => Self::Signal(SIGABRT),
            0xC000_0000..=0xCFFF_FFFF => {
                return Err(Fault(format!(
                    "Windows ended the program with the error {status:#X}. A virus scanner may have \
                     blocked it, or the folder of your compiler's DLLs may not be first on PATH"
                )));
            }
            // Unix keeps only the last byte of a status.
            _ => Self::Code(i32::from(status as u8)),
        })
    }
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Code(status.code().unwrap_or(-1))
    }
}

impl From<Exit> for Ending {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Code(status) => Self::Exited(status),
            Exit::Signal(signal) => Self::Signalled(signal),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_of_windows_is_read_as_unix_would_give_it() {
        let cases = [
            (0, Some(Exit::Code(0))),
            (3, Some(Exit::Code(3))),
            (-1, Some(Exit::Code(255))),
            (-1_073_741_819, Some(Exit::Signal(SIGSEGV))),
            (-1_073_741_571, Some(Exit::Signal(SIGSEGV))),
            (-1_073_741_676, Some(Exit::Signal(SIGFPE))),
            (-1_073_740_791, Some(Exit::Signal(SIGABRT))),
            // A library is missing or is blocked, which is no fault of the program's.
            (-1_073_741_515, None),
            (-1_073_741_790, None),
        ];
        for (status, exit) in cases {
            let read = Exit::from_windows(i32::cast_unsigned(status));
            assert_eq!(read.ok(), exit, "{status}");
        }
    }
}
