use super::{Mark, Marks, MarksFile, Record};
use crate::support::error::Error;

/// Returns the text of a marks file after `change` has been saved to it.
fn saved(source: &str, change: impl FnOnce(&mut Marks)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("marks.toml");
    std::fs::write(&path, source).unwrap();
    let mut file = MarksFile::open(&path).unwrap();
    let updated = file.update(|marks| {
        change(marks);
        Ok::<(), Error>(())
    });
    updated.unwrap();
    assert_eq!(Marks::read(&path).unwrap(), *file.marks());
    std::fs::read_to_string(&path).unwrap()
}

fn total_for(student: &str, points: &str) -> Record {
    Record::Mark(Mark {
        assignment: "sum".to_owned(),
        student: student.to_owned(),
        points: points.parse().ok(),
        ..Mark::default()
    })
}

#[test]
fn a_file_without_comments_is_sorted_and_tidied() {
    let before = "version=1
[[mark]]
points = 2.50
comment = 'See #3'
student = 'bo'
assignment = 'sum'
";
    let after = r#"version = 1

[[mark]]
assignment = "sum"
student = "ada"
points = 1

[[mark]]
assignment = "sum"
student = "bo"
points = 2.5
comment = "See #3"
"#;
    assert_eq!(
        saved(before, |marks| drop(marks.insert(total_for("ada", "1")))),
        after
    );
}

#[test]
fn comments_stay_with_their_marks() {
    let before = r#"# Marks for the spring term.

version = 1 # Leave this.

# Cy appealed.
[[mark]] # Beside Cy.
assignment = "sum"
student = "cy"
# Above Cy's points.
points = 3 # Beside Cy's points.
# Below Cy.

# Above Ada.
[[mark]]
assignment = "sum"
student = "ada"
points = 1
# Below Ada."#;
    let after = r#"# Marks for the spring term.

version = 1 # Leave this.

# Above Ada.
[[mark]]
assignment = "sum"
student = "ada"
points = 1
# Below Ada.

[[mark]]
assignment = "sum"
student = "bo"
points = 2

# Cy appealed.
[[mark]] # Beside Cy.
assignment = "sum"
student = "cy"
# Above Cy's points.
points = 4 # Beside Cy's points.
# Below Cy.
"#;
    let change = |marks: &mut Marks| {
        marks.insert(total_for("bo", "2"));
        marks.insert(total_for("cy", "4"));
    };
    assert_eq!(saved(before, change), after);
    assert_eq!(saved(&before.replace('\n', "\r\n"), change), after);
    assert_eq!(saved(after, |_| {}), after);
}

#[test]
fn the_comments_of_a_removed_mark_go_to_the_end() {
    let before = r#"version = 1

# Above Ada.
[[mark]]
assignment = "sum"
student = "ada"
points = 1 # Beside Ada.

# At the end.
"#;
    let after = "version = 1\n\n# Above Ada.\n# Beside Ada.\n# At the end.\n";
    let clear = |marks: &mut Marks| assert!(marks.remove(&total_for("ada", "")).is_some());
    assert_eq!(saved(before, clear), after);
    assert_eq!(saved(after, |_| {}), after);
}

#[test]
fn comments_among_inline_tables_go_to_the_end() {
    let before = "version = 1
# One.
mark = [ # Two.
  { assignment = 'sum', # Three.
    student = 'ada' # Four.
  }, # Five.
] # Six.
";
    let after = r#"version = 1

[[mark]]
assignment = "sum"
student = "ada"

# One.
# Two.
# Three.
# Four.
# Five.
# Six.
"#;
    assert_eq!(saved(before, |_| {}), after);
}
