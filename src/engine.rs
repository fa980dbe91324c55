//! Takes submissions through building, running, judging and scoring. It prints nothing.

pub mod appeal;
mod bench;
mod cache;
mod class;
mod grade;
mod helper;
mod lab;
mod prepare;

pub use class::{Work, grade_all, in_parallel};
pub use lab::{Lab, Settings};
pub use prepare::{Unprepared, prepare};
