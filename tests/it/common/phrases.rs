//! These helpers look for phrases in the text that the grader writes.

/// Returns whether `text` has `phrase`, wherever its lines were wrapped. A match may not begin or
/// end inside a number, so "10 / 10" does not say "0 / 10".
#[track_caller]
pub fn says(text: &str, phrase: &str) -> bool {
    let text = with_single_spaces(text);
    let phrase = with_single_spaces(phrase);
    assert!(!phrase.is_empty(), "every text has the empty phrase");
    let is_inside_a_number = |index: usize| {
        text[..index].ends_with(|c: char| c.is_ascii_digit())
            && text[index..].starts_with(|c: char| c.is_ascii_digit())
    };
    text.match_indices(&phrase)
        .any(|(start, _)| !is_inside_a_number(start) && !is_inside_a_number(start + phrase.len()))
}

fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Fails unless `text` [`says`] each of the phrases.
#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    assert!(!phrases.is_empty(), "there is no phrase to look for");
    for phrase in phrases {
        assert!(says(text, phrase), "no {phrase:?} in:\n{text}");
    }
}

#[test]
#[should_panic(expected = "the empty phrase")]
fn an_empty_phrase_is_refused() {
    assert_says("any text", &[" \n"]);
}

#[test]
#[should_panic(expected = "no phrase")]
fn an_empty_list_of_phrases_is_refused() {
    assert_says("any text", &[]);
}

#[test]
fn a_phrase_does_not_match_part_of_a_number() {
    assert!(says("Score: 10 /\n  100", "10 / 100"));
    assert!(!says("Score: 10 / 100", "0 / 100"));
    assert!(!says("Score: 10 / 100", "10 / 10"));
}
