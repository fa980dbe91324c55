//! The classes and members that a file declares.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use super::{children, line_of};
use crate::languages::java::tokens::{self, Kind};
use crate::model::language::Language;

#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub package: Option<String>,
    /// Each before those nested in it.
    pub classes: Vec<Class>,
}

/// A class, interface, enum or record.
#[derive(Debug, Clone)]
pub struct Class {
    pub name: String,
    /// As the JVM names it within its package: `Outer$Inner`.
    pub nested_name: String,
    pub is_public: bool,
    /// What it extends and implements.
    pub parents: Vec<String>,
    pub line: usize,
    pub span: Range<usize>,
    pub members: Vec<Member>,
}

impl Class {
    pub fn is_top_level(&self) -> bool {
        self.name == self.nested_name
    }

    /// Its `main`, by the rules of the Java `release`.
    pub fn main(&self, release: u32) -> Option<&Member> {
        let relaxed = |main: &&Member| {
            release >= 25
                && main.visibility != Visibility::Private
                && (main.parameters.is_empty() || main.parameters == ["String[]"])
        };
        let mains = || {
            self.members.iter().filter(|member| {
                member.kind == MemberKind::Method
                    && member.name == "main"
                    && member.type_name == "void"
            })
        };
        mains()
            .find(|main| main.is_classic_main())
            .or_else(|| mains().find(relaxed))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Member {
    pub kind: MemberKind,
    pub name: String,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_final: bool,
    /// A field's type or a method's return type, without packages or spaces.
    pub type_name: String,
    pub parameters: Vec<String>,
    pub line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum MemberKind {
    Field,
    Method,
    Constructor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Visibility {
    Public,
    Protected,
    Unstated,
    Private,
}

impl Visibility {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Protected => "protected",
            Self::Unstated => "",
            Self::Private => "private",
        }
    }
}

impl Member {
    /// Reads a declaration without its body, in which parameters need no names.
    pub fn from_signature(signature: &str) -> Option<Self> {
        let signature = signature.trim().trim_end_matches(';');
        let header = match signature.split_once('(').zip(signature.rsplit_once(')')) {
            None => format!("{signature};"),
            Some(((start, _), (inside, end))) => {
                format!(
                    "{start}({}){end} {{}}",
                    with_names(inside.get(start.len() + 1..)?)
                )
            }
        };
        let [member] = <[Self; 1]>::try_from(members_in(&header)).ok()?;
        Some(member)
    }

    pub fn is_classic_main(&self) -> bool {
        self.name == "main"
            && self.is_static
            && self.visibility == Visibility::Public
            && self.parameters == ["String[]"]
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = |stated: bool, word: &'static str| if stated { word } else { "" };
        let words = [
            self.visibility.keyword(),
            when(self.is_static, "static"),
            when(self.is_final, "final"),
            &self.type_name,
            &self.name,
        ];
        f.write_str(
            &words
                .into_iter()
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" "),
        )?;
        if self.kind == MemberKind::Field {
            Ok(())
        } else {
            write!(f, "({})", self.parameters.join(", "))
        }
    }
}

/// Gives a name to each parameter that has only a type.
fn with_names(parameters: &str) -> String {
    let (mut named, mut depth, mut has_name, mut previous) =
        (String::new(), 0, false, None::<tokens::Token<'_>>);
    for token in tokens::code(parameters)
        .into_iter()
        .filter(|token| token.text != "final")
    {
        match token.text {
            "<" => depth += 1,
            ">" => depth -= 1,
            "," if depth == 0 && !std::mem::take(&mut has_name) => named.push_str("p "),
            _ => {}
        }
        let ends_type = previous.is_some_and(|before| {
            before.kind == Kind::Word || matches!(before.text, "]" | ">" | "...")
        });
        has_name |= depth == 0 && token.kind == Kind::Word && ends_type;
        named.extend([token.text, " "]);
        previous = Some(token);
    }
    if previous.is_some() && !has_name {
        named.push('p');
    }
    named
}

/// The members that `declarations` would make in a class. None, unless all of it is well formed.
pub fn members_in(declarations: &str) -> Vec<Member> {
    let text = format!("class C {{ {declarations} }}");
    let tree = super::parse(&text, Language::Java).filter(|tree| !tree.root_node().has_error());
    tree.and_then(|tree| read(tree.root_node(), &text).classes.into_iter().next())
        .map(|class| class.members)
        .unwrap_or_default()
}

/// A file in a language other than Java counts as one class of the file's name, with a `main` if a
/// program can start there. That is all it takes to find programs and what they need.
pub(super) fn of_module(file: &super::SourceFile) -> Outline {
    let (stem, ending) = (
        crate::support::files::plain_stem(file.name()),
        file.name()
            .trim_end_matches(".txt")
            .rsplit('.')
            .next()
            .unwrap_or_default(),
    );
    let is_included = file
        .language
        .extensions()
        .iter()
        .skip(1)
        .any(|other| other.eq_ignore_ascii_case(ending));
    let name = if is_included {
        format!("{stem}.{ending}")
    } else {
        stem.to_owned()
    };
    let has_main = match file.language {
        Language::Rust | Language::C if file.is_well_formed() => file
            .nodes()
            .any(|node| super::function_name(node, file) == Some("main")),
        Language::Rust | Language::C => file.mentions("main"),
        _ => true,
    };
    let main = has_main
        .then(|| Member::from_signature("public static void main(String[])"))
        .flatten();
    let class = Class {
        nested_name: name.clone(),
        name,
        is_public: false,
        parents: Vec::new(),
        line: 1,
        span: 0..file.text.len(),
        members: Vec::from_iter(main),
    };
    Outline {
        package: None,
        classes: vec![class],
    }
}

pub(super) fn read(root: Node<'_>, text: &str) -> Outline {
    let reader = Reader { text };
    let mut outline = Outline::default();
    let mut pending: Vec<(Node<'_>, String)> = Vec::new();
    for node in children(root).into_iter().rev() {
        if node.kind() == "package_declaration" {
            outline.package = children(node)
                .last()
                .map(|name| reader.text(*name).split_whitespace().collect());
        }
        pending.push((node, String::new()));
    }
    while let Some((node, outer)) = pending.pop() {
        let is_class = matches!(
            node.kind(),
            "class_declaration"
                | "interface_declaration"
                | "enum_declaration"
                | "record_declaration"
        );
        let Some(body) = node.child_by_field_name("body").filter(|_| is_class) else {
            continue;
        };
        let name = reader.field(node, "name").to_owned();
        let nested_name = format!("{outer}{name}");
        let declarations: Vec<Node<'_>> = children(body)
            .into_iter()
            .flat_map(|child| {
                if child.kind() == "enum_body_declarations" {
                    children(child)
                } else {
                    vec![child]
                }
            })
            .collect();
        pending.extend(
            declarations
                .iter()
                .rev()
                .map(|inner| (*inner, format!("{nested_name}$"))),
        );
        let in_interface = node.kind() == "interface_declaration";
        outline.classes.push(Class {
            is_public: reader.has_modifier(node, "public"),
            parents: reader.parents(node),
            line: line_of(node.child_by_field_name("name").unwrap_or(node)),
            span: node.byte_range(),
            members: declarations
                .iter()
                .flat_map(|member| reader.members(*member, in_interface))
                .collect(),
            name,
            nested_name,
        });
    }
    outline
}

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn text(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node<'_>, name: &str) -> &str {
        node.child_by_field_name(name)
            .map_or("", |child| self.text(child))
    }

    fn has_modifier(&self, node: Node<'_>, modifier: &str) -> bool {
        let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
        modifiers.is_some_and(|all| {
            all.children(&mut all.walk())
                .any(|word| word.kind() == modifier)
        })
    }

    fn parents(&self, class: Node<'_>) -> Vec<String> {
        let clauses = children(class).into_iter().filter(|child| {
            matches!(
                child.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            )
        });
        let types = clauses.flat_map(children).flat_map(|child| {
            if child.kind() == "type_list" {
                children(child)
            } else {
                vec![child]
            }
        });
        types.map(|parent| plain_type(self.text(parent))).collect()
    }

    fn members(&self, node: Node<'_>, in_interface: bool) -> Vec<Member> {
        let (kind, named) = match node.kind() {
            "field_declaration" | "constant_declaration" => (
                MemberKind::Field,
                node.children_by_field_name("declarator", &mut node.walk())
                    .collect(),
            ),
            "method_declaration" => (MemberKind::Method, vec![node]),
            "constructor_declaration" => (MemberKind::Constructor, vec![node]),
            _ => return Vec::new(),
        };
        let stated = [
            Visibility::Public,
            Visibility::Protected,
            Visibility::Private,
        ]
        .into_iter()
        .find(|v| self.has_modifier(node, v.keyword()));
        let parameters = node
            .child_by_field_name("parameters")
            .map(children)
            .unwrap_or_default();
        let member = |named: Node<'_>| Member {
            kind,
            name: self.field(named, "name").to_owned(),
            visibility: stated.unwrap_or(if in_interface {
                Visibility::Public
            } else {
                Visibility::Unstated
            }),
            is_static: self.has_modifier(node, "static"),
            is_final: self.has_modifier(node, "final"),
            type_name: plain_type(
                &[self.field(node, "type"), self.field(named, "dimensions")].concat(),
            ),
            parameters: parameters
                .iter()
                .map(|parameter| self.parameter_type(*parameter))
                .collect(),
            line: line_of(named.child_by_field_name("name").unwrap_or(named)),
        };
        named.into_iter().map(member).collect()
    }

    fn parameter_type(&self, parameter: Node<'_>) -> String {
        if parameter.kind() == "spread_parameter" {
            let element = children(parameter)
                .into_iter()
                .find(|child| child.kind() != "modifiers");
            return format!(
                "{}[]",
                plain_type(element.map_or("", |element| self.text(element)))
            );
        }
        plain_type(
            &[
                self.field(parameter, "type"),
                self.field(parameter, "dimensions"),
            ]
            .concat(),
        )
    }
}

/// `ArrayList<Integer>` for `java.util.ArrayList <java.lang.Integer>`.
fn plain_type(written: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for token in tokens::code(written) {
        match token.text {
            "." => drop(parts.pop()),
            "extends" | "super" => parts.extend([" ", token.text, " "]),
            other => parts.push(other),
        }
    }
    parts.concat()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn declared(text: &str) -> Vec<String> {
        let classes = crate::languages::java::test_file(text).outline.classes;
        classes
            .iter()
            .flat_map(|class| {
                class
                    .members
                    .iter()
                    .map(|member| format!("{}: {member}", class.nested_name))
            })
            .collect()
    }

    #[test]
    fn ways_of_writing_a_member_read_alike() {
        let text = "class A { private int n, grid[][]; /* int hidden; */ char c = '{';
            static public void main(final java.lang.String... a) {}
            @Override java.util.ArrayList <Integer> row (int r, int cells[]) { return null; }
            static class B { B() {} } }";
        let expected = [
            "A: private int n",
            "A: private int[][] grid",
            "A: char c",
            "A: public static void main(String[])",
            "A: ArrayList<Integer> row(int, int[])",
            "A$B: B()",
        ];
        assert_eq!(declared(text), expected);
    }

    #[test]
    fn a_signature_may_leave_parameters_unnamed() {
        let shown = |signature| Member::from_signature(signature).map(|member| member.to_string());
        assert_eq!(
            shown("int f(Map<K, V>, int[] a, String...)").unwrap(),
            "int f(Map<K,V>, int[], String[])"
        );
        assert_eq!(
            shown("public Box(int n, double)").unwrap(),
            "public Box(int, double)"
        );
        assert_eq!(
            shown("private int[][] cells;").unwrap(),
            "private int[][] cells"
        );
        for nonsense in ["", "int", "f(", "int a, b", ")(", "- n : int"] {
            assert_eq!(shown(nonsense), None, "{nonsense}");
        }
    }
}
