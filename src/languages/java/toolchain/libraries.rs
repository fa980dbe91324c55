//! The jars that a rubric supplies, and which of their classes a program can reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::jar::{Jar, JarClass};
use super::jdk::Jdk;
use crate::languages::Language;
use crate::support::blob::Blob;
use crate::support::digest::Digest;
use crate::support::error::{Fault, OrFault};

/// The jars that a run has read.
#[derive(Default)]
pub struct LibraryCache {
    /// Each rubric's jars, by the digest of its language. This spares hashing them again.
    by_language: BTreeMap<Digest, Libraries>,
    /// Each jar by the digest of its content, since several rubrics may supply the same one.
    by_content: BTreeMap<Digest, Arc<Jar>>,
}

impl LibraryCache {
    pub fn libraries_of(&mut self, language: &Language) -> Result<Libraries, Fault> {
        if let Some(libraries) = self.by_language.get(&language.digest) {
            return Ok(libraries.clone());
        }
        let mut libraries = Libraries::default();
        for (name, bytes) in &language.settings.libraries {
            let jar = self.jar(name, Blob::from(bytes.to_vec()))?;
            libraries.jars.push((name.clone(), jar));
        }
        self.by_language.insert(language.digest, libraries.clone());
        Ok(libraries)
    }

    fn jar(&mut self, name: &str, content: Blob) -> Result<Arc<Jar>, Fault> {
        let digest = content.digest();
        if let Some(jar) = self.by_content.get(&digest) {
            return Ok(jar.clone());
        }
        let jar = Arc::new(Jar::read(content).or_fault(&format!("read the course's {name}"))?);
        self.by_content.insert(digest, jar.clone());
        Ok(jar)
    }
}

#[derive(Clone, Default)]
pub struct Libraries {
    /// Each jar with its file name, in the order of the class path.
    pub jars: Vec<(String, Arc<Jar>)>,
}

impl Libraries {
    /// Fails if a jar is too new for `jdk`. The compiler would blame the student's source for that.
    pub fn ensure_usable_with(&self, jdk: &Jdk) -> Result<(), Fault> {
        for (name, jar) in &self.jars {
            let needed = jar.release_needed;
            if needed > jdk.feature {
                return Err(Fault(format!(
                    "the course's {name} was compiled for Java {needed}, but the JDK in {} is {}. \
                     Write `release = {needed}` in the rubric",
                    jdk.home.display(),
                    jdk.version
                )));
            }
        }
        Ok(())
    }

    pub fn contents(&self) -> Vec<Blob> {
        self.jars
            .iter()
            .map(|(_, jar)| jar.content.clone())
            .collect()
    }

    /// Returns the class that the class path gives for an internal name, such as `list/Node`.
    pub fn class(&self, name: &str) -> Option<&JarClass> {
        self.jars.iter().find_map(|(_, jar)| jar.class(name))
    }

    /// Returns the jars' classes among `names`, those that they name, and so on. A class for which
    /// `is_replaced` holds is left out, since the program has its own class of that name.
    pub fn reached_from<'a>(
        &'a self,
        mut names: Vec<&'a str>,
        is_replaced: impl Fn(&str) -> bool,
    ) -> BTreeMap<&'a str, &'a JarClass> {
        let mut reached = BTreeMap::new();
        while let Some(name) = names.pop() {
            if !reached.contains_key(name)
                && !is_replaced(name)
                && let Some(class) = self.class(name)
            {
                reached.insert(name, class);
                names.extend(class.classes_named.iter().map(String::as_str));
            }
        }
        reached
    }
}
