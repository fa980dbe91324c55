//! Decides whether a class extends or implements a type, itself or through its parents.

use std::collections::{BTreeMap, BTreeSet};

use crate::languages::features::Declarations;
use crate::submission::project::Project;
use crate::syntax::outline::Class;

pub enum Descent {
    Yes,
    No,
    /// It depends on the parents or the type arguments of this ancestor, which are not known.
    DependsOn(String),
}

pub fn descent(
    class: &Class,
    wanted: &str,
    syntax: &Declarations,
    project: &Project<'_>,
) -> Descent {
    let mut declared: BTreeMap<&str, &Class> = BTreeMap::new();
    for found in project.classes() {
        declared.entry(&found.class.name).or_insert(found.class);
    }
    let mut answer = Descent::No;
    let mut visited = BTreeSet::new();
    // Each ancestor waits with the child that names it, if that child passes on type arguments.
    let mut pending: Vec<(&str, Option<&str>)> = Vec::new();
    pending.extend(class.parents.iter().map(|parent| (parent.as_str(), None)));
    while let Some((ancestor, generic_child)) = pending.pop() {
        if (syntax.is_same_parent)(wanted, ancestor) {
            return Descent::Yes;
        }
        let name = without_arguments(ancestor);
        if let Some(child) = generic_child.filter(|_| name == without_arguments(wanted)) {
            answer = Descent::DependsOn(child.to_owned());
        }
        if !visited.insert(name) {
            continue;
        }
        let as_child = (name != ancestor).then_some(ancestor);
        if let Some(class) = declared.get(name) {
            pending.extend(class.parents.iter().map(|next| (next.as_str(), as_child)));
        } else if let Some(parents) = (syntax.library_parents)(name) {
            pending.extend(parents.iter().map(|next| (*next, as_child)));
        } else if name != without_arguments(wanted)
            && !declared.contains_key(without_arguments(wanted))
        {
            // A library's type cannot extend one of the project's, but may extend any other.
            answer = Descent::DependsOn(name.to_owned());
        }
    }
    answer
}

fn without_arguments(type_name: &str) -> &str {
    type_name.split('<').next().unwrap_or_default()
}
