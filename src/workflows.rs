//! What each command does, apart from its arguments and its printing. A workflow takes plain data,
//! returns plain data, and tells a [`Listener`] of its progress, so any front end can call it.

pub mod appeal;
pub mod check;
pub mod doctor;
pub mod drop;
pub mod export;
mod grading;
pub mod init;
pub mod mark;
pub mod merge;
pub mod new_assignment;
pub mod pack;
pub mod review;
pub mod run;
mod sandboxing;
mod saved_results;
mod saving;
pub mod similar;
pub mod verify;

use std::path::Path;

pub use sandboxing::{RunSettings, SandboxChoice};
pub use saved_results::SavedResults;
pub use saving::{SaveOutcome, ScoreChange};

/// A front end, as a workflow sees it. Events may come from several threads.
pub trait Listener: Sync {
    fn on_event(&self, event: Event<'_>);
}

pub enum Event<'a> {
    /// The user should know this, but the work goes on.
    Notice(&'a str),
    /// The marks in this file are being applied.
    UsingMarks(&'a Path),
    /// The user named no rubric, and this one was found.
    FoundRubric(&'a Path),
    /// A long stage begins, which has this many submissions or mutants to grade.
    StageBegan(Stage, usize),
    ItemGraded,
    StageEnded,
}

#[derive(Clone, Copy)]
pub enum Stage {
    CheckingReference,
    Grading,
    GradingMutants,
}

/// Does `work` as one stage, which ends whether the work succeeds or fails.
fn in_stage<T>(
    listener: &dyn Listener,
    stage: Stage,
    item_count: usize,
    work: impl FnOnce() -> T,
) -> T {
    listener.on_event(Event::StageBegan(stage, item_count));
    let outcome = work();
    listener.on_event(Event::StageEnded);
    outcome
}
