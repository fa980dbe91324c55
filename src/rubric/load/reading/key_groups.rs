//! Reads one table into several structs.

use serde::de::{self, DeserializeOwned};
use toml::de::DeTable;

use super::read_table;
use crate::rubric::load::{Problems, TomlLocation, suggest};

/// A table whose keys are taken out group by group. The keys that no group takes are unknown.
pub struct KeyGroups<'a> {
    remaining: DeTable<'a>,
    /// The keys of all the groups so far, whether or not the table had them.
    known_keys: Vec<&'static str>,
}

impl<'a> KeyGroups<'a> {
    pub fn new(table: DeTable<'a>) -> Self {
        Self {
            remaining: table,
            known_keys: Vec::new(),
        }
    }

    /// Takes out and reads the keys that are fields of the struct `T`.
    pub fn take<T: DeserializeOwned + Default>(&mut self, problems: &mut Problems) -> T {
        let keys = field_names::<T>();
        self.known_keys.extend(keys);
        let entries = keys
            .iter()
            .filter_map(|key| self.remaining.remove_entry(*key));
        read_table(entries.collect(), problems)
    }

    /// Adds a problem for each key that is left. The problem calls the table `subject`.
    pub fn report_unknown_keys(self, subject: &str, problems: &mut Problems) {
        for key in self.remaining.keys() {
            let name: &str = key.get_ref();
            problems.add(
                TomlLocation::without_value(key.span().start),
                format!("{subject} has no key `{name}`"),
                suggest(name, self.known_keys.iter().copied()),
            );
        }
    }
}

/// Returns the field names of the struct `T`. Serde tells them only to a deserializer, so this
/// begins to deserialise a `T` from one that records the names and then fails.
fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    let _ = T::deserialize(FieldNameRecorder(&mut names));
    names
}

struct FieldNameRecorder<'a>(&'a mut &'static [&'static str]);

impl<'de> de::Deserializer<'de> for FieldNameRecorder<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only the field names are wanted"))
    }

    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
