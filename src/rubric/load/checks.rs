//! Loading checks and penalties.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::reading::{Groups, Spot, line_at};
use super::{Loader, cases, ids};
use crate::languages::features::{Declarations, TraceFormula, Windows};
use crate::rubric::file::{
    BehaviourKeys, CallKeys, ClassKey, CommonKeys, DeclareKeys, DrawKeys, ForbidKeys, FormulaKeys,
    HeaderKeys, KindName, Many, PenaltyKeys, RequireKeys, RunKeys, ScoringKeys,
};
use crate::rubric::{
    Check, CheckKind, Criterion, Declaration, Drawing, Formula, Invocation, SourceCheck, Worth,
    WrittenDrawing,
};
use crate::support::text;
use crate::syntax::constructs::Construct;
use crate::syntax::header::HeaderItem;

/// A check's own keys, which `like` does not copy.
const NOT_INHERITED: &[&str] = &["id", "title", "points", "needs", "hint", "like"];

const DRAWING_TOLERANCE: f64 = 0.12;

/// The keys that depend on a check's kind.
enum KindKeys {
    Run(BehaviourKeys, RunKeys),
    Call(BehaviourKeys, CallKeys),
    Compiles(ClassKey),
    Declare(ClassKey, DeclareKeys),
    Forbid(ForbidKeys),
    Require(RequireKeys),
    Formula(ClassKey, FormulaKeys),
    Draw(DrawKeys),
    Header(HeaderKeys),
    Filenames,
    Indentation,
    Identifiers,
    Comments,
}

impl<'a> Loader<'a> {
    /// The first `count` checks at `list`, less those too wrong to have a kind.
    pub(super) fn checks(&mut self, list: Spot<'a>, count: usize) -> Vec<Check> {
        let mut checks = Vec::new();
        let mut earlier: Vec<(String, DeTable<'a>)> = Vec::new();
        for written in (0..count).map(|index| list.item(index)) {
            let mut table = written.table();
            let known: Vec<&str> = earlier.iter().map(|(id, _)| id.as_str()).collect();
            let like: Vec<String> = written
                .key("like")
                .value
                .and_then(DeValue::as_str)
                .map(str::to_owned)
                .into_iter()
                .collect();
            for model in self.indexes(&like, written.key("like"), "this check is like", &known) {
                inherit(
                    &mut table,
                    earlier[model]
                        .1
                        .iter()
                        .filter(|(key, _)| !NOT_INHERITED.contains(&key.get_ref().as_ref())),
                );
            }
            let whole = self.with_defaults(table.clone(), written);
            let at = Spot::of(&whole);
            let mut groups = Groups::new(at.table());
            let scoring: ScoringKeys = groups.take(self.problems);
            let needs = self.indexes(
                &scoring.needs.0,
                at.key("needs"),
                "this check needs",
                &known,
            );
            let id = scoring.id.unwrap_or_default();
            if !id.is_empty() && known.contains(&id.as_str()) {
                self.problems.add(
                    at.key("id"),
                    format!("this criterion already has a check `{id}`"),
                    "give each check its own id",
                );
            }
            earlier.push((id, table));
            if let Some(check) = self
                .check(groups, at)
                .filter(|_| !at.has("points") || scoring.points.is_some())
            {
                if scoring.partial
                    && !matches!(
                        check.kind,
                        CheckKind::Behaviour(_) | CheckKind::Source(SourceCheck::Declare(_))
                    )
                {
                    self.problems.add(
                        at.key("partial"),
                        "this kind of check has no parts to share its points over",
                        "remove `partial`",
                    );
                }
                checks.push(Check {
                    worth: scoring.points.map_or(Worth::EqualPart, Worth::Stated),
                    partial: scoring.partial,
                    needs,
                    ..check
                });
            }
        }
        checks
    }

    /// Adds a penalty to each criterion that it names, as a last check.
    pub(super) fn penalty(&mut self, written: Spot<'a>, criteria: &mut [Criterion]) {
        let whole = self.with_defaults(written.table(), written);
        let at = Spot::of(&whole);
        let mut groups = Groups::new(at.table());
        let keys: PenaltyKeys = groups.take(self.problems);
        self.problems
            .missing(at, "on", "this penalty", "[\"q1\", \"q2\"]");
        self.problems
            .missing(at, "costs", "this penalty", "\"100%\"");
        let targets = self.indexes(
            &keys.on.0,
            at.key("on"),
            "this penalty is on",
            &ids(criteria),
        );
        let Some((check, costs)) = self.check(groups, at).zip(keys.costs) else {
            return;
        };
        for criterion in criteria
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| targets.contains(index))
            .map(|(_, criterion)| criterion)
        {
            if criterion.manual {
                self.problems.add(
                    at.key("on"),
                    format!("`{}` is marked by a person", criterion.id),
                    "name only criteria that have checks",
                );
            }
            criterion.checks.push(Check {
                worth: Worth::Penalty(costs.of(criterion.points)),
                ..check.clone()
            });
        }
    }

