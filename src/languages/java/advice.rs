//! Feedback in Java's own terms.

mod compile_errors;
mod exceptions;

use std::sync::LazyLock;

use regex::Regex;

use super::syntax::{RELAXED_MAIN_RELEASE, is_main};
use crate::languages::Settings;
use crate::languages::advice::{Advice, NearMiss, NoEntryPoint, Symptom};
use crate::model::observation::Thrown;
use crate::syntax::SourceFile;
use crate::syntax::constructs::last_word;

/// What takes the place of the number in `Name@1b6d3586`, which differs from run to run.
const MASKED_ADDRESS: &str = "@…";

pub struct JavaAdvice;

impl Advice for JavaAdvice {
    fn advise(&self, symptom: &Symptom<'_>) -> Option<String> {
        let advice = match symptom {
            Symptom::CompileError(error) => return compile_errors::advise(error),
            Symptom::Crash(thrown) => exceptions::usual_cause(thrown)?,
            Symptom::CrashOnInput {
                thrown,
                input_file,
                files,
            } => {
                return exceptions::cause_in_input(thrown, *input_file, files);
            }
            Symptom::WrongText { expected, actual } => {
                if !actual.contains(MASKED_ADDRESS) || expected.contains('@') {
                    return None;
                }
                "Text such as Name@… is how Java shows an array, or an object with no \
                 `public String toString()` of its own."
            }
            Symptom::WrongValue { .. } | Symptom::CrashInTest(_) => return None,
            Symptom::DigitsForLetters => {
                "Those look like character codes. Arithmetic on a char gives an int: cast it back \
                 with (char)."
            }
            Symptom::EmptyOutputFile(files) => {
                if files.iter().any(|file| may_close_a_writer(&file.text)) {
                    return None;
                }
                "Nothing closes the writer. Call close() on it when you are done, or \
                 what you wrote is lost."
            }
            Symptom::DroppedFraction => {
                "The fraction is lost. Dividing one int by another drops it, and so does a cast to int."
            }
            Symptom::ReturnedNothing => {
                "The method is `void`. It must return its result, not print it."
            }
            Symptom::ExitInCall => {
                "A method hands back its result with `return`. It should not call System.exit."
            }
            Symptom::MethodForConstructor(method) => {
                return Some(format!(
                    "`{method}` is a method. A constructor has exactly its class's name and no \
                     return type."
                ));
            }
            Symptom::WindowNeverShown => "Call setVisible(true) on it.",
            Symptom::ExitBeforeWindow => "Leave the window open: do not call System.exit.",
            Symptom::BlankWindow => {
                "Check that the component is added to the window, and that `paint` or \
                 `paintComponent` is spelled exactly so."
            }
            Symptom::WrongAfterResize => {
                "Work out every position and size from getWidth() and getHeight(), each time you \
                 paint."
            }
        };
        Some(advice.to_owned())
    }

    fn describe_crash(&self, thrown: &Thrown) -> String {
        // The message of this error says where memory happened to run out, which can vary.
        if thrown.is("OutOfMemoryError") {
            format!("threw {}", thrown.name)
        } else {
            format!("threw {}", thrown.summary())
        }
    }

    fn describe_no_entry_point<'a>(
        &self,
        files: &[&'a SourceFile],
        settings: &Settings,
    ) -> NoEntryPoint<'a> {
        NoEntryPoint {
            message: "There is no `public static void main(String[] args)` to run.",
            near_miss: files
                .iter()
                .find_map(|file| misdeclared_main(file, super::release(settings))),
        }
    }

    fn doubt_about_error(&self, message: &str) -> Option<String> {
        if message.contains("or higher to enable") || message.contains("preview feature") {
            Some("It uses a feature of a newer Java than the rubric's `release`.".to_owned())
        } else if message.starts_with("package javafx") {
            Some("It imports JavaFX, which is not part of the JDK here.".to_owned())
        } else {
            None
        }
    }

    fn tidy_compile_error(&self, message: String) -> String {
        compile_errors::tidy(message)
    }

    fn mask_addresses(&self, output: &str) -> String {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"([0-9A-Za-z_;])@[0-9a-f]{5,8}").expect("the pattern is fixed")
        });
        // Most output has no address, and is spared the making of the pattern.
        if !output.contains('@') {
            return output.to_owned();
        }
        ADDRESS
            .replace_all(output, format!("${{1}}{MASKED_ADDRESS}"))
            .into_owned()
    }

    /// A frame is written as a tab and `at package.Class.method(File.java:12)`.
    fn is_foreign_frame(&self, line: &str, is_submitted: &dyn Fn(&str) -> bool) -> bool {
        let Some(frame) = line.strip_prefix("\tat ") else {
            return line.starts_with("\t... ");
        };
        let Some((method, location)) = frame.rsplit_once('(') else {
            return true;
        };
        let file = location.split(':').next().unwrap_or_default();
        method.starts_with("grader.") || method.starts_with("java") || !is_submitted(file)
    }
}

fn may_close_a_writer(source: &str) -> bool {
    let closers = [".close(", ".flush("]
        .into_iter()
        .flat_map(|call| source.match_indices(call));
    let is_reader = |name: &str| {
        ["Scanner", "Reader"]
            .iter()
            .any(|class| source.contains(&format!("{class} {name}")))
    };
    let mut closed = closers.map(|(at, _)| last_word(&source[..at]));
    closed.any(|name| name.is_empty() || !is_reader(name))
        || ["try (", "try(", "Files.write"]
            .iter()
            .any(|sign| source.contains(sign))
}

fn misdeclared_main(file: &SourceFile, release: u32) -> Option<NearMiss<'_>> {
    let mut members = file.outline.classes.iter().flat_map(|class| &class.members);
    let main = members.find(|member| member.name.eq_ignore_ascii_case("main"))?;
    let mut near_miss = NearMiss {
        file,
        line: main.line,
        advice: format!(
            "`{main}` is close, but Java starts only a `main` that is declared just so."
        ),
        doubt: None,
    };
    if is_main(main, RELAXED_MAIN_RELEASE) {
        near_miss.advice = format!(
            "`{main}` is close, but this assignment is for Java {release}, which starts only a \
             `main` that is declared just so, inside a class."
        );
        near_miss.doubt = Some(format!(
            "`{main}` would start on Java {RELAXED_MAIN_RELEASE}, but the rubric's `release` is {release}."
        ));
    }
    Some(near_miss)
}
