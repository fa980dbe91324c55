//! Takes submissions through building, running, judging and scoring. It prints nothing, and reaches
//! a language only through the traits in `languages`.

mod builder;
mod cache;
mod class;
mod context;
mod grade;
mod instructor_program;
mod prepare;
mod runner;
mod target;
pub mod verify;

pub use cache::{observations_folder, root as cache_folder};
pub use class::{Work, grade_all};
pub use context::{EngineSettings, GradingContext};
pub use grade::Fate;
pub use prepare::{Unprepared, prepare};
