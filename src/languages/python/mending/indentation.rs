//! Proposes to move a line, or a run of lines, to a depth that the lines around it have.

use std::collections::BTreeSet;

use crate::languages::mending::{Code, Cost, Edit, Slip};
use crate::support::text;

const USUAL_STEP: &str = "    ";
/// The depths of so many lines above the error are proposed.
const MAX_LINES_RECALLED: usize = 60;

/// `base` is added to the cost of every edit.
pub fn propose(slip: &Slip<'_>, base: Cost) -> Vec<Edit> {
    let code = slip.code;
    let starts = statement_starts(code);
    let mut edits = Vec::from_iter(
        [4, 8]
            .into_iter()
            .filter_map(|width| spaces_for_tabs(code, &starts, width)),
    );
    let ends_with_heading =
        code.text_before(code.tokens.len()) == ":" && slip.line >= code.line_of(code.tokens.len());
    let position = if ends_with_heading {
        starts.len()
    } else {
        starts.partition_point(|index| code.line_of(*index) < slip.line)
    };
    let mut base = base;
    if slip.says(&["expected an indented block"])
        && let Some(heading) = position.checked_sub(1).map(|above| starts[above])
    {
        let next = starts.get(position).copied();
        let last_line = code.line_of(next.unwrap_or(code.tokens.len()) - 1);
        // What stands apart from the heading, or starts something new, was not meant as its block.
        let is_left_empty = next.is_none_or(|next| {
            code.line_of(next) > last_line + 1
                || ["def", "class", "elif", "else", "except"].contains(&code.text(next))
        });
        let filler = format!("{}{USUAL_STEP}pass", margin_at(code, heading));
        let edit = code.insert_line(last_line + 1, &filler, if is_left_empty { 0 } else { 8 });
        edits.push(edit.described("The block is empty. Until you write it, put `pass` here."));
        base += if is_left_empty { 4 } else { 0 };
    }
    let mut margins = BTreeSet::from_iter(
        starts[position.saturating_sub(MAX_LINES_RECALLED)..starts.len().min(position + 2)]
            .iter()
            .map(|index| margin_at(code, *index).to_owned()),
    );
    if let Some(above) = position
        .checked_sub(1)
        .map(|above| margin_at(code, starts[above]))
    {
        margins.insert(format!(
            "{above}{}",
            if above.contains('\t') {
                "\t"
            } else {
                USUAL_STEP
            }
        ));
    }
    // The slip may be on the line above, or on an earlier one that left this line's block too soon.
    let own_margin = code.margin_of(slip.line).len();
    let further_out = starts[..position]
        .iter()
        .rposition(|index| margin_at(code, *index).len() < own_margin);
    for (moved, extra_cost) in [
        (Some(position), 0),
        (position.checked_sub(1), 2),
        (further_out, 4),
    ] {
        let Some(rest) = moved
            .and_then(|moved| starts.get(moved..))
            .filter(|rest| !rest.is_empty())
        else {
            continue;
        };
        let old = margin_at(code, rest[0]);
        let is_odd = starts
            .iter()
            .filter(|index| margin_at(code, **index) == old)
            .count()
            == 1;
        let cost = base + extra_cost + if is_odd { 0 } else { 3 };
        let run = rest
            .iter()
            .take_while(|index| margin_at(code, **index).starts_with(old))
            .count();
        for margin in margins.iter().filter(|margin| *margin != old) {
            let cost = cost + margin.len().abs_diff(old.len()) / 3;
            edits.extend(shift(code, &rest[..1], margin, cost));
            edits.extend(shift(code, &rest[..run], margin, cost + 3));
        }
    }
    edits
}

fn margin_at<'a>(code: &Code<'a>, index: usize) -> &'a str {
    code.margin_of(code.line_of(index))
}

/// Returns the first token of each line that does not continue an earlier one.
fn statement_starts(code: &Code<'_>) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut depth = 0_usize;
    for index in code.all() {
        let token = code.tokens[index];
        let is_at_margin = code
            .file
            .line_span(token.line)
            .is_some_and(|line| line.start + margin_at(code, index).len() == token.start);
        if depth == 0 && is_at_margin && code.text_before(index) != "\\" {
            starts.push(index);
        }
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    starts
}

/// Gives the first of the lines this `margin`, and moves the others with it.
fn shift(code: &Code<'_>, starts: &[usize], margin: &str, cost: Cost) -> Option<Edit> {
    let old_length = margin_at(code, *starts.first()?).len();
    let each = starts.iter().filter_map(|index| {
        let start = code.file.line_span(code.line_of(*index))?.start;
        Some(code.change(start..start + old_length, margin, cost))
    });
    let others = match starts.len() {
        1 => String::new(),
        count => format!(
            ", and move the next {} with it",
            text::count(count - 1, "statement")
        ),
    };
    let width = text::count(
        margin.len(),
        if margin.contains('\t') {
            "tab"
        } else {
            "space"
        },
    );
    Some(
        each.reduce(Edit::and)?
            .described(format!("Start this line with {width}{others}.")),
    )
}

fn spaces_for_tabs(code: &Code<'_>, starts: &[usize], width: usize) -> Option<Edit> {
    let has_spaces = starts
        .iter()
        .any(|index| margin_at(code, *index).contains(' '));
    let with_tabs = starts
        .iter()
        .copied()
        .filter(|index| has_spaces && margin_at(code, *index).contains('\t'));
    let each = with_tabs.map(|index| {
        let (margin, end) = (margin_at(code, index), code.tokens[index].start);
        code.change(
            end - margin.len()..end,
            &margin.replace('\t', &" ".repeat(width)),
            width / 4,
        )
    });
    let description =
        format!("Indent with {width} spaces in place of each tab, in the whole file.");
    Some(each.reduce(Edit::and)?.described(description))
}
