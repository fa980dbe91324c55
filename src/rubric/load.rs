//! From a rubric file to a checked [`Rubric`], or to all of its mistakes.

mod cases;
mod checks;
mod language;
mod late;
mod reading;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::file::{CapFile, CriterionFile, DismissFile, LimitsFile, RubricFile, VERSION};
use super::{Criterion, Dismissal, Rubric, Worth};
use crate::languages::{self, Language};

use crate::model::points::Points;
use crate::model::results::Cap;
use crate::support::digest::Digest;
use crate::support::error::{Error, LocatedMistake};
use crate::support::limits::{Limits, MEGABYTE};
use crate::support::{files, text};
pub use cases::parse_generated;
pub(super) use reading::suggest;
use reading::{Problems, Spot, line_at};

impl Rubric {
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &text::read(path)?, None)
    }

    /// For a pack, `packed` gives the files that the rubric names, and checks may be without cases.
    pub fn parse(path: &Path, source: &str, packed: Option<Packed<'_>>) -> Result<Self, Error> {
        let mut problems = Problems::default();
        let rubric = problems.parse(source).map(|document| {
            // A rubric that names no language is checked as the first, to find its other mistakes.
            let language = Language::with_defaults(languages::ALL[0]);
            let mut loader = Loader {
                packed,
                ..Loader::new(path, source, Spot::of(&document), language, &mut problems)
            };
            loader.rubric(path)
        });
        rubric.filter(|_| problems.is_empty()).ok_or_else(|| {
            let mistakes = problems
                .located(source)
                .map(|(line, problem, help)| LocatedMistake {
                    line,
                    problem: problem.to_owned(),
                    help: help.to_owned(),
                });
            Error::counted_mistakes(path, mistakes.collect())
        })
    }

    /// The rubric format as a JSON Schema.
    pub fn schema() -> schemars::Schema {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<RubricFile>()
    }
}

type Packed<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub(super) struct Loader<'a> {
    pub packed: Option<Packed<'a>>,
    pub problems: &'a mut Problems,
    pub source: &'a str,
    pub root: Spot<'a>,
    pub language: Language,
    pub limits: Limits,
    /// Where the files that the rubric names are.
    pub folder: PathBuf,
    /// A fingerprint of each that has been read.
    read: BTreeMap<String, Digest>,
}

impl<'a> Loader<'a> {
    pub fn new(
        path: &Path,
        source: &'a str,
        root: Spot<'a>,
        language: Language,
        problems: &'a mut Problems,
    ) -> Self {
        let folder = path.with_extension("");
        Self {
            packed: None,
            problems,
            source,
            root,
            language,
            limits: Limits::default(),
            folder,
            read: BTreeMap::new(),
        }
    }

    fn rubric(&mut self, path: &Path) -> Rubric {
        let root = self.root;
        let newer = root
            .key("version")
            .value
            .and_then(|version| version.as_integer()?.as_str().parse::<u32>().ok())
            .filter(|version| *version != VERSION);
        let file: RubricFile = if let Some(version) = newer {
            let help = format!(
                "this grader reads version {VERSION}; upgrade it if the rubric was written for a later one"
            );
            self.problems.add(
                root.key("version"),
                format!("rubric format version {version} is not known"),
                help,
            );
            RubricFile::default()
        } else {
            self.problems.read(root.table())
        };
        for (key, example) in [("version", "1"), ("language", "\"java\"")] {
            self.problems.missing(root, key, "the rubric", example);
        }
        if !root.has("criterion") {
            self.problems.add(
                root,
                "the rubric has no criteria",
                "add a [[criterion]] with an `id`, `points` and a [[criterion.check]]",
            );
        }
        let supplied = self.language_and_supplied(&file);
        self.limits = self.limits(&file.limits, root.key("limits"));
        self.check_defaults(file.defaults.keys().copied());

        let mut criteria: Vec<Criterion> = Vec::new();
        for (index, criterion) in file.criterion.into_iter().enumerate() {
            let criterion = self.criterion(criterion, root.key("criterion").item(index), &criteria);
            criteria.push(criterion);
        }
        for index in 0..file.penalty.len() {
            self.penalty(root.key("penalty").item(index), &mut criteria);
        }
        let caps = file
            .cap
            .into_iter()
            .enumerate()
            .filter_map(|(index, cap)| self.cap(cap, root.key("cap").item(index), &criteria))
            .collect();
        let max = super::max_of(&criteria);
        let deadline = file
            .late
            .and_then(|late| late.check(max, root.key("late"), self.problems));

        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Rubric {
            path: path.to_owned(),
            digest: Digest::of(&(self.source, &self.read)),
            title: file.title.unwrap_or_else(|| name.clone()),
            language: self.language.clone(),
            dismissals: file
                .dismiss
                .into_iter()
                .enumerate()
                .map(|(index, file)| self.dismissal(file, root.key("dismiss").item(index)))
                .collect(),

            build_limits: Limits::for_tools(
                file.limits
                    .build
                    .map_or(Duration::from_secs(30), |time| time.0),
            ),
            criteria,
            caps,

            deadline,
            spellings: file
                .spellings
                .into_iter()
                .map(|(name, others)| (name, others.0))
                .collect(),
            supplied,
            reference: reference_folder(path, &name),
            name,
        }
    }

