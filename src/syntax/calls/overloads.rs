//! Chooses among functions of one name by the types of a call's arguments, where those are plain
//! to see.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use crate::syntax::{SourceFile, tree};

/// The type of an expression that is nested deeper than this is not known.
const MAX_DEPTH: usize = 8;
const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "&&", "||"];

/// What a language with overloading must say about its types.
pub struct Overloading {
    /// Reads the parameters of the function that a node defines.
    pub parameters: fn(Node<'_>, &SourceFile) -> Parameters,
    /// Returns the type of an expression that shows its own, as a literal or a cast does.
    pub evident_type: fn(Node<'_>, &SourceFile) -> Option<String>,
    /// The types of number, narrowest first. Arithmetic is done in `int` at least.
    pub numbers: &'static [&'static str],
    /// Whether a number can be passed as a narrower one.
    pub narrows_numbers: bool,
    /// Whether a class's methods stand beside those of the same name that it inherits.
    pub inherits_overloads: bool,
    /// The methods with parameters that a class has without naming a parent.
    pub methods_of_every_object: &'static [&'static str],
    pub text: &'static str,
    pub truth: &'static str,
}

pub struct Parameters {
    /// The type of an array or a pointer ends in `[]`.
    pub types: Vec<String>,
    /// How many arguments a call may give.
    pub counts: RangeInclusive<usize>,
}

/// The functions that a call's arguments suit best.
pub(super) struct Selection {
    pub functions: Vec<usize>,
    /// Whether the arguments have just the types of their parameters, so that none could suit better.
    pub is_exact: bool,
}

/// Returns the type of a variable, or of a function's result.
type TypeOfName<'t, 'a> = &'t dyn Fn(&'a str) -> Option<String>;

/// How well arguments suit parameters, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Impossible,
    /// Some parameters would need default values.
    WithDefaults,
    Possible,
    Exact,
}

impl Overloading {
    /// Returns the type of each argument where that is known, or `None` if the call shows none.
    pub(super) fn argument_types<'a>(
        &self,
        call: Node<'_>,
        file: &'a SourceFile,
        type_of_name: TypeOfName<'_, 'a>,
    ) -> Option<Vec<Option<String>>> {
        let arguments = tree::children(call.child_by_field_name("arguments")?);
        let type_of = |argument| self.type_of(argument, file, type_of_name, 0);
        Some(arguments.into_iter().map(type_of).collect())
    }

    /// Returns those of `candidates`, which are indexes into `parameters`, that fit best.
    pub(super) fn select(
        &self,
        candidates: &[usize],
        parameters: &[Parameters],
        arguments: Option<&[Option<String>]>,
    ) -> Selection {
        let Some(arguments) = arguments else {
            return Selection {
                functions: candidates.to_vec(),
                is_exact: false,
            };
        };
        let fit_of = |index: &usize| self.fit_of_all(arguments, &parameters[*index]);
        let best = candidates.iter().map(fit_of).max();
        let mut selected = candidates.to_vec();
        selected.retain(|index| best != Some(Fit::Impossible) && Some(fit_of(index)) == best);
        Selection {
            functions: selected,
            is_exact: best == Some(Fit::Exact),
        }
    }

    fn fit_of_all(&self, arguments: &[Option<String>], parameters: &Parameters) -> Fit {
        if !parameters.counts.contains(&arguments.len()) {
            return Fit::Impossible;
        }
        let fits = arguments.iter().enumerate().map(|(position, argument)| {
            match (argument, parameters.types.get(position)) {
                (Some(argument), Some(parameter)) => self.fit(argument, parameter),
                _ => Fit::Possible,
            }
        });
        let takes_any_number = *parameters.counts.end() == usize::MAX;
        let at_best = if arguments.len() < parameters.types.len() {
            Fit::WithDefaults
        } else if takes_any_number {
            Fit::Possible
        } else {
            Fit::Exact
        };
        fits.fold(at_best, Fit::min)
    }

    fn fit(&self, argument: &str, parameter: &str) -> Fit {
        if argument == parameter {
            return Fit::Exact;
        }
        let is_plain =
            |name: &str| self.rank(name).is_some() || name == self.text || name == self.truth;
        let is_possible = match (self.rank(argument), self.rank(parameter)) {
            (Some(from), Some(to)) => from < to || self.narrows_numbers,
            // Where numbers narrow, as in C, text and truth values convert to and from pointers.
            _ if self.narrows_numbers => !is_plain(argument) || !is_plain(parameter),
            _ => {
                [argument, parameter]
                    .iter()
                    .any(|name| !is_plain(name) && !name.ends_with("[]"))
                    || argument.ends_with("[]") && parameter.ends_with("[]")
            }
        };
        if is_possible {
            Fit::Possible
        } else {
            Fit::Impossible
        }
    }

    fn rank(&self, type_name: &str) -> Option<usize> {
        self.numbers.iter().position(|name| *name == type_name)
    }

    fn type_of<'a>(
        &self,
        node: Node<'_>,
        file: &'a SourceFile,
        type_of_name: TypeOfName<'_, 'a>,
        depth: usize,
    ) -> Option<String> {
        if depth > MAX_DEPTH {
            return None;
        }
        if let Some(evident) = (self.evident_type)(node, file) {
            return Some(evident);
        }
        let type_of = |inner: Option<Node<'_>>| self.type_of(inner?, file, type_of_name, depth + 1);
        let field = |name: &str| node.child_by_field_name(name);
        match node.kind() {
            "identifier" | "field_identifier" => type_of_name(file.text_of(node)),
            "parenthesized_expression" | "update_expression" => type_of(node.named_child(0)),
            "unary_expression" if field("operator")?.kind() == "!" => Some(self.truth.to_owned()),
            "unary_expression" => type_of(node.named_child(0)),
            "field_access" | "field_expression" => type_of(field("field")),
            "method_invocation" if field("object").is_none() => type_of(field("name")),
            "call_expression" => type_of(field("function").filter(|name| name.child_count() == 0)),
            "array_access" | "subscript_expression" => {
                let array = type_of(node.named_child(0))?;
                array.strip_suffix("[]").map(str::to_owned)
            }
            "binary_expression" => {
                let operands = [type_of(field("left")), type_of(field("right"))];
                self.type_of_operation(field("operator")?.kind(), &operands)
            }
            _ => None,
        }
    }

    fn type_of_operation(&self, operator: &str, operands: &[Option<String>; 2]) -> Option<String> {
        let name = if COMPARISONS.contains(&operator) {
            self.truth
        } else if operands.iter().flatten().any(|name| name == self.text) {
            self.text
        } else {
            let left = self.rank(operands[0].as_deref()?)?;
            let right = self.rank(operands[1].as_deref()?)?;
            self.numbers[left.max(right).max(self.rank("int")?)]
        };
        Some(name.to_owned())
    }
}
