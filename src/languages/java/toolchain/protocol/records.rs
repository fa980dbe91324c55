//! Reads what a JVM sends to the grader.

use super::tags::{no_window, record, test_end, value};
use crate::languages::frames::{FrameReader, Marker, Piece};
use crate::languages::java::simple_name;
use crate::languages::java::suites::assertions;
use crate::languages::test_log::TestEvent;
use crate::model::build::{Build, CompileError};
use crate::model::observation::{Ending, Frame, Missing, NoWindow, Thrown};
use crate::model::picture::{Picture, Size};
use crate::model::suite::{TestName, TestOutcome};
use crate::model::value::{Field, Instance, Value};

const MAX_LIST_DEPTH: usize = 32;

#[derive(Debug, PartialEq)]
pub enum Record {
    /// Some of the program's own output.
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
    /// A shared JVM has finished a case, and may or may not be fit for another.
    Done {
        reusable: bool,
    },
    Compiled(Build),
    Test(TestEvent),
    /// The host itself failed.
    Fault(String),
    /// What followed a marker was no record. Nothing after it can be read.
    Garbled,
}

/// Splits a JVM's stdout into records, however it is cut into pieces.
pub struct RecordReader(FrameReader);

impl RecordReader {
    pub fn new(marker: Marker) -> Self {
        Self(FrameReader::new(marker))
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    /// At the end of the stream, returns the output that was held back.
    pub fn rest(&mut self) -> Vec<u8> {
        self.0.rest()
    }

    /// Returns `None` until enough bytes have been fed for a whole record.
    pub fn next_record(&mut self) -> Option<Record> {
        Some(match self.0.next_piece()? {
            Piece::Output(bytes) => Record::Output(bytes),
            Piece::Garbled => Record::Garbled,
            Piece::Frame { tag, body } => {
                let mut fields = FieldReader(body);
                let record = fields.record(tag);
                record
                    .filter(|_| fields.0.is_empty())
                    .unwrap_or(Record::Garbled)
            }
        })
    }
}

/// Takes fields from the start of some bytes. Each method returns `None` if they are malformed.
struct FieldReader<'a>(&'a [u8]);

impl<'a> FieldReader<'a> {
    fn record(&mut self, tag: u8) -> Option<Record> {
        Some(match tag {
            record::READY => Record::Ready,
            record::TYPED => Record::Typed,
            record::STATEMENT => Record::Statement,
            record::STDERR => Record::Stderr(self.bytes()?.to_vec()),
            record::PICTURE => Record::Picture(self.picture()?),
            record::EXITED => Record::Ended(Ending::Exited(self.number()?.try_into().ok()?)),
            record::RETURNED => Record::Ended(Ending::Returned(self.returned()?)),
            record::MISSING => Record::Ended(Ending::Missing(self.missing()?)),
            record::NO_WINDOW => Record::Ended(Ending::NoWindow(self.no_window()?)),
            record::THREW => Record::Ended(Ending::Threw(self.thrown()?)),
            record::DONE => Record::Done {
                reusable: self.number()? != 0,
            },
            record::BUILT => Record::Compiled(Build::Built(self.list(Self::class_file)?)),
            record::BUILD_FAILED => {
                Record::Compiled(Build::Failed(self.list(Self::compile_error)?))
            }
            record::TEST_BEGAN => Record::Test(TestEvent::Begin {
                test: TestName {
                    id: self.list(Self::text)?,
                    name: self.text()?,
                    title: self.text()?,
                    groups: self.list(Self::text)?,
                },
                is_group: self.number()? != 0,
            }),
            record::TEST_ENDED => Record::Test(TestEvent::End {
                id: self.list(Self::text)?,
                outcome: self.test_outcome()?,
            }),
            record::FAULT => Record::Fault(self.text()?),
            _ => return None,
        })
    }

    fn test_outcome(&mut self) -> Option<TestOutcome> {
        Some(match self.tag()? {
            test_end::PASSED => TestOutcome::Passed,
            test_end::SKIPPED => TestOutcome::Skipped,
            test_end::FAILED => assertions::failure(self.thrown()?, self.list(Self::text)?),
            test_end::THREW => TestOutcome::Threw(self.thrown()?),
            test_end::TIMED_OUT => TestOutcome::TimedOut,
            test_end::MISFIT => TestOutcome::Misfit(self.count()?),
            _ => return None,
        })
    }

    fn picture(&mut self) -> Option<Picture> {
        let size = Size {
            width: self.count()?,
            height: self.count()?,
        };
        Picture::from_runs(size, self.bytes()?.to_vec())
    }

