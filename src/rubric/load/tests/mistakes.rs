//! Each rule that a rubric can break, with the line and the help that its author is given.

use super::{CHECK, CRITERION, TOP, WHOLE, assert_each_has_one_mistake, mistakes_in};
use crate::languages;

#[test]
fn mistakes_at_the_top_level() {
    let table = r#"
        language = 'java'
        criterion = []
        => 1 | the rubric has no `version` | `version = 1`

        version = 1
        criterion = []
        => 1 | the rubric has no `language` | `language = "java"`

        language = 'java'
        version = 2
        criterion = 'of a later form'
        => 2 | version 2 is not known | upgrade it

        version = 1
        language = 'java'
        => 1 | has no criteria | add a [[criterion]]

        version = 1
        language = 'other'
        criterion = []
        toolchain = { extensions = 'js' }
        => 4 | needs `run` | `run = [

        version = 1
        language = 'python'
        [[criterion]]
        id = 'a'
        points = 1
        check = [{ kind = 'run', cases = ['1'], memcheck = true }]
        => 6 | `memcheck` is only for C or C++ | remove it

        version = 1
        language = 'python'
        flags = ['-O']
        [[criterion]]
        id = 'a'
        points = 1
        check = [{ kind = 'compiles' }]
        => 3 | there is no compiler for `flags` | remove `flags`
    "#;
    assert_each_has_one_mistake("", table);
}

#[test]
fn mistakes_in_criteria() {
    let table = "
        [[criterion]]
        points = 1
        manual = true
        => 1 | this criterion has no `id` | `id =

        [[criterion]]
        id = 'two words'
        like = 'a'
        => 2 | cannot be an id | go in `title`

        [[criterion]]
        id = 'A'
        like = 'a'
        => 2 | already a criterion `A` | its own id

        [[criterion]]
        id = 'b'
        manual = true
        => 1 | criterion `b` has no `points` | `points = 10`

        [[criterion]]
        id = 'b'
        points = 1
        => 1 | has no checks | `manual = true`

        manual = true
        => 1 | is manual but has checks | remove `manual`

        needs = 'a'
        => 1 | needs `a`, which is not defined above it | none to choose from

        [[criterion]]
        id = 'b'
        like = 'aa'
        => 3 | criterion `b` is like `aa` | did you mean `a`?

        [[criterion]]
        id = 'b'
        points = 1
        manual = true
        [[criterion]]
        id = 'c'
        like = 'a'
        needs = ['a', 'b']
        => 8 | needs `b`, which is marked by a person | criteria that have checks
    ";
    assert_each_has_one_mistake(WHOLE, table);
}

#[test]
fn points_that_do_not_add_up() {
    let table = "
        check = [{ kind = 'compiles', points = 4 }]
        => 0 | worth 10, but its checks' points add up to 4 | make them agree

        check = [{ kind = 'compiles', points = 11 }, { kind = 'filenames' }]
        => 0 | add up to 11 | make them agree

        check = [{ kind = 'compiles', points = 10 }, { kind = 'filenames' }]
        => 0 | no points left | `points = 0`

        check = [{ kind = 'compiles', points = 4 }, { kind = 'filenames', points = '6' }]
        => 1 | `points` has the wrong kind of value | a number
    ";
    assert_each_has_one_mistake(CRITERION, table);
}

#[test]
fn mistakes_in_the_other_tables() {
    let table = "
        [limits]
        memory = '8MB'
        => 2 | so little memory | 16MB

        [defaults.run]
        compair = 'tokens'
        => 2 | a `run` check has no key `compair` | did you mean `compare`?

        [[cap]]
        if_not_compiling = true
        => 1 | this cap has no `max` | `max = 50`

        [[cap]]
        max = 5
        => 1 | exactly one condition | either

        [[cap]]
        max = 5
        if_not_compiling = true
        if_nothing_from = 'a'
        => 1 | exactly one condition | either

        [[cap]]
        max = 5
        if_nothing_from = 'unknown'
        => 3 | this cap names `unknown` | choose from `a`

        [[penalty]]
        kind = 'filenames'
        costs = 1
        => 1 | this penalty has no `on` | `on = [

        [[penalty]]
        kind = 'filenames'
        on = 'a'
        => 1 | this penalty has no `costs` | 100%

        [[criterion]]
        id = 'b'
        points = 1
        manual = true
        [[penalty]]
        kind = 'filenames'
        costs = 1
        on = 'b'
        => 8 | `b` is marked by a person | criteria that have checks

        [late]
        accept = false
        => 1 | [late] has no `due` | America/New_York

        [late]
        due = 'Friday'
        accept = false
        => 2 | Friday | write it as in

        [late]
        due = '2030-02-01 10:00 UTC'
        => 1 | what happens to late work | `accept = false`

        [late]
        due = '2030-02-01 10:00 UTC'
        accept = false
        max = 5
        => 1 | what happens to late work | `accept = false`

        [[dismiss]]
        reason = 'It is equivalent.'
        => 1 | this dismissal has no `code` | `code =

        [[dismiss]]
        code = 'i < n'
        reason = ' '
        => 1 | has no `reason` | say why
    ";
    assert_each_has_one_mistake(WHOLE, table);
}

