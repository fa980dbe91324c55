//! Reads Java source. This file implements [`Syntax`], and its folder holds the analyses.

mod calls;
pub mod comments;
mod compact;
mod constructs;
pub mod declarations;
mod dependencies;
pub mod formula;
pub mod identifiers;
pub mod indentation;
mod library_types;
mod outline;
mod salvage;
pub mod tokens;

use std::collections::BTreeSet;

use crate::support::copy_names;
use crate::syntax::constructs::{Construct, ConstructWords};
use crate::syntax::outline::{Class, EntryPoint, Member, MemberKind, Outline, Visibility};
use crate::syntax::{Grammar, SourceFile, Syntax, tree};

/// From this release on, `main` need not be public or static, nor take arguments.
pub const RELAXED_MAIN_RELEASE: u32 = 25;

/// The pieces of text that suggest that a class reads input or arguments.
const INPUT_SIGNS: &[&str] = &[
    "System.in",
    "Scanner",
    "Reader",
    "args[",
    "args.length",
    ": args",
    "(args",
    "readln(",
    "console()",
    "StdIn.",
    "Files.read",
];

const TEST_FRAMEWORKS: &[&str] = &["org.junit.", "junit.framework.", "org.testng."];

pub static GRAMMAR: Grammar = Grammar {
    parser: || tree_sitter_java::LANGUAGE.into(),
    highlight_queries: &[tree_sitter_java::HIGHLIGHTS_QUERY],
    function_name: |node| tree::field_of(node, &["method_declaration"], "name"),
    calls: &calls::CALLS,
    construct_words: ConstructWords {
        keywords: &[
            "if",
            "else",
            "for",
            "while",
            "do",
            "switch",
            "break",
            "continue",
            "return",
            "try",
            "catch",
            "throw",
            "static",
            "var",
            "instanceof",
            "import",
            "class",
            "new",
        ],
        features: &["?:", "array", "lambda", "recursion"],
        operator_words: &[],
        counterparts: &[
            ("match", "switch"),
            ("loop", "while"),
            ("auto", "var"),
            ("global", "static"),
            ("use", "import"),
            ("#include", "import"),
            ("except", "catch"),
            ("raise", "throw"),
            ("elif", "else"),
        ],
    },
    string_contents: &["string_fragment", "multiline_string_fragment"],
    numbers: &[
        "binary_integer_literal",
        "decimal_floating_point_literal",
        "decimal_integer_literal",
        "hex_floating_point_literal",
        "hex_integer_literal",
        "octal_integer_literal",
    ],
    operations: &[
        "assignment_expression",
        "binary_expression",
        "update_expression",
    ],
    word_swaps: &[("true", "false"), ("false", "true")],
    droppable_statements: &[
        "expression_statement",
        "break_statement",
        "continue_statement",
        "throw_statement",
    ],
    empty_statement: ";",
};

pub struct JavaSyntax {
    pub release: u32,
}

impl Syntax for JavaSyntax {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn outline(&self, file: &SourceFile) -> Outline {
        let stem = stem_as_class_name(file);
        let mut outline = match (compact::read(&file.text, &stem), file.root()) {
            (Some(outline), _) => outline,
            (None, Some(root)) if file.is_well_formed() => outline::read(root, &file.text),
            _ => salvage::read(&file.text),
        };
        // A file with a public class must be compiled under that class's name.
        let class_name = outline.public_class().map_or(&stem, |class| &class.name);
        outline.build_name = format!("{class_name}.java");
        outline.reads_input = INPUT_SIGNS.iter().any(|sign| file.text.contains(sign));
        outline.is_unit_test = file.text.lines().any(imports_test_framework);
        let lenders = self.classes_that_pass_main_on(&outline, &file.text);
        outline.entry_points = outline
            .classes
            .iter()
            .filter(|class| self.can_start(class, &lenders, &file.text))
            .map(|class| entry_point(class, &file.text))
            .collect();
        outline
    }

    fn dependencies(&self, files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
        dependencies::of_each(files)
    }

    fn string_literals(&self, file: &SourceFile) -> Vec<String> {
        tokens::all(&file.text)
            .filter(|token| token.kind == tokens::TokenKind::Text)
            .map(|token| token.unquoted())
            .collect()
    }

    fn lines_using(&self, construct: &Construct, file: &SourceFile) -> BTreeSet<usize> {
        constructs::lines_using(construct, file)
    }
}

impl JavaSyntax {
    /// A `main` that needs an object is started in a class that can have one, which may be a
    /// subclass in the same file.
    fn can_start(&self, class: &Class, lenders: &BTreeSet<String>, text: &str) -> bool {
        if let Some(main) = self.main_of(class) {
            return main.is_static || !is_abstract(class, text);
        }
        class.parents.iter().any(|parent| lenders.contains(parent)) && !is_abstract(class, text)
    }

    /// Returns the names of the abstract classes whose `main` needs an object.
    fn classes_that_pass_main_on(&self, outline: &Outline, text: &str) -> BTreeSet<String> {
        let classes = outline.classes.iter();
        classes
            .filter(|class| self.main_of(class).is_some_and(|main| !main.is_static))
            .filter(|class| is_abstract(class, text))
            .map(|class| class.name.clone())
            .collect()
    }

    fn main_of<'a>(&self, class: &'a Class) -> Option<&'a Member> {
        class
            .members
            .iter()
            .find(|member| is_main(member, self.release))
    }
}

fn is_abstract(class: &Class, text: &str) -> bool {
    let heading = text
        .get(class.span.clone())
        .and_then(|text| text.split('{').next());
    let mut words = heading.unwrap_or_default().split_whitespace();
    words.any(|word| word == "abstract" || word == "interface")
}

pub fn is_main(member: &Member, release: u32) -> bool {
    if member.kind != MemberKind::Method || member.name != "main" || member.type_name != "void" {
        return false;
    }
    let takes_arguments = member.parameters == ["String[]"];
    if release >= RELAXED_MAIN_RELEASE {
        member.visibility != Visibility::Private
            && (takes_arguments || member.parameters.is_empty())
    } else {
        member.visibility == Visibility::Public && member.is_static && takes_arguments
    }
}

/// Returns whether `word` occurs in the code of `file`, outside comments and strings.
pub fn mentions(file: &SourceFile, word: &str) -> bool {
    file.text.contains(word) && tokens::all(&file.text).any(|token| token.text == word)
}

fn imports_test_framework(line: &str) -> bool {
    line.trim_start().starts_with("import ")
        && TEST_FRAMEWORKS.iter().any(|package| line.contains(package))
}

fn stem_as_class_name(file: &SourceFile) -> String {
    let is_unusable = |character: char| !character.is_alphanumeric() && character != '$';
    let stem = copy_names::original_stem(file.name()).replace(is_unusable, "_");
    if stem.starts_with(char::is_numeric) {
        format!("_{stem}")
    } else {
        stem
    }
}

fn entry_point(class: &Class, text: &str) -> EntryPoint {
    // The end of a class in a broken file is not known, so the whole file stands for it.
    let span = if class.span.is_empty() {
        0..text.len()
    } else {
        class.span.clone()
    };
    let own_text = text.get(span.clone()).unwrap_or(text);
    EntryPoint {
        name: class.name.clone(),
        start_name: class.nested_name.clone(),
        span,
        reads_input: INPUT_SIGNS.iter().any(|sign| own_text.contains(sign)),
        does_something: true,
    }
}
