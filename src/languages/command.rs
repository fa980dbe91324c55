//! Builds and runs programs in any language but Java, from a description that is only data. It reports
//! what happened and knows nothing of answers or marks.

mod installed;
mod messages;
mod running;

use serde::Serialize;

use crate::model::language::Language;
pub use installed::Installed;

/// In a command, `{main}` is the file to start from, `{sources}` is all the files to compile, and
/// `{out}` is the folder that a build writes to and a run finds the result in.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Toolchain {
    pub language: Language,
    pub extensions: Vec<String>,
    /// Empty where there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Folders that the tools read, beside those they are installed in.
    pub readable: Vec<String>,
}

/// A built-in language.
struct Recipe {
    language: Language,
    /// The names that its tool goes by. The first is the one in the commands.
    tools: &'static [&'static str],
    /// Arguments that make the tool print its real folders, since what is on PATH may be only a shim
    /// that reads the user's settings.
    locate: &'static [&'static str],
    build: &'static str,
    run: &'static str,
    install: &'static str,
}

const RECIPES: &[Recipe] = &[
    Recipe {
        language: Language::Rust,
        tools: &["rustc"],
        locate: &["--print", "sysroot"],
        // As `cargo run` builds: overflow panics, which is what the student saw at home.
        build: "rustc --edition 2021 --crate-name program --error-format short -A warnings -C strip=symbols -C codegen-units=1 -o {out}/program.exe {main}",
        run: "{out}/program.exe",
        install: "Install Rust from https://rustup.rs",
    },
    Recipe {
        language: Language::Python,
        tools: &["python3", "python", "py"],
        locate: &[
            "-c",
            "import sys; print(sys.prefix); print(sys.base_prefix); print(sys.executable)",
        ],
        build: "python3 -X utf8 -X pycache_prefix=../tmp -m py_compile {sources}",
        run: "python3 -X utf8 -B -s {main}",
        install: "Install Python 3 from https://www.python.org or with your package manager",
    },
    Recipe {
        language: Language::C,
        tools: &["cc", "gcc", "clang"],
        locate: &[],
        build: "cc -std=gnu17 -w -o {out}/program.exe {sources} -lm",
        run: "{out}/program.exe",
        install: "Install gcc or clang, as with `sudo apt install build-essential`",
    },
];

impl Toolchain {
    pub fn built_in(language: Language) -> Option<Self> {
        let words = |command: &str| command.split(' ').map(str::to_owned).collect();
        recipe(language).map(|recipe| Self {
            language,
            extensions: language
                .extensions()
                .iter()
                .map(|extension| (*extension).to_owned())
                .collect(),
            build: words(recipe.build),
            run: words(recipe.run),
            readable: Vec::new(),
        })
    }

    /// Whether a file is one to compile, and not one that those include.
    pub fn compiles(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(_, ending)| {
            self.extensions
                .first()
                .is_some_and(|own| own.eq_ignore_ascii_case(ending))
        })
    }
}

fn recipe(language: Language) -> Option<&'static Recipe> {
    RECIPES.iter().find(|recipe| recipe.language == language)
}
