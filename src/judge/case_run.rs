//! One run of one case, and what can be read from it without knowing the answer.

use crate::model::observation::{CollectedFile, Ending, Observation};
use crate::model::results::LabelledText;
use crate::rubric::{Answer, Behaviour, Case, Echo, Invocation, WantedException};
use crate::support::{binary, text};

const MAX_GIVEN_LINES: usize = 20;
const MAX_GIVEN_FILES: usize = 10;

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub rules: &'a Behaviour,
    pub case: &'a Case,
    pub observation: &'a Observation,
}

impl CaseRun<'_> {
    /// Returns the text that is compared. It is `None` if that should be in a file which is missing
    /// or unusable.
    pub fn output(&self) -> Option<String> {
        let text = match (&self.rules.invocation, &self.observation.output_file) {
            (Invocation::Call(_), _) => self.printed_by_call(),
            (Invocation::Run(run), _) if run.output_file.is_none() => self.screen(run.echo),
            (Invocation::Run(_), CollectedFile::File(bytes)) => text::from_output(bytes),
            (Invocation::Run(_), _) => return None,
        };
        Some(text::undo_windows_line_ends(text))
    }

    /// Returns the bytes that a program wrote, on stdout or in its output file.
    pub fn output_bytes(&self) -> Option<&[u8]> {
        match (self.rules.output_file(), &self.observation.output_file) {
            (None, _) => Some(&self.observation.stdout),
            (Some(_), CollectedFile::File(bytes)) => Some(bytes),
            (Some(_), _) => None,
        }
    }

    /// Returns the output if it is not text, and nothing in the rubric treats it as text.
    fn binary_output(&self) -> Option<&[u8]> {
        let bytes = self.output_bytes()?;
        // A stray zero in printed text is a common slip, and does not make the rest of it binary.
        let is_printed_text =
            self.rules.output_file().is_none() && std::str::from_utf8(bytes).is_ok();
        if self.rules.comparison.is_plain() && binary::is_binary(bytes) && !is_printed_text {
            Some(bytes)
        } else {
            None
        }
    }

    /// Returns whether the call under test was reached. A whole program has no set-up to get past.
    pub fn is_past_setup(&self) -> bool {
        self.observation.statements_at.len() >= self.case.script.statements.len()
    }

    /// Returns whether the case got as far as the code that it is there to test.
    pub fn began_work(&self) -> bool {
        self.is_past_setup()
            || self.observation.statements_at.len() > self.case.script.index_of_work()
    }

    /// Returns the answer that this run of the reference gives, if it can be an answer at all.
    pub fn as_answer(&self) -> Option<Answer> {
        match (&self.rules.invocation, &self.observation.ending) {
            (Invocation::Run(_), Ending::Exited(_)) => match self.binary_output() {
                Some(bytes) => Some(Answer::Bytes(bytes.into())),
                None => self.output().map(Answer::Text),
            },
            (Invocation::Call(call), Ending::Returned(_)) if call.prints => {
                self.output().map(Answer::Text)
            }
            (Invocation::Call(_), Ending::Returned(value)) => {
                Some(Answer::Value(value.as_answer()))
            }
            (Invocation::Call(call), Ending::Threw(thrown))
                if self.is_past_setup() && (call.syntax.is_deliberate)(thrown) =>
            {
                Some(Answer::Throws(WantedException::named(&thrown.name)))
            }
            _ => None,
        }
    }

    /// Shows the case as the student would enter it.
    pub fn given(&self) -> Vec<LabelledText> {
        let Self { rules, case, .. } = self;
        let args: Vec<String> = rules
            .args_for(case)
            .iter()
            .map(|argument| quoted_if_needed(argument))
            .collect();
        let setup = match &rules.invocation {
            Invocation::Run(_) => String::new(),
            Invocation::Call(call) => (call.syntax.show_setup)(case.script.setup()),
        };
        let mut labelled = vec![
            ("Case".to_owned(), case.name.clone().unwrap_or_default()),
            ("Arguments".to_owned(), args.join(" ")),
            ("Set-up".to_owned(), setup),
            labelled_input(
                rules.input_file().unwrap_or("Input"),
                &binary::show(&case.input),
            ),
        ];
        for (name, content) in case.files.iter().take(MAX_GIVEN_FILES) {
            labelled.push((name.clone(), binary::show(content)));
        }
        labelled
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| LabelledText {
                label: text::one_line(&label),
                text: text::excerpt(&text, MAX_GIVEN_LINES),
            })
            .collect()
    }

    fn printed_by_call(&self) -> String {
        let start = self.observation.statements_at.last().copied().unwrap_or(0);
        text::from_output(self.observation.stdout.get(start..).unwrap_or_default())
    }

    /// Returns stdout together with what typing the input would add to it on a terminal.
    fn screen(&self, echo: Echo) -> String {
        let stdout = &self.observation.stdout;
        if echo == Echo::None {
            return text::from_output(stdout);
        }
        let mut screen = Vec::new();
        let mut copied = 0;
        let input = text::from_output(&self.case.input);
        for (typed_at, line) in self.observation.typed_at.iter().zip(input.lines()) {
            screen.extend(stdout.get(copied..*typed_at).unwrap_or_default());
            copied = copied.max(*typed_at);
            if echo == Echo::Typed {
                screen.extend(line.bytes());
                screen.push(b'\n');
            } else if screen.last().is_some_and(|last| *last != b'\n') {
                screen.push(b'\n');
            }
        }
        screen.extend(stdout.get(copied..).unwrap_or_default());
        text::from_output(&screen)
    }
}

fn quoted_if_needed(argument: &str) -> String {
    if argument.is_empty() || argument.contains(' ') {
        format!("{argument:?}")
    } else {
        argument.to_owned()
    }
}

/// Many lines of one short word each are far easier to take in side by side.
fn labelled_input(label: &str, input: &str) -> (String, String) {
    let lines: Vec<&str> = input.lines().collect();
    let is_short_word = |line: &&str| (1..=12).contains(&line.len()) && !line.contains(' ');
    if lines.len() > 3 && lines.iter().all(is_short_word) {
        (format!("{label} (one to a line)"), lines.join(" "))
    } else {
        (label.to_owned(), input.to_owned())
    }
}
