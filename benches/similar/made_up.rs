//! Makes Java programs of 200 lines. They are built of the same few forms, so that every pair of a
//! class shares much, as it does in a real one.

use std::hash::{DefaultHasher, Hash, Hasher};

const METHOD_COUNT: usize = 11;
const STATEMENTS_PER_METHOD: usize = 15;
/// `V` stands for a variable, `E` for an expression, and `N` for a number.
const STATEMENTS: &[&str] = &[
    "V = E;",
    "V += E;",
    "if (V < E) V = E;",
    "System.out.println(\"step N: \" + E);",
    "for (int i = N; i < V; i++) V += E;",
    "while (V > N) V = V / N;",
    "if (V == N && V != V) return E;",
    "table[V] = E;",
];
const EXPRESSIONS: &[&str] = &[
    "V",
    "N",
    "V + V",
    "V * N",
    "table[V]",
    "V % N - V",
    "Math.max(V, E)",
    "(E) / V",
];

/// The same `author` always writes the same program. Its names start with `prefix`.
pub fn program(author: usize, prefix: &str) -> String {
    let mut writer = Writer {
        state: DefaultHasher::new(),
        prefix,
    };
    author.hash(&mut writer.state);
    let mut text = "public class Main {\n".to_owned();
    for method in 0..METHOD_COUNT {
        text += &format!(
            "  static int {prefix}m{method}(int {prefix}0, int {prefix}1, int {prefix}2, int[] table) {{\n"
        );
        for _ in 0..STATEMENTS_PER_METHOD {
            text += &format!("    {}\n", writer.fill_one_of(STATEMENTS));
        }
        text += &format!("    return {};\n  }}\n", writer.fill_one_of(EXPRESSIONS));
    }
    text + "}\n"
}

struct Writer<'a> {
    state: DefaultHasher,
    prefix: &'a str,
}

impl Writer<'_> {
    fn number_below(&mut self, limit: usize) -> usize {
        self.state.write_u8(1);
        self.state.finish() as usize % limit
    }

    fn fill_one_of(&mut self, forms: &[&str]) -> String {
        let mut text = String::new();
        for character in forms[self.number_below(forms.len())].chars() {
            text += &match character {
                'V' => self.prefix.to_owned() + &self.number_below(3).to_string(),
                'N' => (2 + self.number_below(20)).to_string(),
                'E' => self.fill_one_of(EXPRESSIONS),
                other => other.to_string(),
            };
        }
        text
    }
}
