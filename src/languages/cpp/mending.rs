//! The words and headers with which C++ is mended, and the slips that C does not have.

use crate::languages::c_family::mending::{self, Headers, LEXICON, stage_of};
use crate::languages::mending::names::Dictionary;
use crate::languages::mending::{Edit, Mending, Slip};

pub static MENDING: Mending = Mending {
    lexicon: &LEXICON,
    // Each attempt takes far longer than in the other languages.
    attempts: 12,
    stage_of,
    propose,
    set_aside: None,
};

static DICTIONARY: Dictionary = Dictionary {
    keywords: "auto bool break case catch char class const continue default delete do double else \
        enum false float for if int long namespace new nullptr private protected public return short \
        sizeof static struct switch template this throw true try typedef unsigned using virtual void \
        while",
    library: "abs at back begin cerr cin clear close cout empty end endl erase find fixed front getline \
        ifstream insert length map max min ofstream open pop_back pow printf push_back scanf set \
        setprecision setw size sort sqrt std stoi string substr swap to_string vector",
    borrowed: &[
        ("elif", "else if"),
        ("elseif", "else if"),
        ("boolean", "bool"),
        ("null", "nullptr"),
        ("std : cout", "std::cout"),
        ("std : cin", "std::cin"),
        ("std : endl", "std::endl"),
    ],
};

const HEADERS: Headers = &[
    ("algorithm", "find max_element min_element reverse sort"),
    ("cassert", "assert"),
    ("climits", "INT_MAX INT_MIN"),
    ("cmath", "M_PI ceil fabs floor pow round sqrt"),
    ("cstdio", "printf scanf"),
    ("cstdlib", "exit rand srand"),
    ("cstring", "memset strcmp strcpy strlen"),
    ("ctime", "time"),
    ("fstream", "fstream ifstream ofstream"),
    ("iomanip", "setfill setprecision setw"),
    ("iostream", "cerr cin cout endl fixed"),
    ("limits", "numeric_limits"),
    ("map", "map"),
    ("memory", "make_shared make_unique shared_ptr unique_ptr"),
    ("numeric", "accumulate"),
    ("queue", "priority_queue queue"),
    ("set", "set"),
    ("sstream", "istringstream ostringstream stringstream"),
    ("stack", "stack"),
    ("string", "getline stoi string to_string"),
    ("unordered_map", "unordered_map"),
    ("vector", "vector"),
];

fn propose(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let mut edits = mending::propose(slip, &DICTIONARY, HEADERS);
    for index in mending::unknown_names(slip) {
        let mut standard_names = HEADERS.iter().flat_map(|(_, names)| names.split(' '));
        if standard_names.any(|name| name == code.text(index))
            && code.text_before(index) != ":"
            && slip.count_of("using") == 0
        {
            let line = mending::line_after_includes(slip);
            edits.push(code.insert_line(line, "using namespace std;", 2));
            // Someone who writes `std::` elsewhere has only forgotten it here.
            edits.push(code.insert_before(
                index,
                "std::",
                if slip.count_of("std") > 0 { 1 } else { 6 },
            ));
        }
    }
    edits.extend(for_streams(slip));
    if slip.says(&["non-static member function", "overloaded function"]) {
        let members = slip
            .tokens_on_line()
            .filter(|index| code.text_before(*index) == "." && code.text(index + 1) != "(");
        edits.extend(members.map(|index| code.insert_after(index, "()", 2)));
    }
    edits
}

/// Mends the arrows on a line that reads or prints.
fn for_streams(slip: &Slip<'_>) -> Vec<Edit> {
    let code = slip.code;
    let line = slip.tokens_on_line();
    let has = |stream: &str| line.clone().any(|index| code.text(index) == stream);
    let (right, wrong) = match (has("cout") || has("cerr"), has("cin")) {
        (true, false) => ("<<", "> >"),
        (false, true) => (">>", "< <"),
        _ => return Vec::new(),
    };
    let reversed = Vec::from_iter(line.clone().filter(|index| code.has_phrase(*index, wrong)));
    let mut edits = Vec::from_iter(code.replace_each(&reversed, 2, right, 1));
    let half = &right[..1];
    for index in line {
        let cost = 3 + slip.distance_to(index);
        if code.is_operand(index) && code.is_operand(index + 1) && !code.ends_line(index) {
            edits.push(code.insert_after(index, &format!(" {right}"), cost));
        } else if code.text(index) == half
            && code.text_before(index) != half
            && code.text(index + 1) != half
        {
            edits.push(code.replace(index..index + 1, right, cost));
        }
    }
    edits
}
