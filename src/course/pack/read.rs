//! Reads a pack as a rubric that has all its cases, answers and pictures written in it.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::format::{self, PackIndex, PackedCase, PackedCheck, PackedData, PackedTest};
use crate::compare::picture::ReferencePicture;
use crate::languages::Language;
use crate::model::picture::Picture;
use crate::model::script::Script;
use crate::model::suite::TestName;
use crate::rubric::{
    Case, Check, CheckKind, Invocation, Rubric, TestList, WantedMember, WrittenCase,
};
use crate::support::blob::{Blob, Files};
use crate::support::digest::Digest;
use crate::support::error::Error;
use crate::support::limits::MEGABYTE;

const MAX_UNPACKED_BYTES: u64 = 256 * MEGABYTE;

/// The contents of a zip, by name.
type ZipEntries = Files;

pub fn read(path: &Path, bytes: &[u8]) -> Result<Rubric, Error> {
    let entries = unzip(bytes).ok_or_else(|| damaged(path))?;
    let index = read_index(path, &entries)?;
    let source = entries
        .get(format::RUBRIC_ENTRY)
        .ok_or_else(|| damaged(path))?;
    let named_file = |name: &str| Some(entries.get(&format::file_entry(name))?.to_vec());
    let mut rubric = Rubric::parse(path, &String::from_utf8_lossy(source), Some(&named_file))?;
    if rubric.checks().count() != index.checks.len() {
        return Err(damaged(path));
    }
    let checks = rubric
        .criteria
        .iter_mut()
        .flat_map(|criterion| &mut criterion.checks);
    for (check, packed) in checks.zip(index.checks) {
        restore_check(check, packed, &entries, &rubric.language).ok_or_else(|| damaged(path))?;
    }
    // A rubric without a title took the pack file's name, which the student may have changed.
    if rubric.title == rubric.name {
        rubric.title.clone_from(&index.name);
    }
    rubric.name = index.name;
    rubric.digest = Digest::of_bytes(bytes);
    // Nothing can be inside a file, so no folder is ever taken for a pack's reference.
    rubric.reference = path.join("reference");
    Ok(rubric)
}

fn damaged(path: &Path) -> Error {
    Error::input(
        format!("{} is damaged, or is not a pack", path.display()),
        "download it again, and do not unzip or edit it",
    )
}

fn unzip(bytes: &[u8]) -> Option<ZipEntries> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut entries = ZipEntries::new();
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let mut content = Vec::new();
        room -= entry.take(room).read_to_end(&mut content).ok()? as u64;
        entries.insert(name, content.into());
    }
    Some(entries)
}

/// The version is read first, so that a newer pack is not reported as a damaged one.
fn read_index(path: &Path, entries: &ZipEntries) -> Result<PackIndex, Error> {
    let json = entries
        .get(format::INDEX_ENTRY)
        .ok_or_else(|| damaged(path))?;
    let index: serde_json::Value = serde_json::from_slice(json).map_err(|_| damaged(path))?;
    let version = &index["version"];
    if !(format::FIRST_VERSION..=format::LATEST_VERSION).any(|known| *version == known) {
        let problem = format!(
            "{} is in pack format {version}, and this grader reads up to {}",
            path.display(),
            format::LATEST_VERSION
        );
        return Err(Error::input(problem, "upgrade the grader"));
    }
    serde_json::from_value(index).map_err(|_| damaged(path))
}

/// Puts back what the pack keeps apart from the rubric. Returns `None` if that is damaged.
fn restore_check(
    check: &mut Check,
    packed: PackedCheck,
    entries: &ZipEntries,
    language: &Language,
) -> Option<()> {
    check.title = packed.title;
    match &mut check.kind {
        CheckKind::Behaviour(behaviour) => {
            let invocation = &behaviour.rules.invocation;
            let cases = packed
                .cases
                .into_iter()
                .map(|case| unpack_case(case, invocation, entries));
            behaviour.cases = cases.collect::<Option<_>>()?;
            behaviour.withheld = packed.withheld;
            behaviour
                .rules
                .data
                .extend(unpack_data(packed.data, entries)?);
        }
        // A drawing without pictures would pass whatever was drawn.
        CheckKind::Draw(_) if packed.pictures.is_empty() => return None,
        CheckKind::Draw(drawing) => {
            let mut pictures = Vec::new();
            for name in &packed.pictures {
                let png = entries.get(&format::picture_entry(name))?;
                pictures.push(Arc::new(ReferencePicture::new(Picture::from_png(png)?)));
            }
            drawing.pictures = Some(pictures);
            drawing
                .rules
                .data
                .extend(unpack_data(packed.data, entries)?);
            if let Some(case) = packed.cases.into_iter().next() {
                drawing.rules.input = unpack_input(&case, entries)?;
                drawing.rules.args = case.args.unwrap_or_default();
            }
        }
        CheckKind::Tests(suite) => {
            let mut list = TestList::default();
            if let Some(public) = packed.suite {
                suite
                    .rules
                    .set_files(&unpack_data(public.files, entries)?, language);
                suite.rules.args = public.args;
                suite.rules.data.extend(unpack_data(packed.data, entries)?);
                let test = |PackedTest {
                                position,
                                id,
                                name,
                                title,
                                groups,
                            }| {
                    (
                        position,
                        TestName {
                            id,
                            name,
                            title,
                            groups,
                        },
                    )
                };
                list.tests = public.tests.into_iter().map(test).collect();
                list.members
                    .extend(public.members.into_iter().filter_map(|(class, signature)| {
                        let member =
                            (language.features().declarations?.parse_signature)(&signature)?;
                        Some(WantedMember { class, member })
                    }));
            }
            suite.list = Some(list);
        }
        CheckKind::Compiles { .. } | CheckKind::Source(_) => {}
    }
    Some(())
}

fn stored(hash: &str, entries: &ZipEntries) -> Option<Blob> {
    entries.get(&format::data_entry(hash)).cloned()
}

fn unpack_data(packed: PackedData, entries: &ZipEntries) -> Option<Files> {
    let mut data = Files::new();
    for (path, hash) in packed {
        if path.starts_with('/') || path.split(['/', '\\']).any(|part| part == "..") {
            return None;
        }
        data.insert(path, stored(&hash, entries)?);
    }
    Some(data)
}

fn unpack_input(packed: &PackedCase, entries: &ZipEntries) -> Option<Blob> {
    match &packed.binary_input {
        Some(hash) => stored(hash, entries),
        None => Some(packed.input.as_str().into()),
    }
}

fn unpack_case(
    packed: PackedCase,
    invocation: &Invocation,
    entries: &ZipEntries,
) -> Option<WrittenCase> {
    if packed
        .files
        .keys()
        .any(|name| name.contains(['/', '\\', ':']))
    {
        return None;
    }
    let statements: Vec<&str> = packed.statements.iter().map(String::as_str).collect();
    let script = match invocation {
        Invocation::Run(_) => Script::default(),
        Invocation::Call(call) => (call.syntax.parse)(&statements).ok()?,
    };
    let input = unpack_input(&packed, entries)?;
    let mut files = unpack_data(packed.data, entries)?;
    files.extend(
        packed
            .files
            .into_iter()
            .map(|(name, text)| (name, text.into())),
    );
    let answer = match packed.expect {
        Some(answer) => Some(answer.unpack(|hash| stored(hash, entries))?),
        None => None,
    };
    let case = Case {
        name: packed.name,
        input,
        args: packed.args,
        files,
        script,
        exit: packed.exit.map(Into::into),
        seed: packed.seed,
        hidden: false,
    };
    Some(WrittenCase { case, answer })
}
