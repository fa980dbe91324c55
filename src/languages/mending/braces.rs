//! Finds where the brace of a block is missing or surplus. A compiler notices that far too late,
//! but the indentation usually shows the place.

use super::code::quoted;
use super::{Code, Cost, Edit, Slip};

/// Each further place where braces and indentation disagree costs this much more than the last.
const COST_OF_LATER_PLACE: Cost = 3;
const MAX_PLACES: usize = 4;
/// Without help from the indentation, so many places before the error are proposed.
const MAX_BLIND_PLACES: usize = 12;

pub fn propose(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let surplus = code.surplus_of("{", "}", code.all());
    let mut edits = match surplus {
        0 => Vec::new(),
        1.. => for_unclosed_block(slip),
        _ => for_unopened_block(slip),
    };
    if surplus.abs() > 1
        && let Some(likeliest) = edits.iter_mut().min_by_key(|edit| edit.cost)
    {
        likeliest.is_one_of_several = true;
    }
    edits
}

/// Proposes the first half of moving a closing brace, in a file that has the right number.
pub fn misplaced(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let start = slip.tokens_on_line().start;
    if start == 0 || code.surplus_of("{", "}", code.all()) != 0 {
        return Vec::new();
    }
    let mut edits = vec![close_before(code, start, None, 17)];
    if code.text_before(start) == "}" {
        edits.push(code.remove(start - 1..start, 17));
    }
    edits
}

/// A line whose indentation does not fit the block that it seems to be in.
struct Disagreement {
    /// The first token of that line.
    token: usize,
    /// The brace that opens that block.
    opener: Option<usize>,
    /// Whether the line is further out than it should be, and not further in.
    is_further_out: bool,
}

fn disagreements(code: &Code<'_>) -> Vec<Disagreement> {
    let mut found = Vec::new();
    let mut openers: Vec<usize> = Vec::new();
    for index in code.all() {
        let text = code.text(index);
        let is_label = ["case", "default"].contains(&text) || code.text(index + 1) == ":";
        let opener = openers.last().copied();
        if code.starts_line(index) && text != "#" && !is_label {
            let indentation = code.indentation_at(index);
            let is_further_out =
                match opener.map(|opener| (opener, heading_indentation(code, opener))) {
                    None => (text == "}").then_some(false),
                    Some((_, heading)) if text == "}" => {
                        (indentation != heading).then_some(indentation < heading)
                    }
                    Some((opener, heading)) => {
                        let is_block_indented = code.indentation_at(opener + 1) > heading;
                        (is_block_indented && indentation <= heading).then_some(true)
                    }
                };
            found.extend(is_further_out.map(|is_further_out| Disagreement {
                token: index,
                opener,
                is_further_out,
            }));
        }
        match text {
            "{" => openers.push(index),
            "}" => drop(openers.pop()),
            _ => {}
        }
    }
    found
}

/// A heading may run over several lines, of which the first counts.
fn heading_indentation(code: &Code<'_>, opener: usize) -> usize {
    if code.starts_line(opener) || code.text_before(opener) != ")" {
        return code.indentation_at(opener);
    }
    code.indentation_at(code.partner_of(opener - 1).unwrap_or(opener))
}

fn for_unclosed_block(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    let places = disagreements(code)
        .into_iter()
        .filter(|place| place.is_further_out);
    for (rank, place) in places.take(MAX_PLACES).enumerate() {
        let cost = COST_OF_LATER_PLACE * rank + 1;
        edits.push(close_before(code, place.token, place.opener, cost));
    }
    edits.push(close_before(
        code,
        code.tokens.len(),
        last_unclosed(code),
        5,
    ));
    let line_starts = (1..=slip.at).rev().filter(|index| code.starts_line(*index));
    for (rank, index) in line_starts.take(MAX_BLIND_PLACES).enumerate() {
        edits.push(close_before(code, index, None, 6 + 2 * rank));
    }
    for index in code.indexes_of("{") {
        if code.text_before(index) == "{" {
            edits.push(code.remove(
                index..index + 1,
                if code.starts_line(index) { 12 } else { 0 },
            ));
        } else if code.text_before(index) == ";" {
            edits.push(code.remove(index..index + 1, 8));
        }
    }
    edits
}

fn last_unclosed(code: &Code<'_>) -> Option<usize> {
    let mut surplus = 0;
    code.all().rfind(|index| {
        surplus += code.surplus_of("{", "}", *index..index + 1);
        surplus > 0
    })
}

