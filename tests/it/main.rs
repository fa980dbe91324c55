//! The integration tests run the real `grader` command. They are modules of one test binary,
//! because each further binary would have to be linked.

mod authors;
mod c_family;
mod cache;
mod causes;
mod ci;
mod common;
mod corpus;
mod data;
mod docs;
mod doctor;
mod drawings;
mod durability;
mod exports;
mod feedback;
mod instructors;
mod intake;
mod java_host;
mod java_libraries;
mod java_programs;
mod java_releases;
mod keyboard;
mod languages;
mod lms;
mod luck;
mod projects;
mod pull_requests;
mod python_calls;
mod repair;
mod returned_values;
mod rubrics;
mod sample_assignments;
mod sandbox;
mod saving;
mod students;
mod suites;
