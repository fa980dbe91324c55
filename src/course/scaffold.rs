//! Writes a first rubric from a model answer.

use crate::languages::Language;
use crate::support::text;
use crate::syntax::SourceFile;
use crate::syntax::outline::{Member, MemberKind, Visibility};

/// The names of the files that the course gives every student.
#[derive(Default)]
pub struct CourseFiles {
    pub supplied: Vec<String>,
    pub data: Vec<String>,
}

/// A first rubric.
pub struct FirstRubric<'a> {
    pub name: &'a str,
    pub language: Language,
    /// The model answer's source files.
    pub files: Vec<SourceFile>,
    pub course_files: &'a CourseFiles,
    pub has_declarations: bool,
    /// The files of each suite of tests.
    pub suites: Vec<Vec<String>>,
    /// The inputs of its cases. With none, the criterion for behaviour is left as a comment.
    pub inputs: Option<Vec<String>>,
}

impl FirstRubric<'_> {
    pub fn has_entry_point(&self) -> bool {
        has_entry_point(&self.files)
    }

    pub fn to_toml(&self) -> String {
        let mut toml = self.top_level_keys() + &compiles_criterion(&self.files);
        if self.has_declarations {
            toml += &declarations_criterion(&self.files);
        }
        if !self.suites.is_empty() {
            toml += "\n# Split a suite over several criteria with `only`, and hide one with `hidden = true`.";
            return toml + &String::from_iter(self.suites.iter().enumerate().map(suite_criterion));
        }
        let behaviour = behaviour_criterion(&self.language, &self.files, self.inputs.as_deref());
        if self.inputs.is_some() {
            toml += "\n# Each case is what is typed. Add your own, and hide one with \
                     { input = \"...\", hidden = true }.\n";
            toml += &behaviour;
        } else {
            toml += "\n# Fill in the dots, and remove the # from these lines.\n";
            for line in behaviour.lines() {
                toml += format!("# {line}").trim_end();
                toml.push('\n');
            }
        }
        toml
    }

    fn top_level_keys(&self) -> String {
        let name = self.name;
        let mut toml = format!(
            "# Answers come from reference/{name}/. After each change, run `grader verify {name}`.\n\
             version = 1\n\
             title = {}\n\
             language = \"{}\"\n",
            quoted(name),
            self.language.definition.name,
        );
        if let Some(release) = self.language.settings.release {
            toml += &format!("release = {release}\n");
        }
        let CourseFiles { supplied, data } = self.course_files;
        for (key, names) in [("supplied", supplied), ("data", data)] {
            if !names.is_empty() {
                toml += &format!("{key} = {}\n", list_of(names));
            }
        }
        toml
    }
}

fn has_entry_point(files: &[SourceFile]) -> bool {
    let mut entry_points = files.iter().flat_map(|file| &file.outline.entry_points);
    entry_points.any(|point| point.does_something)
}

fn compiles_criterion(files: &[SourceFile]) -> String {
    let names = text::list(files.iter().map(SourceFile::name), "and");
    let verb = if files.len() == 1 {
        "compiles"
    } else {
        "compile"
    };
    format!(
        "\n[[criterion]]\n\
         id = \"compiles\"\n\
         title = {}\n\
         points = 1\n\
         check = [{{ kind = \"compiles\" }}]\n",
        quoted(&format!("{names} {verb}"))
    )
}

fn suite_criterion((index, files): (usize, &Vec<String>)) -> String {
    format!(
        "\n[[criterion]]\nid = \"tests-{}\"\npoints = 10\n\n[[criterion.check]]\nkind = \"tests\"\npartial = true\nfiles = {}\n",
        index + 1,
        list_of(files)
    )
}

/// Returns an empty text if no class has a member to ask for.
fn declarations_criterion(files: &[SourceFile]) -> String {
    let mut checks = String::new();
    for outline in files.iter().map(|file| &file.outline) {
        let members = outline.definitions.members.iter();
        checks.extend(declare_check(
            None,
            members.filter(|member| member.kind == MemberKind::Method),
        ));
        for class in outline.all_classes().filter(|class| class.is_top_level()) {
            let is_asked_for = |member: &&Member| outline.module.is_none() || !member.is_field();
            checks.extend(declare_check(
                Some(&class.name),
                class.members.iter().filter(is_asked_for),
            ));
        }
    }
    if checks.is_empty() {
        return checks;
    }
    format!(
        "\n# Remove any member that your handout does not ask for.\n\
         [[criterion]]\n\
         id = \"declarations\"\n\
         points = 2\n\
         {checks}"
    )
}

fn declare_check<'a>(
    class: Option<&str>,
    members: impl Iterator<Item = &'a Member>,
) -> Option<String> {
    let signatures: Vec<String> = members
        .filter(|member| member.visibility != Visibility::Private && member.name != "main")
        .map(|member| member.signature.clone())
        .collect();
    if signatures.is_empty() {
        return None;
    }
    Some(format!(
        "\n[[criterion.check]]\n\
         kind = \"declare\"\n\
         {}\
         partial = true\n\
         members = {}\n",
        class
            .map(|name| format!("class = {}\n", quoted(name)))
            .unwrap_or_default(),
        list_of(&signatures)
    ))
}

fn behaviour_criterion(
    language: &Language,
    files: &[SourceFile],
    inputs: Option<&[String]>,
) -> String {
    let example = match language.features().calls {
        Some(calls) if !has_entry_point(files) => {
            files.iter().find_map(|file| (calls.example)(&file.outline))
        }
        _ => None,
    };
    let check = match example {
        Some(example) => format!(
            "kind = \"call\"\nsetup = {}\ncases = [{}]\n",
            quoted(&example.setup),
            quoted(&example.call)
        ),
        None => run_check(files, inputs.unwrap_or(&["...\n".to_owned()])),
    };
    format!("[[criterion]]\nid = \"behaviour\"\npoints = 7\n\n[[criterion.check]]\n{check}")
}

fn run_check(files: &[SourceFile], inputs: &[String]) -> String {
    let mut check =
        "kind = \"run\"\ncompare = \"lines\" # or exact, tokens, numeric, any-order\n".to_owned();
    let is_mentioned = |name: &&str| files.iter().any(|file| file.text.contains(name));
    for (key, usual_names) in [
        ("input_file", ["in.txt", "input.txt"]),
        ("output_file", ["out.txt", "output.txt"]),
    ] {
        if let Some(name) = usual_names.into_iter().find(is_mentioned) {
            check += &format!("{key} = \"{name}\"\n");
        }
    }
    check + &format!("cases = {}\n", list_of(inputs))
}

/// Writes a TOML list with one text on each line.
fn list_of(texts: &[String]) -> String {
    let lines: String = texts
        .iter()
        .map(|text| format!("  {},\n", quoted(text)))
        .collect();
    format!("[\n{lines}]")
}

/// A JSON string is also a TOML string, and unlike the TOML library's it always stays on one line.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
