//! Reads spreadsheets, and matches the people in them with the students of a class.

pub mod people;
pub mod spreadsheet;
