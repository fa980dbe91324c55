//! Compiled classes made ready to run, and the decision whether their cases may share a JVM.

use std::collections::{BTreeMap, BTreeSet};

use super::classfile::ClassFile;
use super::identity_hashes;
use super::jar::JarClass;
use super::junit;
use super::libraries::Libraries;
use super::protocol;
use super::resettable::is_resettable;
use super::rewrites::{self, Destination};
use crate::languages::toolchain::Program;
use crate::model::observation::Action;
use crate::support::digest::Digest;
use crate::support::error::Fault;

pub struct CompiledClasses {
    /// This differs between any two sets of classes that a shared JVM could be given.
    pub key: Digest,
    /// The program's own classes by their internal names, such as `shapes/Outer$Inner`.
    own: BTreeMap<String, ClassFile>,
    pub libraries: Libraries,
    /// Whether the program, or a class of a jar that it reaches, names a kind of window.
    pub reaches_a_window: bool,
    /// The message that loads them into a shared JVM. It is `None` if each case needs its own JVM.
    pub load_message: Option<Vec<u8>>,
}

impl CompiledClasses {
    /// `called` holds the classes of the jars that a case uses directly.
    pub fn new(
        program: &Program,
        libraries: &Libraries,
        called: &BTreeSet<String>,
    ) -> Result<Self, Fault> {
        let mut own = BTreeMap::new();
        for (path, bytes) in program
            .artifacts
            .iter()
            .filter(|(path, _)| !path.starts_with(junit::OWN_FOLDER))
        {
            let class = ClassFile::parse(bytes)
                .ok_or_else(|| Fault(format!("could not read the compiled {path}")))?;
            own.insert(path.trim_end_matches(".class").to_owned(), class);
        }
        let mut named: Vec<&str> = own.values().flat_map(ClassFile::classes_named).collect();
        named.extend(called.iter().map(String::as_str));
        let reached = libraries.reached_from(named, |name| own.contains_key(name));
        Ok(Self {
            key: Self::key_of(program, called),
            libraries: libraries.clone(),
            reaches_a_window: own.values().any(rewrites::names_a_window)
                || reached.values().any(|class| class.names_a_window),
            load_message: load_message(&own, &reached),
            own,
        })
    }

    pub fn key_of(program: &Program, called: &BTreeSet<String>) -> Digest {
        Digest::of(&(program.key, called))
    }

    /// Returns the binary names of the program's own classes.
    pub fn names(&self) -> Vec<String> {
        self.own.keys().map(|name| binary_name(name)).collect()
    }

    /// Returns the path and content of each of the program's own class files.
    pub fn files(&self, destination: Destination) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.own.iter().map(move |(name, class)| {
            let code = rewrites::rewritten(class, destination);
            (format!("{name}.class"), code)
        })
    }
}

/// Returns the classes of the jars that a `call` check names, which the program itself may not.
pub fn called_in_libraries(action: &Action, libraries: &Libraries) -> BTreeSet<String> {
    let Action::Call { script, .. } = action else {
        return BTreeSet::new();
    };
    let written = script.classes().into_iter();
    written
        .map(|name| name.replace('.', "/"))
        .filter(|name| libraries.class(name).is_some())
        .collect()
}

/// Returns `None` if any of the classes needs a JVM for each case.
fn load_message(
    own: &BTreeMap<String, ClassFile>,
    reached: &BTreeMap<&str, &JarClass>,
) -> Option<Vec<u8>> {
    if !own.values().all(is_resettable) || identity_hashes::may_affect_output(own) {
        return None;
    }
    let mut from_jars = Vec::new();
    for (name, class) in reached {
        from_jars.push((binary_name(name), class.shared_code.clone()?));
    }
    let mut from_source = Vec::new();
    for (name, class) in own {
        let code = rewrites::rewritten(class, Destination::SharedJvm);
        from_source.push((binary_name(name), code));
    }
    Some(protocol::load(&from_source, &from_jars))
}

/// Returns `shapes.Outer$Inner` for `shapes/Outer$Inner`.
fn binary_name(internal_name: &str) -> String {
    internal_name.replace('/', ".")
}
