//! What a file declares, and where a program can start in it.

use std::fmt;
use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The name under which the file is compiled, whatever name it was handed in with.
    pub build_name: String,
    /// The name by which other files refer to this one, in a language where each file is a module.
    /// A file that stands for its folder, as `__init__.py` does, has the folder's name and a `/`.
    pub module: Option<String>,
    pub package: Option<String>,
    /// Each class comes before those that are nested in it.
    pub classes: Vec<Class>,
    /// What the file defines, if it is a module. Unlike `classes`, these do not give it its name.
    pub definitions: Definitions,
    pub entry_points: Vec<EntryPoint>,
    /// Whether it looks as if it reads input or arguments.
    pub reads_input: bool,
    /// Whether it is written for a test framework.
    pub is_unit_test: bool,
    /// Whether it is a script that does its work even when another file imports it.
    pub runs_when_imported: bool,
    /// Whether it is compiled by itself and then linked to a program, as a C file without `main` is.
    pub is_linked: bool,
}

impl Outline {
    pub fn stands_for_its_folder(&self) -> bool {
        self.module.as_ref().is_some_and(|name| name.ends_with('/'))
    }

    pub fn top_level_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(|class| class.is_top_level())
    }

    /// Returns the classes, whether or not the file is a module.
    pub fn all_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().chain(&self.definitions.classes)
    }

    pub fn public_class(&self) -> Option<&Class> {
        self.top_level_classes().find(|class| class.is_public)
    }

    /// Returns the names by which other files can refer to this one: the name of its module, and
    /// those of its top-level classes.
    pub fn exported_names(&self) -> impl Iterator<Item = &str> {
        let classes = self.top_level_classes().map(|class| class.name.as_str());
        self.module.as_deref().into_iter().chain(classes)
    }
}

/// What a module defines at its top level.
#[derive(Debug, Clone, Default)]
pub struct Definitions {
    /// Its functions, variables and classes.
    pub members: Vec<Member>,
    /// The same classes, with their own members.
    pub classes: Vec<Class>,
}

impl Definitions {
    pub fn has(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name == name)
    }
}

/// A place where a program can start, such as a `main` function or the top of a script.
#[derive(Debug, Clone)]
pub struct EntryPoint {
    /// The name of the class or the module that holds it.
    pub name: String,
    /// The name by which the toolchain starts it, without the file's package.
    pub start_name: String,
    /// The bytes of the file that belong to that class or module.
    pub span: Range<usize>,
    /// Whether that text looks as if it reads input or arguments.
    pub reads_input: bool,
    /// This is false for a script that only defines things.
    pub does_something: bool,
}

/// A class, interface, enum or record.
#[derive(Debug, Clone)]
pub struct Class {
    pub name: String,
    /// Its name together with the classes around it, as the toolchain writes that.
    pub nested_name: String,
    pub is_public: bool,
    /// The types that it extends and implements.
    pub parents: Vec<String>,
    pub line: usize,
    /// The bytes of the file that it takes up. The span is empty if the file is too broken to tell.
    pub span: Range<usize>,
    pub members: Vec<Member>,
}

impl Class {
    pub fn is_top_level(&self) -> bool {
        self.name == self.nested_name
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    pub kind: MemberKind,
    pub name: String,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_final: bool,
    /// A field's type or a method's return type, without packages or spaces.
    pub type_name: String,
    /// The parameters as far as declarations are compared, which may be only their types.
    pub parameters: Vec<String>,
    /// The declaration without its body, as the language writes it.
    pub signature: String,
    pub line: usize,
}

impl Member {
    pub fn is_field(&self) -> bool {
        self.kind == MemberKind::Field
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.signature)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    Method,
    Constructor,
    Class,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Unstated,
    Private,
}
