//! Takes submissions through building, running, judging and scoring. It prints nothing.

mod bench;
mod cache;
mod class;
mod grade;
mod helper;
mod lab;
mod prepare;
pub mod verify;

pub use class::{Work, grade_all};
pub use grade::Fate;
pub use lab::{Lab, Settings};
pub use prepare::{Unprepared, prepare};