    fn dismissal(&mut self, file: DismissFile, at: Spot<'_>) -> Dismissal {
        self.problems
            .missing(at, "code", "this dismissal", "\"i < size\"");
        if file.reason.is_none_or(|reason| reason.trim().is_empty()) {
            self.problems.add(
                at,
                "this dismissal has no `reason`",
                "say why no case should catch the change",
            );
        }
        Dismissal {
            file: file.file,
            code: file.code.0,
            changes: file.change.0,
            line: line_at(self.source, at.offset),
        }
    }

    /// The rubric's limits, with those of `file` in their place.
    pub fn limits(&mut self, file: &LimitsFile, at: Spot<'_>) -> Limits {
        if file.memory.is_some_and(|memory| memory.0 < 16 * MEGABYTE) {
            self.problems.add(
                at.key("memory"),
                "no program starts with so little memory",
                "allow at least \"16MB\"",
            );
        }
        let cpu = file.cpu.map_or(self.limits.cpu, |time| time.0);
        Limits {
            cpu,
            wall: file.wall.map_or(self.limits.wall, |time| time.0),
            memory_bytes: file.memory.map_or(self.limits.memory_bytes, |size| size.0),
            output_bytes: file.output.map_or(self.limits.output_bytes, |size| size.0),
        }
    }

