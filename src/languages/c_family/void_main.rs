//! A `void main` leaves a chance exit status, which nobody sees at home. This makes it return 0.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::Language;

static VOID_MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bvoid(\s+main\s*\()").expect("the pattern is fixed"));
static BARE_RETURN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\breturn\s*;").expect("the pattern is fixed"));

/// Returns `text` with its `void main` made an `int main`, or `None` if it has none.
pub fn returning_zero(text: &str, language: &Language) -> Option<String> {
    if !VOID_MAIN.is_match(text) {
        return None;
    }
    let mut mended = VOID_MAIN.replace_all(text, "int $1").into_owned();
    let file = language.parse(String::new(), mended.clone());
    // The grammar may reject a legal file. Its `main` still returns 0 on reaching its end.
    if let Some((_, main)) = file.functions().find(|(name, _)| *name == "main") {
        let body = BARE_RETURN.replace_all(file.text_of(main), "return 0;");
        mended.replace_range(main.byte_range(), &body);
    }
    Some(mended)
}
