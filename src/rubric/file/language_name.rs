//! The value of the key `language`, whose choices come from the list of languages.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, EnumAccess, Error, VariantAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::languages::{self, Definition};

#[derive(Clone, Copy)]
pub struct LanguageName(pub &'static Definition);

static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    languages::ALL
        .iter()
        .map(|language| language.name)
        .collect()
});

/// The name is read as an enum, so that its mistakes are worded like those of other fixed choices.
impl<'de> Deserialize<'de> for LanguageName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Language", &NAMES, LanguageVisitor)
    }
}

struct LanguageVisitor;

impl<'de> Visitor<'de> for LanguageVisitor {
    type Value = LanguageName;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a language")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<LanguageName, A::Error> {
        let (LanguageVariant(definition), contents) = data.variant()?;
        contents.unit_variant()?;
        Ok(LanguageName(definition))
    }
}

struct LanguageVariant(&'static Definition);

impl<'de> Deserialize<'de> for LanguageVariant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        languages::named(&name)
            .map(Self)
            .ok_or_else(|| D::Error::unknown_variant(&name, &NAMES))
    }
}

/// The schema gives each key's default, which it can only do for a value that it can write.
impl Serialize for LanguageName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name)
    }
}

impl JsonSchema for LanguageName {
    fn schema_name() -> Cow<'static, str> {
        "Language".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let built_in: Vec<&str> = languages::built_in()
            .map(|language| language.name)
            .collect();
        let mut choices = vec![json_schema!({ "type": "string", "enum": built_in })];
        let described_languages = languages::ALL
            .iter()
            .filter(|language| !language.is_built_in());
        for described in described_languages {
            choices.push(json_schema!({
                "type": "string",
                "const": described.name,
                "description": "Built and run by the commands in `[toolchain]`.",
            }));
        }
        json_schema!({ "oneOf": choices })
    }
}
