//! Reads the classes and members of a well-formed Java file from its tree.

use tree_sitter::Node;

use super::GRAMMAR;
use super::tokens;
use crate::syntax::outline::{Class, Member, MemberKind, Outline, Visibility};
use crate::syntax::tree::{self, children, line_of};

/// A nested class's name holds those of all the classes around it, so deeper ones are left out.
const MAX_NESTING: usize = 32;

pub const CLASS_KINDS: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];

/// Returns the package and the classes. The rest of the outline is left empty.
pub fn read(root: Node<'_>, text: &str) -> Outline {
    let reader = OutlineReader { text };
    let top_level = children(root);
    let mut outline = Outline::default();
    if let Some(package) = top_level
        .iter()
        .find(|node| node.kind() == "package_declaration")
    {
        let name = children(*package).pop();
        outline.package = name.map(|name| reader.text_of(name).split_whitespace().collect());
    }
    // Each node waits with the start of its nested name, such as `Outer$`.
    let mut pending: Vec<(Node<'_>, String)> = top_level
        .into_iter()
        .rev()
        .map(|node| (node, String::new()))
        .collect();
    while let Some((node, prefix)) = pending.pop() {
        let Some(body) = tree::field_of(node, CLASS_KINDS, "body") else {
            continue;
        };
        let declarations = children_flattening(body, "enum_body_declarations");
        let class = reader.class(node, &prefix, &declarations);
        let has_room = prefix.matches('$').count() < MAX_NESTING;
        let is_class = |inner: &Node<'_>| has_room && CLASS_KINDS.contains(&inner.kind());
        for inner in declarations.into_iter().rev().filter(is_class) {
            pending.push((inner, format!("{}$", class.nested_name)));
        }
        outline.classes.push(class);
    }
    outline
}

/// Returns the members that `declarations` would make in a class, or none unless all is well
/// formed.
pub fn members_in(declarations: &str) -> Vec<Member> {
    let text = format!("class C {{ {declarations} }}");
    let Some(tree) = tree::parse(&text, &GRAMMAR) else {
        return Vec::new();
    };
    if tree.root_node().has_error() {
        return Vec::new();
    }
    let first_class = read(tree.root_node(), &text).classes.into_iter().next();
    first_class.map(|class| class.members).unwrap_or_default()
}

pub fn keyword_of(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Public => "public",
        Visibility::Protected => "protected",
        Visibility::Unstated => "",
        Visibility::Private => "private",
    }
}

/// Returns a node's children, with any child of the kind `wrapper` replaced by its own children.
fn children_flattening<'a>(node: Node<'a>, wrapper: &str) -> Vec<Node<'a>> {
    let mut flat = Vec::new();
    for child in children(node) {
        if child.kind() == wrapper {
            flat.extend(children(child));
        } else {
            flat.push(child);
        }
    }
    flat
}

fn has_modifier(node: Node<'_>, modifier: &str) -> bool {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|all| {
        all.children(&mut all.walk())
            .any(|word| word.kind() == modifier)
    })
}

fn stated_visibility(node: Node<'_>) -> Option<Visibility> {
    [
        Visibility::Public,
        Visibility::Protected,
        Visibility::Private,
    ]
    .into_iter()
    .find(|visibility| has_modifier(node, keyword_of(*visibility)))
}

fn line_of_name(node: Node<'_>) -> usize {
    line_of(node.child_by_field_name("name").unwrap_or(node))
}

struct OutlineReader<'a> {
    text: &'a str,
}

impl OutlineReader<'_> {
    fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node<'_>, name: &str) -> &str {
        node.child_by_field_name(name)
            .map_or("", |child| self.text_of(child))
    }

    fn class(&self, node: Node<'_>, prefix: &str, declarations: &[Node<'_>]) -> Class {
        let name = self.field(node, "name");
        let default_visibility = match node.kind() {
            "interface_declaration" => Visibility::Public,
            _ => Visibility::Unstated,
        };
        Class {
            name: name.to_owned(),
            nested_name: format!("{prefix}{name}"),
            is_public: has_modifier(node, "public"),
            parents: self.parents(node),
            line: line_of_name(node),
            span: node.byte_range(),
            members: declarations
                .iter()
                .flat_map(|member| self.members(*member, default_visibility))
                .collect(),
        }
    }

    fn parents(&self, class: Node<'_>) -> Vec<String> {
        children(class)
            .into_iter()
            .filter(|child| {
                matches!(
                    child.kind(),
                    "superclass" | "super_interfaces" | "extends_interfaces"
                )
            })
            .flat_map(|clause| children_flattening(clause, "type_list"))
            .map(|parent| type_without_packages(self.text_of(parent)))
            .collect()
    }

    /// One declaration can make several members, as `int a, b;` does.
    fn members(&self, node: Node<'_>, default_visibility: Visibility) -> Vec<Member> {
        let (kind, declarators) = match node.kind() {
            "field_declaration" | "constant_declaration" => {
                let all = node
                    .children_by_field_name("declarator", &mut node.walk())
                    .collect();
                (MemberKind::Field, all)
            }
            "method_declaration" => (MemberKind::Method, vec![node]),
            "constructor_declaration" => (MemberKind::Constructor, vec![node]),
            _ => return Vec::new(),
        };
        let parameters = node
            .child_by_field_name("parameters")
            .map(children)
            .unwrap_or_default();
        let mut members = Vec::new();
        for declarator in declarators {
            let mut member = Member {
                kind,
                name: self.field(declarator, "name").to_owned(),
                visibility: stated_visibility(node).unwrap_or(default_visibility),
                is_static: has_modifier(node, "static"),
                is_final: has_modifier(node, "final"),
                type_name: self.declared_type(node, declarator),
                parameters: parameters
                    .iter()
                    .map(|parameter| self.parameter_type(*parameter))
                    .collect(),
                signature: String::new(),
                line: line_of_name(declarator),
            };
            member.signature = signature_of(&member);
            members.push(member);
        }
        members
    }

    /// An array's brackets may follow the name, as in `int cells[]`.
    fn declared_type(&self, declaration: Node<'_>, declarator: Node<'_>) -> String {
        let written = [
            self.field(declaration, "type"),
            self.field(declarator, "dimensions"),
        ];
        type_without_packages(&written.concat())
    }

    fn parameter_type(&self, parameter: Node<'_>) -> String {
        if parameter.kind() != "spread_parameter" {
            return self.declared_type(parameter, parameter);
        }
        let element = children(parameter)
            .into_iter()
            .find(|child| child.kind() != "modifiers");
        let written = element.map_or("", |element| self.text_of(element));
        format!("{}[]", type_without_packages(written))
    }
}

fn signature_of(member: &Member) -> String {
    let mut words = vec![keyword_of(member.visibility)];
    if member.is_static {
        words.push("static");
    }
    if member.is_final {
        words.push("final");
    }
    words.extend([member.type_name.as_str(), member.name.as_str()]);
    words.retain(|word| !word.is_empty());
    let start = words.join(" ");
    if member.is_field() {
        start
    } else {
        format!("{start}({})", member.parameters.join(", "))
    }
}

/// Returns `ArrayList<Integer>` for `java.util.ArrayList <java.lang.Integer>`.
fn type_without_packages(written: &str) -> String {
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
    use crate::languages::java::test_file;

    /// Returns each member of `text`, after the name of its class.
    pub fn declared(text: &str) -> Vec<String> {
        let mut declared = Vec::new();
        for class in test_file(text).outline.classes {
            for member in class.members {
                declared.push(format!("{}: {member}", class.nested_name));
            }
        }
        declared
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
}
