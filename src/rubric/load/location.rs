//! Where a value was written in a rubric file.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A place in a TOML document, and the value that is written there.
#[derive(Clone, Copy)]
pub struct TomlLocation<'a> {
    pub value: Option<&'a DeValue<'a>>,
    /// The number of bytes before it in the document.
    pub offset: usize,
}

impl<'a> TomlLocation<'a> {
    pub fn of(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            value: Some(value.get_ref()),
            offset: value.span().start,
        }
    }

    pub fn without_value(offset: usize) -> Self {
        Self {
            value: None,
            offset,
        }
    }

    /// Returns the location of a key's value. A key that is absent has the offset of its table.
    pub fn key(self, key: &str) -> Self {
        match self.value.and_then(|value| value.get(key)) {
            Some(value) => Self::of(value),
            None => Self::without_value(self.offset),
        }
    }

    /// Returns the location of a list's item. A value that stands for a list of one is its own
    /// item.
    pub fn item(self, index: usize) -> Self {
        match self.value.and_then(|value| value.get(index)) {
            Some(value) => Self::of(value),
            None => self,
        }
    }

    /// Pairs each of the `items` that were read from this list with its location.
    pub fn locate_each<T>(
        self,
        items: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = (T, Self)> {
        let numbered = items.into_iter().enumerate();
        numbered.map(move |(index, item)| (item, self.item(index)))
    }

    pub fn has(self, key: &str) -> bool {
        self.key(key).value.is_some()
    }

    pub fn is_empty_list(self) -> bool {
        let list = self.value.and_then(DeValue::as_array);
        list.is_some_and(|items| items.is_empty())
    }

    /// Returns a copy of the table that is here, or an empty table if there is none.
    pub fn to_table(self) -> DeTable<'a> {
        let table = self.value.and_then(DeValue::as_table);
        table.cloned().unwrap_or_default()
    }

    /// Returns the number of its line, counted from 1.
    pub fn line_in(self, source: &str) -> usize {
        let bytes_before = source.bytes().take(self.offset);
        1 + bytes_before.filter(|byte| *byte == b'\n').count()
    }
}