    /// Finds the mistakes in defaults even if no check uses them.
    pub(super) fn check_defaults(&mut self, kinds: impl Iterator<Item = KindName>) {
        for kind in kinds {
            let mut table = self.root.key("defaults").key(&name_of(kind)).table();
            cases::spell_out(&mut table, kind);
            let mut groups = Groups::new(table);
            let _: (CommonKeys, ScoringKeys) =
                (groups.take(self.problems), groups.take(self.problems));
            self.kind_keys(kind, groups);
        }
    }

    fn with_defaults(&self, mut table: DeTable<'a>, written: Spot<'a>) -> Spanned<DeValue<'a>> {
        if let Some(kind) = table
            .get("kind")
            .and_then(|kind| kind.get_ref().as_str())
            .map(str::to_owned)
        {
            inherit(
                &mut table,
                self.root.key("defaults").key(&kind).table().iter(),
            );
            cases::spell_out(
                &mut table,
                if kind == "call" {
                    KindName::Call
                } else {
                    KindName::Run
                },
            );
        }
        Spanned::new(written.offset..written.offset, DeValue::Table(table))
    }

    fn kind_keys(&mut self, kind: KindName, mut groups: Groups<'_>) -> KindKeys {
        let problems = &mut *self.problems;
        let keys = match kind {
            KindName::Run => KindKeys::Run(groups.take(problems), groups.take(problems)),
            KindName::Call => KindKeys::Call(groups.take(problems), groups.take(problems)),
            KindName::Compiles => KindKeys::Compiles(groups.take(problems)),
            KindName::Declare => KindKeys::Declare(groups.take(problems), groups.take(problems)),
            KindName::Forbid => KindKeys::Forbid(groups.take(problems)),
            KindName::Require => KindKeys::Require(groups.take(problems)),
            KindName::Formula => KindKeys::Formula(groups.take(problems), groups.take(problems)),
            KindName::Draw => KindKeys::Draw(groups.take(problems)),
            KindName::Header => KindKeys::Header(groups.take(problems)),
            KindName::Filenames => KindKeys::Filenames,
            KindName::Indentation => KindKeys::Indentation,
            KindName::Identifiers => KindKeys::Identifiers,
            KindName::Comments => KindKeys::Comments,
        };
        groups.finish(&format!("a `{}` check", name_of(kind)), problems);
        keys
    }

    fn check(&mut self, mut groups: Groups<'_>, at: Spot<'_>) -> Option<Check> {
        let common: CommonKeys = groups.take(self.problems);
        if !at.has("like") {
            self.problems.missing(at, "kind", "this check", "\"run\"");
        }
        let name = common.kind?;
        let keys = self.kind_keys(name, groups);
        let Some(kind) = self.kind(keys, at) else {
            let problem = format!(
                "a `{}` check cannot be used with `language = \"{}\"`",
                name_of(name),
                self.language.definition.name
            );
            self.problems
                .add(at.key("kind"), problem, "use a `run` check");
            return None;
        };
        Some(Check {
            title: common
                .title
                .unwrap_or_else(|| default_title(&kind, self.language.title())),
            worth: Worth::EqualPart,
            partial: false,
            needs: Vec::new(),
            hint: common.hint,
            line: line_at(self.source, at.offset),
            kind,
        })
    }

    /// Returns `None` if the language lacks the feature that this kind of check needs.
    fn kind(&mut self, keys: KindKeys, at: Spot<'_>) -> Option<CheckKind> {
        let features = self.language.features();
        let source_check = match keys {
            KindKeys::Run(keys, run) => {
                let invocation = self.run_rules(run, at);
                return Some(CheckKind::Behaviour(self.behaviour(keys, invocation, at)));
            }
            KindKeys::Call(keys, call) => {
                let invocation = self.call_rules(features.calls?, call, at);
                return Some(CheckKind::Behaviour(self.behaviour(keys, invocation, at)));
            }
            KindKeys::Draw(keys) => {
                let rules = self.drawing(features.windows?, keys, at);
                return Some(CheckKind::Draw(WrittenDrawing {
                    rules,
                    pictures: None,
                }));
            }
            KindKeys::Compiles(key) => return Some(CheckKind::Compiles { class: key.class }),
            KindKeys::Declare(key, keys) => {
                SourceCheck::Declare(self.declaration(features.declarations?, key, keys, at))
            }
            KindKeys::Forbid(_) | KindKeys::Require(_) if !self.language.has_grammar() => {
                return None;
            }
            KindKeys::Forbid(keys) => {
                if !at.has("flag") {
                    self.problems
                        .missing(at, "constructs", "this check", "[\"for\", \"while\"]");
                }
                SourceCheck::Forbid {
                    constructs: self.constructs(&keys.constructs, at.key("constructs")),
                    flag: self.constructs(&keys.flag, at.key("flag")),
                }
            }
            KindKeys::Require(keys) => {
                self.problems
                    .missing(at, "constructs", "this check", "[\"recursion\"]");
                SourceCheck::Require {
                    constructs: self.constructs(&keys.constructs, at.key("constructs")),
                    within: keys.method,
                }
            }
            KindKeys::Formula(key, keys) => {
                SourceCheck::Formula(self.formula(features.trace_formula?, key, keys, at))
            }

            KindKeys::Header(keys) => SourceCheck::Header {
                read: features.read_comments?,
                items: self.header(keys, at),
            },
            KindKeys::Filenames => SourceCheck::Filenames,
            KindKeys::Indentation => SourceCheck::Indentation(features.read_indentation?),
            KindKeys::Identifiers => SourceCheck::Identifiers(features.read_identifiers?),
            KindKeys::Comments => SourceCheck::Comments(features.read_comments?),
        };
        Some(CheckKind::Source(source_check))
    }

    fn drawing(&mut self, windows: &'static Windows, keys: DrawKeys, at: Spot<'_>) -> Drawing {
        let mut resize = Vec::new();
        for (index, written) in keys.resize.0.iter().enumerate() {
            match written.parse() {
                Ok(size) => resize.push(size),
                Err(help) => self.problems.add(
                    at.key("resize").item(index),
                    format!("`{written}` is not a window size"),
                    help,
                ),
            }
        }
        if keys
            .tolerance
            .is_some_and(|tolerance| !(0.01..=0.3).contains(&tolerance))
        {
            let help = format!(
                "write a share of the window from 0.01 to 0.3; the default is {DRAWING_TOLERANCE}"
            );
            self.problems
                .add(at.key("tolerance"), "`tolerance` is out of range", help);
        }
        let mut limits = self.limits(&keys.limits, at.key("limits"));
        limits.cpu += windows.start_up_cpu;
        Drawing {
            windows,
            resize,
            tolerance: keys.tolerance.unwrap_or(DRAWING_TOLERANCE),
            limits,
        }
    }

    fn header(&mut self, keys: HeaderKeys, at: Spot<'_>) -> Vec<HeaderItem> {
        let mut items = Vec::new();
        for (index, item) in keys.items.into_iter().enumerate() {
            let at = at.key("items").item(index);
            self.problems
                .missing(at, "what", "this item", "\"your name\"");
            match HeaderItem::new(item.what.unwrap_or_default(), &item.labels.0, item.pattern.as_deref()) {
                Ok(item) => items.push(item),
                Err(_) => self.problems.add(
                    at.key("pattern"),
                    "`pattern` is not a usable regular expression",
                    "put it in single quotes, and a backslash before any of ?*+.()[]|{} that is meant literally",
                ),
            }
        }
        items
    }

    fn declaration(
        &mut self,
        syntax: &'static Declarations,
        key: ClassKey,
        keys: DeclareKeys,
        at: Spot<'_>,
    ) -> Declaration {
        if !at.has("members") || at.has("extends") {
            self.problems
                .missing(at, "class", "this check", "\"Account\"");
        }
        if key.class.is_some() && keys.not_in.is_some() {
            self.problems.add(
                at.key("not_in"),
                "`not_in` is for a check that names no class",
                "remove `class` or `not_in`",
            );
        }
        let mut members = Vec::new();
        for (index, signature) in keys.members.0.iter().enumerate() {
            match (syntax.parse_signature)(signature) {
                Some(member) => members.push(member),
                None => self.problems.add(
                    at.key("members").item(index),
                    format!(
                        "`{signature}` is not a {} declaration",
                        self.language.title()
                    ),
                    syntax.syntax_help,
                ),
            }
        }
        Declaration {
            syntax,
            class: key.class,
            not_in: keys.not_in,
            parents: keys.extends.0,
            members,
        }
    }

    fn constructs(&mut self, written: &Many<String>, at: Spot<'_>) -> Vec<Construct> {
        if written.0.is_empty()
            && at
                .value
                .and_then(DeValue::as_array)
                .is_some_and(|list| list.is_empty())
        {
            self.problems.add(
                at,
                "this list is empty",
                "name a construct such as \"for\", or remove it",
            );
        }
        let parse = |(index, name): (usize, &String)| {
            name.parse()
                .map_err(|help: String| {
                    self.problems
                        .add(at.item(index), format!("`{name}` is not a construct"), help)
                })
                .ok()
        };
        written.0.iter().enumerate().filter_map(parse).collect()
    }

    fn formula(
        &mut self,
        trace: TraceFormula,
        key: ClassKey,
        keys: FormulaKeys,
        at: Spot<'_>,
    ) -> Formula {
        for (name, example) in [
            ("class", "\"Clock\""),
            ("method", "\"minutesOf\""),
            ("operators", "[\"/\", \"%\"]"),
        ] {
            self.problems.missing(at, name, "this check", example);
        }
        let known = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
        for (index, operator) in keys
            .operators
            .0
            .iter()
            .enumerate()
            .filter(|(_, operator)| !known.contains(&operator.as_str()))
        {
            let help = format!("choose from {}", text::code_list(known, "and"));
            self.problems.add(
                at.key("operators").item(index),
                format!("`{operator}` is not an arithmetic operator"),
                help,
            );
        }
        if keys
            .valid
            .is_some_and(|[least, greatest]| least >= greatest)
        {
            self.problems.add(
                at.key("valid"),
                "`valid` is not a range",
                "write the least and the greatest argument, such as [1, 9]",
            );
        }
        // Both ends of a long range are enough to tell a range check from a choice.
        let ends = |[least, greatest]: [i64; 2]| {
            (least..=greatest)
                .take(500)
                .chain((least..=greatest).rev().take(500))
                .collect()
        };
        Formula {
            trace,
            class: key.class.unwrap_or_default(),
            method: keys.method.unwrap_or_default(),
            operators: keys.operators.0,
            valid: keys.valid.map(ends).unwrap_or_default(),
        }
    }
}

