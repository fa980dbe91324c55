//! Reads the Java declarations that a rubric asks for, and compares a student's with them.

use super::outline::{keyword_of, members_in};
use super::tokens::{self, Token, TokenKind};
use crate::languages::features::Declarations;
use crate::syntax::outline::{Member, MemberKind, Visibility};

pub static DECLARATIONS: Declarations = Declarations {
    parse_signature,
    syntax_help: "write it as in the source but without a body, such as \"private int size\" or \
                  \"public void add(int)\"",
    required_changes,
    is_same_parent: |wanted, found| {
        is_same_type(wanted, found) || found.split('<').next() == Some(wanted)
    },
    library_parents: super::library_types::parents_of,
};

/// Reads a declaration without its body, in which parameters need no names.
fn parse_signature(signature: &str) -> Option<Member> {
    let signature = signature.trim().trim_end_matches(';');
    let declaration = match signature.find('(').zip(signature.rfind(')')) {
        None => format!("{signature};"),
        Some((open, close)) => {
            let parameters = with_parameter_names(signature.get(open + 1..close)?);
            format!(
                "{}{parameters}{} {{}}",
                &signature[..=open],
                &signature[close..]
            )
        }
    };
    let [member] = <[Member; 1]>::try_from(members_in(&declaration)).ok()?;
    Some(member)
}

/// Gives a name to each parameter that has only a type, since the grammar demands one.
fn with_parameter_names(parameters: &str) -> String {
    let mut named = String::new();
    let mut generic_depth = 0;
    let mut has_name = false;
    let mut previous: Option<Token<'_>> = None;
    for token in tokens::code(parameters) {
        match token.text {
            "final" => continue,
            "<" => generic_depth += 1,
            ">" => generic_depth -= 1,
            "," if generic_depth == 0 => {
                if !has_name {
                    named.push_str("p ");
                }
                has_name = false;
            }
            _ => {}
        }
        let follows_type = previous.is_some_and(|before| {
            before.kind == TokenKind::Word || matches!(before.text, "]" | ">" | "...")
        });
        has_name |= generic_depth == 0 && token.kind == TokenKind::Word && follows_type;
        named.extend([token.text, " "]);
        previous = Some(token);
    }
    if previous.is_some() && !has_name {
        named.push('p');
    }
    named
}

/// A modifier that the rubric leaves out is free.
fn required_changes(wanted: &Member, found: &Member) -> Vec<String> {
    let mut changes = Vec::new();
    if wanted.visibility != Visibility::Unstated && wanted.visibility != found.visibility {
        changes.push(format!("be `{}`", keyword_of(wanted.visibility)));
    }
    if wanted.is_static && !found.is_static {
        changes.push("be `static`".to_owned());
    }
    if wanted.is_final && !found.is_final {
        changes.push("be `final`".to_owned());
    }
    if !is_same_type(&wanted.type_name, &found.type_name) {
        changes.push(match wanted.kind {
            MemberKind::Field | MemberKind::Class => {
                format!("have the type `{}`", wanted.type_name)
            }
            MemberKind::Method => format!("return `{}`", wanted.type_name),
            MemberKind::Constructor => {
                "have no return type, not even `void`, to be a constructor".to_owned()
            }
        });
    }
    if !are_same_types(&wanted.parameters, &found.parameters) {
        changes.push(if wanted.parameters.is_empty() {
            "take no parameters".to_owned()
        } else {
            format!("take `({})`", wanted.parameters.join(", "))
        });
    }
    if wanted.is_field() != found.is_field() {
        changes.push("be another kind of member".to_owned());
    }
    changes
}

fn are_same_types(wanted: &[String], found: &[String]) -> bool {
    wanted.len() == found.len()
        && wanted
            .iter()
            .zip(found)
            .all(|(wanted, found)| is_same_type(wanted, found))
}

/// A raw type stands for the generic one, in either direction.
fn is_same_type(wanted: &str, found: &str) -> bool {
    wanted == found
        || raw_type(wanted).as_deref() == Some(found)
        || raw_type(found).as_deref() == Some(wanted)
}

/// Returns `List[]` for `List<String>[]`, and `None` for a type that is not generic.
fn raw_type(generic: &str) -> Option<String> {
    let (start, _) = generic.split_once('<')?;
    let (_, end) = generic.rsplit_once('>')?;
    Some(format!("{start}{end}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_may_leave_parameters_unnamed() {
        let shown = |signature| parse_signature(signature).map(|member| member.to_string());
        let cases = [
            (
                "int f(Map<K, V>, int[] a, String...)",
                "int f(Map<K,V>, int[], String[])",
            ),
            ("public Box(int n, double)", "public Box(int, double)"),
            ("private int[][] cells;", "private int[][] cells"),
        ];
        for (written, expected) in cases {
            assert_eq!(shown(written).as_deref(), Some(expected));
        }
        for nonsense in ["", "int", "f(", "int a, b", ")(", "- n : int"] {
            assert_eq!(shown(nonsense), None, "{nonsense}");
        }
    }
}
