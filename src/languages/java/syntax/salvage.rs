//! Reads the outline of a file that does not parse.
//!
//! One lost brace can make the parser's recovery swallow every later method, so this does not go by
//! braces. It finds where declarations start, has the grammar read each by itself, and takes their
//! nesting from their indentation.

use super::outline::members_in;
use super::tokens::{self, Token, TokenKind};
use crate::syntax::outline::{Class, Member, MemberKind, Outline};

const ACCESS_MODIFIERS: &[&str] = &["public", "protected", "private"];
const MODIFIERS: &[&str] = &[
    "public",
    "protected",
    "private",
    "static",
    "final",
    "abstract",
    "synchronized",
];
const CLASS_KEYWORDS: &[&str] = &["class", "interface", "enum", "record"];
/// The words that start a statement which declares no member.
const STATEMENT_KEYWORDS: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "try", "catch", "finally", "return",
    "new", "throw", "import", "package",
];
/// These bounds keep the work linear in the length of the file.
const MAX_HEADER_TOKENS: usize = 120;
const MAX_INDENTATION: usize = 200;
const MAX_MEMBERS_RECALLED: usize = 200;

pub fn read(text: &str) -> Outline {
    let tokens = tokens::code(text);
    let mut salvager = Salvager {
        text,
        outline: Outline::default(),
        open_classes: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        at += if may_start_declaration(&tokens, at) {
            salvager.read_declaration(&tokens[at..tokens.len().min(at + MAX_HEADER_TOKENS)])
        } else {
            1
        };
    }
    salvager.outline
}

fn may_start_declaration(tokens: &[Token<'_>], at: usize) -> bool {
    let token = tokens[at];
    let starts_statement = tokens[..at]
        .last()
        .is_none_or(|before| before.line < token.line || matches!(before.text, ";" | "{" | "}"));
    token.kind == TokenKind::Word && (starts_statement || ACCESS_MODIFIERS.contains(&token.text))
}

struct Salvager<'a> {
    text: &'a str,
    outline: Outline,
    /// The classes that later declarations may be in, outermost first.
    open_classes: Vec<OpenClass>,
}

struct OpenClass {
    /// Its index in the outline.
    index: usize,
    indentation: usize,
}

impl Salvager<'_> {
    /// Adds whatever is declared at the start of `rest`. Returns how many tokens to pass over.
    fn read_declaration(&mut self, rest: &[Token<'_>]) -> usize {
        let first = rest[0];
        if first.text == "package" {
            self.outline.package = package_name(rest);
        }
        let line_so_far = self.text[..first.start]
            .chars()
            .rev()
            .take_while(|character| *character != '\n');
        let indentation = line_so_far.take(MAX_INDENTATION).count();
        let (modifiers, after_modifiers) = split_modifiers(rest);
        if let [keyword, name, ..] = after_modifiers
            && CLASS_KEYWORDS.contains(&keyword.text)
            && name.kind == TokenKind::Word
        {
            self.add_class(modifiers, &after_modifiers[1..], indentation);
            return modifiers.len() + 2;
        }
        if STATEMENT_KEYWORDS.contains(&first.text) {
            return 1;
        }
        let enclosing = self
            .open_classes
            .iter()
            .rfind(|open| open.indentation < indentation);
        let Some(owner) = enclosing.or(self.open_classes.first()) else {
            return 1;
        };
        let class = &mut self.outline.classes[owner.index];
        let Some(header) = read_members(rest, class) else {
            return 1;
        };
        class.members.extend(header.members);
        header.token_count
    }

    /// `header` starts at the class's name.
    fn add_class(&mut self, modifiers: &[Token<'_>], header: &[Token<'_>], indentation: usize) {
        self.open_classes
            .retain(|open| open.indentation < indentation);
        let name = header[0];
        let nested_name = match self.open_classes.last() {
            Some(outer) => format!(
                "{}${}",
                self.outline.classes[outer.index].nested_name, name.text
            ),
            None => name.text.to_owned(),
        };
        let parents = header
            .iter()
            .take_while(|token| token.text != "{" && token.line <= name.line + 1)
            .skip_while(|token| !matches!(token.text, "extends" | "implements"))
            .filter(|token| token.text.starts_with(char::is_uppercase))
            .map(|token| token.text.to_owned());
        let start = modifiers.first().unwrap_or(&name).start;
        self.open_classes.push(OpenClass {
            index: self.outline.classes.len(),
            indentation,
        });
        self.outline.classes.push(Class {
            name: name.text.to_owned(),
            nested_name,
            is_public: modifiers.iter().any(|token| token.text == "public"),
            parents: parents.collect(),
            line: name.line,
            // Where the class ends cannot be known.
            span: start..start,
            members: Vec::new(),
        });
    }
}