type Entry<'e, 'a> = (
    &'e Spanned<toml::de::DeString<'a>>,
    &'e Spanned<DeValue<'a>>,
);

fn inherit<'e, 'a: 'e>(table: &mut DeTable<'a>, entries: impl Iterator<Item = Entry<'e, 'a>>) {
    for (key, value) in entries {
        table.entry(key.clone()).or_insert_with(|| value.clone());
    }
}

fn name_of(kind: KindName) -> String {
    format!("{kind:?}").to_lowercase()
}

fn default_title(kind: &CheckKind, language: &str) -> String {
    match kind {
        CheckKind::Behaviour(behaviour) => behaviour_title(behaviour),
        CheckKind::Compiles { class: Some(class) } => format!("`{class}` compiles"),
        CheckKind::Compiles { class: None } => "The code compiles".to_owned(),
        CheckKind::Draw(drawing) if drawing.rules.resize.is_empty() => {
            "The drawing is right".to_owned()
        }
        CheckKind::Draw(_) => "The drawing stays right when the window is resized".to_owned(),
        CheckKind::Source(check) => source_check_title(check, language),
    }
}

fn behaviour_title(behaviour: &crate::rubric::WrittenBehaviour) -> String {
    match &behaviour.rules.invocation {
        Invocation::Run(run) => {
            let place = run.output_file.as_deref().unwrap_or("The output");
            let silence = if run.silent {
                ", and nothing is printed"
            } else {
                ""
            };
            format!("{place} is right{silence}")
        }
        Invocation::Call(rules) => {
            let first_call = behaviour
                .cases
                .first()
                .map(|written| written.case.script.call());
            let call = rules.call.as_deref().or(first_call);
            match call.and_then(|call| call.split('(').next()) {
                Some(method) => format!("`{method}` gives the right results"),
                None => "The method gives the right results".to_owned(),
            }
        }
    }
}

