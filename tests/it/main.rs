//! Whole stories, told through the real command. They share one binary, since each would link again.

mod ci;
mod common;
mod corpus;
mod drawings;
mod instructors;
mod sandbox;
mod students;
