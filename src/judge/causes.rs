//! Links failures by the student's own calls: if `sumRow` fails its check and `isMagic` calls it,
//! then `sumRow` is the thing to fix. It changes no mark.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::verdict::FunctionName;
use super::{Verdict, places};
use crate::model::points::Points;
use crate::model::results::{Cause, ScoreSheet};
use crate::submission::project::Project;
use crate::support::text;
use crate::syntax::calls::CallGraph;

const MAX_LINES_LISTED: usize = 15;

/// The causes among a submission's verdicts, which are known by their indexes in the rubric.
#[derive(Default)]
pub struct Links(Vec<Link>);

struct Link {
    /// This still lacks its check and its points.
    cause: Cause,
    own_checks: Vec<usize>,
    users: Vec<usize>,
}

pub fn find(verdicts: &[Verdict], project: &Project<'_>) -> Links {
    let failed = Vec::from_iter(
        verdicts
            .iter()
            .enumerate()
            .filter(|(_, verdict)| !verdict.suspects.called.is_empty()),
    );
    let mut checks_by_function: BTreeMap<&FunctionName, Vec<usize>> = BTreeMap::new();
    for (index, verdict) in &failed {
        if let Some(function) = &verdict.suspects.under_test {
            checks_by_function.entry(function).or_default().push(*index);
        }
    }
    if checks_by_function.is_empty() || failed.len() < 2 {
        return Links::default();
    }
    let calls = Calls::in_project(project);
    let reached: BTreeMap<usize, BTreeSet<&FunctionName>> = failed
        .iter()
        .map(|(index, verdict)| (*index, calls.reached_from(&verdict.suspects.called)))
        .collect();
    // Of two functions whose checks each use the other, as `push` and `pop` may, neither comes first.
    let comes_before = |function: &FunctionName, check: usize| {
        let tested = verdicts[check].suspects.under_test.as_ref();
        let is_used_in_turn = |tested| {
            checks_by_function[function]
                .iter()
                .all(|own| reached[own].contains(tested))
        };
        reached[&check].contains(function) && !tested.is_some_and(is_used_in_turn)
    };
    let mut links = Vec::new();
    for (function, checks) in &checks_by_function {
        let mut own_checks = checks.clone();
        own_checks.retain(|check| {
            !checks_by_function
                .keys()
                .any(|other| comes_before(other, *check))
        });
        let users = Vec::from_iter(
            reached
                .keys()
                .copied()
                .filter(|check| comes_before(function, *check)),
        );
        if !own_checks.is_empty()
            && let Some(cause) = cause_in(function, project)
        {
            links.push(Link {
                cause,
                own_checks,
                users,
            });
        }
    }
    links.sort_by_key(|link| link.own_checks[0]);
    Links(links)
}

fn cause_in(function: &FunctionName, project: &Project<'_>) -> Option<Cause> {
    let (file, node) = places::definition_of(function, project)?;
    let place = places::heading_of(function, project)?;
    let last_line = node.end_position().row + 1;
    let lines = Vec::from_iter((place.line..=last_line).filter_map(|number| file.line(number)));
    let margin = lines[0]
        .strip_suffix(lines[0].trim_start())
        .unwrap_or_default();
    let lines = Vec::from_iter(
        lines
            .iter()
            .map(|line| line.strip_prefix(margin).unwrap_or(line)),
    );
    Some(Cause {
        function: text::one_line(&function.name),
        listing: text::excerpt(&lines.join("\n"), MAX_LINES_LISTED),
        place,
        last_line,
        criterion: String::new(),
        check: 0,
        at_stake: Points::ZERO,
    })
}

impl Links {
    /// `sheet` must have every criterion of the rubric. A check that uses several failing functions
    /// is put down to the first.
    pub fn add_to(self, sheet: &mut ScoreSheet) {
        let mut positions = Vec::new();
        for (index, criterion) in sheet.criteria.iter().enumerate() {
            positions.extend((0..criterion.checks.len()).map(|check| (index, check)));
        }
        for Link {
            mut cause,
            own_checks,
            users,
        } in self.0
        {
            let still_open = |indexes: &[usize]| -> Vec<(usize, usize)> {
                let is_open = |(criterion, check): &(usize, usize)| {
                    let result = &sheet.criteria[*criterion].checks[*check];
                    result.has_failed() && result.uses.is_none()
                };
                indexes
                    .iter()
                    .map(|index| positions[*index])
                    .filter(is_open)
                    .collect()
            };
            let (own, users) = (still_open(&own_checks), still_open(&users));
            let Some((criterion, check)) = own.first().filter(|_| !users.is_empty()) else {
                continue;
            };
            (cause.criterion, cause.check) = (sheet.criteria[*criterion].id.clone(), *check);
            for (criterion, check) in own.iter().chain(&users) {
                let result = &sheet.criteria[*criterion].checks[*check];
                cause.at_stake = cause.at_stake
                    + (result.max - result.score)
                    + result.penalty.unwrap_or_default();
            }
            for (criterion, check) in users {
                let criterion = &mut sheet.criteria[criterion];
                criterion.checks[check].uses = Some(cause.function.clone());
                criterion.checks[check].hint = None;
                if criterion
                    .checks
                    .iter()
                    .all(|check| !check.has_failed() || check.uses.is_some())
                {
                    criterion.hint = None;
                }
            }
            sheet.causes.push(cause);
        }
        sheet.causes.sort_by_key(|cause| Reverse(cause.at_stake));
    }
}

/// What each function of a project calls.
struct Calls(BTreeMap<FunctionName, Vec<FunctionName>>);

impl Calls {
    /// A call is followed into another file if that alone has a function of its name.
    fn in_project(project: &Project<'_>) -> Self {
        let files = project.files_of(&project.everything_for(None));
        let by_file = Vec::from_iter(
            files
                .iter()
                .map(|file| (file.path.as_str(), CallGraph::of(file).calls_by_name())),
        );
        let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (file, calls) in &by_file {
            calls
                .keys()
                .for_each(|name| homes.entry(name).or_default().push(*file));
        }
        let library_methods = project
            .language
            .grammar()
            .map_or(&[][..], |grammar| grammar.calls.library_methods);
        let mut all = BTreeMap::new();
        for (file, calls) in &by_file {
            let resolve = |name: &&str| {
                let file = match homes.get(name)?[..] {
                    _ if calls.contains_key(name) => *file,
                    [only] if !library_methods.contains(name) => only,
                    _ => return None,
                };
                Some(FunctionName::new(file, name))
            };
            for (name, called) in calls {
                let caller = FunctionName::new(file, name);
                all.insert(caller, called.iter().filter_map(resolve).collect());
            }
        }
        Self(all)
    }

    fn reached_from<'a>(&'a self, starts: &'a [FunctionName]) -> BTreeSet<&'a FunctionName> {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(starts);
        while let Some(function) = pending.pop() {
            if reached.insert(function) {
                pending.extend(self.0.get(function).into_iter().flatten());
            }
        }
        reached
    }
}
