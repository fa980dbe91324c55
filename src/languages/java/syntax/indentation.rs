//! Checks that indentation follows nesting. It reads tokens, so code with a brace too few or too
//! many is still judged on the rest. A line that continues a statement may be indented in any way.

use std::collections::BTreeSet;

use super::tokens::{self, Token};
use crate::syntax::presentation::{Indentation, Lapse};

// These widths are tried, in columns. Of two that fit equally well, the earlier is taken.
const TAB_WIDTHS: &[usize] = &[4, 8, 2, 3];
const INDENT_WIDTHS: &[usize] = &[4, 2, 3, 8, 1, 5, 6];

/// Tries common tab and indent widths, and takes the one that puts the fewest groups of lines in the
/// wrong. So a long method which is wrong throughout cannot put the blame on its own heading, nor
/// one odd heading on all the blocks below it. Among equals, the members of the classes decide.
pub fn read(text: &str) -> Indentation {
    let tokens = tokens::code(text);
    let tab_widths = if text.contains('\t') {
        TAB_WIDTHS
    } else {
        &TAB_WIDTHS[..1]
    };
    let mut readings = Vec::new();
    for tab_width in tab_widths {
        let line_indents: Vec<usize> = text
            .split('\n')
            .map(|line| indent_of(line, *tab_width))
            .collect();
        for indent_width in INDENT_WIDTHS {
            readings.push(IndentChecker::new(&tokens, *indent_width).check(&tokens, &line_indents));
        }
    }
    let fewest = readings.iter().map(|reading| reading.lapses.len()).min();
    let best = readings
        .into_iter()
        .min_by_key(|reading| {
            (
                reading.wrong_groups.len(),
                reading.member_lapses,
                reading.lapses.len(),
            )
        })
        .expect("some widths are always tried");
    Indentation {
        lines: best.lines,
        fewest_lapses: fewest.unwrap_or_default().max(best.unindented_lines),
        lapses: best.lapses,
    }
}

/// What a file comes to with one tab width and one indent width.
#[derive(Default)]
struct Reading {
    lines: usize,
    lapses: Vec<Lapse>,
    /// The wrongly indented statements, as groups that share a block and an indentation. Among the
    /// members of an outermost class, a group ends with each member that has a body.
    wrong_groups: BTreeSet<(usize, usize, usize)>,
    /// How many of the lapses start or end a member of an outermost class.
    member_lapses: usize,
    /// How many of the lapses are no further in than the line that opened their block.
    unindented_lines: usize,
}

/// Returns the number of columns that the white space at the start of `line` fills.
fn indent_of(line: &str, tab_width: usize) -> usize {
    let mut column = 0;
    for blank in line.chars().take_while(|c| c.is_whitespace()) {
        if blank == '\t' {
            column = (column / tab_width + 1) * tab_width;
        } else {
            column += 1;
        }
    }
    column
}

/// Walks through a file's tokens once, assuming one indent width.
struct IndentChecker {
    indent_width: usize,
    /// The blocks around the current token, outermost first.
    open_blocks: Vec<OpenBlock>,
    /// The number of parentheses that are open within the innermost block.
    open_parentheses: usize,
    /// The indentation of the line on which the current statement starts.
    statement_indent: usize,
    next_block_is_switch: bool,
    /// How many blocks have been opened so far.
    block_count: usize,
    /// The numbers of closing braces that the file lacks, or has too many, and that are yet to be
    /// located.
    missing_braces: usize,
    surplus_braces: usize,
    result: Reading,
}

struct OpenBlock {
    /// How many blocks were opened before it.
    number: usize,
    /// The indentation of the statement that opened the block.
    statement_indent: usize,
    /// The indentation of the line with the opening brace.
    brace_indent: usize,
    /// The block holds an array's values, which may be laid out in any way.
    has_free_layout: bool,
    is_switch: bool,
    /// The number of parentheses that were open around the block.
    outer_parentheses: usize,
}

