//! Makes a [`CheckKind`] from a check's `kind` and the keys that go with it.
//!
//! `docs/architecture.md` lists the steps to add a kind of check.

use super::reading::KeyGroups;
use super::{Loader, TomlLocation};
use crate::rubric::file::{
    BehaviourKeys, CallKeys, ClassKey, DeclareKeys, DrawKeys, ForbidKeys, FormulaKeys, HeaderKeys,
    KindName, RequireKeys, RunKeys, TestsKeys,
};
use crate::rubric::{CheckKind, SourceCheck};

/// The groups of keys that each kind of check may have. Reading them is a step of its own, because
/// `[defaults]` has such keys too, but need not make a whole check.
pub enum KindKeys {
    Run(BehaviourKeys, RunKeys),
    Call(BehaviourKeys, CallKeys),
    Tests(TestsKeys),
    Compiles(ClassKey),
    Declare(ClassKey, DeclareKeys),
    Forbid(ForbidKeys),
    Require(RequireKeys),
    Formula(ClassKey, FormulaKeys),
    Draw(DrawKeys),
    Filenames,
    Header(HeaderKeys),
    Indentation,
    Identifiers,
    Comments,
}

impl Loader<'_> {
    /// Reads the keys of `kind` from `groups`, and reports any others that are left.
    pub(super) fn kind_keys(&mut self, kind: KindName, mut groups: KeyGroups<'_>) -> KindKeys {
        let problems = &mut self.problems;
        let keys = match kind {
            KindName::Run => KindKeys::Run(groups.take(problems), groups.take(problems)),
            KindName::Call => KindKeys::Call(groups.take(problems), groups.take(problems)),
            KindName::Tests => KindKeys::Tests(groups.take(problems)),
            KindName::Compiles => KindKeys::Compiles(groups.take(problems)),
            KindName::Declare => KindKeys::Declare(groups.take(problems), groups.take(problems)),
            KindName::Forbid => KindKeys::Forbid(groups.take(problems)),
            KindName::Require => KindKeys::Require(groups.take(problems)),
            KindName::Formula => KindKeys::Formula(groups.take(problems), groups.take(problems)),
            KindName::Draw => KindKeys::Draw(groups.take(problems)),
            KindName::Filenames => KindKeys::Filenames,
            KindName::Header => KindKeys::Header(groups.take(problems)),
            KindName::Indentation => KindKeys::Indentation,
            KindName::Identifiers => KindKeys::Identifiers,
            KindName::Comments => KindKeys::Comments,
        };
        groups.report_unknown_keys(&format!("a `{kind}` check"), problems);
        keys
    }

    /// Returns `None` if the language lacks the feature that this kind of check needs.
    pub(super) fn check_kind(&mut self, keys: KindKeys, at: TomlLocation<'_>) -> Option<CheckKind> {
        use CheckKind::{Behaviour, Compiles, Draw, Source};
        let features = self.language.features();
        Some(match keys {
            KindKeys::Run(keys, run_keys) => Behaviour(self.run_check(keys, run_keys, at)),
            KindKeys::Call(keys, call_keys) => {
                Behaviour(self.call_check(features.calls?, keys, call_keys, at))
            }
            KindKeys::Tests(keys) => CheckKind::Tests(self.tests_check(keys, at)),
            KindKeys::Compiles(ClassKey { class }) => Compiles { class },
            KindKeys::Declare(ClassKey { class }, keys) => {
                Source(self.declare_check(features.declarations?, class, keys, at))
            }
            KindKeys::Forbid(_) | KindKeys::Require(_) if !self.language.has_grammar() => {
                return None;
            }
            KindKeys::Forbid(keys) => Source(self.forbid_check(keys, at)),
            KindKeys::Require(keys) => Source(self.require_check(keys, at)),
            KindKeys::Formula(ClassKey { class }, keys) => {
                Source(self.formula_check(features.trace_formula?, class, keys, at))
            }
            KindKeys::Draw(keys) => Draw(self.draw_check(features.windows?, keys, at)),
            KindKeys::Filenames => Source(SourceCheck::Filenames),
            KindKeys::Header(keys) => Source(self.header_check(features.read_comments?, keys, at)),
            KindKeys::Indentation => Source(SourceCheck::Indentation(features.read_indentation?)),
            KindKeys::Identifiers => Source(SourceCheck::Identifiers(features.read_identifiers?)),
            KindKeys::Comments => Source(SourceCheck::Comments(features.read_comments?)),
        })
    }
}
