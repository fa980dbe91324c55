//! Loads the kinds of check that only read the source.

use super::problems::REGEX_HELP;
use super::{Loader, TomlLocation};
use crate::languages::features::{Declarations, ReadComments, TraceFormula};
use crate::rubric::file::{DeclareKeys, ForbidKeys, FormulaKeys, HeaderKeys, RequireKeys};
use crate::rubric::{Declaration, Formula, SourceCheck};
use crate::support::text;
use crate::syntax::constructs::Construct;
use crate::syntax::header::HeaderItem;

const ARITHMETIC_OPERATORS: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];

/// How many values a `formula` check takes from each end of its `valid` range. The ends of a long
/// range are enough to tell a range check from a choice.
const MAX_VALUES_FROM_EACH_END: usize = 500;

impl Loader<'_> {
    pub(super) fn declare_check(
        &mut self,
        syntax: &'static Declarations,
        class: Option<String>,
        keys: DeclareKeys,
        at: TomlLocation<'_>,
    ) -> SourceCheck {
        if !at.has("members") || at.has("extends") {
            self.problems
                .require_key(at, "class", "this check", "\"Account\"");
        }
        if class.is_some() && keys.not_in.is_some() {
            self.problems.add(
                at.key("not_in"),
                "`not_in` is for a check that names no class",
                "remove `class` or `not_in`",
            );
        }
        let language = self.language.title();
        let mut members = Vec::new();
        for (signature, at) in at.key("members").locate_each(keys.members.0) {
            match (syntax.parse_signature)(&signature) {
                Some(member) => members.push(member),
                None => {
                    let problem = format!("`{signature}` is not a {language} declaration");
                    self.problems.add(at, problem, syntax.syntax_help);
                }
            }
        }
        SourceCheck::Declare(Declaration {
            syntax,
            class,
            not_in: keys.not_in,
            parents: keys.extends.0,
            members,
        })
    }

    pub(super) fn forbid_check(&mut self, keys: ForbidKeys, at: TomlLocation<'_>) -> SourceCheck {
        if !at.has("flag") {
            self.problems
                .require_key(at, "constructs", "this check", "[\"for\", \"while\"]");
        }
        SourceCheck::Forbid {
            constructs: self.constructs(&keys.constructs.0, at.key("constructs")),
            flag: self.constructs(&keys.flag.0, at.key("flag")),
        }
    }

    pub(super) fn require_check(&mut self, keys: RequireKeys, at: TomlLocation<'_>) -> SourceCheck {
        self.problems
            .require_key(at, "constructs", "this check", "[\"recursion\"]");
        SourceCheck::Require {
            constructs: self.constructs(&keys.constructs.0, at.key("constructs")),
            within: keys.method,
        }
    }

    fn constructs(&mut self, names: &[String], list: TomlLocation<'_>) -> Vec<Construct> {
        if list.is_empty_list() {
            self.problems.add(
                list,
                "this list is empty",
                "name a construct such as \"for\", or remove it",
            );
        }
        // A language without a grammar has been refused the whole check.
        let Some(grammar) = self.language.grammar() else {
            return Vec::new();
        };
        let mut constructs = Vec::new();
        for (name, at) in list.locate_each(names) {
            match grammar.construct_words.parse(name) {
                Ok(construct) => constructs.push(construct),
                // A pack of format 1 may hold another language's word, which never fired. A student cannot
                // mend the pack, so it opens all the same.
                Err(_) if self.packed_files.is_some() => {}
                Err(help) => {
                    let problem =
                        format!("`{name}` is not a construct in {}", self.language.title());
                    self.problems.add(at, problem, help);
                }
            }
        }
        constructs
    }

    pub(super) fn formula_check(
        &mut self,
        trace: TraceFormula,
        class: Option<String>,
        keys: FormulaKeys,
        at: TomlLocation<'_>,
    ) -> SourceCheck {
        for (key, example) in [
            ("class", "\"Clock\""),
            ("method", "\"minutesOf\""),
            ("operators", "[\"/\", \"%\"]"),
        ] {
            self.problems.require_key(at, key, "this check", example);
        }
        for (operator, at) in at.key("operators").locate_each(&keys.operators.0) {
            if !ARITHMETIC_OPERATORS.contains(&operator.as_str()) {
                let choices = text::code_list(ARITHMETIC_OPERATORS, "and");
                self.problems.add(
                    at,
                    format!("`{operator}` is not an arithmetic operator"),
                    format!("choose from {choices}"),
                );
            }
        }
        let mut valid = Vec::new();
        if let Some([min, max]) = keys.valid {
            if min >= max {
                self.problems.add(
                    at.key("valid"),
                    "`valid` is not a range",
                    "write the least and the greatest argument, such as [1, 9]",
                );
            }
            valid.extend((min..=max).take(MAX_VALUES_FROM_EACH_END));
            valid.extend((min..=max).rev().take(MAX_VALUES_FROM_EACH_END));
        }
        SourceCheck::Formula(Formula {
            trace,
            class: class.unwrap_or_default(),
            method: keys.method.unwrap_or_default(),
            operators: keys.operators.0,
            valid,
        })
    }

    pub(super) fn header_check(
        &mut self,
        read: ReadComments,
        keys: HeaderKeys,
        at: TomlLocation<'_>,
    ) -> SourceCheck {
        let mut items = Vec::new();
        for (file, at) in at.key("items").locate_each(keys.items) {
            self.problems
                .require_key(at, "what", "this item", "\"your name\"");
            let what = file.what.unwrap_or_default();
            match HeaderItem::new(what, &file.labels.0, file.pattern.as_deref()) {
                Ok(item) => items.push(item),
                Err(_) => self.problems.add(
                    at.key("pattern"),
                    "`pattern` is not a usable regular expression",
                    REGEX_HELP,
                ),
            }
        }
        SourceCheck::Header { items, read }
    }
}
