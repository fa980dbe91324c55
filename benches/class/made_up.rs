//! The made-up assignment, which asks for the sum and the greatest of some numbers.

pub const RUBRIC: &str = "version = 1
language = 'java'
[[criterion]]
id = 'answers'
points = 30
[[criterion.check]]
kind = 'run'
partial = true
case_folder = 'cases'
";

pub const EXTRA_CHECK: &str = r#"[[criterion.check]]
kind = 'run'
cases = [{ input = '1 4', expect = "sum 4\nmax 4" }]
"#;

pub struct Case {
    pub input: String,
    pub answer: String,
}

/// Returns thirty cases, of one number up to thirty.
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for count in 1..=30 {
        let values: Vec<usize> = (0..count)
            .map(|index| (index * 37 + count * 11) % 100)
            .collect();
        let written: Vec<String> = values.iter().map(usize::to_string).collect();
        let sum: usize = values.iter().sum();
        let max = values.iter().max().unwrap_or(&0);
        cases.push(Case {
            input: format!("{count}\n{}\n", written.join(" ")),
            answer: format!("sum {sum}\nmax {max}\n"),
        });
    }
    cases
}

/// No two submissions are the same code, and every tenth is wrong on one case.
pub fn submission(number: usize) -> String {
    let slip = if number.is_multiple_of(10) {
        "if (count == 7) total++;"
    } else {
        ""
    };
    format!(
        "import java.util.Scanner;
public class Main {{
    static int larger{number}(int a, int b) {{ return a > b ? a : b; }}
    public static void main(String[] args) {{
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), total = 0, most = -{number};
        for (int i = 0; i < count; i++) {{
            int value = in.nextInt();
            total += value;
            most = larger{number}(most, value);
        }}
        {slip}
        System.out.println(\"sum \" + total);
        System.out.println(\"max \" + most);
    }}
}}
"
    )
}

/// Returns the same cases as a JUnit 4 class.
pub fn junit_class() -> String {
    let mut class = "public class StatsTest {
        static void run(String input, String answer) {
            var out = new java.io.ByteArrayOutputStream();
            System.setIn(new java.io.ByteArrayInputStream(input.getBytes()));
            System.setOut(new java.io.PrintStream(out));
            Main.main(new String[0]);
            org.junit.Assert.assertEquals(answer, out.toString());
        }
"
    .to_owned();
    for (Case { input, answer }, number) in cases().iter().zip(1..) {
        class += &format!(
            "@org.junit.Test public void case{number}() {{ run({input:?}, {answer:?}); }}\n"
        );
    }
    class + "}\n"
}
