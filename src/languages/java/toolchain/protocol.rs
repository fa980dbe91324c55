//! The wire format between the grader and its JVMs. Numbers are 8 bytes, big-endian; bytes and
//! text have their length first. The JVM's side is in `Input.java` and `Message.java`.
//!
//! A JVM's stdout is the program's own output with records in between: a marker, a kind, a length
//! and a body. The program can write there too, so nothing read from it is trusted to be well formed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use crate::languages::java::simple_name;
use crate::model::build::{Build, CompileError};
use crate::model::observation::{Action, Ending, Frame, Missing, NoWindow, Request, Thrown, Value};
use crate::model::picture::{Picture, Size};
use crate::model::script::{Expression, Script};

const MARKER_LENGTH: usize = 16;
const MOST_RECORD_BYTES: usize = 64 << 20;

/// Starts every record. It is random, so that no output is mistaken for one.
#[derive(Debug, Clone, Copy)]
pub struct Marker([u8; MARKER_LENGTH]);

impl Marker {
    /// No text holds this byte, and a marker only starts with it, so markers cannot overlap.
    const FIRST: u8 = 0xfe;

    pub fn random() -> Self {
        let mut bytes = [Self::FIRST; MARKER_LENGTH];
        for (index, byte) in bytes.iter_mut().enumerate().skip(1) {
            *byte = RandomState::new().hash_one(index) as u8 & 0x7f;
        }
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

pub fn compile(release: u32, jars: &[String], files: &BTreeMap<String, String>) -> Vec<u8> {
    let mut out = Writer::default();
    out.tag(b'C')
        .number(release.into())
        .texts(jars)
        .count(files.len());
    for (name, text) in files {
        out.text(name).text(text);
    }
    out.0
}

/// Gives the shared JVM the classes, by binary name, for the cases that follow.
pub fn load(classes: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut out = Writer::default();
    out.tag(b'L').count(classes.len());
    for (name, code) in classes {
        out.text(name).bytes(code);
    }
    out.0
}

pub fn host_case(request: &Request) -> Vec<u8> {
    let mut out = Writer::default();
    out.tag(b'C')
        .streams(request)
        .text(&request.stdin)
        .action(&request.action);
    out.0
}

/// The file that tells a JVM of its one case. Its stdin is the real one.
pub fn plain_case(marker: Marker, own_classes: &[String], request: &Request) -> Vec<u8> {
    let mut out = Writer(marker.0.to_vec());
    out.texts(own_classes)
        .streams(request)
        .action(&request.action);
    out.0
}

#[derive(Default)]
struct Writer(Vec<u8>);

/// How a script's names are to be sent.
struct Names<'a> {
    classes: &'a BTreeMap<String, String>,
    spellings: &'a BTreeMap<String, Vec<String>>,
}

impl Writer {
    fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    fn number(&mut self, number: i64) -> &mut Self {
        self.0.extend(number.to_be_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.number(count as i64)
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    fn texts(&mut self, texts: &[String]) -> &mut Self {
        texts
            .iter()
            .fold(self.count(texts.len()), |out, text| out.text(text))
    }

    fn streams(&mut self, request: &Request) -> &mut Self {
        self.number(request.keyboard.into())
            .number(request.record_typing.into())
    }

    fn action(&mut self, action: &Action) -> &mut Self {
        match action {
            Action::Run { entry, args } => self.tag(b'R').text(entry).texts(args),
            Action::Call {
                script,
                classes,
                spellings,
            } => self.script(script, &Names { classes, spellings }),
            Action::Draw {
                candidates, sizes, ..
            } => {
                self.tag(b'D').texts(candidates).count(sizes.len());
                sizes
                    .iter()
                    .fold(self, |out, size| out.count(size.width).count(size.height))
            }
        }
    }

    fn script(&mut self, script: &Script, names: &Names<'_>) -> &mut Self {
        self.tag(b'S').count(script.statements.len());
        for statement in &script.statements {
            self.text(statement.variable.as_deref().unwrap_or_default())
                .expression(&statement.expression, names);
        }
        self
    }

    fn expression(&mut self, expression: &Expression, names: &Names<'_>) -> &mut Self {
        let class = |name: &str| {
            let (element, dimensions) = name.split_at(name.find('[').unwrap_or(name.len()));
            format!(
                "{}{dimensions}",
                names.classes.get(element).map_or(element, String::as_str)
            )
        };
        let children: Vec<&Expression> = match expression {
            Expression::Null => return self.tag(b'n'),
            Expression::Bool(value) => return self.tag(b'b').number((*value).into()),
            Expression::Int(value) => return self.tag(b'i').number((*value).into()),
            Expression::Long(value) => return self.tag(b'j').number(*value),
            Expression::Double(value) => {
                return self.tag(b'f').number(value.to_bits().cast_signed());
            }
            Expression::Char(value) => return self.tag(b'c').number(u32::from(*value).into()),
            Expression::Text(value) => return self.tag(b's').text(value),
            Expression::Variable(name) => return self.tag(b'$').text(name),
            Expression::LatestObject => return self.tag(b'@'),
            Expression::Class(name) => return self.tag(b'C').text(&class(name)),
            Expression::Constant { class: owner, name } => {
                return self
                    .tag(b'.')
                    .text(name)
                    .count(1)
                    .tag(b'C')
                    .text(&class(owner));
            }
            Expression::List(items) => {
                self.tag(b'l');
                items.iter().collect()
            }
            Expression::Array { type_name, items } => {
                self.tag(b'[').text(&class(type_name));
                items.iter().collect()
            }
            Expression::New { class: name, args } => {
                self.tag(b'N').text(&class(name));
                args.iter().collect()
            }
            Expression::Call {
                target,
                method,
                args,
            } => {
                let others = names.spellings.get(method).map_or(&[][..], Vec::as_slice);
                self.tag(b'(')
                    .texts(&[std::slice::from_ref(method), others].concat());
                std::iter::once(&**target).chain(args).collect()
            }
        };
        children
            .iter()
            .fold(self.count(children.len()), |out, child| {
                out.expression(child, names)
            })
    }
}

#[derive(Debug, PartialEq)]
pub enum Record {
    /// The program's own output.
    Output(Vec<u8>),
    /// The JVM has started.
    Ready,
    /// A line of stdin was read.
    Typed,
    /// A statement of a script begins.
    Statement,
    Stderr(Vec<u8>),
    Picture(Picture),
    Ended(Ending),
    /// The shared JVM has finished a case, and may or may not be fit for another.
    Done {
        reusable: bool,
    },
    Compiled(Build),
    /// The host itself failed.
    Fault(String),
    /// What followed a marker was no record. Nothing after it can be read.
    Garbled,
}

/// Splits a JVM's stdout into records, however it is cut into pieces.
pub struct Reader {
    marker: Marker,
    pending: Vec<u8>,
    /// How much of `pending` has been read.
    start: usize,
}

impl Reader {
    pub fn new(marker: Marker) -> Self {
        Self {
            marker,
            pending: Vec::new(),
            start: 0,
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.pending.drain(..std::mem::take(&mut self.start));
        self.pending.extend(bytes);
    }

    /// At the end of the stream: output that was held back because it might have begun a marker.
    pub fn rest(&mut self) -> Vec<u8> {
        let rest = self.pending.split_off(self.start);
        if rest.len() < MARKER_LENGTH {
            rest
        } else {
            Vec::new()
        }
    }

    pub fn next_record(&mut self) -> Option<Record> {
        let unread = &self.pending[self.start..];
        let could_be_marker = |at: &usize| {
            unread[*at..]
                .iter()
                .zip(self.marker.0)
                .all(|(found, wanted)| *found == wanted)
        };
        let output = (0..unread.len())
            .filter(|at| unread[*at] == Marker::FIRST)
            .find(could_be_marker)
            .unwrap_or(unread.len());
        if output > 0 {
            self.start += output;
            return Some(Record::Output(unread[..output].to_vec()));
        }
        let mut header = Body(unread.get(MARKER_LENGTH..)?);
        let (kind, length) = (header.tag()?, header.number()?);
        let Some(length) = usize::try_from(length)
            .ok()
            .filter(|length| *length <= MOST_RECORD_BYTES)
        else {
            return Some(Record::Garbled);
        };
        let mut body = Body(header.take(length)?);
        self.start = self.pending.len() - header.0.len();
        Some(
            body.record(kind)
                .filter(|_| body.0.is_empty())
                .unwrap_or(Record::Garbled),
        )
    }
}

struct Body<'a>(&'a [u8]);

impl<'a> Body<'a> {
    fn record(&mut self, kind: u8) -> Option<Record> {
        Some(match kind {
            b'R' => Record::Ready,
            b'K' => Record::Typed,
            b'S' => Record::Statement,
            b'E' => Record::Stderr(self.bytes()?.to_vec()),
            b'P' => {
                let size = Size {
                    width: self.count()?,
                    height: self.count()?,
                };
                Record::Picture(Picture::from_runs(size, self.bytes()?.to_vec())?)
            }
            b'X' => Record::Ended(Ending::Exited(self.number()?.try_into().ok()?)),
            b'V' => Record::Ended(Ending::Returned(self.value(0)?)),
            b'M' => Record::Ended(Ending::Missing(self.missing()?)),
            b'W' => Record::Ended(Ending::NoWindow(self.no_window()?)),
            b'T' => Record::Ended(Ending::Threw(self.thrown()?)),
            b'Z' => Record::Done {
                reusable: self.number()? != 0,
            },
            b'B' => Record::Compiled(Build::Built(
                self.many(|body| Some((body.text()?, body.bytes()?.to_vec().into())))?,
            )),
            b'F' => Record::Compiled(Build::Failed(self.many(|body| {
                Some(CompileError {
                    file: body.text()?,
                    line: body.count()?,
                    column: body.count()?,
                    message: body.text()?,
                })
            })?)),
            b'!' => Record::Fault(self.text()?),
            _ => return None,
        })
    }

    fn missing(&mut self) -> Option<Missing> {
        let class = simple_name(&self.text()?).to_owned();
        Some(match self.text()? {
            name if name.is_empty() => Missing::Class(class),
            name if name == "<init>" => Missing::Constructor { class },
            name => Missing::Member { class, name },
        })
    }

    fn no_window(&mut self) -> Option<NoWindow> {
        match self.number()? {
            0 => Some(NoWindow::NeverMade),
            1 => Some(NoWindow::NeverShown),
            2 => Some(NoWindow::NeedsArguments(
                simple_name(&self.text()?).to_owned(),
            )),
            _ => None,
        }
    }

    fn thrown(&mut self) -> Option<Thrown> {
        // The exception's class comes first, and then each superclass.
        let full_names: Vec<String> = self.many(Self::text)?;
        let simple_names: Vec<String> = full_names
            .iter()
            .map(|class| simple_name(class).to_owned())
            .collect();
        Some(Thrown {
            name: simple_names
                .first()
                .map_or("an exception", String::as_str)
                .to_owned(),
            type_names: [full_names, simple_names].concat(),
            message: self.text()?,
            frames: self.many(|body| {
                Some(Frame {
                    file: body.text()?,
                    line: body.count()?,
                    method: body.text()?,
                })
            })?,
        })
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        Some(match self.tag()? {
            b'v' => Value::Void,
            b'n' => Value::Null,
            b'b' => Value::Bool(self.number()? != 0),
            b'i' => Value::Int(self.number()?),
            b'f' => Value::Float(f64::from_bits(self.number()?.cast_unsigned())),
            b'c' => Value::Char(
                char::from_u32(self.number()?.try_into().ok()?)
                    .unwrap_or(char::REPLACEMENT_CHARACTER),
            ),
            b's' => Value::Text(self.text()?),
            b'o' => Value::Object(self.text()?),
            b'[' if depth < 32 => {
                let mut items = Vec::new();
                while *self.0.first()? != b']' {
                    items.push(self.value(depth + 1)?);
                }
                self.tag()?;
                Value::List(items)
            }
            _ => return None,
        })
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn tag(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    fn number(&mut self) -> Option<i64> {
        Some(i64::from_be_bytes(self.take(8)?.try_into().ok()?))
    }

    fn count(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    fn text(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(self.bytes()?).into_owned())
    }

    fn many<T, C: FromIterator<T>>(
        &mut self,
        mut one: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<C> {
        (0..self.count()?).map(|_| one(self)).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const MARKER: Marker = Marker(*b"\xfeabcdefghijklmno");

    fn framed(kind: u8, body: &[u8]) -> Vec<u8> {
        let mut out = Writer(MARKER.0.to_vec());
        out.tag(kind).bytes(body);
        out.0
    }

    /// The output, and each other record with the length of the output before it.
    fn read(stream: &[u8], piece: usize) -> (Vec<u8>, Vec<(usize, Record)>) {
        let (mut reader, mut output, mut records) = (Reader::new(MARKER), Vec::new(), Vec::new());
        for bytes in stream.chunks(piece) {
            reader.feed(bytes);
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

    /// Output that often looks like the start of a marker.
    fn output() -> impl Strategy<Value = Vec<u8>> {
        let piece = prop_oneof![
            vec(any::<u8>(), 0..9),
            (1..15_usize).prop_map(|length| MARKER.0[..length].to_vec())
        ];
        vec(piece, 0..6).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn output_and_records_survive_any_cutting(before in output(), after in output(), status in 0..256_i64, piece in 1..40_usize) {
            let stream = [before.clone(), framed(b'X', &status.to_be_bytes()), after.clone()].concat();
            let record = (before.len(), Record::Ended(Ending::Exited(status as i32)));
            prop_assert_eq!(read(&stream, piece), ([before, after].concat(), vec![record]));
        }

        #[test]
        fn any_body_is_one_record_or_garbled(kind in prop::sample::select(b"RKSEXVMWTZBFP!?".to_vec()), body in vec(prop_oneof![Just(0), Just(b'['), any::<u8>()], 0..64)) {
            let (output, records) = read(&framed(kind, &body), 7);
            prop_assert_eq!((output.len(), records.len()), (0, 1));
        }
    }

    #[test]
    fn impossible_lengths_and_depths_are_garbled() {
        let huge = [MARKER.bytes(), b"E", &i64::MAX.to_be_bytes()].concat();
        for stream in [
            huge,
            framed(b'V', &[b'['; 100_000]),
            framed(b'F', &i64::MAX.to_be_bytes()),
        ] {
            assert_eq!(read(&stream, 4096).1, [(0, Record::Garbled)]);
        }
    }
}
