//! What Python's common exceptions usually mean.

use crate::languages::advice::{Advice, Symptom};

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
}
