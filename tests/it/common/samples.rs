//! Most tests share this rubric and these small Java programs.

/// This rubric gives 10 points for adding two numbers.
pub const SUM_RUBRIC: &str = r#"version = 1
title = "Sum of two"
language = "java"

[[criterion]]
id = "answers"
points = 10

[[criterion.check]]
kind = "run"
compare = "tokens"
cases = [{ input = "1 2\n", expect = "3\n" }, { input = "5\n7\n", expect = "12\n" }]
"#;

/// Returns a class `Main` whose `main` has this body. The body starts on line 4.
pub fn java_main(body: &str) -> String {
    format!(
        "import java.io.*; import java.nio.file.*; import java.util.*;\npublic class Main {{\npublic static void main(String[] args) throws Exception {{\n{body}\n}}\n}}\n"
    )
}

/// Returns a program that reads the numbers `a` and `b`, and prints `expression` on line 5.
pub fn program_printing(expression: &str) -> String {
    java_main(&format!(
        "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\nSystem.out.println({expression});"
    ))
}
