//! Traces statements. Branches and loops join what their paths leave in the variables.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Site, TracedValue, Tracer, Variables, is_field_key};
use crate::syntax::tree::children;

/// The statements on one way through a branch. There may be none.
type Arm<'a> = Vec<Node<'a>>;

/// Whether the method goes on after a statement.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Completion {
    #[default]
    MayContinue,
    /// Every path through the statement returns or throws.
    EndsMethod,
}

/// The grammar calls a `switch` an expression even where it is a statement.
#[derive(PartialEq, Eq)]
pub(super) enum SwitchUse {
    Statement,
    Value,
}

impl<'a> Tracer<'a> {
    pub(super) fn execute(&mut self, statement: Node<'a>) -> Completion {
        self.bounded(statement, |tracer| tracer.execute_unbounded(statement))
    }

    fn execute_unbounded(&mut self, statement: Node<'a>) -> Completion {
        match statement.kind() {
            "block" | "constructor_body" | "labeled_statement" => {
                return self.execute_sequence(&children(statement));
            }
            "if_statement" => return self.execute_if(statement),
            "throw_statement" => return Completion::EndsMethod,
            "return_statement" => {
                self.execute_return(statement);
                return Completion::EndsMethod;
            }
            "switch_expression" => {
                self.evaluate_switch(statement, SwitchUse::Statement);
            }
            "local_variable_declaration" => self.declare_locals(statement),
            "for_statement" | "while_statement" | "do_statement" | "enhanced_for_statement" => {
                self.execute_loop(statement);
            }
            "try_statement"
            | "try_with_resources_statement"
            | "catch_clause"
            | "finally_clause"
            | "synchronized_statement" => self.execute_each(&children(statement)),
            _ => {
                self.evaluate(statement);
            }
        }
        Completion::MayContinue
    }

