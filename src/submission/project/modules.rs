//! Chooses the modules in which a script finds the names that it uses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Project;
use crate::syntax::SourceFile;
use crate::syntax::constructs::is_name_character;

pub struct ChosenModules<'a> {
    /// The index of the file that has most to do with the names.
    pub main: usize,
    /// The index of the file in which to look for each name.
    pub by_name: BTreeMap<&'a str, usize>,
    /// Why a person should look, if another file could just as well have been meant.
    pub doubt: Option<String>,
}

impl Project<'_> {
    /// Returns `None` if there is no file to look in. A name that no file defines is left to the
    /// main one, since it may be built into the language, or be made while the file runs.
    pub fn modules_defining<'n>(
        &self,
        names: &[&'n str],
        program: Option<&str>,
    ) -> Option<ChosenModules<'n>> {
        let candidates = match program {
            Some(_) => self.everything_for(program),
            None => self.all_files(),
        };
        let named_file = program.and_then(|program| self.program_file(program));
        let entry_file = self.entry(program).map(|entry| entry.file_index);
        let rank = |index: usize| {
            let file = self.file(index);
            let offered = names.iter().filter(|name| offers(file, name)).count();
            (
                Some(index) != named_file,
                self.is_supplied(index),
                offered == 0,
                file.is_set_aside(),
                file.is_named_like_a_test(),
                Reverse(offered),
            )
        };
        let mut ranked: Vec<usize> = candidates.indexes().collect();
        ranked.sort_by_cached_key(|index| (rank(*index), Some(*index) != entry_file));
        let main = *ranked.first()?;

        let mut chosen = ChosenModules {
            main,
            by_name: BTreeMap::new(),
            doubt: None,
        };
        for name in names {
            let mut offering = ranked
                .iter()
                .copied()
                .filter(|index| offers(self.file(*index), name));
            let best = offering.next().unwrap_or(main);
            chosen.by_name.insert(name, best);
            let rival = offering.find(|index| {
                rank(*index) == rank(best) && self.file(*index).outline.definitions.has(name)
            });
            if let Some(rival) = rival
                && self.file(best).outline.definitions.has(name)
            {
                let (used, other) = (&self.file(best).path, &self.file(rival).path);
                chosen.doubt = Some(format!(
                    "Tested the `{name}` in {used}, but {other} has one too."
                ));
            }
        }
        Some(chosen)
    }
}

/// A syntax error can hide a definition from the parser. So a broken file also offers the second
/// word of each line, which is where a heading has its name.
fn offers(file: &SourceFile, name: &str) -> bool {
    let is_heading_of_it = |line: &str| {
        let second_word = line
            .trim_start()
            .split(|character| !is_name_character(character))
            .nth(1);
        second_word == Some(name) && !line.trim_start().contains(&format!("({name}"))
    };
    file.outline.definitions.has(name)
        || file.outline.module.as_deref() == Some(name)
        || !file.is_well_formed() && file.text.lines().any(is_heading_of_it)
}
