//! The `draw` check, which compares a program's window with the reference's.

use std::sync::Arc;

use crate::compare::picture::ReferencePicture;
use crate::languages::features::Windows;
use crate::model::picture::Size;
use crate::support::blob::{Blob, Files};
use crate::support::limits::Limits;

/// Such a check as the instructor wrote it.
#[derive(Clone)]
pub struct WrittenDrawing {
    pub rules: Drawing,
    /// The reference's pictures, if the rubric came from a pack.
    pub pictures: Option<Vec<Arc<ReferencePicture>>>,
}

/// How a window's pictures are taken and compared.
#[derive(Clone)]
pub struct Drawing {
    pub windows: &'static Windows,
    /// The sizes at which the drawing must be right, besides the one that it opens at.
    pub resize: Vec<Size>,
    /// How far an edge may be off, as a share of the window.
    pub tolerance: f64,
    pub seed: i64,
    pub args: Vec<String>,
    /// What the program reads on stdin.
    pub input: Blob,
    /// The files in its working folder.
    pub data: Files,
    pub limits: Limits,
}
