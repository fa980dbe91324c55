//! Finds an installed JDK.

use std::path::{Path, PathBuf};

use crate::sandbox;
use crate::support::error::Fault;
use crate::support::{executables, files};

/// The host needs this version, however old a release the rubric names.
const MIN_FEATURE: u32 = 17;

/// The variable that names the only JDK to use.
const ONLY_HOME_VARIABLE: &str = "GRADER_JAVA_HOME";

/// The versions with long-term support, which package managers keep on offer.
const LONG_TERM_FEATURES: &[u32] = &[17, 21, 25];

// Installers and IDEs put JDKs in the folders that match these patterns.
const SYSTEM_INSTALLS: &[&str] = &[
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "/usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "/Applications/IntelliJ*/Contents/jbr/Contents/Home",
    "/Applications/Eclipse*/Contents/Eclipse/plugins/org.eclipse.justj*/jre",
];
const INSTALLS_UNDER_HOME: &[&str] = &[
    ".jdks/*",
    "AppData/Local/Programs/Eclipse Adoptium/*",
    ".sdkman/candidates/java/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    ".vscode/extensions/redhat.java*/jre/*",
    ".p2/pool/plugins/org.eclipse.justj*/jre",
    "scoop/apps/*/current",
];
const INSTALLS_UNDER_PROGRAM_FILES: &[&str] = &[
    "Java/*",
    "Eclipse Adoptium/*",
    "Microsoft/jdk*",
    "Amazon Corretto/*",
    "Zulu/*",
    "JetBrains/*/jbr",
    "BlueJ/jdk",
];

/// A JVM reads these settings and fonts, which belong to the system.
const SYSTEM_RESOURCES: &[&str] = &[
    "/etc/crypto-policies",
    "/usr/share/crypto-policies",
    "/etc/fonts",
    "/usr/share/fonts",
    "/usr/share/fontconfig",
    "/var/cache/fontconfig",
];

#[derive(Debug, Clone)]
pub struct Jdk {
    pub home: PathBuf,
    /// The full version, such as `17.0.15`.
    pub version: String,
    /// The first number of the version, such as 17.
    pub feature: u32,
}

impl Jdk {
    /// Returns the first JDK that can compile for `release`, among JAVA_HOME, PATH and the usual
    /// install and IDE folders. If GRADER_JAVA_HOME is set, no other is considered.
    pub fn find(release: u32) -> Result<Self, Fault> {
        let needed = release.max(MIN_FEATURE);
        let (candidates, variable) = match std::env::var_os(ONLY_HOME_VARIABLE) {
            Some(home) => (vec![home.into()], ONLY_HOME_VARIABLE),
            None => (
                [homes_from_environment(), installed_homes()].concat(),
                "JAVA_HOME",
            ),
        };
        let mut first_rejection = None;
        for home in candidates {
            match Self::inspect(&home, needed) {
                Ok(jdk) => return Ok(jdk),
                Err(reason) => first_rejection = first_rejection.or(Some(reason)),
            }
        }
        let detail = first_rejection
            .map(|reason| format!(" ({reason})"))
            .unwrap_or_default();
        Err(Fault(format!(
            "no JDK of version {needed} or later was found{detail}. {}",
            how_to_install(needed, variable)
        )))
    }

    /// Returns the JDK in `home`, or the reason that it cannot serve as version `needed`.
    fn inspect(home: &Path, needed: u32) -> Result<Self, String> {
        let shown = home.display();
        let home = files::resolve(home).map_err(|_| format!("{shown} does not exist"))?;
        let version = read_version(&home).unwrap_or_default();
        let first_number = version.split(['.', '-', '+']).next().unwrap_or_default();
        let feature = first_number.parse().unwrap_or(0);
        let jdk = Self {
            home,
            version,
            feature,
        };
        if jdk.version.is_empty() || !jdk.tool("java").is_file() {
            Err(format!("{shown} is not a JDK"))
        } else if feature < needed {
            Err(format!("{shown} is Java {}", jdk.version))
        } else if !jdk.tool("javac").is_file() {
            Err(format!("{shown} can run Java but has no compiler"))
        } else {
            Ok(jdk)
        }
    }

    /// Returns the path of one of its programs, in a form by which that can find the rest of the JDK.
    pub fn tool(&self, name: &str) -> PathBuf {
        sandbox::plain_path(&self.home.join("bin").join(executables::file_name(name)))
    }

    /// Returns a text that differs between any two installs, and after an upgrade in place.
    pub fn identity(&self) -> String {
        format!(
            "{} {} {}",
            self.home.display(),
            self.version,
            files::size_and_time(&self.home.join("lib/modules"))
        )
    }

