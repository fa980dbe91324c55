//! Turns a rubric file into a checked [`Rubric`], or into a list of all its mistakes.
//!
//! Loading does not stop at a mistake. Each step adds what is wrong to [`Problems`] and goes on
//! with a stand-in value, and the rubric is thrown away at the end if there is any problem.

mod behaviour;
mod caps;
mod case_folder;
mod case_lines;
mod cases;
mod checks;
mod comparison;
mod criteria;
mod data;
mod deductions;
mod drawing;
mod inheritance;
mod kinds;
mod language;
mod late;
mod location;
mod named_files;
mod problems;
mod reading;
mod repair;
mod source_checks;
mod suites;
mod titles;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::languages::{self, Definition, Language};
use crate::model::observation::DEFAULT_SEED;
use crate::rubric::file::{DismissFile, LimitsFile, RubricFile, VERSION};
use crate::rubric::{Dismissal, Rubric, max_of};
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::limits::{Limits, MEGABYTE};
use crate::support::{files, text};
pub use case_lines::parse_generated;
use location::TomlLocation;
pub use named_files::named_file_path;
use problems::Problems;
pub(super) use problems::suggest;

const DEFAULT_BUILD_CPU: Duration = Duration::from_secs(30);
const MIN_MEMORY_BYTES: u64 = 16 * MEGABYTE;

impl Rubric {
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &text::read(path)?, None)
    }

    /// Loads the rubric whose text is `source`. If it comes from a pack, `packed_files` gives the
    /// files that it names, and its checks may be without cases.
    pub fn parse(
        path: &Path,
        source: &str,
        packed_files: Option<PackedFiles<'_>>,
    ) -> Result<Self, Error> {
        let into_error =
            |problems: Problems| Error::counted_mistakes(path, problems.into_mistakes(source));
        let document = reading::parse_document(source).map_err(into_error)?;
        let language = Language::with_defaults(fallback_language());
        let mut loader = Loader::new(path, source, TomlLocation::of(&document), language);
        loader.packed_files = packed_files;
        let rubric = loader.rubric(path);
        if loader.problems.is_empty() {
            Ok(rubric)
        } else {
            Err(into_error(loader.problems))
        }
    }

    /// Returns the rubric format as a JSON Schema.
    pub fn schema() -> schemars::Schema {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<RubricFile>()
    }
}

/// Returns the contents of a file in a pack, by the name that the rubric gives it.
type PackedFiles<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// The state of loading one rubric. Each submodule adds the methods for its part of the file.
///
/// Most methods take the keys that serde has read, and `at`, which is where they were written. A
/// key whose value was wrong is absent from the former but present in the latter. So a method asks
/// `at` whether a key was written, and one mistake is not reported a second time as a missing key.
struct Loader<'a> {
    source: &'a str,
    root: TomlLocation<'a>,
    problems: Problems,
    language: Language,
    /// The limits for checks that have none of their own.
    default_limits: Limits,
    default_seed: i64,
    /// The files that every check puts in the working folder.
    default_data: Files,
    /// The data files that have been read, by their names in the rubric, so that each is held once.
    data_files: Files,
    /// The folder of the files that the rubric names.
    folder: PathBuf,
    packed_files: Option<PackedFiles<'a>>,
    /// The hash of each named file that has been read, by its name in the rubric.
    file_digests: BTreeMap<String, Digest>,
}

impl<'a> Loader<'a> {
    fn new(path: &Path, source: &'a str, root: TomlLocation<'a>, language: Language) -> Self {
        Self {
            source,
            root,
            problems: Problems::default(),
            language,
            default_limits: Limits::default(),
            default_seed: DEFAULT_SEED,
            default_data: Files::new(),
            data_files: Files::new(),
            folder: path.with_extension(""),
            packed_files: None,
            file_digests: BTreeMap::new(),
        }
    }

    fn rubric(&mut self, path: &Path) -> Rubric {
        let root = self.root;
        let file = self.read_top_level();
        self.require_top_level_keys();

        // The checks depend on the language and the limits, so those come first.
        self.language = self.configured_language(&file);
        let supplied = self.supplied_files(&file.supplied);
        self.default_limits = self.limits(&file.limits, root.key("limits"));
        self.default_seed = file.seed.unwrap_or(DEFAULT_SEED);
        self.default_data = supplied.resources.clone();
        self.default_data
            .retain(|path, _| !languages::is_project_file(path));
        let data = self.data(&file.data.0, root.key("data"));
        self.default_data.extend(data);
        for kind in file.defaults.keys() {
            self.validate_defaults(*kind);
        }

        let mut criteria = self.criteria(file.criterion, root.key("criterion"));
        for index in 0..file.penalty.len() {
            self.add_penalty(root.key("penalty").item(index), &mut criteria);
        }
        self.report_exposed_tests(&criteria, &supplied);
        let caps = self.caps(file.cap, root.key("cap"), &criteria);
        let deadline = file
            .late
            .and_then(|late| self.deadline(late, max_of(&criteria), root.key("late")));
        let [repair_cost, salvage_cost] = self.repair_costs(&file.repair, max_of(&criteria));
        let dismissals = self.dismissals(file.dismiss, root.key("dismiss"));

        let stem = path.file_stem().unwrap_or_default();
        let name = stem.to_string_lossy().into_owned();
        let build_cpu = file.limits.build.map_or(DEFAULT_BUILD_CPU, |time| time.0);
        let spellings = file.spellings.into_iter();
        Rubric {
            path: path.to_owned(),
            digest: Digest::of(&(self.source, &self.file_digests)),
            title: file.title.unwrap_or_else(|| name.clone()),
            language: self.language.clone(),
            build_limits: Limits::for_tools(build_cpu),
            criteria,
            caps,
            deadline,
            repair_cost,
            salvage_cost,
            spellings: spellings.map(|(name, others)| (name, others.0)).collect(),
            supplied: supplied.sources,
            supplied_resources: supplied.resources,
            dismissals,
            reference: reference_folder(path, &name),
            name,
        }
    }

