//! Edits the heading of a method, or sets its body aside. It goes by tokens, since the body may not parse.

use crate::languages::mending::{Code, Edit, SET_ASIDE_MARK, Slip, names};
use crate::model::build::CompileError;
use crate::syntax::outline::Member;

/// The indexes of a method's tokens.
struct Method {
    name: usize,
    /// The `{` that opens its body.
    opener: usize,
    closer: usize,
}

/// Returns the outermost method or constructor whose body holds the token at `index`.
fn method_around(code: &Code<'_>, index: usize) -> Option<Method> {
    let mut open = Vec::new();
    for at in 0..index {
        match code.text(at) {
            "{" => open.push(at),
            "}" => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().find_map(|opener| {
        let mut heading = (0..opener).rev();
        let last =
            heading.find(|at| !code.is_word(*at) && ![",", "."].contains(&code.text(*at)))?;
        let name = code.partner_of(last)?.checked_sub(1)?;
        let is_method = code.text(last) == ")"
            && code.is_word(name)
            && !["record", "new"].contains(&code.text_before(name));
        let closer = code.partner_of(opener)?;
        is_method.then_some(Method {
            name,
            opener,
            closer,
        })
    })
}

/// Every line keeps its number. With a brace too few or too many, no body's end can be trusted.
pub fn set_aside(code: &Code<'_>, error: &CompileError) -> Option<Edit> {
    if code.surplus_of("{", "}", code.all()) != 0 {
        return None;
    }
    let method = method_around(code, code.token_at(error))?;
    let name = code.text(method.name);
    let body = code.source_of(method.opener..method.closer + 1);
    let line_ends = "\n".repeat(body.matches('\n').count());
    let mark = format!("\"{SET_ASIDE_MARK}{name}\"");
    let thrower = format!(
        "{{ java.lang.System.err.println({mark}); throw new LinkageError({mark});{line_ends}}}"
    );
    let edit = Edit {
        line: code.line_of(method.name),
        ..code.replace(method.opener..method.closer + 1, &thrower, 0)
    };
    (body != thrower).then(|| edit.described(format!("`{name}` has an error, and was set aside.")))
}

pub fn declare_exception(slip: &Slip<'_>) -> Option<Edit> {
    let code = slip.code;
    let full_name = slip
        .message
        .strip_prefix("unreported exception ")?
        .split(';')
        .next()?;
    let simple_name = full_name.rsplit('.').next()?;
    let package = full_name.strip_suffix(simple_name)?;
    let is_known = package == "java.lang."
        || slip.count_of(simple_name) > 0
        || code.file.text.contains(&format!("{package}*"));
    let name = if is_known { simple_name } else { full_name };
    let method = method_around(code, slip.at)?;
    let lead = if code.text_before(method.opener) == ")" {
        " throws"
    } else {
        ","
    };
    let edit = code.insert_after(method.opener - 1, &format!("{lead} {name}"), 2);
    Some(edit.described(format!(
        "Declare that `{}` `throws {name}`, at the end of its heading.",
        code.text(method.name)
    )))
}

/// The message is as in `non-static method twice(int) cannot be referenced from a static context`.
pub fn make_static(slip: &Slip<'_>) -> Vec<Edit> {
    let index = slip.at + usize::from(slip.code.text(slip.at) == ".");
    let name = slip.code.text(index);
    let mut edits = Vec::new();
    for code in slip.own {
        let members = code
            .file
            .outline
            .classes
            .iter()
            .flat_map(|class| &class.members);
        // An object's fields are not to be shared, unless they are constants.
        let may_be_static = |member: &&Member| {
            member.name == name && !member.is_static && (!member.is_field() || member.is_final)
        };
        for member in members.filter(may_be_static) {
            let is_type =
                |index: &usize| !["public", "protected", "private"].contains(&code.text(*index));
            let type_name = code.tokens_on(member.line).find(is_type);
            edits.extend(type_name.map(|index| code.insert_before(index, "static ", 3)));
        }
    }
    edits
}

/// The heading is that of a misnamed constructor, or of a method.
pub fn for_missing_return_type(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let name = code.text(slip.at);
    let mut edits = Vec::new();
    for class in &code.file.outline.classes {
        if let Some(cost) = names::cost_of_respelling(name, &class.name) {
            let is_file_named_so = code.file.is_named(name);
            edits.push(code.replace(
                slip.at..slip.at + 1,
                &class.name,
                cost + 2 * usize::from(is_file_named_so),
            ));
            edits.extend(names::renamings(slip, &class.name, name, cost + 1));
        }
    }
    let returns_a_value = |method: Method| {
        (method.opener..method.closer)
            .any(|index| code.text(index) == "return" && code.text(index + 1) != ";")
    };
    let opener = (slip.at..code.tokens.len()).find(|index| code.text(*index) == "{");
    let method = opener.and_then(|opener| method_around(code, opener + 1));
    let types: &[&str] = if method.is_some_and(returns_a_value) {
        &["int", "boolean", "double", "String"]
    } else {
        &["void"]
    };
    edits.extend(
        types
            .iter()
            .map(|type_name| code.insert_before(slip.at, &format!("{type_name} "), 6)),
    );
    edits
}
