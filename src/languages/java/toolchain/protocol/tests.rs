use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::tags::{no_window, record, value};
use super::*;
use crate::model::observation::{Ending, Missing, NoWindow};
use crate::model::value::Value;

const MARKER: Marker = Marker::SAMPLE;

fn framed(tag: u8, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as i64).to_be_bytes();
    [MARKER.bytes(), &[tag], &length, body].concat()
}

/// Feeds `stream` to a reader in pieces. Returns the output, and each other record with the length
/// of the output before it.
fn read(stream: &[u8], piece_length: usize) -> (Vec<u8>, Vec<(usize, Record)>) {
    let mut reader = RecordReader::new(MARKER);
    let mut output = Vec::new();
    let mut records = Vec::new();
    for piece in stream.chunks(piece_length) {
        reader.feed(piece);
        while let Some(record) = reader.next_record() {
            match record {
                Record::Output(bytes) => output.extend(bytes),
                Record::Garbled => return (output, vec![(0, Record::Garbled)]),
                other => records.push((output.len(), other)),
            }
        }
    }
    output.extend(reader.rest());
    (output, records)
}

/// Returns output that often looks like the start of a marker.
fn output() -> impl Strategy<Value = Vec<u8>> {
    let marker_start = (1..15_usize).prop_map(|length| MARKER.bytes()[..length].to_vec());
    let piece = prop_oneof![vec(any::<u8>(), 0..9), marker_start];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn output_and_records_survive_any_cutting(
        before in output(),
        after in output(),
        status in 0..256_i64,
        piece_length in 1..40_usize,
    ) {
        let exited = framed(record::EXITED, &status.to_be_bytes());
        let stream = [before.clone(), exited, after.clone()].concat();
        let record = (before.len(), Record::Ended(Ending::Exited(status as i32)));
        prop_assert_eq!(read(&stream, piece_length), ([before, after].concat(), vec![record]));
    }

    #[test]
    fn any_body_is_one_record_or_garbled(
        tag in select(b"RKSEXVMWTZBFP!?".to_vec()),
        body in vec(prop_oneof![Just(0), Just(value::LIST_START), any::<u8>()], 0..64),
    ) {
        let (output, records) = read(&framed(tag, &body), 7);
        prop_assert_eq!((output.len(), records.len()), (0, 1));
    }
}

#[test]
fn well_formed_records_are_read() {
    let text = |text: &str| [&(text.len() as i64).to_be_bytes(), text.as_bytes()].concat();
    let list = [value::LIST_START, value::NULL, value::LIST_END];
    let missing = |member: &str| [text("shapes.Outer$Box"), text(member)].concat();
    let class = || "Box".to_owned();
    let cases = [
        (
            record::RETURNED,
            list.to_vec(),
            Ending::Returned(Value::List(vec![Value::Null])),
        ),
        (
            record::MISSING,
            missing(""),
            Ending::Missing(Missing::Class(class())),
        ),
        (
            record::MISSING,
            missing("<init>"),
            Ending::Missing(Missing::Constructor { class: class() }),
        ),
        (
            record::NO_WINDOW,
            vec![no_window::NEVER_SHOWN],
            Ending::NoWindow(NoWindow::NeverShown),
        ),
    ];
    for (tag, body, ending) in cases {
        assert_eq!(read(&framed(tag, &body), 7).1, [(0, Record::Ended(ending))]);
    }
}

#[test]
fn impossible_lengths_and_depths_are_garbled() {
    let huge = i64::MAX.to_be_bytes();
    let streams = [
        [MARKER.bytes(), &[record::STDERR], &huge].concat(),
        framed(record::RETURNED, &[value::LIST_START; 100_000]),
        framed(record::BUILD_FAILED, &huge),
    ];
    for stream in streams {
        assert_eq!(read(&stream, 4096).1, [(0, Record::Garbled)]);
    }
}
