//! Takes submissions through building, running, judging and scoring. It prints nothing, and reaches
//! a language only through the traits in `languages`.

mod builder;
mod cache;
mod class;
mod compile;
mod context;
mod grade;
mod instructor_program;
mod kept_results;
pub mod mutants;
mod own_data;
mod prepare;
mod repair;
mod runner;
pub mod self_test;
mod suite;
mod target;
pub mod verify;

pub use cache::{observations_folder, root as cache_folder};
pub use class::{GradingJob, grade_all, grade_one};
pub use context::{EngineSettings, GradingContext};
pub use grade::GradeOptions;
pub use prepare::{PreparationFailure, prepare, read_reference, reference_hash};
