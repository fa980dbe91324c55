//! What every built-in language's syntax must get right.

use super::test_file;
use crate::syntax::mutants;

#[test]
fn constructs_are_found_in_each_language() {
    let rust = "impl A for B {} // if\n\
                fn f() { for _ in 0..1 {}\n\
                println!(\"if\", if a { f() } else { 2 % 1 });\n\
                loop { v.sort(); } }";
    let python = "import math # for\n\
                  def f(n):\n    return [x for x in n]\n\
                  y = 1 if a else math.sqrt(4 // 2)\n";
    let c = "int *f(int *p) {\ndo { goto end; } while (0);\nend: return f(p) + 2 * 3; }";
    let cpp = "int &A::f(int n) {\nfor (auto x : v) std::sort(v[0], p->end());\nreturn this->f(n); }\n\
               std::vector<int> v; int *p = new int[2];\nauto g = [] {};";
    let cases: &[(&str, &str, &str, &[usize])] = &[
        ("a.cpp", cpp, "for", &[2]),
        ("a.cpp", cpp, "std::sort()", &[2]),
        ("a.cpp", cpp, "end()", &[2]),
        ("a.cpp", cpp, "recursion", &[3]),
        ("a.cpp", cpp, "std::vector", &[4]),
        ("a.cpp", cpp, "array", &[4]),
        ("a.cpp", cpp, "new", &[4]),
        ("a.cpp", cpp, "lambda", &[5]),
        ("a.rs", rust, "for", &[2]),
        ("a.rs", rust, "if", &[3]),
        ("a.rs", rust, "recursion", &[3]),
        ("a.rs", rust, "%", &[3]),
        ("a.rs", rust, "loop", &[4]),
        ("a.rs", rust, "sort()", &[4]),
        ("a.py", python, "import", &[1]),
        ("a.py", python, "for", &[3]),
        ("a.py", python, "?:", &[4]),
        ("a.py", python, "math.sqrt()", &[4]),
        ("a.py", python, "/", &[4]),
        ("a.c", c, "goto", &[2]),
        ("a.c", c, "recursion", &[3]),
        ("a.c", c, "*", &[3]),
        ("a.c", c, "while", &[]),
    ];
    for (path, text, written, expected) in cases {
        let file = test_file(path, text);
        let vocabulary = &file.syntax().grammar().unwrap().construct_words;
        let construct = vocabulary.parse(written).unwrap();
        let lines = Vec::from_iter(file.syntax().lines_using(&construct, &file));
        assert_eq!(lines, *expected, "{written} in {path}");
    }
}

#[test]
fn each_language_says_where_a_program_can_start() {
    let java_main = "class A { public static void main(String[] a) {} }";
    let cases: &[(&str, &str, &[&str])] = &[
        ("A.java", java_main, &["A"]),
        ("A.java", "class A { void main() {} }", &[]),
        ("sum (1).py", "print(1)", &["sum"]),
        ("sum.c", "int *main(void) { return 0; }", &["sum"]),
        ("add.c", "int add(void) { return 0; } /* main */", &[]),
        ("sum.rs", "fn main() {}", &["sum"]),
        ("sum.cc", "auto main() -> int {}", &["sum"]),
        (
            "game.cpp",
            "struct A { int main() {} }; int B::main() {}",
            &[],
        ),
        ("lib/__init__.py", "print(1)", &[]),
        // The following files have syntax errors.
        ("sum.c", "int main( { return 0 }", &["sum"]),
        (
            "add.c",
            "/* main */ int domain(void) { puts(\"main\"); return 0 }",
            &[],
        ),
        (
            "sum.rs",
            "fn f() { g(\"a); }\nfn main() { g(\"b\"); }",
            &["sum"],
        ),
        ("add.rs", "// main\nfn add( {}", &[]),
    ];
    for (path, text, expected) in cases {
        let entry_points = test_file(path, text).outline.entry_points;
        let names: Vec<&str> = entry_points
            .iter()
            .map(|entry| entry.name.as_str())
            .collect();
        assert_eq!(names, *expected, "{text}");
    }
}

#[test]
fn a_script_is_a_module_and_has_no_class() {
    let outline = test_file("hw/sum-1.py", "print(1)").outline;
    assert_eq!(outline.module.as_deref(), Some("sum"));
    assert_eq!(outline.build_name, "sum.py");
    assert!(outline.classes.is_empty());
}

#[test]
fn strings_are_read_by_the_rules_of_their_own_language() {
    let cases = [
        ("a.py", "x = 7 // 2; print('one\\ntwo') # \"no\""),
        ("a.c", "char *s = \"one\\ntwo\"; // \"no\""),
        ("a.rs", "fn f<'a>() -> &'a str { \"one\\ntwo\" } // \"no\""),
        ("A.java", "class A { String s = \"one\\ntwo\"; } // \"no\""),
    ];
    for (path, text) in cases {
        let file = test_file(path, text);
        let literals = file.syntax().string_literals(&file).join("\n");
        assert_eq!(literals, "one\ntwo", "{path}");
    }
}

#[test]
fn mutants_change_operators_bounds_constants_and_statements() {
    let java = "class A { List<B> f() { if (i < 9 && true) total += 0.5; \
                /* 1 + 2 */ return g(\"a < 1\"); } }";
    let cases = [
        (
            "A.java",
            java,
            "< to <=, 9 to 10, && to ||, true to false, dropped, += to -=, 0.5 to 1.0",
        ),
        (
            "a.py",
            "'doc'\nif a // 2 and True: f('True')",
            "// to *, 2 to 3, and to or, True to False, dropped",
        ),
        ("a.c", "void f(int *p) { i++; }", "dropped, ++ to --"),
        (
            "a.rs",
            "fn f(v: Vec<u8>) { // 1\n g(a % 0.0); }",
            "dropped, % to /, 0.0 to 1.0",
        ),
    ];
    for (path, text, expected) in cases {
        let file = test_file(path, text);
        let mutants = mutants::of(&file);
        let changes: Vec<&str> = mutants
            .iter()
            .map(|mutant| mutant.change.as_str())
            .collect();
        assert_eq!(changes.join(", "), expected);
        for mutant in &mutants {
            let planted = mutant.planted_in(&file);
            assert!(
                planted.is_well_formed() && planted.text != text,
                "{}",
                planted.text
            );
        }
    }
    let file = test_file("A.java", java);
    assert!(
        mutants::of(&file)[4]
            .planted_in(&file)
            .text
            .contains("true) ; /*")
    );
}
