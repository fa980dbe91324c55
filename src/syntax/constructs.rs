//! The constructs that a rubric can forbid or require. Each language finds them in its own way.

use std::fmt;

use crate::support::text;

/// The words with which a rubric can name one language's constructs.
pub struct ConstructWords {
    pub keywords: &'static [&'static str],
    /// Those of `?:`, `array`, `lambda` and `recursion` that the language has.
    pub features: &'static [&'static str],
    /// Words of other languages, each with the nearest that this one has.
    pub counterparts: &'static [(&'static str, &'static str)],
    /// The operators that the language writes as words, each with its word.
    pub operator_words: &'static [(&'static str, &'static str)],
}

const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "==", "!=",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Construct {
    Keyword(String),
    Operator(String),
    Conditional,
    Array,
    Lambda,
    Recursion,
    /// Making an object of a class, which a rubric writes as `new Name`.
    New(String),
    /// A call, which a rubric writes as `name()` or `Owner.name()`.
    Call {
        owner: Option<String>,
        name: String,
    },
    /// Any use of a class, which a rubric writes as `Name`.
    Name(String),
}

impl ConstructWords {
    /// Reads a construct as a rubric writes it. The error says what to write instead.
    pub fn parse(&self, written: &str) -> Result<Construct, String> {
        if let Some((operator, _)) = self
            .operator_words
            .iter()
            .find(|(_, word)| *word == written)
        {
            return Ok(Construct::Operator((*operator).to_owned()));
        }
        let is_feature = self.features.contains(&written);
        Ok(match written {
            "?:" if is_feature => Construct::Conditional,
            "array" if is_feature => Construct::Array,
            "lambda" if is_feature => Construct::Lambda,
            "recursion" if is_feature => Construct::Recursion,
            _ if self.keywords.contains(&written) => Construct::Keyword(written.to_owned()),
            _ if OPERATORS.contains(&written) => Construct::Operator(written.to_owned()),
            _ => parse_named(written).ok_or_else(|| self.suggestion_for(written))?,
        })
    }

    /// Returns what feedback calls a construct, in words that a student of the language knows.
    pub fn describe(&self, construct: &Construct) -> String {
        let word_for = |wanted: &str| {
            self.operator_words
                .iter()
                .find(|(operator, _)| *operator == wanted)
        };
        match construct {
            Construct::Operator(operator) => match word_for(operator) {
                Some((_, word)) => format!("`{word}`"),
                None => construct.to_string(),
            },
            Construct::New(class) if !self.keywords.contains(&"new") => format!("a new `{class}`"),
            _ => construct.to_string(),
        }
    }

    fn suggestion_for(&self, written: &str) -> String {
        let mut counterparts = self.counterparts.iter();
        if let Some((_, own)) = counterparts.find(|(foreign, _)| *foreign == written) {
            return format!(
                "write `{own}`, which is the nearest that the language has, or remove it"
            );
        }
        let nearest = text::nearest(written, self.keywords.iter().chain(self.features).copied());
        // Any two short words are near each other.
        match nearest.filter(|_| written.len() > 2) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "write a keyword ({}), an operator, {}, a type's name with its capital, or a call \
                 such as `sort()`",
                text::code_list(self.keywords, "or"),
                text::code_list(self.features, "or")
            ),
        }
    }
}

/// Reads a construct that names a class or a function.
fn parse_named(written: &str) -> Option<Construct> {
    if is_name(written) && written.starts_with(char::is_uppercase) {
        return Some(Construct::Name(written.to_owned()));
    }
    // A name in a namespace, such as `std::vector`, need not start with a capital.
    if let Some((namespace, rest)) = written.split_once("::")
        && is_name(namespace)
    {
        return parse_named(rest)
            .or_else(|| is_name(rest).then(|| Construct::Name(rest.to_owned())));
    }
    if let Some(class) = written.strip_prefix("new ").filter(|class| is_name(class)) {
        return Some(Construct::New(class.to_owned()));
    }
    let path = written.strip_suffix("()")?;
    let (owner, name) = match path.rsplit_once('.') {
        Some((owner, name)) => (Some(owner), name),
        None => (None, path),
    };
    if !is_name(name) || !owner.is_none_or(is_name) {
        return None;
    }
    Some(Construct::Call {
        owner: owner.map(str::to_owned),
        name: name.to_owned(),
    })
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Returns the name or keyword that `text` ends with, which is empty if it ends with neither.
pub fn last_word(text: &str) -> &str {
    let mut words = text.rsplit(|character| !is_name_character(character));
    words.next().unwrap_or_default()
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyword(word) | Self::Operator(word) | Self::Name(word) => write!(f, "`{word}`"),
            Self::Conditional => f.write_str("`?:`"),
            Self::Array => f.write_str("an array"),
            Self::Lambda => f.write_str("a lambda"),
            Self::Recursion => f.write_str("recursion"),
            Self::New(class) => write!(f, "`new {class}`"),
            Self::Call {
                owner: Some(owner),
                name,
            } => write!(f, "`{owner}.{name}()`"),
            Self::Call { owner: None, name } => write!(f, "`{name}()`"),
        }
    }
}

/// Returns all that could be a name in `text`, even within comments and strings.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_name_character(character))
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: ConstructWords = ConstructWords {
        keywords: &["while"],
        features: &[],
        counterparts: &[],
        operator_words: &[],
    };

    #[test]
    fn a_misspelt_construct_gets_a_suggestion() {
        assert_eq!(
            WORDS.parse("whlie"),
            Err("did you mean `while`?".to_owned())
        );
    }

    #[test]
    fn only_well_formed_names_are_constructs() {
        for written in ["ArrayList", "new Color", "sort()", "Arrays.sort()"] {
            let construct = WORDS.parse(written).unwrap();
            assert_eq!(construct.to_string(), format!("`{written}`"));
        }
        for written in [
            "",
            "list",
            "new ",
            "new 2D",
            "()",
            "a.b.c()",
            "sort(x)",
            "Two Words",
        ] {
            assert!(WORDS.parse(written).is_err(), "{written}");
        }
    }
}
