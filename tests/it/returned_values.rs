//! What a Java method returns is compared by its content.

use crate::common::{Course, assert_says};

const JAVA: &str = "language = 'java'";

/// Returns a course with a check for each of `calls`, and a reference whose only file is `source`.
fn course_calling(calls: &[&str], source: &str) -> Course {
    let checks: Vec<String> = calls
        .iter()
        .map(|call| format!("kind = 'call'\ncases = ['{call}']"))
        .collect();
    let checks: Vec<&str> = checks.iter().map(String::as_str).collect();
    let course = Course::with_checks(JAVA, &checks);
    course.write("reference/a/W.java", source);
    course
}

fn class_with(members: &str) -> String {
    format!("import java.util.*; import java.math.*;\npublic class W {{\n{members}\n}}\n")
}

fn linked_list(fields: &str, builds: &str) -> String {
    class_with(&format!(
        "static class Node {{ {fields} }}
         static Node upTo(int n) {{ Node head = null; {builds} return head; }}"
    ))
}

#[test]
fn a_linked_list_is_compared_to_its_end_whatever_its_fields_are_called() {
    let plain = "int value; Node next; Node(int v, Node n) { value = v; next = n; }";
    let counts = "for (int i = 1; i <= n; i++) head = new Node(i, head);";
    let course = course_calling(&["W.upTo(3)", "W.upTo(20000)"], &linked_list(plain, counts));
    let renamed = "Node link; int data; Node(int v, Node n) { data = v; link = n; }";
    let text_fields = "String value1, value2; Node next; Node(int v, Node n) { next = n; }";
    let wrong_end = "for (int i = 1; i <= n; i++) head = new Node(i == 1 ? 0 : i, head);";
    let cycle = "head = new Node(n, null); head.next = head;";
    course.hand_in(&[
        ("same", &[("W.java", &linked_list(plain, counts))]),
        ("renamed", &[("W.java", &linked_list(renamed, counts))]),
        ("wrong-end", &[("W.java", &linked_list(plain, wrong_end))]),
        ("cycle", &[("W.java", &linked_list(plain, cycle))]),
        ("unlike", &[("W.java", &linked_list(text_fields, counts))]),
    ]);
    let class = course.grade();
    class
        .assert_marks("same", "1 1")
        .assert_marks("renamed", "1 1")
        .assert_unflagged("renamed")
        .assert_told("wrong-end", "0 0", &["value=0", "value=1"])
        .assert_unflagged("wrong-end")
        .assert_marks("cycle", "0 0")
        .assert_marks("unlike", "null null")
        .assert_flagged("unlike", "cannot be matched");
    assert!(!class.feedback("wrong-end").contains('@'));
}

fn word_tables(map: &str, set: &str, step: u32) -> String {
    class_with(&format!(
        "static Map<String, Integer> counts(String text) {{
             Map<String, Integer> counts = new {map}<>();
             for (String word : text.split(\" \")) counts.merge(word, {step}, Integer::sum);
             return counts;
         }}
         static Set<String> words(String text) {{ return new {set}<>(counts(text).keySet()); }}
         static List<Object> both(String text) {{ return List.of(counts(text), words(text)); }}"
    ))
}

const WORD_CALLS: &[&str] = &[
    r#"W.counts("the cat and the hat")"#,
    r#"W.words("the cat and the hat")"#,
    r#"W.both("the cat and the hat")"#,
    r#"W.counts("the cat and the hat").values()"#,
];

#[test]
fn maps_and_sets_are_compared_by_content_from_a_rubric_and_from_a_pack() {
    let course = course_calling(WORD_CALLS, &word_tables("HashMap", "HashSet", 1));
    course.hand_in(&[
        (
            "trees",
            &[("W.java", &word_tables("TreeMap", "TreeSet", 1))],
        ),
        (
            "double",
            &[("W.java", &word_tables("HashMap", "HashSet", 2))],
        ),
    ]);
    course
        .grade()
        .assert_marks("trees", "1 1 1 1")
        .assert_marks("double", "0 1 0 0");
    course.run("pack a --out a.pack").assert_status(0);
    let from_pack = course
        .run("run a --rubric a.pack --format json --out from-pack")
        .assert_status(0);
    assert_eq!(from_pack.marks("trees"), "1 1 1 1");
    assert_eq!(from_pack.marks("double"), "0 1 0 0");
}

