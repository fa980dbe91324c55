//! Whether indentation follows nesting. It reads tokens, so that code with a brace too few or too many
//! is still judged on the rest. A line that continues a statement may be indented in any way.

use super::tokens::{self, Token};
use crate::syntax::style::{Indentation, Lapse};

/// By the width of a tab and of a step that suit the text best.
pub fn read(text: &str) -> Indentation {
    let tokens = tokens::code(text);
    let tabs: &[usize] = if text.contains('\t') {
        &[4, 8, 2, 3]
    } else {
        &[4]
    };
    let readings = tabs
        .iter()
        .flat_map(|tab| [4, 2, 3, 8, 1, 5, 6].map(|step| (*tab, step)));
    let judged = readings.map(|(tab, step)| judge(text, &tokens, tab, step));
    judged
        .min_by_key(|reading| reading.lapses.len())
        .unwrap_or(Indentation {
            lines: 0,
            lapses: Vec::new(),
        })
}

struct Block {
    /// The indentation of the statement that opened it, and of the line with its brace.
    bases: [usize; 2],
    /// An array's values or an enum's constants, which may be laid out in any way.
    is_free: bool,
    is_switch: bool,
    /// The brackets that were open around it.
    brackets: usize,
}

fn judge(text: &str, tokens: &[Token<'_>], tab: usize, step: usize) -> Indentation {
    let width = |line: &str| {
        let blanks = line.chars().take_while(|c| c.is_whitespace());
        blanks.fold(0, |column, c| {
            if c == '\t' {
                (column / tab + 1) * tab
            } else {
                column + 1
            }
        })
    };
    let widths: Vec<usize> = text.split('\n').map(width).collect();
    let count = |brace: &str| tokens.iter().filter(|token| token.text == brace).count();
    let (mut unclosed, mut surplus) = (
        count("{").saturating_sub(count("}")),
        count("}").saturating_sub(count("{")),
    );
    let mut result = Indentation {
        lines: 0,
        lapses: Vec::new(),
    };
    let (mut open, mut brackets, mut statement, mut is_switch): (Vec<Block>, usize, usize, bool) =
        (Vec::new(), 0, 0, false);
    for (index, token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &tokens[index]);
        let (previous, found) = (
            before.map_or(";", |before| before.text),
            widths[token.line - 1],
        );
        let starts_line = before
            .is_none_or(|before| before.line + before.text.matches('\n').count() < token.line);
        let closes = token.text == "}";
        let starts_statement = brackets == 0
            && matches!(previous, ";" | "{" | "}")
            && !matches!(token.text, ")" | "," | "." | ";");
        if starts_line && (closes || starts_statement) {
            // The indentation shows where a brace is missing, or is one too many.
            while unclosed > 0
                && open
                    .last()
                    .is_some_and(|block| found + usize::from(closes) <= block.bases[0])
            {
                unclosed -= 1;
                open.pop();
            }
            if closes
                && surplus > 0
                && open
                    .last()
                    .is_none_or(|block| found > block.bases[1].max(block.bases[0]))
            {
                surplus -= 1;
                continue;
            }
            let inward = if closes { 0 } else { step };
            let by_depth = (open.len() * step + inward).saturating_sub(step);
            let is_right = open.last().map_or(found == 0, |block| {
                block.is_free
                    || found == by_depth
                    || block.bases.iter().any(|base| {
                        found == base + inward
                            || block.is_switch
                                && !closes
                                && [0, 2 * step].iter().any(|more| found == base + more)
                    })
            });
            result.lines += 1;
            if !is_right {
                let wanted = open.last().map_or(0, |block| block.bases[0] + inward);
                result.lapses.push(Lapse {
                    line: token.line,
                    found,
                    wanted,
                });
            }
        }
        if starts_line
            && brackets == 0
            && (starts_statement
                || previous == ":"
                || matches!(token.text, "if" | "for" | "while" | "else"))
        {
            statement = found;
        }
        match token.text {
            "switch" => is_switch = true,
            "(" => brackets += 1,
            ")" => brackets = brackets.saturating_sub(1),
            "{" => open.push(Block {
                bases: [statement, found],
                is_free: matches!(previous, "]" | "=" | "(")
                    || open.last().is_some_and(|block| block.is_free),
                is_switch: std::mem::take(&mut is_switch),
                brackets: std::mem::take(&mut brackets),
            }),
            "}" => {
                (brackets, statement) = open
                    .pop()
                    .map_or((0, 0), |block| (block.brackets, block.bases[0]))
            }
            _ => {}
        }
    }
    result
}

#[cfg(test)]
mod tests {
    fn lapses(text: &str) -> Vec<usize> {
        super::read(text)
            .lapses
            .iter()
            .map(|lapse| lapse.line)
            .collect()
    }

    const TIDY: &str = "class A {\n>int[] a = {\n 1,\n     2 };\n>void f(int x,\n         int y) {\n>>run(() -> {\n>>>g();\n>>});\n>>switch (x) {\n>>case 1:\n>>>g();\n>>>break;\n>>}\n>}\n>void g()\n>{\n>>int z = 1\n   + 2;\n>}\n}\n";

    #[test]
    fn any_consistent_width_is_right() {
        for step in ["  ", "   ", "    ", "\t"] {
            assert_eq!(
                lapses(
                    &TIDY
                        .replace("\n>>>", "\n@@@")
                        .replace("\n>>", "\n@@")
                        .replace("\n>", "\n@")
                        .replace('@', step)
                ),
                [0; 0],
                "{step:?}"
            );
        }
        assert_eq!(
            lapses("class A {\n    void f() {\n\tg();\n        g();\n    }\n}"),
            [0; 0]
        );
    }

    #[test]
    fn only_the_lines_that_are_off_are_lapses() {
        assert_eq!(
            lapses("class A {\n  void f() {\n    g();\n       g();\n    g();\n  }\n}"),
            [4]
        );
        assert_eq!(lapses("class A {\nvoid f() {\ng();\ng();\n}\n}"), [2, 3, 4]);
    }

    #[test]
    fn a_missing_or_surplus_brace_spoils_nothing_else() {
        assert_eq!(
            lapses("class A {\n  void f() {\n    g();\n  void g() {\n    f();\n  }\n}"),
            [0; 0]
        );
        assert_eq!(
            lapses("class A {\n  void f() {\n    g();\n    }\n  }\n  void g() {\n    f();\n  }\n}"),
            [0; 0]
        );
    }
}
