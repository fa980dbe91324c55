//! Writes the HTML pages. They load nothing from the network, and the templates escape every value.

mod class;
mod student;

use std::sync::LazyLock;

use minijinja::{Environment, Value};
use quick_xml::escape::escape;

pub use class::class_report;
pub use student::{for_staff, for_student};

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    for (name, source) in [
        ("style.css", include_str!("html/style.css")),
        ("table.js", include_str!("html/table.js")),
        ("parts.html", include_str!("html/parts.html")),
        ("class.html", include_str!("html/class.html")),
        ("student.html", include_str!("html/student.html")),
    ] {
        templates
            .add_template(name, source)
            .expect("the templates are fixed");
    }
    templates.add_filter("with_code_spans", with_code_spans);
    templates
});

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
