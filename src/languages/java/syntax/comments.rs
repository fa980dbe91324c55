//! Reads the comments of a Java file.

use super::tokens::{self, TokenKind};
use crate::syntax::SourceFile;
use crate::syntax::presentation::Comment;

pub fn read(file: &SourceFile) -> Vec<Comment> {
    let mut comments: Vec<Comment> = Vec::new();
    let mut is_above_class = true;
    // A line comment on this line would continue the latest comment.
    let mut continuing_line = None;
    for token in tokens::all(&file.text) {
        if token.kind != TokenKind::Comment {
            is_above_class &= token.text != "{";
            continuing_line = None;
            continue;
        }
        let is_line_comment = token.text.starts_with("//");
        let is_prose = token.text.lines().any(is_prose_line);
        match comments.last_mut() {
            Some(latest) if is_line_comment && continuing_line == Some(token.line) => {
                latest.text.extend(["\n", token.text]);
                latest.is_prose |= is_prose;
            }
            _ => comments.push(Comment {
                text: token.text.to_owned(),
                is_above_class,
                is_prose,
            }),
        }
        continuing_line = is_line_comment.then_some(token.line + 1);
    }
    comments
}

fn is_prose_line(line: &str) -> bool {
    let line = line.trim_matches(['/', '*', ' ', '\t']);
    let is_disabled_code = line.ends_with([';', '{', '}']) && line.contains(['(', '=']);
    line.contains(char::is_alphabetic) && !is_disabled_code && !line.contains("Auto-generated")
}
