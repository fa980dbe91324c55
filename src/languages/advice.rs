//! The parts of feedback that only a language can word. The judge notices what went wrong, and asks
//! the language what a beginner should do about it.

use super::Settings;
use crate::model::observation::Thrown;
use crate::model::value::Value;
use crate::syntax::SourceFile;
use crate::syntax::outline::Member;

/// Every method is pure, and has a default that suits any language.
pub trait Advice: Sync {
    /// Returns the likely cause and its cure. No advice is better than false advice.
    fn advise(&self, _symptom: &Symptom<'_>) -> Option<String> {
        None
    }

    /// Says what a program did when it ended with `thrown`, in words that can follow "The program".
    fn describe_crash(&self, thrown: &Thrown) -> String {
        format!("stopped with {}", thrown.summary())
    }

    /// Returns a reason to think that the program would not have crashed on the student's machine.
    fn doubt_about_crash(&self, _thrown: &Thrown) -> Option<String> {
        None
    }

    /// Returns a reason to think that code with this error compiles on the student's machine.
    fn doubt_about_error(&self, _message: &str) -> Option<String> {
        None
    }

    /// Explains that none of `files` can be started.
    fn describe_no_entry_point<'a>(
        &self,
        _files: &[&'a SourceFile],
        _settings: &Settings,
    ) -> NoEntryPoint<'a> {
        NoEntryPoint {
            message: "There is no `main` function to run.",
            near_miss: None,
        }
    }

    /// Removes from a compiler's message what would only distract a beginner.
    fn tidy_compile_error(&self, message: String) -> String {
        message
    }

    /// Blanks whatever differs from run to run in a program's output, before it is shown.
    fn mask_addresses(&self, output: &str) -> String {
        output.to_owned()
    }

    /// Returns whether a line of stderr is a stack frame outside the submission. `is_submitted`
    /// says whether a file of a given name was compiled with the submission.
    fn is_foreign_frame(&self, _line: &str, _is_submitted: &dyn Fn(&str) -> bool) -> bool {
        false
    }
}

/// The advice of a language that has none of its own.
pub struct NoAdvice;

impl Advice for NoAdvice {}

/// Something that went wrong.
pub enum Symptom<'a> {
    CompileError(CompileErrorInProject<'a>),
    Crash(&'a Thrown),
    /// A crash in a test's own code, outside the student's.
    CrashInTest(&'a Thrown),
    /// A crash on a case, which the place of the case's input may explain.
    CrashOnInput {
        thrown: &'a Thrown,
        /// The file that holds the input. Without one, the input is on stdin.
        input_file: Option<&'a str>,
        files: &'a [&'a SourceFile],
    },
    /// The output is wrong. `actual` has been through [`Advice::mask_addresses`].
    WrongText {
        expected: &'a str,
        actual: &'a str,
    },
    /// A call returned another value than expected, after printing `printed`.
    WrongValue {
        expected: &'a Value,
        actual: &'a Value,
        printed: &'a str,
    },
    /// Digits were printed where letters were expected.
    DigitsForLetters,
    /// The output file is empty. These are the files of the program.
    EmptyOutputFile(&'a [&'a SourceFile]),
    /// A number is right, except that its fraction is missing.
    DroppedFraction,
    /// A method returned nothing where a value was expected.
    ReturnedNothing,
    /// A method under test ended the whole program.
    ExitInCall,
    /// This method is named almost like a constructor that is missing.
    MethodForConstructor(&'a Member),
    WindowNeverShown,
    ExitBeforeWindow,
    BlankWindow,
    WrongAfterResize,
}

pub struct CompileErrorInProject<'a> {
    /// The compiler's whole message, with single spaces.
    pub message: &'a str,
    /// The name of the file that the error is in, if that is the course's.
    pub course_file: Option<&'a str>,
}

pub struct NoEntryPoint<'a> {
    pub message: &'static str,
    pub near_miss: Option<NearMiss<'a>>,
}

/// A declaration that was probably meant to be the entry point.
pub struct NearMiss<'a> {
    pub file: &'a SourceFile,
    pub line: usize,
    pub advice: String,
    /// Why a person should look, if it may well start on the student's machine.
    pub doubt: Option<String>,
}