#[test]
fn mistakes_that_any_check_can_have() {
    let table = "
        title = 'No kind'
        => 0 | this check has no `kind` | `kind =

        kind = 'compiles'
        cases = ['1']
        => 2 | a `compiles` check has no key `cases` | `class`

        kind = 'compiles'
        partial = true
        => 2 | no parts to share | remove `partial`

        kind = 'compiles'
        needs = 'later'
        => 2 | this check needs `later` | none to choose from

        like = 'later'
        => 1 | this check is like `later` | none to choose from

        kind = 'compiles'
        id = 'x'
        [[criterion.check]]
        kind = 'filenames'
        id = 'x'
        => 5 | already has a check `x` | its own id

        kind = 'compiles'
        id = 'x'
        clas = 'A'
        [[criterion.check]]
        like = 'x'
        => 3 | has no key `clas` | did you mean `class`?
    ";
    assert_each_has_one_mistake(CHECK, table);
}

#[test]
fn mistakes_in_the_rules_of_a_run_check() {
    let table = "
        input_file = 'data/in.txt'
        => 1 | not a plain file name | no folder

        output_file = '..'
        => 1 | not a plain file name | no folder

        silent = true
        => 1 | no output to compare | add `output_file`

        stdin = 'pipe'
        echo = 'enter'
        => 2 | piped input is not typed | remove `echo` or `stdin`

        limits = { build = '5s' }
        => 1 | no build of its own | [limits]

        tolerance = -1
        => 1 | not a distance | 0 or more

        compare = 'lines'
        tolerance = 0.1
        => 2 | has no effect | numeric

        compare = 'exact'
        ignore = 'case'
        => 1 | cannot ignore or select | lines

        select = ['a',
                  '(']
        => 2 | `(` is not a usable regular expression | single quotes

        checker = 'input.txt'
        => 1 | the language of `input.txt` is not known | write it in

        generate = { seed = 2 }
        => 1 | this generator has no `program` | Cases.java
    ";
    assert_each_has_one_mistake(&format!("{CHECK}kind = 'run'\ncases = ['1']\n"), table);
}

#[test]
fn mistakes_in_the_cases_of_a_run_check() {
    let table = "
        cases = ['1',
                 { call = 'f()' }]
        => 2 | `call` is only for the cases of a `call` check | `kind`

        cases = [{ input = '1', input_from = 'input.txt' }]
        => 1 | both `input` and `input_from` | keep one

        cases = [{ expect = 3 }]
        => 1 | output is text | in quotes

        cases = [{ files = { 'a/b' = '' } }]
        => 1 | `a/b` is not a plain file name | no folder

        cases = [{ input_from = 'inptu.txt' }]
        => 1 | cannot read | did you mean `input.txt`?

        cases = [{ input_from = 'nothing-like-it' }]
        => 1 | cannot read | the files that a rubric names go in

        cases = [{ input_from = '../../input.txt' }]
        => 1 | outside the rubrics folder | move it into

        case_folder = 'absent'
        => 1 | has no .in files | NAME.in

        case_folder = 'unpaired'
        => 1 | unpaired/two.ans has no input | add two.in

        case_file = 'bad-lines.txt'
        => 1 | on its line 2, unknown key `inptu` | one case on each line
    ";
    assert_each_has_one_mistake(&format!("{CHECK}kind = 'run'\n"), table);
}

#[test]
fn mistakes_in_a_call_check() {
    let table = r#"
        kind = 'call'
        cases = []
        => 0 | this check has no cases | `case_folder`

        kind = 'call'
        cases = [{ expect = 1 }]
        => 2 | has no `call` | to the case or to its check

        kind = 'call'
        cases = ['A.f(']
        => 2 | this Java cannot be read | Java statements

        kind = 'call'
        setup = 'new A('
        cases = ['size()']
        => 2 | this Java cannot be read | Java statements

        kind = 'call'
        cases = [{ call = 'A.f()', exit = 1 }]
        => 2 | `exit` is only for the cases of a `run` check | `kind`

        kind = 'call'
        cases = [{ call = 'A.f()', expect = 1, throws = 'Exception' }]
        => 2 | both `expect` and `throws` | keep one

        kind = 'call'
        cases = [{ call = 'A.f()', expect = { java = 'nil' } }]
        => 2 | not a value that a method can return | { java = "null" }
    "#;
    assert_each_has_one_mistake(CHECK, table);
}

#[test]
fn mistakes_in_the_other_kinds_of_check() {
    let table = "
        kind = 'declare'
        => 0 | has no `class` | Account

        kind = 'declare'
        class = 'A'
        not_in = 'B'
        => 3 | names no class | remove `class` or `not_in`

        kind = 'declare'
        members = '((('
        => 2 | is not a Java declaration | int

        kind = 'forbid'
        => 0 | has no `constructs` | while

        kind = 'forbid'
        flag = []
        => 2 | this list is empty | name a construct

        kind = 'require'
        => 0 | has no `constructs` | recursion

        kind = 'require'
        constructs = 'two words'
        => 2 | is not a construct | keyword

        kind = 'formula'
        class = 'A'
        operators = '%'
        => 0 | has no `method` | `method =

        kind = 'formula'
        class = 'A'
        method = 'f'
        operators = '=='
        => 4 | not an arithmetic operator | `<<`

        kind = 'formula'
        class = 'A'
        method = 'f'
        operators = '%'
        valid = [9, 1]
        => 5 | not a range | [1, 9]

        kind = 'draw'
        resize = 'wide'
        => 2 | not a window size | x

        kind = 'draw'
        tolerance = 0.5
        => 2 | out of range | from 0.01 to 0.3; the default is 0.12

        kind = 'header'
        items = [{ labels = 'Name' }]
        => 2 | this item has no `what` | your name

        kind = 'header'
        items = [{ what = 'your section', pattern = '(' }]
        => 2 | not a usable regular expression | single quotes
    ";
    assert_each_has_one_mistake(CHECK, table);
}

#[test]
fn several_mistakes_are_reported_at_once_in_the_order_of_the_file() {
    let rest = "[[cap]]
                max = 5
                [[criterion]]
                id = 'a'
                points = 'ten'
                hnit = ''
                [[criterion.check]]
                kind = 'run'
                compare = 'token'
                [limits]
                cpu = 2";
    let expected = [
        (3, "this cap needs exactly one condition"),
        (7, "`points` has the wrong kind of value"),
        (8, "unknown key `hnit`"),
        (9, "this check has no cases"),
        (11, "`compare` cannot be `token`"),
        (13, "`cpu`: 2 is not a usable time"),
    ];
    let mistakes = mistakes_in(&format!("{TOP}{rest}"));
    let found = mistakes
        .iter()
        .map(|mistake| (mistake.line, mistake.problem.as_str()));
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn each_language_accepts_only_the_kinds_that_it_has_the_features_for() {
    let with_grammar = ["java", "rust", "python", "c", "cpp"];
    let all = Vec::from_iter(languages::ALL.iter().map(|language| language.name));
    let formula = "class = 'A'\nmethod = 'f'\noperators = '%'";
    let cases: &[(&str, &str, &[&str])] = &[
        ("run", "cases = ['1']", &all),
        ("compiles", "", &all),
        ("filenames", "", &all),
        ("forbid", "constructs = 'for'", &with_grammar),
        ("require", "constructs = 'for'", &with_grammar),
        ("call", "call = 'A.f()'", &["java", "python"]),
        ("declare", "class = 'A'", &["java", "python"]),
        ("formula", formula, &["java"]),
        ("draw", "", &["java"]),
        ("header", "", &["java", "python"]),
        ("indentation", "", &["java"]),
        ("identifiers", "", &["java", "python"]),
        ("comments", "", &["java", "python"]),
    ];
    for (kind, keys, accepting) in cases {
        for language in &all {
            let mut source = CHECK.replace("java", language);
            source += &format!("kind = '{kind}'\n{keys}\n");
            if *language == "other" {
                source += "[toolchain]\nextensions = 'js'\nrun = ['node', '{main}']";
            }
            let mut expected = Vec::new();
            if !accepting.contains(language) {
                expected.push(format!(
                    "7: `{kind}` checks cannot be used with `language = \"{language}\"`"
                ));
            }
            let found = mistakes_in(&source)
                .into_iter()
                .map(|mistake| format!("{}: {}", mistake.line, mistake.problem));
            assert_eq!(Vec::from_iter(found), expected, "{kind} in {language}");
        }
    }
}
