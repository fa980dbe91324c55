//! Finds JUnit, and the libraries that usually go with it, on this machine.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::suite::SuiteFile;
use crate::support::blob::Blob;
use crate::support::error::{Fault, OrFault};
use crate::support::files;

/// The libraries that some test files import.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Needs {
    pub jupiter: bool,
    pub four: bool,
    parameters: bool,
    hamcrest: bool,
    assertj: bool,
}

impl Needs {
    pub fn of(files: &[SuiteFile]) -> Self {
        let texts = files
            .iter()
            .filter(|file| file.role.joins_project())
            .map(SuiteFile::text);
        let text: String = texts.collect();
        let without_five = text
            .replace("org.junit.jupiter", "")
            .replace("org.junit.platform", "");
        Self {
            jupiter: text.contains("org.junit.jupiter"),
            four: without_five.contains("org.junit.") || text.contains("junit.framework."),
            parameters: text.contains("org.junit.jupiter.params"),
            hamcrest: text.contains("org.hamcrest."),
            assertj: text.contains("org.assertj."),
        }
    }

    fn libraries(&self) -> impl Iterator<Item = &'static Library> {
        [
            (self.jupiter, &JUPITER),
            (self.parameters, &PARAMETERS),
            (self.four, &FOUR),
            (self.four || self.hamcrest, &HAMCREST),
            (self.assertj, &ASSERTJ),
        ]
        .into_iter()
        .filter_map(|(is_needed, library)| is_needed.then_some(library))
    }
}

struct Library {
    title: &'static str,
    debian_package: &'static str,
    /// What to supply instead.
    download: &'static str,
    parts: &'static [Part],
}

/// One jar of a library.
struct Part {
    /// A class by which a course's own jar is known to hold this part.
    class: &'static str,
    group: &'static str,
    /// The names that the jar goes by, without a version.
    names: &'static [&'static str],
    is_optional: bool,
}

const fn part(class: &'static str, group: &'static str, names: &'static [&'static str]) -> Part {
    Part {
        class,
        group,
        names,
        is_optional: false,
    }
}

const fn optional(part: Part) -> Part {
    Part {
        is_optional: true,
        ..part
    }
}

const JUPITER_GROUP: &str = "org.junit.jupiter";
const PLATFORM_GROUP: &str = "org.junit.platform";

static JUPITER: Library = Library {
    title: "JUnit 5",
    debian_package: "junit5",
    download: "junit-platform-console-standalone.jar",
    parts: &[
        part(
            "org/junit/platform/launcher/Launcher",
            PLATFORM_GROUP,
            &["junit-platform-launcher"],
        ),
        part(
            "org/junit/platform/engine/TestEngine",
            PLATFORM_GROUP,
            &["junit-platform-engine"],
        ),
        part(
            "org/junit/platform/commons/JUnitException",
            PLATFORM_GROUP,
            &["junit-platform-commons"],
        ),
        part(
            "org/junit/jupiter/engine/JupiterTestEngine",
            JUPITER_GROUP,
            &["junit-jupiter-engine"],
        ),
        part(
            "org/junit/jupiter/api/Test",
            JUPITER_GROUP,
            &["junit-jupiter-api"],
        ),
        part(
            "org/opentest4j/AssertionFailedError",
            "org.opentest4j",
            &["opentest4j"],
        ),
        optional(part(
            "org/apiguardian/api/API",
            "org.apiguardian",
            &["apiguardian-api"],
        )),
    ],
};

static PARAMETERS: Library = Library {
    parts: &[
        part(
            "org/junit/jupiter/params/ParameterizedTest",
            JUPITER_GROUP,
            &["junit-jupiter-params"],
        ),
        // Debian keeps this apart, where JUnit's own jar has it inside.
        optional(part(
            "org/junit/jupiter/params/ParameterizedTest",
            "com.univocity",
            &["univocity-parsers"],
        )),
    ],
    ..JUPITER
};

static FOUR: Library = Library {
    title: "JUnit 4",
    debian_package: "junit4",
    download: "the jars of JUnit 4 and Hamcrest",
    parts: &[part(
        "org/junit/runner/JUnitCore",
        "junit",
        &["junit4", "junit"],
    )],
};

static HAMCREST: Library = Library {
    title: "Hamcrest",
    debian_package: "libhamcrest-java",
    download: "hamcrest.jar",
    parts: &[part(
        "org/hamcrest/Matcher",
        "org.hamcrest",
        &["hamcrest", "hamcrest-all", "hamcrest-core"],
    )],
};

static ASSERTJ: Library = Library {
    title: "AssertJ",
    debian_package: "libassertj-core-java",
    download: "assertj-core.jar",
    parts: &[
        part(
            "org/assertj/core/api/Assertions",
            "org.assertj",
            &["assertj-core"],
        ),
        optional(part(
            "net/bytebuddy/ByteBuddy",
            "net.bytebuddy",
            &["byte-buddy"],
        )),
    ],
};

/// A folder in which jars are installed.
pub enum Place {
    /// It has one version of each jar, under its plain name.
    System(PathBuf),
    Maven(PathBuf),
    Gradle(PathBuf),
}

pub fn usual_places() -> Vec<Place> {
    let mut places = vec![Place::System("/usr/share/java".into())];
    if let Some(home) = dirs::home_dir() {
        places.push(Place::Maven(home.join(".m2/repository")));
        places.push(Place::Gradle(
            home.join(".gradle/caches/modules-2/files-2.1"),
        ));
    }
    places
}

