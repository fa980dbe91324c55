//! The messages that depend on how `serde` and `toml` word and place their errors. If these tests
//! fail after an upgrade, `reading.rs` and `reading/messages.rs` must be brought up to date.

use super::{CHECK, TOP, WHOLE, assert_each_has_one_mistake, mistakes_in};

#[test]
fn syntax_errors_get_help_for_their_cause() {
    let table = "
        title = “Sums”
        => 1 | this is not valid TOML | straight quotes

        title =\u{a0}'Sums'
        => 1 | this is not valid TOML | no-break space

        version = 1
        => 1 | this is not valid TOML | may be given once

        title = \"\\d\"
        => 1 | this is not valid TOML | backslashes in single quotes

        title = Sums and more
        => 1 | this is not valid TOML | text goes in quotes
    ";
    assert_each_has_one_mistake(TOP, table);
}

#[test]
fn the_parser_goes_on_after_a_syntax_error() {
    let mistakes = mistakes_in("title = one\nversion = 1\nlanguage = two\n");
    let lines = mistakes.iter().map(|mistake| mistake.line);
    assert_eq!(Vec::from_iter(lines), [1, 3]);
}

#[test]
fn unknown_keys_and_words_get_suggestions() {
    let table = "
        titel = 'Sums'
        => 1 | unknown key `titel` | did you mean `title`?

        [limits]
        unrelated = 1
        => 2 | unknown key `unrelated` | choose from `cpu`, `wall`, `memory`, `output` and `build`

        [defaults.rnu]
        => 1 | unknown key `rnu` | did you mean `run`?

        [defaults.run]
        stdin = 'unrelated'
        => 2 | `stdin` cannot be `unrelated` | choose from `keyboard` and `pipe`

        [defaults.run]
        ignore = ['case', 'space']
        => 2 | `ignore` cannot be `space` | did you mean `spaces`?
    ";
    assert_each_has_one_mistake(WHOLE, table);

    let table = "
        language = 'jaav'
        => 1 | `language` cannot be `jaav` | did you mean `java`?

        language = 17
        => 1 | `language`: wanted string or table | docs/rubrics.md
    ";
    assert_each_has_one_mistake("version = 1\ncriterion = []\n", table);
}

#[test]
fn types_are_described_as_toml_writes_them() {
    let table = r#"
        tolerance = '1'
        => 1 | `tolerance` has the wrong kind of value | write a number, without quotes

        generate = { program = 'cases.py', seed = '1' }
        => 1 | `seed` has the wrong kind of value | write a whole number

        hidden = 'yes'
        => 1 | `hidden` has the wrong kind of value | write true or false

        title = 1
        => 1 | `title` has the wrong kind of value | write text in quotes

        args = 'one'
        => 1 | `args` has the wrong kind of value | write a list in square brackets

        limits = 1
        => 1 | `limits` has the wrong kind of value | write a table

        select = 1
        => 1 | `select` has the wrong kind of value | write a string or a list of strings

        exit = 'never'
        => 1 | `exit` has the wrong kind of value | write an exit status or "any"

        [defaults.call]
        index_from = ['0']
        => 2 | `index_from` has the wrong kind of value | write a whole number
    "#;
    assert_each_has_one_mistake(&format!("{CHECK}kind = 'run'\ncases = ['1']\n"), table);

    let table = "
        release = '17'
        => 1 | `release` has the wrong kind of value | write a whole number

        spellings = 1
        => 1 | `spellings` has the wrong kind of value | write a table

        [cap]
        => 1 | `cap` has the wrong kind of value | in double brackets
    ";
    assert_each_has_one_mistake(&format!("{TOP}criterion = []\n"), table);
}

#[test]
fn the_formats_own_types_keep_their_messages() {
    let table = r#"
        [limits]
        cpu = '10ms'
        => 2 | `cpu`: "10ms" is not a usable time | from "50ms" to "60min"

        [limits]
        output = '17GB'
        => 2 | `output`: "17GB" is not a usable size | from "1KB" to "16GB"

        [late]
        due = '2030-02-01 10:00 UTC'
        per_day = '101%'
        => 3 | `per_day`: "101%" is not an amount | up to "100%"

        [[cap]]
        if_not_compiling = true
        max = 0.001
        => 3 | `max`: points have at most two decimals | docs/rubrics.md
    "#;
    assert_each_has_one_mistake(WHOLE, table);
}

#[test]
fn only_the_innermost_wrong_key_is_dropped() {
    let rest = "kind = 'run'\ncases = [\n{ name = 1 },\n{ hidden = 1 },\n{ expect = 1 },\n]";
    let mistakes = mistakes_in(&format!("{CHECK}{rest}"));
    let lines = mistakes.iter().map(|mistake| mistake.line);
    assert_eq!(Vec::from_iter(lines), [9, 10, 11]);
}