/// `statement` starts at the word `package`.
fn package_name(statement: &[Token<'_>]) -> Option<String> {
    let name: String = statement[1..]
        .iter()
        .take_while(|token| token.text != ";" && token.line == statement[0].line)
        .map(|token| token.text)
        .collect();
    if name.is_empty() { None } else { Some(name) }
}

fn split_modifiers<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let modifiers = tokens
        .iter()
        .take_while(|token| MODIFIERS.contains(&token.text));
    tokens.split_at(modifiers.count())
}

/// The members that one declaration makes.
struct MemberHeader {
    members: Vec<Member>,
    token_count: usize,
}

/// Reads the method, the constructor or the fields that are declared at the start of `rest`.
fn read_members(rest: &[Token<'_>], class: &Class) -> Option<MemberHeader> {
    let (modifiers, _) = split_modifiers(rest);
    // A local variable can be `final`, but it can have no other modifier.
    let is_surely_member = modifiers.iter().any(|token| token.text != "final");
    let text_at = |index: usize| rest.get(index).map_or("", |token| token.text);

    let name_end = length_until(rest, &["(", "=", ";", "{", "}"]);
    if text_at(name_end) == "(" {
        let parameters_end = length_until(rest, &[")", "{", "}", ";"]);
        let has_body = matches!(text_at(parameters_end + 1), "{" | "throws");
        if (is_surely_member || has_body)
            && let Some(method) = parse_header(&rest[..parameters_end], ") {}", class)
        {
            return Some(method);
        }
    }
    // Without a modifier, a variable after the first method is more likely a local one.
    let mut latest_members = class.members.iter().rev().take(MAX_MEMBERS_RECALLED);
    if !is_surely_member && latest_members.any(|member| !member.is_field()) {
        return None;
    }
    let line_end = rest
        .iter()
        .take_while(|token| token.line == rest[0].line)
        .count();
    [length_until(rest, &[";"]), name_end, line_end]
        .into_iter()
        .find_map(|length| parse_header(&rest[..length], ";", class))
}

/// Counts the tokens before the first of `stops`, or before the start of the next member.
fn length_until(tokens: &[Token<'_>], stops: &[&str]) -> usize {
    let starts_next_member = |at: usize| {
        at > 0
            && ACCESS_MODIFIERS.contains(&tokens[at].text)
            && !MODIFIERS.contains(&tokens[at - 1].text)
    };
    (0..tokens.len())
        .find(|at| stops.contains(&tokens[*at].text) || starts_next_member(*at))
        .unwrap_or(tokens.len())
}

/// Has the grammar read `header`, with `ending` after it to make it a whole declaration.
fn parse_header(header: &[Token<'_>], ending: &str, class: &Class) -> Option<MemberHeader> {
    let line = header.first()?.line;
    let words: Vec<&str> = header.iter().map(|token| token.text).collect();
    let mut members = members_in(&format!("{} {ending}", words.join(" ")));
    if members.is_empty() {
        return None;
    }
    for member in &mut members {
        member.line = line;
        // What looks like another class's constructor is a method whose return type was left out.
        if member.kind == MemberKind::Constructor && member.name != class.name {
            member.kind = MemberKind::Method;
        }
    }
    Some(MemberHeader {
        members,
        token_count: header.len(),
    })
}

#[cfg(test)]
mod tests {
    use crate::languages::java::syntax::outline::tests::declared;
    use crate::languages::java::syntax::tokens;
    use crate::languages::java::test_file;

    const WHOLE: &str = "package p;
public class A {
    private int[][] grid = new int[2][2];
    int n;
    public A(int n) {
        if (n > 0) { this.n = n; }
    }
    private int sum(int r) {
        int total = 0;
        for (int x : grid[r]) { total += x; }
        return total;
    }
    boolean done() {
        return true;
    }
    public String toString() { return \"} private int fake() {\"; }
}
class B {
    public static void main(String[] args) { }
}
";

    #[test]
    fn no_lost_or_surplus_punctuation_hides_a_member() {
        let whole = declared(WHOLE);
        assert_eq!(whole.len(), 7);
        let mut broken_count = 0;
        for token in tokens::code(WHOLE) {
            let before = &WHOLE[..token.start];
            let replacements: &[&str] = match token.text {
                // Without its brace, a method that has no modifier cannot be told from a call.
                "{" if before.ends_with("done() ") => &["{{"],
                "{" | "}" | ";" => &["", "}}", "{{"],
                _ => &[],
            };
            for replacement in replacements {
                let broken = format!("{before}{replacement}{}", &WHOLE[token.end()..]);
                if !test_file(&broken).is_well_formed() {
                    assert_eq!(declared(&broken), whole, "{broken}");
                    broken_count += 1;
                }
            }
        }
        assert!(broken_count > 50, "only {broken_count} texts were salvaged");
    }

    #[test]
    fn comments_declare_nothing() {
        assert_eq!(
            declared("class A {\n private int n;\n // private int m;\n /* private int k;"),
            ["A: private int n"]
        );
    }
}