    /// Executes statements in order, until one ends the method.
    fn execute_sequence(&mut self, statements: &[Node<'a>]) -> Completion {
        for statement in statements {
            if self.execute(*statement) == Completion::EndsMethod {
                return Completion::EndsMethod;
            }
        }
        Completion::MayContinue
    }

    /// Executes all the statements, even after one that ends the method.
    fn execute_each(&mut self, statements: &[Node<'a>]) {
        for statement in statements {
            self.execute(*statement);
        }
    }

    fn declare_locals(&mut self, declaration: Node<'a>) {
        for declarator in children(declaration) {
            if let Some(name) = declarator.child_by_field_name("name") {
                let value = self.evaluate_child(declarator, "value");
                self.set_local(name, value);
            }
        }
    }

    /// Records a returned value, which also depends on the tests that lead to this `return`.
    fn execute_return(&mut self, statement: Node<'a>) {
        let mut value = self.evaluate_all(&children(statement));
        value
            .operators
            .extend(self.filter_operators.iter().cloned());
        if !value.is_container && !self.enclosing_choices.is_empty() {
            value.from_parameter = true;
            value.concrete = None;
            value.branches.extend(&self.enclosing_choices);
        }
        self.spend(value.size());
        self.returns.push(value);
    }

    fn execute_if(&mut self, statement: Node<'a>) -> Completion {
        let condition = self.evaluate_child(statement, "condition");
        let consequence = Arm::from_iter(statement.child_by_field_name("consequence"));
        let alternative = Arm::from_iter(statement.child_by_field_name("alternative"));
        match condition.as_constant() {
            Some(0) => self.execute_sequence(&alternative),
            Some(_) => self.execute_sequence(&consequence),
            None => {
                let sites = self.choice_sites(&condition, [statement]);
                self.execute_arms(&condition, &sites, &[consequence, alternative])
            }
        }
    }

    pub(super) fn evaluate_switch(&mut self, switch: Node<'a>, used_as: SwitchUse) -> TracedValue {
        let condition = self.evaluate_child(switch, "condition");
        let cases = switch
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default();
        let mut arms: Vec<Arm<'a>> = cases.iter().copied().map(statements_of_case).collect();
        // A switch counts as the chain of tests that it stands for: one fewer than it has cases.
        let tests = std::iter::once(switch).chain(cases.iter().skip(2).copied());
        let sites = self.choice_sites(&condition, tests);

        let mut value = TracedValue::default();
        if used_as == SwitchUse::Value {
            value = self.evaluate_all(&arms.concat());
            value.record_choice(&condition, &sites);
        }
        // It may be that no case applies.
        arms.push(Arm::new());
        self.execute_arms(&condition, &sites, &arms);
        value
    }

    /// Returns the sites of `tests` if their `condition` chooses by the parameter, and else none.
    pub(super) fn choice_sites(
        &self,
        condition: &TracedValue,
        tests: impl IntoIterator<Item = Node<'a>>,
    ) -> BTreeSet<Site> {
        if condition.chooses_by_parameter() {
            tests.into_iter().map(|test| self.site(test)).collect()
        } else {
            BTreeSet::new()
        }
    }

    /// Executes each arm from the same starting state, and joins the states that they end in.
    fn execute_arms(
        &mut self,
        condition: &TracedValue,
        sites: &BTreeSet<Site>,
        arms: &[Arm<'a>],
    ) -> Completion {
        if !self.can_copy_state() {
            return Completion::MayContinue;
        }
        self.record_filter(condition);
        let variables_before = self.variables.clone();
        let outer_choices = self.enclosing_choices.clone();
        self.enclosing_choices.extend(sites);
        let mut outcomes: Vec<Variables> = Vec::new();
        for arm in arms {
            if self.is_cut_short {
                break;
            }
            self.variables = variables_before.clone();
            self.can_copy_state();
            if self.execute_sequence(arm) == Completion::MayContinue {
                outcomes.push(std::mem::take(&mut self.variables));
            }
        }
        // If an arm returns, what follows belongs to the other arms, and stays under the choice.
        if outcomes.len() == arms.len() {
            self.enclosing_choices = outer_choices;
        }
        self.variables = variables_before;
        self.join_outcomes(&outcomes, condition, sites);
        if outcomes.is_empty() {
            Completion::EndsMethod
        } else {
            Completion::MayContinue
        }
    }

    /// Sets each variable that outlives a branch to one of the values that the arms left in it.
    fn join_outcomes(
        &mut self,
        outcomes: &[Variables],
        condition: &TracedValue,
        sites: &BTreeSet<Site>,
    ) {
        let keys: BTreeSet<&String> = outcomes
            .iter()
            .flat_map(Variables::keys)
            .filter(|key| self.variables.contains_key(*key) || is_field_key(key))
            .collect();
        for key in keys {
            if !self.spend(outcomes.len() + sites.len()) {
                return;
            }
            let options: Vec<TracedValue> = outcomes
                .iter()
                .map(|outcome| outcome.get(key).cloned().unwrap_or_default())
                .collect();
            let arms_differ = options.iter().any(|option| *option != options[0]);
            let mut joined = TracedValue::one_of(options);
            if arms_differ {
                joined.record_choice(condition, sites);
                joined.varies |= condition.varies;
            }
            self.variables.insert(key.clone(), joined);
        }
    }

    /// A test of the data or of a counter filters the data, so its operators shape the result.
    fn record_filter(&mut self, condition: &TracedValue) {
        if condition.varies {
            self.may_lose_sight_of(condition);
            self.filter_operators
                .extend(condition.operators.iter().cloned());
        }
    }

    fn execute_loop(&mut self, statement: Node<'a>) {
        if !self.can_copy_state() {
            return;
        }
        let children_named = |name: &str| -> Vec<Node<'a>> {
            statement
                .children_by_field_name(name, &mut statement.walk())
                .collect()
        };
        self.execute_sequence(&children_named("init"));
        if let Some(for_each_variable) = statement.child_by_field_name("name") {
            let iterated = self.evaluate_child(statement, "value");
            self.set_local(for_each_variable, iterated.element());
        }
        let iteration = [children_named("body"), children_named("update")].concat();

        // A first pass only finds what the loop changes. The second sees those values as varying.
        let after_first_pass = self.variables_after_trial(&iteration);
        self.vary_where_different(&after_first_pass);

        let variables_before = self.variables.clone();
        let outer_filter_operators = self.filter_operators.clone();
        let condition = self.evaluate_child(statement, "condition");
        self.record_filter(&condition);
        self.execute_each(&iteration);
        self.vary_where_different(&variables_before);
        self.filter_operators = outer_filter_operators;
    }

    /// Returns the variables as `statements` would leave them, and undoes all that they did.
    fn variables_after_trial(&mut self, statements: &[Node<'a>]) -> Variables {
        let variables = self.variables.clone();
        let return_count = self.returns.len();
        let enclosing_choices = self.enclosing_choices.clone();
        let filter_operators = self.filter_operators.clone();
        self.execute_each(statements);
        self.returns.truncate(return_count);
        self.enclosing_choices = enclosing_choices;
        self.filter_operators = filter_operators;
        std::mem::replace(&mut self.variables, variables)
    }

    /// Records that each variable varies if it has another value in `others`.
    fn vary_where_different(&mut self, others: &Variables) {
        for (key, value) in &mut self.variables {
            if let Some(other) = others.get(key)
                && other != value
            {
                value.depend_on(other);
                value.varies = true;
            }
        }
    }
}

fn statements_of_case(case: Node<'_>) -> Arm<'_> {
    let mut statements = children(case);
    statements.retain(|child| child.kind() != "switch_label");
    statements
}
