//! Reads a compact source file, whose methods and fields are in no class. Java puts them in a class
//! that is named after the file.

use super::tokens::{self, Token};
use super::{GRAMMAR, outline, salvage};
use crate::syntax::outline::Outline;
use crate::syntax::tree;

/// Returns the outline of the class that Java makes, or `None` if `text` is an ordinary file.
pub fn read(text: &str, class_name: &str) -> Option<Outline> {
    if !text.contains("main") {
        return None;
    }
    let tokens = tokens::code(text);
    if !has_main_outside_classes(&tokens) {
        return None;
    }
    // The imports give way to the start of the class, and every line keeps its number.
    let body_start = start_of_declarations(&tokens)?;
    let line_breaks = "\n".repeat(text[..body_start].matches('\n').count());
    let heading = format!("{line_breaks}class {class_name} {{ ");
    let wrapped = format!("{heading}{}\n}}", &text[body_start..]);
    let mut outline = match tree::parse(&wrapped, &GRAMMAR) {
        Some(tree) if !tree.root_node().has_error() => outline::read(tree.root_node(), &wrapped),
        _ => salvage::read(&wrapped),
    };
    let offset_in_text =
        |offset: usize| (offset.saturating_sub(heading.len()) + body_start).min(text.len());
    for class in &mut outline.classes {
        class.span = offset_in_text(class.span.start)..offset_in_text(class.span.end);
    }
    Some(outline)
}

/// In an ordinary file with a stray `}`, `main` is outside its class too. Such a file has more
/// closing braces than opening ones.
fn has_main_outside_classes(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0_usize;
    let mut has_main = false;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" if depth == 0 => return false,
            "}" => depth -= 1,
            "void" if depth == 0 => {
                let next = tokens[index + 1..].iter().take(2).map(|token| token.text);
                has_main |= next.eq(["main", "("]);
            }
            _ => {}
        }
    }
    has_main
}

fn start_of_declarations(tokens: &[Token<'_>]) -> Option<usize> {
    let mut statements = tokens.split_inclusive(|token| token.text == ";");
    let first = statements.find(|statement| statement[0].text != "import")?;
    Some(first[0].start)
}
