//! Compiling and running Java. It reports what happened and knows nothing of answers or marks.

mod classfile;
mod compiler;
mod jdk;
mod jvm;
mod program;
mod protocol;
mod runner;
mod runtime;

pub use compiler::Compilers;
pub use jdk::Jdk;
pub use program::Program;
pub use runner::Runner;
pub use runtime::Runtime;
