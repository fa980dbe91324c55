//! A first rubric, written from a model answer.

use std::fmt::Write;

use crate::languages::Language;
use crate::syntax::SourceFile;
use crate::syntax::outline::Visibility;

/// Guesses at what a program reads, each as two inputs, shortest first.
pub fn guessed_inputs() -> impl Iterator<Item = Vec<String>> {
    let numbers = |count: usize, between: &str| {
        [
            [3, 1, 4, 1, 5, 9, 2, 6, 5, 3],
            [2, 7, 5, 8, 2, 8, 1, 8, 2, 8],
        ]
        .map(|all| all.map(|number| number.to_string())[..count].join(between) + "\n")
        .into()
    };
    let by_count = [1, 2, 3, 4, 6, 10]
        .into_iter()
        .flat_map(move |count| [numbers(count, "\n"), numbers(count, " ")]);
    [vec![String::new()]]
        .into_iter()
        .chain(by_count)
        .chain([vec!["ABC\n".to_owned(), "XYZ\n".to_owned()]])
}

pub fn has_main(files: &[SourceFile]) -> bool {
    files
        .iter()
        .any(|file| !file.outline.entry_points.is_empty())
}

/// With no `inputs`, the check of behaviour is left as a comment.
pub fn rubric(
    name: &str,
    language: &Language,
    files: &[SourceFile],
    inputs: Option<&[String]>,
) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let features = language.features();
    let language = language.definition.name;
    let names: Vec<&str> = files.iter().map(SourceFile::name).collect();
    let mut out = format!(
        "# Answers come from reference/{name}/. After each change, run `grader verify {name}`.\n\
         version = 1\ntitle = {}\nlanguage = \"{language}\"\n\n\
         [[criterion]]\nid = \"compiles\"\ntitle = {}\npoints = 1\ncheck = [{{ kind = \"compiles\" }}]\n",
        quoted(name),
        quoted(&format!(
            "{} {}",
            crate::support::text::list(&names, "and"),
            if names.len() == 1 {
                "compiles"
            } else {
                "compile"
            }
        )),
    );
    let classes = files
        .iter()
        .flat_map(|file| &file.outline.classes)
        .filter(|class| features.declarations.is_some() && class.is_top_level());
    let (mut declarations, mut example) = (String::new(), None);
    for class in classes {
        let members: Vec<_> = class
            .members
            .iter()
            .filter(|member| member.visibility != Visibility::Private && member.name != "main")
            .collect();
        if !members.is_empty() {
            let list: String = members
                .iter()
                .map(|member| format!("  {},\n", quoted(&member.to_string())))
                .collect();
            let _ = write!(
                declarations,
                "\n[[criterion.check]]\nkind = \"declare\"\nclass = {}\npartial = true\nmembers = [\n{list}]\n",
                quoted(&class.name)
            );
            example = example.or_else(|| (features.calls?.example)(class));
        }
    }
    if !declarations.is_empty() {
        out += "\n# Remove any member that your handout does not ask for.\n[[criterion]]\nid = \"declarations\"\npoints = 2\n";
        out += &declarations;
    }
    let mut check =
        "[[criterion]]\nid = \"behaviour\"\npoints = 7\n\n[[criterion.check]]\n".to_owned();
    if let Some(example) = example.filter(|_| !has_main(files)) {
        let _ = writeln!(
            check,
            "kind = \"call\"\nsetup = {}\ncases = [{}]",
            quoted(&example.setup),
            quoted(&example.call)
        );
    } else {
        check += "kind = \"run\"\ncompare = \"lines\" # or exact, tokens, numeric, any-order\n";
        for (key, usual) in [
            ("input_file", ["in.txt", "input.txt"]),
            ("output_file", ["out.txt", "output.txt"]),
        ] {
            let used = usual
                .into_iter()
                .find(|name| files.iter().any(|file| file.text.contains(name)));
            used.into_iter()
                .for_each(|name| check += &format!("{key} = \"{name}\"\n"));
        }
        let cases: String = inputs
            .unwrap_or(&["...\n".to_owned()])
            .iter()
            .map(|input| format!("  {},\n", quoted(input)))
            .collect();
        let _ = writeln!(check, "cases = [\n{cases}]");
    }
    match inputs {
        Some(_) => {
            out + "\n# Each case is what is typed. Add your own, and hide one with { input = \"...\", hidden = true }.\n"
                + &check
        }
        None => {
            out + "\n# Fill in the dots, and remove the # from these lines.\n"
                + &check
                    .lines()
                    .map(|line| format!("# {line}").trim_end().to_owned() + "\n")
                    .collect::<String>()
        }
    }
}
