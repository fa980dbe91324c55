//! One of the course's jars, read once for the whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};
use std::sync::OnceLock;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::classfile::ClassFile;
use super::resettable;
use super::rewrites::{self, Destination};
use crate::support::blob::Blob;
use crate::support::error::{Fault, OrFault};

/// A multi-release jar keeps other versions of its classes here, in a folder for each release.
const VERSIONS_FOLDER: &str = "META-INF/versions/";

/// The endings of the files in `META-INF` that sign a jar. An edited class no longer matches them.
const SIGNATURE_ENDINGS: &[&str] = &[".SF", ".RSA", ".DSA", ".EC"];

pub struct Jar {
    pub content: Blob,
    /// The classes by their internal names, such as `shapes/Outer$Inner`.
    classes: BTreeMap<String, JarClass>,
    /// The oldest Java release that can load all its classes.
    pub release_needed: u32,
    for_own_jvm: OnceLock<Result<Vec<u8>, Fault>>,
    for_own_jvm_with_desktop: OnceLock<Result<Vec<u8>, Fault>>,
}

/// What decides how a program that reaches this class is run.
#[derive(Default)]
pub struct JarClass {
    pub classes_named: BTreeSet<String>,
    pub names_a_window: bool,
    /// The class as a shared JVM loads it. It is `None` if the class needs a JVM for each case.
    pub shared_code: Option<Vec<u8>>,
}

impl Jar {
    pub fn read(content: Blob) -> ZipResult<Self> {
        let mut classes: BTreeMap<String, JarClass> = BTreeMap::new();
        let mut release_needed = 0;
        let mut archive = ZipArchive::new(Cursor::new(&*content))?;
        for index in 0..archive.len() {
            let Some(entry) = ClassEntry::read(&mut archive, index)? else {
                continue;
            };
            let name = entry.class_name();
            let is_versioned = entry.path.starts_with(VERSIONS_FOLDER);
            if !is_versioned && name != "module-info" {
                release_needed = release_needed.max(entry.class.release());
            }
            // Only the JVM's own class loader chooses among the versions of a class.
            let can_share = !is_versioned
                && !classes.contains_key(name)
                && !resettable::is_in_jdk(name)
                && resettable::is_resettable(&entry.class);
            let known = classes.entry(name.to_owned()).or_default();
            let named = entry.class.classes_named().map(str::to_owned);
            known.classes_named.extend(named);
            known.names_a_window |= rewrites::names_a_window(&entry.class);
            known.shared_code =
                can_share.then(|| rewrites::rewritten(&entry.class, Destination::SharedJvm));
        }
        Ok(Self {
            content,
            classes,
            release_needed,
            for_own_jvm: OnceLock::new(),
            for_own_jvm_with_desktop: OnceLock::new(),
        })
    }

    pub fn class(&self, name: &str) -> Option<&JarClass> {
        self.classes.get(name)
    }

    /// Returns the jar for the class path of a JVM that runs one case. All its classes are edited,
    /// since such a program may load any of them by reflection.
    pub fn rewritten(&self, destination: Destination) -> Result<&[u8], Fault> {
        let made = if destination == Destination::OwnJvmWithDesktop {
            &self.for_own_jvm_with_desktop
        } else {
            &self.for_own_jvm
        };
        let make = || {
            self.rewrite(destination)
                .or_fault("prepare the course's jar")
        };
        made.get_or_init(make).as_deref().map_err(Fault::clone)
    }

    fn rewrite(&self, destination: Destination) -> ZipResult<Vec<u8>> {
        let mut archive = ZipArchive::new(Cursor::new(&*self.content))?;
        let mut edited = BTreeMap::new();
        for index in 0..archive.len() {
            if let Some(entry) = ClassEntry::read(&mut archive, index)? {
                let code = rewrites::rewritten(&entry.class, destination);
                if code != entry.class.to_bytes() {
                    edited.insert(entry.path, code);
                }
            }
        }
        if edited.is_empty() {
            return Ok(self.content.to_vec());
        }
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let path = String::from_utf8_lossy(file.name_raw()).into_owned();
            if let Some(code) = edited.get(&path) {
                writer.start_file(path, stored)?;
                writer.write_all(code)?;
            } else if !is_signature(&path) {
                writer.raw_copy_file(file)?;
            }
        }
        Ok(writer.finish()?.into_inner())
    }
}

struct ClassEntry {
    path: String,
    class: ClassFile,
}

impl ClassEntry {
    /// Returns `None` if the entry at `index` is no class file.
    fn read(archive: &mut ZipArchive<Cursor<&[u8]>>, index: usize) -> ZipResult<Option<Self>> {
        let mut file = archive.by_index(index)?;
        // Java takes every name in a jar for UTF-8, whatever the entry's flags say.
        let path = String::from_utf8_lossy(file.name_raw()).into_owned();
        if !path.ends_with(".class") {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(ClassFile::parse(&bytes).map(|class| Self { path, class }))
    }

    fn class_name(&self) -> &str {
        let versioned = self.path.strip_prefix(VERSIONS_FOLDER);
        let path = match versioned.and_then(|rest| rest.split_once('/')) {
            Some((_release, path)) => path,
            None => &self.path,
        };
        path.trim_end_matches(".class")
    }
}

fn is_signature(path: &str) -> bool {
    let path = path.to_ascii_uppercase();
    let has_ending = |ending: &&str| path.ends_with(ending);
    path.starts_with("META-INF/") && SIGNATURE_ENDINGS.iter().any(has_ending)
}
