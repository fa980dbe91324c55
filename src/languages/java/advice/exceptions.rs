//! What Java's common exceptions usually mean.

use crate::model::observation::Thrown;
use crate::syntax::SourceFile;

pub fn usual_cause(thrown: &Thrown) -> Option<&'static str> {
    Some(match thrown.name.as_str() {
        "NoSuchElementException" => "It tried to read more than there is.",
        "InputMismatchException" => {
            "The next input is not of the type that was read: nextInt cannot read a decimal or a \
             word."
        }
        "NumberFormatException" if thrown.message.ends_with("\"\"") => {
            "It read an empty line. After nextInt, the next nextLine returns the rest of that same \
             line."
        }
        "NullPointerException" => {
            "A variable is still null. Check that it is given an object, and that a local variable \
             does not hide the field."
        }
        "StackOverflowError" => {
            "A method keeps calling itself and never reaches a case that stops."
        }
        "OutOfMemoryError" => "Look for something that grows without end.",
        "ArithmeticException" => "A whole number cannot be divided by 0.",
        _ if thrown.is("IndexOutOfBoundsException") => {
            "Indexes run from 0 to one less than the length."
        }
        _ => return None,
    })
}

/// Explains the exceptions whose cause depends on whether the input is in a file or on stdin.
pub fn cause_in_input(
    thrown: &Thrown,
    input_file: Option<&str>,
    files: &[&SourceFile],
) -> Option<String> {
    let source_has = |text: &str| files.iter().any(|file| file.text.contains(text));
    Some(match (thrown.name.as_str(), input_file) {
        ("NoSuchElementException", Some(file)) if source_has("System.in") => {
            format!("The input is in the file {file}. Nothing is typed, so System.in is empty.")
        }
        ("NoSuchElementException", Some(file)) if source_has(&format!("Scanner(\"{file}\")")) => {
            format!(
                "`new Scanner(\"{file}\")` reads those letters, not the file. Write \
                 `new Scanner(new File(\"{file}\"))`."
            )
        }
        ("NoSuchElementException", None) if source_has(".close()") && source_has("System.in") => {
            "It read past the end of the input, or after a Scanner was closed: closing one closes \
             System.in for them all."
                .to_owned()
        }
        ("FileNotFoundException" | "NoSuchFileException", Some(file)) => {
            format!("Open the input by the plain name {file}, with no folder before it.")
        }
        _ => return None,
    })
}
