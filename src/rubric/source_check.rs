//! The checks that only read the source, and so need no build and no preparation.

use crate::languages::features::{
    Declarations, ReadComments, ReadIdentifiers, ReadIndentation, TraceFormula,
};
use crate::syntax::constructs::Construct;
use crate::syntax::header::HeaderItem;
use crate::syntax::outline::Member;

/// A check that needs a feature of the language holds that feature.
#[derive(Clone)]
pub enum SourceCheck {
    Declare(Declaration),
    Forbid {
        constructs: Vec<Construct>,
        /// These cost nothing, but the instructor is told of them.
        flag: Vec<Construct>,
    },
    Require {
        constructs: Vec<Construct>,
        /// The method that must use them, itself or through what it calls.
        within: Option<String>,
    },
    Formula(Formula),
    Filenames,
    Header {
        items: Vec<HeaderItem>,
        read: ReadComments,
    },
    Indentation(ReadIndentation),
    Identifiers(ReadIdentifiers),
    Comments(ReadComments),
}

#[derive(Clone)]
pub struct Declaration {
    pub syntax: &'static Declarations,
    /// The class to look in. Without one, any class will do.
    pub class: Option<String>,
    /// The one class that will not do.
    pub not_in: Option<String>,
    /// The types that the class must extend or implement.
    pub parents: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Formula {
    pub trace: TraceFormula,
    pub class: String,
    pub method: String,
    pub operators: Vec<String>,
    /// The values that the method's parameter may rightly have.
    pub valid: Vec<i64>,
}
