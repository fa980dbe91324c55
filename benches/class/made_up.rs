//! The made-up assignment, which asks for the sum and the greatest of some numbers.

pub const EXTRA_CHECK: &str = r#"[[criterion.check]]
kind = 'run'
cases = [{ input = '1 4', expect = "sum 4\nmax 4" }]
"#;

/// The three ways in which a rubric can hold the cases.
#[derive(Clone, Copy)]
pub enum CheckKind {
    Stdin,
    Calls,
    /// The tests are in the file of this name.
    Suite(&'static str),
}

pub struct Case {
    values: Vec<usize>,
    sum_and_max: [usize; 2],
}

impl Case {
    pub fn input(&self) -> String {
        let written: Vec<String> = self.values.iter().map(usize::to_string).collect();
        format!("{}\n{}\n", written.len(), written.join(" "))
    }

    pub fn answer(&self) -> String {
        let [sum, max] = self.sum_and_max;
        format!("sum {sum}\nmax {max}\n")
    }

    fn call(&self) -> String {
        format!("stats({:?})", self.values)
    }
}

/// Returns thirty cases, of one number up to thirty.
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for count in 1..=30 {
        let values: Vec<usize> = (0..count)
            .map(|index| (index * 37 + count * 11) % 100)
            .collect();
        let max = values.iter().copied().max().unwrap_or(0);
        let sum_and_max = [values.iter().sum(), max];
        cases.push(Case {
            values,
            sum_and_max,
        });
    }
    cases
}

pub fn rubric(language: &str, kind: CheckKind) -> String {
    let check = match kind {
        CheckKind::Stdin => "kind = 'run'\ncase_folder = 'cases'".to_owned(),
        CheckKind::Suite(file) => format!("kind = 'tests'\nfiles = '{file}'"),
        CheckKind::Calls => {
            let entry = |case: &Case| {
                format!(
                    "{{ call = '{}', expect = {:?} }},\n",
                    case.call(),
                    case.sum_and_max
                )
            };
            let entries: String = cases().iter().map(entry).collect();
            format!("kind = 'call'\ncases = [\n{entries}]")
        }
    };
    format!(
        "version = 1
language = '{language}'
[[criterion]]
id = 'answers'
points = 30
[[criterion.check]]
partial = true
{check}
"
    )
}

/// Returns the cases as a JUnit 4 class.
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
    for (case, number) in cases().iter().zip(1..) {
        let (input, answer) = (case.input(), case.answer());
        class += &format!("@Test public void case{number}() {{ run({input:?}, {answer:?}); }}\n");
    }
    "import org.junit.Test;\n".to_owned() + &class + "}\n"
}

/// Returns the cases as a file for pytest.
pub fn pytest_file() -> String {
    let mut file = "from stats import stats\n".to_owned();
    for (case, number) in cases().iter().zip(1..) {
        let (call, answer) = (case.call(), case.sum_and_max);
        file += &format!("\n\ndef test_{number}():\n    assert {call} == {answer:?}\n");
    }
    file
}
