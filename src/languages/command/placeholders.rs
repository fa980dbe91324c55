//! Fills in `{main}`, `{sources}` and `{out}` in a command.

use crate::sandbox::CODE;

pub struct Placeholders<'a> {
    /// The path of the file to start from, below the code folder.
    pub main: &'a str,
    /// The paths of the files to compile, likewise.
    pub compiled: &'a [String],
    pub out_folder: &'a str,
}

impl Placeholders<'_> {
    pub fn expand(&self, command: &[String]) -> Vec<String> {
        let main = in_code_folder(self.main);
        let mut words = Vec::new();
        for word in command {
            if word == "{sources}" {
                words.extend(self.compiled.iter().map(|path| in_code_folder(path)));
            } else {
                words.push(
                    word.replace("{out}", self.out_folder)
                        .replace("{main}", &main),
                );
            }
        }
        words
    }
}

/// Returns the path by which a tool or a program finds a file of the submission.
pub fn in_code_folder(path: &str) -> String {
    format!("{CODE}/{path}")
}

pub fn is_unknown_placeholder(word: &str) -> bool {
    let rest = word.replace("{main}", "").replace("{out}", "");
    word != "{sources}" && rest.starts_with('{')
}