    fn class_file(&mut self) -> Option<(String, serde_bytes::ByteBuf)> {
        Some((self.text()?, self.bytes()?.to_vec().into()))
    }

    fn compile_error(&mut self) -> Option<CompileError> {
        Some(CompileError {
            file: self.text()?,
            line: self.count()?,
            column: self.count()?,
            message: self.text()?,
        })
    }

    /// The JVM sends a class and a member. It calls a constructor `<init>`, and sends no member if
    /// the class itself is missing.
    fn missing(&mut self) -> Option<Missing> {
        let class = simple_name(&self.text()?).to_owned();
        let name = self.text()?;
        Some(match name.as_str() {
            "" => Missing::Class(class),
            "<init>" => Missing::Constructor { class },
            _ => Missing::Member { class, name },
        })
    }

    fn no_window(&mut self) -> Option<NoWindow> {
        Some(match self.tag()? {
            no_window::NEVER_MADE => NoWindow::NeverMade,
            no_window::NEVER_SHOWN => NoWindow::NeverShown,
            no_window::NEEDS_ARGUMENTS => {
                NoWindow::NeedsArguments(simple_name(&self.text()?).to_owned())
            }
            _ => return None,
        })
    }

    fn thrown(&mut self) -> Option<Thrown> {
        // The exception's class comes first, and then each superclass.
        let full_names: Vec<String> = self.list(Self::text)?;
        let simple_names: Vec<String> = full_names
            .iter()
            .map(|class| simple_name(class).to_owned())
            .collect();
        let name = simple_names.first().map_or("an exception", String::as_str);
        Some(Thrown {
            name: name.to_owned(),
            type_names: [full_names, simple_names].concat(),
            message: self.text()?,
            frames: self.list(Self::frame)?,
            is_explicit: false,
        })
    }

    fn frame(&mut self) -> Option<Frame> {
        Some(Frame {
            file: self.text()?,
            line: self.count()?,
            method: self.text()?,
        })
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        Some(match self.tag()? {
            value::VOID => Value::Void,
            value::NULL => Value::Null,
            value::BOOLEAN => Value::Bool(self.number()? != 0),
            value::INTEGER => Value::Int(self.number()?),
            value::FLOAT => Value::Float(f64::from_bits(self.number()?.cast_unsigned())),
            value::CHAR => {
                let code = self.number()?.try_into().ok()?;
                Value::Char(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            value::STRING => Value::Text(self.text()?),
            value::OBJECT => Value::Object(self.text()?),
            value::OPAQUE => Value::Opaque(self.text()?),
            value::CUT_OFF => Value::CutOff,
            value::INSTANCE => Value::Instance(self.count()?),
            value::LIST_START => Value::List(self.items(depth)?),
            value::SET_START => Value::Set(self.items(depth)?),
            value::MAP_START => {
                let text = self.text()?;
                let mut items = self.items(depth)?.into_iter();
                let entries = std::iter::from_fn(|| items.next().zip(items.next())).collect();
                Value::Map { entries, text }
            }
            _ => return None,
        })
    }

    fn items(&mut self, depth: usize) -> Option<Vec<Value>> {
        if depth == MAX_LIST_DEPTH {
            return None;
        }
        let mut items = Vec::new();
        while *self.0.first()? != value::LIST_END {
            items.push(self.value(depth + 1)?);
        }
        self.tag()?;
        Some(items)
    }

    /// Reads a value, and the objects with fields that follow it to the end of the record.
    fn returned(&mut self) -> Option<Value> {
        let mut value = self.value(0)?;
        let mut instances = Vec::new();
        while !self.0.is_empty() {
            instances.push(self.instance()?);
        }
        if !instances.is_empty() {
            let root = value.into();
            value = Value::WithInstances { root, instances };
        }
        value.is_well_formed().then_some(value)
    }

    fn instance(&mut self) -> Option<Instance> {
        let class = self.text()?;
        let has_text = self.number()? != 0;
        Some(Instance {
            class,
            has_own_text: self.number()? != 0,
            text: has_text.then_some(self.text()?),
            fields: self.list(Self::field)?,
        })
    }

    fn field(&mut self) -> Option<Field> {
        Some(Field {
            name: self.text()?,
            type_name: self.text()?,
            value: self.value(0)?,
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

    /// Reads a count, and then so many items.
    fn list<T, C: FromIterator<T>>(&mut self, read_item: fn(&mut Self) -> Option<T>) -> Option<C> {
        (0..self.count()?).map(|_| read_item(self)).collect()
    }
}
