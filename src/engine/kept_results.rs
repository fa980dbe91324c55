//! Keeps each submission's whole result in the cache. While nothing that it came from has changed, a
//! regrade need not parse the code or compare its pictures again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::GradingContext;
use super::cache::{Cache, Cached};
use super::grade::GradeOptions;
use crate::model::results::GradedSubmission;
use crate::rubric::PreparedRubric;
use crate::submission::SubmittedFiles;
use crate::submission::intake::Submission;
use crate::support::digest::Digest;

/// The place in the cache for the result of one submission, by one rubric.
pub struct ResultSlot<'a> {
    context: &'a GradingContext,
    cache: &'a Cache,
    key: Digest,
}

/// A result's JSON, with the parts that the JSON leaves out.
#[derive(Serialize, Deserialize)]
struct KeptResult {
    json: String,
    pngs: BTreeMap<String, ByteBuf>,
    sources: BTreeMap<String, String>,
}

impl Cached for KeptResult {
    const FILE_ENDING: &str = ".result";
}

impl<'a> ResultSlot<'a> {
    /// Returns `None` if there is no cache, or if the rubric has no fingerprint.
    pub fn find(
        context: &'a GradingContext,
        rubric: &PreparedRubric,
        submission: &Submission,
        options: &GradeOptions,
    ) -> Option<Self> {
        let cache = context.cache.as_ref()?;
        let GradeOptions {
            only,
            report_every_case,
            stops_at_first_failure,
            keeps_documents: _,
        } = options;
        let key = Digest::of(&(
            context.environment_hash,
            context
                .installation(&rubric.written.language)
                .ok()?
                .identity,
            rubric.fingerprint?,
            fingerprint_of(submission),
            (only, report_every_case, stops_at_first_failure),
        ));
        Some(Self {
            context,
            cache,
            key,
        })
    }

    pub fn get(&self) -> Option<GradedSubmission> {
        let mut graded = self.cache.get::<KeptResult>(self.key)?.restore()?;
        let mut recalled = self.context.recalled_pngs.lock();
        for (name, png) in &mut graded.sheet.pngs {
            *png = recalled.entry(name.clone()).or_insert(png.clone()).clone();
        }
        drop(recalled);
        // A copy takes less memory, since lists that were read from JSON have spare capacity.
        Some(graded.clone())
    }

    /// A result is kept only if it would come back exactly as it is.
    pub fn put(&self, graded: &GradedSubmission) {
        let Ok(json) = serde_json::to_string(graded) else {
            return;
        };
        let pngs = graded.sheet.pngs.iter();
        let kept = KeptResult {
            json,
            pngs: pngs
                .map(|(name, png)| (name.clone(), ByteBuf::from(png.to_vec())))
                .collect(),
            sources: BTreeMap::clone(&graded.sheet.sources),
        };
        if kept.restore().as_ref() == Some(graded) {
            self.cache.put(self.key, &kept);
        }
    }
}

impl KeptResult {
    fn restore(&self) -> Option<GradedSubmission> {
        let mut graded: GradedSubmission = serde_json::from_str(&self.json).ok()?;
        for (name, png) in &self.pngs {
            graded.sheet.pngs.insert(name.clone(), png[..].into());
        }
        graded.sheet.sources = Arc::new(self.sources.clone());
        Some(graded)
    }
}

/// Covers all that grading reads of a submission. The fields are named so that none can be added
/// without a thought for this.
pub fn fingerprint_of(submission: &Submission) -> Digest {
    let Submission {
        files:
            SubmittedFiles {
                sources,
                resources,
                folders_of_supplied,
            },
        libraries,
        documents: _,
        notes,
        flags,
        digest,
    } = submission;
    let sources = sources.iter().map(|file| {
        (
            &file.path,
            file.wrapper_length,
            &file.text,
            &file.saved_bytes,
        )
    });
    Digest::of(&(
        Vec::from_iter(sources),
        resources,
        folders_of_supplied,
        libraries,
        notes,
        flags,
        digest,
    ))
}
