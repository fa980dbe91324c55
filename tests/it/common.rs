//! The test modules share these helpers.

mod commands;
mod course;
mod files;
pub mod linux;
mod phrases;
mod samples;
mod single_program;
mod small_class;

pub use commands::{
    CommandResult, DEADLINE, KillOnDrop, grader_command, grader_path, use_shared_cache,
};
pub use course::Course;
pub use files::{encode_latin1, encode_utf16, files_under, open_zip, repository_path, zip_of};
pub use phrases::{assert_says, says};
pub use samples::{SUM_RUBRIC, java_main, program_printing};
pub use single_program::{ADD_TWO_LINES, GradedProgram, grade_both_ways, rubric_of_checks};
pub use small_class::ADDS;
