//! Reads the source of a language in which each file is a module that is named after the file.

use std::collections::BTreeSet;
use std::sync::Arc;

use tree_sitter::Node;

use super::constructs::{self, ConstructNodes};
use crate::languages::Endings;
use crate::support::{copy_names, paths};
use crate::syntax::constructs::{Construct, is_name_character};
use crate::syntax::outline::{Definitions, EntryPoint, Outline};
use crate::syntax::{Grammar, SourceFile, Syntax, tree};

/// What such a language must say about its source.
pub struct ModuleGrammar {
    pub grammar: Grammar,
    pub constructs: ConstructNodes,
    /// Does the work of [`Syntax::dependencies`].
    pub dependencies: fn(&[SourceFile]) -> Vec<BTreeSet<usize>>,
    /// Reads what a file defines, where the language has checks that need to know.
    pub definitions: Option<fn(&SourceFile) -> Definitions>,
    pub entry_rule: EntryRule,
    /// The pieces of text that suggest that a file reads input or arguments.
    pub input_signs: &'static [&'static str],
    pub is_unit_test: fn(&SourceFile) -> bool,
    /// The name, without its ending, of a file that stands for the folder that it is in.
    pub folder_module: Option<&'static str>,
    /// Does the work of [`Syntax::declares_encoding`].
    pub declares_encoding: fn(&[u8]) -> bool,
}

/// Where a program can start.
#[derive(Clone, Copy)]
pub enum EntryRule {
    /// Any file can be run, from its first line. The function says what running it would do.
    Script(fn(&SourceFile) -> ScriptWork),
    /// A file can be run if it defines a function of this name.
    Function(&'static str),
    /// The same holds, and the files that do not define it are linked to those that do.
    LinkedFunction(&'static str),
}

/// When a script does more than define things.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScriptWork {
    Never,
    OnlyWhenRun,
    AlsoWhenImported,
}

pub struct ModuleSyntax {
    /// This is `None` for a language whose files are not parsed.
    module_grammar: Option<&'static ModuleGrammar>,
    endings: Endings,
}

impl ModuleSyntax {
    pub fn shared(
        module_grammar: Option<&'static ModuleGrammar>,
        endings: &Endings,
    ) -> Arc<dyn Syntax> {
        Arc::new(Self {
            module_grammar,
            endings: endings.clone(),
        })
    }

    /// Returns the one of the language's endings that the file was saved with.
    fn ending_of(&self, file: &SourceFile) -> &str {
        let name = file.name().to_lowercase();
        let name = copy_names::without_suffix(name.trim_end_matches(".txt")).0;
        let mut endings = self.endings.all();
        let own = endings.find(|ending| name.ends_with(&format!(".{ending}")));
        own.or(self.endings.compiled.first())
            .map_or("", String::as_str)
    }

    /// Returns what running `file` would do, or `None` if it cannot be run.
    fn work_of(&self, file: &SourceFile) -> Option<ScriptWork> {
        let Some(module_grammar) = self.module_grammar else {
            return Some(ScriptWork::OnlyWhenRun);
        };
        let has_function = match module_grammar.entry_rule {
            EntryRule::Script(work_of) => return Some(work_of(file)),
            EntryRule::Function(wanted) | EntryRule::LinkedFunction(wanted) => {
                // A syntax error can hide the function from the parser, and the compiler must
                // report it.
                file.functions()
                    .any(|(name, node)| name == wanted && is_free_function(node, file))
                    || !file.is_well_formed()
                        && has_word_in_code(file, wanted, &module_grammar.grammar)
            }
        };
        has_function.then_some(ScriptWork::OnlyWhenRun)
    }

    fn reads_input(&self, file: &SourceFile) -> bool {
        let signs = self
            .module_grammar
            .map_or(UNPARSED_INPUT_SIGNS, |known| known.input_signs);
        // A heading such as `main(int argc, char *argv[])` does not use the arguments.
        let text = file.text.replace("[]", "");
        signs.iter().any(|sign| text.contains(sign))
    }
}

/// Words that suggest, in many languages, that a file reads input or arguments.
const UNPARSED_INPUT_SIGNS: &[&str] = &[
    "stdin",
    "STDIN",
    "Stdin",
    "System.in",
    "read",
    "Read",
    "scan",
    "Scan",
    "cin",
    "gets",
    "getLine",
    "argv",
    "args[",
];

impl Syntax for ModuleSyntax {
    fn grammar(&self) -> Option<&'static Grammar> {
        self.module_grammar.map(|known| &known.grammar)
    }

