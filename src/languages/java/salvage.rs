//! The outline of a file that does not parse. One lost brace can make the parser's recovery swallow
//! every later method, so this goes by no braces: it finds where declarations start, and has the
//! grammar read each by itself.

use super::outline::members_in;
use super::tokens::{self, Kind, Token};
use crate::syntax::outline::{Class, Member, MemberKind, Outline};

const ACCESS: &[&str] = &["public", "protected", "private"];
const MODIFIERS: &[&str] = &[
    "public",
    "protected",
    "private",
    "static",
    "final",
    "abstract",
    "synchronized",
];
const STATEMENTS: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "try", "catch", "finally", "return",
    "new", "throw", "import", "package",
];
/// No declaration's header has more tokens than this.
const LONGEST_HEADER: usize = 120;

pub fn read(text: &str) -> Outline {
    let tokens = tokens::code(text);
    let mut outline = Outline::default();
    // The classes that are still open, with their indentation.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let rest = &tokens[at..tokens.len().min(at + LONGEST_HEADER)];
        let before = at.checked_sub(1).map(|previous| tokens[previous]);
        at += 1;
        let starts_line = before.is_none_or(|before| before.line < rest[0].line);
        let starts_statement =
            starts_line || before.is_some_and(|before| matches!(before.text, ";" | "{" | "}"));
        if rest[0].kind != Kind::Word || !(starts_statement || ACCESS.contains(&rest[0].text)) {
            continue;
        }
        if rest[0].text == "package" {
            let name = rest[1..]
                .iter()
                .take_while(|token| token.text != ";" && token.line == rest[0].line);
            outline.package = Some(name.map(|token| token.text).collect())
                .filter(|name: &String| !name.is_empty());
        }
        let modifiers = rest
            .iter()
            .take_while(|token| MODIFIERS.contains(&token.text))
            .count();
        let indent = text[..rest[0].start]
            .chars()
            .rev()
            .take_while(|c| *c != '\n')
            .take(200)
            .count();
        if let [keyword, name, ..] = rest[modifiers..]
            && matches!(keyword.text, "class" | "interface" | "enum" | "record")
            && name.kind == Kind::Word
        {
            open.retain(|(_, outer)| *outer < indent);
            let class = class(
                &rest[..modifiers],
                &rest[modifiers + 1..],
                open.last().map(|(outer, _)| &outline.classes[*outer]),
            );
            open.push((outline.classes.len(), indent));
            outline.classes.push(class);
            at += modifiers + 1;
        } else if let Some((innermost, _)) = open
            .iter()
            .rfind(|(_, outer)| *outer < indent)
            .or(open.first())
            && !STATEMENTS.contains(&rest[0].text)
        {
            let class = &mut outline.classes[*innermost];
            if let Some((length, members)) = members(rest, class) {
                class.members.extend(members);
                at += length - 1;
            }
        }
    }
    outline
}

/// `header` starts at the class's name.
fn class(modifiers: &[Token<'_>], header: &[Token<'_>], outer: Option<&Class>) -> Class {
    let name = header[0].text.to_owned();
    let heading = header
        .iter()
        .take_while(|token| token.text != "{" && token.line <= header[0].line + 1);
    let parents = heading.skip_while(|token| !matches!(token.text, "extends" | "implements"));
    let start = modifiers.first().unwrap_or(&header[0]).start;
    Class {
        nested_name: outer.map_or(name.clone(), |outer| {
            format!("{}${name}", outer.nested_name)
        }),
        name,
        is_public: modifiers.iter().any(|token| token.text == "public"),
        parents: parents
            .filter(|token| token.text.starts_with(char::is_uppercase))
            .map(|token| token.text.to_owned())
            .collect(),
        line: header[0].line,
        // Where it ends cannot be known.
        span: start..start,
        members: Vec::new(),
    }
}

/// The members declared at the start of `rest`, and how many tokens their header has.
fn members(rest: &[Token<'_>], class: &Class) -> Option<(usize, Vec<Member>)> {
    let parse = |length: usize, ending: &str| {
        let header: Vec<&str> = rest[..length].iter().map(|token| token.text).collect();
        let mut members = members_in(&format!("{} {ending}", header.join(" ")));
        for member in &mut members {
            member.line = rest[0].line;
            if member.kind == MemberKind::Constructor && member.name != class.name {
                // A method whose return type was left out.
                member.kind = MemberKind::Method;
            }
        }
        (!members.is_empty()).then_some((length, members))
    };
    let first_of = |stops: &[&str]| {
        let next_member = |at: usize| {
            at > 0 && ACCESS.contains(&rest[at].text) && !MODIFIERS.contains(&rest[at - 1].text)
        };
        (0..rest.len())
            .find(|at| stops.contains(&rest[*at].text) || next_member(*at))
            .unwrap_or(rest.len())
    };
    let modifiers = rest
        .iter()
        .take_while(|token| MODIFIERS.contains(&token.text));
    let is_surely_member = modifiers.clone().any(|token| token.text != "final");

    let stop = first_of(&["(", "=", ";", "{", "}"]);
    if rest.get(stop).is_some_and(|token| token.text == "(") {
        let close = first_of(&[")", "{", "}", ";"]);
        let has_body = rest
            .get(close + 1)
            .is_some_and(|next| matches!(next.text, "{" | "throws"));
        if let Some(method) = (is_surely_member || has_body)
            .then(|| parse(close, ") {}"))
            .flatten()
        {
            return Some(method);
        }
    }
    // Without a modifier, a variable after the first method is more likely a local one.
    if !is_surely_member
        && class
            .members
            .iter()
            .any(|member| member.kind != MemberKind::Field)
    {
        return None;
    }
    let line_end = rest
        .iter()
        .position(|token| token.line > rest[0].line)
        .unwrap_or(rest.len());
    [first_of(&[";"]), stop, line_end]
        .into_iter()
        .find_map(|length| parse(length, ";"))
}

#[cfg(test)]
mod tests {
    use crate::languages::java::outline::tests::declared;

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
        for token in crate::languages::java::tokens::code(WHOLE)
            .iter()
            .filter(|token| matches!(token.text, "{" | "}" | ";"))
        {
            let (before, after) = (&WHOLE[..token.start], &WHOLE[token.end()..]);
            let opens_bare_method = before.ends_with("done() ");
            for instead in ["", "}}", "{{"]
                .into_iter()
                .filter(|instead| !opens_bare_method || *instead == "{{")
            {
                let broken = format!("{before}{instead}{after}");
                if !crate::languages::java::test_file(&broken).is_well_formed() {
                    assert_eq!(declared(&broken), whole, "{broken}");
                }
            }
        }
    }

    #[test]
    fn comments_declare_nothing() {
        assert_eq!(
            declared("class A {\n private int n;\n // private int m;\n /* private int k;"),
            ["A: private int n"]
        );
    }
}