    fn criterion(&mut self, file: CriterionFile, at: Spot<'a>, earlier: &[Criterion]) -> Criterion {
        self.problems
            .missing(at, "id", "this criterion", "\"answers\"");
        let id = file.id.unwrap_or_default();
        let owner = if id.is_empty() {
            "this criterion".to_owned()
        } else {
            format!("criterion `{id}`")
        };
        let like = self.indexes(
            file.like.as_slice(),
            at.key("like"),
            &format!("{owner} is like"),
            &ids(earlier),
        );
        let model = like.first().map(|index| &earlier[*index]);
        if !at.has("like") {
            self.problems.missing(at, "points", &owner, "10");
        }
        if at.key("id").value.is_some_and(|written| written.is_str()) {
            if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
                self.problems.add(
                    at.key("id"),
                    format!("`{id}` cannot be an id"),
                    "use letters, digits, `-` and `_`; words for the student go in `title`",
                );
            } else if earlier
                .iter()
                .any(|other| other.id.eq_ignore_ascii_case(&id))
            {
                self.problems.add(
                    at.key("id"),
                    format!("there is already a criterion `{id}`"),
                    "give each criterion its own id",
                );
            }
        }
        if file.manual && at.has("check") {
            self.problems.add(
                at.key("manual"),
                format!("{owner} is manual but has checks"),
                "remove `manual` or the checks",
            );
        } else if !at.has("check")
            && !at.has("like")
            && at
                .key("manual")
                .value
                .is_none_or(|manual| manual.as_bool() == Some(false))
        {
            self.problems.add(
                at,
                format!("{owner} has no checks"),
                "add a [[criterion.check]] below it, or `manual = true` to mark it yourself",
            );
        }
        let needs = self.indexes(
            &file.needs.0,
            at.key("needs"),
            &format!("{owner} needs"),
            &ids(earlier),
        );
        if let Some(manual) = needs
            .iter()
            .map(|index| &earlier[*index])
            .find(|needed| needed.manual)
        {
            self.problems.add(
                at.key("needs"),
                format!("{owner} needs `{}`, which is marked by a person", manual.id),
                "name only criteria that have checks",
            );
        }
        let checks = match model.filter(|_| !at.has("check") && !file.manual) {
            Some(model) => model.checks.clone(),
            None => self.checks(at.key("check"), file.check.len()),
        };
        let criterion = Criterion {
            title: file.title.unwrap_or_else(|| id.clone()),
            id,
            points: file
                .points
                .or(model.map(|model| model.points))
                .unwrap_or_default(),
            extra: file.extra,
            manual: file.manual || !at.has("check") && model.is_some_and(|model| model.manual),
            needs,
            hint: file.hint.or(model.and_then(|model| model.hint.clone())),
            program: file.program,
            checks,
        };
        if (file.points.is_some() || model.is_some()) && criterion.checks.len() >= file.check.len()
        {
            self.check_points_add_up(&criterion, at.key("points"));
        }
        criterion
    }

    fn check_points_add_up(&mut self, criterion: &Criterion, at: Spot<'_>) {
        let stated = |worth: Worth| {
            if let Worth::Stated(points) = worth {
                Some(points)
            } else {
                None
            }
        };
        let given: Points = criterion
            .checks
            .iter()
            .filter_map(|check| stated(check.worth))
            .sum();
        let sharing = criterion
            .checks
            .iter()
            .any(|check| check.worth == Worth::EqualPart);
        let (id, points) = (&criterion.id, criterion.points);
        if !criterion.checks.is_empty() && (given > points || !sharing && given != points) {
            let problem = format!(
                "criterion `{id}` is worth {points}, but its checks' points add up to {given}"
            );
            self.problems.add(
                at,
                problem,
                "make them agree, or leave `points` off the checks to split it equally",
            );
        } else if sharing && given == points && points > Points::ZERO {
            let problem =
                format!("criterion `{id}` has no points left for its checks that state none");
            self.problems.add(
                at,
                problem,
                "raise its `points`, or give those checks `points = 0`",
            );
        }
    }

    fn cap(&mut self, file: CapFile, at: Spot<'_>, criteria: &[Criterion]) -> Option<Cap> {
        self.problems.missing(at, "max", "this cap", "50");
        let named = &file.if_nothing_from.0;
        self.indexes(
            named,
            at.key("if_nothing_from"),
            "this cap names",
            &ids(criteria),
        );
        let reason = match (file.if_not_compiling, named.is_empty()) {
            (true, true) => "the code does not compile".to_owned(),
            (false, false) => format!("{} earned nothing", text::list(named, "and")),
            _ => {
                let help =
                    "give it either `if_not_compiling = true` or `if_nothing_from = [criteria]`";
                self.problems
                    .add(at, "this cap needs exactly one condition", help);
                return None;
            }
        };
        Some(Cap {
            max: file.max?,
            if_nothing_from: named.clone(),
            reason: file.reason.unwrap_or(reason),
        })
    }

    /// The position of each of `names` among `known`.
    pub fn indexes(
        &mut self,
        names: &[String],
        at: Spot<'_>,
        lead: &str,
        known: &[&str],
    ) -> Vec<usize> {
        let mut found = Vec::new();
        for (index, name) in names.iter().enumerate() {
            match known.iter().position(|id| id == name) {
                Some(position) => found.push(position),
                None => {
                    let help = suggest(name, known.iter().copied().filter(|id| !id.is_empty()));
                    self.problems.add(
                        at.item(index),
                        format!("{lead} `{name}`, which is not defined above it"),
                        help,
                    );
                }
            }
        }
        found
    }

    /// A file from the rubric's folder.
    pub fn bytes(&mut self, name: &str, at: Spot<'_>) -> Option<Vec<u8>> {
        let path = self.path(name, at)?;
        let from_pack = self
            .packed
            .map(|packed| packed(name).ok_or(std::io::ErrorKind::NotFound.into()));
        match from_pack.unwrap_or_else(|| std::fs::read(&path)) {
            Ok(bytes) => {
                self.read
                    .insert(name.to_owned(), Digest::of(&text::decode(&bytes).0));
                Some(bytes)
            }
            Err(cause) => {
                let beside: Vec<String> = files::entries(files::parent(&path))
                    .unwrap_or_default()
                    .iter()
                    .map(|path| files::name(path))
                    .collect();
                let help =
                    match text::nearest(&files::name(&path), beside.iter().map(String::as_str)) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!(
                            "the files that a rubric names go in {}",
                            self.folder.display()
                        ),
                    };
                self.problems
                    .add(at, format!("cannot read {}: {cause}", path.display()), help);
                None
            }
        }
    }

    /// Where a name in the rubric leads. It may reach into another rubric's folder, but no further.
    pub fn path(&mut self, name: &str, at: Spot<'_>) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let rest = name.strip_prefix("../").unwrap_or(&name);
        if !Path::new(rest)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            self.problems.add(
                at,
                format!("`{name}` is outside the rubrics folder"),
                format!("move it into {}", self.folder.display()),
            );
            return None;
        }
        Some(named_file_path(&self.folder, &name))
    }
}

/// Returns the path of a file that a rubric names, where `folder` is the rubric's own folder.
pub fn named_file_path(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    match name.strip_prefix("../") {
        Some(rest) => files::parent(folder).join(rest),
        None => folder.join(name),
    }
}

pub(super) fn ids(criteria: &[Criterion]) -> Vec<&str> {
    criteria
        .iter()
        .map(|criterion| criterion.id.as_str())
        .collect()
}

/// `reference/NAME` beside the rubric's folder or, failing that, beside the rubric itself.
fn reference_folder(rubric: &Path, name: &str) -> PathBuf {
    let folder = files::parent(rubric);
    let course = if folder.file_name().is_some() {
        folder.parent().unwrap_or(folder).to_owned()
    } else {
        folder.join("..")
    };
    let [usual, beside] = [course.as_path(), folder].map(|base| base.join("reference").join(name));
    if !usual.is_dir() && beside.is_dir() {
        beside
    } else {
        usual
    }
}
