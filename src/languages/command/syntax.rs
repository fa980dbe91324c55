//! Reads the source of a language in which each file is a module that is named after the file.

use std::collections::BTreeSet;
use std::sync::Arc;

use tree_sitter::Node;

use super::constructs::{self, ConstructNodes};
use crate::languages::Settings;
use crate::support::files;
use crate::syntax::constructs::{Construct, is_name_character};
use crate::syntax::outline::{EntryPoint, Outline};
use crate::syntax::{Grammar, SourceFile, Syntax, tree};

/// What such a language must say about its source.
pub struct ModuleGrammar {
    pub grammar: Grammar,
    pub constructs: ConstructNodes,
    /// The kinds of node that bring in another module by its name.
    pub imports: &'static [&'static str],
    pub entry_rule: EntryRule,
    /// The pieces of text that suggest that a file reads input or arguments.
    pub input_signs: &'static [&'static str],
}

/// Where a program can start.
#[derive(Clone, Copy)]
pub enum EntryRule {
    /// Any file can be run, from its first line.
    AnyFile,
    /// A file can be run if it defines a function of this name.
    Function(&'static str),
}

pub struct ModuleSyntax {
    /// This is `None` for a language whose files are not parsed.
    module_grammar: Option<&'static ModuleGrammar>,
    /// The ending under which files are compiled.
    main_extension: String,
    /// The endings of files that are included by others. Such a file keeps its ending.
    included_extensions: &'static [&'static str],
}

impl ModuleSyntax {
    pub fn shared(
        module_grammar: Option<&'static ModuleGrammar>,
        usual_extensions: &'static [&'static str],
        settings: &Settings,
    ) -> Arc<dyn Syntax> {
        let extensions = settings.extensions_or(usual_extensions);
        Arc::new(Self {
            module_grammar,
            main_extension: extensions.into_iter().next().unwrap_or_default(),
            included_extensions: usual_extensions.get(1..).unwrap_or_default(),
        })
    }

    fn has_entry_point(&self, file: &SourceFile) -> bool {
        let Some(module_grammar) = self.module_grammar else {
            return true;
        };
        match module_grammar.entry_rule {
            EntryRule::AnyFile => true,
            EntryRule::Function(wanted) if file.is_well_formed() => {
                file.functions().any(|(name, _)| name == wanted)
            }
            // A syntax error can hide the function from the parser, and the compiler must report
            // it.
            EntryRule::Function(wanted) => has_word_in_code(file, wanted, &module_grammar.grammar),
        }
    }

    fn reads_input(&self, file: &SourceFile) -> bool {
        let signs = self
            .module_grammar
            .map_or(UNPARSED_INPUT_SIGNS, |known| known.input_signs);
        signs.iter().any(|sign| file.text.contains(sign))
    }
}

/// Words that suggest, in many languages, that a file reads input or arguments.
const UNPARSED_INPUT_SIGNS: &[&str] = &["System.in", "Scanner", "Reader", "args["];

impl Syntax for ModuleSyntax {
    fn grammar(&self) -> Option<&'static Grammar> {
        self.module_grammar.map(|known| &known.grammar)
    }

    fn outline(&self, file: &SourceFile) -> Outline {
        let stem = files::original_stem(file.name());
        let ending = file
            .name()
            .trim_end_matches(".txt")
            .rsplit('.')
            .next()
            .unwrap_or_default();
        let is_included = self
            .included_extensions
            .iter()
            .any(|included| included.eq_ignore_ascii_case(ending));
        let (module, build_name) = if is_included {
            (format!("{stem}.{ending}"), format!("{stem}.{ending}"))
        } else {
            (stem.to_owned(), format!("{stem}.{}", self.main_extension))
        };
        let mut entry_points = Vec::new();
        if self.has_entry_point(file) {
            entry_points.push(EntryPoint {
                name: module.clone(),
                start_name: module.clone(),
                span: 0..file.text.len(),
                reads_input: self.reads_input(file),
            });
        }
        Outline {
            build_name,
            module: Some(module),
            entry_points,
            ..Outline::default()
        }
    }

    fn names_used(&self, file: &SourceFile) -> BTreeSet<String> {
        let import_kinds = self.module_grammar.map_or(&[][..], |known| known.imports);
        file.nodes()
            .filter(|node| import_kinds.contains(&node.kind()))
            .flat_map(tree::descendants)
            .filter(|node| node.kind() == "identifier")
            .map(|name| file.text_of(name).to_owned())
            .collect()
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