/// What a line that is checked starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStart {
    Statement,
    ClosingBrace,
}

impl IndentChecker {
    fn new(tokens: &[Token<'_>], indent_width: usize) -> Self {
        let count = |brace: &str| tokens.iter().filter(|token| token.text == brace).count();
        let opening = count("{");
        let closing = count("}");
        Self {
            indent_width,
            open_blocks: Vec::new(),
            open_parentheses: 0,
            statement_indent: 0,
            next_block_is_switch: false,
            block_count: 0,
            missing_braces: opening.saturating_sub(closing),
            surplus_braces: closing.saturating_sub(opening),
            result: Reading::default(),
        }
    }

    fn check(mut self, tokens: &[Token<'_>], line_indents: &[usize]) -> Reading {
        // The start of the file is treated like the end of a statement on the line before it.
        let mut previous = ";";
        let mut previous_last_line = 0;
        for token in tokens {
            let indent = line_indents[token.line - 1];
            if token.line > previous_last_line {
                self.read_first_on_line(token, previous, indent);
            } else {
                self.track_nesting(token.text, previous, indent);
            }
            previous = token.text;
            previous_last_line = token.line + token.text.matches('\n').count();
        }
        self.result
    }

    fn read_first_on_line(&mut self, token: &Token<'_>, previous: &str, indent: usize) {
        let starts_statement = self.open_parentheses == 0
            && matches!(previous, ";" | "{" | "}")
            && !matches!(token.text, ")" | "," | "." | ";");
        if token.text == "}" {
            self.close_unclosed_blocks(indent + 1);
            if self.is_surplus_brace(indent) {
                self.surplus_braces -= 1;
                return;
            }
            self.check_line(token.line, indent, LineStart::ClosingBrace);
        } else if starts_statement {
            self.close_unclosed_blocks(indent);
            self.check_line(token.line, indent, LineStart::Statement);
        }
        let starts_inner_statement = self.open_parentheses == 0
            && (previous == ":" || matches!(token.text, "if" | "for" | "while" | "else"));
        if starts_statement || starts_inner_statement {
            self.statement_indent = indent;
        }
        self.track_nesting(token.text, previous, indent);
    }

    /// While the file lacks braces, closes the blocks whose statements are indented by at least
    /// `min_indent`. The indentation is the only sign of where a brace is missing.
    fn close_unclosed_blocks(&mut self, min_indent: usize) {
        while self.missing_braces > 0
            && let Some(block) = self.open_blocks.last()
            && block.statement_indent >= min_indent
        {
            self.missing_braces -= 1;
            self.open_blocks.pop();
        }
    }

    /// Returns whether a closing brace at `indent` is likely to be one of those too many.
    fn is_surplus_brace(&self, indent: usize) -> bool {
        let innermost = self.open_blocks.last();
        self.surplus_braces > 0
            && innermost.is_none_or(|block| indent > block.statement_indent.max(block.brace_indent))
    }

    fn check_line(&mut self, line: usize, found: usize, start: LineStart) {
        self.result.lines += 1;
        let wanted = match self.open_blocks.last() {
            Some(block) if self.is_acceptable_in(block, found, start) => return,
            Some(block) => block.statement_indent + self.extra_indent(start),
            None if found == 0 => return,
            None => 0,
        };
        let is_statement = start == LineStart::Statement;
        let member_depth = if is_statement { 1 } else { 2 };
        self.result.member_lapses += usize::from(self.open_blocks.len() == member_depth);
        if is_statement {
            let (depth, block) = match &self.open_blocks[..] {
                [_, .., innermost] => (self.open_blocks.len(), innermost.number),
                outer => (outer.len(), self.block_count),
            };
            self.result.wrong_groups.insert((depth, block, found));
        }
        self.result.unindented_lines +=
            usize::from(is_statement && found + self.indent_width <= wanted);
        self.result.lapses.push(Lapse {
            line,
            found,
            wanted,
        });
    }

    /// A line may be indented by its depth of nesting, or from the statement or the brace that
    /// opened its block. That way one line that is off does not put those under it in the wrong.
    fn is_acceptable_in(&self, block: &OpenBlock, indent: usize, start: LineStart) -> bool {
        let extra = self.extra_indent(start);
        let by_depth = (self.open_blocks.len() - 1) * self.indent_width;
        let from_opener = |extra: usize| {
            indent == block.statement_indent + extra || indent == block.brace_indent + extra
        };
        // A label may be level with its `switch`, or indented with its statements further in.
        let is_in_switch = block.is_switch && start == LineStart::Statement;
        block.has_free_layout
            || indent == by_depth + extra
            || from_opener(extra)
            || (is_in_switch && (from_opener(0) || from_opener(2 * self.indent_width)))
    }

    /// Returns how much further in than its block's opening line such a line belongs.
    fn extra_indent(&self, start: LineStart) -> usize {
        match start {
            LineStart::Statement => self.indent_width,
            LineStart::ClosingBrace => 0,
        }
    }

    fn track_nesting(&mut self, token: &str, previous: &str, indent: usize) {
        match token {
            "switch" => self.next_block_is_switch = true,
            "(" => self.open_parentheses += 1,
            ")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            "{" => {
                let outer = self.open_blocks.last();
                let has_free_layout = matches!(previous, "]" | "=" | "(")
                    || outer.is_some_and(|outer| outer.has_free_layout);
                self.open_blocks.push(OpenBlock {
                    number: self.block_count,
                    statement_indent: self.statement_indent,
                    brace_indent: indent,
                    has_free_layout,
                    is_switch: std::mem::take(&mut self.next_block_is_switch),
                    outer_parentheses: std::mem::take(&mut self.open_parentheses),
                });
                self.block_count += 1;
            }
            "}" => {
                let closed = self.open_blocks.pop();
                self.open_parentheses = closed.as_ref().map_or(0, |block| block.outer_parentheses);
                self.statement_indent = closed.map_or(0, |block| block.statement_indent);
            }
            _ => {}
        }
    }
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

    /// Each `@` stands for one level of indentation.
    const TIDY: &str = "\
class A {
@int[] a = {
 1,
     2 };
@void f(int x,
         int y) {
@@run(() -> {
@@@g();
@@});
@@switch (x) {
@@case 1:
@@@g();
@@@break;
@@}
@}
@void g()
@{
@@int z = 1
   + 2;
@}
}
";

    #[test]
    fn any_consistent_width_is_right() {
        for level in ["  ", "   ", "    ", "\t"] {
            assert_eq!(lapses(&TIDY.replace('@', level)), [0; 0], "{level:?}");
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
    fn a_body_that_is_wrong_throughout_is_blamed_and_its_heading_is_not() {
        for (heading, body) in [(4, 4), (4, 12), (2, 2), (2, 6), (4, 6), (8, 8)] {
            let [heading, body] = [heading, body].map(|columns| " ".repeat(columns));
            let method = format!("{heading}void f() {{\n{body}g();\n{body}g();\n{heading}}}\n");
            let text = format!("class A {{\n{method}{method}}}");
            assert_eq!(lapses(&text), [3, 4, 7, 8], "{text}");
        }
        assert_eq!(
            lapses("class A {\n  void f() {\n        g();\n        g();\n    }\n}"),
            [2]
        );
    }

    #[test]
    fn odd_members_are_blamed_and_the_blocks_that_agree_are_not() {
        let body = "        if (a) {\n            g();\n        }\n        g();\n    }\n}";
        assert_eq!(lapses(&format!("class A {{\n   void f() {{\n{body}")), [2]);
        let fields = "  int a;\n  int b;\n  int c;\n";
        let text = format!("class A {{\n{fields}    void f() {{\n{body}");
        assert_eq!(lapses(&text), [2, 3, 4]);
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
