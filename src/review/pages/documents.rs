//! Works out how a student's written work is shown.

use serde::Serialize;

use super::PageContext;
use crate::model::results::{DocumentKind, GradedSubmission};
use crate::support::{paths, text};

const MAX_SHOWN_CHARS: usize = 100_000;

#[derive(Serialize)]
pub struct ShownDocument {
    label: String,
    kind: Option<DocumentKind>,
    /// It has none if the results folder lacks the file.
    address: Option<String>,
    text: Option<String>,
}

pub fn shown(context: &PageContext<'_>, graded: &GradedSubmission) -> Vec<ShownDocument> {
    let mut shown = Vec::new();
    for (document, number) in graded.documents.iter().flatten().zip(1..) {
        let kind = DocumentKind::of(&document.path);
        let name = document.stored_name.as_deref();
        let name = name.filter(|name| context.review.document_path(name).is_some());
        let content = name
            .filter(|_| kind == Some(DocumentKind::Text))
            .and_then(|name| context.review.document(name));
        shown.push(ShownDocument {
            // A document is often named after its author.
            label: if context.hides_names {
                format!("document-{number}.{}", paths::ending(&document.path))
            } else {
                text::one_line(&document.path)
            },
            kind,
            address: name.map(|name| format!("documents/{name}")),
            text: content.map(|bytes| text::clip(&text::decode(&bytes).0, MAX_SHOWN_CHARS)),
        });
    }
    shown
}