fn source_check_title(check: &SourceCheck, language: &str) -> String {
    let list = |constructs: &[Construct], conjunction| {
        text::list(constructs.iter().map(Construct::to_string), conjunction)
    };
    match check {
        SourceCheck::Declare(Declaration { class, members, .. }) => match (&members[..], class) {
            ([], Some(class)) => format!("There is a class `{class}`"),
            ([member], _) => format!("`{member}` is declared"),
            _ => "The members are declared as specified".to_owned(),
        },
        SourceCheck::Forbid { constructs, flag } => {
            let named = if constructs.is_empty() {
                flag
            } else {
                constructs
            };
            format!("No use of {}", list(named, "or"))
        }
        SourceCheck::Require { constructs, .. } => format!("Uses {}", list(constructs, "and")),
        SourceCheck::Filenames => "Each program is named exactly".to_owned(),
        SourceCheck::Header { .. } => "Each file has a header".to_owned(),
        SourceCheck::Indentation(_) => "Indentation follows nesting".to_owned(),
        SourceCheck::Identifiers(_) => format!("Names follow {language}'s conventions"),
        SourceCheck::Comments(_) => "Each file has a comment beyond its header".to_owned(),
        SourceCheck::Formula(formula) => {
            let operators = text::code_list(&formula.operators, "and");
            format!("`{}` calculates with {operators}", formula.method)
        }
    }
}