/// Closes a block before this token, which starts a line or is the one after the last.
fn close_before(code: &Code<'_>, index: usize, opener: Option<usize>, cost: Cost) -> Edit {
    let goes_on = ["else", "catch", "finally"].contains(&code.text(index));
    if goes_on {
        return code.insert_before(index, "} ", cost);
    }
    let margin = opener.map_or("", |opener| code.margin_of(code.line_of(opener)));
    let first = code.line_of(index - 1) + 1;
    let line = if index == code.tokens.len() {
        first.max(code.file.text.lines().count())
    } else {
        // A line that has only the block's margin looks as if the brace had been there.
        let has_only_margin =
            |line: &usize| !margin.is_empty() && code.file.line(*line) == Some(margin);
        (first..code.line_of(index))
            .rfind(has_only_margin)
            .unwrap_or(first)
    };
    let line = if code
        .file
        .line(line)
        .is_none_or(|text| text.trim().is_empty())
    {
        line
    } else {
        first
    };
    let edit = code.insert_line(line, &format!("{margin}}}"), cost);
    let Some(opener) = opener else {
        return edit;
    };
    let heading_end = if code.starts_line(opener) {
        opener.saturating_sub(1)
    } else {
        opener
    };
    let heading = code.source_of(code.line_around(heading_end));
    edit.described(format!(
        "Add the line `}}` here, to close {}.",
        quoted(heading)
    ))
}

fn for_unopened_block(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = Vec::new();
    let headings: Vec<usize> = code
        .all()
        .filter(|index| may_end_heading(code, *index))
        .collect();
    let places = disagreements(code)
        .into_iter()
        .filter(|place| !place.is_further_out);
    for (rank, place) in places.take(MAX_PLACES).enumerate() {
        let cost = COST_OF_LATER_PLACE * rank;
        let indentation = code.indentation_at(place.token);
        let is_level =
            |index: &usize| code.starts_line(*index) && code.indentation_at(*index) <= indentation;
        // The block that this brace closes starts on the last line that is no further in.
        if let Some(level) = (0..place.token).rev().find(is_level)
            && let Some(heading) = headings
                .iter()
                .find(|end| (level..place.token).contains(end))
        {
            edits.push(open_after(code, *heading, cost));
        }
        edits.push(code.remove(place.token..place.token + 1, cost + 4));
    }
    let earlier_headings = headings.iter().rev().filter(|index| **index <= slip.at + 1);
    for (rank, index) in earlier_headings.take(MAX_BLIND_PLACES).enumerate() {
        edits.push(open_after(code, *index, 5 + 2 * rank));
    }
    let closers = code.indexes_of("}");
    for index in &closers {
        let line = code.line_around(*index);
        if !code.starts_line(*index) && code.surplus_of("{", "}", line.start..index + 1) < 0 {
            edits.push(code.remove(*index..index + 1, 3));
        }
    }
    let earlier_closers = closers.iter().rev().filter(|index| **index <= slip.at);
    for (rank, index) in earlier_closers.take(MAX_BLIND_PLACES).enumerate() {
        edits.push(code.remove(*index..index + 1, 8 + 2 * rank));
    }
    edits
}

/// Opens a block after this token, on an empty line if one follows and other braces stand alone.
fn open_after(code: &Code<'_>, index: usize, cost: Cost) -> Edit {
    let line = code.line_of(index);
    let is_room_left = code
        .file
        .line(line + 1)
        .is_some_and(|next| next.trim().is_empty());
    let mut others = code.all().filter(|other| code.text(*other) == "{");
    if is_room_left
        && (others.clone().next().is_none() || others.any(|other| code.starts_line(other)))
    {
        code.insert_line(line + 1, &format!("{}{{", code.margin_of(line)), cost)
    } else {
        code.insert_after(index, " {", cost)
    }
}

/// Returns whether the token ends a line that could open a block, and does not.
fn may_end_heading(code: &Code<'_>, index: usize) -> bool {
    let is_directive = code.text(code.line_around(index).start) == "#";
    let goes_on = ["{", ".", "&", "|", "+", ","].contains(&code.text(index + 1));
    code.ends_line(index)
        && (code.is_word(index) || code.text(index) == ")")
        && !goes_on
        && !is_directive
}
