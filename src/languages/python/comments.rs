//! Reads the comments and docstrings of a Python file.

use tree_sitter::Node;

use super::parse_piece;
use crate::syntax::presentation::Comment;
use crate::syntax::{SourceFile, tree};

/// A line with one of these is from a template of PyCharm, Spyder, VS Code or an online editor.
const TEMPLATE_PHRASES: &[&str] = &[
    "_description_",
    "_summary_",
    "code goes here",
    "created on ",
    "jetbrains.com/help",
    "online python",
    "press double",
    "press shift+f",
    "press the green button",
    "press ⌃r",
    "spyder editor",
    "this is a sample python script",
    "this is a temporary script file",
    "to toggle the breakpoint",
    "use a breakpoint in the code line",
    "your code here",
];

/// A comment that starts with one of these speaks to a tool.
const DIRECTIVES: &[&str] = &[
    "!", "-*-", "coding:", "coding=", "fmt:", "noqa", "pragma:", "pylint:", "type:", "vim:",
];

/// Only this many lines of a file are parsed to see whether they are disabled code.
const MAX_LINES_PARSED: usize = 2000;
const MIN_WORDS_ABOUT_FUNCTION: usize = 5;

pub fn read(file: &SourceFile) -> Vec<Comment> {
    let code_start = start_of_code(file);
    let mut comments: Vec<Comment> = Vec::new();
    // A `#` comment on this line would continue the latest comment.
    let mut continuing_line = None;
    let mut lines_left = MAX_LINES_PARSED;
    for node in file.nodes().filter(|node| {
        node.kind() == "comment" || is_docstring(*node) || is_about_module(*node, file)
    }) {
        if is_about_module(node, file) {
            let text = file
                .text_of(node)
                .replacen('=', ":", 1)
                .replace(['_', '"', '\''], "")
                .replace(" :", ":");
            comments.push(Comment {
                own_text: text.clone(),
                text,
                is_above_class: true,
                is_placed_like_banner: false,
                is_prose: false,
            });
            continue;
        }
        let is_line_comment = node.kind() == "comment";
        let text = without_delimiters(node, file);
        if is_line_comment
            && DIRECTIVES
                .iter()
                .any(|start| text.trim().starts_with(start))
        {
            continue;
        }
        let own_lines: Vec<&str> = text
            .lines()
            .filter(|line| !is_from_template(line))
            .collect();
        let is_prose = own_lines.iter().any(|line| {
            lines_left = lines_left.saturating_sub(1);
            lines_left > 0 && is_prose_line(line.trim())
        });
        let (own_text, line) = (own_lines.join("\n"), tree::line_of(node));
        let is_above_class = node.start_byte() < code_start;
        // A sentence just above the first function is about that function, even if it touches the header.
        let describes_function = is_line_comment
            && is_above_class
            && !text.contains(':')
            && text.split_whitespace().count() >= MIN_WORDS_ABOUT_FUNCTION
            && file
                .line(line + 1)
                .is_some_and(|next| next.starts_with("def "));
        match comments.last_mut() {
            Some(latest)
                if is_line_comment
                    && !describes_function
                    && continuing_line == Some(line)
                    && latest.is_above_class == is_above_class =>
            {
                latest.text.extend(["\n", text]);
                latest.own_text.extend(["\n", &own_text]);
                latest.is_prose |= is_prose;
            }
            _ => comments.push(Comment {
                text: text.to_owned(),
                own_text,
                is_above_class,
                is_placed_like_banner: false,
                is_prose,
            }),
        }
        continuing_line = is_line_comment.then_some(line + 1);
    }
    comments
}

/// Returns the byte at which the first statement begins that is no import and no docstring.
fn start_of_code(file: &SourceFile) -> usize {
    let mut statements = file
        .root()
        .map(tree::children)
        .unwrap_or_default()
        .into_iter();
    let first = statements.find(|node| {
        !node.kind().contains("import") && !is_docstring(*node) && !is_about_module(*node, file)
    });
    first.map_or(file.text.len(), |node| node.start_byte())
}

/// Returns whether `node` is a statement such as `__author__ = "…"`.
fn is_about_module(node: Node<'_>, file: &SourceFile) -> bool {
    if node.kind() != "expression_statement" || node.start_position().column != 0 {
        return false;
    }
    let start = file
        .text_of(node)
        .split('=')
        .next()
        .unwrap_or_default()
        .trim();
    start.starts_with("__") && start.ends_with("__")
}

/// Any string that stands by itself counts, since beginners use those as block comments.
fn is_docstring(node: Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.named_child_count() == 1
        && node
            .named_child(0)
            .is_some_and(|only| only.kind() == "string")
}

fn without_delimiters<'a>(node: Node<'_>, file: &'a SourceFile) -> &'a str {
    let text = file.text_of(node);
    match text.strip_prefix('#') {
        Some(rest) => rest.trim_start_matches('#'),
        None => text
            .trim_start_matches(char::is_alphabetic)
            .trim_matches(['"', '\'']),
    }
}

fn is_from_template(line: &str) -> bool {
    let line = line.to_lowercase();
    TEMPLATE_PHRASES.iter().any(|phrase| line.contains(phrase))
}

fn is_prose_line(line: &str) -> bool {
    let is_bare_tag = line.starts_with("@author")
        || line.starts_with(':') && line.ends_with(':')
        || matches!(line, "TODO" | "Args:" | "Returns:");
    line.contains(char::is_alphabetic) && !is_bare_tag && !is_disabled_code(line)
}

/// Plain words can be Python too, as `input` and `total is even` are, so code needs a further sign.
fn is_disabled_code(line: &str) -> bool {
    let first_word = line.split([' ', ':']).next().unwrap_or_default();
    let is_heading = line.ends_with(':');
    let has_sign = line.contains(['=', '['])
        || line.contains('(') && !line.contains(" (")
        || is_heading
        || matches!(
            first_word,
            "import" | "from" | "return" | "pass" | "break" | "continue"
        );
    if !has_sign {
        return false;
    }
    let source = match first_word {
        "elif" | "else" => format!("if a: pass\n{line} pass"),
        "except" | "finally" => format!("try: pass\n{line} pass"),
        "try" => format!("{line} pass\nfinally: pass"),
        "class" | "def" | "for" | "if" | "while" | "with" if is_heading => format!("{line} pass"),
        _ => line.to_owned(),
    };
    parse_piece(&source).is_well_formed()
}
