//! The lines that a generator prints.

use super::{CHECK, last_behaviour, load};
use crate::rubric::{Answer, WrittenCase, parse_generated};

const RUN: &str = "kind = 'run'\ncases = ['']";
const RUN_WITH_FILE: &str = "kind = 'run'\ncases = ['']\ninput_file = 'in.txt'";
const CALL: &str = "kind = 'call'\nsetup = 'new A()'\ncall = 'f()'";

fn generate(check: &str, printed: &str) -> Result<Vec<WrittenCase>, String> {
    let rubric = load(CHECK, check);
    let invocation = last_behaviour(&rubric).rules.invocation;
    parse_generated(printed, &invocation, &rubric.path, &rubric.language)
}

#[test]
fn a_line_is_an_input_or_a_call_or_a_table() {
    // The last two columns are the case's input and its call.
    let cases = [
        (RUN, "1 2", "1 2\n", ""),
        (RUN, "\n  \n1 2\r\n", "1 2\n", ""),
        (RUN, "{ input = '1 2' } ", "1 2", ""),
        (RUN_WITH_FILE, "1 2", "1 2", ""),
        (CALL, "g(1)", "", "g(1)"),
        (CALL, "{ input = 'x' }", "x", "f()"),
    ];
    for (check, printed, input, call) in cases {
        let generated = generate(check, printed).unwrap();
        let found = generated.iter().map(|written| {
            (
                std::str::from_utf8(&written.case.input).unwrap(),
                written.case.script.call(),
            )
        });
        assert_eq!(Vec::from_iter(found), [(input, call)], "{printed}");
    }
}

#[test]
fn a_table_may_give_an_answer_and_hide_its_case() {
    let generated = generate(RUN, "{ expect = '3', hidden = true }").unwrap();
    assert_eq!(generated[0].answer, Some(Answer::Text("3".to_owned())));
    assert!(generated[0].case.hidden);
}

#[test]
fn the_first_bad_line_is_named() {
    let cases = [
        (RUN, "\n", "it has no cases"),
        (RUN, "1\n\n{ input", "its line 3 is not a TOML table: "),
        (
            RUN,
            "{ expect = 3 }\n{",
            "on its line 1, output is text (put",
        ),
        (
            RUN,
            "{ inptu = '' }",
            "on its line 1, unknown key `inptu` (did",
        ),
        (CALL, "f()\nf(", "on its line 2, this Java cannot be read"),
    ];
    for (check, printed, expected) in cases {
        let error = generate(check, printed).err().unwrap();
        assert!(error.starts_with(expected), "{printed}: {error}");
    }
}