    fn outline(&self, file: &SourceFile) -> Outline {
        let stem = copy_names::original_stem(file.name());
        let ending = self.ending_of(file);
        let is_included = self
            .endings
            .included
            .iter()
            .any(|included| included == ending);
        let is_folder_module = self
            .module_grammar
            .is_some_and(|known| known.folder_module == Some(stem));
        let module = if is_included {
            format!("{stem}.{ending}")
        } else if is_folder_module {
            format!("{}/", paths::last_part(file.folder().unwrap_or_default()))
        } else {
            stem.to_owned()
        };
        let work = if is_included {
            None
        } else {
            self.work_of(file)
        };
        let reads_input = self.reads_input(file);
        let entry_point = work.filter(|_| !is_folder_module).map(|work| EntryPoint {
            name: module.clone(),
            start_name: module.clone(),
            span: 0..file.text.len(),
            reads_input,
            does_something: work != ScriptWork::Never,
        });
        let links_files = self
            .module_grammar
            .is_some_and(|known| matches!(known.entry_rule, EntryRule::LinkedFunction(_)));
        Outline {
            build_name: format!("{stem}.{ending}"),
            module: Some(module),
            definitions: self
                .module_grammar
                .and_then(|known| known.definitions)
                .map(|read| read(file))
                .unwrap_or_default(),
            entry_points: entry_point.into_iter().collect(),
            reads_input,
            is_unit_test: self
                .module_grammar
                .is_some_and(|known| (known.is_unit_test)(file)),
            runs_when_imported: work == Some(ScriptWork::AlsoWhenImported),
            is_linked: links_files && !is_included && work.is_none(),
            ..Outline::default()
        }
    }

    fn dependencies(&self, files: &[SourceFile]) -> Vec<BTreeSet<usize>> {
        match self.module_grammar {
            Some(known) => (known.dependencies)(files),
            None => vec![BTreeSet::new(); files.len()],
        }
    }

    fn declares_encoding(&self, saved_bytes: &[u8]) -> bool {
        self.module_grammar
            .is_some_and(|known| (known.declares_encoding)(saved_bytes))
    }

    fn string_literals(&self, file: &SourceFile) -> Vec<String> {
        let content_kinds = self
            .grammar()
            .map_or(&[][..], |grammar| grammar.string_contents);
        file.nodes()
            .filter(|node| content_kinds.contains(&node.kind()))
            .flat_map(|content| text_between_escapes(content, file))
            .collect()
    }

    fn lines_using(&self, construct: &Construct, file: &SourceFile) -> BTreeSet<usize> {
        match self.module_grammar {
            Some(known) => constructs::lines_using(construct, file, &known.constructs),
            None => BTreeSet::new(),
        }
    }
}

/// Rules out a method, whether it is written inside its class or with the class's name.
fn is_free_function(function: Node<'_>, file: &SourceFile) -> bool {
    let heading = file.text_of(function).split('(').next().unwrap_or_default();
    !heading.contains("::") && !tree::parent_kind(function).ends_with("declaration_list")
}

/// Cuts the content of a string at its escape sequences, which some grammars keep inside it.
fn text_between_escapes(content: Node<'_>, file: &SourceFile) -> Vec<String> {
    let piece = |start: usize, end: usize| file.text.get(start..end).unwrap_or_default().to_owned();
    let mut pieces = Vec::new();
    let mut start = content.start_byte();
    for escape in tree::children(content) {
        pieces.push(piece(start, escape.start_byte()));
        start = escape.end_byte();
    }
    pieces.push(piece(start, content.end_byte()));
    pieces
}

/// Returns whether `word` stands by itself somewhere outside comments and strings.
fn has_word_in_code(file: &SourceFile, word: &str, grammar: &Grammar) -> bool {
    file.text.match_indices(word).any(|(start, _)| {
        let end = start + word.len();
        let is_part_of_name = file.text[..start].ends_with(is_name_character)
            || file.text[end..].starts_with(is_name_character);
        let node = file
            .root()
            .and_then(|root| root.descendant_for_byte_range(start, end));
        !is_part_of_name && !node.is_some_and(|node| is_comment_or_string(node, grammar))
    })
}

fn is_comment_or_string(node: Node<'_>, grammar: &Grammar) -> bool {
    // In a broken file, a string of several lines is more likely code after a missing quote.
    let is_one_line = node.start_position().row == node.end_position().row;
    node.kind().ends_with("comment")
        || is_one_line && grammar.string_contents.contains(&node.kind())
}
