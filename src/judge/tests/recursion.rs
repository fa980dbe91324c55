//! What counts as recursion in each language, and what is left to a person.

use super::{describe, judge_source, rubric_with};

/// Returns what `forbid` and `require` make of a file, as `yes`, `no`, `maybe` or `unlikely`.
fn recursion_in(language: &str, path: &str, text: &str) -> String {
    let [forbid, require] = ["forbid", "require"].map(|kind| {
        let rubric = rubric_with(
            language,
            &format!("kind = '{kind}'\nconstructs = 'recursion'"),
        );
        judge_source(&rubric, &[(path, text)])
    });
    let passes = [&forbid, &require].map(|verdict| verdict.is_passed());
    let flags = [&forbid, &require].map(|verdict| verdict.flags.len());
    match (passes, flags) {
        ([false, true], [0, 0]) => "yes".to_owned(),
        ([true, false], [0, 0]) => "no".to_owned(),
        ([true, true], [1, 1]) => "maybe".to_owned(),
        ([true, false], [1, 1]) => "unlikely".to_owned(),
        _ => format!("{}\n{}", describe(&forbid), describe(&require)),
    }
}

#[track_caller]
fn check(language: &str, path: &str, start: &str, end: &str, rows: &[(&str, &str)]) {
    super::assert_rows(rows.iter().map(|(expected, text)| {
        let whole = format!("{start}{text}{end}");
        (recursion_in(language, path, &whole), *expected)
    }));
}

#[test]
fn in_python() {
    let start = "class Node:\n def __init__(self, other):\n  self.items = []\n  self.other = other
  self.link = None\n  self.left = Node(1)\n ";
    let rows = [
        ("no", "def pop(self): return self.items.pop()"),
        ("no", "def len(self): return len(self.items)"),
        (
            "no",
            "def f(self): pass\nclass Leaf(Node):\n def f(self): super().f()",
        ),
        (
            "no",
            "def f(self): self.g()\n def g(self): pass\nclass B:\n def g(self): self.f()\n def f(self): pass",
        ),
        ("no", "pass\ndef sqrt(x): return math.sqrt(x)"),
        ("yes", "def f(self): self.f()"),
        (
            "yes",
            "def f(self): pass\nclass B:\n def g(self): self.g()\nclass C:\n def g(self): pass",
        ),
        ("yes", "def insert(self): self.left.insert()"),
        ("yes", "def f(n): return Node.f(n - 1)"),
        (
            "yes",
            "def f(self):\n  def go(n):\n   # Again.\n   go(n)\n  go(1)",
        ),
        ("maybe", "def count(self): return self.link.count()"),
        (
            "maybe",
            "def show(self):\n  for child in self.items: child.show()",
        ),
        (
            "no",
            "pass\ndef sqrt(x):\n from math import sqrt\n return sqrt(x)",
        ),
        ("no", "pass\ndef apply(apply, x): return apply(x)"),
        (
            "no",
            "pass\ndef total(xs):\n total = 0\n return max(total, 1)",
        ),
        ("yes", "pass\ndef flat(x): return map(flat, x)"),
        ("yes", "pass\nfact = lambda n: n and fact(n - 1)"),
        (
            "maybe",
            "def build(self): Button(command=lambda: self.build())",
        ),
        ("unlikely", "def pop(self): return self.other.pop()"),
    ];
    check("python", "a.py", start, "\n", &rows);
}

#[test]
fn in_java() {
    let rows = [
        (
            "no",
            "void show(int n) { show(\"n = \" + n); } void show(String s) {}",
        ),
        (
            "no",
            "void show(int n) { show(String.valueOf(n)); } void show(String s) {}",
        ),
        (
            "no",
            "void show(int n) { String s = g(); show(s); } void show(String s) {}",
        ),
        (
            "no",
            "void show(int n) { show((double) n); } void show(double d) {}",
        ),
        (
            "no",
            "void show(int[] a) { show(a[0]); for (int n : a) show(n); } void show(int n) {}",
        ),
        (
            "no",
            "int f(int n) { return f(n, 1); } int f(int n, int m) { return 1; }",
        ),
        ("no", "List<A> all; int size() { return all.size(); }"),
        ("no", "int max(int a, int b) { return Math.max(a, b); }"),
        (
            "no",
            "void f() { B.f(); } static class B { static void f() {} }",
        ),
        (
            "no",
            "public String toString() { return super.toString(); }",
        ),
        (
            "yes",
            "void show(int n) { show(n - 1); } void show(String s) {}",
        ),
        ("yes", "long f(long n) { return f(1); }"),
        ("yes", "void f(int... all) { f(1, 2); }"),
        ("yes", "A next; int size() { return this.next.size(); }"),
        (
            "yes",
            "List<A> all; void f() { for (A child : all) child.f(); }",
        ),
        ("yes", "void f() { all.forEach(x -> f()); }"),
        (
            "maybe",
            "void show(int n) { show(all.get(n)); } void show(String s) {}",
        ),
        ("maybe", "void f() { all.get(0).f(); }"),
        (
            "no",
            "int size() { return 1; } class B { int size() { return A.this.size(); } }",
        ),
        (
            "no",
            "String[] all; int length() { return all[0].length(); }",
        ),
        ("yes", "A[] all; int size() { return all[i + 1].size(); }"),
        ("yes", "A(int n) { next = new A(n - 1); }"),
        ("no", "A() { next = new A(1); } A(int n) {}"),
        (
            "yes",
            "class B extends JPanel { int f(int n) { return f(n - 1); } }",
        ),
        (
            "maybe",
            "class B extends JPanel { void add(Card c) { add(new JLabel()); } }",
        ),
        (
            "maybe",
            "boolean equals(A other) { return equals((Object) other); }",
        ),
        (
            "maybe",
            "void build() { again.addActionListener(e -> build()); }",
        ),
        ("unlikely", "int size() { return all.get(0).size(); }"),
    ];
    check("java", "A.java", "class A { ", " }", &rows);
}

