//! The one-byte tags of the protocol. `Tag.java` has the same ones for the JVM's side.

/// What the grader asks of a JVM that waits for work.
pub mod command {
    pub const COMPILE: u8 = b'C';
    pub const LOAD: u8 = b'L';
    pub const CASE: u8 = b'K';
}

/// What one case does.
pub mod task {
    pub const RUN: u8 = b'R';
    pub const SCRIPT: u8 = b'S';
    pub const DRAW: u8 = b'D';
    pub const TESTS: u8 = b'T';
}

/// The kinds of expression in a script.
pub mod expression {
    pub const NULL: u8 = b'n';
    pub const BOOLEAN: u8 = b'b';
    pub const INT: u8 = b'i';
    pub const LONG: u8 = b'j';
    pub const DOUBLE: u8 = b'f';
    pub const CHAR: u8 = b'c';
    pub const STRING: u8 = b's';
    pub const VARIABLE: u8 = b'$';
    pub const LATEST_OBJECT: u8 = b'@';
    pub const CLASS: u8 = b'C';
    pub const CONSTANT: u8 = b'.';
    pub const CAST: u8 = b')';
    pub const LIST: u8 = b'l';
    pub const ARRAY: u8 = b'[';
    pub const NEW: u8 = b'N';
    pub const CALL: u8 = b'(';
}

/// The kinds of record that a JVM sends back.
pub mod record {
    pub const READY: u8 = b'R';
    pub const TYPED: u8 = b'K';
    pub const STATEMENT: u8 = b'S';
    pub const STDERR: u8 = b'E';
    pub const PICTURE: u8 = b'P';
    pub const EXITED: u8 = b'X';
    pub const RETURNED: u8 = b'V';
    pub const MISSING: u8 = b'M';
    pub const NO_WINDOW: u8 = b'W';
    pub const THREW: u8 = b'T';
    pub const DONE: u8 = b'Z';
    pub const BUILT: u8 = b'B';
    pub const BUILD_FAILED: u8 = b'F';
    pub const FAULT: u8 = b'!';
    pub const TEST_BEGAN: u8 = b'(';
    pub const TEST_ENDED: u8 = b')';
}

/// The kinds of value that a call returns.
pub mod value {
    pub const VOID: u8 = b'v';
    pub const NULL: u8 = b'n';
    pub const BOOLEAN: u8 = b'b';
    pub const INTEGER: u8 = b'i';
    pub const FLOAT: u8 = b'f';
    pub const CHAR: u8 = b'c';
    pub const STRING: u8 = b's';
    pub const OBJECT: u8 = b'o';
    pub const LIST_START: u8 = b'[';
    pub const SET_START: u8 = b'<';
    pub const MAP_START: u8 = b'{';
    pub const INSTANCE: u8 = b'@';
    pub const OPAQUE: u8 = b'?';
    pub const CUT_OFF: u8 = b'.';
    pub const LIST_END: u8 = b']';
}

/// How a test ended.
pub mod test_end {
    pub const PASSED: u8 = b'p';
    pub const SKIPPED: u8 = b's';
    pub const FAILED: u8 = b'f';
    pub const THREW: u8 = b't';
    pub const TIMED_OUT: u8 = b'o';
    pub const MISFIT: u8 = b'm';
}

/// Why there is no window to take a picture of.
pub mod no_window {
    pub const NEVER_MADE: u8 = b'm';
    pub const NEVER_SHOWN: u8 = b's';
    pub const NEEDS_ARGUMENTS: u8 = b'a';
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    /// Returns the name and the character of each constant in `source`, in order.
    fn constants(source: &str) -> Vec<[&str; 2]> {
        let constant = Regex::new(r"([A-Z_]+)(?:: u8)? = b?'(.)';").unwrap();
        constant
            .captures_iter(source)
            .map(|found| found.extract().1)
            .collect()
    }

    #[test]
    fn both_sides_have_the_same_tags() {
        let ours = constants(include_str!("tags.rs"));
        assert!(ours.contains(&["READY", "R"]));
        assert_eq!(ours, constants(include_str!("../../host/grader/Tag.java")));
    }
}