    /// Reads the rubric's keys, unless it is in another version of the format.
    fn read_top_level(&mut self) -> RubricFile {
        let at = self.root.key("version");
        let version = at
            .value
            .and_then(|value| value.as_integer()?.as_str().parse::<u32>().ok());
        if let Some(version) = version
            && version != VERSION
        {
            self.problems.add(
                at,
                format!("rubric format version {version} is not known"),
                format!(
                    "this grader reads version {VERSION}; upgrade it if the rubric was written \
                     for a later one"
                ),
            );
            return RubricFile::default();
        }
        reading::read_table(self.root.to_table(), &mut self.problems)
    }

    fn require_top_level_keys(&mut self) {
        let root = self.root;
        let language = format!("\"{}\"", fallback_language().name);
        self.problems
            .require_key(root, "version", "the rubric", &VERSION.to_string());
        self.problems
            .require_key(root, "language", "the rubric", &language);
        if !root.has("criterion") {
            self.problems.add(
                root,
                "the rubric has no criteria",
                "add a [[criterion]] with an `id`, `points` and a [[criterion.check]]",
            );
        }
    }

    /// Returns the limits in `file`, with the default for each that it leaves out.
    fn limits(&mut self, file: &LimitsFile, at: TomlLocation<'_>) -> Limits {
        if file.memory.is_some_and(|size| size.0 < MIN_MEMORY_BYTES) {
            self.problems.add(
                at.key("memory"),
                "no program starts with so little memory",
                "allow at least \"16MB\"",
            );
        }
        let defaults = self.default_limits;
        Limits {
            cpu: file.cpu.map_or(defaults.cpu, |time| time.0),
            wall: file.wall.map_or(defaults.wall, |time| time.0),
            memory_bytes: file.memory.map_or(defaults.memory_bytes, |size| size.0),
            output_bytes: file.output.map_or(defaults.output_bytes, |size| size.0),
        }
    }

    fn dismissals(&mut self, files: Vec<DismissFile>, list: TomlLocation<'_>) -> Vec<Dismissal> {
        let mut dismissals = Vec::new();
        for (file, at) in list.locate_each(files) {
            self.problems
                .require_key(at, "code", "this dismissal", "\"i < size\"");
            if file.reason.is_none_or(|reason| reason.trim().is_empty()) {
                self.problems.add(
                    at,
                    "this dismissal has no `reason`",
                    "say why no case should catch the change",
                );
            }
            dismissals.push(Dismissal {
                file: file.file,
                code: file.code.0,
                changes: file.change.0,
                line: at.line_in(self.source),
            });
        }
        dismissals
    }

    /// Returns the index of each of `ids` among `earlier_ids`, and reports those that are not
    /// there. The report begins with `lead_in`, such as "this check needs".
    fn resolve_ids(
        &mut self,
        ids: &[String],
        at: TomlLocation<'_>,
        lead_in: &str,
        earlier_ids: &[&str],
    ) -> Vec<usize> {
        let mut indexes = Vec::new();
        for (id, at) in at.locate_each(ids) {
            match earlier_ids.iter().position(|earlier| earlier == id) {
                Some(index) => indexes.push(index),
                None => {
                    let choices = earlier_ids.iter().copied().filter(|id| !id.is_empty());
                    self.problems.add(
                        at,
                        format!("{lead_in} `{id}`, which is not defined above it"),
                        suggest(id, choices),
                    );
                }
            }
        }
        indexes
    }
}

/// Returns the language that a rubric is checked in if it names none, to find its other mistakes.
fn fallback_language() -> &'static Definition {
    languages::ALL[0]
}

/// Returns `reference/NAME` beside the rubrics folder or, failing that, beside the rubric itself.
fn reference_folder(rubric_path: &Path, name: &str) -> PathBuf {
    let rubrics_folder = files::parent(rubric_path);
    let course_folder = if rubrics_folder.file_name().is_some() {
        rubrics_folder.parent().unwrap_or(rubrics_folder).to_owned()
    } else {
        rubrics_folder.join("..")
    };
    let in_course = course_folder.join("reference").join(name);
    let beside_rubric = rubrics_folder.join("reference").join(name);
    if !in_course.is_dir() && beside_rubric.is_dir() {
        beside_rubric
    } else {
        in_course
    }
}

#[cfg(test)]
mod tests;
