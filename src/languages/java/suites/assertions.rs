//! Finds the expected and the actual value in the failure of an assertion.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::observation::Thrown;
use crate::model::suite::{Compared, TestOutcome};

/// How JUnit, AssertJ and Hamcrest word a difference. `note` is all that comes before it.
static DIFFERENCES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"expected: ?<(?<expected>.*)> but was: ?<(?<actual>.*)>",
        r"expected: (?<expected>.*)\n but was: (?<actual>.*)",
        r"Expecting:\s*<(?<actual>.*)>\s*to be equal to:\s*<(?<expected>.*)>\s*but was not\.",
        r"Expected: (?:is )?(?<expected>[<\x22].*)\n +but: was (?<actual>.*)",
    ]
    .map(|difference| {
        Regex::new(&format!(r"(?s)^(?<note>.*?){difference}\s*$")).expect("the pattern is fixed")
    })
});

/// `sides` has the expected and the actual value if the exception held them. Its message may have
/// them only in a shortened form.
pub fn failure(mut thrown: Thrown, sides: Vec<String>) -> TestOutcome {
    let mut compared = <[String; 2]>::try_from(sides)
        .ok()
        .map(|[expected, actual]| Compared { expected, actual });
    let message = thrown.message.clone();
    let found = DIFFERENCES
        .iter()
        .find_map(|difference| difference.captures(&message));
    if let Some(found) = &found {
        compared.get_or_insert_with(|| Compared {
            expected: found["expected"].to_owned(),
            actual: found["actual"].to_owned(),
        });
    }
    // Two objects may differ though they look alike, and only the message can then say how.
    compared = compared.filter(|sides| sides.expected != sides.actual);
    if let Some(found) = found.filter(|_| compared.is_some()) {
        found["note"]
            .trim_end_matches([' ', '=', '>', ',', ';', '\n'])
            .clone_into(&mut thrown.message);
    }
    TestOutcome::Failed { thrown, compared }
}
