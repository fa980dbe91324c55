//! Whole stories, told through the real command. They share one binary, since each would link again.

mod authors;
mod cache;
mod ci;
mod common;
mod corpus;
mod docs;
mod drawings;
mod durability;
mod instructors;
mod languages;
mod linux;
mod lms;
mod ordinary;
mod rubrics;
mod sandbox;
mod students;
