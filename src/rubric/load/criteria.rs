//! Loads criteria.

use super::{Loader, TomlLocation};
use crate::model::points::Points;
use crate::rubric::file::CriterionFile;
use crate::rubric::{Criterion, Worth};

impl<'a> Loader<'a> {
    pub(super) fn criteria(
        &mut self,
        files: Vec<CriterionFile>,
        list: TomlLocation<'a>,
    ) -> Vec<Criterion> {
        let mut criteria = Vec::new();
        for (file, at) in list.locate_each(files) {
            let criterion = self.criterion(file, at, &criteria);
            criteria.push(criterion);
        }
        criteria
    }

    fn criterion(
        &mut self,
        file: CriterionFile,
        at: TomlLocation<'a>,
        earlier: &[Criterion],
    ) -> Criterion {
        let id = file.id.unwrap_or_default();
        self.validate_criterion_id(&id, at, earlier);
        let subject = if id.is_empty() {
            "this criterion".to_owned()
        } else {
            format!("criterion `{id}`")
        };
        if !at.has("like") {
            self.problems.require_key(at, "points", &subject, "10");
        }
        self.require_checks_or_manual(&subject, at);

        let template = self.criterion_template(file.like, &subject, at.key("like"), earlier);
        let mut manual = file.manual;
        let checks = match template {
            Some(template) if !at.has("check") && !manual => {
                manual = template.manual;
                template.checks.clone()
            }
            _ => self.checks(at.key("check"), file.check.len()),
        };
        let points = file.points.or(template.map(|template| template.points));
        let mut criterion = Criterion {
            title: file.title.unwrap_or_else(|| id.clone()),
            id,
            points: points.unwrap_or_default(),
            extra: file.extra,
            manual,
            needs: self.criterion_needs(&file.needs.0, &subject, at.key("needs"), earlier),
            hint: file.hint.or_else(|| template?.hint.clone()),
            program: file.program,
            checks,
            deductions: Vec::new(),
        };
        self.add_deductions(&mut criterion, file.deduction, at.key("deduction"));
        // If the points or a check could not be read, a wrong sum would be the same mistake again.
        if points.is_some() && criterion.checks.len() >= file.check.len() {
            self.validate_sum_of_points(&criterion, at.key("points"));
        }
        criterion
    }

    fn validate_criterion_id(&mut self, id: &str, at: TomlLocation<'_>, earlier: &[Criterion]) {
        self.problems
            .require_key(at, "id", "this criterion", "\"answers\"");
        let id_at = at.key("id");
        if !id_at.value.is_some_and(|value| value.is_str()) {
            return;
        }
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            self.problems.add(
                id_at,
                format!("`{id}` cannot be an id"),
                "use letters, digits, `-` and `_`; words for the student go in `title`",
            );
        } else if earlier
            .iter()
            .any(|other| other.id.eq_ignore_ascii_case(id))
        {
            self.problems.add(
                id_at,
                format!("there is already a criterion `{id}`"),
                "give each criterion its own id",
            );
        }
    }

    fn require_checks_or_manual(&mut self, subject: &str, at: TomlLocation<'_>) {
        // This is `None` for a value that is not a boolean, which has been reported already.
        let manual = match at.key("manual").value {
            Some(value) => value.as_bool(),
            None => Some(false),
        };
        if manual == Some(true) && at.has("check") {
            self.problems.add(
                at.key("manual"),
                format!("{subject} is manual but has checks"),
                "remove `manual` or the checks",
            );
        } else if manual == Some(false) && !at.has("check") && !at.has("like") {
            self.problems.add(
                at,
                format!("{subject} has no checks"),
                "add a [[criterion.check]] below it, or `manual = true` to mark it yourself",
            );
        }
    }

    /// Returns the earlier criterion that `like` names.
    fn criterion_template<'e>(
        &mut self,
        like: Option<String>,
        subject: &str,
        at: TomlLocation<'_>,
        earlier: &'e [Criterion],
    ) -> Option<&'e Criterion> {
        let lead_in = format!("{subject} is like");
        let indexes = self.resolve_ids(&[like?], at, &lead_in, &ids_of(earlier));
        Some(&earlier[*indexes.first()?])
    }

    fn criterion_needs(
        &mut self,
        ids: &[String],
        subject: &str,
        at: TomlLocation<'_>,
        earlier: &[Criterion],
    ) -> Vec<usize> {
        let indexes = self.resolve_ids(ids, at, &format!("{subject} needs"), &ids_of(earlier));
        let mut needed = indexes.iter().map(|index| &earlier[*index]);
        if let Some(manual) = needed.find(|criterion| criterion.manual) {
            self.problems.add(
                at,
                format!(
                    "{subject} needs `{}`, which is marked by a person",
                    manual.id
                ),
                "name only criteria that have checks",
            );
        }
        indexes
    }

    fn validate_sum_of_points(&mut self, criterion: &Criterion, at: TomlLocation<'_>) {
        if criterion.checks.is_empty() {
            return;
        }
        let mut stated = Points::ZERO;
        let mut has_equal_parts = false;
        for check in &criterion.checks {
            match check.worth {
                Worth::Stated(points) => stated = stated + points,
                Worth::EqualPart => has_equal_parts = true,
                Worth::Penalty(_) => {}
            }
        }
        let Criterion { id, points, .. } = criterion;
        if stated > *points || (stated < *points && !has_equal_parts) {
            self.problems.add(
                at,
                format!(
                    "criterion `{id}` is worth {points}, but its checks' points add up to {stated}"
                ),
                "make them agree, or leave `points` off the checks to split it equally",
            );
        } else if has_equal_parts && stated == *points && *points > Points::ZERO {
            self.problems.add(
                at,
                format!("criterion `{id}` has no points left for its checks that state none"),
                "raise its `points`, or give those checks `points = 0`",
            );
        }
    }
}

pub fn ids_of(criteria: &[Criterion]) -> Vec<&str> {
    criteria
        .iter()
        .map(|criterion| criterion.id.as_str())
        .collect()
}
