//! Writes the HTML pages. They load nothing from the network, and the templates escape every value.
//! `grader review` builds its pages from the same parts.

pub mod class;
pub mod listing;
pub mod similar;
pub mod student;

use std::sync::LazyLock;

use minijinja::{Environment, Value};
use quick_xml::escape::escape;

use crate::support::text;
pub use class::class_report;
pub use student::{for_staff, for_student};

pub const STYLE_SHEET: &str = include_str!("html/style.css");
pub const SIMILAR_STYLE_SHEET: &str = include_str!("html/similar.css");
pub const TABLE_SCRIPT: &str = include_str!("html/table.js");

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = templates_with(&[
        ("class.html", include_str!("html/class.html")),
        ("similar.html", include_str!("html/similar.html")),
        ("student.html", include_str!("html/student.html")),
    ]);
    for (name, source) in [
        ("style_sheet", STYLE_SHEET),
        ("similar_style_sheet", SIMILAR_STYLE_SHEET),
        ("table_script", TABLE_SCRIPT),
    ] {
        templates.add_global(name, Value::from_safe_string(source.to_owned()));
    }
    templates
});

/// Returns the shared parts, together with these templates, each of which is a name and a source.
pub fn templates_with(pages: &[(&'static str, &'static str)]) -> Environment<'static> {
    let parts = [
        ("parts.html", include_str!("html/parts.html")),
        ("class_parts.html", include_str!("html/class_parts.html")),
        (
            "similar_parts.html",
            include_str!("html/similar_parts.html"),
        ),
    ];
    let mut templates = Environment::new();
    for (name, source) in parts.iter().chain(pages) {
        templates
            .add_template(name, source)
            .expect("the templates are fixed");
    }
    templates.add_filter("with_code_spans", with_code_spans);
    templates.add_filter("counted", |number: usize, noun: &str| {
        text::count(number, noun)
    });
    templates.add_filter("with_caret", with_caret);
    templates.add_function("line_anchor", listing::line_anchor);
    templates.add_function("legend", student::legend);
    templates
}

fn render_template(name: &str, values: Value) -> String {
    TEMPLATES
        .get_template(name)
        .and_then(|template| template.render(values))
        .expect("the templates are fixed")
}

/// Escapes `text`, and shows what is between backticks as code if the backticks are all in pairs.
fn with_code_spans(text: &str) -> Value {
    if !text.matches('`').count().is_multiple_of(2) {
        return text.into();
    }
    let mut html = String::new();
    for (index, piece) in text.split('`').enumerate() {
        let is_between_backticks = index % 2 == 1;
        if is_between_backticks {
            html += &format!("<code>{}</code>", escape(piece));
        } else {
            html += &escape(piece);
        }
    }
    Value::from_safe_string(html)
}

/// Escapes a line of source, and marks the character with the index `caret`, which may be the one
/// after its end.
fn with_caret(source: &str, caret: usize) -> Value {
    let mut characters = source.chars();
    let before: String = characters.by_ref().take(caret).collect();
    let pointed_at = characters.next().unwrap_or(' ').to_string();
    Value::from_safe_string(format!(
        "{}<span class=\"caret\">{}</span>{}",
        escape(before),
        escape(pointed_at),
        escape(characters.as_str())
    ))
}
