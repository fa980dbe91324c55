//! What Python's common exceptions usually mean.

use crate::languages::advice::{Advice, Symptom};
use crate::model::observation::Thrown;
use crate::support::text;

pub struct PythonAdvice;

impl Advice for PythonAdvice {
    fn advise(&self, symptom: &Symptom<'_>) -> Option<String> {
        let Symptom::Crash(thrown) = symptom else {
            return None;
        };
        let advice = match thrown.name.as_str() {
            "EOFError" => "It tried to read more than there is.",
            "RecursionError" => {
                "A method keeps calling itself and never reaches a case that stops."
            }
            "MemoryError" => "Look for something that grows without end.",
            "IndexError" => "Indexes run from 0 to one less than the length.",
            _ => return None,
        };
        Some(advice.to_owned())
    }

    fn doubt_about_error(&self, message: &str) -> Option<String> {
        let doubt = "It has an f-string that a newer Python may accept.";
        message.contains("f-string").then(|| doubt.to_owned())
    }

    fn doubt_about_crash(&self, thrown: &Thrown) -> Option<String> {
        let doubt = format!(
            "It needs a module that is not here ({}).",
            text::clip(&thrown.message, 100)
        );
        thrown.is("ModuleNotFoundError").then_some(doubt)
    }
}
