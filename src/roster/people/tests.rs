use super::Match::{Ambiguous, ById, ByName, Nobody};
use super::{Directory, ID_HEADINGS, Match, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::Table;

fn sample_class() -> Vec<Person> {
    let email = ["ada@example.edu".to_owned()];
    vec![
        Person::student("aquill", Some("Ada Quill"), Some("101"), &email),
        Person::student("zfable", Some("Fablé, Zoë"), Some("102"), &[]),
        Person::student("stwin1", Some("Sam Twin"), Some("103"), &[]),
        Person::student("stwin2", Some("Sam Twin"), Some("104"), &[]),
        Person::student("mo", Some("Mary-Jo Ann O'Sample"), None, &[]),
    ]
}

/// Checks whom each row of each CSV text is matched with in [`sample_class`].
fn check(cases: &[(&str, &[Match])]) {
    let class = sample_class();
    for (csv, expected) in cases {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), csv).unwrap();
        let table = Table::read(file.path(), &[ID_HEADINGS, NAME_HEADINGS].concat(), "").unwrap();
        let rows = table.rows.iter();
        let people: Vec<Person> = rows.map(|row| Person::from_row(&table, row)).collect();
        assert_eq!(Directory::new(&class).find_all(&people), *expected, "{csv}");
    }
}

#[test]
fn any_id_matches_however_it_is_written() {
    check(&[
        ("Username\naquill", &[ById(0)]),
        ("Username\n AQuill ", &[ById(0)]),
        ("Student\naquill", &[ById(0)]),
        ("SIS User ID\n102", &[ById(1)]),
        ("Email address\nAda@Example.edu", &[ById(0)]),
        ("OrgDefinedId\n#102", &[ById(1)]),
        ("Student\n'mo", &[ById(4)]),
        ("ID\n１０２", &[ById(1)]),
        ("Identifier\nParticipant 103", &[ById(2)]),
        ("ID\n102.0", &[ById(1)]),
        ("ID;Name\n102,00;", &[ById(1)]),
        ("Identifier\n103.0", &[ById(2)]),
        ("ID\n102.5", &[Nobody]),
        ("ID\n10", &[Nobody]),
    ]);
}

#[test]
fn a_name_matches_in_either_order_and_without_punctuation() {
    check(&[
        ("Name\nAda Quill", &[ByName(0)]),
        ("Name\n\"Quill, Ada\"", &[ByName(0)]),
        ("Name\nQUILL ADA", &[ByName(0)]),
        ("Name\nZoë Fablé", &[ByName(1)]),
        ("First name,Surname\nAda,Quill", &[ByName(0)]),
        ("Last Name,Given name\nOSample,Mary Jo Ann", &[ByName(4)]),
        ("Name\nAda", &[Nobody]),
        ("Last name\nQuill", &[Nobody]),
        ("Name\n???", &[Nobody]),
    ]);
}

#[test]
fn accents_count_but_their_encoding_does_not() {
    check(&[
        ("Name\nZoe\u{308} Fable\u{301}", &[ByName(1)]),
        ("Name\nZOË FABLÉ", &[ByName(1)]),
        ("Name\nZoe Fable", &[Nobody]),
    ]);
}

#[test]
fn ids_outrank_names() {
    check(&[
        ("ID,Name\n102,Ada Quill", &[ById(1)]),
        ("ID,Name\n104,Sam Twin", &[ById(3)]),
        // An id from an unknown system rules nobody out, but another id from the same LMS does.
        ("ID,Name\n999,Ada Quill", &[ByName(0)]),
        ("Identifier,Name\nParticipant 999,Ada Quill", &[Nobody]),
    ]);
}

#[test]
fn names_differ_unless_one_has_every_word_of_the_other() {
    for (in_download, listed, differs) in [
        ("quillada", "Quill, Ada", false),
        ("Ada Quill", "Quill, Ada Mary", false),
        ("Ada (Addy) Quill", "Quill, Addy", false),
        ("fablezoe", "Fablé, Zoë", false),
        ("fablzo", "Fablé, Zoë", false),
        ("Ada Quill", "101", false),
        ("quilladamary", "Ada Quill", false),
        ("Ada OQuill", "O'Quill, Ada", false),
        ("Chris Quill", "Quill, Christopher", false),
        ("Ann Lee", "Annabel Leeson", true),
        ("Li An", "Julian Sample", true),
        ("Ann Lee", "Joanne Leeson", true),
        ("leesonjoanne", "Lee, Ann", true),
        ("Team Quill", "Ada Quill", true),
        ("Bo Quill", "Ada Quill", true),
        ("A", "Ada Quill", true),
        ("Команда A", "Ada Quill", true),
        ("Ada Quill", "Пример, Ada", true),
        ("teamone", "Quill, Ada", true),
        ("甲组", "乙丙", true),
    ] {
        let submitter = Person::student("key", Some(in_download), Some("101"), &[]);
        let listed = Person::from_id_or_name(listed);
        assert_eq!(submitter.is_named_unlike(&listed), differs, "{in_download}");
    }
}

#[test]
fn a_row_that_fits_two_people_is_ambiguous() {
    check(&[
        ("Name\nSam Twin", &[Ambiguous]),
        ("ID,Username,Name\n101,zfable,Ada Quill", &[Ambiguous]),
    ]);
}

#[test]
fn two_rows_that_fit_one_person_are_ambiguous_unless_just_one_has_the_id() {
    check(&[
        ("Name\nAda Quill\nQuill Ada", &[Ambiguous, Ambiguous]),
        ("ID\n101\n102\naquill", &[Ambiguous, ById(1), Ambiguous]),
        ("ID,Name\n999,Ada Quill\n101,Ada Quill", &[Nobody, ById(0)]),
    ]);
}

#[test]
fn a_user_who_names_no_single_student_is_told_why() {
    let class = sample_class();
    let directory = Directory::new(&class);
    assert_eq!(directory.find_by_id_or_name("quill, ada").unwrap(), 0);
    assert_eq!(directory.find_by_id_or_name("104").unwrap(), 3);
    for (typed, phrase) in [
        ("Sam Twin", "more than one student is called `Sam Twin`"),
        ("aqiull", "did you mean `aquill`?"),
        ("Nemo Nobody", "no student is called `Nemo Nobody`"),
    ] {
        let message = directory.find_by_id_or_name(typed).unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn a_students_key_names_them_even_if_it_is_anothers_login() {
    let uploaded = Person::student("quillada-7", Some("Ada Quill"), Some("7"), &["ada".into()]);
    let emailed = Person::student("ada", None, None, &[]);
    let directory = Directory::new(&[uploaded, emailed]);
    assert_eq!(directory.find_by_id_or_name("ada").unwrap(), 1);
    assert_eq!(directory.find_by_id_or_name("quillada-7").unwrap(), 0);
}
