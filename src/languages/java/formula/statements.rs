//! Tracing statements: how branches and loops join what their paths leave in the variables.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Flow, Site, Tracer, Variables};
use crate::syntax::children;

/// One way through a branch: its statements, which may be none.
type Arm<'a> = Vec<Node<'a>>;

impl<'a> Tracer<'a> {
    /// Returns whether the method surely ends within `statement`.
    pub(super) fn execute(&mut self, statement: Node<'a>) -> bool {
        self.bounded(|tracer| tracer.execute_unbounded(statement))
    }

    fn execute_unbounded(&mut self, statement: Node<'a>) -> bool {
        let field = |name: &str| statement.child_by_field_name(name);
        match statement.kind() {
            "block" | "constructor_body" | "labeled_statement" => {
                return self.execute_all(&children(statement));
            }
            "throw_statement" => return true,
            "return_statement" => {
                let result = self.evaluate_all(&children(statement));
                let result = self.as_effect(result);
                self.returns.push(result);
                return true;
            }
            "local_variable_declaration" => {
                for declarator in children(statement) {
                    if let Some(name) = declarator.child_by_field_name("name") {
                        let value = self.evaluate_field(declarator, "value");
                        self.variables.insert(self.text(name).to_owned(), value);
                    }
                }
            }
            "if_statement" => {
                let condition = self.evaluate_field(statement, "condition");
                let arms = ["consequence", "alternative"].map(|name| Arm::from_iter(field(name)));
                return match condition.fixed() {
                    Some(outcome) => self.execute_all(&arms[usize::from(outcome == 0)]),
                    None => self.branch(statement, &condition, &arms),
                };
            }
            "for_statement" | "while_statement" | "do_statement" | "enhanced_for_statement" => {
                self.repeat(statement)
            }
            "try_statement"
            | "try_with_resources_statement"
            | "catch_clause"
            | "finally_clause"
            | "synchronized_statement" => {
                for part in children(statement) {
                    self.execute(part);
                }
            }
            _ => drop(self.evaluate(statement)),
        }
        false
    }