#[test]
fn in_cpp() {
    let rows = [
        (
            "no",
            "void show(std::string s) {} void show(int n) { show(std::to_string(n)); }",
        ),
        (
            "no",
            "void show(int n) {} void show(const std::vector<int> &v) { for (int n : v) show(n); }",
        ),
        (
            "no",
            "int f(int n, int m) { return 1; } int f(int n) { return f(n, 1); }",
        ),
        (
            "no",
            "struct A { std::vector<A> v; int size() { return this->v.size(); } };",
        ),
        ("no", "void A::sort() { std::sort(a, b); }"),
        ("no", "void B::f() { A::f(); }"),
        ("yes", "int f(int n, int m = 1) { return f(n - 1); }"),
        (
            "yes",
            "int f(int n) { return f(n - 1); } int f(double d) { return 1; }",
        ),
        (
            "yes",
            "struct A { std::unique_ptr<A> next; int size(); }; int A::size() { return next->size(); }",
        ),
        ("yes", "namespace m { int f(int n) { return m::f(n); } }"),
        ("yes", "template <class T> T f(T n) { return f<T>(n - 1); }"),
    ];
    check("cpp", "a.cpp", "", "", &rows);
}

#[test]
fn in_rust() {
    let start = "struct A { items: Vec<A>, next: Option<Box<A>> } impl A { ";
    let rows = [
        ("no", "fn len(&self) -> usize { self.items.len() }"),
        (
            "no",
            "fn len(&self) { println!(\"{}\", self.items.len()); }",
        ),
        (
            "no",
            "fn new() -> A { A { items: Vec::new(), next: None } }",
        ),
        ("no", "fn area(&self) { area(1); } } fn area(n: u8) {"),
        ("no", "} fn total() { let total = |n| n; total(1);"),
        ("yes", "} fn total() { let total = total();"),
        ("yes", "} fn depth() { all.iter().map(depth).max();"),
        ("yes", "fn f(&self) { self.f() }"),
        ("yes", "fn f() { println!(\"{}\", Self::f()); }"),
        ("yes", "fn f() { for _ in 0..A::f() {} }"),
        (
            "yes",
            "fn len(&self) { if let Some(next) = &self.next { next.len(); } }",
        ),
    ];
    check("rust", "a.rs", start, " }", &rows);
}

#[test]
fn a_required_construct_is_found_through_the_methods_that_are_called() {
    let rows = [
        (
            "python",
            "a.py",
            "class A:\n def f(self): self.go()\n def go(self): self.go()\n",
        ),
        (
            "rust",
            "a.rs",
            "impl A { fn f(&self) { self.go() }\n fn go(&self) { self.go() } }",
        ),
        (
            "rust",
            "a.rs",
            "fn f() { println!(\"{}\", go()) }\n fn go() { go() }",
        ),
        (
            "cpp",
            "a.cpp",
            "void A::f() { this->go(); }\n void A::go() { go(); }",
        ),
        (
            "java",
            "A.java",
            "class A { void f() { run(this::go); }\n void go() { go(); } }",
        ),
    ];
    for (language, path, text) in rows {
        let rubric = rubric_with(
            language,
            "kind = 'require'\nconstructs = 'recursion'\nmethod = 'f'",
        );
        assert_eq!(
            describe(&judge_source(&rubric, &[(path, text)])),
            "passed",
            "{text}"
        );
        let unreached = text.replacen("go", "stop", 1);
        assert!(
            !judge_source(&rubric, &[(path, &unreached)]).is_passed(),
            "{unreached}"
        );
    }
}

#[test]
fn a_required_construct_that_may_not_be_reached_is_flagged() {
    let rubric = rubric_with(
        "python",
        "kind = 'require'\nconstructs = 'while'\nmethod = 'f'",
    );
    let looping = "def go(self):\n  while 1: pass\n";
    let on_unknown_object = format!("def f(x): x.go()\nclass A:\n {looping}");
    let rows: [(super::Files<'_>, bool, usize); 3] = [
        (&[("a.py", &on_unknown_object)], true, 1),
        (&[("a.py", "def f(): b.go(1)"), ("b.py", looping)], false, 1),
        (&[("a.py", "def f(): pass"), ("b.py", looping)], false, 0),
    ];
    for (files, passes, flags) in rows {
        let verdict = judge_source(&rubric, files);
        assert_eq!(
            (verdict.is_passed(), verdict.flags.len()),
            (passes, flags),
            "{files:?}"
        );
    }
}

#[test]
fn a_long_ring_of_calls_is_recursion_and_a_long_chain_is_not() {
    let chain: String = (0..3000)
        .map(|n| format!("void f{n}() {{ f{}(); }}\n", n + 1))
        .collect();
    let rows = [("no", "void f3000() {}"), ("yes", "void f3000() { f0(); }")];
    check("c", "a.c", &chain, "", &rows);
}
