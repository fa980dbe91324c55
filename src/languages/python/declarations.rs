//! Reads the Python declarations that a rubric asks for, and compares a student's with them.

use super::definitions::plain_class_name;
use super::parse_piece;
use crate::languages::features::Declarations;
use crate::syntax::outline::{Member, MemberKind};

pub static DECLARATIONS: Declarations = Declarations {
    parse_signature,
    syntax_help: "write it as in the source but without a body, such as \"def median(values)\", \
                  \"class Account\" or just a name. A class's parents go in `extends`",
    required_changes,
    is_same_parent: |wanted, found| plain_class_name(wanted) == found,
    library_parents,
};

fn parse_signature(written: &str) -> Option<Member> {
    let written = written.trim().trim_end_matches(':');
    let source = match (written.split_whitespace().next()?, written.contains('(')) {
        ("class", true) => return None,
        ("class" | "def" | "async", _) => format!("{written}: pass"),
        (_, true) => format!("def {written}: pass"),
        (_, false) => format!("{} = 0", written.trim_start_matches("self.")),
    };
    let file = parse_piece(&source);
    let [member] = &file.outline.definitions.members[..] else {
        return None;
    };
    let mut member = member.clone();
    let first = member
        .parameters
        .first()
        .map(|text| Parameter::read(text).name);
    if matches!(first, Some("self" | "cls")) {
        member.is_static = false;
        member.parameters.remove(0);
    }
    file.is_well_formed().then_some(member)
}

fn required_changes(wanted: &Member, found: &Member) -> Vec<String> {
    match (wanted.kind, found.kind) {
        // A bare name asks only that something has that name.
        (MemberKind::Field, _) | (MemberKind::Class, MemberKind::Class) => return Vec::new(),
        (MemberKind::Class, _) => return vec!["be a class".to_owned()],
        (_, MemberKind::Method) => {}
        _ => return vec!["be a function, written with `def`".to_owned()],
    }
    let mut changes = Vec::new();
    let lacks_object = !wanted.is_static && found.is_static;
    if lacks_object || !takes_the_same(&parameters_of(wanted), &parameters_of(found)) {
        let own_object = (!wanted.is_static || !found.is_static).then(|| "self".to_owned());
        let all: Vec<String> = own_object
            .into_iter()
            .chain(wanted.parameters.clone())
            .collect();
        changes.push(format!("take `({})`", all.join(", ")));
    }
    if !has_annotation(&wanted.type_name, &found.type_name) {
        changes.push(format!("be annotated with `-> {}`", wanted.type_name));
    }
    changes
}

#[derive(Clone, Copy)]
struct Parameter<'a> {
    /// The name, with any stars before it.
    name: &'a str,
    annotation: &'a str,
    has_default: bool,
    is_keyword_only: bool,
}

impl<'a> Parameter<'a> {
    fn read(written: &'a str) -> Self {
        let before_default = written.split('=').next().unwrap_or(written);
        let (name, annotation) = before_default
            .split_once(':')
            .unwrap_or((before_default, ""));
        Self {
            name: name.trim(),
            annotation,
            has_default: written.contains('='),
            is_keyword_only: false,
        }
    }

    fn stars(&self) -> usize {
        self.name.matches('*').count()
    }
}

fn parameters_of(member: &Member) -> Vec<Parameter<'_>> {
    let mut parameters = Vec::new();
    let mut is_past_star = false;
    for written in &member.parameters {
        if written != "*" && written != "/" {
            parameters.push(Parameter {
                is_keyword_only: is_past_star,
                ..Parameter::read(written)
            });
        }
        is_past_star |= written.starts_with('*');
    }
    parameters
}

/// A name counts only where callers would write it. The student may add parameters with defaults.
fn takes_the_same(wanted: &[Parameter<'_>], found: &[Parameter<'_>]) -> bool {
    let mut unused = found.to_vec();
    for parameter in wanted {
        let position = if parameter.stars() > 0 {
            unused
                .iter()
                .position(|other| other.stars() == parameter.stars())
        } else if parameter.is_keyword_only {
            unused.iter().position(|other| other.name == parameter.name)
        } else {
            unused
                .first()
                .filter(|first| first.stars() == 0 && !first.is_keyword_only)
                .map(|_| 0)
        };
        let Some(partner) = position.map(|position| unused.remove(position)) else {
            return false;
        };
        let keeps_default =
            !parameter.has_default || partner.has_default && partner.name == parameter.name;
        if !keeps_default || !has_annotation(parameter.annotation, partner.annotation) {
            return false;
        }
    }
    unused
        .iter()
        .all(|extra| extra.has_default || extra.stars() > 0)
}

/// An annotation that the rubric leaves out is free, and `List[int]` passes for `list[int]`.
fn has_annotation(wanted: &str, found: &str) -> bool {
    let plain = |text: &str| {
        text.replace([' ', '"', '\''], "")
            .replace("typing.", "")
            .to_lowercase()
    };
    wanted.is_empty() || plain(wanted) == plain(found)
}

fn library_parents(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "object" | "ABC" | "BaseException" | "Enum" | "Generic" | "dict" | "float" | "int"
        | "list" | "set" | "str" | "tuple" => &[],
        "Exception" => &["BaseException"],
        "ArithmeticError" | "AttributeError" | "LookupError" | "OSError" | "RuntimeError"
        | "TypeError" | "ValueError" => &["Exception"],
        "IndexError" | "KeyError" => &["LookupError"],
        "ZeroDivisionError" => &["ArithmeticError"],
        _ => return None,
    })
}
