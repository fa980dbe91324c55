//! What a language reports about the style of a file: its indentation, names and comments.

pub struct Indentation {
    /// How many lines start a statement or close a block.
    pub lines: usize,
    pub lapses: Vec<Lapse>,
    /// How many lapses there would be if the file's width were taken to be the most favourable one.
    pub fewest_lapses: usize,
}

/// A line whose indentation does not follow the nesting.
pub struct Lapse {
    pub line: usize,
    /// The indentation that the line has, in columns.
    pub found: usize,
    /// The indentation that it should have, in columns.
    pub wanted: usize,
}

/// A name that a file declares.
pub struct Identifier<'a> {
    pub name: &'a str,
    /// What feedback calls the thing that it names: `class` or `variable`, for instance.
    pub role: &'static str,
    pub line: usize,
    /// The conventional spelling, if the name is not spelled so.
    pub conventional_name: Option<String>,
}

/// A block comment, or line comments on neighbouring lines.
pub struct Comment {
    pub text: String,
    /// The text without the lines that an editor put there.
    pub own_text: String,
    /// Whether it is where a header goes. In a module, that is above all code but the imports.
    pub is_above_class: bool,
    /// Whether it is a block that opens the file apart from the class, as an editor's banner does.
    pub is_placed_like_banner: bool,
    /// Whether it says something, and is neither disabled code nor text that an editor put there.
    pub is_prose: bool,
}