    fn execute_all(&mut self, statements: &[Node<'a>]) -> bool {
        statements.iter().any(|statement| self.execute(*statement))
    }

    /// A `switch`, as a statement or as an expression.
    pub(super) fn switch(&mut self, switch: Node<'a>) -> Flow {
        let condition = self.evaluate_field(switch, "condition");
        let groups = switch
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default();
        let mut arms: Vec<Arm<'a>> = groups
            .iter()
            .map(|group| {
                children(*group)
                    .into_iter()
                    .filter(|part| part.kind() != "switch_label")
                    .collect()
            })
            .collect();
        let mut value = Flow::default();
        let is_statement = switch.parent().is_some_and(|parent| {
            matches!(parent.kind(), "block" | "switch_block_statement_group")
        });
        if !is_statement {
            value = self.evaluate_all(&arms.concat());
            self.mark_chosen(
                &mut value,
                &condition,
                self.choice_sites(switch, &condition, &groups),
            );
        }
        arms.push(Arm::new());
        let sites = self.choice_sites(switch, &condition, &groups);
        self.branch_at(sites, &condition, &arms);
        value
    }

    /// A switch of many cases counts as the chain that it stands for.
    fn choice_sites(
        &self,
        switch: Node<'a>,
        condition: &Flow,
        groups: &[Node<'a>],
    ) -> BTreeSet<Site> {
        let later_cases = groups.iter().skip(2).copied();
        std::iter::once(switch)
            .chain(later_cases)
            .filter(|_| is_choice(condition))
            .map(|node| self.site(node))
            .collect()
    }

    pub(super) fn test_site(&self, test: Node<'a>, condition: &Flow) -> BTreeSet<Site> {
        is_choice(condition)
            .then(|| self.site(test))
            .into_iter()
            .collect()
    }

    /// Records that `condition` picked `value` from several.
    pub(super) fn mark_chosen(&self, value: &mut Flow, condition: &Flow, sites: BTreeSet<Site>) {
        if !sites.is_empty() && !value.is_container {
            value.from_parameter = true;
            value.values = None;
            value
                .branches
                .extend(sites.into_iter().chain(condition.branches.iter().copied()));
        }
    }

    fn branch(&mut self, test: Node<'a>, condition: &Flow, arms: &[Arm<'a>]) -> bool {
        self.branch_at(self.test_site(test, condition), condition, arms)
    }

    fn branch_at(&mut self, sites: BTreeSet<Site>, condition: &Flow, arms: &[Arm<'a>]) -> bool {
        self.filter_by(condition);
        let (before, outer) = (self.variables.clone(), self.under.clone());
        self.under.extend(&sites);
        let mut outcomes: Vec<Variables> = Vec::new();
        for arm in arms {
            self.variables = before.clone();
            if !self.execute_all(arm) {
                outcomes.push(std::mem::take(&mut self.variables));
            }
        }
        // After an arm that returns, what follows is the other arm.
        if outcomes.len() == arms.len() {
            self.under = outer;
        }
        let ended = outcomes.is_empty();
        self.variables = before.clone();
        let names: BTreeSet<&String> = outcomes
            .iter()
            .flat_map(Variables::keys)
            .filter(|name| before.contains_key(*name) || name.starts_with("this."))
            .collect();
        for name in names {
            let options: Vec<Flow> = outcomes
                .iter()
                .map(|outcome| outcome.get(name).cloned().unwrap_or_default())
                .collect();
            let differs = options.iter().any(|option| *option != options[0]);
            let mut joined = Flow::either(options);
            if differs {
                self.mark_chosen(&mut joined, condition, sites.clone());
                joined.varies |= condition.varies;
            }
            self.variables.insert(name.clone(), joined);
        }
        ended
    }

    /// A test of the data or of a counter selects among the data, so its operators shape the result.
    fn filter_by(&mut self, condition: &Flow) {
        if condition.varies {
            self.filters.extend(condition.operators.iter().cloned());
        }
    }

    /// `value`, as it is when returned from the current place.
    fn as_effect(&self, mut value: Flow) -> Flow {
        value.operators.extend(self.filters.iter().cloned());
        if !value.is_container && !self.under.is_empty() {
            value.from_parameter = true;
            value.values = None;
            value.branches.extend(&self.under);
        }
        value
    }

    fn repeat(&mut self, statement: Node<'a>) {
        let all = |name: &str| -> Vec<Node<'a>> {
            statement
                .children_by_field_name(name, &mut statement.walk())
                .collect()
        };
        self.execute_all(&all("init"));
        if let Some(name) = statement.child_by_field_name("name") {
            let source = self.evaluate_field(statement, "value");
            self.variables.insert(
                self.text(name).to_owned(),
                Flow {
                    varies: true,
                    ..Flow::from_all([&source])
                },
            );
        }
        // A first pass only finds what the loop changes; the later ones see those as varying.
        let saved = (
            self.variables.clone(),
            self.returns.clone(),
            self.under.clone(),
            self.filters.clone(),
        );
        let parts = [all("body"), all("update")].concat();
        for part in &parts {
            self.execute(*part);
        }
        let changed = std::mem::take(&mut self.variables);
        (self.variables, self.returns, self.under, self.filters) = saved;
        self.vary_those_unlike(&changed);

        let (before, outer) = (self.variables.clone(), self.filters.clone());
        let condition = self.evaluate_field(statement, "condition");
        self.filter_by(&condition);
        for part in &parts {
            self.execute(*part);
        }
        self.vary_those_unlike(&before);
        self.filters = outer;
    }

    fn vary_those_unlike(&mut self, other: &Variables) {
        for (name, value) in &mut self.variables {
            if let Some(different) = other.get(name).filter(|different| *different != value) {
                value.absorb(different);
                value.varies = true;
            }
        }
    }
}

/// Whether a test picks by the parameter. One that cannot be worked out, such as a comparison with
/// an array's length, is given the benefit of the doubt unless it tests for equality.
fn is_choice(condition: &Flow) -> bool {
    condition.chooses()
        && (condition.values.is_some()
            || condition.operators.contains("==")
            || !condition.branches.is_empty())
}
