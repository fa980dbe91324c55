use super::*;
use crate::languages;
use crate::similarity::fragments;

fn fragments_of(path: &str, text: &str) -> Vec<u64> {
    let file = CodeFile {
        path: path.to_owned(),
        text: text.to_owned(),
        vocabulary: languages::of_file(path).unwrap().features.vocabulary,
    };
    let found = fragments::of(&functions(&[file], DeadCode::Dropped));
    found.iter().map(|fragment| fragment.hash).collect()
}

#[track_caller]
fn assert_same(path: &str, original: &str, disguised: &str) {
    let original = fragments_of(path, original);
    assert!(original.len() > 20);
    assert_eq!(original, fragments_of(path, disguised));
}

#[test]
fn disguises_in_java_change_nothing() {
    assert_same(
        "A.java",
        "import java.util.*;
         public class A {
             static int sum(int[] xs) {
                 int total = 0;
                 for (int i = 0; i < xs.length; i++) { total += xs[i]; }
                 return total;
             }
             public static void main(String[] args) { System.out.println(\"Sum: \" + sum(null)); }
         }",
        "class Mine { // my own work
             public static void main(String[] a) { System.out.println(\"SUM = \" + add(null)); }
             private static long add(int[] v) {
                 int unused = 7; long s = 0; int k = 0;
                 if (false) { System.out.println(s); }
                 while (k < v.length) { s = s + v[k]; k += 1; }
                 /* done */ return s;
             }
         }",
    );
}

#[test]
fn disguises_in_c_and_cpp_change_nothing() {
    for path in ["a.c", "a.cpp"] {
        assert_same(
            path,
            "#include <stdio.h>
             int main() { int n, i, f = 1; scanf(\"%d\", &n);
                 for (i = 1; i <= n; i++) f *= i;
                 printf(\"%d\", f); return 0; }",
            "#include <stdio.h>\n#include <math.h>
             int main() { int count; long product = 1; int step;
                 scanf(\"%d\", &count); step = 1;
                 while (step <= count) { product = product * step; ++step; }
                 printf(\"%d\", product); return 0; }",
        );
    }
}

#[test]
fn disguises_in_python_change_nothing() {
    assert_same(
        "a.py",
        "def total(xs):\n    t = 0\n    for i in range(len(xs)):\n        t += xs[i]\n    return t\n\nprint(f'Sum {total([1])}', total([2]))\n",
        "import os\ndef add(v):\n\t'''Adds.'''\n\ts = 0\n\tspare = 3\n\tk = 0\n\twhile (k < len(v)):  # go\n\t\ts = s + v[k]\n\t\tk += 1\n\treturn s\nprint(f\"sum {add([1])}\",\n  add([2]))\n",
    );
}

#[test]
fn disguises_in_rust_change_nothing() {
    assert_same(
        "a.rs",
        "fn first<'a>(xs: &'a [i32]) -> i32 { let mut t = 0; for i in 0..5 { t += xs[i]; } t }",
        "pub fn sum<'a>(v: &'a [i64]) -> i64 {\n let mut s = 0;\n let mut k = 0;\n while k < 5 { s = s + v[k]; k += 1; }\n s\n}",
    );
}

#[test]
fn objects_variants_and_labels_can_be_renamed() {
    for (path, original) in [
        (
            "a.cpp",
            "int main() { std::vector<int> NAME(5, -1); Counter NAME2(10); NAME.at(0) = NAME2.next(); }",
        ),
        (
            "a.rs",
            "enum E { NAME(i32), NAME2(i32) } fn f<'NAME>(e: &'NAME E) -> E { g(E::NAME(1), E::NAME2(2)) }",
        ),
    ] {
        assert_same(path, original, &original.replace("NAME", "other"));
    }
}

#[test]
fn another_operator_call_or_variable_is_a_difference() {
    let original = fragments_of("a.py", "a = 1\nb = 2\nprint(a + b * a)\n");
    for last in ["print(a - b * a)", "input(a + b * a)", "print(a + b * b)"] {
        assert_ne!(
            original,
            fragments_of("a.py", &format!("a = 1\nb = 2\n{last}\n")),
            "{last}"
        );
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_statement_of_broken_code_is_on_its_lines(
        words in proptest::collection::vec(proptest::sample::select(Vec::from_iter(
            "for while if else do def fn int x y = + += ( ) [ ] { } ; : , . .. ' \" # /* \n \t é 0 in range".split(' ')
        )), 0..60),
    ) {
        let text = words.join(" ");
        for language in languages::built_in() {
            let file = CodeFile { path: String::new(), text: text.clone(), vocabulary: language.features.vocabulary };
            let functions = functions(&[file], DeadCode::Dropped);
            fragments::of(&functions);
            for statement in functions.iter().flat_map(|function| &function.statements) {
                assert!(!statement.symbols.is_empty());
                assert!((1..=text.lines().count()).contains(&statement.last_line));
            }
        }
    }
}
