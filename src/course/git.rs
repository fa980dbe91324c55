//! Asks git what has changed, and for files as they were.

use std::fs;
use std::io::{self, BufRead, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::error::{Error, Fault, OrFault};
use crate::support::{files, text};

/// A repository, and the commit in it to compare with.
pub struct Commit {
    pub root: PathBuf,
    commit: String,
    /// The last commit that `commit` and HEAD have in common.
    merge_base: String,
    /// The commit's regular files, each with the id of its content.
    pub files: Vec<(PathBuf, String)>,
}

impl Commit {
    /// Finds the repository that `folder` is in, and the commit that `name` stands for there.
    pub fn open(folder: &Path, name: &str) -> Result<Self, Error> {
        let root = repository_root(folder)?;
        let revision = format!("{name}^{{commit}}");
        let Ok(commit) = git_line(
            &root,
            &["rev-parse", "--verify", "--end-of-options", &revision],
        ) else {
            let problem = format!("there is no commit `{name}` in this repository");
            return Err(missing_history(&root, problem));
        };
        let Ok(merge_base) = git_line(&root, &["merge-base", &commit, "HEAD"]) else {
            let problem = format!("`{name}` shares no history with HEAD in this repository");
            return Err(missing_history(&root, problem));
        };
        let listing = git(&root, &["ls-tree", "-r", "-z", &commit])?;
        let files = String::from_utf8_lossy(&listing)
            .split('\0')
            .filter_map(parse_regular_file)
            .collect();
        Ok(Self {
            root,
            commit,
            merge_base,
            files,
        })
    }

    /// Returns the paths that differ in the working tree, new files among them.
    pub fn changed(&self) -> Result<Vec<PathBuf>, Fault> {
        let list_modified = [
            "diff",
            "--name-only",
            "--no-renames",
            "--no-ext-diff",
            "-z",
            &self.merge_base,
            "--",
        ];
        let list_untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
        let mut listing = git(&self.root, &list_modified)?;
        listing.extend(git(&self.root, &list_untracked)?);
        Ok(String::from_utf8_lossy(&listing)
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect())
    }

    /// Writes the commit's files that are at or under any of `paths` into `folder`.
    pub fn extract(&self, paths: &[PathBuf], folder: &Path) -> Result<(), Fault> {
        let attempt = format!("read the files of commit {}", self.commit);
        let wanted: Vec<_> = self
            .files
            .iter()
            .filter(|(path, _)| stays_inside(path))
            .filter(|(path, _)| paths.iter().any(|start| path.starts_with(start)))
            .collect();
        let ids: String = wanted.iter().map(|(_, id)| format!("{id}\n")).collect();
        let print_contents = ["cat-file", "--batch=%(objectsize)"];
        let batch = git_with_input(&self.root, &print_contents, ids.as_bytes())?;
        let mut unread = batch.as_slice();
        for (path, _) in wanted {
            let content = read_object(&mut unread).or_fault(&attempt)?;
            let target = folder.join(path);
            fs::create_dir_all(files::parent(&target)).or_fault(&attempt)?;
            fs::write(&target, content).or_fault(&attempt)?;
        }
        Ok(())
    }
}

/// Returns the time at which the checked-out commit was made.
pub fn committed_at(folder: &Path) -> Option<jiff::Timestamp> {
    let time = git_line(
        folder,
        &["log", "-1", "--no-show-signature", "--format=%cI"],
    );
    time.ok()?.parse().ok()
}

fn repository_root(folder: &Path) -> Result<PathBuf, Error> {
    let root = git_line(folder, &["rev-parse", "--show-toplevel"]).map_err(|fault| {
        let folder = folder.display();
        Error::input(
            format!("--changed-since cannot be used in {folder}: {fault}"),
            "run it in a git repository, with git installed",
        )
    })?;
    Ok(files::resolve(Path::new(&root)).or_fault("find the repository")?)
}

/// Adds advice to a `problem` that comes from a commit which the repository lacks.
fn missing_history(root: &Path, problem: String) -> Error {
    let is_shallow = git_line(root, &["rev-parse", "--is-shallow-repository"]);
    if is_shallow.is_ok_and(|answer| answer == "true") {
        Error::input(
            format!("{problem}, which is a shallow clone"),
            "fetch the history: `fetch-depth: 0` for actions/checkout, `GIT_DEPTH: 0` in GitLab, \
             or `git fetch --unshallow`",
        )
    } else {
        Error::input(
            problem,
            "name a branch or commit that this work started from, such as origin/main; \
             `git fetch` may bring it",
        )
    }
}

/// Reads the path and the id from an entry of `git ls-tree`, which is `MODE TYPE ID<tab>PATH`.
/// Returns `None` for a link or a submodule, whose modes do not start with 100.
fn parse_regular_file(entry: &str) -> Option<(PathBuf, String)> {
    let (fields, path) = entry.split_once('\t')?;
    if !fields.starts_with("100") {
        return None;
    }
    let id = fields.rsplit(' ').next()?;
    Some((PathBuf::from(path), id.to_owned()))
}

/// Returns whether `path` is relative and has no `..` that could lead out of a folder.
fn stays_inside(path: &Path) -> bool {
    path.components()
        .all(|component| matches!(component, Component::Normal(_)))
}

/// Reads one answer of `git cat-file --batch`: a line with the size, the content, and a line end.
fn read_object(batch: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut size = String::new();
    batch.read_line(&mut size)?;
    let size = size.trim().parse().map_err(io::Error::other)?;
    let mut content = Vec::new();
    batch.by_ref().take(size).read_to_end(&mut content)?;
    batch.skip_until(b'\n')?;
    Ok(content)
}

/// Runs a git command that prints one line, and returns that line.
fn git_line(folder: &Path, args: &[&str]) -> Result<String, Fault> {
    let output = git(folder, args)?;
    Ok(String::from_utf8_lossy(&output).trim().to_owned())
}

fn git(folder: &Path, args: &[&str]) -> Result<Vec<u8>, Fault> {
    git_with_input(folder, args, &[])
}

fn git_with_input(folder: &Path, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut stdin = tempfile::tempfile().or_fault("make a temporary file")?;
    stdin
        .write_all(input)
        .and_then(|()| stdin.rewind())
        .or_fault("write a temporary file")?;
    let mut command = Command::new("git");
    // A student's folder may come with settings of its own, which must start no program. Nor
    // may files that are laid out like a repository be taken for one, with rubrics of its own.
    command
        .args(["-c", "safe.bareRepository=explicit"])
        .args(["-c", "core.fsmonitor=false", "--no-pager", "-C"])
        .arg(folder)
        .args(args)
        .stdin(Stdio::from(stdin));
    let output = command.output().or_fault("run git")?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        let message = text::from_output(&output.stderr);
        Err(Fault(text::excerpt(message.trim(), 4)))
    }
}

/// Returns the text of a file that a merge has left in conflict: at stage 1 the common ancestor's,
/// at stage 2 ours, and at stage 3 theirs.
pub fn unmerged_text(path: &Path, stage: u8) -> Result<String, Fault> {
    let object = format!(":{stage}:./{}", files::name(path));
    let content = git(files::parent(path), &["cat-file", "blob", &object])?;
    Ok(text::decode(&content).0)
}
