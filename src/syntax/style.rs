//! What a language reports about the style of a file.

pub struct Indentation {
    /// How many lines start a statement or close a block.
    pub lines: usize,
    pub lapses: Vec<Lapse>,
}

pub struct Lapse {
    pub line: usize,
    /// In columns.
    pub found: usize,
    pub wanted: usize,
}

pub struct Identifier<'a> {
    pub name: &'a str,
    /// `class`, `method` or `variable`.
    pub role: &'static str,
    pub line: usize,
    /// The conventional spelling, if this is not it.
    pub better: Option<String>,
}
