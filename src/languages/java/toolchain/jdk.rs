//! Finding a JDK.

use std::path::{Path, PathBuf};

use crate::support::error::Fault;
use crate::support::files;

const OLDEST: u32 = 17;

#[derive(Debug, Clone)]
pub struct Jdk {
    pub home: PathBuf,
    /// Such as `17.0.15`.
    pub version: String,
    /// Such as 17.
    pub feature: u32,
}

impl Jdk {
    /// The first usable JDK among JAVA_HOME, PATH and the usual install and IDE folders.
    /// GRADER_JAVA_HOME names the only one to consider.
    pub fn find() -> Result<Self, Fault> {
        let candidates = match std::env::var_os("GRADER_JAVA_HOME") {
            Some(home) => vec![home.into()],
            None => named_homes().into_iter().chain(installed_homes()).collect(),
        };
        let mut nearest_miss = None;
        for home in candidates {
            match Self::at(&home) {
                Ok(jdk) => return Ok(jdk),
                Err(reason) => nearest_miss = nearest_miss.or(Some(reason)),
            }
        }
        let miss = nearest_miss
            .map(|reason| format!(" ({reason})"))
            .unwrap_or_default();
        Err(Fault(format!(
            "no JDK of version {OLDEST} or later was found{miss}. {}",
            Self::how_to_install()
        )))
    }

    pub fn how_to_install() -> String {
        let command = match std::env::consts::OS {
            "windows" => "`winget install EclipseAdoptium.Temurin.21.JDK`",
            "macos" => "`brew install --cask temurin`",
            _ => "`sudo apt install default-jdk` or `sudo dnf install java-latest-openjdk-devel`",
        };
        format!(
            "Install one with {command} or from https://adoptium.net, or set JAVA_HOME to its folder"
        )
    }

    fn at(home: &Path) -> Result<Self, String> {
        let shown = home.display();
        let home = files::resolve(home).map_err(|_| format!("{shown} does not exist"))?;
        let release = std::fs::read_to_string(home.join("release")).unwrap_or_default();
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))
            .unwrap_or_default();
        let version = version.trim().trim_matches('"').to_owned();
        let feature = version
            .split(['.', '-', '+'])
            .next()
            .and_then(|number| number.parse().ok())
            .unwrap_or(0);
        let jdk = Self {
            home,
            version,
            feature,
        };
        if jdk.version.is_empty() || !jdk.tool("java").is_file() {
            Err(format!("{shown} is not a JDK"))
        } else if feature < OLDEST {
            Err(format!("{shown} is Java {}", jdk.version))
        } else if !jdk.tool("javac").is_file() {
            Err(format!("{shown} can run Java but has no compiler"))
        } else {
            Ok(jdk)
        }
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home
            .join("bin")
            .join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    /// Differs between any two installs, and after an upgrade in place.
    pub fn identity(&self) -> String {
        format!(
            "{} {} {}",
            self.home.display(),
            self.version,
            files::stamp(&self.home.join("lib/modules"))
        )
    }

    /// What a JVM reads. Linux distributions move parts of the JDK into /etc and /usr/share.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.home.clone()];
        for folder in ["/etc", "/usr/share"] {
            let entries = files::entries(Path::new(folder)).unwrap_or_default();
            paths.extend(
                entries
                    .into_iter()
                    .filter(|path| files::name(path).starts_with("java")),
            );
        }
        let shared = [
            "/etc/crypto-policies",
            "/usr/share/crypto-policies",
            "/etc/fonts",
            "/usr/share/fonts",
            "/usr/share/fontconfig",
            "/var/cache/fontconfig",
        ];
        paths.extend(shared.map(PathBuf::from));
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

fn named_homes() -> Vec<PathBuf> {
    let on_path = files::on_path("javac").chain(files::on_path("java"));
    let homes =
        on_path.filter_map(|tool| Some(files::resolve(&tool).ok()?.parent()?.parent()?.to_owned()));
    std::env::var_os("JAVA_HOME")
        .filter(|home| !home.is_empty())
        .map(PathBuf::from)
        .into_iter()
        .chain(homes)
        .collect()
}

/// JDKs in the folders where installers and IDEs put them, newest first.
fn installed_homes() -> Vec<PathBuf> {
    let mut patterns: Vec<PathBuf> = [
        "/usr/lib/jvm/*",
        "/Library/Java/JavaVirtualMachines/*/Contents/Home",
        "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
        "/usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
        "/Applications/IntelliJ*/Contents/jbr/Contents/Home",
        "/Applications/Eclipse*/Contents/Eclipse/plugins/org.eclipse.justj*/jre",
    ]
    .map(PathBuf::from)
    .into();
    let under = |root: Option<PathBuf>, parts: &[&str]| -> Vec<PathBuf> {
        root.iter()
            .flat_map(|root| parts.iter().map(|part| root.join(part)))
            .collect()
    };
    patterns.extend(under(
        dirs::home_dir(),
        &[
            ".jdks/*",
            ".sdkman/candidates/java/*",
            "Library/Java/JavaVirtualMachines/*/Contents/Home",
            ".vscode/extensions/redhat.java*/jre/*",
            ".p2/pool/plugins/org.eclipse.justj*/jre",
            "scoop/apps/*/current",
        ],
    ));
    patterns.extend(under(
        std::env::var_os("ProgramFiles").map(PathBuf::from),
        &[
            "Java/*",
            "Eclipse Adoptium/*",
            "Microsoft/jdk*",
            "Amazon Corretto/*",
            "Zulu/*",
            "JetBrains/*/jbr",
            "BlueJ/jdk",
        ],
    ));
    let mut found: Vec<Jdk> = patterns
        .iter()
        .flat_map(|pattern| expand(pattern))
        .filter_map(|home| Jdk::at(&home).ok())
        .collect();
    found.sort_by_key(|jdk| std::cmp::Reverse(jdk.feature));
    found.into_iter().map(|jdk| jdk.home).collect()
}

/// The paths that match `pattern`, in which a name may end in `*`.
fn expand(pattern: &Path) -> Vec<PathBuf> {
    pattern
        .components()
        .fold(vec![PathBuf::new()], |paths, part| {
            match part.as_os_str().to_string_lossy().strip_suffix('*') {
                None => paths.into_iter().map(|path| path.join(part)).collect(),
                Some(start) => paths
                    .iter()
                    .flat_map(|folder| files::entries(folder).unwrap_or_default())
                    .filter(|path| files::name(path).starts_with(start))
                    .collect(),
            }
        })
}
