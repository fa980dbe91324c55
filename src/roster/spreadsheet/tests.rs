use super::Table;
use crate::support::error::Error;

fn read(content: &[u8]) -> Result<Table, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), content).unwrap();
    Table::read(file.path(), &["name", "points"], "")
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let cases: [(&[u8], usize); 7] = [
        ("Name,Points\nZoë,7\n".as_bytes(), 2),
        ("\u{feff}Name;Points\r\nZoë;7\r\n".as_bytes(), 2),
        ("NAME | points\rZoë | 7".as_bytes(), 2),
        ("Name,Points\n\n,\n\"Zoë\",\"7\"\n,\n".as_bytes(), 4),
        ("Name,Sample course\n\nName,Points\nZoë,7\n".as_bytes(), 4),
        (b"Name,Points\nZo\xEB,7\n", 2),
        (&utf16("\u{feff}Name\tPoints\r\nZoë\t7\r\n"), 2),
    ];
    for (content, line) in cases {
        let table = read(content).unwrap();
        let [row] = &table.rows[..] else {
            panic!("not one row in {content:?}");
        };
        assert_eq!(table.cell(row, &["name"]), Some("Zoë"), "{content:?}");
        assert_eq!(table.cell(row, &["points"]), Some("7"), "{content:?}");
        assert_eq!(row.line, line, "{content:?}");
    }
}

#[test]
fn a_file_that_would_be_misread_is_refused() {
    for (content, phrase) in [
        ("PK\x03\x04", "is a workbook"),
        ("Colour,Size\nred,7\n", "has no row of headings"),
        ("Name,Points\nQuill, Ada,7\n", ":2: this row's cells"),
        ("Name,Points\nBo,1\n\"Ada,7\nCy,2\n", ":3: this row's cells"),
    ] {
        let message = read(content.as_bytes()).err().unwrap().to_string();
        assert!(message.contains(phrase), "{message}");
    }
}