/// Returns the jars that `needs` asks for, apart from those with a class that `is_supplied`.
pub fn find(
    needs: &Needs,
    is_supplied: &dyn Fn(&str) -> bool,
    places: &[Place],
) -> Result<Vec<Blob>, Fault> {
    let mut jars = Vec::new();
    // The jars of JUnit 5 work only with those of the same release.
    let mut release = None;
    for library in needs.libraries() {
        let parts: Vec<&Part> = library
            .parts
            .iter()
            .filter(|part| !is_supplied(part.class))
            .collect();
        let Some(paths) = places
            .iter()
            .find_map(|place| place.whole_set(&parts, &mut release))
        else {
            return Err(Fault(format!(
                "the tests need {}, which is not on this machine. Install it, as with `sudo apt install {}`, or put {} in the rubric's folder and list that under `supplied`",
                library.title, library.debian_package, library.download
            )));
        };
        for path in paths {
            jars.push(
                std::fs::read(&path)
                    .or_fault(&format!("read {}", path.display()))?
                    .into(),
            );
        }
    }
    Ok(jars)
}

/// The numbers of a version. A plain name has none.
type Version = Vec<u32>;

impl Place {
    /// Returns the newest jars here that go together. The first call that needs a `release` of
    /// JUnit 5 settles it for the others.
    fn whole_set(&self, parts: &[&Part], release: &mut Option<Version>) -> Option<Vec<PathBuf>> {
        let is_of_five = |part: &Part| [JUPITER_GROUP, PLATFORM_GROUP].contains(&part.group);
        let candidates = match (&release, parts.iter().find(|part| is_of_five(part))) {
            (None, Some(first)) => self
                .versions_of(first)
                .iter()
                .map(|(version, _)| Some(release_of(version, first)))
                .collect(),
            _ => vec![release.clone()],
        };
        candidates.into_iter().find_map(|candidate| {
            let mut paths = Vec::new();
            for part in parts {
                let mut versions = self.versions_of(part).into_iter();
                match versions.find(|(version, _)| {
                    !is_of_five(part) || Some(release_of(version, part)) == candidate
                }) {
                    Some((_, path)) => paths.push(path),
                    None if part.is_optional => {}
                    None => return None,
                }
            }
            *release = candidate;
            Some(paths)
        })
    }

    /// Returns each version of a part that is here, newest first.
    fn versions_of(&self, part: &Part) -> Vec<(Version, PathBuf)> {
        let mut found = Vec::new();
        for name in part.names {
            let versions_folder = match self {
                Self::System(folder) => {
                    // Debian's `junit.jar` is JUnit 3, so only the first name counts here.
                    let path = folder.join(format!("{name}.jar"));
                    return Vec::from_iter(path.is_file().then(|| (Version::new(), path)));
                }
                Self::Maven(root) => root.join(part.group.replace('.', "/")).join(name),
                Self::Gradle(root) => root.join(part.group).join(name),
            };
            for folder in files::entries(&versions_folder).unwrap_or_default() {
                let version = files::name(&folder);
                let numbers: Option<Version> = version
                    .split('.')
                    .map(|number| number.parse().ok())
                    .collect();
                found.extend(numbers.zip(jar_in(&folder, &format!("{name}-{version}.jar"))));
            }
        }
        found.retain(|(version, _)| part.group != "junit" || version[0] >= 4);
        found.sort_by(|a, b| b.0.cmp(&a.0));
        found
    }
}

/// Gradle keeps each file in a folder that is named after its hash.
fn jar_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let inner = files::entries(folder).unwrap_or_default();
    let folders = std::iter::once(folder).chain(inner.iter().map(PathBuf::as_path));
    folders
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// Version 1.9 of the platform goes with version 5.9 of the rest.
fn release_of(version: &Version, part: &Part) -> Version {
    let mut release = version.clone();
    if part.group == PLATFORM_GROUP && release.first() == Some(&1) {
        release[0] = 5;
    }
    release
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIVE: Needs = Needs {
        jupiter: true,
        four: false,
        parameters: false,
        hamcrest: false,
        assertj: false,
    };

    #[test]
    fn the_newest_release_that_is_whole_is_taken_from_a_cache() {
        let cache = tempfile::tempdir().unwrap();
        for part in JUPITER.parts {
            let (name, major) = (
                part.names[0],
                if part.group == JUPITER_GROUP { 5 } else { 1 },
            );
            for minor in [9, 10, 11] {
                if (name, minor) != ("junit-jupiter-engine", 11) {
                    let version = format!("{major}.{minor}.0");
                    let path = format!(
                        "{}/{name}/{version}/{name}-{version}.jar",
                        part.group.replace('.', "/")
                    );
                    files::write(&cache.path().join(path), minor.to_string().as_bytes()).unwrap();
                }
            }
        }
        let jars = find(&FIVE, &|_| false, &[Place::Maven(cache.path().to_owned())]).unwrap();
        let minors = Vec::from_iter(jars.iter().map(|jar| String::from_utf8_lossy(jar)));
        assert_eq!(minors, ["10", "10", "10", "10", "10", "11", "11"]);
    }

    #[test]
    fn a_missing_library_is_a_fault_unless_the_course_supplies_it() {
        let empty = tempfile::tempdir().unwrap();
        let places = [Place::System(empty.path().to_owned())];
        let Fault(message) = find(&FIVE, &|_| false, &places).unwrap_err();
        assert!(message.contains("apt install junit5") && message.contains("`supplied`"));
        assert!(find(&FIVE, &|_| true, &places).unwrap().is_empty());
    }
}