    /// Returns the paths that a JVM needs to read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.home.clone()];
        // Linux distributions move parts of the JDK into these folders.
        for folder in ["/etc", "/usr/share"] {
            let entries = files::entries(Path::new(folder)).unwrap_or_default();
            paths.extend(
                entries
                    .into_iter()
                    .filter(|path| files::name(path).starts_with("java")),
            );
        }
        paths.extend(SYSTEM_RESOURCES.iter().map(PathBuf::from));
        // A JDK from conda or Homebrew links against its package manager's libraries.
        for prefix in self.home.ancestors().skip(1) {
            if prefix.join("conda-meta").is_dir() || prefix.join("Cellar").is_dir() {
                paths.extend(
                    ["lib", "opt", "Cellar", "fonts", "etc/fonts"].map(|part| prefix.join(part)),
                );
            }
        }
        paths
    }
}

/// Says how to get a JDK of version `needed` or later, and to name it in `variable`.
fn how_to_install(needed: u32, variable: &str) -> String {
    let mut long_term = LONG_TERM_FEATURES.iter().copied();
    let version = long_term
        .find(|feature| *feature >= needed)
        .unwrap_or(needed);
    let command = match std::env::consts::OS {
        "windows" => format!("`winget install EclipseAdoptium.Temurin.{version}.JDK`"),
        "macos" => format!("`brew install --cask temurin@{version}`"),
        _ => format!(
            "`sudo apt install openjdk-{version}-jdk` or \
             `sudo dnf install java-{version}-openjdk-devel`"
        ),
    };
    format!(
        "Install one with {command} or, if there is no such package, from \
         https://adoptium.net/temurin/releases/?version={version}. If it is still not found, set \
         {variable} to its folder"
    )
}

fn read_version(home: &Path) -> Option<String> {
    let release = std::fs::read_to_string(home.join("release")).ok()?;
    let quoted = release
        .lines()
        .find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
    Some(quoted.trim().trim_matches('"').to_owned())
}

/// Returns JAVA_HOME, and then the home of each `javac` and `java` on PATH.
fn homes_from_environment() -> Vec<PathBuf> {
    let mut homes = Vec::new();
    if let Some(home) = std::env::var_os("JAVA_HOME")
        && !home.is_empty()
    {
        homes.push(PathBuf::from(home));
    }
    let tools = executables::on_path("javac").chain(executables::on_path("java"));
    // On macOS, these in /usr/bin are stubs that are there even if no JDK is.
    let is_stub = |home: &PathBuf| cfg!(target_os = "macos") && home == Path::new("/usr");
    homes.extend(
        tools
            .filter_map(|tool| home_of_tool(&tool))
            .filter(|home| !is_stub(home)),
    );
    homes
}

fn home_of_tool(tool: &Path) -> Option<PathBuf> {
    let real_tool = files::resolve(tool).ok()?;
    let bin = real_tool.parent()?;
    Some(bin.parent()?.to_owned())
}

/// Returns the usable JDKs in the folders where installers and IDEs put them, newest first.
fn installed_homes() -> Vec<PathBuf> {
    let mut folders = matching_paths(Path::new(""), SYSTEM_INSTALLS);
    if let Some(home) = dirs::home_dir() {
        folders.extend(matching_paths(&home, INSTALLS_UNDER_HOME));
    }
    if let Some(program_files) = std::env::var_os("ProgramFiles").map(PathBuf::from) {
        folders.extend(matching_paths(&program_files, INSTALLS_UNDER_PROGRAM_FILES));
    }
    let mut jdks: Vec<Jdk> = folders
        .iter()
        .filter_map(|folder| Jdk::inspect(folder, MIN_FEATURE).ok())
        .collect();
    jdks.sort_by_key(|jdk| std::cmp::Reverse(jdk.feature));
    jdks.into_iter().map(|jdk| jdk.home).collect()
}

/// Returns the paths under `root` that match any of `patterns`, in the order of the patterns.
fn matching_paths(root: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    // A user's name may have characters that mean something in a pattern.
    let literal_root = PathBuf::from(glob::Pattern::escape(&root.to_string_lossy()));
    let mut paths = Vec::new();
    for pattern in patterns {
        if let Ok(matches) = glob::glob(&literal_root.join(pattern).to_string_lossy()) {
            paths.extend(matches.flatten());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_of_a_pattern_is_taken_literally() {
        let temporary = tempfile::tempdir().unwrap();
        let home = temporary.path().join("ann [ab]");
        for folder in [
            "ann [ab]/jdk-21",
            "ann [ab]/jdk-17",
            "ann [ab]/other",
            "ann a/jdk-11",
        ] {
            std::fs::create_dir_all(temporary.path().join(folder)).unwrap();
        }
        assert_eq!(
            matching_paths(&home, &["jdk*", "absent/*"]),
            [home.join("jdk-17"), home.join("jdk-21")]
        );
    }
}