#[test]
fn a_record_goes_by_its_fields_and_a_class_with_its_own_text_by_that() {
    let members = |record: &str, money: &str| {
        class_with(&format!(
            "record Stats(double mean, int[] counts) {{}}
             static Stats stats() {{ return new Stats({record}); }}
             static class Money {{ {money} }}
             static Money price() {{ return new Money(); }}"
        ))
    };
    let reference = members(
        "0.3, new int[] {1, 2}",
        "int cents = 250; public String toString() { return \"$2.50\"; }",
    );
    let other_inside = members(
        "0.1 + 0.2, new int[] {1, 2}",
        "double dollars = 2.5; public String toString() { return \"$2.50\"; }",
    );
    let wrong = members(
        "0.3, new int[] {2, 1}",
        "int cents = 250; public String toString() { return \"250\"; }",
    );
    course_calling(&["W.stats()", "W.price()"], &reference)
        .hand_in(&[
            ("other-inside", &[("W.java", &other_inside)]),
            ("wrong", &[("W.java", &wrong)]),
        ])
        .grade()
        .assert_marks("other-inside", "1 1")
        .assert_marks("wrong", "0 0");
}

#[test]
fn an_overload_is_chosen_by_the_declared_types() {
    let with_equals =
        |method: &str| class_with(&format!("int x; W(int x) {{ this.x = x; }} {method}"));
    let overrides = "public boolean equals(Object o) { return o instanceof W w && w.x == x; }";
    let overloads = "public boolean equals(W other) { return other.x == x; }";
    let calls = [
        "Object other = new W(2); new W(2).equals(other)",
        "new W(2).equals((Object) new W(2))",
        "W other = new W(2); new W(2).equals(other)",
    ];
    course_calling(&calls, &with_equals(overrides))
        .hand_in(&[
            ("overrides", &[("W.java", &with_equals(overrides))]),
            ("overloads", &[("W.java", &with_equals(overloads))]),
        ])
        .grade()
        .assert_marks("overrides", "1 1 1")
        .assert_marks("overloads", "0 0 1");
}

#[test]
fn whole_numbers_are_exact_at_any_size() {
    let off_by = |error: u32| {
        class_with(&format!(
            "static long large() {{ return (1L << 60) + {error}; }}
             static BigInteger huge() {{ return BigInteger.TEN.pow(40).add(BigInteger.valueOf({error})); }}"
        ))
    };
    course_calling(&["W.large()", "W.huge()"], &off_by(0))
        .hand_in(&[
            ("right", &[("W.java", &off_by(0))]),
            ("one-more", &[("W.java", &off_by(1))]),
        ])
        .grade()
        .assert_marks("right", "1 1")
        .assert_marks("one-more", "0 0");
}

#[test]
fn a_reference_whose_result_is_an_accident_or_has_no_content_is_refused() {
    let reference = class_with(
        "static int mean(int sum, int count) { return sum / count; }
         static Iterator<Integer> items() { return List.of(1).iterator(); }",
    );
    for (call, phrase) in [
        ("W.mean(0, 0)", "ArithmeticException"),
        ("W.items()", "cannot be compared"),
    ] {
        let course = course_calling(&[call], &reference);
        course.hand_in(&[("s", &[("W.java", &reference)])]);
        for command in ["run a", "pack a"] {
            assert_says(&course.run(command).assert_status(2).stderr, &[phrase]);
        }
    }
}

