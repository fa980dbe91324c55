//! Finds the parts of source that are shown in colour.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

use super::Grammar;

/// These are tree-sitter's names, and the style sheet has a colour for each.
const KINDS: [&str; 7] = [
    "comment", "constant", "function", "keyword", "number", "string", "type",
];

/// A query takes longer to compile than to run, so each is kept.
static CONFIGURATIONS: Mutex<BTreeMap<&[&str], Arc<HighlightConfiguration>>> =
    Mutex::new(BTreeMap::new());

pub struct ColouredSpan {
    pub bytes: Range<usize>,
    pub kind: &'static str,
}

/// Returns the spans in order. They do not overlap.
pub fn spans(grammar: &Grammar, source: &str) -> Vec<ColouredSpan> {
    let configuration = CONFIGURATIONS
        .lock()
        .entry(grammar.highlight_queries)
        .or_insert_with(|| configure(grammar))
        .clone();
    let mut highlighter = Highlighter::new();
    let events = highlighter.highlight(&configuration, source.as_bytes(), None, |_| None);
    let mut open_kinds = Vec::new();
    let mut spans = Vec::new();
    for event in events.into_iter().flatten().map_while(Result::ok) {
        match event {
            HighlightEvent::HighlightStart(highlight) => open_kinds.push(KINDS[highlight.0]),
            HighlightEvent::HighlightEnd => drop(open_kinds.pop()),
            HighlightEvent::Source { start, end } => {
                spans.extend(open_kinds.last().map(|kind| ColouredSpan {
                    bytes: start..end,
                    kind,
                }));
            }
        }
    }
    spans
}

fn configure(grammar: &Grammar) -> Arc<HighlightConfiguration> {
    let query = grammar.highlight_queries.concat();
    let mut configuration =
        HighlightConfiguration::new((grammar.parser)(), "source", &query, "", "")
            .expect("a grammar's own queries fit it");
    configuration.configure(&KINDS);
    Arc::new(configuration)
}
