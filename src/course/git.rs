//! Asks git what has changed, and for files as they were.

use std::io::{BufRead, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::error::{Error, Fault, OrFault};
use crate::support::{files, text};

/// A repository, and the commit in it to compare with.
pub struct Base {
    pub root: PathBuf,
    commit: String,
    /// Where the present work left that commit's line.
    fork: String,
    /// The commit's regular files, each with the id of its content.
    pub files: Vec<(PathBuf, String)>,
}

impl Base {
    pub fn open(inside: &Path, name: &str) -> Result<Self, Error> {
        let line = |folder: &Path, args: &[&str]| {
            git(folder, args, &[]).map(|said| String::from_utf8_lossy(&said).trim().to_owned())
        };
        let root = line(inside, &["rev-parse", "--show-toplevel"]).map_err(|fault| {
            Error::input(
                format!(
                    "--changed-since cannot be used in {}: {fault}",
                    inside.display()
                ),
                "run it in a git repository, with git installed",
            )
        })?;
        let root = files::resolve(Path::new(&root)).or_fault("find the repository")?;
        let explained = |problem: String| {
            if line(&root, &["rev-parse", "--is-shallow-repository"])
                .is_ok_and(|shallow| shallow == "true")
            {
                let help = "fetch the history: `fetch-depth: 0` for actions/checkout, `GIT_DEPTH: 0` in GitLab, or `git fetch --unshallow`";
                return Error::input(format!("{problem}, which is a shallow clone"), help);
            }
            Error::input(
                problem,
                "name a branch or commit that this work started from, such as origin/main; `git fetch` may bring it",
            )
        };
        let commit = line(
            &root,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        )
        .map_err(|_| explained(format!("there is no commit `{name}` in this repository")))?;
        let fork = line(&root, &["merge-base", &commit, "HEAD"]).map_err(|_| {
            explained(format!(
                "`{name}` shares no history with HEAD in this repository"
            ))
        })?;
        let listing = git(&root, &["ls-tree", "-r", "-z", &commit], &[])?;
        let file = |entry: &str| {
            let (about, path) = entry
                .split_once('\t')
                .filter(|(about, _)| about.starts_with("100"))?;
            Some((PathBuf::from(path), about.rsplit(' ').next()?.to_owned()))
        };
        let files = String::from_utf8_lossy(&listing)
            .split('\0')
            .filter_map(file)
            .collect();
        Ok(Self {
            root,
            commit,
            fork,
            files,
        })
    }

    /// The paths that differ in the working tree, new files among them.
    pub fn changed(&self) -> Result<Vec<PathBuf>, Fault> {
        let mut listing = git(
            &self.root,
            &[
                "diff",
                "--name-only",
                "--no-renames",
                "--no-ext-diff",
                "-z",
                &self.fork,
                "--",
            ],
            &[],
        )?;
        listing.extend(git(
            &self.root,
            &["ls-files", "--others", "--exclude-standard", "-z"],
            &[],
        )?);
        Ok(String::from_utf8_lossy(&listing)
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect())
    }

    /// Writes the commit's files that are at or under any of `paths` into `folder`.
    pub fn extract(&self, paths: &[PathBuf], folder: &Path) -> Result<(), Fault> {
        let attempt = format!("read the files of commit {}", self.commit);
        let is_plain = |path: &Path| {
            path.components()
                .all(|part| matches!(part, std::path::Component::Normal(_)))
        };
        let wanted: Vec<_> = self
            .files
            .iter()
            .filter(|(path, _)| is_plain(path) && paths.iter().any(|start| path.starts_with(start)))
            .collect();
        let ids: String = wanted.iter().map(|(_, id)| format!("{id}\n")).collect();
        let contents = git(
            &self.root,
            &["cat-file", "--batch=%(objectsize)"],
            ids.as_bytes(),
        )?;
        let mut rest = contents.as_slice();
        for (path, _) in wanted {
            let (mut size, mut content, target) = (String::new(), Vec::new(), folder.join(path));
            rest.read_line(&mut size).or_fault(&attempt)?;
            rest.by_ref()
                .take(size.trim().parse().or_fault(&attempt)?)
                .read_to_end(&mut content)
                .or_fault(&attempt)?;
            rest.skip_until(b'\n').or_fault(&attempt)?;
            std::fs::create_dir_all(files::parent(&target))
                .and_then(|()| std::fs::write(&target, content))
                .or_fault(&attempt)?;
        }
        Ok(())
    }
}

/// When the checked-out commit was made.
pub fn committed_at(folder: &Path) -> Option<jiff::Timestamp> {
    let said = git(
        folder,
        &["log", "-1", "--no-show-signature", "--format=%cI"],
        &[],
    )
    .ok()?;
    String::from_utf8_lossy(&said).trim().parse().ok()
}

fn git(folder: &Path, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut stdin = tempfile::tempfile().or_fault("make a temporary file")?;
    stdin
        .write_all(input)
        .and_then(|()| stdin.rewind())
        .or_fault("write a temporary file")?;
    let mut command = Command::new("git");
    // A student's folder may come with settings of its own, which must start no program.
    command
        .args(["-c", "core.fsmonitor=false", "--no-pager", "-C"])
        .arg(folder)
        .args(args)
        .stdin(Stdio::from(stdin));
    let output = command.output().or_fault("run git")?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Fault(text::excerpt(
            text::from_output(&output.stderr).trim(),
            4,
        )))
    }
}