#[test]
fn only_the_arguments_that_are_indexes_shift() {
    let counting_from = |first: u32| {
        class_with(&format!(
            "static int timesIn(int row, int value) {{
                 int[][] rows = {{{{7, 7, 8}}, {{8, 8, 8}}}};
                 return (int) Arrays.stream(rows[row - {first}]).filter(v -> v == value).count();
             }}"
        ))
    };
    let check =
        "kind = 'call'\nindex_from = [0, 1]\ncases = ['W.timesIn(0, 7)', 'W.timesIn(1, 8)']";
    for (key, is_flagged) in [("index_args = [1]", false), ("", true)] {
        let course = Course::with_checks(JAVA, &[&format!("{check}\n{key}")]);
        course.write("reference/a/W.java", counting_from(0));
        course.hand_in(&[("from-one", &[("W.java", &counting_from(1))])]);
        let class = course.grade();
        class.assert_marks("from-one", "1");
        assert_eq!(
            class.result.flags("from-one").contains("index_args"),
            is_flagged
        );
    }
}

#[test]
fn a_to_string_that_the_answer_does_not_need_neither_hides_a_fault_nor_makes_one() {
    let chain = |node_text: &str, chain_text: &str, last: u32| {
        class_with(&format!(
            "static class Node {{ int v; Node next; {node_text} }}
             static class Chain {{ Node head = new Node(); String name; {chain_text} }}
             static Chain ring() {{
                 Chain chain = new Chain();
                 chain.head.next = new Node();
                 chain.head.next.v = {last};
                 chain.head.next.next = chain.head;
                 return chain;
             }}"
        ))
    };
    let text = |body: &str| format!("public String toString() {{ {body} }}");
    let short = text("return \"\" + v;");
    let endless = text("Node n = this; while (n != null) n = n.next; return \"\";");
    let crashes = text("return name.toUpperCase();");
    course_calling(&["W.ring()"], &chain(&short, "", 2))
        .hand_in(&[
            ("endless", &[("W.java", &chain(&endless, "", 2))]),
            ("crashes", &[("W.java", &chain("", &crashes, 2))]),
            ("wrong", &[("W.java", &chain(&short, "", 3))]),
        ])
        .grade()
        .assert_marks("endless", "1")
        .assert_marks("crashes", "1")
        .assert_marks("wrong", "0");
    course_calling(&["W.ring()"], &chain("", &text("return \"ring\";"), 2))
        .hand_in(&[("crashes", &[("W.java", &chain("", &crashes, 2))])])
        .grade()
        .assert_told("crashes", "0", &["toString() throws NullPointerException"]);
}

#[test]
fn order_counts_in_a_list_but_not_in_a_heap_and_spare_room_is_left_to_a_person() {
    let members = |list: &str, heap: &str, capacity: u32| {
        class_with(&format!(
            "static Collection<Integer> sorted() {{ return {list}; }}
             static Queue<Integer> heap() {{ return new PriorityQueue<>(List.of({heap})); }}
             static class Pile {{ int[] data = new int[{capacity}]; int size; }}
             static Pile pile() {{ return new Pile(); }}"
        ))
    };
    let other = members("new LinkedHashSet<>(List.of(3, 1, 2))", "1, 3, 2", 16);
    let calls = ["W.sorted()", "W.heap()", "W.pile()"];
    course_calling(&calls, &members("List.of(1, 2, 3)", "1, 2, 3", 10))
        .hand_in(&[("other", &[("W.java", &other)])])
        .grade()
        .assert_marks("other", "0 1 null");
}

#[test]
fn floats_and_variable_arguments_go_where_javac_sends_them() {
    let source = class_with(
        "static int f(float x) { return 1; } static int f(double x) { return 2; }
         static int g(double... xs) { return 2; } static int g(int... xs) { return 1; }
         static int h(String... texts) { return texts == null ? 1 : 2; }",
    );
    let checks = ["W.f(1.5f)", "W.f(-1f)", "W.g()", "W.h(null)"]
        .map(|call| format!("kind = 'call'\ncases = [{{ call = '{call}', expect = 1 }}]"));
    Course::with_checks(JAVA, &checks.each_ref().map(String::as_str))
        .hand_in(&[("s", &[("W.java", &source)])])
        .grade()
        .assert_marks("s", "1 1 1 1");
}
