//! Every construct that a rubric may name in a language can be found in it, and others are refused.

use std::path::Path;

use super::{describe, judge_source, rubric_with};
use crate::rubric::Rubric;

const C: &str =
    "#include <stdio.h>\nstruct s { int n[1]; }; static int f() { auto int n = a ? 1 : 2;
    if (n) goto end; else for (;;) break; while (n) continue; do {} while (n); switch (n) {}
    end: return f(); }\n";
const MORE_CPP: &str = "template <typename T> class A { virtual void g() { auto h = [] {};
    try { throw new A; } catch (...) { delete p; } } };";
const JAVA: &str = "import a.B; class A { static int f() { var n = a ? b[0] : 2;
    if (n instanceof B) g(() -> 1); else for (;;) break; while (n) continue; do {} while (n);
    switch (n) {} try { throw new B(); } catch (B b) {} return f(); } }";
const PYTHON: &str = "import a\nclass A: pass\ndef f():\n global n\n del n\n if a: yield [1]
 else: raise B\n for x in a: break\n while a: continue\n match a:\n  case 1: pass
 try: g(lambda: 1 if a else 2)\n except B: pass\n with a: return f()\n";
const RUST: &str = "use a::b; struct A; static N: u8 = 1; fn f() { if a { [1]; } else { || 1; }
    for x in a { break; } while a { continue; } loop {} match a {} unsafe { return f(); } }";

#[test]
fn every_word_of_a_language_can_be_found_in_it() {
    let cpp = C.replace("auto int", "int") + MORE_CPP;
    let samples = [
        ("c", "a.c", C),
        ("cpp", "a.cpp", &cpp),
        ("java", "A.java", JAVA),
        ("python", "a.py", PYTHON),
        ("rust", "a.rs", RUST),
    ];
    for (language, path, text) in samples {
        let grammar = rubric_with(language, "kind = 'compiles'")
            .language
            .grammar();
        let vocabulary = &grammar.unwrap().construct_words;
        for word in vocabulary.keywords.iter().chain(vocabulary.features) {
            let rubric = rubric_with(language, &format!("kind = 'forbid'\nconstructs = '{word}'"));
            let verdict = judge_source(&rubric, &[(path, text)]);
            assert!(!verdict.is_passed(), "`{word}` in {language}");
        }
        for (foreign, own) in vocabulary.counterparts {
            assert!(
                vocabulary.parse(foreign).is_err(),
                "`{foreign}` in {language}"
            );
            assert!(vocabulary.parse(own).is_ok(), "`{own}` in {language}");
        }
    }
}

#[test]
fn a_word_that_the_language_lacks_is_refused_with_its_own() {
    let rows = [
        ("rust", "import", "write `use`"),
        ("rust", "switch", "write `match`"),
        ("rust", "?:", "write `if`"),
        ("python", "catch", "write `except`"),
        ("python", "//", "write `/`"),
        ("python", "in", "write a keyword"),
        ("java", "match", "write `switch`"),
        ("java", "goto", "`instanceof`"),
        ("c", "lambda", "`goto`"),
        ("cpp", "import", "write `#include`"),
    ];
    for (language, word, help) in rows {
        let source = format!(
            "version = 1\nlanguage = '{language}'\n[[criterion]]\nid = 'a'\npoints = 1\n\
             check = [{{ kind = 'forbid', constructs = '{word}' }}]"
        );
        let Err(error) = Rubric::parse(Path::new("sample.toml"), &source, None) else {
            panic!("`{word}` was accepted in {language}");
        };
        assert!(error.to_string().contains(help), "{error}");
    }
}

#[test]
fn an_old_pack_with_another_languages_word_still_opens() {
    let source = "version = 1\nlanguage = 'rust'\n[[criterion]]\nid = 'a'\npoints = 1\n\
                  check = [{ kind = 'forbid', constructs = ['switch', 'while'] }]";
    let rubric = Rubric::parse(Path::new("old.pack"), source, Some(&|_| None)).unwrap();
    let passes = |text| judge_source(&rubric, &[("a.rs", text)]).is_passed();
    assert!(passes("fn main() { match 1 { _ => {} } }"));
    assert!(!passes("fn main() { while false {} }"));
}

#[test]
fn what_only_looks_like_a_construct_is_none() {
    // Each row has a look-alike, and then a real use.
    let rows = [
        (
            "rust",
            "*",
            "fn f() { print!(\"{}\", *r); }",
            "fn f() { print!(\"{}\", a * b); }",
        ),
        (
            "rust",
            "&",
            "fn f() { g!(a, &x); }",
            "fn f() { g!(h(a) & x); }",
        ),
        (
            "rust",
            "|",
            "fn f() { g!(v.map(|a, b| a)); }",
            "fn f() { g!(a, b | c); }",
        ),
        (
            "rust",
            "new A",
            "struct A {} impl A { fn f() -> A {} }",
            "fn f() { A::new(); }",
        ),
        (
            "python",
            "new A",
            "class A(B): pass\nisinstance(x, A)",
            "m.A()",
        ),
        (
            "cpp",
            "new A",
            "class A {}; void f(A a);",
            "void f() { new A; }",
        ),
        (
            "c",
            "*",
            "#define P (char *) \"a*b\" // a*b\n",
            "#define SQ(x) ((x)*(x))\n",
        ),
        (
            "c",
            "array",
            "int main(int n, char *argv[]) { f(argv[1]); }",
            "int a[2];",
        ),
        (
            "java",
            "static",
            "import static a.B.c; class A {}",
            "class A { static int n; }",
        ),
    ];
    for (language, word, look_alike, real) in rows {
        let rubric = rubric_with(language, &format!("kind = 'forbid'\nconstructs = '{word}'"));
        let ending = match language {
            "python" => "py",
            "rust" => "rs",
            other => other,
        };
        let passes = |text| judge_source(&rubric, &[(&format!("A.{ending}"), text)]).is_passed();
        assert!(passes(look_alike), "{look_alike}");
        assert!(!passes(real), "{real}");
    }
}

#[test]
fn feedback_names_a_construct_as_its_language_does() {
    let rubric = rubric_with(
        "python",
        "kind = 'forbid'\nconstructs = ['&&', 'or', 'new A']",
    );
    let told = describe(&judge_source(&rubric, &[("a.py", "a and b or A()")]));
    for name in ["uses `and`", "uses `or`", "uses a new `A`"] {
        assert!(told.contains(name), "{told}");
    }
}
